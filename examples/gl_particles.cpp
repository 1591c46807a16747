// One particle struct in one GL buffer: an OpenCL kernel moves it, and GL draws it.
//     gl_particles [OUT.png]
#include <stb_image_write.h>

#include <iostream>
#include <random>

#include "support/gl_context.hpp"
// clmarshal calls GL through the loader that is included before it.
#include <clmarshal/clmarshal.hpp>
#include <clmarshal/gl_sharing.hpp>

namespace cm = clmarshal;

struct Particle {
    cm::vec3 position;
    cm::vec3 velocity;
    cm::vec<cm::unorm8, 4> color;
};

struct Step {
    cm::vec3 gravity;
    float dt;
};

std::vector<Particle> make_fountain(std::size_t count) {
    std::mt19937 random(1);
    std::uniform_real_distribution<float> unit;
    std::vector<Particle> particles(count);
    for (Particle& particle : particles) {
        const float angle = unit(random) - 0.5F;
        const float speed = 0.6F + 1.6F * unit(random);
        particle = {
            {0, -0.9F, 0}, {speed * std::sin(angle), speed * std::cos(angle), 0}, {0.0F, 0.0F, 0.0F, 1.0F}};
    }
    return particles;
}

int main(int argc, char** argv) try {
    constexpr GLsizei side = 512;
    constexpr GLsizei count = 60000;
    support::start_gl();
    const GLuint buffer = support::make_gl_buffer(make_fountain(count));
    const GLuint array = support::make_vertex_array();
    cm::gl::set_vertex_array<Particle>(array, buffer);

    const cl::Device device = cm::default_device();
    const cl::Context context(device);
    const cl::CommandQueue queue(context, device);
    const cm::Transform<Particle, Particle, Step> move(context, R"(
        const float dt = uniforms.dt * (1 + index % 97) / 97;  // a spread of ages
        out.velocity = in.velocity + uniforms.gravity * dt;
        out.position = in.position + out.velocity * dt;
        out.color = (float4)(0.25f + out.velocity.y / 2, 0.6f, 1.0f, 1.0f);)");
    {
        const cm::gl::Lent<Particle> lent(queue, buffer);
        const cm::Stream<Particle> particles = lent.stream();
        for (int frame = 0; frame < 50; ++frame)
            move(queue, particles, particles, Step{{0, -1.4F, 0}, 0.04F});
    }

    support::draw_offscreen(side, side);
    glUseProgram(support::link_program(
        {{GL_VERTEX_SHADER, R"(#version 430
        layout(location = 0) in vec3 position;
        layout(location = 2) in vec4 color;
        out vec4 tint;
        void main() { gl_Position = vec4(position.x * 0.5, position.yz, 1); tint = color; })"},
         {GL_FRAGMENT_SHADER, "#version 430\nin vec4 tint; out vec4 pixel; void main() { pixel = tint; }"}}));
    glClearColor(0, 0, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glBindVertexArray(array);
    glDrawArrays(GL_POINTS, 0, count);

    std::vector<cm::u8vec4> pixels(std::size_t{side} * side);
    glReadPixels(0, 0, side, side, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
    const char* path = argc > 1 ? argv[1] : "particles.png";
    stbi_flip_vertically_on_write(1);
    if (stbi_write_png(path, side, side, 4, pixels.data(), 4 * side) == 0)
        throw std::runtime_error("Cannot write the picture.");
    // All particles start in one pixel, so many lit ones show that the kernel's work reached GL.
    const auto lit =
        std::count_if(pixels.begin(), pixels.end(), [](cm::u8vec4 pixel) { return pixel.z == 255; });
    std::cout << path << ": " << lit << " pixels lit\n";
    return lit > 10000 ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
