// Host to device. A driver copies ordinary memory to a pinned buffer on one thread, and that copy is several
// times slower than the bus, so large uploads to a GPU do it themselves, on several threads.
#pragma once

#include <atomic>
#include <cstring>
#include <memory>
#include <mutex>
#include <thread>

#include "../device/device.hpp"

namespace clmarshal::detail {

class Uploader {
public:
    /// The streams of a context share one, and its pinned memory goes with the last of them.
    static std::shared_ptr<Uploader> of(cl_context context) {
        static std::mutex mutex;
        static std::vector<std::weak_ptr<Uploader>> known;
        const std::lock_guard lock(mutex);
        std::weak_ptr<Uploader>* vacant = nullptr;
        for (std::weak_ptr<Uploader>& entry : known) {
            std::shared_ptr<Uploader> live = entry.lock();
            if (live && live->context_() == context) return live;
            if (!live) vacant = &entry;
        }
        auto fresh = std::make_shared<Uploader>(context);
        (vacant != nullptr ? *vacant : known.emplace_back()) = fresh;
        return fresh;
    }

    explicit Uploader(cl_context context) : context_(context, true), traits_(common_traits(context)) {}
    Uploader(const Uploader&) = delete;
    Uploader& operator=(const Uploader&) = delete;
    ~Uploader() {
        if (pinned_memory_ == nullptr) return;
        clEnqueueUnmapMemObject(queue_(), pinned_(), pinned_memory_, 0, nullptr, nullptr);
        clFinish(queue_());
    }

    const DeviceTraits& traits() const { return traits_; }

    /// Returns when the bytes have been written.
    void write(cl_command_queue queue, cl_mem buffer, std::size_t offset, std::span<const std::byte> bytes) {
        if (bytes.empty()) return;
        // Pinning takes milliseconds, which only a long upload or a later one pays back.
        if (prefers_staging(traits_) && bytes.size() >= 4 * chunk &&
            (bytes_seen_ += bytes.size()) >= 64 * chunk) {
            write_through_pinned(queue, buffer, offset, bytes);
        } else {
            // A blocking write promises only that `bytes` is free again, not that other queues see them.
            cl_event written = nullptr;
            check(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, offset, bytes.size(), bytes.data(), 0, nullptr,
                                       &written),
                  "Writing a buffer");
            wait_for(written, "Writing a buffer");
        }
    }

private:
    static constexpr std::size_t chunk = std::size_t{1} << 20U;
    static constexpr std::size_t slots_per_thread = 2;  // one fills while the other is sent

    void pin() {
        const std::size_t bytes = threads_ * slots_per_thread * chunk;
        queue_ = make_queue(context_(), devices_of(context_()).front());
        pinned_ = make_buffer(context_(), bytes, CL_MEM_ALLOC_HOST_PTR);
        cl_int status = CL_SUCCESS;
        pinned_memory_ = static_cast<std::byte*>(clEnqueueMapBuffer(
            queue_(), pinned_(), CL_TRUE, CL_MAP_WRITE, 0, bytes, 0, nullptr, nullptr, &status));
        check(status, "Pinning host memory");
    }

    void write_through_pinned(cl_command_queue queue, cl_mem buffer, std::size_t offset,
                              std::span<const std::byte> bytes) {
        const std::lock_guard lock(mutex_);
        if (pinned_memory_ == nullptr) pin();
        std::atomic<std::size_t> next = 0;
        std::atomic<cl_int> failure = CL_SUCCESS;
        const auto note = [&](cl_int status) {
            if (status != CL_SUCCESS) failure = status;
        };
        const auto send = [&](std::size_t thread) {
            std::array<cl_event, slots_per_thread> sent{};
            const auto settle = [&](cl_event& event) {
                if (event == nullptr) return;
                note(clWaitForEvents(1, &event));
                clReleaseEvent(std::exchange(event, nullptr));
            };
            for (std::size_t turn = 0, at = 0; (at = next.fetch_add(chunk)) < bytes.size();
                 turn = (turn + 1) % slots_per_thread) {
                const std::size_t size = std::min(chunk, bytes.size() - at);
                std::byte* slot = pinned_memory_ + (thread * slots_per_thread + turn) * chunk;
                settle(sent[turn]);
                std::memcpy(slot, &bytes[at], size);
                note(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, offset + at, size, slot, 0, nullptr,
                                          &sent[turn]));
                note(clFlush(queue));
            }
            for (cl_event& event : sent) settle(event);
        };
        {
            std::vector<std::jthread> helpers;
            for (std::size_t t = 1; t < std::min(threads_, bytes.size() / chunk / 2); ++t)
                helpers.emplace_back(send, t);
            send(0);
        }
        check(failure, "Writing a buffer");
    }

    cl::Context context_;
    DeviceTraits traits_;
    std::size_t threads_ = std::clamp(std::thread::hardware_concurrency(), 1U, 8U);
    std::atomic<std::size_t> bytes_seen_ = 0;
    std::mutex mutex_;
    cl::CommandQueue queue_;
    cl::Buffer pinned_;
    std::byte* pinned_memory_ = nullptr;
};

}  // namespace clmarshal::detail
