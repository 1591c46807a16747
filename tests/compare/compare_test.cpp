#include <clmarshal/compare.hpp>

#include "support/existing_structs.hpp"

namespace compare_test {

/// Members as "name:format@offset", with "[n]" or "[n*stride]" after the format of an array.
cm::Layout layout(std::size_t stride, std::string_view members, std::size_t alignment = 1) {
    LayoutBuilder builder("S");
    for (const std::string& member : cm::detail::split(members, ' ')) {
        const std::size_t colon = member.find(':');
        const std::size_t at = member.rfind('@');
        const std::size_t bracket = member.find('[');
        builder.field(member.substr(0, colon), member.substr(colon + 1, std::min(at, bracket) - colon - 1),
                      std::stoul(member.substr(at + 1)));
        if (bracket == std::string::npos) continue;
        const std::size_t star = member.find('*');
        builder.array(
            std::stoul(member.substr(bracket + 1)),
            star == std::string::npos ? std::nullopt : std::optional(std::stoul(member.substr(star + 1))));
    }
    return builder.unions().stride(stride).alignment(alignment).build();
}

std::string verdict(const cm::Layout& host, const cm::Layout& device,
                    const cm::CompareOptions& options = {}) {
    const cm::Report report = cm::compare(host, device, options);
    std::string fields;
    for (const cm::Failure& failure : report.failures)
        fields += failure.field.empty() ? " (size)" : ' ' + failure.field;
    return !report.ok() ? "mismatch" + fields : report.notes.empty() ? "agree" : "note";
}

TEST(Compare, SpellingDoesNotMatter) {
    struct Own {
        float x, y, z, w;
    };
    struct Holder {
        Own p;
    };
    EXPECT_EQ(verdict(cm::layout_of<Holder>(), layout(16, "p:float32x4@0")), "agree");
    EXPECT_EQ(verdict(cm::layout_of<Holder>(), layout(16, "p:float32x3@0")), "agree");
    EXPECT_EQ(verdict(layout(32, "p:float32x4@0 d:float32@16"), layout(32, "p:float32x3@0 d:float32@16")),
              "agree");
    EXPECT_EQ(verdict(layout(18, "d:uint16@0 q:uint8[16]@2"), layout(18, "d:float16@0 q:uint8[16]@2")),
              "agree");
    EXPECT_EQ(verdict(layout(64, "m:float32x4[4]@0"), layout(64, "m:float32[16]@0")), "agree");
    EXPECT_EQ(verdict(layout(4, "color:unorm8x4@0"), layout(4, "color:uint32@0")), "agree");
    EXPECT_EQ(verdict(layout(8, "m_lightCount:sint32@0 b:float32@4"),
                      layout(8, "light_count:sint32@0 b:float32@4")),
              "agree");
}

TEST(Compare, HarmlessDifferencesGetANote) {
    const cm::Layout host = layout(16, "a:float32@0 b:float32@4", 4);
    EXPECT_EQ(verdict(host, layout(16, "u:float32@0 v:float32@4")), "note");
    EXPECT_EQ(verdict(host, layout(16, "a:float32@0 b:float32@4 _pad0:uint8[8]@8")), "note");
    EXPECT_EQ(verdict(host, layout(16, "a:float32@0 b:float32@4", 16)), "note");
    EXPECT_EQ(verdict(layout(16, "p:float32x3@0 mass:float32@12"), layout(16, "p:float32x4@0")), "note");
    EXPECT_EQ(verdict(cm::layout_of<Shape>(), layout(8, "child:sint32@0 id_and_mask:uint32@4")), "note");
    // The arm `dm` spans both halves, and the device has given its name to the second.
    EXPECT_EQ(
        verdict(layout(4, "d:uint16@0 dmin:uint16@2 dm:uint32@0"), layout(4, "d:float16@0 dm:float16@2")),
        "note");
}

TEST(Compare, WhatWouldBeMisreadIsAMismatch) {
    const cm::Layout host = layout(16, "a:float32@0 b:float32@4");
    EXPECT_EQ(verdict(host, layout(16, "b:float32@0 a:float32@4")), "mismatch a b");
    EXPECT_EQ(verdict(host, layout(16, "a:float32@0 b:float32@4 added:sint32@8")), "mismatch added");
    EXPECT_EQ(verdict(host, layout(16, "a:float32@0 added:float32@4 b:float32@8")), "mismatch b added");
    EXPECT_EQ(verdict(host, layout(16, "a:float32@0")), "mismatch b");
    const cm::Layout padded = layout(16, "a:float32@0 m_unusedPadding:sint32[3]@4");
    EXPECT_EQ(verdict(padded, layout(16, "a:float32@0 added:sint32@4 pad:sint32[2]@8")), "mismatch added");
    EXPECT_EQ(verdict(padded, layout(16, "a:float32x4@0")), "note");
    EXPECT_EQ(verdict(layout(8, "a:float32@0 b:float32@4"), layout(8, "a:float32@0 dummy:sint32@4")), "note");
    EXPECT_EQ(verdict(host, layout(16, "a:float32@0 other:sint32@4")), "mismatch b");
    EXPECT_EQ(verdict(host, layout(8, "a:float32@0 b:float32@4")), "mismatch (size)");
    EXPECT_EQ(verdict(layout(16, "q:float32x4-wxyz@0"), layout(16, "q:float32x4@0")), "mismatch q");
    EXPECT_EQ(verdict(layout(16, "v:sint32x4@0"), layout(16, "v:uint32x4@0")), "mismatch v");
    EXPECT_EQ(verdict(layout(16, "p:float32x3@0 mass:float32@12"), layout(16, "p:float32x3@0")),
              "mismatch mass");
    EXPECT_EQ(verdict(layout(48, "v:float32x3[4]@0"), layout(48, "v:float32x4[3]@0")), "mismatch v");
    EXPECT_EQ(verdict(layout(8, "a:sint32x2@0 b:float32@0"), layout(8, "a:sint32x2@0 b:float32@4")),
              "mismatch b");
    EXPECT_EQ(verdict(layout(4, "a:sint32@0 b:float32@0"), layout(4, "a:sint32@0 b:uint32@0")), "mismatch b");
    EXPECT_EQ(
        verdict(layout(140, "a:uint8[12]@0 b:uint8[128]@12"), layout(140, "x:uint8[128]@0 y:uint8[12]@128")),
        "mismatch b");
    EXPECT_EQ(verdict(layout(4, "a:ubits12@0 b:ubits20@4@1"), layout(4, "a:ubits13@0 b:ubits19@5@1")),
              "mismatch b a");
    EXPECT_EQ(verdict(cm::layout_of<Shape>(), layout(8, "child:sint32@0 id:uint32@4")), "mismatch id");
}

TEST(Compare, ABlockNeedNotReadEverything) {
    constexpr bool shader = true;
    const cm::CompareOptions block{"the block", shader, true};
    const cm::Layout host = layout(48, "a:float32x4@0 b:float32x4@16 c:float32@32 d:float32@36");
    EXPECT_EQ(verdict(host, layout(16, "a:float32x4@0"), block), "note");
    EXPECT_EQ(verdict(host, layout(40, "d:float32@36"), block), "note");
    EXPECT_EQ(verdict(host, layout(64, "a:float32x4@0 e:float32x4@48"), block), "mismatch e");
    EXPECT_EQ(verdict(layout(16, "on:bool8[16]@0"), layout(16, "on:uint32x4@0"), block), "mismatch on");
    // Without names, and with room enough at the end.
    EXPECT_EQ(
        verdict(layout(48, "n:float32x3[3]@0 pad:float32x3@36"), layout(48, "m0:float32x3[3*16]@0"), block),
        "mismatch n");
    EXPECT_EQ(
        verdict(layout(64, "w:float32x4@0 pad:float32[12]@16"), layout(64, "m0:float32[4*16]@0"), block),
        "mismatch w");
    EXPECT_EQ(verdict(layout(64, "w:float32x4[4]@0"), layout(64, "m0:float32[4*16]@0"), block), "note");
    EXPECT_EQ(verdict(layout(4, "lit:bool8@0"), layout(4, "lit:uint32@0"), block), "mismatch lit");
    EXPECT_EQ(verdict(layout(12, "at:uint64@0 c:uint8x4@8"), layout(12, "at:uint32x2@0 c:uint32@8"), block),
              "agree");
    EXPECT_EQ(verdict(layout(12, "at:uint64@0 c:uint8x4@8"), layout(12, "at:uint32x2@0 c:uint32@8")),
              "mismatch at c");
}

TEST(Compare, TheReportHasTheCauseTheFixAndATable) {
    EXPECT_EQ(cm::compare(cm::layout_of<Vertex>(),
                          layout(48, "position:float32x3@0 normal:float32x3@16 materialIndex:float32@32", 16))
                  .text(),
              "Vertex.normal: host has it at byte 12, the device at byte 16.\n"
              "Vertex.materialIndex: host has it at byte 24, the device at byte 32.\n"
              "Vertex: host has a size of 28, the device of 48.\n"
              "A 3-vector takes the room of a 4-vector in OpenCL C, packed or not: float3 takes 16 bytes.\n"
              "To move the host's `normal` to byte 16, declare it alignas(16).\n"
              "  field          host  device\n"
              "  position          0       0\n"
              "  normal           12      16  <\n"
              "  materialIndex    24      32  <\n"
              "  (size)           28      48  <\n");
    EXPECT_REFUSED(cm::compare(cm::layout_of<Vertex>(), {"Empty", 4}), "has no fields");
}

}  // namespace compare_test
