// Host conversion, beside memcpy and loops over meshoptimizer, GLM and Imath, all built with the same flags.
#include <Imath/half.h>
#include <meshoptimizer.h>

#include <glm/gtc/packing.hpp>
#include <random>

#include "bench.hpp"

namespace bench {
namespace {

template <class In, class Out>
struct Loop {
    template <class Function>
    Loop(const char* library, Function function)
        : name(library), run([=](const In* in, Out* out, std::size_t count) {
              for (std::size_t i = 0; i < count; ++i) out[i] = function(in[i]);
          }) {}

    std::string name;
    std::function<void(const In*, Out*, std::size_t)> run;
};

template <class T>
std::vector<T> random_records(const cm::Layout& layout, std::size_t count) {
    std::vector<T> records(count);
    std::mt19937 random(1);
    for (const cm::Field& field : layout.fields) {
        const cm::Format floats = "float32x4";
        for (T& record : records) {
            std::array<float, 4> value{};
            for (float& component : value) component = static_cast<float>(random() >> 8U) * 0x1p-23F - 1;
            cm::transcode(floats, reinterpret_cast<const std::byte*>(value.data()), field.format,
                          reinterpret_cast<std::byte*>(&record) + field.offset);
        }
    }
    return records;
}

template <class In, class Out>
void add_host_case(const std::string& name, const cm::Layout& from, const cm::Layout& to,
                   const std::vector<Loop<In, Out>>& loops) {
    add_case("host/" + name, std::max(sizeof(In), sizeof(Out)), [=](std::size_t count) {
        const std::vector<In> in = random_records<In>(from, count);
        std::vector<Out> out(count);
        const std::span source = std::as_bytes(std::span(in));
        const std::span target = std::as_writable_bytes(std::span(out));
        const std::size_t each = (source.size() + target.size()) / 2;
        const Bytes copy_from(each, std::byte{1});
        Bytes copy_to(each);
        const cm::Converter converter(from, to);
        std::vector<Contender> contenders{
            {"ours", [&] { converter(source, target); }},
            {"memcpy", [&] { std::memcpy(copy_to.data(), copy_from.data(), each); }}};
        for (const Loop<In, Out>& loop : loops)
            contenders.push_back({loop.name, [&] { loop.run(in.data(), out.data(), count); }});
        Result result = race(Clock::host, 2 * static_cast<double>(each), contenders);  // ours runs last
        for (std::size_t i = 0; i < count; i += 1 + count / 100'000) {
            for (const cm::Field& field : to.fields) {
                const cm::Field& origin = from.field(field.name);
                std::array<std::byte, 32> expected{};
                cm::transcode(origin.format, &source[i * from.stride + origin.offset], field.format,
                              expected.data());
                expect(std::memcmp(expected.data(), &target[i * to.stride + field.offset],
                                   field.format->size) == 0,
                       "differs from the scalar codec");
            }
        }
        return result;
    });
}

template <class Floats, class Code>
void add_both_ways(const char* format, const std::vector<Loop<Floats, Code>>& encoders,
                   const std::vector<Loop<Code, Floats>>& decoders) {
    add_host_case(text("to_$0", format), cm::layout_of<Floats>(), cm::element_layout(format), encoders);
    add_host_case(text("from_$0", format), cm::element_layout(format), cm::layout_of<Floats>(), decoders);
}

glm::vec4 to_glm(cm::vec4 v) { return {v.x, v.y, v.z, v.w}; }
cm::vec4 from_glm(glm::vec4 v) { return {v.x, v.y, v.z, v.w}; }

std::uint32_t meshopt_snorm10(cm::vec4 v) {
    const auto code = [](float value, int bits) {
        return static_cast<std::uint32_t>(meshopt_quantizeSnorm(value, bits)) & 1023U;
    };
    return code(v.x, 10) | code(v.y, 10) << 10U | code(v.z, 10) << 20U | code(v.w, 2) << 30U;
}

struct Reordered {
    float materialIndex;
    cm::vec3 normal;
    cm::vec3 position;
};

struct Quantized {
    cm::vec<cm::half, 3> position;
    cm::unorm16 materialIndex;
    cm::snorm10_10_10_2 normal;
};

Quantized meshopt_vertex(const Vertex& v) {
    return {
        {std::bit_cast<cm::half>(meshopt_quantizeHalf(v.position.x)),
         std::bit_cast<cm::half>(meshopt_quantizeHalf(v.position.y)),
         std::bit_cast<cm::half>(meshopt_quantizeHalf(v.position.z))},
        std::bit_cast<cm::unorm16>(static_cast<std::uint16_t>(meshopt_quantizeUnorm(v.materialIndex, 16))),
        std::bit_cast<cm::snorm10_10_10_2>(meshopt_snorm10({v.normal.x, v.normal.y, v.normal.z, 1}))};
}

}  // namespace

void add_host_cases() {
    using U8 = std::uint8_t;
    using U16 = std::uint16_t;
    using U32 = std::uint32_t;
    add_both_ways<float, U16>("float16",
                              {{"meshopt", [](float v) { return meshopt_quantizeHalf(v); }},
                               {"glm", [](float v) { return glm::packHalf1x16(v); }},
                               {"imath", [](float v) { return imath_float_to_half(v); }}},
                              {{"glm", [](U16 c) { return glm::unpackHalf1x16(c); }},
                               {"imath", [](U16 c) { return imath_half_to_float(c); }}});
    add_both_ways<float, U8>(
        "unorm8",
        {{"meshopt", [](float v) { return static_cast<U8>(meshopt_quantizeUnorm(v, 8)); }},
         {"glm", [](float v) { return glm::packUnorm1x8(v); }}},
        {{"glm", [](U8 c) { return glm::unpackUnorm1x8(c); }}});
    add_both_ways<float, U16>(
        "snorm16",
        {{"meshopt", [](float v) { return static_cast<U16>(meshopt_quantizeSnorm(v, 16)); }},
         {"glm", [](float v) { return glm::packSnorm1x16(v); }}},
        {{"glm", [](U16 c) { return glm::unpackSnorm1x16(c); }}});
    add_both_ways<cm::vec4, U32>("snorm10-10-10-2",
                                 {{"meshopt", [](cm::vec4 v) { return meshopt_snorm10(v); }},
                                  {"glm", [](cm::vec4 v) { return glm::packSnorm3x10_1x2(to_glm(v)); }}},
                                 {{"glm", [](U32 c) { return from_glm(glm::unpackSnorm3x10_1x2(c)); }}});
    add_host_case<Vertex, Reordered>("repack_vertex", cm::layout_of<Vertex>(), cm::layout_of<Reordered>(),
                                     {{"loop", [](const Vertex& v) {
                                           return Reordered{v.materialIndex, v.normal, v.position};
                                       }}});
    add_host_case<Vertex, Quantized>("quantize_vertex", cm::layout_of<Vertex>(), cm::layout_of<Quantized>(),
                                     {{"meshopt", [](const Vertex& v) { return meshopt_vertex(v); }}});
}

}  // namespace bench
