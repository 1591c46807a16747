// Each record has an appender of its own, with one slot. Only the first turn finds room.
INLINE void Probe_append(global Record_packed* records, global append_state* state, uint i, RecordValue value) {
    const Record_appender to = Record_appender_from(records, state);
    for (uint turn = 0; turn <= state->capacity; ++turn) {
        if (!Record_append(to, value)) cm_reject(to, 1);
    }
}
