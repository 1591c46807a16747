// For bench/compare: lifting a vertex with a Transform.
#include <clmarshal/clmarshal.hpp>
namespace cm = clmarshal;

struct Vertex {
    cm::vec3 position, normal;
    float materialIndex;
};

int main() {
    const cl::Device device = cm::default_device();
    const cl::Context context(device);
    const cl::CommandQueue queue(context, device);
    const cm::Stream<Vertex> vertices(queue, {{{1, 2, 3}, {0, 0, 1}, 7}});
    const cm::Transform<Vertex> lift(context, "out.position.y += 1.0f;");
    lift(queue, vertices, vertices);
    return vertices.read(queue)[0].position.y == 3 ? 0 : 1;
}
