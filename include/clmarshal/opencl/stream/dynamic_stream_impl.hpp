// Allocating, checking and moving the records of a stream.
#pragma once

#include "dynamic_stream.hpp"
#include "fill.hpp"
#include "kernel_memory.hpp"
#include "upload.hpp"

namespace clmarshal {

CLMARSHAL_FUNCTION DynamicStream::DynamicStream(QueueRef queue, const Layout& layout, std::size_t count)
    : DynamicStream(detail::context_of(queue), layout) {
    allocate(count, layout.bytes_for(count) == 0 ? 0 : count * layout.stride);
    if (bytes_ == 0) return;
    detail::enqueue_fill(queue, buffer_(), 0, bytes_, std::array{std::byte{0}});
    detail::check(clFinish(queue), detail::text("Allocating $0 bytes", bytes_));
}

CLMARSHAL_FUNCTION DynamicStream::DynamicStream(QueueRef queue, const Layout& layout,
                                                std::span<const std::byte> bytes)
    : DynamicStream(detail::context_of(queue), layout) {
    allocate(layout.whole_records_in(bytes.size()), bytes.size());
    uploader_->write(queue, buffer_(), 0, bytes);
}

CLMARSHAL_FUNCTION DynamicStream DynamicStream::over(BufferRef buffer, const Layout& layout,
                                                     std::size_t byte_offset,
                                                     std::optional<std::size_t> count) {
    DynamicStream stream(detail::memory_value<cl_context>(buffer, CL_MEM_CONTEXT), layout);
    std::tie(stream.count_, stream.bytes_) = detail::fit_records(
        layout, detail::memory_value<std::size_t>(buffer, CL_MEM_SIZE), byte_offset, count);
    stream.attach(buffer.retain(), byte_offset);
    return stream;
}

CLMARSHAL_FUNCTION DynamicStream DynamicStream::borrow(QueueRef queue, const Layout& layout,
                                                       std::span<std::byte> memory) {
    DynamicStream stream(detail::context_of(queue), layout);
    stream.allocate(layout.whole_records_in(memory.size()), memory.size(),
                    memory.empty() ? nullptr : memory.data());
    if (!memory.empty())
        stream.loan_ = std::make_shared<const detail::Loan>(queue.retain(), stream.buffer_, memory.size());
    return stream;
}

CLMARSHAL_FUNCTION DynamicStream DynamicStream::slice(std::size_t first, std::size_t count) const {
    check_range(first, count);
    DynamicStream part = *this;
    const std::size_t skipped =
        std::min(first * layout_->stride, count == 0 ? bytes_ / layout_->stride * layout_->stride : bytes_);
    part.count_ = count;
    part.bytes_ = std::min(count * layout_->stride, bytes_ - skipped);
    part.offset_ += skipped;
    part.place_.address += skipped;
    return part;
}

CLMARSHAL_FUNCTION void DynamicStream::read_bytes(QueueRef queue, std::span<std::byte> into,
                                                  std::size_t first) const {
    const DynamicStream part = transfer_range(queue, into.size(), first);
    detail::read_buffer(queue, buffer_(), part.offset_, into.first(std::min(into.size(), part.bytes_)));
}

CLMARSHAL_FUNCTION void DynamicStream::write_bytes(QueueRef queue, std::span<const std::byte> bytes,
                                                   std::size_t first) const {
    const DynamicStream part = transfer_range(queue, bytes.size(), first);
    if (!bytes.empty())
        uploader_->write(queue, buffer_(), part.offset_, bytes.first(std::min(bytes.size(), part.bytes_)));
}

CLMARSHAL_FUNCTION cl::Event DynamicStream::fill_bytes(QueueRef queue,
                                                       std::span<const std::byte> record) const {
    require_queue(queue);
    if (record.size() != layout_->stride)
        detail::fail("$0: one record has $1 bytes, not $2.", layout_->name, layout_->stride, record.size());
    detail::enqueue_fill(queue, buffer_(), offset_, bytes_, record);
    return detail::marker(queue);
}

CLMARSHAL_FUNCTION cl::Event DynamicStream::copy_to(QueueRef queue, const DynamicStream& other) const {
    require_queue(queue);
    other.require_layout(context_, *layout_, fingerprint_, "The destination");
    if (other.count_ != count_) {
        detail::fail("$0: the source has $1 records and the destination $2. Use slice() to copy a part.",
                     layout_->name, count_, other.count_);
    }
    if (overlaps(other))
        detail::fail("$0: the destination overlaps the source. Use another buffer.", layout_->name);
    detail::enqueue_copy(queue, buffer_(), offset_, other.buffer_(), other.offset_,
                         std::min(bytes_, other.bytes_));
    return detail::marker(queue);
}

CLMARSHAL_FUNCTION DynamicStream DynamicStream::clone(QueueRef queue) const {
    if (context_ == nullptr) return *this;
    DynamicStream copy(context_, *layout_);
    copy.allocate(count_, bytes_);
    Transfer(copy_to(queue, copy)).wait();
    return copy;
}

CLMARSHAL_FUNCTION void DynamicStream::require_context(cl_context context, std::string_view role) const {
    if (context_ == nullptr)
        detail::fail("$0 is default-constructed, and has no buffer. Assign a stream to it first.", role);
    if (context != context_) detail::fail("$0 ($1) belongs to another OpenCL context.", role, layout_->name);
}

CLMARSHAL_FUNCTION DynamicStream::DynamicStream(cl_context context, const Layout& layout)
    : context_(context), uploader_(detail::Uploader::of(context)) {
    validate(layout);
    layout_ = std::make_shared<const Layout>(layout);
    fingerprint_ = fingerprint_of(layout);
}

CLMARSHAL_FUNCTION void DynamicStream::allocate(std::size_t count, std::size_t bytes, std::byte* host) {
    const DeviceTraits& traits = uploader_->traits();
    const std::size_t most = std::min(traits.max_allocation, detail::low_bits(traits.address_bits));
    if (bytes > most) {
        detail::fail(
            "$0: $1 records take $2 bytes, and $3 allocates at most $4 at once. Transform and Filter "
            "take host spans of any length.",
            layout_->name, count, bytes, detail::quote(traits.name), most);
    }
    count_ = count;
    bytes_ = bytes;
    sweeper_ = std::make_shared<const detail::ForgetsReleasedKernels>();
    // OpenCL has no empty buffers.
    attach(detail::make_buffer(context_, std::max<std::size_t>(bytes, 1),
                               host != nullptr ? CL_MEM_USE_HOST_PTR : CL_MEM_READ_WRITE, host),
           0);
}

CLMARSHAL_FUNCTION void DynamicStream::attach(cl::Buffer buffer, std::size_t offset) {
    buffer_ = std::move(buffer);
    offset_ = offset;
    auto* parent = detail::memory_value<cl_mem>(buffer_(), CL_MEM_ASSOCIATED_MEMOBJECT);
    place_ = {parent != nullptr ? parent : buffer_(),
              detail::memory_value<std::size_t>(buffer_(), CL_MEM_OFFSET) + offset,
              detail::memory_value<cl_mem_flags>(buffer_(), CL_MEM_FLAGS)};
    if ((detail::memory_value<cl_mem_flags>(place_.memory, CL_MEM_FLAGS) & CL_MEM_USE_HOST_PTR) != 0) {
        place_.address +=
            reinterpret_cast<std::uintptr_t>(detail::memory_value<void*>(place_.memory, CL_MEM_HOST_PTR));
        place_.memory = nullptr;
    }
    require_alignment(layout_->alignment);
}

CLMARSHAL_FUNCTION void DynamicStream::require_alignment(std::size_t alignment) const {
    const std::size_t actual = alignment_up_to(alignment);
    if (actual < alignment) {
        detail::fail(
            "$0 is aligned to $1 bytes, but these records, at byte $2 of their buffer, only to $3. Move "
            "them, or use a Layout whose alignment is $3.",
            layout_->name, alignment, offset_, actual);
    }
}

CLMARSHAL_FUNCTION void DynamicStream::check_range(std::size_t first, std::size_t count) const {
    if (first > count_ || count > count_ - first) {
        detail::fail("$0: $1 records from record $2 do not fit in a stream of $3.", layout_->name, count,
                     first, count_);
    }
}

CLMARSHAL_FUNCTION void DynamicStream::require_layout(cl_context context, const Layout& expected,
                                                      std::uint64_t fingerprint,
                                                      std::string_view role) const {
    require_context(context, role);
    if (fingerprint != fingerprint_) {
        detail::fail("$0 holds $1 records of $2 bytes, where $3 records of $4 bytes are needed$5.", role,
                     layout_->name, layout_->stride, expected.name, expected.stride,
                     layout_->name == expected.name ? ": the two layouts differ" : "");
    }
}

CLMARSHAL_FUNCTION DynamicStream DynamicStream::transfer_range(cl_command_queue queue, std::size_t bytes,
                                                               std::size_t first) const {
    if (context_ == nullptr && bytes == 0) return slice(first, 0);
    require_queue(queue);
    return slice(first, layout_->whole_records_in(bytes));
}

}  // namespace clmarshal
