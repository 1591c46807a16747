// Conversion between layouts on the host: repack, quantize, interleave and de-interleave.
//
// A conversion is a list of steps, each of which handles one stretch of bytes in a block of records. Blocks
// are small enough to stay in the first-level cache from one step to the next.
#pragma once

#include "../reflect/layout_of.hpp"
#include "conversion_plan.hpp"
#include "simd.hpp"

namespace clmarshal {
namespace detail {

/// The same bytes of successive records.
template <class Byte>
struct Strided {
    Byte* at;
    std::size_t stride;
};

/// Copies `Width` to 2 x `Width` bytes of each record, as two moves that may overlap.
template <std::size_t Width>
void copy_short(Strided<const std::byte> from, Strided<std::byte> to, std::size_t bytes, std::size_t count) {
    const std::size_t last = bytes - Width;
    if (last == 0) {
#pragma GCC unroll 4
        for (std::size_t r = 0; r < count; ++r)
            std::memcpy(to.at + r * to.stride, from.at + r * from.stride, Width);
        return;
    }
#pragma GCC unroll 4
    for (std::size_t r = 0; r < count; ++r) {
        std::memcpy(to.at + r * to.stride, from.at + r * from.stride, Width);
        std::memcpy(to.at + r * to.stride + last, from.at + r * from.stride + last, Width);
    }
}

inline void copy_strided(Strided<const std::byte> from, Strided<std::byte> to, std::size_t bytes,
                         std::size_t count) {
    if (from.stride == bytes && to.stride == bytes) {
        std::memcpy(to.at, from.at, bytes * count);
    } else if (bytes >= 64) {
        for (std::size_t r = 0; r < count; ++r)
            std::memcpy(to.at + r * to.stride, from.at + r * from.stride, bytes);
    } else {
        constexpr std::array by_width{copy_short<1>, copy_short<2>,  copy_short<4>,
                                      copy_short<8>, copy_short<16>, copy_short<32>};
        by_width[static_cast<std::size_t>(std::countr_zero(std::bit_floor(bytes)))](from, to, bytes, count);
    }
}

/// A format as a run of units that turn into floats: its components, or its one packed word.
struct FloatCodec {
    Format unit;
    Format floats;
    WideKernels wide;

    /// Nothing if the format has no faster way than transcode().
    static std::optional<FloatCodec> of(Format format) {
        const bool split = format->plain() && format->encoding != Encoding::octahedral;
        const Format unit = split ? Format(format->name.substr(0, format->name.find('x', 3))) : format;
        const FloatCodec codec{unit, scalar_format(Scalar::f32, unit->components), wide_kernels(unit)};
        return codec.is_float() || codec.wide.decode != nullptr ? std::optional(codec) : std::nullopt;
    }

    bool is_float() const { return unit == floats; }

    void decode(const std::byte* from, std::byte* to, std::size_t values) const {
        run(wide.decode, unit, from, floats, to, values);
    }
    void encode(const std::byte* from, std::byte* to, std::size_t values) const {
        run(wide.encode, floats, from, unit, to, values);
    }

private:
    void run(WideKernel kernel, Format in, const std::byte* from, Format out, std::byte* to,
             std::size_t values) const {
        const std::size_t count = values / unit->components;
        for (std::size_t k = kernel(from, to, count); k < count; ++k)
            transcode(in, from + k * in->size, out, to + k * out->size);
    }
};

struct ConversionStep {
    enum class Kind : std::uint8_t { copy, fill, floats, general };
    struct Side {
        std::size_t stream = 0;
        std::size_t offset = 0;
        std::size_t bytes = 0;
        std::size_t values = 0;  ///< components
        Format format;
        std::optional<FloatCodec> codec;
    };

    /// The most components that a `floats` step holds at once.
    static constexpr std::size_t scratch_values = 2048;

    Kind kind = Kind::general;
    Side from;
    Side to;
    std::vector<std::byte> constant;

    /// Takes over `next` if it carries on where this step ends.
    bool absorb(const ConversionStep& next) {
        const auto continues = [](const Side& a, const Side& b) {
            return a.stream == b.stream && a.offset + a.bytes == b.offset;
        };
        if (kind != next.kind || !continues(from, next.from) || !continues(to, next.to)) return false;
        const bool same_codecs = kind == Kind::floats && from.codec->unit == next.from.codec->unit &&
                                 to.codec->unit == next.to.codec->unit && from.values == to.values &&
                                 next.from.values == next.to.values &&
                                 to.values + next.to.values <= scratch_values;
        if (kind != Kind::copy && !same_codecs) return false;
        from.bytes += next.from.bytes;
        from.values += next.from.values;
        to.bytes += next.to.bytes;
        to.values += next.to.values;
        return true;
    }

