#include "support/support.hpp"

namespace builder_test {

LayoutBuilder one_float() { return LayoutBuilder("R").field("a", "float32"); }

TEST(Builder, PlacesFieldsAsACompilerWould) {
    const cm::Layout layout =
        LayoutBuilder("R").field("a", "uint8").field("b", "float32x3").field("c", "uint16").array(3).build();
    EXPECT_THAT(offsets_of(layout), ElementsAre(0, 4, 16));
    EXPECT_EQ(layout.stride, 24);
    EXPECT_EQ(layout.alignment, 4);
    EXPECT_EQ(LayoutBuilder("Vertex")
                  .field("position", "float32x3")
                  .field("normal", "float32x3")
                  .field("materialIndex", "float32")
                  .build(),
              cm::layout_of<Vertex>());
}

TEST(Builder, PacksAtAlignmentOne) {
    EXPECT_EQ(LayoutBuilder("Tagged").alignment(1).field("tag", "uint8").field("v", "float32").build(),
              cm::layout_of<Tagged>());
}

TEST(Layout, TheLastRecordMayEndAtItsLastField) {
    const cm::Layout layout = LayoutBuilder("P").field("p", "float32x3").stride(28).build();
    EXPECT_EQ(layout.bytes_for(3), 68);
    EXPECT_EQ(layout.whole_records_in(68), 3);
    EXPECT_EQ(layout.whole_records_in(84), 3);
    EXPECT_REFUSED(layout.whole_records_in(67), "67 bytes", "need 68");
    EXPECT_REFUSED(layout.bytes_for(SIZE_MAX / 8), "cannot be addressed");
}

TEST(Validate, NamesTheFieldAndTheRule) {
    EXPECT_REFUSED(one_float().field("b", "uint16", 3).build(), "R.b at byte 3 overlaps R.a");
    EXPECT_REFUSED(one_float().array(4).field("b", "uint8", 15).build(), "R.b at byte 15 overlaps R.a");
    EXPECT_REFUSED(one_float().field("b", "float32x2").stride(8).build(), "R.b", "past the stride of 8");
    EXPECT_REFUSED(one_float().field("b", "uint8", SIZE_MAX).stride(8).build(), "R.b", "past the stride");
    EXPECT_REFUSED(one_float().field("a", "uint8").build(), "two fields named \"a\"");
    EXPECT_REFUSED(one_float().array(3, 2).build(), "R.a", "overlap at an array stride of 2");
    EXPECT_REFUSED(one_float().array(0).stride(4).build(), "R.a is an array of no elements");
    EXPECT_REFUSED(one_float().matrix(3).build(), "R.a: a matrix");
    EXPECT_REFUSED(one_float().stride(12).alignment(8).build(), "the alignment is 8");
    EXPECT_REFUSED(LayoutBuilder("R").build(), "R has no fields");
    for (const char* name : {"", "2x", "a b", "x;}", "a\nb", "\xC3\xA9"}) {
        EXPECT_REFUSED(one_float().field(name, "uint8").build(), "R: the field name", "unusable");
        EXPECT_REFUSED(LayoutBuilder(name).field("a", "uint8").build(), "The layout name", "unusable");
    }
}

TEST(Validate, RefusesWhatPassesALimit) {
    EXPECT_EQ(one_float().array(cm::limits::stride / 4).build().stride, cm::limits::stride);
    EXPECT_REFUSED(one_float().array(cm::limits::stride / 4 + 1).build(), "limit of 16777216");
    EXPECT_REFUSED(one_float().array(SIZE_MAX / 2).stride(4).build(), "R.a", "limit");
    EXPECT_REFUSED(one_float().field(std::string(256, 'n'), "uint8").build(), "the limit is 255");

    cm::Layout deep = one_float().build();
    for (std::size_t level = 1; level < cm::limits::nesting; ++level)
        deep = LayoutBuilder(text("L$0", level)).field("inner", deep).build();
    EXPECT_REFUSED(LayoutBuilder("Top").field("inner", deep).build(), "deeper than the limit of 16");

    // A few shared structs describe 16^5 fields.
    auto wide = std::make_shared<cm::Layout>(LayoutBuilder("W").field("a", "uint8").build());
    for (int level = 0; level < 5; ++level) {
        cm::Layout outer{text("W$0", level), 16 * wide->stride};
        for (std::size_t k = 0; k < 16; ++k)
            outer.fields.push_back({.name = text("f$0", k), .offset = k * wide->stride, .record = wide});
        wide = std::make_shared<cm::Layout>(outer);
    }
    EXPECT_REFUSED(cm::validate(*wide), "more fields than the limit of 4096");
}

TEST(Layout, TheHashIsFrozenAndSeesEveryChange) {
    EXPECT_EQ(cm::layout_hash(cm::layout_of<Vertex>()), 0x73ACAF449C6D9A16U);
    std::set<std::uint64_t> hashes;
    for (const LayoutBuilder& builder :
         {one_float(), one_float().stride(8), one_float().alignment(2), one_float().array(1),
          LayoutBuilder("R").field("b", "float32"), LayoutBuilder("R").field("a", "uint32"),
          LayoutBuilder("R").field("a", "float32", 4)}) {
        hashes.insert(cm::layout_hash(builder.build()));
    }
    EXPECT_EQ(hashes.size(), 7);
}

}  // namespace builder_test
