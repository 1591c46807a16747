// Generated GLSL on GL, beside hand-written word-by-word code and beside atomic byte stores.
#include "bench.hpp"
#include "support/gl_context.hpp"

namespace bench {

void finish_gl() { glFinish(); }

namespace {

struct Shader {
    const char* name;
    std::string declarations;
    std::string body;
    std::size_t records_each = 1;
};

/// Each shader reads binding 0 and writes binding 1, and all must write the same.
Result race_shaders(std::size_t stride, bool reads, std::size_t count, const std::vector<Shader>& shaders) {
    support::start_gl();
    GLint64 largest = 0;
    glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &largest);
    count = std::min(count, static_cast<std::size_t>(largest) / stride) / 4 * 4;
    const Bytes input = noise(cm::layout_of<std::byte>(), count * stride).read_bytes(gpu().queue);
    const GLuint in = support::make_gl_buffer(input);
    const GLuint out = support::make_gl_buffer(input);  // which leaves it bound
    const auto size = static_cast<GLsizeiptr>(input.size());
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, in);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, out);
    std::vector<Contender> contenders;
    std::vector<Bytes> results;
    for (const Shader& shader : shaders) {
        const std::size_t items = count / shader.records_each;
        const GLuint program = support::link_program(
            {{GL_COMPUTE_SHADER,
              text("#version 430\n$0\nlayout(local_size_x = 256) in;\n"
                   "void main() { uint i = gl_GlobalInvocationID.y * gl_NumWorkGroups.x * 256u + "
                   "gl_GlobalInvocationID.x; if (i < $1u) { $2 } }",
                   shader.declarations, items, shader.body)}});
        const auto groups = static_cast<GLuint>(cm::util::divide_up(items, 256));
        contenders.push_back({shader.name, [program, groups] {
                                  glUseProgram(program);
                                  glDispatchCompute(std::min(groups, 1024U), (groups + 1023) / 1024, 1);
                                  glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
                              }});
        glBufferSubData(GL_ARRAY_BUFFER, 0, size, input.data());
        contenders.back().run();
        glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
        glGetBufferSubData(GL_ARRAY_BUFFER, 0, size, results.emplace_back(input.size()).data());
        expect(results.back() == results.front() && results.back() != input,
               text("the output of $0", shader.name));
    }
    Result result = race(Clock::gl, static_cast<double>((reads ? 2 : 1) * input.size()), contenders);
    glDeleteBuffers(2, std::array{in, out}.data());
    return result;
}

constexpr const char* word_buffers =
    "layout(std430, binding = 0) readonly buffer In { uint a[]; }; layout(std430, binding = 1) buffer Out { "
    "uint b[]; };";

}  // namespace

void add_glsl_cases() {
    add_case("glsl/vertex", sizeof(Vertex), [](std::size_t count) {
        return race_shaders(sizeof(Vertex), true, count,
                            {{"ours",
                              cm::glsl_source<Vertex>({.buffer = "a", .read_only = true}) +
                                  cm::glsl_source<Vertex>({.buffer = "b", .binding = 1}),
                              "Vertex v = a_load(i); v.position.y += 1.0; b_store(i, v);"},
                             {"by_word", word_buffers,
                              "uint w[7]; for (uint k = 0u; k < 7u; ++k) w[k] = a[7u * i + k]; w[1] = "
                              "floatBitsToUint(uintBitsToFloat(w[1]) + 1.0);"
                              "for (uint k = 0u; k < 7u; ++k) b[7u * i + k] = w[k];"}});
    });
    add_case("glsl/three_bytes", 3, [](std::size_t count) {
        const std::string pixel = "\nuvec3 pixel(uint i) { return (7u * i + uvec3(0, 1, 2)) & 255u; }";
        const std::string ours = cm::glsl_source<cm::u8vec3>({.buffer = "b", .binding = 1}) + pixel;
        const std::string four =
            "uvec3 p = pixel(4u * i), q = pixel(4u * i + 1u), r = pixel(4u * i + 2u), s = pixel(4u * i + "
            "3u);";
        return race_shaders(3, false, count,
                            {{"ours", ours, four + "b_store_group(i, uvec3[4](p, q, r, s));", 4},
                             {"atomic_store", ours, "b_store(i, pixel(i));"},
                             {"by_word", word_buffers + pixel,
                              four + "b[3u * i] = p.x | p.y << 8 | p.z << 16 | q.x << 24; b[3u * i + 1u] = "
                                     "q.y | q.z << 8 | r.x << 16 | r.y << 24;"
                                     "b[3u * i + 2u] = r.z | s.x << 8 | s.y << 16 | s.z << 24;",
                              4}});
    });
}

}  // namespace bench
