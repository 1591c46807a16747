// Copies the records that KEEP(value, index) accepts, as bytes. The host defines ORDERED, and GROUP, BUNDLE, TILE_SIZE,
// LAST_PARAMETERS and LAST_ARGUMENTS as for transform.cl.
//
// A run is what one group stages, or else what one work-item walks. Unordered runs claim their slots with an
// atomic. With ORDERED, a first launch counts each run, filter_scan sums, and a second launch copies.

// One launch's streams and counts. Either stream may end at its last record's last field.
typedef struct {
    global const uchar* in;
    global uchar* out;
    ulong in_bytes, out_bytes, in_records;
    ulong base;          // the index that the predicate sees for record 0
    global uint* total;  // of matches. It only ever grows, so that nothing has to reset it
    uint total_before;
    global uint* runs;  // with ORDERED, each run's count, and after the scan its first slot
    uint counting;
} filter_pass;

// The first slot for a run's records, or NO_SLOT when they are only being counted.
INLINE uint claim_slots(filter_pass pass, size_t run, uint kept) {
#if ORDERED
    if (!pass.counting) return pass.runs[run];
    pass.runs[run] = kept;
    return NO_SLOT;
#else
    return kept == 0 ? NO_SLOT : atomic_add(pass.total, kept) - pass.total_before;
#endif
}

// A prefix sum first adds up spans of this many work-items, and then the spans.
#define SPAN 16

// The sum of `value` over the earlier work-items. `shared` has GROUP + SPAN words.
INLINE uint prefix_sum(uint value, local uint* shared) {
    const uint lane = (uint)get_local_id(0);
    shared[lane] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint sum = 0;
    for (uint k = lane / SPAN * SPAN; k < lane; ++k) sum += shared[k];
    if (lane % SPAN == SPAN - 1) shared[GROUP + lane / SPAN] = sum + value;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint k = 0; k < lane / SPAN; ++k) sum += shared[GROUP + k];
    return sum;
}

#if TILE_SIZE > 0
#define TILE_RECORDS (GROUP * BUNDLE)

// What the work-items of a group share.
typedef struct {
    uint4 quads[TILE_SIZE];
    uint sums[GROUP + SPAN];
    uint kept, first_slot;
} filter_tile;

// Reads the group's records, and gives their number.
INLINE uint read_run(filter_pass pass, ulong first, local filter_tile* tile) {
    const uint lane = (uint)get_local_id(0);
    const uint present = (uint)MIN(pass.in_bytes - first * RecordStride, TILE_RECORDS * RecordStride);
    const uint records = (uint)MIN(pass.in_records - first, TILE_RECORDS);
    read_tile_from_global((local u32*)tile->quads, pass.in + first * RecordStride, present, RecordSkew, lane, GROUP, FEW_LOADS);
    pad_tile((local u32*)tile->quads, present, records * RecordStride, RecordSkew, lane, GROUP);
    if (lane == 0) tile->kept = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    return records;
}

// The place of this work-item's first match among the group's. The leader claims slots for them all.
INLINE uint rank_matches(filter_pass pass, uint kept, local filter_tile* tile) {
#if ORDERED
    const uint rank = prefix_sum(kept, tile->sums);
    if (get_local_id(0) == GROUP - 1) tile->kept = rank + kept;
#else
    const uint rank = kept == 0 ? 0 : atomic_add(&tile->kept, kept);
#endif
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0) tile->first_slot = claim_slots(pass, get_group_id(0), tile->kept);
    return rank;
}

INLINE void write_matches(filter_pass pass, local filter_tile* tile) {
    barrier(CLK_LOCAL_MEM_FENCE);
    const ulong at = (ulong)tile->first_slot * RecordStride;
    if (tile->first_slot != NO_SLOT && at < pass.out_bytes) {
        const uint bytes = (uint)MIN(pass.out_bytes - at, tile->kept * RecordStride);
        bytes_write_tile(pass.out + at, (local u32*)tile->quads, bytes, RecordSkew, (uint)get_local_id(0), GROUP);
    }
}

