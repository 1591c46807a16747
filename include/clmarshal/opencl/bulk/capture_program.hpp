// The host's side of kernels/bulk/capture.cl: its source, its launches and its self-test.
#pragma once

#include "../../layout/builder.hpp"
#include "kernel_test.hpp"
#include "vertex_fields.hpp"

namespace clmarshal::detail {

/// A draw as the kernel takes it, marshalled like any user's struct.
struct CaptureJob {
    vec3 world[4];
    vec3 pivot;
    std::uint32_t vertex_stride, index_bytes, topology, material, mirrored, in_order;
    std::uint64_t first, count, index_offset, vertex_offset, out_offset, vertex_count;
};

/// The size of one index in a draw's index stream, or 0 without one.
inline std::uint32_t index_bytes_of(const Draw& draw) {
    return draw.indices != nullptr ? draw.indices->layout().fields.front().format->alignment : 0;
}

class CaptureProgram {
public:
    CaptureProgram() = default;

    /// `vertex` is a vertex_view(). Builds and tests the kernels.
    CaptureProgram(cl_context context, Layout vertex, const std::string& options)
        : vertex_(std::move(vertex)) {
        require_self_test(context, {vertex_}, {}, options);
        std::vector<Layout> layouts =
            layouts_of<Triangle, CaptureJob, std::uint8_t, std::uint16_t, std::uint32_t>();
        layouts.push_back(vertex_);
        const DeviceTraits traits = common_traits(context);
        fit_groups(traits, [&](const DeviceTraits& limits) {
            shape_ = prefers_staging(traits) ? Shape{limits.max_group, 1, 0} : Shape{1, 1024, 0};
            ProgramText source = with_accessors(traits, layouts, options);
            source.kernels(text("$0$1$2", vertex_macros(vertex_), shape_.defines(), kernels::bulk_capture));
            const cl::Program program = compile(context, source.source(), options);
            one_ = make_kernel(program, "cm_capture_one");
            many_ = make_kernel(program, "cm_capture_many");
            const auto test = [&](cl_command_queue queue, std::size_t offset, Report& report) {
                run_test(queue, offset, report);
                return true;
            };
            return shape_.suits(one_, context) && shape_.suits(many_, context) &&
                   require_kernel_test(context, {layouts.front()}, source.source(), options, test);
        });
    }

    /// Appends checked draws, or with a `position` writes them in order from there. Small ones that follow
    /// each other in the same buffers share a launch.
    void enqueue(cl_command_queue queue, std::span<const Draw> draws, const DynamicAppender& out,
                 std::optional<std::size_t> position) const {
        while (!draws.empty()) {
            std::size_t sharing = 1;
            while (sharing < draws.size() && can_share_a_launch(draws[0], draws[sharing])) ++sharing;
            std::vector<CaptureJob> jobs;
            for (const Draw& draw : draws.first(sharing)) {
                const std::size_t part = sharing == 1 ? draw.triangles : shape_.group_records();
                for (std::size_t done = 0; done < draw.triangles; done += part) {
                    jobs.push_back(job_for(draw, done, std::min(part, draw.triangles - done), out, position));
                    if (position) *position += jobs.back().count;
                }
            }
            if (!jobs.empty()) launch(queue, jobs, draws[0], out);
            draws = draws.subspan(sharing);
        }
    }

private:
    /// A launch costs about as much as this many triangles.
    static constexpr std::size_t most_shared_triangles = 16384;

    static const DynamicStream& index_stream(const Draw& draw) {
        return draw.indices != nullptr ? *draw.indices : *draw.vertices;
    }

    static bool can_share_a_launch(const Draw& a, const Draw& b) {
        return std::max(a.triangles, b.triangles) <= most_shared_triangles &&
               a.vertices->underlying_buffer()() == b.vertices->underlying_buffer()() &&
               index_stream(a).underlying_buffer()() == index_stream(b).underlying_buffer()();
    }

