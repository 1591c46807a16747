// Advice for the mistakes that a compiler's message does not explain.
#pragma once

#include "../../targets/opencl/accessors.hpp"

namespace clmarshal::detail {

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
            if (accessor.original.chain.size() > 1 || !says(text("'$0'", field.name), name + "_packed"))
                continue;
            const std::string arguments = field.dimensions.empty() ? "p, i" : "p, i, k";
            hints += text(
                "\nA $0_packed has no members. In place of p[i].$1, write $0_$4$2($3) or $0_$5$2($3, value).",
                name, field.name, accessor.stem, arguments, field.is_counter() ? "read" : "get",
                field.is_counter() ? "add" : "set");
        }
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
