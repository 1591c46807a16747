// Generated from kernels/ by tools/embed-kernels. Do not edit.
// clang-format off
#pragma once

#include <string_view>

namespace clmarshal::detail::kernels {

struct Helper {
    std::string_view names;  ///< all that it defines
    bool only_macros;        ///< which may be defined again without a guard
    std::string_view text;
};

inline constexpr Helper helpers[] = {
{"cm_append_state", false, R"kernel(typedef struct {
    uint cm_stored, cm_capacity;
    uint cm_dropped[2], cm_rejected[2];  // 64 bits each, low word first
    ulong cm_offset;                  // of the first record in its buffer
} cm_append_state;
)kernel"},
{"CM_APPENDER CM_APPENDER_PARAMETERS CM_APPENDER_ARGUMENTS", true, R"kernel(// Declares a kernel's appender. OpenCL needs a parameter for each of its two buffers, but neither has a name
// of the user's, so their code cannot take the pair apart. Type_appender_of(name) gives it as one value.
#define CM_APPENDER(cm_type, cm_name) CM_APPENDER_PARAMETERS(cm_type, cm_name)
#define CM_APPENDER_PARAMETERS(cm_type, cm_name) global cm_type##_packed *cm_appender_##cm_name, global cm_append_state *cm_state_of_##cm_name
#define CM_APPENDER_ARGUMENTS(cm_name) cm_appender_##cm_name, cm_state_of_##cm_name
)kernel"},
{"cm_tally cm_reject", false, R"kernel(CM_INLINE void cm_tally(volatile global uint* cm_total, uint cm_count) {
    if (atomic_add(cm_total, cm_count) > ~cm_count) atomic_inc(cm_total + 1);
}
// Counts records that a kernel chooses not to append.
#define cm_reject(cm_appender, cm_count) cm_tally((cm_appender).cm_state->cm_rejected, cm_count)
)kernel"},
{"cm_reserve", false, R"kernel(// Asks for `count` slots. Gives the first in x, and how many of them fit in y.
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
)kernel"},
{"CM_INLINE", true, R"kernel(#ifdef __OPTIMIZE__
#define CM_INLINE static inline __attribute__((always_inline, unused))
#else
#define CM_INLINE static inline __attribute__((unused))
#endif
)kernel"},
{"CM_APART", true, R"kernel(#define CM_APART static __attribute__((noinline, unused))
)kernel"},
{"CM_MIN", true, R"kernel(#define CM_MIN(cm_a, cm_b) ((cm_a) < (cm_b) ? (cm_a) : (cm_b))
)kernel"},
{"CM_MAX", true, R"kernel(#define CM_MAX(cm_a, cm_b) ((cm_a) < (cm_b) ? (cm_b) : (cm_a))
)kernel"},
{"CLMARSHAL_STAGED", true, R"kernel(// Whether work-group accessors go through local memory.
#ifndef CLMARSHAL_STAGED
#ifdef CM_PREFERS_TILES
#define CLMARSHAL_STAGED 1
#else
#define CLMARSHAL_STAGED 0
#endif
#endif
)kernel"},
{"CM_UNROLL", true, R"kernel(// Staged records stay in registers only if every index into them is a constant.
#if CLMARSHAL_STAGED
#define CM_UNROLL _Pragma("unroll")
#else
#define CM_UNROLL
#endif
)kernel"},
{"cm_round_to_uint", false, R"kernel(// Rounds a float from 0 to below 2^32 to the nearest even integer.
CM_INLINE uint cm_round_to_uint(float cm_value) {
#if defined(CM_BUILTIN_ROUNDING)
    return (uint)__builtin_rintf(cm_value);
#elif defined(CM_CONVERSION_ROUNDING)
    return convert_uint_rte(cm_value);
#else
    return (uint)rint(cm_value);
#endif
}
)kernel"},
{"CM_BARRIER", true, R"kernel(// Work-items read and write each other's records through a tile, so global memory must be ordered too.
#define CM_BARRIER barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
)kernel"},
{"cm_group_lane", false, R"kernel(// A work-item's lane is its number in its group. The one in lane 0 is the leader.
CM_INLINE uint cm_group_lane(void) {
    return (uint)((get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0));
}
)kernel"},
{"cm_group_lanes", false, R"kernel(CM_INLINE uint cm_group_lanes(void) { return (uint)(get_local_size(0) * get_local_size(1) * get_local_size(2)); }
)kernel"},
{"cm_group_notes", false, R"kernel(// What the work-items of a group tell each other.
typedef struct {
    ulong cm_leader_address;
    uint cm_leader_length;
    uint cm_strays;  // work-items that do not go along with the leader
    uint cm_kept, cm_first_slot, cm_fit;
} cm_group_notes;
)kernel"},
{"cm_find_run", false, R"kernel(// Records make a run if each work-item's follows that of the one before. This gives its length, or 0 if they make
// none. `remaining` counts the stream's records from this work-item's own on. A barrier must follow before the
// notes are used again.
CM_INLINE uint cm_find_run(global const void* cm_record, ulong cm_remaining, uint cm_stride, local cm_group_notes* cm_notes) {
    const uint cm_lane = cm_group_lane();
    if (cm_lane == 0) {
        cm_notes->cm_leader_address = (size_t)cm_record;
        cm_notes->cm_leader_length = (uint)CM_MIN(cm_remaining, cm_group_lanes());
        cm_notes->cm_strays = 0;
    }
    CM_BARRIER;
    const uint cm_run = cm_notes->cm_leader_length;
    const bool cm_follows = (size_t)cm_record == cm_notes->cm_leader_address + cm_lane * cm_stride;
    if (!cm_follows || (cm_remaining != 0) != (cm_lane < cm_run)) atomic_inc(&cm_notes->cm_strays);
    CM_BARRIER;
    return cm_notes->cm_strays == 0 ? cm_run : 0u;
}
)kernel"},
{"CM_NO_SLOT", true, R"kernel(#define CM_NO_SLOT (~0u)
)kernel"},
{"cm_reserve_kept", false, R"kernel(// The leader reserves a slot for each record that the notes count as kept, with one global atomic. Everyone gets
// the first slot in x, and the number that fit in y.
CM_INLINE uint2 cm_reserve_kept(global cm_append_state* cm_state, local cm_group_notes* cm_notes) {
    if (cm_group_lane() == 0) {
        const uint2 cm_slots = cm_notes->cm_kept == 0 ? (uint2)(0u) : cm_reserve(cm_state, cm_notes->cm_kept);
        cm_notes->cm_first_slot = cm_slots.x, cm_notes->cm_fit = cm_slots.y;
    }
    CM_BARRIER;
    return (uint2)(cm_notes->cm_first_slot, cm_notes->cm_fit);
}
)kernel"},
{"cm_reserve_run", false, R"kernel(// For a group with one appender. Gives this work-item's rank among those that keep a record in x, and their
// slots as a run of z from slot y.
CM_INLINE uint3 cm_reserve_run(global cm_append_state* cm_state, bool cm_keep, local cm_group_notes* cm_notes) {
    if (cm_group_lane() == 0) cm_notes->cm_kept = 0;
    CM_BARRIER;
    const uint cm_rank = cm_keep ? atomic_inc(&cm_notes->cm_kept) : CM_NO_SLOT;
    CM_BARRIER;
    return (uint3)(cm_rank, cm_reserve_kept(cm_state, cm_notes));
}
)kernel"},
{"cm_reserve_group", false, R"kernel(// For work-items that may name different appenders: those who do not share the leader's reserve alone. Gives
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
)kernel"},
{"CM_READ8 CM_WRITE8", true, R"kernel(#define CM_READ8(cm_space, cm_at) ((uint)(*(cm_space const uchar*)(cm_at)))
#define CM_WRITE8(cm_space, cm_at, cm_value) (*(cm_space uchar*)(cm_at) = (uchar)(cm_value))
)kernel"},
{"CM_WORD_ATTRIBUTES", true, R"kernel(#ifdef CM_ANY_ADDRESS
#define CM_WORD_ATTRIBUTES __attribute__((may_alias, aligned(1)))
#else
#define CM_WORD_ATTRIBUTES __attribute__((may_alias))
#endif
)kernel"},
{"cm_u16 CM_READ16 CM_WRITE16", false, R"kernel(typedef ushort cm_u16 CM_WORD_ATTRIBUTES;
#define CM_READ16(cm_space, cm_at) ((uint)(*(cm_space const cm_u16*)(cm_at)))
#define CM_WRITE16(cm_space, cm_at, cm_value) (*(cm_space cm_u16*)(cm_at) = (ushort)(cm_value))
)kernel"},
{"cm_u32 CM_READ32 CM_WRITE32", false, R"kernel(typedef uint cm_u32 CM_WORD_ATTRIBUTES;
#define CM_READ32(cm_space, cm_at) (*(cm_space const cm_u32*)(cm_at))
#define CM_WRITE32(cm_space, cm_at, cm_value) (*(cm_space cm_u32*)(cm_at) = (cm_value))
)kernel"},
{"cm_u64 CM_READ64 CM_WRITE64", false, R"kernel(typedef uint2 cm_u64 __attribute__((may_alias));
#define CM_READ64(cm_space, cm_at) (*(cm_space const cm_u64*)(cm_at))
#define CM_WRITE64(cm_space, cm_at, cm_value) (*(cm_space cm_u64*)(cm_at) = (cm_value))
)kernel"},
{"cm_u128 CM_READ128 CM_WRITE128", false, R"kernel(typedef uint4 cm_u128 __attribute__((may_alias));
#define CM_READ128(cm_space, cm_at) (*(cm_space const cm_u128*)(cm_at))
#define CM_WRITE128(cm_space, cm_at, cm_value) (*(cm_space cm_u128*)(cm_at) = (cm_value))
)kernel"},
{"cm_store_global_bits", false, R"kernel(// Writes the bits in `mask`, from byte `at` on, while other work-items may be writing the rest of their word.
CM_INLINE void cm_store_global_bits(global uchar* cm_at, uint cm_bits, uint cm_mask) {
    const uint cm_skip = (uint)(size_t)cm_at % 4;
    atomic_and((global uint*)(cm_at - cm_skip), ~(cm_mask << 8 * cm_skip));
    atomic_or((global uint*)(cm_at - cm_skip), (cm_bits & cm_mask) << 8 * cm_skip);
}
)kernel"},
{"cm_store_local_bits", false, R"kernel(// Writes the bits in `mask`, from byte `at` on, while other work-items may be writing the rest of their word.
CM_INLINE void cm_store_local_bits(local uchar* cm_at, uint cm_bits, uint cm_mask) {
    const uint cm_skip = (uint)(size_t)cm_at % 4;
    atomic_and((local uint*)(cm_at - cm_skip), ~(cm_mask << 8 * cm_skip));
    atomic_or((local uint*)(cm_at - cm_skip), (cm_bits & cm_mask) << 8 * cm_skip);
}
)kernel"},
{"CM_PICK", true, R"kernel(// `bits` bits from byte `at` of a private record whose one member has elements of `unit` bytes.
#define CM_PICK(cm_record, cm_unit, cm_at, cm_bits) \
    ((uint)(cm_record).cm_opaque[(cm_at) / cm_unit] >> (cm_at) % cm_unit * 8 & 0xFFFFFFFFu >> (32 - cm_bits))
)kernel"},
{"CM_PICK_FROM_VECTOR", true, R"kernel(// `bits` bits from byte `at` of a private record whose one member has vectors of `unit` bytes.
#define CM_PICK_FROM_VECTOR(cm_record, cm_unit, cm_at, cm_bits) \
    ((cm_record).cm_opaque[(cm_at) / cm_unit][(cm_at) % cm_unit / 4] >> (cm_at) % 4 * 8 & 0xFFFFFFFFu >> (32 - cm_bits))
)kernel"},
{"CM_COPY_BYTES", true, R"kernel(// For the self-test. `bytes` is no constant, so that compilers spend no time unrolling the copy.
#define CM_COPY_BYTES(cm_to_space, cm_to, cm_from_space, cm_from, cm_bytes) \
    _Pragma("clang loop unroll(disable) vectorize(disable)") \
    for (uint cm_b = 0; cm_b < (cm_bytes); ++cm_b) ((cm_to_space volatile uchar*)(cm_to))[cm_b] = ((cm_from_space uchar*)(cm_from))[cm_b]
)kernel"},
{"CM_SKEWED CM_TILE_BYTE CM_WORDS", true, R"kernel(// With a skew of 1, a tile leaves out every 33rd word, so that strides such as 128 spread over the memory banks.
#define CM_SKEWED(cm_word, cm_skew) ((cm_word) + ((cm_word) >> 5) * (cm_skew))
#define CM_TILE_BYTE(cm_tile, cm_byte, cm_skew) (((local uchar*)(cm_tile))[CM_SKEWED((cm_byte) >> 2, cm_skew) * 4 + ((cm_byte) & 3)])
#define CM_WORDS(cm_bytes) (((cm_bytes) + 3) / 4)
)kernel"},
{"CLMARSHAL_TILE_BYTES", true, R"kernel(// The tile of a work-group accessor takes about this much local memory at most. A device with under 32 KiB needs less.
#ifndef CLMARSHAL_TILE_BYTES
#define CLMARSHAL_TILE_BYTES 15360
#endif
)kernel"},
{"CM_MOST_TILE_RECORDS CM_TILE_CAPACITY CM_TILE_QUADS", true, R"kernel(// The records in such a tile. A multiple of 16 keeps every turn as well aligned as the first.
#define CM_MOST_TILE_RECORDS 256
#define CM_TILE_CAPACITY(cm_stride) \
    (CLMARSHAL_TILE_BYTES / (cm_stride) < 16 ? CM_MAX(CLMARSHAL_TILE_BYTES / (cm_stride), 1) \
                                          : CM_MIN(CLMARSHAL_TILE_BYTES / (cm_stride) / 16 * 16, CM_MOST_TILE_RECORDS))
#define CM_TILE_QUADS(cm_stride, cm_skew) (CM_SKEWED(CM_WORDS(CM_TILE_CAPACITY(cm_stride) * (cm_stride)), cm_skew) / 4 + 1)
)kernel"},
{"CM_DECLARE_WORDS", true, R"kernel(// Declares private words for `bytes` bytes of records.
#define CM_DECLARE_WORDS(cm_words, cm_bytes) cm_u32 cm_words[CM_WORDS(cm_bytes)] __attribute__((aligned(16))) = {0}
)kernel"},
{"cm_straddle", false, R"kernel(// Four bytes of two words that lie together, after the first `skipped`.
CM_INLINE uint cm_straddle(uint cm_low, uint cm_high, uint cm_skipped) { return (uint)(((ulong)cm_high << 32 | cm_low) >> (8 * cm_skipped)); }
)kernel"},
{"cm_address_of", false, R"kernel(// An address as a number, whose alignment a CPU's compiler cannot know. If it did, it could leave a dead path
// that never reaches the kernel's end, and PoCL 3.1 then misplaces a barrier.
CM_INLINE size_t cm_address_of(global const uchar* cm_at) {
#ifdef CM_ANY_ADDRESS
    volatile
#endif
    size_t cm_bits = (size_t)cm_at;
    return cm_bits;
}
)kernel"},
{"cm_put_quad", false, R"kernel(CM_INLINE void cm_put_quad(local cm_u32* cm_tile, uint cm_quad, uint4 cm_value, uint cm_skew) {
    local cm_u32* cm_to = cm_tile + CM_SKEWED(4 * cm_quad, cm_skew);
    if (cm_skew == 0) {
        CM_WRITE128(local, cm_to, cm_value);
    } else {
        cm_to[0] = cm_value.x, cm_to[1] = cm_value.y, cm_to[2] = cm_value.z, cm_to[3] = cm_value.w;
    }
}
)kernel"},
{"cm_read_quads CM_FEW_LOADS CM_MOST_LOADS CM_LOADS_FOR", false, R"kernel(// Each work-item issues `in_flight` loads before it waits for the first. That hides memory's delay, and takes registers.
#define CM_FEW_LOADS 4
#define CM_MOST_LOADS 16
#define CM_LOADS_FOR(cm_bytes) CM_MIN(((cm_bytes) + 15) / 16, CM_MOST_LOADS)
CM_INLINE void cm_read_quads(local cm_u32* cm_tile, global const uchar* cm_from, uint cm_quads, uint cm_skew, uint cm_lane, uint cm_lanes, uint cm_in_flight) {
    for (uint cm_base = 0; cm_base < cm_quads; cm_base += cm_in_flight * cm_lanes) {
        uint4 cm_loaded[CM_MOST_LOADS];
        CM_UNROLL for (uint cm_k = 0; cm_k < cm_in_flight; ++cm_k) {
            const uint cm_quad = cm_base + cm_k * cm_lanes + cm_lane;
            if (cm_quad < cm_quads) cm_loaded[cm_k] = CM_READ128(global, cm_from + 16 * cm_quad);
        }
        CM_UNROLL for (uint cm_k = 0; cm_k < cm_in_flight; ++cm_k) {
            const uint cm_quad = cm_base + cm_k * cm_lanes + cm_lane;
            if (cm_quad < cm_quads) cm_put_quad(cm_tile, cm_quad, cm_loaded[cm_k], cm_skew);
        }
    }
}
)kernel"},
{"cm_read_tile_from_global", false, R"kernel(// Work-item `lane` of `lanes` does its share of copying `bytes` bytes, from any address, into the tile.
CM_INLINE void cm_read_tile_from_global(local cm_u32* cm_tile, global const uchar* cm_from, uint cm_bytes, uint cm_skew, uint cm_lane, uint cm_lanes, uint cm_in_flight) {
    uint cm_done = 0;
    if ((cm_address_of(cm_from) & 15) == 0) {
        cm_read_quads(cm_tile, cm_from, cm_bytes / 16, cm_skew, cm_lane, cm_lanes, cm_in_flight);
        cm_done = cm_bytes & ~15u;
    } else if ((cm_address_of(cm_from) & 3) == 0) {
        for (uint cm_word = cm_lane; cm_word < cm_bytes / 4; cm_word += cm_lanes) cm_tile[CM_SKEWED(cm_word, cm_skew)] = CM_READ32(global, cm_from + 4 * cm_word);
        cm_done = cm_bytes & ~3u;
    }
    for (uint cm_byte = cm_done + cm_lane; cm_byte < cm_bytes; cm_byte += cm_lanes) CM_TILE_BYTE(cm_tile, cm_byte, cm_skew) = cm_from[cm_byte];
}
)kernel"},
{"cm_pad_tile", false, R"kernel(// Zeros the tile from byte `from` to the end of the word that byte `to` - 1 lies in. The tile is read in whole
// words, and memory checkers would report the bytes after the last record that nothing has written.
CM_INLINE void cm_pad_tile(local cm_u32* cm_tile, uint cm_from, uint cm_to, uint cm_skew, uint cm_lane, uint cm_lanes) {
    for (uint cm_byte = cm_from + cm_lane; cm_byte < 4 * CM_WORDS(cm_to); cm_byte += cm_lanes) CM_TILE_BYTE(cm_tile, cm_byte, cm_skew) = 0;
}
)kernel"},
{"cm_write_quads", false, R"kernel(CM_INLINE void cm_write_quads(global uchar* cm_to, local const cm_u32* cm_tile, uint cm_quads, uint cm_skew, uint cm_lane, uint cm_lanes) {
    for (uint cm_base = 0; cm_base < cm_quads; cm_base += cm_lanes) {
        const uint cm_quad = cm_base + cm_lane;
        local const cm_u32* cm_from = cm_tile + CM_SKEWED(4 * cm_quad, cm_skew);
        if (cm_quad >= cm_quads) continue;
        CM_WRITE128(global, cm_to + 16 * cm_quad, cm_skew == 0 ? CM_READ128(local, cm_from) : (uint4)(cm_from[0], cm_from[1], cm_from[2], cm_from[3]));
    }
}
)kernel"},
{"cm_tile_word", false, R"kernel(// The four bytes from any `byte` of the tile.
CM_INLINE uint cm_tile_word(local const cm_u32* cm_tile, uint cm_byte, uint cm_skew) {
    const uint cm_low = cm_tile[CM_SKEWED(cm_byte >> 2, cm_skew)];
    return (cm_byte & 3) == 0 ? cm_low : cm_straddle(cm_low, cm_tile[CM_SKEWED((cm_byte >> 2) + 1, cm_skew)], cm_byte & 3);
}
)kernel"},
{"cm_write_owned", false, R"kernel(// Writes those bytes of an aligned word whose bits are set in `owned`.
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
)kernel"},
{"cm_first_word_of", false, R"kernel(// The word of the tile in which an item starts. Whole words are counted as such, so that compilers see their alignment.
CM_INLINE uint cm_first_word_of(uint cm_item, uint cm_bytes) { return cm_bytes % 4 == 0 ? cm_item * (cm_bytes / 4) : cm_item * cm_bytes / 4; }
)kernel"},
{"cm_take_from_tile", false, R"kernel(// Copies item number `item` from the tile into private words. Items have `bytes` bytes, which must be a constant.
CM_INLINE void cm_take_from_tile(private cm_u32* cm_words, local const cm_u32* cm_tile, uint cm_item, uint cm_bytes, uint cm_skew) {
    const uint cm_start = cm_first_word_of(cm_item, cm_bytes), cm_skipped = cm_item * cm_bytes % 4;
    uint cm_low = cm_tile[CM_SKEWED(cm_start, cm_skew)];
    CM_UNROLL for (uint cm_k = 0; cm_k < CM_WORDS(cm_bytes); ++cm_k) {
        const uint cm_high = 4 * (cm_k + 1) < cm_skipped + cm_bytes ? cm_tile[CM_SKEWED(cm_start + cm_k + 1, cm_skew)] : 0u;
        cm_words[cm_k] = cm_straddle(cm_low, cm_high, cm_skipped);
        cm_low = cm_high;
    }
}
)kernel"},
{"cm_put_into_tile", false, R"kernel(// Copies private words to item number `item` of the tile. Words that it shares with a neighbour go byte by byte.
CM_INLINE void cm_put_into_tile(local cm_u32* cm_tile, uint cm_item, private const cm_u32* cm_words, uint cm_bytes, uint cm_skew) {
    if (cm_bytes == 1) {  // the general code would become a switch with no default, which PoCL 3.1 miscompiles
        CM_TILE_BYTE(cm_tile, cm_item, cm_skew) = (uchar)cm_words[0];
        return;
    }
    const uint cm_start = cm_first_word_of(cm_item, cm_bytes), cm_skipped = cm_item * cm_bytes % 4;
    CM_UNROLL for (uint cm_k = 0; cm_k <= CM_WORDS(cm_bytes); ++cm_k) {
        const uint cm_word = cm_straddle(cm_k > 0 ? cm_words[cm_k - 1] : 0u, cm_k < CM_WORDS(cm_bytes) ? cm_words[cm_k] : 0u, 4 - cm_skipped);
        local cm_u32* cm_to = cm_tile + CM_SKEWED(cm_start + cm_k, cm_skew);
        if (4 * cm_k >= cm_skipped && 4 * cm_k + 4 <= cm_skipped + cm_bytes) {
            *cm_to = cm_word;
            continue;
        }
        CM_UNROLL for (uint cm_b = 0; cm_b < 4; ++cm_b) {
            if (4 * cm_k + cm_b - cm_skipped < cm_bytes) CM_WRITE8(local, (local uchar*)cm_to + cm_b, cm_word >> (8 * cm_b));
        }
    }
}
)kernel"},
};