    bool needs_no_scratch(std::size_t from_stride, std::size_t to_stride) const {
        return kind != Kind::floats ||
               (from.bytes == from_stride && to.bytes == to_stride && from.values == to.values &&
                (from.codec->is_float() || to.codec->is_float()));
    }

    void run(Strided<const std::byte> in, Strided<std::byte> out, std::size_t count) const {
        switch (kind) {
            case Kind::copy: copy_strided(in, out, to.bytes, count); break;
            case Kind::fill: copy_strided({constant.data(), 0}, out, to.bytes, count); break;
            case Kind::floats: run_floats(in, out, count); break;
            case Kind::general:
                for (std::size_t r = 0; r < count; ++r)
                    transcode(from.format, in.at + r * in.stride, to.format, out.at + r * out.stride);
        }
    }

private:
    /// Gather, decode, add or drop components, encode, scatter. Stages with nothing to do are left out, and
    /// the last one writes straight to the destination.
    void run_floats(Strided<const std::byte> in, Strided<std::byte> out, std::size_t count) const {
        alignas(64) std::byte scratch[2][sizeof(float) * scratch_values];
        std::size_t turn = 0;
        const auto next = [&](std::size_t bytes, bool last) {
            return Strided<std::byte>{last && out.stride == bytes ? out.at : scratch[turn++ % 2], bytes};
        };
        const auto gather = [&](std::size_t bytes) {
            if (in.stride == bytes) return;
            const Strided<std::byte> dense = next(bytes, false);
            copy_strided(in, dense, bytes, count);
            in = {dense.at, bytes};
        };
        const bool encodes = !to.codec->is_float();
        const bool resizes = from.values != to.values;
        if (!from.codec->is_float()) {
            gather(from.bytes);
            const Strided<std::byte> floats = next(sizeof(float) * from.values, !encodes && !resizes);
            from.codec->decode(in.at, floats.at, count * from.values);
            in = {floats.at, floats.stride};
        }
        if (to.values > from.values) {
            static constexpr std::array<float, 4> missing{0, 0, 0, 1};
            const Strided<std::byte> wider = next(sizeof(float) * to.values, !encodes);
            copy_strided(in, wider, sizeof(float) * from.values, count);
            for (std::size_t c = from.values; c < to.values; ++c) {
                copy_short<sizeof(float)>({reinterpret_cast<const std::byte*>(&missing[c]), 0},
                                          {wider.at + sizeof(float) * c, wider.stride}, sizeof(float), count);
            }
            in = {wider.at, wider.stride};
        }
        if (encodes) {
            gather(sizeof(float) * to.values);
            const Strided<std::byte> codes = next(to.bytes, true);
            to.codec->encode(in.at, codes.at, count * to.values);
            in = {codes.at, codes.stride};
        }
        if (in.at != out.at) copy_strided(in, out, to.bytes, count);
    }
};

inline std::vector<ConversionStep> conversion_steps(const std::vector<Move>& moves) {
    using Kind = ConversionStep::Kind;
    const auto side = [](const Located& located) {
        const Format format = located.member.format();
        return ConversionStep::Side{located.stream,     0,      format->size,
                                    format->components, format, FloatCodec::of(format)};
    };
    std::vector<ConversionStep> steps;
    for (const Move& move : moves) {
        ConversionStep step{Kind::fill, {}, side(move.to), move.constant};
        if (move.from) {
            step.from = side(*move.from);
            step.kind = step.from.format == step.to.format ? Kind::copy
                        : step.from.codec && step.to.codec ? Kind::floats
                                                           : Kind::general;
        }
        for (std::size_t e = 0, count = move.to.member.element_count(); e < count; ++e) {
            step.to.offset = move.to.member.element_offset(e);
            if (move.from) step.from.offset = move.from->member.element_offset(e);
            if (steps.empty() || !steps.back().absorb(step)) steps.push_back(step);
        }
    }
    return steps;
}

}  // namespace detail

/// Moves records between layouts by field name. Fields of one format are copied bit for bit, and others are
/// decoded and encoded again. Bytes that belong to no destination field are left alone. Any thread may call
/// it.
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
