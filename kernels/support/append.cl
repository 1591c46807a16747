// The device's side of clmarshal::Appender.

typedef struct {
    uint stored, capacity;
    uint dropped[2], rejected[2];  // 64 bits each, low word first
    ulong offset;                  // of the first record in its buffer
} append_state;

// Declares a kernel's appender. OpenCL needs a parameter for each of its two buffers, but neither has a name
// of the user's, so their code cannot take the pair apart. Type_appender_of(name) gives it as one value.
#define CM_APPENDER(type, name) APPENDER_PARAMETERS(type, name)
#define APPENDER_PARAMETERS(type, name) global type##_packed *appender_##name, global append_state *state_of_##name
#define APPENDER_ARGUMENTS(name) appender_##name, state_of_##name

INLINE void tally(volatile global uint* total, uint count) {
    if (atomic_add(total, count) > ~count) atomic_inc(total + 1);
}
// Counts records that a kernel chooses not to append.
#define cm_reject(appender, count) tally((appender).state->rejected, count)

// Asks for `count` slots. Gives the first in x, and how many of them fit in y.
INLINE uint2 reserve(global append_state* state, uint count) {
    const uint capacity = state->capacity;
    const uint first = atomic_add(&state->stored, count);
    const uint fit = first < capacity ? MIN(count, capacity - first) : 0u;
    if (fit < count) {
        // Handing the excess back keeps the count from wrapping round to slots that are taken.
        atomic_sub(&state->stored, count - fit);
        tally(state->dropped, count - fit);
    }
    return (uint2)(first, fit);
}
