// Random layouts. CLMARSHAL_SEEDS=FIRST,COUNT chooses others, or more.
#include <clmarshal/json.hpp>

#include "promises.hpp"
#include "random_layout.hpp"

namespace layouts_test {

void for_seeds(std::uint64_t usual, LayoutChoices choices,
               const std::function<void(const cm::Layout&, std::uint64_t)>& check) {
    const std::string chosen = cm::detail::environment("CLMARSHAL_SEEDS");
    const std::uint64_t first = chosen.empty() ? 1 : std::stoull(chosen);
    const std::uint64_t count = chosen.empty() ? usual : std::stoull(chosen.substr(chosen.find(',') + 1));
    for (std::uint64_t seed = first; seed < first + count; ++seed) {
        const cm::Layout layout = random_layout(seed, choices);
        SCOPED_TRACE(
            text("seed $0, aligned to $1: $2", seed, layout.alignment, cm::detail::signature(layout)));
        try {
            expect_host_agrees_with_reference(layout);
            check(layout, seed);
        } catch (const std::exception& error) {
            ADD_FAILURE() << error.what();
        }
    }
}

TEST(Random, Host) {
    for_seeds(1000, {}, [](const cm::Layout& layout, std::uint64_t seed) {
        EXPECT_EQ(cm::layout_from_json(cm::layout_to_json(layout)), layout);
        // To the types that a shader sees, which exercises every kind of conversion step.
        const cm::Layout wide = cm::block_layout(layout, cm::BlockRules::opencl);
        const Bytes input = random_bytes(layout.bytes_for(37), seed);
        const Bytes output = cm::convert(layout, input, wide);
        std::vector<std::pair<cm::Format, std::size_t>> targets;
        for (std::size_t i = 0; i < 37; i += 12)
            walk_values(wide, i * wide.stride,
                        [&](cm::Format format, std::size_t at) { targets.emplace_back(format, at); });
        auto target = targets.begin();
        for (std::size_t i = 0; i < 37; i += 12) {
            walk_values(layout, i * layout.stride, [&](cm::Format format, std::size_t at) {
                const reference::Codec codec(format->name);
                EXPECT_TRUE(
                    codec.same_value(codec.decode(&input[at]),
                                     reference::Codec(target->first->name).decode(&output[target->second])))
                    << format->name;
                ++target;
            });
        }
    });
}

TEST_F(Promises, OpenClAccessors) {
    std::vector<cm::Layout> batch;
    const auto flush = [&] { EXPECT_PASSED(cm::full_self_test(context, device, std::exchange(batch, {}))); };
    for_seeds(12, {.doubles = traits.fp64, .stray_atomics = !simulated()},
              [&](const cm::Layout& layout, std::uint64_t /*seed*/) {
                  batch.push_back(layout);
                  if (batch.size() == 4) flush();
              });
    if (!batch.empty()) flush();
}

// Seeds whose self-test a driver has miscompiled: an array of nested structs on rusticl, and doubles and
// groups of records on NVIDIA's GL.
TEST_F(Promises, OnLayoutsThatDriversGotWrong) {
    EXPECT_PASSED(
        cm::full_self_test(context, device, {random_layout(200604, {.doubles = false, .version_2 = false})}));
}

TEST(Random, GlOnLayoutsThatDriversGotWrong) {
    support::start_gl();
    for (const std::uint64_t seed : {3113U, 3143U, 3401U})
        EXPECT_PASSED(cm::gl::self_test(random_layout(seed, {.version_2 = false})));
}

TEST_F(Promises, BulkKernels) {
    for_seeds(
        12, {.doubles = traits.fp64, .stray_atomics = !simulated()},
        [&](const cm::Layout& layout, std::uint64_t seed) { expect_bulk_kernels_keep_them(layout, seed); });
}

TEST(Random, Gl) {
    support::start_gl();
    for_seeds(30, {}, [](const cm::Layout& layout, std::uint64_t /*seed*/) {
        const cm::GlslProbe probe(layout);
        EXPECT_PASSED(run_probe(Api::gl, probe, probe.shader()));
    });
}

TEST(Random, Vulkan) {
    for_seeds(20, {}, [](const cm::Layout& layout, std::uint64_t seed) {
        const cm::GlslProbe probe(
            layout, seed % 2 == 0 ? cm::GlslOptions{} : cm::with_native_types({}, layout, vulkan().features));
        EXPECT_PASSED(run_probe(Api::vulkan, probe, probe.shader()));
    });
}

}  // namespace layouts_test
