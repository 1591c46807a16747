// Triangle capture: from an index stream and a vertex stream of any layout to world-space triangles.
#pragma once

#include "capture_program.hpp"
#include "port.hpp"

namespace clmarshal {

namespace detail {

/// A CaptureProgram, with the checks on its draws.
class CaptureKernel {
public:
    CaptureKernel(ContextRef context, const Layout& layout, CaptureFields fields, const std::string& options)
        : context_(context.retain()), out_(layout_of<Triangle>(), "The output") {
        validate(layout);
        if (layout.bare) fields.position = layout.fields.front().name;
        vertex_ = {layout.name, layout.stride, layout.alignment, {pick(layout, fields.position, 3)}};
        const std::string material =
            fields.material.value_or(layout.find("materialIndex") != nullptr ? "materialIndex" : "");
        if (!material.empty()) vertex_.fields.push_back(pick(layout, material, 1));
        program_ = CaptureProgram(context, vertex_, options);
    }

    /// Appends, or with a `position` writes in order from there.
    void enqueue(cl_command_queue queue, const Draw& draw, const DynamicAppender& out,
                 std::optional<std::size_t> position) const {
        require_queue(queue, context_);
        const std::uint32_t index_bytes = check_draw(draw, out.stream());
        if (position && (*position > out.capacity() || draw.triangles > out.capacity() - *position)) {
            fail("The output holds $0 triangles, fewer than the $1 to be written from position $2.",
                 out.capacity(), draw.triangles, *position);
        }
        const std::lock_guard lock(mutex_);
        if (draw.triangles != 0) program_.enqueue(queue, draw, index_bytes, out, position);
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
            if (stream->overlaps(out))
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
    CaptureProgram program_;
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
        const Appender<Triangle> appender(queue, out);
        append(queue, draw, appender);
        return appender.count(queue);
    }

    /// Enqueues an append, so that many draws need one wait.
    void append(QueueRef queue, const Draw& draw, const Appender<Triangle>& out) const {
        kernel_->enqueue(queue, draw, out, std::nullopt);
    }

    /// Enqueues a capture that keeps the draw's order, from record `position` of the appender's stream on. A
    /// rejected triangle is left as zeros, and only those are counted.
    void write(QueueRef queue, const Draw& draw, const Appender<Triangle>& out, std::size_t position) const {
        kernel_->enqueue(queue, draw, out, position);
    }

private:
    std::shared_ptr<const detail::CaptureKernel> kernel_;
};

}  // namespace clmarshal
