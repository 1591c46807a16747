// Stored codes to and from floats, bit for bit as on the host. Floats come in as their bits and are
// classified as integers, and no result rests on a division, so relaxed-math options have nothing to rearrange.

CM_INLINE int cm_signed(uint cm_code, int cm_bits) { return (int)(cm_code << (32 - cm_bits)) >> (32 - cm_bits); }

CM_INLINE uint cm_clamp_unsigned(uint cm_value, int cm_bits) { return CM_MIN(cm_value, CM_LOW_BITS(cm_bits)); }

CM_INLINE uint cm_clamp_signed(int cm_value, int cm_bits) {
    const int cm_largest = (int)CM_LOW_BITS(cm_bits - 1);
    return (uint)CM_MAX(CM_MIN(cm_value, cm_largest), -cm_largest - 1);
}

// code / (2^bits - 1), as IEEE would divide. The quotient's binary digits are the code's, repeated.
CM_INLINE float cm_from_unorm(uint cm_code, int cm_bits) {
    return (float)(cm_code * (~0UL / CM_LOW_BITS(cm_bits))) * 0x1p-64f;
}

CM_INLINE float cm_from_snorm(uint cm_code, int cm_bits) {
    const uint cm_value = (uint)cm_signed(cm_code, cm_bits);
    const uint cm_magnitude = (int)cm_value < 0 ? 0u - cm_value : cm_value;
    const float cm_fraction = cm_from_unorm(cm_clamp_unsigned(cm_magnitude, cm_bits - 1), cm_bits - 1);
    return as_float(as_uint(cm_fraction) | (cm_value & 0x80000000u));
}

CM_INLINE float cm_from_fixed(uint cm_code) { return (float)(int)cm_code * 0x1p-16f; }

// Rounds a non-negative float, given as its bits, to the nearest even integer. It must be below 2^32.
CM_INLINE uint cm_round(uint cm_value) {
#if defined(__x86_64__) || defined(__aarch64__)
    return (uint)__builtin_rintf(as_float(cm_value));  // unlike PoCL's rint(), this vectorises
#elif defined(__NV_CL_C_VERSION)
    return convert_uint_rte(as_float(cm_value));
#else
    return (uint)rint(as_float(cm_value));
#endif
}

// The float32 product value x scale, rounded to nearest even and clamped to -below..above. NaN gives 0.
CM_INLINE uint cm_quantize(uint cm_value, float cm_scale, uint cm_below, uint cm_above) {
    const uint cm_magnitude = cm_value & 0x7FFFFFFFu;
    const uint cm_limit = (int)cm_value < 0 ? cm_below : cm_above;
    const uint cm_product = as_uint(as_float(CM_MIN(cm_magnitude, 0x50000000u)) * cm_scale);
    const uint cm_whole = cm_product >= 0x4F800000u ? cm_limit : cm_round(cm_product);
    const uint cm_clamped = cm_magnitude > 0x7F800000u ? 0u : CM_MIN(cm_whole, cm_limit);
    return (int)cm_value < 0 ? 0u - cm_clamped : cm_clamped;
}

CM_INLINE uint cm_to_unorm(uint cm_value, int cm_bits) {
    const float cm_scale = (float)CM_LOW_BITS(cm_bits);
    if (cm_bits == 32) return cm_quantize(cm_value, cm_scale, 0u, 0xFFFFFFFFu);
    // As unsigned integers, NaNs and negative numbers all lie above infinity.
    return cm_round(as_uint(as_float(cm_value > 0x7F800000u ? 0u : CM_MIN(cm_value, 0x3F800000u)) * cm_scale));
}

CM_INLINE uint cm_to_snorm(uint cm_value, int cm_bits) {
    const uint cm_limit = CM_LOW_BITS(cm_bits - 1);
    if (cm_bits == 32) return cm_quantize(cm_value, (float)cm_limit, cm_limit, cm_limit);
    const uint cm_magnitude = cm_to_unorm(cm_value & 0x7FFFFFFFu, cm_bits - 1);
    return (int)cm_value < 0 ? 0u - cm_magnitude : cm_magnitude;
}

CM_INLINE uint cm_to_uscaled(uint cm_value, int cm_bits) { return cm_quantize(cm_value, 1.0f, 0u, CM_LOW_BITS(cm_bits)); }

CM_INLINE uint cm_to_sscaled(uint cm_value, int cm_bits) {
    return cm_quantize(cm_value, 1.0f, CM_LOW_BITS(cm_bits - 1) + 1u, CM_LOW_BITS(cm_bits - 1));
}

CM_INLINE uint cm_to_fixed(uint cm_value) { return cm_quantize(cm_value, 65536.0f, 0x80000000u, 0x7FFFFFFFu); }

// A float with 5 exponent bits and no sign, `bits` wide.
CM_INLINE float cm_from_ufloat(uint cm_code, int cm_bits) {
    const uint cm_half = cm_code << (15 - cm_bits);
    const uint cm_normal = (cm_half << 13) + (cm_half >= 0x7C00u ? 0x70000000u : 0x38000000u);
    return as_float(cm_half < 0x400u ? as_uint((float)(int)cm_half * 0x1p-24f) : cm_normal);
}

