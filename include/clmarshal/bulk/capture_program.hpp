// The host's side of kernels/capture.cl: its source, its launch and its self-test.
#pragma once

#include "draw.hpp"
#include "kernel_test.hpp"

namespace clmarshal::detail {

/// The kernel's by-value argument, marshalled like any user's struct.
struct CaptureJob {
    vec3 cm_world[4];
    std::uint64_t cm_first, cm_count, cm_index_offset, cm_vertex_offset, cm_out_offset, cm_vertex_count;
    std::uint32_t cm_vertex_stride, cm_index_bytes, cm_topology, cm_material, cm_mirrored, cm_in_order;
};
CLMARSHAL_NAME(CaptureJob, "cm_capture_job")

class CaptureProgram {
public:
    CaptureProgram() = default;

    /// `vertex` has a position and perhaps a material, in that order. Builds and tests the kernel.
    CaptureProgram(cl_context context, const Layout& vertex, const std::string& options) : vertex_(vertex) {
        // The kernel sees those fields under fixed names.
        vertex_.name = "cm_vertex";
        vertex_.fields.front().name = "position";
        std::string material_code = "cm_job->cm_material";
        if (has_material()) {
            vertex_.fields.back().name = "material";
            material_code =
                text("$0(cm_vertex_get_material(cm_source, 0))",
                     is_float(vertex_.fields.back().format->scalar) ? "convert_uint_sat" : "(uint)");
        }
        vertex_.stride = round_up(vertex_.extent(), vertex_.alignment);
        require_self_test(context, {vertex_}, {}, options);

        std::vector<Layout> layouts =
            layouts_of<Triangle, CaptureJob, std::uint8_t, std::uint16_t, std::uint32_t>();
        layouts.front().name = "cm_triangle";
        layouts.push_back(vertex_);
        const DeviceTraits traits = common_traits(context);
        fit_groups(traits, [&](const DeviceTraits& limits) {
            shape_ = prefers_staging(traits) ? Shape{limits.max_group, 1, 0} : Shape{1, 1024, 0};
            ProgramText source = with_accessors(traits, layouts, options);
            source.ours(text(
                "#define CM_POSITION(cm_source) convert_float3(cm_vertex_get_position(cm_source, 0).xyz)\n"
                "#define CM_MATERIAL(cm_source, cm_job) $0\n$1$2",
                material_code, shape_.defines(), kernels::capture_cl));
            kernel_ = make_kernel(compile(context, source.source(), options), "cm_capture");
            const auto test = [&](cl_command_queue queue, std::size_t offset, Report& report) {
                run_test(queue, offset, report);
                return true;
            };
            return shape_.suits(kernel_, context) &&
                   require_kernel_test(context, {layouts.front()}, source.source(), options, test);
        });
    }

    /// Appends, or with a `position` writes in order from there. `index_bytes` is 0 without indices.
    void enqueue(cl_command_queue queue, const Draw& draw, std::uint32_t index_bytes,
                 const DynamicAppender& out, std::optional<std::size_t> position) const {
        const DynamicStream& indices = draw.indices != nullptr ? *draw.indices : *draw.vertices;
        CaptureJob job{{},
                       draw.first_triangle,
                       draw.triangles,
                       indices.byte_offset(),
                       draw.vertices->byte_offset(),
                       out.stream().byte_offset() + position.value_or(0) * sizeof(Triangle),
                       draw.vertices->size(),
                       static_cast<std::uint32_t>(draw.vertices->layout().stride),
                       index_bytes,
                       static_cast<std::uint32_t>(draw.topology),
                       draw.material,
                       mirrors(draw.world) ? 1U : 0U,
                       position ? 1U : 0U};
        for (std::size_t c = 0; c < 4; ++c)
            job.cm_world[c] = {draw.world[c].x, draw.world[c].y, draw.world[c].z};
        Launch(kernel_)
            .bytes(&job, sizeof(job))
            .buffer(indices.underlying_buffer()())
            .buffer(draw.vertices->underlying_buffer()())
            .buffer(out.stream().underlying_buffer()())
            .buffer(AppenderAccess::state(out))
            .enqueue(queue, divide_up(draw.triangles, shape_.group_records()), shape_.group);
    }

private:
    bool has_material() const { return vertex_.fields.size() > 1; }

