// Copies the records that CM_KEEP(record, index) accepts, as bytes. The host defines CM_PACKED, CM_LOAD,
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