    /// For `count` of the draw's triangles, after the first `skipped`.
    static CaptureJob job_for(const Draw& draw, std::size_t skipped, std::size_t count,
                              const DynamicAppender& out, std::optional<std::size_t> position) {
        const auto column = [&](std::size_t c) {
            return vec3{draw.world[c].x, draw.world[c].y, draw.world[c].z};
        };
        return {.world = {column(0), column(1), column(2), column(3)},
                .pivot = draw.pivot,
                .vertex_stride = static_cast<std::uint32_t>(draw.vertices->layout().stride),
                .index_bytes = index_bytes_of(draw),
                .topology = static_cast<std::uint32_t>(draw.topology),
                .material = draw.material,
                .mirrored = mirrors(draw.world) ? 1U : 0U,
                .in_order = position ? 1U : 0U,
                .first = draw.first_triangle + skipped,
                .count = count,
                .index_offset = index_stream(draw).byte_offset(),
                .vertex_offset = draw.vertices->byte_offset(),
                .out_offset = out.stream().byte_offset() + position.value_or(0) * sizeof(Triangle),
                .vertex_count = draw.vertices->size()};
    }

    /// The jobs read the buffers of `draw`.
    void launch(cl_command_queue queue, const std::vector<CaptureJob>& jobs, const Draw& draw,
                const DynamicAppender& out) const {
        const bool alone = jobs.size() == 1;
        const cl::Buffer table = alone ? cl::Buffer() : copy_to_buffer(context_of(queue), jobs);
        (alone ? Launch(one_).bytes(jobs.data(), sizeof(CaptureJob)) : Launch(many_).buffer(table()))
            .buffer(index_stream(draw).underlying_buffer()())
            .buffer(draw.vertices->underlying_buffer()())
            .buffer(out.stream().underlying_buffer()())
            .buffer(AppenderAccess::state(out))
            .enqueue(queue, alone ? divide_up(jobs[0].count, shape_.group_records()) : jobs.size(),
                     shape_.group);
    }

    struct Trial {
        unsigned index_bytes;
        bool in_order;
        bool in_two;  ///< draws, which share a launch
    };

    /// Stores the low bits of `number` in a field, one to each component, and gives what the field then
    /// holds.
    static vec3 store_bits(const Field& field, std::size_t number, std::byte* vertex) {
        const Format format = field.format;
        encode(
            format,
            cast_value({number & 1U, number >> 1U & 1U, number >> 2U & 1U, 0}, Scalar::u8, 4, format->scalar),
            vertex + field.offset);
        const Components held = cast_value(decode(format, vertex + field.offset), format->scalar,
                                           format->components, Scalar::f32);
        const auto number_at = [&](std::size_t c) { return float_of(static_cast<FloatBits>(held[c])); };
        return {number_at(0), number_at(1), number_at(2)};
    }

    /// A triangle as text, in whole steps, since an octahedral position may differ in its last bits.
    static std::string rounded(const Triangle& triangle) {
        std::string out = text("$0", triangle.material);
        for (const vec3& corner : {triangle.a, triangle.b, triangle.c}) {
            for (std::size_t c = 0; c < 3; ++c)
                out += text(" $0", cast_component(bits_of(corner[c] * 64), Scalar::f32, Scalar::i32));
        }
        return out;
    }

