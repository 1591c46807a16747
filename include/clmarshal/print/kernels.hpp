// Generated from kernels/ by tools/embed-kernels. Do not edit.
// clang-format off
#pragma once

#include <string_view>

namespace clmarshal::detail::kernels {

inline constexpr std::string_view append_cl = R"kernel(// The device's side of clmarshal::Appender.
typedef struct {
    uint cm_stored, cm_capacity;
    uint cm_dropped[2], cm_rejected[2];  // 64 bits each, low word first
    ulong cm_offset;                     // of the first record in its buffer
} cm_append_state;

// Declares a kernel's appender. OpenCL needs a parameter for each of its two buffers, but neither has a name
// of the user's, so their code cannot take the pair apart. NAME_appender_of(name) gives it as one value.
#define CM_APPENDER(NAME, name) CM_APPENDER_PARAMETERS(NAME, name)
#define CM_APPENDER_PARAMETERS(NAME, name) global NAME##_packed *cm_appender_##name, global cm_append_state *cm_state_of_##name
#define CM_APPENDER_ARGUMENTS(name) cm_appender_##name, cm_state_of_##name

CM_INLINE void cm_tally(volatile global uint* cm_total, uint cm_count) {
    if (atomic_add(cm_total, cm_count) > ~cm_count) atomic_inc(cm_total + 1);
}

// Counts records that a kernel chooses not to append.
#define cm_reject(appender, count) cm_tally((appender).cm_state->cm_rejected, count)

// Asks for `count` slots. Gives the first in x, and how many of them fit in y.
CM_INLINE uint2 cm_reserve(global cm_append_state* cm_state, uint cm_count) {
    const uint cm_capacity = cm_state->cm_capacity;
    const uint cm_first = atomic_add(&cm_state->cm_stored, cm_count);
    const uint cm_fit = cm_first < cm_capacity ? CM_MIN(cm_count, cm_capacity - cm_first) : 0u;
    if (cm_fit < cm_count) {
        // Handing the excess back keeps the count from wrapping round to slots that are taken.
        atomic_sub(&cm_state->cm_stored, cm_count - cm_fit);
        cm_tally(cm_state->cm_dropped, cm_count - cm_fit);
    }
    return (uint2)(cm_first, cm_fit);
}

#define CM_DEFINE_APPEND(NAME, TYPE) \
    typedef struct { global NAME##_packed* cm_records; global cm_append_state* cm_state; } NAME##_appender; \
    CM_INLINE NAME##_appender NAME##_appender_from(global NAME##_packed* cm_buffer, global cm_append_state* cm_state) { \
        const NAME##_appender cm_to = {NAME##_at(cm_buffer, cm_state->cm_offset), cm_state}; \
        return cm_to; \
    } \
    CM_INLINE bool NAME##_append(NAME##_appender cm_to, TYPE cm_value) { \
        const uint2 cm_slots = cm_reserve(cm_to.cm_state, 1); \
        if (cm_slots.y != 0) NAME##_store(cm_to.cm_records, cm_slots.x, cm_value); \
        return cm_slots.y != 0; \
    }
)kernel";

inline constexpr std::string_view capture_cl = R"kernel(// Triangle capture: indices and vertices in, world-space triangles out. The host generates accessors for
// cm_vertex, cm_triangle, cm_capture_job and the index types. It defines CM_POSITION, CM_MATERIAL, CM_USABLE and
// CM_MIRRORED on a vertex, and the shape: CM_GROUP work-items that each take CM_BUNDLE triangles.
enum { CM_LIST, CM_STRIP, CM_FAN };

CM_INLINE uint cm_index(global const uchar* cm_indices, uint cm_bytes, ulong cm_k) {
    if (cm_bytes == 4) return uint32_load((global const uint32_packed*)cm_indices, cm_k);
    if (cm_bytes == 2) return uint16_load((global const uint16_packed*)cm_indices, cm_k);
    if (cm_bytes == 1) return uint8_load((global const uint8_packed*)cm_indices, cm_k);
    return (uint)cm_k;
}

// The vertices of triangle t, in glTF's order for strips and fans.
CM_INLINE uint3 cm_corners(global const uchar* cm_indices, uint cm_bytes, uint cm_topology, ulong cm_t) {
    ulong cm_a = 3 * cm_t, cm_b = cm_a + 1, cm_c = cm_a + 2;
    if (cm_topology == CM_STRIP) cm_a = cm_t, cm_b = cm_t + 1 + cm_t % 2, cm_c = cm_t + 2 - cm_t % 2;
    if (cm_topology == CM_FAN) cm_a = cm_t + 1, cm_b = cm_t + 2, cm_c = 0;
    return (uint3)(cm_index(cm_indices, cm_bytes, cm_a), cm_index(cm_indices, cm_bytes, cm_b), cm_index(cm_indices, cm_bytes, cm_c));
}

CM_INLINE global const cm_vertex_packed* cm_find_vertex(global const uchar* cm_vertices, const cm_capture_job* cm_job, uint cm_k) {
    return (global const cm_vertex_packed*)(cm_vertices + (ulong)cm_k * cm_job->cm_vertex_stride);
}

CM_INLINE bool cm_is_sound(global const uchar* cm_vertices, const cm_capture_job* cm_job, uint3 cm_corner) {
    return CM_MAX(cm_corner.x, CM_MAX(cm_corner.y, cm_corner.z)) < cm_job->cm_vertex_count &&
           CM_USABLE(cm_find_vertex(cm_vertices, cm_job, cm_corner.x)) && CM_USABLE(cm_find_vertex(cm_vertices, cm_job, cm_corner.y)) &&
           CM_USABLE(cm_find_vertex(cm_vertices, cm_job, cm_corner.z));
}

// The triangle as it is stored.
CM_INLINE cm_triangle cm_fetch(global const uchar* cm_vertices, const cm_capture_job* cm_job, uint3 cm_corner) {
    global const cm_vertex_packed* cm_leading = cm_find_vertex(cm_vertices, cm_job, cm_corner.x);
    const bool cm_swap = (cm_job->cm_mirrored != 0) != CM_MIRRORED(cm_leading);
    cm_triangle cm_result;
    cm_result.a = CM_POSITION(cm_leading);
    cm_result.b = CM_POSITION(cm_find_vertex(cm_vertices, cm_job, cm_swap ? cm_corner.z : cm_corner.y));
    cm_result.c = CM_POSITION(cm_find_vertex(cm_vertices, cm_job, cm_swap ? cm_corner.y : cm_corner.z));
    cm_result.material = CM_MATERIAL(cm_leading, cm_job->cm_material);
    return cm_result;
}

CM_INLINE float3 cm_move(float3 cm_p, const cm_capture_job* cm_job) {
    cm_p -= cm_job->cm_pivot;
    return cm_job->cm_world[0] * cm_p.x + cm_job->cm_world[1] * cm_p.y + cm_job->cm_world[2] * cm_p.z + cm_job->cm_world[3];
}

CM_INLINE cm_triangle cm_to_world(cm_triangle cm_stored, const cm_capture_job* cm_job) {
    cm_stored.a = cm_move(cm_stored.a, cm_job);
    cm_stored.b = cm_move(cm_stored.b, cm_job);
    cm_stored.c = cm_move(cm_stored.c, cm_job);
    return cm_stored;
}

