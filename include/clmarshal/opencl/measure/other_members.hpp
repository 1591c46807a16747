// Finding the names of members that the host's struct lacks. The source text only suggests names: the
// compiler tells which of them are members, and where.
#pragma once

#include "../../compare/names.hpp"
#include "../program/included_files.hpp"
#include "measure_struct.hpp"

namespace clmarshal::detail {

/// A member of the device's struct, or of one inside it, that the host has under no such name.
struct OtherMember {
    std::string name;
    std::size_t offset = 0;
    std::size_t size = 0;
    std::vector<Dimension> dimensions{};  ///< of the structs round it
};

/// The names in a source that may be those of members.
class NameGuesses {
public:
    explicit NameGuesses(std::string_view code) {
        const std::vector<std::string_view> tokens = tokens_of(code);
        std::vector<Body> open;
        for (std::size_t k = 1; k + 1 < tokens.size(); ++k) {
            if (tokens[k] == "{") open.push_back({std::string(tokens[k - 1])});
            if (tokens[k] == "}" && !open.empty()) {
                bodies_.push_back(open.back());
                open.pop_back();
                bodies_.back().labels += text(" $0", tokens[k + 1]);
                if (!open.empty())
                    open.back().names += bodies_.back().names;  // as those of an anonymous union are
            }
            if (!is_name_character(tokens[k].front()) || is_digit(tokens[k].front())) continue;
            if (names_padding(tokens[k])) padding_.emplace(tokens[k]);
            if (!open.empty() && is_listed("; , [ __attribute__", tokens[k + 1]))
                open.back().names += text(" $0", tokens[k]);
        }
    }

    /// For the struct that is declared as `label`, or else the smallest that has most of the names of
    /// `known`.
    std::set<std::string> for_struct(const std::string& label, const Layout& known) const {
        constexpr std::size_t most_guesses = 64;  // each wrong one takes several compiles
        std::set<std::string> guesses = padding_;
        const Body* best = nullptr;
        std::size_t best_score = 0;
        for (const Body& body : bodies_) {
            std::size_t score = is_listed(body.labels, label) ? limits::fields : 0;
            for (const Field& field : known.fields) score += is_listed(body.names, field.name) ? 1U : 0U;
            if (score > best_score) best = &body, best_score = score;
        }
        for (const std::string& name :
             best != nullptr ? split(best->names, ' ') : std::vector<std::string>()) {
            if (!name.empty() && guesses.size() < most_guesses) guesses.insert(name);
        }
        for (const Field& field : known.fields) guesses.erase(field.name);
        return guesses;
    }

private:
    /// What stands between two braces.
    struct Body {
        std::string labels;  ///< the words before and after, for is_listed()
        std::string names{};
    };

    /// Names and single signs, without comments.
    static std::vector<std::string_view> tokens_of(std::string_view code) {
        std::vector<std::string_view> tokens;
        while (!code.empty()) {
            std::size_t length = 1;
            while (is_name_character(code.front()) && length < code.size() && is_name_character(code[length]))
                ++length;
            if (code.starts_with("//"))
                length = std::min(code.find('\n'), code.size());
            else if (code.starts_with("/*"))
                length = std::min(code.find("*/"), code.size() - 2) + 2;
            else if (static_cast<unsigned char>(code.front()) > ' ')
                tokens.push_back(code.substr(0, length));
            code.remove_prefix(length);
        }
        return tokens;
    }

    std::vector<Body> bodies_;
    std::set<std::string> padding_;
};

/// It looks in the struct itself, and in those that `layout` has inside it. Empty if no compiler can be
/// asked.
inline std::vector<OtherMember> other_members(const Asker& asker, const std::string& type,
                                              const Layout& layout) {
    const Layout named = with_device_names(layout, opencl_target());
    const auto ask = [&](HandWritten own) -> std::optional<std::string> {
        own.type = type;
        const NameGuesses guesses(
            text("$0\n$1\n;", own.source, IncludedFiles(own.source, own.options).contents()));
        std::deque<Field> fields;
        std::vector<Member> candidates;
        const auto guess = [&](const Member& owner, const std::string& label, const Layout& known) {
            for (const std::string& name : guesses.for_struct(label, known))
                candidates.emplace_back(owner).chain.push_back(&fields.emplace_back(Field{name}));
        };
        guess({}, type.substr(type.rfind(' ') + 1), named);
        for (const Member& owner : members(named)) {
            if (owner.field().record) guess(owner, owner.field().record->name, *owner.field().record);
        }
        StructMeasurer measurer(own, nullptr, candidates);
        const std::optional<std::string> answer = measurer.ask();
        if (!answer) return std::nullopt;
        const std::vector<DeviceMember> measured = measurer.interpret(*answer).members;
        std::string lines;
        for (std::size_t k = 0; k < candidates.size(); ++k) {
            if (!measured[k].found) continue;
            lines += text("$0 $1 $2", candidates[k].path(), measured[k].offset, measured[k].size);
            for (const Dimension& dimension : measured[k].dimensions)
                lines += text(" $0 $1", dimension.count, dimension.stride);
            lines += '\n';
        }
        return lines;
    };
    std::vector<OtherMember> others;
    for (const std::string& line :
         split(asker(text("other members of $0 $1", type, signature(layout)), ask).value_or(""), '\n')) {
        const std::vector<std::string> words = split(line, ' ');
        const auto number = [&](std::size_t k) {
            return std::size_t{std::strtoul(words.at(k).c_str(), nullptr, 10)};
        };
        OtherMember& other = others.emplace_back(OtherMember{words[0], number(1), number(2)});
        for (std::size_t k = 3; k < words.size(); k += 2)
            other.dimensions.push_back({number(k), number(k + 1)});
    }
    return others;
}

}  // namespace clmarshal::detail