// Rounds to nearest even and overflows to infinity.
CM_INLINE uint cm_to_small_float(uint cm_magnitude, int cm_mantissa) {
    const int cm_shift = 23 - cm_mantissa;
    const uint cm_infinity = 31u << cm_mantissa;
    const uint cm_normal = (cm_magnitude - 0x38000000u + CM_LOW_BITS(cm_shift - 1) + (cm_magnitude >> cm_shift & 1u)) >> cm_shift;
    const uint cm_denormal = cm_round(CM_MIN(cm_magnitude, 0x38800000u) + ((uint)(14 + cm_mantissa) << 23));
    const uint cm_code = cm_magnitude < 0x38800000u ? cm_denormal : CM_MIN(cm_normal, cm_infinity);
    return cm_magnitude > 0x7F800000u ? cm_infinity | 1u << (cm_mantissa - 1) : cm_code;
}

CM_INLINE uint cm_to_ufloat(uint cm_value, int cm_bits) {
    const uint cm_code = cm_to_small_float(cm_value & 0x7FFFFFFFu, cm_bits - 5);
    if (cm_value >= 0x80000000u && cm_value <= 0xFF800000u) return 0u;
    return cm_value < 0x7F800000u ? CM_MIN(cm_code, (31u << (cm_bits - 5)) - 1u) : cm_code;
}

// NVIDIA converts a half in one instruction. Elsewhere the built-ins are library calls that keep loops from
// being vectorised, and may flush denormals.
CM_INLINE float cm_from_half(uint cm_code) {
#ifdef __NV_CL_C_VERSION
    const ushort cm_stored = (ushort)cm_code;
    return vload_half(0, (private const half*)&cm_stored);
#else
    return as_float(as_uint(cm_from_ufloat(cm_code & 0x7FFFu, 15)) | (cm_code & 0x8000u) << 16);
#endif
}

CM_INLINE uint cm_to_half(uint cm_value) {
#ifdef __NV_CL_C_VERSION
    ushort cm_stored;
    vstore_half_rte(as_float(cm_value), 0, (private half*)&cm_stored);
    return cm_stored;
#else
    return cm_to_small_float(cm_value & 0x7FFFFFFFu, 10) | (cm_value >> 16 & 0x8000u);
#endif
}

CM_INLINE float3 cm_from_octahedral(uint cm_code_x, uint cm_code_y, int cm_bits) {
    const float cm_x = cm_from_snorm(cm_code_x, cm_bits);
    const float cm_y = cm_from_snorm(cm_code_y, cm_bits);
    const float cm_z = 1.0f - fabs(cm_x) - fabs(cm_y);
    const float cm_fold = CM_MAX(-cm_z, 0.0f);
    return normalize((float3)(cm_x + (cm_x < 0.0f ? cm_fold : -cm_fold), cm_y + (cm_y < 0.0f ? cm_fold : -cm_fold), cm_z));
}

// part / sum x limit, rounded half up: a float estimate, put right by its remainder.
CM_INLINE uint cm_share(uint cm_part, uint cm_sum, uint cm_limit) {
    const uint cm_estimate = (uint)((float)cm_part * (float)cm_limit / (float)cm_sum + 0.5f);
    const int cm_rest = (int)(2u * cm_part * cm_limit + cm_sum - 2u * cm_sum * cm_estimate);
    return cm_rest < 0 ? cm_estimate - 1u : cm_rest >= (int)(2u * cm_sum) ? cm_estimate + 1u : cm_estimate;
}

// A component as an integer of up to 24 bits, on the scale of the largest.
CM_INLINE uint cm_on_scale(uint cm_size, uint cm_largest) {
    return cm_size < 0x800000u ? 0u : ((cm_size & 0x7FFFFFu) | 0x800000u) >> CM_MIN((cm_largest >> 23) - (cm_size >> 23), 31u);
}

// Any length will do. A zero or non-finite vector gives +z.
CM_INLINE uint2 cm_to_octahedral(uint3 cm_vector, int cm_bits) {
    const uint3 cm_size = cm_vector & 0x7FFFFFFFu;
    const uint cm_largest = CM_MAX(cm_size.x, CM_MAX(cm_size.y, cm_size.z));
    if (cm_largest < 0x800000u || cm_largest >= 0x7F800000u) return (uint2)(0u);
    const uint cm_x = cm_on_scale(cm_size.x, cm_largest), cm_y = cm_on_scale(cm_size.y, cm_largest);
    const uint cm_sum = cm_x + cm_y + cm_on_scale(cm_size.z, cm_largest), cm_limit = CM_LOW_BITS(cm_bits - 1);
    const uint2 cm_upper = (uint2)(cm_share(cm_x, cm_sum, cm_limit), cm_share(cm_y, cm_sum, cm_limit));
    const uint2 cm_point = cm_vector.z > 0x80000000u ? cm_limit - cm_upper.yx : cm_upper;
    return (uint2)((int)cm_vector.x < 0 ? 0u - cm_point.x : cm_point.x, (int)cm_vector.y < 0 ? 0u - cm_point.y : cm_point.y);
}
