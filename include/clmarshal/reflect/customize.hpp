// Telling clmarshal what reflection cannot see. Each macro goes after the struct, in its namespace.
#pragma once

#include <boost/describe/bases.hpp>
#include <boost/describe/class.hpp>
#include <boost/describe/members.hpp>

#include "../base/text.hpp"

namespace clmarshal {

/// Specialise it to adapt a third-party type. Give either `using type = U;`, where the type starts with the
/// bytes of a U, or `static Field field();`, whose name is left empty.
template <class T>
struct Adapter {};

namespace detail {

template <class T>
struct TypeTag {};

template <class T, std::uint64_t NameHash>
struct MemberTag {};

// Only argument-dependent lookup can find the macros' functions from here.
template <class Tag>
concept HasFormat = requires {
    clmarshal_format(Tag{});
};
template <class Tag>
concept HasName = requires {
    clmarshal_name(Tag{});
};

}  // namespace detail
}  // namespace clmarshal

/// Lists the members of a struct that has constructors, bases or the `packed` attribute. They may come in
/// any order, inherited ones too. The bytes of unlisted members are treated as padding.
#define CLMARSHAL_DESCRIBE(Type, ...) BOOST_DESCRIBE_STRUCT(Type, (), (__VA_ARGS__))

// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot stand in parentheses

/// Reads a member in another format of the same size: CLMARSHAL_FORMAT(Vertex, color, "unorm8x4").
#define CLMARSHAL_FORMAT(Type, member, format_name)                                                  \
    [[maybe_unused]] constexpr const char* clmarshal_format(                                         \
        ::clmarshal::detail::MemberTag<Type, ::clmarshal::detail::hash(#member)>) {                  \
        return format_name;                                                                          \
    }                                                                                                \
    static_assert(sizeof(&Type::member) != 0 &&                                                      \
                      ::clmarshal::detail::HasFormat<                                                \
                          ::clmarshal::detail::MemberTag<Type, ::clmarshal::detail::hash(#member)>>, \
                  "clmarshal: put CLMARSHAL_FORMAT in the namespace of its type.");

/// Gives a type another name on the device: CLMARSHAL_NAME(Vertex, "TerrainVertex").
#define CLMARSHAL_NAME(Type, device_name)                                                       \
    [[maybe_unused]] constexpr const char* clmarshal_name(::clmarshal::detail::TypeTag<Type>) { \
        return device_name;                                                                     \
    }                                                                                           \
    static_assert(::clmarshal::detail::HasName<::clmarshal::detail::TypeTag<Type>>,             \
                  "clmarshal: put CLMARSHAL_NAME in the namespace of its type.");

// NOLINTEND(bugprone-macro-parentheses)
