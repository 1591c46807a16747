// What the work-items of a group do together. Each of them must reach these functions, as it must a barrier.

// Work-items read and write each other's records through a tile, so global memory must be ordered too.
#define BARRIER barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

// A work-item's lane is its number in its group. The one in lane 0 is the leader.
INLINE uint group_lane(void) {
    return (uint)((get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0));
}

INLINE uint group_lanes(void) { return (uint)(get_local_size(0) * get_local_size(1) * get_local_size(2)); }

// What the work-items of a group tell each other.
typedef struct {
    ulong leader_address;
    uint leader_length;
    uint strays;  // work-items that do not go along with the leader
    uint kept, first_slot, fit;
} group_notes;

// Records make a run if each work-item's follows that of the one before. This gives its length, or 0 if they make
// none. `remaining` counts the stream's records from this work-item's own on. A barrier must follow before the
// notes are used again.
INLINE uint find_run(global const void* record, ulong remaining, uint stride, local group_notes* notes) {
    const uint lane = group_lane();
    if (lane == 0) {
        notes->leader_address = (size_t)record;
        notes->leader_length = (uint)MIN(remaining, group_lanes());
        notes->strays = 0;
    }
    BARRIER;
    const uint run = notes->leader_length;
    const bool follows = (size_t)record == notes->leader_address + lane * stride;
    if (!follows || (remaining != 0) != (lane < run)) atomic_inc(&notes->strays);
    BARRIER;
    return notes->strays == 0 ? run : 0u;
}

#define NO_SLOT (~0u)

// The leader reserves a slot for each record that the notes count as kept, with one global atomic. Everyone gets
// the first slot in x, and the number that fit in y.
INLINE uint2 reserve_kept(global append_state* state, local group_notes* notes) {
    if (group_lane() == 0) {
        const uint2 slots = notes->kept == 0 ? (uint2)(0u) : reserve(state, notes->kept);
        notes->first_slot = slots.x, notes->fit = slots.y;
    }
    BARRIER;
    return (uint2)(notes->first_slot, notes->fit);
}

// For a group with one appender. Gives this work-item's rank among those that keep a record in x, and their
// slots as a run of z from slot y.
INLINE uint3 reserve_run(global append_state* state, bool keep, local group_notes* notes) {
    if (group_lane() == 0) notes->kept = 0;
    BARRIER;
    const uint rank = keep ? atomic_inc(&notes->kept) : NO_SLOT;
    BARRIER;
    return (uint3)(rank, reserve_kept(state, notes));
}

// For work-items that may name different appenders: those who do not share the leader's reserve alone. Gives
// this work-item's slot in x. If they all share it, their slots are a run of z from slot y.
INLINE uint3 reserve_group(global append_state* state, bool keep, local group_notes* notes) {
    if (group_lane() == 0) {
        notes->leader_address = (size_t)state;
        notes->strays = notes->kept = 0;
    }
    BARRIER;
    const bool stray = (size_t)state != notes->leader_address;
    if (stray) atomic_inc(&notes->strays);
    const uint rank = keep && !stray ? atomic_inc(&notes->kept) : NO_SLOT;
    BARRIER;
    const bool all_share = notes->strays == 0;
    const uint2 shared = reserve_kept(state, notes);
    uint slot = rank < shared.y ? shared.x + rank : NO_SLOT;
    if (keep && stray) {
        const uint2 own = reserve(state, 1);
        if (own.y != 0) slot = own.x;
    }
    return (uint3)(slot, shared.x, all_share ? shared.y : 0u);
}
