// Accesses to record bytes. may_alias lets one buffer be read at several widths. They are aligned, except that
// a CPU can take 16 or 32 bits from any address.
#if defined(__x86_64__) || defined(__aarch64__)
#define CM_ANY_ADDRESS
typedef ushort cm_u16 __attribute__((may_alias, aligned(1)));
typedef uint cm_u32 __attribute__((may_alias, aligned(1)));
#else
typedef ushort cm_u16 __attribute__((may_alias));
typedef uint cm_u32 __attribute__((may_alias));
#endif
typedef uint2 cm_u64 __attribute__((may_alias));
typedef uint4 cm_u128 __attribute__((may_alias));
#define CM_READ8(space, at) ((uint)(*(space const uchar*)(at)))
#define CM_READ16(space, at) ((uint)(*(space const cm_u16*)(at)))
#define CM_READ32(space, at) (*(space const cm_u32*)(at))
#define CM_READ64(space, at) (*(space const cm_u64*)(at))
#define CM_READ128(space, at) (*(space const cm_u128*)(at))
#define CM_WRITE8(space, at, value) (*(space uchar*)(at) = (uchar)(value))
#define CM_WRITE16(space, at, value) (*(space cm_u16*)(at) = (ushort)(value))
#define CM_WRITE32(space, at, value) (*(space cm_u32*)(at) = (value))
#define CM_WRITE64(space, at, value) (*(space cm_u64*)(at) = (value))
#define CM_WRITE128(space, at, value) (*(space cm_u128*)(at) = (value))

// `bits` bits from byte `at` of a private record whose member has elements of `unit` bytes.
#define CM_LOW_BITS(count) (0xFFFFFFFFu >> (32 - (count)))
#define CM_PICK(record, unit, at, bits) ((uint)(record).cm_opaque[(at) / unit] >> (at) % unit * 8 & CM_LOW_BITS(bits))
#define CM_PICK_LANE(record, unit, at, bits) ((record).cm_opaque[(at) / unit][(at) % unit / 4] >> (at) % 4 * 8 & CM_LOW_BITS(bits))

#ifdef __OPTIMIZE__
#define CM_INLINE static inline __attribute__((always_inline, unused))
#else
#define CM_INLINE static inline __attribute__((unused))
#endif
#define CM_APART static __attribute__((noinline, unused))

// Whether work-group accessors go through local memory, which wins on a GPU and loses on a CPU.
#ifndef CLMARSHAL_STAGED
#if defined(__NV_CL_C_VERSION) || defined(__AMDGCN__)
#define CLMARSHAL_STAGED 1
#else
#define CLMARSHAL_STAGED 0
#endif
#endif

// Staged records stay in registers only if every index into them is a constant.
#if CLMARSHAL_STAGED
#define CM_UNROLL _Pragma("unroll")
#else
#define CM_UNROLL
#endif

// Work-items read and write each other's records through a tile, so global memory must be ordered too.
#define CM_BARRIER barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

#define CM_MIN(a, b) ((a) < (b) ? (a) : (b))
#define CM_MAX(a, b) ((a) < (b) ? (b) : (a))
