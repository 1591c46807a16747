// Streams: records of one layout in a device buffer. Copies of a stream share that buffer.
#pragma once

#include <optional>

#include "../layout/validate.hpp"
#include "mapping.hpp"
#include "upload.hpp"

namespace clmarshal {

namespace detail {

/// The records, and their bytes, that lie from `offset` in a buffer of `size` bytes: `count`, or all that
/// fit.
inline std::pair<std::size_t, std::size_t> fit_records(const Layout& layout, std::size_t size,
                                                       std::size_t offset, std::optional<std::size_t> count) {
    if (offset > size) fail("$0: byte $1 is outside a buffer of $2 bytes.", layout.name, offset, size);
    const std::size_t records = count.value_or(layout.records_in(size - offset));
    if (layout.bytes_for(records) > size - offset) {
        fail("$0: $1 records need $2 bytes, but the buffer has $3 from byte $4.", layout.name, records,
             layout.bytes_for(records), size - offset, offset);
    }
    return {records, std::min(records * layout.stride, size - offset)};
}

}  // namespace detail

/// A stream whose layout is a run-time value.
class DynamicStream {
public:
    /// `count` zeroed records.
    DynamicStream(QueueRef queue, const Layout& layout, std::size_t count)
        : DynamicStream(detail::context_of(queue), layout) {
        allocate(count, layout.bytes_for(count) == 0 ? 0 : count * layout.stride);
        detail::fill_with_zeros(queue, buffer_(), bytes_);
    }

    /// A copy of `bytes`. The last record may end at its last field.
    DynamicStream(QueueRef queue, const Layout& layout, std::span<const std::byte> bytes)
        : DynamicStream(detail::context_of(queue), layout) {
        allocate(layout.whole_records_in(bytes.size()), bytes.size());
        uploader_->write(queue, buffer_(), 0, bytes);
    }

    /// Records in an existing buffer, from any byte that suits the layout's alignment. Without `count`, all
    /// that fit.
    static DynamicStream over(BufferRef buffer, const Layout& layout, std::size_t byte_offset = 0,
                              std::optional<std::size_t> count = {}) {
        DynamicStream stream(memory_value<cl_context>(buffer, CL_MEM_CONTEXT), layout);
        std::tie(stream.count_, stream.bytes_) =
            detail::fit_records(layout, memory_value<std::size_t>(buffer, CL_MEM_SIZE), byte_offset, count);
        stream.attach(buffer.retain(), byte_offset);
        return stream;
    }

    /// Records in your own memory, which must outlive the stream. A device that can use host memory copies
    /// nothing. While the stream lives, touch the memory only through map(). Its last copy waits for the
    /// queue when it goes, and leaves the results in the memory.
    static DynamicStream borrow(QueueRef queue, const Layout& layout, std::span<std::byte> memory) {
        DynamicStream stream(detail::context_of(queue), layout);
        stream.allocate(layout.whole_records_in(memory.size()), memory.size(),
                        memory.empty() ? nullptr : memory.data());
        if (!memory.empty())
            stream.loan_ =
                std::make_shared<const detail::Loan>(queue.retain(), stream.buffer_, memory.size());
        return stream;
    }

    const Layout& layout() const { return *layout_; }
    std::size_t size() const { return count_; }
    std::size_t size_bytes() const { return bytes_; }
    std::size_t byte_offset() const { return offset_; }

    /// The buffer, for a stream that starts at its first byte. Any other throws, so that no offset is lost.
    const cl::Buffer& buffer() const {
        if (offset_ != 0) {
            detail::fail(
                "$0: this stream starts at byte $1 of its buffer, and a plain buffer argument would lose "
                "that. Bind it with clmarshal::with_offset(), and find it in the kernel with $0_at().",
                layout_->name, offset_);
        }
        return buffer_;
    }
    /// The buffer in which the records start at byte_offset().
    const cl::Buffer& underlying_buffer() const { return buffer_; }

    /// Records `first` to `first + count`, in the same buffer.
    DynamicStream slice(std::size_t first, std::size_t count) const {
        check_range(first, count);
        DynamicStream part = *this;
        const std::size_t skipped = std::min(
            first * layout_->stride, count == 0 ? bytes_ / layout_->stride * layout_->stride : bytes_);
        part.count_ = count;
        part.bytes_ = std::min(count * layout_->stride, bytes_ - skipped);
        part.offset_ += skipped;
        part.place_.address += skipped;
        return part;
    }

    /// Reads whole records, from record `first` on. Returns when they have arrived.
    void read_bytes(QueueRef queue, std::span<std::byte> into, std::size_t first = 0) const {
        const DynamicStream part = transfer_range(queue, into.size(), first);
        detail::read_buffer(queue, buffer_(), part.offset_, into.first(std::min(into.size(), part.bytes_)));
    }

    std::vector<std::byte> read_bytes(QueueRef queue) const {
        std::vector<std::byte> bytes(bytes_);
        read_bytes(queue, bytes);
        return bytes;
    }

    /// Writes whole records, padding included, from record `first` on. `bytes` is free again on return.
    void write_bytes(QueueRef queue, std::span<const std::byte> bytes, std::size_t first = 0) const {
        const DynamicStream part = transfer_range(queue, bytes.size(), first);
        uploader_->write(queue, buffer_(), part.offset_, bytes.first(std::min(bytes.size(), part.bytes_)));
    }

    Mapped<std::byte> map_bytes(QueueRef queue, MapMode mode = MapMode::read_write) const {
        return map_as<std::byte>(queue, mode);
    }

