// The names that OpenCL C keeps for itself.
#pragma once

#include "../../ir/target.hpp"

namespace clmarshal::detail {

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
    return is_listed(ir::c_keywords, name) || is_listed(keywords, name) ||
           (is_digit(name.back()) && is_listed(vector_elements, ir::without_width(name))) ||
           (name.starts_with("image") && name.ends_with("_t")) ||
           (name.size() > 1 && name[0] == '_' && (name[1] == '_' || (name[1] >= 'A' && name[1] <= 'Z'))) ||
           starts_with_any(name,
                           {"M_", "FLT_", "DBL_", "HALF_", "FP_", "CLK_", "CL_", "cl_", "CM_", "CLMARSHAL_"});
}

/// A struct cannot hide these.
inline constexpr std::string_view opencl_functions =
    "abs acos acosh all any asin asinh atan atan2 atanh bitselect cbrt ceil clz copysign cos cosh ctz "
    "degrees erf erfc exp exp2 exp10 fabs fdim floor fma fmax fmin fmod fract frexp hadd hypot isfinite "
    "isinf isnan isnormal ldexp lgamma log log2 log10 logb mad modf nan popcount pow prefetch printf "
    "radians remainder rint round rsqrt shuffle2 signbit sin sincos sinh smoothstep sqrt tan tanh tgamma "
    "trunc upsample atomic_add atomic_inc atomic_sub get_local_id get_local_size get_global_id "
    "get_global_size get_group_id";

}  // namespace clmarshal::detail
