// What a shader declares in memory, and checking the host's struct against it. spirv.hpp and gl.hpp read
// these.
#pragma once

#include "../check/report.hpp"
#include "../layout/layout.hpp"

namespace clmarshal {

enum class BlockKind : std::uint8_t {
    single,         ///< one value, whose size need not be the host's
    element,        ///< one of an array, whose stride is the layout's
    open_ended,     ///< a block whose last field is a run-time array. The layout has one element of that
    vertex_inputs,  ///< with a field for each location, at 16 times its number
};

/// A block, a struct in one, or a vertex shader's inputs.
struct ShaderBlock {
    std::vector<std::string> names{};  ///< all that it answers to
    std::string description{};         ///< "uniform block `Lights`"
    BlockKind kind = BlockKind::single;
    Layout layout{};        ///< its fields have no names if the shader was stripped of them
    std::string problem{};  ///< why there is no layout, if there is none
};

/// Compares `host` with the block; or with an element of the block's array, if its members say that it is
/// one. Throws if `host` is invalid or the block has a `problem`.
Report check_block(const Layout& host, const ShaderBlock& block);

/// As above, with each of `blocks` that answers to `name`. Throws if none does.
Report check_block(const Layout& host, const std::vector<ShaderBlock>& blocks, std::string_view name);

namespace detail {

/// One element of an array, as the layout of a stream of them.
inline Layout element_of_array(Field array) {
    const std::size_t stride = array.dimensions.front().stride;
    array.dimensions.erase(array.dimensions.begin());
    array.offset = 0;
    Layout element =
        array.record && array.dimensions.empty()
            ? *array.record
            : Layout{
                  .name = array.name, .fields = {array}, .bare = !array.record && array.dimensions.empty()};
    element.stride = stride;
    return element;
}

inline bool is_array(const Field& field) { return field.dimensions.size() > (field.matrix ? 1 : 0); }

/// Adds a block, then the element of its run-time array under each of its names with `[]`, and each struct
/// inside it.
inline void add_block(std::vector<ShaderBlock>& blocks, const ShaderBlock& block) {
    const auto add = [&](const ShaderBlock& one) {
        const auto same = [&](const ShaderBlock& other) {
            return other.names == one.names && other.kind == one.kind &&
                   signature(other.layout) == signature(one.layout);
        };
        if (std::none_of(blocks.begin(), blocks.end(), same)) blocks.push_back(one);
    };
    add(block);
    if (block.kind == BlockKind::open_ended && block.problem.empty()) {
        ShaderBlock element{block.names, "an element of " + block.description, BlockKind::element,
                            element_of_array(block.layout.fields.back())};
        for (std::string& name : element.names) name += "[]";
        add(element);
    }
    for (const Field& field : block.layout.fields) {
        if (!field.record) continue;
        ShaderBlock inner{{},
                          text("struct `$0`", field.record->name),
                          field.dimensions.empty() ? BlockKind::single : BlockKind::element,
                          *field.record};
        if (!field.record->name.empty()) inner.names.push_back(field.record->name);
        if (!field.dimensions.empty()) inner.layout.stride = field.dimensions.back().stride;
        add_block(blocks, inner);
    }
}

}  // namespace detail
}  // namespace clmarshal

#ifndef CLMARSHAL_COMPILED
#include "shader_block_impl.hpp"
#endif