// Does the job's triangles from `part` * CM_GROUP * CM_BUNDLE on. It appends, or with job.in_order writes triangle t
// to slot t, and zeros for a rejected one.
CM_INLINE void cm_capture_part(const cm_capture_job cm_job, ulong cm_part, global const uchar* restrict cm_indices, global const uchar* restrict cm_vertices,
                               global uchar* restrict cm_out_buffer, global cm_append_state* cm_state, local cm_triangle_tile* cm_tile) {
    const ulong cm_item = cm_part * CM_GROUP + get_local_id(0);
    global cm_triangle_packed* cm_out = (global cm_triangle_packed*)(cm_out_buffer + cm_job.cm_out_offset);
    cm_indices += cm_job.cm_index_offset;
    cm_vertices += cm_job.cm_vertex_offset;
#if CLMARSHAL_STAGED && CM_BUNDLE == 1
    cm_triangle cm_result = {0};
    bool cm_keep = false;
    if (cm_item < cm_job.cm_count) {
        const uint3 cm_corner = cm_corners(cm_indices, cm_job.cm_index_bytes, cm_job.cm_topology, cm_job.cm_first + cm_item);
        cm_keep = cm_is_sound(cm_vertices, &cm_job, cm_corner);
        if (cm_keep) {
            cm_result = cm_fetch(cm_vertices, &cm_job, cm_corner);
        } else {
            cm_tally(cm_state->cm_rejected, 1);
        }
    }
    // The atomic that reserves the slots is answered while the vertices are still on their way.
    const uint3 cm_slots = cm_reserve_run(cm_state, cm_keep && !cm_job.cm_in_order, &cm_tile->cm_notes);
    if (cm_keep) cm_result = cm_to_world(cm_result, &cm_job);
    const ulong cm_first = cm_job.cm_in_order ? cm_part * CM_GROUP : cm_slots.y;
    const uint cm_run = cm_job.cm_in_order ? (uint)CM_MIN(cm_job.cm_count - cm_first, CM_GROUP) : cm_slots.z;
    const uint cm_rank = cm_job.cm_in_order ? (uint)get_local_id(0) : cm_slots.x;
    cm_triangle_store_run(cm_out + cm_first, cm_run, cm_rank, cm_result, cm_tile);
#else
    // The indices are checked first, so that one atomic reserves the slots of the whole run.
    const ulong cm_first = cm_item * CM_BUNDLE;
    if (cm_first >= cm_job.cm_count) return;
    const uint cm_run = (uint)CM_MIN(cm_job.cm_count - cm_first, CM_BUNDLE);
    uint3 cm_corner[CM_BUNDLE];
    uint cm_valid = 0;
    for (uint cm_k = 0; cm_k < cm_run; ++cm_k) {
        cm_corner[cm_k] = cm_corners(cm_indices, cm_job.cm_index_bytes, cm_job.cm_topology, cm_job.cm_first + cm_first + cm_k);
        cm_valid += cm_is_sound(cm_vertices, &cm_job, cm_corner[cm_k]);
    }
    if (cm_valid < cm_run) cm_tally(cm_state->cm_rejected, cm_run - cm_valid);
    ulong cm_slot = cm_first, cm_end = cm_first + cm_run;
    if (!cm_job.cm_in_order) {
        const uint2 cm_slots = cm_reserve(cm_state, cm_valid);
        cm_slot = cm_slots.x, cm_end = cm_slot + cm_slots.y;
    }
    for (uint cm_k = 0; cm_slot < cm_end; ++cm_k) {
        if (cm_valid == cm_run || cm_is_sound(cm_vertices, &cm_job, cm_corner[cm_k])) {
            cm_triangle_store(cm_out, cm_slot++, cm_to_world(cm_fetch(cm_vertices, &cm_job, cm_corner[cm_k]), &cm_job));
        } else if (cm_job.cm_in_order) {
            cm_triangle_store(cm_out, cm_slot++, (cm_triangle){0});
        }
    }
#endif
}

kernel __attribute__((reqd_work_group_size(CM_GROUP, 1, 1))) void cm_capture_one(
    cm_capture_job_packed cm_job, global const uchar* restrict cm_indices, global const uchar* restrict cm_vertices,
    global uchar* restrict cm_out_buffer, global cm_append_state* cm_state) {
    local cm_triangle_tile cm_tile;
    cm_capture_part(cm_capture_job_unpack(cm_job), get_group_id(0), cm_indices, cm_vertices, cm_out_buffer, cm_state, &cm_tile);
}

// For many small draws: each work-group has a job of its own, of one part.
kernel __attribute__((reqd_work_group_size(CM_GROUP, 1, 1))) void cm_capture_many(
    global const cm_capture_job_packed* restrict cm_jobs, global const uchar* restrict cm_indices, global const uchar* restrict cm_vertices,
    global uchar* restrict cm_out_buffer, global cm_append_state* cm_state) {
    local cm_triangle_tile cm_tile;
    cm_capture_part(cm_capture_job_load(cm_jobs, get_group_id(0)), 0, cm_indices, cm_vertices, cm_out_buffer, cm_state, &cm_tile);
}
)kernel";

inline constexpr std::string_view codec_cl = R"kernel(// Stored codes to and from floats, bit for bit as on the host. Floats come in as their bits and are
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
)kernel";

inline constexpr std::string_view codec_glsl = R"kernel(// Stored codes to and from floats, as codec.cl has them. Encoding gives the host's bits. Decoding a normalised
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
)kernel";

inline constexpr std::string_view filter_cl = R"kernel(// Copies the records that CM_KEEP(record, index) accepts, as bytes. The host defines CM_PACKED, CM_LOAD,
// CM_LOAD_PRIVATE, CM_STRIDE and CM_SKEW for the record, and CM_GROUP, CM_BUNDLE, CM_TILE_SIZE and
// CM_LAST_PARAMETERS as for cm_transform.
//
// A run is what one group stages, or else what one work-item walks. Unordered runs claim their slots with an
// atomic. With CM_ORDERED, a first launch counts each run, cm_filter_scan sums, and a second launch copies.
//
// `total` only ever grows, and `before` is its value at the start, so that nothing has to reset it.

// The first slot for a run's records, or ~0 when they are only being counted.
CM_INLINE uint cm_claim(global uint* cm_total, uint cm_before, global uint* cm_runs, uint cm_counting, size_t cm_run, uint cm_kept) {
#if CM_ORDERED
    if (!cm_counting) return cm_runs[cm_run];
    cm_runs[cm_run] = cm_kept;
    return ~0u;
#else
    return cm_kept == 0 ? ~0u : atomic_add(cm_total, cm_kept) - cm_before;
#endif
}

#define CM_SPAN 16

// The sum of `value` over the earlier work-items. `shared` has CM_GROUP + CM_SPAN words.
CM_INLINE uint cm_prefix_sum(uint cm_value, local uint* cm_shared) {
    const uint cm_lane = (uint)get_local_id(0);
    cm_shared[cm_lane] = cm_value;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint cm_sum = 0;
    for (uint cm_k = cm_lane / CM_SPAN * CM_SPAN; cm_k < cm_lane; ++cm_k) cm_sum += cm_shared[cm_k];
    if (cm_lane % CM_SPAN == CM_SPAN - 1) cm_shared[CM_GROUP + cm_lane / CM_SPAN] = cm_sum + cm_value;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint cm_k = 0; cm_k < cm_lane / CM_SPAN; ++cm_k) cm_sum += cm_shared[CM_GROUP + cm_k];
    return cm_sum;
}

