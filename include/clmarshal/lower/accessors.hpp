// Lowering an access plan to a function: the shifts, masks, codecs and loops of every language's accessors.
#pragma once

#include "atomics.hpp"
#include "union_memory.hpp"

namespace clmarshal::detail::ir {

/// The body of one accessor.
class AccessLowering {
public:
    /// Adds the parameters for a record and for the indices of `reach`.
    AccessLowering(Function& f, const Target& target, Codec& codec, Memory& memory, std::size_t stride,
                   const Reach& reach, bool writes)
        : f_(f), target_(target), codec_(codec), memory_(memory) {
        Expr address = memory.open(f, stride, writes);
        for (std::size_t d = 0; d < reach.indices.size(); ++d)
            address = address + f.parameter(text("j$0", d), u32) * reach.indices[d].stride;
        address_ = address->op == Op::literal ? address : f.let("at", address);
    }

    Expr address() const { return address_; }

    void read(const Block& plan) {
        if (plan.leaves.size() == 1 && plan.leaves.front().path.empty()) {
            enter(plan, address_);
            return f_.give(read_leaf(plan, plan.leaves.front()), plan.leaves.front().offset);
        }
        value_ = f_.variable("v", f_.result);
        walk(plan, address_, &AccessLowering::read_block);
        f_.give(value_);
    }

    void write(const Block& plan, const Type& type) {
        value_ = f_.parameter("v", type);
        walk(plan, address_, &AccessLowering::write_block);
    }

private:
    void enter(const Block& block, Expr address) {
        start_ = memory_.start(f_, block, address);
        shared_words_.assign(block.words.size(), {});
    }

    void walk(const Block& block, Expr address, void (AccessLowering::*access)(const Block&, Expr)) {
        enter(block, address);
        (this->*access)(block, address);
        for (const Block& loop : block.loops) {
            counters_.push_back(f_.open_loop(text("k$0", loop.depth), loop.count, memory_.unroll));
            walk(loop, f_.let(text("at$0", loop.depth), address + counters_.back() * loop.step), access);
            counters_.pop_back();
            f_.close();
        }
    }

    Expr follow(const Path& path) const {
        Expr part = value_;
        for (const Step& step : path) {
            if (step.member != nullptr) {
                part = member(part, step.member->name, type_of(*step.member, target_));
            } else if (part->type.dimensions.empty() && part->type.columns == 0) {
                part = component(
                    part, static_cast<unsigned>(step.index));  // of a wide vector, which is never a loop
            } else if (step.loop == 0) {
                part = index(part, step.index);
            } else {
                const Expr counter = counters_[step.loop - 1];
                part = index(part, step.per_turn == 1 ? counter : plus(step.per_turn * counter, step.index));
            }
        }
        return part;
    }

    /// `((value >> down) & mask) << up`, without the steps that do nothing.
    static Expr move_bits(Expr value, unsigned down, unsigned count, bool masked, unsigned up) {
        if (down != 0) value = value >> down;
        if (masked) value = value & bits(low_bits(count));
        return up != 0 ? value << up : value;
    }

    void copy(Expr to, Expr from, std::size_t bytes) {
        f_.evaluate(make(Op::copy, nothing, {to, from, f_.literal(i32, bytes)}));
    }

    void read_block(const Block& block, Expr address) {
        for (const ArrayCopy& array : block.copies)
            copy(follow(array.path), plus(address, array.offset), array.bytes);
        for (const Leaf& leaf : block.leaves)
            f_.assign(follow(leaf.path), read_leaf(block, leaf), leaf.offset);
    }

    /// An access that several values share is read once, into a variable.
    Expr read_word(const Block& block, std::size_t w) {
        const Word& word = block.words[w];
        if (word.lanes == 1 && word.slices.size() == 1) return memory_.read(block, start_, word);
        const Word& first = block.words[w - word.lane];
        Expr& shared = shared_words_[w - word.lane];
        if (!shared.exists()) shared = f_.let(text("w$0", first.offset), memory_.read(block, start_, first));
        return component(shared, word.lane);
    }

    Expr read_part(const Block& block, const Part& part) {
        Expr code;
        for (const std::size_t s : part.slices) {
            const Slice& slice = block.slices[s];
            const bool bits_above = slice.word_shift + slice.bits < 8 * block.words[slice.word].bytes &&
                                    slice.part_shift + slice.bits < 32;
            code = merge(code, move_bits(read_word(block, slice.word), slice.word_shift, slice.bits,
                                         bits_above, slice.part_shift));
        }
        return code;
    }

