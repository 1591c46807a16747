// Triangle capture: from an index stream and a vertex stream of any layout to world-space triangles.
#pragma once

#include "../opencl/counter.hpp"
#include "port.hpp"
#include "shape.hpp"

namespace clmarshal {

struct Triangle {
    vec3 a, b, c;
    std::uint32_t material;
    bool operator==(const Triangle&) const = default;
};

/// Strips and fans give their corners in glTF's order.
enum class Topology : std::uint8_t { list, strip, fan };

/// One batch of triangles. The streams are only borrowed for the call.
struct Draw {
    std::size_t triangles = 0;
    /// Affine. Where it mirrors, b and c swap, so that triangles keep facing outward.
    mat4 world = mat4::identity();
    /// Tight unsigned 8, 16 or 32-bit indices, as triples or singly. Without any, vertices are taken in
    /// order.
    const DynamicStream* indices = nullptr;
    const DynamicStream* vertices = nullptr;
    Topology topology = Topology::list;
    std::uint32_t material = 0;  ///< for vertices that have no material field
    std::size_t first_triangle = 0;
};

/// Which fields of a vertex to read. A triangle takes the material of its first corner.
struct CaptureFields {
    std::string position = "position";
    /// Unset, it is "materialIndex" if the layout has that. Empty, Draw::material is used.
    std::optional<std::string> material{};
};

namespace detail {

/// The kernel's by-value argument, marshalled like any user's struct.
struct CaptureJob {
    vec3 cm_world[4];
    std::uint64_t cm_first, cm_count, cm_index_offset, cm_vertex_offset, cm_out_offset, cm_vertex_count;
    std::uint32_t cm_vertex_stride, cm_index_bytes, cm_topology, cm_material, cm_mirrored, cm_in_order;
};
CLMARSHAL_NAME(CaptureJob, "cm_capture_job")

/// The host's side of kernels/capture.cl.
class CaptureKernel {
public:
    CaptureKernel(ContextRef context, const Layout& layout, CaptureFields fields, const std::string& options)
        : context_(context.retain()), out_(layout_of<Triangle>(), "The output") {
        validate(layout);
        if (layout.bare) fields.position = layout.fields.front().name;
        // The kernel gets only the fields that it reads, under fixed names.
        vertex_ = {"cm_vertex", layout.stride, layout.alignment, {pick(layout, fields.position, 3)}};
        const std::string material =
            fields.material.value_or(layout.find("materialIndex") != nullptr ? "materialIndex" : "");
        if (!material.empty()) vertex_.fields.push_back(pick(layout, material, 1));
        Layout named = vertex_;
        named.fields.front().name = "position";
        std::string material_code = "cm_job->cm_material";
        if (!material.empty()) {
            named.fields.back().name = "material";
            material_code =
                text("$0(cm_vertex_get_material(cm_source, 0))",
                     is_float(named.fields.back().format->scalar) ? "convert_uint_sat" : "(uint)");
        }
        named.stride = round_up(named.extent(), named.alignment);
        Layout triangle = layout_of<Triangle>();
        triangle.name = "cm_triangle";

        const DeviceTraits traits = common_traits(context);
        const bool staged = prefers_staging(traits);
        shape_ = staged ? Shape{std::min<std::size_t>(256, traits.max_group), 1, 0} : Shape{1, 1024, 0};
        std::vector<Layout> layouts = layouts_of<CaptureJob, std::uint8_t, std::uint16_t, std::uint32_t>();
        layouts.insert(layouts.end(), {triangle, named});
        ProgramText source = tested_accessors(context, layouts, Coverage::everything, options);
        source.ours(
            text("#define CM_POSITION(cm_source) convert_float3(cm_vertex_get_position(cm_source, 0).xyz)\n"
                 "#define CM_MATERIAL(cm_source, cm_job) $0\n$1$2",
                 material_code, shape_.defines(), kernels::capture_cl));
        kernel_ = make_kernel(compile(context, source.source(), options), "cm_capture");
    }

    /// Appends, or with a `position` writes in order from there.
    void enqueue(cl_command_queue queue, const Draw& draw, const DynamicStream& out, const Counter& counter,
                 std::optional<std::size_t> position) const {
        require_queue(queue, context_);
        const std::uint32_t index_bytes = check_draw(draw, out);
        if (counter.context() != context_()) fail("The counter belongs to another OpenCL context.");
        if (position ? *position > out.size() || draw.triangles > out.size() - *position
                     : counter.capacity() > out.size()) {
            fail("The output holds $0 triangles, fewer than $1.", out.size(),
                 position ? text("the $0 to be written from position $1", draw.triangles, *position)
                          : text("its counter's $0", counter.capacity()));
        }
        if (draw.triangles == 0) return;
        const DynamicStream& indices = draw.indices != nullptr ? *draw.indices : *draw.vertices;
        CaptureJob job{{},
                       draw.first_triangle,
                       draw.triangles,
                       indices.byte_offset(),
                       draw.vertices->byte_offset(),
                       out.byte_offset() + position.value_or(0) * sizeof(Triangle),
                       draw.vertices->size(),
                       static_cast<std::uint32_t>(draw.vertices->layout().stride),
                       index_bytes,
                       static_cast<std::uint32_t>(draw.topology),
                       draw.material,
                       mirrors(draw.world) ? 1U : 0U,
                       position ? 1U : 0U};
        for (std::size_t c = 0; c < 4; ++c)
            job.cm_world[c] = {draw.world[c].x, draw.world[c].y, draw.world[c].z};
        const std::lock_guard lock(mutex_);
        Launch(kernel_)
            .bytes(&job, sizeof(job))
            .buffer(indices.underlying_buffer()())
            .buffer(draw.vertices->underlying_buffer()())
            .buffer(out.underlying_buffer()())
            .buffer(counter.buffer()())
            .enqueue(queue, divide_up(draw.triangles, shape_.group_records()), shape_.group);
    }

private:
    static Field pick(const Layout& layout, const std::string& name, unsigned components) {
        const Field& field = layout.field(name);
        if (!field.format || !field.dimensions.empty() || field.is_counter() ||
            (components == 1 ? field.format->components != 1 : field.format->components < 3)) {
            fail("$0.$1 cannot be captured: it must be $2.", layout.name, name,
                 components == 1 ? "one number" : "a vector of 3 or 4 numbers");
        }
        return field;
    }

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

