// Each work-item moves its own record.
typedef struct {
    group_notes notes;
} Record_tile;

INLINE void Record_store_group(global Record_packed* records, ulong i, ulong count, RecordValue value, local Record_tile* tile) {
    if (i < count) Record_store(records, i, value);
}

INLINE bool Record_append_group(Record_appender to, bool keep, RecordValue value, local Record_tile* tile) {
    const uint slot = reserve_group(to.state, keep, &tile->notes).x;
    if (slot != NO_SLOT) Record_store(to.records, slot, value);
    return slot != NO_SLOT;
}
