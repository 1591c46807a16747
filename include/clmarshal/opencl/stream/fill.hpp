// Filling part of a buffer with copies of one record.
#pragma once

#include <cstring>
#include <numeric>

#include "../device/api.hpp"

namespace clmarshal::detail {

inline void enqueue_copy(cl_command_queue queue, cl_mem from, std::size_t from_offset, cl_mem to,
                         std::size_t to_offset, std::size_t bytes) {
    if (bytes != 0)
        check(clEnqueueCopyBuffer(queue, from, to, from_offset, to_offset, bytes, 0, nullptr, nullptr),
              "Copying a stream");
}

/// Drivers fill only with patterns of some sizes. NVIDIA's is slow with one longer than a word, and faults
/// past 2 GiB with a shorter one. So a record that is no repeated word is sent once, and doubled on the
/// device.
inline void enqueue_fill(cl_command_queue queue, cl_mem buffer, std::size_t offset, std::size_t bytes,
                         std::span<const std::byte> record) {
    std::array<std::byte, 4> word{};
    bool repeats = offset % word.size() == 0;
    for (std::size_t k = 0; k < word.size() + record.size(); ++k) {
        if (k < word.size()) word[k] = record[k % record.size()];
        repeats = repeats && word[k % word.size()] == record[k % record.size()];
    }
    std::size_t done = 0;
    if (repeats) {
        constexpr std::size_t longest_fill = std::size_t{1} << 30U;
        for (std::size_t now = 0; (now = std::min(longest_fill, (bytes - done) / 4 * 4)) != 0; done += now) {
            check(clEnqueueFillBuffer(queue, buffer, word.data(), word.size(), offset + done, now, 0, nullptr,
                                      nullptr),
                  text("Filling $0 bytes", bytes));
        }
    }
    if (done == bytes) return;

    // Copies are quickest between addresses that are a multiple of 256 bytes apart.
    const std::size_t step =
        record.size() <= 4096 ? std::lcm(record.size(), std::size_t{256}) : record.size();
    std::vector<std::byte> first(std::min(bytes - done, round_up(std::size_t{64} << 10U, step)));
    for (std::size_t k = 0; k < first.size(); ++k)
        first[k] = k < record.size() ? record[(done + k) % record.size()] : first[k - record.size()];
    enqueue_copy(queue, copy_to_buffer(context_of(queue), first)(), 0, buffer, offset + done, first.size());
    // A source of up to this many bytes stays in a device's cache.
    const std::size_t longest_copy = round_up(std::size_t{16} << 20U, step);
    done += first.size();
    for (std::size_t now = 0; (now = std::min({done, bytes - done, longest_copy})) != 0; done += now)
        enqueue_copy(queue, buffer, offset, buffer, offset + done, now);
}

}  // namespace clmarshal::detail
