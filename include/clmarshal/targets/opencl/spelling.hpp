// How OpenCL C 1.2 spells the IR. The macros and helpers that it names are in kernels/support.
#pragma once

#include "../../layout/block_layout.hpp"
#include "../../quirks/quirks.hpp"
#include "kernels.hpp"
#include "reserved.hpp"

namespace clmarshal::detail {

inline std::string opencl_type(Scalar scalar, std::size_t components = 1) {
    constexpr std::array names{"uchar", "char", "ushort", "short",  "uint", "int",
                               "ulong", "long", "float",  "double", "bool"};
    return names[static_cast<std::size_t>(scalar)] +
           (components == 1 ? std::string() : std::to_string(components));
}

/// Whether the decoded struct would be aligned to less than a word, and be longer than its alignment.
/// See Quirk::copies_structs_in_words.
inline bool needs_aligning_member(const Layout& layout) {
    std::size_t alignment = 1;
    const Layout whole = without_unions(layout);
    for (const Member& leaf : leaves(whole)) {
        if (!leaf.field().is_counter())
            alignment = std::max(alignment, std::size_t{size_of(leaf.format()->scalar)} *
                                                std::bit_ceil(leaf.format()->components));
    }
    return alignment < 4 && decoded_size(layout) > alignment;
}

/// Whether the struct that a load gives has the very bytes of a record.
inline bool decodes_in_place(const Layout& layout) {
    const Layout decoded = place_fields(layout, BlockRules::opencl);
    for (const Member& member : members(layout)) {
        if (member.field().is_counter() || member.field().in_union ||
            (member.field().record && needs_aligning_member(*member.field().record)))
            return false;
    }
    const auto same = [](const Member& a, const Member& b) {
        return a.offset == b.offset && a.format() == b.format() && a.dimensions == b.dimensions;
    };
    const std::vector<Member> ours = leaves(layout);
    return !needs_aligning_member(layout) && decoded.stride == layout.stride &&
           std::equal(ours.begin(), ours.end(), leaves(decoded).begin(), same);
}

class OpenclTarget final : public ir::Target {
    using Op = ir::Op;

public:
    OpenclTarget() : Target({.narrow_integers = true, .long_arithmetic = true, .wide_vectors = true}) {}

    bool is_reserved(std::string_view name) const override { return reserved_in_opencl(name); }
    bool is_reserved_for_types(std::string_view name) const override {
        return is_listed(opencl_functions, name) || is_listed(kernels::own_names, name);
    }

    std::string type_name(const ir::Type& type) const override {
        if (type.is_pointer())
            return text("$0 $1$2*", space_of(type), type.read_only ? "const " : "",
                        type_name(type.element()));
        if (!type.record.empty()) return std::string(type.record);
        return type.components == 0 ? "void" : opencl_type(type.scalar, type.components);
    }

    std::string integer_suffix(const ir::Node& literal) const override {
        if (literal.type.scalar == Scalar::i64) return "L";
        if (literal.type.scalar == Scalar::u64) return literal.number > INT32_MAX ? "UL" : "";
        return literal.type.scalar == Scalar::u32 ? "u" : "";
    }

    ir::Brackets brackets(const ir::Node& node) const override {
        const ir::Type& from = node.operands.front()->type;
        switch (node.op) {
            case Op::construct:
            case Op::convert: return {text("($0)(", type_name(node.type))};
            case Op::bitcast: return {text("as_$0(", type_name(node.type))};
            case Op::word_of: return {"(uint)(as_ulong(", node.number == 0 ? "))" : ") >> 32)"};
            case Op::saturate:
                return {text("convert_$0_sat$1(", type_name(node.type), is_float(from.scalar) ? "_rte" : "")};
            case Op::round: return {"cm_round_to_uint("};
            // The built-in min() and max() are library calls on some CPUs, and keep loops from being
            // vectorised.
            case Op::min: return {"CM_MIN("};
            case Op::max: return {"CM_MAX("};
            case Op::abs: return {"fabs("};
            case Op::normalize: return {"normalize("};
            case Op::load: return {text("CM_READ$0($1, ", 8 * node.number, space_of(from))};
            case Op::store: return {text("CM_WRITE$0($1, ", 8 * node.number, space_of(from))};
            case Op::copy: return {"__builtin_memcpy("};
            case Op::store_bits: return {text("cm_store_$0_bits(", space_of(from))};
            case Op::atomic_add: return {"atomic_add("};
            case Op::atomic_min: return {"atomic_min("};
            case Op::atomic_max: return {"atomic_max("};
            case Op::atomic_exchange: return {"atomic_xchg("};
            case Op::atomic_compare_exchange: return {"atomic_cmpxchg("};
            default: fail("OpenCL C has no spelling for operation $0.", static_cast<int>(node.op));
        }
    }

