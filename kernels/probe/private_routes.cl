INLINE RecordValue Probe_unpack(global Record_packed* records, uint stride, uint i) {
    Record_packed copy;
    COPY_BYTES(private, &copy, global, records + i, stride);
    return Record_unpack(copy);
}

INLINE void Probe_store_private(global Record_packed* records, uint stride, uint i, RecordValue value) {
    Record_packed copy;
    COPY_BYTES(private, &copy, global, records + i, stride);
    Record_store_private(&copy, 0, value);
    COPY_BYTES(global, records + i, private, &copy, stride);
}
