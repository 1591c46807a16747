#include <filesystem>
#include <fstream>

#include "support/device.hpp"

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
                    Fault{"Truncation", "return cm_round(as_uint(as_float(cm_value >",
                          "return (uint)((as_float(cm_value >", "Subject.shade: Subject_store"},
                    Fault{"TiesAwayFromZero", "as_uint(cm_v.size)", "as_uint(cm_v.size) | 1u",
                          "Subject.size: Subject_store"},
                    Fault{"SwappedFields", "    cm_v.right = ", "    cm_v.right = cm_v.left; cm_v.left = ",
                          "Subject.left: .*Subject.right: "},
                    Fault{"BoolFromOneBit", "CM_READ8(global, cm_at + 24) != 0u",
                          "(CM_READ8(global, cm_at + 24) & 1) != 0u", "Subject.lit"},
                    Fault{"PaddingOverwritten", "CM_WRITE8(global, cm_at + 24",
                          "CM_WRITE16(global, cm_at + 24", "changed byte 25 of record 0, which is padding"},
                    Fault{"Size", "cm_opaque[7]", "cm_opaque[6]", "the size is 28 on the host, but 24"},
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
    lesser.little_endian = false;
    EXPECT_THAT(cm::detail::unsupported(cm::layout_of<Vertex>(), lesser).value().message,
                HasSubstr("big-endian"));
    if (traits.fp64) return;
    EXPECT_REFUSED(cm::build<Params>(context, ""), "Params.t: it is a double", "cl_khr_fp64");
}

TEST_F(SelfTest, APassIsCachedForExactlyThatTest) {
    using cm::detail::Coverage;
    using cm::detail::PassCache;
    const auto identity = [&](const cm::Layout& layout, const char* options,
                              Coverage coverage = Coverage::global_memory) {
        return cm::detail::ProbeRun(device(), {layout}, coverage, options).identity();
    };
    const std::string vertex = identity(cm::layout_of<Vertex>(), "");
    EXPECT_THAT(vertex, testing::AllOf(HasSubstr(traits.name), HasSubstr(traits.driver)));
    const std::filesystem::path folder =
        text("$0clmarshal-$1/nested", testing::TempDir(), std::random_device()());
    const PassCache cache(vertex, folder);
    EXPECT_FALSE(cache.has_pass());
    cache.record_pass();
    EXPECT_TRUE(PassCache(vertex, folder).has_pass());
    EXPECT_FALSE(PassCache(identity(cm::layout_of<Ray>(), ""), folder).has_pass());
    EXPECT_FALSE(PassCache(identity(cm::layout_of<Vertex>(), "-cl-fast-relaxed-math"), folder).has_pass());
    EXPECT_FALSE(PassCache(identity(cm::layout_of<Vertex>(), "", Coverage::everything), folder).has_pass());

    std::ofstream(std::filesystem::directory_iterator(folder)->path()) << "passed";
    EXPECT_FALSE(cache.has_pass());
    cache.record_pass();
    EXPECT_TRUE(cache.has_pass());
    EXPECT_EQ(std::filesystem::remove_all(folder.parent_path()), 3);
}

}  // namespace self_test_test
