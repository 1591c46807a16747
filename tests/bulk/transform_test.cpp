#include "support/device.hpp"

namespace transform_test {

using Transforms = OnDevice;

TEST_F(Transforms, LiftEveryVertexAlsoInPlace) {
    const cm::Transform<Vertex, Vertex> lift(context, "out = in; out.position.y += 1.0f;");
    for (const std::size_t count : counts()) {
        std::vector<Vertex> vertices = numbered_vertices(count);
        const cm::Stream<Vertex> in(queue, vertices);
        const cm::Stream<Vertex> out(queue, count);
        lift(queue, in, out);
        lift(queue, out, out);
        for (Vertex& vertex : vertices) vertex.position.y += 2;
        EXPECT_TRUE(out.read(queue) == vertices) << count;
    }
}

TEST_F(Transforms, KeepTheFieldsThatTheBodyLeavesAlone) {
    const cm::Stream<Vertex> stream(queue, {Vertex{{1, 2, 3}, {0, 1, 0}, 7}});
    cm::Transform<Vertex>(context, "out.position.y += 1.0f;")(queue, stream, stream);
    EXPECT_THAT(stream.read(queue), ElementsAre(Vertex{{1, 3, 3}, {0, 1, 0}, 7}));
}

TEST_F(Transforms, WorkInPlaceOnPaddedRecords) {
    const cm::Layout layout = LayoutBuilder("R").field("a", "uint8").field("b", "uint32").build();
    Bytes bytes(std::size_t{8} * 2100, dirt);
    const cm::DynamicStream stream(queue, layout, bytes);
    cm::DynamicTransform(context, layout, layout, "out.a += 1;")(queue, stream, stream);
    for (std::size_t at = 0; at < bytes.size(); at += 8) bytes[at] = std::byte{0xCE};
    EXPECT_TRUE(stream.read_bytes(queue) == bytes);
}

struct Step {
    cm::vec3 wind;
    float dt;
};

TEST_F(Transforms, HaveUniformsAPreambleAnIndexAndAZeroedOutput) {
    const cm::Transform<cm::half, Vertex, Step> blow(
        context,
        cm::Code{.body = "out.position = moved(uniforms) * in; out.materialIndex = index * SCALE",
                 .preamble = "float3 moved(Step s) { return s.wind * s.dt; }"},
        "-DSCALE=2");
    const cm::Stream<Vertex> out(queue, numbered_vertices(2));
    blow(queue, cm::Stream<cm::half>(queue, {1.0F, 0.5F}), out, Step{{1, 2, 3}, 4});
    EXPECT_THAT(out.read(queue), ElementsAre(Vertex{{4, 8, 12}, {}, 0}, Vertex{{2, 4, 6}, {}, 2}));
}

struct Shape {
    std::size_t used;
    std::size_t stride;
    std::size_t base;
};

class Strides : public OnDevice, public testing::WithParamInterface<Shape> {};

TEST_P(Strides, TouchOnlyTheirOwnBytes) {
    const auto [used, stride, base] = GetParam();
    const cm::Layout layout = LayoutBuilder("R").field("b", "uint8").array(used).stride(stride).build();
    const cm::DynamicTransform add(context, layout, layout,
                                   text("for (int k = 0; k < $0; ++k) out.b[k] = in.b[k] + index;", used));
    const std::size_t count = std::max<std::size_t>(3, (simulated() ? 18'000 : 100'000) / stride) + 1;
    const Bytes input = random_bytes(base + layout.bytes_for(count));
    Bytes expected(input.size() + 3, dirt);
    const cl::Buffer out = buffer_of(expected);
    add(queue, cm::DynamicStream::over(buffer_of(input), layout, base),
        cm::DynamicStream::over(out, layout, base, count));
    for (std::size_t i = 0; i < count; ++i) {
        for (std::size_t at = base + i * stride; at < base + i * stride + used; ++at)
            expected[at] = static_cast<std::byte>(std::to_integer<std::size_t>(input[at]) + i);
    }
    EXPECT_TRUE(contents(out) == expected);
}

INSTANTIATE_TEST_SUITE_P(Transforms, Strides,
                         testing::Values(Shape{1, 1, 0}, Shape{3, 3, 1}, Shape{19, 19, 4}, Shape{13, 16, 0},
                                         Shape{30, 37, 7}, Shape{128, 128, 0}, Shape{600, 601, 2}),
                         [](const testing::TestParamInfo<Shape>& shape) {
                             return text("$0of$1at$2", shape.param.used, shape.param.stride,
                                         shape.param.base);
                         });

TEST_F(Transforms, TakeRecordsTooLargeForLocalMemory) {
    if (traits.platform == "rusticl") GTEST_SKIP() << "llvmpipe ends a work-item's loops after 65,535 turns";
    struct Large {
        std::uint32_t words[17000];
    };
    std::vector<Large> records(2);
    records[1].words[16999] = 5;
    const cm::Stream<Large> stream(queue, records);
    cm::Transform<Large>(context, "out = in; out.words[0] = in.words[16999] + 1;")(queue, stream, stream);
    records = stream.read(queue);
    EXPECT_THAT((std::array{records[0].words[0], records[1].words[0], records[1].words[16999]}),
                ElementsAre(1, 6, 5));
    const cm::Layout huge = LayoutBuilder("Huge").field("v", "float32").array(100000).build();
    EXPECT_REFUSED(cm::DynamicTransform(context, huge, huge, ""), "Huge", "128 KiB");
}

TEST_F(Transforms, MoveOneAttributeToAnotherInTheSameBuffer) {
    const cm::Layout attribute = LayoutBuilder("A").field("v", "float32x3").stride(28).build();
    std::vector<Vertex> vertices = numbered_vertices(700);
    const cm::Stream<Vertex> stream(queue, vertices);
    const cm::DynamicStream positions = cm::DynamicStream::over(stream.buffer(), attribute);
    const cm::DynamicStream normals = cm::DynamicStream::over(stream.buffer(), attribute, 12);
    const cm::DynamicTransform twice(context, attribute, attribute, "out.v *= 2;");
    twice(queue, positions, normals);
    twice(queue, normals, positions);
    for (Vertex& vertex : vertices) {
        for (std::size_t c = 0; c < 3; ++c)
            vertex.position[c] = 2 * (vertex.normal[c] = 2 * vertex.position[c]);
    }
    EXPECT_TRUE(stream.read(queue) == vertices);
}

TEST_F(Transforms, TakeHostDataInChunks) {
    const cm::Layout layout = LayoutBuilder("R").field("n", "uint32").stride(4096).build();
    const std::size_t count = simulated() ? 5 : 16384 + 5;  // one chunk is 64 MiB
    Bytes bytes(layout.bytes_for(count), dirt);
    Bytes expected = bytes;
    for (std::uint32_t i = 0; i < count; ++i) poke(expected, std::size_t{4096} * i, 0xCDCDCDCD + i);
    cm::DynamicTransform(context, layout, layout, "out.n = in.n + index;")(queue, bytes, bytes);
    EXPECT_TRUE(bytes == expected);
}

TEST_F(Transforms, RefuseStreamsThatDoNotSuit) {
    const cm::Layout& layout = cm::layout_of<Vertex>();
    const cm::DynamicTransform copy(context, layout, layout, "out = in;");
    const cm::Stream<Vertex> stream(queue, 4);
    const cl::Context other(device);
    const cl::CommandQueue other_queue(other, device);
    EXPECT_REFUSED(copy(queue, stream, cm::Stream<Vertex>(queue, 3)), "differ in length: 4", "3 Vertex");
    EXPECT_REFUSED(copy(queue, stream.slice(0, 3), stream.slice(1, 3)), "overlaps");
    EXPECT_REFUSED(copy(queue, cm::Stream<Ray>(queue, 4), stream), "The input holds Ray");
    EXPECT_REFUSED(copy(queue, stream, cm::Stream<Vertex>(other_queue, 4)), "another OpenCL context");
    EXPECT_REFUSED(copy(other_queue, stream, stream), "The queue belongs to another");
    EXPECT_REFUSED(copy(queue, stream, cm::Stream<Vertex>::over(cl::Buffer(context, CL_MEM_READ_ONLY, 112))),
                   "CL_MEM_READ_ONLY");
}

}  // namespace transform_test
