// The device's side of clmarshal::Appender.
typedef struct {
    uint cm_stored, cm_capacity;
    uint cm_dropped[2], cm_rejected[2];  // 64 bits each, low word first
    ulong cm_offset;                     // of the first record in its buffer
} cm_append_state;

// Declares a kernel's appender. OpenCL needs a parameter for each of its two buffers, but neither has a name
// of the user's, so their code cannot take the pair apart. NAME_appender_of(name) gives it as one value.
#define CM_APPENDER(NAME, name) CM_APPENDER_PARAMETERS(NAME, name)
#define CM_APPENDER_PARAMETERS(NAME, name) global NAME##_packed *cm_appender_##name, global cm_append_state *cm_state_of_##name
#define CM_APPENDER_ARGUMENTS(name) cm_appender_##name, cm_state_of_##name

CM_INLINE void cm_tally(volatile global uint* cm_total, uint cm_count) {
    if (atomic_add(cm_total, cm_count) > ~cm_count) atomic_inc(cm_total + 1);
}

// Counts records that a kernel chooses not to append.
#define cm_reject(appender, count) cm_tally((appender).cm_state->cm_rejected, count)

// Asks for `count` slots. Gives the first in x, and how many of them fit in y.
CM_INLINE uint2 cm_reserve(global cm_append_state* cm_state, uint cm_count) {
    const uint cm_capacity = cm_state->cm_capacity;
    const uint cm_first = atomic_add(&cm_state->cm_stored, cm_count);
    const uint cm_fit = cm_first < cm_capacity ? CM_MIN(cm_count, cm_capacity - cm_first) : 0u;
    if (cm_fit < cm_count) {
        // Handing the excess back keeps the count from wrapping round to slots that are taken.
        atomic_sub(&cm_state->cm_stored, cm_count - cm_fit);
        cm_tally(cm_state->cm_dropped, cm_count - cm_fit);
    }
    return (uint2)(cm_first, cm_fit);
}

#define CM_DEFINE_APPEND(NAME, TYPE) \
    typedef struct { global NAME##_packed* cm_records; global cm_append_state* cm_state; } NAME##_appender; \
    CM_INLINE NAME##_appender NAME##_appender_from(global NAME##_packed* cm_buffer, global cm_append_state* cm_state) { \
        const NAME##_appender cm_to = {NAME##_at(cm_buffer, cm_state->cm_offset), cm_state}; \
        return cm_to; \
    } \
    CM_INLINE bool NAME##_append(NAME##_appender cm_to, TYPE cm_value) { \
        const uint2 cm_slots = cm_reserve(cm_to.cm_state, 1); \
        if (cm_slots.y != 0) NAME##_store(cm_to.cm_records, cm_slots.x, cm_value); \
        return cm_slots.y != 0; \
    }
