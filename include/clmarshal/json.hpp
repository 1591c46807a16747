// Layouts to and from JSON, with nlohmann/json. docs/layouts.md describes the format.
#pragma once

#include <nlohmann/json.hpp>
#include <set>

#include "layout/builder.hpp"

namespace clmarshal {

inline constexpr std::size_t layout_json_version = 1;

namespace limits {
inline constexpr std::size_t json_bytes = std::size_t{16} << 20U;
}

namespace detail {

using Json = nlohmann::ordered_json;

inline Json record_to_json(const Layout& layout, Json json = Json::object()) {
    json["name"] = layout.name;
    json["stride"] = layout.stride;
    json["alignment"] = layout.alignment;
    if (layout.bare) json["bare"] = true;
    for (const Field& field : layout.fields) {
        Json entry{{"name", field.name}};
        if (field.format) entry["format"] = field.format->name;
        entry["offset"] = field.offset;
        for (const Dimension& dimension : field.dimensions) {
            entry["count"].push_back(dimension.count);
            entry["array_stride"].push_back(dimension.stride);
        }
        if (field.matrix) entry["matrix"] = true;
        if (field.record) entry["struct"] = record_to_json(*field.record);
        json["fields"].push_back(std::move(entry));
    }
    return json;
}

/// A JSON object that knows where it is, for messages.
class JsonObject {
public:
    JsonObject(const nlohmann::json& json, std::string where, const std::vector<std::string>& keys)
        : json_(json), where_(std::move(where)) {
        if (!json.is_object()) fail("$0 must be a JSON object, not $1.", where_, json.type_name());
        for (const auto& item : json.items()) {
            if (item.key() == "$schema" || std::count(keys.begin(), keys.end(), item.key()) != 0) continue;
            fail("$0: unknown key $1.$2", where_, quote(item.key()), suggestion(item.key(), keys));
        }
    }

    const std::string& where() const { return where_; }
    bool has(const char* key) const { return json_.contains(key); }

    const nlohmann::json& at(const char* key) const {
        if (!has(key)) fail("$0: \"$1\" is missing.", where_, key);
        return json_.at(key);
    }

    std::string string(const char* key) const {
        if (!at(key).is_string()) wrong(key, at(key), "a string");
        return at(key).get<std::string>();
    }

    bool flag(const char* key) const {
        if (has(key) && !at(key).is_boolean()) wrong(key, at(key), "true or false");
        return has(key) && at(key).get<bool>();
    }

    std::size_t number(const char* key) const { return whole(key, at(key)); }

    /// One number, a list of them, or none.
    std::vector<std::size_t> numbers(const char* key) const {
        if (!has(key)) return {};
        if (!at(key).is_array()) return {number(key)};
        std::vector<std::size_t> values;
        for (const nlohmann::json& value : at(key)) values.push_back(whole(key, value));
        return values;
    }

    [[noreturn]] void wrong(const char* key, const nlohmann::json& value, std::string_view expected) const {
        const std::string actual = value.is_string()      ? "the string " + quote(value.get<std::string>())
                                   : value.is_primitive() ? value.dump()
                                                          : text("an $0", value.type_name());
        fail("$0: \"$1\" must be $2, not $3.", where_, key, expected, actual);
    }

private:
    /// Some writers save 28 as 28.0.
    std::size_t whole(const char* key, const nlohmann::json& value) const {
        const double number = value.is_number() ? value.get<double>() : -1;
        if (number < 0 || number > 0x1p53 || static_cast<double>(static_cast<std::size_t>(number)) < number) {
            wrong(key, value, "a whole number from 0 to 2^53");
        }
        return static_cast<std::size_t>(number);
    }

