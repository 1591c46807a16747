// Transform, the work-group accessors and device conversion, over many strides.
#include <random>

#include "bench.hpp"

namespace bench {
namespace {

using cm::DynamicStream;
using cm::Layout;
using cm::LayoutBuilder;

Clock clock_for(std::size_t count) { return count <= 10'000 ? Clock::waited : Clock::queued; }

/// Results are compared at both ends and in the middle, where tiles begin, run on and stop.
void for_samples(std::size_t count, const std::function<void(std::size_t first, std::size_t length)>& check) {
    const std::size_t length = std::min<std::size_t>(count, 9000);
    for (const std::size_t first : {std::size_t{0}, (count - length) / 2, count - length})
        check(first, length);
}

Bytes sample(const DynamicStream& stream, std::size_t first, std::size_t length) {
    return stream.slice(first, length).read_bytes(gpu().queue);
}

/// `used` bytes of the widest elements that fit, then padding up to `stride`.
Layout uniform_layout(std::size_t used, std::size_t stride) {
    const std::size_t size = cm::util::alignment_after(4, used | stride);
    return LayoutBuilder("Record")
        .field("v", size == 4   ? "float32"
                    : size == 2 ? "uint16"
                                : "uint8")
        .array(used / size)
        .stride(stride)
        .build();
}

/// Fields of mixed sizes, as a C compiler would lay them out or else packed.
Layout random_layout(std::mt19937_64& random, bool packed) {
    const std::vector<const char*> formats{"float32", "float32x2", "float32x3", "float32x4", "uint32",
                                           "uint16",  "uint16x2",  "uint8",     "uint8x4"};
    LayoutBuilder builder("Record");
    if (packed) builder.alignment(1);
    for (std::size_t f = 0, fields = 2 + random() % 10; f < fields; ++f)
        builder.field(text("f$0", f), formats[random() % formats.size()]);
    return builder.build();
}

/// These layouts have only floats and unsigned integers.
const char* element_type(const cm::Field& field) {
    const cm::Scalar scalar = field.format->scalar;
    return scalar == cm::Scalar::f32   ? "float"
           : scalar == cm::Scalar::u32 ? "uint"
           : scalar == cm::Scalar::u16 ? "ushort"
                                       : "uchar";
}

bool has_padding(const Layout& layout) {
    std::size_t used = 0;
    for (const cm::Field& field : layout.fields) used += field.extent();
    return used < layout.stride;
}

/// Adds 1 to every value of `out`.
std::string increment(const Layout& layout) {
    std::string body;
    for (const cm::Field& field : layout.fields) {
        const std::string one = text("($0)1", element_type(field));
        body += field.dimensions.empty()
                    ? text("out.$0 += $1;\n", field.name, one)
                    : text("#pragma unroll\nfor (int k = 0; k < $0; ++k) out.$1[k] += $2;\n",
                           field.dimensions[0].count, field.name, one);
    }
    return body;
}

/// The same by hand: each element is loaded, then each is stored. Misaligned ones go through a packed struct.
std::string by_element_source(const Layout& layout) {
    std::string types;
    std::string loads;
    std::string stores;
    for (const cm::Field& field : layout.fields) {
        const std::size_t size = field.format->alignment;
        const bool aligned = cm::util::alignment_after(size, field.offset | layout.stride) == size;
        const std::string type = element_type(field);
        const std::string loop = text("for (int k = 0; k < $0; k++)", field.extent() / size);
        const auto element = [&](const char* buffer) {
            return text("((global $0_t*)($1 + i * $2 + $3))[k].v", field.name, buffer, layout.stride,
                        field.offset);
        };
        types += text("typedef struct $0 { $1 v; } $2_t;\n", aligned ? "" : "__attribute__((packed))", type,
                      field.name);
        loads +=
            text("$0 $1[$2]; $3 $1[k] = $4;\n", type, field.name, field.extent() / size, loop, element("in"));
        stores += text("$0 $1 = $2[k] + 1;\n", loop, element("out"), field.name);
    }
    return text(
        "$0kernel void run(global uchar* in, global uchar* out, ulong n) {\nsize_t i = get_global_id(0); if "
        "(i >= n) return;\n$1$2}",
        types, loads, stores);
}

/// Runs ours and the hand-written kernel on zeroed outputs, and compares them.
void check_against(const Contender& ours, const Contender& theirs, const DynamicStream& out) {
    std::vector<Bytes> results;
    for (const Contender* contender : {&ours, &theirs}) {
        out.fill_bytes(gpu().queue, Bytes(out.layout().stride));
        contender->run();
        for_samples(out.size(), [&](std::size_t first, std::size_t length) {
            results.push_back(sample(out, first, length));
        });
    }
    expect(std::equal(results.begin(), results.begin() + 3, results.begin() + 3),
           "differs from " + theirs.name);
}

Result race_increment(const Layout& layout, const Contender& ours, const DynamicStream& in,
                      const DynamicStream& out) {
    const double bytes = 2 * static_cast<double>(in.size_bytes());
    std::vector<Contender> contenders{
        ours, hand_written("by_element", by_element_source(layout), {in.buffer(), out.buffer()}, in.size())};
    if (layout.stride == sizeof(Vertex) && layout.fields.size() == 1 && layout.extent() == layout.stride)
        contenders.push_back({"boost_compute", compute_transform(in, out)});
    for (const Contender& other : std::span(contenders).subspan(1)) check_against(ours, other, out);
    contenders.push_back(copy_baseline(in, out, bytes));
    return race(clock_for(in.size()), bytes, contenders);
}

void add_transform(const std::string& name, const Layout& layout) {
    const auto transform = std::make_shared<std::optional<cm::DynamicTransform>>();
    add_case("transform/" + name, layout.stride, [=](std::size_t count) {
        if (!*transform) transform->emplace(gpu().context, layout, layout, "out = in;\n" + increment(layout));
        const DynamicStream in = noise(layout, count);
        const DynamicStream out(gpu().queue, layout, count);
        return race_increment(layout, {"ours", [&] { (**transform)(gpu().queue, in, out); }}, in, out);
    });
}

void add_group_accessors(const Layout& layout) {
    add_case(text("group/$0", layout.stride), layout.stride, [=](std::size_t count) {
        const cl::Program program = cm::build(gpu().context, layout,
                                              text(R"(
            kernel void run(global const Record_packed* from, global Record_packed* to, ulong n) {
                local Record_tile tile;
                Record out = Record_load_group(from, get_global_id(0), n, &tile);
                $0
                Record_store_group(to, get_global_id(0), n, out, &tile);
            })",
                                                   increment(layout)));
        const DynamicStream in = noise(layout, count);
        const DynamicStream out(gpu().queue, layout, count);
        const cl::Kernel kernel(program, "run");
        cm::set_arguments(kernel, in, out, cl_ulong{count});
        return race_increment(layout, {"ours", in_groups(kernel, count)}, in, out);
    });
}

void add_conversion(const std::string& name, const std::vector<Layout>& from, const std::vector<Layout>& to,
                    const std::string& by_hand) {
    std::size_t stride = 0;
    for (const auto* side : {&from, &to}) {
        for (const Layout& layout : *side) stride += layout.stride;
    }
    add_case("convert/" + name, stride / 2, [=](std::size_t count) {
        std::vector<DynamicStream> in;
        std::vector<DynamicStream> out;
        std::vector<cl::Buffer> buffers;
        for (const Layout& layout : from) buffers.push_back(in.emplace_back(noise(layout, count)).buffer());
        for (const Layout& layout : to)
            buffers.push_back(out.emplace_back(gpu().queue, layout, count).buffer());
        const cm::DeviceConverter converter(gpu().context, from, to);
        const Contender ours{"ours", [&] { converter(gpu().queue, in, out); }};
        const Contender theirs = hand_written("by_element", by_hand, buffers, count);
        for (const DynamicStream& stream : out) check_against(ours, theirs, stream);
        const auto bytes = static_cast<double>(stride * count);
        const DynamicStream spare(gpu().queue, from[0], count);
        return race(clock_for(count), bytes, {ours, theirs, copy_baseline(in[0], spare, bytes)});
    });
}

void add_conversions() {
    const Layout& vertex = cm::layout_of<Vertex>();
    const auto kernel = [](const char* parameters, const char* body) {
        return text("kernel void run($0, ulong n) { size_t i = get_global_id(0); if (i >= n) return; $1 }",
                    parameters, body);
    };
    add_conversion(
        "deinterleave", {vertex}, cm::split_fields(vertex),
        kernel("global float* v, global float* p, global float* q, global float* m",
               "float r[7]; for (int k = 0; k < 7; k++) r[k] = v[7 * i + k];"
               "for (int k = 0; k < 3; k++) { p[3 * i + k] = r[k]; q[3 * i + k] = r[3 + k]; } m[i] = r[6];"));
    add_conversion("interleave", cm::split_fields(vertex), {vertex},
                   kernel("global float* p, global float* q, global float* m, global float* v",
                          "float r[7]; for (int k = 0; k < 3; k++) { r[k] = p[3 * i + k]; r[3 + k] = q[3 * i "
                          "+ k]; } r[6] = m[i];"
                          "for (int k = 0; k < 7; k++) v[7 * i + k] = r[k];"));
    add_conversion("repack", {vertex},
                   {LayoutBuilder("Vertex")
                        .field("materialIndex", "float32")
                        .field("normal", "float32x3")
                        .field("position", "float32x3")
                        .build()},
                   kernel("global float* v, global float* w",
                          "float r[7]; for (int k = 0; k < 7; k++) r[k] = v[7 * i + k];"
                          "w[7 * i] = r[6]; for (int k = 0; k < 3; k++) { w[7 * i + 1 + k] = r[3 + k]; w[7 * "
                          "i + 4 + k] = r[k]; }"));
    add_conversion("quantize", {vertex},
                   {LayoutBuilder("Vertex")
                        .field("position", "float16x3")
                        .field("normal", "snorm8x3")
                        .field("materialIndex", "unorm8")
                        .build()},
                   kernel("global float* v, global char* w",
                          "float r[7]; for (int k = 0; k < 7; k++) r[k] = v[7 * i + k];"
                          "for (int k = 0; k < 3; k++) { vstore_half_rte(r[k], 5 * i + k, (global half*)w);"
                          "w[10 * i + 6 + k] = convert_char_sat_rte(clamp(r[3 + k], -1.0f, 1.0f) * 127.0f); }"
                          "w[10 * i + 9] = convert_uchar_sat_rte(r[6] * 255.0f);"));
}

}  // namespace

void add_record_cases() {
    for (const std::size_t stride :
         {1U,  2U,  3U,  4U,  5U,  6U,  7U,  8U,   12U,  14U,  16U,  19U,  20U, 22U,
          24U, 28U, 32U, 37U, 44U, 48U, 64U, 100U, 127U, 128U, 192U, 255U, 256U}) {
        add_transform(text("$0", stride), uniform_layout(stride, stride));
    }
    for (const auto& [used, stride] : {std::pair{12U, 16U}, {13U, 16U}, {28U, 32U}, {52U, 64U}}) {
        add_transform(text("$0_padded_from_$1", stride, used), uniform_layout(used, stride));
    }
    std::mt19937_64 random(settings().seed);
    for (std::size_t k = 0; k < settings().random_layouts; ++k) {
        const Layout layout = random_layout(random, k % 2 == 1);
        add_transform(text("$0_random$1_$2", layout.stride, k, has_padding(layout) ? "padded" : "tight"),
                      layout);
    }
    for (const std::size_t stride : {19U, 28U, 64U, 100U})
        add_group_accessors(uniform_layout(stride, stride));
    add_conversions();
}

}  // namespace bench
