// The base classes of a struct, which C++ has no way to list.
#pragma once

#include <type_traits>

#include "../base/text.hpp"

namespace clmarshal::detail {

/// Describing a type C declares `boost_public_member_descriptor_fn(C**)` beside it, and argument-dependent
/// lookup from a struct finds those of its bases too. So we call that function with an argument that converts
/// only to the bases we want. No match, one match and an ambiguous call then tell how many there are.
namespace base_search {

struct NoMatch {};
NoMatch boost_public_member_descriptor_fn(...);

template <class Argument>
concept AtMostOneMatch = requires(Argument argument) {
    boost_public_member_descriptor_fn(argument);
};
template <class Argument>
concept NoMatches = requires(Argument argument) {
    requires std::is_same_v<decltype(boost_public_member_descriptor_fn(argument)), NoMatch>;
};

template <class Base, class T>
concept BaseOf = std::is_base_of_v<Base, T> && !std::is_same_v<Base, T>;

/// Matches the classes through which T inherits from Base.
template <class Base, class T>
struct ClassBetween {
    template <BaseOf<T> Middle>
    requires BaseOf<Base, Middle>
    operator Middle**() const;
};

template <class T>
consteval std::uint64_t type_hash() {
    return hash(__PRETTY_FUNCTION__);
}

/// Matches those nearest described bases of T whose hashes end in `Bits`. Converting it visits the base.
template <class T, class Visit, unsigned BitCount, std::uint64_t Bits>
struct NearestBase {
    const Visit& visit;

    template <BaseOf<T> Base>
    requires(type_hash<Base>() % (std::uint64_t{1} << BitCount) == Bits && NoMatches<ClassBetween<Base, T>>)
    operator Base**() const {
        visit(std::type_identity<Base>());
        return nullptr;
    }
};

/// Calls `visit` with a std::type_identity of each described base that T does not inherit through another
/// described one, in no particular order. Several bases are told apart by one more bit of their hashes.
template <class T, unsigned BitCount = 0, std::uint64_t Bits = 0, class Visit>
void for_each_described_base(const Visit& visit) {
    using Argument = NearestBase<T, Visit, BitCount, Bits>;
    if constexpr (!AtMostOneMatch<Argument>) {
        for_each_described_base<T, BitCount + 1, Bits>(visit);
        for_each_described_base<T, BitCount + 1, Bits + (std::uint64_t{1} << BitCount)>(visit);
    } else if constexpr (!NoMatches<Argument>) {
        boost_public_member_descriptor_fn(Argument{visit});
    }
}

}  // namespace base_search

using base_search::for_each_described_base;

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wold-style-cast"  // only such a cast reaches a private base
#pragma GCC diagnostic ignored "-Wnon-virtual-dtor"

/// Whether T holds exactly one Base.
template <class Base, class T>
concept UniqueBaseOf = requires(T* object) {
    (Base*)object;
};

template <class Base, class T>
const Base* as_base(const T* object) {
    return (const Base*)object;
}

template <class T>
struct WithTablePointer : T {
    virtual void clmarshal_needs_a_table() {}
};

#pragma GCC diagnostic pop

/// A virtual base puts a pointer to a table into the struct, which rules out each of these traits.
template <class T>
concept MayHaveVirtualBase = std::is_class_v<T> && alignof(T) >= alignof(void*) && !std::is_empty_v<T> &&
                             !std::is_standard_layout_v<T> && !std::is_trivially_copy_constructible_v<T> &&
                             !std::is_trivially_copy_assignable_v<T>;

/// A struct that already holds a table pointer does not grow when it is given a virtual function.
template <class T>
concept HasVirtualBase =
    std::is_class_v<T> && !std::is_final_v<T> && !std::is_empty_v<T> &&
    !std::is_trivially_copy_constructible_v<T> && sizeof(WithTablePointer<T>) == sizeof(T);

}  // namespace clmarshal::detail
