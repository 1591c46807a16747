// The types of the IR. They say what a value is; a target that lacks one spells the type that stands in for
// it.
#pragma once

#include "../layout/layout.hpp"

namespace clmarshal::detail::ir {

enum class Space : std::uint8_t { none, global, constant, local, private_memory };

/// A number, a vector, a matrix or a struct; an array of those; or a pointer to one. It refers to the names
/// and dimensions of a layout, which must outlive it.
struct Type {
    Scalar scalar = Scalar::u32;
    unsigned components = 1;  ///< 0 for no value
    bool half = false;        ///< a 16-bit float, as some targets can hold
    bool stored = false;      ///< a buffer's element, which keeps its width even where values do not
    std::string_view record{};
    std::span<const Dimension> dimensions{};
    std::size_t columns = 0;  ///< of a matrix, which is what the dimensions then count
    Space points_into = Space::none;
    bool read_only = false;  ///< what it points to

    bool is_pointer() const { return points_into != Space::none; }

    Type pointer(Space space, bool to_read_only = false) const {
        Type type = *this;
        type.points_into = space;
        type.read_only = to_read_only;
        return type;
    }

    /// What indexing an array, a matrix, a vector or a pointer gives.
    Type element() const {
        if (is_pointer()) return pointer(Space::none);
        Type type = *this;
        if (dimensions.empty()) {
            if (columns == 0) type.components = 1;
            type.columns = 0;
        } else {
            type.dimensions = dimensions.subspan(1);
        }
        return type;
    }
};

inline constexpr Type nothing{.components = 0};
inline constexpr Type boolean{Scalar::boolean};
inline constexpr Type u8{Scalar::u8};
inline constexpr Type u32{Scalar::u32};
inline constexpr Type i32{Scalar::i32};
inline constexpr Type u64{Scalar::u64};
inline constexpr Type f32{Scalar::f32};
inline constexpr Type f64{Scalar::f64};
inline constexpr Type word_pair{Scalar::u32, 2};

}  // namespace clmarshal::detail::ir