// `in_bytes` and `out_bytes` are the streams' lengths: either may end at its last record's last field.
kernel __attribute__((reqd_work_group_size(CM_GROUP, 1, 1))) void cm_filter(
    global const uchar* cm_in, ulong cm_in_offset, ulong cm_in_bytes, global uchar* cm_out, ulong cm_out_offset,
    ulong cm_out_bytes, ulong cm_count, ulong cm_base, global uint* cm_total, uint cm_before, global uint* cm_runs,
    uint cm_counting CM_LAST_PARAMETERS) {
    cm_in += cm_in_offset;
    cm_out += cm_out_offset;
#if CM_TILE_SIZE > 0
    local uint4 cm_quads[CM_TILE_SIZE];
    local uint cm_shared[CM_GROUP + CM_SPAN], cm_run_kept, cm_run_slot;
    local cm_u32* cm_tile = (local cm_u32*)cm_quads;
    const uint cm_lane = (uint)get_local_id(0);
    const ulong cm_first = (ulong)get_group_id(0) * (CM_GROUP * CM_BUNDLE);
    const uint cm_present = (uint)CM_MIN(cm_in_bytes - cm_first * CM_STRIDE, CM_GROUP * CM_BUNDLE * CM_STRIDE);
    const uint cm_records = (uint)CM_MIN(cm_count - cm_first, CM_GROUP * CM_BUNDLE);
    cm_tile_fill(cm_tile, cm_in + cm_first * CM_STRIDE, cm_present, CM_SKEW, cm_lane, CM_GROUP);
    cm_tile_pad(cm_tile, cm_present, cm_records * CM_STRIDE, CM_SKEW, cm_lane, CM_GROUP);
    if (cm_lane == 0) cm_run_kept = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    cm_u32 cm_words[CM_BUNDLE][(CM_WORDS(CM_STRIDE) + 3) / 4 * 4] __attribute__((aligned(16)));
    uint cm_keeps = 0, cm_kept = 0;
    CM_UNROLL for (uint cm_r = 0; cm_r < CM_BUNDLE; ++cm_r) {
        const uint cm_i = CM_ORDERED ? cm_lane * CM_BUNDLE + cm_r : cm_r * CM_GROUP + cm_lane;
        if (cm_i >= cm_records) continue;
        CM_TILE_TAKE(cm_words[cm_r], cm_tile, cm_i, CM_STRIDE, CM_SKEW);
        const uint cm_keep = CM_KEEP(CM_LOAD_PRIVATE((private const CM_PACKED*)cm_words[cm_r], 0), cm_base + cm_first + cm_i);
        cm_keeps |= cm_keep << cm_r;
        cm_kept += cm_keep;
    }
#if CM_ORDERED
    uint cm_rank = cm_prefix_sum(cm_kept, cm_shared);
    if (cm_lane == CM_GROUP - 1) cm_run_kept = cm_rank + cm_kept;
#else
    uint cm_rank = cm_kept == 0 ? 0 : atomic_add(&cm_run_kept, cm_kept);
#endif
    barrier(CLK_LOCAL_MEM_FENCE);
    if (cm_lane == 0) cm_run_slot = cm_claim(cm_total, cm_before, cm_runs, cm_counting, get_group_id(0), cm_run_kept);
    CM_UNROLL for (uint cm_r = 0; cm_r < CM_BUNDLE; ++cm_r) {
        if (cm_counting || !(cm_keeps >> cm_r & 1)) continue;
        CM_TILE_PUT(cm_tile, cm_rank, cm_words[cm_r], CM_STRIDE, CM_SKEW);
        ++cm_rank;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    const ulong cm_at = (ulong)cm_run_slot * CM_STRIDE;
    if (cm_run_slot != ~0u && cm_at < cm_out_bytes) {
        cm_tile_drain(cm_out + cm_at, cm_tile, (uint)CM_MIN(cm_out_bytes - cm_at, cm_run_kept * CM_STRIDE), CM_SKEW, cm_lane, CM_GROUP);
    }
#else
    const ulong cm_first = (ulong)get_global_id(0) * CM_BUNDLE;
    if (cm_first >= cm_count) return;
    const uint cm_records = (uint)CM_MIN(cm_count - cm_first, CM_BUNDLE);
    global const CM_PACKED* cm_source = (global const CM_PACKED*)cm_in + cm_first;
    ushort cm_chosen[CM_BUNDLE];
    uint cm_kept = 0;
    for (uint cm_r = 0; cm_r < cm_records; ++cm_r) {
        cm_chosen[cm_kept] = (ushort)cm_r;  // no branch to mispredict
        cm_kept += CM_KEEP(CM_LOAD(cm_source, cm_r), cm_base + cm_first + cm_r);
    }
    const uint cm_slot = cm_claim(cm_total, cm_before, cm_runs, cm_counting, get_global_id(0), cm_kept);
    if (cm_slot == ~0u) return;
    global CM_PACKED* cm_target = (global CM_PACKED*)cm_out + cm_slot;
    if ((cm_first + cm_records) * CM_STRIDE <= cm_in_bytes && ((ulong)cm_slot + cm_kept) * CM_STRIDE <= cm_out_bytes) {
        for (uint cm_k = 0; cm_k < cm_kept; ++cm_k) cm_target[cm_k] = cm_source[cm_chosen[cm_k]];
        return;
    }
    for (uint cm_k = 0; cm_k < cm_kept; ++cm_k) {
        const ulong cm_from = (cm_first + cm_chosen[cm_k]) * CM_STRIDE;
        const ulong cm_to = ((ulong)cm_slot + cm_k) * CM_STRIDE;
        for (uint cm_b = 0; cm_b < CM_STRIDE && cm_to + cm_b < cm_out_bytes; ++cm_b) {
            cm_out[cm_to + cm_b] = cm_from + cm_b < cm_in_bytes ? cm_in[cm_from + cm_b] : 0;
        }
    }
#endif
}

#if CM_ORDERED
// One group turns the runs' counts into their first slots.
kernel __attribute__((reqd_work_group_size(CM_GROUP, 1, 1))) void cm_filter_scan(global uint* cm_runs, uint cm_run_count, global uint* cm_total) {
    local uint cm_shared[CM_GROUP + CM_SPAN];
    const uint cm_share = (cm_run_count + CM_GROUP - 1) / CM_GROUP;
    const uint cm_first = (uint)get_local_id(0) * cm_share;
    const uint cm_end = CM_MIN(cm_first + cm_share, cm_run_count);
    uint cm_sum = 0;
    for (uint cm_k = cm_first; cm_k < cm_end; ++cm_k) cm_sum += cm_runs[cm_k];
    uint cm_slot = cm_prefix_sum(cm_sum, cm_shared);
    for (uint cm_k = cm_first; cm_k < cm_end; ++cm_k) {
        const uint cm_kept = cm_runs[cm_k];
        cm_runs[cm_k] = cm_slot;
        cm_slot += cm_kept;
    }
    if (get_local_id(0) == CM_GROUP - 1) *cm_total += cm_slot;
}
#endif
)kernel";

