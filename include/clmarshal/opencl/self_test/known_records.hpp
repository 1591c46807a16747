// The host's side of the self-tests that move many whole records at once.
#pragma once

#include "../../check/probe.hpp"
#include "../stream/dynamic_stream.hpp"
#include "whole_record_probe.hpp"

namespace clmarshal::detail {

/// Tiles are read and written in one way from a multiple of 16, in another from a multiple of 4, and in a
/// third from any byte. These are the byte offsets that show each.
inline constexpr std::array<std::size_t, 3> probe_offsets{0, 4, 1};

/// Records and values of one layout on the device, and the judgement of what a kernel made of them.
class KnownRecords {
public:
    /// `layout` must outlive this. The streams start at `offset`, or the next byte that the layout allows.
    KnownRecords(cl_command_queue queue, const Layout& layout, std::size_t count, std::size_t offset)
        : queue_(queue),
          layout_(layout),
          offset_(round_up(offset, layout.alignment)),
          probe_(layout, {.counters = false, .records = count}) {}

    /// Records for the kernel to read.
    DynamicStream input() const { return guarded(probe_.readable()); }
    /// Room for the kernel to write in.
    DynamicStream output() const { return guarded(Bytes(probe_.readable().size(), Probe::dirt)); }
    /// Lanes for a probe's show() to fill.
    cl::Buffer blank_lanes() const {
        return copy_to_buffer(context_of(queue_), Lanes(probe_.values().size()));
    }
    /// Lanes for a probe's make() to read.
    cl::Buffer given_lanes() const { return copy_to_buffer(context_of(queue_), probe_.values()); }

    const Probe& probe() const { return probe_; }

    /// Judges blank_lanes() after a kernel has shown input() in them. `how` names the route.
    void judge_shown(const cl::Buffer& shown, const std::string& how, Report& report) const {
        Lanes lanes(probe_.values().size());
        read_buffer(queue_, shown, lanes);
        probe_.judge_read(lanes.data(), how, report);
    }

    /// Judges output() after a kernel has stored given_lanes() in it.
    void judge_stored(const DynamicStream& out, const std::string& how, Report& report) const {
        probe_.judge_write(unguarded(out, how, report).data(), how, report);
    }

    /// Judges output() after a kernel has put in it, and counted, those of `offered` that probe_keeps().
    void judge_kept(const DynamicStream& out, std::size_t counted, const Bytes& offered, bool in_order,
                    const std::string& how, Report& report) const {
        const std::size_t stride = layout_.stride;
        const auto record = [&](const Bytes& all, std::size_t k) {
            return std::string(reinterpret_cast<const char*>(&all[k * stride]), stride);
        };
        const Bytes bytes = unguarded(out, how, report);
        std::vector<std::string> expected;
        std::vector<std::string> got;
        for (std::size_t k = 0; k < probe_.records(); ++k) {
            if (probe_keeps(k)) expected.push_back(record(offered, k));
            got.push_back(record(bytes, k));
        }
        const auto kept = static_cast<std::ptrdiff_t>(expected.size());
        if (counted != expected.size())
            return complain(how, text("counted $0 records, where $1 were kept", counted, kept), report);
        expected.resize(got.size(), std::string(stride, static_cast<char>(Probe::dirt)));
        if (!in_order) {
            std::sort(expected.begin(), expected.begin() + kept);
            std::sort(got.begin(), got.begin() + kept);
        }
        if (got != expected) complain(how, "wrote other records than those that were kept", report);
    }

private:
    static constexpr std::size_t guard_bytes = 32;

    DynamicStream guarded(const Bytes& records) const {
        Bytes bytes(offset_ + records.size() + guard_bytes, Probe::dirt);
        std::memcpy(&bytes[offset_], records.data(), records.size());
        return DynamicStream::over(copy_to_buffer(context_of(queue_), bytes), layout_, offset_,
                                   probe_.records());
    }

    Bytes unguarded(const DynamicStream& stream, const std::string& how, Report& report) const {
        Bytes bytes(offset_ + stream.size_bytes() + guard_bytes);
        read_buffer(queue_, stream.underlying_buffer(), bytes);
        std::byte* const first = &bytes[offset_];
        Bytes records(first, first + stream.size_bytes());
        std::fill_n(first, records.size(), Probe::dirt);
        if (bytes != Bytes(bytes.size(), Probe::dirt)) complain(how, "wrote outside its stream", report);
        return records;
    }

    void complain(const std::string& how, const std::string& what, Report& report) const {
        report.failures.push_back({layout_.name, "", text("$0 on $1 $2.", how, quote(report.device), what)});
    }

    cl_command_queue queue_;
    const Layout& layout_;
    std::size_t offset_;
    Probe probe_;
};

}  // namespace clmarshal::detail
