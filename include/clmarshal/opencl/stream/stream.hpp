// Streams of a C++ type.
#pragma once

#include "../../reflect/layout_of.hpp"
#include "dynamic_stream.hpp"

namespace clmarshal {

/// A stream of structs, or of bare elements such as `half` or `u16vec3`.
template <class T>
class Stream : public DynamicStream {
public:
    Stream() : DynamicStream(layout_of<T>()) {}
    Stream(QueueRef queue, std::size_t count) : DynamicStream(queue, layout_of<T>(), count) {}
    Stream(QueueRef queue, std::span<const T> records)
        : DynamicStream(queue, layout_of<T>(), std::as_bytes(records)) {}
    Stream(QueueRef queue, std::initializer_list<T> records) : Stream(queue, std::span<const T>(records)) {}

    static Stream over(BufferRef buffer, std::size_t byte_offset = 0, std::optional<std::size_t> count = {}) {
        return Stream(DynamicStream::over(buffer, layout_of<T>(), byte_offset, count));
    }
    static Stream borrow(QueueRef queue, std::span<T> memory) {
        return Stream(DynamicStream::borrow(queue, layout_of<T>(), std::as_writable_bytes(memory)));
    }
    Stream slice(std::size_t first, std::size_t count) const {
        return Stream(DynamicStream::slice(first, count));
    }

    std::vector<T> read(QueueRef queue) const {
        std::vector<T> records = detail::blank_records<T>(size());
        read(queue, records);
        return records;
    }
    std::vector<T> read(QueueRef queue, std::size_t first, std::size_t count) const {
        return slice(first, count).read(queue);
    }
    void read(QueueRef queue, std::span<T> into, std::size_t first = 0) const {
        read_bytes(queue, std::as_writable_bytes(into), first);
    }
    void write(QueueRef queue, std::span<const T> records, std::size_t first = 0) const {
        write_bytes(queue, std::as_bytes(records), first);
    }

    /// As read(), but returns at once. `into` is filled when the transfer has been waited for.
    Transfer read_async(QueueRef queue, std::span<T> into, std::size_t first = 0) const {
        return read_bytes_async(queue, std::as_writable_bytes(into), first);
    }
    /// As write(), but returns at once. Leave `records` alone until the transfer has been waited for. A
    /// temporary container does not compile, since it would be gone before it is sent.
    template <detail::LastingRange<T> Records>
    Transfer write_async(QueueRef queue, Records&& records, std::size_t first = 0) const {
        return write_bytes_async(queue, std::as_bytes(std::span<const T>(records)), first);
    }

    /// Sets every record to `value`. It does not wait.
    cl::Event fill(QueueRef queue, const T& value) const {
        return fill_bytes(queue, std::as_bytes(std::span(&value, 1)));
    }
    Stream clone(QueueRef queue) const { return Stream(DynamicStream::clone(queue)); }

    Mapped<T> map(QueueRef queue, MapMode mode = MapMode::read_write) const { return map_as<T>(queue, mode); }

private:
    explicit Stream(DynamicStream stream) : DynamicStream(std::move(stream)) {}
};

}  // namespace clmarshal
