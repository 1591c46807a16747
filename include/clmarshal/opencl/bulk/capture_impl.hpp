// Checking draws, and choosing the programs that they need.
#pragma once

#include "capture.hpp"
#include "capture_program.hpp"
#include "port.hpp"
#include "pose.hpp"

namespace clmarshal {

namespace detail {

/// The programs behind a Capture, with the checks on its draws.
class CaptureKernel {
public:
    CaptureKernel(ContextRef context, const Layout& layout, const CaptureFields& fields,
                  const std::string& options)
        : context_(context.retain()),
          options_(options),
          out_(layout_of<Triangle>(), "The output"),
          poser_(context, options) {
        validate(layout);
        vertex_ = {
            layout.name, layout.stride, layout.alignment, {vertex_field(layout, fields.position, 3, 4)}};
        const std::string material =
            fields.material.value_or(layout.find("materialIndex") != nullptr ? "materialIndex" : "");
        if (!material.empty()) vertex_.fields.push_back(vertex_field(layout, material, 1, 1));
        program_ = CaptureProgram(context, vertex_view(vertex_), options);
    }

    /// Appends, or with a `position` writes in order from there. Nothing is enqueued unless every draw is
    /// right.
    void enqueue(cl_command_queue queue, std::span<const Draw> draws, const DynamicAppender& out,
                 std::optional<std::size_t> position) {
        require_queue(queue, context_);
        out_.require(context_(), out.stream(), true);
        std::size_t triangles = 0;
        for (const Draw& draw : draws) {
            check_draw(draw, out.stream());
            triangles += draw.triangles;
        }
        if (position && (*position > out.capacity() || triangles > out.capacity() - *position))
            fail("The output holds $0 triangles, fewer than the $1 to be written from position $2.",
                 out.capacity(), triangles, *position);
        const std::lock_guard lock(mutex_);
        const auto as_stored = [](const Draw& draw) {
            return !needs_posing(draw) && !is_posed(*draw.vertices);
        };
        while (!draws.empty()) {
            const auto stored = static_cast<std::size_t>(
                std::find_if_not(draws.begin(), draws.end(), as_stored) - draws.begin());
            const std::span<const Draw> now = draws.first(std::max<std::size_t>(stored, 1));
            if (stored != 0) {
                program_.enqueue(queue, now, out, position);
            } else {
                enqueue_posed(queue, now.front(), out, position);
            }
            for (const Draw& draw : now)
                position = position ? std::optional(*position + draw.triangles) : position;
            draws = draws.subspan(now.size());
        }
    }

    Stream<PosedVertex> pose(cl_command_queue queue, const Draw& draw) {
        require_queue(queue, context_);
        check_pose(draw);
        const std::lock_guard lock(mutex_);
        return enqueue_pose(queue, draw);
    }

private:
    static bool is_posed(const DynamicStream& vertices) {
        static const std::uint64_t posed = DynamicStream::fingerprint_of(layout_of<PosedVertex>());
        return vertices.fingerprint() == posed && vertices.layout().alignment >= alignof(PosedVertex);
    }

    Stream<PosedVertex> enqueue_pose(cl_command_queue queue, const Draw& draw) {
        return poser_.enqueue(queue, draw,
                              vertex_view(is_posed(*draw.vertices) ? layout_of<PosedVertex>() : vertex_));
    }

    void enqueue_posed(cl_command_queue queue, Draw draw, const DynamicAppender& out,
                       std::optional<std::size_t> position) {
        if (draw.triangles == 0) return;
        Stream<PosedVertex> posed;
        if (needs_posing(draw)) {
            posed = enqueue_pose(queue, draw);
            draw.vertices = &posed;
            draw.pivot = {};
        }
        if (!posed_program_)
            posed_program_.emplace(context_(), vertex_view(layout_of<PosedVertex>()), options_);
        posed_program_->enqueue(queue, {&draw, 1}, out, position);
    }

    /// Any layout will do that has these fields in these places.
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

    void check_pose(const Draw& draw) const {
        if (draw.vertices == nullptr) fail("The draw has no vertex stream.");
        draw.vertices->require_context(context_(), "The vertex stream");
        if (!is_posed(*draw.vertices)) check_vertices(*draw.vertices);
        poser_.check(draw);
    }

    std::size_t count_indices(const DynamicStream& indices) const {
        indices.require_context(context_(), "The index stream");
        const Layout& layout = indices.layout();
        const std::size_t index_bytes =
            layout.fields.front().format ? layout.fields.front().format->alignment : 0;
        std::size_t covered = 0;
        for (const Field& field : layout.fields) {
            const bool fits = field.format && field.format->encoding == Encoding::uint &&
                              field.format->plain() && field.format->alignment == index_bytes;
            covered += fits && field.dimensions.empty() ? field.format->size : 0;
        }
        if (covered != layout.stride || index_bytes > 4 || layout.alignment < index_bytes)
            fail(
                "$0 cannot be an index stream, which is tight, aligned, unsigned integers of 8, 16 or 32 "
                "bits.",
                layout.name);
        return indices.size() * (layout.stride / index_bytes);
    }

    void check_draw(const Draw& draw, const DynamicStream& out) const {
        check_pose(draw);
        require_affine(draw.world, [] { return "The world matrix"; });
        for (const DynamicStream* stream : {draw.vertices, draw.indices}) {
            if (stream != nullptr && stream->overlaps(out))
                fail("The output overlaps the $0 stream. Use another buffer.", stream->layout().name);
        }
        const std::size_t corners = draw.indices != nullptr
                                        ? count_indices(*draw.indices)
                                        : std::min<std::size_t>(draw.vertices->size(), UINT32_MAX);
        const std::size_t available = triangle_count(draw.topology, corners);
        if (draw.first_triangle > available || draw.triangles > available - draw.first_triangle) {
            fail("The draw asks for $0 triangles from triangle $1, but its $2 $3 make $4.", draw.triangles,
                 draw.first_triangle, corners, draw.indices != nullptr ? "indices" : "vertices", available);
        }
    }

    cl::Context context_;
    std::string options_;
    Port out_;
    Layout vertex_;
    CaptureProgram program_;
    std::optional<CaptureProgram> posed_program_;  ///< built at the first draw that needs it
    Poser poser_;
    std::mutex mutex_;
};

}  // namespace detail

CLMARSHAL_FUNCTION Capture::Capture(ContextRef context, const Layout& vertex_layout,
                                    const CaptureFields& fields, const std::string& options)
    : kernel_(std::make_shared<detail::CaptureKernel>(context, vertex_layout, fields, options)) {}

CLMARSHAL_FUNCTION void Capture::append_all(QueueRef queue, std::span<const Draw> draws,
                                            const Appender<Triangle>& out) const {
    kernel_->enqueue(queue, draws, out, std::nullopt);
}

CLMARSHAL_FUNCTION void Capture::write_all(QueueRef queue, std::span<const Draw> draws,
                                           const Appender<Triangle>& out, std::size_t position) const {
    kernel_->enqueue(queue, draws, out, position);
}

CLMARSHAL_FUNCTION Stream<PosedVertex> Capture::pose(QueueRef queue, const Draw& draw) const {
    return kernel_->pose(queue, draw);
}

}  // namespace clmarshal
