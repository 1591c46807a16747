// Testing, compiling and stamping a program, and reading the stamps back.
#pragma once

#include "../program/included_files.hpp"
#include "../self_test/remembered_test.hpp"
#include "build.hpp"
#include "build_hints.hpp"
#include "decoded_arguments.hpp"

namespace clmarshal {

namespace detail {

/// Kernels' types cannot be checked once a driver has disowned their program. Nothing tells when the kernels
/// go, so the latest programs are kept.
inline void keep_known_to_driver(const cl::Program& program, const DeviceTraits& traits) {
    if (!has_quirk(Quirk::disowns_programs, traits)) return;
    static std::mutex mutex;
    static auto& latest = *new std::array<cl::Program, 64>;  // never destroyed: drivers may unload first
    static std::size_t kept = 0;
    const std::lock_guard lock(mutex);
    latest[kept++ % latest.size()] = program;
}

}  // namespace detail

CLMARSHAL_FUNCTION cl::Program build(ContextRef context, const std::vector<Layout>& layouts,
                                     std::string_view source, const std::string& options) {
    using namespace detail;
    const IncludedFiles included(source, options);
    const std::string code = text("$0\n$1\n$2", source, options, included.contents());
    const Coverage coverage = included.complete() ? Coverage::for_code(code) : Coverage::everything();
    require_self_test(context, layouts, coverage, options);

    const DeviceTraits traits = common_traits(context);
    ProgramText program(traits, options);
    program.ours(opencl_text(layouts, {}, {.atomics = coverage.atomics})).theirs("source", source);
    std::string stamps;
    for (const Layout& layout : distinct_layouts(layouts)) stamps += stamp_kernel(stamp_name(layout)) + '\n';
    if (included.complete())
        stamps +=
            stamp_kernel(Stamps::program_stamp(hash(program.source() + options), hash(included.contents()))) +
            '\n';
    Compiled compiled = try_compile(context, devices_of(context), program.ours(stamps).source(),
                                    options + " -cl-kernel-arg-info");
    if (!compiled.built)
        fail("The OpenCL source does not compile:\n$0$1", compiled.log, build_hints(compiled.log, layouts));
    refuse_decoded_arguments(compiled.program, layouts);
    keep_known_to_driver(compiled.program, traits);
    return std::move(compiled.program);
}

CLMARSHAL_FUNCTION void verify(ProgramRef program_ref, const std::vector<Layout>& layouts,
                               const std::string& options) {
    using namespace detail;
    const cl::Program program = program_ref.retain();
    const Stamps stamps(program());
    for (const Layout& layout : distinct_layouts(layouts)) {
        const std::optional<std::string> built = stamps.layout_hash_of(layout.name);
        if (!built)
            fail(
                "$0: the program has no accessors for this layout. Include the file that clmarshal-gen "
                "writes for it.$1",
                layout.name, naming_hint(layout.name, stamps.layout_names()));
        if (*built == hex(layout_hash(layout), 16)) continue;
        fail(
            "$0: the program was built from a stale generated file. Its layout hash is $1, and the host's is "
            "$2. Generate the file again.",
            layout.name, *built, hex(layout_hash(layout), 16));
    }
    auto* context = query<cl_context>(clGetProgramInfo, program(), cl_uint{CL_PROGRAM_CONTEXT});
    require_self_test(context, layouts, Coverage::everything(), options);
    refuse_decoded_arguments(program, layouts);
}

}  // namespace clmarshal
