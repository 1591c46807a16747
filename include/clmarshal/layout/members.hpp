// Walks over a Layout: every nested field, every array element, every owned byte.
#pragma once

#include <optional>

#include "unions.hpp"

namespace clmarshal::detail {

/// A field, seen from the outermost record. It points into the Layout, which must outlive it.
struct Member {
    std::vector<const Field*> chain;    ///< the enclosing fields, then the field
    std::size_t offset = 0;             ///< with every index 0
    std::vector<Dimension> dimensions;  ///< those of the whole chain

    const Field& field() const { return *chain.back(); }
    Format format() const { return field().format; }

    /// How many links of the chain come before the first that is in a union. All do, if none is.
    std::size_t links_outside_union() const {
        std::size_t links = 0;
        while (links < chain.size() && !chain[links]->in_union) ++links;
        return links;
    }
    bool in_union() const { return links_outside_union() < chain.size(); }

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

/// A member in a union, as its place in the union's bytes.
struct ArmPlace {
    Member owner;  ///< the struct that has the union; without links for the record itself
    Field bytes;   ///< the owner's union_bytes()
    Member inner;  ///< from the arm on, with its offset from the start of `bytes`

    ArmPlace(const Layout& layout, const Member& member) {
        const std::size_t outside = member.links_outside_union();
        for (std::size_t k = 0; k < member.chain.size(); ++k) {
            Member& half = k < outside ? owner : inner;
            half.chain.push_back(member.chain[k]);
            half.offset += member.chain[k]->offset;
            for (const Dimension& dimension : member.chain[k]->dimensions)
                half.dimensions.push_back(dimension);
        }
        bytes = union_bytes(outside == 0 ? layout : *owner.field().record, *inner.chain.front());
        inner.offset -= bytes.offset;
    }
};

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

/// The bits of byte `byte` of a value that belong to its format.
inline std::uint8_t bits_in_byte(Format format, std::size_t byte) {
    const Channel bits = format->channels.front();
    if (!format->bit_field) return UINT8_MAX;
    return static_cast<std::uint8_t>(low_bits(bits.bits) << bits.offset >> 8 * byte);
}

/// Calls visit(offset, bits) for each byte in which the leaf has bits.
template <class Visit>
void for_each_byte(const Member& leaf, Visit visit) {
    for (std::size_t e = 0, count = leaf.element_count(); e < count; ++e) {
        const std::size_t start = leaf.element_offset(e);
        for (std::size_t b = 0; b < leaf.format()->size; ++b)
            visit(start + b, bits_in_byte(leaf.format(), b));
    }
}

/// For each byte of the stride, the bits that a whole-record store writes.
inline std::vector<std::uint8_t> stored_bits(const Layout& layout) {
    std::vector<std::uint8_t> stored(layout.stride);
    const Layout whole = without_unions(layout);
    for (const Member& leaf : leaves(whole)) {
        if (!leaf.field().is_counter())
            for_each_byte(leaf, [&](std::size_t at, std::uint8_t bits) { stored[at] |= bits; });
    }
    return stored;
}

/// Whether a store covers the whole stride.
inline bool is_dense(const Layout& layout) {
    std::size_t bits = 0;
    const Layout whole = without_unions(layout);
    for (const Member& leaf : leaves(whole)) {
        const Format format = leaf.format();
        if (!is_counter(format))
            bits += leaf.element_count() * (format->bit_field ? format->channels[0].bits : 8 * format->size);
    }
    return bits == 8 * layout.stride;
}

/// An upper estimate of the struct that a kernel holds after a load.
inline std::size_t decoded_size(const Layout& layout) {
    std::size_t bytes = 0;
    const Layout whole = without_unions(layout);
    for (const Member& leaf : leaves(whole)) {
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
