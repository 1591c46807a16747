// Work-group accessors. Every work-item of the group must reach them, as it must a barrier. They give what the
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
