// Streams: records of one layout in a device buffer. Copies of a stream share that buffer.
#pragma once

#include <optional>

#include "../../layout/validate.hpp"
#include "../device/device.hpp"
#include "mapping.hpp"

namespace clmarshal {

namespace detail {

class Uploader;
struct ForgetsReleasedKernels;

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

/// Elements in a variable or a span, and not in a temporary container.
template <class Range, class T>
concept LastingRange = std::is_convertible_v<Range, std::span<const T>> &&
    (std::is_lvalue_reference_v<Range> || std::ranges::enable_borrowed_range<std::remove_cv_t<Range>>);

}  // namespace detail

/// A stream whose layout is a run-time value.
class DynamicStream {
public:
    /// No records, in no context: something to assign a stream to later.
    DynamicStream() : DynamicStream(Layout{"A default-constructed stream", 1}) {}

    /// `count` zeroed records. It waits for the zeros, so that any queue may use the stream at once.
    DynamicStream(QueueRef queue, const Layout& layout, std::size_t count);

    /// A copy of `bytes`. The last record may end at its last field.
    DynamicStream(QueueRef queue, const Layout& layout, std::span<const std::byte> bytes);

    /// Records in an existing buffer, from any byte that suits the layout's alignment. Without `count`, all
    /// that fit.
    static DynamicStream over(BufferRef buffer, const Layout& layout, std::size_t byte_offset = 0,
                              std::optional<std::size_t> count = {});

    /// Records in your own memory, which must outlive the stream. A device that can use host memory copies
    /// nothing. While the stream lives, touch the memory only through map(). Its last copy waits for the
    /// queue when it goes, and leaves the results in the memory.
    static DynamicStream borrow(QueueRef queue, const Layout& layout, std::span<std::byte> memory);

    const Layout& layout() const { return *layout_; }
    std::size_t size() const { return count_; }
    bool empty() const { return count_ == 0; }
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
    DynamicStream slice(std::size_t first, std::size_t count) const;

    /// Reads whole records, from record `first` on. Returns when they have arrived.
    void read_bytes(QueueRef queue, std::span<std::byte> into, std::size_t first = 0) const;

    std::vector<std::byte> read_bytes(QueueRef queue) const {
        std::vector<std::byte> bytes(bytes_);
        read_bytes(queue, bytes);
        return bytes;
    }

    /// Writes whole records, padding included, from record `first` on. `bytes` is free again on return.
    void write_bytes(QueueRef queue, std::span<const std::byte> bytes, std::size_t first = 0) const;

    /// As read_bytes(), but returns at once. `into` is filled when the transfer has been waited for.
    Transfer read_bytes_async(QueueRef queue, std::span<std::byte> into, std::size_t first = 0) const {
        return start_transfer(queue, clEnqueueReadBuffer, into, first);
    }

    /// As write_bytes(), but returns at once. Leave `bytes` alone until the transfer has been waited for.
    template <detail::LastingRange<std::byte> Range>
    Transfer write_bytes_async(QueueRef queue, Range&& bytes, std::size_t first = 0) const {
        return start_transfer(queue, clEnqueueWriteBuffer, std::span<const std::byte>(bytes), first);
    }

    /// Sets every record, padding included, to `record`, which is one stride long. It does not wait.
    cl::Event fill_bytes(QueueRef queue, std::span<const std::byte> record) const;

    /// Copies the records, padding included, to a stream of the same layout and length. It does not wait.
    cl::Event copy_to(QueueRef queue, const DynamicStream& other) const;

    /// A stream with the same records in a buffer of its own. It waits for the copy.
    DynamicStream clone(QueueRef queue) const;

    Mapped<std::byte> map_bytes(QueueRef queue, MapMode mode = MapMode::read_write) const {
        return map_as<std::byte>(queue, mode);
    }

    /// Throws unless this stream holds `expected` records, well enough aligned, in `context`. `fingerprint`
    /// is fingerprint_of(expected), which callers keep so that a launch compares one number.
    void require(cl_context context, const Layout& expected, std::uint64_t fingerprint,
                 std::string_view role) const {
        require_layout(context, expected, fingerprint, role);
        require_alignment(expected.alignment);
    }

    /// Throws unless the stream belongs to `context`. `role` starts the message.
    void require_context(cl_context context, std::string_view role) const;
    void require_queue(cl_command_queue queue) const {
        require_context(detail::context_of(queue), "The stream");
    }

    /// The largest power of two, up to `most`, that divides the address of the first record.
    std::size_t alignment_up_to(std::size_t most) const {
        return detail::alignment_after(most, place_.address | offset_);
    }

    bool overlaps(const DynamicStream& other) const {
        return place_.memory == other.place_.memory && count_ != 0 && other.count_ != 0 &&
               place_.address < other.place_.address + other.bytes_ &&
               other.place_.address < place_.address + bytes_;
    }

    std::uint64_t fingerprint() const { return fingerprint_; }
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
    explicit DynamicStream(const Layout& layout) : layout_(std::make_shared<const Layout>(layout)) {}

    template <class T>
    Mapped<T> map_as(QueueRef queue, MapMode mode) const {
        require_queue(queue);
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
    DynamicStream(cl_context context, const Layout& layout);

    void allocate(std::size_t count, std::size_t bytes, std::byte* host = nullptr);

    void attach(cl::Buffer buffer, std::size_t offset);

    void require_alignment(std::size_t alignment) const;

    void check_range(std::size_t first, std::size_t count) const;

    void require_layout(cl_context context, const Layout& expected, std::uint64_t fingerprint,
                        std::string_view role) const;

    template <class Enqueue, class Byte>
    Transfer start_transfer(cl_command_queue queue, Enqueue enqueue, std::span<Byte> bytes,
                            std::size_t first) const {
        const DynamicStream part = transfer_range(queue, bytes.size(), first);
        if (part.bytes_ == 0) return Transfer(detail::marker(queue));
        cl_event event = nullptr;
        detail::check(enqueue(queue, buffer_(), CL_FALSE, part.offset_, std::min(bytes.size(), part.bytes_),
                              bytes.data(), 0, nullptr, &event),
                      "Starting a transfer");
        Transfer transfer{cl::Event(event)};
        detail::check(clFlush(queue), "Starting a transfer");
        return transfer;
    }

    DynamicStream transfer_range(cl_command_queue queue, std::size_t bytes, std::size_t first) const;

    cl_context context_ = nullptr;
    std::shared_ptr<const detail::ForgetsReleasedKernels> sweeper_;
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

#ifndef CLMARSHAL_COMPILED
#include "dynamic_stream_impl.hpp"
#endif
