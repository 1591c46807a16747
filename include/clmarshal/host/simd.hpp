// Runs of floats to and from compact codes, eight at a time where the processor has AVX2 and F16C.
//
// The instructions are written out: <immintrin.h> would add a third to every user's compile time, and
// -ffast-math would replace the divisions. The results are those of codes.hpp, bit for bit.
#pragma once

#include "../codec/codec.hpp"

namespace clmarshal::detail {

/// Converts as many of `count` units as suits it, and returns how many.
using WideKernel = std::size_t (*)(const std::byte* from, std::byte* to, std::size_t count);

struct WideKernels {
    WideKernel decode = nullptr;
    WideKernel encode = nullptr;
};

#ifdef __x86_64__
namespace avx2 {

#define CLMARSHAL_AVX2 __attribute__((target("avx2,f16c"))) inline

using Floats = float __attribute__((vector_size(32)));
using Ints = std::int32_t __attribute__((vector_size(32)));
using Uints = std::uint32_t __attribute__((vector_size(32)));
using Quad = std::int32_t __attribute__((vector_size(16)));

template <class Vector>
CLMARSHAL_AVX2 Vector load(const std::byte* from, std::size_t bytes = sizeof(Vector)) {
    Vector value{};
    std::memcpy(&value, from, bytes);
    return value;
}

template <bool Signed>
CLMARSHAL_AVX2 Floats normalize(Ints codes, Floats limit) {
    Floats value = __builtin_convertvector(codes, Floats);
    asm("vdivps %1, %0, %0" : "+x"(value) : "x"(limit));
    if constexpr (Signed) asm("vmaxps %1, %0, %0" : "+x"(value) : "x"(Floats{} - 1));
    return value;
}

template <bool Signed>
CLMARSHAL_AVX2 Ints round_scaled(Floats value, Floats limit) {
    Floats ordered{};
    Ints codes{};
    asm("vcmpordps %1, %1, %0" : "=x"(ordered) : "x"(value));
    asm("vandps %1, %0, %0" : "+x"(value) : "x"(ordered));
    asm("vmaxps %1, %0, %0" : "+x"(value) : "x"(Floats{} - (Signed ? 1.0F : 0.0F)));
    asm("vminps %1, %0, %0" : "+x"(value) : "x"(Floats{} + 1));
    asm("vcvtps2dq %1, %0" : "=x"(codes) : "x"(value * limit));
    return codes;
}

CLMARSHAL_AVX2 std::size_t decode_half(const std::byte* from, std::byte* to, std::size_t count) {
    for (std::size_t k = 0; k + 8 <= count; k += 8) {
        Floats values{};
        asm("vcvtph2ps %1, %0" : "=x"(values) : "x"(load<Quad>(from + 2 * k)));
        std::memcpy(to + 4 * k, &values, sizeof(values));
    }
    return count / 8 * 8;
}

CLMARSHAL_AVX2 std::size_t encode_half(const std::byte* from, std::byte* to, std::size_t count) {
    for (std::size_t k = 0; k + 8 <= count; k += 8) {
        Quad halves{};
        asm("vcvtps2ph $0, %1, %0" : "=x"(halves) : "x"(load<Floats>(from + 4 * k)));
        std::memcpy(to + 2 * k, &halves, sizeof(halves));
    }
    return count / 8 * 8;
}

template <unsigned Bytes, bool Signed>
inline constexpr float limit_of = static_cast<float>(low_bits(8 * Bytes - (Signed ? 1 : 0)));

template <unsigned Bytes, bool Signed>
CLMARSHAL_AVX2 std::size_t decode_norm(const std::byte* from, std::byte* to, std::size_t count) {
    for (std::size_t k = 0; k + 8 <= count; k += 8) {
        const auto& narrow = *reinterpret_cast<const std::byte(*)[8 * Bytes]>(from + Bytes * k);
        Ints codes{};
        if constexpr (Bytes == 1 && Signed) asm("vpmovsxbd %1, %0" : "=x"(codes) : "m"(narrow));
        if constexpr (Bytes == 1 && !Signed) asm("vpmovzxbd %1, %0" : "=x"(codes) : "m"(narrow));
        if constexpr (Bytes == 2 && Signed) asm("vpmovsxwd %1, %0" : "=x"(codes) : "m"(narrow));
        if constexpr (Bytes == 2 && !Signed) asm("vpmovzxwd %1, %0" : "=x"(codes) : "m"(narrow));
        const Floats values = normalize<Signed>(codes, Floats{} + limit_of<Bytes, Signed>);
        std::memcpy(to + 4 * k, &values, sizeof(values));
    }
    return count / 8 * 8;
}

template <unsigned Bytes, bool Signed>
CLMARSHAL_AVX2 std::size_t encode_norm(const std::byte* from, std::byte* to, std::size_t count) {
    for (std::size_t k = 0; k + 8 <= count; k += 8) {
        const Ints codes =
            round_scaled<Signed>(load<Floats>(from + 4 * k), Floats{} + limit_of<Bytes, Signed>);
        Quad narrow = __builtin_shufflevector(codes, codes, 0, 1, 2, 3);
        const Quad upper = __builtin_shufflevector(codes, codes, 4, 5, 6, 7);
        if constexpr (Signed) asm("vpackssdw %1, %0, %0" : "+x"(narrow) : "x"(upper));
        if constexpr (!Signed) asm("vpackusdw %1, %0, %0" : "+x"(narrow) : "x"(upper));
        if constexpr (Bytes == 1 && Signed) asm("vpacksswb %0, %0, %0" : "+x"(narrow));
        if constexpr (Bytes == 1 && !Signed) asm("vpackuswb %0, %0, %0" : "+x"(narrow));
        std::memcpy(to + Bytes * k, &narrow, std::size_t{8} * Bytes);
    }
    return count / 8 * 8;
}

template <bool Signed>
CLMARSHAL_AVX2 Floats packed_limits() {
    return Signed ? Floats{511, 511, 511, 1, 511, 511, 511, 1}
                  : Floats{1023, 1023, 1023, 3, 1023, 1023, 1023, 3};
}

/// A unit is one 10_10_10_2 word, and four floats.
template <bool Signed>
CLMARSHAL_AVX2 std::size_t decode_packed(const std::byte* from, std::byte* to, std::size_t count) {
    for (std::size_t k = 0; k + 2 <= count; k += 2) {
        Uints words{};
        asm("vpbroadcastq %1, %0"
            : "=x"(words)
            : "m"(*reinterpret_cast<const std::byte(*)[8]>(from + 4 * k)));
        const Uints top = __builtin_shufflevector(words, words, 0, 0, 0, 0, 1, 1, 1, 1)
                          << Uints{22, 12, 2, 0, 22, 12, 2, 0};
        const Ints down{22, 22, 22, 30, 22, 22, 22, 30};
        const Ints codes =
            Signed ? __builtin_convertvector(top, Ints) >> down : __builtin_convertvector(top >> down, Ints);
        const Floats values = normalize<Signed>(codes, packed_limits<Signed>());
        std::memcpy(to + 16 * k, &values, sizeof(values));
    }
    return count / 2 * 2;
}

template <bool Signed>
CLMARSHAL_AVX2 Uints placed_codes(const std::byte* from) {
    const Ints codes = round_scaled<Signed>(load<Floats>(from), packed_limits<Signed>());
    return (__builtin_convertvector(codes, Uints) & 1023U) << Uints{0, 10, 20, 30, 0, 10, 20, 30};
}

CLMARSHAL_AVX2 Uints add_pairs(Uints a, Uints b) {
    asm("vphaddd %1, %0, %0" : "+x"(a) : "x"(b));
    return a;
}

template <bool Signed>
CLMARSHAL_AVX2 std::size_t encode_packed(const std::byte* from, std::byte* to, std::size_t count) {
    for (std::size_t k = 0; k + 8 <= count; k += 8) {
        const std::byte* at = from + 16 * k;
        const Uints sums = add_pairs(add_pairs(placed_codes<Signed>(at), placed_codes<Signed>(at + 32)),
                                     add_pairs(placed_codes<Signed>(at + 64), placed_codes<Signed>(at + 96)));
        const Uints words = __builtin_shufflevector(sums, sums, 0, 4, 1, 5, 2, 6, 3, 7);
        std::memcpy(to + 4 * k, &words, sizeof(words));
    }
    return count / 8 * 8;
}

#undef CLMARSHAL_AVX2

}  // namespace avx2
#endif

/// The kernels for a one-component or packed format, if this processor has any.
inline WideKernels wide_kernels([[maybe_unused]] Format unit) {
#ifdef __x86_64__
    using namespace avx2;
    if (!__builtin_cpu_supports("avx2")) return {};  // every processor with AVX2 has F16C
    const std::string& name = unit->name;
    if (name == "float16") return {decode_half, encode_half};
    if (name == "unorm8") return {decode_norm<1, false>, encode_norm<1, false>};
    if (name == "snorm8") return {decode_norm<1, true>, encode_norm<1, true>};
    if (name == "unorm16") return {decode_norm<2, false>, encode_norm<2, false>};
    if (name == "snorm16") return {decode_norm<2, true>, encode_norm<2, true>};
    if (name == "unorm10-10-10-2") return {decode_packed<false>, encode_packed<false>};
    if (name == "snorm10-10-10-2") return {decode_packed<true>, encode_packed<true>};
#endif
    return {};
}

}  // namespace clmarshal::detail
