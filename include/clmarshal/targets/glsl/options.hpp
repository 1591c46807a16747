#pragma once

#include <optional>

#include "../../layout/members.hpp"

namespace clmarshal {

/// What a device can do beyond GLSL 4.30. vulkan.hpp and gl.hpp read it from a device.
struct GlslFeatures {
    bool storage_8bit = false;   ///< storageBuffer8BitAccess
    bool storage_16bit = false;  ///< storageBuffer16BitAccess
    bool float16 = false;        ///< shaderFloat16
    bool float64 = false;        ///< shaderFloat64
};

struct GlslOptions {
    std::string buffer = "records";  ///< leads the accessors' names
    unsigned binding = 0;
    std::optional<unsigned> set{};  ///< Vulkan's descriptor set; GL has none
    bool read_only = false;
    /// Stores bytes and shorts directly, with no atomics. Needs 8 or 16-bit storage if the layout has such
    /// fields.
    bool native_storage = false;
    /// float16 fields arrive as float16_t and f16vecN. Needs #version 450.
    bool native_float16 = false;
    /// If given, whatever the layout and options need of the device is checked against it.
    std::optional<GlslFeatures> features{};
};

namespace detail {

/// The widest element in which every field starts and ends: 4, 2 or 1.
inline std::size_t storage_unit(const Layout& layout) {
    std::size_t unit = alignment_after(4, layout.stride);
    const Layout whole = without_unions(layout);
    std::vector<Member> all = leaves(layout);
    for (const Member& leaf : leaves(whole)) all.push_back(leaf);
    for (const Member& leaf : all) {
        if (splits_bytes(leaf.format())) return 4;  // its setter is atomic
        unit = alignment_after(unit, leaf.offset | leaf.format()->size);
        for (const Dimension& dimension : leaf.dimensions) unit = alignment_after(unit, dimension.stride);
    }
    return unit;
}

/// The options as they apply to one layout.
struct GlslNeeds {
    std::size_t unit = 4;  ///< bytes in an element of the storage array
    bool float16 = false;

    static GlslNeeds of(const Layout& layout, const GlslOptions& options) {
        const auto half = first_field(layout, is_half);
        const auto counter = first_field(layout, is_counter);
        // Atomics need whole words.
        const GlslNeeds needs{options.native_storage && !counter ? storage_unit(layout) : 4,
                              options.native_float16 && half};
        const GlslFeatures has = options.features.value_or(GlslFeatures{true, true, true, true});
        if (needs.unit < 4 && !(needs.unit == 1 ? has.storage_8bit : has.storage_16bit)) {
            fail(
                "$0 needs storageBuffer$1BitAccess for native_storage, and the device lacks it. Turn that "
                "option off: the default accessors need no feature.",
                layout.name, 8 * needs.unit);
        }
        if (needs.float16 && !has.float16)
            fail(
                "$0 needs shaderFloat16 for native_float16, and the device lacks it. Turn that option off to "
                "get floats.",
                *half);
        if (const auto real = first_field(layout, needs_fp64); real && !has.float64)
            fail("$0 is a double, and the device lacks shaderFloat64. Use float.", *real);
        return needs;
    }
};

}  // namespace detail

/// `options` with each native option on where the device has what it needs for this layout.
inline GlslOptions with_native_types(GlslOptions options, const Layout& layout,
                                     const GlslFeatures& features) {
    options.features = features;
    options.native_storage =
        detail::storage_unit(layout) == 1 ? features.storage_8bit : features.storage_16bit;
    options.native_float16 = features.float16;
    return options;
}

/// How many records `name_store_group` writes: the fewest that make whole words.
inline std::size_t glsl_group_size(const Layout& layout) {
    return 4 / detail::alignment_after(4, layout.stride);
}

/// The bytes to allocate and bind for `count` records. GLSL addresses words, so they are rounded up to 4.
inline std::size_t glsl_buffer_size(const Layout& layout, std::size_t count) {
    const std::size_t bytes = layout.bytes_for(count);
    if (bytes > UINT32_MAX - 3)
        detail::fail("$0: $1 records take $2 bytes, and GLSL addresses less than 4 GiB.", layout.name, count,
                     bytes);
    return detail::round_up(bytes, 4);
}

/// Throws unless a bound range of `bytes` holds `count` records. Drivers lose the bytes of a partial last
/// word.
inline void check_glsl_range(const Layout& layout, std::size_t count, std::size_t bytes) {
    if (bytes % 4 != 0 || bytes < glsl_buffer_size(layout, count)) {
        detail::fail(
            "$0: a range of $1 bytes is bound for $2 records. It must be a multiple of 4, and at least $3.",
            layout.name, bytes, count, glsl_buffer_size(layout, count));
    }
}

}  // namespace clmarshal
