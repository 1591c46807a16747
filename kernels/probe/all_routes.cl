// One kernel for any number of types, since drivers compile each kernel on its own. A launch checks one type, and each
// work-item takes one record by one route. `records` has a run of `count` records for each route, and `lanes` likewise.
//
// A line that names a subject is repeated for each type, and one that names an argument for each that is passed by value.
// No other kernel's name may start with this one's: a simulator would charge this kernel for their local memory.
// The hint stops a compiler from vectorising across work-items, which can take most of its time.
kernel __attribute__((reqd_work_group_size(1, 1, 1), vec_type_hint(uint4))) void run_probes(
    uint type, uint count, uint run_bytes, uint record_lanes, uint routes, global uchar* records,
    constant uint4* fixed, local uint4* scratch, global uint* lanes, global append_state* states, global uint* sizes
    , ArgumentRecord_packed Argument
) {
    const uint slot = (uint)get_global_id(0) / count, i = (uint)get_global_id(0) % count;
    const uint stride = run_bytes / count;
    uint route = 0;  // the slot-th set bit of routes
    while (popcount(routes << (31 - route)) <= slot) ++route;
    global uchar* run = records + (size_t)slot * run_bytes;
    lanes += get_global_id(0) * record_lanes;
    if (get_global_id(0) != 0) sizes = 0;
    // Byte by byte: assigning a whole argument to global memory can crash a compiler.
    if (type == ArgumentNumber && route == UnpackRoute && i == 0) COPY_BYTES(global, run, private, &Argument, stride);
    if (type == SubjectNumber) Subject_route(route, i, lanes, run, (constant uchar*)fixed, scratch, stride, states + i, sizes);
}
