// Triangle capture, beside a kernel that indexes floats by hand and appends with atomic_inc.
#include <numeric>
#include <random>

#include "bench.hpp"

namespace bench {
namespace {

constexpr const char* by_hand_source = R"(
    float3 world(global const float* v, uint i, float16 m) {
        return m.s012 * v[7 * i] + m.s456 * v[7 * i + 1] + m.s89a * v[7 * i + 2] + m.scde;
    }
    kernel void run(constant float16* matrix, global const uint* ix, global const float* v, global float* out,
                    global uint* stored, ulong n) {
        const uint t = get_global_id(0);
        if (t >= n) return;
        const float16 m = *matrix;
        const uint a = ix[3 * t], b = ix[3 * t + 1], c = ix[3 * t + 2];
        const float3 p = world(v, a, m), q = world(v, b, m), r = world(v, c, m);
        const float o[10] = {p.x, p.y, p.z, q.x, q.y, q.z, r.x, r.y, r.z, as_float((uint)v[7 * a + 6])};
        const size_t slot = atomic_inc(stored);
        for (int k = 0; k < 10; k++) out[10 * slot + k] = o[k];
    })";

std::uint64_t unordered_checksum(const cm::Stream<cm::Triangle>& stream) {
    std::uint64_t sum = 0;
    for (const cm::Triangle& triangle : stream.map(gpu().queue, cm::MapMode::read)) {
        sum += std::hash<std::string_view>()({reinterpret_cast<const char*>(&triangle), sizeof(triangle)});
    }
    return sum;
}

Result race_capture(bool shuffled, std::size_t count) {
    constexpr std::uint32_t width = 256;
    const std::size_t vertex_count = count / 2 + width + 2;
    std::vector<std::uint32_t> place(vertex_count);
    std::iota(place.begin(), place.end(), 0);
    if (shuffled) std::shuffle(place.begin(), place.end(), std::mt19937_64(settings().seed));
    std::vector<cm::uvec3> triples(count);
    for (std::size_t t = 0; t < count; ++t) {
        const std::uint32_t* cell = &place[t / 2];
        triples[t] = t % 2 == 0 ? cm::uvec3{cell[0], cell[1], cell[width]}
                                : cm::uvec3{cell[1], cell[width + 1], cell[width]};
    }
    const cm::Stream<cm::uvec3> indices(gpu().queue, triples);
    const cm::DynamicStream vertices = noise(cm::layout_of<Vertex>(), vertex_count);
    const cm::Stream<cm::Triangle> out(gpu().queue, count);
    const cm::Appender<cm::Triangle> appender(gpu().queue, out);
    const cm::Stream<cl_uint> counter(gpu().queue, 1);
    // Products with powers of two are exact, so both kernels give the same bits however they are contracted.
    const cm::mat4 world{{{2, 0, 0, 0}, {0, 4, 0, 0}, {0, 0, 1, 0}, {1, 2, 3, 1}}};
    const cm::Capture capture(gpu().context, vertices.layout());
    const Contender ours{"ours", [&] {
                             appender.reset(gpu().queue);
                             capture.append(gpu().queue, {count, world, &indices, &vertices}, appender);
                         }};
    const cm::Stream<cm::mat4> matrix(gpu().queue, std::span(&world, 1));
    const Contender kernel = hand_written(
        "", by_hand_source,
        {matrix.buffer(), indices.buffer(), vertices.buffer(), out.buffer(), counter.buffer()}, count);
    const Contender theirs{"by_hand", [&] {
                               gpu().queue.enqueueFillBuffer(counter.buffer(), cl_uint{0}, 0,
                                                             sizeof(cl_uint));
                               kernel.run();
                           }};
    ours.run();
    expect(appender.count(gpu().queue) == cm::AppendCount{count, 0, 0}, "the number of triangles");
    const std::uint64_t checksum = unordered_checksum(out);
    theirs.run();
    expect(checksum == unordered_checksum(out), "the triangles");
    return race(count <= 10'000 ? Clock::waited : Clock::queued,
                static_cast<double>(indices.size_bytes() + vertices.size_bytes() + out.size_bytes()),
                {ours, theirs});
}

}  // namespace

void add_capture_cases() {
    add_case("capture/grid", sizeof(cm::Triangle),
             [](std::size_t count) { return race_capture(false, count); });
    add_case("capture/shuffled", sizeof(cm::Triangle),
             [](std::size_t count) { return race_capture(true, count); });
}

}  // namespace bench
