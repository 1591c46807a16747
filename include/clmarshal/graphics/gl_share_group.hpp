// Tells GL contexts apart, since one buffer name means different buffers in contexts that share no objects.
#pragma once

#include <array>

#include "gl_buffer.hpp"

namespace clmarshal::detail {

/// The contexts that share objects with the one that is current at construction. Only the window system can
/// name a context, so this leaves a labelled buffer there, which just those contexts can see.
class GlShareGroup {
public:
    GlShareGroup() {
        glGenBuffers(1, &mark_);
        const BoundGlBuffer bound(mark_);  // a buffer exists once it has been bound
        glObjectLabel(GL_BUFFER, mark_, -1, label_.c_str());
        if (!is_current()) fail("GL cannot make a labelled buffer. It is out of memory, or older than 4.3.");
    }
    GlShareGroup(const GlShareGroup&) = delete;
    GlShareGroup& operator=(const GlShareGroup&) = delete;
    ~GlShareGroup() {
        if (is_current()) glDeleteBuffers(1, &mark_);
    }

    bool is_current() const {
        if (glIsBuffer(mark_) == GL_FALSE) return false;
        std::array<char, 32> label{};
        glGetObjectLabel(GL_BUFFER, mark_, label.size(), nullptr, label.data());
        return label_ == label.data();
    }

private:
    std::string label_ = text("clmarshal $0", hex(reinterpret_cast<std::uintptr_t>(this)));
    GLuint mark_ = 0;
};

}  // namespace clmarshal::detail
