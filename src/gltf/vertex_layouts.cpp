#include "vertex_layouts.hpp"

#include <clmarshal/layout/builder.hpp>
#include <set>

#include "accessor.hpp"

namespace clmarshal::gltf {
namespace {

/// A file may call an attribute anything, but a field's name is an identifier.
std::string field_name(std::string attribute, const Layout& layout) {
    attribute.resize(std::min<std::size_t>(attribute.size(), 64));
    std::replace_if(
        attribute.begin(), attribute.end(), [](char c) { return !detail::is_name_character(c); }, '_');
    if (attribute.empty() || detail::is_digit(attribute.front())) attribute.insert(0, "_");
    while (layout.find(attribute) != nullptr) attribute += '_';
    return attribute;
}

std::vector<Layout> layouts_of_primitive(const Document& document, const tinygltf::Primitive& primitive,
                                         const std::string& name) {
    std::multimap<std::pair<std::size_t, std::size_t>, std::pair<std::string, Accessor>> by_place;
    for (const auto& [attribute, index] : primitive.attributes) {
        Accessor accessor = describe_accessor(
            document, index, attribute.starts_with("JOINTS_") ? Use::joints : Use::attribute,
            detail::text("$0.attributes[$1]", name, detail::quote(attribute)));
        const Range place = accessor.data.value_or(Range{SIZE_MAX});
        by_place.emplace(std::pair{place.buffer, place.offset}, std::pair{attribute, std::move(accessor)});
    }
    std::vector<Layout> layouts;
    std::pair<std::size_t, std::size_t> start;
    for (const auto& [place, entry] : by_place) {
        const auto& [attribute, accessor] = entry;
        if (layouts.empty() || place.first != start.first ||
            !detail::interleaves(layouts.back(), accessor.layout.stride, place.second - start.second,
                                 accessor.format())) {
            layouts.push_back({"Vertex", accessor.layout.stride});
            start = place;
        }
        Layout& layout = layouts.back();
        layout.fields.push_back(
            {field_name(attribute, layout), place.second - start.second, accessor.format()});
        layout.alignment = detail::default_alignment(layout);
    }
    return layouts;
}

}  // namespace

std::vector<Layout> vertex_layouts(const Document& document) {
    std::vector<Layout> distinct;
    std::set<std::string> seen;
    const std::vector<tinygltf::Mesh>& meshes = document.model().meshes;
    for (std::size_t m = 0; m < meshes.size(); ++m) {
        for (std::size_t p = 0; p < meshes[m].primitives.size(); ++p) {
            std::size_t stream = 0;
            for (Layout& layout : layouts_of_primitive(document, meshes[m].primitives[p],
                                                       detail::text("meshes[$0].primitives[$1]", m, p))) {
                const bool fresh = seen.insert(detail::signature(layout)).second;
                layout.name = detail::text("mesh$0_primitive$1_stream$2", m, p, stream++);
                if (fresh) distinct.push_back(std::move(layout));
            }
        }
    }
    if (distinct.empty()) detail::fail("The file has no vertex attributes.");
    return distinct;
}

}  // namespace clmarshal::gltf
