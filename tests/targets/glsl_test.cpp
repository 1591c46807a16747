#include "support/support.hpp"

namespace glsl_source_test {

/// The body of the function whose name is given.
std::string function(const std::string& source, const std::string& name) {
    const std::size_t start = source.find(' ' + name + "(uint");
    return source.substr(start, source.find("\n}", start) - start);
}

TEST(GlslSource, OnlySharedWordsTakeAtomics) {
    EXPECT_THAT(cm::glsl_source<Vertex>(), Not(HasSubstr("atomicAnd")));
    const std::string pixels = cm::glsl_source<cm::u8vec3>({.buffer = "pixels"});
    EXPECT_THAT(function(pixels, "pixels_store"), HasSubstr("pixels_splice"));
    EXPECT_THAT(function(pixels, "pixels_store_group"), Not(testing::ContainsRegex("splice|put")));
    const cm::Layout longer =
        LayoutBuilder("R").field("a", "uint8x3").array(7).array(1).field("b", "uint8x2").build();
    EXPECT_THAT(function(cm::glsl_source(longer), "records_store_group"),
                Not(testing::ContainsRegex("splice|put")));
    EXPECT_EQ(cm::glsl_group_size(cm::layout_of<cm::u8vec3>()), 4);
    EXPECT_THAT(
        function(cm::glsl_source(LayoutBuilder("R").field("b", "uint8").array(400).build()), "records_store"),
        Not(testing::ContainsRegex("splice|put")));
}

TEST(GlslSource, NeverIndexesAStructWithDoublesAtRunTime) {
    const auto source = [](const char* first, std::size_t count) {
        return cm::glsl_source(
            LayoutBuilder("R").field("d", first).field("a", "float32").array(count).build());
    };
    EXPECT_THAT(source("float32", 400), HasSubstr("for ("));
    EXPECT_THAT(source("float64", 400), Not(testing::ContainsRegex("for \\(|GL_NV")));
    EXPECT_THAT(source("float64", 5000), HasSubstr("defined(GL_NV_gpu_shader5))\nR records_load("));
}

TEST(GlslStruct, RefusesLongIntegersThatWouldMove) {
    const auto declared = [](const char* format, cm::BlockRules rules) {
        return cm::glsl_struct(
            cm::block_layout(LayoutBuilder("R").field("a", "float32").field("ids", format).build(), rules));
    };
    EXPECT_THAT(declared("uint64", cm::BlockRules::std140), HasSubstr("uvec2 ids;"));
    EXPECT_REFUSED(declared("uint64x2", cm::BlockRules::std140), "R_std140.ids", "a field of its own");
    EXPECT_REFUSED(declared("sint64", cm::BlockRules::scalar), "R_scalar.ids");
}

struct Push {
    float t;
    cm::vec3 p;
};

TEST(GlslStruct, RefusesFieldsThatTheBlockWouldMove) {
    EXPECT_REFUSED(
        cm::glsl_struct(cm::layout_of<Push>()), "Push.p is at byte 4, but a std430 block has it at byte 16",
        "block_layout(layout, BlockRules::std430)", "convert()", "glsl_struct(layout, BlockRules::scalar)");
    EXPECT_THAT(cm::glsl_struct(cm::layout_of<Push>(), cm::BlockRules::scalar), HasSubstr("vec3 p;"));
    EXPECT_REFUSED(cm::glsl_struct(cm::layout_of<Push>(), cm::BlockRules::opencl), "never opencl");
    EXPECT_REFUSED(cm::glsl_struct(cm::layout_of<cm::mat3>()), "repeats every 12 bytes", "every 16");
    EXPECT_REFUSED(cm::glsl_struct(LayoutBuilder("R").field("c", "unorm8x4").build()),
                   "R.c is stored as unorm8x4", "as float32x4");
    EXPECT_REFUSED(cm::glsl_struct(LayoutBuilder("R").field("inner", cm::layout_of<Push>()).build()),
                   "R.inner.p is at byte 4");
}

TEST(GlslStruct, WithoutRulesTheFieldsMustSuitUniformBlocksToo) {
    const cm::Layout agreed = LayoutBuilder("R").field("p", "float32x3").field("t", "float32").build();
    EXPECT_THAT(cm::glsl_struct(agreed), HasSubstr("vec3 p;"));
    const cm::Layout weights = LayoutBuilder("R").field("w", "float32").array(8).build();
    EXPECT_REFUSED(cm::glsl_struct(weights), "R.w repeats every 4 bytes, but a std140 block has it every 16",
                   "glsl_struct(layout, BlockRules::std430)");
    EXPECT_THAT(cm::glsl_struct(weights, cm::BlockRules::std430), HasSubstr("float w[8];"));
}

TEST(GlslStruct, GoesByPlacesAndNeverByNames) {
    cm::Layout host = cm::layout_of<Push>();
    for (const char* name : {"Push_std140", "Push_std430", "Push_scalar"}) {
        host.name = name;
        EXPECT_REFUSED(cm::glsl_struct(host), "is at byte 4");
    }
    for (const cm::BlockRules rules :
         {cm::BlockRules::std140, cm::BlockRules::std430, cm::BlockRules::scalar}) {
        cm::Layout block = cm::block_layout(host, rules);
        block.name = "Renamed";
        EXPECT_THAT(cm::glsl_struct(block), HasSubstr("struct Renamed"));
        block.fields[1].offset += 4;
        block.stride += 16;
        EXPECT_REFUSED(cm::glsl_struct(block), "Renamed.p is at byte");
    }
    EXPECT_THAT(cm::glsl_struct(LayoutBuilder("My_scalar").field("id", "uint64").build()),
                HasSubstr("uvec2 id;"));
}

TEST(GlslSource, Options) {
    const std::string source =
        cm::glsl_source<Vertex>({.buffer = "v", .binding = 3, .set = 1, .read_only = true});
    EXPECT_THAT(source, HasSubstr("layout(std430, set = 1, binding = 3) readonly buffer"));
    EXPECT_THAT(source, Not(testing::ContainsRegex("#version|v_store|v_set_")));
    EXPECT_REFUSED(cm::glsl_source<Vertex>({.buffer = "a; void main() {}"}), "The buffer name", "unusable");
    EXPECT_REFUSED(cm::glsl_source<Vertex>({.buffer = "gl_x"}), "reserved");
    EXPECT_REFUSED(cm::glsl_source(
                       {{cm::layout_of<Vertex>(), {.buffer = "a"}}, {cm::layout_of<Ray>(), {.buffer = "b"}}}),
                   "a and b both have binding 0");
}

TEST(GlslSource, RefusesTwoThingsThatNeedOneName) {
    EXPECT_REFUSED(cm::glsl_source(LayoutBuilder("records_load").field("x", "float32").build()),
                   "The name records_load");
    EXPECT_REFUSED(cm::glsl_source({{LayoutBuilder("R").field("load", "float32").build(), {.buffer = "a"}},
                                    {cm::layout_of<Vertex>(), {.buffer = "a_get", .binding = 1}}}),
                   "The name a_get_load is needed both by the accessors of a and by the accessors of a_get");
}

TEST(GlslSource, AStructHidesNoWordThatTheTextNeeds) {
    EXPECT_THAT(cm::glsl_source(LayoutBuilder("binding").field("x", "float32").build()),
                HasSubstr("struct binding_ {"));
}

TEST(GlslSource, HoldsOnlyTheCodecThatItUses) {
    EXPECT_THAT(cm::glsl_source<cm::half>(), HasSubstr("cm_from_half"));
    EXPECT_THAT(cm::glsl_source<cm::half>({.read_only = true}),
                Not(testing::ContainsRegex("cm_to_|[us]norm|octahedral")));
}

TEST(GlslSource, AMissingFeatureIsNamed) {
    const cm::GlslFeatures none;
    EXPECT_REFUSED(cm::glsl_source<Tagged>({.native_storage = true, .features = none}),
                   "storageBuffer8BitAccess");
    EXPECT_REFUSED(cm::glsl_source<cm::half>({.native_storage = true, .features = none}),
                   "storageBuffer16BitAccess");
    EXPECT_REFUSED(cm::glsl_source<QuantBlock>({.native_float16 = true, .features = none}),
                   "QuantBlock.scale needs shaderFloat16");
    EXPECT_REFUSED(cm::glsl_source<Params>({.features = none}), "Params.t", "shaderFloat64");
    EXPECT_THAT(cm::glsl_source<QuantBlock>(cm::with_native_types({}, cm::layout_of<QuantBlock>(), none)),
                Not(HasSubstr("#extension")));
}

TEST(GlslSource, BuffersAreWholeWords) {
    EXPECT_EQ(cm::glsl_buffer_size(cm::layout_of<cm::u8vec3>(), 5), 16);
    EXPECT_REFUSED(cm::check_glsl_range(cm::layout_of<cm::u8vec3>(), 5, 15), "15 bytes", "at least 16");
    EXPECT_REFUSED(cm::glsl_buffer_size(cm::layout_of<Vertex>(), 153'391'690), "4 GiB");
}

struct Counters {
    cm::atomic_u32 a[2];
    cm::atomic_u32 b;
};

TEST(GlslCounters, FollowTheirOffsets) {
    EXPECT_EQ(cm::glsl_counters({{cm::layout_of<Counters>(), "c", 0, 4}}),
              "layout(binding = 0, offset = 4) uniform atomic_uint c_a[2];\nlayout(binding = 0, offset = 12) "
              "uniform atomic_uint c_b;\n");
}

TEST(GlslCounters, AreRefusedByName) {
    const cm::Layout& counters = cm::layout_of<Counters>();
    const cm::Layout four = LayoutBuilder("Four").field("n", "atomic-uint32").array(4).build();
    const cm::Layout one = LayoutBuilder("One").field("m", "atomic-uint32").build();
    EXPECT_REFUSED(cm::glsl_counters({{counters, "c", 0, 6}}), "c.a is misaligned", "6");
    EXPECT_REFUSED(LayoutBuilder("R").field("n", "atomic-uint32", 6).build(), "R.n", "misaligned");
    EXPECT_REFUSED(cm::glsl_counters({{four, "x", 0, 16}, {one, "y", 0, 20}}),
                   "y.m at offset 20 overlaps x.n");
    EXPECT_NO_THROW(
        cm::glsl_counters({{four, "x", 0, 16}, {one, "y", 1, 20}}, {.bindings = 2, .buffers = 2}));
    EXPECT_REFUSED(cm::glsl_counters({{counters, "c"}}), "c.a has no binding");
    EXPECT_REFUSED(cm::glsl_counters({{counters, "c", 1}}), "c.a has binding 1", "limit of 1");
    EXPECT_REFUSED(cm::glsl_counters({{counters, "c", 0, 24}}), "c.b ends at byte 36", "limit of 32");
    EXPECT_REFUSED(cm::glsl_counters({{counters, "c", 0}}, {.counters = 2}), "c.b brings the counters to 3");
    EXPECT_REFUSED(cm::glsl_counters({{cm::layout_of<Vertex>(), "c", 0}}), "c.position is float32x3");
}

}  // namespace glsl_source_test
