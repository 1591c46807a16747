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
        while ((e->op == Op::convert || e->op == Op::bitcast || e->op == Op::fetch) &&
               brackets_of(e).open.empty())
            e = e->operands[0];
        return e;
    }

    static Binding binding_of(Expr e) {
        if (e->op == Op::select) return Binding::choice;
        if (e->op == Op::unary || e->op == Op::convert || e->op == Op::construct)
            return Binding::prefix;  // as C's casts
        if (e->op != Op::binary) return Binding::postfix;
        if (is_comparison(e->name)) return Binding::comparison;
        if (e->name == "&&" || e->name == "||") return Binding::logic;
        if (e->name == "+" || e->name == "-") return Binding::sum;
        return e->name.find_first_of("*/%") == 0 ? Binding::product : Binding::bitwise;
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

    /// Adds the expression, on one line.
    void append(std::string& out, Expr e) const {
        const std::vector<Expr>& operands = e->operands;
        if (e->op >= Op::call) {
            const Brackets brackets = brackets_of(e);
            out += brackets.open;
            for (const Expr& operand : operands)
                append(out += &operand == operands.data() ? "" : ", ", operand);
            out += brackets.open.empty() ? "" : brackets.close;
            return;
        }
        switch (e->op) {
            case Op::literal: out += literal(e); break;
            case Op::member: append_operand(out, e, 0).append(".").append(e->name); break;
            case Op::index:
                append_operand(out, e, 0).append("[").append(flat(operands[1])).append("]");
                break;
            case Op::component:
                append_operand(out, e, 0) +=
                    target_.component(operands[0]->type, static_cast<unsigned>(e->number));
                break;
            case Op::unary: append_operand(out += e->name, e, 0); break;
            case Op::binary:
                append_operand(append_operand(out, e, 0).append(" ").append(e->name).append(" "), e, 1);
                break;
            case Op::select: out += target_.select(inside(e, 0), inside(e, 1), inside(e, 2)); break;
            case Op::referent: out += target_.referent(flat(operands[0])); break;
            case Op::reference:
                out += operands[0]->op == Op::referent ? flat(operands[0]->operands[0])
                                                       : target_.reference(flat(operands[0]));
                break;
            default: out += e->name;
        }
    }

    /// Adds operand `k`, fit to stand next to its operator.
    std::string& append_operand(std::string& out, Expr outer, std::size_t k) const {
        const Expr inner = as_written(outer->operands[k]);
        const bool enclosed = needs_parentheses(outer, inner, k == 0);
        append(enclosed ? out += '(' : out, inner);
        return enclosed ? out += ')' : out;
    }

    std::string flat(Expr e) const {
        std::string out;
        append(out, e);
        return out;
    }

    std::string inside(Expr outer, std::size_t k) const {
        std::string out;
        return std::move(append_operand(out, outer, k));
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
            case Kind::open_while: return open(text("while ($0) ", flat(s.value)));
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
