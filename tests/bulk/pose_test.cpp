// Morph targets and skins in Capture.
#include "support/device.hpp"

namespace pose_test {

using Poses = OnDevice;
using cm::Triangle;

struct Skinned {
    cm::vec3 position;
    cm::u8vec4 joints;
    cm::vec4 weights;
    float materialIndex;
};

constexpr cm::mat4 shifted(float x, float y, float z) {
    return {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {x, y, z, 1}}};
}
constexpr cm::mat4 quarter_turn{{{0, 1, 0, 0}, {-1, 0, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};
constexpr cm::mat4 mirror{{{-1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};

TEST_F(Poses, InterleavedJointsAndWeightsThatAreScaledToOne) {
    const cm::Stream<Skinned> vertices(queue, {{{1, 0, 0}, {0, 200, 0, 0}, {1, 0, 0, 0}, 5},
                                               {{2, 0, 0}, {0, 0, 0, 1}, {0, 0, 0, 0.25F}, 6},
                                               {{4, 0, 0}, {0, 1, 1, 0}, {3, 0.5F, 0.5F, 0}, 7},
                                               {{0, 1, 0}, {2, 0, 0, 0}, {1, 0, 0, 0}, 8},
                                               {{0, 0, 0}, {0, 3, 0, 0}, {1, 0.5F, 0, 0}, 0},
                                               {{0, 0, 0}, {0, 0, 0, 0}, {0, 0, 0, 0}, 0}});
    const cm::Stream<cm::u16vec3> indices(queue, {{0, 1, 2}, {3, 0, 1}, {0, 1, 4}, {5, 1, 2}});
    const std::array joints{shifted(0, 0, 8), quarter_turn, mirror};
    const cm::Appender<Triangle> out(queue, cm::Stream<Triangle>(queue, 4));
    const cm::Capture capture(context, vertices.layout());
    cm::Draw draw{.triangles = 4,
                  .world = shifted(10, 0, 0),
                  .indices = &indices,
                  .vertices = &vertices,
                  .joints = joints};
    capture.write(queue, draw, out, 0);
    // The second triangle starts at a mirrored vertex. The third has a joint past the skin, the last no
    // weight.
    EXPECT_THAT(out.stream().read(queue),
                ElementsAre(Triangle{{11, 0, 8}, {10, 2, 0}, {13, 1, 6}, 5},
                            Triangle{{10, 1, 0}, {10, 2, 0}, {11, 0, 8}, 8}, Triangle{}, Triangle{}));
    EXPECT_EQ(out.count(queue).rejected, 2);
    EXPECT_EQ(capture(queue, draw, out.stream()), (cm::AppendCount{2, 0, 2}));

    const std::array row_major{cm::mat4{{{1, 0, 0, 5}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}}};
    draw.joints = row_major;
    EXPECT_REFUSED(capture.append(queue, draw, out), "joint 0 is not affine");
}

TEST_F(Poses, MorphsComeFirstAndStreamsMayHaveAnyFormat) {
    const cm::Stream<cm::vec3> positions(queue, {{100, 0, 0}, {101, 0, 0}, {100, 1, 0}});
    const cm::Stream<cm::vec3> taller(queue, {{9, 9, 9}, {0, 0, 0}, {0, 0, 0}, {0, 4, 0}});
    const cm::Stream<cm::vec3> tall = taller.slice(1, 3);
    const cm::Layout packed = LayoutBuilder("Packed")
                                  .alignment(1)
                                  .field("joint", "uint8")
                                  .field("wider", "sscaled16x3")
                                  .field("weight", "unorm8")
                                  .build();
    const cm::DynamicStream extras(queue, packed, bytes_of({1, 0, 0, 0, 0,      0, 0, 0, /**/ 1, 2, 0, 0,
                                                            0, 0, 0, 0, /**/ 1, 0, 0, 0, 0,      0, 0, 255}));
    const cm::Stream<cm::vec2> pairs(queue, {{0, 0}, {0, 0}, {0, 0}});
    const cm::Stream<cm::vec2> halves(queue, std::vector<cm::vec2>(3, {0.5F, 0.5F}));
    const std::array joints{quarter_turn, shifted(0, 0, 8)};
    const cm::Capture capture(context, positions.layout());
    const cm::Stream<Triangle> out(queue, 1);

    cm::Draw draw{.triangles = 1,
                  .vertices = &positions,
                  .material = 3,
                  .pivot = {100, 0, 0},
                  .morphs = {{{&tall}, 0.5F}, {{&extras, "wider"}, -1}}};
    ASSERT_EQ(capture(queue, draw, out).stored, 1);
    EXPECT_EQ(out.read(queue)[0], (Triangle{{0, 0, 0}, {-1, 0, 0}, {0, 3, 0}, 3}));

    draw.joints = joints;
    draw.influences = {{{&pairs}, {&halves}}, {{&extras, "joint"}, {&extras, "weight"}}};
    const cm::Stream<cm::PosedVertex> posed = capture.pose(queue, draw);
    ASSERT_EQ(capture(queue, {.triangles = 1, .vertices = &posed}, out).stored, 1);
    EXPECT_EQ(out.read(queue)[0], (Triangle{{0, 0, 0}, {0, -1, 0}, {-1.5F, 1.5F, 4}, 3}));

    draw.influences[0].weights = {&extras, "weight"};
    EXPECT_REFUSED(capture(queue, draw, out), "2 joints, but 1 weights");
    draw.morphs[0].offsets.stream = &taller;
    EXPECT_REFUSED(capture(queue, draw, out), "morph target has 4 records", "3 vertices");
    EXPECT_REFUSED(capture(queue, {.triangles = 1, .vertices = &positions, .joints = joints}, out),
                   "float32x3 has no field \"joints\"");
}

}  // namespace pose_test