inline constexpr std::string_view group_cl = R"kernel(// Work-group accessors. Every work-item of the group must reach them, as it must a barrier. They give what the
// plain accessors give, for any indices. Only a run, in which each work-item's record follows the one before,
// goes through the tile.
CM_INLINE uint cm_group_lane(void) {
    return (uint)((get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0));
}
CM_INLINE uint cm_group_lanes(void) { return (uint)(get_local_size(0) * get_local_size(1) * get_local_size(2)); }

// What the work-items of a group tell each other. The leader is the one in lane 0.
typedef struct {
    ulong cm_leader_address;
    uint cm_leader_length;
    uint cm_strays;  // work-items that do not go along with the leader
    uint cm_kept, cm_first_slot, cm_fit;
} cm_group_notes;

// The length of the group's run, or 0 if its records make none. `remaining` counts the stream's records from
// this work-item's own on. A barrier must follow before the notes are used again.
CM_INLINE uint cm_find_run(global const void* cm_record, ulong cm_remaining, uint cm_stride, local cm_group_notes* cm_notes) {
    const uint cm_lane = cm_group_lane();
    if (cm_lane == 0) {
        cm_notes->cm_leader_address = (size_t)cm_record;
        cm_notes->cm_leader_length = (uint)CM_MIN(cm_remaining, cm_group_lanes());
        cm_notes->cm_strays = 0;
    }
    CM_BARRIER;
    const uint cm_length = cm_notes->cm_leader_length;
    const bool cm_follows = (size_t)cm_record == cm_notes->cm_leader_address + cm_lane * cm_stride;
    if (!cm_follows || (cm_remaining != 0) != (cm_lane < cm_length)) atomic_inc(&cm_notes->cm_strays);
    CM_BARRIER;
    return cm_notes->cm_strays == 0 ? cm_length : 0u;
}

#define CM_NO_SLOT (~0u)

// The leader reserves a slot for each record that the notes count as kept, with one global atomic. Everyone gets
// the first slot in x, and the number that fit in y.
CM_INLINE uint2 cm_reserve_kept(global cm_append_state* cm_state, local cm_group_notes* cm_notes) {
    if (cm_group_lane() == 0) {
        const uint2 cm_slots = cm_notes->cm_kept == 0 ? (uint2)(0u) : cm_reserve(cm_state, cm_notes->cm_kept);
        cm_notes->cm_first_slot = cm_slots.x, cm_notes->cm_fit = cm_slots.y;
    }
    CM_BARRIER;
    return (uint2)(cm_notes->cm_first_slot, cm_notes->cm_fit);
}

// For a group with one appender. Gives this work-item's rank among those that keep a record in x, and their
// slots as a run of z from slot y.
CM_INLINE uint3 cm_reserve_run(global cm_append_state* cm_state, bool cm_keep, local cm_group_notes* cm_notes) {
    if (cm_group_lane() == 0) cm_notes->cm_kept = 0;
    CM_BARRIER;
    const uint cm_rank = cm_keep ? atomic_inc(&cm_notes->cm_kept) : CM_NO_SLOT;
    CM_BARRIER;
    return (uint3)(cm_rank, cm_reserve_kept(cm_state, cm_notes));
}

// For work-items that may name different appenders: those who do not share the leader's reserve alone. Gives
// this work-item's slot in x. If they all share it, their slots are a run of z from slot y.
CM_INLINE uint3 cm_reserve_group(global cm_append_state* cm_state, bool cm_keep, local cm_group_notes* cm_notes) {
    if (cm_group_lane() == 0) {
        cm_notes->cm_leader_address = (size_t)cm_state;
        cm_notes->cm_strays = cm_notes->cm_kept = 0;
    }
    CM_BARRIER;
    const bool cm_stray = (size_t)cm_state != cm_notes->cm_leader_address;
    if (cm_stray) atomic_inc(&cm_notes->cm_strays);
    const uint cm_rank = cm_keep && !cm_stray ? atomic_inc(&cm_notes->cm_kept) : CM_NO_SLOT;
    CM_BARRIER;
    const bool cm_all_share = cm_notes->cm_strays == 0;
    const uint2 cm_shared = cm_reserve_kept(cm_state, cm_notes);
    uint cm_slot = cm_rank < cm_shared.y ? cm_shared.x + cm_rank : CM_NO_SLOT;
    if (cm_keep && cm_stray) {
        const uint2 cm_own = cm_reserve(cm_state, 1);
        if (cm_own.y != 0) cm_slot = cm_own.x;
    }
    return (uint3)(cm_slot, cm_shared.x, cm_all_share ? cm_shared.y : 0u);
}

#define CM_DEFINE_DIRECT_LOAD(NAME, TYPE) \
    CM_INLINE TYPE NAME##_load_group(global const NAME##_packed* cm_records, ulong cm_i, ulong cm_count, local NAME##_tile* cm_tile) { \
        TYPE cm_value = CM_ZERO_##NAME; \
        if (cm_i < cm_count) cm_value = NAME##_load(cm_records, cm_i); \
        return cm_value; \
    }

// Each work-item moves its own record.
#define CM_DEFINE_DIRECT_GROUP(NAME, TYPE) \
    typedef struct { cm_group_notes cm_notes; } NAME##_tile; \
    CM_DEFINE_DIRECT_LOAD(NAME, TYPE) \
    CM_INLINE void NAME##_store_group(global NAME##_packed* cm_records, ulong cm_i, ulong cm_count, TYPE cm_value, local NAME##_tile* cm_tile) { \
        if (cm_i < cm_count) NAME##_store(cm_records, cm_i, cm_value); \
    } \
    CM_INLINE bool NAME##_append_group(NAME##_appender cm_to, bool cm_keep, TYPE cm_value, local NAME##_tile* cm_tile) { \
        const uint cm_slot = cm_reserve_group(cm_to.cm_state, cm_keep, &cm_tile->cm_notes).x; \
        if (cm_slot != CM_NO_SLOT) NAME##_store(cm_to.cm_records, cm_slot, cm_value); \
        return cm_slot != CM_NO_SLOT; \
    }

// A tile takes about this much local memory at most. A device with under 32 KiB needs less.
#ifndef CLMARSHAL_TILE_BYTES
#define CLMARSHAL_TILE_BYTES 15360
#endif

// Records in a tile. A multiple of 16 keeps every turn as well aligned as the first.
#define CM_TILE_CAPACITY(stride) \
    (CLMARSHAL_TILE_BYTES / (stride) < 16 ? CM_MAX(CLMARSHAL_TILE_BYTES / (stride), 1) : CM_MIN(CLMARSHAL_TILE_BYTES / (stride) / 16 * 16, 256))

// A run goes through the tile in turns, so that a group of any size can use it. Even an empty run takes one.
#define CM_FOR_EACH_TURN(from, run, stride) for (uint from = 0; from < CM_MAX(run, 1u); from += CM_TILE_CAPACITY(stride))