    /// Captures triangles between the corners of a cube, some with a bad corner, by each width of index and
    /// by both kernels.
    void run_test(cl_command_queue queue, std::size_t offset, Report& report) const {
        constexpr std::size_t corners = 8;
        const vec3 shift{10, 20, 30};
        const Field* material = vertex_.find("material");
        const Field* weight = vertex_.find("weight");
        // The bad corner is past the vertices, or for posed ones has no weight.
        Bytes vertex_bytes((corners + (weight != nullptr ? 1 : 0)) * vertex_.stride);
        std::array<vec3, corners> moved{};
        std::array<std::uint32_t, corners> materials{};
        for (std::size_t v = 0; v < corners; ++v) {
            std::byte* vertex = &vertex_bytes[v * vertex_.stride];
            const vec3 position = store_bits(vertex_.fields.front(), v, vertex);
            moved[v] = {position.x + shift.x, position.y + shift.y, position.z + shift.z};
            materials[v] =
                material != nullptr ? static_cast<std::uint32_t>(store_bits(*material, v, vertex).x) : 7;
            if (weight != nullptr) store_bits(*weight, 1, vertex);
        }
        const DynamicStream vertices(queue, vertex_, vertex_bytes);
        Draw draw{.triangles = shape_.group_records() + 19,
                  .vertices = &vertices,
                  .material = 7,
                  .pivot = {1, 2, 3}};
        draw.world[3] = {shift.x + 1, shift.y + 2, shift.z + 3, 1};

        for (const Trial trial : {Trial{1, false, false},
                                  {2, true, false},
                                  {4, false, false},
                                  {4, true, true},
                                  {2, false, true}}) {
            Bytes index_list(3 * draw.triangles * trial.index_bytes);
            std::vector<std::string> expected;
            for (std::size_t t = 0; t < draw.triangles; ++t) {
                const std::array<std::size_t, 3> corner{t % corners, t / corners % corners,
                                                        probe_keeps(t) ? t / 5 % corners : corners};
                for (std::size_t k = 0; k < 3; ++k)
                    index_list[(3 * t + k) * trial.index_bytes] = static_cast<std::byte>(corner[k]);
                if (probe_keeps(t))
                    expected.push_back(rounded(
                        {moved[corner[0]], moved[corner[1]], moved[corner[2]], materials[corner[0]]}));
                if (!probe_keeps(t) && trial.in_order) expected.push_back(rounded({}));
            }
            const DynamicStream indices(
                queue, element_layout(scalar_format(integer_scalar(trial.index_bytes, false))), index_list);
            draw.indices = &indices;
            if (captures(queue, draw, trial, offset, std::move(expected))) continue;
            report.failures.push_back(
                {"Triangle", "",
                 text("the capture kernel on $0 $1 other triangles than the host, from $2-bit indices$3.",
                      quote(report.device), trial.in_order ? "wrote" : "appended", 8 * trial.index_bytes,
                      trial.in_two ? " in two draws" : "")});
        }
    }

    /// Whether the draw gives the expected triangles, counts them, and leaves the rest of its output alone.
    bool captures(cl_command_queue queue, const Draw& draw, Trial trial, std::size_t offset,
                  std::vector<std::string> expected) const {
        std::vector<Draw> draws(trial.in_two ? 2 : 1, draw);
        if (trial.in_two) {
            draws[0].triangles = draws[1].first_triangle = 5;
            draws[1].triangles -= 5;
        }
        const Bytes dirty(offset + (draw.triangles + 1) * sizeof(Triangle), Probe::dirt);
        const auto room = Stream<Triangle>::over(copy_to_buffer(context_of(queue), dirty), offset);
        const Appender<Triangle> out(queue, room.slice(0, draw.triangles));
        enqueue(queue, draws, out, trial.in_order ? std::optional<std::size_t>(0) : std::nullopt);
        std::vector<std::string> got;
        for (const Triangle& triangle : room.read(queue, 0, expected.size()))
            got.push_back(rounded(triangle));
        if (!trial.in_order) {
            std::sort(got.begin(), got.end());
            std::sort(expected.begin(), expected.end());
        }
        const Bytes rest = room.slice(got.size(), room.size() - got.size()).read_bytes(queue);
        return got == expected && rest == Bytes(rest.size(), Probe::dirt) &&
               out.count(queue) == AppendCount{trial.in_order ? 0 : got.size(), 0, (draw.triangles + 1) / 3};
    }

    Layout vertex_;
    Shape shape_;
    cl::Kernel one_;
    cl::Kernel many_;
};

}  // namespace clmarshal::detail
