// A parsed source file, and questions to its compiler that libclang has no call for.
#pragma once

#include <map>
#include <optional>

#include "clang.hpp"
#include "declarations.hpp"

namespace clmarshal::cli {

class Unit {
public:
    /// Tries the dialects that the file may be in. Throws the compiler's messages if it compiles in none.
    explicit Unit(const ReadRequest& request);

    CXCursor root() const { return clang_getTranslationUnitCursor(unit_.get()); }
    std::vector<std::string> files() const;
    const std::vector<std::string>& dialect() const { return dialect_; }

    /// Each gives nothing until ask_again() has put the question, and afterwards if the compiler cannot tell.
    std::optional<CXType> type_named(const std::string& spelling);
    std::optional<std::size_t> base_offset(CXType derived, CXType base);

    /// Parses the file again if there are new questions, and gives whether it did. Earlier cursors and types
    /// are then invalid.
    bool ask_again();

private:
    /// Gives the error messages.
    std::vector<std::string> parse(const std::vector<std::string>& dialect);
    /// `declaration` declares `cm_answer`.
    std::optional<CXCursor> answer(const std::string& declaration);

    const ReadRequest& request_;
    std::string source_;
    std::vector<std::string> dialect_;
    std::unique_ptr<void, decltype(&clang_disposeIndex)> index_{clang_createIndex(0, 0), clang_disposeIndex};
    std::unique_ptr<CXTranslationUnitImpl, decltype(&clang_disposeTranslationUnit)> unit_{
        nullptr, clang_disposeTranslationUnit};
    std::map<std::string, std::optional<CXCursor>> questions_;
    std::size_t asked_ = 0;
};

/// A type as C++ source can name it.
std::string source_spelling(CXType type);

}  // namespace clmarshal::cli