#define CM_DEFINE_STAGED_STORES(NAME, TYPE, STRIDE, SKEW) \
    typedef struct { uint4 cm_quads[CM_SKEWED(CM_WORDS(CM_TILE_CAPACITY(STRIDE) * STRIDE), SKEW) / 4 + 1]; cm_group_notes cm_notes; } NAME##_tile; \
    CM_INLINE void NAME##_store_run(global NAME##_packed* cm_first, uint cm_run, uint cm_rank, TYPE cm_value, local NAME##_tile* cm_tile) { \
        local cm_u32* cm_staged = (local cm_u32*)cm_tile->cm_quads; \
        CM_DECLARE_WORDS(cm_words, STRIDE); \
        NAME##_store_private((private NAME##_packed*)cm_words, 0, cm_value); \
        CM_FOR_EACH_TURN(cm_from, cm_run, STRIDE) { \
            const uint cm_now = CM_MIN(cm_run - cm_from, CM_TILE_CAPACITY(STRIDE)); \
            if (cm_rank - cm_from < cm_now) CM_TILE_PUT(cm_staged, cm_rank - cm_from, cm_words, STRIDE, SKEW); \
            if (STRIDE % 4 != 0) cm_tile_pad(cm_staged, cm_now * STRIDE, cm_now * STRIDE, SKEW, cm_group_lane(), cm_group_lanes()); \
            CM_BARRIER; \
            NAME##_drain((global uchar*)(cm_first + cm_from), cm_staged, cm_now * STRIDE, SKEW, cm_group_lane(), cm_group_lanes()); \
            CM_BARRIER; \
        } \
    } \
    CM_INLINE void NAME##_store_group(global NAME##_packed* cm_records, ulong cm_i, ulong cm_count, TYPE cm_value, local NAME##_tile* cm_tile) { \
        const uint cm_run = cm_find_run(cm_records + cm_i, cm_i < cm_count ? cm_count - cm_i : 0, STRIDE, &cm_tile->cm_notes); \
        if (cm_run == 0 && cm_i < cm_count) NAME##_store(cm_records, cm_i, cm_value); \
        NAME##_store_run(cm_records + (cm_i - cm_group_lane()), cm_run, cm_group_lane(), cm_value, cm_tile); \
    } \
    CM_INLINE bool NAME##_append_group(NAME##_appender cm_to, bool cm_keep, TYPE cm_value, local NAME##_tile* cm_tile) { \
        const uint3 cm_place = cm_reserve_group(cm_to.cm_state, cm_keep, &cm_tile->cm_notes); \
        if (cm_place.z == 0 && cm_place.x != CM_NO_SLOT) NAME##_store(cm_to.cm_records, cm_place.x, cm_value); \
        NAME##_store_run(cm_to.cm_records + cm_place.y, cm_place.z, cm_place.x - cm_place.y, cm_value, cm_tile); \
        return cm_place.x != CM_NO_SLOT; \
    }

// Only for records without padding: filling a tile reads every byte, and others may be writing the padding.
#define CM_DEFINE_STAGED_LOAD(NAME, TYPE, STRIDE, SKEW) \
    CM_INLINE TYPE NAME##_load_group(global const NAME##_packed* cm_records, ulong cm_i, ulong cm_count, local NAME##_tile* cm_tile) { \
        local cm_u32* cm_staged = (local cm_u32*)cm_tile->cm_quads; \
        const uint cm_lane = cm_group_lane(); \
        const uint cm_run = cm_find_run(cm_records + cm_i, cm_i < cm_count ? cm_count - cm_i : 0, STRIDE, &cm_tile->cm_notes); \
        CM_DECLARE_WORDS(cm_words, STRIDE); \
        CM_FOR_EACH_TURN(cm_from, cm_run, STRIDE) { \
            const uint cm_now = CM_MIN(cm_run - cm_from, CM_TILE_CAPACITY(STRIDE)); \
            cm_tile_fill(cm_staged, (global const uchar*)(cm_records + (cm_i - cm_lane + cm_from)), cm_now * STRIDE, SKEW, cm_lane, cm_group_lanes()); \
            if (STRIDE % 4 != 0) cm_tile_pad(cm_staged, cm_now * STRIDE, cm_now * STRIDE, SKEW, cm_lane, cm_group_lanes()); \
            CM_BARRIER; \
            if (cm_lane - cm_from < cm_now) CM_TILE_TAKE(cm_words, cm_staged, cm_lane - cm_from, STRIDE, SKEW); \
            CM_BARRIER; \
        } \
        if (cm_run == 0 && cm_i < cm_count) return NAME##_load(cm_records, cm_i); \
        return NAME##_load_private((private const NAME##_packed*)cm_words, 0); \
    }
)kernel";

inline constexpr std::string_view memory_cl = R"kernel(// Accesses to record bytes. may_alias lets one buffer be read at several widths. They are aligned, except that
// a CPU can take 16 or 32 bits from any address.
#if defined(__x86_64__) || defined(__aarch64__)
#define CM_ANY_ADDRESS
typedef ushort cm_u16 __attribute__((may_alias, aligned(1)));
typedef uint cm_u32 __attribute__((may_alias, aligned(1)));
#else
typedef ushort cm_u16 __attribute__((may_alias));
typedef uint cm_u32 __attribute__((may_alias));
#endif
typedef uint2 cm_u64 __attribute__((may_alias));
typedef uint4 cm_u128 __attribute__((may_alias));
#define CM_READ8(space, at) ((uint)(*(space const uchar*)(at)))
#define CM_READ16(space, at) ((uint)(*(space const cm_u16*)(at)))
#define CM_READ32(space, at) (*(space const cm_u32*)(at))
#define CM_READ64(space, at) (*(space const cm_u64*)(at))
#define CM_READ128(space, at) (*(space const cm_u128*)(at))
#define CM_WRITE8(space, at, value) (*(space uchar*)(at) = (uchar)(value))
#define CM_WRITE16(space, at, value) (*(space cm_u16*)(at) = (ushort)(value))
#define CM_WRITE32(space, at, value) (*(space cm_u32*)(at) = (value))
#define CM_WRITE64(space, at, value) (*(space cm_u64*)(at) = (value))
#define CM_WRITE128(space, at, value) (*(space cm_u128*)(at) = (value))

// `bits` bits from byte `at` of a private record whose member has elements of `unit` bytes.
#define CM_LOW_BITS(count) (0xFFFFFFFFu >> (32 - (count)))
#define CM_PICK(record, unit, at, bits) ((uint)(record).cm_opaque[(at) / unit] >> (at) % unit * 8 & CM_LOW_BITS(bits))
#define CM_PICK_LANE(record, unit, at, bits) ((record).cm_opaque[(at) / unit][(at) % unit / 4] >> (at) % 4 * 8 & CM_LOW_BITS(bits))

#ifdef __OPTIMIZE__
#define CM_INLINE static inline __attribute__((always_inline, unused))
#else
#define CM_INLINE static inline __attribute__((unused))
#endif
#define CM_APART static __attribute__((noinline, unused))

// Whether work-group accessors go through local memory, which wins on a GPU and loses on a CPU.
#ifndef CLMARSHAL_STAGED
#if defined(__NV_CL_C_VERSION) || defined(__AMDGCN__)
#define CLMARSHAL_STAGED 1
#else
#define CLMARSHAL_STAGED 0
#endif
#endif

// Staged records stay in registers only if every index into them is a constant.
#if CLMARSHAL_STAGED
#define CM_UNROLL _Pragma("unroll")
#else
#define CM_UNROLL
#endif

// Work-items read and write each other's records through a tile, so global memory must be ordered too.
#define CM_BARRIER barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

#define CM_MIN(a, b) ((a) < (b) ? (a) : (b))
#define CM_MAX(a, b) ((a) < (b) ? (b) : (a))
)kernel";

inline constexpr std::string_view morph_cl = R"kernel(// Morphing, one vertex to a work-item. The host generates accessors for cm_vertex and cm_posed, and defines
// CM_POSITION(vertex) and CM_MATERIAL(vertex, otherwise).

