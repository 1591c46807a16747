// Checking a hand-written device struct against the host's.
//
// A first kernel asks the compiler where each member lies and what type it has. If all agree, a second reads
// known records through the members, and through a copy of the whole struct.
#pragma once

#include "../reflect/layout_of.hpp"
#include "probe_run.hpp"

namespace clmarshal {
namespace detail {

class StructCheck {
public:
    StructCheck(cl_context context, cl_device_id device, const Layout& layout, std::string_view source,
                std::string_view type, std::string options)
        : context_(context),
          device_(device),
          layout_(layout),
          named_(with_device_names(layout, Language::opencl)),
          leaves_(leaves(layout)),
          named_leaves_(leaves(named_)),
          source_(source),
          type_(type),
          options_(std::move(options)),
          report_(empty_report(device, {layout})),
          queue_(make_queue(context, device)),
          members_(leaves_.size()) {
        const bool tagged = type.starts_with("struct ");
        check_name(type.substr(tagged ? 7 : 0), "The device type");
    }

    Report run() {
        if (const auto failure = unsupported(layout_, device_traits(device_))) {
            report_.failures.push_back(*failure);
            return report_;
        }
        measure();
        for (std::size_t k = 0; k < leaves_.size(); ++k) compare(k);
        compare_whole();
        if (report_.ok()) read_values();
        if (!report_.ok()) report_.details = advice() + table();
        return report_;
    }

private:
    static constexpr std::size_t scalar_types = 11;

    struct DeviceMember {
        bool found = true;
        std::size_t offset = 0;
        std::size_t size = 0;  ///< of one element
        std::optional<Scalar> scalar;
        std::size_t width = 0;  ///< of a vector; 0 for an array of scalars
        std::vector<Dimension> dimensions;

        std::size_t components() const { return width != 0 ? width : size / size_of(*scalar); }
    };

    Compiled compile_with(const std::string& kernel) const {
        ProgramText text(false, options_);
        return try_compile(context_, {device_}, text.theirs("source", source_).ours(kernel).source(),
                           options_);
    }

    /// The member with its first `subscripted` indices at 0.
    std::string element(std::size_t k, std::size_t subscripted) const {
        Member member = named_leaves_[k];
        for (std::size_t seen = 0, link = 0; link < member.chain.size(); ++link) {
            if ((seen += member.chain[link]->dimensions.size()) > subscripted) member.chain.resize(link + 1);
        }
        return "cm_p->" + member.path(std::vector<std::string>(subscripted, "0"));
    }

    /// Writes each member's offset, size, type code, and the length and stride of each dimension.
    std::string measuring_kernel(std::size_t first, std::size_t end) const {
        Writer out;
        out.line(
            "#define CM_IS(m, T, code) __builtin_types_compatible_p(__typeof__(m), global T) || "
            "__builtin_types_compatible_p(__typeof__(m), T) ? code :");
        out.line(
            "#define CM_FAMILY(m, T, n) CM_IS(m, T, n + 100) CM_IS(m, T##2, n + 200) CM_IS(m, T##3, n + 300) "
            "CM_IS(m, T##4, n + 400) CM_IS(m, T[], n)");
        std::string families = "CM_IS(m, bool, 111)";
        for (std::size_t s = 0; s + 1 < scalar_types; ++s) {
            const auto scalar = static_cast<Scalar>(s);
            if (scalar != Scalar::f64 || device_traits(device_).fp64)
                families += text(" CM_FAMILY(m, $0, $1)", dialect_.type(scalar), s + 1);
        }
        out.line("#define CM_TYPE(m) ($0 0)", families);
        out.open("kernel void cm_measure(global ulong* cm_out)");
        out.line("global $0* cm_p = (global $0*)cm_out;", type_);
        out.line("*cm_out++ = sizeof($0), *cm_out++ = __alignof__($0);", type_);
        for (std::size_t k = first; k < end; ++k) {
            if (!members_[k].found) continue;
            const std::size_t rank = leaves_[k].dimensions.size();
            // An element of a vector has no address, but the first lies where the vector does.
            out.line("*cm_out++ = (global uchar*)&$0 - (global uchar*)cm_p;",
                     element(k, rank - leaves_[k].field().dimensions.size()));
            out.line("*cm_out++ = sizeof($0), *cm_out++ = CM_TYPE($0);", element(k, rank));
            for (std::size_t d = 0; d < rank; ++d)
                out.line("*cm_out++ = sizeof($0) / sizeof($0[0]), *cm_out++ = sizeof($0[0]);", element(k, d));
        }
        out.close();
        return out.source();
    }

