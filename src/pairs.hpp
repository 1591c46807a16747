// Which of the host's types stands for which of a device file's, and what comparing them finds.
#pragma once

#include "commands.hpp"

namespace clmarshal::cli {

struct Pair {
    const Declaration* host;
    const Declaration* device;
    const Input* file;  ///< the device's
    std::string name;   ///< by which the host's type was found
    Report report{};
    std::string confirmed_on{};  ///< a device whose compiler lays the type out alike
};

/// The two halves of `--pair HOST_TYPE=DEVICE_TYPE`.
std::array<std::string, 2> pair_names(const std::string& option);

/// The pairs that were asked for, or else those of one name, each with its report.
std::vector<Pair> compare_pairs(const Input& host, const std::vector<Input>& devices,
                                const CheckOptions& options);

/// Asks a device's compiler about the OpenCL structs that agree. Gives remarks on files that could not be
/// confirmed.
std::vector<std::string> confirm_on_device(std::vector<Pair>& pairs, const CheckOptions& options);

}  // namespace clmarshal::cli
