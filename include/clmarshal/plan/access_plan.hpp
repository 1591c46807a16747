// The access plan: which loads, stores, shifts and masks reach each field, given the alignment that is
// guaranteed. It is decided here once; lowering only follows it.
#pragma once

#include <map>

#include "../layout/members.hpp"

namespace clmarshal::detail {

/// What a language can do to memory.
struct AccessRules {
    std::size_t widest = 16;   ///< bytes in the widest access
    bool whole_words = false;  ///< there is nothing narrower than 32 bits, so words may be shared
    bool any_address = false;  ///< 16 and 32 bits may be misaligned, so each component is taken whole
    /// An array of more values than this becomes a loop, so that text does not grow with its length.
    std::size_t most_unrolled = 16;
    bool copies_arrays = false;  ///< such an array is copied whole, if its bytes are its values
};

/// Up to 32 bits of memory: a whole access, or one lane of a wider one.
struct Word {
    std::size_t offset = 0;
    unsigned bytes = 4;
    unsigned lane = 0;
    unsigned lanes = 1;
    std::uint32_t mask = 0;             ///< the bits that belong to fields
    std::vector<std::size_t> slices{};  ///< into Block::slices
};

/// Up to 32 bits of a stored code. A 64-bit channel has two parts.
struct Part {
    std::size_t leaf = 0;
    unsigned channel = 0;
    bool high = false;
    std::size_t first_bit = 0;
    unsigned bits = 0;
    std::vector<std::size_t> slices{};
};

/// The bits that a word and a part have in common.
struct Slice {
    std::size_t word = 0;
    std::size_t part = 0;
    unsigned word_shift = 0;
    unsigned part_shift = 0;
    unsigned bits = 0;
};

/// One step from a value to a part of it: to a member, or to an element of an array.
struct Step {
    const Field* member = nullptr;
    std::size_t index = 0;
    std::size_t loop = 0;      ///< the depth of the loop whose counter adds to the index, or 0
    std::size_t per_turn = 0;  ///< what each turn of that loop adds
};

/// From the value that is read or written, to one of its parts.
using Path = std::vector<Step>;

inline Path followed_by(Path path, Step step) {
    path.push_back(step);
    return path;
}

/// One value at a constant offset.
struct Leaf {
    Path path;
    Format format;
    std::size_t offset = 0;
    std::vector<std::size_t> parts{};
};

/// An array that moves as plain bytes.
struct ArrayCopy {
    Path path;
    std::size_t offset = 0;
    std::size_t bytes = 0;
};

/// Accesses at constant offsets from one address. A loop is a block too: it runs `count` times, with its
/// parent's address moved on by `step` bytes each time.
struct Block {
    std::size_t alignment = 1;
    std::size_t depth = 0;
    std::size_t count = 1;
    std::size_t step = 0;
    std::vector<Leaf> leaves{};
    std::vector<Part> parts{};
    std::vector<Word> words{};
    std::vector<Slice> slices{};
    std::vector<ArrayCopy> copies{};
    std::vector<Block> loops{};
};

/// How many values the field has, leaving out its dimensions before `dimension`.
inline std::size_t values_in(const Field& field, std::size_t dimension = 0) {
    std::size_t values = field.record ? 0 : 1;
    if (field.record) {
        for (const Field& inner : field.record->fields) values += values_in(inner);
    }
    for (; dimension < field.dimensions.size(); ++dimension) values *= field.dimensions[dimension].count;
    return values;
}

/// Whether the field's elements, from `dimension` inward, have the bytes that a C array of them has.
inline bool lies_as_decoded(const Field& field, std::size_t dimension) {
    const Format format = field.format;
    if (!format || !stores_as_is(format) || format->components == 3 || format->scalar == Scalar::boolean)
        return false;
    for (; dimension < field.dimensions.size(); ++dimension) {
        if (field.dimensions[dimension].stride != values_in(field, dimension + 1) * format->size)
            return false;
    }
    return true;
}

class Planner {
public:
    explicit Planner(AccessRules rules) : rules_(rules) {}

    /// Plans `field`, which must outlive the plan, from an address of the given alignment.
    Block plan(const Field& field, std::size_t alignment) const {
        Block block{.alignment = alignment};
        add(block, field, 0, {}, field.offset);
        connect(block);
        return block;
    }

    /// As plan(), but the field's outermost dimension is never a loop.
    Block plan_each(const Field& field, std::size_t alignment) const {
        Block block{.alignment = alignment};
        const auto [count, stride] = field.dimensions.front();
        for (std::size_t k = 0; k < count; ++k)
            add(block, field, 1, {{.index = k}}, field.offset + k * stride);
        connect(block);
        return block;
    }

private:
    void add(Block& block, const Field& field, std::size_t dimension, const Path& path,
             std::size_t offset) const {
        if (!holds_values(field)) return;
        if (dimension < field.dimensions.size()) {
            add_array(block, field, dimension, path, offset);
        } else if (field.record) {
            for (const Field& inner : field.record->fields) {
                add(block, inner, 0, followed_by(path, {&inner}), offset + inner.offset);
            }
        } else {
            block.leaves.push_back({path, field.format, offset});
        }
    }