// Each work-item takes its bundle out of the tile, and puts its matches back at the tile's start.
INLINE void filter_run(filter_pass pass, local filter_tile* tile LAST_PARAMETERS) {
    const uint lane = (uint)get_local_id(0);
    const ulong first = (ulong)get_group_id(0) * TILE_RECORDS;
    const uint records = read_run(pass, first, tile);
    u32 words[BUNDLE][(WORDS(RecordStride) + 3) / 4 * 4] __attribute__((aligned(16)));
    uint match_bits = 0, kept = 0;
    UNROLL for (uint r = 0; r < BUNDLE; ++r) {
        const uint i = ORDERED ? lane * BUNDLE + r : r * GROUP + lane;
        if (i >= records) continue;
        take_from_tile(words[r], (local u32*)tile->quads, i, RecordStride, RecordSkew);
        const uint keep = KEEP(Record_load_private((private const Record_packed*)words[r], 0), pass.base + first + i);
        match_bits |= keep << r;
        kept += keep;
    }
    uint rank = rank_matches(pass, kept, tile);
    UNROLL for (uint r = 0; r < BUNDLE; ++r) {
        if (pass.counting || !(match_bits >> r & 1)) continue;
        put_into_tile((local u32*)tile->quads, rank++, words[r], RecordStride, RecordSkew);
    }
    write_matches(pass, tile);
}
#else
// For a record that may be cut short by the end of either stream.
INLINE void copy_carefully(filter_pass pass, ulong from, ulong to) {
    for (uint b = 0; b < RecordStride && to + b < pass.out_bytes; ++b)
        pass.out[to + b] = from + b < pass.in_bytes ? pass.in[from + b] : 0;
}

INLINE void filter_run(filter_pass pass LAST_PARAMETERS) {
    const ulong first = (ulong)get_global_id(0) * BUNDLE;
    if (first >= pass.in_records) return;
    const uint records = (uint)MIN(pass.in_records - first, BUNDLE);
    global const Record_packed* source = (global const Record_packed*)pass.in + first;
    ushort chosen[BUNDLE];
    uint kept = 0;
    for (uint r = 0; r < records; ++r) {
        chosen[kept] = (ushort)r;  // no branch to mispredict
        kept += KEEP(Record_load(source, r), pass.base + first + r);
    }
    const ulong slot = claim_slots(pass, get_global_id(0), kept);
    if (slot == NO_SLOT) return;
    global Record_packed* target = (global Record_packed*)pass.out + slot;
    if ((first + records) * RecordStride <= pass.in_bytes && (slot + kept) * RecordStride <= pass.out_bytes) {
        for (uint k = 0; k < kept; ++k) target[k] = source[chosen[k]];
    } else {
        for (uint k = 0; k < kept; ++k) copy_carefully(pass, (first + chosen[k]) * RecordStride, (slot + k) * RecordStride);
    }
}
#endif

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void filter(
    global const uchar* in, ulong in_offset, ulong in_bytes, global uchar* out, ulong out_offset, ulong out_bytes,
    ulong count, ulong base, global uint* total, uint total_before, global uint* runs, uint counting LAST_PARAMETERS) {
    const filter_pass pass = {in + in_offset, out + out_offset, in_bytes, out_bytes, count, base, total, total_before, runs, counting};
#if TILE_SIZE > 0
    local filter_tile tile;
    filter_run(pass, &tile LAST_ARGUMENTS);
#else
    filter_run(pass LAST_ARGUMENTS);
#endif
}

#if ORDERED
// One group turns the runs' counts into their first slots.
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void filter_scan(global uint* runs, uint run_count, global uint* total) {
    local uint sums[GROUP + SPAN];
    const uint each = (run_count + GROUP - 1) / GROUP;
    const uint first = (uint)get_local_id(0) * each;
    const uint end = MIN(first + each, run_count);
    uint sum = 0;
    for (uint k = first; k < end; ++k) sum += runs[k];
    uint slot = prefix_sum(sum, sums);
    for (uint k = first; k < end; ++k) {
        const uint kept = runs[k];
        runs[k] = slot;
        slot += kept;
    }
    if (get_local_id(0) == GROUP - 1) *total += slot;
}
#endif
