// The device's codec: stored codes to and from floats, bit for bit as on the host. Floats come in as their
// bits and are classified as integers, so relaxed-math options have nothing to rearrange.
#pragma once

#include <utility>

#include "../ir/printer.hpp"
#include "names.hpp"

namespace clmarshal::detail::ir {

/// Each method gives a call, and defines the function at the first one. So a text holds only those that it
/// uses.
class Codec {
public:
    Codec(const Target& target, GeneratedNames& names) : target_(target), names_(names) {}

    /// The definitions that calls have needed since this was last asked, each after those that it calls.
    std::string take_definitions() { return std::exchange(definitions_, {}); }

    // clang-format off
    Expr to_signed(Expr code, const Operand& width) { return call("cm_signed", i32, &Codec::define_signed, code, width); }
    Expr clamp_unsigned(Expr value, const Operand& width) { return call("cm_clamp_unsigned", u32, &Codec::define_clamp_unsigned, value, width); }
    Expr clamp_signed(Expr value, const Operand& width) { return call("cm_clamp_signed", u32, &Codec::define_clamp_signed, value, width); }
    Expr from_unorm(Expr code, const Operand& width) { return call("cm_from_unorm", f32, &Codec::define_from_unorm, code, width); }
    Expr from_snorm(Expr code, const Operand& width) { return call("cm_from_snorm", f32, &Codec::define_from_snorm, code, width); }
    Expr from_ufloat(Expr code, const Operand& width) { return call("cm_from_ufloat", f32, &Codec::define_from_ufloat, code, width); }
    Expr from_half(Expr code) { return call("cm_from_half", f32, &Codec::define_from_half, {code}); }
    Expr to_unorm(Expr value, const Operand& width) { return call("cm_to_unorm", u32, &Codec::define_to_unorm, value, width); }
    Expr to_snorm(Expr value, const Operand& width) { return call("cm_to_snorm", u32, &Codec::define_to_snorm, value, width); }
    Expr to_ufloat(Expr value, const Operand& width) { return call("cm_to_ufloat", u32, &Codec::define_to_ufloat, value, width); }
    Expr to_half(Expr value) { return call("cm_to_half", u32, &Codec::define_to_half, {value}); }
    Expr to_bfloat(Expr value) { return call("cm_to_bfloat", u32, &Codec::define_to_bfloat, {value}); }
    Expr rank(Expr value, Expr is_float, Expr reversed) { return call("cm_rank", u32, &Codec::define_rank, {value, is_float, reversed}); }
    Expr to_octahedral(Expr vector, const Operand& width) { return call("cm_to_octahedral", word_pair, &Codec::define_to_octahedral, vector, width); }
    // clang-format on

    Expr from_octahedral(Expr x, Expr y, const Operand& width) {
        return call("cm_from_octahedral", {Scalar::f32, 3}, &Codec::define_from_octahedral,
                    {x, y, width.beside(x)});
    }

    Expr quantize(Expr value, const Operand& scale, const Operand& below, const Operand& above) {
        return call("cm_quantize", u32, &Codec::define_quantize,
                    {value, scale.as(*value->owner, Scalar::f32), below.beside(value), above.beside(value)});
    }

    /// For a text that others share.
    void define_all() {
        Function scratch("", nothing);
        const Expr any = scratch.literal(u32, 0);
        for (const auto with_width :
             {&Codec::clamp_signed, &Codec::to_snorm, &Codec::to_ufloat, &Codec::to_octahedral})
            (this->*with_width)(any, any);
        from_octahedral(from_half(any), to_half(any), any);
        rank(to_bfloat(any), any, any);
    }

private:
    using Define = void (Codec::*)(Function&);

    static Operand sign() { return bits(0x80000000); }
    static Operand infinity() { return bits(0x7F800000); }
    static Operand least_normal() { return bits(0x800000); }
    static Expr magnitude_of(Expr value) { return value & bits(0x7FFFFFFF); }
    static Expr low_mask(Expr count) { return bits(0xFFFFFFFF) >> (32 - count); }
    static Expr rounded(Expr value) { return make(Op::round, u32, {value}); }
    /// `whole`, negated if `value` has its top bit set.
    static Expr with_sign_of(Expr value, Expr whole) { return select(value >= sign(), 0 - whole, whole); }

