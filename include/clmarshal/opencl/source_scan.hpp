// What a driver does not tell about the user's kernels, read from their source.
#pragma once

#include <map>
#include <set>

#include "../print/names.hpp"

namespace clmarshal::detail {

using Tokens = std::vector<std::string_view>;

inline bool is_word(std::string_view token) { return is_name_character(token.front()); }

/// Words and single marks. Comments, quoted text and preprocessor lines are left out.
inline Tokens tokenize(std::string_view source) {
    Tokens tokens;
    while (!source.empty()) {
        std::size_t length = 1;
        if (source.starts_with("//") || source.starts_with('#')) {
            length = source.find('\n');
            while (length < source.size() && source[source.find_last_not_of('\r', length - 1)] == '\\')
                length = source.find('\n', length + 1);
        } else if (source.starts_with("/*")) {
            length = std::min(source.find("*/", 2), source.size()) + 2;
        } else if (source.front() == '"' || source.front() == '\'') {
            while (length < source.size() && source[length] != source.front())
                length += source[length] == '\\' ? 2U : 1U;
            ++length;
        } else if (source.front() > ' ') {
            while (is_word(source) && length < source.size() && is_name_character(source[length])) ++length;
            tokens.push_back(source.substr(0, length));
        }
        source.remove_prefix(std::min(length, source.size()));
    }
    return tokens;
}

/// Adds to `decoded` each typedef and struct in `source` that is, or holds, one of those types.
inline void add_aliases(std::string_view source, std::map<std::string, std::string>& decoded) {
    std::vector<std::string> declared;  // names at the outer level of the current declaration
    std::string mentioned;
    bool declares_type = false;
    int depth = 0;
    for (const std::string_view token : tokenize(source)) {
        if (is_word(token)) {
            const std::string word(token);
            if (depth == 0 && declared.empty()) declares_type = is_listed("typedef struct union", word);
            if (depth == 0) declared.push_back(word);
            if (decoded.contains(word)) mentioned = decoded.at(word);
        } else if (token == "{" || token == "(") {
            // `struct Hit trace(...)` is a function.
            if (depth == 0 && token == "(" && !declared.empty() && declared.back() != "__attribute__")
                declares_type = false;
            ++depth;
        } else if (token == "}" || token == ")") {
            --depth;
        }
        if (depth == 0 && (token == ";" || (token == "}" && !declares_type))) {
            for (const std::string& name : declared) {
                if (declares_type && !mentioned.empty() && !reserved_in_opencl(name))
                    decoded.insert({name, mentioned});
            }
            declared.clear();
            mentioned.clear();
        }
    }
}

/// A call to `Type_append` or `Type_append_group`.
struct AppendCall {
    std::string function;  ///< the one that makes the call
    std::string stream;    ///< the first argument, if it is a name or `Type_at(name, ...)`
    std::string counter;   ///< the second, if it is a name
};

inline std::vector<AppendCall> append_calls(std::string_view source) {
    const Tokens tokens = tokenize(source);
    const auto at = [&](std::size_t k) { return std::string(k < tokens.size() ? tokens[k] : ""); };
    std::vector<AppendCall> calls;
    std::string_view function;
    int depth = 0;
    for (std::size_t k = 0; k + 1 < tokens.size(); ++k) {
        const std::string_view token = tokens[k];
        depth += token == "{" || token == "(" ? 1 : token == "}" || token == ")" ? -1 : 0;
        if (tokens[k + 1] != "(") continue;
        if (depth == 0 && token != "__attribute__") function = token;
        if (depth == 0 || !(token.ends_with("_append") || token.ends_with("_append_group"))) continue;
        AppendCall call{std::string(function), {}, {}};
        std::size_t comma = k + 2;
        for (int inner = 0; comma < tokens.size() && (inner != 0 || tokens[comma] != ","); ++comma)
            inner += tokens[comma] == "(" ? 1 : tokens[comma] == ")" ? -1 : 0;
        if (comma == k + 3) call.stream = at(k + 2);
        if (at(k + 2) == text("$0_at", token.substr(0, token.rfind("_append")))) call.stream = at(k + 4);
        if (at(comma + 2) == ",") call.counter = at(comma + 1);
        calls.push_back(std::move(call));
    }
    return calls;
}

}  // namespace clmarshal::detail
