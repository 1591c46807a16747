// Reading the members of a JSON object, with messages that name the place.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <span>

#include "values.hpp"

namespace clmarshal::detail {

/// A JSON object that knows where it is. It borrows the value. A member that is null counts as absent.
class JsonObject {
public:
    JsonObject(const nlohmann::json& json, std::string where) : json_(&json), where_(std::move(where)) {
        if (!json.is_object()) fail("$0 must be a JSON object, not $1.", where_, json.type_name());
    }

    void allow_only(const std::vector<std::string>& keys) const {
        for (const auto& item : json_->items()) {
            if (item.key() == "$schema" || std::count(keys.begin(), keys.end(), item.key()) != 0) continue;
            fail("$0: unknown key $1.$2 The keys are $3.", where_, quote(item.key()),
                 suggestion(item.key(), keys), join(keys, ", "));
        }
    }

    const std::string& where() const { return where_; }

    bool has(std::string_view key) const {
        const auto found = json_->find(key);
        return found != json_->end() && !found->is_null();
    }

    const nlohmann::json& at(std::string_view key) const {
        const auto found = json_->find(key);
        if (found == json_->end()) fail("$0: \"$1\" is missing.", where_, key);
        return *found;
    }

    /// Empty if absent.
    std::span<const nlohmann::json> array(std::string_view key) const {
        if (!has(key)) return {};
        if (!at(key).is_array()) wrong(key, at(key), "an array");
        return at(key).get_ref<const nlohmann::json::array_t&>();
    }

    std::string string(std::string_view key) const {
        if (!at(key).is_string()) wrong(key, at(key), "a string");
        return at(key).get<std::string>();
    }

    bool flag(std::string_view key) const {
        if (has(key) && !at(key).is_boolean()) wrong(key, at(key), "true or false");
        return has(key) && at(key).get<bool>();
    }

    std::size_t number(std::string_view key) const { return whole(key, at(key)); }

    std::optional<std::size_t> optional_number(std::string_view key) const {
        return has(key) ? std::optional(number(key)) : std::nullopt;
    }

    /// One number, a list of them, or none.
    std::vector<std::size_t> numbers(std::string_view key) const {
        if (!has(key)) return {};
        if (!at(key).is_array()) return {number(key)};
        std::vector<std::size_t> values;
        for (const nlohmann::json& value : at(key)) values.push_back(whole(key, value));
        return values;
    }

private:
    [[noreturn]] void wrong(std::string_view key, const nlohmann::json& value,
                            std::string_view expected) const {
        const std::string actual = value.is_string()      ? "the string " + quote(value.get<std::string>())
                                   : value.is_primitive() ? value.dump()
                                                          : text("an $0", value.type_name());
        fail("$0: $1 must be $2, not $3.", where_, quote(key), expected, actual);
    }

    std::size_t whole(std::string_view key, const nlohmann::json& value) const {
        const std::optional<std::size_t> number = whole_number(value.is_number() ? value.get<double>() : -1);
        if (!number) wrong(key, value, a_whole_number);
        return *number;
    }

    const nlohmann::json* json_;
    std::string where_;
};

}  // namespace clmarshal::detail
