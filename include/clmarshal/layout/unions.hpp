// Fields that overlap. A whole record holds each union as plain bytes, so that a copy keeps every arm.
#pragma once

#include <map>

#include "layout.hpp"

namespace clmarshal {
namespace detail {

/// From a field's first bit to past its last, counted from the start of its struct.
struct BitRange {
    std::size_t begin = 0;
    std::size_t end = 0;

    static BitRange of(const Field& field) {
        if (!field.format || !field.format->bit_field)
            return {8 * field.offset, 8 * (field.offset + field.extent())};
        const Channel bits = field.format->channels.front();
        return {8 * field.offset + bits.offset, 8 * field.offset + bits.offset + bits.bits};
    }
};

/// Fields of one struct, of which each shares a byte with one before it.
struct Cluster {
    std::size_t begin = 0;
    std::size_t end = 0;
    std::vector<std::size_t> fields{};  ///< their indices, by rising offset
    /// The first two that share a bit, if any do. Neighbouring bit-fields share only a byte.
    std::optional<std::array<std::size_t, 2>> overlap{};
};

inline std::vector<Cluster> clusters(const Layout& layout) {
    std::multimap<std::size_t, std::size_t> by_first_bit;
    for (std::size_t k = 0; k < layout.fields.size(); ++k)
        by_first_bit.insert({BitRange::of(layout.fields[k]).begin, k});
    std::vector<Cluster> all;
    std::size_t previous_end = 0;
    for (const auto& [first_bit, k] : by_first_bit) {
        if (all.empty() || all.back().end <= first_bit / 8) all.push_back({first_bit / 8});
        Cluster& cluster = all.back();
        if (!cluster.overlap && !cluster.fields.empty() && first_bit < previous_end)
            cluster.overlap = {cluster.fields.back(), k};
        previous_end = BitRange::of(layout.fields[k]).end;
        cluster.end = std::max(cluster.end, divide_up(previous_end, 8));
        cluster.fields.push_back(k);
    }
    return all;
}

inline bool has_unions(const Layout& layout) {
    return std::any_of(layout.fields.begin(), layout.fields.end(), [](const Field& field) {
        return field.in_union || (field.record && has_unions(*field.record));
    });
}

inline constexpr std::string_view union_bytes_prefix = "cm_union";

/// The array that holds the bytes of the union in which `layout`'s field `arm` is.
inline Field union_bytes(const Layout& layout, const Field& arm) {
    std::size_t number = 0;
    for (const Cluster& cluster : clusters(layout)) {
        if (arm.offset < cluster.end) {
            const auto unit = static_cast<unsigned>(alignment_after(4, cluster.end - cluster.begin));
            return {text("$0$1", union_bytes_prefix, number),
                    cluster.begin,
                    scalar_format(integer_scalar(unit, false)),
                    {},
                    {{(cluster.end - cluster.begin) / unit, unit}}};
        }
        number += layout.fields[cluster.fields.front()].in_union ? 1U : 0U;
    }
    fail("$0 has no field at byte $1.", layout.name, arm.offset);
}

/// The layout as whole loads and stores see it: with its union_bytes() in the place of each union.
inline Layout without_unions(const Layout& layout) {
    if (!has_unions(layout)) return layout;
    Layout whole = layout;
    whole.fields.clear();
    for (Field field : layout.fields) {
        if (field.in_union) field = union_bytes(layout, field);
        if (field.record) field.record = std::make_shared<const Layout>(without_unions(*field.record));
        if (whole.find(field.name) == nullptr) whole.fields.push_back(std::move(field));
    }
    return whole;
}

}  // namespace detail

/// Sets Field::in_union wherever the layout's own fields overlap.
inline void mark_unions(Layout& layout) {
    // A struct takes its padding into its union, and so may bring further fields in.
    for (bool grown = true; grown;) {
        grown = false;
        for (const detail::Cluster& cluster : detail::clusters(layout)) {
            for (const std::size_t k : cluster.fields) {
                if (cluster.overlap && !layout.fields[k].in_union) grown = layout.fields[k].in_union = true;
            }
        }
    }
}

}  // namespace clmarshal
