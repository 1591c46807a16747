#include "vulkan_compute.hpp"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <cstdlib>
#include <cstring>
#include <functional>

namespace support {
namespace {

void check(VkResult result) {
    if (result != VK_SUCCESS)
        throw std::runtime_error("A Vulkan call failed with VkResult " + std::to_string(result));
}

template <class Info>
Info info(VkStructureType type) {
    Info value{};
    value.sType = type;
    return value;
}

/// Creates Vulkan objects, and destroys them in reverse at the end of a scope.
class Objects {
public:
    explicit Objects(VkDevice device) : device_(device) {}
    Objects(const Objects&) = delete;
    Objects& operator=(const Objects&) = delete;
    ~Objects() {
        for (auto destroy = destroyers_.rbegin(); destroy != destroyers_.rend(); ++destroy) (*destroy)();
    }

    template <class Info, class Handle>
    Handle make(VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
                void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*), const Info& description) {
        Handle handle = VK_NULL_HANDLE;
        check(create(device_, &description, nullptr, &handle));
        destroyers_.emplace_back([=, this] { destroy(device_, handle, nullptr); });
        return handle;
    }

private:
    VkDevice device_;
    std::vector<std::function<void()>> destroyers_;
};

VkResult create_pipeline(VkDevice device, const VkComputePipelineCreateInfo* description,
                         const VkAllocationCallbacks* allocator, VkPipeline* pipeline) {
    return vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, description, allocator, pipeline);
}

}  // namespace

std::vector<std::uint32_t> compile_spirv(const std::string& source,
                                         std::map<std::string, std::size_t>* offsets) {
    static const bool initialized = glslang::InitializeProcess();
    glslang::TShader shader(EShLangCompute);
    const char* letters = source.c_str();
    shader.setStrings(&letters, 1);
    shader.setEnvInput(glslang::EShSourceGlsl, EShLangCompute, glslang::EShClientVulkan, 100);
    shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_2);
    shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_5);
    const auto rules = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules);
    if (!initialized || !shader.parse(GetDefaultResources(), 450, false, rules))
        throw std::runtime_error(shader.getInfoLog());
    glslang::TProgram program;
    program.addShader(&shader);
    if (!program.link(rules)) throw std::runtime_error(program.getInfoLog());
    if (offsets != nullptr && program.buildReflection(EShReflectionAllBlockVariables)) {
        for (int k = 0; k < program.getNumUniformVariables(); ++k)
            (*offsets)[program.getUniform(k).name] = static_cast<std::size_t>(program.getUniform(k).offset);
    }
    std::vector<std::uint32_t> words;
    glslang::GlslangToSpv(*program.getIntermediate(EShLangCompute), words);
    return words;
}

VulkanCompute::VulkanCompute(bool validation) {
    create_instance(validation);
    const char* wanted = std::getenv("CLMARSHAL_VULKAN_DEVICE");
    std::array<VkPhysicalDevice, 16> devices{};
    auto count = static_cast<std::uint32_t>(devices.size());
    vkEnumeratePhysicalDevices(instance_, &count, devices.data());
    for (std::uint32_t k = 0; k < count && physical_ == VK_NULL_HANDLE; ++k) {
        VkPhysicalDeviceProperties properties{};
        vkGetPhysicalDeviceProperties(devices[k], &properties);
        name = properties.deviceName;
        if (wanted == nullptr || name.find(wanted) != std::string::npos) physical_ = devices[k];
    }
    if (physical_ == VK_NULL_HANDLE)
        throw std::runtime_error("No Vulkan device. For lavapipe: sudo apt install mesa-vulkan-drivers");
    create_device();
}

VulkanCompute::~VulkanCompute() {
    vkDestroyDevice(device_, nullptr);
    if (messenger_ != VK_NULL_HANDLE) {
        reinterpret_cast<PFN_vkDestroyDebugUtilsMessengerEXT>(vkGetInstanceProcAddr(
            instance_, "vkDestroyDebugUtilsMessengerEXT"))(instance_, messenger_, nullptr);
    }
    vkDestroyInstance(instance_, nullptr);
}

void VulkanCompute::create_instance(bool validation) {
    const char* layer = "VK_LAYER_KHRONOS_validation";
    const char* extension = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
    auto application = info<VkApplicationInfo>(VK_STRUCTURE_TYPE_APPLICATION_INFO);
    application.apiVersion = VK_API_VERSION_1_2;
    const std::uint32_t extras = validation ? 1 : 0;
    const VkInstanceCreateInfo instance{
        VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, nullptr, 0, &application, extras, &layer, extras, &extension};
    check(vkCreateInstance(&instance, nullptr, &instance_));
    if (!validation) return;
    const auto note = [](VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                         VkDebugUtilsMessageTypeFlagsEXT /*type*/,
                         const VkDebugUtilsMessengerCallbackDataEXT* data, void* list) -> VkBool32 {
        static_cast<std::vector<std::string>*>(list)->emplace_back(data->pMessage);
        return VK_FALSE;
    };
    const VkDebugUtilsMessengerCreateInfoEXT messenger{
        VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        nullptr,
        0,
        VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
        note,
        &complaints};
    check(reinterpret_cast<PFN_vkCreateDebugUtilsMessengerEXT>(vkGetInstanceProcAddr(
        instance_, "vkCreateDebugUtilsMessengerEXT"))(instance_, &messenger, nullptr, &messenger_));
}

