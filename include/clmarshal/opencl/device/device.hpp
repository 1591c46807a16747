// Finding devices, and the traits of theirs that matter to marshalling.
#pragma once

#include <cctype>
#include <cstdlib>

#include "../../quirks/quirks.hpp"
#include "api.hpp"

namespace clmarshal {

struct DeviceTraits {
    std::string name;
    std::string platform;
    std::string driver;
    bool gpu = false;
    bool little_endian = true;
    bool fp64 = false;
    bool gl_sharing = false;
    unsigned address_bits = 0;
    std::size_t base_alignment = 0;  ///< of buffers, in bytes
    std::size_t max_allocation = 0;
    std::size_t max_constant_buffer = 0;
    std::size_t max_parameters = 0;  ///< bytes in all of a kernel's arguments
    std::size_t local_memory = 0;
    std::size_t max_group = 0;
    std::string unusable{};  ///< why the library cannot use the device, as "has no compiler"; empty if it can
};

namespace detail {

template <class T>
T device_value(cl_device_id device, cl_device_info key) {
    return query<T>(clGetDeviceInfo, device, key);
}

inline std::string device_text(cl_device_id device, cl_device_info key) {
    return query_text(clGetDeviceInfo, device, key);
}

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

inline std::string platform_name(cl_platform_id platform) {
    return query_text(clGetPlatformInfo, platform, cl_uint{CL_PLATFORM_NAME});
}

inline std::string lower_case(std::string word) {
    for (char& c : word) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    return word;
}

inline std::string environment(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

}  // namespace detail

inline DeviceTraits device_traits(DeviceRef device_ref) {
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

/// Every device whose name, or whose platform's, contains `name_part` in any case. Throws if there is none.
inline std::vector<cl::Device> find_devices(const std::string& name_part = {}) {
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

/// Of find_devices(name_part), the first usable GPU, or else the first usable device. Throws if none is
/// usable.
inline cl::Device find_device(const std::string& name_part) {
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

/// find_device() with the environment's CLMARSHAL_DEVICE, if that is set.
inline cl::Device default_device() { return find_device(detail::environment("CLMARSHAL_DEVICE")); }

namespace detail {

inline bool has_quirk(Quirk quirk, const DeviceTraits& traits) {
    return has_quirk(quirk, traits.platform, traits.name);
}

/// What every device of a context can do.
inline DeviceTraits common_traits(cl_context context) {
    const std::vector<cl_device_id> devices = devices_of(context);
    DeviceTraits common = device_traits(devices.front());
    for (std::size_t k = 1; k < devices.size(); ++k) {
        const DeviceTraits next = device_traits(devices[k]);
        common.gpu = common.gpu && next.gpu;
        common.gl_sharing = common.gl_sharing && next.gl_sharing;
        common.address_bits = std::min(common.address_bits, next.address_bits);
        for (const auto limit : {&DeviceTraits::base_alignment, &DeviceTraits::max_allocation,
                                 &DeviceTraits::max_constant_buffer, &DeviceTraits::max_parameters,
                                 &DeviceTraits::local_memory, &DeviceTraits::max_group}) {
            common.*limit = std::min(common.*limit, next.*limit);
        }
    }
    return common;
}

/// Whether bulk kernels and work-group accessors go through local memory. CLMARSHAL_STAGED=0 or 1 overrides.
inline bool prefers_staging(const DeviceTraits& traits) {
    const std::string forced = environment("CLMARSHAL_STAGED");
    return forced.empty() ? traits.gpu && traits.max_group >= 32 : forced != "0";
}

}  // namespace detail
}  // namespace clmarshal
