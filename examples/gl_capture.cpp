// Captures the triangles of a GL scene that was set up with no knowledge of clmarshal.
#include <iostream>

#include "support/gl_context.hpp"
// clmarshal calls GL through the loader that is included before it.
#include <clmarshal/clmarshal.hpp>
#include <clmarshal/explain.hpp>
#include <clmarshal/gl_sharing.hpp>

namespace cm = clmarshal;

/// A square of two triangles: position, normal and material at a stride of 28.
GLuint make_scene() {
    const GLuint array = support::make_vertex_array();
    glBindVertexArray(array);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, support::make_gl_buffer(std::array<GLushort, 6>{0, 1, 2, 2, 3, 0}));
    support::make_gl_buffer(std::array<float, 28>{0, 0, 0, 0, 0, 1, 4, 1, 0, 0, 0, 0, 1, 4,
                                                  1, 1, 0, 0, 0, 1, 5, 0, 1, 0, 0, 0, 1, 5});
    for (GLuint location = 0; location < 3; ++location) {
        glEnableVertexAttribArray(location);
        glVertexAttribPointer(location, location == 2 ? 1 : 3, GL_FLOAT, GL_FALSE, 28,
                              reinterpret_cast<void*>(std::size_t{12} * location));
    }
    return array;
}

int main() try {
    support::start_gl();
    const cm::gl::VertexArray scene =
        cm::gl::read_vertex_array(make_scene(), {"position", "normal", "materialIndex"});
    const cm::gl::VertexStream& source = scene.streams.at(0);
    std::cout << cm::explain(source.layout) << '\n';

    const cl::Device device = cm::default_device();
    const cl::Context context(device);
    const cl::CommandQueue queue(context, device);
    const cm::gl::LentBuffer vertices(queue, source.buffer, source.layout, cm::gl::Access::read,
                                      source.byte_offset);
    const cm::gl::LentBuffer indices(queue, scene.index_buffer, cm::layout_of<cm::u16vec3>(),
                                     cm::gl::Access::read);

    cm::Draw draw{
        .triangles = indices.stream().size(), .indices = &indices.stream(), .vertices = &vertices.stream()};
    draw.world[3] = {10, 0, 0, 1};
    const cm::Stream<cm::Triangle> out(queue, draw.triangles);
    const cm::AppendCount count = cm::Capture(context, source.layout)(queue, draw, out);
    const std::vector<cm::Triangle> triangles = out.read(queue, 0, count.stored);
    for (const cm::Triangle& t : triangles)
        std::cout << "material " << t.material << " from (" << t.a.x << ", " << t.a.y << ")\n";
    return std::count(triangles.begin(), triangles.end(),
                      cm::Triangle{{11, 1, 0}, {10, 1, 0}, {10, 0, 0}, 5}) == 1
               ? 0
               : 1;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
