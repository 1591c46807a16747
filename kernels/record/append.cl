typedef struct {
    global Record_packed* records;
    global append_state* state;
} Record_appender;

INLINE Record_appender Record_appender_from(global Record_packed* buffer, global append_state* state) {
    const Record_appender to = {Record_at(buffer, state->offset), state};
    return to;
}
#define Record_appender_of(name) Record_appender_from(APPENDER_ARGUMENTS(name))

INLINE bool Record_append(Record_appender to, RecordValue value) {
    const uint2 slots = reserve(to.state, 1);
    if (slots.y != 0) Record_store(to.records, slots.x, value);
    return slots.y != 0;
}
