// GLSL for a shader's buffers and structs, on GL and Vulkan.
#pragma once

#include "options.hpp"

namespace clmarshal {

/// A storage buffer of a shader, and the records that it holds.
struct GlslBuffer {
    Layout layout;
    GlslOptions options;
};

/// A buffer for each layout, named as given or else after its type, with bindings that rise from that of
/// `options`. One layout may have several names.
std::vector<GlslBuffer> glsl_buffers(const std::vector<Layout>& layouts,
                                     const std::vector<std::string>& names, GlslOptions options);

/// The buffers' declarations and accessors, to follow a shader's #version line. Texts from several calls may
/// be joined, but #extension lines must come first, so ask for buffers with native options in one call.
std::string glsl_source(const std::vector<GlslBuffer>& buffers);

inline std::string glsl_source(const Layout& layout, const GlslOptions& options = {}) {
    return glsl_source(std::vector<GlslBuffer>{{layout, options}});
}

/// The struct as an ordinary GLSL declaration, for a block of your own under `rules`. Throws if that block
/// would read a field from other bytes, or in another format, than `layout` has. Without `rules`, they are
/// those that block_layout() was given. Any other layout must then suit both std430, which push constants
/// have, and std140.
std::string glsl_struct(const Layout& layout, std::optional<BlockRules> rules = {});

}  // namespace clmarshal

#ifndef CLMARSHAL_COMPILED
#include "source_impl.hpp"
#endif