    std::string declaration(const ir::Type& type, std::string_view name, ir::Role role) const override {
        using ir::Role;
        if (role == Role::by_reference || role == Role::by_constant_reference)
            return text("$0$1* $2", role == Role::by_reference ? "" : "const ", type_name(type), name);
        const bool is_constant =
            (role == Role::constant || role == Role::exact_constant) && !type.is_pointer();
        return (is_constant ? "const " : "") + Target::declaration(type, name, role);
    }

    std::string component(const ir::Type& vector, unsigned c) const override {
        return vector.components > 4 ? ".s" + hex(c) : Target::component(vector, c);
    }

    /// Never a 3-vector, whose assignment may write a fourth component.
    bool shows_arm(const Field& arm, std::size_t offset) const override {
        // The word keeps a struct of only the arm from needing a member that aligns it.
        Layout holder{"Holder", 0, 1, {arm, {"word", round_up(tight_stride(arm), 4), "uint32"}}};
        holder.fields[0].offset = 0;
        holder.fields[0].in_union = false;
        holder.stride = place_fields(holder, BlockRules::opencl).stride;
        const std::size_t alignment = place_fields({"Arm", 0, 1, {arm}}, BlockRules::opencl).alignment;
        const auto has_loose_bits = [](Format format) {
            return format->components == 3 || format->scalar == Scalar::boolean;
        };
        return offset % alignment == 0 && !first_field(holder, has_loose_bits) && decodes_in_place(holder);
    }

    std::string signature(const ir::Function& function, const std::string& parameters) const override {
        return (function.apart ? "CM_APART " : "CM_INLINE ") + Target::signature(function, parameters);
    }

    std::string loop(const std::string& counter, const std::string& count, ir::Unroll unroll) const override {
        constexpr std::array hints{"", "_Pragma(\"unroll\") ", "CM_UNROLL "};
        return hints[static_cast<std::size_t>(unroll)] + Target::loop(counter, count, unroll);
    }

    std::string body(const ir::Function& function, const std::string& portable) const override {
        if (!function.computes) return portable;
        const std::string& operand = function.parameters().front().subject->name;
        const std::string quicker = function.computes == Op::unpack_half
                                        ? text(
                                              "    const ushort cm_stored = (ushort)$0;\n    return "
                                              "vload_half(0, (private const half*)&cm_stored);\n",
                                              operand)
                                        : text(
                                              "    ushort cm_stored;\n    vstore_half_rte(as_float($0), 0, "
                                              "(private half*)&cm_stored);\n    return cm_stored;\n",
                                              operand);
        return text("#ifdef $0\n$1#else\n$2#endif\n", row_of(Quirk::half_instructions).macro, quicker,
                    portable);
    }

    std::string struct_definition(const Layout& named,
                                  const std::vector<std::string>& members) const override {
        // Only a member's alignment is heeded there, and not an attribute.
        const std::string aligning = needs_aligning_member(named)
                                         ? text("#ifdef $0\n    uint cm_alignment;\n#endif\n",
                                                row_of(Quirk::copies_structs_in_words).macro)
                                         : "";
        return text("typedef struct $0 {\n    $1;\n$2} $0;\n", named.name, join(members, ";\n    "),
                    aligning);
    }

private:
    static const char* space_of(const ir::Type& pointer) {
        return std::array{"", "global", "constant", "local",
                          "private"}[static_cast<std::size_t>(pointer.points_into)];
    }
};

inline const OpenclTarget& opencl_target() {
    static const OpenclTarget target;
    return target;
}

}  // namespace clmarshal::detail
