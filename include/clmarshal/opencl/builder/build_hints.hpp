// Advice for the mistakes that a compiler's message does not explain.
#pragma once

#include "../../targets/opencl/accessors.hpp"

namespace clmarshal::detail {

/// Reflection cannot see a typedef's name. `wanted` are the names that the device code has in place of
/// `used`.
inline std::string naming_hint(const std::string& used, const std::vector<std::string>& wanted) {
    if (wanted.empty()) return {};
    return text(
        " Reflection knows the type as $0, and the device code has $1. If that is a typedef's name for it, "
        "add CLMARSHAL_NAME($0, \"$2\") after the struct.",
        used, join(wanted, ", "), wanted.size() == 1 ? wanted.front() : "Name");
}

/// The X of each X_packed that the compiler did not know.
inline std::vector<std::string> unknown_packed_types(const std::vector<std::string>& lines) {
    std::set<std::string> names;
    for (const std::string& line : lines) {
        const std::size_t end = line.find("_packed'");
        if (end == std::string::npos || line.find("unknown type name") > end) continue;
        const std::size_t start = line.rfind('\'', end) + 1;
        names.insert(line.substr(start, end - start));
    }
    return {names.begin(), names.end()};
}

/// Lines to follow a build log.
inline std::string build_hints(const std::string& log, const std::vector<Layout>& layouts) {
    const std::vector<std::string> lines = split(log, '\n');
    const auto says = [&](const std::string& first, const std::string& second) {
        return std::any_of(lines.begin(), lines.end(), [&](const std::string& line) {
            return line.find(first) != std::string::npos && line.find(second) != std::string::npos;
        });
    };
    std::string hints;
    for (const Layout& layout : layouts) {
        const std::string& name = layout.name;
        for (const Accessor& accessor :
             accessors(layout, with_device_names(layout, opencl_target()), opencl_target())) {
            const Field& field = accessor.original.field();
            if (accessor.original.in_union() && field.format &&
                says(text("'$0'", accessor.original.chain[accessor.original.links_outside_union()]->name),
                     "no member") &&
                !says(name + "_packed", "no member"))
                hints += text(
                    "\n$0.$1 is in a union. In a decoded record v, reach it with $0_get$2(v) and "
                    "$0_set$2(&v, value).",
                    name, accessor.original.path(), accessor.decoded_stem);
            if (accessor.original.chain.size() > 1 || !says(text("'$0'", field.name), name + "_packed"))
                continue;
            const std::string arguments = field.dimensions.empty() ? "p, i" : "p, i, k";
            hints += text(
                "\nA $0_packed has no members. In place of p[i].$1, write $0_$4$2($3) or $0_$5$2($3, value).",
                name, field.name, accessor.stem, arguments, field.is_counter() ? "read" : "get",
                field.is_counter() ? "add" : "set");
        }
        if (const std::string hint = naming_hint(name, unknown_packed_types(lines));
            !hint.empty() && log.find("unknown type name '" + name + "_packed") == std::string::npos)
            hints += '\n' + hint.substr(1);
        if (says("kernel parameter", "pointers") && log.find(name + "_appender") != std::string::npos)
            hints += text(
                "\nA kernel declares an appender as CM_APPENDER($0, name), and opens it with "
                "$0_appender_of(name).",
                name);
    }
    if (says("'cm_counter'", ""))
        hints +=
            "\nDeclare the stream and its count as one parameter, CM_APPENDER(Type, name), and append to "
            "Type_appender_of(name).";
    return hints;
}

}  // namespace clmarshal::detail
