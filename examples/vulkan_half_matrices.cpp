// A matrix multiply in true fp16 arithmetic on Vulkan, checked against the host.
#include <clmarshal/convert.hpp>
#include <iostream>
#include <random>

#include "support/vulkan_compute.hpp"

namespace cm = clmarshal;

int main() try {
    constexpr std::size_t n = 64;
    support::VulkanCompute vulkan;
    const cm::Layout& half = cm::layout_of<cm::half>();
    cm::GlslOptions options = cm::with_native_types({}, half, vulkan.features);
    options.native_float16 = true;  // a device without shaderFloat16 is refused, by that name

    const cm::GlslProbe probe(half, options);
    std::vector<std::byte> records = probe.records();
    std::vector<std::byte> lanes = probe.lanes();
    vulkan.run(probe.shader(), {&records, &lanes}, probe.groups());
    probe.judge(records, lanes, vulkan.name).throw_if_failed();

    std::vector<cm::GlslBuffer> buffers;
    for (const char* name : {"a", "b", "c"}) {
        options.buffer = name;
        options.binding = static_cast<unsigned>(buffers.size());
        options.read_only = options.binding < 2;
        buffers.push_back({half, options});
    }
    const std::string shader = "#version 450\n" + cm::glsl_source(buffers) + R"(
        layout(local_size_x = 8, local_size_y = 8) in;
        void main() {
            uvec2 p = gl_GlobalInvocationID.xy;
            float16_t sum = 0.0hf;
            for (uint k = 0u; k < 64u; ++k) sum += a_load(64u * p.y + k) * b_load(64u * k + p.x);
            c_store(64u * p.y + p.x, sum);
        })";

    // With multiples of 1/4 from -1 to 1, every partial sum is exact in fp16, so the results must be equal.
    std::mt19937 random(1);
    std::array<std::vector<float>, 2> factors{std::vector<float>(n * n), std::vector<float>(n * n)};
    std::array<std::vector<std::byte>, 3> bytes{
        {{}, {}, std::vector<std::byte>(cm::glsl_buffer_size(half, n * n))}};
    for (std::size_t m = 0; m < 2; ++m) {
        for (float& value : factors[m]) value = static_cast<float>(random() % 9) / 4 - 1;
        bytes[m] = cm::convert(cm::layout_of<float>(), std::as_bytes(std::span(factors[m])), half);
    }
    vulkan.run(shader, {bytes.data(), &bytes[1], &bytes[2]}, n / 8, n / 8);

    std::vector<float> product(n * n);
    cm::Converter(half, cm::layout_of<float>())(bytes[2], std::as_writable_bytes(std::span(product)));
    std::size_t wrong = 0;
    for (std::size_t at = 0; at < n * n; ++at) {
        float sum = 0;
        for (std::size_t k = 0; k < n; ++k) sum += factors[0][at / n * n + k] * factors[1][k * n + at % n];
        wrong += sum != product[at] ? 1U : 0U;
    }
    std::cout << vulkan.name << ": " << wrong << " of " << n * n << " elements differ from the host's\n";
    return wrong == 0 ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
