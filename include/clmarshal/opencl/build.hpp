// Building the user's kernels on tested accessors, and verifying programs that they built themselves.
#pragma once

#include "decoded_arguments.hpp"
#include "self_test.hpp"

namespace clmarshal {

/// Self-tests the layouts on each device of the context, then builds their accessors and `source` together.
inline cl::Program build(ContextRef context, const std::vector<Layout>& layouts, std::string_view source,
                         const std::string& options = {}) {
    using namespace detail;
    ProgramText text = tested_accessors(context, layouts, coverage_for(source), options);
    std::string all_options = options + " -cl-kernel-arg-info";
    for (const Layout& layout : layouts) all_options += detail::text(" -D$0", stamp_name(layout));
    cl::Program program = compile(context, text.theirs("source", source).source(), all_options);
    refuse_decoded_arguments(program, layouts, source);
    return program;
}

inline cl::Program build(ContextRef context, const Layout& layout, std::string_view source,
                         const std::string& options = {}) {
    return build(context, std::vector{layout}, source, options);
}

template <class First, class... Rest>
cl::Program build(ContextRef context, std::string_view source, const std::string& options = {}) {
    return build(context, layouts_of<First, Rest...>(), source, options);
}

/// For a program that you built from generated files: throws if they are stale or missing, or if the
/// self-test fails. Pass the options that you built with, less any that only your own source needs.
inline void verify(ProgramRef program_ref, const std::vector<Layout>& layouts,
                   const std::string& options = {}) {
    using namespace detail;
    const cl::Program program = program_ref.retain();
    const std::string stamps = stamps_of(program());
    for (const Layout& layout : distinct_layouts(layouts)) {
        const std::optional<std::uint64_t> built = stamped_hash(stamps, layout.name);
        if (!built)
            fail(
                "$0: the program has no accessors for this layout. Include the file that clmarshal-gen "
                "writes for it.",
                layout.name);
        if (*built == layout_hash(layout)) continue;
        fail(
            "$0: the program was built from a stale generated file. Its layout hash is $1, and the host's is "
            "$2. Generate the file again.",
            layout.name, hex(*built, 16), hex(layout_hash(layout), 16));
    }
    auto* context = query<cl_context>(clGetProgramInfo, program(), cl_uint{CL_PROGRAM_CONTEXT});
    for (cl_device_id device : devices_of(context))
        remembered_self_test(context, device, layouts, Coverage::everything, options).throw_if_failed();
    refuse_decoded_arguments(program, layouts, {});
}

template <class First, class... Rest>
void verify(ProgramRef program, const std::string& options = {}) {
    verify(program, layouts_of<First, Rest...>(), options);
}

}  // namespace clmarshal
