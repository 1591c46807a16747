// OpenCL's errors in words.
#pragma once

#include "api.hpp"

namespace clmarshal {

namespace detail {

/// The name of an OpenCL error, and what it means.
inline std::string describe_status(cl_int status) {
#define CLMARSHAL_STATUS(name, meaning) \
    case name: return #name ": " meaning
    switch (status) {
        CLMARSHAL_STATUS(CL_DEVICE_NOT_AVAILABLE, "the device is not available");
        CLMARSHAL_STATUS(CL_COMPILER_NOT_AVAILABLE, "the device has no compiler");
        CLMARSHAL_STATUS(CL_MEM_OBJECT_ALLOCATION_FAILURE, "the device is out of memory");
        CLMARSHAL_STATUS(CL_OUT_OF_RESOURCES, "the device is out of resources");
        CLMARSHAL_STATUS(CL_OUT_OF_HOST_MEMORY, "the host is out of memory");
        CLMARSHAL_STATUS(CL_MEM_COPY_OVERLAP, "source and destination overlap");
        CLMARSHAL_STATUS(CL_MAP_FAILURE, "the buffer could not be mapped");
        CLMARSHAL_STATUS(CL_MISALIGNED_SUB_BUFFER_OFFSET, "a sub-buffer is not aligned for the device");
        CLMARSHAL_STATUS(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "an earlier command failed");
        CLMARSHAL_STATUS(CL_INVALID_VALUE, "the driver refuses a value");
        CLMARSHAL_STATUS(CL_INVALID_DEVICE, "the device is invalid, or not in the context");
        CLMARSHAL_STATUS(CL_INVALID_CONTEXT, "the context is invalid");
        CLMARSHAL_STATUS(CL_INVALID_COMMAND_QUEUE, "the queue is invalid");
        CLMARSHAL_STATUS(CL_INVALID_MEM_OBJECT, "the buffer is invalid");
        CLMARSHAL_STATUS(CL_INVALID_SAMPLER, "the sampler is invalid");
        CLMARSHAL_STATUS(CL_INVALID_BUILD_OPTIONS, "the build options are invalid");
        CLMARSHAL_STATUS(CL_INVALID_PROGRAM, "the program is invalid");
        CLMARSHAL_STATUS(CL_INVALID_PROGRAM_EXECUTABLE, "the program has not been built for the device");
        CLMARSHAL_STATUS(CL_INVALID_KERNEL_NAME, "the program has no such kernel");
        CLMARSHAL_STATUS(CL_INVALID_KERNEL, "the kernel is invalid");
        CLMARSHAL_STATUS(CL_INVALID_ARG_VALUE, "the argument does not suit the kernel's parameter");
        CLMARSHAL_STATUS(CL_INVALID_ARG_SIZE, "the argument's size is not that of the kernel's parameter");
        CLMARSHAL_STATUS(CL_INVALID_KERNEL_ARGS, "an argument has not been set");
        CLMARSHAL_STATUS(CL_INVALID_WORK_DIMENSION, "the number of dimensions is invalid");
        CLMARSHAL_STATUS(CL_INVALID_WORK_GROUP_SIZE, "the kernel cannot run in groups of that size");
        CLMARSHAL_STATUS(CL_INVALID_WORK_ITEM_SIZE, "the group is too long along one axis");
        CLMARSHAL_STATUS(CL_INVALID_GLOBAL_OFFSET, "the device cannot count that far");
        CLMARSHAL_STATUS(CL_INVALID_OPERATION, "the driver does not allow that now");
        CLMARSHAL_STATUS(CL_INVALID_GL_OBJECT, "the GL object is invalid");
        CLMARSHAL_STATUS(CL_INVALID_BUFFER_SIZE, "the buffer is larger than the device allows");
        CLMARSHAL_STATUS(CL_INVALID_GLOBAL_WORK_SIZE, "the device cannot run that many work-items");
        default: return "see CL/cl.h";
    }
#undef CLMARSHAL_STATUS
}

CLMARSHAL_FUNCTION void fail_with_status(cl_int status, std::string_view doing) {
    fail("$0 failed with OpenCL error $1, $2.", doing, status, describe_status(status));
}

}  // namespace detail

}  // namespace clmarshal
