// The by-value argument of a bulk kernel.
#pragma once

#include "shape.hpp"

namespace clmarshal::detail {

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

}  // namespace clmarshal::detail