    Expr read_leaf(const Block& block, const Leaf& leaf) {
        std::vector<Expr> codes;
        for (const std::size_t p : leaf.parts) codes.push_back(read_part(block, block.parts[p]));
        const std::vector<Channel>& channels = leaf.format->channels;
        if (leaf.format->encoding == Encoding::octahedral)
            return codec_.from_octahedral(codes[0], codes[1], channels[0].bits);
        const std::size_t parts = codes.size() / channels.size();
        std::vector<Expr> components;
        for (std::size_t c = 0; c < channels.size(); ++c)
            components.push_back(
                decode(leaf.format, channels[c].bits, codes[c * parts], codes[c * parts + parts - 1]));
        return construct(type_of(leaf.format, target_), components);
    }

    /// A component of a field from its stored code.
    Expr decode(Format format, unsigned width, Expr code, Expr high) {
        switch (format->encoding) {
            case Encoding::unorm: return codec_.from_unorm(code, width);
            case Encoding::snorm: return codec_.from_snorm(code, width);
            case Encoding::ufloat: return codec_.from_ufloat(code, width);
            case Encoding::bfloat: return bitcast(f32, code << 16);
            case Encoding::fixed: return convert(f32, convert(i32, code)) * 0x1p-16F;
            case Encoding::uscaled: return convert(f32, code);
            case Encoding::sscaled: return convert(f32, codec_.to_signed(code, width));
            case Encoding::fscaled: return convert(f32, from_bits(f64, code, high));
            default: break;
        }
        const Type type = type_of(format, target_);
        if (type.half) return make(Op::unpack_half, {Scalar::f32, 1, true}, {code});
        if (is_half(format)) return codec_.from_half(code);
        const bool narrowing_extends_sign = target_.can.narrow_integers && format->plain();
        if (format->encoding == Encoding::sint && width < 32 && !narrowing_extends_sign)
            return convert({type.scalar}, codec_.to_signed(code, width));
        if (format->encoding == Encoding::sint && width > 32 && width < 64)
            high = convert(u32, codec_.to_signed(high, width - 32));
        return from_bits(type, code, high);
    }

    void write_block(const Block& block, Expr address) {
        for (const ArrayCopy& array : block.copies)
            copy(plus(address, array.offset), follow(array.path), array.bytes);
        std::vector<Expr> values;
        for (const Word& word : block.words) values.push_back(word_to_store(block, word));
        memory_.write(f_, block, start_, values);
    }

    /// Its bits outside word.mask are zero, or past word.bytes.
    Expr word_to_store(const Block& block, const Word& word) {
        Expr value;
        for (const std::size_t s : word.slices) {
            const Slice& slice = block.slices[s];
            const Part& part = block.parts[slice.part];
            const Leaf& leaf = block.leaves[part.leaf];
            const bool bits_above = slice.part_shift + slice.bits < part.bits ||
                                    (part.bits < 32 && encodes_extra_bits(leaf.format));
            value = merge(value, move_bits(encode(leaf, part), slice.part_shift, slice.bits,
                                           bits_above && slice.word_shift + slice.bits < 8 * word.bytes,
                                           slice.word_shift));
        }
        return value;
    }

    /// The stored code of a part.
    Expr encode(const Leaf& leaf, const Part& part) {
        const Format format = leaf.format;
        if (format->encoding == Encoding::octahedral)
            return component(codec_.to_octahedral(bitcast({Scalar::u32, 3}, follow(leaf.path)), part.bits),
                             part.channel);
        const Expr value = component(follow(leaf.path), part.channel);
        const Expr as_bits = to_bits(value, part.high);
        if (format->bit_field) return as_bits;  // which wraps, as in C
        const std::uint64_t largest_signed = low_bits(part.bits - 1);
        switch (format->encoding) {
            case Encoding::unorm: return codec_.to_unorm(as_bits, part.bits);
            case Encoding::snorm: return codec_.to_snorm(as_bits, part.bits);
            case Encoding::ufloat: return codec_.to_ufloat(as_bits, part.bits);
            case Encoding::bfloat: return codec_.to_bfloat(as_bits);
            case Encoding::uscaled: return codec_.quantize(as_bits, 1.0F, 0, low_bits(part.bits));
            case Encoding::sscaled: return codec_.quantize(as_bits, 1.0F, largest_signed + 1, largest_signed);
            case Encoding::fixed:
                return codec_.quantize(as_bits, 65536.0F, largest_signed + 1, largest_signed);
            case Encoding::fscaled: return to_bits(convert(f64, value), part.high);
            case Encoding::uint: return format->plain() ? as_bits : codec_.clamp_unsigned(value, part.bits);
            case Encoding::sint:
                if (format->plain()) return as_bits;
                return target_.can.narrow_integers && size_of(format->scalar) < 4
                           ? convert(u32, clamp_narrow(value, part.bits))
                           : codec_.clamp_signed(value, part.bits);
            default: break;
        }
        if (value->type.half) return make(Op::pack_half, u32, {value});
        return is_half(format) ? codec_.to_half(as_bits) : as_bits;
    }