    /// The stride is an argument, so one kernel serves every layout that has these fields in these places.
    void check_vertices(const DynamicStream& vertices) const {
        const Layout& layout = vertices.layout();
        for (const Field& expected : vertex_.fields) {
            const Field& actual = layout.field(expected.name);
            if (actual.format != expected.format || actual.offset != expected.offset ||
                !actual.dimensions.empty() || layout.alignment < vertex_.alignment) {
                fail("$0.$1 is not the $2 at byte $3, aligned to $4, that this Capture was built for.",
                     layout.name, expected.name, expected.format->name, expected.offset, vertex_.alignment);
            }
        }
    }

    /// Gives the size of an index, or 0.
    std::uint32_t check_draw(const Draw& draw, const DynamicStream& out) const {
        if (draw.vertices == nullptr) fail("The draw has no vertex stream.");
        const vec4 last_row{draw.world[0].w, draw.world[1].w, draw.world[2].w, draw.world[3].w - 1};
        for (std::size_t c = 0; c < 4; ++c) {
            if (__builtin_fabsf(last_row[c]) > 1e-4F)
                fail(
                    "The world matrix is not affine: its last row must be (0, 0, 0, 1). Matrices are "
                    "column-major.");
        }
        out_.require(context_(), out, true);
        check_vertices(*draw.vertices);
        for (const DynamicStream* stream : {draw.vertices, draw.indices}) {
            if (stream == nullptr) continue;
            if (stream->context() != context_())
                fail("The $0 stream belongs to another OpenCL context.", stream->layout().name);
            if (overlap(*stream, out))
                fail("The output overlaps the $0 stream. Use another buffer.", stream->layout().name);
        }
        std::size_t corners = std::min<std::size_t>(draw.vertices->size(), UINT32_MAX);
        std::uint32_t index_bytes = 0;
        if (draw.indices != nullptr) {
            const Layout& layout = draw.indices->layout();
            index_bytes = layout.fields.front().format ? layout.fields.front().format->alignment : 0;
            std::size_t covered = 0;
            for (const Field& field : layout.fields) {
                const bool fits = field.format && field.format->encoding == Encoding::uint &&
                                  field.format->plain() && field.format->alignment == index_bytes;
                covered += fits && field.dimensions.empty() ? field.format->size : 0;
            }
            if (covered != layout.stride || index_bytes > 4 || layout.alignment < index_bytes) {
                fail(
                    "$0 cannot be an index stream, which is tight, aligned, unsigned integers of 8, 16 or 32 "
                    "bits.",
                    layout.name);
            }
            corners = draw.indices->size() * (layout.stride / index_bytes);
        }
        const std::size_t available =
            draw.topology == Topology::list ? corners / 3 : corners - std::min<std::size_t>(corners, 2);
        if (draw.first_triangle > available || draw.triangles > available - draw.first_triangle) {
            fail("The draw asks for $0 triangles from triangle $1, but its $2 $3 make $4.", draw.triangles,
                 draw.first_triangle, corners, draw.indices != nullptr ? "indices" : "vertices", available);
        }
        return index_bytes;
    }

    cl::Context context_;
    Port out_;
    Layout vertex_;
    Shape shape_;
    cl::Kernel kernel_;
    mutable std::mutex mutex_;
};

}  // namespace detail

/// A triangle with an index past the vertices is counted as rejected, and that vertex is never read.
/// Copies share one kernel, and any thread may call it.
class Capture {
public:
    Capture(ContextRef context, const Layout& vertex_layout, const CaptureFields& fields = {},
            const std::string& options = {})
        : kernel_(std::make_shared<const detail::CaptureKernel>(context, vertex_layout, fields, options)) {}

    /// Fills `out` from its start, waits, and tells what became of the triangles.
    [[nodiscard]] AppendCount operator()(QueueRef queue, const Draw& draw,
                                         const Stream<Triangle>& out) const {
        const Counter counter(queue, out);
        append(queue, draw, out, counter);
        return counter.read(queue);
    }

    /// Enqueues an append under `counter`, so that many draws need one wait.
    void append(QueueRef queue, const Draw& draw, const Stream<Triangle>& out, const Counter& counter) const {
        kernel_->enqueue(queue, draw, out, counter, std::nullopt);
    }

    /// Enqueues a capture that keeps the draw's order, from `position` on. A rejected triangle is left as
    /// zeros, and only those are counted.
    void write(QueueRef queue, const Draw& draw, const Stream<Triangle>& out, std::size_t position,
               const Counter& counter) const {
        kernel_->enqueue(queue, draw, out, counter, position);
    }

private:
    std::shared_ptr<const detail::CaptureKernel> kernel_;
};

}  // namespace clmarshal
