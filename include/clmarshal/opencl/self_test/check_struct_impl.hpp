// If its members' places and types agree with the host's, a kernel reads known records through them, and
// through a copy of the whole struct.
#pragma once

#include "../program/measure_struct.hpp"
#include "check_struct.hpp"
#include "probe_run.hpp"

namespace clmarshal {

namespace detail {

class StructCheck {
public:
    StructCheck(const Layout& layout, HandWritten twin)
        : layout_(layout),
          named_(with_device_names(layout, opencl_target())),
          leaves_(leaves(layout)),
          named_leaves_(leaves(named_)),
          twin_(std::move(twin)),
          report_(empty_report(twin_.device, {layout})),
          queue_(make_queue(twin_.context, twin_.device)) {
        check_name(twin_.type.substr(twin_.type.starts_with("struct ") ? 7 : 0), "The device type");
    }

    Report run() {
        if (const auto failure = unsupported(layout_, device_traits(twin_.device))) {
            report_.failures.push_back(*failure);
            return report_;
        }
        StructMeasurer measurer(twin_, nullptr, named_leaves_);
        const auto numbers = measurer.ask();
        if (!numbers)
            fail("The source does not compile, or does not declare `$0`:\n$1", twin_.type, measurer.log());
        measured_ = measurer.interpret(*numbers);
        for (std::size_t k = 0; k < leaves_.size(); ++k) compare(k);
        compare_whole();
        if (report_.ok()) read_values();
        if (!report_.ok()) report_.details = advice() + table();
        return report_;
    }

private:
    /// A format that OpenCL C has no type for must be declared as integers that hold its bits.
    static bool same_type(Format format, const DeviceMember& member) {
        if (!member.scalar || member.components() * size_of(*member.scalar) != format->size) return false;
        if (format->scalar == Scalar::boolean || !stores_as_is(format)) return !is_float(*member.scalar);
        return *member.scalar == format->scalar;
    }

    std::string spell(const DeviceMember& member) const {
        if (!member.scalar) return text("another type of $0 bytes", member.size);
        return member.width != 0 ? opencl_type(*member.scalar, member.width)
                                 : text("$0[$1]", opencl_type(*member.scalar), member.components());
    }

    void mismatch(const std::string& field, const std::string& host, const std::string& device) {
        report_.failures.push_back(
            {layout_.name, field,
             text("host has $0, `$1` on $2 $3.", host, twin_.type, quote(report_.device), device)});
    }

    void compare(std::size_t k) {
        const Member& leaf = leaves_[k];
        const DeviceMember& member = measured_.members[k];
        const std::string path = leaf.path();
        if (!member.found)
            return mismatch(path, text("it as $0", describe_leaf(leaf)),
                            text("has no such $0", leaf.dimensions.empty() ? "member" : "array"));
        if (member.offset != leaf.offset) {
            std::string swapped;
            for (std::size_t other = 0; other < leaves_.size(); ++other) {
                if (measured_.members[other].found && leaves_[other].offset == member.offset &&
                    measured_.members[other].offset == leaf.offset)
                    swapped = ": it is swapped with " + leaves_[other].path();
            }
            return mismatch(path, text("it at byte $0", leaf.offset),
                            text("at byte $0$1", member.offset, swapped));
        }
        for (std::size_t d = 0; d < leaf.dimensions.size(); ++d) {
            const auto describe = [](Dimension dimension) {
                return text("$0 elements, $1 bytes apart", dimension.count, dimension.stride);
            };
            if (member.dimensions[d] != leaf.dimensions[d])
                return mismatch(path, describe(leaf.dimensions[d]), "has " + describe(member.dimensions[d]));
        }
        if (!same_type(leaf.format(), member))
            mismatch(path, "it as " + leaf.format()->name, "as " + spell(member));
    }

    void compare_whole() {
        if (measured_.whole.size != layout_.stride) {
            mismatch("", text("a size of $0", layout_.stride), text("of $0", measured_.whole.size));
        } else if (measured_.alignment > layout_.alignment) {
            mismatch("", text("an alignment of $0", layout_.alignment),
                     text("assumes $0", measured_.alignment));
        }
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
        for (std::size_t k = 0; k < leaves_.size(); ++k) {
            const DeviceMember& member = measured_.members[k];
            const std::size_t size = size_of(*member.scalar);
            const bool boolean = *member.scalar == Scalar::boolean;
            std::vector<std::string> indices;
            std::string loops;
            std::string place;
            for (const Dimension& dimension : leaves_[k].dimensions) {
                indices.push_back(text("cm_j$0", indices.size()));
                loops += text("for (uint $0 = 0; $0 < $1; ++$0) ", indices.back(), dimension.count);
                place += text(" + $0 * $1", indices.back(), dimension.stride);
            }
            out.open("$0", loops);
            for (std::size_t c = 0; c < member.components(); ++c) {
                const std::string value =
                    text("(cm_from_copy ? cm_copy$0$1 : cm_records[cm_i]$0$1)",
                         "." + named_leaves_[k].path(indices), member.width == 1 ? "" : text("[$0]", c));
                out.line(
                    "for (uint cm_b = 0; cm_b < $0; ++cm_b) cm_at[$1$2 + cm_b] = (uchar)((ulong)$3($4) "
                    ">> 8 * cm_b);",
                    size, leaves_[k].offset + c * size, place,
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
        Bytes copies(2 * probe.readable().size());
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

    std::string advice() const {
        const bool three = std::any_of(measured_.members.begin(), measured_.members.end(),
                                       [](const DeviceMember& member) { return member.width == 3; });
        return text("$0Take a $1_packed pointer in its place, and read it with $1_load().\n",
                    three ? "A 3-vector takes the room of a 4-vector in OpenCL C, packed or not: float3 "
                            "takes 16 bytes. "
                          : "",
                    layout_.name);
    }

    std::string table() const {
        Table rows{{"field", "host", "device"}};
        for (std::size_t k = 0; k < leaves_.size(); ++k) {
            const std::string path = leaves_[k].path();
            const bool failed = std::any_of(report_.failures.begin(), report_.failures.end(),
                                            [&](const Failure& failure) { return failure.field == path; });
            rows.push_back({path, text("$0", leaves_[k].offset),
                            measured_.members[k].found ? text("$0", measured_.members[k].offset) : "none",
                            failed ? "<" : ""});
        }
        rows.push_back({"(size)", text("$0", layout_.stride), text("$0", measured_.whole.size),
                        measured_.whole.size != layout_.stride ? "<" : ""});
        if (measured_.alignment > layout_.alignment)
            rows.push_back(
                {"(alignment)", text("$0", layout_.alignment), text("$0", measured_.alignment), "<"});
        return print_table(rows);
    }

    const Layout& layout_;
    Layout named_;
    std::vector<Member> leaves_;
    std::vector<Member> named_leaves_;
    HandWritten twin_;
    Report report_;
    cl::CommandQueue queue_;
    DeviceStruct measured_;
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
