// OpenGL 4.3: vertex arrays, storage buffers and the self-test. Include your GL loader first; this header
// calls whatever gl* functions that declares. Calls need a current context, and leave its bindings as they
// were.
#pragma once

#ifndef GL_SHADER_STORAGE_BUFFER
#error Include a GL loader that declares OpenGL 4.3 (glad, GLEW, epoxy) before <clmarshal/gl.hpp>.
#endif

#include "graphics/gl_blocks.hpp"
#include "graphics/gl_shader.hpp"
#include "graphics/gl_vertex_array.hpp"
