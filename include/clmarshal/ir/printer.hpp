// Printing the IR in a target's spelling.
#pragma once

#include <charconv>

#include "target.hpp"

namespace clmarshal::detail::ir {

class Printer {
public:
    explicit Printer(const Target& target) : target_(target) {}

    std::string print(const Function& function) {
        std::vector<std::string> parameters;
        for (const Statement& parameter : function.parameters()) parameters.push_back(declaration(parameter));
        body_.clear();
        depth_ = 1;
        for (const Statement& statement : function.body()) print(statement);
        std::string comment;
        for (const std::string& sentence : split(function.comment, '\n'))
            comment += text("// $0\n", sentence);
        return text("$0$1 {\n$2}\n", comment, target_.signature(function, join(parameters, ", ")),
                    target_.body(function, body_));
    }

    /// The expression on one line.
    std::string flat(Expr e) const {
        if (e->op >= Op::call) {
            const Brackets brackets = brackets_of(e);
            if (brackets.open.empty()) return flat(e->operands[0]);
            std::string out = brackets.open;
            for (const Expr& operand : e->operands)
                out += (&operand == e->operands.data() ? "" : ", ") + flat(operand);
            return out += brackets.close;
        }
        const std::vector<Expr>& operands = e->operands;
        switch (e->op) {
            case Op::literal: return literal(e);
            case Op::member: return text("$0.$1", inside(e, 0), e->name);
            case Op::index: return text("$0[$1]", inside(e, 0), flat(operands[1]));
            case Op::component:
                return inside(e, 0) + target_.component(operands[0]->type, static_cast<unsigned>(e->number));
            case Op::unary: return e->name + inside(e, 0);
            case Op::binary: return text("$0 $1 $2", inside(e, 0), e->name, inside(e, 1));
            case Op::select: return target_.select(inside(e, 0), inside(e, 1), inside(e, 2));
            case Op::referent: return target_.referent(flat(operands[0]));
            case Op::reference:
                return operands[0]->op == Op::referent ? flat(operands[0]->operands[0])
                                                       : target_.reference(flat(operands[0]));
            default: return e->name;
        }
    }

private:
    static constexpr std::size_t line_width = 110;

    /// How tightly an expression holds together, loosest first.
    enum class Binding : std::uint8_t { choice, logic, comparison, bitwise, sum, product, prefix, postfix };

    /// A conversion between types that the target spells alike is left out.
    Brackets brackets_of(Expr e) const {
        if (e->op == Op::call) return {e->name + "("};
        const bool changes_type = e->op == Op::convert || e->op == Op::bitcast;
        if (changes_type && target_.type_name(e->type) == target_.type_name(e->operands[0]->type)) return {};
        return target_.brackets(*e.operator->());
    }

    Expr as_written(Expr e) const {
        while (e->op > Op::call && brackets_of(e).open.empty()) e = e->operands[0];
        return e;
    }

    static Binding binding_of(Expr e) {
        if (e->op == Op::select) return Binding::choice;
        if (e->op == Op::unary || e->op == Op::convert || e->op == Op::construct)
            return Binding::prefix;  // as C's casts
        if (e->op != Op::binary) return Binding::postfix;
        if (is_comparison(e->name)) return Binding::comparison;
        if (is_listed("&& ||", e->name)) return Binding::logic;
        return is_listed("+ -", e->name)     ? Binding::sum
               : is_listed("* / %", e->name) ? Binding::product
                                             : Binding::bitwise;
    }

    /// Shifts, bitwise and logical operators never mix without parentheses. Readers prefer that, and WGSL
    /// demands it.
    static bool needs_parentheses(Expr outer, Expr inner, bool leftmost) {
        const Binding outside = binding_of(outer);
        const Binding within = binding_of(inner);
        if (outer->op != Op::binary && outer->op != Op::select) return within < Binding::postfix;
        if (within >= Binding::prefix) return false;
        if (within == outside)
            return !(leftmost && (within >= Binding::sum ||
                                  (inner->name == outer->name && is_listed("| & && ||", inner->name))));
        return within < outside || outside == Binding::bitwise ||
               (within == Binding::bitwise && outer->op == Op::binary);
    }