inline constexpr std::string_view bulk_capture = R"kernel(// Triangle capture: indices and vertices in, world-space triangles out. The host generates accessors for Vertex,
// Triangle, CaptureJob and the index types. It defines POSITION, MATERIAL, USABLE and MIRRORED on a vertex, and the
// shape: GROUP work-items that each take BUNDLE triangles.

enum { CM_LIST, CM_STRIP, CM_FAN };

CM_INLINE uint cm_index_at(global const uchar* cm_indices, uint cm_bytes, ulong cm_k) {
    if (cm_bytes == 4) return uint32_load((global const uint32_packed*)cm_indices, cm_k);
    if (cm_bytes == 2) return uint16_load((global const uint16_packed*)cm_indices, cm_k);
    if (cm_bytes == 1) return uint8_load((global const uint8_packed*)cm_indices, cm_k);
    return (uint)cm_k;
}

// The vertices of the job's triangle `number`, in glTF's order for strips and fans.
CM_INLINE uint3 cm_corners_of(global const uchar* cm_indices, const CaptureJob* cm_job, ulong cm_number) {
    const ulong cm_t = cm_job->first + cm_number;
    ulong cm_a = 3 * cm_t, cm_b = cm_a + 1, cm_c = cm_a + 2;
    if (cm_job->topology == CM_STRIP) cm_a = cm_t, cm_b = cm_t + 1 + cm_t % 2, cm_c = cm_t + 2 - cm_t % 2;
    if (cm_job->topology == CM_FAN) cm_a = cm_t + 1, cm_b = cm_t + 2, cm_c = 0;
    return (uint3)(cm_index_at(cm_indices, cm_job->index_bytes, cm_a), cm_index_at(cm_indices, cm_job->index_bytes, cm_b), cm_index_at(cm_indices, cm_job->index_bytes, cm_c));
}

