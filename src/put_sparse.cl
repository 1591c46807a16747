// Puts the values of a glTF sparse accessor over a copy of its base. Each work-item moves one value, as bytes,
// since none of the three ranges need be aligned.
kernel void put_sparse(global const uchar* indices, ulong index_offset, uint index_size, global const uchar* values,
                       ulong value_offset, uint value_size, global uchar* records, uint stride, ulong count) {
    const size_t k = get_global_id(0);
    if (k >= count) return;
    ulong index = 0;
    for (uint b = 0; b < index_size; ++b) index |= (ulong)indices[index_offset + k * index_size + b] << (8 * b);
    for (uint b = 0; b < value_size; ++b) records[index * stride + b] = values[value_offset + k * value_size + b];
}
