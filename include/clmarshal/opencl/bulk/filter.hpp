// Filter: keeps the records for which an expression holds.
#pragma once

#include "user_code.hpp"

namespace clmarshal {

namespace detail {
class FilterKernel;
}  // namespace detail

/// The predicate sees `in`, the record's `index`, and `uniforms` if there are any. Matches are copied as
/// bytes. Copies share one kernel, and any thread may call it.
class DynamicFilter {
public:
    DynamicFilter(ContextRef context, const Layout& layout, const std::optional<Layout>& uniforms,
                  const Code& code, Order order = Order::any, const std::string& options = {});

    DynamicFilter(ContextRef context, const Layout& layout, std::string_view predicate,
                  Order order = Order::any, const std::string& options = {})
        : DynamicFilter(context, layout, std::nullopt, Code{std::string(predicate)}, order, options) {}

    /// Waits, and returns the number of matches. If that exceeds out.size(), the rest were not written.
    std::size_t operator()(QueueRef queue, const DynamicStream& in, const DynamicStream& out,
                           std::span<const std::byte> uniforms = {}) const;

    /// The same for host records of any length, which go through the device at most 64 MiB at a time.
    std::size_t operator()(QueueRef queue, std::span<const std::byte> in, std::span<std::byte> out,
                           std::span<const std::byte> uniforms = {}) const;

private:
    std::shared_ptr<detail::FilterKernel> kernel_;
};

/// DynamicFilter for a C++ type: `Filter<Vertex> keep(context, "in.materialIndex < 0.5f");`
template <class T, class Uniforms = void, Order ResultOrder = Order::any>
class Filter {
public:
    Filter(ContextRef context, const Code& code, const std::string& options = {})
        : dynamic_(context, layout_of<T>(), detail::optional_layout<Uniforms>(), code, ResultOrder, options) {
    }
    Filter(ContextRef context, std::string_view predicate, const std::string& options = {})
        : Filter(context, Code{std::string(predicate)}, options) {}

    std::size_t operator()(QueueRef queue, const Stream<T>& in, const Stream<T>& out,
                           detail::UniformBytes<Uniforms> uniforms = {}) const {
        return dynamic_(queue, in, out, uniforms);
    }
    std::size_t operator()(QueueRef queue, std::span<const T> in, std::span<T> out,
                           detail::UniformBytes<Uniforms> uniforms = {}) const {
        return dynamic_(queue, std::as_bytes(in), std::as_writable_bytes(out), uniforms);
    }

private:
    DynamicFilter dynamic_;
};

template <class T, class Uniforms = void>
using OrderedFilter = Filter<T, Uniforms, Order::kept>;

}  // namespace clmarshal

#ifndef CLMARSHAL_COMPILED
#include "filter_impl.hpp"
#endif
