// The members of a plain aggregate, through Boost.PFR: how many, where, and under which names.
#pragma once

#include <boost/pfr/core.hpp>
#if __has_include(<boost/pfr/core_name.hpp>)
#include <boost/pfr/core_name.hpp>
#endif

#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "../layout/validate.hpp"
#include "type_name.hpp"

namespace clmarshal::detail {

/// Room for a T that is never constructed. Unlike an `extern` object it also works for local types.
template <class T>
union Specimen {
    constexpr Specimen() : nothing() {}
    char nothing;
    T value;
};

template <class T>
inline Specimen<T> specimen;

struct AnyValue {
    template <class T>
    operator T() const;
};

template <class T>
struct IsUnknownUnion;

/// Initialises any member but a union whose arms nobody has listed.
struct NoUnknownUnion {
    template <class T, std::enable_if_t<!IsUnknownUnion<T>::value, int> = 0>
    operator T() const;

private:  // were it deleted, Clang would go on to initialise the union's first arm
    template <class T, std::enable_if_t<IsUnknownUnion<T>::value, int> = 0>
    operator T() const;
};

inline constexpr std::size_t has_unknown_union = SIZE_MAX;

template <class Derived>
struct AnyBaseOf {
    template <class T, class = std::enable_if_t<std::is_base_of_v<T, Derived> && !std::is_same_v<T, Derived>>>
    operator T() const;
};

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
#pragma GCC diagnostic ignored "-Wmissing-braces"
#pragma GCC diagnostic ignored "-Wconversion"

template <class T>
concept HasBase = requires {
    T{AnyBaseOf<T>{}};
};

/// PFR counts each element of a C array as a member. Empty braces take a whole array, so they count right.
/// Gives 0 when that fails: a member cannot be made from {}, or there are more than PFR's 100. Gives
/// has_unknown_union where PFR would stop at an anonymous one.
template <class T>
consteval std::size_t member_count() {
    // Empty braces cannot come from a pack, so each count is spelt out. Boost.Preprocessor would add a
    // fifth to every user's compile time.
    // clang-format off
#define CLMARSHAL_TRY(n, ...) \
    if constexpr (!requires { T{__VA_ARGS__ {}}; }) { return requires { T{__VA_ARGS__ AnyValue{}}; } ? 0 : (n); } else \
    if constexpr (!requires { T{__VA_ARGS__ NoUnknownUnion{}}; } && requires { T{__VA_ARGS__ AnyValue{}}; }) { return has_unknown_union; } else
#define CLMARSHAL_TRY_5(n, ...) \
    CLMARSHAL_TRY(n, __VA_ARGS__) CLMARSHAL_TRY((n) + 1, __VA_ARGS__ {},) CLMARSHAL_TRY((n) + 2, __VA_ARGS__ {}, {},) \
    CLMARSHAL_TRY((n) + 3, __VA_ARGS__ {}, {}, {},) CLMARSHAL_TRY((n) + 4, __VA_ARGS__ {}, {}, {}, {},)
#define CLMARSHAL_5 {}, {}, {}, {}, {},
#define CLMARSHAL_20 CLMARSHAL_5 CLMARSHAL_5 CLMARSHAL_5 CLMARSHAL_5
#define CLMARSHAL_TRY_20(n, ...) \
    CLMARSHAL_TRY_5(n, __VA_ARGS__) CLMARSHAL_TRY_5((n) + 5, __VA_ARGS__ CLMARSHAL_5) \
    CLMARSHAL_TRY_5((n) + 10, __VA_ARGS__ CLMARSHAL_5 CLMARSHAL_5) \
    CLMARSHAL_TRY_5((n) + 15, __VA_ARGS__ CLMARSHAL_5 CLMARSHAL_5 CLMARSHAL_5)
    CLMARSHAL_TRY(0, )  // NOLINT(bugprone-branch-clone)
    CLMARSHAL_TRY_20(1, {},)
    CLMARSHAL_TRY_20(21, {}, CLMARSHAL_20)
    CLMARSHAL_TRY_20(41, {}, CLMARSHAL_20 CLMARSHAL_20)
    CLMARSHAL_TRY_20(61, {}, CLMARSHAL_20 CLMARSHAL_20 CLMARSHAL_20)
    CLMARSHAL_TRY_20(81, {}, CLMARSHAL_20 CLMARSHAL_20 CLMARSHAL_20 CLMARSHAL_20) { return 0; }
    // clang-format on
#undef CLMARSHAL_TRY
#undef CLMARSHAL_TRY_5
#undef CLMARSHAL_TRY_20
#undef CLMARSHAL_5
#undef CLMARSHAL_20
}

#pragma GCC diagnostic pop

// An anonymous struct or a volatile member fails inside PFR before we can speak. The compiler's backtrace
// shows this function's name, so the name gives the advice.
template <class T>
constexpr auto list_the_members_of_this_struct_with_CLMARSHAL_DESCRIBE() {
    return boost::pfr::detail::tie_as_tuple(std::as_const(specimen<T>.value),
                                            boost::pfr::detail::size_t_<member_count<T>()>{});
}

/// Never run: PFR binds references, which for a `#pragma pack` struct are misaligned.
template <class T, std::size_t I>
constexpr auto* member_address() {
    return __builtin_addressof(boost::pfr::detail::sequence_tuple::get<I>(
        list_the_members_of_this_struct_with_CLMARSHAL_DESCRIBE<T>()));
}

template <class T, std::size_t I>
inline constexpr auto* constant_address = member_address<T, I>();

/// Clang 14 takes a member's address as a template argument only inside a class.
template <class Pointer>
struct Wrapped {
    Pointer pointer;
};

template <auto Address>
constexpr const char* spell_address() {
    return __PRETTY_FUNCTION__;
}

template <class T, std::size_t I>
concept HasAddress = requires {
    spell_address<Wrapped<decltype(member_address<T, I>())>{member_address<T, I>()}>();
};
template <class T, std::size_t... I>
constexpr bool have_addresses(std::index_sequence<I...> /*members*/) {
    return (HasAddress<T, I> && ...);
}

/// For a const object's bit-fields, and on GCC its packed members, PFR ties temporaries, whose addresses are
/// no constants.
template <class T>
concept HasAddresses = have_addresses<T>(std::make_index_sequence<member_count<T>()>());

template <class T>
const char* spell_type() {
    return __PRETTY_FUNCTION__;
}

/// The last identifier in the compiler's spelling of `&specimen.value.name`.
constexpr std::string_view last_identifier(std::string_view spelling) {
    const auto in_name = [](char c) {
        return is_name_character(c) || c == '\\' || c == '$' || (c & 0x80) != 0;
    };
    while (!in_name(spelling.back())) spelling.remove_suffix(1);
    std::size_t start = spelling.size();
    while (in_name(spelling[start - 1])) --start;
    return spelling.substr(start);
}

template <class T, std::size_t... I>
constexpr bool has_c_array(std::index_sequence<I...> /*members*/) {
    return (std::is_array_v<std::remove_pointer_t<decltype(member_address<T, I>())>> || ...);
}

/// PFR names members through an `extern` object, which a type without linkage cannot have.
template <class T>
consteval bool has_linkage() {
    const std::string_view spelling = __PRETTY_FUNCTION__;
    const std::string_view type = spelling.substr(spelling.find("T = "));
    return type.find_first_of("({") == std::string_view::npos;
}

template <class T, std::size_t I>
constexpr std::string_view member_name() {
#if BOOST_PFR_CORE_NAME_ENABLED && !defined(__clang__)  // Clang's spelling does not show that a type is local
    if constexpr (has_linkage<T>() && !has_c_array<T>(std::make_index_sequence<member_count<T>()>())) {
        return boost::pfr::get_name<I, T>();
    }
#endif
    return last_identifier(
        spell_address<Wrapped<decltype(member_address<T, I>())>{member_address<T, I>()}>());
}

/// The device_type_name() of a type, from spell_type(). An unnamed struct gives nothing.
inline std::string unqualified_name(std::string_view spelling) {
    spelling.remove_prefix(spelling.find("T = ") + 4);
    const std::size_t unnamed = spelling.find("unnamed struct");
    if (unnamed != std::string_view::npos &&
        spelling.ends_with(spelling[unnamed - 1] == '<' ? "struct>]" : ")]"))
        return {};
    return device_type_name(spelling.substr(0, spelling.rfind(']')));
}

}  // namespace clmarshal::detail
