// A Transform's code in a RecordKernel, and host records in chunks.
#pragma once

#include "chunks.hpp"
#include "record_kernel.hpp"
#include "transform.hpp"

namespace clmarshal {

CLMARSHAL_FUNCTION DynamicTransform::DynamicTransform(ContextRef context, const Layout& in, const Layout& out,
                                                      const std::optional<Layout>& uniforms, const Code& code,
                                                      const std::string& options) {
    using namespace detail;
    const auto add_code = [&](ProgramText& source, const Uniforms& values) {
        source.theirs("preamble", code.preamble)
            .ours(text("CM_INLINE $1 cm_apply(const $0 in, const ulong index$2) {\n$1 out = $3;\n{\n",
                       opencl_value_type(in), opencl_value_type(out), values.parameter(),
                       in == out  ? "in"
                       : out.bare ? "0"
                                  : "{0}"))
            .theirs("body", code.body)
            .ours(text(";}\nreturn out;\n}\n#define CM_APPLY cm_out0 = cm_apply(cm_in0, cm_base + cm_i$0);\n",
                       values.argument()));
    };
    kernel_ = std::make_shared<const RecordKernel>(
        context,
        RecordKernel::Spec{{Port(in, "The input")}, {Port(out, "The output")}, {in, out}, uniforms, add_code},
        options);
}

CLMARSHAL_FUNCTION void DynamicTransform::operator()(QueueRef queue, std::span<const std::byte> in,
                                                     std::span<std::byte> out,
                                                     std::span<const std::byte> uniforms) const {
    using namespace detail;
    const Layout& from = kernel_->input(0);
    const Layout& to = kernel_->output(0);
    const std::size_t count = from.whole_records_in(in.size());
    if (to.whole_records_in(out.size()) != count)
        fail("The input has $0 records and the output $1.", count, to.records_in(out.size()));
    if (spans_overlap(in, out) && (in.data() != out.data() || from.stride != to.stride))
        fail("The output overlaps the input without being the same records.");
    const std::size_t chunk =
        std::min(count, chunk_records(kernel_->context()(), std::max(from.stride, to.stride)));
    const DynamicStream source(queue, from, chunk);
    const DynamicStream target(queue, to, chunk);
    for (std::size_t first = 0; first < count; first += chunk) {
        const std::size_t now = std::min(chunk, count - first);
        const std::span<std::byte> results = record_range(out, to.stride, first, now);
        source.write_bytes(queue, record_range(in, from.stride, first, now));
        if (!is_dense(to)) target.write_bytes(queue, results);  // its padding must survive
        enqueue(queue, source.slice(0, now), target.slice(0, now), uniforms, first);
        target.read_bytes(queue, results);
    }
}

CLMARSHAL_FUNCTION void DynamicTransform::enqueue(QueueRef queue, const DynamicStream& in,
                                                  const DynamicStream& out,
                                                  std::span<const std::byte> uniforms,
                                                  std::size_t base) const {
    kernel_->enqueue(queue, std::array{&in}, std::array{&out}, uniforms, base);
}

}  // namespace clmarshal