    /// Operand `k`, fit to stand next to its operator.
    std::string inside(Expr outer, std::size_t k) const {
        const Expr inner = as_written(outer->operands[k]);
        return needs_parentheses(outer, inner, k == 0) ? text("($0)", flat(inner)) : flat(inner);
    }

    std::string literal(Expr e) const {
        if (e->type.scalar == Scalar::boolean) return e->number != 0 ? "true" : "false";
        if (!is_float(e->type.scalar))
            return (e->hexadecimal ? "0x" + hex(e->number) : std::to_string(e->number)) +
                   target_.integer_suffix(*e.operator->());
        std::array<char, 32> room{};
        const std::string digits(room.data(),
                                 std::to_chars(room.data(), room.data() + room.size(),
                                               std::bit_cast<float>(static_cast<std::uint32_t>(e->number)))
                                     .ptr);
        return digits + (digits.find_first_of(".e") == std::string::npos ? ".0f" : "f");
    }

    /// As flat(), but if it would pass the line's end, the operands of a call or the terms of an OR each get
    /// a line.
    std::string wrapped(Expr e, std::size_t column, std::size_t depth) const {
        e = as_written(e);
        std::string out = flat(e);
        if (column + out.size() <= line_width) return out;
        const std::string next_line = '\n' + std::string(4 * (depth + 1), ' ');
        if (e->op == Op::binary && e->name == "|") {
            const Expr left = e->operands[0];
            return text("$0 |$1$2", left->name == "|" ? wrapped(left, line_width, depth) : inside(e, 0),
                        next_line, inside(e, 1));
        }
        if (e->op < Op::call) return out;
        const Brackets brackets = brackets_of(e);
        out = brackets.open.substr(0, brackets.open.find_last_not_of(' ') + 1);
        for (const Expr& operand : e->operands)
            out += text("$0$1$2", &operand == e->operands.data() ? "" : ",", next_line,
                        wrapped(operand, next_line.size(), depth + 1));
        return out += brackets.close;
    }

    std::string declaration(const Statement& s) const {
        return target_.declaration(s.subject->type, s.subject->name, s.role);
    }

    void line(const std::string& content) { body_.append(4 * depth_, ' ').append(content) += '\n'; }

    void open(const std::string& head) {
        line(head + '{');
        ++depth_;
    }

    void finish(const Brackets& round, const Statement& s) {
        const std::string& head = round.open;
        line(text("$0$1$2;$3", head,
                  s.value.exists() ? wrapped(s.value, 4 * depth_ + head.size(), depth_) : "", round.close,
                  s.byte ? text("  // byte $0", *s.byte) : ""));
    }

    void print(const Statement& s) {
        using Kind = Statement::Kind;
        depth_ -= s.kind == Kind::close || s.kind == Kind::open_else ? 1 : 0;
        switch (s.kind) {
            case Kind::declare: return finish({declaration(s) + (s.value.exists() ? " = " : ""), ""}, s);
            case Kind::assign: return finish(target_.assignment(s.subject->type, flat(s.subject)), s);
            case Kind::evaluate: return finish({"", ""}, s);
            case Kind::give: return finish({"return ", ""}, s);
            case Kind::open_if: return open(text("if ($0) ", flat(s.value)));
            case Kind::open_else: return open("} else ");
            case Kind::open_loop: return open(target_.loop(s.subject->name, flat(s.value), s.unroll) + ' ');
            case Kind::open_scope: return open("");
            case Kind::close: return line("}");
        }
    }

    const Target& target_;
    std::string body_;
    std::size_t depth_ = 0;
};

inline std::string print(const Target& target, const Function& function) {
    return Printer(target).print(function);
}

}  // namespace clmarshal::detail::ir
