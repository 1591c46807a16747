// Memory for structs as the device lays them out, which the host never reads or writes. The size of an
// element comes from the kernel's parameter, so it cannot be got wrong.
#pragma once

#include <mutex>

#include "../stream/stream.hpp"

namespace clmarshal {

/// An argument for a `local T*` parameter: room for `count` of T in each work-group.
struct LocalRoom {
    std::size_t count;
};
inline LocalRoom local_room(std::size_t count) { return {count}; }

/// An argument for a `global T*` parameter, such as `global Vertex_decoded*`: room for `count` of T, which
/// keeps its contents from kernel to kernel. It is allocated and zeroed when first given to one. Copies share
/// it.
class Scratch {
public:
    Scratch(QueueRef queue, std::size_t count) : shared_(std::make_shared<Shared>()) {
        shared_->queue = queue.retain();
        shared_->count = count;
    }

    std::size_t size() const { return shared_->count; }

    /// The memory, as elements of `element_size` bytes unless it has been allocated for others before.
    const DynamicStream& allocate(std::size_t element_size) const {
        const std::lock_guard lock(shared_->mutex);
        if (shared_->elements.context() == nullptr) {
            const Layout element{"Scratch", element_size, 1, {Field{.name = "bytes", .format = "uint8"}}};
            shared_->elements = DynamicStream(shared_->queue, element, shared_->count);
        }
        return shared_->elements;
    }

private:
    struct Shared {
        cl::CommandQueue queue;
        std::size_t count = 0;
        std::mutex mutex;
        DynamicStream elements;
    };
    std::shared_ptr<Shared> shared_;
};

}  // namespace clmarshal
