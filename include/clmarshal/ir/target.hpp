// What a device language must tell shared code: its capabilities, its reserved words and its spelling.
// The defaults are C's. A language without C's declarations or preprocessor overrides them too.
#pragma once

#include "function.hpp"

namespace clmarshal::detail::ir {

struct Capabilities {
    bool narrow_integers = false;  ///< 8 and 16-bit values; otherwise they are held in 32 bits
    bool long_arithmetic = false;  ///< on 64-bit integers; otherwise they are only carried, as pairs of words
    bool matrices = false;         ///< otherwise they are arrays of columns
    bool halves = false;           ///< float16 fields arrive as 16-bit floats
    bool wide_vectors = false;     ///< of 8 and 16 components; otherwise they are arrays
};

/// What goes before and after the operands of an operation that is written as a call.
struct Brackets {
    std::string open;
    std::string_view close = ")";
};

inline constexpr std::string_view c_keywords =
    "break case const continue default do else enum extern for goto if inline restrict return sizeof static "
    "struct switch typedef union unsigned void volatile while true false asm bool int uint long short half "
    "float double";

/// `float` for `float3`, and `mat` for `mat4x3`.
inline std::string_view without_width(std::string_view name) {
    while (!name.empty() && is_digit(name.back())) name.remove_suffix(1);
    if (name.size() > 2 && name.back() == 'x' && is_digit(name[name.size() - 2]))
        return without_width(name.substr(0, name.size() - 1));
    return name;
}

/// Some languages reserve every name that has two underscores together.
inline std::string without_double_underscores(std::string name) {
    for (std::size_t at = name.find("__"); at != std::string::npos; at = name.find("__", at))
        name.insert(at + 1, 1, 'x');
    return name;
}

inline std::string guard_macro(std::string_view kind, std::string_view name) {
    return without_double_underscores(text("CLMARSHAL_$0_$1", kind, name));
}

/// Some preprocessors have only 32-bit signed integers.
inline std::string guard_value(std::uint64_t content_hash) {
    return text("0x$0", hex(content_hash >> 33U, 8));
}

class Target {
public:
    explicit Target(Capabilities capabilities) : can(capabilities) {}
    virtual ~Target() = default;

    Capabilities can;

    virtual bool is_reserved(std::string_view name) const = 0;
    /// Further names that a member may have, but a struct may not.
    virtual bool is_reserved_for_types(std::string_view /*name*/) const { return false; }
    /// The name, changed if no suffix could make it legal.
    virtual std::string respelt(std::string name) const { return name; }
    /// The next name to try when this one is taken.
    virtual std::string after(const std::string& name) const { return name + '_'; }

    /// Without its array dimensions.
    virtual std::string type_name(const Type& type) const = 0;
    virtual std::string integer_suffix(const Node& literal) const = 0;
    /// For convert, construct and the built-in operations. Without an opening, the one operand stands alone.
    virtual Brackets brackets(const Node& node) const = 0;
    /// `members` are declarations.
    virtual std::string struct_definition(const Layout& named,
                                          const std::vector<std::string>& members) const = 0;

    /// Whether a decoded struct has this arm of a union as a member, `offset` bytes into the union's bytes.
    /// Only an arm whose stored bytes
    /// are its value can be one.
    virtual bool shows_arm(const Field& /*arm*/, std::size_t /*offset*/) const { return false; }

    virtual std::string declaration(const Type& type, std::string_view name, Role /*role*/) const {
        std::string out = text("$0 $1", type_name(type), name);
        for (const Dimension& dimension : type.dimensions) out += text("[$0]", dimension.count);
        return out;
    }

    virtual std::string signature(const Function& function, const std::string& parameters) const {
        return text("$0 $1($2)", type_name(function.result), function.name, parameters);
    }

    virtual std::string loop(const std::string& counter, const std::string& count, Unroll /*unroll*/) const {
        return text("for (uint $0 = 0u; $0 < $1; ++$0)", counter, count);
    }

    /// Round the value. A buffer's elements have `stored` types, so that a language can store to them in its
    /// own way.
    virtual Brackets assignment(const Type& /*type*/, const std::string& place) const {
        return {place + " = ", ""};
    }

    virtual std::string component(const Type& /*vector*/, unsigned c) const {
        return text(".$0", std::string_view("xyzw").substr(c, 1));
    }
    virtual std::string select(const std::string& condition, const std::string& then,
                               const std::string& otherwise) const {
        return text("$0 ? $1 : $2", condition, then, otherwise);
    }
    virtual std::string reference(const std::string& variable) const { return "&" + variable; }
    virtual std::string referent(const std::string& parameter) const { return text("(*$0)", parameter); }

    /// The function's whole body, given the portable one.
    virtual std::string body(const Function& /*function*/, const std::string& portable) const {
        return portable;
    }

    /// Lets a program hold the definition of `name` any number of times, as when generated texts are joined.
    virtual std::string once(std::string_view name, std::string_view definition) const {
        return text("#ifndef $0\n#define $0\n$1#endif\n", guard_macro("HAS", name), definition);
    }

    /// As once(), but a definition with another hash does not compile.
    virtual std::string once_and_alike(std::string_view kind, const std::string& name,
                                       std::uint64_t content_hash, const std::string& definition) const {
        return text(
            "#ifdef $0\n#if $0 != $1\n#error clmarshal has two different definitions of $2. Rename one with "
            "CLMARSHAL_NAME.\n#endif\n#else\n#define $0 $1\n$3#endif\n",
            guard_macro(kind, name), guard_value(content_hash), name, definition);
    }
};

}  // namespace clmarshal::detail::ir
