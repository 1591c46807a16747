// Spelling an access plan: the shifts, masks and loops that OpenCL C and GLSL share.
#pragma once

#include <functional>

#include "dialect.hpp"
#include "writer.hpp"

namespace clmarshal::detail {

/// `(value >> down & mask) << up`, without the steps that do nothing.
inline std::string move_bits(std::string value, unsigned down, unsigned bits, bool masked, unsigned up) {
    if (down != 0) value = text("($0 >> $1)", value, down);
    if (masked) value = text("($0 & 0x$1u)", value, hex(low_bits(bits)));
    return up != 0 ? text("($0 << $1)", value, up) : value;
}

using WordReader = std::function<std::string(const Word&)>;

inline std::string part_expression(const Block& block, const Part& part, const WordReader& read) {
    std::vector<std::string> pieces;
    for (const std::size_t s : part.slices) {
        const Slice& slice = block.slices[s];
        const Word& word = block.words[slice.word];
        const bool bits_above =
            slice.word_shift + slice.bits < 8 * word.bytes && slice.part_shift + slice.bits < 32;
        pieces.push_back(move_bits(read(word), slice.word_shift, slice.bits, bits_above, slice.part_shift));
    }
    return join(pieces, " | ");
}

/// One assignment for each of the block's own values.
inline void print_reads(Writer& out, const Dialect& dialect, const Block& block, const WordReader& read) {
    for (const Leaf& leaf : block.leaves) {
        std::vector<std::string> codes;
        for (const std::size_t p : leaf.parts) codes.push_back(part_expression(block, block.parts[p], read));
        const std::vector<Channel>& channels = leaf.format->channels;
        const std::string end = text(";  // byte $0", leaf.offset);
        if (leaf.format->encoding == Encoding::octahedral) {
            out.list(leaf.value + " = cm_from_octahedral(", codes, ",",
                     text(", $0)$1", channels[0].bits, end));
            continue;
        }
        const std::size_t parts = codes.size() / channels.size();
        std::vector<std::string> components;
        for (std::size_t c = 0; c < channels.size(); ++c) {
            components.push_back(dialect.decode(leaf.format, channels[c].bits, codes[c * parts],
                                                codes[c * parts + parts - 1]));
        }
        const bool vector = components.size() > 1;
        out.list(text("$0 = $1", leaf.value, vector ? dialect.make(dialect.type(leaf.format)) : ""),
                 components, ",", text("$0$1", vector ? ")" : "", end));
    }
}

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
    return terms;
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
