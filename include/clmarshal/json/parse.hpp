// Parsing JSON that people wrote.
#pragma once

#include <nlohmann/json.hpp>

#include "../base/error.hpp"

namespace clmarshal::detail {

/// nlohmann's own builder keeps the last of two equal keys without a word, and takes any depth, which would
/// exhaust the stack later.
class StrictJsonBuilder final : public nlohmann::json_sax<nlohmann::json> {
public:
    using Json = nlohmann::json;

    StrictJsonBuilder(Json& root, std::size_t deepest) : slot_(&root), deepest_(deepest) {}

    bool null() override { return put(nullptr); }
    bool boolean(bool value) override { return put(value); }
    bool number_integer(number_integer_t value) override { return put(value); }
    bool number_unsigned(number_unsigned_t value) override { return put(value); }
    bool number_float(number_float_t value, const string_t& /*spelling*/) override { return put(value); }
    bool string(string_t& value) override { return put(value); }
    bool binary(binary_t& value) override { return put(value); }
    bool start_object(std::size_t /*size*/) override { return open(Json::value_t::object); }
    bool start_array(std::size_t /*size*/) override { return open(Json::value_t::array); }
    bool end_object() override { return close(); }
    bool end_array() override { return close(); }

    bool key(string_t& name) override {
        const auto [entry, added] = open_.back()->get_ref<Json::object_t&>().try_emplace(name);
        if (!added) fail("The key $0 appears twice in the object at $1.", quote(name), quote(path()));
        slot_ = &entry->second;
        return true;
    }

    bool parse_error(std::size_t /*at*/, const std::string& /*token*/,
                     const Json::exception& error) override {
        const std::string_view message = error.what();
        fail("This is not valid UTF-8 JSON: $0", message.substr(message.find("] ") + 2, 200));
    }

private:
    bool put(Json value) {
        if (!open_.empty() && open_.back()->is_array()) slot_ = &open_.back()->emplace_back();
        *slot_ = std::move(value);
        return true;
    }

    bool open(Json::value_t kind) {
        if (open_.size() == deepest_) fail("The JSON nests deeper than the limit of $0.", deepest_);
        put(kind);
        open_.push_back(slot_);
        return true;
    }

    bool close() {
        open_.pop_back();
        return true;
    }

    /// "/fields/2", for the innermost open value.
    std::string path() const {
        std::string steps;
        for (std::size_t depth = 1; depth < open_.size(); ++depth) {
            for (const auto& item : open_[depth - 1]->items()) {
                if (&item.value() == open_[depth]) steps += text("/$0", item.key());
            }
        }
        return steps.empty() ? "/" : steps;
    }

    Json* slot_;
    std::vector<Json*> open_;
    std::size_t deepest_;
};

/// Takes a byte-order mark and comments.
inline nlohmann::json parse_json(std::string_view source, std::size_t deepest) {
    nlohmann::json root;
    StrictJsonBuilder builder(root, deepest);
    nlohmann::json::sax_parse(source, &builder, nlohmann::json::input_format_t::json, true, true);
    return root;
}

}  // namespace clmarshal::detail
