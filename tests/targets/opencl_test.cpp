#include "support/support.hpp"

namespace opencl_source_test {

TEST(OpenclSource, ReadsATightVertexFloatByFloat) {
    EXPECT_THAT(cm::opencl_source<Vertex>(), HasSubstr(R"(
CM_INLINE float3 Vertex_get_normal(global const Vertex_packed* cm_records, ulong cm_i) {
    global const uchar* cm_at = (global const uchar*)(cm_records) + cm_i * 28;
    return (float3)(
        as_float(CM_READ32(global, cm_at + 12)),
        as_float(CM_READ32(global, cm_at + 16)),
        as_float(CM_READ32(global, cm_at + 20)));  // byte 12
}
)"));
}

TEST(OpenclSource, ReadsASharedWordOnce) {
    EXPECT_THAT(cm::opencl_source(LayoutBuilder("R")
                                      .field("a", "uint8")
                                      .field("b", "bool8")
                                      .field("c", "float16")
                                      .alignment(4)
                                      .build()),
                HasSubstr(R"(
    R cm_v;
    const uint cm_w0 = CM_READ32(global, cm_at);
    cm_v.a = (uchar)(cm_w0 & 0xffu);  // byte 0
    cm_v.b = ((cm_w0 >> 8) & 0xffu) != 0u;  // byte 1
    cm_v.c = cm_from_half(cm_w0 >> 16);  // byte 2
    return cm_v;
)"));
}

TEST(OpenclSource, GoesOnlyAsWideAsTheAlignmentAllows) {
    EXPECT_THAT(cm::opencl_source<Ray>(), HasSubstr("CM_READ128(global, cm_at + 16)"));
    const std::string packed = cm::opencl_source<Tagged>();
    const std::size_t for_cpus = packed.find("#ifdef CM_ANY_ADDRESS", packed.find("Tagged_packed"));
    const std::string portable = packed.substr(packed.find("#else", for_cpus));
    EXPECT_THAT(packed.substr(for_cpus), HasSubstr("CM_READ32(global, cm_at + 1)"));
    EXPECT_THAT(portable, HasSubstr("CM_READ8(global, cm_at + 4)"));
    EXPECT_THAT(portable, Not(HasSubstr("CM_READ32(global, cm_at")));
}

TEST(OpenclSource, DoesNotGrowWithArrayLengths) {
    const auto size = [](std::size_t count) {
        return cm::opencl_source(LayoutBuilder("R")
                                     .field("v", cm::layout_of<Voxel>())
                                     .array(count)
                                     .field("b", "uint8")
                                     .array(count)
                                     .build())
            .size();
    };
    EXPECT_LT(size(100000), size(100) + 1000);
}

TEST(OpenclSource, GrowsLinearlyWithFields) {
    const auto size = [](std::size_t count) {
        LayoutBuilder builder("R");
        for (std::size_t k = 0; k < count; ++k) builder.field(text("f$0", 10000 + k), "float32x2");
        return cm::opencl_source(builder.build()).size();
    };
    EXPECT_LT(size(4000), 11 * size(400));  // offsets have a digit more
}

TEST(OpenclSource, RefusesTwoTypesOfOneName) {
    const cm::Layout other = LayoutBuilder("Vertex").field("x", "float32").build();
    cm::Layout wider = cm::layout_of<Vertex>();
    wider.stride = 32;
    EXPECT_REFUSED(cm::opencl_source({cm::layout_of<Vertex>(), other}), "both named Vertex",
                   "CLMARSHAL_NAME");
    EXPECT_REFUSED(
        cm::opencl_source({cm::layout_of<Vertex>(), LayoutBuilder("Outer").field("v", other).build()}),
        "both named Vertex");
    EXPECT_REFUSED(cm::opencl_source({cm::layout_of<Vertex>(), wider}), "Two layouts named Vertex");
    EXPECT_REFUSED(
        cm::opencl_source({other, LayoutBuilder("Vertex_tile").field("x", "uint8").build()}),
        "The name Vertex_tile is needed both by the accessors of Vertex and by the type Vertex_tile");
    EXPECT_EQ((cm::opencl_source<Vertex, Vertex>()), cm::opencl_source<Vertex>());
}

TEST(OpenclSource, RefusesAnyTwoThingsThatNeedOneName) {
    const auto with_field = [](const char* type, const char* field) {
        return LayoutBuilder(type).field(field, "float32").build();
    };
    EXPECT_REFUSED(cm::opencl_source({with_field("A", "b_get_c"), with_field("A_get_b", "c")}),
                   "The name A_get_b_get_c");
    EXPECT_REFUSED(cm::opencl_source({with_field("A", "x"), with_field("A_get_x_local", "y")}),
                   "The name A_get_x_local");
    EXPECT_REFUSED(cm::opencl_source({with_field("step", "x"), with_field("step_", "y")}),
                   "the type step and by the type step_");
    EXPECT_THAT(cm::opencl_source(with_field("cm_at", "x")), HasSubstr("cm_at_ cm_at_load("));
}

/// The functions and macros with our prefix that a text defines, and names nowhere else.
std::vector<std::string> unused_helpers(const std::string& source) {
    std::vector<std::string> unused;
    for (const std::string& line : cm::detail::split(source, '\n')) {
        const std::size_t start = line.find(" cm_") + 1;
        const std::size_t end = line.find('(');
        if (!line.starts_with("CM_INLINE ") || start == 0 || start > end) continue;
        const std::string call = line.substr(start, end + 1 - start);
        if (source.find(call) == source.rfind(call)) unused.push_back(call);
    }
    return unused;
}

TEST(OpenclSource, HoldsOnlyTheHelpersThatItUses) {
    for (const cm::Layout& layout : cm::layouts_of<Vertex, QuantBlock, cm::unorm8, Tagged>())
        EXPECT_THAT(unused_helpers(cm::opencl_source(layout)), ElementsAre()) << layout.name;
    EXPECT_THAT(unused_helpers(cm::opencl_support_source()), testing::Contains("cm_to_octahedral("));
    EXPECT_THAT(cm::opencl_source(LayoutBuilder("Long").field("v", "float32").array(200).build()),
                Not(HasSubstr("cm_tile_word")));
    const std::string vertex = cm::opencl_source<Vertex>();
    EXPECT_LT(std::ranges::count(vertex.substr(0, vertex.find("typedef struct Vertex")), '\n'), 20);
}

TEST(OpenclSource, CanLeaveItsHelpersToAnotherFile) {
    const std::string source = cm::opencl_source<QuantBlock>({.support_file = "common/support.cl"});
    EXPECT_THAT(source, HasSubstr("#include \"common/support.cl\"\n"));
    EXPECT_THAT(source, Not(testing::ContainsRegex("#define CM_|float cm_from_half")));
    EXPECT_REFUSED(cm::opencl_source<Vertex>({.support_file = "a\"\nkernel"}), "cannot stand in an #include");
}

}  // namespace opencl_source_test
