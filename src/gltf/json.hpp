// A glTF file's JSON, which can run to many megabytes, read with simdjson. Messages name the place.
#pragma once

#include <simdjson.h>

#include <clmarshal/util.hpp>
#include <optional>
#include <span>

namespace clmarshal::gltf {

using JsonValue = simdjson::dom::element;

/// The values stay in `parser`.
JsonValue parse_json(simdjson::dom::parser& parser, std::string_view source);

/// A JSON object that knows where it is. A member that is null counts as absent, and an absent list as empty.
class JsonObject {
public:
    static constexpr std::string_view whole_file = "The file";

    JsonObject(JsonValue value, std::string where);

    const std::string& where() const { return where_; }
    bool has(std::string_view key) const { return find(key).has_value(); }
    std::vector<std::string_view> keys() const;

    JsonObject object(std::string_view key) const;
    /// The object of that name among this one's extensions.
    std::optional<JsonObject> extension(std::string_view name) const;
    std::string_view string(std::string_view key) const;
    bool flag(std::string_view key, bool otherwise = false) const;
    std::size_t number(std::string_view key) const { return whole(key, at(key)); }
    std::optional<std::size_t> optional_number(std::string_view key) const;

    std::vector<JsonValue> list(std::string_view key) const;
    std::vector<JsonObject> objects(std::string_view key) const;
    std::vector<std::string_view> strings(std::string_view key) const;
    /// A single number counts as a list of one.
    std::vector<std::size_t> numbers(std::string_view key) const;
    std::vector<double> reals(std::string_view key) const;
    /// Leaves `into` as it is if the list is empty, and refuses one of another length.
    void read_reals(std::string_view key, std::span<double> into) const;

private:
    std::optional<JsonValue> find(std::string_view key) const;
    JsonValue at(std::string_view key) const;
    std::string path_to(std::string_view key) const;
    std::size_t whole(std::string_view key, JsonValue value) const;
    template <class T>
    T as(std::string_view key, JsonValue value, std::string_view expected) const;
    template <class T>
    std::vector<T> list_of(std::string_view key, std::string_view expected) const;
    [[noreturn]] void wrong(std::string_view key, JsonValue value, std::string_view expected) const;

    simdjson::dom::object members_;
    std::string where_;
};

}  // namespace clmarshal::gltf
