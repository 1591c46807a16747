// Tells GL contexts apart, since one buffer name means different buffers in contexts that share no objects.
#pragma once

#include <array>

#include "../base/error.hpp"

namespace clmarshal::detail {

/// The contexts that share objects with the one that is current at construction. Only the window system can
/// name a context, so this leaves a labelled sync object there, which just those contexts can see.
class GlShareGroup {
public:
    GlShareGroup() {
        if (mark_ != nullptr) glObjectPtrLabel(mark_, -1, label_.c_str());
        if (!is_current())
            fail("GL cannot make a labelled sync object. It is out of memory, or older than 4.3.");
    }
    GlShareGroup(const GlShareGroup&) = delete;
    GlShareGroup& operator=(const GlShareGroup&) = delete;
    ~GlShareGroup() {
        if (is_current()) glDeleteSync(mark_);
    }

    bool is_current() const {
        if (glIsSync(mark_) == GL_FALSE) return false;
        std::array<char, 32> label{};
        glGetObjectPtrLabel(mark_, label.size(), nullptr, label.data());
        return label_ == label.data();
    }

private:
    std::string label_ = text("clmarshal $0", hex(reinterpret_cast<std::uintptr_t>(this)));
    GLsync mark_ = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
};

}  // namespace clmarshal::detail
