// What a kernel parameter's type really is, once the device's compiler has seen through its name.
#pragma once

#include <cstdlib>

#include "measure_struct.hpp"

namespace clmarshal::detail {

/// `float`, `uchar4` and kin.
struct BuiltInType {
    Scalar scalar;
    std::size_t width;

    /// These names are reserved, so no typedef can have one.
    static std::optional<BuiltInType> named(const std::string& name) {
        const std::string_view element = ir::without_width(name);
        const std::string width = name.substr(element.size());
        for (auto s = static_cast<unsigned>(Scalar::u8); s <= static_cast<unsigned>(Scalar::f64); ++s) {
            if (element == opencl_type(static_cast<Scalar>(s)) &&
                (width.empty() || is_listed("2 3 4 8 16", width)))
                return BuiltInType{static_cast<Scalar>(s),
                                   width.empty() ? 1 : std::strtoul(width.c_str(), nullptr, 10)};
        }
        return std::nullopt;
    }

    std::size_t size() const { return size_of(scalar) * std::bit_ceil(width); }
    std::string name() const { return opencl_type(scalar, width); }
};

enum class ValueKind : std::uint8_t {
    integer,  ///< of either sign
    signed_integer,
    unsigned_integer,
    floating,
    boolean,
};

inline ValueKind kind_of(Scalar scalar) {
    if (scalar == Scalar::boolean) return ValueKind::boolean;
    if (is_float(scalar)) return ValueKind::floating;
    return is_signed_integer(scalar) ? ValueKind::signed_integer : ValueKind::unsigned_integer;
}

/// One number inside a type.
struct PlacedValue {
    std::size_t offset = 0;
    std::size_t size = 0;
    ValueKind kind = ValueKind::integer;
    std::size_t lane = 0;  ///< in a vector
};

struct DeviceType {
    std::size_t size = 0;
    std::size_t alignment = 1;
    std::optional<BuiltInType> built_in{};
    bool packed = false;                  ///< it is the `_packed` type of the layout that was asked about
    std::vector<PlacedValue> values{};    ///< by rising offset
    std::vector<DeviceMember> members{};  ///< for each of the layout's members(), the one of that name
    bool imaged = true;  ///< without an image, `values` is empty and only `members` are known
    /// For a struct that we generated: whether it has the size of the host's.
    std::optional<bool> has_host_size{};

    cl_device_id device = nullptr;  ///< whose compiler told this, if any was asked

    static DeviceType of(BuiltInType type) {
        DeviceType whole{type.size(), type.size(), type};
        for (std::size_t lane = 0; lane < type.width; ++lane)
            whole.values.push_back(
                {lane * size_of(type.scalar), size_of(type.scalar), kind_of(type.scalar), lane});
        return whole;
    }

    /// Without cl_khr_fp16, `half` can only be pointed to.
    static DeviceType half() { return {.size = 2, .alignment = 2, .values = {{0, 2, ValueKind::floating}}}; }
};

}  // namespace clmarshal::detail