CM_INLINE global const Vertex_packed* cm_vertex_at(global const uchar* cm_vertices, const CaptureJob* cm_job, uint cm_k) {
    return (global const Vertex_packed*)(cm_vertices + (ulong)cm_k * cm_job->vertex_stride);
}

CM_INLINE bool cm_is_sound(global const uchar* cm_vertices, const CaptureJob* cm_job, uint3 cm_corners) {
    return CM_MAX(cm_corners.x, CM_MAX(cm_corners.y, cm_corners.z)) < cm_job->vertex_count && CM_USABLE(cm_vertex_at(cm_vertices, cm_job, cm_corners.x)) &&
           CM_USABLE(cm_vertex_at(cm_vertices, cm_job, cm_corners.y)) && CM_USABLE(cm_vertex_at(cm_vertices, cm_job, cm_corners.z));
}

// The triangle as it is stored.
CM_INLINE Triangle cm_fetch(global const uchar* cm_vertices, const CaptureJob* cm_job, uint3 cm_corners) {
    global const Vertex_packed* cm_leading = cm_vertex_at(cm_vertices, cm_job, cm_corners.x);
    const bool cm_swap = (cm_job->mirrored != 0) != CM_MIRRORED(cm_leading);
    Triangle cm_triangle;
    cm_triangle.a = CM_POSITION(cm_leading);
    cm_triangle.b = CM_POSITION(cm_vertex_at(cm_vertices, cm_job, cm_swap ? cm_corners.z : cm_corners.y));
    cm_triangle.c = CM_POSITION(cm_vertex_at(cm_vertices, cm_job, cm_swap ? cm_corners.y : cm_corners.z));
    cm_triangle.material = CM_MATERIAL(cm_leading, cm_job->material);
    return cm_triangle;
}

CM_INLINE float3 cm_moved(float3 cm_p, const CaptureJob* cm_job) {
    cm_p -= cm_job->pivot;
    return cm_job->world[0] * cm_p.x + cm_job->world[1] * cm_p.y + cm_job->world[2] * cm_p.z + cm_job->world[3];
}

CM_INLINE Triangle cm_to_world(Triangle cm_triangle, const CaptureJob* cm_job) {
    cm_triangle.a = cm_moved(cm_triangle.a, cm_job);
    cm_triangle.b = cm_moved(cm_triangle.b, cm_job);
    cm_triangle.c = cm_moved(cm_triangle.c, cm_job);
    return cm_triangle;
}

