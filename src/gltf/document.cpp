#include "document.hpp"

#include <clmarshal/json/parse.hpp>

#include "extensions.hpp"
#include "uri.hpp"

namespace clmarshal::gltf {
namespace {

using detail::fail;
using detail::quote;
using detail::text;

constexpr std::size_t deepest_json = 256;

nlohmann::json parse(std::span<const std::byte> bytes) {
    return detail::parse_json({reinterpret_cast<const char*>(bytes.data()), bytes.size()}, deepest_json);
}

void check_version(const JsonObject& root) {
    if (!root.has("asset")) fail("\"asset\" is missing, so this is not a glTF file.");
    const std::string version = JsonObject(root.at("asset"), "asset").string("version");
    if (!version.starts_with("2.")) fail("asset.version is $0; only glTF 2 is read.", quote(version));
}

}  // namespace

Document::Document(std::span<std::byte> file, const std::filesystem::path& folder)
    : chunks_(split_container(file)), json_(parse(chunks_.json)), root_(json_, "The file") {
    check_version(root_);
    check_required_extensions(root_);
    for (std::size_t index = 0; index < count("buffers"); ++index) {
        const JsonObject buffer = element("buffers", index, {});
        const std::size_t length = buffer.number("byteLength");
        if (length == 0) fail("$0.byteLength is 0.", buffer.where());
        const std::span<std::byte> bytes = load(buffer, folder);
        if (bytes.size() < length)
            fail("$0 is truncated: byteLength is $1, but there are $2 bytes.", buffer.where(), length,
                 bytes.size());
        buffers_.push_back(bytes.first(length));
    }
}

std::span<std::byte> Document::load(const JsonObject& buffer, const std::filesystem::path& folder) {
    const std::string uri = buffer.has("uri") ? buffer.string("uri") : "";
    if (uri.empty()) {
        if (buffers_.empty() && !chunks_.binary.empty()) return chunks_.binary;
        for (const char* name : meshopt_extensions) {
            if (uses_extension(root_, name))
                fail("$0 has no uri: the file needs $1, which is not supported, and has no fallback data.",
                     buffer.where(), name);
        }
        fail("$0 has no uri, and is no GLB chunk.", buffer.where());
    }
    try {
        if (uri.starts_with("data:")) return decoded_.emplace_back(decode_data_uri(uri));
        return mapped_.emplace_back(buffer_files_.emplace_back(folder / unescape(uri))).bytes();
    } catch (const Error& error) {
        fail("$0.uri $1: $2", buffer.where(), quote(uri), error.what());
    }
}

JsonObject Document::element(std::string_view kind, std::size_t index, std::string_view referrer) const {
    const std::span items = root_.array(kind);
    if (index >= items.size())
        fail("$0 refers to $1[$2], but the file has $3.", referrer, kind, index, items.size());
    return {items[index], text("$0[$1]", kind, index)};
}

bool looks_like_gltf(std::string_view file) {
    return file.starts_with("glTF") || parse(std::as_bytes(std::span(file))).contains("asset");
}

std::vector<JsonObject> primitives_of(const JsonObject& mesh) {
    if (!mesh.has("primitives")) fail("$0 has no \"primitives\".", mesh.where());
    std::vector<JsonObject> all;
    for (const nlohmann::json& primitive : mesh.array("primitives"))
        all.emplace_back(primitive, text("$0.primitives[$1]", mesh.where(), all.size()));
    return all;
}

}  // namespace clmarshal::gltf
