// Writing indented source text by hand, for the few kernels that only ask a compiler questions.
#pragma once

#include "text.hpp"

namespace clmarshal::detail {

class Writer {
public:
    template <class... Arguments>
    void line(Pattern<sizeof...(Arguments)> pattern, const Arguments&... arguments) {
        source_.append(4 * depth_, ' ').append(text(pattern, arguments...)) += '\n';
    }

    /// Writes a line that ends in a brace, and indents what follows.
    template <class... Arguments>
    void open(Pattern<sizeof...(Arguments)> pattern, const Arguments&... arguments) {
        line("$0 {", text(pattern, arguments...));
        ++depth_;
    }

    void close() {
        --depth_;
        line("}");
    }

    const std::string& source() const { return source_; }

private:
    std::string source_;
    std::size_t depth_ = 0;
};

}  // namespace clmarshal::detail
