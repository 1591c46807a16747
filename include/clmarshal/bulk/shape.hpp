// The shape of a bulk kernel. A GPU wants tiles staged in local memory; a CPU wants long plain loops.
#pragma once

#include "../opencl/self_test.hpp"
#include "../opencl/stream.hpp"

namespace clmarshal {

/// Device code for a Transform or a Filter.
struct Code {
    std::string body{};
    std::string preamble{};  ///< functions, constants and macros that the body uses
};

namespace detail {

struct Shape {
    std::size_t group = 1;       ///< work-items in a group
    std::size_t bundle = 1;      ///< records for each work-item
    std::size_t tile_quads = 0;  ///< 16-byte units of local memory; 0 when not staged

    std::size_t group_records() const { return group * bundle; }
    /// Tiles and uniforms are decoded in private memory.
    Coverage coverage(bool uniforms) const {
        return uniforms || tile_quads != 0 ? Coverage::everything : Coverage::global_memory;
    }
    std::string defines() const {
        return text("#define CM_GROUP $0\n#define CM_BUNDLE $1\n#define CM_TILE_SIZE $2\n", group, bundle,
                    tile_quads);
    }
};

/// For a kernel that works in global memory. On a CPU each work-item walks about `run_bytes` of records.
inline Shape direct_shape(const DeviceTraits& traits, std::size_t record_bytes, std::size_t run_bytes) {
    // llvmpipe runs work-items side by side as a GPU does, and silently ends their loops after 65,535 turns.
    if (traits.name.starts_with("llvmpipe")) return {64, 1, 0};
    if (traits.gpu && prefers_staging(traits)) return {std::min<std::size_t>(64, traits.max_group), 1, 0};
    return {1, std::clamp<std::size_t>(std::bit_floor(run_bytes / record_bytes), 1, 16384), 0};
}

/// The largest group whose tile leaves room for several groups on a compute unit, or 0 if none does.
inline std::size_t staged_group(const DeviceTraits& traits, std::size_t item_bytes) {
    if (!prefers_staging(traits) || item_bytes > longest_staged_record) return 0;
    std::size_t group = std::min<std::size_t>(256, std::bit_floor(traits.max_group));
    while (group >= 32 && group * item_bytes > std::min<std::size_t>(traits.local_memory / 2, 16384))
        group /= 2;
    return group >= 32 ? group : 0;
}

/// A by-value struct that a body sees as `uniforms`, or none.
class Uniforms {
public:
    Uniforms(std::optional<Layout> layout, const DeviceTraits& traits) : layout_(std::move(layout)) {
        constexpr std::size_t other_arguments = 128;
        if (layout_ && layout_->stride + other_arguments > traits.max_parameters) {
            fail("$0 has $1 bytes, and $2 takes at most $3 bytes of uniforms.", layout_->name,
                 layout_->stride, quote(traits.name), traits.max_parameters - other_arguments);
        }
    }

    void add_to(std::vector<Layout>& layouts) const {
        if (layout_) layouts.push_back(*layout_);
    }
    std::string parameter() const {
        return layout_ ? text(", const $0 uniforms", opencl_value_type(*layout_)) : "";
    }
    std::string argument() const { return layout_ ? text(", $0_unpack(cm_uniforms)", layout_->name) : ""; }
    std::string define() const {
        return text("#define CM_UNIFORMS_PARAMETER $0\n",
                    layout_ ? text(", $0_packed cm_uniforms", layout_->name) : "");
    }

    void bind(Launch& launch, std::span<const std::byte> bytes) const {
        if (bytes.size() != (layout_ ? layout_->stride : 0))
            fail("$0 bytes of uniforms are needed, but $1 are given.", layout_ ? layout_->stride : 0,
                 bytes.size());
        if (layout_) launch.bytes(bytes.data(), bytes.size());
    }

private:
    std::optional<Layout> layout_;
};

/// One of a kernel's streams: what it must hold.
class Port {
public:
    Port(Layout layout, std::string role) : layout_(std::move(layout)), role_(std::move(role)) {
        validate(layout_);
        fingerprint_ = DynamicStream::fingerprint_of(layout_);
    }

    const Layout& layout() const { return layout_; }

    void require(cl_context context, const DynamicStream& stream, bool writes) const {
        stream.require(context, layout_, fingerprint_, role_);
        if ((stream.place().flags & (writes ? CL_MEM_READ_ONLY : CL_MEM_WRITE_ONLY)) != 0) {
            fail("$0 is in a $1 buffer.", role_, writes ? "CL_MEM_READ_ONLY" : "CL_MEM_WRITE_ONLY");
        }
    }

private:
    Layout layout_;
    std::string role_;
    std::uint64_t fingerprint_ = 0;
};

inline void require_queue(cl_command_queue queue, const cl::Context& context) {
    if (context_of(queue) != context()) fail("The queue belongs to another OpenCL context than the kernel.");
}

inline void require_holdable(const Layout& layout) {
    if (!fits_in_private_memory(layout)) {
        fail(
            "$0 takes about $1 bytes when decoded, more than the 128 KiB that a work-item can hold. Use its "
            "getters and "
            "setters in a kernel of your own.",
            layout.name, decoded_size(layout));
    }
}

inline void require_whole_record(const Layout& layout) {
    if (!holds_values(layout))
        fail("$0 has only counters, which a whole-record load or store does not move.", layout.name);
    require_holdable(layout);
}

inline bool overlap(const DynamicStream& a, const DynamicStream& b) {
    return a.place().memory == b.place().memory && a.size() != 0 && b.size() != 0 &&
           a.place().address < b.place().address + b.size_bytes() &&
           b.place().address < a.place().address + a.size_bytes();
}

/// Records for each turn when host data goes through the device piece by piece.
inline std::size_t chunk_records(cl_context context, std::size_t widest_stride) {
    return std::max<std::size_t>(
        1,
        std::min<std::size_t>(common_traits(context).max_allocation, std::size_t{64} << 20U) / widest_stride);
}

/// The bytes of `count` records from record `first`; the last may be short.
template <class Byte>
std::span<Byte> record_range(std::span<Byte> bytes, std::size_t stride, std::size_t first,
                             std::size_t count) {
    bytes = bytes.subspan(std::min(first * stride, bytes.size()));
    return bytes.first(std::min(count * stride, bytes.size()));
}

template <class T>
std::optional<Layout> optional_layout() {
    if constexpr (std::is_void_v<T>) {
        return std::nullopt;
    } else {
        return layout_of<T>();
    }
}

struct NoUniforms {};

/// The last parameter of a typed Transform or Filter: the uniforms, or nothing.
template <class T>
class UniformBytes {
public:
    UniformBytes() requires std::is_void_v<T>
    = default;
    UniformBytes(const std::conditional_t<std::is_void_v<T>, NoUniforms, T>& value) requires(
        !std::is_void_v<T>)
        : bytes_(std::as_bytes(std::span(&value, 1))) {}
    operator std::span<const std::byte>() const { return bytes_; }

private:
    std::span<const std::byte> bytes_;
};

}  // namespace detail
}  // namespace clmarshal
