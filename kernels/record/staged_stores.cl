// A run goes through the tile in turns, so that a group of any size can use it. Even an empty run takes one.
typedef struct {
    uint4 quads[TILE_QUADS(RecordStride, /* skew */ RecordSkew)];
    group_notes notes;
} Record_tile;

// The work-items whose `rank` is under `run` store that many records, from `first` on.
INLINE void Record_store_run(global Record_packed* first, uint run, uint rank, RecordValue value, local Record_tile* tile) {
    const uint stride = RecordStride, skew = RecordSkew, lane = group_lane();
    local u32* staged = (local u32*)tile->quads;
    DECLARE_WORDS(words, RecordStride);
    Record_store_private((private Record_packed*)words, 0, value);
    for (uint from = 0; from < MAX(run, 1u); from += TILE_CAPACITY(stride)) {
        const uint now = MIN(run - from, TILE_CAPACITY(stride));
        if (rank - from < now) put_into_tile(staged, rank - from, words, stride, skew);
        if (stride % 4 != 0) pad_tile(staged, now * stride, now * stride, skew, lane, group_lanes());
        BARRIER;
        Record_write_tile((global uchar*)(first + from), staged, now * stride, skew, lane, group_lanes());
        BARRIER;
    }
}

INLINE void Record_store_group(global Record_packed* records, ulong i, ulong count, RecordValue value, local Record_tile* tile) {
    const uint run = find_run(records + i, i < count ? count - i : 0, RecordStride, &tile->notes);
    if (run == 0 && i < count) Record_store(records, i, value);
    Record_store_run(records + (i - group_lane()), run, group_lane(), value, tile);
}

INLINE bool Record_append_group(Record_appender to, bool keep, RecordValue value, local Record_tile* tile) {
    const uint3 place = reserve_group(to.state, keep, &tile->notes);
    if (place.z == 0 && place.x != NO_SLOT) Record_store(to.records, place.x, value);
    Record_store_run(to.records + place.y, place.z, place.x - place.y, value, tile);
    return place.x != NO_SLOT;
}
