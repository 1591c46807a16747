// Only records without padding are loaded like this: a tile gets every byte, and others may be writing the padding.
INLINE RecordValue Record_load_group(global const Record_packed* records, ulong i, ulong count, local Record_tile* tile) {
    const uint stride = RecordStride, skew = RecordSkew, lane = group_lane();
    local u32* staged = (local u32*)tile->quads;
    const uint run = find_run(records + i, i < count ? count - i : 0, stride, &tile->notes);
    DECLARE_WORDS(words, RecordStride);
    for (uint from = 0; from < MAX(run, 1u); from += TILE_CAPACITY(stride)) {
        const uint now = MIN(run - from, TILE_CAPACITY(stride));
        read_tile_from_global(staged, (global const uchar*)(records + (i - lane + from)), now * stride, skew, lane, group_lanes(), FEW_LOADS);
        if (stride % 4 != 0) pad_tile(staged, now * stride, now * stride, skew, lane, group_lanes());
        BARRIER;
        if (lane - from < now) take_from_tile(words, staged, lane - from, stride, skew);
        BARRIER;
    }
    if (run == 0 && i < count) return Record_load(records, i);
    return Record_load_private((private const Record_packed*)words, 0);
}
