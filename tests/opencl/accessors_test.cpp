// Generated accessors in users' kernels, against literal bytes.
#include "support/device.hpp"

namespace accessors_test {

using Accessors = OnDevice;

TEST_F(Accessors, VerticesAndIndexTriplesInConstantMemory) {
    const cl::Program program = cm::build<Vertex, cm::u16vec3, cm::vec4>(context, R"(
        kernel void last_corner(constant Vertex_packed* vertices, constant uint16x3_packed* triples,
                                global float32x4_packed* out, uint count) {
            const size_t t = get_global_id(0);
            if (t >= count) return;
            const Vertex v = Vertex_load_constant(vertices, uint16x3_load_constant(triples, t).z);
            float32x4_store(out, t, (float4)(v.position + v.normal, v.materialIndex));
        })");
    const cm::Stream<Vertex> vertices(queue, numbered_vertices(200));
    for (const std::uint16_t count : std::array<std::uint16_t, 3>{0, 1, 131}) {
        std::vector<cm::u16vec3> triples;
        for (std::uint16_t t = 0; t < count; ++t)
            triples.push_back({0, 1, static_cast<std::uint16_t>(t + 2)});
        const cm::Stream<cm::vec4> out(queue, count);
        launch(program, "last_corner", count, 32, vertices, cm::Stream<cm::u16vec3>(queue, triples), out,
               cl_uint{count});
        float n = 2;
        for (const cm::vec4& value : out.read(queue)) {
            ASSERT_EQ(value, (cm::vec4{n + 1, n + 2.25F, 3 - n, std::fmod(n, 3.0F)}));
            ++n;
        }
    }
}

/// Runs `body` on record i of `records`, which holds copies of `before` and ends at the last one's last
/// field.
class Edits : public OnDevice {
protected:
    void expect_edit(const cm::Layout& layout, const std::string& body, const Bytes& before,
                     const Bytes& after, const std::string& options = {}) {
        const cl::Program program =
            cm::build(context, layout,
                      text("kernel void edit(global $0_packed* records, uint count) { const size_t i = "
                           "get_global_id(0); if (i < count) { $1 } }",
                           layout.name, body),
                      options);
        for (const std::size_t count : {0U, 1U, 67U}) {
            const auto repeated = [&](const Bytes& record) {
                Bytes all(layout.bytes_for(count));
                for (std::size_t at = 0; at < all.size(); ++at) all[at] = record.at(at % layout.stride);
                return all;
            };
            const cm::DynamicStream stream(queue, layout, repeated(before));
            launch(program, "edit", count, 16, stream, static_cast<cl_uint>(count));
            EXPECT_EQ(stream.read_bytes(queue), repeated(after)) << count << " records";
        }
    }

    static Bytes dirty(std::size_t size) { return Bytes(size, dirt); }

    template <class T>
    static Bytes with(Bytes bytes, std::size_t at, const T& value) {
        poke(bytes, at, value);
        return bytes;
    }
};

TEST_F(Edits, ALastVec3TouchesTwelveBytes) {
    struct Point {
        float mat;
        cm::vec3 pos;
    };
    expect_edit(cm::layout_of<Point>(), "Point_set_pos(records, i, Point_get_pos(records, i).zxy);",
                with(dirty(16), 4, cm::vec3{1, 2, 3}), with(dirty(16), 4, cm::vec3{3, 1, 2}));
}

TEST_F(Edits, APackedFloatAtAnOddByte) {
    expect_edit(cm::layout_of<Tagged>(),
                "Tagged t = Tagged_load(records, i); t.v *= t.tag; Tagged_store(records, i, t);",
                bytes_of({3, 0x00, 0x00, 0xC0, 0x3F}), bytes_of({3, 0x00, 0x00, 0x90, 0x40}));
}

TEST_F(Edits, BoolsAreOneByteAndAnyNonZeroIsTrue) {
    struct Flags {
        bool a, b;
        float x;
    };
    expect_edit(
        cm::layout_of<Flags>(),
        "Flags f = Flags_load(records, i); f.x = f.a + 2 * f.b; f.a = true; Flags_store(records, i, f);",
        bytes_of({0, 0x80, 0xCD, 0xCD, 0, 0, 0, 0}), bytes_of({1, 1, 0xCD, 0xCD, 0, 0, 0, 0x40}));
}

TEST_F(Edits, ANestedStructAlignedToFourThenEight) {
    for (const std::size_t alignment : {4U, 8U}) {
        const cm::Layout point = LayoutBuilder("V2").field("x", "float32").field("y", "float32").build();
        const cm::Layout layout = LayoutBuilder("M")
                                      .field("id", "sint32")
                                      .field("p", point, alignment)
                                      .alignment(alignment)
                                      .build();
        const Bytes before = with(dirty(alignment + 8), 0, -7);
        expect_edit(layout, "V2 p = {M_get_id(records, i), 2}; M_set_p(records, i, p);", before,
                    with(before, alignment, cm::vec2{-7, 2}));
    }
}

TEST_F(Edits, ADensityFromTheFieldAndFromACopy) {
    const Bytes before = with(dirty(64), 46, std::uint8_t{204});
    expect_edit(cm::layout_of<Voxel>(), R"(
        const Voxel original = Voxel_load(records, i);
        Voxel copy = original;
        copy.parent = copy.m.density;
        Voxel_store(records, i, copy);
        Voxel_set_child(records, i, 7, Voxel_get_m_density(records, i));)",
                before, with(with(before, 56, 204U), 28, 204U));
}

