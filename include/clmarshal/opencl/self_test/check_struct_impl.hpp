// If compare() finds that the struct agrees with the host's, a kernel reads known records through them, and
// through a copy of the whole struct.
#pragma once

#include "../../compare/comparison.hpp"
#include "../measure/measured_layout.hpp"
#include "../measure/type_probe.hpp"
#include "check_struct.hpp"
#include "probe_run.hpp"

namespace clmarshal {

namespace detail {

class StructCheck {
public:
    StructCheck(const Layout& layout, HandWritten twin)
        : layout_(layout),
          named_(with_device_names(layout, opencl_target())),
          members_(members(named_)),
          twin_(std::move(twin)),
          report_(empty_report(twin_.device, {layout})),
          queue_(make_queue(twin_.context, twin_.device)) {
        check_name(twin_.type.substr(twin_.type.starts_with("struct ")  ? 7
                                     : twin_.type.starts_with("union ") ? 6
                                                                        : 0),
                   "The device type");
    }

    Report run() {
        if (const auto failure = unsupported(layout_, device_traits(twin_.device))) {
            report_.failures.push_back(*failure);
            return report_;
        }
        const Asker asker = [&](const std::string& /*question*/, const Ask& ask) { return ask(twin_); };
        std::string log;
        const std::optional<DeviceType> type =
            TypeProbe(asker, twin_.device, twin_.type, {}, &layout_).run(log);
        if (!type) fail("The source does not compile, or does not declare `$0`:\n$1", twin_.type, log);
        measured_ = type->members;
        Layout theirs = measured_layout(layout_, *type);
        if (!type->imaged || theirs.find("") != nullptr)
            theirs = measured_layout(layout_, *type, other_members(asker, twin_.type, layout_));

        const std::string device = report_.device;
        report_ = compare_measured(layout_, theirs, {text("`$0` on $1", twin_.type, quote(device))});
        report_.device = device;
        if (report_.ok()) {
            read_values();
        } else {
            report_.details.insert(
                report_.details.find("  field "),
                text("Or take a $0_packed pointer in its place, and read it with $0_load().\n",
                     layout_.name));
        }
        return report_;
    }

private:
    /// How many numbers of member k the kernel can read by the host's name for it.
    std::size_t readable_numbers(std::size_t k) const {
        const Format format = members_[k].format();
        if (k >= measured_.size() || !format || format->bit_field) return 0;
        const DeviceMember& member = measured_[k];
        if (!member.scalar || member.offset != members_[k].offset ||
            member.dimensions != members_[k].dimensions ||
            (member.scalar == Scalar::boolean && members_[k].in_union()))
            return 0;
        return std::min<std::size_t>(member.components(), format->size / size_of(*member.scalar));
    }

    /// Copies each member to the place where the host has it, so that the host codec can judge the result.
    std::string reading_kernel() const {
        Writer out;
        out.open("kernel void cm_read(global const $0* cm_records, global uchar* cm_out)", twin_.type);
        out.line("const size_t cm_i = get_global_id(0) / 2;");
        out.line("const bool cm_from_copy = get_global_id(0) % 2;");
        const bool copies = fits_in_private_memory(layout_);
        out.line("$0", copies ? text("const $0 cm_copy = cm_records[cm_i];", twin_.type)
                              : "#define cm_copy cm_records[cm_i]");
        out.line("global uchar* cm_at = cm_out + get_global_id(0) * $0;", layout_.stride);
        for (std::size_t k = 0; k < members_.size(); ++k) {
            if (readable_numbers(k) == 0) continue;
            const DeviceMember& member = measured_[k];
            const std::size_t size = size_of(*member.scalar);
            const bool boolean = *member.scalar == Scalar::boolean;
            std::vector<std::string> indices;
            std::string loops;
            std::string place;
            for (const Dimension& dimension : members_[k].dimensions) {
                indices.push_back(text("cm_j$0", indices.size()));
                loops += text("for (uint $0 = 0; $0 < $1; ++$0) ", indices.back(), dimension.count);
                place += text(" + $0 * $1", indices.back(), dimension.stride);
            }
            out.open("$0", loops);
            for (std::size_t c = 0; c < readable_numbers(k); ++c) {
                const std::string value =
                    text("(cm_from_copy ? cm_copy$0$1 : cm_records[cm_i]$0$1)",
                         "." + members_[k].path(indices), member.width == 1 ? "" : text("[$0]", c));
                out.line(
                    "for (uint cm_b = 0; cm_b < $0; ++cm_b) cm_at[$1$2 + cm_b] = (uchar)((ulong)$3($4) "
                    ">> 8 * cm_b);",
                    size, members_[k].offset + c * size, place,
                    boolean || !is_float(*member.scalar) ? ""
                    : size == 4                          ? "as_uint"
                                                         : "as_ulong",
                    value);
            }
            out.close();
        }
        out.close();
        return out.source();
    }

    void read_values() {
        const Compiled compiled = twin_.compile_with(reading_kernel());
        if (!compiled.built) fail("The members of `$0` cannot be read:\n$1", twin_.type, compiled.log);
        const Probe probe(layout_, {.strict_booleans = true});
        Bytes copies = unread_copies(probe.readable());
        const cl::Buffer records = copy_to_buffer(twin_.context, probe.readable());
        const cl::Buffer out = copy_to_buffer(twin_.context, copies);
        const cl::Kernel kernel = make_kernel(compiled.program, "cm_read");
        Launch(kernel).buffer(records()).buffer(out()).enqueue(queue_(), 2 * probe.records(), 1);
        read_buffer(queue_(), out, copies);
        for (const std::size_t route : {0U, 1U}) {
            probe.judge_copies(&copies[route * layout_.stride], 2 * layout_.stride,
                               text("$0`$1`", route == 0 ? "" : "a copy of ", twin_.type), report_);
        }
    }

    /// Two of each record. The bytes that the kernel copies are inverted, and the others are already right.
    Bytes unread_copies(const Bytes& records) const {
        Bytes mask(layout_.stride);
        for (std::size_t k = 0; k < members_.size(); ++k) {
            for (std::size_t e = 0; readable_numbers(k) != 0 && e < members_[k].element_count(); ++e)
                std::fill_n(&mask[members_[k].element_offset(e)],
                            readable_numbers(k) * size_of(measured_[k].scalar.value()), std::byte{0xFF});
        }
        Bytes copies(2 * records.size());
        for (std::size_t at = 0; at < copies.size(); ++at)
            copies[at] = records[at / layout_.stride / 2 * layout_.stride + at % layout_.stride] ^
                         mask[at % layout_.stride];
        return copies;
    }

    const Layout& layout_;
    Layout named_;
    std::vector<Member> members_;  ///< of named_
    HandWritten twin_;
    Report report_;
    cl::CommandQueue queue_;
    std::vector<DeviceMember> measured_;
};

}  // namespace detail

CLMARSHAL_FUNCTION Report check_struct(ContextRef context, DeviceRef device, const Layout& layout,
                                       std::string_view source, std::string_view type,
                                       const std::string& options) {
    validate(layout);
    if (layout.bare) detail::fail("$0 is a bare element, not a struct.", layout.name);
    return detail::StructCheck(layout, {context, device, source, std::string(type), options}).run();
}

}  // namespace clmarshal
