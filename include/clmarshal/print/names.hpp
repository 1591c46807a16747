// Names on the device: stepping round reserved words and collisions.
#pragma once

#include <set>

#include "../layout/members.hpp"
#include "../layout/validate.hpp"

namespace clmarshal::detail {

enum class Language : std::uint8_t { opencl, glsl };

/// Whether `word` is one of the space-separated `words`.
inline bool is_listed(std::string_view words, std::string_view word) {
    for (std::size_t at = words.find(word); at != std::string_view::npos; at = words.find(word, at + 1)) {
        const std::size_t end = at + word.size();
        if ((at == 0 || words[at - 1] == ' ') && (end == words.size() || words[end] == ' ')) return true;
    }
    return false;
}

inline bool starts_with_any(std::string_view name, std::initializer_list<std::string_view> prefixes) {
    return std::any_of(prefixes.begin(), prefixes.end(),
                       [&](std::string_view prefix) { return name.starts_with(prefix); });
}

/// `float` for `float3`, and `mat` for `mat4x3`.
inline std::string_view without_width(std::string_view name) {
    while (!name.empty() && is_digit(name.back())) name.remove_suffix(1);
    if (name.size() > 2 && name.back() == 'x' && is_digit(name[name.size() - 2]))
        return without_width(name.substr(0, name.size() - 1));
    return name;
}

inline constexpr std::string_view c_keywords =
    "break case const continue default do else enum extern for goto if inline restrict return sizeof static "
    "struct switch typedef union unsigned void volatile while true false asm bool int uint long short half "
    "float double";

inline bool reserved_in_opencl(std::string_view name) {
    constexpr std::string_view keywords =
        "auto register signed typeof char uchar ushort ulong global local constant private generic kernel "
        "read_only write_only read_write uniform pipe quad complex imaginary vec_step kernel_exec size_t "
        "ptrdiff_t intptr_t uintptr_t sampler_t queue_t ndrange_t clk_event_t reserve_id_t event_t NAN "
        "INFINITY MAXFLOAT HUGE_VAL HUGE_VALF NULL MAX_WORK_DIM CHAR_BIT CHAR_MAX CHAR_MIN SCHAR_MAX "
        "SCHAR_MIN UCHAR_MAX SHRT_MAX SHRT_MIN USHRT_MAX INT_MAX INT_MIN UINT_MAX LONG_MAX LONG_MIN "
        "ULONG_MAX";
    constexpr std::string_view vector_elements =
        "bool char uchar short ushort int uint long ulong half float double quad";
    return is_listed(c_keywords, name) || is_listed(keywords, name) ||
           (is_digit(name.back()) && is_listed(vector_elements, without_width(name))) ||
           (name.starts_with("image") && name.ends_with("_t")) ||
           (name.size() > 1 && name[0] == '_' && (name[1] == '_' || (name[1] >= 'A' && name[1] <= 'Z'))) ||
           starts_with_any(name,
                           {"M_", "FLT_", "DBL_", "HALF_", "FP_", "CLK_", "CL_", "cl_", "CM_", "CLMARSHAL_"});
}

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
    return is_listed(c_keywords, name) || is_listed(keywords, name) ||
           (is_digit(name.back()) && is_listed(vectors, without_width(name))) ||
           starts_with_any(name, {"subpassInput", "isubpassInput", "usubpassInput", "CM_", "CLMARSHAL_"});
}

/// GLSL reserves every name with a double underscore or a `gl_` prefix, so a suffix cannot rescue them.
inline std::string without_glsl_marks(std::string name) {
    for (std::size_t at = name.find("__"); at != std::string::npos; at = name.find("__", at))
        name.insert(at + 1, 1, 'x');
    return starts_with_any(name, {"gl_", "GL_"}) ? text("x$0", name) : name;
}

/// Hands out distinct names.
class NameScope {
public:
    explicit NameScope(Language language) : language_(language) {}

    bool is_reserved(const std::string& name) const {
        return language_ == Language::opencl ? reserved_in_opencl(name)
                                             : reserved_in_glsl(name) || without_glsl_marks(name) != name;
    }

    /// `name` itself if it is free, or else with trailing underscores.
    std::string claim(std::string name) {
        if (language_ == Language::glsl) name = without_glsl_marks(name);
        while (!taken_.insert(name).second)
            name += language_ == Language::glsl && name.ends_with('_') ? "x" : "_";
        return name;
    }

    /// As claim(), but never a reserved word.
    std::string claim_unreserved(const std::string& name) {
        if (is_reserved(name)) taken_.insert(name);
        return claim(name);
    }

private:
    Language language_;
    std::set<std::string> taken_;
};

/// The layout with the names that its structs and members have in `language`.
inline Layout with_device_names(Layout layout, Language language) {
    // A member may share its name with a function or a variable, but a type may not.
    constexpr std::string_view taken =
        "index uniforms in out step length distance normalize dot cross min max mix clamp select sign "
        "shuffle rotate barrier texture";
    // GLSL lets a struct hide a built-in function; OpenCL C does not.
    constexpr std::string_view opencl_functions =
        "abs acos acosh all any asin asinh atan atan2 atanh bitselect cbrt ceil clz copysign cos cosh ctz "
        "degrees erf erfc exp exp2 exp10 fabs fdim floor fma fmax fmin fmod fract frexp hadd hypot isfinite "
        "isinf isnan isnormal ldexp lgamma log log2 log10 logb mad modf nan popcount pow prefetch printf "
        "radians remainder rint round rsqrt shuffle2 signbit sin sincos sinh smoothstep sqrt tan tanh tgamma "
        "trunc upsample";
    const bool clashes = is_listed(taken, layout.name) ||
                         (language == Language::opencl && is_listed(opencl_functions, layout.name));
    layout.name = NameScope(language).claim_unreserved(clashes ? layout.name + '_' : layout.name);
    NameScope scope(language);
    std::vector<Field*> reserved;
    for (Field& field : layout.fields) {
        if (field.record)
            field.record = std::make_shared<const Layout>(with_device_names(*field.record, language));
        if (scope.is_reserved(field.name)) {
            reserved.push_back(&field);
        } else {
            scope.claim(field.name);
        }
    }
    for (Field* field : reserved) field->name = scope.claim_unreserved(field->name);
    return layout;
}

/// A field that has its own accessors. Their names end in `stem` plus a suffix, as in `get_m_density_local`.
struct Accessor {
    Member original;  ///< with the user's names, for messages
    Member member;    ///< with device names
    std::string stem;
    std::string constant_stem;
    std::string local_stem;
};

/// `named` is with_device_names(layout). Where names collide, as those of `position_local` and of
/// `position` in local memory do, outer fields and global memory win, and the others get an underscore.
inline std::vector<Accessor> accessors(const Layout& layout, const Layout& named, Language language) {
    const std::vector<Member> originals = members(layout);
    const std::vector<Member> renamed = members(named);
    std::vector<Accessor> list;
    for (std::size_t m = 0; m < originals.size(); ++m) list.push_back({originals[m], renamed[m], {}, {}, {}});
    NameScope scope(language);
    for (const bool outermost : {true, false}) {
        for (Accessor& accessor : list) {
            if ((accessor.member.chain.size() == 1) == outermost)
                accessor.stem = scope.claim(text("_$0", accessor.original.path({}, "_")));
        }
    }
    for (Accessor& accessor : list) {
        accessor.constant_stem = scope.claim(accessor.stem + "_constant");
        accessor.local_stem = scope.claim(accessor.stem + "_local");
    }
    return list;
}

}  // namespace clmarshal::detail
