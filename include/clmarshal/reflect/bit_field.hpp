// Finding a bit-field, which has no address, by setting bits and reading it.
#pragma once

#include <cstring>

#include "../layout/layout.hpp"
#include "aggregate.hpp"

namespace clmarshal::detail {

/// A nameless field for the bit-field that `is_set` reads from a struct of `size` bytes at `bytes`, which are
/// all 0.
template <class IsSet>
Field locate_bits(unsigned char* bytes, std::size_t size, Encoding encoding, const IsSet& is_set) {
    const auto reacts_to = [&](std::size_t bit) {
        bytes[bit / 8] = static_cast<unsigned char>(1U << bit % 8);
        const bool set = is_set();
        bytes[bit / 8] = 0;
        return set;
    };
    std::size_t first = 0;
    while (first < 8 * size && !reacts_to(first)) ++first;
    std::size_t end = first + 1;
    while (encoding != Encoding::boolean && end < 8 * size && reacts_to(end)) ++end;
    return {.offset = first / 8, .format = bit_field_format(encoding, end - first, first % 8)};
}

/// `read` gives the bit-field of a `const T*`.
template <class T, class Read>
Field bit_field_of(Read read) {
    using Value = decltype(read(static_cast<const T*>(nullptr)));
    using Integer = typename std::conditional_t<std::is_enum_v<Value>, std::underlying_type<Value>,
                                                std::type_identity<Value>>::type;
    const auto object = std::make_unique<Specimen<T>>();
    auto* bytes = reinterpret_cast<unsigned char*>(object.get());
    std::memset(bytes, 0, sizeof(T));
    Field field =
        locate_bits(bytes, sizeof(T),
                    std::is_same_v<Integer, bool> ? Encoding::boolean
                    : std::is_signed_v<Integer>   ? Encoding::sint
                                                  : Encoding::uint,
                    [&] { return static_cast<Integer>(read(__builtin_addressof(object->value))) != 0; });
    if (std::is_enum_v<Value>) field.origin = std::make_shared<const Origin>(Origin{.any_sign = true});
    return field;
}

}  // namespace clmarshal::detail
