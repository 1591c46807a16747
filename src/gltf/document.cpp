#include "document.hpp"

#include "extensions.hpp"

namespace clmarshal::gltf {
namespace {

using util::fail;
using util::quote;
using util::text;

/// The root, if we can read a file of its version and extensions.
JsonObject readable_root(simdjson::dom::parser& parser, std::span<const std::byte> json) {
    JsonObject root(parse_json(parser, {reinterpret_cast<const char*>(json.data()), json.size()}),
                    std::string(JsonObject::whole_file));
    if (!root.has("asset")) fail("\"asset\" is missing, so this is not a glTF file.");
    const JsonObject asset = root.object("asset");
    if (!asset.string("version").starts_with("2."))
        fail("asset.version is $0; only glTF 2 is read.", quote(asset.string("version")));
    if (asset.has("minVersion") && asset.string("minVersion") != "2.0" && asset.string("minVersion") != "1.0")
        fail("asset.minVersion is $0, so the file needs more than glTF 2.0, which is what is read.",
             quote(asset.string("minVersion")));
    check_required_extensions(root);
    return root;
}

}  // namespace

Document::Document(std::span<std::byte> file, const std::filesystem::path& folder)
    : chunks_(split_container(file)),
      root_(readable_root(parser_, chunks_.json)),
      buffers_(root_, chunks_.binary, folder) {}

const std::vector<JsonValue>& Document::list(std::string_view kind) const {
    const auto known = lists_.find(kind);
    return known != lists_.end() ? known->second : lists_.emplace(kind, root_.list(kind)).first->second;
}

void Document::require(std::string_view kind, std::size_t index, std::string_view referrer) const {
    if (index >= count(kind))
        fail("$0 refers to $1[$2], but the file has $3.", referrer, kind, index, count(kind));
}

JsonObject Document::element(std::string_view kind, std::size_t index, std::string_view referrer) const {
    require(kind, index, referrer);
    return {list(kind)[index], text("$0[$1]", kind, index)};
}

bool looks_like_gltf(std::string_view file) {
    simdjson::dom::parser parser;
    return file.starts_with("glTF") || parse_json(parser, file)["asset"].error() == simdjson::SUCCESS;
}

std::vector<JsonObject> primitives_of(const JsonObject& mesh) {
    if (!mesh.has("primitives")) fail("$0 has no \"primitives\".", mesh.where());
    return mesh.objects("primitives");
}

}  // namespace clmarshal::gltf
