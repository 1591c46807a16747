// What checking and launching have learnt about one kernel, so that later calls only compare numbers.
#pragma once

#include "../device/group_size.hpp"
#include "../stream/kernel_memory.hpp"
#include "signature.hpp"

namespace clmarshal::detail {

/// What a kernel and one device allow of a launch.
struct LaunchLimits {
    LaunchLimits(cl_kernel kernel, cl_device_id on)
        : device(on),
          traits(device_traits(on)),
          group(std::min(kernel_value<std::size_t>(kernel, on, CL_KERNEL_WORK_GROUP_SIZE), traits.max_group)),
          extents(group_extent_limits(on)),
          required(kernel_value<std::array<std::size_t, 3>>(kernel, on, CL_KERNEL_COMPILE_WORK_GROUP_SIZE)),
          compute_units(device_value<cl_uint>(on, CL_DEVICE_MAX_COMPUTE_UNITS)),
          private_bytes(kernel_value<cl_ulong>(kernel, on, CL_KERNEL_PRIVATE_MEM_SIZE)),
          local_bytes(kernel_value<cl_ulong>(kernel, on, CL_KERNEL_LOCAL_MEM_SIZE)) {}

    cl_device_id device;
    DeviceTraits traits;
    std::size_t group;
    std::array<std::size_t, 3> extents;
    std::array<std::size_t, 3> required;  ///< zeros without reqd_work_group_size
    std::size_t compute_units;
    std::size_t private_bytes;
    std::size_t local_bytes;  ///< with the local arguments that were set when this was asked
    std::optional<bool> sees_whole_launch{};
};

struct KernelState {
    enum class Use : std::uint8_t { records, value, room };

    struct Accepted {
        Use use;
        std::uint64_t layout;  ///< a hash of it
        Terms terms;
    };

    struct Slot {
        std::vector<Accepted> accepted;
        cl::Memory held;  ///< OpenCL does not keep an argument's buffer alive
        bool starts_appender = false;
    };

    static KernelState& of(cl_kernel kernel) {
        if (kernel == nullptr) fail("The kernel is null. Check the name that it was created with.");
        return KernelMemory::of<KernelState>(kernel);
    }

    explicit KernelState(cl_kernel handle) : kernel(handle), signature(handle), slots(signature.count()) {
        for (cl_uint k = 0; k < slots.size(); ++k) slots[k].starts_appender = signature.starts_appender(k);
    }

    /// The terms on which the parameter took this before, or else those that `accept` gives.
    template <class Accept>
    Terms terms(cl_uint index, Use use, std::uint64_t layout, Accept accept) {
        for (const Accepted& known : slots[index].accepted) {
            if (known.use == use && known.layout == layout) return known.terms;
        }
        return slots[index].accepted.emplace_back(Accepted{use, layout, accept()}).terms;
    }

    LaunchLimits& limits_on(cl_device_id device) {
        for (LaunchLimits& known : limits) {
            if (known.device == device) return known;
        }
        return limits.emplace_back(kernel, device);
    }

    cl_kernel kernel;
    Signature signature;
    std::vector<Slot> slots;
    std::vector<LaunchLimits> limits;
    std::mutex mutex;  ///< a kernel's arguments are shared state
};

}  // namespace clmarshal::detail
