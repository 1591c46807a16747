// Unions, bit-fields, other projects' vectors and atomic operations in kernels, against the host's own
// members.
#include "support/device.hpp"
#include "support/existing_structs.hpp"

namespace shared_bytes_test {

class SharedBytes : public OnDevice {
protected:
    /// Runs `body` once for each of `items`, with the records as p and its number as i.
    template <class T>
    void run_on(const cm::Stream<T>& stream, const std::string& body, std::size_t items) {
        const std::string source =
            text("kernel void k(global $0_packed* p) { const uint i = get_global_id(0); $1 }",
                 cm::layout_of<T>().name, body);
        cm::launch(queue, cl::Kernel(cm::build<T>(context, source), "k"), items, stream);
    }

    template <class T>
    std::vector<T> run(const std::vector<T>& records, const std::string& body, std::size_t items = 1) {
        const cm::Stream<T> stream(queue, records);
        run_on(stream, body, items);
        return stream.read(queue);
    }
};

struct Probed {
    cl_float3 p;
    float d;
};
CLMARSHAL_FORMAT(Probed, p, "float32x3")

TEST_F(SharedBytes, APaddedVectorHasThreeValues) {
    const auto after = run<Probed>(
        {{{{0, 0, 0, 100}}, 0}, {{{3, 4, 0, -7}}, 0}},
        "Probed v = Probed_load(p, 1); v.d = distance(Probed_get_p(p, 0), v.p); Probed_store(p, 1, v);");
    EXPECT_FLOAT_EQ(after[1].d, 5);
    EXPECT_EQ(after[1].p.s[3], -7);
    EXPECT_PASSED(
        cm::check_struct<Probed>(context, device, "typedef struct { float3 p; float d; } Own;", "Own"));
}

TEST_F(SharedBytes, EveryArmIsReadAndWritten) {
    std::vector<TreeNode> nodes(2);
    nodes[0].boxes[1] = {{{1, 2, 3, 0}}, {{4, 5, 6, 0}}};
    nodes[1].leaf = {{7, 8, 9}, 10, 11};
    nodes = run(nodes, R"(
        TreeNode_set_boxes_lower(p, 0, 0, TreeNode_get_boxes(p, 0, 1).upper);
        Triangle leaf = TreeNode_get_leaf(p, 1);
        leaf.mask += leaf.corners.z;
        TreeNode_set_leaf(p, 1, leaf);
        TreeNode whole = TreeNode_load(p, 1);
        TreeNode_set_leaf_shape_decoded(&whole, -TreeNode_get_leaf_corners_decoded(whole).y);
        TreeNode_store(p, 1, whole);)");
    EXPECT_THAT(nodes[0].boxes[0].lower.s, ElementsAre(4, 5, 6, 0));
    EXPECT_EQ(std::tuple(nodes[1].leaf.corners[2], nodes[1].leaf.shape, nodes[1].leaf.mask),
              std::tuple(9, -8, 20));
}

TEST_F(SharedBytes, ACopyKeepsAllOfAUnion) {
    const Bytes bytes = random_bytes(sizeof(TreeNode) * 700);
    const cm::Stream<TreeNode> out(queue, 700);
    cm::Transform<TreeNode>(context, "out = in;")(queue, cm::Stream<TreeNode>::over(buffer_of(bytes)), out);
    EXPECT_EQ(out.read_bytes(queue), bytes);
}

TEST_F(SharedBytes, PlainArmsAreMembersOfTheDecodedStruct) {
    const cm::Stream<Shape> shapes(queue, {{{.child = 5}, 1, 0}, {{.radius = 1.5F}, 2, 1}});
    cm::Transform<Shape>(context, "if (in.mask) out.radius *= 2; else out.child += in.id;")(queue, shapes,
                                                                                            shapes);
    EXPECT_EQ(shapes.read(queue)[0].child, 6);
    EXPECT_EQ(shapes.read(queue)[1].radius, 3);
    EXPECT_REFUSED(run<TreeNode>({}, "float3 x = TreeNode_load(p, 0).boxes[0].lower;"),
                   "TreeNode_get_boxes_lower_decoded(v)");
}

TEST_F(SharedBytes, BitFieldsAreReadAndWritten) {
    const auto after = run<Instance>({{{}, 70000, 129, 0, 0, 1ULL << 40U}, {}}, R"(
        Instance_set_offset(p, 0, Instance_get_index(p, 0) + 1);
        Instance_set_flags(p, 0, Instance_get_mask(p, 0) + 256);
        Instance_store(p, 1, Instance_load(p, 0));)");
    const auto values = [](const Instance& one) {
        return std::array<std::uint64_t, 5>{one.index, one.mask, one.offset, one.flags, one.address};
    };
    EXPECT_THAT(values(after[0]), ElementsAre(70000, 129, 70001, 129, 1ULL << 40U));
    EXPECT_EQ(values(after[1]), values(after[0]));
}

TEST_F(SharedBytes, WorkItemsMaySetNeighbouringBitsAtOnce) {
    const std::size_t count = simulated() ? 8 : 5000;
    const cm::Stream<std::uint32_t> words(queue, std::vector(count, 0x60U));
    const auto flags = cm::Stream<Flags>::over(words.buffer());
    run_on(flags, R"(
        if (i % 4 == 0) Flags_set_level(p, i / 4, -3);
        if (i % 4 == 1) Flags_set_kind(p, i / 4, 0x1ABC);
        if (i % 4 == 2) Flags_set_lit(p, i / 4, true);
        if (i % 4 == 3) Flags_set_rest(p, i / 4, 0x123);)",
           4 * count);
    EXPECT_THAT(words.read(queue), testing::Each(0x123U << 20U | 1U << 19U | 0xABCU << 7U | 0x60U | 29U));
    run_on(flags, "Flags v = {0}; Flags_store(p, i, v);", count);
    EXPECT_THAT(words.read(queue), testing::Each(0x60U));
}