// Each form does the job's triangles from `part` * GROUP * BUNDLE on. It appends, or with job->in_order writes
// triangle t to slot t, and zeros for a rejected one.
#if CLMARSHAL_STAGED && CM_BUNDLE == 1
CM_INLINE void cm_capture_triangles(const CaptureJob* cm_job, ulong cm_part, global const uchar* restrict cm_indices, global const uchar* restrict cm_vertices,
                              global Triangle_packed* restrict cm_out, global cm_append_state* cm_state, local Triangle_tile* cm_tile) {
    const ulong cm_number = cm_part * CM_GROUP + get_local_id(0);
    Triangle cm_triangle = {0};
    bool cm_keep = false;
    if (cm_number < cm_job->count) {
        const uint3 cm_corners = cm_corners_of(cm_indices, cm_job, cm_number);
        cm_keep = cm_is_sound(cm_vertices, cm_job, cm_corners);
        if (cm_keep) {
            cm_triangle = cm_fetch(cm_vertices, cm_job, cm_corners);
        } else {
            cm_tally(cm_state->cm_rejected, 1);
        }
    }
    // The atomic that reserves the slots is answered while the vertices are still on their way.
    const uint3 cm_slots = cm_reserve_run(cm_state, cm_keep && !cm_job->in_order, &cm_tile->cm_notes);
    if (cm_keep) cm_triangle = cm_to_world(cm_triangle, cm_job);
    const ulong cm_first = cm_job->in_order ? cm_part * CM_GROUP : cm_slots.y;
    const uint cm_run = cm_job->in_order ? (uint)CM_MIN(cm_job->count - cm_first, CM_GROUP) : cm_slots.z;
    Triangle_store_run(cm_out + cm_first, cm_run, cm_job->in_order ? (uint)get_local_id(0) : cm_slots.x, cm_triangle, cm_tile);
}
#else
CM_INLINE void cm_capture_triangles(const CaptureJob* cm_job, ulong cm_part, global const uchar* restrict cm_indices, global const uchar* restrict cm_vertices,
                              global Triangle_packed* restrict cm_out, global cm_append_state* cm_state, local Triangle_tile* cm_tile) {
    // The indices are checked first, so that one atomic reserves the slots of the whole run.
    const ulong cm_first = (cm_part * CM_GROUP + get_local_id(0)) * CM_BUNDLE;
    if (cm_first >= cm_job->count) return;
    const uint cm_run = (uint)CM_MIN(cm_job->count - cm_first, CM_BUNDLE);
    uint3 cm_corners[CM_BUNDLE];
    uint cm_sound = 0;
    for (uint cm_k = 0; cm_k < cm_run; ++cm_k) {
        cm_corners[cm_k] = cm_corners_of(cm_indices, cm_job, cm_first + cm_k);
        cm_sound += cm_is_sound(cm_vertices, cm_job, cm_corners[cm_k]);
    }
    if (cm_sound < cm_run) cm_tally(cm_state->cm_rejected, cm_run - cm_sound);
    ulong cm_slot = cm_first, cm_end = cm_first + cm_run;
    if (!cm_job->in_order) {
        const uint2 cm_slots = cm_reserve(cm_state, cm_sound);
        cm_slot = cm_slots.x, cm_end = cm_slot + cm_slots.y;
    }
    for (uint cm_k = 0; cm_slot < cm_end; ++cm_k) {
        if (cm_sound == cm_run || cm_is_sound(cm_vertices, cm_job, cm_corners[cm_k])) {
            Triangle_store(cm_out, cm_slot++, cm_to_world(cm_fetch(cm_vertices, cm_job, cm_corners[cm_k]), cm_job));
        } else if (cm_job->in_order) {
            Triangle_store(cm_out, cm_slot++, (Triangle){0});
        }
    }
}
#endif

CM_INLINE void cm_capture_part(const CaptureJob cm_job, ulong cm_part, global const uchar* cm_indices, global const uchar* cm_vertices,
                         global uchar* cm_out, global cm_append_state* cm_state, local Triangle_tile* cm_tile) {
    cm_capture_triangles(&cm_job, cm_part, cm_indices + cm_job.index_offset, cm_vertices + cm_job.vertex_offset,
                      (global Triangle_packed*)(cm_out + cm_job.out_offset), cm_state, cm_tile);
}

kernel __attribute__((reqd_work_group_size(CM_GROUP, 1, 1))) void cm_capture_one(
    CaptureJob_packed cm_job, global const uchar* restrict cm_indices, global const uchar* restrict cm_vertices,
    global uchar* restrict cm_out, global cm_append_state* cm_state) {
    local Triangle_tile cm_tile;
    cm_capture_part(CaptureJob_unpack(cm_job), get_group_id(0), cm_indices, cm_vertices, cm_out, cm_state, &cm_tile);
}

// For many small draws: each work-group has a job of its own, of one part.
kernel __attribute__((reqd_work_group_size(CM_GROUP, 1, 1))) void cm_capture_many(
    global const CaptureJob_packed* restrict cm_jobs, global const uchar* restrict cm_indices, global const uchar* restrict cm_vertices,
    global uchar* restrict cm_out, global cm_append_state* cm_state) {
    local Triangle_tile cm_tile;
    cm_capture_part(CaptureJob_load(cm_jobs, get_group_id(0)), 0, cm_indices, cm_vertices, cm_out, cm_state, &cm_tile);
}
)kernel";

inline constexpr std::string_view bulk_filter = R"kernel(// Copies the records that KEEP(value, index) accepts, as bytes. The host defines ORDERED, and GROUP, BUNDLE, TILE_SIZE,
// LAST_PARAMETERS and LAST_ARGUMENTS as for transform.cl.
//
// A run is what one group stages, or else what one work-item walks. Unordered runs claim their slots with an
// atomic. With ORDERED, a first launch counts each run, filter_scan sums, and a second launch copies.

// One launch's streams and counts. Either stream may end at its last record's last field.
typedef struct {
    global const uchar* cm_in;
    global uchar* cm_out;
    ulong cm_in_bytes, cm_out_bytes, cm_in_records;
    ulong cm_base;          // the index that the predicate sees for record 0
    global uint* cm_total;  // of matches. It only ever grows, so that nothing has to reset it
    uint cm_total_before;
    global uint* cm_runs;  // with ORDERED, each run's count, and after the scan its first slot
    uint cm_counting;
} cm_filter_pass;

// The first slot for a run's records, or NO_SLOT when they are only being counted.
CM_INLINE uint cm_claim_slots(cm_filter_pass cm_pass, size_t cm_run, uint cm_kept) {
#if CM_ORDERED
    if (!cm_pass.cm_counting) return cm_pass.cm_runs[cm_run];
    cm_pass.cm_runs[cm_run] = cm_kept;
    return CM_NO_SLOT;
#else
    return cm_kept == 0 ? CM_NO_SLOT : atomic_add(cm_pass.cm_total, cm_kept) - cm_pass.cm_total_before;
#endif
}

// A prefix sum first adds up spans of this many work-items, and then the spans.
#define CM_SPAN 16

// The sum of `value` over the earlier work-items. `shared` has GROUP + SPAN words.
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

#if CM_TILE_SIZE > 0
#define CM_TILE_RECORDS (CM_GROUP * CM_BUNDLE)

// What the work-items of a group share.
typedef struct {
    uint4 cm_quads[CM_TILE_SIZE];
    uint cm_sums[CM_GROUP + CM_SPAN];
    uint cm_kept, cm_first_slot;
} cm_filter_tile;

// Reads the group's records, and gives their number.
CM_INLINE uint cm_read_run(cm_filter_pass cm_pass, ulong cm_first, local cm_filter_tile* cm_tile) {
    const uint cm_lane = (uint)get_local_id(0);
    const uint cm_present = (uint)CM_MIN(cm_pass.cm_in_bytes - cm_first * RecordStride, CM_TILE_RECORDS * RecordStride);
    const uint cm_records = (uint)CM_MIN(cm_pass.cm_in_records - cm_first, CM_TILE_RECORDS);
    cm_read_tile_from_global((local cm_u32*)cm_tile->cm_quads, cm_pass.cm_in + cm_first * RecordStride, cm_present, RecordSkew, cm_lane, CM_GROUP, CM_FEW_LOADS);
    cm_pad_tile((local cm_u32*)cm_tile->cm_quads, cm_present, cm_records * RecordStride, RecordSkew, cm_lane, CM_GROUP);
    if (cm_lane == 0) cm_tile->cm_kept = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    return cm_records;
}

// The place of this work-item's first match among the group's. The leader claims slots for them all.
CM_INLINE uint cm_rank_matches(cm_filter_pass cm_pass, uint cm_kept, local cm_filter_tile* cm_tile) {
#if CM_ORDERED
    const uint cm_rank = cm_prefix_sum(cm_kept, cm_tile->cm_sums);
    if (get_local_id(0) == CM_GROUP - 1) cm_tile->cm_kept = cm_rank + cm_kept;
#else
    const uint cm_rank = cm_kept == 0 ? 0 : atomic_add(&cm_tile->cm_kept, cm_kept);
#endif
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0) cm_tile->cm_first_slot = cm_claim_slots(cm_pass, get_group_id(0), cm_tile->cm_kept);
    return cm_rank;
}

