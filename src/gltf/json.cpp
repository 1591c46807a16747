#include "json.hpp"

#include <clmarshal/json.hpp>

namespace clmarshal::gltf {
namespace {

using util::fail;
using util::quote;
using util::text;

std::string describe(JsonValue value) {
    if (value.is_string()) return "the string " + quote(value.get_string().value());
    return value.is_object() ? "an object" : value.is_array() ? "an array" : simdjson::minify(value);
}

}  // namespace

JsonValue parse_json(simdjson::dom::parser& parser, std::string_view source) {
    constexpr std::size_t deepest = 256;
    JsonValue root;
    if (!source.empty() && parser.parse(source.data(), source.size()).get(root) == simdjson::SUCCESS)
        return root;
    // The parser for JSON that people write takes a byte-order mark and comments, and tells where a mistake
    // is.
    const simdjson::error_code error = parser.parse(util::parse_json(source, deepest).dump()).get(root);
    if (error != simdjson::SUCCESS) fail("The JSON cannot be read: $0", simdjson::error_message(error));
    return root;
}

JsonObject::JsonObject(JsonValue value, std::string where) : where_(std::move(where)) {
    if (value.get(members_) != simdjson::SUCCESS)
        fail("$0 must be a JSON object, not $1.", where_, describe(value));
}

std::optional<JsonValue> JsonObject::find(std::string_view key) const {
    std::optional<JsonValue> found;
    for (const auto& [name, value] : members_) {
        if (name != key) continue;
        if (found) fail("$0: the key $1 appears twice.", where_, quote(key));
        found = value;
    }
    return found && found->is_null() ? std::nullopt : found;
}

JsonValue JsonObject::at(std::string_view key) const {
    const std::optional<JsonValue> found = find(key);
    if (!found) fail("$0: $1 is missing.", where_, quote(key));
    return *found;
}

std::string JsonObject::path_to(std::string_view key) const {
    return where_ == whole_file ? std::string(key) : text("$0.$1", where_, key);
}

void JsonObject::wrong(std::string_view key, JsonValue value, std::string_view expected) const {
    fail("$0: $1 must be $2, not $3.", where_, quote(key), expected, describe(value));
}

template <class T>
T JsonObject::as(std::string_view key, JsonValue value, std::string_view expected) const {
    T result{};
    if (value.get(result) != simdjson::SUCCESS) wrong(key, value, expected);
    return result;
}

template <class T>
std::vector<T> JsonObject::list_of(std::string_view key, std::string_view expected) const {
    std::vector<T> items;
    const std::optional<JsonValue> found = find(key);
    if (!found) return items;
    const auto array = as<simdjson::dom::array>(key, *found, expected);
    items.reserve(array.size());
    for (const JsonValue item : array) {
        if constexpr (std::is_same_v<T, JsonValue>) {
            items.push_back(item);
        } else {
            items.push_back(as<T>(key, item, expected));
        }
    }
    return items;
}

std::size_t JsonObject::whole(std::string_view key, JsonValue value) const {
    const std::optional<std::size_t> number =
        util::whole_number(as<double>(key, value, util::a_whole_number));
    if (!number) wrong(key, value, util::a_whole_number);
    return *number;
}

std::vector<std::string_view> JsonObject::keys() const {
    // Looking each one up takes time that grows with their number.
    constexpr std::size_t most = 1024;
    if (members_.size() > most) fail("$0 has $1 members; the limit is $2.", where_, members_.size(), most);
    std::vector<std::string_view> names;
    for (const auto& member : members_) names.push_back(member.key);
    return names;
}

JsonObject JsonObject::object(std::string_view key) const { return {at(key), path_to(key)}; }

std::optional<JsonObject> JsonObject::extension(std::string_view name) const {
    if (!has("extensions")) return std::nullopt;
    const JsonObject extensions = object("extensions");
    return extensions.has(name) ? std::optional(extensions.object(name)) : std::nullopt;
}

std::string_view JsonObject::string(std::string_view key) const {
    return as<std::string_view>(key, at(key), "a string");
}

bool JsonObject::flag(std::string_view key, bool otherwise) const {
    const std::optional<JsonValue> found = find(key);
    return found ? as<bool>(key, *found, "true or false") : otherwise;
}

std::optional<std::size_t> JsonObject::optional_number(std::string_view key) const {
    const std::optional<JsonValue> found = find(key);
    return found ? std::optional(whole(key, *found)) : std::nullopt;
}

std::vector<JsonValue> JsonObject::list(std::string_view key) const {
    return list_of<JsonValue>(key, "an array");
}

std::vector<JsonObject> JsonObject::objects(std::string_view key) const {
    std::vector<JsonObject> all;
    for (const JsonValue item : list(key)) all.emplace_back(item, text("$0[$1]", path_to(key), all.size()));
    return all;
}

std::vector<std::string_view> JsonObject::strings(std::string_view key) const {
    return list_of<std::string_view>(key, "a list of names");
}

std::vector<std::size_t> JsonObject::numbers(std::string_view key) const {
    if (const std::optional<JsonValue> found = find(key); found && !found->is_array())
        return {whole(key, *found)};
    std::vector<std::size_t> values;
    for (const JsonValue item : list(key)) values.push_back(whole(key, item));
    return values;
}

std::vector<double> JsonObject::reals(std::string_view key) const {
    return list_of<double>(key, "a list of numbers");
}

void JsonObject::read_reals(std::string_view key, std::span<double> into) const {
    const std::vector<double> values = reals(key);
    if (!values.empty() && values.size() != into.size())
        fail("$0 has $1 numbers, not $2.", path_to(key), values.size(), into.size());
    std::ranges::copy(values, into.begin());
}

}  // namespace clmarshal::gltf
