// Skinning, one vertex to a work-item. The host generates accessors for cm_indices, cm_weights, cm_joint and
// cm_posed, and defines CM_FOUR_FLOATS(vector), which pads with zeros.

CM_INLINE void cm_add_joint(cm_posed* cm_sum, float3 cm_p, float cm_index, float cm_weight, global const cm_joint_packed* cm_joints, uint cm_joint_count) {
    if (cm_weight == 0) return;  // an unused slot may name any joint
    if (!(cm_index >= 0 && cm_index < cm_joint_count)) {
        cm_sum->weight = -1e30f;  // no other weights make up for this, so the vertex stays unusable
        return;
    }
    const cm_joint cm_by = cm_joint_load(cm_joints, (uint)cm_index);
    cm_sum->position += cm_weight * (cm_by.cm_columns[0] * cm_p.x + cm_by.cm_columns[1] * cm_p.y + cm_by.cm_columns[2] * cm_p.z + cm_by.cm_columns[3]);
    cm_sum->weight += cm_weight;
    cm_sum->facing += cm_weight * cm_by.cm_facing;
}

// Adds one set of up to four joints to the sums in `out`. The last set divides by the sum of the weights.
kernel void cm_add_influences(global const uchar* cm_index_buffer, ulong cm_index_offset, uint cm_index_stride,
                              global const uchar* cm_weight_buffer, ulong cm_weight_offset, uint cm_weight_stride,
                              global const cm_joint_packed* cm_joints, uint cm_joint_count, uint cm_is_first, uint cm_is_last,
                              global const cm_posed_packed* cm_unskinned, global cm_posed_packed* cm_out, ulong cm_count) {
    const size_t cm_i = get_global_id(0);
    if (cm_i >= cm_count) return;
    const float4 cm_index = CM_FOUR_FLOATS(cm_indices_get_all((global const cm_indices_packed*)(cm_index_buffer + cm_index_offset + (ulong)cm_i * cm_index_stride), 0));
    const float4 cm_weight = CM_FOUR_FLOATS(cm_weights_get_all((global const cm_weights_packed*)(cm_weight_buffer + cm_weight_offset + (ulong)cm_i * cm_weight_stride), 0));
    const float3 cm_p = cm_posed_get_position(cm_unskinned, cm_i);
    cm_posed cm_sum = {(float3)(0.0f), cm_posed_get_materialIndex(cm_unskinned, cm_i), 0.0f, 0.0f};
    if (!cm_is_first) cm_sum = cm_posed_load(cm_out, cm_i);
    cm_add_joint(&cm_sum, cm_p, cm_index.x, cm_weight.x, cm_joints, cm_joint_count);
    cm_add_joint(&cm_sum, cm_p, cm_index.y, cm_weight.y, cm_joints, cm_joint_count);
    cm_add_joint(&cm_sum, cm_p, cm_index.z, cm_weight.z, cm_joints, cm_joint_count);
    cm_add_joint(&cm_sum, cm_p, cm_index.w, cm_weight.w, cm_joints, cm_joint_count);
    if (cm_is_last && cm_sum.weight > 0) cm_sum.position /= cm_sum.weight;
    cm_posed_store(cm_out, cm_i, cm_sum);
}
