// A layout as vertex attributes, in terms that GL and Vulkan share.
#pragma once

#include "../layout/members.hpp"
#include "../layout/validate.hpp"

namespace clmarshal {

enum class GraphicsApi : std::uint8_t { gl, vulkan };

struct VertexAttribute {
    std::string name;  ///< "position", or "basis[1]"
    unsigned location = 0;
    Format format;
    std::size_t offset = 0;
};

/// One attribute for each vector: each element of an array, and each column of a matrix. Locations count up
/// from `first_location`, as a shader's do. In Vulkan, three or four 64-bit components take two.
inline std::vector<VertexAttribute> vertex_attributes(const Layout& layout, GraphicsApi api,
                                                      unsigned first_location = 0) {
    using namespace detail;
    constexpr std::size_t most = 64;  // no driver has more locations
    validate(layout);
    std::vector<VertexAttribute> attributes;
    for (const Member& leaf : leaves(layout)) {
        if (attributes.size() + leaf.element_count() > most)
            fail("$0.$1 takes the layout past $2 vertex attributes.", layout.name, leaf.path(), most);
        for (std::size_t e = 0; e < leaf.element_count(); ++e) {
            const VertexAttribute attribute{leaf.element_path(e), first_location, leaf.format(),
                                            leaf.element_offset(e)};
            const std::size_t needed = attribute.format->alignment;
            if (alignment_after(needed, attribute.offset | layout.stride) < needed) {
                fail(
                    "$0.$1 is at byte $2 of $3, but vertex fetch needs both to be multiples of $4. Convert "
                    "to an aligned layout.",
                    layout.name, attribute.name, attribute.offset, layout.stride, needed);
            }
            first_location += api == GraphicsApi::vulkan && size_of(attribute.format->scalar) == 8 &&
                                      attribute.format->components > 2
                                  ? 2U
                                  : 1U;
            attributes.push_back(attribute);
        }
    }
    return attributes;
}

}  // namespace clmarshal
