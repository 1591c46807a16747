// Building source text.
#pragma once

#include "../base/text.hpp"

namespace clmarshal::detail {

/// The expression, in parentheses if it has an operator outside any. Operators are printed between spaces.
inline std::string operand(const std::string& expression) {
    int depth = 0;
    for (const char c : expression) {
        depth += c == '(' || c == '[' ? 1 : c == ')' || c == ']' ? -1 : 0;
        if (c == ' ' && depth == 0) return text("($0)", expression);
    }
    return expression;
}

/// Collects indented source text.
class Writer {
public:
    template <class... Arguments>
    void line(std::string_view pattern, const Arguments&... arguments) {
        add_line(text(pattern, arguments...));
    }

    /// Writes a line that ends in a brace, and indents what follows.
    template <class... Arguments>
    void open(std::string_view pattern, const Arguments&... arguments) {
        const std::string head = text(pattern, arguments...);
        add_line(head + (head.empty() ? "{" : " {"));
        ++depth_;
    }

    void close(std::string_view tail = {}) {
        --depth_;
        add_line(text("}$0", tail));
    }

    /// Writes `head` `items` `tail` on one line if that is short, and otherwise one item to a line.
    void list(const std::string& head, const std::vector<std::string>& items, const std::string& separator,
              const std::string& tail) {
        const std::string flat = join(items, separator + " ");
        if (items.size() == 1 || 4 * depth_ + head.size() + flat.size() + tail.size() <= 110) {
            add_line(head + flat + tail);
            return;
        }
        add_line(head.substr(0, head.find_last_not_of(' ') + 1));
        for (const std::string& item : items)
            add_line("    " + item + (&item == &items.back() ? tail : separator));
    }

    void blank() { source_ += '\n'; }
    const std::string& source() const { return source_; }

private:
    void add_line(const std::string& content) { source_.append(4 * depth_, ' ').append(content) += '\n'; }

    std::string source_;
    std::size_t depth_ = 0;
};

}  // namespace clmarshal::detail
