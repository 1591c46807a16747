// Small things that all other device code uses.

#ifdef __OPTIMIZE__
#define INLINE static inline __attribute__((always_inline, unused))
#else
#define INLINE static inline __attribute__((unused))
#endif

#define APART static __attribute__((noinline, unused))

#define MIN(a, b) ((a) < (b) ? (a) : (b))

#define MAX(a, b) ((a) < (b) ? (b) : (a))

// Whether work-group accessors go through local memory.
#ifndef CLMARSHAL_STAGED
#ifdef PREFERS_TILES
#define CLMARSHAL_STAGED 1
#else
#define CLMARSHAL_STAGED 0
#endif
#endif

// Staged records stay in registers only if every index into them is a constant.
#if CLMARSHAL_STAGED
#define UNROLL _Pragma("unroll")
#else
#define UNROLL
#endif

// Rounds a float from 0 to below 2^32 to the nearest even integer.
INLINE uint round_to_uint(float value) {
#if defined(BUILTIN_ROUNDING)
    return (uint)__builtin_rintf(value);
#elif defined(CONVERSION_ROUNDING)
    return convert_uint_rte(value);
#else
    return (uint)rint(value);
#endif
}
