// glTF accessors as layouts over byte ranges, checked against the buffers that they point into.
#pragma once

#include <clmarshal/layout/layout.hpp>
#include <optional>

#include "document.hpp"

namespace clmarshal::gltf {

/// Bytes of one of the document's buffers.
struct Range {
    std::size_t buffer = 0;
    std::size_t offset = 0;
    std::size_t size = 0;
};

struct Sparse {
    std::size_t count = 0;
    std::size_t index_size = 0;
    Range indices;
    Range values;  ///< tight
};

struct Accessor {
    Layout layout;  ///< one field, and aligned as far as its place in the buffer allows
    std::size_t count = 0;
    std::optional<Range> data;  ///< none: the values start as zeros
    std::optional<Sparse> sparse;

    Format format() const { return layout.fields.front().format; }
    bool is_vector(unsigned components) const { return layout.bare && format()->components == components; }
    /// Whether the values can be read where they lie in the file.
    bool in_place() const { return data && !sparse; }
};

/// What the values are for. Indices and joints stay integers; other integers are read as floats.
enum class Use : std::uint8_t { indices, joints, attribute };

/// `referrer` names the property that holds `index`, for messages.
Accessor describe_accessor(const Document& document, std::size_t index, Use use, std::string_view referrer);

/// The accessor's values, with sparse ones put in, as four floats each. For the few that the host needs.
std::vector<std::array<float, 4>> read_floats(const Document& document, const Accessor& accessor);

}  // namespace clmarshal::gltf
