// Walks over a Layout: every nested field, every array element, every owned byte.
#pragma once

#include <optional>

#include "layout.hpp"

namespace clmarshal::detail {

/// A field, seen from the outermost record. It points into the Layout, which must outlive it.
struct Member {
    std::vector<const Field*> chain;    ///< the enclosing fields, then the field
    std::size_t offset = 0;             ///< with every index 0
    std::vector<Dimension> dimensions;  ///< those of the whole chain

    const Field& field() const { return *chain.back(); }
    Format format() const { return field().format; }

    std::size_t element_count() const {
        std::size_t count = 1;
        for (const Dimension& dimension : dimensions) count *= dimension.count;
        return count;
    }

    /// Elements are numbered with the last index running fastest.
    std::size_t element_offset(std::size_t element) const {
        std::size_t at = offset;
        for (std::size_t d = dimensions.size(); d-- > 0; element /= dimensions[d].count) {
            at += element % dimensions[d].count * dimensions[d].stride;
        }
        return at;
    }

    /// "m.child", or with subscripts "m[k].child[2]". Dimensions past the last subscript are left open.
    std::string path(const std::vector<std::string>& subscripts = {},
                     std::string_view separator = ".") const {
        std::string out;
        std::size_t used = 0;
        for (const Field* link : chain) {
            if (!out.empty()) out += separator;
            out += link->name;
            for (std::size_t d = 0; d < link->dimensions.size() && used < subscripts.size(); ++d) {
                out += text("[$0]", subscripts[used++]);
            }
        }
        return out;
    }

    std::string element_path(std::size_t element) const {
        std::vector<std::string> subscripts(dimensions.size());
        for (std::size_t d = dimensions.size(); d-- > 0; element /= dimensions[d].count) {
            subscripts[d] = std::to_string(element % dimensions[d].count);
        }
        return path(subscripts);
    }
};

/// "float32x3[4]".
inline std::string describe_leaf(const Member& leaf) {
    std::string out = leaf.format()->name;
    for (const Dimension& dimension : leaf.dimensions) out += text("[$0]", dimension.count);
    return out;
}

inline void collect_members(const Layout& layout, const Member& parent, std::vector<Member>& out) {
    for (const Field& field : layout.fields) {
        Member member = parent;
        member.chain.push_back(&field);
        member.offset += field.offset;
        for (const Dimension& dimension : field.dimensions) member.dimensions.push_back(dimension);
        out.push_back(member);
        if (field.record) collect_members(*field.record, member, out);
    }
}

/// Every field, each nested struct just before its own fields.
inline std::vector<Member> members(const Layout& layout) {
    std::vector<Member> out;
    collect_members(layout, {}, out);
    return out;
}

/// The members that have a format.
inline std::vector<Member> leaves(const Layout& layout) {
    std::vector<Member> out;
    for (const Member& member : members(layout)) {
        if (member.format()) out.push_back(member);
    }
    return out;
}

/// Whether a whole-record load or store moves anything of the field. Counters it never does.
inline bool holds_values(const Field& field);

inline bool holds_values(const Layout& layout) {
    return std::any_of(layout.fields.begin(), layout.fields.end(),
                       [](const Field& field) { return holds_values(field); });
}

inline bool holds_values(const Field& field) {
    return field.record ? holds_values(*field.record) : !field.is_counter();
}

/// One flag for each byte of the stride: 1 where a whole-record store writes.
inline std::vector<std::uint8_t> stored_bytes(const Layout& layout) {
    std::vector<std::uint8_t> stored(layout.stride);
    for (const Member& leaf : leaves(layout)) {
        if (leaf.field().is_counter()) continue;
        for (std::size_t e = 0, count = leaf.element_count(); e < count; ++e) {
            std::fill_n(&stored[leaf.element_offset(e)], leaf.format()->size, 1);
        }
    }
    return stored;
}

/// Whether a store covers the whole stride.
inline bool is_dense(const Layout& layout) {
    std::size_t bytes = 0;
    for (const Member& leaf : leaves(layout)) {
        if (!leaf.field().is_counter()) bytes += leaf.element_count() * leaf.format()->size;
    }
    return bytes == layout.stride;
}

/// An upper estimate of the struct that a kernel holds after a load.
inline std::size_t decoded_size(const Layout& layout) {
    std::size_t bytes = 0;
    for (const Member& leaf : leaves(layout)) {
        bytes +=
            leaf.element_count() * size_of(leaf.format()->scalar) * std::bit_ceil(leaf.format()->components);
    }
    return bytes;
}

/// "Type.path" of the first field whose format `predicate` accepts.
template <class Predicate>
std::optional<std::string> first_field(const Layout& layout, Predicate predicate) {
    for (const Member& leaf : leaves(layout)) {
        if (predicate(leaf.format())) return text("$0.$1", layout.name, leaf.path());
    }
    return std::nullopt;
}

}  // namespace clmarshal::detail