    [[gnu::noinline]] Expr call(std::string_view name, const Type& result, Define define,
                                std::initializer_list<Expr> arguments) {
        if (!is_listed(defined_, name)) {
            defined_ += text(" $0", name);
            Function function(std::string(name), result);
            names_.claim(function.name, "clmarshal's own code");
            (this->*define)(function);
            definitions_ += target_.once(name, print(target_, function)) + '\n';
        }
        return make(Op::call, result, arguments, 0, name);
    }

    Expr call(std::string_view name, const Type& result, Define define, Expr value, const Operand& width) {
        return call(name, result, define, {value, width.as(*value->owner, Scalar::u32)});
    }

    // NOLINTBEGIN(readability-make-member-function-const): all
    // are Defines

    void define_signed(Function& f) {
        const Expr code = f.parameter("code", u32);
        const Expr width = f.parameter("width", u32);
        f.give(convert(i32, code << (32 - width)) >> (32 - width));
    }

    void define_clamp_unsigned(Function& f) {
        const Expr value = f.parameter("value", u32);
        f.give(minimum(value, low_mask(f.parameter("width", u32))));
    }

    void define_clamp_signed(Function& f) {
        const Expr value = f.parameter("value", i32);
        const Expr largest = f.let("largest", convert(i32, low_mask(f.parameter("width", u32) - 1)));
        f.give(convert(u32, maximum(minimum(value, largest), -largest - 1)));
    }

    void define_from_unorm(Function& f) {
        const Expr code = f.parameter("code", u32);
        const Expr limit = f.let("limit", low_mask(f.parameter("width", u32)));
        if (target_.can.long_arithmetic) {
            f.comment =
                "code / (2^width - 1), as IEEE would divide. The quotient's binary digits are the code's, "
                "repeated.";
            f.give(convert(f32, convert(u64, code) * (bits(UINT64_MAX) / convert(u64, limit))) * 0x1p-64F);
        } else {
            f.comment = "The division may be 2.5 ulp off, but the ends are exact.";
            f.give(select(code >= limit, 1.0F, convert(f32, code) / convert(f32, limit)));
        }
    }

    void define_from_snorm(Function& f) {
        const Expr code = f.parameter("code", u32);
        const Expr width = f.parameter("width", u32);
        const Expr value = f.let("value", convert(u32, to_signed(code, width)));
        const Expr fraction =
            f.let("fraction", from_unorm(clamp_unsigned(with_sign_of(value, value), width - 1), width - 1));
        f.give(bitcast(f32, bitcast(u32, fraction) | (value & sign())));
    }

    void define_quantize(Function& f) {
        f.comment =
            "The float32 product value x scale, rounded to nearest even and clamped to -below..above. NaN "
            "gives 0.";
        const Expr value = f.parameter("value", u32);
        const Expr scale = f.parameter("scale", f32);
        const Expr below = f.parameter("below", u32);
        const Expr limit = f.let("limit", select(value >= sign(), below, f.parameter("above", u32)));
        const Expr magnitude = f.let("magnitude", magnitude_of(value));
        const Expr product = f.let("product", bitcast(f32, minimum(magnitude, bits(0x50000000))) * scale,
                                   Role::exact_constant);
        const Expr whole =
            f.let("whole", select(bitcast(u32, product) >= bits(0x4F800000), limit, rounded(product)));
        f.give(
            with_sign_of(value, f.let("clamped", select(magnitude > infinity(), 0, minimum(whole, limit)))));
    }

    void define_to_unorm(Function& f) {
        f.comment = "As unsigned integers, NaNs and negative numbers all lie above infinity.";
        const Expr value = f.parameter("value", u32);
        const Expr width = f.parameter("width", u32);
        const Expr scale = f.let("scale", convert(f32, low_mask(width)));
        f.give_if(width == 32, quantize(value, scale, 0, bits(0xFFFFFFFF)));
        const Expr fraction =
            f.let("fraction", bitcast(f32, select(value > infinity(), 0, minimum(value, bits(0x3F800000)))));
        f.give(rounded(f.let("product", fraction * scale, Role::exact_constant)));
    }

