// The device's side of clmarshal::Counter.
typedef struct {
    uint cm_stored, cm_capacity;
    uint cm_dropped[2], cm_rejected[2];  // 64 bits each, low word first
} cm_counter;

CM_INLINE void cm_tally(volatile global uint* cm_total, uint cm_count) {
    if (atomic_add(cm_total, cm_count) > ~cm_count) atomic_inc(cm_total + 1);
}

// Counts records that a kernel refuses to append.
CM_INLINE void cm_reject(global cm_counter* cm_state, uint cm_count) { cm_tally(cm_state->cm_rejected, cm_count); }

// Asks for `count` slots. Gives the first in x, and how many of them fit in y.
CM_INLINE uint2 cm_reserve(global cm_counter* cm_state, uint cm_count) {
    const uint cm_capacity = cm_state->cm_capacity;
    const uint cm_first = atomic_add(&cm_state->cm_stored, cm_count);
    const uint cm_fit = cm_first < cm_capacity ? CM_MIN(cm_count, cm_capacity - cm_first) : 0u;
    if (cm_fit < cm_count) {
        // Handing the excess back keeps the counter from wrapping round to slots that are taken.
        atomic_sub(&cm_state->cm_stored, cm_count - cm_fit);
        cm_tally(cm_state->cm_dropped, cm_count - cm_fit);
    }
    return (uint2)(cm_first, cm_fit);
}
