// Filter: keeps the records for which an expression holds.
#pragma once

#include "chunks.hpp"
#include "port.hpp"
#include "shape.hpp"
#include "user_code.hpp"

namespace clmarshal {

enum class Order : std::uint8_t {
    any,   ///< one pass over the input
    kept,  ///< two passes; matches stay in input order
};

namespace detail {

/// The host's side of kernels/filter.cl.
class FilterKernel {
public:
    FilterKernel(ContextRef context, const Layout& layout, const std::optional<Layout>& uniforms,
                 const Code& code, Order order, const std::string& options)
        : context_(context.retain()),
          traits_(common_traits(context)),
          in_(layout, "The input"),
          out_(layout, "The output"),
          uniforms_(uniforms, traits_),
          ordered_(order == Order::kept) {
        require_whole_record(layout);
        const std::size_t bundle = std::min<std::size_t>(std::bit_ceil(divide_up(48, layout.stride)), 16);
        const std::size_t group = staged_group(traits_, bundle * layout.stride);
        const bool skew = wants_skew((ordered_ ? bundle : 1) * layout.stride);
        shape_ = group != 0 ? Shape{group, bundle, tile_quads(group * bundle * layout.stride, skew)}
                            : direct_shape(traits_, layout.stride, 16384);
        // The scan is one group's loop over the runs, so where groups are wide, runs must still be long.
        if (group == 0 && ordered_) shape_.bundle = std::max(shape_.bundle, divide_up(4096, layout.stride));

        std::vector<Layout> layouts{layout};
        uniforms_.add_to(layouts);
        ProgramText source =
            tested_accessors(context, layouts, shape_.coverage(uniforms.has_value()), options);
        source.theirs("preamble", code.preamble)
            .ours(text("CM_INLINE uint cm_matches(const $0 in, const ulong index$1) {\nreturn (\n",
                       opencl_value_type(layout), uniforms_.parameter()))
            .theirs("predicate", code.body)
            .ours(text(
                ") ? 1u : 0u;\n}\n#define CM_KEEP(cm_record, cm_index) cm_matches(cm_record, cm_index$0)\n"
                "#define CM_PACKED $1_packed\n#define CM_LOAD $1_load\n#define CM_LOAD_PRIVATE "
                "$1_load_private\n"
                "#define CM_STRIDE $2\n#define CM_SKEW $3\n#define CM_ORDERED $4\n$5$6$7",
                uniforms_.argument(), layout.name, layout.stride, skew, ordered_, shape_.defines(),
                uniforms_.define(), kernels::filter_cl));
        const cl::Program program = compile(context, source.source(), options);
        kernel_ = make_kernel(program, "cm_filter");
        if (ordered_) scan_ = make_kernel(program, "cm_filter_scan");
    }

    std::size_t run(cl_command_queue queue, const DynamicStream& in, const DynamicStream& out,
                    std::span<const std::byte> uniforms, std::size_t base) {
        require_queue(queue, context_);
        in_.require(context_(), in, false);
        out_.require(context_(), out, true);
        if (overlap(in, out))
            fail(
                "The output of a Filter overlaps its input, so records would be overwritten before they are "
                "read. Use another buffer.");
        // A launch counts in 32 bits.
        constexpr std::size_t most = std::size_t{1} << 31U;
        const std::lock_guard lock(mutex_);
        if (in.size() <= most) return in.size() == 0 ? 0 : run_once(queue, in, out, uniforms, base);
        std::size_t matched = 0;
        for (std::size_t first = 0; first < in.size(); first += most) {
            const std::size_t used = std::min(matched, out.size());
            matched += run_once(queue, in.slice(first, std::min(most, in.size() - first)),
                                out.slice(used, out.size() - used), uniforms, base + first);
        }
        return matched;
    }

