// Telling which part of a block the host's struct stands for.
#pragma once

#include "../compare/comparison.hpp"
#include "shader_block.hpp"
#include "vertex_inputs.hpp"

namespace clmarshal {
namespace detail {

inline std::size_t names_in_common(const Layout& a, const Layout& b) {
    std::size_t common = 0;
    for (const Field& one : a.fields) {
        for (const Field& other : b.fields)
            common += plain_name(one.name) == plain_name(other.name) ? 1U : 0U;
    }
    return common;
}

/// The run-time array gets as many elements as the host has there, which may be none.
inline Report check_open_ended(const Layout& host, const ShaderBlock& block) {
    Layout cut = block.layout;
    Field& array = cut.fields.back();
    const std::size_t start = array.offset;
    const bool named = !array.name.empty() && names_in_common(host, {.fields = {array}}) != 0;
    const bool has_array = named || host.extent() > start;
    array.dimensions.front().count = std::max<std::size_t>(
        divide_up(std::max(host.extent(), start) - start, array.dimensions.front().stride), 1);
    if (!has_array) cut.fields.pop_back();
    cut.stride = std::max(cut.extent(), start);
    Report report = compare_measured(host, cut, {block.description, true, true});
    if (report.ok() && !has_array && host.stride != start)
        report.notes.push_back({host.name, "",
                                text("the array of $0 starts at byte $1, and not at the host's size of $2.",
                                     block.description, start, host.stride)});
    return report;
}

/// A stage's push constants may start further in, and a struct for just those is pushed at that offset.
inline std::optional<Report> check_pushed_at_offset(const Layout& host, const ShaderBlock& block) {
    const Field& first = block.layout.fields.front();
    const std::size_t start = first.offset;
    const bool is_part =
        !first.name.empty() && plain_name(host.fields.front().name) == plain_name(first.name);
    if (block.names.back() != "push_constant" || start == 0 ||
        (!is_part && host.stride >= block.layout.extent()))
        return std::nullopt;
    Layout part = block.layout;
    for (Field& field : part.fields) field.offset -= std::min(field.offset, start);
    part.stride -= start;
    Report report =
        compare_measured(host, part, {text("$0 from byte $1", block.description, start), true, true});
    if (report.ok())
        report.notes.push_back(
            {host.name, "", text("push it at an offset of $0, where $1 starts.", start, block.description)});
    return report;
}

}  // namespace detail

CLMARSHAL_FUNCTION Report check_block(const Layout& host, const ShaderBlock& block) {
    using namespace detail;
    validate(host);
    if (!block.problem.empty()) fail("The $0 cannot be compared: $1", block.description, block.problem);
    if (block.kind == BlockKind::vertex_inputs) return check_vertex_inputs(host, block);
    if (const std::optional<Report> part =
            block.names.empty() ? std::nullopt : check_pushed_at_offset(host, block))
        return *part;
    const auto as_whole = [&] {
        return block.kind == BlockKind::open_ended
                   ? check_open_ended(host, block)
                   : compare_measured(host, block.layout,
                                      {block.description, true, block.kind == BlockKind::single});
    };
    const Field& last = block.layout.fields.back();
    const bool only_array = block.layout.fields.size() == 1 && is_array(last);
    if (block.kind == BlockKind::element || !(only_array || block.kind == BlockKind::open_ended))
        return as_whole();

    const Layout element = element_of_array(last);
    const auto as_element = [&] {
        return compare_measured(host, element, {"an element of " + block.description, true});
    };
    const Field* namesake = host.find(last.name);
    const bool host_is_array = host.fields.size() == 1 && is_array(host.fields.front());
    if (namesake != nullptr &&
        (is_array(*namesake) ||
         (namesake->format && last.format && namesake->format->components > last.format->components)))
        return as_whole();
    if (block.kind == BlockKind::single && host.stride >= last.extent()) return as_whole();
    const std::size_t of_element =
        last.record ? names_in_common(host, *last.record) + (host.name == last.record->name ? 1 : 0) : 0;
    const std::size_t of_block = names_in_common(host, block.layout);
    if (only_array ? !host_is_array : of_element > of_block) return as_element();
    // Where no name tells, the bytes must.
    Report whole = as_whole();
    if (whole.ok() || of_block != 0) return whole;
    const Report one = as_element();
    return one.ok() ? one : whole;
}

CLMARSHAL_FUNCTION Report check_block(const Layout& host, const std::vector<ShaderBlock>& blocks,
                                      std::string_view name) {
    std::optional<Report> report;
    std::vector<std::string> names;
    for (const ShaderBlock& block : blocks) {
        if (!block.names.empty()) names.push_back(block.names.front());
        if (std::count(block.names.begin(), block.names.end(), name) != 0 && (!report || report->ok()))
            report = check_block(host, block);
    }
    if (!report)
        detail::fail("The shader has no block or struct $0. It has $1.", detail::quote(name),
                     names.empty() ? "none at all" : detail::join(names, ", "));
    return *report;
}

}  // namespace clmarshal
