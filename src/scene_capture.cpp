#include "scene_capture.hpp"

#include "device_accessors.hpp"

namespace clmarshal::cli {
namespace {

using gltf::Point;
using util::fail;

/// The matrix's first three columns, and another translation.
mat4 in_floats(const gltf::Matrix& matrix, const Point& translation) {
    mat4 narrowed = mat4::identity();
    for (std::size_t row = 0; row < 3; ++row) {
        for (std::size_t column = 0; column < 3; ++column)
            narrowed[column][row] = static_cast<float>(matrix[column][row]);
        narrowed[3][row] = static_cast<float>(translation[row]);
    }
    return narrowed;
}

/// A skin's joints for positions that are measured from `pivot`, and that are then to be measured from
/// `origin`.
std::vector<mat4> palette(const gltf::Skin& skin, const Point& pivot, const Point& origin) {
    std::vector<mat4> joints;
    for (const gltf::Matrix& joint : skin.joints) {
        const Point place = gltf::moved(joint, pivot);
        joints.push_back(
            in_floats(joint, {place[0] - origin[0], place[1] - origin[1], place[2] - origin[2]}));
    }
    return joints;
}

class SceneCapture {
public:
    SceneCapture(cl::CommandQueue queue, const gltf::Scene& scene,
                 std::function<void(std::span<const Piece>)> consume)
        : queue_(std::move(queue)),
          buffers_(scene.buffers()),
          accessors_(queue_, buffers_),
          batch_(queue_, Stream<Triangle>(queue_, std::min(scene.triangles(), batch_triangles))),
          consume_(std::move(consume)) {}

    void add(const gltf::Placement& placement, const gltf::Primitive& primitive, const gltf::Matrix& world) {
        const Point& pivot = primitive.pivot;
        Pending next{.primitive = &primitive,
                     .skin = placement.skin,
                     .origin = pivot,
                     .vertices = accessors_.stream(*primitive.positions)};
        if (primitive.indices != nullptr) next.indices = accessors_.stream(*primitive.indices);
        next.capture = &capture_for(*primitive.positions);
        Draw draw{.world = in_floats(world, {}),
                  .topology = primitive.topology,
                  .material = primitive.material,
                  .pivot = {static_cast<float>(pivot[0]), static_cast<float>(pivot[1]),
                            static_cast<float>(pivot[2])}};
        if (!primitive.influences.empty() || (!primitive.targets.empty() && !placement.weights().empty()))
            pose(placement, next, draw);
        next.origin = gltf::moved(world, next.origin);

        for (; draw.first_triangle < primitive.triangles; draw.first_triangle += draw.triangles) {
            draw.triangles = std::min(primitive.triangles - draw.first_triangle, batch_.capacity() - used_);
            const Pending& pending = pending_.emplace_back(next);
            draw.vertices = &pending.vertices;
            draw.indices = primitive.indices != nullptr ? &pending.indices : nullptr;
            draws_.push_back(draw);
            used_ += draw.triangles;
            if (used_ == batch_.capacity() || draws_.size() == batch_draws ||
                posed_bytes_ > batch_posed_bytes)
                flush();
        }
    }

    void flush() {
        for (std::size_t first = 0, end = 0, position = 0; first < draws_.size(); first = end) {
            const std::size_t start = position;
            for (; end < draws_.size() && pending_[end].capture == pending_[first].capture; ++end)
                position += draws_[end].triangles;
            pending_[first].capture->write_all(queue_, std::span(draws_).subspan(first, end - first), batch_,
                                               start);
        }
        if (batch_.count(queue_).rejected != 0) blame();
        const Mapped<Triangle> mapped = batch_.stream().slice(0, used_).map(queue_, MapMode::read);
        std::span<const Triangle> rest = mapped;
        std::vector<Piece> pieces;
        for (std::size_t k = 0; k < draws_.size(); rest = rest.subspan(draws_[k++].triangles))
            pieces.push_back({pending_[k].primitive, pending_[k].origin, rest.first(draws_[k].triangles)});
        consume_(pieces);
        draws_.clear();
        pending_.clear();
        used_ = posed_bytes_ = 0;
    }

private:
    static constexpr std::size_t batch_triangles = std::size_t{1} << 18U;  // 10 MB, which stays in cache
    static constexpr std::size_t batch_draws = 4096;                       // bounds the driver's queue
    static constexpr std::size_t batch_posed_bytes = std::size_t{64} << 20U;

