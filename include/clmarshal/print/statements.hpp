// Spelling an access plan: the shifts, masks and loops that OpenCL C and GLSL share.
#pragma once

#include <functional>
#include <utility>

#include "dialect.hpp"
#include "writer.hpp"

namespace clmarshal::detail {

/// `((value >> down) & mask) << up`, without the steps that do nothing.
inline std::string move_bits(std::string value, unsigned down, unsigned bits, bool masked, unsigned up) {
    if (down != 0) value = text("$0 >> $1", operand(value), down);
    if (masked) value = text("$0 & 0x$1u", operand(value), hex(low_bits(bits)));
    return up != 0 ? text("$0 << $1", operand(value), up) : value;
}

/// Makes the terms fit to be ORed together.
inline std::vector<std::string> or_terms(std::vector<std::string> terms) {
    for (std::string& term : terms) term = terms.size() > 1 ? operand(term) : term;
    return terms;
}

/// `base + 4`, or `base` alone for 0. GLSL needs the `u` suffix.
inline std::string plus(const std::string& base, std::size_t offset, std::string_view suffix = {}) {
    return offset == 0 ? base : text("$0 + $1$2", base, offset, suffix);
}

/// Spells the whole access that starts at a word: a `uint`, or a vector of them.
using AccessReader = std::function<std::string(const Word&)>;

/// Prints a block's reads. An access that several values share is read once, into a variable.
class ReadPrinter {
public:
    ReadPrinter(Writer& out, const Dialect& dialect, const Block& block, AccessReader read)
        : out_(out),
          dialect_(dialect),
          block_(block),
          read_(std::move(read)),
          declared_(block.words.size()) {}

    /// With `returns`, the block's one value is returned in place of being assigned.
    void print(bool returns) {
        for (const Leaf& leaf : block_.leaves) print_leaf(leaf, returns ? "return " : leaf.value + " = ");
    }

private:
    void print_leaf(const Leaf& leaf, const std::string& head) {
        std::vector<std::string> codes;
        for (const std::size_t p : leaf.parts) codes.push_back(code_of(block_.parts[p]));
        const std::vector<Channel>& channels = leaf.format->channels;
        const std::string end = text(";  // byte $0", leaf.offset);
        if (leaf.format->encoding == Encoding::octahedral)
            return out_.list(head + "cm_from_octahedral(", codes, ",",
                             text(", $0)$1", channels[0].bits, end));
        const std::size_t parts = codes.size() / channels.size();
        std::vector<std::string> components;
        for (std::size_t c = 0; c < channels.size(); ++c) {
            components.push_back(dialect_.decode(leaf.format, channels[c].bits, codes[c * parts],
                                                 codes[c * parts + parts - 1]));
        }
        if (components.size() == 1) return out_.list(head, components, ",", end);
        out_.list(head + dialect_.make(dialect_.type(leaf.format)), components, ",", text(")$0", end));
    }

    std::string code_of(const Part& part) {
        std::vector<std::string> terms;
        for (const std::size_t s : part.slices) {
            const Slice& slice = block_.slices[s];
            const bool bits_above = slice.word_shift + slice.bits < 8 * block_.words[slice.word].bytes &&
                                    slice.part_shift + slice.bits < 32;
            terms.push_back(
                move_bits(word_at(slice.word), slice.word_shift, slice.bits, bits_above, slice.part_shift));
        }
        return join(or_terms(terms), " | ");
    }

    std::string word_at(std::size_t w) {
        const Word& word = block_.words[w];
        if (word.lanes == 1 && word.slices.size() == 1) return read_(word);
        const Word& first = block_.words[w - word.lane];
        const std::string name = text("cm_w$0", first.offset);
        if (std::exchange(declared_[w - word.lane], 1) == 0)
            out_.line("const $0 $1 = $2;", dialect_.type(Scalar::u32, word.lanes), name, read_(first));
        return word.lanes == 1 ? name : name + '.' + "xyzw"[word.lane];
    }

