// Parsing JSON that people wrote.
#pragma once

#include <nlohmann/json.hpp>
#include <set>

#include "../base/error.hpp"

namespace clmarshal::detail {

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

}  // namespace clmarshal::detail
