// Asking the device compiler where each member of a hand-written struct lies, and what type it has.
#pragma once

#include <cstring>
#include <functional>

#include "../../base/writer.hpp"
#include "../program/compile.hpp"

namespace clmarshal::detail {

/// The user's source, and the type in it.
struct HandWritten {
    cl_context context;
    cl_device_id device;
    std::string_view source;
    std::string type;
    std::string options;

    /// Compiles `kernel` after the source. The user's kernels become inline, so no code is made for them.
    Compiled compile_with(const std::string& kernel, const std::string& before = {}) const {
        ProgramText text(options);
        text.ours("#define kernel inline kernel\n#define __kernel inline __kernel\n" + before)
            .theirs("source", source)
            .ours("#undef kernel\n#undef __kernel\n" + kernel);
        return try_compile(context, {device}, text.source(), options + " -w");
    }
};

/// Puts a question about a source to one device's compiler. `type` is left for it to fill in.
using Ask = std::function<std::optional<std::string>(HandWritten source)>;
/// Gives what an Ask answers, or has answered to the same question before.
using Asker = std::function<std::optional<std::string>(const std::string& question, const Ask& ask)>;

struct DeviceMember {
    bool found = true;
    std::size_t offset = 0;
    std::size_t size = 0;  ///< of one element
    std::optional<Scalar> scalar;
    std::size_t width = 0;  ///< of a vector; 0 for an array of scalars
    bool packed = false;    ///< it is the `_packed` type of the host's struct
    bool any_sign = false;  ///< it is an enum, whose sign is the compiler's choice
    std::vector<Dimension> dimensions;

    std::size_t components() const { return width != 0 ? width : size / size_of(*scalar); }
};

struct DeviceStruct {
    DeviceMember whole;
    std::size_t alignment = 0;
    std::vector<DeviceMember> members;  ///< one for each that was asked about
    std::vector<cl_ulong> extra;
};

/// More for the measuring kernel to find out. It knows the type as cm_type, and writes to `*cm_out++`.
struct ExtraQuestions {
    std::string declarations{};
    std::string statements{};
    std::size_t answers = 0;
    std::string preamble{};  ///< comes before the type is named
};

class StructMeasurer {
public:
    /// `members` have their device names. `whole` is the host's struct, if there is one. All must outlive
    /// this.
    StructMeasurer(const HandWritten& twin, const Layout* whole, std::vector<Member> members,
                   ExtraQuestions extra = {})
        : twin_(twin),
          whole_(whole),
          members_(std::move(members)),
          extra_(std::move(extra)),
          found_(members_.size(), 1) {}

    /// The source that asks about every member.
    std::string question() const { return measuring_kernel(0, members_.size()); }

    /// The device's answers, for interpret(). Nothing if the source does not compile even without the
    /// members, and then log() tells why.
    std::optional<std::string> ask() {
        Compiled compiled = twin_.compile_with(question());
        if (!compiled.built && !members_.empty()) {
            compiled = twin_.compile_with(measuring_kernel(0, 0));
            if (compiled.built) {
                find_missing(0, members_.size());
                compiled = twin_.compile_with(question());
            }
        }
        log_ = compiled.log;
        if (!compiled.built) return std::nullopt;
        std::size_t count = 3 + extra_.answers;
        for (const Member& member : members_) count += numbers_for(member);
        std::vector<cl_ulong> numbers(count);
        const cl::Buffer buffer = copy_to_buffer(twin_.context, numbers);
        const cl::Kernel kernel = make_kernel(compiled.program, "cm_measure");
        const cl::CommandQueue queue = make_queue(twin_.context, twin_.device);
        Launch(kernel).buffer(buffer()).enqueue(queue(), 1, 1);
        read_buffer(queue(), buffer, numbers);
        return std::string(reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(cl_ulong));
    }

    const std::string& log() const { return log_; }

    DeviceStruct interpret(const std::string& answer) const {
        std::vector<cl_ulong> numbers(answer.size() / sizeof(cl_ulong));
        std::memcpy(numbers.data(), answer.data(), answer.size());
        const cl_ulong* next = numbers.data();
        DeviceStruct measured{
            .whole = typed(next[0], next[1]), .alignment = next[2], .members = {}, .extra = {}};
        next += 3;
        for (const Member& asked : members_) {
            DeviceMember& member = measured.members.emplace_back(typed(next[0], next[1]));
            member.offset = next[2];
            for (std::size_t d = 0; d < asked.dimensions.size(); ++d)
                member.dimensions.push_back({next[3 + 2 * d], next[4 + 2 * d]});
            next += numbers_for(asked);
        }
        measured.extra.assign(next, next + extra_.answers);
        return measured;
    }

private:
    /// A number's type has the code 100 * width + its Scalar + 1, and an unknown type has 0.
    static constexpr cl_ulong packed_code = 99;
    static constexpr cl_ulong enum_code = 10000;  ///< is added to an enum's

    static std::size_t numbers_for(const Member& member) { return 3 + 2 * member.dimensions.size(); }

    /// A missing member leaves its numbers at 0.
    static DeviceMember typed(std::size_t size, cl_ulong code) {
        DeviceMember member;
        member.found = size != 0;
        member.size = size;
        member.any_sign = code >= enum_code;
        code %= enum_code;
        member.packed = code == packed_code;
        if (code != 0 && !member.packed) member.scalar = static_cast<Scalar>(code % 100 - 1);
        member.width = code / 100;
        return member;
    }

