#include "vertex_layouts.hpp"

#include <cctype>
#include <clmarshal/source.hpp>
#include <set>

#include "accessor.hpp"

namespace clmarshal::gltf {
namespace {

/// A file may call an attribute anything, but a field's name is an identifier.
std::string field_name(std::string attribute, const Layout& layout) {
    attribute.resize(std::min<std::size_t>(attribute.size(), 64));
    std::ranges::replace_if(
        attribute, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
    if (attribute.empty() || std::isdigit(attribute.front()) != 0) attribute.insert(0, "_");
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
    for (const auto& entry : by_place) {
        const auto& place = entry.first;
        const std::string& attribute = entry.second.first;
        const Accessor& accessor = entry.second.second;
        Field field = accessor.layout().fields.front();
        const auto joins_last = [&] {
            field.name = field_name(attribute, layouts.back());
            field.offset = place.second - start.second;
            return interleave(layouts.back(), field, accessor.stride);
        };
        if (!layouts.empty() && place.first == start.first && joins_last()) continue;
        layouts.push_back({"Vertex", accessor.stride});
        start = place;
        joins_last();
    }
    return layouts;
}

}  // namespace

std::vector<Layout> vertex_layouts(Document& document) {
    Views views(document);
    std::vector<Layout> distinct;
    std::set<std::uint64_t> seen;
    for (std::size_t m = 0; m < document.count("meshes"); ++m) {
        const std::vector<JsonObject> primitives = primitives_of(document.element("meshes", m, {}));
        for (std::size_t p = 0; p < primitives.size(); ++p) {
            std::size_t stream = 0;
            for (Layout& layout : layouts_of_primitive(views, primitives[p])) {
                const bool fresh = seen.insert(layout_hash(layout)).second;
                layout.name = util::text("mesh$0_primitive$1_stream$2", m, p, stream++);
                if (fresh) distinct.push_back(std::move(layout));
            }
        }
    }
    if (distinct.empty()) util::fail("The file has no vertex attributes that are stored uncompressed.");
    return distinct;
}

}  // namespace clmarshal::gltf
