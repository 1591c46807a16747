#include "support/device.hpp"

namespace filter_test {

using Filters = OnDevice;

TEST_F(Filters, KeepTheMatchesAndCountThoseThatDoNotFit) {
    const cm::Filter<Vertex> keep(context, "in.materialIndex < 0.5f");
    for (const std::size_t count : counts()) {
        std::vector<Vertex> expected = numbered_vertices(count);
        const cm::Stream<Vertex> in(queue, expected);
        std::erase_if(expected, [](const Vertex& vertex) { return vertex.materialIndex > 0; });
        const cm::Stream<Vertex> out(queue, count);
        const std::size_t matched = keep(queue, in, out);
        std::vector<Vertex> got = out.read(queue, 0, matched);
        std::sort(got.begin(), got.end(),
                  [](const Vertex& a, const Vertex& b) { return a.position.x < b.position.x; });
        EXPECT_TRUE(got == expected) << count;

        const cm::Stream<Vertex> tight(queue, matched / 2 + 1);
        EXPECT_EQ(keep(queue, in, tight.slice(0, matched / 2)), matched);
        EXPECT_EQ(tight.read(queue).back(), Vertex{});
        for (const Vertex& vertex : tight.read(queue, 0, matched / 2))
            ASSERT_EQ(vertex, expected.at(static_cast<std::size_t>(vertex.position.x) / 3));
    }
    const cm::Stream<Vertex> stream(queue, 2);
    EXPECT_REFUSED(keep(queue, stream, stream), "overlaps");
}

TEST_F(Filters, KeepOrderAndCopyPaddingAtAnyStride) {
    for (const std::size_t stride : {1U, 7U, 64U, 700U}) {
        const cm::Layout layout = LayoutBuilder("R").field("key", "uint8").stride(stride).build();
        const cm::DynamicFilter keep(
            context, layout, cm::layout_of<std::uint8_t>(),
            {.body = "low(in.key, uniforms) || index == 0", .preamble = "#define low(a, b) (a < b)"},
            cm::Order::kept);
        const std::size_t count = (simulated() ? 9000 : 300'000) / stride + 3;
        Bytes input = random_bytes(3 + layout.bytes_for(count));
        input[3 + (count - 1) * stride] =
            std::byte{0};  // the short last record is kept, and filled up with zeros
        Bytes expected(1, dirt);
        for (std::size_t i = 0; i < count; ++i) {
            if (i != 0 && input[3 + i * stride] >= std::byte{100}) continue;
            for (std::size_t at = 3 + i * stride; at < 3 + (i + 1) * stride; ++at)
                expected.push_back(at < input.size() ? input[at] : std::byte{0});
        }
        const std::size_t matches = (expected.size() - 1) / stride;
        expected.resize(1 + count * stride, dirt);
        const cl::Buffer out = buffer_of(Bytes(expected.size(), dirt));
        EXPECT_EQ(keep(queue, cm::DynamicStream::over(buffer_of(input), layout, 3),
                       cm::DynamicStream::over(out, layout, 1), bytes_of({100})),
                  matches);
        EXPECT_TRUE(contents(out) == expected) << stride;
    }
}

TEST_F(Filters, TakeHostDataInChunks) {
    const std::size_t count = simulated() ? 50 : 2'500'000;  // one chunk is 2,396,745 vertices
    const std::vector<Vertex> vertices = numbered_vertices(count);
    std::vector<Vertex> out(2);
    const cm::OrderedFilter<Vertex, std::uint64_t> ends(context, "index == 1 || index + 2 >= uniforms");
    EXPECT_EQ(ends(queue, vertices, out, count), 3);
    EXPECT_THAT(out, ElementsAre(vertices[1], vertices[count - 2]));
}

// Needs 9 GiB on the device, so it runs only with --gtest_also_run_disabled_tests.
TEST_F(Filters, DISABLED_AndTransformsAreRightPast4GiB) {
    const std::size_t count = (std::size_t{1} << 32U) + 1001;
    const cm::Stream<std::uint8_t> bytes(queue, count);
    EXPECT_EQ(cm::Filter<std::uint8_t>(context, "in != 0")(queue, bytes, cm::Stream<std::uint8_t>(queue, 0)),
              0);
    cm::Transform<std::uint8_t>(context, "out = index % 251;")(queue, bytes, bytes);
    EXPECT_EQ(bytes.read(queue, count - 1, 1)[0], (count - 1) % 251);
    const cm::Stream<std::uint8_t> kept(queue, count);
    ASSERT_EQ(cm::OrderedFilter<std::uint8_t>(context, "index != 7")(queue, bytes, kept), count - 1);
    EXPECT_EQ(kept.read(queue, count - 2, 1)[0], (count - 1) % 251);

    const auto vertices = cm::Stream<Vertex>::over(bytes.buffer(), 0, 153'391'691);
    cm::Transform<Vertex>(context, "out.materialIndex = index % 1000;")(queue, vertices, vertices);
    EXPECT_EQ(peek<float>(bytes.slice(4'294'967'320, 28).read_bytes(queue), 24), 690);
}

}  // namespace filter_test
