// Matching the fields of layouts by name, for conversion on the host and on a device.
#pragma once

#include <map>
#include <optional>

#include "../codec/codec.hpp"
#include "../layout/members.hpp"
#include "../layout/validate.hpp"
#include "defaults.hpp"

namespace clmarshal {

namespace detail {

/// A field of one of several layouts.
struct Located {
    std::size_t stream = 0;
    Member member;
};

/// How one destination field gets its value.
struct Move {
    Located to;
    std::optional<Located> from;
    std::vector<std::byte> constant;  ///< the encoded default, when there is no source
};

inline std::vector<std::byte> encode_default(Format format, const std::vector<double>& numbers,
                                             const std::string& path) {
    if (numbers.size() != 1 && numbers.size() != format->components) {
        fail("The default for $0 has $1 numbers, but a $2 has $3.", path, numbers.size(), format->name,
             format->components);
    }
    Components value{};
    for (unsigned c = 0; c < format->components; ++c) {
        value[c] = cast_component(std::bit_cast<std::uint64_t>(numbers[c % numbers.size()]), Scalar::f64,
                                  format->scalar);
    }
    std::vector<std::byte> bytes(format->size);
    encode(format, value, bytes.data());
    return bytes;
}

/// The union that a leaf is in, by the place of its first byte.
inline std::size_t union_start(const Layout& layout, const Member& leaf) {
    return leaf.offset - ArmPlace(layout, leaf).inner.offset;
}

/// Nothing tells which arm of a union is in use, so arms that overlap must come as the same bytes of one
/// source.
inline void require_arms_agree(const Layout& layout, const Move& first, const Move& second) {
    const auto inside = [&](const Move& move) {
        const Member inner = ArmPlace(layout, move.to.member).inner;
        return Field{.offset = inner.offset, .format = inner.format(), .dimensions = inner.dimensions};
    };
    const auto is_copy = [&](const Move& move) {
        const std::vector<Dimension> within = inside(move).dimensions;
        return move.from && move.from->member.format() == move.to.member.format() &&
               std::equal(within.begin(), within.end(),
                          move.from->member.dimensions.end() - std::ssize(within));
    };
    const BitRange a = BitRange::of(inside(first));
    const BitRange b = BitRange::of(inside(second));
    const Member& one = first.to.member;
    const Member& other = second.to.member;
    if (a.end <= b.begin || b.end <= a.begin) return;
    if (is_copy(first) && is_copy(second) && first.from->stream == second.from->stream &&
        first.from->member.offset - one.offset == second.from->member.offset - other.offset)
        return;
    fail(
        "$0.$1 and $0.$2 overlap, and would get different bytes. Give a union the same arms on both sides, "
        "or a source for just one.",
        layout.name, one.path(), other.path());
}

/// One Move for each leaf of `to`, in order, but for a union's arms that have no source. They point into the
/// layouts.
inline std::vector<Move> match_fields(const std::vector<Layout>& from, const std::vector<Layout>& to,
                                      const Defaults& defaults) {
    std::multimap<std::string, Located> sources;
    for (std::size_t s = 0; s < from.size(); ++s) {
        for (const Member& leaf : leaves(from[s])) sources.emplace(leaf.path(), Located{s, leaf});
    }
    std::vector<Move> moves;
    std::map<std::string, std::string> filled;  // each destination path, and the layout that has it
    for (std::size_t s = 0; s < to.size(); ++s) {
        std::map<std::size_t, std::vector<std::size_t>> arm_moves;  // for each union that has a source
        for (const Member& leaf : leaves(to[s])) {
            if (leaf.in_union() && (sources.contains(leaf.path()) || defaults.contains(leaf.path())))
                arm_moves.try_emplace(union_start(to[s], leaf));
        }
        for (const Member& leaf : leaves(to[s])) {
            const std::string path = leaf.path();
            const std::string name = text("$0.$1", to[s].name, path);
            if (!filled.emplace(path, to[s].name).second)
                fail("$0: the destination $1 has that field too. Convert twice.", name, filled[path]);
            if (sources.count(path) > 1) fail("$0: more than one source has that field.", name);
            Move move{{s, leaf}, {}, {}};
            if (const auto source = sources.find(path); source != sources.end()) {
                move.from = source->second;
                const std::vector<Dimension>& theirs = move.from->member.dimensions;
                if (!std::equal(theirs.begin(), theirs.end(), leaf.dimensions.begin(), leaf.dimensions.end(),
                                [](Dimension a, Dimension b) { return a.count == b.count; })) {
                    fail("$0 is $1, but its source is $2. Arrays must have the same lengths.", name,
                         describe_leaf(leaf), describe_leaf(move.from->member));
                }
            } else if (const auto given = defaults.find(path); given != defaults.end()) {
                move.constant = encode_default(leaf.format(), given->second, name);
            } else if (leaf.in_union() && arm_moves.contains(union_start(to[s], leaf))) {
                continue;
            } else {
                std::vector<std::string> paths;
                for (const auto& entry : sources) paths.push_back(entry.first);
                fail("$0 has no source field of that name, and no default.$1", name, suggestion(path, paths));
            }
            if (leaf.in_union()) {
                std::vector<std::size_t>& others = arm_moves[union_start(to[s], leaf)];
                for (const std::size_t other : others) require_arms_agree(to[s], moves[other], move);
                others.push_back(moves.size());
            }
            moves.push_back(std::move(move));
        }
    }
    for (const auto& entry : defaults) {
        if (!filled.contains(entry.first))
            fail("There is a default for $0, but no destination has that field.", quote(entry.first));
    }
    return moves;
}

/// match_fields() for layouts that come from the user.
inline std::vector<Move> plan_conversion(const std::vector<Layout>& from, const std::vector<Layout>& to,
                                         const Defaults& defaults) {
    if (from.empty() || to.empty())
        fail("A conversion needs at least one source and one destination layout.");
    for (const Layout& layout : from) validate(layout);
    for (const Layout& layout : to) validate(layout);
    return match_fields(from, to, defaults);
}

}  // namespace detail
}  // namespace clmarshal
