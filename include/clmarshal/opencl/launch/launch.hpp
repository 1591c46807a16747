// Setting the arguments of the user's kernels, and launching them.
#pragma once

#include "argument.hpp"
#include "grid.hpp"

namespace clmarshal {
namespace detail {

void set_all(cl_kernel kernel, std::initializer_list<Argument> arguments);
cl::Event launch_with(cl_command_queue queue, cl_kernel kernel, const Grid& grid,
                      std::initializer_list<Argument> arguments);

}  // namespace detail

/// Sets all of a kernel's arguments: streams, appenders, structs and numbers by value, local_room(), Scratch,
/// buffers, samplers, cl::Local() and nullptr. It throws unless each agrees with its parameter, as the
/// device's compiler sees that. The kernel keeps its streams' buffers alive until they are replaced, or it is
/// released.
template <class... Arguments>
void set_arguments(KernelRef kernel, const Arguments&... arguments) {
    detail::set_all(kernel, {detail::Argument::of(arguments)...});
}

/// Checks and sets the arguments as set_arguments() does, and enqueues exactly the work-items of `grid`,
/// which may be a plain count. Unless the grid or the kernel names a group size, it takes one that the
/// kernel, the device and each local argument allow. It does not wait: the event tells when the kernel is
/// done.
template <class... Arguments>
cl::Event launch(QueueRef queue, KernelRef kernel, const Grid& grid, const Arguments&... arguments) {
    return detail::launch_with(queue, kernel, grid, {detail::Argument::of(arguments)...});
}

}  // namespace clmarshal

#ifndef CLMARSHAL_COMPILED
#include "launch_impl.hpp"
#endif
