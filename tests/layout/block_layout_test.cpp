#include "support/support.hpp"

namespace block_layout_test {

using cm::BlockRules;

/// The offset of every element of every field.
std::vector<std::size_t> placed(const cm::Layout& layout, BlockRules rules) {
    const cm::Layout block = cm::block_layout(layout, rules);
    std::vector<std::size_t> offsets;
    for (const cm::detail::Member& leaf : cm::detail::leaves(block)) {
        for (std::size_t e = 0; e < leaf.element_count(); ++e) offsets.push_back(leaf.element_offset(e));
    }
    return offsets;
}

TEST(BlockLayout, AnArrayOfFloats) {
    const cm::Layout layout = LayoutBuilder("B").field("a", "float32").array(3).field("b", "float32").build();
    EXPECT_THAT(placed(layout, BlockRules::std140), ElementsAre(0, 16, 32, 48));
    EXPECT_THAT(placed(layout, BlockRules::std430), ElementsAre(0, 4, 8, 12));
}

TEST(BlockLayout, Matrices) {
    struct B {
        cm::mat2 a;
        cm::mat3 b;
        float c;
    };
    EXPECT_THAT(offsets_of(cm::block_layout(cm::layout_of<B>(), BlockRules::std140)), ElementsAre(0, 32, 80));
    EXPECT_THAT(offsets_of(cm::block_layout(cm::layout_of<B>(), BlockRules::std430)), ElementsAre(0, 16, 64));
    EXPECT_THAT(offsets_of(cm::block_layout(cm::layout_of<B>(), BlockRules::scalar)), ElementsAre(0, 16, 52));
}

TEST(BlockLayout, TheVertexUnderEachRule) {
    EXPECT_THAT(placed(cm::layout_of<Vertex>(), BlockRules::opencl), ElementsAre(0, 16, 32));
    EXPECT_EQ(cm::block_layout(cm::layout_of<Vertex>(), BlockRules::opencl).stride, 48);
    EXPECT_THAT(placed(cm::layout_of<Vertex>(), BlockRules::std430), ElementsAre(0, 16, 28));
    EXPECT_THAT(placed(cm::layout_of<Vertex>(), BlockRules::scalar), ElementsAre(0, 12, 24));
}

TEST(BlockLayout, ScalarIsNotC) {
    const cm::Layout inner = LayoutBuilder("In").field("a", "uint64").field("b", "uint32").build();
    EXPECT_EQ(placed(LayoutBuilder("Out").field("i", inner).field("e", "uint32").build(), BlockRules::scalar)
                  .back(),
              12);
    EXPECT_EQ(placed(LayoutBuilder("Out").field("i", inner).array(2).field("e", "uint32").build(),
                     BlockRules::scalar)
                  .back(),
              28);
}

TEST(BlockLayout, ACounterCannotBeInAUniformBlock) {
    const cm::Layout layout = LayoutBuilder("Stats").field("hits", "atomic-uint32").build();
    EXPECT_REFUSED(cm::block_layout(layout, BlockRules::std140), "Stats.hits is a counter", "uniform block");
    EXPECT_REFUSED(cm::glsl_struct(layout), "Stats.hits is a counter");
    EXPECT_EQ(cm::block_layout(layout, BlockRules::std430).stride, 4);
}

TEST(Explain, ShowsWhereEachRuleWouldPutTheFields) {
    EXPECT_EQ(cm::explain(cm::layout_of<Vertex>()), R"(Vertex: 28 bytes, aligned to 4, no padding

  host    aaaa aaaa aaaa bbbb bbbb bbbb cccc
  OpenCL  aaaa aaaa aaaa .... bbbb bbbb bbbb .... cccc .... .... ....
  std140  aaaa aaaa aaaa .... bbbb bbbb bbbb cccc
  std430  aaaa aaaa aaaa .... bbbb bbbb bbbb cccc
  scalar  aaaa aaaa aaaa bbbb bbbb bbbb cccc

     field          format     host   OpenCL   std140   std430   scalar
  a  position       float32x3     0        0        0        0        0
  b  normal         float32x3    12       16*      16*      16*      12
  c  materialIndex  float32      24       32*      28*      28*      24
     (stride)                    28       48*      32*      32*      28

  . is padding. * marks an offset, stride or format that differs from the host's.
  The columns assume these declarations:

  OpenCL               std140, std430 and scalar
  float3 position      vec3 position
  float3 normal        vec3 normal
  float materialIndex  float materialIndex
)");
    EXPECT_THAT(cm::explain_svg(cm::layout_of<Vertex>()), HasSubstr("<title>normal: bytes 16 to 27</title>"));
    EXPECT_LT(cm::explain_svg(LayoutBuilder("Big").field("v", "uint8").array(1'000'000).build()).size(),
              20000);
}

}  // namespace block_layout_test