    /// What goes with a draw until its batch is done.
    struct Pending {
        const gltf::Primitive* primitive;
        const gltf::Skin* skin;
        Point origin;
        DynamicStream vertices;
        DynamicStream indices = vertices;  // copying is quicker than making an empty one
        const Capture* capture = nullptr;
    };

    const Capture& capture_for(const gltf::Accessor& positions) {
        const std::pair<std::string_view, std::size_t> key{positions.format->name, positions.alignment};
        const auto known = captures_.find(key);
        return known != captures_.end()
                   ? known->second
                   : captures_.try_emplace(key, queue_.getInfo<CL_QUEUE_CONTEXT>(), positions.layout())
                         .first->second;
    }

    /// Replaces the vertices with posed ones, once for all the batches that the primitive takes.
    void pose(const gltf::Placement& placement, Pending& pending, Draw& draw) {
        const gltf::Primitive& primitive = *pending.primitive;
        std::deque<DynamicStream> streams;
        const auto field = [&](const gltf::Accessor* accessor) {
            return VertexField{&streams.emplace_back(accessors_.stream(*accessor))};
        };
        Draw posing = draw;
        posing.vertices = &pending.vertices;
        for (const auto& [target, weight] : placement.weights()) {
            if (target < primitive.targets.size() && primitive.targets[target] != nullptr)
                posing.morphs.push_back({field(primitive.targets[target]), weight});
        }
        std::vector<mat4> joints;
        if (!primitive.influences.empty()) {
            pending.origin = gltf::skinned_pivot(buffers_, primitive, *placement.skin);
            posing.joints = joints = palette(*placement.skin, primitive.pivot, pending.origin);
            for (const gltf::InfluenceSet& set : primitive.influences)
                posing.influences.push_back({field(set.joints), field(set.weights)});
        }
        pending.vertices = pending.capture->pose(queue_, posing);
        posed_bytes_ += pending.vertices.size_bytes() + posing.joints.size_bytes();
        draw.pivot = {};
    }

    bool rejects(const Capture& capture, const Draw& draw) const {
        batch_.reset(queue_);
        capture.write(queue_, draw, batch_, 0);
        return batch_.count(queue_).rejected != 0;
    }

    /// The count tells only that some draw in the batch is at fault, so they are run again one by one.
    void blame() {
        for (std::size_t k = 0; k < draws_.size(); ++k) {
            const Pending& pending = pending_[k];
            const gltf::Primitive& primitive = *pending.primitive;
            if (!rejects(*pending.capture, draws_[k])) continue;
            const DynamicStream stored = accessors_.stream(*primitive.positions);
            draws_[k].vertices = &stored;
            if (!rejects(*pending.capture, draws_[k]))
                gltf::blame_influences(buffers_, primitive, *pending.skin);
            fail("$0: $1 has an index out of range for the $2 vertices of $3.", primitive.name,
                 primitive.indices->name(), stored.size(), primitive.positions->name());
        }
    }

    cl::CommandQueue queue_;
    const gltf::Buffers& buffers_;
    DeviceAccessors accessors_;
    Appender<Triangle> batch_;
    std::function<void(std::span<const Piece>)> consume_;
    std::map<std::pair<std::string_view, std::size_t>, Capture> captures_;
    std::vector<Draw> draws_;
    std::deque<Pending> pending_;  ///< one for each draw, which points into it
    std::size_t used_ = 0;
    std::size_t posed_bytes_ = 0;
};

}  // namespace

void capture_scene(const cl::CommandQueue& queue, const gltf::Scene& scene,
                   const std::function<void(std::span<const Piece>)>& consume) {
    SceneCapture capture(queue, scene, consume);
    scene.for_each_draw([&](const gltf::Placement& placement, const gltf::Primitive& primitive,
                            const gltf::Matrix& world) { capture.add(placement, primitive, world); });
    capture.flush();
}

}  // namespace clmarshal::cli