    /// Throws unless this stream holds `expected` records, well enough aligned, in `context`. `fingerprint`
    /// is fingerprint_of(expected), which callers keep so that a launch compares one number.
    void require(cl_context context, const Layout& expected, std::uint64_t fingerprint,
                 std::string_view role) const {
        if (context != context_)
            detail::fail("$0 ($1) belongs to another OpenCL context.", role, layout_->name);
        if (fingerprint != fingerprint_) {
            detail::fail("$0 holds $1 records of $2 bytes, where $3 records of $4 bytes are needed$5.", role,
                         layout_->name, layout_->stride, expected.name, expected.stride,
                         layout_->name == expected.name ? ": the two layouts differ" : "");
        }
        require_alignment(expected.alignment);
    }

    static std::uint64_t fingerprint_of(const Layout& layout) {
        return detail::hash(detail::signature(layout));
    }

    /// Where the records lie, for finding overlaps. Streams with equal `memory` compare by `address`.
    struct Place {
        cl_mem memory = nullptr;  ///< the outermost buffer, or null for host memory
        std::uintptr_t address = 0;
        cl_mem_flags flags = 0;
    };
    const Place& place() const { return place_; }
    cl_context context() const { return context_; }

protected:
    template <class T>
    Mapped<T> map_as(QueueRef queue, MapMode mode) const {
        check_queue(queue);
        if (bytes_ % sizeof(T) != 0)
            detail::fail(
                "$0: the last record ends at its last field, so it cannot be mapped whole. Use map_bytes().",
                layout_->name);
        if (bytes_ == 0) return {queue, buffer_, {}};
        constexpr std::array<cl_map_flags, 3> flags{CL_MAP_READ, CL_MAP_READ | CL_MAP_WRITE,
                                                    CL_MAP_WRITE_INVALIDATE_REGION};
        cl_int status = CL_SUCCESS;
        void* memory = clEnqueueMapBuffer(queue, buffer_(), CL_TRUE, flags[static_cast<std::size_t>(mode)],
                                          offset_, bytes_, 0, nullptr, nullptr, &status);
        detail::check(status, "Mapping a stream");
        return {queue, buffer_, {static_cast<T*>(memory), bytes_ / sizeof(T)}};
    }

private:
    DynamicStream(cl_context context, const Layout& layout)
        : context_(context), uploader_(detail::Uploader::of(context)) {
        validate(layout);
        layout_ = std::make_shared<const Layout>(layout);
        fingerprint_ = fingerprint_of(layout);
    }

    template <class T>
    static T memory_value(cl_mem memory, cl_mem_info key) {
        return detail::query<T>(clGetMemObjectInfo, memory, key);
    }

    void allocate(std::size_t count, std::size_t bytes, std::byte* host = nullptr) {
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
        // OpenCL has no empty buffers.
        attach(detail::make_buffer(context_, std::max<std::size_t>(bytes, 1),
                                   host != nullptr ? CL_MEM_USE_HOST_PTR : CL_MEM_READ_WRITE, host),
               0);
    }

    void attach(cl::Buffer buffer, std::size_t offset) {
        buffer_ = std::move(buffer);
        offset_ = offset;
        auto* parent = memory_value<cl_mem>(buffer_(), CL_MEM_ASSOCIATED_MEMOBJECT);
        place_ = {parent != nullptr ? parent : buffer_(),
                  memory_value<std::size_t>(buffer_(), CL_MEM_OFFSET) + offset,
                  memory_value<cl_mem_flags>(buffer_(), CL_MEM_FLAGS)};
        if ((memory_value<cl_mem_flags>(place_.memory, CL_MEM_FLAGS) & CL_MEM_USE_HOST_PTR) != 0) {
            place_.address +=
                reinterpret_cast<std::uintptr_t>(memory_value<void*>(place_.memory, CL_MEM_HOST_PTR));
            place_.memory = nullptr;
        }
        require_alignment(layout_->alignment);
    }

    void require_alignment(std::size_t alignment) const {
        const std::size_t actual = std::min(detail::alignment_after(alignment, place_.address),
                                            detail::alignment_after(alignment, offset_));
        if (actual < alignment) {
            detail::fail(
                "$0 is aligned to $1 bytes, but these records, at byte $2 of their buffer, only to $3. Move "
                "them, or use a Layout whose alignment is $3.",
                layout_->name, alignment, offset_, actual);
        }
    }

    void check_range(std::size_t first, std::size_t count) const {
        if (first > count_ || count > count_ - first) {
            detail::fail("$0: $1 records from record $2 do not fit in a stream of $3.", layout_->name, count,
                         first, count_);
        }
    }

    void check_queue(cl_command_queue queue) const {
        if (detail::context_of(queue) != context_)
            detail::fail("$0: the stream belongs to another OpenCL context than the queue.", layout_->name);
    }

    DynamicStream transfer_range(cl_command_queue queue, std::size_t bytes, std::size_t first) const {
        check_queue(queue);
        return slice(first, layout_->whole_records_in(bytes));
    }

    cl_context context_;
    std::shared_ptr<detail::Uploader> uploader_;
    std::shared_ptr<const Layout> layout_;
    std::uint64_t fingerprint_ = 0;
    cl::Buffer buffer_;
    std::shared_ptr<const detail::Loan> loan_;
    std::size_t offset_ = 0;
    std::size_t count_ = 0;
    std::size_t bytes_ = 0;
    Place place_;
};

}  // namespace clmarshal
