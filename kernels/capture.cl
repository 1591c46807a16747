// Triangle capture: indices and vertices in, world-space triangles out. The host generates accessors for
// cm_vertex, cm_triangle, cm_capture_job and the index types. It defines CM_POSITION, CM_MATERIAL, CM_USABLE and
// CM_MIRRORED on a vertex, and the shape: CM_GROUP work-items that each take CM_BUNDLE triangles.
enum { CM_LIST, CM_STRIP, CM_FAN };

CM_INLINE uint cm_index(global const uchar* cm_indices, uint cm_bytes, ulong cm_k) {
    if (cm_bytes == 4) return uint32_load((global const uint32_packed*)cm_indices, cm_k);
    if (cm_bytes == 2) return uint16_load((global const uint16_packed*)cm_indices, cm_k);
    if (cm_bytes == 1) return uint8_load((global const uint8_packed*)cm_indices, cm_k);
    return (uint)cm_k;
}

// The vertices of triangle t, in glTF's order for strips and fans.
CM_INLINE uint3 cm_corners(global const uchar* cm_indices, uint cm_bytes, uint cm_topology, ulong cm_t) {
    ulong cm_a = 3 * cm_t, cm_b = cm_a + 1, cm_c = cm_a + 2;
    if (cm_topology == CM_STRIP) cm_a = cm_t, cm_b = cm_t + 1 + cm_t % 2, cm_c = cm_t + 2 - cm_t % 2;
    if (cm_topology == CM_FAN) cm_a = cm_t + 1, cm_b = cm_t + 2, cm_c = 0;
    return (uint3)(cm_index(cm_indices, cm_bytes, cm_a), cm_index(cm_indices, cm_bytes, cm_b), cm_index(cm_indices, cm_bytes, cm_c));
}

CM_INLINE global const cm_vertex_packed* cm_find_vertex(global const uchar* cm_vertices, const cm_capture_job* cm_job, uint cm_k) {
    return (global const cm_vertex_packed*)(cm_vertices + (ulong)cm_k * cm_job->cm_vertex_stride);
}

CM_INLINE bool cm_is_sound(global const uchar* cm_vertices, const cm_capture_job* cm_job, uint3 cm_corner) {
    return CM_MAX(cm_corner.x, CM_MAX(cm_corner.y, cm_corner.z)) < cm_job->cm_vertex_count &&
           CM_USABLE(cm_find_vertex(cm_vertices, cm_job, cm_corner.x)) && CM_USABLE(cm_find_vertex(cm_vertices, cm_job, cm_corner.y)) &&
           CM_USABLE(cm_find_vertex(cm_vertices, cm_job, cm_corner.z));
}

// The triangle as it is stored.
CM_INLINE cm_triangle cm_fetch(global const uchar* cm_vertices, const cm_capture_job* cm_job, uint3 cm_corner) {
    global const cm_vertex_packed* cm_leading = cm_find_vertex(cm_vertices, cm_job, cm_corner.x);
    const bool cm_swap = (cm_job->cm_mirrored != 0) != CM_MIRRORED(cm_leading);
    cm_triangle cm_result;
    cm_result.a = CM_POSITION(cm_leading);
    cm_result.b = CM_POSITION(cm_find_vertex(cm_vertices, cm_job, cm_swap ? cm_corner.z : cm_corner.y));
    cm_result.c = CM_POSITION(cm_find_vertex(cm_vertices, cm_job, cm_swap ? cm_corner.y : cm_corner.z));
    cm_result.material = CM_MATERIAL(cm_leading, cm_job->cm_material);
    return cm_result;
}

CM_INLINE float3 cm_move(float3 cm_p, const cm_capture_job* cm_job) {
    cm_p -= cm_job->cm_pivot;
    return cm_job->cm_world[0] * cm_p.x + cm_job->cm_world[1] * cm_p.y + cm_job->cm_world[2] * cm_p.z + cm_job->cm_world[3];
}

CM_INLINE cm_triangle cm_to_world(cm_triangle cm_stored, const cm_capture_job* cm_job) {
    cm_stored.a = cm_move(cm_stored.a, cm_job);
    cm_stored.b = cm_move(cm_stored.b, cm_job);
    cm_stored.c = cm_move(cm_stored.c, cm_job);
    return cm_stored;
}

