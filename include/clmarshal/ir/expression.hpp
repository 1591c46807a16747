// The expressions of the IR, written with C++'s own operators.
#pragma once

#include <deque>

#include "type.hpp"

namespace clmarshal::detail::ir {

enum class Op : std::uint8_t {
    // Written alike in every language.
    literal,
    name,
    member,
    index,
    unary,
    binary,
    // Spelt by the target as a whole.
    component,
    select,
    reference,  ///< passes a variable to a by-reference parameter
    referent,   ///< the variable behind such a parameter
    // Written as calls, which the target opens and closes.
    call,
    construct,
    convert,
    bitcast,
    word_of,   ///< a 64-bit value: the low one for `number` 0, and else the high one
    saturate,  ///< to an integer type, rounding to nearest even
    round,     ///< a float from 0 to below 2^32, to the nearest even u32
    min,
    max,
    abs,
    normalize,
    unpack_half,
    pack_half,
    fetch,       ///< the value of a buffer's element
    load,        ///< of `number` bytes, through a pointer
    store,       ///< likewise
    store_bits,  ///< those in a mask, atomically, through a pointer to their first byte
    copy,
    atomic_add,
    atomic_and,
    atomic_or,
    atomic_min,
    atomic_max,
    atomic_exchange,
    atomic_compare_exchange,
};

struct Node;
/// Owns the expressions of one function.
using Nodes = std::deque<Node>;

/// A handle, valid while its function lives.
class Expr {
public:
    Expr() = default;
    explicit Expr(const Node& node) : node_(&node) {}
    const Node* operator->() const { return node_; }
    bool exists() const { return node_ != nullptr; }

private:
    const Node* node_ = nullptr;
};

struct Node {
    Nodes* owner;
    Op op;
    Type type;
    std::string name{};  ///< of a variable, member or function, or an operator's symbol
    std::vector<Expr> operands{};
    std::uint64_t number = 0;  ///< a literal's bits, a component's index, or an access's width
    bool hexadecimal = false;
};

// The builders are not inlined: lowering calls them a thousand times, and users pay for that in compile time.

[[gnu::noinline]] inline Expr make(Nodes& owner, Op op, const Type& type, std::string_view name,
                                   std::span<const Expr> operands = {}, std::uint64_t number = 0) {
    return Expr(owner.emplace_back(
        Node{&owner, op, type, std::string(name), {operands.begin(), operands.end()}, number}));
}

[[gnu::noinline]] inline Expr make(Op op, const Type& type, std::initializer_list<Expr> operands,
                                   std::uint64_t number = 0, std::string_view name = {}) {
    return make(*(*operands.begin())->owner, op, type, name, operands, number);
}

/// An expression, or a literal that takes its type from the expression beside it.
class Operand {
public:
    Operand(Expr expression) : expression_(expression) {}
    template <std::integral Integer>
    Operand(Integer number) : bits_(static_cast<std::uint64_t>(number)) {}
    Operand(float number) : bits_(std::bit_cast<std::uint32_t>(number)) {}

    /// A literal that is written in hexadecimal.
    friend Operand bits(std::uint64_t pattern);

    bool is_literal() const { return !expression_.exists(); }
    Expr expression() const { return expression_; }

    [[gnu::noinline]] Expr as(Nodes& owner, Scalar scalar) const {
        if (!is_literal()) return expression_;
        const Expr literal = make(owner, Op::literal, {scalar}, {}, {}, bits_);
        owner.back().hexadecimal = hexadecimal_;
        return literal;
    }