CM_INLINE void cm_write_matches(cm_filter_pass cm_pass, local cm_filter_tile* cm_tile) {
    barrier(CLK_LOCAL_MEM_FENCE);
    const ulong cm_at = (ulong)cm_tile->cm_first_slot * RecordStride;
    if (cm_tile->cm_first_slot != CM_NO_SLOT && cm_at < cm_pass.cm_out_bytes) {
        const uint cm_bytes = (uint)CM_MIN(cm_pass.cm_out_bytes - cm_at, cm_tile->cm_kept * RecordStride);
        cm_bytes_write_tile(cm_pass.cm_out + cm_at, (local cm_u32*)cm_tile->cm_quads, cm_bytes, RecordSkew, (uint)get_local_id(0), CM_GROUP);
    }
}

// Each work-item takes its bundle out of the tile, and puts its matches back at the tile's start.
CM_INLINE void cm_filter_run(cm_filter_pass cm_pass, local cm_filter_tile* cm_tile CM_LAST_PARAMETERS) {
    const uint cm_lane = (uint)get_local_id(0);
    const ulong cm_first = (ulong)get_group_id(0) * CM_TILE_RECORDS;
    const uint cm_records = cm_read_run(cm_pass, cm_first, cm_tile);
    cm_u32 cm_words[CM_BUNDLE][(CM_WORDS(RecordStride) + 3) / 4 * 4] __attribute__((aligned(16)));
    uint cm_match_bits = 0, cm_kept = 0;
    CM_UNROLL for (uint cm_r = 0; cm_r < CM_BUNDLE; ++cm_r) {
        const uint cm_i = CM_ORDERED ? cm_lane * CM_BUNDLE + cm_r : cm_r * CM_GROUP + cm_lane;
        if (cm_i >= cm_records) continue;
        cm_take_from_tile(cm_words[cm_r], (local cm_u32*)cm_tile->cm_quads, cm_i, RecordStride, RecordSkew);
        const uint cm_keep = CM_KEEP(Record_load_private((private const Record_packed*)cm_words[cm_r], 0), cm_pass.cm_base + cm_first + cm_i);
        cm_match_bits |= cm_keep << cm_r;
        cm_kept += cm_keep;
    }
    uint cm_rank = cm_rank_matches(cm_pass, cm_kept, cm_tile);
    CM_UNROLL for (uint cm_r = 0; cm_r < CM_BUNDLE; ++cm_r) {
        if (cm_pass.cm_counting || !(cm_match_bits >> cm_r & 1)) continue;
        cm_put_into_tile((local cm_u32*)cm_tile->cm_quads, cm_rank++, cm_words[cm_r], RecordStride, RecordSkew);
    }
    cm_write_matches(cm_pass, cm_tile);
}
#else
// For a record that may be cut short by the end of either stream.
CM_INLINE void cm_copy_carefully(cm_filter_pass cm_pass, ulong cm_from, ulong cm_to) {
    for (uint cm_b = 0; cm_b < RecordStride && cm_to + cm_b < cm_pass.cm_out_bytes; ++cm_b)
        cm_pass.cm_out[cm_to + cm_b] = cm_from + cm_b < cm_pass.cm_in_bytes ? cm_pass.cm_in[cm_from + cm_b] : 0;
}

CM_INLINE void cm_filter_run(cm_filter_pass cm_pass CM_LAST_PARAMETERS) {
    const ulong cm_first = (ulong)get_global_id(0) * CM_BUNDLE;
    if (cm_first >= cm_pass.cm_in_records) return;
    const uint cm_records = (uint)CM_MIN(cm_pass.cm_in_records - cm_first, CM_BUNDLE);
    global const Record_packed* cm_source = (global const Record_packed*)cm_pass.cm_in + cm_first;
    ushort cm_chosen[CM_BUNDLE];
    uint cm_kept = 0;
    for (uint cm_r = 0; cm_r < cm_records; ++cm_r) {
        cm_chosen[cm_kept] = (ushort)cm_r;  // no branch to mispredict
        cm_kept += CM_KEEP(Record_load(cm_source, cm_r), cm_pass.cm_base + cm_first + cm_r);
    }
    const ulong cm_slot = cm_claim_slots(cm_pass, get_global_id(0), cm_kept);
    if (cm_slot == CM_NO_SLOT) return;
    global Record_packed* cm_target = (global Record_packed*)cm_pass.cm_out + cm_slot;
    if ((cm_first + cm_records) * RecordStride <= cm_pass.cm_in_bytes && (cm_slot + cm_kept) * RecordStride <= cm_pass.cm_out_bytes) {
        for (uint cm_k = 0; cm_k < cm_kept; ++cm_k) cm_target[cm_k] = cm_source[cm_chosen[cm_k]];
    } else {
        for (uint cm_k = 0; cm_k < cm_kept; ++cm_k) cm_copy_carefully(cm_pass, (cm_first + cm_chosen[cm_k]) * RecordStride, (cm_slot + cm_k) * RecordStride);
    }
}
#endif

kernel __attribute__((reqd_work_group_size(CM_GROUP, 1, 1))) void cm_filter(
    global const uchar* cm_in, ulong cm_in_offset, ulong cm_in_bytes, global uchar* cm_out, ulong cm_out_offset, ulong cm_out_bytes,
    ulong cm_count, ulong cm_base, global uint* cm_total, uint cm_total_before, global uint* cm_runs, uint cm_counting CM_LAST_PARAMETERS) {
    const cm_filter_pass cm_pass = {cm_in + cm_in_offset, cm_out + cm_out_offset, cm_in_bytes, cm_out_bytes, cm_count, cm_base, cm_total, cm_total_before, cm_runs, cm_counting};
#if CM_TILE_SIZE > 0
    local cm_filter_tile cm_tile;
    cm_filter_run(cm_pass, &cm_tile CM_LAST_ARGUMENTS);
#else
    cm_filter_run(cm_pass CM_LAST_ARGUMENTS);
#endif
}

#if CM_ORDERED
// One group turns the runs' counts into their first slots.
kernel __attribute__((reqd_work_group_size(CM_GROUP, 1, 1))) void cm_filter_scan(global uint* cm_runs, uint cm_run_count, global uint* cm_total) {
    local uint cm_sums[CM_GROUP + CM_SPAN];
    const uint cm_each = (cm_run_count + CM_GROUP - 1) / CM_GROUP;
    const uint cm_first = (uint)get_local_id(0) * cm_each;
    const uint cm_end = CM_MIN(cm_first + cm_each, cm_run_count);
    uint cm_sum = 0;
    for (uint cm_k = cm_first; cm_k < cm_end; ++cm_k) cm_sum += cm_runs[cm_k];
    uint cm_slot = cm_prefix_sum(cm_sum, cm_sums);
    for (uint cm_k = cm_first; cm_k < cm_end; ++cm_k) {
        const uint cm_kept = cm_runs[cm_k];
        cm_runs[cm_k] = cm_slot;
        cm_slot += cm_kept;
    }
    if (get_local_id(0) == CM_GROUP - 1) *cm_total += cm_slot;
}
#endif
)kernel";

inline constexpr std::string_view bulk_morph = R"kernel(// Morphing, one vertex to a work-item. The host generates accessors for Vertex and PosedVertex, and defines
// POSITION(vertex) and MATERIAL(vertex, otherwise).

kernel void cm_start_pose(global const uchar* cm_vertices, ulong cm_offset, uint cm_stride, float4 cm_pivot, uint cm_material,
                       global PosedVertex_packed* cm_out, ulong cm_count) {
    const size_t cm_i = get_global_id(0);
    if (cm_i >= cm_count) return;
    global const Vertex_packed* cm_vertex = (global const Vertex_packed*)(cm_vertices + cm_offset + (ulong)cm_i * cm_stride);
    const PosedVertex cm_start = {CM_POSITION(cm_vertex) - cm_pivot.xyz, CM_MATERIAL(cm_vertex, cm_material), 1.0f, 1.0f};
    PosedVertex_store(cm_out, cm_i, cm_start);
}

// Here a vertex's position is the target's offset.
kernel void cm_add_target(global const uchar* cm_target, ulong cm_offset, uint cm_stride, float cm_weight, global PosedVertex_packed* cm_out, ulong cm_count) {
    const size_t cm_i = get_global_id(0);
    if (cm_i >= cm_count) return;
    const float3 cm_shift = CM_POSITION((global const Vertex_packed*)(cm_target + cm_offset + (ulong)cm_i * cm_stride));
    PosedVertex_set_position(cm_out, cm_i, PosedVertex_get_position(cm_out, cm_i) + cm_weight * cm_shift);
}
)kernel";

inline constexpr std::string_view bulk_skin = R"kernel(// Skinning, one vertex to a work-item. The host generates accessors for Indices, Weights, Joint and PosedVertex, and
// defines FOUR_FLOATS(vector), which pads with zeros.

// No other weights make up for this one, so its vertex stays unusable.
#define CM_BAD_JOINT_WEIGHT -1e30f

