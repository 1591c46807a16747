// What must hold for any layout. Expected bytes come from the reference codec and a walk of its own.
#pragma once

#include "graphics/shader_api.hpp"
#include "support/device.hpp"
#include "support/reference.hpp"

using ValueVisitor = std::function<void(cm::Format, std::size_t)>;

inline void walk_fields(const cm::Layout& layout, const std::vector<std::size_t>& bases,
                        const ValueVisitor& visit) {
    for (const cm::Field& field : layout.fields) {
        std::vector<std::size_t> offsets = bases;
        for (std::size_t& offset : offsets) offset += field.offset;
        for (const cm::Dimension& dimension : field.dimensions) {
            for (const std::size_t outer : std::exchange(offsets, {})) {
                for (std::size_t k = 0; k < dimension.count; ++k)
                    offsets.push_back(outer + k * dimension.stride);
            }
        }
        if (field.record) {
            walk_fields(*field.record, offsets, visit);
        } else {
            for (const std::size_t offset : offsets) visit(field.format, offset);
        }
    }
}

/// Calls visit(format, offset) for every value of the record at `base`, field by field.
inline void walk_values(const cm::Layout& layout, std::size_t base, const ValueVisitor& visit) {
    walk_fields(layout, {base}, visit);
}

/// The self-test judges devices by the host codec. Here the reference judges that, on the same data.
inline void expect_host_agrees_with_reference(const cm::Layout& layout) {
    const cm::detail::Probe probe(layout);
    Bytes written(probe.readable().size(), dirt);
    cm::detail::Lanes read;
    const std::uint32_t* lane = probe.values().data();
    for (std::size_t record = 0; record < probe.records(); ++record) {
        walk_values(layout, record * layout.stride, [&](cm::Format format, std::size_t at) {
            const reference::Codec codec(format->name);
            const reference::Value stored = codec.decode(&probe.readable()[at]);
            reference::Value value{};
            for (std::size_t c = 0; c < codec.components(); ++c) {
                read.push_back(static_cast<std::uint32_t>(stored[c]));
                value[c] = *lane++;
                if (size_of(format->scalar) == 8) {
                    read.push_back(static_cast<std::uint32_t>(stored[c] >> 32U));
                    value[c] |= std::uint64_t{*lane++} << 32U;
                } else if (is_signed_integer(format->scalar)) {
                    value[c] = static_cast<std::uint64_t>(std::int64_t{static_cast<std::int32_t>(value[c])});
                }
            }
            if (cm::detail::is_counter(format)) value[0] = static_cast<std::uint32_t>(value[0] + 0xCDCDCDCD);
            std::copy_n(codec.encode(value).begin(), codec.size(), &written[at]);
        });
    }
    cm::Report report{"the reference", {layout.name}};
    probe.judge_read(read.data(), "decoding", report);
    probe.judge_write(written.data(), "encoding", report);
    EXPECT_PASSED(report);
}

class Promises : public OnDevice {
protected:
    /// Transforms and filters records that start at any aligned byte and end at their last field, between
    /// guards.
    void expect_bulk_kernels_keep_them(const cm::Layout& layout, std::uint64_t seed) {
        if (!cm::detail::holds_values(layout)) return;
        const cm::detail::Probe probe(layout);
        const std::size_t count = 1 + (simulated() ? 9000 : 40000) / layout.stride + seed % 7;
        const std::size_t base = seed % 5 * layout.alignment;
        Bytes input(base + layout.bytes_for(count), dirt);
        for (std::size_t at = base; at < input.size(); ++at)
            input[at] = probe.readable()[(at - base) % probe.readable().size()];
        const cm::DynamicStream in = cm::DynamicStream::over(buffer_of(input), layout, base);
        const Bytes guards = random_bytes(input.size() + layout.stride + 16, seed);
        const cl::Buffer target = buffer_of(guards);
        Bytes expected = guards;

        if (seed % 3 != 0) {
            cm::DynamicTransform(context, layout, layout, "out = in;")(
                queue, in, cm::DynamicStream::over(target, layout, base, count));
            std::vector<std::pair<cm::Format, std::size_t>> values;
            walk_values(layout, 0,
                        [&](cm::Format format, std::size_t at) { values.emplace_back(format, at); });
            const Bytes got = contents(target);
            for (const auto& [format, offset] : values) {
                if (cm::detail::is_counter(format)) continue;
                const reference::Codec codec(format->name);
                std::vector<Bytes> again;
                for (std::size_t i = 0; i < count; ++i) {
                    const std::size_t at = base + i * layout.stride + offset;
                    if (i < probe.records()) again.push_back(codec.encode(codec.decode(&input[at])));
                    // A decoded octahedral vector may differ in its last bits, and so land on the twin of an
                    // edge code.
                    const bool same_direction =
                        format->encoding == cm::Encoding::octahedral &&
                        codec.same_value(codec.decode(&got[at]), codec.decode(&input[at]));
                    std::copy_n(same_direction ? &got[at] : again[i % probe.records()].data(), format->size,
                                &expected[at]);
                }
            }
        } else {
            const std::size_t room = count / 4;
            const cm::DynamicFilter keep(context, layout, "index % 3 == 1", cm::Order::kept);
            EXPECT_EQ(keep(queue, in, cm::DynamicStream::over(target, layout, base, room)), (count + 1) / 3);
            for (std::size_t k = 0; k < room; ++k)
                std::copy_n(&input[base + (3 * k + 1) * layout.stride], layout.stride,
                            &expected[base + k * layout.stride]);
        }
        const Bytes got = contents(target);
        const auto at = static_cast<std::size_t>(
            std::mismatch(got.begin(), got.end(), expected.begin()).first - got.begin());
        EXPECT_EQ(at, got.size()) << "byte " << (at - base) % layout.stride << " of a record differs";
    }
};