    const nlohmann::json& json_;
    std::string where_;
};

inline Layout record_from_json(const nlohmann::json& json, const std::string& where);

inline Field field_from_json(const nlohmann::json& json, const std::string& parent, std::size_t index) {
    const bool named = json.is_object() && json.contains("name") && json["name"].is_string();
    if (named) check_name(json["name"].get<std::string>(), parent + ": the field name");
    const JsonObject object(
        json,
        named ? text("$0.$1", parent, json["name"].get<std::string>()) : text("$0: field $1", parent, index),
        {"name", "format", "struct", "offset", "count", "array_stride", "matrix"});
    Field field{
        .name = object.string("name"), .offset = object.number("offset"), .matrix = object.flag("matrix")};
    if (object.has("struct") == object.has("format"))
        fail("$0 needs either \"format\" or \"struct\".", object.where());
    if (object.has("struct")) {
        field.record = std::make_shared<const Layout>(record_from_json(object.at("struct"), object.where()));
    } else {
        const std::string format = object.string("format");
        try {
            field.format = format;
        } catch (const Error& error) {
            fail("$0: $1", object.where(), error.what());
        }
    }
    const std::vector<std::size_t> counts = object.numbers("count");
    const std::vector<std::size_t> strides = object.numbers("array_stride");
    if (counts.size() > limits::dimensions)
        fail("$0 has $1 dimensions; the limit is $2.", object.where(), counts.size(), limits::dimensions);
    if (!strides.empty() && strides.size() != counts.size())
        fail("$0: \"array_stride\" needs one number for each of \"count\".", object.where());
    for (std::size_t d = counts.size(); d-- > 0;) {
        field.dimensions.insert(field.dimensions.begin(),
                                {counts[d], strides.empty() ? tight_stride(field) : strides[d]});
    }
    return field;
}

/// `where` is empty for the outermost record, which is then known by its name.
inline Layout record_from_json(const nlohmann::json& json, const std::string& where) {
    const JsonObject object(json, where.empty() ? "The layout" : where,
                            {"name", "stride", "alignment", "fields", "bare", "version"});
    Layout layout{
        .name = object.string("name"), .stride = object.number("stride"), .bare = object.flag("bare")};
    check_name(layout.name, object.where() + " name");
    const nlohmann::json& fields = object.at("fields");
    if (!fields.is_array()) object.wrong("fields", fields, "an array");
    if (fields.size() > limits::fields)
        fail("$0 has $1 fields; the limit is $2.", layout.name, fields.size(), limits::fields);
    for (const nlohmann::json& field : fields)
        layout.fields.push_back(
            field_from_json(field, where.empty() ? layout.name : where, layout.fields.size()));
    layout.alignment = object.has("alignment") ? object.number("alignment") : default_alignment(layout);
    return layout;
}

/// Parses JSON. Deep nesting, which would exhaust the stack later, and repeated keys are refused on the way.
inline nlohmann::json parse_json(std::string_view source, std::size_t deepest) {
    using nlohmann::json;
    class Checker : public nlohmann::json_sax<json> {
    public:
        explicit Checker(std::size_t limit) : deepest_(limit) {}
        bool null() override { return true; }
        bool boolean(bool /*value*/) override { return true; }
        bool number_integer(number_integer_t /*value*/) override { return true; }
        bool number_unsigned(number_unsigned_t /*value*/) override { return true; }
        bool number_float(number_float_t /*value*/, const string_t& /*spelling*/) override { return true; }
        bool string(string_t& /*value*/) override { return true; }
        bool binary(binary_t& /*value*/) override { return true; }
        bool start_object(std::size_t /*size*/) override {
            if (open_.size() == deepest_) fail("The JSON nests deeper than the limit of $0.", deepest_);
            open_.emplace_back();
            return true;
        }
        bool key(string_t& name) override {
            if (!open_.back().insert(name).second)
                fail("The key $0 appears twice in one object.", quote(name));
            return true;
        }
        bool end_object() override {
            open_.pop_back();
            return true;
        }
        bool start_array(std::size_t size) override { return start_object(size); }
        bool end_array() override { return end_object(); }
        bool parse_error(std::size_t /*at*/, const std::string& /*token*/,
                         const json::exception& error) override {
            const std::string_view message = error.what();
            fail("This is not valid UTF-8 JSON: $0", message.substr(message.find("] ") + 2, 200));
        }

    private:
        std::size_t deepest_;
        std::vector<std::set<std::string>> open_;
    };
    Checker checker(deepest);
    json::sax_parse(source, &checker, json::input_format_t::json, true, true);
    return json::parse(source, nullptr, true, true);
}

}  // namespace detail

inline std::string layout_to_json(const Layout& layout) {
    validate(layout);
    return detail::record_to_json(layout, {{"version", layout_json_version}}).dump(2) + '\n';
}

inline std::string layouts_to_json(const std::vector<Layout>& layouts) {
    detail::Json list = detail::Json::array();
    for (const Layout& layout : layouts) list.push_back(detail::Json::parse(layout_to_json(layout)));
    return list.dump(2) + '\n';
}

/// Reads and validates one layout, or an array of them.
inline std::vector<Layout> layouts_from_json(std::string_view source) {
    using namespace detail;
    if (source.size() > limits::json_bytes)
        fail("The JSON has $0 bytes; the limit is $1.", source.size(), limits::json_bytes);
    nlohmann::json json = parse_json(source, 3 * limits::nesting + 8);
    if (!json.is_array()) json = nlohmann::json::array({json});
    std::vector<Layout> layouts;
    for (const nlohmann::json& entry : json) {
        // Before anything else, since a later version may have keys that this one does not know.
        if (entry.is_object() && entry.contains("version") && entry["version"] != layout_json_version) {
            fail("The layout has \"version\": $0, and this release reads version $1.",
                 entry["version"].dump().substr(0, 40), layout_json_version);
        }
        layouts.push_back(record_from_json(entry, {}));
        validate(layouts.back());
    }
    if (layouts.empty()) fail("The JSON holds no layout.");
    return layouts;
}

inline Layout layout_from_json(std::string_view source) {
    std::vector<Layout> layouts = layouts_from_json(source);
    if (layouts.size() > 1)
        detail::fail("The JSON holds $0 layouts. Read it with layouts_from_json().", layouts.size());
    return std::move(layouts.front());
}

}  // namespace clmarshal