CM_INLINE void cm_add_joint(PosedVertex* cm_sum, float3 cm_p, float cm_index, float cm_weight, global const Joint_packed* cm_joints, uint cm_joint_count) {
    if (cm_weight == 0) return;  // an unused slot may name any joint
    if (!(cm_index >= 0 && cm_index < cm_joint_count)) {
        cm_sum->weight = CM_BAD_JOINT_WEIGHT;
        return;
    }
    const Joint cm_joint = Joint_load(cm_joints, (uint)cm_index);
    cm_sum->position += cm_weight * (cm_joint.columns[0] * cm_p.x + cm_joint.columns[1] * cm_p.y + cm_joint.columns[2] * cm_p.z + cm_joint.columns[3]);
    cm_sum->weight += cm_weight;
    cm_sum->facing += cm_weight * cm_joint.facing;
}

// Adds one set of up to four joints to the sums in `out`. The last set divides by the sum of the weights.
kernel void cm_add_influences(global const uchar* cm_index_buffer, ulong cm_index_offset, uint cm_index_stride,
                           global const uchar* cm_weight_buffer, ulong cm_weight_offset, uint cm_weight_stride,
                           global const Joint_packed* cm_joints, uint cm_joint_count, uint cm_is_first, uint cm_is_last,
                           global const PosedVertex_packed* cm_unskinned, global PosedVertex_packed* cm_out, ulong cm_count) {
    const size_t cm_i = get_global_id(0);
    if (cm_i >= cm_count) return;
    const float4 cm_index = CM_FOUR_FLOATS(Indices_get_all((global const Indices_packed*)(cm_index_buffer + cm_index_offset + (ulong)cm_i * cm_index_stride), 0));
    const float4 cm_weight = CM_FOUR_FLOATS(Weights_get_all((global const Weights_packed*)(cm_weight_buffer + cm_weight_offset + (ulong)cm_i * cm_weight_stride), 0));
    const float3 cm_p = PosedVertex_get_position(cm_unskinned, cm_i);
    PosedVertex cm_sum = {(float3)(0.0f), PosedVertex_get_materialIndex(cm_unskinned, cm_i), 0.0f, 0.0f};
    if (!cm_is_first) cm_sum = PosedVertex_load(cm_out, cm_i);
    cm_add_joint(&cm_sum, cm_p, cm_index.x, cm_weight.x, cm_joints, cm_joint_count);
    cm_add_joint(&cm_sum, cm_p, cm_index.y, cm_weight.y, cm_joints, cm_joint_count);
    cm_add_joint(&cm_sum, cm_p, cm_index.z, cm_weight.z, cm_joints, cm_joint_count);
    cm_add_joint(&cm_sum, cm_p, cm_index.w, cm_weight.w, cm_joints, cm_joint_count);
    if (cm_is_last && cm_sum.weight > 0) cm_sum.position /= cm_sum.weight;
    PosedVertex_store(cm_out, cm_i, cm_sum);
}
)kernel";

inline constexpr std::string_view bulk_transform = R"kernel(// Reads record i of every input, runs the code, and writes record i of every output.
//
// A line that names an input is repeated for each, with its type and stride, and the word at which its region of the
// tile starts; likewise for outputs. The host defines:
//   APPLY                            statements that set the outputs' values from the inputs', i and base
//   LAST_PARAMETERS, LAST_ARGUMENTS  any that those statements need, each after a comma
//   GROUP, BUNDLE                    work-items in a group, and records for each of them
//   TILE_SIZE                        quads of local memory, or 0 to work in global memory
//   STEP                             in global memory, the records that one turn of the loop takes

typedef struct {
    global const InputRecord_packed* Input;
    global OutputRecord_packed* Output;
} cm_all_streams;

CM_INLINE void cm_transform_record(cm_all_streams cm_streams, ulong cm_i, ulong cm_base CM_LAST_PARAMETERS) {
    const InputValue Input = InputRecord_load(cm_streams.Input, cm_i);
    OutputValue Output = OutputZero;
    CM_APPLY
    OutputRecord_store(cm_streams.Output, cm_i, Output);
}

#if CM_TILE_SIZE > 0
#define CM_TILE_RECORDS (CM_GROUP * CM_BUNDLE)

// The group takes a whole tile from record `first` on, with no bounds to check.
CM_INLINE void cm_transform_tile(cm_all_streams cm_streams, ulong cm_first, local cm_u32* cm_tile, ulong cm_base CM_LAST_PARAMETERS) {
    const uint cm_lane = (uint)get_local_id(0);
    CM_DECLARE_WORDS(Input_words, CM_BUNDLE * InputStride);
    CM_DECLARE_WORDS(Output_words, CM_BUNDLE * OutputStride);
    cm_read_tile_from_global(cm_tile + InputRegion, (global const uchar*)(cm_streams.Input + cm_first), CM_TILE_RECORDS * InputStride, InputSkew, cm_lane, CM_GROUP, CM_LOADS_FOR(CM_BUNDLE * InputStride));
    CM_BARRIER;
    cm_take_from_tile(Input_words, cm_tile + InputRegion, cm_lane, CM_BUNDLE * InputStride, InputSkew);
    CM_BARRIER;
    CM_UNROLL for (uint cm_r = 0; cm_r < CM_BUNDLE; ++cm_r) {
        const ulong cm_i = cm_first + cm_lane * CM_BUNDLE + cm_r;
        const InputValue Input = InputRecord_load_private((private const InputRecord_packed*)Input_words, cm_r);
        OutputValue Output = OutputZero;
        CM_APPLY
        OutputRecord_store_private((private OutputRecord_packed*)Output_words, cm_r, Output);
    }
    cm_put_into_tile(cm_tile + OutputRegion, cm_lane, Output_words, CM_BUNDLE * OutputStride, OutputSkew);
    CM_BARRIER;
    OutputRecord_write_tile((global uchar*)(cm_streams.Output + cm_first), cm_tile + OutputRegion, CM_TILE_RECORDS * OutputStride, OutputSkew, cm_lane, CM_GROUP);
}
#elif CM_BUNDLE > 1
// With the loads of STEP records ahead of their stores, a CPU's compiler joins neighbouring values into vectors.
CM_INLINE void cm_transform_step(cm_all_streams cm_streams, ulong cm_first, ulong cm_base CM_LAST_PARAMETERS) {
    InputValue Input_step[CM_STEP];
    _Pragma("unroll") for (uint cm_r = 0; cm_r < CM_STEP; ++cm_r) {
        Input_step[cm_r] = InputRecord_load(cm_streams.Input, cm_first + cm_r);
    }
    _Pragma("unroll") for (uint cm_r = 0; cm_r < CM_STEP; ++cm_r) {
        const ulong cm_i = cm_first + cm_r;
        const InputValue Input = Input_step[cm_r];
        OutputValue Output = OutputZero;
        CM_APPLY
        OutputRecord_store(cm_streams.Output, cm_i, Output);
    }
}

// Vectorising these loops would gather and scatter, at a fifth of the speed.
CM_INLINE void cm_transform_run(cm_all_streams cm_streams, ulong cm_next, ulong cm_end, ulong cm_base CM_LAST_PARAMETERS) {
#if CM_STEP > 1
#pragma clang loop vectorize(disable)
    for (; cm_next + CM_STEP <= cm_end; cm_next += CM_STEP) cm_transform_step(cm_streams, cm_next, cm_base CM_LAST_ARGUMENTS);
#endif
#pragma clang loop vectorize(disable)
    for (; cm_next < cm_end; ++cm_next) cm_transform_record(cm_streams, cm_next, cm_base CM_LAST_ARGUMENTS);
}
#endif

// The first `tiles` groups each take a tile, and later ones take the remaining records directly. `base` is the index
// that the user's code sees for record 0.
kernel __attribute__((reqd_work_group_size(CM_GROUP, 1, 1))) void cm_transform(
    global const uchar* Input_buffer, ulong Input_offset,
    global uchar* Output_buffer, ulong Output_offset,
    ulong cm_count, ulong cm_tiles, ulong cm_base CM_LAST_PARAMETERS) {
    cm_all_streams cm_streams;
    cm_streams.Input = (global const InputRecord_packed*)(Input_buffer + Input_offset);
    cm_streams.Output = (global OutputRecord_packed*)(Output_buffer + Output_offset);
#if CM_TILE_SIZE > 0
    local uint4 cm_quads[CM_TILE_SIZE];
    if (get_group_id(0) < cm_tiles) {
        cm_transform_tile(cm_streams, (ulong)get_group_id(0) * CM_TILE_RECORDS, (local cm_u32*)cm_quads, cm_base CM_LAST_ARGUMENTS);
    } else {
        const ulong cm_i = cm_tiles * (CM_TILE_RECORDS - CM_GROUP) + get_global_id(0);
        if (cm_i < cm_count) cm_transform_record(cm_streams, cm_i, cm_base CM_LAST_ARGUMENTS);
    }
#elif CM_BUNDLE > 1
    const ulong cm_first = (ulong)get_global_id(0) * CM_BUNDLE;
    cm_transform_run(cm_streams, cm_first, CM_MIN(cm_first + CM_BUNDLE, cm_count), cm_base CM_LAST_ARGUMENTS);
#else
    if (get_global_id(0) < cm_count) cm_transform_record(cm_streams, get_global_id(0), cm_base CM_LAST_ARGUMENTS);
#endif
}
)kernel";

