// Runs compute shaders on GL or Vulkan alike. Without a driver, tests fail.
#pragma once

#include <deque>

#include "support/gl_context.hpp"
#include "support/support.hpp"
#include "support/vulkan_compute.hpp"
// After the loader.
#include <clmarshal/gl.hpp>

/// The validation layers are on unless CLMARSHAL_NO_VALIDATION is set, for machines that lack them.
inline support::VulkanCompute& vulkan() {
    static auto& device =
        *new support::VulkanCompute(std::getenv("CLMARSHAL_NO_VALIDATION") == nullptr);  // never destroyed
    return device;
}

enum class Api : std::uint8_t { gl, vulkan };

inline void run_shader(Api api, const std::string& shader, const std::vector<Bytes*>& buffers,
                       std::size_t groups) {
    if (api == Api::vulkan) {
        vulkan().run(shader, buffers, groups);
        EXPECT_THAT(std::exchange(vulkan().complaints, {}), testing::IsEmpty());
        return;
    }
    support::start_gl();
    const cm::detail::GlProgram program(shader);
    std::deque<cm::detail::GlBuffer> on_device;
    for (GLuint k = 0; k < buffers.size(); ++k)
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, k, on_device.emplace_back(*buffers[k]));
    glUseProgram(program);
    glDispatchCompute(static_cast<GLuint>(groups), 1, 1);
    glUseProgram(0);
    for (std::size_t k = 0; k < buffers.size(); ++k) cm::detail::read_gl_buffer(on_device[k], 0, *buffers[k]);
    EXPECT_EQ(glGetError(), GL_NO_ERROR);
}

inline cm::Report run_probe(Api api, const cm::GlslProbe& probe, const std::string& shader) {
    constexpr std::size_t guard = 64;
    Bytes records = probe.records();
    records.insert(records.end(), guard, dirt);
    Bytes lanes = probe.lanes();
    run_shader(api, shader, {&records, &lanes}, probe.groups());
    EXPECT_EQ(Bytes(records.end() - guard, records.end()), Bytes(guard, dirt))
        << "a store went past the last record";
    records.resize(records.size() - guard);
    return probe.judge(records, lanes, api == Api::gl ? "GL" : "Vulkan");
}
