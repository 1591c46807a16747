// What a source file or a shader declares, and the messages in which the command and its reader exchange
// that.
#pragma once

#include <clmarshal/compare.hpp>
#include <clmarshal/util.hpp>
#include <filesystem>

namespace clmarshal::cli {

enum class Language : std::uint8_t { host, opencl, spirv, layout_json };

struct ReadRequest {
    std::string path{};
    Language language = Language::host;
    std::vector<std::string> flags{};  ///< for the compiler
    /// The names whose layouts are wanted. Without any, all are.
    std::vector<std::string> wanted{};
    bool arrays_stay = false;  ///< `float a[3]` is not taken for a vector
};

struct Declaration {
    enum class Form : std::uint8_t { structure, variable, alias, enumeration, block };

    /// Its first name is the one to show. Without fields or a problem, it was not wanted.
    ShaderBlock block{};
    Form form = Form::structure;
    std::string spelling{};  ///< in its language: "struct Vertex"
    bool own = true;         ///< it is in the file itself, and not in one that it includes
    bool renamed = false;    ///< by CLMARSHAL_NAME
                             /// Why it can be compared, but can have no accessors: a pointer, say.
    std::string unportable{};
    std::vector<Field> tail{};  ///< an array without a length at its end, which its layout leaves out

    const std::string& name() const { return block.names.front(); }
    bool answers_to(const std::string& word) const {
        return std::count(block.names.begin(), block.names.end(), word) != 0;
    }
    std::string place() const { return block.layout.origin ? block.layout.origin->place : ""; }
};

struct ReadResult {
    std::vector<Declaration> declarations{};
    std::vector<std::string> files{};  ///< all that were read
    std::vector<std::string> flags{};  ///< those that were added to make the source compile
    std::string error{};
};

std::string encode(const ReadRequest& request);
std::string encode(const ReadResult& result);
ReadRequest decode_request(const std::string& message);
ReadResult decode_result(const std::string& message);

}  // namespace clmarshal::cli
