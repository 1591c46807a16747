// What must hold for any layout. Expected bytes come from the reference codec and a walk of its own.
#pragma once

#include "graphics/shader_api.hpp"
#include "support/device.hpp"
#include "support/reference.hpp"

using ValueVisitor = std::function<void(cm::Format, std::size_t)>;

/// Calls visit(format, offsets, in_union) for every field that has a format.
template <class Visit>
void walk_fields(const cm::Layout& layout, const std::vector<std::size_t>& bases, bool in_union,
                 const Visit& visit) {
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
            walk_fields(*field.record, offsets, in_union || field.in_union, visit);
        } else {
            visit(field.format, offsets, in_union || field.in_union);
        }
    }
}

/// Calls visit(format, offset) for every value of the record at `base`, field by field.
inline void walk_values(const cm::Layout& layout, std::size_t base, const ValueVisitor& visit) {
    walk_fields(layout, {base}, false,
                [&](cm::Format format, const std::vector<std::size_t>& offsets, bool /*in_union*/) {
                    for (const std::size_t offset : offsets) visit(format, offset);
                });
}

/// The self-test judges devices by the host codec. Here the reference judges that, on the same data.
inline void expect_host_agrees_with_reference(const cm::Layout& layout) {
    const cm::detail::Probe probe(layout);
    Bytes written(probe.readable().size(), dirt);
    cm::detail::Lanes read;
    const std::uint32_t* lane = probe.values().data();
    for (std::size_t record = 0; record < probe.records(); ++record) {
        bool given = true;
        const auto judge = [&](cm::Format format, std::size_t at) {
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
            if (given) codec.place(codec.encode(value).data(), &written[at]);
        };
        walk_fields(layout, {record * layout.stride}, false,
                    [&](cm::Format format, const std::vector<std::size_t>& offsets, bool in_union) {
                        given = !in_union || *lane++ != 0;
                        if (in_union) read.push_back(0);
                        for (const std::size_t at : offsets) judge(format, at);
                    });
    }
    cm::Report report{"the reference", {layout.name}};
    probe.judge_read(read.data(), "decoding", report);
    probe.judge_write(written.data(), "encoding", report);
    EXPECT_PASSED(report);
}

/// Puts into `expected`, from byte `base`, `count` records that were decoded and encoded again. Record i
/// comes from number `first + i % period` of `source`. `got` settles only what the format leaves open.
inline void expect_stored(const cm::Layout& layout, const Bytes& source, std::size_t first,
                          std::size_t period, std::size_t count, std::size_t base, const Bytes& got,
                          Bytes& expected) {
    walk_values(cm::detail::without_unions(layout), 0, [&](cm::Format format, std::size_t offset) {
        if (cm::detail::is_counter(format)) return;
        const reference::Codec codec(format->name);
        for (std::size_t k = 0; k < period; ++k) {
            const reference::Value value = codec.decode(&source[(first + k) * layout.stride + offset]);
            const Bytes again = codec.encode(value);
            for (std::size_t i = k; i < count; i += period) {
                const std::size_t at = base + i * layout.stride + offset;
                // A decoded octahedral vector may differ in its last bits, and so land on the twin of an edge
                // code.
                const bool same_direction = format->encoding == cm::Encoding::octahedral &&
                                            codec.same_value(codec.decode(&got[at]), value);
                codec.place(same_direction ? &got[at] : again.data(), &expected[at]);
            }
        }
    });
}

class Promises : public OnDevice {
protected:
    /// Filters, transforms or appends records that start at any aligned byte and end at their last field,
    /// between guards.
    void expect_bulk_kernels_keep_them(const cm::Layout& layout, std::uint64_t seed) {
        if (!cm::detail::holds_values(layout)) return;
        const cm::detail::Probe probe(layout);
        const std::size_t count = 2 + (simulated() ? 9000 : 40000) / layout.stride + seed % 7;
        const std::size_t base = seed % 5 * layout.alignment;
        Bytes input(base + layout.bytes_for(count), dirt);
        for (std::size_t at = base; at < input.size(); ++at)
            input[at] = probe.readable()[(at - base) % probe.readable().size()];
        const cm::DynamicStream in = cm::DynamicStream::over(buffer_of(input), layout, base);
        Bytes expected = random_bytes(input.size() + layout.stride + 16, seed);
        const cl::Buffer target = buffer_of(expected);
        const auto out = [&](std::size_t room) {
            return cm::DynamicStream::over(target, layout, base, room);
        };

        if (seed % 3 == 0) {
            const cm::DynamicFilter keep(context, layout, "index % 3 == 1", cm::Order::kept);
            EXPECT_EQ(keep(queue, in, out(count / 4)), (count + 1) / 3);
            for (std::size_t k = 0; k < count / 4; ++k)
                std::copy_n(&input[base + (3 * k + 1) * layout.stride], layout.stride,
                            &expected[base + k * layout.stride]);
        } else if (seed % 3 == 1) {
            cm::DynamicTransform(context, layout, layout, "out = in;")(queue, in, out(count));
            expect_stored(layout, probe.readable(), 0, probe.records(), count, base, contents(target),
                          expected);
        } else {
            // Appends keep no order, so only copies of one record are offered.
            const std::size_t offered = cm::detail::divide_up(count - 1, probe.records());
            const std::size_t room = offered - offered / 2;
            EXPECT_EQ(append_copies(in, out(room), probe.records(), seed % 2 == 0),
                      (cm::AppendCount{room, offered - room, 0}));
            expect_stored(layout, probe.readable(), 1, 1, room, base, contents(target), expected);
        }
        const Bytes got = contents(target);
        const auto at = static_cast<std::size_t>(
            std::mismatch(got.begin(), got.end(), expected.begin()).first - got.begin());
        EXPECT_EQ(at, got.size()) << "byte " << (at - base) % layout.stride << " of a record differs";
    }

private:
    /// Appends record 1 of each `period`, from a kernel such as a user would write.
    cm::AppendCount append_copies(const cm::DynamicStream& in, const cm::DynamicStream& out,
                                  std::size_t period, bool as_group) {
        const cm::Layout& layout = in.layout();
        const std::string append = as_group ? layout.name + "_append_group(out, keep, v, &tile)"
                                            : text("if (keep) $0_append(out, v)", layout.name);
        const cl::Program program =
            cm::build(context, layout,
                      text(R"(
            kernel void k(global const $0_packed* in, ulong from, ulong count, CM_APPENDER($0, copies)) {
                local $0_tile tile;
                const size_t i = get_global_id(0);
                const $1 v = $0_load_group($0_at(in, from), i, count, &tile);
                const bool keep = i < count && i % $2 == 1;
                const $0_appender out = $0_appender_of(copies);
                $3;
            })",
                           layout.name, cm::detail::opencl_value_type(layout), period, append));
        const cm::DynamicAppender copies(queue, out);
        launch(program, "k", in.size(), 32, cm::with_offset(in), cl_ulong{in.size()}, copies);
        return copies.count(queue);
    }
};
