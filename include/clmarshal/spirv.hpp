// Checking structs against a SPIR-V module. It needs SPIRV-Cross's C API: link with -lspirv-cross-c-shared.
#pragma once

#include "graphics/spirv_reader.hpp"
#include "reflect/layout_of.hpp"

namespace clmarshal {

/// The module's uniform and storage blocks, push constants, buffer references, the structs inside those, and
/// its vertex inputs. Throws if the module is damaged.
inline std::vector<ShaderBlock> shader_blocks(std::span<const std::uint32_t> spirv) {
    return detail::SpirvReader(spirv).blocks();
}

/// Checks the layout against what the module knows as `name`: a block's or a struct's name, a block's
/// instance name, `SET:BINDING`, `push_constant` or `vertex_inputs`. A block's name with `[]` means an
/// element of its run-time array. Throws if there is none.
inline Report check_shader(const Layout& layout, std::span<const std::uint32_t> spirv,
                           std::string_view name) {
    return check_block(layout, shader_blocks(spirv), name);
}

template <class T>
Report check_shader(std::span<const std::uint32_t> spirv, std::string_view name) {
    return check_shader(layout_of<T>(), spirv, name);
}

}  // namespace clmarshal
