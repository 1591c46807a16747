// What the user hands to a Transform or a Filter: code, and the uniforms that it sees.
#pragma once

#include "../stream/stream.hpp"

namespace clmarshal {

/// Device code for a Transform or a Filter.
struct Code {
    std::string body{};
    std::string preamble{};  ///< functions, constants and macros that the body uses
};

/// Of a Filter's matches.
enum class Order : std::uint8_t {
    any,   ///< one pass over the input
    kept,  ///< two passes; matches stay in input order
};

namespace detail {

template <class T>
std::optional<Layout> optional_layout() {
    if constexpr (std::is_void_v<T>) {
        return std::nullopt;
    } else {
        return layout_of<T>();
    }
}

struct NoUniforms {};

/// The last parameter of a typed Transform or Filter: the uniforms, or nothing.
template <class T>
class UniformBytes {
public:
    UniformBytes() requires std::is_void_v<T>
    = default;
    UniformBytes(const std::conditional_t<std::is_void_v<T>, NoUniforms, T>& value) requires(
        !std::is_void_v<T>)
        : bytes_(std::as_bytes(std::span(&value, 1))) {}
    operator std::span<const std::byte>() const { return bytes_; }

private:
    std::span<const std::byte> bytes_;
};

}  // namespace detail

}  // namespace clmarshal
