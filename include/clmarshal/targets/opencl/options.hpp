#pragma once

#include <string>

namespace clmarshal {

struct OpenclOptions {
    /// If given, the text includes this file in place of the helpers that it needs. Fill it with
    /// opencl_support_source().
    std::string support_file{};
};

}  // namespace clmarshal
