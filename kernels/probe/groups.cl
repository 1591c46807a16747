// Loads, stores and appends as a group. With `backward` the indices make no run.
kernel void Probe_groups(global const Record_packed* in, global Record_packed* out, CM_APPENDER(Record, kept),
                       global uint* shown, global uint* given, ulong offset, uint count, uint backward) {
    local Record_tile tile;
    const ulong i = backward ? get_global_size(0) - 1 - get_global_id(0) : get_global_id(0);
    RecordValue value = Record_load_group(Record_at(in, offset), i, count, &tile);
    if (i < count) {
        Probe_show(&value, shown, i);
        Probe_make(&value, given, i);
    }
    Record_store_group(Record_at(out, offset), i, count, value, &tile);
    Record_append_group(Record_appender_of(kept), i < count && ProbeKeeps, value, &tile);
}
