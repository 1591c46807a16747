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

std::vector<Layout> layouts_of_primitive(Views& views, const JsonObject& primitive) {
    const JsonObject attributes = primitive.object("attributes");
    std::multimap<std::pair<std::size_t, std::size_t>, std::pair<std::string, Accessor>> by_place;
    for (const std::string_view attribute : attributes.keys()) {
        const Accessor accessor = describe_accessor(
            views, attributes, attribute, attribute.starts_with("JOINTS_") ? Use::joints : Use::attribute);
        if (!accessor.data) continue;  // in Draco's stream or sparse, so not stored as vertices
        const Range place = *accessor.data;
        by_place.emplace(std::pair{place.buffer, place.offset}, std::pair{std::string(attribute), accessor});
    }
    std::vector<Layout> layouts;
    std::pair<std::size_t, std::size_t> start;
    for (const auto& [place, entry] : by_place) {
        const auto& [attribute, accessor] = entry;
        Field field = accessor.layout().fields.front();
        if (layouts.empty() || place.first != start.first ||
            !detail::interleaves(layouts.back(), accessor.stride, place.second - start.second,
                                 field.extent())) {
            layouts.push_back({"Vertex", accessor.stride});
            start = place;
        }
        Layout& layout = layouts.back();
        field.name = field_name(attribute, layout);
        field.offset = place.second - start.second;
        layout.fields.push_back(std::move(field));
        layout.alignment = detail::default_alignment(layout);
    }
    return layouts;
}

}  // namespace

std::vector<Layout> vertex_layouts(Document& document) {
    Views views(document);
    std::vector<Layout> distinct;
    std::set<std::string> seen;
    for (std::size_t m = 0; m < document.count("meshes"); ++m) {
        const std::vector<JsonObject> primitives = primitives_of(document.element("meshes", m, {}));
        for (std::size_t p = 0; p < primitives.size(); ++p) {
            std::size_t stream = 0;
            for (Layout& layout : layouts_of_primitive(views, primitives[p])) {
                const bool fresh = seen.insert(detail::signature(layout)).second;
                layout.name = detail::text("mesh$0_primitive$1_stream$2", m, p, stream++);
                if (fresh) distinct.push_back(std::move(layout));
            }
        }
    }
    if (distinct.empty()) detail::fail("The file has no vertex attributes that are stored uncompressed.");
    return distinct;
}

}  // namespace clmarshal::gltf