struct Quantized {
    cm::bfloat16 scale;
    std::uint8_t q[16];
};
CLMARSHAL_FORMAT(Quantized, q, "uint4x2")

struct Wide {
    cl_float8 eight;
    cl_uchar16 sixteen;
};

TEST_F(SharedBytes, NibblesAndWideVectors) {
    const Quantized block = run<Quantized>({{1.5F, {0, 0xA3}}}, R"(
        const uchar2 pair = Quantized_get_q(p, 0, 1);
        Quantized_set_scale(p, 0, Quantized_get_scale(p, 0) * (pair.y - pair.x));
        Quantized_set_q(p, 0, 15, (uchar2)(1, 99));)")[0];
    EXPECT_EQ(float{block.scale}, 10.5F);
    EXPECT_EQ(block.q[15], 0xF1);
    const Wide wide = run<Wide>({{{{1, 2, 3, 4, 5, 6, 7, 8}}, {}}},
                                "Wide v = Wide_load(p, 0); Wide_set_eight(p, 0, v.eight * 2); "
                                "Wide_set_sixteen(p, 0, v.sixteen + (uchar)v.eight.s7);")[0];
    EXPECT_EQ(wide.eight.s[7], 16);
    EXPECT_EQ(wide.sixteen.s[15], 8);
}

struct Extremes {
    cm::vec3 lower;
    float upper;
    std::int32_t least;
    std::uint32_t most, owner, winners;
    cm::atomic_u32 last;
};

