INLINE RecordValue Record_load_group(global const Record_packed* records, ulong i, ulong count, local Record_tile* tile) {
    RecordValue value = RecordZero;
    if (i < count) value = Record_load(records, i);
    return value;
}
