// Every way in which a driver gets other treatment than the rest. No other code tests for a vendor.
// Faults that are avoided on all drivers alike are listed in docs/drivers.md.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace clmarshal::detail {

enum class Quirk : std::uint8_t {
    any_address,
    builtin_rounding,
    conversion_rounding,
    half_instructions,
    prefers_tiles,
    copies_structs_in_words,
    rounds_indexed_doubles,
    breaks_own_optimised_code,
    disowns_programs,
    vectorises_work_items,
    cuts_loops_short,
    loses_aligned_arguments,
    misreads_packed_arguments,
    known_as_pocl,
};

/// A quirk that changes generated text is known by a preprocessor test, since the text may go to any driver.
/// Any other is known by the start of an OpenCL platform's or device's name.
struct QuirkRow {
    Quirk quirk;
    std::string_view reason;
    std::string_view macro{};  ///< what generated OpenCL C defines where the test holds
    std::string_view test{};
    std::string_view directive{};  ///< a line that only such a driver heeds
    std::string_view platform{};
    std::string_view device{};
};

// clang-format off
inline constexpr std::array<QuirkRow, 14> quirk_table{{
    {.quirk = Quirk::any_address, .reason = "A CPU can take 16 or 32 bits from any address.",
     .macro = "CM_ANY_ADDRESS", .test = "defined(__x86_64__) || defined(__aarch64__)"},
    {.quirk = Quirk::builtin_rounding, .reason = "On a CPU __builtin_rintf() vectorises, and rint() may not.",
     .macro = "CM_BUILTIN_ROUNDING", .test = "defined(__x86_64__) || defined(__aarch64__)"},
    {.quirk = Quirk::conversion_rounding, .reason = "NVIDIA rounds and converts in one instruction.",
     .macro = "CM_CONVERSION_ROUNDING", .test = "defined(__NV_CL_C_VERSION)"},
    {.quirk = Quirk::half_instructions,
     .reason = "NVIDIA converts a half in one instruction. Elsewhere the built-ins are slow calls, and may flush denormals.",
     .macro = "CM_HALF_INSTRUCTIONS", .test = "defined(__NV_CL_C_VERSION)"},
    {.quirk = Quirk::prefers_tiles, .reason = "Going through local memory wins on a GPU, and loses on a CPU.",
     .macro = "CM_PREFERS_TILES", .test = "defined(__NV_CL_C_VERSION) || defined(__AMDGCN__)"},
    {.quirk = Quirk::copies_structs_in_words, .reason = "rusticl copies a private struct in words, even one that is aligned to less.",
     .macro = "CM_COPIES_STRUCTS_IN_WORDS", .test = "defined(__SPIR64__) || defined(__SPIRV64__)"},
    {.quirk = Quirk::rounds_indexed_doubles, .reason = "NVIDIA's GL rounds the doubles of a struct that is indexed at run time to floats.",
     .test = "!defined(VULKAN) && defined(GL_NV_gpu_shader5)", .directive = "#pragma optionNV(unroll all)"},
    {.quirk = Quirk::breaks_own_optimised_code, .reason = "Oclgrind cannot run some instructions that its optimiser makes.",
     .platform = "Oclgrind"},
    {.quirk = Quirk::disowns_programs, .reason = "Intel's CPU runtime cannot be asked about a program that only its kernels hold.",
     .platform = "Intel(R) OpenCL"},
    {.quirk = Quirk::vectorises_work_items, .reason = "Intel's compiler fills vectors across work-items, and not along a loop.",
     .platform = "Intel"},
    {.quirk = Quirk::cuts_loops_short, .reason = "llvmpipe runs work-items side by side, and silently ends their loops after 65,535 turns.",
     .device = "llvmpipe"},
    {.quirk = Quirk::loses_aligned_arguments, .reason = "After another struct, PoCL loses one that is aligned to over 16 bytes.",
     .platform = "Portable Computing Language"},
    {.quirk = Quirk::misreads_packed_arguments, .reason = "rusticl misreads an argument that has a misaligned member.",
     .platform = "rusticl"},
    {.quirk = Quirk::known_as_pocl, .reason = "People call it pocl, which is not in its name.",
     .platform = "Portable Computing Language"},
}};
// clang-format on

constexpr const QuirkRow& row_of(Quirk quirk) {
    std::size_t k = 0;
    while (quirk_table.at(k).quirk != quirk) ++k;
    return quirk_table[k];
}

constexpr bool has_quirk(Quirk quirk, std::string_view platform, std::string_view device = {}) {
    const QuirkRow& row = row_of(quirk);
    return (!row.platform.empty() && platform.starts_with(row.platform)) ||
           (!row.device.empty() && device.starts_with(row.device));
}

}  // namespace clmarshal::detail
