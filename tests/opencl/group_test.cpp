// Appending, and the work-group accessors.
#include "support/device.hpp"

namespace group_test {

using Groups = OnDevice;

TEST_F(Groups, AppendsStayInsideTheStreamAndReportTheRest) {
    const cl::Program program = cm::build<Tagged>(context, R"(
        kernel void append(CM_APPENDER(Tagged, tags), uint count, uint together) {
            const Tagged_appender out = Tagged_appender_of(tags);
            local Tagged_tile tile;
            const uint i = get_global_id(0);
            const Tagged t = {7, i};
            const bool keep = i < count && i % 3 != 1;
            if (keep && !together) Tagged_append(out, t);
            Tagged_append_group(out, keep && together, t, &tile);
        })");
    for (const cl_uint together : {0U, 1U}) {
        for (const std::size_t count : counts()) {
            const std::size_t offered = count - (count + 1) / 3;
            for (const std::size_t capacity : {count, offered / 2}) {
                const cl::Buffer buffer = buffer_of(Bytes(3 + 5 * capacity + 16, dirt));
                const cm::Appender out(queue, cm::Stream<Tagged>::over(buffer, 3, capacity));
                launch(program, "append", count, 32, out, static_cast<cl_uint>(count), together);
                const std::size_t stored = std::min(offered, capacity);
                EXPECT_EQ(out.count(queue), (cm::AppendCount{stored, offered - stored, 0}));
                EXPECT_EQ(out.stored(queue).size(), stored);
                Bytes bytes = contents(buffer);
                std::rotate(bytes.begin(), bytes.begin() + 3, bytes.end());
                std::set<std::size_t> seen;
                for (std::size_t k = 0; k < stored; ++k) {
                    const auto i = static_cast<std::size_t>(peek<float>(bytes, 5 * k + 1));
                    ASSERT_TRUE(bytes[5 * k] == std::byte{7} && i < count && i % 3 != 1 &&
                                seen.insert(i).second)
                        << k;
                }
                EXPECT_EQ(
                    std::count(bytes.begin() + static_cast<std::ptrdiff_t>(5 * stored), bytes.end(), dirt),
                    bytes.size() - 5 * stored);
                out.reset(queue);
                EXPECT_EQ(out.count(queue), cm::AppendCount{});
            }
        }
    }
}

TEST_F(Groups, AStreamCannotBePairedWithAnothersCapacity) {
    const cl::Program program = cm::build<std::uint32_t>(context, R"(
        void emit(uint32_appender to, uint value) { uint32_append(to, value); }  // does not include misses
        #define OTHER misses
        kernel void sort(CM_APPENDER(uint32, hits), CM_APPENDER(uint32, OTHER)) {
            local uint32_tile tile;
            const uint i = get_global_id(0);
            const uint32_appender mine = i % 2 == 0 ? uint32_appender_of(hits) : uint32_appender_of(OTHER);
            emit(mine, i);
            uint32_append_group(mine, true, 100 + i, &tile);
        }
        kernel void plain(global uint32_packed* out) {})");
    const cm::Stream<std::uint32_t> all(queue, 200);
    const cm::Appender hits(queue, all.slice(0, 10));
    const cm::Appender misses(queue, all.slice(100, 100));
    launch(program, "sort", 100, 50, hits, misses);
    EXPECT_EQ(hits.count(queue), (cm::AppendCount{10, 90, 0}));
    EXPECT_EQ(misses.count(queue), (cm::AppendCount{100, 0, 0}));
    EXPECT_THAT(all.read(queue, 10, 90), testing::Each(0));
    std::vector<std::uint32_t> odd;
    for (std::uint32_t i = 1; i < 200; i += 2) odd.push_back(i);
    EXPECT_THAT(misses.stored(queue).read(queue), testing::UnorderedElementsAreArray(odd));

    EXPECT_REFUSED(launch(program, "sort", 1, 1, all, misses), "Argument 0 (`hits`)", "CM_APPENDER(uint32)",
                   "Pass a clmarshal::Appender");
    EXPECT_REFUSED(launch(program, "sort", 1, 1, hits, all.buffer(), all.buffer()), "Argument 1 (`misses`)");
    EXPECT_REFUSED(launch(program, "sort", 1, 1, hits), "takes 2 arguments, but is given 1");
    EXPECT_REFUSED(launch(program, "sort", 1, 1, cm::Appender(queue, cm::Stream<float>(queue, 1))),
                   "an appender of float32");
    EXPECT_REFUSED(launch(program, "plain", 1, 1, hits), "Declare it CM_APPENDER(uint32, name)");
}

TEST_F(Groups, AnAppenderCountsPast32Bits) {
    const cl::Program program = cm::build<float>(context, R"(
        kernel void k(CM_APPENDER(float32, out)) { for (int n = 0; n < 9; ++n) cm_reserve(float32_appender_of(out).cm_state, 1u << 30); })");
    const cm::Appender out(queue, cm::Stream<float>(queue, 10));
    launch(program, "k", 1, 1, out);
    EXPECT_EQ(out.count(queue), (cm::AppendCount{10, (9ULL << 30U) - 10, 0}));
}

TEST_F(Groups, TwoAppendsInTheLargestGroups) {
    const cl::Kernel kernel(cm::build<Vertex>(context, R"(
        kernel void k(global const Vertex_packed* in, ulong count, CM_APPENDER(Vertex, few), CM_APPENDER(Vertex, many)) {
            local Vertex_tile tile;
            const size_t i = get_global_id(0);
            const Vertex v = Vertex_load_group(in, i, count, &tile);
            Vertex_append_group(Vertex_appender_of(few), i < count && i % 100 == 0, v, &tile);
            Vertex_append_group(Vertex_appender_of(many), i < count && i % 100 != 0, v, &tile);
        })"),
                            "k");
    const std::size_t group = std::min<std::size_t>(1024, cm::detail::kernel_group_limit(kernel(), device()));
    const std::vector<Vertex> vertices = numbered_vertices(2000);
    const cm::Stream<Vertex> all(queue, 2100);
    const cm::Appender few(queue, all.slice(1, 20));
    const cm::Appender many(queue, all.slice(21, 1980));
    cm::launch(queue, kernel, cm::Grid(2048).in_groups_of(group), cm::Stream<Vertex>(queue, vertices),
               cl_ulong{2000}, few, many);
    std::vector<Vertex> got = all.read(queue, 1, 2000);
    std::sort(got.begin(), got.end(),
              [](const Vertex& a, const Vertex& b) { return a.position.x < b.position.x; });
    EXPECT_TRUE(got == vertices);
    EXPECT_THAT(all.read(queue, 2001, 99), testing::Each(Vertex{}));
}

TEST_F(Groups, AgreeWithThePlainAccessorsForAnyIndices) {
    const cl::Kernel kernel(cm::build<Vertex>(context, R"(
        kernel void k(global Vertex_packed* p, ulong count, global float* seen) {
            local Vertex_tile tile;
            const size_t i = get_global_id(1) * get_global_size(0) + get_global_id(0);
            if (i < count) Vertex_set_materialIndex(p, i, 7);
            Vertex v = Vertex_load_group(p, i, count, &tile);
            v.normal.y = v.materialIndex + v.position.x;
            Vertex_store_group(p, i, count, v, &tile);
            if (i < count) seen[i] = Vertex_get_normal(p, i).y;
        })"),
                            "k");
    for (const cm::Grid& grid : {cm::Grid(384).in_groups_of(128), cm::Grid(24, 16).in_groups_of(8, 8),
                                 cm::Grid(24, 16).in_groups_of(24, 4)}) {
        std::vector<Vertex> vertices = numbered_vertices(384);
        const cm::Stream<Vertex> stream(queue, vertices);
        const cm::Stream<float> seen(queue, 381);
        cm::launch(queue, kernel, grid, stream, cl_ulong{381}, seen);
        std::vector<float> expected;
        for (Vertex& vertex : std::span(vertices).first(381)) {
            vertex.materialIndex = 7;
            vertex.normal.y = expected.emplace_back(7 + vertex.position.x);
        }
        EXPECT_TRUE(stream.read(queue) == vertices);
        EXPECT_TRUE(seen.read(queue) == expected);
    }
}

// The same kernel writes the bytes between the fields, so a staged store that wrote them back would lose
// them.
TEST_F(Groups, LoadsAndStoresLeaveTheNeighboursAlone) {
    const cm::Layout layout =
        LayoutBuilder("R").alignment(1).field("a", "uint16").field("b", "uint32", 3).stride(131).build();
    const cl::Program program = cm::build(context, layout, R"(
        kernel void k(global const R_packed* in, global R_packed* out, ulong offset, ulong count) {
            local R_tile tile;
            const size_t i = get_global_id(0);
            R r = R_load_group(in, i, count, &tile);
            r.a += 1, r.b = ~r.b;
            if (i < count) ((global uchar*)R_at(out, offset))[131 * i + 2] = 42;
            R_store_group(R_at(out, offset), i, count, r, &tile);
        })");
    for (const std::size_t count : {1U, 301U}) {
        const Bytes input = random_bytes(layout.bytes_for(count));
        Bytes expected(1 + input.size(), dirt);
        const cl::Buffer buffer = buffer_of(expected);
        for (std::size_t at = 0; at < input.size(); at += 131) {
            poke(expected, 1 + at, static_cast<std::uint16_t>(peek<std::uint16_t>(input, at) + 1));
            poke<std::uint8_t>(expected, 1 + at + 2, 42);
            poke(expected, 1 + at + 3, ~peek<std::uint32_t>(input, at + 3));
        }
        // 112 of these records fill a tile, so a larger group takes them in turns.
        launch(program, "k", count, std::min<std::size_t>(160, traits.max_group),
               cm::DynamicStream(queue, layout, input),
               cm::with_offset(cm::DynamicStream::over(buffer, layout, 1)), cl_ulong{count});
        EXPECT_TRUE(contents(buffer) == expected) << count;
    }
}

}  // namespace group_test
