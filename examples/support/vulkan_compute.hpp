// Just enough Vulkan to run a compute shader over some buffers, for the examples and tests.
#pragma once

#include <vulkan/vulkan.h>

#include <clmarshal/vulkan.hpp>
#include <cstddef>
#include <string>
#include <vector>

namespace support {

/// GLSL to SPIR-V for Vulkan 1.2, with glslang. `offsets`, if given, receives its reflection of buffer
/// members.
std::vector<std::uint32_t> compile_spirv(const std::string& source,
                                         std::map<std::string, std::size_t>* offsets = nullptr);

class VulkanCompute {
public:
    /// Takes the first device with $CLMARSHAL_VULKAN_DEVICE in its name, and enables what it supports.
    explicit VulkanCompute(bool validation = false);
    VulkanCompute(const VulkanCompute&) = delete;
    VulkanCompute& operator=(const VulkanCompute&) = delete;
    ~VulkanCompute();

    /// Binds buffers[k] as storage buffer k of set 0, dispatches, waits, and reads them all back.
    void run(const std::string& shader, const std::vector<std::vector<std::byte>*>& buffers,
             std::size_t groups_x, std::size_t groups_y = 1);

    std::string name;
    clmarshal::GlslFeatures features;
    std::vector<std::string> complaints;  ///< of the validation layers

private:
    void create_instance(bool validation);
    void create_device();
    std::uint32_t memory_type(std::uint32_t allowed) const;

    VkInstance instance_ = VK_NULL_HANDLE;
    VkDebugUtilsMessengerEXT messenger_ = VK_NULL_HANDLE;
    VkPhysicalDevice physical_ = VK_NULL_HANDLE;
    VkDevice device_ = VK_NULL_HANDLE;
    std::uint32_t family_ = 0;
};

}  // namespace support
