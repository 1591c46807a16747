// A conversion on the host is a list of steps, each of which handles one stretch of bytes in a block of
// records.
#pragma once

#include "conversion_plan.hpp"
#include "simd.hpp"

namespace clmarshal::detail {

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
        const Format unit = component_format(format);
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
    enum class Kind : std::uint8_t { copy, fill, fill_bits, floats, general };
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
            case Kind::fill_bits:
                for (std::size_t r = 0; r < count; ++r)
                    transcode(to.format, constant.data(), to.format, out.at + r * out.stride);
                break;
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
        ConversionStep step{splits_bytes(move.to.member.format()) ? Kind::fill_bits : Kind::fill,
                            {},
                            side(move.to),
                            move.constant};
        if (move.from) {
            step.from = side(*move.from);
            step.kind = step.from.format == step.to.format && !splits_bytes(step.to.format) ? Kind::copy
                        : step.from.codec && step.to.codec                                  ? Kind::floats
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

}  // namespace clmarshal::detail
