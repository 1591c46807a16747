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
    /// The old value of the counter that is `offset` bytes from `address`. Without an `amount` it is only
    /// read.
    virtual Expr count(Expr address, std::size_t offset, Expr amount) = 0;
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
            const std::span<const Expr> lanes = values.subspan(w, word.lanes);
            const Expr value = construct({Scalar::u32, word.lanes}, {lanes.begin(), lanes.end()});
            f.evaluate(make(Op::store, nothing, {plus(start, word.offset), value}, width_of(word)));
        }
    }

    Expr count(Expr address, std::size_t offset, Expr amount) override {
        const Expr counter = convert(u32.pointer(space_), plus(address, offset));
        return make(Op::atomic_add, u32,
                    {counter, amount.exists() ? amount : Operand(0).as(*address->owner, Scalar::u32)});
    }

protected:
    Type packed_;

private:
    static std::size_t width_of(const Word& word) { return std::size_t{word.bytes} * word.lanes; }

    Space space_;
};

}  // namespace clmarshal::detail::ir
