// Choosing work-groups for the user's kernels.
#pragma once

#include "binder.hpp"
#include "grid.hpp"

namespace clmarshal::detail {

/// Chooses the groups of one launch, and enqueues it.
class Launcher {
public:
    Launcher(cl_command_queue queue, KernelState& state, const Grid& grid, const GroupDemands& demands)
        : queue_(queue),
          state_(state),
          grid_(grid),
          demands_(demands),
          limits_(state.limits_on(device_of(queue))) {}

    cl::Event run() {
        check_local_memory();
        if (grid_.items[0] == 0 || grid_.items[1] == 0 || grid_.items[2] == 0) return marker(queue_);
        if (grid_.group || limits_.required[0] != 0)
            return enqueue(grid_.items, checked(grid_.group.value_or(limits_.required)));
        const std::size_t limit = group_limit();
        Grid::Sizes group{};
        for (std::size_t axis = 0, left = limit; axis < group.size(); left /= group[axis++])
            group[axis] = best_divisor(grid_.items[axis], std::min(left, limits_.extents[axis]));
        const std::size_t count = grid_.items[0];
        if (grid_.axes > 1 || count < 4096 || group[0] >= std::min(limit, least_useful_group) || sees_whole())
            return enqueue(grid_.items, group);
        // OpenCL runs only whole groups, and a prime count would make them of one. So the odd end goes apart.
        const std::size_t whole = std::bit_floor(std::min(limit, limits_.extents[0]));
        enqueue({count % whole, 1, 1}, {1, 1, 1}, count - count % whole);
        return enqueue({count - count % whole, 1, 1}, {whole, 1, 1});
    }

private:
    /// A GPU runs this many work-items side by side.
    static constexpr std::size_t least_useful_group = 32;

    /// Powers of two come first, since PoCL compiles a kernel again for each size of group.
    static std::size_t best_divisor(std::size_t count, std::size_t limit) {
        const std::size_t power = alignment_after(std::bit_floor(limit), count);
        if (power >= 2 * least_useful_group) return power;
        std::size_t divisor = std::min(count, limit);
        while (count % divisor != 0) --divisor;
        return divisor;
    }

    std::size_t group_limit() const {
        std::size_t limit = std::min({std::size_t{256}, limits_.group, demands_.local_elements});
        // Few work-items are spread over all compute units.
        const std::size_t share = grid_.items[0] * grid_.items[1] * grid_.items[2] / limits_.compute_units;
        limit = std::min(limit, std::bit_floor(std::max(share, limits_.traits.gpu ? least_useful_group : 1)));
        if (!limits_.traits.gpu) {
            // A CPU keeps a whole group's private memory on one thread's stack. PoCL does not tell how much
            // that is, so a work-item is taken to hold a few copies of its longest record.
            constexpr std::size_t stack_share = std::size_t{2} << 20U;
            limit = std::min(limit, stack_share / std::max({limits_.private_bytes,
                                                            4 * demands_.longest_record, std::size_t{1}}));
        }
        return std::max<std::size_t>(limit, 1);
    }

    bool sees_whole() {
        if (!limits_.sees_whole_launch)
            limits_.sees_whole_launch = sees_whole_launch(state_.signature.program(), limits_.device);
        return *limits_.sees_whole_launch;
    }

    std::string spell(const Grid::Sizes& sizes) const {
        std::string out = text("$0", sizes[0]);
        for (std::size_t axis = 1; axis < (sizes[2] > 1   ? 3
                                           : sizes[1] > 1 ? std::max(grid_.axes, 2U)
                                                          : grid_.axes);
             ++axis)
            out += text(" x $0", sizes[axis]);
        return out;
    }

    const Grid::Sizes& checked(const Grid::Sizes& group) const {
        if (limits_.required[0] != 0 && group != limits_.required)
            fail("Kernel $0 requires groups of $1, but is given groups of $2.", state_.signature.name(),
                 spell(limits_.required), spell(group));
        for (std::size_t axis = 0; axis < group.size(); ++axis) {
            if (group[axis] != 0 && grid_.items[axis] % group[axis] == 0) continue;
            fail(
                "Kernel $0: $1 work-items do not make whole groups of $2. Round the count up, and have the "
                "kernel skip the extra ones.",
                state_.signature.name(), spell(grid_.items), spell(group));
        }
        return group;
    }

    /// PoCL ends the process when a kernel has too much.
    void check_local_memory() const {
        const std::size_t bytes =
            demands_.local_bytes == 0
                ? limits_.local_bytes
                : kernel_value<cl_ulong>(state_.kernel, limits_.device, CL_KERNEL_LOCAL_MEM_SIZE);
        if (bytes > limits_.traits.local_memory)
            fail("Kernel $0 needs $1 bytes of local memory, and $2 has $3.", state_.signature.name(), bytes,
                 quote(limits_.traits.name), limits_.traits.local_memory);
    }

    cl::Event enqueue(const Grid::Sizes& items, const Grid::Sizes& group, std::size_t first = 0) const {
        cl_event event = nullptr;
        const cl_int status =
            clEnqueueNDRangeKernel(queue_, state_.kernel, grid_.axes, first != 0 ? &first : nullptr,
                                   items.data(), group.data(), 0, nullptr, &event);
        if (status != CL_SUCCESS) {
            // The limit is only named, and not enforced: NVIDIA runs larger groups than it reports.
            const bool over = group[0] * group[1] * group[2] > limits_.group;
            check(status, text("Launching kernel $0 on $1, with $2 work-items in groups of $3$4,",
                               state_.signature.name(), quote(limits_.traits.name), spell(items),
                               spell(group), over ? text(" where it allows $0", limits_.group) : ""));
        }
        return cl::Event(event);
    }

    cl_command_queue queue_;
    KernelState& state_;
    const Grid& grid_;
    const GroupDemands& demands_;
    LaunchLimits& limits_;
};

}  // namespace clmarshal::detail