kernel void cm_start_pose(global const uchar* cm_vertices, ulong cm_offset, uint cm_stride, float4 cm_pivot, uint cm_material,
                          global cm_posed_packed* cm_out, ulong cm_count) {
    const size_t cm_i = get_global_id(0);
    if (cm_i >= cm_count) return;
    global const cm_vertex_packed* cm_stored = (global const cm_vertex_packed*)(cm_vertices + cm_offset + (ulong)cm_i * cm_stride);
    const cm_posed cm_start = {CM_POSITION(cm_stored) - cm_pivot.xyz, CM_MATERIAL(cm_stored, cm_material), 1.0f, 1.0f};
    cm_posed_store(cm_out, cm_i, cm_start);
}

// Here a vertex's position is the target's offset.
kernel void cm_add_target(global const uchar* cm_target, ulong cm_offset, uint cm_stride, float cm_weight,
                          global cm_posed_packed* cm_out, ulong cm_count) {
    const size_t cm_i = get_global_id(0);
    if (cm_i >= cm_count) return;
    const float3 cm_shift = CM_POSITION((global const cm_vertex_packed*)(cm_target + cm_offset + (ulong)cm_i * cm_stride));
    cm_posed_set_position(cm_out, cm_i, cm_posed_get_position(cm_out, cm_i) + cm_weight * cm_shift);
}
)kernel";

inline constexpr std::string_view skin_cl = R"kernel(// Skinning, one vertex to a work-item. The host generates accessors for cm_indices, cm_weights, cm_joint and
// cm_posed, and defines CM_FOUR_FLOATS(vector), which pads with zeros.

CM_INLINE void cm_add_joint(cm_posed* cm_sum, float3 cm_p, float cm_index, float cm_weight, global const cm_joint_packed* cm_joints, uint cm_joint_count) {
    if (cm_weight == 0) return;  // an unused slot may name any joint
    if (!(cm_index >= 0 && cm_index < cm_joint_count)) {
        cm_sum->weight = -1e30f;  // no other weights make up for this, so the vertex stays unusable
        return;
    }
    const cm_joint cm_by = cm_joint_load(cm_joints, (uint)cm_index);
    cm_sum->position += cm_weight * (cm_by.cm_columns[0] * cm_p.x + cm_by.cm_columns[1] * cm_p.y + cm_by.cm_columns[2] * cm_p.z + cm_by.cm_columns[3]);
    cm_sum->weight += cm_weight;
    cm_sum->facing += cm_weight * cm_by.cm_facing;
}

// Adds one set of up to four joints to the sums in `out`. The last set divides by the sum of the weights.
kernel void cm_add_influences(global const uchar* cm_index_buffer, ulong cm_index_offset, uint cm_index_stride,
                              global const uchar* cm_weight_buffer, ulong cm_weight_offset, uint cm_weight_stride,
                              global const cm_joint_packed* cm_joints, uint cm_joint_count, uint cm_is_first, uint cm_is_last,
                              global const cm_posed_packed* cm_unskinned, global cm_posed_packed* cm_out, ulong cm_count) {
    const size_t cm_i = get_global_id(0);
    if (cm_i >= cm_count) return;
    const float4 cm_index = CM_FOUR_FLOATS(cm_indices_get_all((global const cm_indices_packed*)(cm_index_buffer + cm_index_offset + (ulong)cm_i * cm_index_stride), 0));
    const float4 cm_weight = CM_FOUR_FLOATS(cm_weights_get_all((global const cm_weights_packed*)(cm_weight_buffer + cm_weight_offset + (ulong)cm_i * cm_weight_stride), 0));
    const float3 cm_p = cm_posed_get_position(cm_unskinned, cm_i);
    cm_posed cm_sum = {(float3)(0.0f), cm_posed_get_materialIndex(cm_unskinned, cm_i), 0.0f, 0.0f};
    if (!cm_is_first) cm_sum = cm_posed_load(cm_out, cm_i);
    cm_add_joint(&cm_sum, cm_p, cm_index.x, cm_weight.x, cm_joints, cm_joint_count);
    cm_add_joint(&cm_sum, cm_p, cm_index.y, cm_weight.y, cm_joints, cm_joint_count);
    cm_add_joint(&cm_sum, cm_p, cm_index.z, cm_weight.z, cm_joints, cm_joint_count);
    cm_add_joint(&cm_sum, cm_p, cm_index.w, cm_weight.w, cm_joints, cm_joint_count);
    if (cm_is_last && cm_sum.weight > 0) cm_sum.position /= cm_sum.weight;
    cm_posed_store(cm_out, cm_i, cm_sum);
}
)kernel";

inline constexpr std::string_view tile_cl = R"kernel(// A tile is a run of records in local memory. A work-group moves it to and from global memory in order,
// at full bandwidth, and each work-item then takes or puts its own records there.

// With a skew of 1, every 33rd word is left out, so that strides such as 128 spread over the banks.
#define CM_SKEWED(word, skew) ((word) + ((word) >> 5) * (skew))
#define CM_TILE_BYTE(tile, byte, skew) (((local uchar*)(tile))[CM_SKEWED((byte) >> 2, skew) * 4 + ((byte)&3)])
#define CM_WORDS(bytes) (((bytes) + 3) / 4)

CM_INLINE uint cm_funnel(uint cm_low, uint cm_high, uint cm_bytes) {
    return (uint)(((ulong)cm_high << 32 | cm_low) >> (8 * cm_bytes));
}

// An address as a number, whose alignment a CPU's compiler cannot know. If it did, it could leave a dead path
// that never reaches the kernel's end, and PoCL 3.1 then misplaces a barrier.
CM_INLINE size_t cm_address(global const uchar* cm_at) {
#ifdef CM_ANY_ADDRESS
    volatile
#endif
    size_t cm_bits = (size_t)cm_at;
    return cm_bits;
}

// The four bytes from any `byte` of the tile.
CM_INLINE uint cm_tile_word(local const cm_u32* cm_tile, uint cm_byte, uint cm_skew) {
    const uint cm_low = cm_tile[CM_SKEWED(cm_byte >> 2, cm_skew)];
    return (cm_byte & 3) == 0 ? cm_low : cm_funnel(cm_low, cm_tile[CM_SKEWED((cm_byte >> 2) + 1, cm_skew)], cm_byte & 3);
}

