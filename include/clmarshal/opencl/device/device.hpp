// Finding devices, and the traits of theirs that matter to marshalling.
#pragma once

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

inline std::string platform_name(cl_platform_id platform) {
    return query_text(clGetPlatformInfo, platform, cl_uint{CL_PLATFORM_NAME});
}

inline std::string environment(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

}  // namespace detail

DeviceTraits device_traits(DeviceRef device_ref);

/// Every device whose name, or whose platform's, contains `name_part` in any case. Throws if there is none.
std::vector<cl::Device> find_devices(const std::string& name_part = {});

/// Of find_devices(name_part), the first usable GPU, or else the first usable device. Throws if none is
/// usable.
cl::Device find_device(const std::string& name_part);

/// find_device() with the environment's CLMARSHAL_DEVICE, if that is set.
cl::Device default_device();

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

#ifndef CLMARSHAL_COMPILED
#include "device_impl.hpp"
#endif
