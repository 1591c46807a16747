// Vulkan: vertex input descriptions and device features. It calls no Vulkan function, so any loader will do.
#pragma once

#include <vulkan/vulkan_core.h>

#include "graphics/attributes.hpp"
#include "graphics/glsl_probe.hpp"
#include "source.hpp"

namespace clmarshal::vulkan {

struct VertexInput {
    VkVertexInputBindingDescription binding;
    std::vector<VkVertexInputAttributeDescription> attributes;
};

inline VertexInput vertex_input(const Layout& layout, std::uint32_t binding = 0,
                                std::uint32_t first_location = 0,
                                VkVertexInputRate rate = VK_VERTEX_INPUT_RATE_VERTEX) {
    VertexInput input{{binding, static_cast<std::uint32_t>(layout.stride), rate}, {}};
    for (const VertexAttribute& attribute : vertex_attributes(layout, GraphicsApi::vulkan, first_location)) {
        if (attribute.format->vk_format == 0)
            detail::fail("$0.$1 is $2, which Vulkan has no format for.", layout.name, attribute.name,
                         attribute.format->name);
        input.attributes.push_back({attribute.location, binding,
                                    static_cast<VkFormat>(attribute.format->vk_format),
                                    static_cast<std::uint32_t>(attribute.offset)});
    }
    return input;
}

/// From the chain that vkGetPhysicalDeviceFeatures2 filled, or the one that you enabled.
inline GlslFeatures features(const VkPhysicalDeviceFeatures2& chain) {
    GlslFeatures found{.float64 = chain.features.shaderFloat64 != 0};
    for (const auto* link = static_cast<const VkBaseInStructure*>(chain.pNext); link != nullptr;
         link = link->pNext) {
        const void* any = link;
        if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES) {
            found.storage_16bit =
                static_cast<const VkPhysicalDeviceVulkan11Features*>(any)->storageBuffer16BitAccess != 0;
        } else if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES) {
            found.storage_8bit =
                static_cast<const VkPhysicalDeviceVulkan12Features*>(any)->storageBuffer8BitAccess != 0;
            found.float16 = static_cast<const VkPhysicalDeviceVulkan12Features*>(any)->shaderFloat16 != 0;
        } else if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_16BIT_STORAGE_FEATURES) {
            found.storage_16bit =
                static_cast<const VkPhysicalDevice16BitStorageFeatures*>(any)->storageBuffer16BitAccess != 0;
        } else if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_8BIT_STORAGE_FEATURES) {
            found.storage_8bit =
                static_cast<const VkPhysicalDevice8BitStorageFeatures*>(any)->storageBuffer8BitAccess != 0;
        } else if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES) {
            found.float16 =
                static_cast<const VkPhysicalDeviceShaderFloat16Int8Features*>(any)->shaderFloat16 != 0;
        }
    }
    return found;
}

}  // namespace clmarshal::vulkan
