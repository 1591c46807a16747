#include "document.hpp"

#include <clmarshal/json/parse.hpp>
#include <cmath>
#include <cstring>

namespace clmarshal::gltf {
namespace {

using detail::fail;
using detail::quote;
using detail::text;
using nlohmann::json;

constexpr std::size_t deepest_json = 256;

struct Chunks {
    std::span<std::byte> json;
    std::span<std::byte> binary;
};

std::uint32_t word_at(std::span<const std::byte> bytes, std::size_t at) {
    std::uint32_t word = 0;
    std::memcpy(&word, &bytes[at], sizeof(word));
    return word;
}

/// tinygltf would copy the binary chunk twice, so the container is opened here.
Chunks split(std::span<std::byte> file) {
    constexpr std::uint32_t magic = 0x46546C67;
    constexpr std::uint32_t json_chunk = 0x4E4F534A;
    constexpr std::uint32_t binary_chunk = 0x004E4942;
    if (file.size() < 4 || word_at(file, 0) != magic) return {file, {}};
    if (file.size() < 20)
        fail("The GLB is truncated: its headers take 20 bytes, and the file has $0.", file.size());
    if (word_at(file, 4) != 2) fail("This is GLB version $0; only version 2 is read.", word_at(file, 4));
    if (word_at(file, 8) > file.size())
        fail("The GLB is truncated: its header gives $0 bytes, and the file has $1.", word_at(file, 8),
             file.size());
    Chunks chunks;
    for (std::size_t at = 12; at + 8 <= word_at(file, 8); at += 8 + std::size_t{word_at(file, at)}) {
        if (word_at(file, at) > file.size() - at - 8)
            fail("The GLB is truncated: the chunk at byte $0 runs past the end.", at);
        const std::span<std::byte> content = file.subspan(at + 8, word_at(file, at));
        if (at == 12 && word_at(file, at + 4) == json_chunk) chunks.json = content;
        if (chunks.binary.empty() && word_at(file, at + 4) == binary_chunk) chunks.binary = content;
    }
    if (chunks.json.empty()) fail("The GLB does not start with a JSON chunk.");
    return chunks;
}

// tinygltf takes a property of the wrong type as absent, which would turn "byteOffset": 12.0 into 0. So the
// properties that shape geometry are checked against this outline, and no others are handed on. An array
// stands for any number of its element, "*" for any key, and a leading "!" marks what is required.
const json& outline() {
    static const json value = json::parse(R"({
        "!asset": {"!version": "string"}, "extensionsUsed": ["string"], "extensionsRequired": ["string"],
        "scene": "index", "scenes": [{"nodes": ["index"]}],
        "nodes": [{"mesh": "index", "skin": "index", "children": ["index"], "matrix": ["number"],
                   "translation": ["number"], "rotation": ["number"], "scale": ["number"],
                   "extensions": {"EXT_mesh_gpu_instancing": {"!attributes": {"*": "index"}}}}],
        "meshes": [{"!primitives": [{"!attributes": {"*": "index"}, "indices": "index", "material": "index",
                                     "mode": "index", "targets": [{"*": "index"}],
                                     "extensions": {"KHR_draco_mesh_compression": {"bufferView": "index"}}}]}],
        "accessors": [{"bufferView": "index", "byteOffset": "size", "!componentType": "index", "!count": "size",
                       "!type": "string", "normalized": "flag",
                       "sparse": {"!count": "index",
                                  "!indices": {"!bufferView": "index", "byteOffset": "index", "!componentType": "index"},
                                  "!values": {"!bufferView": "index", "byteOffset": "index"}}}],
        "bufferViews": [{"!buffer": "index", "byteOffset": "size", "!byteLength": "size", "byteStride": "size"}],
        "buffers": [{"!byteLength": "size", "uri": "string"}], "materials": [{}]})");
    return value;
}

json conform_value(json& value, const std::string& kind, const std::string& path) {
    if ((kind == "string" && value.is_string()) || (kind == "flag" && value.is_boolean()) ||
        (kind == "number" && value.is_number()))
        return std::move(value);
    const bool whole = kind == "index" || kind == "size";
    const double number = value.is_number() ? value.get<double>() : -1;
    const double largest = kind == "index" ? INT32_MAX : 0x1p48;
    if (whole && number >= 0 && number <= largest && std::floor(number) >= number)
        return static_cast<std::uint64_t>(number);
    fail("$0 must be $1, not $2.", path,
         whole            ? text("a whole number from 0 to $0", static_cast<std::uint64_t>(largest))
         : kind == "flag" ? "true or false"
                          : "a " + kind,
         value.is_primitive() ? value.dump().substr(0, 40) : text("an $0", value.type_name()));
}

json conform(json& value, const json& shape, const std::string& path) {
    if (shape.is_string()) return conform_value(value, shape.get<std::string>(), path);
    if (value.type() != shape.type())
        fail("$0 must be an $1, not $2.", path.empty() ? "A glTF file" : path, shape.type_name(),
             value.type_name());
    json kept(shape.type());
    if (shape.is_array()) {
        for (json& item : value)
            kept.push_back(conform(item, shape.front(), text("$0[$1]", path, kept.size())));
        return kept;
    }
    for (const auto& rule : shape.items()) {
        const bool required = rule.key().starts_with('!');
        const std::string key = rule.key().substr(required ? 1 : 0);
        const std::string inner = path.empty() ? key : text("$0.$1", path, key);
        if (key == "*") {
            for (const auto& item : value.items())
                kept[item.key()] =
                    conform(item.value(), rule.value(), text("$0[$1]", path, quote(item.key())));
        } else if (value.contains(key) && !value[key].is_null()) {
            kept[key] = conform(value[key], rule.value(), inner);
        } else if (required) {
            fail("$0 is missing$1.", inner, path.empty() ? ", so this is not a glTF file" : "");
        }
    }
    return kept;
}

void check_version_and_extensions(const json& root) {
    const auto version = root["asset"]["version"].get<std::string>();
    if (!version.starts_with("2.")) fail("asset.version is $0; only glTF 2 is read.", quote(version));
    for (const json& entry : root.value("extensionsRequired", json::array())) {
        const auto name = entry.get<std::string>();
        bool harmless = name == "KHR_mesh_quantization" || name == "EXT_mesh_gpu_instancing" ||
                        name.ends_with("_meshopt_compression");
        for (const char* appearance :
             {"_materials_", "_texture_", "_lights_", "_techniques_", "_animation_", "_xmp"}) {
            harmless = harmless || name.find(appearance) != std::string::npos;
        }
        if (!harmless)
            fail("extensionsRequired lists $0, which is not supported. Export the file without it.",
                 quote(name));
    }
}

/// What tinygltf would refuse without saying where.
void check_index_references(const json& root) {
    const json none = json::array();
    const json& accessors = root.contains("accessors") ? root["accessors"] : none;
    const json& meshes = root.contains("meshes") ? root["meshes"] : none;
    for (std::size_t m = 0; m < meshes.size(); ++m) {
        for (std::size_t p = 0; p < meshes[m]["primitives"].size(); ++p) {
            const json& primitive = meshes[m]["primitives"][p];
            if (!primitive.contains("indices")) continue;
            const auto index = primitive["indices"].get<std::size_t>();
            if (index >= accessors.size())
                fail("meshes[$0].primitives[$1].indices refers to accessors[$2], but the file has $3.", m, p,
                     index, accessors.size());
            if (!accessors[index].contains("bufferView")) {
                const bool draco =
                    primitive.value("extensions", json::object()).contains("KHR_draco_mesh_compression");
                fail("accessors[$0] holds indices but has no bufferView$1.", index,
                     draco ? ": it needs KHR_draco_mesh_compression, which is not supported" : "");
            }
        }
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

}  // namespace

bool looks_like_gltf(std::string_view file) {
    return file.starts_with("glTF") || detail::parse_json(file, deepest_json).contains("asset");
}

Document::Document(std::span<std::byte> file, const std::filesystem::path& folder) {
    const Chunks chunks = split(file);
    json parsed = detail::parse_json({reinterpret_cast<const char*>(chunks.json.data()), chunks.json.size()},
                                     deepest_json);
    json root = conform(parsed, outline(), {});
    check_version_and_extensions(root);
    check_index_references(root);

    // Only data URIs are left to tinygltf. Files are mapped, which copies nothing.
    json embedded = json::array();
    for (json& buffer : root["buffers"]) {
        const std::string name = text("buffers[$0]", buffers_.size());
        const auto length = buffer["byteLength"].get<std::size_t>();
        const std::string uri = buffer.value("uri", "");
        std::span<std::byte> bytes;
        if (length == 0) fail("$0.byteLength is 0.", name);
        if (uri.starts_with("data:")) {
            embedded.push_back(std::move(buffer));
            buffers_.emplace_back();
            continue;
        }
        if (!uri.empty()) {
            buffer_files_.push_back(folder / unescape(uri));
            try {
                bytes = mapped_.emplace_back(buffer_files_.back()).bytes();
            } catch (const Error& error) {
                fail("$0.uri $1: $2", name, quote(uri), error.what());
            }
        } else if (buffers_.empty() && !chunks.binary.empty()) {
            bytes = chunks.binary;
        } else {
            const bool meshopt =
                root.value("extensionsUsed", json::array()).dump().find("_meshopt_compression") !=
                std::string::npos;
            fail("$0 has no uri$1.", name,
                 meshopt ? ": the file needs EXT_meshopt_compression, which is not supported, and has no "
                           "fallback data"
                         : ", and is no GLB chunk");
        }
        if (bytes.size() < length)
            fail("$0 is truncated: byteLength is $1, but there are $2 bytes.", name, length, bytes.size());
        buffers_.push_back(bytes.first(length));
    }
    root["buffers"] = std::move(embedded);

    const std::string cleaned = root.dump();
    std::string error;
    std::string warning;
    if (cleaned.size() > UINT32_MAX) fail("The JSON is longer than 4 GiB.");
    if (!tinygltf::TinyGLTF().LoadASCIIFromString(&model_, &error, &warning, cleaned.data(),
                                                  static_cast<unsigned>(cleaned.size()), "")) {
        fail("The glTF is invalid: $0", quote(error.substr(0, error.find('\n'))));
    }
    auto decoded = model_.buffers.begin();
    for (std::span<std::byte>& bytes : buffers_) {
        if (bytes.empty()) bytes = std::as_writable_bytes(std::span((decoded++)->data));
    }
}

}  // namespace clmarshal::gltf
