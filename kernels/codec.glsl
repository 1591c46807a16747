// Stored codes to and from floats, as codec.cl has them. Encoding gives the host's bits. Decoding a normalised
// value divides, which GLSL allows to be 2.5 ulp off. The built-in pack functions leave rounding to the driver.
uint cm_low_bits(int cm_count) { return 0xFFFFFFFFu >> (32 - cm_count); }
int cm_signed(uint cm_code, int cm_bits) { return bitfieldExtract(int(cm_code), 0, cm_bits); }
uint cm_clamp_unsigned(uint cm_value, int cm_bits) { return min(cm_value, cm_low_bits(cm_bits)); }
uint cm_clamp_signed(int cm_value, int cm_bits) { return uint(clamp(cm_value, -1 << (cm_bits - 1), int(cm_low_bits(cm_bits - 1)))); }

// The ends are exact.
float cm_from_unorm(uint cm_code, int cm_bits) { return cm_code >= cm_low_bits(cm_bits) ? 1.0 : float(cm_code) / float(cm_low_bits(cm_bits)); }

float cm_from_snorm(uint cm_code, int cm_bits) {
    int cm_value = cm_signed(cm_code, cm_bits);
    return cm_value < 0 ? -cm_from_unorm(0u - uint(cm_value), cm_bits - 1) : cm_from_unorm(uint(cm_value), cm_bits - 1);
}

float cm_from_fixed(uint cm_code) { return float(int(cm_code)) * (1.0 / 65536.0); }

// The float32 product value x scale, rounded to nearest even and clamped to -below..above. NaN gives 0.
uint cm_quantize(uint cm_value, float cm_scale, uint cm_below, uint cm_above) {
    uint cm_magnitude = cm_value & 0x7FFFFFFFu;
    uint cm_limit = int(cm_value) < 0 ? cm_below : cm_above;
    precise float cm_product = uintBitsToFloat(min(cm_magnitude, 0x50000000u)) * cm_scale;
    uint cm_whole = cm_product >= 4294967296.0 ? cm_limit : min(uint(roundEven(cm_product)), cm_limit);
    return cm_magnitude > 0x7F800000u ? 0u : int(cm_value) < 0 ? 0u - cm_whole : cm_whole;
}

uint cm_to_unorm(uint cm_value, int cm_bits) { return cm_quantize(cm_value, float(cm_low_bits(cm_bits)), 0u, cm_low_bits(cm_bits)); }

uint cm_to_snorm(uint cm_value, int cm_bits) {
    uint cm_limit = cm_low_bits(cm_bits - 1);
    return cm_quantize(cm_value, float(cm_limit), cm_limit, cm_limit);
}

uint cm_to_uscaled(uint cm_value, int cm_bits) { return cm_quantize(cm_value, 1.0, 0u, cm_low_bits(cm_bits)); }
uint cm_to_sscaled(uint cm_value, int cm_bits) { return cm_quantize(cm_value, 1.0, cm_low_bits(cm_bits - 1) + 1u, cm_low_bits(cm_bits - 1)); }
uint cm_to_fixed(uint cm_value) { return cm_quantize(cm_value, 65536.0, 0x80000000u, 0x7FFFFFFFu); }

// A float with 5 exponent bits and no sign, `bits` wide.
float cm_from_ufloat(uint cm_code, int cm_bits) {
    uint cm_wide = cm_code << (15 - cm_bits);
    return cm_wide < 0x400u ? float(cm_wide) * (1.0 / 16777216.0) : uintBitsToFloat((cm_wide << 13) + (cm_wide >= 0x7C00u ? 0x70000000u : 0x38000000u));
}

