// Work-group accessors. Every work-item of the group must reach them, as it must a barrier.
CM_INLINE uint cm_group_lane(void) {
    return (uint)((get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0));
}
CM_INLINE uint cm_group_lanes(void) { return (uint)(get_local_size(0) * get_local_size(1) * get_local_size(2)); }

// Ranks the work-items that keep a record. Gives the rank in x, the group's first slot in y, and the number
// of slots that fit in z. One global atomic serves the whole group.
CM_INLINE uint3 cm_reserve_group(global cm_counter* cm_state, bool cm_keep, local uint* cm_shared) {
    if (cm_group_lane() == 0) cm_shared[0] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint cm_rank = cm_keep ? atomic_inc(cm_shared) : 0u;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (cm_group_lane() == 0) {
        const uint2 cm_slots = cm_shared[0] == 0 ? (uint2)(0u) : cm_reserve(cm_state, cm_shared[0]);
        cm_shared[1] = cm_slots.x, cm_shared[2] = cm_slots.y;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return (uint3)(cm_rank, cm_shared[1], cm_shared[2]);
}

#define CM_DEFINE_APPEND(NAME, TYPE) \
    CM_INLINE bool NAME##_append(global NAME##_packed* cm_records, global cm_counter* cm_state, TYPE cm_value) { \
        const uint2 cm_slots = cm_reserve(cm_state, 1); \
        if (cm_slots.y != 0) NAME##_store(cm_records, cm_slots.x, cm_value); \
        return cm_slots.y != 0; \
    }

// Each work-item moves its own record.
#define CM_DEFINE_DIRECT_GROUP(NAME, TYPE) \
    typedef struct { uint cm_shared[3]; } NAME##_tile; \
    CM_INLINE TYPE NAME##_load_group(global const NAME##_packed* cm_records, ulong cm_i, ulong cm_count, local NAME##_tile* cm_tile) { \
        TYPE cm_value = CM_ZERO_##NAME; \
        if (cm_i < cm_count) cm_value = NAME##_load(cm_records, cm_i); \
        return cm_value; \
    } \
    CM_INLINE void NAME##_store_group(global NAME##_packed* cm_records, ulong cm_i, ulong cm_count, TYPE cm_value, local NAME##_tile* cm_tile) { \
        if (cm_i < cm_count) NAME##_store(cm_records, cm_i, cm_value); \
    } \
    CM_INLINE bool NAME##_append_group(global NAME##_packed* cm_records, global cm_counter* cm_state, bool cm_keep, TYPE cm_value, local NAME##_tile* cm_tile) { \
        const uint3 cm_place = cm_reserve_group(cm_state, cm_keep, cm_tile->cm_shared); \
        const bool cm_fits = cm_keep && cm_place.x < cm_place.z; \
        if (cm_fits) NAME##_store(cm_records, cm_place.y + cm_place.x, cm_value); \
        return cm_fits; \
    }

// Records go through a tile, CAPACITY at a time, so that a group of any size can use it.
#define CM_DEFINE_STAGED_GROUP(NAME, TYPE, STRIDE, EXTENT, CAPACITY, QUADS, SKEW) \
    typedef struct { uint4 cm_quads[QUADS]; uint cm_shared[3]; } NAME##_tile; \
    CM_INLINE uint NAME##_in_group(ulong cm_first, ulong cm_count) { \
        return cm_first < cm_count ? (uint)CM_MIN(cm_count - cm_first, cm_group_lanes()) : 0u; \
    } \
    CM_INLINE TYPE NAME##_load_group(global const NAME##_packed* cm_records, ulong cm_i, ulong cm_count, local NAME##_tile* cm_tile) { \
        local cm_u32* cm_staged = (local cm_u32*)cm_tile->cm_quads; \
        const uint cm_lane = cm_group_lane(); \
        const uint cm_total = NAME##_in_group(cm_i - cm_lane, cm_count); \
        CM_DECLARE_WORDS(cm_words, STRIDE); \
        for (uint cm_from = 0; cm_from < cm_total; cm_from += CAPACITY) { \
            const uint cm_now = CM_MIN(cm_total - cm_from, CAPACITY); \
            cm_tile_fill(cm_staged, (global const uchar*)(cm_records + (cm_i - cm_lane + cm_from)), (cm_now - 1) * STRIDE + EXTENT, SKEW, cm_lane, cm_group_lanes()); \
            if (EXTENT < STRIDE || STRIDE % 4 != 0) cm_tile_pad(cm_staged, (cm_now - 1) * STRIDE + EXTENT, cm_now * STRIDE, SKEW, cm_lane, cm_group_lanes()); \
            barrier(CLK_LOCAL_MEM_FENCE); \
            if (cm_lane - cm_from < cm_now) CM_TILE_TAKE(cm_words, cm_staged, cm_lane - cm_from, STRIDE, SKEW); \
            barrier(CLK_LOCAL_MEM_FENCE); \
        } \
        return NAME##_load_private((private const NAME##_packed*)cm_words, 0); \
    } \
    CM_INLINE void NAME##_store_ranked(global NAME##_packed* cm_records, uint cm_total, uint cm_rank, TYPE cm_value, local NAME##_tile* cm_tile) { \
        local cm_u32* cm_staged = (local cm_u32*)cm_tile->cm_quads; \
        CM_DECLARE_WORDS(cm_words, STRIDE); \
        NAME##_store_private((private NAME##_packed*)cm_words, 0, cm_value); \
        for (uint cm_from = 0; cm_from < cm_total; cm_from += CAPACITY) { \
            const uint cm_now = CM_MIN(cm_total - cm_from, CAPACITY); \
            if (cm_rank - cm_from < cm_now) CM_TILE_PUT(cm_staged, cm_rank - cm_from, cm_words, STRIDE, SKEW); \
            barrier(CLK_LOCAL_MEM_FENCE); \
            NAME##_drain((global uchar*)(cm_records + cm_from), cm_staged, cm_now * STRIDE, SKEW, cm_group_lane(), cm_group_lanes()); \
            barrier(CLK_LOCAL_MEM_FENCE); \
        } \
    } \
    CM_INLINE void NAME##_store_group(global NAME##_packed* cm_records, ulong cm_i, ulong cm_count, TYPE cm_value, local NAME##_tile* cm_tile) { \
        const ulong cm_first = cm_i - cm_group_lane(); \
        NAME##_store_ranked(cm_records + cm_first, NAME##_in_group(cm_first, cm_count), cm_group_lane(), cm_value, cm_tile); \
    } \
    CM_INLINE bool NAME##_append_group(global NAME##_packed* cm_records, global cm_counter* cm_state, bool cm_keep, TYPE cm_value, local NAME##_tile* cm_tile) { \
        const uint3 cm_place = cm_reserve_group(cm_state, cm_keep, cm_tile->cm_shared); \
        NAME##_store_ranked(cm_records + cm_place.y, cm_place.z, cm_keep ? cm_place.x : ~0u, cm_value, cm_tile); \
        return cm_keep && cm_place.x < cm_place.z; \
    }