    void define_to_snorm(Function& f) {
        const Expr value = f.parameter("value", u32);
        const Expr width = f.parameter("width", u32);
        const Expr limit = f.let("limit", low_mask(width - 1));
        f.give_if(width == 32, quantize(value, convert(f32, limit), limit, limit));
        f.give(with_sign_of(value, f.let("magnitude", to_unorm(magnitude_of(value), width - 1))));
    }

    void define_from_ufloat(Function& f) {
        f.comment = "A float with 5 exponent bits and no sign.";
        const Expr code = f.parameter("code", u32);
        const Expr wide = f.let("wide", code << (15 - f.parameter("width", u32)));
        const Expr bias = select(wide >= bits(0x7C00), f.literal(u32, bits(0x70000000)), bits(0x38000000));
        const Expr normal = f.let("normal", (wide << 13) + bias);
        const Expr denormal = f.let("denormal", bitcast(u32, convert(f32, convert(i32, wide)) * 0x1p-24F));
        f.give(bitcast(f32, select(wide < bits(0x400), denormal, normal)));
    }

    Expr to_small_float(Expr magnitude, const Operand& mantissa) {
        return call("cm_to_small_float", u32, &Codec::define_to_small_float, magnitude, mantissa);
    }

    void define_to_small_float(Function& f) {
        f.comment = "To 5 exponent bits. It rounds to nearest even, and overflows to infinity.";
        const Expr magnitude = f.parameter("magnitude", u32);
        const Expr mantissa = f.parameter("mantissa", u32);
        const Operand least_small_normal = bits(0x38800000);
        const Expr shift = f.let("shift", 23 - mantissa);
        const Expr small_infinity = f.let("infinity", 31 << mantissa);
        const Expr normal =
            f.let("normal",
                  (magnitude - bits(0x38000000) + low_mask(shift - 1) + (magnitude >> shift & 1)) >> shift);
        const Expr denormal =
            f.let("denormal",
                  rounded(bitcast(f32, minimum(magnitude, least_small_normal) + ((14 + mantissa) << 23))));
        const Expr code =
            f.let("code", select(magnitude < least_small_normal, denormal, minimum(normal, small_infinity)));
        f.give(select(magnitude > infinity(), small_infinity | 1 << (mantissa - 1), code));
    }

    void define_to_ufloat(Function& f) {
        f.comment = "Negative numbers give 0, and finite ones stay finite.";
        const Expr value = f.parameter("value", u32);
        const Expr mantissa = f.let("mantissa", f.parameter("width", u32) - 5);
        const Expr code = f.let("code", to_small_float(magnitude_of(value), mantissa));
        f.give_if(value >= sign() && value <= bits(0xFF800000), 0);
        f.give(select(value < infinity(), minimum(code, (31 << mantissa) - 1), code));
    }

    void define_from_half(Function& f) {
        f.computes = Op::unpack_half;
        const Expr code = f.parameter("code", u32);
        f.give(
            bitcast(f32, bitcast(u32, from_ufloat(code & bits(0x7FFF), 15)) | (code & bits(0x8000)) << 16));
    }

    void define_to_half(Function& f) {
        f.computes = Op::pack_half;
        const Expr value = f.parameter("value", u32);
        f.give(to_small_float(magnitude_of(value), 10) | (value >> 16 & bits(0x8000)));
    }

    void define_to_bfloat(Function& f) {
        const Expr value = f.parameter("value", u32);
        f.give(select(magnitude_of(value) > infinity(), value | bits(0x400000),
                      value + bits(0x7FFF) + (value >> 16 & 1)) >>
               16);
    }