    const cl::Context& context() const { return context_; }
    const Layout& layout() const { return in_.layout(); }

private:
    std::size_t run_once(cl_command_queue queue, const DynamicStream& in, const DynamicStream& out,
                         std::span<const std::byte> uniforms, std::size_t base) {
        const std::size_t groups = divide_up(in.size(), shape_.group_records());
        const std::size_t runs = shape_.tile_quads != 0 ? groups : divide_up(in.size(), shape_.bundle);
        if (ordered_ && runs > run_capacity_) {
            runs_ = make_buffer(context_(), runs * sizeof(cl_uint));
            run_capacity_ = runs;
        }
        // After a failed call the total is unknown, so it starts afresh.
        if (!total_so_far_) total_ = copy_to_buffer(context_(), Lanes{0});
        const cl_uint before = std::exchange(total_so_far_, std::nullopt).value_or(0);
        const auto pass = [&](bool counting) {
            Launch launch(kernel_);
            for (const DynamicStream* stream : {&in, &out})
                launch.buffer(stream->underlying_buffer()())
                    .u64(stream->byte_offset())
                    .u64(stream->size_bytes());
            uniforms_.bind(launch.u64(in.size())
                               .u64(base)
                               .buffer(total_())
                               .u32(before)
                               .buffer(ordered_ ? runs_() : total_())
                               .u32(counting ? 1 : 0),
                           uniforms);
            launch.enqueue(queue, groups, shape_.group);
        };
        if (ordered_) {
            pass(true);
            Launch(scan_).buffer(runs_()).u32(runs).buffer(total_()).enqueue(queue, 1, shape_.group);
        }
        pass(false);
        cl_uint after = 0;
        read_buffer(queue, total_(), 0, {reinterpret_cast<std::byte*>(&after), sizeof(after)});
        total_so_far_ = after;
        return after - before;
    }

    cl::Context context_;
    DeviceTraits traits_;
    Port in_;
    Port out_;
    Uniforms uniforms_;
    bool ordered_;
    Shape shape_;
    cl::Kernel kernel_;
    cl::Kernel scan_;
    std::mutex mutex_;
    cl::Buffer total_;
    std::optional<cl_uint> total_so_far_;
    cl::Buffer runs_;
    std::size_t run_capacity_ = 0;
};

}  // namespace detail

/// The predicate sees `in`, the record's `index`, and `uniforms` if there are any. Matches are copied as
/// bytes. Copies share one kernel, and any thread may call it.
class DynamicFilter {
public:
    DynamicFilter(ContextRef context, const Layout& layout, const std::optional<Layout>& uniforms,
                  const Code& code, Order order = Order::any, const std::string& options = {})
        : kernel_(std::make_shared<detail::FilterKernel>(context, layout, uniforms, code, order, options)) {}

    DynamicFilter(ContextRef context, const Layout& layout, std::string_view predicate,
                  Order order = Order::any, const std::string& options = {})
        : DynamicFilter(context, layout, std::nullopt, Code{std::string(predicate)}, order, options) {}

    /// Waits, and returns the number of matches. If that exceeds out.size(), the rest were not written.
    std::size_t operator()(QueueRef queue, const DynamicStream& in, const DynamicStream& out,
                           std::span<const std::byte> uniforms = {}) const {
        return kernel_->run(queue, in, out, uniforms, 0);
    }

    /// The same for host records of any length, which go through the device at most 64 MiB at a time.
    std::size_t operator()(QueueRef queue, std::span<const std::byte> in, std::span<std::byte> out,
                           std::span<const std::byte> uniforms = {}) const {
        using namespace detail;
        const Layout& layout = kernel_->layout();
        if (spans_overlap(in, out)) fail("The output of a Filter overlaps its input. Use other memory.");
        const std::size_t count = layout.whole_records_in(in.size());
        const std::size_t room = layout.whole_records_in(out.size());
        const std::size_t chunk = std::min(count, chunk_records(kernel_->context()(), layout.stride));
        const DynamicStream source(queue, layout, chunk);
        const DynamicStream target(queue, layout, std::min(chunk, room));
        std::size_t matched = 0;
        for (std::size_t first = 0; first < count; first += chunk) {
            const std::size_t now = std::min(chunk, count - first);
            source.write_bytes(queue, record_range(in, layout.stride, first, now));
            const std::size_t found = kernel_->run(queue, source.slice(0, now), target, uniforms, first);
            target.read_bytes(queue, record_range(out, layout.stride, matched, found));
            matched += found;
        }
        return matched;
    }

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
