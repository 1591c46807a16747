#include "support/device.hpp"
#include "support/existing_structs.hpp"

namespace check_struct_test {

class CheckStruct : public OnDevice {
protected:
    template <class T>
    cm::Report check(const std::string& members) {
        return cm::check_struct<T>(context, device, "struct Twin {" + members + "};", "struct Twin");
    }
};

TEST_F(CheckStruct, AFloat3TwinIsReportedAndTheFixWorks) {
    for (const char* attribute : {"", "__attribute__((packed))"}) {
        const std::string source =
            text("struct $0 Vertex { float3 position; float3 normal; float materialIndex; };", attribute);
        const std::string report = cm::check_struct<Vertex>(context, device, source, "struct Vertex").text();
        EXPECT_THAT(report,
                    testing::StartsWith(
                        text("Vertex.normal: host has it at byte 12, `struct Vertex` on \"$0\" at byte 16.\n",
                             traits.name)));
        EXPECT_THAT(
            report,
            HasSubstr("Or take a Vertex_packed pointer in its place, and read it with Vertex_load().\n"
                      "  field          host  device\n"
                      "  position          0       0\n"
                      "  normal           12      16  <\n"
                      "  materialIndex    24      32  <\n"));
    }
    const cm::Stream<float> out(queue, 1);
    launch(cm::build<Vertex>(context,
                             "kernel void k(global Vertex_packed* v, global float* out) { *out = "
                             "Vertex_load(v, 1).normal.x; }"),
           "k", 1, 1, cm::Stream<Vertex>(queue, {{}, {{1, 2, 3}, {4, 5, 6}, 7}}), out);
    EXPECT_EQ(out.read(queue)[0], 4);
}

const std::string voxel = R"(
    typedef struct { uchar4 color; char4 normal; uchar2 gloss, metal; ushort id; uchar density; } M;
    typedef struct { uint child[8]; M m; uchar pad1[5]; uint parent; uchar pad2[4]; } V;)";

TEST_F(CheckStruct, TrueTwinsPass) {
    EXPECT_PASSED(check<Vertex>("float position[3], normal[3], materialIndex;"));
    EXPECT_PASSED(cm::check_struct<Voxel>(context, device, voxel, "V"));
}

TEST_F(CheckStruct, EachKindOfMismatchIsNamed) {
    struct Host {
        std::int32_t a;
        float b;
        cm::vec3 rows[2];
    };
    const std::string rows = "float rows[2][3];";
    EXPECT_THAT(check<Host>("float b; int a;" + rows).text(), HasSubstr("at byte 4: it is swapped with b"));
    EXPECT_THAT(check<Host>("int a; int b;" + rows).text(),
                testing::ContainsRegex("Host.b: host has it as float32, .* as sint32"));
    EXPECT_THAT(check<Host>("uint a; float b;" + rows).text(),
                testing::ContainsRegex("Host.a: host has it as sint32, .* as uint"));
    EXPECT_THAT(check<Host>("int a; float b; float rows[2][4];").text(),
                testing::ContainsRegex("Host.rows: host has 2 elements, 12 bytes apart, .* 16 bytes apart"));
    EXPECT_THAT(check<Host>("int a; float b;" + rows + "int extra;").text(),
                testing::ContainsRegex("a size of 32, .* of 36"));
    EXPECT_REFUSED(check<Host>("int a b;"), "does not compile", "source:1");
    EXPECT_REFUSED(cm::check_struct<Host>(context, device, "", "X; kernel void f()"), "unusable");
}

TEST_F(CheckStruct, TheSameBytesUnderOtherNamesGetOnlyANote) {
    struct Host {
        cm::vec4 a;
        float b, c, rest[2];
    };
    const cm::Report report = check<Host>("float4 a; float b, other, _pad[2];");
    EXPECT_PASSED(report);
    EXPECT_THAT(report.text(), testing::AllOf(testing::ContainsRegex("note: Host.c: .* has it as `other`"),
                                              testing::ContainsRegex("an alignment of 4, .* assumes 16")));
    EXPECT_PASSED(check<Shape>("union { float radius; int child; }; uint id_and_mask;"));
}

TEST_F(CheckStruct, AMemberThatOnlyTheDeviceHasIsNamed) {
    struct Host {
        cl_float4 a;
        float b;
    };
    const cm::Report report = check<Host>("float4 a; /* int gone; */ float b; int added;");
    ASSERT_EQ(report.failures.size(), 1);
    EXPECT_EQ(report.failures[0].field, "added");
    EXPECT_THAT(check<Shape>("union { int child; struct { short low; }; }; float radius;").text(),
                HasSubstr("Shape.radius: host has it at byte 0"));
}

// One driver gave 255 from a copy of the voxel and 204 from its field. No driver at hand does, so the judge
// is given such bytes directly.
TEST(CheckStructJudge, CatchesAValueThatOnlyACopyGetsWrong) {
    const cm::detail::Probe probe(cm::layout_of<Voxel>());
    Bytes copies = probe.readable();
    cm::Report report;
    probe.judge_copies(copies.data(), sizeof(Voxel), "a copy", report);
    EXPECT_TRUE(report.ok());
    copies[sizeof(Voxel) + 46] ^= std::byte{0x33};
    probe.judge_copies(copies.data(), sizeof(Voxel), "a copy", report);
    EXPECT_THAT(report.text(), testing::ContainsRegex("Voxel.m.density: a copy .* record 1"));
}

}  // namespace check_struct_test
