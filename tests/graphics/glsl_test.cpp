// GLSL accessors on real drivers.
#include "shader_api.hpp"

namespace glsl_test {

class Glsl : public testing::TestWithParam<Api> {
protected:
    /// Runs `body` once for each i below `count`.
    static void for_each(const std::string& declarations, const std::string& body,
                         const std::vector<Bytes*>& buffers, std::size_t count) {
        run_shader(GetParam(),
                   text("#version 430\n$0\nlayout(local_size_x = 64) in;\nvoid main() { uint i = "
                        "gl_GlobalInvocationID.x; if (i < $1u) { $2 } }",
                        declarations, count, body),
                   buffers, cm::detail::divide_up(count, 64));
    }
};

TEST_P(Glsl, AMillionThreeByteRecordsLoseNoByte) {
    constexpr std::size_t count = 1'000'000;
    Bytes expected(3 * count + 4, dirt);
    for (std::size_t at = 0; at < 3 * count; ++at) expected[at] = static_cast<std::byte>(at / 3 * 7 + at % 3);
    const std::string pixel = "\nuvec3 pixel(uint i) { return 7u * i + uvec3(0, 1, 2); }";
    Bytes single(expected.size(), dirt);
    Bytes grouped = single;
    for_each(cm::glsl_source<cm::u8vec3>() + pixel, "records_store(i, pixel(i));", {&single}, count);
    for_each(cm::glsl_source<cm::u8vec3>() + pixel,
             "records_store_group(i, uvec3[4](pixel(4u * i), pixel(4u * i + 1u), pixel(4u * i + 2u), "
             "pixel(4u * i + 3u)));",
             {&grouped}, count / 4);
    EXPECT_TRUE(single == expected);
    EXPECT_TRUE(grouped == expected);
}

TEST_P(Glsl, BoolsAreOneByte) {
    struct Flags {
        bool a, b;
        float x;
    };
    Bytes bytes = bytes_of({9, 9, 9, 9, 9, 9, 9, 9, 0, 0x80, 0xCD, 0xCD, 0, 0, 0, 0});
    for_each(
        cm::glsl_source<Flags>(),
        "Flags f = records_load(1u); f.x = float(f.a) + 2.0 * float(f.b); f.a = true; records_store(1u, f);",
        {&bytes}, 1);
    EXPECT_EQ(bytes, bytes_of({9, 9, 9, 9, 9, 9, 9, 9, 1, 1, 0xCD, 0xCD, 0, 0, 0, 0x40}));
}

TEST_P(Glsl, ReservedNames) {
    LayoutBuilder builder("R");
    for (const char* name : {"in", "in_", "out", "sample", "filter", "gl_x", "a__b", "_c"})
        builder.field(name, "uint8");
    Bytes bytes = bytes_of({1, 2, 3, 4, 5, 6, 7, 8});
    for_each(cm::glsl_source(builder.build()),
             "R r = records_load(i); r.in_ += 10u; r.out_ += r.sample_ + r.filter_; r._c = "
             "records_get_in(i); records_store(i, r);",
             {&bytes}, 1);
    EXPECT_EQ(bytes, bytes_of({1, 12, 12, 4, 5, 6, 7, 1}));
}

TEST_P(Glsl, AMemberAfterANestedStructAndTwoBuffersOfOneType) {
    struct In {
        std::uint64_t a;
        std::uint32_t b, c, d;
    };
    struct Out {
        In i;
        std::uint32_t e;
    };
    Bytes from(64, dirt);
    Bytes to = from;
    Bytes expected = from;
    poke(from, 32 + 24, 77U);
    poke(expected, 32, cm::uvec2{77, 1});
    for_each(cm::glsl_source<Out>({.buffer = "from", .read_only = true}) +
                 cm::glsl_source<Out>({.buffer = "to", .binding = 1}),
             "to_set_i_a(1u, uvec2(from_load(1u).e, 1u));", {&from, &to}, 1);
    EXPECT_EQ(to, expected);
}

TEST_P(Glsl, DoublesBesideALongArrayKeepTheirPrecision) {
    struct Wide {
        double d;
        float a[200];
    };
    Bytes bytes(2 * sizeof(Wide));
    poke(bytes, 0, 1e200);
    for_each(cm::glsl_source<Wide>(), "records_store(1u, records_load(0u));", {&bytes}, 1);
    EXPECT_EQ(peek<double>(bytes, sizeof(Wide)), 1e200);
}

TEST_P(Glsl, ErrorsHaveTheUsersLineNumbersAndNameASharedBinding) {
    const auto log = [](const std::string& declarations) -> std::string {
        try {
            Bytes bytes(4);
            for_each(declarations, "", {&bytes}, 1);
        } catch (const std::runtime_error& error) {
            return error.what();
        }
        return "compiled";
    };
    EXPECT_THAT(log(cm::glsl_source<QuantBlock>() + "\nint a = nothing;"),
                testing::ContainsRegex("0[:(]2[:()]"));
    EXPECT_THAT(log(cm::glsl_source<Vertex>({.buffer = "a"}) + cm::glsl_source<Ray>({.buffer = "b"})),
                HasSubstr("another buffer at the binding of b"));
}

TEST_P(Glsl, CountersAddAtomically) {
    struct Stats {
        cm::atomic_u32 bins[2];
        cm::atomic_u32 total;
    };
    Bytes bytes(12);
    for_each(cm::glsl_source<Stats>(), "records_add_bins(0u, i % 2u, 1u); records_add_total(0u, 3u);",
             {&bytes}, 10001);
    EXPECT_EQ(peek<cm::uvec3>(bytes, 0), (cm::uvec3{5001, 5000, 30003}));
    EXPECT_THAT(cm::glsl_source<Stats>(), Not(HasSubstr("records_load")));
}

TEST_P(Glsl, EveryFormatPassesTheSelfTest) {
    const std::vector<cm::Format> formats = cm::all_formats();
    for (std::size_t first = 0; first < formats.size(); first += 8) {
        LayoutBuilder builder("R");
        for (std::size_t k = first; k < std::min(first + 8, formats.size()); ++k)
            builder.field(cm::element_layout(formats[k]).name, formats[k]);
        const cm::GlslProbe probe(builder.build());
        EXPECT_THAT(run_probe(GetParam(), probe, probe.shader()).text(), testing::EndsWith("ok\n"));
    }
}

TEST_P(Glsl, TheSelfTestCatchesPlantedFaults) {
    const cm::GlslProbe probe(cm::layout_of<Tagged>());
    const auto with = [&](const char* right, const char* wrong) {
        return run_probe(GetParam(), probe, replaced(probe.shader(), right, wrong)).text();
    };
    EXPECT_THAT(run_probe(GetParam(), probe, probe.shader()).text(), testing::EndsWith("ok\n"));
    EXPECT_THAT(with("cm_at + 1u, 4u", "cm_at, 4u"), HasSubstr("Tagged.v: get_v"));
    EXPECT_THAT(with("atomicAnd(probed_words[cm_word], ~cm_mask);", ""), HasSubstr("Tagged.tag: store"));
}

INSTANTIATE_TEST_SUITE_P(On, Glsl, testing::Values(Api::gl, Api::vulkan),
                         [](const testing::TestParamInfo<Api>& api) {
                             return api.param == Api::gl ? "Gl" : "Vulkan";
                         });

TEST(Vulkan, NativeSmallTypesPassTheSelfTest) {
    const cm::Layout halves = LayoutBuilder("H")
                                  .field("v", "float16x3")
                                  .field("m", "float16x2")
                                  .matrix(2)
                                  .field("f", "float32")
                                  .build();
    for (const cm::Layout& layout :
         {cm::layout_of<Tagged>(), cm::layout_of<QuantBlock>(), cm::layout_of<Voxel>(), halves}) {
        const cm::GlslProbe probe(
            layout, {.native_storage = true, .native_float16 = true, .features = vulkan().features});
        EXPECT_THAT(probe.shader(), Not(HasSubstr("atomicAnd")));
        EXPECT_THAT(run_probe(Api::vulkan, probe, probe.shader()).text(), testing::EndsWith("ok\n"));
    }
}

TEST(Vulkan, VertexInputUsesItsOwnFormats) {
    const std::vector<std::pair<const char*, VkFormat>> twins{
        {"unorm8", VK_FORMAT_R8_UNORM},
        {"snorm8x2", VK_FORMAT_R8G8_SNORM},
        {"uscaled8x3", VK_FORMAT_R8G8B8_USCALED},
        {"sscaled8x4", VK_FORMAT_R8G8B8A8_SSCALED},
        {"uint8x4", VK_FORMAT_R8G8B8A8_UINT},
        {"sint8", VK_FORMAT_R8_SINT},
        {"unorm16x4", VK_FORMAT_R16G16B16A16_UNORM},
        {"snorm16x3", VK_FORMAT_R16G16B16_SNORM},
        {"uscaled16", VK_FORMAT_R16_USCALED},
        {"sscaled16x2", VK_FORMAT_R16G16_SSCALED},
        {"uint16x2", VK_FORMAT_R16G16_UINT},
        {"sint16", VK_FORMAT_R16_SINT},
        {"float16x4", VK_FORMAT_R16G16B16A16_SFLOAT},
        {"float32x3", VK_FORMAT_R32G32B32_SFLOAT},
        {"uint32x4", VK_FORMAT_R32G32B32A32_UINT},
        {"sint32x2", VK_FORMAT_R32G32_SINT},
        {"uint64", VK_FORMAT_R64_UINT},
        {"sint64x2", VK_FORMAT_R64G64_SINT},
        {"float64x4", VK_FORMAT_R64G64B64A64_SFLOAT},
        {"unorm10-10-10-2", VK_FORMAT_A2B10G10R10_UNORM_PACK32},
        {"snorm10-10-10-2", VK_FORMAT_A2B10G10R10_SNORM_PACK32},
        {"uscaled10-10-10-2", VK_FORMAT_A2B10G10R10_USCALED_PACK32},
        {"sscaled10-10-10-2", VK_FORMAT_A2B10G10R10_SSCALED_PACK32},
        {"uint10-10-10-2", VK_FORMAT_A2B10G10R10_UINT_PACK32},
        {"sint10-10-10-2", VK_FORMAT_A2B10G10R10_SINT_PACK32},
        {"unorm10-10-10-2-bgra", VK_FORMAT_A2R10G10B10_UNORM_PACK32},
        {"snorm10-10-10-2-bgra", VK_FORMAT_A2R10G10B10_SNORM_PACK32},
        {"unorm8x4-bgra", VK_FORMAT_B8G8R8A8_UNORM},
        {"ufloat11-11-10", VK_FORMAT_B10G11R11_UFLOAT_PACK32},
        {"oct16", VK_FORMAT_R8G8_SNORM},
        {"oct32", VK_FORMAT_R16G16_SNORM}};
    for (const auto& [name, format] : twins)
        EXPECT_EQ(cm::vulkan::vertex_input(cm::element_layout(name)).attributes[0].format, format) << name;

    const cm::Layout layout =
        LayoutBuilder("R").field("d", "float64x3").field("m", "float32x2").matrix(2).build();
    const cm::vulkan::VertexInput input =
        cm::vulkan::vertex_input(layout, 2, 5, VK_VERTEX_INPUT_RATE_INSTANCE);
    std::vector<std::array<std::uint32_t, 3>> described;
    for (const auto& attribute : input.attributes)
        described.push_back({attribute.location, attribute.binding, attribute.offset});
    EXPECT_THAT(described, ElementsAre(ElementsAre(5, 2, 0), ElementsAre(7, 2, 24), ElementsAre(8, 2, 32)));
    EXPECT_EQ(input.binding.stride, 40);
    EXPECT_REFUSED(cm::vulkan::vertex_input(cm::element_layout("fixed32")), "Vulkan has no format");
    EXPECT_REFUSED(cm::vulkan::vertex_input(cm::layout_of<Tagged>()), "Tagged.v is at byte 1");
}

}  // namespace glsl_test