    /// Whether encode() can set bits above the part's width.
    bool encodes_extra_bits(Format format) const {
        const Encoding how = format->encoding;
        return format->bit_field || how == Encoding::sint || how == Encoding::snorm ||
               how == Encoding::sscaled || how == Encoding::octahedral ||
               (how == Encoding::uint && !target_.can.narrow_integers);
    }

    Function& f_;
    const Target& target_;
    Codec& codec_;
    Memory& memory_;
    Expr address_;
    Expr value_;
    Expr start_;
    std::vector<Expr> counters_;
    std::vector<Expr> shared_words_;
};

/// Prints the accessors of one layout. Each is named `prefix` and a suffix, and is followed by a blank line.
class AccessorPrinter {
public:
    AccessorPrinter(const Target& target, Codec& codec, GeneratedNames& names, std::string prefix,
                    std::size_t stride)
        : target_(target),
          codec_(codec),
          names_(names),
          prefix_(std::move(prefix)),
          owner_("the accessors of " + prefix_),
          stride_(stride) {}

    /// Takes a name for the accessors, and gives it.
    std::string claim(std::string_view suffix) const {
        std::string name = text("$0$1", prefix_, suffix);
        names_.claim(name, owner_);
        return name;
    }

    std::string reader(std::string_view suffix, Memory& memory, const Reach& reach, const Block& plan) const {
        Function f(claim(suffix), type_of(reach.field, target_));
        AccessLowering(f, target_, codec_, memory, stride_, reach, false).read(plan);
        return print(target_, f) + '\n';
    }

    /// It stores `records` records at once if `reach` is an array of them.
    std::string writer(std::string_view suffix, Memory& memory, const Reach& reach, const Block& plan,
                       bool apart = false, std::size_t records = 1) const {
        Function f(claim(suffix), nothing);
        f.apart = apart;
        AccessLowering(f, target_, codec_, memory, records * stride_, reach, true)
            .write(plan, type_of(reach.field, target_));
        return print(target_, f) + '\n';
    }

    std::string counter(const std::string& stem, Memory& memory, const Reach& reach, bool adds) const {
        Function f(claim((adds ? "_add" : "_read") + stem), u32);
        const Expr address = AccessLowering(f, target_, codec_, memory, stride_, reach, true).address();
        const Expr word = memory.word_handle(address, reach.field.offset);
        f.give(adds ? make(Op::atomic_add, u32, {memory.atomic_operand(word), f.parameter("amount", u32)})
                    : memory.atomic_read(word));
        return print(target_, f) + '\n';
    }

    /// Every atomic operation on an atomic_reach(). Each gives the old value.
    std::string atomics(const std::string& stem, AtomicLowering& lowering, const Reach& reach) const {
        std::string source;
        const Type type = type_of(reach.field, target_);
        for (const Atomic atomic : all_atomics) {
            Function f(claim(text("_$0$1", verb_of(atomic), stem)), type);
            const Expr address =
                AccessLowering(f, target_, codec_, lowering.memory, stride_, reach, true).address();
            const Expr expected =
                atomic == Atomic::compare_exchange ? to_bits(f.parameter("x", type)) : Expr();
            const Expr old = lowering.operate(atomic, type.scalar,
                                              lowering.memory.word_handle(address, reach.field.offset),
                                              expected, to_bits(f.parameter("v", type)));
            f.give(from_bits(type, old, {}));
            source += print(target_, f);
        }
        return source + '\n';
    }

    /// For a value in a union, its getter and setter on a decoded record. `named` has device names.
    std::string decoded_arm(const Layout& named, const Accessor& accessor) const {
        if (!accessor.member.format() || !accessor.member.in_union()) return {};
        const ArmPlace place(named, accessor.member);
        const Reach reach = Reach::of(place.inner, whole_values(target_));
        UnionMemory memory(named, place, target_);
        const Block plan = memory.plan(reach);
        const std::string getter = reader("_get" + accessor.decoded_stem, memory, reach, plan);
        return getter + writer("_set" + accessor.decoded_stem, memory, reach, plan);
    }

private:
    const Target& target_;
    Codec& codec_;
    GeneratedNames& names_;
    std::string prefix_;
    std::string owner_;
    std::size_t stride_;
};

}  // namespace clmarshal::detail::ir
