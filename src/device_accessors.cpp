#include "device_accessors.hpp"

#include <clmarshal/opencl/program/compile.hpp>

namespace clmarshal::cli {
namespace {

constexpr const char* put_sparse_source =
#include "put_sparse.inc"
    ;

}  // namespace

DeviceAccessors::DeviceAccessors(cl::CommandQueue queue, const gltf::Buffers& buffers)
    : queue_(std::move(queue)), buffers_(buffers), gpu_(device_traits(detail::device_of(queue_())).gpu) {}

DynamicStream DeviceAccessors::stream(const gltf::Accessor& accessor) {
    if (!accessor.in_place()) {
        const auto known = patched_.find(&accessor);
        return known != patched_.end() ? known->second : patched_[&accessor] = patched(accessor);
    }
    const gltf::Range& data = *accessor.data;
    const Kind kind{data.buffer, accessor.format.operator->(), accessor.stride, accessor.alignment,
                    data.offset % accessor.stride};
    auto all = in_place_.find(kind);
    if (all == in_place_.end())
        all = in_place_.emplace(kind, DynamicStream::over(buffer(data), accessor.layout(), kind.first_byte))
                  .first;
    return all->second.slice(accessor.count == 0 ? 0 : data.offset / accessor.stride, accessor.count);
}

cl_mem DeviceAccessors::buffer(const gltf::Range& range) {
    auto known = uploaded_.find(range.buffer);
    if (known == uploaded_.end()) {
        const std::span<std::byte> bytes = buffers_.whole(range.buffer);
        const Layout& layout = layout_of<std::byte>();
        known = uploaded_
                    .emplace(range.buffer, gpu_ ? DynamicStream(queue_, layout, bytes)
                                                : DynamicStream::borrow(queue_, layout, bytes))
                    .first;
    }
    return known->second.buffer()();
}

DynamicStream DeviceAccessors::patched(const gltf::Accessor& accessor) {
    DynamicStream copy(queue_, accessor.layout(), accessor.count);
    if (accessor.data)
        detail::enqueue_copy(queue_(), buffer(*accessor.data), accessor.data->offset, copy.buffer()(), 0,
                             accessor.data->size);
    if (!accessor.sparse) return copy;
    const gltf::Sparse& sparse = *accessor.sparse;
    if (put_sparse_() == nullptr)
        put_sparse_ =
            detail::make_kernel(detail::compile(copy.context(), put_sparse_source, ""), "put_sparse");
    constexpr std::size_t group = 32;
    detail::Launch(put_sparse_)
        .buffer(buffer(sparse.indices))
        .u64(sparse.indices.offset)
        .u32(sparse.index_size)
        .buffer(buffer(sparse.values))
        .u64(sparse.values.offset)
        .u32(accessor.format->size)
        .buffer(copy.buffer()())
        .u32(accessor.stride)
        .u64(sparse.count)
        .enqueue(queue_(), detail::divide_up(sparse.count, group), group);
    return copy;
}

}  // namespace clmarshal::cli
