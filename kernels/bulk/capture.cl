// Triangle capture: indices and vertices in, world-space triangles out. The host generates accessors for Vertex,
// Triangle, CaptureJob and the index types. It defines POSITION, MATERIAL, USABLE and MIRRORED on a vertex, and the
// shape: GROUP work-items that each take BUNDLE triangles.

enum { LIST, STRIP, FAN };

INLINE uint index_at(global const uchar* indices, uint bytes, ulong k) {
    if (bytes == 4) return uint32_load((global const uint32_packed*)indices, k);
    if (bytes == 2) return uint16_load((global const uint16_packed*)indices, k);
    if (bytes == 1) return uint8_load((global const uint8_packed*)indices, k);
    return (uint)k;
}

// The vertices of the job's triangle `number`, in glTF's order for strips and fans.
INLINE uint3 corners_of(global const uchar* indices, const CaptureJob* job, ulong number) {
    const ulong t = job->first + number;
    ulong a = 3 * t, b = a + 1, c = a + 2;
    if (job->topology == STRIP) a = t, b = t + 1 + t % 2, c = t + 2 - t % 2;
    if (job->topology == FAN) a = t + 1, b = t + 2, c = 0;
    return (uint3)(index_at(indices, job->index_bytes, a), index_at(indices, job->index_bytes, b), index_at(indices, job->index_bytes, c));
}

INLINE global const Vertex_packed* vertex_at(global const uchar* vertices, const CaptureJob* job, uint k) {
    return (global const Vertex_packed*)(vertices + (ulong)k * job->vertex_stride);
}

INLINE bool is_sound(global const uchar* vertices, const CaptureJob* job, uint3 corners) {
    return MAX(corners.x, MAX(corners.y, corners.z)) < job->vertex_count && USABLE(vertex_at(vertices, job, corners.x)) &&
           USABLE(vertex_at(vertices, job, corners.y)) && USABLE(vertex_at(vertices, job, corners.z));
}

// The triangle as it is stored.
INLINE Triangle fetch(global const uchar* vertices, const CaptureJob* job, uint3 corners) {
    global const Vertex_packed* leading = vertex_at(vertices, job, corners.x);
    const bool swap = (job->mirrored != 0) != MIRRORED(leading);
    Triangle triangle;
    triangle.a = POSITION(leading);
    triangle.b = POSITION(vertex_at(vertices, job, swap ? corners.z : corners.y));
    triangle.c = POSITION(vertex_at(vertices, job, swap ? corners.y : corners.z));
    triangle.material = MATERIAL(leading, job->material);
    return triangle;
}

INLINE float3 moved(float3 p, const CaptureJob* job) {
    p -= job->pivot;
    return job->world[0] * p.x + job->world[1] * p.y + job->world[2] * p.z + job->world[3];
}

INLINE Triangle to_world(Triangle triangle, const CaptureJob* job) {
    triangle.a = moved(triangle.a, job);
    triangle.b = moved(triangle.b, job);
    triangle.c = moved(triangle.c, job);
    return triangle;
}

// Each form does the job's triangles from `part` * GROUP * BUNDLE on. It appends, or with job->in_order writes
// triangle t to slot t, and zeros for a rejected one.
#if CLMARSHAL_STAGED && BUNDLE == 1
INLINE void capture_triangles(const CaptureJob* job, ulong part, global const uchar* restrict indices, global const uchar* restrict vertices,
                              global Triangle_packed* restrict out, global append_state* state, local Triangle_tile* tile) {
    const ulong number = part * GROUP + get_local_id(0);
    Triangle triangle = {0};
    bool keep = false;
    if (number < job->count) {
        const uint3 corners = corners_of(indices, job, number);
        keep = is_sound(vertices, job, corners);
        if (keep) {
            triangle = fetch(vertices, job, corners);
        } else {
            tally(state->rejected, 1);
        }
    }
    // The atomic that reserves the slots is answered while the vertices are still on their way.
    const uint3 slots = reserve_run(state, keep && !job->in_order, &tile->notes);
    if (keep) triangle = to_world(triangle, job);
    const ulong first = job->in_order ? part * GROUP : slots.y;
    const uint run = job->in_order ? (uint)MIN(job->count - first, GROUP) : slots.z;
    Triangle_store_run(out + first, run, job->in_order ? (uint)get_local_id(0) : slots.x, triangle, tile);
}
#else
INLINE void capture_triangles(const CaptureJob* job, ulong part, global const uchar* restrict indices, global const uchar* restrict vertices,
                              global Triangle_packed* restrict out, global append_state* state, local Triangle_tile* tile) {
    // The indices are checked first, so that one atomic reserves the slots of the whole run.
    const ulong first = (part * GROUP + get_local_id(0)) * BUNDLE;
    if (first >= job->count) return;
    const uint run = (uint)MIN(job->count - first, BUNDLE);
    uint3 corners[BUNDLE];
    uint sound = 0;
    for (uint k = 0; k < run; ++k) {
        corners[k] = corners_of(indices, job, first + k);
        sound += is_sound(vertices, job, corners[k]);
    }
    if (sound < run) tally(state->rejected, run - sound);
    ulong slot = first, end = first + run;
    if (!job->in_order) {
        const uint2 slots = reserve(state, sound);
        slot = slots.x, end = slot + slots.y;
    }
    for (uint k = 0; slot < end; ++k) {
        if (sound == run || is_sound(vertices, job, corners[k])) {
            Triangle_store(out, slot++, to_world(fetch(vertices, job, corners[k]), job));
        } else if (job->in_order) {
            Triangle_store(out, slot++, (Triangle){0});
        }
    }
}
#endif

INLINE void capture_part(const CaptureJob job, ulong part, global const uchar* indices, global const uchar* vertices,
                         global uchar* out, global append_state* state, local Triangle_tile* tile) {
    capture_triangles(&job, part, indices + job.index_offset, vertices + job.vertex_offset,
                      (global Triangle_packed*)(out + job.out_offset), state, tile);
}

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void capture_one(
    CaptureJob_packed job, global const uchar* restrict indices, global const uchar* restrict vertices,
    global uchar* restrict out, global append_state* state) {
    local Triangle_tile tile;
    capture_part(CaptureJob_unpack(job), get_group_id(0), indices, vertices, out, state, &tile);
}

// For many small draws: each work-group has a job of its own, of one part.
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void capture_many(
    global const CaptureJob_packed* restrict jobs, global const uchar* restrict indices, global const uchar* restrict vertices,
    global uchar* restrict out, global append_state* state) {
    local Triangle_tile tile;
    capture_part(CaptureJob_load(jobs, get_group_id(0)), 0, indices, vertices, out, state, &tile);
}
