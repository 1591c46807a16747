// The shape of a bulk kernel. A GPU wants tiles staged in local memory; a CPU wants long plain loops.
#pragma once

#include "../self_test/remembered_test.hpp"

namespace clmarshal::detail {

struct Shape {
    std::size_t group = 1;       ///< work-items in a group
    std::size_t bundle = 1;      ///< records for each work-item
    std::size_t tile_quads = 0;  ///< 16-byte units of local memory; 0 when not staged

    std::size_t group_records() const { return group * bundle; }
    std::string defines() const {
        return text("#define CM_GROUP $0\n#define CM_BUNDLE $1\n#define CM_TILE_SIZE $2\n", group, bundle,
                    tile_quads);
    }

    /// Records for a self-test: enough for one full tile or run, and for one that is not full.
    std::size_t probe_records(std::size_t stride) const {
        const std::size_t full = tile_quads != 0 ? group_records() : bundle;
        return full + std::clamp<std::size_t>(4096 / stride, 1, 19);
    }

    /// Whether every device of the context can run the kernel in this shape.
    bool suits(const cl::Kernel& kernel, cl_context context) const {
        const std::vector<cl_device_id> devices = devices_of(context);
        return std::all_of(devices.begin(), devices.end(), [&](cl_device_id device) {
            return group <= kernel_group_limit(kernel(), device) &&
                   kernel_value<cl_ulong>(kernel(), device, CL_KERNEL_LOCAL_MEM_SIZE) <=
                       device_value<cl_ulong>(device, CL_DEVICE_LOCAL_MEM_SIZE);
        });
    }
};

/// What a bulk kernel takes after its own parameters, and hands on. Each comes after a comma.
inline std::string last_parameters(std::string_view declarations, std::string_view names) {
    return text("#define CM_LAST_PARAMETERS $0\n#define CM_LAST_ARGUMENTS $1\n", declarations, names);
}

/// For a kernel that works in global memory. On a CPU each work-item walks about `run_bytes` of records.
inline Shape direct_shape(const DeviceTraits& traits, std::size_t record_bytes, std::size_t run_bytes) {
    if (has_quirk(Quirk::cuts_loops_short, traits) || (traits.gpu && prefers_staging(traits)))
        return {std::min<std::size_t>(64, traits.max_group), 1, 0};
    return {1, std::clamp<std::size_t>(std::bit_floor(run_bytes / record_bytes), 1, 16384), 0};
}

/// The largest group whose tile leaves room for several groups on a compute unit, or 0 if none does.
inline std::size_t staged_group(const DeviceTraits& traits, std::size_t item_bytes) {
    if (!prefers_staging(traits) || item_bytes > longest_staged_record) return 0;
    std::size_t group = traits.max_group;
    while (group >= 32 && group * item_bytes > std::min<std::size_t>(traits.local_memory / 2, 16384))
        group /= 2;
    return group >= 32 ? group : 0;
}

/// A kernel may allow smaller groups than its device, which shows only once it is built. So `attempt` is
/// given traits with an ever lower max_group, a power of two, until it says that what it built suits the
/// device.
inline void fit_groups(DeviceTraits traits, const std::function<bool(const DeviceTraits&)>& attempt) {
    for (traits.max_group = std::min<std::size_t>(256, std::bit_floor(traits.max_group)); !attempt(traits);
         traits.max_group /= 2) {
        if (traits.max_group == 1)
            fail("The kernel needs more than $0 has, even in groups of one.", quote(traits.name));
    }
}

}  // namespace clmarshal::detail
