// What the user hands to a Transform or a Filter: code, and the uniforms that it sees.
#pragma once

#include "shape.hpp"

namespace clmarshal {

/// Device code for a Transform or a Filter.
struct Code {
    std::string body{};
    std::string preamble{};  ///< functions, constants and macros that the body uses
};

namespace detail {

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

    /// `layouts`, and that of the uniforms.
    std::vector<Layout> added_to(std::vector<Layout> layouts) const {
        if (layout_) layouts.push_back(*layout_);
        return layouts;
    }
    void self_test(cl_context context, const std::string& options) const {
        if (layout_) require_self_test(context, {*layout_}, {.other_memories = true}, options);
    }
    std::string parameter() const {
        return layout_ ? text(", const $0 uniforms", opencl_value_type(*layout_)) : "";
    }
    std::string argument() const { return layout_ ? text(", $0_unpack(cm_uniforms)", layout_->name) : ""; }
    std::string define() const {
        return layout_ ? last_parameters(text(", $0_packed cm_uniforms", layout_->name), ", cm_uniforms")
                       : last_parameters("", "");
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