// Work-item `lane` of `lanes` does its share of copying `bytes` bytes, from any address, into the tile.
CM_INLINE void cm_tile_fill(local cm_u32* cm_tile, global const uchar* cm_from, uint cm_bytes, uint cm_skew, uint cm_lane, uint cm_lanes) {
    uint cm_done = 0;
    if ((cm_address(cm_from) & 15) == 0) {
        // Four loads are issued before the first is waited for.
        for (uint cm_base = 0; cm_base < cm_bytes / 16; cm_base += 4 * cm_lanes) {
            uint4 cm_quads[4];
            CM_UNROLL for (uint cm_k = 0; cm_k < 4; ++cm_k) {
                const uint cm_quad = cm_base + cm_k * cm_lanes + cm_lane;
                if (cm_quad < cm_bytes / 16) cm_quads[cm_k] = CM_READ128(global, cm_from + 16 * cm_quad);
            }
            CM_UNROLL for (uint cm_k = 0; cm_k < 4; ++cm_k) {
                const uint cm_quad = cm_base + cm_k * cm_lanes + cm_lane;
                if (cm_quad >= cm_bytes / 16) continue;
                local cm_u32* cm_to = cm_tile + CM_SKEWED(4 * cm_quad, cm_skew);
                if (cm_skew == 0) {
                    CM_WRITE128(local, cm_to, cm_quads[cm_k]);
                } else {
                    cm_to[0] = cm_quads[cm_k].x, cm_to[1] = cm_quads[cm_k].y;
                    cm_to[2] = cm_quads[cm_k].z, cm_to[3] = cm_quads[cm_k].w;
                }
            }
        }
        cm_done = cm_bytes & ~15u;
    } else if ((cm_address(cm_from) & 3) == 0) {
        for (uint cm_word = cm_lane; cm_word < cm_bytes / 4; cm_word += cm_lanes) {
            cm_tile[CM_SKEWED(cm_word, cm_skew)] = CM_READ32(global, cm_from + 4 * cm_word);
        }
        cm_done = cm_bytes & ~3u;
    }
    for (uint cm_byte = cm_done + cm_lane; cm_byte < cm_bytes; cm_byte += cm_lanes) {
        CM_TILE_BYTE(cm_tile, cm_byte, cm_skew) = cm_from[cm_byte];
    }
}

// Zeros the tile from byte `from` to the end of the word that byte `to` - 1 lies in. The tile is read in whole
// words, and memory checkers would report the bytes after the last record that nothing has written.
CM_INLINE void cm_tile_pad(local cm_u32* cm_tile, uint cm_from, uint cm_to, uint cm_skew, uint cm_lane, uint cm_lanes) {
    for (uint cm_byte = cm_from + cm_lane; cm_byte < 4 * CM_WORDS(cm_to); cm_byte += cm_lanes) CM_TILE_BYTE(cm_tile, cm_byte, cm_skew) = 0;
}

// Writes those bytes of an aligned word whose bits are set in `owned`.
CM_INLINE void cm_write_owned(global uchar* cm_to, uint cm_word, uint cm_owned) {
    if (cm_owned == 15) {
        CM_WRITE32(global, cm_to, cm_word);
        return;
    }
    CM_UNROLL for (uint cm_k = 0; cm_k < 4; cm_k += 2) {
        const uint cm_pair = cm_owned >> cm_k & 3, cm_byte = cm_k + cm_pair / 2;
        if (cm_pair == 3) CM_WRITE16(global, cm_to + cm_k, cm_word >> (8 * cm_k));
        if (cm_pair == 1 || cm_pair == 2) CM_WRITE8(global, cm_to + cm_byte, cm_word >> (8 * cm_byte));
    }
}

#define CM_OWNS_ALL(byte) 15u

// Defines a function that copies `bytes` bytes of the tile to any address. OWNED(byte) has four bits, for
// that byte and the next three, and only bytes whose bit is set are written.
#define CM_DEFINE_DRAIN(drain, OWNED, dense) \
    CM_INLINE void drain(global uchar* cm_to, local const cm_u32* cm_tile, uint cm_bytes, uint cm_skew, uint cm_lane, uint cm_lanes) { \
        const uint cm_head = CM_MIN((uint)(0 - cm_address(cm_to)) & 3, cm_bytes); \
        uint cm_done; \
        if (dense && (cm_address(cm_to) & 15) == 0) { \
            for (uint cm_base = 0; cm_base < cm_bytes / 16; cm_base += cm_lanes) { \
                const uint cm_quad = cm_base + cm_lane; \
                local const cm_u32* cm_from = cm_tile + CM_SKEWED(4 * cm_quad, cm_skew); \
                if (cm_quad >= cm_bytes / 16) continue; \
                CM_WRITE128(global, cm_to + 16 * cm_quad, cm_skew == 0 ? CM_READ128(local, cm_from) : (uint4)(cm_from[0], cm_from[1], cm_from[2], cm_from[3])); \
            } \
            cm_done = cm_bytes & ~15u; \
        } else { \
            cm_done = cm_head + ((cm_bytes - cm_head) & ~3u); \
            for (uint cm_byte = cm_head + 4 * cm_lane; cm_byte < cm_done; cm_byte += 4 * cm_lanes) { \
                cm_write_owned(cm_to + cm_byte, cm_tile_word(cm_tile, cm_byte, cm_skew), OWNED(cm_byte)); \
            } \
        } \
        for (uint cm_k = cm_lane; cm_k < cm_head + cm_bytes - cm_done; cm_k += cm_lanes) { \
            const uint cm_byte = cm_k < cm_head ? cm_k : cm_k - cm_head + cm_done; \
            if (OWNED(cm_byte) & 1) cm_to[cm_byte] = CM_TILE_BYTE(cm_tile, cm_byte, cm_skew); \
        } \
    }

CM_DEFINE_DRAIN(cm_tile_drain, CM_OWNS_ALL, true)

// Declares private words for `bytes` bytes of records.
#define CM_DECLARE_WORDS(words, bytes) cm_u32 words[CM_WORDS(bytes)] __attribute__((aligned(16))) = {0}

// Copies item number `index`, of `bytes` bytes, from the tile into private words.
#define CM_TILE_TAKE(words, tile, index, bytes, skew) \
    do { \
        const uint cm_start = (bytes) % 4 == 0 ? (index) * ((bytes) / 4) : (index) * (bytes) / 4; \
        const uint cm_phase = (index) * (bytes) % 4; \
        uint cm_low = (tile)[CM_SKEWED(cm_start, skew)]; \
        CM_UNROLL for (uint cm_k = 0; cm_k < CM_WORDS(bytes); ++cm_k) { \
            const bool cm_more = 4 * (cm_k + 1) < cm_phase + (bytes); \
            const uint cm_high = cm_more ? (tile)[CM_SKEWED(cm_start + cm_k + 1, skew)] : 0u; \
            (words)[cm_k] = cm_funnel(cm_low, cm_high, cm_phase); \
            cm_low = cm_high; \
        } \
    } while (false)

// The reverse. Words that are shared with a neighbouring item are written byte by byte. For one byte, the
// general code would become a switch with no default, which PoCL 3.1 miscompiles.
#define CM_TILE_PUT(tile, index, words, bytes, skew) \
    do { \
        if ((bytes) == 1) { \
            CM_TILE_BYTE(tile, index, skew) = (uchar)(words)[0]; \
            break; \
        } \
        const uint cm_start = (bytes) % 4 == 0 ? (index) * ((bytes) / 4) : (index) * (bytes) / 4; \
        const uint cm_phase = (index) * (bytes) % 4; \
        CM_UNROLL for (uint cm_k = 0; cm_k <= CM_WORDS(bytes); ++cm_k) { \
            const uint cm_word = cm_funnel(cm_k > 0 ? (words)[cm_k - 1] : 0u, cm_k < CM_WORDS(bytes) ? (words)[cm_k] : 0u, 4 - cm_phase); \
            local cm_u32* cm_slot = (tile) + CM_SKEWED(cm_start + cm_k, skew); \
            if (4 * cm_k >= cm_phase && 4 * cm_k + 4 <= cm_phase + (bytes)) { \
                *cm_slot = cm_word; \
                continue; \
            } \
            CM_UNROLL for (uint cm_b = 0; cm_b < 4; ++cm_b) { \
                if (4 * cm_k + cm_b - cm_phase < (bytes)) CM_WRITE8(local, (local uchar*)cm_slot + cm_b, cm_word >> (8 * cm_b)); \
            } \
        } \
    } while (false)
)kernel";