    /// Halves a range of members that does not compile until it has the ones at fault.
    void find_missing(std::size_t first, std::size_t end) {
        if (end - first == 1) {
            members_[first].found = false;
            return;
        }
        const std::size_t middle = (first + end) / 2;
        if (!compile_with(measuring_kernel(first, middle)).built) find_missing(first, middle);
        if (!compile_with(measuring_kernel(middle, end)).built) find_missing(middle, end);
    }

    void measure() {
        Compiled compiled = compile_with(measuring_kernel(0, leaves_.size()));
        if (!compiled.built) {
            const Compiled alone = compile_with(measuring_kernel(0, 0));
            if (!alone.built)
                fail("The source does not compile, or does not declare `$0`:\n$1", type_, alone.log);
            find_missing(0, leaves_.size());
            compiled = compile_with(measuring_kernel(0, leaves_.size()));
            if (!compiled.built) fail("The members of `$0` cannot be measured:\n$1", type_, compiled.log);
        }
        std::size_t count = 2;
        for (const Member& leaf : leaves_) count += 3 + 2 * leaf.dimensions.size();
        std::vector<cl_ulong> numbers(count);
        const cl::Buffer buffer = copy_to_buffer(context_, numbers);
        const cl::Kernel kernel = make_kernel(compiled.program, "cm_measure");
        Launch(kernel).buffer(buffer()).enqueue(queue_(), 1, 1);
        read_buffer(queue_(), buffer, numbers);

        const cl_ulong* next = numbers.data();
        size_ = *next++;
        alignment_ = *next++;
        for (std::size_t k = 0; k < leaves_.size(); ++k) {
            DeviceMember& member = members_[k];
            if (!member.found) continue;
            member.offset = *next++;
            member.size = *next++;
            const cl_ulong code = *next++;
            if (code != 0) member.scalar = static_cast<Scalar>(code % 100 - 1);
            member.width = code / 100;
            for (; member.dimensions.size() < leaves_[k].dimensions.size(); next += 2)
                member.dimensions.push_back({next[0], next[1]});
        }
    }

    /// A format that OpenCL C has no type for must be declared as integers that hold its bits.
    static bool is_native(Format format) {
        return format->scalar == Scalar::boolean ||
               format == scalar_format(format->scalar, format->components);
    }

    bool same_type(Format format, const DeviceMember& member) const {
        if (!member.scalar || member.components() * size_of(*member.scalar) != format->size) return false;
        if (format->scalar == Scalar::boolean || !is_native(format)) return !is_float(*member.scalar);
        return *member.scalar == format->scalar;
    }

    std::string spell(const DeviceMember& member) const {
        if (!member.scalar) return text("another type of $0 bytes", member.size);
        return member.width != 0 ? dialect_.type(*member.scalar, member.width)
                                 : text("$0[$1]", dialect_.type(*member.scalar), member.components());
    }

    void mismatch(const std::string& field, const std::string& host, const std::string& device) {
        report_.failures.push_back(
            {layout_.name, field,
             text("host has $0, `$1` on $2 $3.", host, type_, quote(report_.device), device)});
    }

