// Which host values a kernel parameter's declared type can take.
#pragma once

#include <cstdlib>

#include "../print/dialect.hpp"

namespace clmarshal::detail {

/// `Vertex_packed` becomes `Vertex`; any other type, nothing.
inline std::string packed_name(const std::string& type) {
    constexpr std::string_view suffix = "_packed";
    return type.ends_with(suffix) ? type.substr(0, type.size() - suffix.size()) : "";
}

/// Whether the layout is nothing but tight numbers of a type that OpenCL C has.
inline bool is_native(const Layout& layout) {
    const Format format = layout.fields.front().format;
    return layout.fields.size() == 1 && format && (layout.bare || layout.fields.front().name == "value") &&
           is_dense(layout) && format->scalar != Scalar::boolean && stores_as_is(format);
}

/// `float`, `uchar4` and kin.
struct BuiltInType {
    Scalar scalar;
    std::size_t width;

    static std::optional<BuiltInType> named(const std::string& name) {
        const std::string_view element = without_width(name);
        for (auto s = static_cast<unsigned>(Scalar::u8); s <= static_cast<unsigned>(Scalar::f64); ++s) {
            if (element != Dialect(Language::opencl).type(static_cast<Scalar>(s))) continue;
            return BuiltInType{static_cast<Scalar>(s),
                               element == name ? 1 : std::strtoul(&name[element.size()], nullptr, 10)};
        }
        return std::nullopt;
    }

    std::size_t size() const { return size_of(scalar) * std::bit_ceil(width); }

    /// Signs may differ, as they may in C. A float3 takes a cl_float3, which has four components, or a vec3.
    bool holds(const Layout& native) const {
        const Scalar given = native.fields.front().format->scalar;
        return is_float(given) == is_float(scalar) && size_of(given) == size_of(scalar) &&
               (native.stride == size() || native.stride == width * size_of(scalar));
    }
};

/// Whether plain indexing of a `type*` gives the right values, as `float*` does for a stream of floats.
inline bool reads_natively(const Layout& layout, const std::string& type) {
    if (type == "half") return layout.bare && is_dense(layout) && is_half(layout.fields.front().format);
    if (!is_native(layout) || !packed_name(type).empty()) return false;
    const Format format = layout.fields.front().format;
    const std::optional<BuiltInType> declared = BuiltInType::named(type);
    if (!declared) return layout.bare && format->components != 3;  // the user's typedef
    return declared->scalar == format->scalar && (declared->width == 1 || declared->size() == layout.stride);
}

}  // namespace clmarshal::detail
