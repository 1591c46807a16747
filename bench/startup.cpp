// Prints the milliseconds that the self-test of ten structs takes. bench/compare runs it beside PyOpenCL.
#include <chrono>
#include <clmarshal/clmarshal.hpp>
#include <iostream>

namespace cm = clmarshal;

template <int N>
struct Sample {
    cm::vec4 position;
    float weights[5 + N];
    std::int32_t id;
    cm::u8vec4 color;
    std::uint16_t flags;
};

int main() try {
    const cl::Device device = cm::default_device();
    const cl::Context context(device);
    const auto start = std::chrono::steady_clock::now();
    cm::self_test<Sample<0>, Sample<1>, Sample<2>, Sample<3>, Sample<4>, Sample<5>, Sample<6>, Sample<7>,
                  Sample<8>, Sample<9>>(context, device)
        .throw_if_failed();
    std::cout << std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count()
              << '\n';
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