    /// The member with its first `subscripted` indices at 0.
    std::string element(std::size_t k, std::size_t subscripted) const {
        Member member = members_[k];
        for (std::size_t seen = 0, link = 0; link < member.chain.size(); ++link) {
            if ((seen += member.chain[link]->dimensions.size()) > subscripted) member.chain.resize(link + 1);
        }
        return "cm_p->" + member.path(std::vector<std::string>(subscripted, "0"));
    }

    static void print_type_macros(Writer& out) {
        out.line(
            "#define CM_IS(m, T, code) __builtin_types_compatible_p(__typeof__(m), global T) || "
            "__builtin_types_compatible_p(__typeof__(m), T) ? code :");
        out.line(
            "#define CM_FAMILY(m, T, n) CM_IS(m, T, n + 100) CM_IS(m, T##2, n + 200) CM_IS(m, T##3, n + 300) "
            "CM_IS(m, T##4, n + 400) CM_IS(m, T##8, n + 800) CM_IS(m, T##16, n + 1600) CM_IS(m, T[], n)");
        out.line(
            "#ifdef cl_khr_fp64\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n#define CM_DOUBLES "
            "CM_FAMILY");
        out.line("#else\n#define CM_DOUBLES(m, T, n)\n#endif");
        std::string families = "CM_IS(m, bool, 111)";
        for (std::size_t s = 0; s <= static_cast<std::size_t>(Scalar::f64); ++s) {
            const auto scalar = static_cast<Scalar>(s);
            families += text(" $0(m, $1, $2)", scalar == Scalar::f64 ? "CM_DOUBLES" : "CM_FAMILY",
                             opencl_type(scalar), s + 1);
        }
        // An enum is compatible with its integer type, but with no other enum.
        out.line("enum cm_unsigned_enum { CM_ZERO };\nenum cm_signed_enum { CM_MINUS_ONE = -1 };");
        out.line("#define CM_ONLY(m, T, other) ((CM_IS(m, T, 1) 0) != (CM_IS(m, other, 1) 0))");
        out.line(
            "#define CM_TYPE(m) (($0 0) + $1 * (CM_ONLY(m, uint, enum cm_unsigned_enum) | CM_ONLY(m, int, "
            "enum cm_signed_enum)))",
            families, enum_code);
    }

    /// Writes the size and type code of `value`, which the host has as `record` or else as numbers.
    static void print_size_and_type(Writer& out, const std::string& value, const Layout* record) {
        out.line("*cm_out++ = sizeof($0), *cm_out++ = CM_TYPE($0);", value);
        if (record == nullptr) return;
        out.line("#if $0 == $1", ir::guard_macro("LAYOUT", record->name),
                 ir::guard_value(layout_hash(*record)));
        out.line("cm_out[-1] = CM_IS($0, $1_packed, $2) cm_out[-1];\n#endif", value, record->name,
                 packed_code);
    }

    std::string measuring_kernel(std::size_t first, std::size_t end) const {
        Writer out;
        print_type_macros(out);
        out.line("$0", extra_.preamble);
        // An array's length follows the name that is declared.
        const std::size_t brackets = std::min(twin_.type.find('['), twin_.type.size());
        out.line("typedef $0 cm_type$1;\n$2", twin_.type.substr(0, brackets), twin_.type.substr(brackets),
                 extra_.declarations);
        out.open("kernel void cm_measure(global ulong* cm_out)");
        out.line("global cm_type* cm_p = (global cm_type*)cm_out;");
        print_size_and_type(out, "cm_type", whole_);
        out.line("*cm_out++ = __alignof__(cm_type);");
        for (std::size_t k = first; k < end; ++k) {
            const Field& field = members_[k].field();
            const std::size_t rank = members_[k].dimensions.size();
            if (!found_[k]) {
                out.line("cm_out += $0;", numbers_for(members_[k]));
                continue;
            }
            print_size_and_type(out, element(k, rank), field.record.get());
            // An element of a vector has no address, but the first lies where the vector does.
            out.line("*cm_out++ = (global uchar*)&$0 - (global uchar*)cm_p;",
                     element(k, rank - field.dimensions.size()));
            for (std::size_t d = 0; d < rank; ++d)
                out.line("*cm_out++ = sizeof($0) / sizeof($0[0]), *cm_out++ = sizeof($0[0]);", element(k, d));
        }
        out.line("$0", extra_.statements);
        out.close();
        return out.source();
    }

    /// Halves a range of members that does not compile until it has the ones at fault.
    void find_missing(std::size_t first, std::size_t end) {
        if (end - first == 1) {
            found_[first] = 0;
            return;
        }
        const std::size_t middle = (first + end) / 2;
        if (!twin_.compile_with(measuring_kernel(first, middle)).built) find_missing(first, middle);
        if (!twin_.compile_with(measuring_kernel(middle, end)).built) find_missing(middle, end);
    }

    const HandWritten& twin_;
    const Layout* whole_;
    std::vector<Member> members_;
    ExtraQuestions extra_;
    std::vector<std::uint8_t> found_;
    std::string log_;
};

}  // namespace clmarshal::detail
