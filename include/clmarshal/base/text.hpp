// String building for messages and generated code. GCC 12 and Clang 14 have no <format>.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace clmarshal::detail {

/// One argument of text(): a string or an integer.
class Piece {
public:
    explicit Piece(std::string_view string) : string_(string) {}
    template <std::integral Integer>
    explicit Piece(Integer number)
        : number_(static_cast<std::uint64_t>(number)),
          kind_(std::is_signed_v<Integer> ? Kind::signed_number : Kind::unsigned_number) {}

    void append_to(std::string& out) const {
        switch (kind_) {
            case Kind::string: out += string_; break;
            case Kind::signed_number: out += std::to_string(static_cast<std::int64_t>(number_)); break;
            case Kind::unsigned_number: out += std::to_string(number_); break;
        }
    }

private:
    enum class Kind : std::uint8_t { string, signed_number, unsigned_number };
    std::string_view string_;
    std::uint64_t number_ = 0;
    Kind kind_ = Kind::string;
};

/// Not constexpr, so that a compiler's message about a wrong pattern names it.
inline void the_pattern_and_the_arguments_of_text_disagree() {}

/// A literal that has each of $0, $1... for `Count` arguments, and no other. Anything else does not compile.
template <std::size_t Count>
struct Pattern {
    consteval Pattern(const char* literal) : letters(literal) {
        unsigned used = 0;
        for (std::size_t at = letters.find('$'); at != std::string_view::npos; at = letters.find('$', at + 1))
            used |= 1U << std::min(static_cast<unsigned>(literal[at + 1] - '0'), 31U);
        if (Count > 10 || used != (1U << Count) - 1) the_pattern_and_the_arguments_of_text_disagree();
    }

    std::string_view letters;
};

inline std::string substitute(std::string_view pattern, std::initializer_list<Piece> pieces) {
    std::string out;
    for (std::size_t at = pattern.find('$'); at != std::string_view::npos; at = pattern.find('$')) {
        out += pattern.substr(0, at);
        pieces.begin()[pattern[at + 1] - '0'].append_to(out);
        pattern.remove_prefix(at + 2);
    }
    return out += pattern;
}

/// Replaces $0 to $9 with the arguments, which are not scanned themselves.
template <class... Arguments>
std::string text(Pattern<sizeof...(Arguments)> pattern, const Arguments&... arguments) {
    return substitute(pattern.letters, {Piece(arguments)...});
}

inline std::string join(const std::vector<std::string>& items, std::string_view separator) {
    std::string out;
    for (const std::string& item : items) {
        if (&item != items.data()) out += separator;
        out += item;
    }
    return out;
}

inline std::vector<std::string> split(std::string_view list, char separator) {
    std::vector<std::string> items;
    for (std::size_t at = 0; at < list.size(); at += items.back().size() + 1)
        items.emplace_back(list.substr(at, list.find(separator, at) - at));
    return items;
}

/// Whether `word` is one of the space-separated `words`.
inline bool is_listed(std::string_view words, std::string_view word) {
    for (std::size_t at = words.find(word); at != std::string_view::npos; at = words.find(word, at + 1)) {
        const std::size_t end = at + word.size();
        if ((at == 0 || words[at - 1] == ' ') && (end == words.size() || words[end] == ' ')) return true;
    }
    return false;
}

inline bool starts_with_any(std::string_view name, std::initializer_list<std::string_view> prefixes) {
    return std::any_of(prefixes.begin(), prefixes.end(),
                       [&](std::string_view prefix) { return name.starts_with(prefix); });
}

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_name_character(char c) {
    return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

inline std::string hex(std::uint64_t value, std::size_t least_digits = 1) {
    std::string digits;
    for (; value != 0 || digits.size() < least_digits; value >>= 4U) {
        digits.insert(digits.begin(), "0123456789abcdef"[value & 15U]);
    }
    return digits;
}

inline std::string pad_left(const std::string& cell, std::size_t width) {
    return std::string(width - std::min(width, cell.size()), ' ') + cell;
}

inline std::string pad_right(const std::string& cell, std::size_t width) {
    return cell + std::string(width - std::min(width, cell.size()), ' ');
}

using Table = std::vector<std::vector<std::string>>;

/// Indented rows. The first `left_columns` columns align left, the others right.
inline std::string print_table(const Table& rows, std::size_t left_columns = 1) {
    std::vector<std::size_t> widths;
    for (const auto& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t c = 0; c < row.size(); ++c) widths[c] = std::max(widths[c], row[c].size());
    }
    std::string out;
    for (const auto& row : rows) {
        for (std::size_t c = 0; c < row.size(); ++c) {
            out += "  " + (c < left_columns ? pad_right(row[c], widths[c]) : pad_left(row[c], widths[c]));
        }
        out.erase(out.find_last_not_of(' ') + 1);
        out += '\n';
    }
    return out;
}

/// Someone else's text, fit for a message: quoted, cut short, and with control characters spelt out.
inline std::string quote(std::string_view foreign) {
    constexpr std::size_t longest = 80;
    std::string out = "\"";
    for (const char c : foreign.substr(0, longest)) {
        const auto code = static_cast<unsigned char>(c);
        out += code < 0x20 || code == 0x7F ? "\\x" + hex(code, 2) : std::string(1, c);
    }
    return out + (foreign.size() > longest ? "...\"" : "\"");
}

inline std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    for (std::size_t j = 0; j < row.size(); ++j) row[j] = j;
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 1; j < row.size(); ++j) {
            const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
            diagonal = row[j];
            row[j] = std::min(replaced, std::min(row[j], row[j - 1]) + 1);
        }
    }
    return row.back();
}

/// ` Did you mean "x"?`, with the candidate nearest to `word`.
inline std::string suggestion(std::string_view word, const std::vector<std::string>& candidates) {
    const std::string* nearest = nullptr;
    std::size_t least = SIZE_MAX;
    for (const std::string& candidate : candidates) {
        const std::size_t distance = edit_distance(word.substr(0, 256), candidate);
        if (distance < least) {
            least = distance;
            nearest = &candidate;
        }
    }
    return nearest != nullptr ? text(" Did you mean $0?", quote(*nearest)) : "";
}

/// FNV-1a. Generated files carry its values, so it must stay the same on every platform.
constexpr std::uint64_t hash(std::string_view bytes) {
    std::uint64_t state = 0xCBF29CE484222325;
    for (const char c : bytes) state = (state ^ static_cast<unsigned char>(c)) * 0x100000001B3;
    return state;
}

}  // namespace clmarshal::detail
