// Unions, bit-fields and the shapes of CLMARSHAL_FORMAT, on the host.
#include <clmarshal/json.hpp>

#include "support/existing_structs.hpp"

namespace shared_bytes_test {

using cm::detail::signature;

TEST(SharedBytes, AreReflected) {
    EXPECT_EQ(signature(cm::layout_of<Shape>()),
              "Shape{child:sint32u@0;radius:float32u@0;id:ubits24@4;mask:ubits8@7;}8");
    EXPECT_EQ(signature(cm::layout_of<Flags>()),
              "Flags{level:sbits5@0;kind:ubits12@7@0;lit:bool1@3@2;rest:ubits12@4@2;}4");
    EXPECT_EQ(cm::layout_of<TreeNode>().extent(), 64);
}

class Vector3 {
    alignas(16) float lanes_[4]{};

public:
    float x() const { return lanes_[0]; }
};
CLMARSHAL_TYPE_FORMAT(Vector3, "float32x3")

struct Basis {
    Vector3 rows[3];
};
CLMARSHAL_TYPE_FORMAT(Basis, "mat3")

struct Shapes {
    Vector3 points[2];
    Basis basis;
    float weights[3];
    float world[16];
    std::uint8_t quants[4];
    cl_float8 wide;
    cm::bfloat16 scale;
};
CLMARSHAL_FORMAT(Shapes, weights, "float32[3]")
CLMARSHAL_FORMAT(Shapes, world, "mat4")
CLMARSHAL_FORMAT(Shapes, quants, "uint4x2")

TEST(SharedBytes, OneLineGivesAShape) {
    EXPECT_EQ(signature(cm::layout_of<Shapes>()),
              "Shapes{points:float32x3[2*16]@0;basis:float32x3[3*16]m@32;weights:float32[3*4]@80;world:"
              "float32x4[4*16]m@92;"
              "quants:uint4x2[4*1]@156;wide:float32[8*4]v@160;scale:bfloat16@192;}224");
    cm::Field field = cm::layout_of<Shapes>().field("world");
    EXPECT_REFUSED(cm::reformat(field, "dmat4", "S.world"), "S.world has 64 bytes", "takes 128");
    EXPECT_REFUSED(cm::reformat(field, "float32[x]", "S.world"), "no positive number");
    EXPECT_EQ(cm::bfloat16(1.00390625F).bits, 0x3F80);  // a tie goes to the even code
    EXPECT_EQ(cm::bfloat16(1.01171875F).bits, 0x3F82);
#ifdef __FLT16_MAX__
    struct Native {
        __extension__ _Float16 pair[2];
    };
    EXPECT_EQ(signature(cm::layout_of<Native>()), "Native{pair:float16x2@0;}4");
#endif
}

TEST(SharedBytes, AViewLeavesNeighbouringBitsAlone) {
    Bytes bytes(4, std::byte{0xFF});
    const cm::View view(cm::layout_of<Flags>(), bytes);
    view.set(0, "kind", 0x800U);
    EXPECT_EQ(bytes, bytes_of({0x7F, 0x00, 0xFC, 0xFF}));
    view.set(0, "level", -100);  // saturates, as every conversion does
    EXPECT_EQ(view.get<int>(0, "level"), -16);
    EXPECT_EQ(bytes[0], std::byte{0x70});
}

TEST(SharedBytes, AreConverted) {
    const Shape shape{{.radius = 2.5F}, 70000, 129};
    const cm::Layout moved = LayoutBuilder("Moved")
                                 .field("mask", "float32")
                                 .bits("id", 16)
                                 .bits("extra", 3, cm::Encoding::sint)
                                 .field("radius", "float32", 8)
                                 .field("child", "sint32", 8)
                                 .field("unused_arm", "uint8x2", 8)
                                 .unions()
                                 .build();
    EXPECT_EQ(
        cm::convert(cm::layout_of<Shape>(), std::as_bytes(std::span(&shape, 1)), moved, {{"extra", {-2}}}),
        bytes_of({0, 0, 1, 0x43, 0xFF, 0xFF, 6, 0, 0, 0, 0x20, 0x40}));

    const cm::Layout narrowed =
        LayoutBuilder("Narrow").field("radius", "float16", 0).field("child", "sint32", 0).unions().build();
    EXPECT_REFUSED(cm::Converter(cm::layout_of<Shape>(), narrowed), "Narrow.radius and Narrow.child overlap");
    EXPECT_REFUSED(cm::Converter(cm::layout_of<Vertex>(), narrowed), "Narrow.radius has no source");
}

TEST(SharedBytes, NeedVersion2OfTheJsonAndNothingElseDoes) {
    EXPECT_THAT(cm::layout_to_json(cm::layout_of<Voxel>()), HasSubstr("\"version\": 1"));
    EXPECT_THAT(cm::layout_to_json(cm::layout_of<Flags>()), HasSubstr("\"version\": 2"));
    EXPECT_EQ(cm::layout_from_json(R"({"version": 2, "name": "Shape", "stride": 8, "fields": [
        {"name": "child", "format": "sint32", "offset": 0, "union": true}, {"name": "radius", "format": "float32", "offset": 0, "union": true},
        {"name": "id", "format": "ubits24", "offset": 4}, {"name": "mask", "format": "ubits8", "offset": 7}]})"),
              cm::layout_of<Shape>());
}

TEST(SharedBytes, OverlapMustBeMeant) {
    EXPECT_REFUSED(LayoutBuilder("S").field("a", "ubits5", 0).field("b", "ubits3@4", 0).build(), "S.b",
                   "overlaps S.a");
    EXPECT_REFUSED(
        LayoutBuilder("S").field("a", "atomic-uint32", 0).field("b", "float32", 0).unions().build(),
        "a counter cannot be in a union");
    EXPECT_REFUSED(LayoutBuilder("S").bits("a", 4).array(2).build(), "uint4x2");
    EXPECT_REFUSED(LayoutBuilder("S").bits("a", 1).bits("b", 64), "up to 8 bytes");
}

}  // namespace shared_bytes_test
