// How large a work-group a kernel can have.
#pragma once

#include "device.hpp"

namespace clmarshal::detail {

template <class T>
T kernel_value(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info key) {
    return query<T>(clGetKernelWorkGroupInfo, kernel, device, key);
}

/// The most work-items along each axis of a group.
inline std::array<std::size_t, 3> group_extent_limits(cl_device_id device) {
    const auto sizes =
        query_list<std::size_t>(clGetDeviceInfo, device, cl_uint{CL_DEVICE_MAX_WORK_ITEM_SIZES});
    return {sizes.at(0), sizes.at(1), sizes.at(2)};
}

/// The most work-items in a one-dimensional group. A kernel that needs many registers allows fewer than its
/// device.
inline std::size_t kernel_group_limit(cl_kernel kernel, cl_device_id device) {
    return std::min({kernel_value<std::size_t>(kernel, device, CL_KERNEL_WORK_GROUP_SIZE),
                     device_value<std::size_t>(device, CL_DEVICE_MAX_WORK_GROUP_SIZE),
                     group_extent_limits(device)[0]});
}

}  // namespace clmarshal::detail
