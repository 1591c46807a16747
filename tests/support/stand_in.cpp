// These take the place of the driver's functions in a test program, and call on to them.
#include "stand_in.hpp"

#include <numeric>

namespace stand_in {

cl_device_id behind_extra_gpu = nullptr;
cl_device_id extra_gpu() { return reinterpret_cast<cl_device_id>(&behind_extra_gpu); }

cl_int give(std::span<const std::byte> answer, std::size_t room, void* value, std::size_t* size) {
    if (size != nullptr) *size = answer.size();
    if (value != nullptr && room < answer.size()) return CL_INVALID_VALUE;
    if (value != nullptr) std::memcpy(value, answer.data(), answer.size());
    return CL_SUCCESS;
}

}  // namespace stand_in

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id* devices,
                      cl_uint* count) {
    if (StandIn::active == nullptr || !StandIn::active->extra_gpu)
        return REAL(clGetDeviceIDs)(platform, type, room, devices, count);
    const cl_int status = REAL(clGetDeviceIDs)(platform, type, devices != nullptr ? room - 1 : 0,
                                               devices != nullptr ? devices + 1 : nullptr, count);
    if (count != nullptr) ++*count;
    if (devices != nullptr) devices[0] = stand_in::extra_gpu();
    return status;
}

cl_int clRetainDevice(cl_device_id device) {
    return device == stand_in::extra_gpu() ? CL_SUCCESS : REAL(clRetainDevice)(device);
}
cl_int clReleaseDevice(cl_device_id device) {
    return device == stand_in::extra_gpu() ? CL_SUCCESS : REAL(clReleaseDevice)(device);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info key, std::size_t room, void* value,
                       std::size_t* size) {
    const StandIn* now = StandIn::active;
    const bool extra = device == stand_in::extra_gpu();
    if (now != nullptr && now->extra_gpu == extra && now->answers.contains(key))
        return stand_in::give(now->answers.at(key), room, value, size);
    if (stand_in::behind_extra_gpu == nullptr) stand_in::behind_extra_gpu = device;
    return REAL(clGetDeviceInfo)(extra ? stand_in::behind_extra_gpu : device, key, room, value, size);
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info key,
                                std::size_t room, void* value, std::size_t* size) {
    const cl_int status = REAL(clGetKernelWorkGroupInfo)(kernel, device, key, room, value, size);
    if (StandIn::active != nullptr && key == CL_KERNEL_WORK_GROUP_SIZE && value != nullptr)
        *static_cast<std::size_t*>(value) =
            std::min(*static_cast<std::size_t*>(value), StandIn::active->kernel_group_limit);
    return status;
}

cl_int clGetKernelArgInfo(cl_kernel kernel, cl_uint index, cl_kernel_arg_info key, std::size_t room,
                          void* value, std::size_t* size) {
    if (StandIn::active != nullptr && !StandIn::active->argument_info)
        return CL_KERNEL_ARG_INFO_NOT_AVAILABLE;
    return REAL(clGetKernelArgInfo)(kernel, index, key, room, value, size);
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char** strings,
                                     const std::size_t* lengths, cl_int* status) {
    if (StandIn::active == nullptr || count != 1)
        return REAL(clCreateProgramWithSource)(context, count, strings, lengths, status);
    std::string source = StandIn::active->sources.emplace_back(strings[0]);
    if (StandIn::active->rewrite_source) source = StandIn::active->rewrite_source(source);
    const char* letters = source.c_str();
    return REAL(clCreateProgramWithSource)(context, 1, &letters, nullptr, status);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint axes,
                              const std::size_t* first, const std::size_t* items, const std::size_t* group,
                              cl_uint waits, const cl_event* wait_list, cl_event* event) {
    if (StandIn::active != nullptr && group != nullptr) {
        using namespace cm::detail;
        const auto product = [&](const std::size_t* sizes) {
            return std::accumulate(sizes, sizes + axes, std::size_t{1}, std::multiplies());
        };
        StandIn::active->launches.emplace_back(product(items), product(group));
        if (product(group) > StandIn::active->kernel_group_limit) return CL_INVALID_WORK_GROUP_SIZE;
        if (kernel_value<cl_ulong>(kernel, device_of(queue), CL_KERNEL_LOCAL_MEM_SIZE) >
            device_value<cl_ulong>(device_of(queue), CL_DEVICE_LOCAL_MEM_SIZE))
            return CL_OUT_OF_RESOURCES;
    }
    return REAL(clEnqueueNDRangeKernel)(queue, kernel, axes, first, items, group, waits, wait_list, event);
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, std::size_t offset,
                            std::size_t bytes, const void* from, cl_uint waits, const cl_event* wait_list,
                            cl_event* event) {
    if (StandIn::active != nullptr) ++StandIn::active->writes;
    return REAL(clEnqueueWriteBuffer)(queue, buffer, blocks, offset, bytes, from, waits, wait_list, event);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
