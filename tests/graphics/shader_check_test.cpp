// Checking structs against the blocks of SPIR-V modules and of linked GL programs.
#include <clmarshal/spirv.hpp>

#include "property/random_layout.hpp"
#include "shader_api.hpp"
#include "support/existing_structs.hpp"

namespace shader_check_test {

/// `use` reads the declarations, since GL drops blocks that nothing reads.
std::string shader(const std::string& declarations, const std::string& use) {
    return text(
        "#version 450\n$0\nlayout(local_size_x = 1) in;\nlayout(std430, binding = 7) buffer Out { float "
        "result; };\nvoid main() { result = float($1); }",
        declarations, use);
}

template <class T>
std::string in_spirv(const std::string& declarations, const std::string& use, const char* name = "B") {
    return cm::check_shader<T>(support::compile_spirv(shader(declarations, use)), name).text();
}

/// A GL driver and glslang must lead to the same report.
template <class T>
std::string in_both(const std::string& declarations, const std::string& use) {
    support::start_gl();
    const cm::detail::GlProgram program(shader(declarations, use));
    std::string report = in_spirv<T>(declarations, use);
    EXPECT_EQ(cm::gl::check_block<T>(program, "B").text(), report);
    EXPECT_EQ(glGetError(), GL_NO_ERROR);
    return report;
}

auto agrees() { return testing::EndsWith(": ok\n"); }

struct Cascades {
    float splits[4];
    cm::mat4 vp;
};
struct Turn {
    cm::mat3 m;
};
struct Two {
    cm::vec3 a, b;
};
struct Light {
    cm::vec3 position;
    float radius;
    cm::vec3 color;
};
struct Lamp {
    cm::vec3 position;
    float radius;
    cm::vec4 color;
};
struct Header {
    std::uint32_t count;
};
struct Affine {
    cm::mat<float, 3, 4> rows;
};

TEST(ShaderCheck, BlockRulesMoveMembers) {
    const std::string report = in_both<Cascades>(
        "layout(std140, binding = 0) uniform B { float splits[4]; mat4 vp; } u;", "u.splits[1] + u.vp[0][0]");
    EXPECT_THAT(report, HasSubstr("Cascades.vp: host has it at byte 16, uniform block `B` at byte 64."));
    EXPECT_THAT(report, HasSubstr("The block pads each element of `splits` to 16 bytes."));
    EXPECT_THAT(in_both<Cascades>("layout(std140, binding = 0) uniform B { vec4 splits; mat4 vp; };",
                                  "splits.y + vp[0][0]"),
                agrees());
    EXPECT_THAT(cm::explain(cm::layout_of<Cascades>()), testing::ContainsRegex("float4 splits +vec4 splits"));

    EXPECT_THAT(in_spirv<Turn>("layout(push_constant) uniform B { mat3 m; };", "m[0][0]", "push_constant"),
                HasSubstr("12 bytes apart, push constant `B` has 3 elements, 16 bytes apart"));
    EXPECT_THAT(in_spirv<Two>("#extension GL_EXT_scalar_block_layout : require\nlayout(scalar, binding = 0) "
                              "uniform B { vec3 a, b; };",
                              "a.x"),
                agrees());
    EXPECT_THAT(in_both<Two>("layout(std430, binding = 0) buffer B { vec3 a, b; };", "a.x + b.x"),
                HasSubstr("declare it alignas(16)"));
}

TEST(ShaderCheck, RunTimeArrays) {
    const std::string light = "struct L { vec3 position; float radius; vec4 color; };";
    const std::string only = light + "layout(std430, binding = 0) buffer B { L all[]; };";
    const std::string headed = light + "layout(std430, binding = 0) buffer B { uint count; L all[]; };";
    const std::string use = "all[1].radius + all[1].position.x + all[1].color.x";
    EXPECT_THAT(in_both<Lamp>(only, use), agrees());
    EXPECT_THAT(in_both<Light>(only, use),
                HasSubstr("host has a size of 28, an element of storage block `B` of 32"));
    EXPECT_THAT(in_both<Lamp>(headed, use + "+ count"), agrees());
    EXPECT_THAT(in_both<Header>(headed, use + "+ count"),
                testing::AllOf(agrees(), HasSubstr("starts at byte 16")));
    EXPECT_THAT(in_spirv<Light>(headed, use, "L"), HasSubstr("a size of 28"));
    EXPECT_THAT(in_both<cm::vec3>("layout(std430, binding = 0) buffer B { vec3 points[]; };", "points[2].x"),
                HasSubstr("a size of 12"));
    EXPECT_THAT(in_both<Lamp>(light + "layout(std140, binding = 0) uniform B { L all[3]; };", use), agrees());
    EXPECT_REFUSED(in_spirv<Lamp>(only, use, "Lights"), "no block or struct \"Lights\"", "B, B[], L");
}

TEST(ShaderCheck, RowMajorMatrices) {
    struct Camera {
        cm::mat4 view;
    };
    EXPECT_THAT(
        in_both<Camera>("layout(std140, row_major, binding = 0) uniform B { mat4 view; };", "view[0][1]"),
        HasSubstr("reads its transpose"));
    EXPECT_THAT(
        in_both<Affine>("layout(std140, row_major, binding = 0) uniform B { mat4x3 rows; };", "rows[0][1]"),
        testing::AllOf(agrees(), HasSubstr("row by row")));
    EXPECT_THAT(in_both<Affine>("layout(std140, binding = 0) uniform B { mat4x3 rows; };", "rows[0][1]"),
                Not(agrees()));
}

TEST(ShaderCheck, BufferReferencesAndPushedOffsets) {
    struct Links {
        std::uint64_t next;
        float weight;
    };
    const std::string list =
        "#extension GL_EXT_buffer_reference : require\nlayout(buffer_reference) buffer Node;\n"
        "layout(buffer_reference, std430) buffer Node { Node next; float weight; };\nlayout(push_constant) "
        "uniform B { layout(offset = 16) Node next; float weight; };";
    EXPECT_THAT(in_spirv<Links>(list, "next.next.weight", "Node"), agrees());
    EXPECT_THAT(in_spirv<Two>(list, "next.next.weight", "Node"), Not(agrees()));
    EXPECT_THAT(in_spirv<Links>(list, "next.weight"),
                testing::AllOf(agrees(), HasSubstr("push it at an offset of 16")));
}

/// What each reader finds must be what block_layout() says, which other tests hold to the drivers.
TEST(ShaderCheck, RandomBlocksAgreeAndAMovedMemberDoesNot) {
    support::start_gl();
    for (std::uint64_t seed = 1; seed <= 60; ++seed) {
        const cm::Layout drawn = random_layout(
            seed, {.doubles = seed % 2 == 1, .counters = false, .long_integers = false, .longest_array = 3});
        if (drawn.bare) continue;
        const bool uniform = seed % 2 == 0;
        cm::Layout block = cm::block_layout(drawn, uniform ? cm::BlockRules::std140 : cm::BlockRules::std430);
        const std::string source =
            shader(text("$0layout($1, binding = 0) $2 B { $3 all[2]; };", cm::glsl_struct(block),
                        uniform ? "std140" : "std430", uniform ? "uniform" : "buffer", block.name),
                   "all[0] == all[1]");
        SCOPED_TRACE(source);
        const cm::detail::GlProgram program(source);
        const std::vector<std::uint32_t> words = support::compile_spirv(source);
        block = cm::detail::with_device_names(block, cm::detail::GlslTarget());
        EXPECT_PASSED(cm::check_shader(block, words, "B"));
        EXPECT_PASSED(cm::gl::check_block(block, program, "B"));
        block.fields.back().offset += block.alignment;
        block.stride += block.alignment;
        EXPECT_FALSE(cm::check_shader(block, words, "B").ok());
        EXPECT_FALSE(cm::gl::check_block(block, program, "B").ok());
    }
    EXPECT_REFUSED(cm::gl::check_block<Two>(12345, "B"), "not linked");
}

TEST(ShaderCheck, ADamagedModuleIsRefusedOrRead) {
    const std::vector<std::uint32_t> whole = support::compile_spirv(
        shader("#extension GL_EXT_buffer_reference : require\nlayout(constant_id = 0) const int n = 2; "
               "struct L { vec3 a; mat3 b[2]; }; layout(buffer_reference) buffer R { L l; };\n"
               "layout(std430, binding = 0) buffer B { R r; uint m[n]; L all[]; }; float f() { return "
               "all[0].a.x + r.l.a.x; }",
               "f()"));
    for (std::size_t length = 0; length < whole.size(); ++length)
        EXPECT_THROW(cm::shader_blocks(std::span(whole).first(length)), cm::Error) << length;
    std::mt19937 random(1);
    std::size_t refused = 0;
    const std::size_t runs = cm::detail::environment("CLMARSHAL_SEEDS").empty() ? 3000 : 100000;
    for (std::size_t run = 0; run < runs; ++run) {
        std::vector<std::uint32_t> words = whole;
        std::uint32_t& word = words[random() % words.size()];
        word = static_cast<std::uint32_t>(run % 3 == 0   ? random()
                                          : run % 3 == 1 ? random() % 64
                                                         : word ^ 1U << random() % 32);
        try {
            cm::check_shader<Light>(words, "B");
        } catch (const cm::Error&) {
            ++refused;
        }
    }
    EXPECT_GT(refused, runs / 10);
}

TEST(SharedBytesInGlsl, ArmsBitFieldsAndAtomicsAreReadAndWritten) {
    for (const Api api : {Api::gl, Api::vulkan}) {
        Bytes instances(2 * sizeof(Instance));
        poke(instances, 0, Instance{{}, 70000, 129, 0, 0, 1ULL << 40U});
        Bytes nodes = random_bytes(2 * sizeof(TreeNode));
        Bytes expected = nodes;
        std::copy_n(nodes.begin(), 64, expected.begin() + 64);
        poke(expected, 64 + 16, peek<std::int32_t>(nodes, 8));
        poke(expected, 64 + 48, cm::vec3{1, 2, 3});
        Bytes shapes(sizeof(Shape));
        run_shader(api,
                   "#version 450\n" +
                       cm::glsl_source(cm::glsl_buffers(cm::layouts_of<Instance, TreeNode, Shape>(),
                                                        {"p", "nodes", "shapes"}, {})) +
                       R"(
            layout(local_size_x = 64) in;
            void main() {
                shapes_atomic_min_radius(0u, 1.5 - float(gl_LocalInvocationID.x));
                if (gl_LocalInvocationID.x != 0u) return;
                p_set_offset(0u, p_get_index(0u) + 1u);
                p_set_flags(0u, p_get_mask(0u) + 256u);
                p_store(1u, p_load(0u));
                TreeNode node = nodes_load(0u);
                nodes_set_leaf_mask_decoded(node, nodes_get_leaf_corners(0u).z);
                nodes_store(1u, node);
                nodes_set_boxes_upper(1u, 1u, vec3(1, 2, 3));
            })",
                   {&instances, &nodes, &shapes}, 1);
        const auto copy = peek<Instance>(instances, sizeof(Instance));
        EXPECT_THAT(
            (std::array<std::uint64_t, 5>{copy.index, copy.mask, copy.offset, copy.flags, copy.address}),
            ElementsAre(70000, 129, 70001, 129, 1ULL << 40U));
        EXPECT_EQ(nodes, expected);
        EXPECT_EQ(peek<float>(shapes, 0), -61.5F);
    }
}

}  // namespace shader_check_test
