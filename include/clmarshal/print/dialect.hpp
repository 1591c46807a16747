// How OpenCL C and GLSL spell types, reinterpretations and calls to the codec.
#pragma once

#include "../plan/access_plan.hpp"
#include "names.hpp"
#include "writer.hpp"

namespace clmarshal::detail {

class Dialect {
public:
    explicit Dialect(Language language, bool native_half = false)
        : glsl_(language == Language::glsl), native_half_(native_half) {}

    Language language() const { return glsl_ ? Language::glsl : Language::opencl; }

    std::string type(Scalar scalar, std::size_t components = 1) const {
        constexpr std::array opencl{"uchar", "char", "ushort", "short",  "uint", "int",
                                    "ulong", "long", "float",  "double", "bool"};
        constexpr std::array glsl{"uint",  "int",   "uint",  "int",    "uint", "int",
                                  "uvec2", "uvec2", "float", "double", "bool"};
        std::string name = (glsl_ ? glsl : opencl)[static_cast<std::size_t>(scalar)];
        if (components == 1) return name;
        if (!glsl_) return text("$0$1", name, components);
        if (is_word_pair(scalar)) return text("uvec2[$0]", components);
        return text("$0vec$1", scalar == Scalar::f32 ? "" : name.substr(0, 1), components);
    }

    std::string type(Format format) const {
        if (!is_native_half(format)) return type(format->scalar, format->components);
        return format->components == 1 ? "float16_t" : text("f16vec$0", format->components);
    }

    /// Whether the field's last dimension is part of its type.
    bool is_matrix(const Field& field) const { return glsl_ && field.matrix; }

    /// The type of one element, or of one matrix.
    std::string type(const Field& field) const {
        if (field.record) return field.record->name;
        if (!is_matrix(field)) return type(field.format);
        const char* prefix = is_native_half(field.format)          ? "f16"
                             : field.format->scalar == Scalar::f64 ? "d"
                                                                   : "";
        return text("$0mat$1x$2", prefix, field.dimensions.back().count, field.format->components);
    }

    /// `float3 name[4]`.
    std::string declaration(const Field& field) const {
        std::string out = text("$0 $1", type(field), field.name);
        for (std::size_t d = 0; d + (is_matrix(field) ? 1 : 0) < field.dimensions.size(); ++d)
            out += text("[$0]", field.dimensions[d].count);
        return out;
    }

    /// Opens a conversion or a constructor.
    std::string make(const std::string& type_name) const {
        return glsl_ ? type_name + "(" : "(" + type_name + ")(";
    }
    std::string cast(Scalar scalar, const std::string& value) const {
        return make(type(scalar)) + value + ")";
    }

    std::string component(Format format, const std::string& value, unsigned c) const {
        if (format->components == 1) return value;
        return is_word_pair(format->scalar) ? text("$0[$1]", value, c) : value + '.' + "xyzw"[c];
    }

    /// One component from its bits. `high` is used by 64-bit types only.
    std::string from_bits(Format format, const std::string& low, const std::string& high = {}) const {
        const std::string value = from_bits(format->scalar, low, high);
        return is_native_half(format) ? text("float16_t($0)", value) : value;
    }

    /// The low or high 32 bits of one component. Signed integers are sign-extended.
    std::string to_bits(Format format, const std::string& value, bool high = false) const {
        return to_bits(format->scalar, is_native_half(format) ? cast(Scalar::f32, value) : value, high);
    }

    /// A component of a field from its stored code.
    std::string decode(Format format, unsigned bits, const std::string& code, const std::string& high) const {
        switch (format->encoding) {
            case Encoding::unorm: return text("cm_from_unorm($0, $1)", code, bits);
            case Encoding::snorm: return text("cm_from_snorm($0, $1)", code, bits);
            case Encoding::ufloat: return text("cm_from_ufloat($0, $1)", code, bits);
            case Encoding::fixed: return text("cm_from_fixed($0)", code);
            case Encoding::uscaled: return cast(Scalar::f32, code);
            case Encoding::sscaled: return cast(Scalar::f32, text("cm_signed($0, $1)", code, bits));
            case Encoding::fscaled: return cast(Scalar::f32, from_bits(Scalar::f64, code, high));
            default: break;
        }
        if (is_native_half(format)) return text("unpackFloat2x16($0).x", code);
        if (is_half(format)) return text("cm_from_half($0)", code);
        if (format->encoding == Encoding::sint && bits < 32 && (glsl_ || !format->plain()))
            return text("cm_signed($0, $1)", code, bits);
        return from_bits(format, code, high);
    }

