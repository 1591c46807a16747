// Host to device, beside a plain clEnqueueWriteBuffer and beside padding to OpenCL's 48 bytes first.

#include "bench.hpp"

namespace bench {
namespace {

std::vector<Vertex> make_vertices(std::size_t count) {
    return cm::Stream<Vertex>::over(noise(cm::layout_of<Vertex>(), count).buffer()).read(gpu().queue);
}

Contender plain_write(const std::vector<Vertex>& vertices) {
    const cl::Buffer buffer(gpu().context, CL_MEM_READ_WRITE, vertices.size() * sizeof(Vertex));
    return {"plain_write", [buffer, &vertices] {
                gpu().queue.enqueueWriteBuffer(buffer, CL_TRUE, 0, vertices.size() * sizeof(Vertex),
                                               vertices.data());
            }};
}

Contender pad_first(const std::vector<Vertex>& vertices) {
    struct Padded {
        cm::vec4 position, normal, material;
    };
    const auto padded = std::make_shared<std::vector<Padded>>(vertices.size());
    const cl::Buffer buffer(gpu().context, CL_MEM_READ_WRITE, vertices.size() * sizeof(Padded));
    return {"pad_first", [buffer, padded, &vertices] {
                for (std::size_t i = 0; i < vertices.size(); ++i) {
                    std::memcpy(&(*padded)[i].position, &vertices[i].position, sizeof(cm::vec3));
                    std::memcpy(&(*padded)[i].normal, &vertices[i].normal, sizeof(cm::vec3));
                    (*padded)[i].material.x = vertices[i].materialIndex;
                }
                gpu().queue.enqueueWriteBuffer(buffer, CL_TRUE, 0, vertices.size() * sizeof(Padded),
                                               padded->data());
            }};
}

Result race_write(std::size_t count) {
    const std::vector<Vertex> vertices = make_vertices(count);
    const cm::Stream<Vertex> stream(gpu().queue, count);
    Result result = race(Clock::waited, static_cast<double>(stream.size_bytes()),
                         {{"ours", [&] { stream.write(gpu().queue, vertices); }}, plain_write(vertices)});
    expect(stream.read(gpu().queue) == vertices, "the uploaded records");
    return result;
}

/// Every contender starts from records that exist, so filling the mapped stream is not timed. Mapping is.
Result race_mapped(std::size_t count) {
    const std::vector<Vertex> vertices = make_vertices(count);
    const cm::Stream<Vertex> stream(gpu().queue, count);
    const auto ours = [&] { stream.map(gpu().queue, cm::MapMode::overwrite)[0] = vertices[0]; };
    Result result = race(Clock::waited, static_cast<double>(stream.size_bytes()),
                         {{"ours", ours}, plain_write(vertices), pad_first(vertices)});
    std::copy(vertices.begin(), vertices.end(), stream.map(gpu().queue, cm::MapMode::overwrite).begin());
    expect(stream.read(gpu().queue) == vertices, "the mapped records");
    return result;
}

}  // namespace

void add_transfer_cases() {
    add_case("upload/write", 48, race_write);
    add_case("upload/mapped", 48, race_mapped);
}

}  // namespace bench
