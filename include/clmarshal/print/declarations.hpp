// Guards and struct declarations, for both languages.
#pragma once

#include "dialect.hpp"
#include "writer.hpp"

namespace clmarshal::detail {

inline std::string guard_macro(std::string_view kind, const std::string& name) {
    return without_glsl_marks(text("CLMARSHAL_$0_$1", kind, name));
}

/// GLSL's preprocessor has only 32-bit signed integers.
inline std::string guard_value(std::uint64_t content_hash) {
    return text("0x$0", hex(content_hash >> 33U, 8));
}

/// Opens a guard that admits the text once, and refuses a different definition under the same name.
inline void open_guard(Writer& out, std::string_view kind, const std::string& name,
                       std::uint64_t content_hash) {
    const std::string value = guard_value(content_hash);
    const std::string macro = guard_macro(kind, name);
    out.line("#ifdef $0", macro);
    out.line("#if $0 != $1", macro, value);
    out.line("#error clmarshal has two different definitions of $0. Rename one with CLMARSHAL_NAME.", name);
    out.line("#endif");
    out.line("#else");
    out.line("#define $0 $1", macro, value);
}

/// Whether the decoded struct would be aligned to less than a word, and longer than its alignment. rusticl
/// copies it in words all the same, and so wrongly. It heeds only a member's alignment, not an attribute.
inline bool needs_aligning_member(const Layout& layout) {
    std::size_t alignment = 1;
    for (const Member& leaf : leaves(layout)) {
        if (!leaf.field().is_counter())
            alignment = std::max<std::size_t>(alignment, std::size_t{size_of(leaf.format()->scalar)} *
                                                             std::bit_ceil(leaf.format()->components));
    }
    return alignment < 4 && decoded_size(layout) > alignment;
}

/// Declares the structs that hold `named`'s decoded values, the innermost first.
inline void print_structs(Writer& out, const Dialect& dialect, const Layout& named,
                          std::set<std::string>& printed) {
    if (named.bare || !holds_values(named) || !printed.insert(named.name).second) return;
    std::vector<std::string> declarations;
    for (const Field& field : named.fields) {
        if (field.record) print_structs(out, dialect, *field.record, printed);
        if (holds_values(field)) declarations.push_back(dialect.declaration(field));
    }
    const bool glsl = dialect.language() == Language::glsl;
    open_guard(out, "STRUCT", named.name, hash(join(declarations, ";")));
    out.open("$0struct $1", glsl ? "" : "typedef ", named.name);
    for (const std::string& declaration : declarations) out.line("$0;", declaration);
    if (!glsl && needs_aligning_member(named))
        out.line(
            "#if defined(__SPIR64__) || defined(__SPIRV64__)\nuint cm_alignment;  // for rusticl\n#endif");
    out.close(glsl ? ";" : text(" $0;", named.name));
    out.line("#endif");
    out.blank();
}

/// Refuses two different structs of one name.
inline void check_struct_names(const Layout& layout, std::map<std::string, std::string>& seen) {
    const std::string shape = signature(layout, false);
    const auto [known, added] = seen.insert({layout.name, shape});
    if (known->second != shape) {
        fail("Two different types are both named $0. Rename one; for a C++ type, CLMARSHAL_NAME does that.",
             layout.name);
    }
    for (const Field& field : layout.fields) {
        if (added && field.record) check_struct_names(*field.record, seen);
    }
}

/// Validates the layouts, drops repeats, and refuses two types of one name.
inline std::vector<Layout> distinct_layouts(const std::vector<Layout>& layouts) {
    std::vector<Layout> distinct;
    std::map<std::string, std::string> shapes;
    std::map<std::string, std::string> hashes;
    for (const Layout& layout : layouts) {
        validate(layout);
        check_struct_names(layout, shapes);
        const auto [known, added] = hashes.insert({layout.name, hex(layout_hash(layout))});
        if (added) {
            distinct.push_back(layout);
        } else if (known->second != hex(layout_hash(layout))) {
            fail("Two layouts named $0 differ in offsets, stride or alignment. Give one another name.",
                 layout.name);
        }
    }
    return distinct;
}

}  // namespace clmarshal::detail
