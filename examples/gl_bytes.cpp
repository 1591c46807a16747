// A compute shader writes one byte for each pixel, with no extension. An OpenCL kernel reads them as uchar.
#include <iostream>

#include "support/gl_context.hpp"
// clmarshal calls GL through the loader that is included before it.
#include <clmarshal/clmarshal.hpp>
#include <clmarshal/gl_sharing.hpp>

namespace cm = clmarshal;

int main() try {
    constexpr std::size_t side = 255;  // odd, so rows share words
    const cm::Layout& byte = cm::layout_of<std::uint8_t>();
    support::start_gl();
    cm::gl::self_test(byte).throw_if_failed();

    const GLuint buffer =
        support::make_gl_buffer(std::vector<std::byte>(cm::glsl_buffer_size(byte, side * side)));
    glUseProgram(support::link_program(
        {{GL_COMPUTE_SHADER, "#version 430\n" + cm::glsl_source(byte, {.buffer = "pixels"}) + R"(
        layout(local_size_x = 15, local_size_y = 15) in;
        void main() {
            uvec2 p = gl_GlobalInvocationID.xy;
            pixels_store(255u * p.y + p.x, (p.x + p.y) % 255u);
        })"}}));
    cm::gl::bind_storage(0, buffer, byte, side * side);
    glDispatchCompute(side / 15, side / 15, 1);

    const cl::Device device = cm::default_device();
    const cl::Context context(device);
    const cl::CommandQueue queue(context, device);
    const cl::Kernel histogram(cm::build(context, byte, R"(
        kernel void histogram(global const uchar* pixels, global uint* bins) { atomic_inc(bins + pixels[get_global_id(0)]); })"),
                               "histogram");
    const cm::gl::Lent<std::uint8_t> pixels(queue, buffer, cm::gl::Access::read, 0, side * side);
    const cm::Stream<std::uint32_t> bins(queue, 256);
    cm::set_arguments(histogram, pixels.stream(), bins);
    queue.enqueueNDRangeKernel(histogram, cl::NullRange, side * side);

    const std::vector<std::uint32_t> counts = bins.read(queue);
    const auto full = std::count(counts.begin(), counts.end(), side);
    std::cout << full << " of " << side << " grey levels appear once in each row\n";
    return full == side ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
