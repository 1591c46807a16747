// Morphing, one vertex to a work-item. The host generates accessors for cm_vertex and cm_posed, and defines
// CM_POSITION(vertex) and CM_MATERIAL(vertex, otherwise).

kernel void cm_start_pose(global const uchar* cm_vertices, ulong cm_offset, uint cm_stride, float4 cm_pivot, uint cm_material,
                          global cm_posed_packed* cm_out, ulong cm_count) {
    const size_t cm_i = get_global_id(0);
    if (cm_i >= cm_count) return;
    global const cm_vertex_packed* cm_stored = (global const cm_vertex_packed*)(cm_vertices + cm_offset + (ulong)cm_i * cm_stride);
    const cm_posed cm_start = {CM_POSITION(cm_stored) - cm_pivot.xyz, CM_MATERIAL(cm_stored, cm_material), 1.0f, 1.0f};
    cm_posed_store(cm_out, cm_i, cm_start);
}

// Here a vertex's position is the target's offset.
kernel void cm_add_target(global const uchar* cm_target, ulong cm_offset, uint cm_stride, float cm_weight,
                          global cm_posed_packed* cm_out, ulong cm_count) {
    const size_t cm_i = get_global_id(0);
    if (cm_i >= cm_count) return;
    const float3 cm_shift = CM_POSITION((global const cm_vertex_packed*)(cm_target + cm_offset + (ulong)cm_i * cm_stride));
    cm_posed_set_position(cm_out, cm_i, cm_posed_get_position(cm_out, cm_i) + cm_weight * cm_shift);
}
