#include <clmarshal/glm.hpp>

#include "support/support.hpp"

namespace layout_of_test {

/// Third-party, with no members that reflection could see.
class Colour {
    [[maybe_unused]] std::uint8_t channels_[4]{};
};

}  // namespace layout_of_test

template <>
struct cm::Adapter<layout_of_test::Colour> {
    using type = cm::vec<cm::unorm8, 4>;
};

namespace layout_of_test {

template <class T>
std::string described() {
    return cm::detail::signature(cm::layout_of<T>());
}

TEST(LayoutOf, TheTightVertex) {
    EXPECT_EQ(described<Vertex>(),
              "Vertex{position:float32x3@0;normal:float32x3@12;materialIndex:float32@24;}28");
    EXPECT_EQ(cm::layout_of<Vertex>().alignment, 4);
    EXPECT_EQ(cm::layout_of<cm::u16vec3>().stride, 6);
    EXPECT_TRUE(cm::layout_of<cm::u16vec3>().bare);
}

template <std::size_t Alignment>
struct alignas(Alignment) V2 {
    float x, y;
};
template <class Point>
struct Marker {
    std::int32_t id;
    Point p;
};

TEST(LayoutOf, ReadsOffsetsAndNeverSumsThem) {
    EXPECT_EQ(cm::layout_of<Marker<V2<4>>>().fields[1].offset, 4);
    EXPECT_EQ(cm::layout_of<Marker<V2<4>>>().stride, 12);
    EXPECT_EQ(cm::layout_of<Marker<V2<8>>>().fields[1].offset, 8);
    EXPECT_EQ(cm::layout_of<Marker<V2<8>>>().stride, 16);
    EXPECT_THAT(cm::layout_of<Marker<V2<8>>>().name, testing::StartsWith("Marker_V2_8"));
    struct Local {
        char c;
        alignas(32) float f;
    };
    EXPECT_EQ(cm::layout_of<Local>().name, "Local");
    EXPECT_EQ(cm::layout_of<Local>().field("f").offset, 32);
}

TEST(LayoutOf, OpenClVectorsAndNestedStructs) {
    EXPECT_THAT(offsets_of(cm::layout_of<Ray>()), ElementsAre(0, 16, 32, 36, 40, 44, 48, 52, 54, 56));
    EXPECT_EQ(cm::layout_of<Ray>().stride, 64);
    EXPECT_EQ(cm::layout_of<Ray>().field("b").format->name, "float32x4");
    EXPECT_THAT(offsets_of(cm::layout_of<Voxel>()), ElementsAre(0, 32, 48, 56, 60));
    EXPECT_THAT(offsets_of(*cm::layout_of<Voxel>().field("m").record), ElementsAre(0, 4, 8, 10, 12, 14));
}

TEST(LayoutOf, PackedStructs) {
    EXPECT_EQ(described<Tagged>(), "Tagged{tag:uint8@0;v:float32@1;}5");
    EXPECT_EQ(described<QuantBlock>(), "QuantBlock{scale:float16@0;bits:uint32@2;q:uint8[16*1]@6;}22");
    EXPECT_EQ(cm::layout_of<QuantBlock>().alignment, 1);
}

enum class Kind : std::int16_t { a, b };

struct Mixed {
    bool flag;
    Kind kind;
    long long big;
    double real;
    float grid[2][3];
    std::array<std::array<std::uint8_t, 5>, 2> rows;
    cm::mat3 basis;
    std::array<cm::half, 3> halves;
    bool three[3];
    Colour colour;
    cm::oct16 normal;
    cm::atomic_u32 hits[2];
};

TEST(LayoutOf, TheTypeTable) {
    EXPECT_EQ(described<Mixed>(),
              "Mixed{flag:bool8@0;kind:sint16@2;big:sint64@8;real:float64@16;grid:float32x3[2*12]@24;rows:"
              "uint8[2*5][5*1]@48;"
              "basis:float32x3[3*12]m@60;halves:float16x3@96;three:bool8[3*1]@102;colour:unorm8x4@105;normal:"
              "oct16@110;"
              "hits:atomic-uint32[2*4]@112;}120");
}

struct Base {
    float weight;
};
struct Derived : Base {
    explicit Derived(int value) : Base{}, id(value) {}
    int id;
    int unlisted = 0;
    cm::u8vec4 color{};
};
CLMARSHAL_DESCRIBE(Derived, color, weight, id)
CLMARSHAL_FORMAT(Derived, color, "unorm8x4")
CLMARSHAL_NAME(Derived, "Renamed")

TEST(LayoutOf, DescribedMembersInAnyOrder) {
    EXPECT_EQ(described<Derived>(), "Renamed{color:unorm8x4@12;weight:float32@0;id:sint32@4;}16");
}

struct Tinted {
    cm::u8vec4 tint;
};
CLMARSHAL_FORMAT(Tinted, tint, "unorm8x4")
struct Sprite : Tinted {
    struct {
        float u;
    } start, end;
};
CLMARSHAL_DESCRIBE(Sprite, tint, start)

TEST(LayoutOf, InheritedFormatsAndUnnamedStructs) {
    EXPECT_EQ(described<Sprite>(), "Sprite{tint:unorm8x4@0;start:Sprite_start{u:float32@0;}4@4;}12");
    EXPECT_EQ(cm::layout_of<Marker<unsigned long>>().name, "Marker_unsigned_long");
}

struct Entity {
    std::uint32_t id;
    cm::u8vec4 tint;
};
CLMARSHAL_DESCRIBE(Entity, id, tint)
CLMARSHAL_FORMAT(Entity, tint, "unorm8x4")
struct Body : Entity {
    float mass;
};
CLMARSHAL_DESCRIBE(Body, mass)

TEST(Bases, ADescribedBaseBringsItsMembers) {
    EXPECT_EQ(described<Body>(), "Body{id:uint32@0;tint:unorm8x4@4;mass:float32@8;}12");

    const std::array<Body, 2> bodies{{{{1, {0, 0, 0, 0}}, 1}, {{0x01020304, {5, 6, 7, 8}}, 2}}};
    const cm::Layout& layout = cm::layout_of<Body>();
    const cm::Layout ids = LayoutBuilder("Ids").field("id", "uint32").build();
    EXPECT_EQ(cm::convert(layout, std::as_bytes(std::span(bodies)), ids), bytes_of({1, 0, 0, 0, 4, 3, 2, 1}));
}

struct Relisted : Body {
    float drag;
};
CLMARSHAL_DESCRIBE(Relisted, drag, tint, mass, id)

TEST(Bases, MembersListedAgainComeOnceAndInTheListedOrder) {
    EXPECT_EQ(described<Relisted>(),
              "Relisted{drag:float32@12;tint:unorm8x4@4;mass:float32@8;id:uint32@0;}16");
}

namespace elsewhere {

struct Timed {
    float age;
};
BOOST_DESCRIBE_STRUCT(Timed, (), (age))

template <class Id>
class Owned {
    Id owner_{};
    BOOST_DESCRIBE_CLASS(Owned, (), (), (), (owner_))
};

}  // namespace elsewhere

struct Tag {};
BOOST_DESCRIBE_STRUCT(Tag, (), ())
struct Undescribed : Body {
    float unlisted;
};
struct Ship final : Tag, elsewhere::Timed, Undescribed, private elsewhere::Owned<std::int32_t> {
    float fuel;
};
CLMARSHAL_DESCRIBE(Ship, fuel)

TEST(Bases, SeveralBasesAndGrandparentsHoweverTheyAreDescribed) {
    EXPECT_EQ(described<Ship>(),
              "Ship{age:float32@0;id:uint32@4;tint:unorm8x4@8;mass:float32@12;owner_:sint32@20;"
              "fuel:float32@24;}28");
}

struct NamesItsBases : Entity, elsewhere::Timed {
    float size;
};
BOOST_DESCRIBE_STRUCT(NamesItsBases, (elsewhere::Timed, Entity), (size))

TEST(Bases, BoostListsGiveTheOrder) {
    EXPECT_EQ(described<NamesItsBases>(),
              "NamesItsBases{age:float32@8;id:uint32@0;tint:unorm8x4@4;size:float32@12;}16");
}

struct Swapped : Entity {
    float size;
};
CLMARSHAL_DESCRIBE(Swapped, size)
CLMARSHAL_FORMAT(Swapped, tint, "unorm8x4-bgra")
struct SwappedChild : Swapped {};
CLMARSHAL_DESCRIBE(SwappedChild, tint)

TEST(Bases, TheMostDerivedFormatWins) {
    EXPECT_EQ(described<Swapped>(), "Swapped{id:uint32@0;tint:unorm8x4-bgra@4;size:float32@8;}12");
    EXPECT_EQ(described<SwappedChild>(), "SwappedChild{id:uint32@0;size:float32@8;tint:unorm8x4-bgra@4;}12");
}

struct Hiding : Entity {
    std::uint16_t id;
    cm::u8vec2 tint;
};
CLMARSHAL_DESCRIBE(Hiding, id, tint)
CLMARSHAL_FORMAT(Hiding, id, "float16")
struct Left : elsewhere::Timed {};
BOOST_DESCRIBE_STRUCT(Left, (), ())
struct Right : elsewhere::Timed {};
BOOST_DESCRIBE_STRUCT(Right, (), ())
struct Both : Left, Right {
    float size;
};
CLMARSHAL_DESCRIBE(Both, size)

TEST(Bases, HiddenAndAmbiguousMembersAreNamedAfterTheirBase) {
    EXPECT_EQ(described<Hiding>(),
              "Hiding{Entity_id:uint32@0;Entity_tint:unorm8x4@4;id:float16@8;tint:uint8x2@10;}12");
    EXPECT_EQ(described<Both>(), "Both{Left_age:float32@0;Right_age:float32@4;size:float32@8;}12");
}

struct alignas(16) CopiedByHand : Entity {
    CopiedByHand(const CopiedByHand& other) : Entity(other), time(other.time + 1) {}
    CopiedByHand& operator=(const CopiedByHand&) = delete;
    double time;
};
CLMARSHAL_DESCRIBE(CopiedByHand, time)

TEST(Bases, ACopyConstructorIsNotTakenForAVirtualBase) {
    EXPECT_EQ(described<CopiedByHand>(), "CopiedByHand{id:uint32@0;tint:unorm8x4@4;time:float64@8;}16");
}

struct WrongSize {
    std::uint16_t color;
};
CLMARSHAL_FORMAT(WrongSize, color, "unorm8x4")

TEST(LayoutOf, AFormatMustFitItsMember) {
    EXPECT_REFUSED(cm::layout_of<WrongSize>(), "WrongSize.color has 2 bytes", "unorm8x4 takes 4");
}

struct Transforms {
    glm::vec3 p;
    glm::quat q;
    glm::mat3x2 m;
    glm::u8vec4 c;
};

TEST(LayoutOf, Glm) {
    EXPECT_EQ(described<Transforms>(),
              "Transforms{p:float32x3@0;q:float32x4@12;m:float32x2[3*8]m@28;c:uint8x4@52;}56");
}

TEST(CompactTypes, HoldExactlyTheirBits) {
    static_assert(std::is_trivially_copyable_v<cm::half> && std::is_trivially_copyable_v<cm::oct16>);
    static_assert(std::bit_cast<std::uint16_t>(cm::half(1.0F)) == 0x3C00);
    EXPECT_EQ(std::bit_cast<std::uint8_t>(cm::unorm8(0.999F)), 255);
    EXPECT_EQ(std::bit_cast<std::int8_t>(cm::snorm8(-2.0F)), -127);
    EXPECT_EQ(float{std::bit_cast<cm::snorm16>(std::int16_t{-32768})}, -1.0F);
    EXPECT_EQ(std::bit_cast<std::uint32_t>(cm::bgra8(cm::vec4{1, 0, 0, 1})), 0xFFFF0000);
    EXPECT_EQ(cm::vec4(std::bit_cast<cm::snorm10_10_10_2>(0x400801FFU)), (cm::vec4{1, -1, 0, 1}));
    EXPECT_EQ(cm::vec3(cm::oct16(cm::vec3{0, 0, -5})), (cm::vec3{0, 0, -1}));
}

}  // namespace layout_of_test
