// Transform: runs a few statements on every record.
#pragma once

#include "user_code.hpp"

namespace clmarshal {
namespace detail {
class RecordKernel;
}

/// The body sees `in`, `out`, the record's `index`, and `uniforms` if there are any. `out` starts as `in`
/// where the two have one layout, and otherwise as zeros. Copies share one kernel, and any thread may call
/// it.
class DynamicTransform {
public:
    DynamicTransform(ContextRef context, const Layout& in, const Layout& out,
                     const std::optional<Layout>& uniforms, const Code& code,
                     const std::string& options = {});

    DynamicTransform(ContextRef context, const Layout& in, const Layout& out, std::string_view body,
                     const std::string& options = {})
        : DynamicTransform(context, in, out, std::nullopt, Code{std::string(body)}, options) {}

    /// Enqueues the work and returns. `in` and `out` have one length, and may be the same stream.
    void operator()(QueueRef queue, const DynamicStream& in, const DynamicStream& out,
                    std::span<const std::byte> uniforms = {}) const {
        enqueue(queue, in, out, uniforms, 0);
    }

    /// Sends host records of any length through the device, at most 64 MiB at a time, and waits.
    void operator()(QueueRef queue, std::span<const std::byte> in, std::span<std::byte> out,
                    std::span<const std::byte> uniforms = {}) const;

private:
    void enqueue(QueueRef queue, const DynamicStream& in, const DynamicStream& out,
                 std::span<const std::byte> uniforms, std::size_t base) const;

    std::shared_ptr<const detail::RecordKernel> kernel_;
};

/// DynamicTransform for C++ types: `Transform<Vertex> lift(context, "out.position.y += 1.0f;");`
template <class In, class Out = In, class Uniforms = void>
class Transform {
public:
    Transform(ContextRef context, const Code& code, const std::string& options = {})
        : dynamic_(context, layout_of<In>(), layout_of<Out>(), detail::optional_layout<Uniforms>(), code,
                   options) {}
    Transform(ContextRef context, std::string_view body, const std::string& options = {})
        : Transform(context, Code{std::string(body)}, options) {}

    void operator()(QueueRef queue, const Stream<In>& in, const Stream<Out>& out,
                    detail::UniformBytes<Uniforms> uniforms = {}) const {
        dynamic_(queue, in, out, uniforms);
    }
    void operator()(QueueRef queue, std::span<const In> in, std::span<Out> out,
                    detail::UniformBytes<Uniforms> uniforms = {}) const {
        dynamic_(queue, std::as_bytes(in), std::as_writable_bytes(out), uniforms);
    }

private:
    DynamicTransform dynamic_;
};

}  // namespace clmarshal

#ifndef CLMARSHAL_COMPILED
#include "transform_impl.hpp"
#endif
