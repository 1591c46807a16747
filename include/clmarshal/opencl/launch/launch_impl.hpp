// One call on a kernel, from its arguments to its event.
#pragma once

#include "launch.hpp"
#include "launcher.hpp"

namespace clmarshal {

namespace detail {

CLMARSHAL_FUNCTION void set_all(cl_kernel kernel, std::initializer_list<Argument> arguments) {
    Binder(KernelState::of(kernel), true).bind_all(arguments);
}

CLMARSHAL_FUNCTION cl::Event launch_with(cl_command_queue queue, cl_kernel kernel, const Grid& grid,
                                         std::initializer_list<Argument> arguments) {
    KernelState& state = KernelState::of(kernel);
    if (context_of(queue) != state.signature.program().context())
        fail("The queue belongs to another OpenCL context than kernel $0.", state.signature.name());
    Binder binder(state, false);
    const GroupDemands demands = binder.bind_all(arguments);
    return Launcher(queue, state, grid, demands).run();
}

}  // namespace detail

}  // namespace clmarshal
