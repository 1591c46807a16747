// Asking the device compiler where each member of a hand-written struct lies, and what type it has.
#pragma once

#include "compile.hpp"

namespace clmarshal::detail {

/// The user's source, and the struct in it.
struct HandWritten {
    cl_context context;
    cl_device_id device;
    std::string_view source;
    std::string type;
    std::string options;

    Compiled compile_with(const std::string& kernel) const {
        ProgramText text(false, options);
        return try_compile(context, {device}, text.theirs("source", source).ours(kernel).source(), options);
    }
};

struct DeviceMember {
    bool found = true;
    std::size_t offset = 0;
    std::size_t size = 0;  ///< of one element
    std::optional<Scalar> scalar;
    std::size_t width = 0;  ///< of a vector; 0 for an array of scalars
    std::vector<Dimension> dimensions;

    std::size_t components() const { return width != 0 ? width : size / size_of(*scalar); }
};

struct DeviceStruct {
    std::size_t size = 0;
    std::size_t alignment = 0;
    std::vector<DeviceMember> members;  ///< one for each leaf of the layout
};

class StructMeasurer {
public:
    /// `named` is the layout with its device names. Both arguments must outlive the measurer.
    StructMeasurer(const HandWritten& twin, const Layout& named)
        : twin_(twin), leaves_(leaves(named)), members_(leaves_.size()) {}

    DeviceStruct measure(cl_command_queue queue) {
        Compiled compiled = twin_.compile_with(measuring_kernel(0, leaves_.size()));
        if (!compiled.built) {
            const Compiled alone = twin_.compile_with(measuring_kernel(0, 0));
            if (!alone.built)
                fail("The source does not compile, or does not declare `$0`:\n$1", twin_.type, alone.log);
            find_missing(0, leaves_.size());
            compiled = twin_.compile_with(measuring_kernel(0, leaves_.size()));
            if (!compiled.built)
                fail("The members of `$0` cannot be measured:\n$1", twin_.type, compiled.log);
        }
        std::size_t count = 2;
        for (const Member& leaf : leaves_) count += 3 + 2 * leaf.dimensions.size();
        std::vector<cl_ulong> numbers(count);
        const cl::Buffer buffer = copy_to_buffer(twin_.context, numbers);
        const cl::Kernel kernel = make_kernel(compiled.program, "cm_measure");
        Launch(kernel).buffer(buffer()).enqueue(queue, 1, 1);
        read_buffer(queue, buffer, numbers);

        const cl_ulong* next = numbers.data();
        const std::size_t size = *next++;
        const std::size_t alignment = *next++;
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
        return {size, alignment, members_};
    }

private:
    /// The member with its first `subscripted` indices at 0.
    std::string element(std::size_t k, std::size_t subscripted) const {
        Member member = leaves_[k];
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
        for (std::size_t s = 0; s <= static_cast<std::size_t>(Scalar::f64); ++s) {
            const auto scalar = static_cast<Scalar>(s);
            if (scalar != Scalar::f64 || device_traits(twin_.device).fp64)
                families += text(" CM_FAMILY(m, $0, $1)", Dialect(Language::opencl).type(scalar), s + 1);
        }
        out.line("#define CM_TYPE(m) ($0 0)", families);
        out.open("kernel void cm_measure(global ulong* cm_out)");
        out.line("global $0* cm_p = (global $0*)cm_out;", twin_.type);
        out.line("*cm_out++ = sizeof($0), *cm_out++ = __alignof__($0);", twin_.type);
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
        if (!twin_.compile_with(measuring_kernel(first, middle)).built) find_missing(first, middle);
        if (!twin_.compile_with(measuring_kernel(middle, end)).built) find_missing(middle, end);
    }

    const HandWritten& twin_;
    std::vector<Member> leaves_;
    std::vector<DeviceMember> members_;
};

}  // namespace clmarshal::detail