TEST_F(Edits, OpenClVectorMembers) {
    const Bytes before = with(with(dirty(64), 16, cm::vec4{1, 2, 3, 4}), 48, cm::u16vec2{10, 20});
    expect_edit(
        cm::layout_of<Ray>(),
        "Ray r = Ray_load(records, i); r.far = r.b.w; r.g = r.e.y; r.pad[7] = 9; Ray_store(records, i, r);",
        before, with(with(with(before, 36, 4.0F), 54, std::uint16_t{20}), 63, std::uint8_t{9}));
}

TEST_F(Edits, ReservedAndCollidingNames) {
    LayoutBuilder builder("kernel");
    for (const char* name : {"global", "global_", "local", "half", "NAN", "length", "x", "x_local"})
        builder.field(name, "uint8");
    expect_edit(builder.build(), R"(
        kernel_ v = kernel_load(records, i);
        v.global__ += 10; v.global_ += 20; v.local_ += 30; v.half_ += 40; v.NAN_ += 50; v.length += 60;
        v.x = kernel_get_global(records, i) + kernel_get_x_local(records, i);
        kernel_store(records, i, v);)",
                bytes_of({1, 2, 3, 4, 5, 6, 7, 8}), bytes_of({11, 22, 33, 44, 55, 66, 9, 8}));
}

TEST_F(Edits, UsersMacrosDoNotReachGeneratedCode) {
    const cm::Layout layout = LayoutBuilder("R").field("N", "uint8").field("count", "unorm8").build();
    expect_edit(layout, "R_set_N(records, i, N + v);", bytes_of({1, 2}), bytes_of({11, 2}),
                "-DN=4 -D v=7 -Dk=0 -Dbytes=0");
    const std::string source =
        cm::opencl_source(layout) + "kernel void set(global R_packed* r) { R_set_N(r, 0, N); }";
    EXPECT_TRUE(cm::detail::try_compile(context(), {device()}, source, "-DN=4 -Di=1 -Dk=2 -Dtile=3").built);
}

TEST_F(Edits, AHalfInAPackedBlock) {
    const Bytes before = with(with(dirty(22), 0, std::uint16_t{0x4200}), 21, std::uint8_t{5});
    expect_edit(cm::layout_of<QuantBlock>(),
                "QuantBlock b = QuantBlock_load(records, i); b.bits = b.scale * b.q[15]; b.scale = 0.5f; "
                "QuantBlock_store(records, i, b);",
                before, with(with(before, 0, std::uint16_t{0x3800}), 2, 15U));
}

struct Partial {
    std::uint16_t first, unlisted, last, tail;
};
CLMARSHAL_DESCRIBE(Partial, last, first)

TEST_F(Edits, UnlistedMembersSurviveAStore) {
    expect_edit(cm::layout_of<Partial>(), "Partial p; p.first = 1; p.last = 2; Partial_store(records, i, p);",
                dirty(8), bytes_of({1, 0, 0xCD, 0xCD, 2, 0, 0xCD, 0xCD}));
}

TEST_F(Edits, CountersAreAddedToAndNeverStored) {
    struct Stats {
        cm::atomic_u32 bins[2];
        std::uint32_t seen;
    };
    expect_edit(cm::layout_of<Stats>(),
                "Stats s; Stats_add_bins(records, i, 1, 5); s.seen = Stats_read_bins(records, i, 1); "
                "Stats_store(records, i, s);",
                with(dirty(12), 4, 10U), with(dirty(12), 4, cm::uvec2{15, 15}));
    EXPECT_REFUSED(cm::build<Stats>(context, "void f(Stats s) { s.bins[0] = 1; }"), "bins");
}

TEST_F(Accessors, OffsetsAreComputedIn64Bits) {
    if (traits.address_bits < 64) GTEST_SKIP() << "this device cannot hold such an address";
    const cl::Program program = cm::build<Vertex>(context, R"(
        kernel void reach(global Vertex_packed* records, int index, ulong byte) {
            Vertex_set_materialIndex(Vertex_at(records, -byte), index, 7.0f);
        })");
    const cm::Stream<Vertex> one(queue, 1);
    launch(program, "reach", 1, 1, one, 153'391'690, cl_ulong{4'294'967'320});
    EXPECT_EQ(one.read(queue)[0], (Vertex{{}, {}, 7}));
}

TEST_F(Accessors, OneSupportFileServesEveryFormat) {
    LayoutBuilder builder("All");
    for (const cm::Format format : cm::all_formats()) {
        const bool last_of_family = format->components >= 3 || !format->plain();
        if (last_of_family && !cm::detail::needs_fp64(format))
            builder.field(cm::element_layout(format).name + "_field", format);
    }
    const std::vector layouts{builder.build(), cm::layout_of<Tagged>(), cm::layout_of<cm::u8vec3>(),
                              cm::layout_of<Ray>()};
    const std::string source = replaced(cm::opencl_source(layouts, {.support_file = "support.cl"}),
                                        "#include \"support.cl\"", cm::opencl_support_source());
    for (const char* options : {"-DCLMARSHAL_STAGED=0", "-DCLMARSHAL_STAGED=1"})
        EXPECT_NO_THROW(cm::detail::compile(
            context(), "#define w 640\n" + source + cm::opencl_source<QuantBlock>(), options));
}

TEST_F(Accessors, GeneratedTextCanBeIncludedTwiceButNotContradicted) {
    const std::string vertex = cm::opencl_source<Vertex>();
    EXPECT_TRUE(
        cm::detail::try_compile(context(), {device()}, vertex + cm::opencl_source<Voxel, Vertex>(), "")
            .built);
    cm::Layout wider = cm::layout_of<Vertex>();
    wider.stride = 32;
    EXPECT_REFUSED(cm::detail::compile(context(), vertex + cm::opencl_source(wider), ""),
                   "two different definitions of Vertex");
}

}  // namespace accessors_test
