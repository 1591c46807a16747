// Listing devices, and asking them about themselves.
#pragma once

#include <cctype>

#include "device.hpp"

namespace clmarshal {

namespace detail {

inline bool is_gpu(cl_device_id device) {
    return (device_value<cl_device_type>(device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) != 0;
}

inline std::string why_unusable(cl_device_id device) {
    const std::string version = device_text(device, CL_DEVICE_VERSION);
    if (version.starts_with("OpenCL 1.0") || version.starts_with("OpenCL 1.1"))
        return text("has $0, where 1.2 is needed", version.substr(0, 10));
    if (!device_value<cl_bool>(device, CL_DEVICE_AVAILABLE)) return "is not available";
    if (!device_value<cl_bool>(device, CL_DEVICE_COMPILER_AVAILABLE)) return "has no compiler";
    const std::string language = device_text(device, CL_DEVICE_OPENCL_C_VERSION);
    if (language.starts_with("OpenCL C 1.0") || language.starts_with("OpenCL C 1.1"))
        return text("has $0, where 1.2 is needed", language.substr(0, 12));
    if (!device_value<cl_bool>(device, CL_DEVICE_ENDIAN_LITTLE)) return "is big-endian, and the host is not";
    if (device_text(device, CL_DEVICE_PROFILE) != "EMBEDDED_PROFILE") return {};
    if (device_text(device, CL_DEVICE_EXTENSIONS).find("cles_khr_int64") == std::string::npos)
        return "has the embedded profile without 64-bit integers (cles_khr_int64)";
    if ((device_value<cl_device_fp_config>(device, CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_ROUND_TO_NEAREST) == 0)
        return "has the embedded profile without rounding to nearest (CL_FP_ROUND_TO_NEAREST)";
    return {};
}

inline std::vector<cl_platform_id> platforms() {
    cl_uint count = 0;
    if (clGetPlatformIDs(0, nullptr, &count) != CL_SUCCESS || count == 0) return {};
    std::vector<cl_platform_id> found(count);
    check(clGetPlatformIDs(count, found.data(), nullptr), "Listing platforms");
    return found;
}

inline std::string lower_case(std::string word) {
    for (char& c : word) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    return word;
}

}  // namespace detail

CLMARSHAL_FUNCTION DeviceTraits device_traits(DeviceRef device_ref) {
    using detail::device_value;
    cl_device_id device = device_ref;
    const auto words = [&](cl_device_info key) { return detail::device_text(device, key); };
    const std::string extensions = words(CL_DEVICE_EXTENSIONS);
    return {
        .name = words(CL_DEVICE_NAME),
        .platform = detail::platform_name(device_value<cl_platform_id>(device, CL_DEVICE_PLATFORM)),
        .driver = detail::text("$0, $1", words(CL_DRIVER_VERSION), words(CL_DEVICE_VERSION)),
        .gpu = detail::is_gpu(device),
        .little_endian = device_value<cl_bool>(device, CL_DEVICE_ENDIAN_LITTLE) != 0,
        .fp64 = extensions.find("cl_khr_fp64") != std::string::npos,
        .gl_sharing = extensions.find("cl_khr_gl_sharing") != std::string::npos,
        .address_bits = device_value<cl_uint>(device, CL_DEVICE_ADDRESS_BITS),
        .base_alignment = device_value<cl_uint>(device, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8,
        .max_allocation = device_value<cl_ulong>(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
        .max_constant_buffer = device_value<cl_ulong>(device, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE),
        .max_parameters = device_value<std::size_t>(device, CL_DEVICE_MAX_PARAMETER_SIZE),
        .local_memory = device_value<cl_ulong>(device, CL_DEVICE_LOCAL_MEM_SIZE),
        .max_group = device_value<std::size_t>(device, CL_DEVICE_MAX_WORK_GROUP_SIZE),
        .unusable = detail::why_unusable(device),
    };
}

CLMARSHAL_FUNCTION std::vector<cl::Device> find_devices(const std::string& name_part) {
    using namespace detail;
    std::vector<cl::Device> found;
    std::vector<std::string> others;
    std::vector<std::string> platform_names;
    for (cl_platform_id platform : platforms()) {
        platform_names.push_back(platform_name(platform));
        cl_uint count = 0;
        if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count) != CL_SUCCESS || count == 0)
            continue;
        std::vector<cl_device_id> devices(count);
        check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, devices.data(), nullptr),
              "Listing devices");
        for (cl_device_id device : devices) {
            const std::string label =
                text("$0: $1", platform_names.back(), device_text(device, CL_DEVICE_NAME));
            const std::string alias = has_quirk(Quirk::known_as_pocl, platform_names.back()) ? " pocl" : "";
            if (lower_case(label + alias).find(lower_case(name_part)) != std::string::npos) {
                found.emplace_back(device, true);
            } else {
                others.push_back(label);
            }
        }
    }
    if (!found.empty()) return found;
    if (!others.empty())
        fail("No OpenCL device or platform has $0 in its name. There are:\n  $1", quote(name_part),
             join(others, "\n  "));
    fail("$0 Install your GPU's OpenCL driver, or PoCL to run on the CPU: sudo apt install pocl-opencl-icd",
         platform_names.empty()
             ? "No OpenCL driver is installed."
             : text("The OpenCL platforms ($0) have no devices.", join(platform_names, ", ")));
}

CLMARSHAL_FUNCTION cl::Device find_device(const std::string& name_part) {
    using namespace detail;
    cl::Device other;
    std::string reasons;
    for (const cl::Device& device : find_devices(name_part)) {
        if (const std::string reason = why_unusable(device()); !reason.empty()) {
            reasons += text("\n  $0 $1", quote(device_text(device(), CL_DEVICE_NAME)), reason);
        } else if (is_gpu(device())) {
            return device;
        } else if (other() == nullptr) {
            other = device;
        }
    }
    if (other() == nullptr) fail("No OpenCL device can be used:$0", reasons);
    return other;
}

CLMARSHAL_FUNCTION cl::Device default_device() {
    return find_device(detail::environment("CLMARSHAL_DEVICE"));
}

}  // namespace clmarshal