inline constexpr std::string_view transform_cl = R"kernel(// Reads record i of every input, runs CM_APPLY, and writes record i of every output. The host defines:
//   CM_INPUTS(X), CM_OUTPUTS(X)  X(id, NAME, TYPE, STRIDE, SKEW, REGION) for each stream; REGION is its
//                                first word in the tile
//   CM_APPLY                     statements that set the outputs' ids from the inputs' ids
//   CM_LAST_PARAMETERS           any that those statements need, each after a comma
//   CM_GROUP, CM_BUNDLE          work-items in a group, and records for each of them
//   CM_TILE_SIZE                 quads of local memory, or 0 to work in global memory
//   CM_STEP                      in global memory, the records that one turn of the loop takes
#define CM_IN_PARAMETERS(id, NAME, TYPE, STRIDE, SKEW, REGION) global const uchar *id##_buffer, ulong id##_offset,
#define CM_OUT_PARAMETERS(id, NAME, TYPE, STRIDE, SKEW, REGION) global uchar *id##_buffer, ulong id##_offset,

#define CM_LOAD(id, NAME, TYPE, STRIDE, SKEW, REGION) \
    const TYPE id = NAME##_load((global const NAME##_packed*)(id##_buffer + id##_offset), cm_i);
#define CM_CLEAR(id, NAME, TYPE, STRIDE, SKEW, REGION) TYPE id = CM_ZERO_##NAME;
#define CM_STORE(id, NAME, TYPE, STRIDE, SKEW, REGION) NAME##_store((global NAME##_packed*)(id##_buffer + id##_offset), cm_i, id);
#define CM_ONE_RECORD CM_INPUTS(CM_LOAD) CM_OUTPUTS(CM_CLEAR) CM_APPLY CM_OUTPUTS(CM_STORE)
#define CM_LOAD_STEP(id, NAME, TYPE, STRIDE, SKEW, REGION) \
    TYPE id##_step[CM_STEP]; \
    _Pragma("unroll") for (uint cm_r = 0; cm_r < CM_STEP; ++cm_r) \
        id##_step[cm_r] = NAME##_load((global const NAME##_packed*)(id##_buffer + id##_offset), cm_next + cm_r);
#define CM_FROM_STEP(id, NAME, TYPE, STRIDE, SKEW, REGION) const TYPE id = id##_step[cm_r];

#define CM_TILE_RECORDS (CM_GROUP * CM_BUNDLE)
#define CM_FILL(id, NAME, TYPE, STRIDE, SKEW, REGION) \
    cm_tile_fill(cm_tile + REGION, id##_buffer + id##_offset + cm_first * STRIDE, CM_TILE_RECORDS * STRIDE, SKEW, cm_lane, CM_GROUP);
#define CM_WORDS_OF(id, NAME, TYPE, STRIDE, SKEW, REGION) CM_DECLARE_WORDS(id##_words, CM_BUNDLE * STRIDE);
#define CM_TAKE(id, NAME, TYPE, STRIDE, SKEW, REGION) CM_TILE_TAKE(id##_words, cm_tile + REGION, cm_lane, CM_BUNDLE * STRIDE, SKEW);
#define CM_DECODE(id, NAME, TYPE, STRIDE, SKEW, REGION) const TYPE id = NAME##_load_private((private const NAME##_packed*)id##_words, cm_r);
#define CM_ENCODE(id, NAME, TYPE, STRIDE, SKEW, REGION) NAME##_store_private((private NAME##_packed*)id##_words, cm_r, id);
#define CM_PUT(id, NAME, TYPE, STRIDE, SKEW, REGION) CM_TILE_PUT(cm_tile + REGION, cm_lane, id##_words, CM_BUNDLE * STRIDE, SKEW);
#define CM_DRAIN(id, NAME, TYPE, STRIDE, SKEW, REGION) \
    NAME##_drain(id##_buffer + id##_offset + cm_first * STRIDE, cm_tile + REGION, CM_TILE_RECORDS * STRIDE, SKEW, cm_lane, CM_GROUP);

// The first `tiles` groups each take a whole tile, with no bounds to check. Later groups take the remaining
// records directly. `base` is the index that the user's code sees for record 0.
kernel __attribute__((reqd_work_group_size(CM_GROUP, 1, 1))) void cm_transform(
    CM_INPUTS(CM_IN_PARAMETERS) CM_OUTPUTS(CM_OUT_PARAMETERS) ulong cm_count, ulong cm_tiles, ulong cm_base CM_LAST_PARAMETERS) {
#if CM_TILE_SIZE > 0
    local uint4 cm_quads[CM_TILE_SIZE];
    local cm_u32* cm_tile = (local cm_u32*)cm_quads;
    const uint cm_lane = (uint)get_local_id(0);
    if (get_group_id(0) < cm_tiles) {
        const ulong cm_first = (ulong)get_group_id(0) * CM_TILE_RECORDS;
        CM_INPUTS(CM_WORDS_OF)
        CM_OUTPUTS(CM_WORDS_OF)
        CM_INPUTS(CM_FILL)
        CM_BARRIER;
        CM_INPUTS(CM_TAKE)
        CM_BARRIER;
        CM_UNROLL for (uint cm_r = 0; cm_r < CM_BUNDLE; ++cm_r) {
            const ulong cm_i = cm_first + cm_lane * CM_BUNDLE + cm_r;
            CM_INPUTS(CM_DECODE)
            CM_OUTPUTS(CM_CLEAR)
            CM_APPLY
            CM_OUTPUTS(CM_ENCODE)
        }
        CM_OUTPUTS(CM_PUT)
        CM_BARRIER;
        CM_OUTPUTS(CM_DRAIN)
    } else {
        const ulong cm_i = cm_tiles * (CM_TILE_RECORDS - CM_GROUP) + get_global_id(0);
        if (cm_i < cm_count) {
            CM_ONE_RECORD
        }
    }
#elif CM_BUNDLE == 1
    const ulong cm_i = get_global_id(0);
    if (cm_i < cm_count) {
        CM_ONE_RECORD
    }
#else
    ulong cm_next = (ulong)get_global_id(0) * CM_BUNDLE;
    const ulong cm_end = CM_MIN(cm_next + CM_BUNDLE, cm_count);
    // Vectorising across records would gather and scatter, at a fifth of the speed. With the loads of a step
    // ahead of its stores, the compiler joins neighbouring values instead.
#if CM_STEP > 1
#pragma clang loop vectorize(disable)
    for (; cm_next + CM_STEP <= cm_end; cm_next += CM_STEP) {
        CM_INPUTS(CM_LOAD_STEP)
#pragma unroll
        for (uint cm_r = 0; cm_r < CM_STEP; ++cm_r) {
            const ulong cm_i = cm_next + cm_r;
            CM_INPUTS(CM_FROM_STEP) CM_OUTPUTS(CM_CLEAR) CM_APPLY CM_OUTPUTS(CM_STORE)
        }
    }
#endif
#pragma clang loop vectorize(disable)
    for (ulong cm_i = cm_next; cm_i < cm_end; ++cm_i) {
        CM_ONE_RECORD
    }
#endif
}
)kernel";

}  // namespace clmarshal::detail::kernels