// Rounds to nearest even and overflows to infinity.
uint cm_to_small_float(uint cm_magnitude, int cm_mantissa) {
    int cm_shift = 23 - cm_mantissa;
    uint cm_infinity = 31u << cm_mantissa;
    if (cm_magnitude > 0x7F800000u) return cm_infinity | 1u << (cm_mantissa - 1);
    if (cm_magnitude < 0x38800000u) return uint(roundEven(uintBitsToFloat(cm_magnitude + (uint(14 + cm_mantissa) << 23))));
    return min((cm_magnitude - 0x38000000u + cm_low_bits(cm_shift - 1) + (cm_magnitude >> cm_shift & 1u)) >> cm_shift, cm_infinity);
}

uint cm_to_ufloat(uint cm_value, int cm_bits) {
    uint cm_code = cm_to_small_float(cm_value & 0x7FFFFFFFu, cm_bits - 5);
    if (cm_value >= 0x80000000u && cm_value <= 0xFF800000u) return 0u;
    return cm_value < 0x7F800000u ? min(cm_code, (31u << (cm_bits - 5)) - 1u) : cm_code;
}

float cm_from_half(uint cm_code) { return uintBitsToFloat(floatBitsToUint(cm_from_ufloat(cm_code & 0x7FFFu, 15)) | (cm_code & 0x8000u) << 16); }
uint cm_to_half(uint cm_value) { return cm_to_small_float(cm_value & 0x7FFFFFFFu, 10) | (cm_value >> 16 & 0x8000u); }

vec3 cm_from_octahedral(uint cm_code_x, uint cm_code_y, int cm_bits) {
    vec2 cm_point = vec2(cm_from_snorm(cm_code_x, cm_bits), cm_from_snorm(cm_code_y, cm_bits));
    float cm_z = 1.0 - abs(cm_point.x) - abs(cm_point.y);
    float cm_fold = max(-cm_z, 0.0);
    return normalize(vec3(cm_point + mix(vec2(-cm_fold), vec2(cm_fold), lessThan(cm_point, vec2(0.0))), cm_z));
}

// part / sum x limit, rounded half up: a float estimate, put right by its remainder.
uint cm_share(uint cm_part, uint cm_sum, uint cm_limit) {
    uint cm_estimate = uint(float(cm_part) * float(cm_limit) / float(cm_sum) + 0.5);
    int cm_rest = int(2u * cm_part * cm_limit + cm_sum - 2u * cm_sum * cm_estimate);
    return cm_rest < 0 ? cm_estimate - 1u : cm_rest >= int(2u * cm_sum) ? cm_estimate + 1u : cm_estimate;
}

// A component as an integer of up to 24 bits, on the scale of the largest.
uint cm_on_scale(uint cm_size, uint cm_largest) {
    return cm_size < 0x800000u ? 0u : ((cm_size & 0x7FFFFFu) | 0x800000u) >> min((cm_largest >> 23) - (cm_size >> 23), 31u);
}

// Any length will do. A zero or non-finite vector gives +z.
uvec2 cm_to_octahedral(uvec3 cm_vector, int cm_bits) {
    uvec3 cm_size = cm_vector & 0x7FFFFFFFu;
    uint cm_largest = max(cm_size.x, max(cm_size.y, cm_size.z));
    if (cm_largest < 0x800000u || cm_largest >= 0x7F800000u) return uvec2(0u);
    uvec3 cm_parts = uvec3(cm_on_scale(cm_size.x, cm_largest), cm_on_scale(cm_size.y, cm_largest), cm_on_scale(cm_size.z, cm_largest));
    uint cm_sum = cm_parts.x + cm_parts.y + cm_parts.z, cm_limit = cm_low_bits(cm_bits - 1);
    uvec2 cm_upper = uvec2(cm_share(cm_parts.x, cm_sum, cm_limit), cm_share(cm_parts.y, cm_sum, cm_limit));
    uvec2 cm_point = cm_vector.z > 0x80000000u ? cm_limit - cm_upper.yx : cm_upper;
    return uvec2(int(cm_vector.x) < 0 ? 0u - cm_point.x : cm_point.x, int(cm_vector.y) < 0 ? 0u - cm_point.y : cm_point.y);
}
