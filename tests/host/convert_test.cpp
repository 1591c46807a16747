#include "support/support.hpp"

namespace convert_test {

struct Small {
    cm::vec<cm::half, 3> position;
    std::uint8_t materialIndex;
    cm::snorm10_10_10_2 normal;
    cm::vec<cm::unorm8, 4> color;
};

TEST(Convert, QuantizesByNameAndKeepsPadding) {
    const std::vector<Vertex> vertices(700, {{1, -2, 0.5F}, {1, -1, 0}, 300});
    Bytes out(700 * sizeof(Small), dirt);
    cm::Converter(cm::layout_of<Vertex>(), cm::layout_of<Small>(), {{"color", {1, 0, 0.5, 1}}})(
        std::as_bytes(std::span(vertices)), out);
    const Bytes record =
        bytes_of({0x00, 0x3C, 0x00, 0xC0, 0x00, 0x38, 255, 0xCD, 0xFF, 0x05, 0x08, 0x40, 255, 0, 128, 255});
    for (std::size_t at = 0; at < out.size(); ++at) ASSERT_EQ(out[at], record[at % 16]) << at;
    EXPECT_EQ(cm::convert<Vertex>(cm::convert<Small>(vertices, {{"color", {0}}}))[699],
              (Vertex{{1, -2, 0.5F}, {1, -1, 0}, 255}));
}

TEST(Convert, DeinterleavesAndInterleaves) {
    const std::vector<Vertex> vertices = numbered_vertices(1000);
    std::vector<cm::vec3> positions(1000);
    std::vector<cm::vec3> normals(1000);
    std::vector<float> materials(1000);
    const std::vector<std::span<std::byte>> columns{std::as_writable_bytes(std::span(positions)),
                                                    std::as_writable_bytes(std::span(normals)),
                                                    std::as_writable_bytes(std::span(materials))};
    const std::vector<cm::Layout> split = cm::split_fields(cm::layout_of<Vertex>());
    cm::Converter(cm::layouts_of<Vertex>(), split)(
        std::vector<std::span<const std::byte>>{std::as_bytes(std::span(vertices))}, columns);
    EXPECT_EQ(positions[999], (cm::vec3{999, 999.25F, -999}));
    EXPECT_EQ(materials[998], 2);

    std::vector<Vertex> again(1000);
    cm::Converter(split, cm::layouts_of<Vertex>())(
        std::vector<std::span<const std::byte>>(columns.begin(), columns.end()),
        {std::as_writable_bytes(std::span(again))});
    EXPECT_EQ(again, vertices);
}

TEST(Convert, NumbersRoundAndSaturate) {
    const std::vector<double> numbers{2.5, 3.5, -1, 1e30, -1e30, std::nan("")};
    EXPECT_THAT(cm::convert<std::uint8_t>(numbers), ElementsAre(2, 4, 0, 255, 0, 0));
    EXPECT_THAT(cm::convert<std::int64_t>(numbers), ElementsAre(2, 4, -1, INT64_MAX, INT64_MIN, 0));
    EXPECT_THAT(cm::convert<std::int8_t>(std::vector<std::uint64_t>{5, UINT64_MAX}), ElementsAre(5, 127));
    EXPECT_THAT(cm::convert<std::uint32_t>(std::vector<std::int16_t>{-5, 7}), ElementsAre(0, 7));
}

TEST(Convert, RefusesWhatWouldLoseData) {
    const cm::Layout& vertex = cm::layout_of<Vertex>();
    EXPECT_REFUSED(cm::Converter(vertex, cm::layout_of<Small>()), "Small.color has no source", "no default");
    EXPECT_REFUSED(cm::Converter(vertex, vertex, {{"colour", {1}}}), "default for \"colour\"");
    EXPECT_REFUSED(cm::Converter(vertex, cm::layout_of<Small>(), {{"color", {1, 2}}}),
                   "Small.color has 2 numbers");
    EXPECT_REFUSED(cm::Converter(vertex, LayoutBuilder("A").field("normal", "float32").array(5).build()),
                   "A.normal is float32[5]");
    Bytes bytes(84);
    const cm::Converter same(vertex, vertex);
    EXPECT_REFUSED(same(std::span(bytes).first(28), std::span(bytes).last(56)), "differ in length");
    EXPECT_REFUSED(same(std::span(bytes).first(56), std::span(bytes).last(56)), "overlaps");
}

TEST(View, ReadsAndWritesFieldsAtAnyAddress) {
    Bytes bytes(1 + 2 * sizeof(Voxel), dirt);
    const cm::View view(cm::layout_of<Voxel>(), std::span(bytes).subspan(1));
    view.set(1, "m.density", 204);
    view.set(1, "child[7]", 0x01020304U);
    Bytes expected(bytes.size(), dirt);
    poke<std::uint8_t>(expected, 1 + 64 + 46, 204);
    poke(expected, 1 + 64 + 28, 0x01020304U);
    EXPECT_EQ(bytes, expected);
    EXPECT_EQ(view.get<float>(1, "m.density"), 204);
    EXPECT_EQ(view.get<Material>(1, "m").density, 204);
    EXPECT_EQ((view.get<std::array<std::uint32_t, 8>>(1, "child")[7]), 0x01020304U);

    view.write(0, view.read<Voxel>(1));
    EXPECT_EQ(bytes[1 + 46], std::byte{204});
    EXPECT_REFUSED(view.get<int>(2, "parent"), "no record 2");
    EXPECT_REFUSED(view.get<int>(0, "m.dencity"), "Did you mean \"density\"");
    EXPECT_REFUSED(view.get<int>(0, "child[8]"), "has 8 elements");
    EXPECT_REFUSED(view.get<int>(0, "child[x]"), "a subscript is a number");
    EXPECT_REFUSED(view.get<int>(0, "child"), "same lengths");
}

}  // namespace convert_test