inline constexpr std::string_view probe_all_routes = R"kernel(// One kernel for any number of types, since drivers compile each kernel on its own. A launch checks one type, and each
// work-item takes one record by one route. `records` has a run of `count` records for each route, and `lanes` likewise.
//
// A line that names a subject is repeated for each type, and one that names an argument for each that is passed by value.
// No other kernel's name may start with this one's: a simulator would charge this kernel for their local memory.
// The hint stops a compiler from vectorising across work-items, which can take most of its time.
kernel __attribute__((reqd_work_group_size(1, 1, 1), vec_type_hint(uint4))) void cm_run_probes(
    uint cm_type, uint cm_count, uint cm_run_bytes, uint cm_record_lanes, uint cm_routes, global uchar* cm_records,
    constant uint4* cm_fixed, local uint4* cm_scratch, global uint* cm_lanes, global cm_append_state* cm_states, global uint* cm_sizes
    , ArgumentRecord_packed Argument
) {
    const uint cm_slot = (uint)get_global_id(0) / cm_count, cm_i = (uint)get_global_id(0) % cm_count;
    const uint cm_stride = cm_run_bytes / cm_count;
    uint cm_route = 0;  // the slot-th set bit of routes
    while (popcount(cm_routes << (31 - cm_route)) <= cm_slot) ++cm_route;
    global uchar* cm_run = cm_records + (size_t)cm_slot * cm_run_bytes;
    cm_lanes += get_global_id(0) * cm_record_lanes;
    if (get_global_id(0) != 0) cm_sizes = 0;
    // Byte by byte: assigning a whole argument to global memory can crash a compiler.
    if (cm_type == ArgumentNumber && cm_route == UnpackRoute && cm_i == 0) CM_COPY_BYTES(global, cm_run, private, &Argument, cm_stride);
    if (cm_type == SubjectNumber) Subject_route(cm_route, cm_i, cm_lanes, cm_run, (constant uchar*)cm_fixed, cm_scratch, cm_stride, cm_states + cm_i, cm_sizes);
}
)kernel";

inline constexpr std::string_view probe_append_route = R"kernel(// Each record has an appender of its own, with one slot. Only the first turn finds room.
CM_INLINE void Probe_append(global Record_packed* cm_records, global cm_append_state* cm_state, uint cm_i, RecordValue cm_value) {
    const Record_appender cm_to = Record_appender_from(cm_records, cm_state);
    for (uint cm_turn = 0; cm_turn <= cm_state->cm_capacity; ++cm_turn) {
        if (!Record_append(cm_to, cm_value)) cm_reject(cm_to, 1);
    }
}
)kernel";

inline constexpr std::string_view probe_groups = R"kernel(// Loads, stores and appends as a group. With `backward` the indices make no run.
kernel void Probe_groups(global const Record_packed* cm_in, global Record_packed* cm_out, CM_APPENDER(Record, cm_kept),
                       global uint* cm_shown, global uint* cm_given, ulong cm_offset, uint cm_count, uint cm_backward) {
    local Record_tile cm_tile;
    const ulong cm_i = cm_backward ? get_global_size(0) - 1 - get_global_id(0) : get_global_id(0);
    RecordValue cm_value = Record_load_group(Record_at(cm_in, cm_offset), cm_i, cm_count, &cm_tile);
    if (cm_i < cm_count) {
        Probe_show(&cm_value, cm_shown, cm_i);
        Probe_make(&cm_value, cm_given, cm_i);
    }
    Record_store_group(Record_at(cm_out, cm_offset), cm_i, cm_count, cm_value, &cm_tile);
    Record_append_group(Record_appender_of(cm_kept), cm_i < cm_count && ProbeKeeps, cm_value, &cm_tile);
}
)kernel";

inline constexpr std::string_view probe_one_route = R"kernel(// Takes record i through one route. Routes in local memory work on a copy there.
CM_APART void Probe_route(uint cm_route, uint cm_i, global uint* cm_lanes, global uchar* cm_run, constant uchar* cm_fixed, local uint4* cm_scratch,
                        uint cm_stride, global cm_append_state* cm_state, global uint* cm_sizes) {
    global Record_packed* cm_records = Record_at((global Record_packed*)cm_run, 0);
    local Record_packed* cm_copies = (local Record_packed*)cm_scratch;
    if (cm_sizes) {
        cm_sizes[0] = sizeof(Record_packed);
        cm_sizes[1] = (uint)((global uchar*)(cm_records + 1) - (global uchar*)cm_records);
        cm_sizes[2] = __alignof__(Record_packed);
    }
    constant Record_packed* cm_constants = Record_at_constant((constant Record_packed*)cm_fixed, PackedAlignment);
    const bool cm_in_local = LocalRoutes >> cm_route & 1;
    if (cm_in_local) CM_COPY_BYTES(local, cm_copies + cm_i, global, cm_records + cm_i, cm_stride);
    if (cm_route < FirstWritingRoute) {
        Probe_read(cm_route, cm_i, 0, cm_lanes, cm_records, cm_constants, cm_copies, cm_stride, cm_state);
    } else {
        Probe_write(cm_route, cm_i, 0, cm_lanes, cm_records, cm_constants, cm_copies, cm_stride, cm_state);
        if (cm_in_local) CM_COPY_BYTES(global, cm_records + cm_i, local, cm_copies + cm_i, cm_stride);
    }
}
)kernel";

inline constexpr std::string_view probe_private_routes = R"kernel(CM_INLINE RecordValue Probe_unpack(global Record_packed* cm_records, uint cm_stride, uint cm_i) {
    Record_packed cm_copy;
    CM_COPY_BYTES(private, &cm_copy, global, cm_records + cm_i, cm_stride);
    return Record_unpack(cm_copy);
}

CM_INLINE void Probe_store_private(global Record_packed* cm_records, uint cm_stride, uint cm_i, RecordValue cm_value) {
    Record_packed cm_copy;
    CM_COPY_BYTES(private, &cm_copy, global, cm_records + cm_i, cm_stride);
    Record_store_private(&cm_copy, 0, cm_value);
    CM_COPY_BYTES(global, cm_records + cm_i, private, &cm_copy, cm_stride);
}
)kernel";

inline constexpr std::string_view record_append = R"kernel(typedef struct {
    global Record_packed* cm_records;
    global cm_append_state* cm_state;
} Record_appender;

CM_INLINE Record_appender Record_appender_from(global Record_packed* cm_buffer, global cm_append_state* cm_state) {
    const Record_appender cm_to = {Record_at(cm_buffer, cm_state->cm_offset), cm_state};
    return cm_to;
}
#define Record_appender_of(cm_name) Record_appender_from(CM_APPENDER_ARGUMENTS(cm_name))

CM_INLINE bool Record_append(Record_appender cm_to, RecordValue cm_value) {
    const uint2 cm_slots = cm_reserve(cm_to.cm_state, 1);
    if (cm_slots.y != 0) Record_store(cm_to.cm_records, cm_slots.x, cm_value);
    return cm_slots.y != 0;
}
)kernel";

inline constexpr std::string_view record_direct_load = R"kernel(CM_INLINE RecordValue Record_load_group(global const Record_packed* cm_records, ulong cm_i, ulong cm_count, local Record_tile* cm_tile) {
    RecordValue cm_value = RecordZero;
    if (cm_i < cm_count) cm_value = Record_load(cm_records, cm_i);
    return cm_value;
}
)kernel";

inline constexpr std::string_view record_direct_stores = R"kernel(// Each work-item moves its own record.
typedef struct {
    cm_group_notes cm_notes;
} Record_tile;

CM_INLINE void Record_store_group(global Record_packed* cm_records, ulong cm_i, ulong cm_count, RecordValue cm_value, local Record_tile* cm_tile) {
    if (cm_i < cm_count) Record_store(cm_records, cm_i, cm_value);
}

CM_INLINE bool Record_append_group(Record_appender cm_to, bool cm_keep, RecordValue cm_value, local Record_tile* cm_tile) {
    const uint cm_slot = cm_reserve_group(cm_to.cm_state, cm_keep, &cm_tile->cm_notes).x;
    if (cm_slot != CM_NO_SLOT) Record_store(cm_to.cm_records, cm_slot, cm_value);
    return cm_slot != CM_NO_SLOT;
}
)kernel";

inline constexpr std::string_view record_packed = R"kernel(// One Record as it lies in memory. Reach it only through the functions below.
typedef struct __attribute__((aligned(PackedAlignment))) { PackedUnit cm_opaque[PackedUnits]; } Record_packed;

// The records that start `bytes` into a buffer, for streams bound with clmarshal::with_offset().
CM_INLINE global Record_packed* Record_at(global const Record_packed* cm_buffer, ulong cm_bytes) {
    return (global Record_packed*)((global const uchar*)cm_buffer + cm_bytes);
}
CM_INLINE constant Record_packed* Record_at_constant(constant const Record_packed* cm_buffer, ulong cm_bytes) {
    return (constant Record_packed*)((constant const uchar*)cm_buffer + cm_bytes);
}
)kernel";