    Expr beside(Expr other) const {
        return as(*other->owner, other->type.is_pointer() ? Scalar::i32 : other->type.scalar);
    }

private:
    Expr expression_;
    std::uint64_t bits_ = 0;
    bool hexadecimal_ = false;
};

inline Operand bits(std::uint64_t pattern) {
    Operand literal(pattern);
    literal.hexadecimal_ = true;
    return literal;
}

inline bool is_comparison(std::string_view symbol) {
    return symbol.back() == '=' || symbol == "<" || symbol == ">";
}

/// One of the operands must be an expression. A vector may meet one of its components, and a pointer a
/// number.
[[gnu::noinline]] inline Expr binary(const Operand& a, std::string_view symbol, const Operand& b) {
    const bool shifts = symbol == "<<" || symbol == ">>";
    const Expr left = a.is_literal() ? a.beside(b.expression()) : a.expression();
    const Expr right = shifts ? b.as(*left->owner, Scalar::i32) : b.beside(left);
    const Type& wider = right->type.components > left->type.components ? right->type : left->type;
    return make(Op::binary, is_comparison(symbol) ? boolean : wider, {left, right}, 0, symbol);
}

// clang-format off
inline Expr operator+(const Operand& a, const Operand& b) { return binary(a, "+", b); }
inline Expr operator-(const Operand& a, const Operand& b) { return binary(a, "-", b); }
inline Expr operator*(const Operand& a, const Operand& b) { return binary(a, "*", b); }
inline Expr operator/(const Operand& a, const Operand& b) { return binary(a, "/", b); }
inline Expr operator%(const Operand& a, const Operand& b) { return binary(a, "%", b); }
inline Expr operator&(const Operand& a, const Operand& b) { return binary(a, "&", b); }
inline Expr operator|(const Operand& a, const Operand& b) { return binary(a, "|", b); }
inline Expr operator^(const Operand& a, const Operand& b) { return binary(a, "^", b); }
inline Expr operator<<(const Operand& a, const Operand& b) { return binary(a, "<<", b); }
inline Expr operator>>(const Operand& a, const Operand& b) { return binary(a, ">>", b); }
inline Expr operator==(Expr a, const Operand& b) { return binary(a, "==", b); }
inline Expr operator<(Expr a, const Operand& b) { return binary(a, "<", b); }
inline Expr operator<=(Expr a, const Operand& b) { return binary(a, "<=", b); }
inline Expr operator>(Expr a, const Operand& b) { return binary(a, ">", b); }
inline Expr operator>=(Expr a, const Operand& b) { return binary(a, ">=", b); }
inline Expr operator&&(Expr a, Expr b) { return binary(a, "&&", b); }
inline Expr operator||(Expr a, Expr b) { return binary(a, "||", b); }
inline Expr operator-(Expr a) { return make(Op::unary, a->type, {a}, 0, "-"); }
inline Expr operator~(Expr a) { return make(Op::unary, a->type, {a}, 0, "~"); }
// clang-format on

inline Expr nonzero(Expr a) { return binary(a, "!=", 0); }
/// `a + n`, or `a` alone for 0, or their sum for a literal.
inline Expr plus(Expr a, std::size_t n) {
    if (a->op == Op::literal) return Operand(a->number + n).beside(a);
    return n == 0 ? a : a + n;
}
/// `a | b`, where `a` may be absent.
inline Expr merge(Expr a, Expr b) { return a.exists() ? a | b : b; }

/// One of the choices must be an expression.
[[gnu::noinline]] inline Expr select(Expr condition, const Operand& then, const Operand& otherwise) {
    const Expr first = then.is_literal() ? then.beside(otherwise.expression()) : then.expression();
    return make(Op::select, first->type, {condition, first, otherwise.beside(first)});
}

inline Expr minimum(Expr a, const Operand& b) { return make(Op::min, a->type, {a, b.beside(a)}); }
inline Expr maximum(Expr a, const Operand& b) { return make(Op::max, a->type, {a, b.beside(a)}); }
inline Expr absolute(Expr a) { return make(Op::abs, a->type, {a}); }
inline Expr convert(const Type& to, Expr a) { return make(Op::convert, to, {a}); }
inline Expr bitcast(const Type& to, Expr a) { return make(Op::bitcast, to, {a}); }
inline Expr reference(Expr variable) { return make(Op::reference, variable->type, {variable}); }
inline Expr member(Expr record, std::string_view name, const Type& type) {
    return make(Op::member, type, {record}, 0, name);
}
inline Expr index(Expr array, const Operand& k) {
    return make(Op::index, array->type.element(), {array, k.as(*array->owner, Scalar::i32)});
}

/// A single number is its own component.
inline Expr component(Expr vector, unsigned c) {
    return vector->type.components == 1
               ? vector
               : make(Op::component, {vector->type.scalar, 1, vector->type.half}, {vector}, c);
}

/// A single component is its own vector.
inline Expr construct(const Type& type, const std::vector<Expr>& components) {
    return components.size() == 1 ? components.front()
                                  : make(*components.front()->owner, Op::construct, type, {}, components);
}

}  // namespace clmarshal::detail::ir
