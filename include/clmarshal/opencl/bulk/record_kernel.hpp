// A built and tested RecordProgram with the checks on its streams, which Transform and device conversion
// share.
#pragma once

#include "port.hpp"
#include "record_program.hpp"
#include "uniforms.hpp"

namespace clmarshal::detail {

/// Maps record i of some streams to record i of others. Its code calls them cm_in0... and cm_out0...
class RecordKernel {
public:
    struct Spec {
        std::vector<Port> inputs;
        std::vector<Port> outputs;
        /// As the kernel reads and writes them: inputs, then outputs. Only names and formats may differ from
        /// the ports'.
        std::vector<Layout> layouts;
        std::optional<Layout> uniforms;
        /// Adds what must come between the accessors and the kernel, and defines CM_APPLY.
        std::function<void(ProgramText&, const Uniforms&)> add_code;
    };

    RecordKernel(ContextRef context, const Spec& spec, const std::string& options)
        : context_(context.retain()),
          traits_(common_traits(context)),
          inputs_(spec.inputs),
          outputs_(spec.outputs),
          uniforms_(spec.uniforms, traits_) {
        for (const Layout& layout : spec.layouts) require_whole_record(layout);
        require_supported(context, spec.layouts);
        uniforms_.self_test(context, options);
        fit_groups(traits_, [&](const DeviceTraits& limits) {
            program_ = RecordProgram(limits, spec.layouts, inputs_.size());
            ProgramText source = with_accessors(traits_, uniforms_.added_to(spec.layouts), options);
            spec.add_code(source, uniforms_);
            source.kernels(uniforms_.define() + program_.source());
            kernel_ = make_kernel(compile(context, source.source(), options), "cm_transform");
            return program_.shape().suits(kernel_, context) && program_.self_test(context, traits_, options);
        });
    }

    /// Enqueues the kernel. `base` is the index that the code sees for the first record.
    void enqueue(cl_command_queue queue, Streams inputs, Streams outputs,
                 std::span<const std::byte> uniforms = {}, std::size_t base = 0) const {
        check_streams(queue, inputs, outputs);
        const std::lock_guard lock(mutex_);
        program_.enqueue(queue, kernel_, inputs, outputs, base,
                         [&](Launch& launch) { uniforms_.bind(launch, uniforms); });
    }

    const cl::Context& context() const { return context_; }
    const Layout& input(std::size_t k) const { return inputs_[k].layout(); }
    const Layout& output(std::size_t k) const { return outputs_[k].layout(); }

private:
    /// Overlap is safe when record i of both streams lies within one stride: no work-item reads another's
    /// output.
    static bool in_step(const DynamicStream& a, const DynamicStream& b) {
        const DynamicStream& later = a.place().address < b.place().address ? b : a;
        const std::size_t gap = later.place().address - std::min(a.place().address, b.place().address);
        return a.layout().stride == b.layout().stride &&
               (gap == 0 || gap + later.layout().extent() <= later.layout().stride);
    }

    void check_streams(cl_command_queue queue, Streams inputs, Streams outputs) const {
        require_queue(queue, context_);
        if (inputs.size() != inputs_.size() || outputs.size() != outputs_.size()) {
            fail("$0 input and $1 output streams are needed, but $2 and $3 are given.", inputs_.size(),
                 outputs_.size(), inputs.size(), outputs.size());
        }
        const auto require = [&](const Port& port, const DynamicStream& stream, bool writes) {
            port.require(context_(), stream, writes);
            if (stream.size() == inputs.front()->size()) return;
            fail(
                "The streams differ in length: $0 $1 records and $2 $3 records. Use slice() to work on a "
                "part.",
                inputs.front()->size(), inputs.front()->layout().name, stream.size(), stream.layout().name);
        };
        for (std::size_t k = 0; k < inputs.size(); ++k) require(inputs_[k], *inputs[k], false);
        for (std::size_t k = 0; k < outputs.size(); ++k) {
            const DynamicStream& out = *outputs[k];
            require(outputs_[k], out, true);
            for (const Streams others : {inputs, outputs.first(k)}) {
                for (const DynamicStream* other : others) {
                    if (!out.overlaps(*other) || in_step(out, *other)) continue;
                    fail(
                        "The $0 output overlaps the $1 stream, so records would be overwritten before they "
                        "are read. Work in place, at the same offset and stride, or use another buffer.",
                        out.layout().name, other->layout().name);
                }
            }
        }
    }

    cl::Context context_;
    DeviceTraits traits_;
    std::vector<Port> inputs_;
    std::vector<Port> outputs_;
    Uniforms uniforms_;
    RecordProgram program_;
    cl::Kernel kernel_;
    mutable std::mutex mutex_;  // a kernel's arguments are shared state
};

}  // namespace clmarshal::detail