    void add_array(Block& block, const Field& field, std::size_t dimension, const Path& path,
                   std::size_t offset) const {
        const auto [count, stride] = field.dimensions[dimension];
        const std::size_t element_values = values_in(field, dimension + 1);
        std::size_t looped = 0;
        if (count > 1 && count * element_values > rules_.most_unrolled) {
            if (rules_.copies_arrays && lies_as_decoded(field, dimension)) {
                block.copies.push_back({path, offset, count * stride});
                return;
            }
            // Small elements go several to an iteration, so that they still fill whole words.
            std::size_t group = std::min<std::size_t>(block.alignment, 4) /
                                alignment_after(std::min<std::size_t>(block.alignment, 4), stride);
            if (rules_.whole_words) group = 4 / alignment_after(4, stride);
            if (group * element_values > rules_.most_unrolled) group = 1;
            Block loop{alignment_after(block.alignment, group * stride), block.depth + 1, count / group,
                       group * stride};
            for (std::size_t k = 0; k < group; ++k) {
                add(loop, field, dimension + 1, followed_by(path, {nullptr, k, loop.depth, group}),
                    offset + k * stride);
            }
            connect(loop);
            looped = loop.count * group;
            block.loops.push_back(std::move(loop));
        }
        for (std::size_t k = looped; k < count; ++k) {
            add(block, field, dimension + 1, followed_by(path, {.index = k}), offset + k * stride);
        }
    }

    /// Covers bytes [begin, end), which all belong to fields, with the widest accesses allowed.
    void cover(Block& block, std::size_t begin, std::size_t end) const {
        if (rules_.whole_words) {
            // From an aligned address these are the words of memory. Otherwise they are shifted at run time.
            if (block.alignment >= 4) begin -= begin % 4;
            if (!block.words.empty() && block.alignment >= 4 && block.words.back().offset == begin)
                begin += 4;
            for (; begin < end; begin += 4) block.words.push_back({begin});
            return;
        }
        while (begin < end) {
            const std::size_t width =
                std::min(alignment_after(std::min(block.alignment, rules_.widest), begin),
                         std::bit_floor(end - begin));
            const auto lanes = static_cast<unsigned>(divide_up(width, 4));
            for (unsigned lane = 0; lane < lanes; ++lane) {
                block.words.push_back(
                    {begin + std::size_t{4} * lane, static_cast<unsigned>(width) / lanes, lane, lanes});
            }
            begin += width;
        }
    }

    void choose_words(Block& block) const {
        std::map<std::size_t, Format> by_offset;  // of bit-fields that start in one byte, the longest
        for (const Leaf& leaf : block.leaves) {
            Format& longest = by_offset[leaf.offset];
            if (!longest || longest->size < leaf.format->size) longest = leaf.format;
        }
        std::size_t end = 0;
        for (auto next = by_offset.begin(); next != by_offset.end();) {
            const auto [offset, format] = *next++;
            const std::size_t begin = std::max(offset, end);
            end = offset + format->size;
            if (rules_.any_address) {
                const unsigned width = std::min(format->alignment, 4U);
                for (std::size_t at = begin; at < end; at += width) block.words.push_back({at, width});
                continue;
            }
            for (; next != by_offset.end() && next->first <= end; ++next)
                end = next->first + next->second->size;
            cover(block, begin, end);
        }
    }

    void connect(Block& block) const {
        choose_words(block);
        for (std::size_t l = 0; l < block.leaves.size(); ++l) {
            const std::vector<Channel>& channels = block.leaves[l].format->channels;
            for (unsigned c = 0; c < channels.size(); ++c) {
                for (unsigned done = 0; done < channels[c].bits; done += 32) {
                    add_part(block, {l, c, done != 0, 8 * block.leaves[l].offset + channels[c].offset + done,
                                     std::min(channels[c].bits - done, 32U)});
                }
            }
        }
    }

    static void add_part(Block& block, Part part) {
        const auto after =
            std::partition_point(block.words.begin(), block.words.end(),
                                 [&](const Word& word) { return 8 * word.offset <= part.first_bit; });
        auto w = static_cast<std::size_t>(after - block.words.begin()) - 1;
        for (unsigned done = 0; done < part.bits; ++w) {
            Word& word = block.words[w];
            const auto shift = static_cast<unsigned>(part.first_bit + done - 8 * word.offset);
            const unsigned bits = std::min(part.bits - done, 8 * word.bytes - shift);
            word.mask |= static_cast<std::uint32_t>(low_bits(bits) << shift);
            word.slices.push_back(block.slices.size());
            part.slices.push_back(block.slices.size());
            block.slices.push_back({w, block.parts.size(), shift, done, bits});
            done += bits;
        }
        block.leaves[part.leaf].parts.push_back(block.parts.size());
        block.parts.push_back(std::move(part));
    }

    AccessRules rules_;
};

/// A whole record as one field: a struct, or a bare layout's value.
inline Field record_field(const Layout& layout) {
    return layout.bare ? layout.fields.front()
                       : Field{.record = std::make_shared<const Layout>(without_unions(layout))};
}

/// Which arrays a language has as single values.
struct WholeValues {
    bool matrices = false;
    bool wide_vectors = false;

    bool include(const Field& field) const {
        return (field.matrix && matrices) || (field.wide_vector && wide_vectors);
    }
};

/// What a load, store, getter or setter reaches: a record, or one element of a field in it.
struct Reach {
    Field field;                       ///< its offset is from the record's start
    std::vector<Dimension> indices{};  ///< the accessor's index parameters, after the record's

    static Reach of(const Member& member, WholeValues whole) {
        Reach reach{member.field(), member.dimensions};
        reach.field.offset = member.offset;
        reach.field.dimensions.clear();
        if (reach.field.record && has_unions(*reach.field.record))
            reach.field.record = std::make_shared<const Layout>(without_unions(*reach.field.record));
        if (!whole.include(reach.field)) {
            reach.field.matrix = reach.field.wide_vector = false;
        } else {
            reach.field.dimensions.push_back(reach.indices.back());
            reach.indices.pop_back();
        }
        return reach;
    }

    std::size_t alignment(std::size_t record_alignment) const {
        for (const Dimension& index : indices)
            record_alignment = alignment_after(record_alignment, index.stride);
        return record_alignment;
    }
};

}  // namespace clmarshal::detail
