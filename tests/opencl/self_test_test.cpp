#include <future>

#include "support/device.hpp"
#include "support/stand_in.hpp"

namespace self_test_test {

using SelfTest = OnDevice;

struct Subject {
    cm::vec3 position;
    float weight;
    cm::snorm16 tilt;
    cm::unorm8 shade;
    std::int8_t bias;
    cm::half size;
    std::uint8_t left, right;
    bool lit;
};

struct Fault {
    const char* what;
    const char* right;
    const char* wrong;
    const char* report;
};

class PlantedFault : public OnDevice, public testing::WithParamInterface<Fault> {};

TEST_P(PlantedFault, IsCaughtAndItsFieldNamed) {
    const std::string accessors = replaced(cm::opencl_source<Subject>(), GetParam().right, GetParam().wrong);
    const cm::Report report = cm::self_test_source(context, device, cm::layouts_of<Subject>(), accessors);
    EXPECT_FALSE(report.ok());
    EXPECT_THAT(report.text(), testing::ContainsRegex(GetParam().report));
}

INSTANTIATE_TEST_SUITE_P(
    Accessors, PlantedFault,
    testing::Values(Fault{"ReadOffset", "CM_READ32(global, cm_at + 12)", "CM_READ32(global, cm_at + 8)",
                          "Subject.weight: Subject_load .* at byte 12. The device read byte 8"},
                    Fault{"OffsetInConstantMemory", "CM_READ32(constant, cm_at + 4)",
                          "CM_READ32(constant, cm_at)", "Subject.position: Subject_load_constant"},
                    Fault{"WriteOffsetInLocalMemory", "CM_WRITE32(local, cm_at + 12,",
                          "CM_WRITE32(local, cm_at + 8,", "Subject.weight: Subject_store_local"},
                    Fault{"SameOffsetBothWays", "cm_at + 12", "cm_at + 8", "Subject.weight: Subject_load"},
                    Fault{"Stride", "cm_i * 28", "cm_i * 24", "Subject.position: .* record 1"},
                    Fault{"Sign", "= cm_from_snorm(cm_w", "= cm_from_unorm(cm_w",
                          "Subject.tilt: Subject_load"},
                    Fault{"LostSignBit", "cm_v.bias = (char)(", "cm_v.bias = (char)(0x7F & ", "Subject.bias"},
                    Fault{"Truncation", "return cm_round_to_uint(cm_product)", "return (uint)(cm_product)",
                          "Subject.shade: Subject_store"},
                    Fault{"TiesAwayFromZero", "as_uint(cm_v.size)", "as_uint(cm_v.size) | 1u",
                          "Subject.size: Subject_store"},
                    Fault{"SwappedFields", "    cm_v.right = ", "    cm_v.right = cm_v.left; cm_v.left = ",
                          "Subject.left: .*Subject.right: "},
                    Fault{"BoolFromOneBit", "CM_READ8(global, cm_at + 24) != 0u",
                          "(CM_READ8(global, cm_at + 24) & 1) != 0u", "Subject.lit"},
                    Fault{"PaddingOverwritten", "CM_WRITE8(global, cm_at + 24",
                          "CM_WRITE16(global, cm_at + 24", "changed byte 25 of record 0, which is padding"},
                    Fault{"Size", "cm_opaque[7]", "cm_opaque[6]", "the size is 28 on the host, but"},
                    Fault{"Alignment", "aligned(4))) { uint cm_opaque[7]",
                          "aligned(2))) { ushort cm_opaque[14]", "the alignment is 4 on the host, but 2"}),
    [](const testing::TestParamInfo<Fault>& fault) { return fault.param.what; });

TEST_F(SelfTest, APlantedFaultIsFoundInTheLastPartOfALongRecord) {
    LayoutBuilder builder("R");
    for (std::size_t k = 0; k < 26; ++k) builder.field(text("f$0", k), "uint32");
    const std::vector layouts{builder.build()};
    const std::string accessors = replaced(cm::opencl_source(layouts), "return CM_READ32(local, cm_at + 100)",
                                           "return CM_READ32(local, cm_at + 96)");
    const cm::Report report = cm::self_test_source(context, device, layouts, accessors);
    ASSERT_EQ(report.failures.size(), 1) << report;
    EXPECT_THAT(report.text(), HasSubstr("R.f25: R_get_f25_local"));
}

TEST_F(SelfTest, PassesUntouchedAccessors) {
    EXPECT_PASSED(
        cm::self_test_source(context, device, cm::layouts_of<Subject>(), cm::opencl_source<Subject>()));
    EXPECT_PASSED((cm::self_test<Vertex, Voxel, Ray, Tagged>(context(), device())));
}

TEST_F(SelfTest, RunsUnderTheUsersOptions) {
    EXPECT_PASSED(cm::self_test<Vertex>(context, device));
    EXPECT_THAT(cm::self_test_source(context, device, cm::layouts_of<Vertex>(),
                                     "#ifdef CLMARSHAL_MARK\n#error seen\n#endif\n", "-DCLMARSHAL_MARK")
                    .text(),
                HasSubstr("seen"));
}

TEST_F(SelfTest, NamesWhatADeviceCannotDo) {
    cm::DeviceTraits lesser = traits;
    lesser.fp64 = false;
    EXPECT_EQ(cm::detail::unsupported(cm::layout_of<Params>(), lesser).value().field, "t");
    EXPECT_FALSE(cm::detail::unsupported(cm::layout_of<Vertex>(), lesser));
    lesser.base_alignment = 8;
    EXPECT_THAT(cm::detail::unsupported(cm::layout_of<Ray>(), lesser).value().message,
                HasSubstr("aligned to 16"));
    if (traits.fp64) return;
    EXPECT_REFUSED(cm::build<Params>(context, ""), "Params.t: it is a double", "cl_khr_fp64");
}

TEST_F(SelfTest, PassesStructsOfBytesAndTheyCanBeAssigned) {
    struct Rgb {
        std::uint8_t r, g, b;
    };
    struct Switches {
        bool a, b, c;
    };
    struct Shorts {
        std::uint16_t a, b, c;
    };
    EXPECT_PASSED(cm::full_self_test(context, device, cm::layouts_of<Rgb, Switches, Shorts>()));
    const cm::Stream<Rgb> pixels(queue, {{1, 2, 3}, {4, 5, 6}});
    launch(cm::build<Rgb>(context, R"(
        kernel void k(global Rgb_packed* p) {
            uchar odd[3];  // moves the struct to an odd address
            for (int k = 0; k < 3; ++k) odd[k] = k;
            Rgb v = {0};
            if (odd[Rgb_get_r(p, 0)]) v = Rgb_load(p, 1);
            Rgb_store(p, 0, v);
        })"),
           "k", 1, 1, pixels);
    EXPECT_EQ(pixels.read_bytes(queue), bytes_of({4, 5, 6, 4, 5, 6}));
}

TEST_F(SelfTest, APassIsCachedForExactlyThatTest) {
    using cm::detail::AnswerFile;
    using cm::detail::Coverage;
    const auto identity = [&](const cm::Layout& layout, const char* options, Coverage coverage = {}) {
        return cm::detail::ProbeRun(device(), {layout}, coverage, options).identity();
    };
    const std::string vertex = identity(cm::layout_of<Vertex>(), "");
    EXPECT_THAT(vertex, testing::AllOf(HasSubstr(traits.name), HasSubstr(traits.driver)));
    const TemporaryFolder base;
    const std::string folder = base.path() + "/two/deep";
    const AnswerFile file(vertex, folder);
    EXPECT_FALSE(file.read());
    file.write("passed");
    EXPECT_EQ(AnswerFile(vertex, folder).read(), "passed");
    EXPECT_FALSE(AnswerFile(identity(cm::layout_of<Ray>(), ""), folder).read());
    EXPECT_FALSE(AnswerFile(identity(cm::layout_of<Vertex>(), "-cl-fast-relaxed-math"), folder).read());
    EXPECT_FALSE(AnswerFile(identity(cm::layout_of<Vertex>(), "", {.groups = true}), folder).read());

    std::ofstream(std::filesystem::directory_iterator(folder)->path(), std::ios::app) << "!";
    EXPECT_FALSE(file.read());
    file.write("passed");
    EXPECT_TRUE(file.read());
    EXPECT_EQ(std::filesystem::remove_all(folder), 2);
}

TEST_F(SelfTest, NoLockIsHeldWhileItCompiles) {
    if (simulated()) GTEST_SKIP() << "the simulator crashes when a second thread uses it";
    std::future<bool> other;
    StandIn driver;
    std::atomic<bool> first = true;
    driver.rewrite_source = [&](const std::string& source) {
        if (!first.exchange(false)) return source;
        other = std::async(std::launch::async,
                           [&] { return cm::self_test<float>(context, device, "-DOTHER_THREAD").ok(); });
        EXPECT_EQ(other.wait_for(std::chrono::minutes(2)), std::future_status::ready);
        return source;
    };
    EXPECT_PASSED(cm::self_test<float>(context, device, "-DFIRST_THREAD"));
    EXPECT_TRUE(other.get());
}

}  // namespace self_test_test
