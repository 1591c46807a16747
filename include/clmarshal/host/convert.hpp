// Conversion between layouts on the host: repack, quantize, interleave and de-interleave.
//
// Records go in blocks that are small enough to stay in the first-level cache from one step to the next.
#pragma once

#include "../reflect/layout_of.hpp"
#include "conversion_steps.hpp"

namespace clmarshal {

/// Moves records between layouts by field name. Fields of one format are copied bit for bit, and others are
/// decoded and encoded again. Bytes of no destination field are left alone. Any thread may call it.
class Converter {
public:
    Converter(std::vector<Layout> from, std::vector<Layout> to, const Defaults& defaults = {})
        : from_(std::move(from)),
          to_(std::move(to)),
          steps_(detail::conversion_steps(detail::plan_conversion(from_, to_, defaults))) {
        const detail::ConversionStep& only = steps_.front();
        single_pass_ = steps_.size() == 1 &&
                       only.needs_no_scratch(from_[only.from.stream].stride, to_[only.to.stream].stride);
        if (single_pass_) {
            block_ = SIZE_MAX / 2;
            return;
        }
        for (const auto* side : {&from_, &to_}) {
            for (const Layout& layout : *side)
                block_ =
                    std::min(block_, std::max<std::size_t>(1, std::bit_floor(block_bytes / layout.stride)));
        }
        for (const detail::ConversionStep& step : steps_) {
            if (step.kind != detail::ConversionStep::Kind::floats) continue;
            block_ = std::min(block_, std::bit_floor(detail::ConversionStep::scratch_values /
                                                     std::max(step.from.values, step.to.values)));
        }
    }

    Converter(const Layout& from, const Layout& to, const Defaults& defaults = {})
        : Converter(std::vector{from}, std::vector{to}, defaults) {}

    void operator()(std::span<const std::byte> from, std::span<std::byte> to) const {
        run({&from, 1}, {&to, 1});
    }

    /// One span for each layout, all with the same number of records.
    void operator()(const std::vector<std::span<const std::byte>>& from,
                    const std::vector<std::span<std::byte>>& to) const {
        run(from, to);
    }

private:
    static constexpr std::size_t block_bytes = 2048;

    void run(std::span<const std::span<const std::byte>> from,
             std::span<const std::span<std::byte>> to) const {
        const std::size_t count = check(from, to);
        for (std::size_t first = 0; first < count; first += block_) {
            if (!single_pass_) {
                for (std::size_t s = 0; s < from.size(); ++s)
                    prefetch(from[s], from_[s].stride, first + block_);
                for (std::size_t s = 0; s < to.size(); ++s) prefetch(to[s], to_[s].stride, first + block_);
            }
            for (const detail::ConversionStep& step : steps_) {
                const std::size_t in = from_[step.from.stream].stride;
                const std::size_t out = to_[step.to.stream].stride;
                step.run({from[step.from.stream].data() + first * in + step.from.offset, in},
                         {to[step.to.stream].data() + first * out + step.to.offset, out},
                         std::min(block_, count - first));
            }
        }
    }

    /// Only a block's first step would touch new memory, and the bus would idle during the others.
    void prefetch(std::span<const std::byte> bytes, std::size_t stride, std::size_t first) const {
        const std::size_t end =
            std::min(bytes.size(), first * stride + std::min(block_ * stride, block_bytes));
        for (std::size_t at = first * stride; at < end; at += 64) __builtin_prefetch(&bytes[at]);
    }

    std::size_t check(std::span<const std::span<const std::byte>> from,
                      std::span<const std::span<std::byte>> to) const {
        using detail::fail;
        if (from.size() != from_.size() || to.size() != to_.size()) {
            fail("$0 source and $1 destination spans are needed, but $2 and $3 are given.", from_.size(),
                 to_.size(), from.size(), to.size());
        }
        const std::size_t count = from_[0].whole_records_in(from[0].size());
        const auto require_length = [&](const Layout& layout, std::size_t bytes) {
            if (layout.whole_records_in(bytes) == count) return;
            fail("The spans differ in length: $0 $1 records and $2 $3 records.", count, from_[0].name,
                 layout.records_in(bytes), layout.name);
        };
        for (std::size_t t = 0; t < to.size(); ++t) require_length(to_[t], to[t].size());
        for (std::size_t f = 0; f < from.size(); ++f) {
            require_length(from_[f], from[f].size());
            for (std::size_t t = 0; t < to.size(); ++t) {
                if (detail::spans_overlap(from[f], to[t]))
                    fail("The $0 destination overlaps the $1 source. Use other memory.", to_[t].name,
                         from_[f].name);
            }
        }
        return count;
    }

    std::vector<Layout> from_;
    std::vector<Layout> to_;
    std::vector<detail::ConversionStep> steps_;
    std::size_t block_ = block_bytes;
    bool single_pass_ = false;
};

/// The records of `bytes` in another layout, with zeros for padding.
inline std::vector<std::byte> convert(const Layout& from, std::span<const std::byte> bytes, const Layout& to,
                                      const Defaults& defaults = {}) {
    const Converter converter(from, to, defaults);
    std::vector<std::byte> result(from.whole_records_in(bytes.size()) * to.stride);
    converter(bytes, result);
    return result;
}

/// From one C++ type to another: `std::vector<Small> small = convert<Small>(vertices);`
template <class To, class Range>
std::vector<To> convert(const Range& records, const Defaults& defaults = {}) {
    const std::span source(records);
    std::vector<To> result = detail::blank_records<To>(source.size());
    Converter(layout_of<typename decltype(source)::value_type>(), layout_of<To>(), defaults)(
        std::as_bytes(source), std::as_writable_bytes(std::span(result)));
    return result;
}

}  // namespace clmarshal
