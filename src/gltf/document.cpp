#include "document.hpp"

#include <boost/archive/iterators/binary_from_base64.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <clmarshal/json/parse.hpp>

#include "container.hpp"

namespace clmarshal::gltf {
namespace {

using detail::fail;
using detail::quote;
using detail::text;

constexpr std::size_t deepest_json = 256;

nlohmann::json parse(std::span<const std::byte> bytes) {
    return detail::parse_json({reinterpret_cast<const char*>(bytes.data()), bytes.size()}, deepest_json);
}

/// Whether the triangles are right when the extension is read as we read it, or ignored. Meshopt's fallback
/// data is looked for with the buffers.
bool can_honour(std::string_view name) {
    for (const char* known : {"KHR_mesh_quantization", "EXT_mesh_gpu_instancing", "EXT_meshopt_compression",
                              "KHR_meshopt_compression", "KHR_techniques_webgl", "KHR_animation_pointer",
                              "KHR_xmp", "KHR_xmp_json_ld"}) {
        if (name == known) return true;
    }
    for (const char* vendor : {"KHR", "EXT", "ADOBE", "MSFT"}) {
        for (const char* appearance : {"materials", "texture", "lights"}) {
            if (name.starts_with(text("$0_$1_", vendor, appearance))) return !name.ends_with("_displacement");
        }
    }
    return false;
}

void check_version_and_extensions(const JsonObject& root) {
    if (!root.has("asset")) fail("\"asset\" is missing, so this is not a glTF file.");
    const std::string version = JsonObject(root.at("asset"), "asset").string("version");
    if (!version.starts_with("2.")) fail("asset.version is $0; only glTF 2 is read.", quote(version));
    for (const nlohmann::json& name : root.array("extensionsRequired")) {
        if (!name.is_string()) root.wrong("extensionsRequired", name, "a list of names");
        if (!can_honour(name.get<std::string>()))
            fail("extensionsRequired lists $0, which is not supported. Export the file without it.",
                 quote(name.get<std::string>()));
    }
}

/// Decodes %20 and the like.
std::string unescape(const std::string& uri) {
    std::string out;
    for (std::size_t at = 0; at < uri.size(); ++at) {
        const bool escape = uri[at] == '%' && at + 2 < uri.size() &&
                            std::isxdigit(static_cast<unsigned char>(uri[at + 1])) != 0 &&
                            std::isxdigit(static_cast<unsigned char>(uri[at + 2])) != 0;
        out += escape ? static_cast<char>(std::stoi(uri.substr(at + 1, 2), nullptr, 16)) : uri[at];
        at += escape ? 2 : 0;
    }
    return out;
}

std::vector<std::byte> decode_data_uri(std::string_view uri) {
    namespace iterators = boost::archive::iterators;
    constexpr std::string_view mark = ";base64,";
    if (uri.find(mark) == std::string_view::npos) fail("Only base64 data is read.");
    uri.remove_prefix(uri.find(mark) + mark.size());
    while (uri.ends_with('=')) uri.remove_suffix(1);
    std::vector<std::byte> bytes(uri.size() * 6 / 8);
    try {
        std::copy_n(iterators::transform_width<iterators::binary_from_base64<const char*>, 8, 6>(uri.data()),
                    bytes.size(), reinterpret_cast<char*>(bytes.data()));
    } catch (const iterators::dataflow_exception&) {
        fail("The data has a character that is not base64.");
    }
    return bytes;
}

}  // namespace

Document::Document(std::span<std::byte> file, const std::filesystem::path& folder)
    : json_(parse(split_container(file).json)),
      root_(json_, "The file"),
      binary_chunk_(split_container(file).binary) {
    check_version_and_extensions(root_);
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
        if (buffers_.empty() && !binary_chunk_.empty()) return binary_chunk_;
        for (const char* name : {"EXT_meshopt_compression", "KHR_meshopt_compression"}) {
            if (uses_extension(name))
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

bool Document::uses_extension(std::string_view name) const {
    const std::span used = root_.array("extensionsUsed");
    return std::find(used.begin(), used.end(), nlohmann::json(name)) != used.end();
}

bool looks_like_gltf(std::string_view file) {
    return file.starts_with("glTF") || parse(std::as_bytes(std::span(file))).contains("asset");
}

std::optional<JsonObject> extension(const JsonObject& owner, std::string_view name) {
    if (!owner.has("extensions") || !owner.object("extensions").has(name)) return std::nullopt;
    return owner.object("extensions").object(name);
}

std::vector<JsonObject> primitives_of(const JsonObject& mesh) {
    if (!mesh.has("primitives")) fail("$0 has no \"primitives\".", mesh.where());
    std::vector<JsonObject> all;
    for (const nlohmann::json& primitive : mesh.array("primitives"))
        all.emplace_back(primitive, text("$0.primitives[$1]", mesh.where(), all.size()));
    return all;
}

}  // namespace clmarshal::gltf
