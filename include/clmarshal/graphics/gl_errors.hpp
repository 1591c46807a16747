// Turns the GL errors of our own calls into exceptions.
#pragma once

#include "../base/error.hpp"

namespace clmarshal::detail {

/// Watches the GL calls of one scope, which leave no error pending. GL reports a new error only once the last
/// has been read, so an error that the program has not read yet is taken here, and raised again at the end.
class GlErrorScope {
public:
    /// `doing` starts the message: "Writing GL buffer 3".
    explicit GlErrorScope(std::string doing) : doing_(std::move(doing)), earlier_(take_error()) {
        if (earlier_ == GL_OUT_OF_MEMORY)
            fail("$0 cannot start: an earlier call ended in GL_OUT_OF_MEMORY. Free some GL memory.", doing_);
    }
    GlErrorScope(const GlErrorScope&) = delete;
    GlErrorScope& operator=(const GlErrorScope&) = delete;
    ~GlErrorScope() {
        take_error();
        // These calls have no effect but their error.
        switch (earlier_) {
            case GL_NO_ERROR: break;
            case GL_INVALID_ENUM: glIsEnabled(GL_NONE); break;
            case GL_INVALID_VALUE: glDeleteBuffers(-1, nullptr); break;
            default: glBindVertexArray(~GLuint{0}); break;  // GL_INVALID_OPERATION
        }
    }

    /// Throws if a call has failed since the scope began.
    void check() const {
        const GLenum error = take_error();
        if (error == GL_OUT_OF_MEMORY) fail("$0 failed with GL_OUT_OF_MEMORY. Free some GL memory.", doing_);
        if (error != GL_NO_ERROR) fail("$0 failed with GL error 0x$1.", doing_, hex(error, 4));
    }

private:
    /// Clears every pending error, and gives the first, or GL_OUT_OF_MEMORY if that is among them.
    static GLenum take_error() {
        constexpr int kinds_of_error = 8;  // a limit, since without a context some drivers never run out
        GLenum worst = GL_NO_ERROR;
        for (int k = 0; k < kinds_of_error; ++k) {
            const GLenum error = glGetError();
            if (error == GL_NO_ERROR) break;
            if (worst == GL_NO_ERROR || error == GL_OUT_OF_MEMORY) worst = error;
        }
        return worst;
    }

    std::string doing_;
    GLenum earlier_;
};

}  // namespace clmarshal::detail
