// Blocks of statements that close with a C++ scope.
#pragma once

#include "../ir/function.hpp"
#include "values.hpp"

namespace clmarshal::detail::ir {

/// While it lives, statements run once for each element of a member.
class EachElement {
public:
    EachElement(Function& f, const Member& member, const Target& target, std::string_view counter = "j")
        : type(element_type(member.field(), target)), f_(f) {
        for (const Dimension& dimension : Reach::of(member, whole_values(target)).indices)
            indices.push_back(f.open_loop(text("$0$1", counter, indices.size()), dimension.count));
        if (indices.empty()) f.open_scope();
    }
    EachElement(const EachElement&) = delete;
    EachElement& operator=(const EachElement&) = delete;
    ~EachElement() {
        for (std::size_t k = 0; k < std::max<std::size_t>(indices.size(), 1); ++k) f_.close();
    }

    Type type;
    std::vector<Expr> indices;

private:
    static Type element_type(const Field& field, const Target& target) {
        Type element = type_of(field, target);
        element.dimensions = {};
        return element;
    }

    Function& f_;
};

/// While it lives, statements run in a scope of their own, and only if `condition` holds where there is one.
class Scoped {
public:
    explicit Scoped(Function& f, Expr condition = {}) : f_(f) {
        condition.exists() ? f.open_if(condition) : f.open_scope();
    }
    Scoped(const Scoped&) = delete;
    Scoped& operator=(const Scoped&) = delete;
    ~Scoped() { f_.close(); }

private:
    Function& f_;
};

}  // namespace clmarshal::detail::ir