    Writer& out_;
    const Dialect& dialect_;
    const Block& block_;
    AccessReader read_;
    std::vector<std::uint8_t> declared_;
};

/// The terms that, ORed together, make a word to store. Bits outside word.mask are zero or past word.bytes.
inline std::vector<std::string> word_terms(const Dialect& dialect, const Block& block, const Word& word) {
    std::vector<std::string> terms;
    for (const std::size_t s : word.slices) {
        const Slice& slice = block.slices[s];
        const Part& part = block.parts[slice.part];
        const Leaf& leaf = block.leaves[part.leaf];
        const bool bits_above = slice.part_shift + slice.bits < part.bits ||
                                (part.bits < 32 && dialect.encodes_extra_bits(leaf.format));
        terms.push_back(move_bits(dialect.encode(leaf, part), slice.part_shift, slice.bits,
                                  bits_above && slice.word_shift + slice.bits < 8 * word.bytes,
                                  slice.word_shift));
    }
    return or_terms(terms);
}

/// The variable that holds a block's address.
inline std::string address_of(const Block& block) {
    return block.depth == 0 ? "cm_at" : text("cm_at$0", block.depth);
}

/// Prints a block and its loops. `address_type` declares an address, and `loop_hint` goes before each loop.
inline void print_block(Writer& out, const Block& block, const std::string& address_type,
                        std::string_view loop_hint, const std::function<void(const Block&)>& print_accesses) {
    print_accesses(block);
    for (const Block& loop : block.loops) {
        const std::string index = loop_index(loop.depth);
        out.open("$0for (uint $1 = 0u; $1 < $2u; ++$1)", loop_hint, index, loop.count);
        out.line("$0 $1 = $2 + $3 * $4u;", address_type, address_of(loop), address_of(block), index,
                 loop.step);
        print_block(out, loop, address_type, loop_hint, print_accesses);
        out.close();
    }
}

/// The statements of a function that reads `plan`, whose value is named cm_v, and returns it.
inline void print_reading_body(Writer& out, const Dialect& dialect, const Block& plan,
                               const std::string& type, const std::string& address_type,
                               std::string_view loop_hint,
                               const std::function<AccessReader(const Block&)>& open_block) {
    const bool single = plan.leaves.size() == 1 && plan.leaves.front().value == "cm_v";
    if (!single) out.line("$0 cm_v;", type);
    print_block(out, plan, address_type, loop_hint, [&](const Block& block) {
        ReadPrinter(out, dialect, block, open_block(block)).print(single);
    });
    if (!single) out.line("return cm_v;");
}

/// What a load, store, getter or setter reaches: a record, or one element of a field in it.
struct Target {
    Field field;                     ///< its offset is from the record's start
    std::vector<Dimension> indices;  ///< the accessor's index parameters, after the record's

    static Target of(const Dialect& dialect, const Member& member) {
        Target target{member.field(), member.dimensions};
        target.field.offset = member.offset;
        target.field.dimensions.clear();
        if (dialect.is_matrix(member.field())) {
            target.field.dimensions.push_back(target.indices.back());
            target.indices.pop_back();
        }
        return target;
    }

    std::size_t alignment(std::size_t record_alignment) const {
        for (const Dimension& index : indices)
            record_alignment = alignment_after(record_alignment, index.stride);
        return record_alignment;
    }

    std::string index_parameters() const {
        std::string out;
        for (std::size_t d = 0; d < indices.size(); ++d) out += text(", uint cm_j$0", d);
        return out;
    }

    /// The bytes that the indices add, as ` + j0 * 4u`.
    std::string index_offset() const {
        std::string out;
        for (std::size_t d = 0; d < indices.size(); ++d) out += text(" + cm_j$0 * $1u", d, indices[d].stride);
        return out;
    }
};

}  // namespace clmarshal::detail
