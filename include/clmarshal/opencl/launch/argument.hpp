// What a kernel can be given.
#pragma once

#include "../stream/appender.hpp"
#include "room.hpp"

namespace clmarshal {

/// Binds a stream as two arguments: its buffer, then its byte offset as a `ulong`.
struct WithOffset {
    const DynamicStream& stream;
};
inline WithOffset with_offset(const DynamicStream& stream) { return {stream}; }

/// One record of a run-time layout, to be passed by value.
struct PackedValue {
    const Layout& layout;
    std::span<const std::byte> bytes;
};

namespace detail {

/// Differs between layouts as layout_hash() does, but builds no text, and so suits every call.
inline std::uint64_t quick_hash(const Layout& layout) {
    std::uint64_t state = hash(layout.name);
    const auto mix = [&](std::uint64_t value) { state = std::rotl(state ^ value, 23) * 0x9E3779B97F4A7C15; };
    for (const std::size_t value : {layout.stride, layout.alignment, layout.fields.size()})
        mix(2 * value + (layout.bare ? 1 : 0));
    for (const Field& field : layout.fields) {
        mix(hash(field.name));
        mix(field.record ? quick_hash(*field.record) : field.format ? hash(field.format->name) : 0);
        mix(2 * field.offset + (field.matrix ? 1 : 0));
        for (const Dimension& dimension : field.dimensions) {
            mix(dimension.count);
            mix(dimension.stride);
        }
    }
    return state;
}

/// Any argument, so that the code which checks them is no template. It refers to the caller's object.
struct Argument {
    enum class Kind : std::uint8_t {
        stream,
        stream_with_offset,
        appender,
        value,
        held_buffer,
        buffer,
        sampler,
        local_bytes,
        local_room,
        scratch
    };

    Kind kind;
    const void* object = nullptr;  ///< or the handle of a buffer
    std::size_t size = 0;          ///< of a value, or of local memory
    const Layout* layout = nullptr;
    std::uint64_t layout_key = 0;  ///< its quick_hash()

    static Argument of(const DynamicStream& stream) { return {Kind::stream, &stream}; }
    static Argument of(WithOffset argument) { return {Kind::stream_with_offset, &argument.stream}; }
    static Argument of(const DynamicAppender& appender) { return {Kind::appender, &appender}; }
    static Argument of(const cl::Memory& memory) { return {Kind::held_buffer, memory()}; }
    static Argument of(cl_mem memory) { return {Kind::buffer, memory}; }
    static Argument of(std::nullptr_t) { return {Kind::buffer}; }
    static Argument of(const cl::Sampler& sampler) { return {Kind::sampler, &sampler()}; }
    static Argument of(cl::LocalSpaceArg local) { return {Kind::local_bytes, nullptr, local.size_}; }
    static Argument of(LocalRoom room) { return {Kind::local_room, nullptr, room.count}; }
    static Argument of(const Scratch& scratch) { return {Kind::scratch, &scratch}; }
    static Argument of(PackedValue value) {
        return {Kind::value, value.bytes.data(), value.bytes.size(), &value.layout, quick_hash(value.layout)};
    }

    template <class T>
    requires(!std::is_base_of_v<DynamicStream, T> && !std::is_base_of_v<DynamicAppender, T> &&
             !std::is_base_of_v<cl::Memory, T>) static Argument of(const T& value) {
        static const std::uint64_t key = quick_hash(layout_of<T>());
        return {Kind::value, &value, sizeof(T), &layout_of<T>(), key};
    }
};

}  // namespace detail
}  // namespace clmarshal