void VulkanCompute::create_device() {
    std::array<VkQueueFamilyProperties, 16> families{};
    auto count = static_cast<std::uint32_t>(families.size());
    vkGetPhysicalDeviceQueueFamilyProperties(physical_, &count, families.data());
    while ((families.at(family_).queueFlags & VK_QUEUE_COMPUTE_BIT) == 0) ++family_;

    auto newer =
        info<VkPhysicalDeviceVulkan12Features>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
    auto older =
        info<VkPhysicalDeviceVulkan11Features>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES);
    older.pNext = &newer;
    VkPhysicalDeviceFeatures2 chain{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &older, {}};
    vkGetPhysicalDeviceFeatures2(physical_, &chain);
    features = clmarshal::vulkan::features(chain);

    const float priority = 1;
    const VkDeviceQueueCreateInfo queue{
        VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, family_, 1, &priority};
    const VkDeviceCreateInfo device{
        VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &chain, 0, 1, &queue, 0, nullptr, 0, nullptr, nullptr};
    check(vkCreateDevice(physical_, &device, nullptr, &device_));
}

std::uint32_t VulkanCompute::memory_type(std::uint32_t allowed) const {
    constexpr VkMemoryPropertyFlags needed =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    VkPhysicalDeviceMemoryProperties memory{};
    vkGetPhysicalDeviceMemoryProperties(physical_, &memory);
    for (const VkMemoryPropertyFlags flags : {needed | VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, needed}) {
        for (std::uint32_t k = 0; k < memory.memoryTypeCount; ++k) {
            if ((allowed >> k) % 2 == 1 && (memory.memoryTypes[k].propertyFlags & flags) == flags) return k;
        }
    }
    throw std::runtime_error("The Vulkan device has no host-visible memory.");
}

void VulkanCompute::run(const std::string& shader, const std::vector<std::vector<std::byte>*>& buffers,
                        std::size_t groups_x, std::size_t groups_y) {
    Objects objects(device_);
    const auto count = static_cast<std::uint32_t>(buffers.size());
    std::vector<VkDescriptorSetLayoutBinding> bindings;
    std::vector<VkDescriptorBufferInfo> ranges;
    std::vector<void*> mapped(count);
    for (std::uint32_t k = 0; k < count; ++k) {
        VkBuffer buffer =
            objects.make(vkCreateBuffer, vkDestroyBuffer,
                         {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, nullptr, 0, buffers[k]->size(),
                          VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, VK_SHARING_MODE_EXCLUSIVE, 0, nullptr});
        VkMemoryRequirements needs{};
        vkGetBufferMemoryRequirements(device_, buffer, &needs);
        VkDeviceMemory memory = objects.make(
            vkAllocateMemory, vkFreeMemory,
            {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size, memory_type(needs.memoryTypeBits)});
        check(vkBindBufferMemory(device_, buffer, memory, 0));
        check(vkMapMemory(device_, memory, 0, VK_WHOLE_SIZE, 0, &mapped[k]));
        std::memcpy(mapped[k], buffers[k]->data(), buffers[k]->size());
        bindings.push_back({k, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT, nullptr});
        ranges.push_back({buffer, 0, VK_WHOLE_SIZE});
    }

    const VkDescriptorPoolSize pool_size{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, count};
    VkDescriptorPool pool =
        objects.make(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                     {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1, 1, &pool_size});
    VkDescriptorSetLayout set_layout = objects.make(
        vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
        {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0, count, bindings.data()});
    const VkDescriptorSetAllocateInfo set_info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool,
                                               1, &set_layout};
    VkDescriptorSet set = VK_NULL_HANDLE;
    check(vkAllocateDescriptorSets(device_, &set_info, &set));
    const VkWriteDescriptorSet write{
        VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, set,           0,      0, count,
        VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,      nullptr, ranges.data(), nullptr};
    vkUpdateDescriptorSets(device_, 1, &write, 0, nullptr);

    const std::vector<std::uint32_t> code = compile_spirv(shader);
    VkShaderModule module =
        objects.make(vkCreateShaderModule, vkDestroyShaderModule,
                     {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, 4 * code.size(), code.data()});
    VkPipelineLayout layout =
        objects.make(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                     {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1, &set_layout, 0, nullptr});
    const VkPipelineShaderStageCreateInfo stage{VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                                nullptr,
                                                0,
                                                VK_SHADER_STAGE_COMPUTE_BIT,
                                                module,
                                                "main",
                                                nullptr};
    VkPipeline pipeline = objects.make(
        create_pipeline, vkDestroyPipeline,
        {VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, nullptr, 0, stage, layout, VK_NULL_HANDLE, 0});

    VkCommandPool commands = objects.make(vkCreateCommandPool, vkDestroyCommandPool,
                                          {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr, 0, family_});
    const VkCommandBufferAllocateInfo list_info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr,
                                                commands, VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
    VkCommandBuffer list = VK_NULL_HANDLE;
    check(vkAllocateCommandBuffers(device_, &list_info, &list));
    const auto begin = info<VkCommandBufferBeginInfo>(VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO);
    check(vkBeginCommandBuffer(list, &begin));
    vkCmdBindPipeline(list, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdBindDescriptorSets(list, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 0, nullptr);
    vkCmdDispatch(list, static_cast<std::uint32_t>(groups_x), static_cast<std::uint32_t>(groups_y), 1);
    const VkMemoryBarrier to_host{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_SHADER_WRITE_BIT,
                                  VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(list, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                         &to_host, 0, nullptr, 0, nullptr);
    check(vkEndCommandBuffer(list));

    VkQueue queue = VK_NULL_HANDLE;
    vkGetDeviceQueue(device_, family_, 0, &queue);
    const VkSubmitInfo submit{
        VK_STRUCTURE_TYPE_SUBMIT_INFO, nullptr, 0, nullptr, nullptr, 1, &list, 0, nullptr};
    check(vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE));
    check(vkQueueWaitIdle(queue));
    for (std::uint32_t k = 0; k < count; ++k) std::memcpy(buffers[k]->data(), mapped[k], buffers[k]->size());
}

}  // namespace support
