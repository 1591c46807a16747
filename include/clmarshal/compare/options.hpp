#pragma once

#include <string>

namespace clmarshal {

struct CompareOptions {
    std::string device_side = "the device";  ///< what messages call it
    /// It is a shader's. Shaders often lack bytes, shorts and 64-bit integers, so 32-bit integers may stand
    /// for them.
    bool shader = false;
    /// There is one value and no array of them. Sizes may then differ, and the device need not read all that
    /// the host has.
    bool single = false;
    bool any_sign = false;  ///< signed and unsigned integers agree, as they do in a C call
};

}  // namespace clmarshal
