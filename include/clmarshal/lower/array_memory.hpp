// Records in a buffer that a shader sees as one array of unsigned integers, and that addresses count from.
#pragma once

#include "../ir/printer.hpp"
#include "memory.hpp"

namespace clmarshal::detail::ir {

/// Where the elements are whole words, a record may share one with its neighbours, and is stored in it
/// atomically.
class ArrayMemory : public Memory {
public:
    /// The array is `prefix`_words, with elements of `unit` bytes.
    ArrayMemory(std::string prefix, std::size_t unit, bool read_only)
        : prefix_(std::move(prefix)), unit_(unit), read_only_(read_only) {}

    Expr open(Function& f, std::size_t stride, bool /*writes*/) override {
        return f.parameter("i", u32) * stride;
    }

    /// In place, this is the index of the block's first element. Otherwise it stays the address.
    Expr start(Function& f, const Block& block, Expr address) override {
        return !in_place(block) || unit_ == 1 || block.words.empty() ? address
                                                                     : f.let("first", address / unit_);
    }

    Expr read(const Block& block, Expr start, const Word& word) override {
        if (in_place(block)) return convert(u32, fetch(plus(start, word.offset / unit_)));
        reads_anywhere_ = true;
        return call(
            "_take", u32,
            {plus(start, word.offset), Operand(divide_up(std::bit_width(word.mask), 8)).beside(start)});
    }

    void write(Function& f, const Block& block, Expr start, std::span<const Expr> values) override {
        if (!in_place(block)) return write_shifted(f, block, start, values);
        for (std::size_t w = 0; w < values.size(); ++w) {
            const Word& word = block.words[w];
            const Expr k = plus(start, word.offset / unit_);
            if (unit_ < 4 || word.mask == UINT32_MAX) {
                f.assign(element(k), convert(element_type(), values[w]), word.offset);
                continue;
            }
            shares_words_ = true;
            f.evaluate(call("_put", nothing, {k, values[w], f.literal(u32, bits(word.mask))}), word.offset);
        }
    }

    Expr word_handle(Expr address, std::size_t offset) const override {
        return plus(address / 4, offset / 4);
    }
    Expr atomic_operand(Expr handle) const override { return element(handle); }
    Expr atomic_read(Expr handle) const override {
        return read_only_ ? make(Op::fetch, u32, {element(handle)}) : Memory::atomic_read(handle);
    }

    Type element_type() const {
        return {.scalar = integer_scalar(static_cast<unsigned>(unit_), false), .stored = true};
    }

    /// What follows the prefix in the names that this may define.
    static constexpr std::array suffixes{"_words", "_take", "_put", "_splice"};

    /// The functions that the accesses so far have called.
    std::string helpers(const Target& target) const {
        std::string source;
        const auto add = [&](const char* suffix, const Type& result,
                             void (ArrayMemory::*define)(Function&) const) {
            Function f(prefix_ + suffix, result);
            (this->*define)(f);
            source += print(target, f) + '\n';
        };
        if (reads_anywhere_) add("_take", u32, &ArrayMemory::define_take);
        if (shares_words_) add("_put", nothing, &ArrayMemory::define_put);
        if (writes_anywhere_) add("_splice", nothing, &ArrayMemory::define_splice);
        return source;
    }

private:
    /// Whether the block's words are those of memory, and not shifted against them by an amount known only at
    /// run time.
    bool in_place(const Block& block) const { return block.alignment >= unit_; }

    Expr element(Expr k) const {
        return index(make(*k->owner, Op::name, element_type().pointer(Space::global), prefix_ + "_words"), k);
    }

    Expr fetch(Expr k) const { return make(Op::fetch, element_type(), {element(k)}); }

    Expr call(const char* suffix, const Type& result, std::initializer_list<Expr> arguments) const {
        return make(Op::call, result, arguments, 0, prefix_ + suffix);
    }

    /// Each planned word straddles two of memory, so neighbours in a run are joined before they are written.
    void write_shifted(Function& f, const Block& block, Expr address, std::span<const Expr> values) {
        const auto follows = [&](std::size_t w) {
            return w > 0 && w < values.size() && block.words[w - 1].offset + 4 == block.words[w].offset;
        };
        const auto splice = [&](std::size_t offset, Expr before, std::uint32_t mask_before, Expr now,
                                std::uint32_t mask) {
            shares_words_ = writes_anywhere_ = true;
            const Expr masks =
                construct(word_pair, {f.literal(u32, bits(mask_before)), f.literal(u32, bits(mask))});
            f.evaluate(call("_splice", nothing,
                            {plus(address, offset), construct(word_pair, {before, now}), masks}));
        };
        const Expr zero = f.literal(u32, 0);
        Expr previous;
        for (std::size_t w = 0; w < values.size(); ++w) {
            const Word& word = block.words[w];
            const Expr value = f.let(text("w$0", word.offset), values[w]);
            splice(word.offset, follows(w) ? previous : zero, follows(w) ? block.words[w - 1].mask : 0, value,
                   word.mask);
            if (!follows(w + 1) && word.mask > 0xFFU) splice(word.offset + 4, value, word.mask, zero, 0);
            previous = value;
        }
    }

    void define_take(Function& f) const {
        f.comment = "Up to four bytes from any address. The bits above them are arbitrary.";
        const Expr at = f.parameter("at", u32);
        const Expr bytes = f.parameter("bytes", u32);
        const Expr skip = f.let("skip", at % 4);
        const Expr low = f.let("low", fetch(at / 4) >> (8 * skip));
        f.give_if(skip + bytes <= 4, low);
        f.give(low | fetch(at / 4 + 1) << (32 - 8 * skip));
    }

    void define_put(Function& f) const {
        f.comment = "Writes the bits in the mask. Other invocations may be writing the rest of the word.";
        const Expr word = element(f.parameter("word", u32));
        const Expr value = f.parameter("bits", u32);
        const Expr mask = f.parameter("mask", u32);
        f.open_if(mask == bits(UINT32_MAX));
        f.assign(word, value);
        f.open_else();
        f.open_if(nonzero(mask));
        f.evaluate(make(Op::atomic_and, u32, {word, ~mask}));
        f.evaluate(make(Op::atomic_or, u32, {word, value & mask}));
        f.close();
        f.close();
    }

    void define_splice(Function& f) const {
        f.comment =
            "Writes the word that holds the address. It gets the start of y, and the end of x before that.";
        const Expr at = f.parameter("at", u32);
        const Expr values = f.parameter("bits", word_pair);
        const Expr masks = f.parameter("masks", word_pair);
        const Expr up = f.let("up", 8 * (at % 4));
        const auto joined = [&](Expr pair) {
            return component(pair, 1) << up | component(pair, 0) >> 1 >> (31 - up);
        };
        f.evaluate(call("_put", nothing, {at / 4, joined(values), joined(masks)}));
    }

    std::string prefix_;
    std::size_t unit_;
    bool read_only_;
    bool reads_anywhere_ = false;
    bool shares_words_ = false;
    bool writes_anywhere_ = false;
};

}  // namespace clmarshal::detail::ir
