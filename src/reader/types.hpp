// From Clang's types to fields, by the rules that reflection follows.
#pragma once

#include "annotations.hpp"
#include "unit.hpp"

namespace clmarshal::cli {

class TypeReader {
public:
    TypeReader(Unit& unit, const Annotations& annotations, bool arrays_stay)
        : unit_(unit), annotations_(annotations), arrays_stay_(arrays_stay) {}

    /// Fills in the declaration's layout, or else its problem.
    void read(CXType type, Declaration& declaration);

private:
    struct Record {
        std::shared_ptr<const Layout> layout;
        std::string unportable;
        std::vector<Field> tail;
    };

    /// A nameless field at offset 0. `name` is the member's, for messages.
    Field field_of(CXType type, const std::string& name);
    Field array_of(CXType element, std::size_t count, const std::string& name);
    std::optional<Field> library_type(CXType written, const std::string& name);
    std::shared_ptr<const Layout> record_of(CXType type, const std::string& name);
    std::vector<Field> fields_with_bases(CXType type, const std::string& name);
    void add_members(CXType type, std::size_t first_bit, const std::string& name, std::vector<Field>& fields);
    std::vector<CXType> bases_of(CXType type, const std::string& name);
    bool is_empty(CXType type, const std::string& name);
    void apply_formats(CXType owner, const std::string& name, std::vector<Field>& fields) const;

    Unit& unit_;
    const Annotations& annotations_;
    bool arrays_stay_;
    std::map<std::string, Record> records_;
    std::string unportable_;  ///< of the struct in hand
    std::size_t depth_ = 0;
};

}  // namespace clmarshal::cli
