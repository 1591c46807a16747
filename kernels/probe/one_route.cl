// Takes record i through one route. Routes in local memory work on a copy there.
APART void Probe_route(uint route, uint i, global uint* lanes, global uchar* run, constant uchar* fixed, local uint4* scratch,
                        uint stride, global append_state* state, global uint* sizes) {
    global Record_packed* records = Record_at((global Record_packed*)run, 0);
    local Record_packed* copies = (local Record_packed*)scratch;
    if (sizes) {
        sizes[0] = sizeof(Record_packed);
        sizes[1] = (uint)((global uchar*)(records + 1) - (global uchar*)records);
        sizes[2] = __alignof__(Record_packed);
    }
    constant Record_packed* constants = Record_at_constant((constant Record_packed*)fixed, PackedAlignment);
    const bool in_local = LocalRoutes >> route & 1;
    if (in_local) COPY_BYTES(local, copies + i, global, records + i, stride);
    if (route < FirstWritingRoute) {
        Probe_read(route, i, 0, lanes, records, constants, copies, stride, state);
    } else {
        Probe_write(route, i, 0, lanes, records, constants, copies, stride, state);
        if (in_local) COPY_BYTES(global, records + i, local, copies + i, stride);
    }
}
