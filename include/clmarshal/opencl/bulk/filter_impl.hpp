// A Filter's predicate in a FilterProgram, and host records in chunks.
#pragma once

#include "chunks.hpp"
#include "filter.hpp"
#include "filter_program.hpp"
#include "port.hpp"
#include "uniforms.hpp"

namespace clmarshal {

namespace detail {

/// A built and tested FilterProgram, with the checks on its streams.
class FilterKernel {
public:
    FilterKernel(ContextRef context, const Layout& layout, const std::optional<Layout>& uniforms,
                 const Code& code, Order order, const std::string& options)
        : context_(context.retain()),
          traits_(common_traits(context)),
          in_(layout, "The input"),
          out_(layout, "The output"),
          uniforms_(uniforms, traits_) {
        require_whole_record(layout);
        require_supported(context, {layout});
        uniforms_.self_test(context, options);
        fit_groups(traits_, [&](const DeviceTraits& limits) {
            program_ = std::make_unique<FilterProgram>(context, limits, layout, order);
            ProgramText source = with_accessors(traits_, uniforms_.added_to({layout}), options);
            source.theirs("preamble", code.preamble)
                .ours(text("CM_INLINE uint cm_matches(const $0 in, const ulong index$1) {\nreturn (\n",
                           opencl_value_type(layout), uniforms_.parameter()))
                .theirs("predicate", code.body)
                .ours(text(") ? 1u : 0u;\n}\n#define CM_KEEP(cm_record, cm_index) cm_matches(cm_record, "
                           "cm_index$0)\n",
                           uniforms_.argument()))
                .kernels(uniforms_.define() + program_->source());
            return program_->build(source.source(), options) && program_->self_test(traits_, options);
        });
    }

    std::size_t run(cl_command_queue queue, const DynamicStream& in, const DynamicStream& out,
                    std::span<const std::byte> uniforms, std::size_t base) {
        require_queue(queue, context_);
        in_.require(context_(), in, false);
        out_.require(context_(), out, true);
        if (in.overlaps(out))
            fail(
                "The output of a Filter overlaps its input, so records would be overwritten before they are "
                "read. Use another buffer.");
        // A launch counts in 32 bits.
        constexpr std::size_t most = std::size_t{1} << 31U;
        const std::lock_guard lock(mutex_);
        const auto bind_uniforms = [&](Launch& launch) { uniforms_.bind(launch, uniforms); };
        if (in.size() <= most) return in.empty() ? 0 : program_->run(queue, in, out, base, bind_uniforms);
        std::size_t matched = 0;
        for (std::size_t first = 0; first < in.size(); first += most) {
            const std::size_t used = std::min(matched, out.size());
            matched += program_->run(queue, in.slice(first, std::min(most, in.size() - first)),
                                     out.slice(used, out.size() - used), base + first, bind_uniforms);
        }
        return matched;
    }

    const cl::Context& context() const { return context_; }
    const Layout& layout() const { return in_.layout(); }

private:
    cl::Context context_;
    DeviceTraits traits_;
    Port in_;
    Port out_;
    Uniforms uniforms_;
    std::unique_ptr<FilterProgram> program_;
    std::mutex mutex_;
};

}  // namespace detail

CLMARSHAL_FUNCTION DynamicFilter::DynamicFilter(ContextRef context, const Layout& layout,
                                                const std::optional<Layout>& uniforms, const Code& code,
                                                Order order, const std::string& options)
    : kernel_(std::make_shared<detail::FilterKernel>(context, layout, uniforms, code, order, options)) {}

CLMARSHAL_FUNCTION std::size_t DynamicFilter::operator()(QueueRef queue, const DynamicStream& in,
                                                         const DynamicStream& out,
                                                         std::span<const std::byte> uniforms) const {
    return kernel_->run(queue, in, out, uniforms, 0);
}

CLMARSHAL_FUNCTION std::size_t DynamicFilter::operator()(QueueRef queue, std::span<const std::byte> in,
                                                         std::span<std::byte> out,
                                                         std::span<const std::byte> uniforms) const {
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

}  // namespace clmarshal