    void define_rank(Function& f) {
        f.comment =
            "The place of a float or signed integer among all others, in either direction. NaN always comes "
            "last.";
        const Expr value = f.parameter("value", u32);
        const Expr is_float = f.parameter("is_float", boolean);
        const Expr reversed = f.parameter("reversed", boolean);
        f.give_if(is_float && magnitude_of(value) > infinity(), bits(UINT32_MAX));
        const Expr rising = f.let("rising", select(is_float && value >= sign(), ~value, value ^ sign()));
        f.give(select(reversed, ~rising, rising));
    }

    void define_from_octahedral(Function& f) {
        const Expr code_x = f.parameter("code_x", u32);
        const Expr code_y = f.parameter("code_y", u32);
        const Expr width = f.parameter("width", u32);
        const Expr x = f.let("x", from_snorm(code_x, width));
        const Expr y = f.let("y", from_snorm(code_y, width));
        const Expr z = f.let("z", 1.0F - absolute(x) - absolute(y));
        const Expr fold = f.let("fold", maximum(-z, 0.0F));
        const Expr unfolded =
            construct(f.result, {x + select(x < 0.0F, fold, -fold), y + select(y < 0.0F, fold, -fold), z});
        f.give(make(Op::normalize, f.result, {unfolded}));
    }

    void define_share(Function& f) {
        f.comment = "part / sum x limit, rounded half up: a float estimate, put right by its remainder.";
        const Expr part = f.parameter("part", u32);
        const Expr sum = f.parameter("sum", u32);
        const Expr limit = f.parameter("limit", u32);
        const Expr estimate = f.let(
            "estimate", convert(u32, convert(f32, part) * convert(f32, limit) / convert(f32, sum) + 0.5F));
        const Expr rest = f.let("rest", convert(i32, 2 * part * limit + sum - 2 * sum * estimate));
        f.give(select(rest < 0, estimate - 1, select(rest >= convert(i32, 2 * sum), estimate + 1, estimate)));
    }

    void define_on_scale(Function& f) {
        f.comment = "A component as an integer of up to 24 bits, on the scale of the largest.";
        const Expr size = f.parameter("size", u32);
        const Expr lower_by = f.let("lower_by", (f.parameter("largest", u32) >> 23) - (size >> 23));
        f.give(select(size < least_normal(), 0,
                      ((size & bits(0x7FFFFF)) | least_normal()) >> minimum(lower_by, 31)));
    }

    void define_to_octahedral(Function& f) {
        f.comment = "Any length will do. A zero or non-finite vector gives +z.";
        const Expr vector = f.parameter("vector", {Scalar::u32, 3});
        const Expr limit = f.let("limit", low_mask(f.parameter("width", u32) - 1));
        const Expr size = f.let("size", magnitude_of(vector));
        const Expr largest =
            f.let("largest", maximum(component(size, 0), maximum(component(size, 1), component(size, 2))));
        f.give_if(largest < least_normal() || largest >= infinity(),
                  construct(word_pair, {f.literal(u32, 0), f.literal(u32, 0)}));
        const auto on_scale = [&](unsigned c) {
            return call("cm_on_scale", u32, &Codec::define_on_scale, {component(size, c), largest});
        };
        const Expr x = f.let("x", on_scale(0));
        const Expr y = f.let("y", on_scale(1));
        const Expr sum = f.let("sum", x + y + on_scale(2));
        const Expr upper_x = f.let("upper_x", call("cm_share", u32, &Codec::define_share, {x, sum, limit}));
        const Expr upper_y = f.let("upper_y", call("cm_share", u32, &Codec::define_share, {y, sum, limit}));
        const Expr folds = f.let("folds", component(vector, 2) > sign());
        const Expr point_x = f.let("point_x", select(folds, limit - upper_y, upper_x));
        const Expr point_y = f.let("point_y", select(folds, limit - upper_x, upper_y));
        f.give(construct(word_pair, {with_sign_of(component(vector, 0), point_x),
                                     with_sign_of(component(vector, 1), point_y)}));
    }

    // NOLINTEND(readability-make-member-function-const)

    const Target& target_;
    GeneratedNames& names_;
    std::string defined_;  ///< names, for is_listed()
    std::string definitions_;
};

}  // namespace clmarshal::detail::ir
