// Derived block layouts against the reflection of a GL driver and of glslang.
#include "property/random_layout.hpp"
#include "shader_api.hpp"

namespace block_test {

std::string block_shader(const cm::Layout& block, const std::string& qualifiers, const char* extension = "") {
    return text(
        "#version 450\n$0\n$1\nlayout(local_size_x = 1) in;\nlayout(binding = 0, $2 Block { $3 all[2]; } "
        "instance;\n"
        "layout(std430, binding = 1) buffer Out { uint same; };\nvoid main() { same = uint(instance.all[0] "
        "== instance.all[1]); }",
        extension, cm::glsl_struct(block), qualifiers, block.name);
}

/// Where the first element of each leaf lies in `all[1]`, by its name there. Reflection lists the innermost
/// array as one.
std::map<std::string, std::size_t> expected_offsets(const cm::Layout& block) {
    std::map<std::string, std::size_t> offsets;
    const cm::Layout named = cm::detail::with_device_names(block, cm::detail::GlslTarget());
    for (const cm::detail::Member& leaf : cm::detail::leaves(named)) {
        const std::size_t rank = leaf.dimensions.size() - (leaf.field().matrix ? 1 : 0);
        offsets[leaf.path(std::vector<std::string>(rank, "0"))] = leaf.offset;
    }
    return offsets;
}

std::vector<cm::Layout> blocks(cm::BlockRules rules) {
    std::vector<cm::Layout> all;
    for (std::uint64_t seed = 1; all.size() < 40; ++seed) {
        const cm::Layout layout =
            random_layout(seed, {.counters = false, .long_integers = false, .longest_array = 3});
        if (!layout.bare) all.push_back(cm::block_layout(layout, rules));
    }
    return all;
}

TEST(Blocks, AgreeWithTheGlDriver) {
    support::start_gl();
    for (const cm::BlockRules rules : {cm::BlockRules::std140, cm::BlockRules::std430}) {
        const bool uniform = rules == cm::BlockRules::std140;
        for (const cm::Layout& block : blocks(rules)) {
            const cm::detail::GlProgram program(
                block_shader(block, uniform ? "std140) uniform" : "std430) buffer"));
            for (const auto& [path, offset] : expected_offsets(block)) {
                const GLenum kind = uniform ? GL_UNIFORM : GL_BUFFER_VARIABLE;
                const GLuint index = glGetProgramResourceIndex(
                    program, kind, text("Block.all[$0].$1", uniform ? 1 : 0, path).c_str());
                const std::array<GLenum, 2> properties{GL_OFFSET, GL_TOP_LEVEL_ARRAY_STRIDE};
                std::array<GLint, 2> values{-1, 0};
                glGetProgramResourceiv(program, kind, index, uniform ? 1 : 2, properties.data(), 2, nullptr,
                                       values.data());
                ASSERT_EQ(values[0] + values[1], block.stride + offset)
                    << path << " of " << cm::detail::signature(block);
            }
        }
    }
}

TEST(Blocks, AgreeWithGlslang) {
    for (const cm::BlockRules rules :
         {cm::BlockRules::std140, cm::BlockRules::std430, cm::BlockRules::scalar}) {
        for (const cm::Layout& block : blocks(rules)) {
            std::map<std::string, std::size_t> offsets;
            support::compile_spirv(block_shader(block, text("$0) uniform", cm::detail::name_of(rules)),
                                                "#extension GL_EXT_scalar_block_layout : require"),
                                   &offsets);
            for (const auto& [full_path, offset] : expected_offsets(block)) {
                std::string path = full_path;
                // glslang names an array of scalars, vectors or matrices without its subscripts.
                while (!offsets.contains("Block.all[1]." + path) && path.ends_with("[0]"))
                    path.resize(path.size() - 3);
                ASSERT_EQ(offsets["Block.all[1]." + path], block.stride + offset)
                    << path << " of " << cm::detail::signature(block);
            }
        }
    }
}

TEST(Blocks, ConvertFillsAUniformBlockFromAPlainStruct) {
    struct Light {
        bool on;
        cm::mat3 basis;
        cm::half weights[5];
    };
    Light light{true, cm::mat3::identity(), {0.0F, 0.0F, 0.0F, 0.0F, 1.5F}};
    light.basis[2].y = 4;
    const cm::Layout block = cm::block_layout(cm::layout_of<Light>(), cm::BlockRules::std140);
    support::start_gl();
    const cm::detail::GlBuffer uniforms(
        cm::convert(cm::layout_of<Light>(), std::as_bytes(std::span(&light, 1)), block));
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, uniforms);
    Bytes out(12);
    run_shader(Api::gl, "#version 430\n" + cm::glsl_struct(block) + cm::glsl_source<cm::vec3>() + R"(
        layout(std140, binding = 0) uniform Block { Light_std140 light; };
        layout(local_size_x = 1) in;
        void main() { records_store(0u, vec3(light.on, light.basis[2].y, light.weights[4])); })",
               {&out}, 1);
    EXPECT_EQ(peek<cm::vec3>(out, 0), (cm::vec3{1, 4, 1.5F}));
}

struct Push {
    float t;
    cm::vec3 p;
};

/// The byte from which glslang reads `p`, in a push constant with these further qualifiers.
std::size_t push_constant_offset(const std::string& declaration, const std::string& type,
                                 const char* qualifiers) {
    std::map<std::string, std::size_t> offsets;
    support::compile_spirv(text(R"(#version 450
        #extension GL_EXT_scalar_block_layout : require
        $0
        layout(push_constant$2) uniform Block { $1 push; };
        layout(std430, binding = 0) buffer Out { vec3 p; };
        layout(local_size_x = 1) in;
        void main() { p = push.p; })",
                                declaration, type, qualifiers),
                           &offsets);
    return offsets.at("push.p");
}

TEST(Blocks, APushConstantIsReadWhereItsBytesLie) {
    const Push push{1, {2, 3, 4}};
    const cm::Layout& host = cm::layout_of<Push>();
    EXPECT_REFUSED(cm::glsl_struct(host), "Push.p is at byte 4", "at byte 16");

    // Each of the two fixes that the message gives.
    EXPECT_EQ(push_constant_offset(cm::glsl_struct(host, cm::BlockRules::scalar), "Push", ", scalar"), 4);
    const cm::Layout block = cm::block_layout(host, cm::BlockRules::std430);
    EXPECT_EQ(push_constant_offset(cm::glsl_struct(block), block.name, ""), 16);
    EXPECT_EQ(peek<cm::vec3>(cm::convert(host, std::as_bytes(std::span(&push, 1)), block), 16),
              (cm::vec3{2, 3, 4}));
}

}  // namespace block_test