    void compare(std::size_t k) {
        const Member& leaf = leaves_[k];
        const DeviceMember& member = members_[k];
        const std::string path = leaf.path();
        if (!member.found)
            return mismatch(path, text("it as $0", describe_leaf(leaf)),
                            text("has no such $0", leaf.dimensions.empty() ? "member" : "array"));
        if (member.offset != leaf.offset) {
            std::string swapped;
            for (std::size_t other = 0; other < leaves_.size(); ++other) {
                if (members_[other].found && leaves_[other].offset == member.offset &&
                    members_[other].offset == leaf.offset)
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
        if (size_ != layout_.stride) {
            mismatch("", text("a size of $0", layout_.stride), text("of $0", size_));
        } else if (alignment_ > layout_.alignment) {
            mismatch("", text("an alignment of $0", layout_.alignment), text("assumes $0", alignment_));
        }
    }

    /// Copies each member to the place where the host has it, so that the host codec can judge the result.
    std::string reading_kernel() const {
        Writer out;
        out.open("kernel void cm_read(global const $0* cm_records, global uchar* cm_out)", type_);
        out.line("const size_t cm_i = get_global_id(0) / 2;");
        out.line("const bool cm_from_copy = get_global_id(0) % 2;");
        const bool copies = fits_in_private_memory(layout_);
        out.line(copies ? "const $0 cm_copy = cm_records[cm_i];" : "#define cm_copy cm_records[cm_i]", type_);
        out.line("global uchar* cm_at = cm_out + get_global_id(0) * $0;", layout_.stride);
        for (std::size_t k = 0; k < leaves_.size(); ++k) {
            const DeviceMember& member = members_[k];
            const std::size_t size = size_of(*member.scalar);
            const bool boolean = *member.scalar == Scalar::boolean;
            const std::string place = Target::of(dialect_, leaves_[k]).index_offset();
            visit_elements(out, dialect_, named_, named_leaves_[k], [&](const Visited& at) {
                for (std::size_t c = 0; c < member.components(); ++c) {
                    const std::string value = text("(cm_from_copy ? cm_copy$0$1 : cm_records[cm_i]$0$1)",
                                                   at.member, member.width == 1 ? "" : text("[$0]", c));
                    out.line(
                        "for (uint cm_b = 0; cm_b < $0; ++cm_b) cm_at[$1$2 + cm_b] = (uchar)((ulong)$3($4) "
                        ">> 8 * cm_b);",
                        size, leaves_[k].offset + c * size, place,
                        boolean || !is_float(*member.scalar) ? ""
                        : size == 4                          ? "as_uint"
                                                             : "as_ulong",
                        value);
                }
            });
        }
        out.close();
        return out.source();
    }

    void read_values() {
        const Compiled compiled = compile_with(reading_kernel());
        if (!compiled.built) fail("The members of `$0` cannot be read:\n$1", type_, compiled.log);
        const Probe probe(layout_, {.strict_booleans = true});
        Bytes copies(2 * probe.readable().size());
        const cl::Buffer records = copy_to_buffer(context_, probe.readable());
        const cl::Buffer out = copy_to_buffer(context_, copies);
        const cl::Kernel kernel = make_kernel(compiled.program, "cm_read");
        Launch(kernel).buffer(records()).buffer(out()).enqueue(queue_(), 2 * probe.records(), 1);
        read_buffer(queue_(), out, copies);
        for (const std::size_t route : {0U, 1U}) {
            probe.judge_copies(&copies[route * layout_.stride], 2 * layout_.stride,
                               text(route == 0 ? "`$0`" : "a copy of `$0`", type_), report_);
        }
    }

    std::string advice() const {
        const bool three = std::any_of(members_.begin(), members_.end(),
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
                            members_[k].found ? text("$0", members_[k].offset) : "none", failed ? "<" : ""});
        }
        rows.push_back(
            {"(size)", text("$0", layout_.stride), text("$0", size_), size_ != layout_.stride ? "<" : ""});
        if (alignment_ > layout_.alignment)
            rows.push_back({"(alignment)", text("$0", layout_.alignment), text("$0", alignment_), "<"});
        return print_table(rows);
    }

    cl_context context_;
    cl_device_id device_;
    const Layout& layout_;
    Layout named_;
    std::vector<Member> leaves_;
    std::vector<Member> named_leaves_;
    std::string_view source_;
    std::string type_;
    std::string options_;
    Report report_;
    cl::CommandQueue queue_;
    Dialect dialect_{Language::opencl};
    std::vector<DeviceMember> members_;
    std::size_t size_ = 0;
    std::size_t alignment_ = 0;
};

}  // namespace detail

/// Checks the struct that `source` declares as `type` ("struct Vertex", or a typedef's name) against the
/// layout. Members are matched by name. Throws if the source does not compile.
inline Report check_struct(ContextRef context, DeviceRef device, const Layout& layout,
                           std::string_view source, std::string_view type, const std::string& options = {}) {
    validate(layout);
    if (layout.bare) detail::fail("$0 is a bare element, not a struct.", layout.name);
    return detail::StructCheck(context, device, layout, source, type, options).run();
}

template <class T>
Report check_struct(ContextRef context, DeviceRef device, std::string_view source, std::string_view type,
                    const std::string& options = {}) {
    return check_struct(context, device, layout_of<T>(), source, type, options);
}

}  // namespace clmarshal