TEST_F(SharedBytes, AtomicOperationsHoldUnderContention) {
    const std::size_t items = simulated() ? 64 : 20000;
    const Extremes after = run<Extremes>({{{0, 0, 0}, -1e9F, 0, 0, ~0U, 0, {0}}}, R"(
        Extremes_atomic_min_lower(p, 0, 1, 10.5f - i);
        Extremes_atomic_max_upper(p, 0, i == 7 ? as_float(0x7FC00000) : -1.0f - i);
        Extremes_atomic_min_least(p, 0, 20 - (int)i);
        Extremes_atomic_max_most(p, 0, i + 0x7FFFFFF0u);
        if (Extremes_atomic_compare_exchange_owner(p, 0, ~0u, i) == ~0u) Extremes_atomic_exchange_winners(p, 0, Extremes_add_last(p, 0, 1) + 1);)",
                                         items)[0];
    EXPECT_EQ(after.lower, (cm::vec3{0, 11.5F - static_cast<float>(items), 0}));
    EXPECT_EQ(after.upper, -1);
    EXPECT_EQ(after.least, 21 - static_cast<int>(items));
    EXPECT_EQ(after.most, items + 0x7FFFFFEFU);
    EXPECT_LT(after.owner, items);
    EXPECT_EQ(std::tuple(after.winners, after.last.value), std::tuple(1, 1));
}

TEST_F(SharedBytes, PlantedFaultsAreFound) {
    const auto failed = [&](const cm::Layout& layout, const std::string& from, const std::string& to) {
        return cm::self_test_source(context, device, {layout}, replaced(cm::opencl_source(layout), from, to))
            .text();
    };
    const cm::Layout& shape = cm::layout_of<Shape>();
    EXPECT_THAT(failed(shape, "] = (uint)(cm_v);", "] = (uint)(cm_v) + 1;"), HasSubstr("Shape.child"));
    EXPECT_THAT(failed(shape, "] = as_uint(cm_v);", "] = as_uint(cm_v) + 1;"), HasSubstr("Shape.radius"));
    EXPECT_THAT(failed(shape, "int child;", "short child;"), HasSubstr("Shape.child"));
    EXPECT_THAT(failed(shape, "true, true)", "true, false)"), HasSubstr("Shape_atomic_..._radius"));
    EXPECT_THAT(failed(cm::layout_of<Flags>(), "~(cm_mask << 8 * cm_skip)", "0"), HasSubstr("Flags_set_"));
    EXPECT_THAT(failed(cm::layout_of<Flags>(), "& 0x60u", "& 0u"), HasSubstr("Flags_store"));
}

TEST_F(SharedBytes, ADeviceConvertsAsTheHostDoes) {
    const cm::Layout moved = LayoutBuilder("Moved")
                                 .bits("mask", 5, cm::Encoding::sint)
                                 .bits("id", 20)
                                 .bits("extra", 3)
                                 .field("child", "sint32", 4)
                                 .field("radius", "float32", 4)
                                 .field("longer_arm", "uint16x3", 4)
                                 .unions()
                                 .build();
    const Bytes in = random_bytes(sizeof(Shape) * 300);
    Bytes expected = random_bytes(moved.stride * 300, 2);
    const cm::DynamicStream out = cm::DynamicStream::over(buffer_of(expected), moved);
    cm::convert(queue, cm::Stream<Shape>::over(buffer_of(in)), out, {{"extra", {5}}});
    cm::Converter(cm::layout_of<Shape>(), moved, {{"extra", {5}}})(in, expected);
    EXPECT_EQ(out.read_bytes(queue), expected);

    const cm::Layout narrow = LayoutBuilder("Narrow").bits("value", 4, cm::Encoding::sint).build();
    const cm::DynamicStream clamped(queue, narrow, 4);
    cm::convert(queue, cm::Stream<std::int8_t>(queue, {-100, -8, 7, 100}), clamped);
    EXPECT_EQ(clamped.read_bytes(queue), bytes_of({8, 8, 7, 7}));
}

using Params = struct Params_ {  // NOLINT: the name is the point
    float dt;
};

TEST_F(SharedBytes, ATypedefsNameGetsTheLineToAdd) {
    const std::string source = "kernel void k(global Params_packed* p) {}";
    EXPECT_REFUSED(cm::build<Params>(context, source), "Reflection knows the type as Params_",
                   "CLMARSHAL_NAME(Params_, \"Params\")");
    cm::Layout generated = cm::layout_of<Params>();
    generated.name = "Params";
    EXPECT_REFUSED(cm::verify<Params>(cm::build(context, generated, source)),
                   "CLMARSHAL_NAME(Params_, \"Params\")");
}

}  // namespace shared_bytes_test
