// Reading the files that `check`, `gen` and `explain` take: headers, OpenCL C, SPIR-V and layout JSON.
#pragma once

#include "declarations.hpp"

namespace clmarshal::cli {

/// How the user's compilers see the sources.
struct SourceOptions {
    std::vector<std::string> include_folders;
    std::vector<std::string> macros;
    std::string target;
    std::vector<std::string> host_flags;
    std::vector<std::string> device_flags;
    std::filesystem::path depfile;
};

/// Where a file stands on the command line, which tells what a source file is written in.
enum class Side : std::uint8_t { host, device, by_extension };

struct Input : ReadResult {
    std::filesystem::path path{};
    Language language = Language::host;
};

/// By its name, or by the number that starts a SPIR-V module. Throws for a shader's source.
Language language_of(const std::filesystem::path& path, std::string_view content, Side side);

/// Throws, with the file's name first. `wanted` is as in ReadRequest.
Input read_input(const std::filesystem::path& path, Side side, const SourceOptions& options,
                 const std::vector<std::string>& wanted);

/// Throws unless the name tells one declaration. Those of the file itself hide those of the files that it
/// includes.
const Declaration& declaration_named(const Input& input, const std::string& name);

/// "a, b and 12 more", of its structs and blocks.
std::string list_types(const Input& input);

/// A Make rule by which `output` depends on all the files that were read.
void write_depfile(const SourceOptions& options, const std::filesystem::path& output,
                   const std::vector<Input>& inputs);

}  // namespace clmarshal::cli
