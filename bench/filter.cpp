// Filter on the 28-byte vertex, beside one atomic_inc for each kept record and Boost.Compute's copy_if.
#include "bench.hpp"

namespace bench {
namespace {

/// Equal for the same records in any order.
std::uint64_t unordered_checksum(std::span<const Vertex> vertices) {
    std::uint64_t sum = 0;
    for (const Vertex& vertex : vertices)
        sum += std::hash<std::string_view>()({reinterpret_cast<const char*>(&vertex), sizeof(vertex)});
    return sum;
}

std::vector<Vertex> first_vertices(const cm::DynamicStream& stream, std::size_t count) {
    return cm::Stream<Vertex>::over(stream.buffer(), 0, count).read(gpu().queue);
}

Result race_filter(cm::Order order, float below, std::size_t count) {
    const cm::Layout& layout = cm::layout_of<Vertex>();
    const std::string limit = std::to_string(below) + 'f';
    const cm::DynamicFilter filter(gpu().context, layout, "in.materialIndex < " + limit, order);
    const cm::DynamicStream in = noise(layout, count);
    const cm::DynamicStream out(gpu().queue, layout, count);
    const cm::Stream<cl_uint> counter(gpu().queue, 1);
    const Contender kernel = hand_written("",
                                          text(R"(
        kernel void run(global const float* in, global float* out, global uint* kept, ulong n) {
            size_t i = get_global_id(0);
            if (i >= n || in[7 * i + 6] >= $0) return;
            size_t slot = atomic_inc(kept);
            for (int k = 0; k < 7; k++) out[7 * slot + k] = in[7 * i + k];
        })",
                                               limit),
                                          {in.buffer(), out.buffer(), counter.buffer()}, count);

    std::array<std::size_t, 3> kept{};
    const auto by_hand = [&] {
        gpu().queue.enqueueFillBuffer(counter.buffer(), cl_uint{0}, 0, sizeof(cl_uint));
        kernel.run();
        kept[1] = counter.read(gpu().queue)[0];
    };
    std::vector<Vertex> expected = first_vertices(in, count);
    std::erase_if(expected, [&](const Vertex& vertex) { return vertex.materialIndex >= below; });
    const std::vector<Vertex> got = first_vertices(out, filter(gpu().queue, in, out));
    expect(
        order == cm::Order::kept ? got == expected : unordered_checksum(got) == unordered_checksum(expected),
        "the kept records");

    const auto bytes = static_cast<double>((count + expected.size()) * sizeof(Vertex));
    Result result = race(Clock::waited, bytes,
                         {{"ours", [&] { kept[0] = filter(gpu().queue, in, out); }},
                          {"by_hand", by_hand},
                          {"boost_compute", compute_copy_if(in, out, below, kept[2])},
                          copy_baseline(in, out, bytes)});
    expect(std::count(kept.begin(), kept.end(), expected.size()) == 3, "the number of kept records");
    return result;
}

}  // namespace

void add_filter_cases() {
    for (const cm::Order order : {cm::Order::any, cm::Order::kept}) {
        for (const int percent : {1, 50, 99}) {
            add_case(text("filter/$0_$1%", order == cm::Order::any ? "unordered" : "ordered", percent),
                     sizeof(Vertex), [=](std::size_t count) {
                         return race_filter(order, static_cast<float>(percent) / 100, count);
                     });
        }
    }
}

}  // namespace bench
