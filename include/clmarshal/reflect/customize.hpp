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

/// A member as T sees it. `Owner` declares it, which tells it from a base's member of the same name.
template <class T, class Owner, std::uint64_t NameHash>
struct MemberTag {};

template <class T, std::uint64_t NameHash, class Member, class Owner>
MemberTag<T, Owner, NameHash> member_tag(Member Owner::*pointer);

// Only argument-dependent lookup can find the macros' functions from here.
template <class Tag>
concept HasFormat = requires {
    clmarshal_format(Tag{});
};
template <class Tag>
concept HasTypeFormat = requires {
    clmarshal_type_format(Tag{});
};
template <class Tag>
concept HasName = requires {
    clmarshal_name(Tag{});
};

}  // namespace detail
}  // namespace clmarshal

// NOLINTBEGIN(bugprone-macro-parentheses): a type or a member's name cannot stand in parentheses

// A bit-field has no address, so the first lambda cannot be called for one. The second then reads it.
#define CLMARSHAL_DETAIL_MEMBER(Type, member)                                                    \
    clmarshal_visit.template take<::clmarshal::detail::hash(#member)>(                           \
        #member, []<class Owner>(Owner*) -> decltype(&Owner::member) { return &Owner::member; }, \
        [](const auto* clmarshal_object) { return clmarshal_object->member; });

/// Lists the members of a struct that has constructors, bases, unions, bit-fields or the `packed` attribute,
/// in any order. Those of a described base are included unasked; list those of any other base here. All other
/// bytes are padding.
#define CLMARSHAL_DESCRIBE(Type, ...)                                          \
    BOOST_DESCRIBE_STRUCT(Type, (), ())                                        \
    template <class Visit>                                                     \
    void clmarshal_members(::clmarshal::detail::TypeTag<Type>,                 \
                           [[maybe_unused]] const Visit& clmarshal_visit) {    \
        BOOST_DESCRIBE_PP_FOR_EACH(CLMARSHAL_DETAIL_MEMBER, Type, __VA_ARGS__) \
    }

#define CLMARSHAL_MEMBER_TAG(Type, member) \
    decltype(::clmarshal::detail::member_tag<Type, ::clmarshal::detail::hash(#member)>(&Type::member))

/// Reads a member in another format of the same size: CLMARSHAL_FORMAT(Vertex, color, "unorm8x4"). It also
/// takes the shapes of reformat(), such as "mat4" for a float[16], "float32[3]", or "float32x3" for a
/// cl_float3.
#define CLMARSHAL_FORMAT(Type, member, format_name)                                               \
    [[maybe_unused]] constexpr const char* clmarshal_format(CLMARSHAL_MEMBER_TAG(Type, member)) { \
        return format_name;                                                                       \
    }                                                                                             \
    static_assert(::clmarshal::detail::HasFormat<CLMARSHAL_MEMBER_TAG(Type, member)>,             \
                  "clmarshal: put CLMARSHAL_FORMAT in the namespace of its type.");

/// As CLMARSHAL_FORMAT, for every member of a type of your own: CLMARSHAL_TYPE_FORMAT(Vector3, "float32x3").
#define CLMARSHAL_TYPE_FORMAT(Type, format_name)                                                       \
    [[maybe_unused]] constexpr const char* clmarshal_type_format(::clmarshal::detail::TypeTag<Type>) { \
        return format_name;                                                                            \
    }                                                                                                  \
    static_assert(::clmarshal::detail::HasTypeFormat<::clmarshal::detail::TypeTag<Type>>,              \
                  "clmarshal: put CLMARSHAL_TYPE_FORMAT in the namespace of its type.");

/// Gives a type another name on the device: CLMARSHAL_NAME(Vertex, "TerrainVertex").
#define CLMARSHAL_NAME(Type, device_name)                                                       \
    [[maybe_unused]] constexpr const char* clmarshal_name(::clmarshal::detail::TypeTag<Type>) { \
        return device_name;                                                                     \
    }                                                                                           \
    static_assert(::clmarshal::detail::HasName<::clmarshal::detail::TypeTag<Type>>,             \
                  "clmarshal: put CLMARSHAL_NAME in the namespace of its type.");

// NOLINTEND(bugprone-macro-parentheses)
