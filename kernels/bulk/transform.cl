// Reads record i of every input, runs the code, and writes record i of every output.
//
// A line that names an input is repeated for each, with its type and stride, and the word at which its region of the
// tile starts; likewise for outputs. The host defines:
//   APPLY                            statements that set the outputs' values from the inputs', i and base
//   LAST_PARAMETERS, LAST_ARGUMENTS  any that those statements need, each after a comma
//   GROUP, BUNDLE                    work-items in a group, and records for each of them
//   TILE_SIZE                        quads of local memory, or 0 to work in global memory
//   STEP                             in global memory, the records that one turn of the loop takes

typedef struct {
    global const InputRecord_packed* Input;
    global OutputRecord_packed* Output;
} all_streams;

INLINE void transform_record(all_streams streams, ulong i, ulong base LAST_PARAMETERS) {
    const InputValue Input = InputRecord_load(streams.Input, i);
    OutputValue Output = OutputZero;
    APPLY
    OutputRecord_store(streams.Output, i, Output);
}

#if TILE_SIZE > 0
#define TILE_RECORDS (GROUP * BUNDLE)

// The group takes a whole tile from record `first` on, with no bounds to check.
INLINE void transform_tile(all_streams streams, ulong first, local u32* tile, ulong base LAST_PARAMETERS) {
    const uint lane = (uint)get_local_id(0);
    DECLARE_WORDS(Input_words, BUNDLE * InputStride);
    DECLARE_WORDS(Output_words, BUNDLE * OutputStride);
    read_tile_from_global(tile + InputRegion, (global const uchar*)(streams.Input + first), TILE_RECORDS * InputStride, InputSkew, lane, GROUP, LOADS_FOR(BUNDLE * InputStride));
    BARRIER;
    take_from_tile(Input_words, tile + InputRegion, lane, BUNDLE * InputStride, InputSkew);
    BARRIER;
    UNROLL for (uint r = 0; r < BUNDLE; ++r) {
        const ulong i = first + lane * BUNDLE + r;
        const InputValue Input = InputRecord_load_private((private const InputRecord_packed*)Input_words, r);
        OutputValue Output = OutputZero;
        APPLY
        OutputRecord_store_private((private OutputRecord_packed*)Output_words, r, Output);
    }
    put_into_tile(tile + OutputRegion, lane, Output_words, BUNDLE * OutputStride, OutputSkew);
    BARRIER;
    OutputRecord_write_tile((global uchar*)(streams.Output + first), tile + OutputRegion, TILE_RECORDS * OutputStride, OutputSkew, lane, GROUP);
}
#elif BUNDLE > 1
// With the loads of STEP records ahead of their stores, a CPU's compiler joins neighbouring values into vectors.
INLINE void transform_step(all_streams streams, ulong first, ulong base LAST_PARAMETERS) {
    InputValue Input_step[STEP];
    _Pragma("unroll") for (uint r = 0; r < STEP; ++r) {
        Input_step[r] = InputRecord_load(streams.Input, first + r);
    }
    _Pragma("unroll") for (uint r = 0; r < STEP; ++r) {
        const ulong i = first + r;
        const InputValue Input = Input_step[r];
        OutputValue Output = OutputZero;
        APPLY
        OutputRecord_store(streams.Output, i, Output);
    }
}

// Vectorising these loops would gather and scatter, at a fifth of the speed.
INLINE void transform_run(all_streams streams, ulong next, ulong end, ulong base LAST_PARAMETERS) {
#if STEP > 1
#pragma clang loop vectorize(disable)
    for (; next + STEP <= end; next += STEP) transform_step(streams, next, base LAST_ARGUMENTS);
#endif
#pragma clang loop vectorize(disable)
    for (; next < end; ++next) transform_record(streams, next, base LAST_ARGUMENTS);
}
#endif

// The first `tiles` groups each take a tile, and later ones take the remaining records directly. `base` is the index
// that the user's code sees for record 0.
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void transform(
    global const uchar* Input_buffer, ulong Input_offset,
    global uchar* Output_buffer, ulong Output_offset,
    ulong count, ulong tiles, ulong base LAST_PARAMETERS) {
    all_streams streams;
    streams.Input = (global const InputRecord_packed*)(Input_buffer + Input_offset);
    streams.Output = (global OutputRecord_packed*)(Output_buffer + Output_offset);
#if TILE_SIZE > 0
    local uint4 quads[TILE_SIZE];
    if (get_group_id(0) < tiles) {
        transform_tile(streams, (ulong)get_group_id(0) * TILE_RECORDS, (local u32*)quads, base LAST_ARGUMENTS);
    } else {
        const ulong i = tiles * (TILE_RECORDS - GROUP) + get_global_id(0);
        if (i < count) transform_record(streams, i, base LAST_ARGUMENTS);
    }
#elif BUNDLE > 1
    const ulong first = (ulong)get_global_id(0) * BUNDLE;
    transform_run(streams, first, MIN(first + BUNDLE, count), base LAST_ARGUMENTS);
#else
    if (get_global_id(0) < count) transform_record(streams, get_global_id(0), base LAST_ARGUMENTS);
#endif
}
