// The names that GLSL keeps for itself.
#pragma once

#include "../../ir/target.hpp"

namespace clmarshal::detail {

inline bool reserved_in_glsl(std::string_view name) {
    constexpr std::string_view keywords =
        "in out inout uniform buffer shared layout flat smooth noperspective centroid patch sample precise "
        "precision invariant coherent readonly writeonly discard subroutine attribute varying common "
        "partition active resource input output filter fixed cast external interface lowp mediump highp "
        "superp class template this noinline public namespace using packed row_major atomic_uint main length "
        "demote devicecoherent queuefamilycoherent workgroupcoherent subgroupcoherent shadercallcoherent "
        "nonprivate nonuniformEXT VULKAN sampler samplerShadow float16_t float32_t float64_t int8_t int16_t "
        "int32_t int64_t uint8_t uint16_t uint32_t uint64_t";
    constexpr std::string_view vectors =
        "vec ivec uvec bvec dvec hvec fvec mat dmat f16vec f16mat f32vec f32mat f64vec f64mat i8vec u8vec "
        "i16vec u16vec i32vec u32vec i64vec u64vec";
    for (const std::string_view opaque : {"sampler", "image", "texture"}) {
        const std::size_t at = name.find(opaque);
        if (at != std::string_view::npos && (at == 0 || is_listed("i u f16", name.substr(0, at))) &&
            starts_with_any(name.substr(at + opaque.size()), {"1D", "2D", "3D", "Cube", "Buffer"})) {
            return true;
        }
    }
    return is_listed(ir::c_keywords, name) || is_listed(keywords, name) ||
           (is_digit(name.back()) && is_listed(vectors, ir::without_width(name))) ||
           starts_with_any(name, {"subpassInput", "isubpassInput", "usubpassInput", "CM_", "CLMARSHAL_"});
}

/// Generated code needs these, and a struct would hide them.
inline constexpr std::string_view glsl_words_in_use =
    "binding set std430 roundEven atomicAdd atomicAnd atomicOr atomicMin atomicMax atomicExchange "
    "atomicCompSwap floatBitsToUint uintBitsToFloat "
    "packDouble2x32 unpackDouble2x32 "
    "packFloat2x16 unpackFloat2x16";

/// GLSL reserves every name with a double underscore or a `gl_` prefix, so a suffix cannot rescue them.
inline std::string without_glsl_marks(const std::string& name) {
    return (starts_with_any(name, {"gl_", "GL_"}) ? "x" : "") + ir::without_double_underscores(name);
}

}  // namespace clmarshal::detail
