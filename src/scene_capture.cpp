#include "scene_capture.hpp"

#include <cmath>

namespace clmarshal::cli {
namespace {

using detail::fail;
using gltf::Use;

constexpr const char* put_sparse_source =
#include "put_sparse.inc"
    ;

/// The document's accessors as streams over its buffers, which reach the device as they lie in the file.
class DeviceAccessors {
public:
    DeviceAccessors(cl::Context context, cl::CommandQueue queue, const gltf::Document& document,
                    const gltf::Scene& scene)
        : context_(std::move(context)),
          queue_(std::move(queue)),
          document_(document),
          scene_(scene),
          gpu_(detail::common_traits(context_()).gpu) {}

    const DynamicStream& stream(std::size_t index, Use use) {
        const auto known = streams_.find({index, use});
        if (known != streams_.end()) return known->second;
        const gltf::Accessor& accessor = scene_.accessors.at({index, use});
        return streams_
            .emplace(std::pair{index, use}, accessor.in_place()
                                                ? DynamicStream::over(buffer(*accessor.data), accessor.layout,
                                                                      accessor.data->offset, accessor.count)
                                                : patched(accessor))
            .first->second;
    }

private:
    cl_mem buffer(const gltf::Range& range) {
        auto known = buffers_.find(range.buffer);
        if (known == buffers_.end()) {
            const std::span<std::byte> bytes = document_.buffers()[range.buffer];
            const Layout& layout = layout_of<std::byte>();
            known = buffers_
                        .emplace(range.buffer, gpu_ ? DynamicStream(queue_, layout, bytes)
                                                    : DynamicStream::borrow(queue_, layout, bytes))
                        .first;
        }
        return known->second.buffer()();
    }

    DynamicStream patched(const gltf::Accessor& accessor) {
        DynamicStream copy(queue_, accessor.layout, accessor.count);
        if (accessor.data) {
            detail::check(
                clEnqueueCopyBuffer(queue_(), buffer(*accessor.data), copy.buffer()(), accessor.data->offset,
                                    0, accessor.data->size, 0, nullptr, nullptr),
                "Copying an accessor");
        }
        if (!accessor.sparse) return copy;
        const gltf::Sparse& sparse = *accessor.sparse;
        if (put_sparse_() == nullptr)
            put_sparse_ =
                detail::make_kernel(detail::compile(context_(), put_sparse_source, ""), "put_sparse");
        constexpr std::size_t group = 32;
        detail::Launch(put_sparse_)
            .buffer(buffer(sparse.indices))
            .u64(sparse.indices.offset)
            .u32(sparse.index_size)
            .buffer(buffer(sparse.values))
            .u64(sparse.values.offset)
            .u32(accessor.format()->size)
            .buffer(copy.buffer()())
            .u32(accessor.layout.stride)
            .u64(sparse.count)
            .enqueue(queue_(), detail::divide_up(sparse.count, group), group);
        return copy;
    }

    cl::Context context_;
    cl::CommandQueue queue_;
    const gltf::Document& document_;
    const gltf::Scene& scene_;
    bool gpu_;
    std::map<std::size_t, DynamicStream> buffers_;
    std::map<std::pair<std::size_t, Use>, DynamicStream> streams_;
    cl::Kernel put_sparse_;
};

class SceneCapture {
public:
    SceneCapture(const cl::Device& device, const gltf::Document& document, const gltf::Scene& scene,
                 std::function<void(std::span<const Triangle>)> consume)
        : context_(detail::make_context(device())),
          queue_(detail::make_queue(context_(), device())),
          accessors_(context_, queue_, document, scene),
          batch_(queue_, Stream<Triangle>(queue_, std::min(scene.triangles, batch_triangles))),
          consume_(std::move(consume)) {}

    void add(const gltf::Primitive& primitive, const gltf::Matrix& world) {
        Draw draw{
            .indices = primitive.indices ? &accessors_.stream(*primitive.indices, Use::indices) : nullptr,
            .vertices = &accessors_.stream(primitive.positions, Use::attribute),
            .topology = primitive.mode == gltf::Mode::strip ? Topology::strip
                        : primitive.mode == gltf::Mode::fan ? Topology::fan
                                                            : Topology::list,
            .material = primitive.material};
        for (std::size_t at = 0; at < world.size(); ++at)
            draw.world[at / 4][at % 4] = static_cast<float>(world[at]);
        for (; draw.first_triangle < primitive.triangles; draw.first_triangle += draw.triangles) {
            draw.triangles = std::min(primitive.triangles - draw.first_triangle, batch_.capacity() - used_);
            pending_.push_back({&primitive, draw, used_});
            enqueue(pending_.back());
            used_ += draw.triangles;
            if (used_ == batch_.capacity() || pending_.size() == batch_draws) flush();
        }
    }

    void flush() {
        if (batch_.count(queue_).rejected != 0) blame_bad_index();
        const Mapped<Triangle> triangles = batch_.stream().slice(0, used_).map(queue_, MapMode::read);
        check_finite(triangles);
        consume_(triangles);
        pending_.clear();
        used_ = 0;
    }

private:
    static constexpr std::size_t batch_triangles = std::size_t{1} << 18U;  // 10 MB, which stays in cache
    static constexpr std::size_t batch_draws = 4096;                       // bounds the driver's queue

    struct Pending {
        const gltf::Primitive* primitive;
        Draw draw;
        std::size_t position;
    };

    void enqueue(const Pending& pending) {
        const Layout& layout = pending.draw.vertices->layout();
        captures_.try_emplace({layout.name, layout.alignment}, context_, layout)
            .first->second.write(queue_, pending.draw, batch_, pending.position);
    }

    /// The count tells only that some draw in the batch is at fault, so they are run again one by one.
    void blame_bad_index() {
        for (const Pending& pending : pending_) {
            batch_.reset(queue_);
            enqueue(pending);
            if (batch_.count(queue_).rejected == 0) continue;
            fail("$0: accessors[$1] has an index out of range for the $2 vertices of accessors[$3].",
                 pending.primitive->name, pending.primitive->indices.value(), pending.draw.vertices->size(),
                 pending.primitive->positions);
        }
    }

    void check_finite(std::span<const Triangle> triangles) const {
        for (const Pending& pending : pending_) {
            bool finite = true;
            for (const Triangle& triangle : triangles.subspan(pending.position, pending.draw.triangles)) {
                const auto words = std::bit_cast<std::array<std::uint32_t, 10>>(triangle);
                for (std::size_t k = 0; k < 9; ++k)
                    finite &= (words[k] & detail::float_infinity) != detail::float_infinity;
            }
            if (!finite)
                fail(
                    "$0: a position in accessors[$1] is infinite or NaN, or becomes so under its node's "
                    "transform.",
                    pending.primitive->name, pending.primitive->positions);
        }
    }

    cl::Context context_;
    cl::CommandQueue queue_;
    DeviceAccessors accessors_;
    Appender<Triangle> batch_;
    std::function<void(std::span<const Triangle>)> consume_;
    std::map<std::pair<std::string, std::size_t>, Capture> captures_;
    std::vector<Pending> pending_;
    std::size_t used_ = 0;
};

}  // namespace

void capture_scene(const cl::Device& device, const gltf::Document& document, const gltf::Scene& scene,
                   const std::function<void(std::span<const Triangle>)>& consume) {
    SceneCapture capture(device, document, scene, consume);
    gltf::for_each_draw(document, scene, [&](const gltf::Primitive& primitive, const gltf::Matrix& world) {
        capture.add(primitive, world);
    });
    capture.flush();
}

}  // namespace clmarshal::cli
