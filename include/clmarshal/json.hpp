// Layouts to and from JSON, with nlohmann/json. docs/layouts.md describes the format.
#pragma once

#include "json/object.hpp"
#include "json/parse.hpp"
#include "layout/builder.hpp"

namespace clmarshal {

/// The latest version. A layout is written in the earliest that can hold it.
inline constexpr std::size_t layout_json_version = 2;

namespace limits {
inline constexpr std::size_t json_bytes = std::size_t{16} << 20U;
}

namespace detail {

using Json = nlohmann::ordered_json;

inline bool needs_version_2(const Layout& layout) {
    return std::any_of(layout.fields.begin(), layout.fields.end(), [](const Field& field) {
        if (field.in_union || field.wide_vector) return true;
        if (field.record) return needs_version_2(*field.record);
        return field.format->bit_field || field.format->encoding == Encoding::bfloat ||
               field.format->channels[0].bits == 4;
    });
}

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
        if (field.wide_vector) entry["vector"] = true;
        if (field.in_union) entry["union"] = true;
        if (field.record) entry["struct"] = record_to_json(*field.record);
        json["fields"].push_back(std::move(entry));
    }
    return json;
}

inline Layout record_from_json(const nlohmann::json& json, const std::string& where);

inline Field field_from_json(const nlohmann::json& json, const std::string& parent, std::size_t index) {
    const bool named = json.is_object() && json.contains("name") && json["name"].is_string();
    if (named) check_name(json["name"].get<std::string>(), parent + ": the field name");
    const JsonObject object(json, named ? text("$0.$1", parent, json["name"].get<std::string>())
                                        : text("$0: field $1", parent, index));
    object.allow_only(
        {"name", "format", "struct", "offset", "count", "array_stride", "matrix", "vector", "union"});
    Field field{.name = object.string("name"),
                .offset = object.number("offset"),
                .matrix = object.flag("matrix"),
                .wide_vector = object.flag("vector"),
                .in_union = object.flag("union")};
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
    const JsonObject object(json, where.empty() ? "The layout" : where);
    object.allow_only({"name", "stride", "alignment", "fields", "bare", "version"});
    Layout layout{
        .name = object.string("name"), .stride = object.number("stride"), .bare = object.flag("bare")};
    check_name(layout.name, object.where() + " name");
    const std::span fields = object.array("fields");
    if (fields.size() > limits::fields)
        fail("$0 has $1 fields; the limit is $2.", layout.name, fields.size(), limits::fields);
    for (const nlohmann::json& field : fields)
        layout.fields.push_back(
            field_from_json(field, where.empty() ? layout.name : where, layout.fields.size()));
    layout.alignment = object.optional_number("alignment").value_or(default_alignment(layout));
    return layout;
}

}  // namespace detail

inline std::string layout_to_json(const Layout& layout) {
    validate(layout);
    return detail::record_to_json(layout, {{"version", detail::needs_version_2(layout) ? 2 : 1}}).dump(2) +
           '\n';
}

inline std::string layouts_to_json(const std::vector<Layout>& layouts) {
    detail::Json list = detail::Json::array();
    for (const Layout& layout : layouts) list.push_back(detail::Json::parse(layout_to_json(layout)));
    return list.dump(2) + '\n';
}

namespace util {
using detail::parse_json;  // NOLINT(misc-unused-using-decls)
}

/// Reads and validates one layout, or an array of them.
inline std::vector<Layout> layouts_from_json(std::string_view source) {
    using namespace detail;
    if (source.size() > limits::json_bytes)
        fail("The JSON has $0 bytes; the limit is $1.", source.size(), limits::json_bytes);
    nlohmann::json json = parse_json(source, 3 * limits::nesting + 8);
    if (!json.is_array()) json = nlohmann::json::array({std::move(json)});
    std::vector<Layout> layouts;
    for (const nlohmann::json& entry : json) {
        // Before anything else, since a later version may have keys that this one does not know.
        if (entry.is_object() && entry.contains("version") && entry["version"] != 1 &&
            entry["version"] != layout_json_version) {
            fail("The layout has \"version\": $0, and this release reads versions 1 to $1.",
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
