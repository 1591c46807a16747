// Accesses to a record's bytes. may_alias lets one buffer be read at several widths.

#define READ8(space, at) ((uint)(*(space const uchar*)(at)))
#define WRITE8(space, at, value) (*(space uchar*)(at) = (uchar)(value))

#ifdef ANY_ADDRESS
#define WORD_ATTRIBUTES __attribute__((may_alias, aligned(1)))
#else
#define WORD_ATTRIBUTES __attribute__((may_alias))
#endif

typedef ushort u16 WORD_ATTRIBUTES;
#define READ16(space, at) ((uint)(*(space const u16*)(at)))
#define WRITE16(space, at, value) (*(space u16*)(at) = (ushort)(value))

typedef uint u32 WORD_ATTRIBUTES;
#define READ32(space, at) (*(space const u32*)(at))
#define WRITE32(space, at, value) (*(space u32*)(at) = (value))

typedef uint2 u64 __attribute__((may_alias));
#define READ64(space, at) (*(space const u64*)(at))
#define WRITE64(space, at, value) (*(space u64*)(at) = (value))

typedef uint4 u128 __attribute__((may_alias));
#define READ128(space, at) (*(space const u128*)(at))
#define WRITE128(space, at, value) (*(space u128*)(at) = (value))

// Writes the bits in `mask`, from byte `at` on, while other work-items may be writing the rest of their word.
INLINE void store_global_bits(global uchar* at, uint bits, uint mask) {
    const uint skip = (uint)(size_t)at % 4;
    atomic_and((global uint*)(at - skip), ~(mask << 8 * skip));
    atomic_or((global uint*)(at - skip), (bits & mask) << 8 * skip);
}

// Writes the bits in `mask`, from byte `at` on, while other work-items may be writing the rest of their word.
INLINE void store_local_bits(local uchar* at, uint bits, uint mask) {
    const uint skip = (uint)(size_t)at % 4;
    atomic_and((local uint*)(at - skip), ~(mask << 8 * skip));
    atomic_or((local uint*)(at - skip), (bits & mask) << 8 * skip);
}

// `bits` bits from byte `at` of a private record whose one member has elements of `unit` bytes.
#define PICK(record, unit, at, bits) \
    ((uint)(record).opaque[(at) / unit] >> (at) % unit * 8 & 0xFFFFFFFFu >> (32 - bits))

// `bits` bits from byte `at` of a private record whose one member has vectors of `unit` bytes.
#define PICK_FROM_VECTOR(record, unit, at, bits) \
    ((record).opaque[(at) / unit][(at) % unit / 4] >> (at) % 4 * 8 & 0xFFFFFFFFu >> (32 - bits))

// For the self-test. `bytes` is no constant, so that compilers spend no time unrolling the copy.
#define COPY_BYTES(to_space, to, from_space, from, bytes) \
    _Pragma("clang loop unroll(disable) vectorize(disable)") \
    for (uint b = 0; b < (bytes); ++b) ((to_space volatile uchar*)(to))[b] = ((from_space uchar*)(from))[b]
