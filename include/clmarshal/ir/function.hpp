// The statements and functions of the IR.
#pragma once

#include "expression.hpp"

namespace clmarshal::detail::ir {

enum class Role : std::uint8_t {
    parameter,
    by_reference,
    by_constant_reference,
    variable,
    constant,
    exact_constant,  ///< a float whose operation no compiler may fuse or rearrange
    member,
};

enum class Unroll : std::uint8_t { compilers_choice, always, when_staged };

/// A function's statements are one flat list, in which `close` ends the latest block.
struct Statement {
    enum class Kind : std::uint8_t {
        declare,
        assign,
        evaluate,
        give,
        open_if,
        open_else,
        open_loop,
        open_while,
        open_scope,
        close
    };

    Kind kind;
    Expr subject{};  ///< what is declared or assigned to, or a loop's counter
    Expr value{};    ///< or a condition, or a loop's count
    Role role = Role::variable;
    Unroll unroll = Unroll::compilers_choice;
    std::optional<std::size_t> byte{};  ///< the offset that a comment gives
};

/// Locals get the prefix `cm_`, so that a user's macros cannot reach them.
class Function {
    using Kind = Statement::Kind;

public:
    Function(std::string function_name, const Type& result_type)
        : name(std::move(function_name)), result(result_type) {}
    Function(const Function&) = delete;
    Function& operator=(const Function&) = delete;

    std::string name;
    Type result;
    std::string_view comment{};
    bool apart = false;            ///< never inlined
    std::optional<Op> computes{};  ///< what it amounts to, for a target that may have a quicker way

    const std::vector<Statement>& parameters() const { return parameters_; }
    const std::vector<Statement>& body() const { return body_; }

    Expr literal(const Type& type, const Operand& number) { return number.as(nodes_, type.scalar); }
    /// Something that is declared outside the function.
    Expr global(std::string_view its_name, const Type& type) {
        return make(nodes_, Op::name, type, its_name);
    }
    Expr call(std::string_view function, const Type& type, std::span<const Expr> arguments) {
        return make(nodes_, Op::call, type, function, arguments);
    }

    [[gnu::noinline]] Expr parameter(std::string_view local, const Type& type, Role role = Role::parameter) {
        const Expr variable = named(local, type);
        parameters_.push_back({Kind::declare, variable, {}, role});
        return role == Role::parameter ? variable : make(Op::referent, type, {variable});
    }

    Expr variable(std::string_view local, const Type& type) {
        return declare(local, type, {}, Role::variable);
    }
    Expr variable(std::string_view local, Expr value) {
        return declare(local, value->type, value, Role::variable);
    }
    Expr let(std::string_view local, Expr value, Role role = Role::constant) {
        return declare(local, value->type, value, role);
    }

    void assign(Expr place, Expr value, std::optional<std::size_t> byte = {}) {
        add({.kind = Kind::assign, .subject = place, .value = value, .byte = byte});
    }
    void evaluate(Expr effect, std::optional<std::size_t> byte = {}) {
        add({.kind = Kind::evaluate, .value = effect, .byte = byte});
    }
    void give(Expr value, std::optional<std::size_t> byte = {}) {
        add({.kind = Kind::give, .value = value, .byte = byte});
    }

    void open_if(Expr condition) { add({Kind::open_if, {}, condition}); }
    void open_while(Expr condition) { add({Kind::open_while, {}, condition}); }
    void open_else() { add({Kind::open_else}); }
    void open_scope() { add({Kind::open_scope}); }
    void close() { add({Kind::close}); }

    /// Gives the counter, which runs from 0 to `count` - 1.
    Expr open_loop(std::string_view local, std::size_t count, Unroll unroll = Unroll::compilers_choice) {
        const Expr counter = named(local, u32);
        add({Kind::open_loop, counter, literal(u32, count), Role::variable, unroll});
        return counter;
    }

    void give_if(Expr condition, const Operand& value) {
        open_if(condition);
        give(literal(result, value));
        close();
    }

private:
    Expr named(std::string_view local, const Type& type) { return global(text("cm_$0", local), type); }

    [[gnu::noinline]] Expr declare(std::string_view local, const Type& type, Expr value, Role role) {
        const Expr declared = named(local, type);
        add({Kind::declare, declared, value, role});
        return declared;
    }

    [[gnu::noinline]] void add(const Statement& statement) { body_.push_back(statement); }

    Nodes nodes_;
    std::vector<Statement> parameters_;
    std::vector<Statement> body_;
};

}  // namespace clmarshal::detail::ir
