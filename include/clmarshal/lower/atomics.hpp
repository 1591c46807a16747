// Atomic operations on a field: min, max, exchange and compare-and-swap.
#pragma once

#include "codec.hpp"
#include "memory.hpp"

namespace clmarshal::detail::ir {

enum class Atomic : std::uint8_t { min, max, exchange, compare_exchange };

inline constexpr std::array all_atomics{Atomic::min, Atomic::max, Atomic::exchange, Atomic::compare_exchange};

/// As in Type_atomic_min_field().
inline const char* verb_of(Atomic atomic) {
    return std::array{"atomic_min", "atomic_max", "atomic_exchange",
                      "atomic_compare_exchange"}[static_cast<std::size_t>(atomic)];
}

/// One number of the member, if it is an aligned 32-bit one. A vector takes a further index, for the
/// component.
inline std::optional<Reach> atomic_reach(const Member& member, std::size_t record_alignment) {
    const Format format = member.format();
    if (!format || format->alignment != 4 || format->scalar == Scalar::boolean || member.field().matrix ||
        !(is_counter(format) || stores_as_is(format)))
        return std::nullopt;
    Reach reach = Reach::of(member, {});
    if (alignment_after(reach.alignment(record_alignment), member.offset) < 4) return std::nullopt;
    if (format->components > 1) reach.indices.push_back({format->components, 4});
    reach.field.format = scalar_format(format->scalar);
    return reach;
}

/// Lowers the operations of one kind of memory.
class AtomicLowering {
public:
    /// `helper` is a name for the one function that they may need.
    AtomicLowering(const Target& target, Codec& codec, Memory& its_memory, std::string helper)
        : memory(its_memory), target_(target), codec_(codec), helper_(std::move(helper)) {}

    Memory& memory;

    /// Gives the word's old bits. `expected` is only for compare_exchange.
    Expr operate(Atomic atomic, Scalar scalar, Expr handle, Expr expected, Expr value) {
        const Expr word = memory.atomic_operand(handle);
        if (atomic == Atomic::exchange) return make(Op::atomic_exchange, u32, {word, value});
        if (atomic == Atomic::compare_exchange)
            return make(Op::atomic_compare_exchange, u32, {word, expected, value});
        if (scalar == Scalar::u32)
            return make(atomic == Atomic::min ? Op::atomic_min : Op::atomic_max, u32, {word, value});
        if (definition_.empty()) define_helper(handle->type);
        const auto flag = [&](bool set) { return Operand(set).as(*value->owner, Scalar::boolean); };
        return make(Op::call, u32, {handle, value, flag(is_float(scalar)), flag(atomic == Atomic::max)}, 0,
                    helper_);
    }

    /// The helper, if the operations so far have called it.
    const std::string& definition() const { return definition_; }

private:
    void define_helper(const Type& handle_type) {
        Function f(helper_, u32);
        f.comment =
            "Atomic min, or reversed max, of floats or signed integers. It tries again if another write came "
            "between.";
        const Expr handle = f.parameter("word", handle_type);
        const Expr value = f.parameter("value", u32);
        const Expr is_float = f.parameter("is_float", boolean);
        const Expr reversed = f.parameter("reversed", boolean);
        const Expr old = f.variable("old", memory.atomic_read(handle));
        f.open_while(codec_.rank(value, is_float, reversed) < codec_.rank(old, is_float, reversed));
        const Expr seen = f.let(
            "seen", make(Op::atomic_compare_exchange, u32, {memory.atomic_operand(handle), old, value}));
        f.give_if(binary(seen, "==", old), old);
        f.assign(old, seen);
        f.close();
        f.give(old);
        definition_ = target_.once(helper_, print(target_, f)) + '\n';
    }

    const Target& target_;
    Codec& codec_;
    std::string helper_;
    std::string definition_;
};

}  // namespace clmarshal::detail::ir
