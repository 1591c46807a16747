// The bytes of a union inside a decoded record, as memory that its arms' accessors read and write.
#pragma once

#include "memory.hpp"
#include "values.hpp"

namespace clmarshal::detail::ir {

class UnionMemory final : public Memory {
public:
    /// `named` has device names. All three must outlive this.
    UnionMemory(const Layout& named, const ArmPlace& place, const Target& target)
        : named_(named), place_(place), target_(target), unit_(place.bytes.format->size) {}

    Block plan(const Reach& reach) const {
        return Planner({.widest = unit_}).plan(reach.field, reach.alignment(unit_));
    }

    /// The parameters are the decoded record, and the indices of the structs round the union.
    Expr open(Function& f, std::size_t /*stride*/, bool writes) override {
        const Expr record =
            f.parameter("records", type_of(named_, target_), writes ? Role::by_reference : Role::parameter);
        std::vector<Expr> indices;
        while (indices.size() < place_.owner.dimensions.size())
            indices.push_back(f.parameter(text("g$0", indices.size()), u32));
        elements_ = member(element_of(record, place_.owner, indices, target_), place_.bytes.name,
                           type_of(place_.bytes, target_));
        return f.literal(u32, 0);
    }

    Expr read(const Block& /*block*/, Expr start, const Word& word) override {
        const Expr at = plus(start, word.offset);
        const Expr whole = convert(u32, element(at));
        return word.bytes == unit_ ? whole : moved_down(whole, at) & bits(low_bits(8 * word.bytes));
    }

    void write(Function& f, const Block& block, Expr start, std::span<const Expr> values) override {
        for (std::size_t w = 0; w < values.size(); ++w) {
            const Expr at = plus(start, block.words[w].offset);
            const Expr mask = f.literal(u32, bits(block.words[w].mask));
            // With `&` and `|`, some compilers mix up two arms that branches write.
            const Expr old = convert(u32, element(at));
            const Expr value =
                mask->number == low_bits(8 * unit_) && (unit_ == 4 || target_.can.narrow_integers)
                    ? values[w]
                    : old ^ ((old ^ moved_up(values[w], at)) & moved_up(mask, at));
            f.assign(element(at), convert(element(at)->type, value));
        }
    }

private:
    // Most addresses are literals, and so the text can show where each value lies.
    static bool is_known(Expr at) { return at->op == Op::literal; }
    Expr element(Expr at) const {
        return is_known(at) ? index(elements_, at->number / unit_) : index(elements_, at / unit_);
    }
    Operand shift(Expr at) const {
        return is_known(at) ? Operand(8 * (at->number % unit_)) : 8 * (at % unit_);
    }
    bool starts_element(Expr at) const { return is_known(at) && at->number % unit_ == 0; }
    Expr moved_down(Expr value, Expr at) const { return starts_element(at) ? value : value >> shift(at); }
    Expr moved_up(Expr value, Expr at) const { return starts_element(at) ? value : value << shift(at); }

    const Layout& named_;
    const ArmPlace& place_;
    const Target& target_;
    unsigned unit_;
    Expr elements_;
};

}  // namespace clmarshal::detail::ir
