// Skinning, one vertex to a work-item. The host generates accessors for Indices, Weights, Joint and PosedVertex, and
// defines FOUR_FLOATS(vector), which pads with zeros.

// No other weights make up for this one, so its vertex stays unusable.
#define BAD_JOINT_WEIGHT -1e30f

INLINE void add_joint(PosedVertex* sum, float3 p, float index, float weight, global const Joint_packed* joints, uint joint_count) {
    if (weight == 0) return;  // an unused slot may name any joint
    if (!(index >= 0 && index < joint_count)) {
        sum->weight = BAD_JOINT_WEIGHT;
        return;
    }
    const Joint joint = Joint_load(joints, (uint)index);
    sum->position += weight * (joint.columns[0] * p.x + joint.columns[1] * p.y + joint.columns[2] * p.z + joint.columns[3]);
    sum->weight += weight;
    sum->facing += weight * joint.facing;
}

// Adds one set of up to four joints to the sums in `out`. The last set divides by the sum of the weights.
kernel void add_influences(global const uchar* index_buffer, ulong index_offset, uint index_stride,
                           global const uchar* weight_buffer, ulong weight_offset, uint weight_stride,
                           global const Joint_packed* joints, uint joint_count, uint is_first, uint is_last,
                           global const PosedVertex_packed* unskinned, global PosedVertex_packed* out, ulong count) {
    const size_t i = get_global_id(0);
    if (i >= count) return;
    const float4 index = FOUR_FLOATS(Indices_get_all((global const Indices_packed*)(index_buffer + index_offset + (ulong)i * index_stride), 0));
    const float4 weight = FOUR_FLOATS(Weights_get_all((global const Weights_packed*)(weight_buffer + weight_offset + (ulong)i * weight_stride), 0));
    const float3 p = PosedVertex_get_position(unskinned, i);
    PosedVertex sum = {(float3)(0.0f), PosedVertex_get_materialIndex(unskinned, i), 0.0f, 0.0f};
    if (!is_first) sum = PosedVertex_load(out, i);
    add_joint(&sum, p, index.x, weight.x, joints, joint_count);
    add_joint(&sum, p, index.y, weight.y, joints, joint_count);
    add_joint(&sum, p, index.z, weight.z, joints, joint_count);
    add_joint(&sum, p, index.w, weight.w, joints, joint_count);
    if (is_last && sum.weight > 0) sum.position /= sum.weight;
    PosedVertex_store(out, i, sum);
}
