// Checking a vertex against a shader's inputs. Those have locations and no offsets, so the vertex's members
// are taken to be attributes in their order, as vertex_attributes() gives them.
#pragma once

#include "../compare/names.hpp"
#include "attributes.hpp"
#include "shader_block.hpp"

namespace clmarshal::detail {

/// `inNormal`, `a_normal` and `input.Normal` all give `normal`.
inline std::string attribute_name(std::string_view name) {
    for (const std::string_view prefix : {"input_", "in_", "in", "a_", "a", "v_", "v"}) {
        const bool new_word =
            name.size() > prefix.size() &&
            (prefix.back() == '_' || (name[prefix.size()] >= 'A' && name[prefix.size()] <= 'Z'));
        if (name.starts_with(prefix) && new_word) return plain_name(name.substr(prefix.size()));
    }
    return plain_name(name);
}

/// What a shader must declare an attribute of this format as.
inline const char* attribute_class(Format format) {
    if (size_of(format->scalar) == 8) return is_float(format->scalar) ? "doubles" : "64-bit integers";
    return is_float(format->scalar)            ? "floats"
           : is_signed_integer(format->scalar) ? "signed integers"
                                               : "unsigned integers";
}

inline Report check_vertex_inputs(const Layout& host, const ShaderBlock& inputs) {
    const std::vector<VertexAttribute> attributes = vertex_attributes(host, GraphicsApi::vulkan);
    Report report{.types = {host.name}};
    for (const Field& input : inputs.layout.fields) {
        const std::size_t location = input.offset / 16;
        const std::string theirs =
            input.name.empty() ? "the shader's input" : text("the shader's `$0`", input.name);
        const auto find = [&](auto fits) { return std::find_if(attributes.begin(), attributes.end(), fits); };
        const auto there = find([&](const VertexAttribute& one) { return one.location == location; });
        const auto named = find([&](const VertexAttribute& one) {
            return attribute_name(one.name) == attribute_name(input.name);
        });
        const auto add = [&](std::vector<Failure>& list, const std::string& field,
                             const std::string& message) {
            list.push_back({host.name, field, message, host.origin ? host.origin->place : "",
                            inputs.layout.origin ? inputs.layout.origin->place : ""});
        };
        if (named != attributes.end() && named != there) {
            add(report.failures, named->name,
                text("host has it at location $0, $1 is at location $2.", named->location, theirs, location));
        } else if (there == attributes.end()) {
            add(report.failures, "", text("host has nothing at location $0, for $1.", location, theirs));
        } else if (const unsigned has = there->format->components, takes = input.format->components;
                   std::string_view(attribute_class(there->format)) != attribute_class(input.format) ||
                   (has < takes && has != 3)) {
            add(report.failures, there->name,
                text("host has $0 at location $1, but $2 takes $3 $4.", there->format->name, location, theirs,
                     takes, attribute_class(input.format)));
        } else if (has != takes) {
            add(report.notes, there->name,
                text("host has $0 components, and $1 takes $2.", has, theirs, takes));
        }
    }
    if (!report.ok())
        report.details =
            "Number the inputs in the order of the members, from 0, and give them the members' types.\n";
    return report;
}

}  // namespace clmarshal::detail
