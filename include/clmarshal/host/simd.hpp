// Runs of floats to and from compact codes, eight at a time where the processor has AVX2, FMA and F16C.
//
// The results are those of codes.hpp, bit for bit. So that -ffast-math has nothing to change, there is no
// division, and floats are classified as integers.
#pragma once

#include "../codec/codec.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace clmarshal::detail {

/// Converts as many of `count` units as suits it, and returns how many.
using WideKernel = std::size_t (*)(const std::byte* from, std::byte* to, std::size_t count);

struct WideKernels {
    WideKernel decode = nullptr;
    WideKernel encode = nullptr;
};

#ifdef __x86_64__
namespace avx2 {

#define CLMARSHAL_AVX2 __attribute__((target("avx2,f16c,fma"))) inline

template <class Vector>
CLMARSHAL_AVX2 Vector load(const std::byte* from, std::size_t bytes = sizeof(Vector)) {
    Vector value{};
    std::memcpy(&value, from, bytes);
    return value;
}

/// The codes over their limits, of which each half has the same. A reciprocal in two floats is near enough
/// for the fused sum to round as the quotient does. The second product starts from other numbers, so that no
/// compiler can join the two.
template <bool Signed>
CLMARSHAL_AVX2 __m256 normalize(__m256i codes, int limit, int last_limit) {
    if constexpr (Signed)
        codes = _mm256_max_epi32(codes, _mm256_setr_epi32(-limit, -limit, -limit, -last_limit, -limit, -limit,
                                                          -limit, -last_limit));
    const __m256d exact = _mm256_setr_pd(1.0 / limit, 1.0 / limit, 1.0 / limit, 1.0 / last_limit);
    const __m256d upper =
        _mm256_and_pd(exact, _mm256_castsi256_pd(_mm256_set1_epi64x(-(1LL << 29))));  // a float's digits
    const __m128 high = _mm256_cvtpd_ps(upper);
    const __m128 low = _mm256_cvtpd_ps(_mm256_mul_pd(_mm256_sub_pd(exact, upper), _mm256_set1_pd(1.0 / 256)));
    const __m256 rest =
        _mm256_mul_ps(_mm256_cvtepi32_ps(_mm256_slli_epi32(codes, 8)), _mm256_set_m128(low, low));
    return _mm256_fmadd_ps(_mm256_cvtepi32_ps(codes), _mm256_set_m128(high, high), rest);
}

/// Eight floats, clamped to 0..1 or -1..1, times their limits, and rounded to nearest even. NaN gives 0.
template <bool Signed>
CLMARSHAL_AVX2 __m256i quantize(const std::byte* from, int limit, int last_limit) {
    const auto bits = load<__m256i>(from);
    const __m256i size = Signed ? _mm256_and_si256(bits, _mm256_set1_epi32(INT32_MAX))
                                : _mm256_max_epi32(bits, _mm256_setzero_si256());
    const __m256i is_nan = _mm256_cmpgt_epi32(size, _mm256_set1_epi32(0x7F800000));
    const __m256i fraction =
        _mm256_andnot_si256(is_nan, _mm256_min_epi32(size, _mm256_set1_epi32(0x3F800000)));
    const __m256 limits = _mm256_cvtepi32_ps(
        _mm256_setr_epi32(limit, limit, limit, last_limit, limit, limit, limit, last_limit));
    const __m256i codes = _mm256_cvtps_epi32(_mm256_mul_ps(_mm256_castsi256_ps(fraction), limits));
    return Signed ? _mm256_sign_epi32(codes, bits) : codes;
}

CLMARSHAL_AVX2 std::size_t decode_half(const std::byte* from, std::byte* to, std::size_t count) {
    for (std::size_t k = 0; k + 8 <= count; k += 8) {
        const __m256 values = _mm256_cvtph_ps(load<__m128i>(from + 2 * k));
        std::memcpy(to + 4 * k, &values, sizeof(values));
    }
    return count / 8 * 8;
}

CLMARSHAL_AVX2 std::size_t encode_half(const std::byte* from, std::byte* to, std::size_t count) {
    for (std::size_t k = 0; k + 8 <= count; k += 8) {
        const __m128i halves = _mm256_cvtps_ph(load<__m256>(from + 4 * k), _MM_FROUND_TO_NEAREST_INT);
        std::memcpy(to + 2 * k, &halves, sizeof(halves));
    }
    return count / 8 * 8;
}

template <unsigned Bits, bool Signed>
inline constexpr int limit_of = (1 << (Bits - (Signed ? 1 : 0))) - 1;

template <unsigned Bytes, bool Signed>
CLMARSHAL_AVX2 std::size_t decode_norm(const std::byte* from, std::byte* to, std::size_t count) {
    constexpr int limit = limit_of<8 * Bytes, Signed>;
    for (std::size_t k = 0; k + 8 <= count; k += 8) {
        const __m128i narrow =
            Bytes == 1 ? _mm_cvtsi64_si128(load<std::int64_t>(from + k)) : load<__m128i>(from + 2 * k);
        const __m256i codes = Bytes == 1
                                  ? (Signed ? _mm256_cvtepi8_epi32(narrow) : _mm256_cvtepu8_epi32(narrow))
                                  : (Signed ? _mm256_cvtepi16_epi32(narrow) : _mm256_cvtepu16_epi32(narrow));
        const __m256 values = normalize<Signed>(codes, limit, limit);
        std::memcpy(to + 4 * k, &values, sizeof(values));
    }
    return count / 8 * 8;
}

template <unsigned Bytes, bool Signed>
CLMARSHAL_AVX2 std::size_t encode_norm(const std::byte* from, std::byte* to, std::size_t count) {
    constexpr int limit = limit_of<8 * Bytes, Signed>;
    for (std::size_t k = 0; k + 8 <= count; k += 8) {
        const __m256i codes = quantize<Signed>(from + 4 * k, limit, limit);
        const __m128i low = _mm256_castsi256_si128(codes);
        const __m128i high = _mm256_extracti128_si256(codes, 1);
        __m128i narrow = Signed ? _mm_packs_epi32(low, high) : _mm_packus_epi32(low, high);
        if constexpr (Bytes == 1)
            narrow = Signed ? _mm_packs_epi16(narrow, narrow) : _mm_packus_epi16(narrow, narrow);
        std::memcpy(to + Bytes * k, &narrow, std::size_t{8} * Bytes);
    }
    return count / 8 * 8;
}

/// A unit is one 10_10_10_2 word, and four floats.
template <bool Signed>
CLMARSHAL_AVX2 std::size_t decode_packed(const std::byte* from, std::byte* to, std::size_t count) {
    for (std::size_t k = 0; k + 2 <= count; k += 2) {
        const __m256i words = _mm256_permutevar8x32_epi32(
            _mm256_set1_epi64x(load<std::int64_t>(from + 4 * k)), _mm256_setr_epi32(0, 0, 0, 0, 1, 1, 1, 1));
        const __m256i top = _mm256_sllv_epi32(words, _mm256_setr_epi32(22, 12, 2, 0, 22, 12, 2, 0));
        const __m256i down = _mm256_setr_epi32(22, 22, 22, 30, 22, 22, 22, 30);
        const __m256 values =
            normalize<Signed>(Signed ? _mm256_srav_epi32(top, down) : _mm256_srlv_epi32(top, down),
                              limit_of<10, Signed>, limit_of<2, Signed>);
        std::memcpy(to + 16 * k, &values, sizeof(values));
    }
    return count / 2 * 2;
}

/// The codes of two words, each in its place in its word.
template <bool Signed>
CLMARSHAL_AVX2 __m256i placed_codes(const std::byte* from) {
    const __m256i codes = _mm256_and_si256(quantize<Signed>(from, limit_of<10, Signed>, limit_of<2, Signed>),
                                           _mm256_set1_epi32(1023));
    return _mm256_sllv_epi32(codes, _mm256_setr_epi32(0, 10, 20, 30, 0, 10, 20, 30));
}

template <bool Signed>
CLMARSHAL_AVX2 std::size_t encode_packed(const std::byte* from, std::byte* to, std::size_t count) {
    for (std::size_t k = 0; k + 8 <= count; k += 8) {
        const std::byte* at = from + 16 * k;
        const __m256i sums = _mm256_hadd_epi32(
            _mm256_hadd_epi32(placed_codes<Signed>(at), placed_codes<Signed>(at + 32)),
            _mm256_hadd_epi32(placed_codes<Signed>(at + 64), placed_codes<Signed>(at + 96)));
        const __m256i words = _mm256_permutevar8x32_epi32(sums, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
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
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma"))
        return {};  // those all have F16C too
    if (is_half(unit) && unit->components == 1) return {decode_half, encode_half};
    const bool is_signed = unit->encoding == Encoding::snorm;
    if (unit->swizzled() || (!is_signed && unit->encoding != Encoding::unorm)) return {};
    if (!unit->plain())
        return is_signed ? WideKernels{decode_packed<true>, encode_packed<true>}
                         : WideKernels{decode_packed<false>, encode_packed<false>};
    if (unit->components != 1) return {};
    if (unit->size == 1)
        return is_signed ? WideKernels{decode_norm<1, true>, encode_norm<1, true>}
                         : WideKernels{decode_norm<1, false>, encode_norm<1, false>};
    if (unit->size == 2)
        return is_signed ? WideKernels{decode_norm<2, true>, encode_norm<2, true>}
                         : WideKernels{decode_norm<2, false>, encode_norm<2, false>};
#endif
    return {};
}

}  // namespace clmarshal::detail