inline constexpr std::string_view record_staged_load = R"kernel(// Only records without padding are loaded like this: a tile gets every byte, and others may be writing the padding.
CM_INLINE RecordValue Record_load_group(global const Record_packed* cm_records, ulong cm_i, ulong cm_count, local Record_tile* cm_tile) {
    const uint cm_stride = RecordStride, cm_skew = RecordSkew, cm_lane = cm_group_lane();
    local cm_u32* cm_staged = (local cm_u32*)cm_tile->cm_quads;
    const uint cm_run = cm_find_run(cm_records + cm_i, cm_i < cm_count ? cm_count - cm_i : 0, cm_stride, &cm_tile->cm_notes);
    CM_DECLARE_WORDS(cm_words, RecordStride);
    for (uint cm_from = 0; cm_from < CM_MAX(cm_run, 1u); cm_from += CM_TILE_CAPACITY(cm_stride)) {
        const uint cm_now = CM_MIN(cm_run - cm_from, CM_TILE_CAPACITY(cm_stride));
        cm_read_tile_from_global(cm_staged, (global const uchar*)(cm_records + (cm_i - cm_lane + cm_from)), cm_now * cm_stride, cm_skew, cm_lane, cm_group_lanes(), CM_FEW_LOADS);
        if (cm_stride % 4 != 0) cm_pad_tile(cm_staged, cm_now * cm_stride, cm_now * cm_stride, cm_skew, cm_lane, cm_group_lanes());
        CM_BARRIER;
        if (cm_lane - cm_from < cm_now) cm_take_from_tile(cm_words, cm_staged, cm_lane - cm_from, cm_stride, cm_skew);
        CM_BARRIER;
    }
    if (cm_run == 0 && cm_i < cm_count) return Record_load(cm_records, cm_i);
    return Record_load_private((private const Record_packed*)cm_words, 0);
}
)kernel";

inline constexpr std::string_view record_staged_stores = R"kernel(// A run goes through the tile in turns, so that a group of any size can use it. Even an empty run takes one.
typedef struct {
    uint4 cm_quads[CM_TILE_QUADS(RecordStride, /* skew */ RecordSkew)];
    cm_group_notes cm_notes;
} Record_tile;

// The work-items whose `rank` is under `run` store that many records, from `first` on.
CM_INLINE void Record_store_run(global Record_packed* cm_first, uint cm_run, uint cm_rank, RecordValue cm_value, local Record_tile* cm_tile) {
    const uint cm_stride = RecordStride, cm_skew = RecordSkew, cm_lane = cm_group_lane();
    local cm_u32* cm_staged = (local cm_u32*)cm_tile->cm_quads;
    CM_DECLARE_WORDS(cm_words, RecordStride);
    Record_store_private((private Record_packed*)cm_words, 0, cm_value);
    for (uint cm_from = 0; cm_from < CM_MAX(cm_run, 1u); cm_from += CM_TILE_CAPACITY(cm_stride)) {
        const uint cm_now = CM_MIN(cm_run - cm_from, CM_TILE_CAPACITY(cm_stride));
        if (cm_rank - cm_from < cm_now) cm_put_into_tile(cm_staged, cm_rank - cm_from, cm_words, cm_stride, cm_skew);
        if (cm_stride % 4 != 0) cm_pad_tile(cm_staged, cm_now * cm_stride, cm_now * cm_stride, cm_skew, cm_lane, cm_group_lanes());
        CM_BARRIER;
        Record_write_tile((global uchar*)(cm_first + cm_from), cm_staged, cm_now * cm_stride, cm_skew, cm_lane, cm_group_lanes());
        CM_BARRIER;
    }
}

CM_INLINE void Record_store_group(global Record_packed* cm_records, ulong cm_i, ulong cm_count, RecordValue cm_value, local Record_tile* cm_tile) {
    const uint cm_run = cm_find_run(cm_records + cm_i, cm_i < cm_count ? cm_count - cm_i : 0, RecordStride, &cm_tile->cm_notes);
    if (cm_run == 0 && cm_i < cm_count) Record_store(cm_records, cm_i, cm_value);
    Record_store_run(cm_records + (cm_i - cm_group_lane()), cm_run, cm_group_lane(), cm_value, cm_tile);
}

CM_INLINE bool Record_append_group(Record_appender cm_to, bool cm_keep, RecordValue cm_value, local Record_tile* cm_tile) {
    const uint3 cm_place = cm_reserve_group(cm_to.cm_state, cm_keep, &cm_tile->cm_notes);
    if (cm_place.z == 0 && cm_place.x != CM_NO_SLOT) Record_store(cm_to.cm_records, cm_place.x, cm_value);
    Record_store_run(cm_to.cm_records + cm_place.y, cm_place.z, cm_place.x - cm_place.y, cm_value, cm_tile);
    return cm_place.x != CM_NO_SLOT;
}
)kernel";

inline constexpr std::string_view record_whole = R"kernel(CM_INLINE RecordValue Record_unpack(Record_packed cm_record) { return Record_load_private(&cm_record, 0); }

typedef RecordValue Record_decoded;  // for a clmarshal::Scratch
)kernel";

inline constexpr std::string_view record_write_tile = R"kernel(// Four bits, for this byte of a run of records and the next three: those that belong to fields.
CM_INLINE uint Record_owned(uint cm_byte) { return OwnedBits; }

// Work-item `lane` of `lanes` does its share of copying `bytes` bytes of the tile to any address, leaving padding alone.
CM_INLINE void Record_write_tile(global uchar* cm_to, local const cm_u32* cm_tile, uint cm_bytes, uint cm_skew, uint cm_lane, uint cm_lanes) {
    const uint cm_head = CM_MIN((uint)(0 - cm_address_of(cm_to)) & 3, cm_bytes);
    uint cm_done;
    if (/* no padding */ RecordIsDense && (cm_address_of(cm_to) & 15) == 0) {
        cm_write_quads(cm_to, cm_tile, cm_bytes / 16, cm_skew, cm_lane, cm_lanes);
        cm_done = cm_bytes & ~15u;
    } else {
        cm_done = cm_head + ((cm_bytes - cm_head) & ~3u);
        for (uint cm_byte = cm_head + 4 * cm_lane; cm_byte < cm_done; cm_byte += 4 * cm_lanes)
            cm_write_owned(cm_to + cm_byte, cm_tile_word(cm_tile, cm_byte, cm_skew), Record_owned(cm_byte));
    }
    for (uint cm_k = cm_lane; cm_k < cm_head + cm_bytes - cm_done; cm_k += cm_lanes) {
        const uint cm_byte = cm_k < cm_head ? cm_k : cm_k - cm_head + cm_done;
        if (Record_owned(cm_byte) & 1) cm_to[cm_byte] = CM_TILE_BYTE(cm_tile, cm_byte, cm_skew);
    }
}
)kernel";

inline constexpr std::string_view own_names = "cm_a cm_add_influences cm_add_joint cm_add_target cm_address_of cm_all_share cm_all_streams cm_append_state cm_appender cm_appender_ cm_at cm_b cm_backward cm_base cm_bits cm_buffer cm_byte cm_bytes cm_bytes_write_tile cm_c cm_capacity cm_capture_many cm_capture_one cm_capture_part cm_capture_triangles cm_chosen cm_claim_slots cm_constants cm_copies cm_copy cm_copy_carefully cm_corners cm_corners_of cm_count cm_counting cm_done cm_dropped cm_each cm_end cm_fetch cm_filter cm_filter_pass cm_filter_run cm_filter_scan cm_filter_tile cm_find_run cm_first cm_first_slot cm_first_word_of cm_fit cm_fixed cm_follows cm_from cm_from_space cm_given cm_group_lane cm_group_lanes cm_group_notes cm_head cm_high cm_i cm_in cm_in_bytes cm_in_flight cm_in_local cm_in_offset cm_in_records cm_index cm_index_at cm_index_buffer cm_index_offset cm_index_stride cm_indices cm_is_first cm_is_last cm_is_sound cm_item cm_job cm_jobs cm_joint cm_joint_count cm_joints cm_k cm_keep cm_kept cm_lane cm_lanes cm_leader_address cm_leader_length cm_leading cm_loaded cm_low cm_mask cm_match_bits cm_material cm_moved cm_name cm_next cm_notes cm_now cm_number cm_offset cm_opaque cm_out cm_out_bytes cm_out_offset cm_own cm_owned cm_p cm_pad_tile cm_pair cm_part cm_pass cm_pivot cm_place cm_prefix_sum cm_present cm_put_into_tile cm_put_quad cm_quad cm_quads cm_r cm_rank cm_rank_matches cm_read_quads cm_read_run cm_read_tile_from_global cm_record cm_record_lanes cm_records cm_rejected cm_remaining cm_reserve cm_reserve_group cm_reserve_kept cm_reserve_run cm_round_to_uint cm_route cm_routes cm_run cm_run_bytes cm_run_count cm_run_probes cm_runs cm_scratch cm_shared cm_shift cm_shown cm_sizes cm_skew cm_skip cm_skipped cm_slot cm_slots cm_sound cm_source cm_space cm_staged cm_start cm_start_pose cm_state cm_state_of_ cm_states cm_store_global_bits cm_store_local_bits cm_stored cm_straddle cm_stray cm_strays cm_streams cm_stride cm_sum cm_sums cm_swap cm_t cm_take_from_tile cm_tally cm_target cm_tile cm_tile_word cm_tiles cm_to cm_to_space cm_to_world cm_total cm_total_before cm_transform cm_transform_record cm_transform_run cm_transform_step cm_transform_tile cm_triangle cm_turn cm_type cm_u128 cm_u16 cm_u32 cm_u64 cm_unit cm_unskinned cm_value cm_vertex cm_vertex_at cm_vertices cm_weight cm_weight_buffer cm_weight_offset cm_weight_stride cm_word cm_words cm_write_matches cm_write_owned cm_write_quads";

}  // namespace clmarshal::detail::kernels
