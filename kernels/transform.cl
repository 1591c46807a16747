// Reads record i of every input, runs CM_APPLY, and writes record i of every output. The host defines:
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
