#include "device_accessors.hpp"

namespace clmarshal::cli {
namespace {

constexpr const char* put_sparse_source =
#include "put_sparse.inc"
    ;

}  // namespace

DeviceAccessors::DeviceAccessors(cl::CommandQueue queue, const gltf::Buffers& buffers)
    : queue_(std::move(queue)),
      buffers_(buffers),
      gpu_(device_traits(queue_.getInfo<CL_QUEUE_DEVICE>()).gpu) {}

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
        all = in_place_
                  .emplace(kind, DynamicStream::over(bytes(data).underlying_buffer(), accessor.layout(),
                                                     kind.first_byte))
                  .first;
    return all->second.slice(accessor.count == 0 ? 0 : data.offset / accessor.stride, accessor.count);
}

Stream<std::byte> DeviceAccessors::bytes(const gltf::Range& range) {
    auto known = uploaded_.find(range.buffer);
    if (known == uploaded_.end()) {
        const std::span<std::byte> whole = buffers_.whole(range.buffer);
        known = uploaded_
                    .emplace(range.buffer, gpu_ ? Stream<std::byte>(queue_, whole)
                                                : Stream<std::byte>::borrow(queue_, whole))
                    .first;
    }
    return known->second.slice(range.offset, range.size);
}

DynamicStream DeviceAccessors::patched(const gltf::Accessor& accessor) {
    DynamicStream copy(queue_, accessor.layout(), accessor.count);
    if (accessor.data)
        bytes(*accessor.data).copy_to(queue_, Stream<std::byte>::over(copy.buffer(), 0, accessor.data->size));
    if (!accessor.sparse) return copy;
    const gltf::Sparse& sparse = *accessor.sparse;
    if (put_sparse_() == nullptr)
        put_sparse_ = cl::Kernel(build<std::byte>(copy.context(), put_sparse_source), "put_sparse");
    // One size of group, since some drivers compile a kernel again for each.
    constexpr std::size_t group = 32;
    launch(queue_, put_sparse_, Grid(util::round_up(sparse.count, group)).in_groups_of(group),
           with_offset(bytes(sparse.indices)), static_cast<cl_uint>(sparse.index_size),
           with_offset(bytes(sparse.values)), accessor.format->size, copy.buffer(),
           static_cast<cl_uint>(accessor.stride), cl_ulong{sparse.count});
    return copy;
}

}  // namespace clmarshal::cli
