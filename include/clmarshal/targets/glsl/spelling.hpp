// How GLSL 4.30 spells the IR. It has no 64-bit integers, so a uvec2 stands for each.
#pragma once

#include "reserved.hpp"

namespace clmarshal::detail {

class GlslTarget final : public ir::Target {
    using Op = ir::Op;

public:
    explicit GlslTarget(bool native_halves = false) : Target({.matrices = true, .halves = native_halves}) {}

    bool is_reserved(std::string_view name) const override { return reserved_in_glsl(name); }
    bool is_reserved_for_types(std::string_view name) const override {
        return is_listed(glsl_words_in_use, name);
    }
    std::string respelt(std::string name) const override { return without_glsl_marks(name); }
    std::string after(const std::string& name) const override {
        return name + (name.ends_with('_') ? 'x' : '_');
    }

    std::string type_name(const ir::Type& type) const override {
        if (!type.record.empty()) return std::string(type.record);
        if (type.components == 0) return "void";
        if (type.stored && size_of(type.scalar) < 4) return text("uint$0_t", 8 * size_of(type.scalar));
        if (is_long(type)) return type.components == 1 ? "uvec2" : text("uvec2[$0]", type.components);
        constexpr std::array scalars{"uint", "int", "uint",  "int",    "uint", "int",
                                     "",     "",    "float", "double", "bool"};
        const std::string scalar = type.half ? "float16_t" : scalars[static_cast<std::size_t>(type.scalar)];
        const std::string prefix = type.half ? "f16" : type.scalar == Scalar::f32 ? "" : scalar.substr(0, 1);
        if (type.columns != 0) return text("$0mat$1x$2", prefix, type.columns, type.components);
        return type.components == 1 ? scalar : text("$0vec$1", prefix, type.components);
    }

    std::string integer_suffix(const ir::Node& literal) const override {
        return is_signed_integer(literal.type.scalar) ? "" : "u";
    }

    ir::Brackets brackets(const ir::Node& node) const override {
        switch (node.op) {
            case Op::construct:
            case Op::convert: return {type_name(node.type) + "("};
            case Op::bitcast:
                if (node.type.scalar == Scalar::f32) return {"uintBitsToFloat("};
                return {node.type.scalar == Scalar::f64 ? "packDouble2x32(" : "floatBitsToUint("};
            case Op::word_of:
                return {is_long(node.operands.front()->type) ? "(" : "unpackDouble2x32(",
                        node.number == 0 ? ").x" : ").y"};
            case Op::fetch: return {};
            case Op::round: return {"uint(roundEven(", "))"};
            case Op::min: return {"min("};
            case Op::max: return {"max("};
            case Op::abs: return {"abs("};
            case Op::normalize: return {"normalize("};
            case Op::unpack_half: return {"unpackFloat2x16(", ").x"};
            case Op::pack_half: return {"packFloat2x16(f16vec2(", ", 0))"};
            case Op::atomic_add: return {"atomicAdd("};
            case Op::atomic_and: return {"atomicAnd("};
            case Op::atomic_or: return {"atomicOr("};
            case Op::atomic_min: return {"atomicMin("};
            case Op::atomic_max: return {"atomicMax("};
            case Op::atomic_exchange: return {"atomicExchange("};
            case Op::atomic_compare_exchange: return {"atomicCompSwap("};
            default: fail("GLSL has no spelling for operation $0.", static_cast<int>(node.op));
        }
    }

    std::string declaration(const ir::Type& type, std::string_view name, ir::Role role) const override {
        const char* qualifier = role == ir::Role::by_reference     ? "inout "
                                : role == ir::Role::exact_constant ? "precise "
                                                                   : "";
        return qualifier + Target::declaration(type, name, role);
    }

    std::string component(const ir::Type& vector, unsigned c) const override {
        return is_long(vector) ? text("[$0]", c) : Target::component(vector, c);
    }
    std::string reference(const std::string& variable) const override { return variable; }
    std::string referent(const std::string& parameter) const override { return parameter; }

    std::string struct_definition(const Layout& named,
                                  const std::vector<std::string>& members) const override {
        return text("struct $0 {\n    $1;\n};\n", named.name, join(members, ";\n    "));
    }

private:
    static bool is_long(const ir::Type& type) { return size_of(type.scalar) == 8 && !is_float(type.scalar); }
};

}  // namespace clmarshal::detail
