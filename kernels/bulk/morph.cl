// Morphing, one vertex to a work-item. The host generates accessors for Vertex and PosedVertex, and defines
// POSITION(vertex) and MATERIAL(vertex, otherwise).

kernel void start_pose(global const uchar* vertices, ulong offset, uint stride, float4 pivot, uint material,
                       global PosedVertex_packed* out, ulong count) {
    const size_t i = get_global_id(0);
    if (i >= count) return;
    global const Vertex_packed* vertex = (global const Vertex_packed*)(vertices + offset + (ulong)i * stride);
    const PosedVertex start = {POSITION(vertex) - pivot.xyz, MATERIAL(vertex, material), 1.0f, 1.0f};
    PosedVertex_store(out, i, start);
}

// Here a vertex's position is the target's offset.
kernel void add_target(global const uchar* target, ulong offset, uint stride, float weight, global PosedVertex_packed* out, ulong count) {
    const size_t i = get_global_id(0);
    if (i >= count) return;
    const float3 shift = POSITION((global const Vertex_packed*)(target + offset + (ulong)i * stride));
    PosedVertex_set_position(out, i, PosedVertex_get_position(out, i) + weight * shift);
}
