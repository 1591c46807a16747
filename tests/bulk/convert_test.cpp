#include "support/device.hpp"

namespace device_convert_test {

using DeviceConvert = OnDevice;

TEST_F(DeviceConvert, QuantizesToLiteralBytesAndKeepsPadding) {
    const cm::Layout small = LayoutBuilder("Vertex")
                                 .field("position", "float16x3")
                                 .field("materialIndex", "uint8")
                                 .field("normal", "snorm10-10-10-2")
                                 .field("color", "unorm8x4")
                                 .build();
    const cm::DynamicStream out(queue, small, Bytes(std::size_t{700} * 16, dirt));
    cm::convert(queue, cm::Stream<Vertex>(queue, std::vector<Vertex>(700, {{1, -2, 0.5F}, {1, -1, 0}, 300})),
                out, {{"color", {1, 0, 0.5, 1}}});
    const Bytes record =
        bytes_of({0x00, 0x3C, 0x00, 0xC0, 0x00, 0x38, 255, 0xCD, 0xFF, 0x05, 0x08, 0x40, 255, 0, 128, 255});
    const Bytes got = out.read_bytes(queue);
    for (std::size_t at = 0; at < got.size(); ++at) ASSERT_EQ(got[at], record[at % 16]) << at;
}

TEST_F(DeviceConvert, DeinterleavesAndInterleaves) {
    const std::vector<cm::Layout> split = cm::split_fields(cm::layout_of<Vertex>());
    const cm::DeviceConverter apart(context, cm::layouts_of<Vertex>(), split);
    const cm::DeviceConverter together(context, split, cm::layouts_of<Vertex>());
    for (const std::size_t count : counts()) {
        const std::vector<Vertex> vertices = numbered_vertices(count);
        const std::vector<cm::DynamicStream> columns{
            {queue, split[0], count}, {queue, split[1], count}, {queue, split[2], count}};
        apart(queue, {cm::Stream<Vertex>(queue, vertices)}, columns);
        const Bytes positions = columns[0].read_bytes(queue);
        for (std::size_t i = 0; i < count; ++i)
            ASSERT_EQ(peek<cm::vec3>(positions, 12 * i), vertices[i].position);
        const cm::Stream<Vertex> again(queue, count);
        together(queue, columns, {again});
        EXPECT_TRUE(again.read(queue) == vertices);
    }
}

TEST_F(DeviceConvert, CastsAsTheHostDoes) {
    const std::vector<std::pair<const char*, const char*>> pairs{
        {"float32", "uint8"},   {"float32x2", "sint32x4"},      {"float16", "sint64"},
        {"float32", "uint64"},  {"sint32", "uint16"},           {"uint64", "sint8"},
        {"sint64", "float32"},  {"uint8x3", "unorm16x2"},       {"float32", "bool8"},
        {"bool8", "float16"},   {"sint16x4", "sint10-10-10-2"}, {"snorm8", "snorm8"},
        {"float64", "float64"}, {"unorm8x4-bgra", "unorm8x4"},  {"atomic-uint32", "atomic-uint32"}};
    LayoutBuilder from("R");
    LayoutBuilder to("R");
    for (std::size_t k = 0; k < pairs.size(); ++k) {
        from.field(text("f$0", k), pairs[k].first);
        to.field(text("f$0", k), pairs[k].second);
    }
    const cm::Layout source = from.field("m", cm::layout_of<Material>()).array(2).build();
    const cm::Layout target =
        to.field("m", LayoutBuilder("Material").field("density", "float32").build()).array(2).build();
    const Bytes input = random_bytes(source.stride * (simulated() ? 100 : 3000));
    const cm::DynamicStream out(queue, target, input.size() / source.stride);
    cm::convert(queue, cm::DynamicStream(queue, source, input), out);
    const Bytes got = out.read_bytes(queue);
    const Bytes expected = cm::convert(source, input, target);
    const auto at =
        static_cast<std::size_t>(std::mismatch(got.begin(), got.end(), expected.begin()).first - got.begin());
    EXPECT_EQ(at, got.size()) << "byte " << at % target.stride << " of " << cm::detail::signature(target);
}

}  // namespace device_convert_test
