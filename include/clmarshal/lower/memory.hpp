// How accessors reach bytes. A target takes the kind of Memory that suits it.
#pragma once

#include "../ir/function.hpp"
#include "../plan/access_plan.hpp"

namespace clmarshal::detail::ir {

class Memory {
public:
    virtual ~Memory() = default;

    Unroll unroll = Unroll::compilers_choice;

    /// Adds the parameters that say which record, and gives the address of its first byte.
    virtual Expr open(Function& f, std::size_t stride, bool writes) = 0;
    /// What read() and write() take for a block at this address.
    virtual Expr start(Function& /*f*/, const Block& /*block*/, Expr address) { return address; }
    /// The whole access that starts at a word: a u32, or a vector of them.
    virtual Expr read(const Block& block, Expr start, const Word& word) = 0;
    /// `values` has one for each of the block's words.
    virtual void write(Function& f, const Block& block, Expr start, std::span<const Expr> values) = 0;
    /// What stands for the aligned word that is `offset` bytes from `address`, and can be passed to a
    /// function.
    virtual Expr word_handle(Expr /*address*/, std::size_t /*offset*/) const {
        fail("This memory has no atomic operations.");
    }
    /// The first operand of an atomic operation on that word.
    virtual Expr atomic_operand(Expr handle) const { return handle; }
    /// The word's value, while others may be changing it.
    virtual Expr atomic_read(Expr handle) const {
        return make(Op::atomic_add, u32,
                    {atomic_operand(handle), Operand(0).as(*handle->owner, Scalar::u32)});
    }
};

/// Records behind a pointer, with accesses of any width.
class PointerMemory : public Memory {
public:
    /// `packed` names a type as long as a record, and must outlive this.
    PointerMemory(std::string_view packed, Space space) : packed_{.record = packed}, space_(space) {}

    Expr open(Function& f, std::size_t stride, bool writes) override {
        const Expr records = f.parameter("records", packed_.pointer(space_, !writes));
        return convert(u8.pointer(space_, !writes), records) + f.parameter("i", u64) * stride;
    }

    Expr read(const Block& /*block*/, Expr start, const Word& word) override {
        return make(Op::load, {Scalar::u32, word.lanes}, {plus(start, word.offset)}, width_of(word));
    }

    void write(Function& f, const Block& block, Expr start, std::span<const Expr> values) override {
        for (std::size_t w = 0; w < values.size(); w += block.words[w].lanes) {
            const Word& word = block.words[w];
            if (shares_bytes && spare_bits(word) != 0) {
                f.evaluate(make(Op::store_bits, nothing,
                                {plus(start, word.offset), values[w], f.literal(u32, bits(word.mask))}));
                continue;
            }
            std::vector<Expr> lanes;
            for (std::size_t k = w; k < w + word.lanes; ++k)
                lanes.push_back(with_spare_bits(start, block.words[k], values[k]));
            f.evaluate(make(Op::store, nothing,
                            {plus(start, word.offset), construct({Scalar::u32, word.lanes}, lanes)},
                            width_of(word)));
        }
    }

    Expr word_handle(Expr address, std::size_t offset) const override {
        return convert(u32.pointer(space_), plus(address, offset));
    }

    /// Other work-items may be writing the bits that a store leaves alone. Its plan must have no access wider
    /// than a word.
    bool shares_bytes = false;

protected:
    Type packed_;

private:
    static std::size_t width_of(const Word& word) { return std::size_t{word.bytes} * word.lanes; }

    static std::uint64_t spare_bits(const Word& word) {
        return low_bits(8 * word.bytes) & ~std::uint64_t{word.mask};
    }

    static Expr with_spare_bits(Expr start, const Word& word, Expr value) {
        if (spare_bits(word) == 0) return value;
        return value | (make(Op::load, u32, {plus(start, word.offset)}, word.bytes) & bits(spare_bits(word)));
    }

    Space space_;
};

}  // namespace clmarshal::detail::ir
