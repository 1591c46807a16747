#include "support/device.hpp"

namespace capture_test {

using Captures = OnDevice;
using cm::Triangle;

constexpr cm::mat4 doubled_and_moved{{{2, 0, 0, 0}, {0, 2, 0, 0}, {0, 0, 2, 0}, {10, 20, 30, 1}}};

cm::vec3 moved(const Vertex& v) {
    return {2 * v.position.x + 10, 2 * v.position.y + 20, 2 * v.position.z + 30};
}

template <class Index>
cm::DynamicStream triples(const cl::CommandQueue& queue, std::size_t count) {
    std::vector<cm::vec<Index, 3>> indices;
    for (std::size_t t = 0; t < count; ++t)
        indices.push_back(
            {static_cast<Index>(t % 200), static_cast<Index>(t % 7), static_cast<Index>(t % 255)});
    return cm::Stream<cm::vec<Index, 3>>(queue, indices);
}

std::vector<Triangle> sorted(std::vector<Triangle> triangles) {
    std::sort(triangles.begin(), triangles.end(), [](const Triangle& a, const Triangle& b) {
        return std::tie(a.a.x, a.b.x, a.c.x) < std::tie(b.a.x, b.b.x, b.c.x);
    });
    return triangles;
}

TEST_F(Captures, EveryIndexWidthAndBadIndicesAreNeverRead) {
    const cm::Capture capture(context, cm::layout_of<Vertex>());
    const std::vector<Vertex> vertices = numbered_vertices(250);
    const cm::Stream<Vertex> stream(queue, vertices);
    for (const std::size_t count : counts()) {
        std::vector<Triangle> expected;
        for (std::size_t t = 0; t < count; ++t) {
            if (t % 255 < 250)
                expected.push_back({moved(vertices[t % 200]), moved(vertices[t % 7]),
                                    moved(vertices[t % 255]), static_cast<std::uint32_t>(t % 200 % 3)});
        }
        for (const cm::DynamicStream& indices :
             {triples<std::uint8_t>(queue, count), triples<std::uint16_t>(queue, count),
              triples<std::uint32_t>(queue, count)}) {
            const cm::Stream<Triangle> out(queue, count);
            ASSERT_EQ(capture(queue, {count, doubled_and_moved, &indices, &stream}, out),
                      (cm::AppendCount{expected.size(), 0, count - expected.size()}));
            EXPECT_TRUE(sorted(out.read(queue, 0, expected.size())) == sorted(expected))
                << count << " " << indices.layout().name;
        }
    }
    const cm::Stream<Triangle> out(queue, 11);
    EXPECT_EQ(capture(queue, {.triangles = 83, .vertices = &stream}, out.slice(0, 10)),
              (cm::AppendCount{10, 73, 0}));
    EXPECT_EQ(out.read(queue).back(), Triangle{});

    cm::mat4 row_major = cm::mat4::identity();
    row_major[0].w = 5;
    EXPECT_REFUSED(capture(queue, {.triangles = 1, .world = row_major, .vertices = &stream}, out),
                   "not affine");
    const cm::Stream<float> floats(queue, 3);
    EXPECT_REFUSED(capture(queue, {.triangles = 84, .vertices = &stream}, out), "84 triangles",
                   "250 vertices make 83");
    EXPECT_REFUSED(capture(queue, {.triangles = 1, .indices = &floats, .vertices = &stream}, out),
                   "cannot be an index stream");
    EXPECT_REFUSED(cm::Capture(context, cm::layout_of<Ray>()), "Ray has no field \"position\"");
}

TEST_F(Captures, StripsFansAndMirrorsOfQuantizedVertices) {
    const cm::Layout layout =
        LayoutBuilder("V").field("uv", "uint8").field("xyz", "sscaled16x3", 1).stride(9).build();
    Bytes bytes(layout.bytes_for(4), dirt);
    for (std::int16_t k = 0; k < 4; ++k)
        poke(bytes, 9 * static_cast<std::size_t>(k) + 1, cm::vec<std::int16_t, 3>{k, -1, 0});
    const cm::DynamicStream vertices(queue, layout, bytes);
    const cm::Capture capture(context, layout, {.position = "xyz"});
    const cm::Stream<Triangle> out(queue, 5);
    const cm::Appender appender(queue, out);
    cm::mat4 mirror = cm::mat4::identity();
    mirror[0].x = -1;
    capture.write(queue,
                  {.triangles = 2, .vertices = &vertices, .topology = cm::Topology::strip, .material = 7},
                  appender, 0);
    capture.write(queue, {.triangles = 2, .vertices = &vertices, .topology = cm::Topology::fan}, appender, 2);
    capture.write(queue, {.triangles = 1, .world = mirror, .vertices = &vertices}, appender, 4);
    const auto corners = [](float a, float b, float c, std::uint32_t material) {
        return Triangle{{a, -1, 0}, {b, -1, 0}, {c, -1, 0}, material};
    };
    EXPECT_THAT(out.read(queue), ElementsAre(corners(0, 1, 2, 7), corners(1, 3, 2, 7), corners(1, 2, 0, 0),
                                             corners(2, 3, 0, 0), corners(0, -2, -1, 0)));
    EXPECT_REFUSED(capture.write(queue, {.triangles = 1, .vertices = &vertices}, appender, 5),
                   "holds 5 triangles");
}

TEST_F(Captures, ManyDrawsGiveWhatEachGivesAlone) {
    const std::vector<Vertex> vertices = numbered_vertices(250);
    const cm::Stream<Vertex> stream(queue, vertices);
    const cm::Stream<Vertex> tail = stream.slice(50, 200);
    const cm::Stream<Vertex> elsewhere(queue, vertices);
    const cm::DynamicStream indices = triples<std::uint16_t>(queue, 1100);
    const std::vector<cm::Draw> draws{{2, doubled_and_moved, &indices, &stream},
                                      {0, doubled_and_moved, &indices, &stream},
                                      {1100, doubled_and_moved, &indices, &tail},
                                      {3, doubled_and_moved, &indices, &elsewhere},
                                      {1, doubled_and_moved, &indices, &elsewhere}};
    std::vector<Triangle> expected(1);
    std::size_t rejected = 0;
    for (const cm::Draw& draw : draws) {
        const Vertex* first = &vertices[draw.vertices == &tail ? 50 : 0];
        for (std::size_t t = 0; t < draw.triangles; ++t) {
            const bool sound = t % 255 < draw.vertices->size();
            rejected += sound ? 0 : 1;
            expected.push_back(sound ? Triangle{moved(first[t % 200]), moved(first[t % 7]),
                                                moved(first[t % 255]),
                                                static_cast<std::uint32_t>(first[t % 200].materialIndex)}
                                     : Triangle{});
        }
    }
    const cm::Capture capture(context, cm::layout_of<Vertex>());
    const cm::Appender out(queue, cm::Stream<Triangle>(queue, expected.size()));
    capture.write_all(queue, draws, out, 1);
    EXPECT_TRUE(out.stream().read(queue) == expected);
    EXPECT_REFUSED(capture.write_all(queue, draws, out, 2), "fewer than the 1106");
    out.reset(queue);
    capture.append_all(queue, draws, out);
    EXPECT_EQ(out.count(queue), (cm::AppendCount{1106 - rejected, 0, rejected}));
    std::erase(expected, Triangle{});
    EXPECT_TRUE(sorted(out.stored(queue).read(queue)) == sorted(expected));
}

}  // namespace capture_test
