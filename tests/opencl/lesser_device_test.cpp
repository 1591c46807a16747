// Devices with less than those at hand.
#include "support/device.hpp"
#include "support/stand_in.hpp"

namespace lesser_device_test {

class LesserDevice : public OnDevice {
protected:
    void expect_bulk_kernels_run(const std::string& options) {
        std::vector<Vertex> vertices = numbered_vertices(900);
        const cm::Stream<Vertex> in(queue, vertices);
        const cm::Stream<Vertex> out(queue, vertices.size());
        cm::Transform<Vertex>(context, "out.normal.x = 9;", options)(queue, in, out);
        EXPECT_EQ(out.read(queue)[899], (Vertex{{899, 899.25F, -899}, {9, 2, 3}, 2}));
        EXPECT_EQ(cm::OrderedFilter<Vertex>(context, "in.materialIndex == 2", options)(queue, in, out), 300);
        EXPECT_EQ(out.read(queue)[299], vertices[899]);
        const cm::Stream<cm::Triangle> triangles(queue, 300);
        const cm::Capture capture(context, in.layout(), {}, options);
        capture.write(queue, {.triangles = 300, .vertices = &in}, {queue, triangles}, 0);
        EXPECT_EQ(triangles.read(queue)[299].c, vertices[899].position);
    }

    StandIn driver;
};

TEST_F(LesserDevice, BulkKernelsKeepToTheKernelsOwnGroupLimit) {
    driver.kernel_group_limit = traits.name.starts_with("llvmpipe") ? 32 : 128;
    expect_bulk_kernels_run("-DFEW_WORK_ITEMS");
}

TEST_F(LesserDevice, EverythingFitsInEightKiBOfLocalMemory) {
    driver.answer(CL_DEVICE_LOCAL_MEM_SIZE, cl_ulong{8192});
    expect_bulk_kernels_run("-DLITTLE_LOCAL_MEMORY");
    EXPECT_PASSED(
        cm::full_self_test(context, device, {LayoutBuilder("Long").field("v", "uint32").array(63).build()}));
}

TEST_F(LesserDevice, AnEmbeddedProfileIsRefusedForWhatItLacks) {
    driver.answer(CL_DEVICE_PROFILE, "EMBEDDED_PROFILE");
    driver.answer(CL_DEVICE_EXTENSIONS, "cl_khr_icd");
    EXPECT_REFUSED(cm::build<Vertex>(context, "", "-DEMBEDDED"),
                   "embedded profile without 64-bit integers (cles_khr_int64)");
    EXPECT_REFUSED(cm::Transform<Vertex>(context, ""), "cles_khr_int64");
    driver.answer(CL_DEVICE_EXTENSIONS, "cles_khr_int64");
    EXPECT_EQ(cm::device_traits(device).unusable, "");
    driver.answer(CL_DEVICE_SINGLE_FP_CONFIG, cl_device_fp_config{CL_FP_ROUND_TO_ZERO});
    EXPECT_REFUSED(cm::default_device(), "No OpenCL device can be used", "CL_FP_ROUND_TO_NEAREST");
}

TEST_F(LesserDevice, ABigEndianOneIsRefused) {
    driver.answer(CL_DEVICE_ENDIAN_LITTLE, cl_bool{CL_FALSE});
    EXPECT_THAT(cm::full_self_test(context, device, cm::layouts_of<Vertex>()).text(),
                HasSubstr("is big-endian"));
}

TEST_F(LesserDevice, AFirstGpuThatCannotBeUsedIsPassedOver) {
    driver.extra_gpu = true;
    driver.answer(CL_DEVICE_TYPE, cl_device_type{CL_DEVICE_TYPE_GPU});
    const auto with = [&](cl_device_info key, const auto& value) {
        driver.answer(key, value);
        const cl::Device chosen = cm::default_device();
        driver.answers.erase(key);
        return chosen();
    };
    EXPECT_NE(with(CL_DEVICE_AVAILABLE, cl_bool{CL_TRUE}), device());
    EXPECT_EQ(with(CL_DEVICE_VERSION, "OpenCL 1.1 Mesa"), device());
    EXPECT_EQ(with(CL_DEVICE_AVAILABLE, cl_bool{CL_FALSE}), device());
    EXPECT_EQ(with(CL_DEVICE_COMPILER_AVAILABLE, cl_bool{CL_FALSE}), device());
}

// AMD's compiler refuses a kernel whose stack passes 131,056 bytes. Clang stands in for it.
TEST_F(LesserDevice, ALongRecordWithOneGetterBuildsForAnAmdGpu) {
    if (traits.platform != "Portable Computing Language") GTEST_SKIP() << "one driver's source is enough";
    const cm::Layout layout =
        LayoutBuilder("Long").field("total", "float32").field("bins", "float32").array(16383).build();
    cm::build(
        context, layout,
        "kernel void k(global const Long_packed* p, global float* out) { *out = Long_get_bins(p, 0, 9); }");
    ASSERT_EQ(driver.sources.size(), 2);  // the self-test, then the kernel
    const TemporaryFolder folder;
    for (const std::string& source : driver.sources) {
        folder.write("program.cl", source);
        EXPECT_EQ(std::system(text("cd '$0' && clang -cl-std=CL1.2 -target amdgcn-amd-amdhsa -mcpu=gfx906 "
                                   "-nogpulib -O3 -S program.cl",
                                   folder.path())
                                  .c_str()),
                  0);
    }
}

}  // namespace lesser_device_test