    /// The stored code of a part. Bits above the part's width may be set.
    std::string encode(const Leaf& leaf, const Part& part) const {
        const Format format = leaf.format;
        if (format->encoding == Encoding::octahedral) {
            return text("cm_to_octahedral($0($1), $2).$3", glsl_ ? "floatBitsToUint" : "as_uint3", leaf.value,
                        part.bits, part.channel == 0 ? "x" : "y");
        }
        const std::string value = component(format, leaf.value, part.channel);
        const std::string bits = to_bits(format, value, part.high);
        switch (format->encoding) {
            case Encoding::unorm: return text("cm_to_unorm($0, $1)", bits, part.bits);
            case Encoding::snorm: return text("cm_to_snorm($0, $1)", bits, part.bits);
            case Encoding::ufloat: return text("cm_to_ufloat($0, $1)", bits, part.bits);
            case Encoding::uscaled: return text("cm_to_uscaled($0, $1)", bits, part.bits);
            case Encoding::sscaled: return text("cm_to_sscaled($0, $1)", bits, part.bits);
            case Encoding::fixed: return text("cm_to_fixed($0)", bits);
            case Encoding::fscaled: return to_bits(Scalar::f64, cast(Scalar::f64, value), part.high);
            case Encoding::uint:
                return format->plain() ? bits : text("cm_clamp_unsigned($0, $1)", value, part.bits);
            case Encoding::sint:
                return format->plain() ? bits : text("cm_clamp_signed($0, $1)", value, part.bits);
            default: break;
        }
        if (is_native_half(format)) return text("packFloat2x16(f16vec2($0, 0))", value);
        return is_half(format) ? text("cm_to_half($0)", bits) : bits;
    }

    /// Whether encode() can set bits above the part's width.
    bool encodes_extra_bits(Format format) const {
        const Encoding how = format->encoding;
        return how == Encoding::sint || how == Encoding::snorm || how == Encoding::sscaled ||
               how == Encoding::octahedral || (glsl_ && how == Encoding::uint);
    }

    /// Whether accessors for the format call into codec.cl or codec.glsl.
    bool needs_codec(Format format) const {
        const Encoding how = format->encoding;
        if (how == Encoding::ieee) return is_half(format);
        if (how == Encoding::uint || how == Encoding::sint)
            return !format->plain() || (glsl_ && how == Encoding::sint && format->alignment < 4);
        return how != Encoding::boolean && how != Encoding::counter && how != Encoding::fscaled;
    }

private:
    bool is_native_half(Format format) const { return native_half_ && is_half(format); }
    bool is_word_pair(Scalar scalar) const {
        return glsl_ && (scalar == Scalar::u64 || scalar == Scalar::i64);
    }

    std::string from_bits(Scalar scalar, const std::string& low, const std::string& high) const {
        if (scalar == Scalar::boolean) return text("$0 != 0u", operand(low));
        if (scalar == Scalar::f32) return text("$0($1)", glsl_ ? "uintBitsToFloat" : "as_float", low);
        if (size_of(scalar) < 8) return type(scalar) == "uint" ? low : cast(scalar, low);
        const std::string pair = text("$0$1, $2)", make(type(Scalar::u32, 2)), low, high);
        if (!glsl_) return text("as_$0($1)", type(scalar), pair);
        return scalar == Scalar::f64 ? text("packDouble2x32($0)", pair) : pair;
    }

    std::string to_bits(Scalar scalar, const std::string& value, bool high) const {
        if (scalar == Scalar::f32) return text("$0($1)", glsl_ ? "floatBitsToUint" : "as_uint", value);
        if (size_of(scalar) < 8) return type(scalar) == "uint" ? value : cast(Scalar::u32, value);
        if (!glsl_) return text("(uint)(as_ulong($0)$1)", value, high ? " >> 32" : "");
        return text(scalar == Scalar::f64 ? "unpackDouble2x32($0).$1" : "$0.$1", value, high ? "y" : "x");
    }

    bool glsl_;
    bool native_half_;
};

}  // namespace clmarshal::detail
