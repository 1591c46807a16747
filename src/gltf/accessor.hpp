// glTF accessors as formats over byte ranges, checked against the buffers that they point into.
#pragma once

#include <clmarshal/source.hpp>
#include <clmarshal/util.hpp>

#include "views.hpp"

namespace clmarshal::gltf {

struct Sparse {
    std::size_t count = 0;
    std::size_t index_size = 0;
    Range indices;
    Range values;  ///< tight
};

struct Accessor {
    std::size_t index = 0;
    Format format{};          ///< of a number, a vector, or a matrix's column
    std::size_t columns = 1;  ///< each starts on a word
    std::size_t stride = 0;
    std::size_t alignment = 1;  ///< as far as its place in the buffer allows
    std::size_t count = 0;
    std::optional<Range> data{};  ///< none: the values start as zeros
    std::optional<Sparse> sparse{};

    /// Elements that fill an aligned range.
    static Accessor tight(std::size_t index, Format format, Range data) {
        return {index, format, 1, format->size, format->alignment, data.size / format->size, data};
    }

    std::string name() const { return util::text("accessors[$0]", index); }
    bool is_vector(unsigned components) const { return columns == 1 && format->components == components; }
    std::size_t column_stride() const {
        return columns == 1 ? format->size : util::round_up(format->size, 4);
    }
    /// Whether the values can be read where they lie.
    bool in_place() const { return data && !sparse; }
    /// It has one field.
    Layout layout() const;
};

/// What the values are for. Indices and joints stay integers; other integers are read as floats.
enum class Use : std::uint8_t { indices, joints, attribute };

/// The format of so many components of a glTF componentType, or none if it cannot serve that use.
Format find_format(std::size_t component_type, std::size_t components, bool normalized, Use use);

/// The accessor whose index is `owner[key]`.
Accessor describe_accessor(Views& views, const JsonObject& owner, std::string_view key, Use use);

using Floats = std::array<float, 4>;

/// The first `count` elements, with sparse ones put in, as four floats for each column. For the few that the
/// host needs.
std::vector<Floats> read_floats(const Buffers& buffers, const Accessor& accessor, std::size_t count);

/// None for points and lines.
std::optional<Topology> topology_of(const JsonObject& primitive);

}  // namespace clmarshal::gltf
