// One Record as it lies in memory. Reach it only through the functions below.
typedef struct __attribute__((aligned(PackedAlignment))) { PackedUnit opaque[PackedUnits]; } Record_packed;

// The records that start `bytes` into a buffer, for streams bound with clmarshal::with_offset().
INLINE global Record_packed* Record_at(global const Record_packed* buffer, ulong bytes) {
    return (global Record_packed*)((global const uchar*)buffer + bytes);
}
INLINE constant Record_packed* Record_at_constant(constant const Record_packed* buffer, ulong bytes) {
    return (constant Record_packed*)((constant const uchar*)buffer + bytes);
}
