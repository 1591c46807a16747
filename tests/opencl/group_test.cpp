// Appending, and the work-group accessors.
#include "support/device.hpp"

namespace group_test {

using Groups = OnDevice;

TEST_F(Groups, AppendsStayInsideTheStreamAndReportTheRest) {
    const cl::Program program = cm::build<Tagged>(context, R"(
        kernel void append(global Tagged_packed* out, global cm_counter* counter, uint count, uint together) {
            local Tagged_tile tile;
            const uint i = get_global_id(0);
            const Tagged t = {7, i};
            const bool keep = i < count && i % 3 != 1;
            if (keep && !together) Tagged_append(out, counter, t);
            Tagged_append_group(out, counter, keep && together, t, &tile);
        })");
    for (const cl_uint together : {0U, 1U}) {
        for (const std::size_t count : counts()) {
            const std::size_t offered = count - (count + 1) / 3;
            for (const std::size_t capacity : {count, offered / 2}) {
                const cl::Buffer buffer = buffer_of(Bytes(5 * capacity + 16, dirt));
                const auto out = cm::Stream<Tagged>::over(buffer, 0, capacity);
                const cm::Counter counter(queue, out);
                launch(program, "append", count, 32, out, counter, static_cast<cl_uint>(count), together);
                const std::size_t stored = std::min(offered, capacity);
                EXPECT_EQ(counter.read(queue), (cm::AppendCount{stored, offered - stored, 0}));
                const Bytes bytes = contents(buffer);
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
                counter.reset(queue);
                EXPECT_EQ(counter.read(queue), cm::AppendCount{});
            }
        }
    }
    const cm::Stream<Tagged> longer(queue, 9);
    EXPECT_REFUSED(launch(program, "append", 0, 1, longer.slice(0, 4), cm::Counter(queue, longer), 0U, 0U),
                   "a counter for 9 records");
}

TEST_F(Groups, ACounterCountsPast32Bits) {
    const cl::Program program = cm::build<float>(
        context,
        "kernel void k(global cm_counter* c) { for (int n = 0; n < 9; ++n) cm_reserve(c, 1u << 30); }");
    const cm::Counter counter(queue, cm::Stream<float>(queue, 10));
    launch(program, "k", 1, 1, counter);
    EXPECT_EQ(counter.read(queue), (cm::AppendCount{10, (9ULL << 30U) - 10, 0}));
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
