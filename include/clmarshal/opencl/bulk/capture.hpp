// Triangle capture: from an index stream and a vertex stream of any layout to world-space triangles.
#pragma once

#include "../stream/appender.hpp"
#include "draw.hpp"

namespace clmarshal {

namespace detail {
class CaptureKernel;
}  // namespace detail

/// A triangle is counted as rejected if it has an index past the vertices, which is never followed, or a
/// skinned vertex with no weight or with a joint past the skin. Copies share one kernel, and any thread may
/// call it.
class Capture {
public:
    Capture(ContextRef context, const Layout& vertex_layout, const CaptureFields& fields = {},
            const std::string& options = {});

    /// Fills `out` from its start, waits, and tells what became of the triangles.
    [[nodiscard]] AppendCount operator()(QueueRef queue, const Draw& draw,
                                         const Stream<Triangle>& out) const {
        const Appender<Triangle> appender(queue, out);
        append(queue, draw, appender);
        return appender.count(queue);
    }

    /// Enqueues an append, so that many draws need one wait.
    void append(QueueRef queue, const Draw& draw, const Appender<Triangle>& out) const {
        append_all(queue, {&draw, 1}, out);
    }

    /// Enqueues a capture that keeps the draw's order, from record `position` of the appender's stream on. A
    /// rejected triangle is left as zeros, and only those are counted.
    void write(QueueRef queue, const Draw& draw, const Appender<Triangle>& out, std::size_t position) const {
        write_all(queue, {&draw, 1}, out, position);
    }

    /// As append() for each draw. Small draws that follow each other in the same buffers share one launch.
    void append_all(QueueRef queue, std::span<const Draw> draws, const Appender<Triangle>& out) const;

    /// As append_all(), but writes the draws one after another, as write() does.
    void write_all(QueueRef queue, std::span<const Draw> draws, const Appender<Triangle>& out,
                   std::size_t position) const;

    /// Enqueues only the draw's pivot, morphs and skin, for vertices that several draws share in one pose.
    [[nodiscard]] Stream<PosedVertex> pose(QueueRef queue, const Draw& draw) const;

private:
    std::shared_ptr<detail::CaptureKernel> kernel_;
};

}  // namespace clmarshal

#ifndef CLMARSHAL_COMPILED
#include "capture_impl.hpp"
#endif