    static bool mirrors(const mat4& m) {
        double determinant = 0;
        for (std::size_t k = 0; k < 3; ++k) {
            const std::size_t i = (k + 1) % 3;
            const std::size_t j = (k + 2) % 3;
            determinant +=
                double{m[0][k]} * (double{m[1][i]} * double{m[2][j]} - double{m[1][j]} * double{m[2][i]});
        }
        return determinant < 0;
    }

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

    /// Captures triangles between the corners of a cube, some with an index past them, by each width of
    /// index.
    void run_test(cl_command_queue queue, std::size_t offset, Report& report) const {
        constexpr std::size_t corners = 8;
        const vec3 shift{10, 20, 30};
        Bytes vertex_bytes(corners * vertex_.stride);
        std::array<vec3, corners> moved{};
        std::array<std::uint32_t, corners> materials{};
        for (std::size_t v = 0; v < corners; ++v) {
            const vec3 position = store_bits(vertex_.fields.front(), v, &vertex_bytes[v * vertex_.stride]);
            moved[v] = {position.x + shift.x, position.y + shift.y, position.z + shift.z};
            materials[v] =
                has_material()
                    ? static_cast<std::uint32_t>(
                          store_bits(vertex_.fields.back(), v, &vertex_bytes[v * vertex_.stride]).x)
                    : 7;
        }
        const DynamicStream vertices(queue, vertex_, vertex_bytes);
        Draw draw{.triangles = shape_.group_records() + 19, .vertices = &vertices, .material = 7};
        draw.world[3] = {shift.x, shift.y, shift.z, 1};

        for (const std::uint32_t index_bytes : {1U, 2U, 4U}) {
            const bool in_order = index_bytes == 2;
            Bytes index_list(3 * draw.triangles * index_bytes);
            std::vector<std::string> expected;
            for (std::size_t t = 0; t < draw.triangles; ++t) {
                const std::array<std::size_t, 3> corner{t % corners, t / corners % corners,
                                                        probe_keeps(t) ? t / 5 % corners : corners};
                for (std::size_t k = 0; k < 3; ++k)
                    index_list[(3 * t + k) * index_bytes] = static_cast<std::byte>(corner[k]);
                if (probe_keeps(t))
                    expected.push_back(rounded(
                        {moved[corner[0]], moved[corner[1]], moved[corner[2]], materials[corner[0]]}));
                if (!probe_keeps(t) && in_order) expected.push_back(rounded({}));
            }
            const DynamicStream indices(queue, layout_of<std::byte>(), index_list);
            draw.indices = &indices;
            if (captures(queue, draw, index_bytes, in_order, offset, std::move(expected))) continue;
            report.failures.push_back(
                {"Triangle", "",
                 text("the capture kernel on $0 $1 other triangles than the host, from $2-bit indices.",
                      quote(report.device), in_order ? "wrote" : "appended", 8 * index_bytes)});
        }
    }

    /// Whether the draw gives the expected triangles, counts them, and leaves the rest of its output alone.
    bool captures(cl_command_queue queue, const Draw& draw, std::uint32_t index_bytes, bool in_order,
                  std::size_t offset, std::vector<std::string> expected) const {
        const Bytes dirty(offset + (draw.triangles + 1) * sizeof(Triangle), Probe::dirt);
        const auto room = Stream<Triangle>::over(copy_to_buffer(context_of(queue), dirty), offset);
        const Appender<Triangle> out(queue, room.slice(0, draw.triangles));
        enqueue(queue, draw, index_bytes, out, in_order ? std::optional<std::size_t>(0) : std::nullopt);
        std::vector<std::string> got;
        for (const Triangle& triangle : room.read(queue, 0, expected.size()))
            got.push_back(rounded(triangle));
        if (!in_order) {
            std::sort(got.begin(), got.end());
            std::sort(expected.begin(), expected.end());
        }
        const Bytes rest = room.slice(got.size(), room.size() - got.size()).read_bytes(queue);
        return got == expected && rest == Bytes(rest.size(), Probe::dirt) &&
               out.count(queue) == AppendCount{in_order ? 0 : got.size(), 0, (draw.triangles + 1) / 3};
    }

    Layout vertex_;
    Shape shape_;
    cl::Kernel kernel_;
};

}  // namespace clmarshal::detail