// Does the job's triangles from `part` * CM_GROUP * CM_BUNDLE on. It appends, or with job.in_order writes triangle t
// to slot t, and zeros for a rejected one.
CM_INLINE void cm_capture_part(const cm_capture_job cm_job, ulong cm_part, global const uchar* restrict cm_indices, global const uchar* restrict cm_vertices,
                               global uchar* restrict cm_out_buffer, global cm_append_state* cm_state, local cm_triangle_tile* cm_tile) {
    const ulong cm_item = cm_part * CM_GROUP + get_local_id(0);
    global cm_triangle_packed* cm_out = (global cm_triangle_packed*)(cm_out_buffer + cm_job.cm_out_offset);
    cm_indices += cm_job.cm_index_offset;
    cm_vertices += cm_job.cm_vertex_offset;
#if CLMARSHAL_STAGED && CM_BUNDLE == 1
    cm_triangle cm_result = {0};
    bool cm_keep = false;
    if (cm_item < cm_job.cm_count) {
        const uint3 cm_corner = cm_corners(cm_indices, cm_job.cm_index_bytes, cm_job.cm_topology, cm_job.cm_first + cm_item);
        cm_keep = cm_is_sound(cm_vertices, &cm_job, cm_corner);
        if (cm_keep) {
            cm_result = cm_fetch(cm_vertices, &cm_job, cm_corner);
        } else {
            cm_tally(cm_state->cm_rejected, 1);
        }
    }
    // The atomic that reserves the slots is answered while the vertices are still on their way.
    const uint3 cm_slots = cm_reserve_run(cm_state, cm_keep && !cm_job.cm_in_order, &cm_tile->cm_notes);
    if (cm_keep) cm_result = cm_to_world(cm_result, &cm_job);
    const ulong cm_first = cm_job.cm_in_order ? cm_part * CM_GROUP : cm_slots.y;
    const uint cm_run = cm_job.cm_in_order ? (uint)CM_MIN(cm_job.cm_count - cm_first, CM_GROUP) : cm_slots.z;
    const uint cm_rank = cm_job.cm_in_order ? (uint)get_local_id(0) : cm_slots.x;
    cm_triangle_store_run(cm_out + cm_first, cm_run, cm_rank, cm_result, cm_tile);
#else
    // The indices are checked first, so that one atomic reserves the slots of the whole run.
    const ulong cm_first = cm_item * CM_BUNDLE;
    if (cm_first >= cm_job.cm_count) return;
    const uint cm_run = (uint)CM_MIN(cm_job.cm_count - cm_first, CM_BUNDLE);
    uint3 cm_corner[CM_BUNDLE];
    uint cm_valid = 0;
    for (uint cm_k = 0; cm_k < cm_run; ++cm_k) {
        cm_corner[cm_k] = cm_corners(cm_indices, cm_job.cm_index_bytes, cm_job.cm_topology, cm_job.cm_first + cm_first + cm_k);
        cm_valid += cm_is_sound(cm_vertices, &cm_job, cm_corner[cm_k]);
    }
    if (cm_valid < cm_run) cm_tally(cm_state->cm_rejected, cm_run - cm_valid);
    ulong cm_slot = cm_first, cm_end = cm_first + cm_run;
    if (!cm_job.cm_in_order) {
        const uint2 cm_slots = cm_reserve(cm_state, cm_valid);
        cm_slot = cm_slots.x, cm_end = cm_slot + cm_slots.y;
    }
    for (uint cm_k = 0; cm_slot < cm_end; ++cm_k) {
        if (cm_valid == cm_run || cm_is_sound(cm_vertices, &cm_job, cm_corner[cm_k])) {
            cm_triangle_store(cm_out, cm_slot++, cm_to_world(cm_fetch(cm_vertices, &cm_job, cm_corner[cm_k]), &cm_job));
        } else if (cm_job.cm_in_order) {
            cm_triangle_store(cm_out, cm_slot++, (cm_triangle){0});
        }
    }
#endif
}

kernel __attribute__((reqd_work_group_size(CM_GROUP, 1, 1))) void cm_capture_one(
    cm_capture_job_packed cm_job, global const uchar* restrict cm_indices, global const uchar* restrict cm_vertices,
    global uchar* restrict cm_out_buffer, global cm_append_state* cm_state) {
    local cm_triangle_tile cm_tile;
    cm_capture_part(cm_capture_job_unpack(cm_job), get_group_id(0), cm_indices, cm_vertices, cm_out_buffer, cm_state, &cm_tile);
}

// For many small draws: each work-group has a job of its own, of one part.
kernel __attribute__((reqd_work_group_size(CM_GROUP, 1, 1))) void cm_capture_many(
    global const cm_capture_job_packed* restrict cm_jobs, global const uchar* restrict cm_indices, global const uchar* restrict cm_vertices,
    global uchar* restrict cm_out_buffer, global cm_append_state* cm_state) {
    local cm_triangle_tile cm_tile;
    cm_capture_part(cm_capture_job_load(cm_jobs, get_group_id(0)), 0, cm_indices, cm_vertices, cm_out_buffer, cm_state, &cm_tile);
}
