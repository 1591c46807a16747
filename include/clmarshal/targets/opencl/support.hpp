// Putting the hand-written OpenCL C of kernels/ to use: filling in its blanks, and finding the helpers that a
// text needs.
#pragma once

#include <set>

#include "spelling.hpp"

namespace clmarshal::detail {

/// A name in CamelCase that a kernel file leaves for the host, and what takes its place.
struct Blank {
    std::string name;
    std::string value;
};
using Blanks = std::vector<Blank>;

/// Removes and gives the text up to the next name, or else that name.
inline std::string_view take_token(std::string_view& rest) {
    const bool is_name = is_name_character(rest.front());
    std::size_t length = 1;
    while (length < rest.size() && is_name_character(rest[length]) == is_name) ++length;
    const std::string_view token = rest.substr(0, length);
    rest.remove_prefix(length);
    return token;
}

/// A blank may lead a longer name: `Record` fills in `Record_load`, but not `RecordStride`.
inline std::string fill_in(std::string_view source, const Blanks& blanks) {
    std::string out;
    while (!source.empty()) {
        std::string_view token = take_token(source);
        const std::string_view lead = token.substr(0, token.find('_'));
        for (const Blank& blank : blanks) {
            if (lead != blank.name) continue;
            out += blank.value;
            token.remove_prefix(lead.size());
            break;
        }
        out += token;
    }
    return out;
}

/// A line that has the marker is written once for each set of blanks.
struct Repeat {
    std::string_view marker;
    std::vector<Blanks> all;
};

inline std::string fill_in_lines(std::string_view source, const Blanks& blanks,
                                 std::initializer_list<Repeat> repeats) {
    std::string out;
    for (const std::string& line : split(source, '\n')) {
        const auto* repeat = std::find_if(repeats.begin(), repeats.end(), [&](const Repeat& one) {
            return line.find(one.marker) != std::string::npos;
        });
        if (repeat == repeats.end()) {
            out += fill_in(line, blanks) + '\n';
            continue;
        }
        for (Blanks own : repeat->all) {
            own.insert(own.end(), blanks.begin(), blanks.end());
            out += fill_in(line, own) + '\n';
        }
    }
    return out;
}

/// Gives each helper of kernels/support, and each quirk's macro, the first time that a text needs it.
class Support {
public:
    /// The definitions that `source` needs and that have not been given yet, each after those that it needs
    /// itself.
    std::string needed_by(std::string_view source) {
        std::string out;
        while (!source.empty()) {
            const std::string_view name = take_token(source);
            const bool is_ours =
                name.starts_with("cm_") || name.starts_with("CM_") || name.starts_with("CLMARSHAL_");
            if (!is_ours || seen_.contains(name)) continue;
            seen_.emplace(name);
            for (const QuirkRow& quirk : quirk_table) {
                if (quirk.macro == name)
                    out += text("// $0\n#if $1\n#define $2\n#endif\n\n", quirk.reason, quirk.test, name);
            }
            for (const kernels::Helper& helper : kernels::helpers) {
                if (is_listed(helper.names, name)) out += define(helper);
            }
        }
        return out;
    }

    /// `source`, after what it needs.
    std::string before(std::string_view source) { return needed_by(source) += source; }

    /// Every helper that has not been given yet.
    std::string all() {
        std::string out;
        for (const kernels::Helper& helper : kernels::helpers) out += needed_by(helper.names);
        for (const QuirkRow& quirk : quirk_table) out += needed_by(quirk.macro);
        return out;
    }

private:
    std::string define(const kernels::Helper& helper) {
        const std::vector<std::string> names = split(helper.names, ' ');
        seen_.insert(names.begin(), names.end());
        return text(
            "$0$1\n", needed_by(helper.text),
            helper.only_macros ? std::string(helper.text) : opencl_target().once(names.front(), helper.text));
    }

    std::set<std::string, std::less<>> seen_;
};

/// Hides macros from `source`, and restores them after it.
inline std::string hide_macros(const std::set<std::string>& macros, const std::string& source) {
    std::string before;
    std::string after;
    for (const std::string& macro : macros) {
        before += text("#pragma push_macro(\"$0\")\n#undef $0\n", macro);
        after += text("#pragma pop_macro(\"$0\")\n", macro);
    }
    return before + source + after;
}

}  // namespace clmarshal::detail
