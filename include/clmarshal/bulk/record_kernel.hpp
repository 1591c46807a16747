// The host's side of kernels/transform.cl, which Transform and device conversion share.
#pragma once

#include "port.hpp"
#include "shape.hpp"
#include "user_code.hpp"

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
        choose_shape();
        const std::span<const Layout> all(spec.layouts);
        std::string defines = list_streams("INPUTS", "in", all.first(inputs_.size()));
        defines += list_streams("OUTPUTS", "out", all.subspan(inputs_.size()));
        std::vector<Layout> layouts = spec.layouts;
        uniforms_.add_to(layouts);
        ProgramText source =
            tested_accessors(context, layouts, shape_.coverage(spec.uniforms.has_value()), options);
        spec.add_code(source, uniforms_);
        source.ours(text("#define CM_STEP $0\n$1$2$3$4", step_, shape_.defines(), defines, uniforms_.define(),
                         kernels::transform_cl));
        kernel_ = make_kernel(compile(context, source.source(), options), "cm_transform");
    }

    using Streams = std::span<const DynamicStream* const>;

    /// Enqueues the kernel. `base` is the index that the code sees for the first record.
    void enqueue(cl_command_queue queue, Streams inputs, Streams outputs,
                 std::span<const std::byte> uniforms = {}, std::size_t base = 0) const {
        check_streams(queue, inputs, outputs);
        const std::size_t count = inputs.front()->size();
        std::size_t whole = shape_.tile_quads == 0 ? 0 : count;  // a tile reads its last record's padding too
        for (const DynamicStream* in : inputs)
            whole = std::min(whole, in->size_bytes() / in->layout().stride);
        const std::size_t tiles = whole / shape_.group_records();
        const std::size_t rest = count - tiles * shape_.group_records();
        const std::size_t groups =
            tiles + divide_up(rest, shape_.tile_quads == 0 ? shape_.group_records() : shape_.group);

        const std::lock_guard lock(mutex_);
        Launch launch(kernel_);
        for (const Streams streams : {inputs, outputs}) {
            for (const DynamicStream* stream : streams)
                launch.buffer(stream->underlying_buffer()()).u64(stream->byte_offset());
        }
        uniforms_.bind(launch.u64(count).u64(tiles).u64(base), uniforms);
        if (count != 0) launch.enqueue(queue, groups, shape_.group);
    }

    const cl::Context& context() const { return context_; }
    const Layout& input(std::size_t k) const { return inputs_[k].layout(); }
    const Layout& output(std::size_t k) const { return outputs_[k].layout(); }

private:
    void choose_shape() {
        std::size_t bytes = 0;
        std::size_t word_bundle = 1;  // records that make whole words in every stream
        for (const auto* ports : {&inputs_, &outputs_}) {
            std::size_t side = 0;
            for (const Port& port : *ports) {
                side += port.layout().stride;
                word_bundle = std::max(word_bundle, 4 / alignment_after(4, port.layout().stride));
            }
            bytes = std::max(bytes, side);
        }
        // A work-item needs a few dozen bytes in flight to fill the bus, and whole words spare it byte
        // accesses.
        std::size_t bundle = std::bit_ceil(divide_up(24, bytes));
        if (word_bundle * bytes <= 64) bundle = std::max(bundle, word_bundle);
        const std::size_t group = staged_group(traits_, bundle * bytes);
        shape_ = group != 0 ? Shape{group, bundle, 1} : direct_shape(traits_, bytes, 65536);
        if (group != 0 || bytes >= 8) return;
        // Short records fill a CPU's vectors only several at a time. Intel's compiler does that across
        // work-items.
        if (traits_.platform.starts_with("Intel")) shape_ = {256, 1, 0};
        step_ = bytes <= 2 ? 16 : 4;
    }

    /// Defines CM_INPUTS or CM_OUTPUTS, and grows the tile to hold those streams side by side.
    std::string list_streams(std::string_view macro, std::string_view id, std::span<const Layout> layouts) {
        std::string list = text("#define CM_$0(CM_X)", macro);
        std::size_t quads = 0;
        for (std::size_t k = 0; k < layouts.size(); ++k) {
            const Layout& layout = layouts[k];
            const bool skew = wants_skew(shape_.bundle * layout.stride);
            list += text(" CM_X(cm_$0$1, $2, $3, $4, $5, $6)", id, k, layout.name, opencl_value_type(layout),
                         layout.stride, skew, 4 * quads);
            quads += tile_quads(shape_.group_records() * layout.stride, skew);
        }
        if (shape_.tile_quads != 0) shape_.tile_quads = std::max(shape_.tile_quads, quads);
        return list + '\n';
    }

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
                    if (!overlap(out, *other) || in_step(out, *other)) continue;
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
    Shape shape_;
    std::size_t step_ = 1;
    cl::Kernel kernel_;
    mutable std::mutex mutex_;  // a kernel's arguments are shared state
};

}  // namespace clmarshal::detail
