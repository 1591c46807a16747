// `devices` and `selftest`.
#include <clmarshal/clmarshal.hpp>
#include <iostream>
#include <nlohmann/json.hpp>

#include "commands.hpp"

namespace clmarshal::cli {
namespace {

using util::text;
using Json = nlohmann::ordered_json;

Json describe(const DeviceTraits& traits) {
    return {{"name", traits.name},
            {"platform", traits.platform},
            {"driver", traits.driver},
            {"gpu", traits.gpu},
            {"little_endian", traits.little_endian},
            {"address_bits", traits.address_bits},
            {"fp64", traits.fp64},
            {"gl_sharing", traits.gl_sharing},
            {"base_alignment", traits.base_alignment},
            {"max_constant_buffer", traits.max_constant_buffer},
            {"max_allocation", traits.max_allocation}};
}

void print_traits(const DeviceTraits& traits, std::string_view mark) {
    std::cout << text(
        "$0$1\n  $2, $3\n  $4, $5-endian, $6-bit addresses, $7 fp64\n"
        "  buffers aligned to $8 bytes, $9 bytes of constant memory\n",
        traits.name, mark, traits.platform, traits.driver, traits.gpu ? "GPU" : "not a GPU",
        traits.little_endian ? "little" : "big", traits.address_bits, traits.fp64 ? "has" : "no",
        traits.base_alignment, traits.max_constant_buffer);
}

struct Vertex {
    vec3 position;
    vec3 normal;
    float materialIndex;
};

/// One row of the table: a layout, and the formats that it stands for.
struct Case {
    Layout layout;
    std::vector<std::string> formats;
};

/// Every format, a family to a record, and two records that test packing.
std::vector<Case> standard_cases() {
    const Layout part =
        LayoutBuilder("Part").alignment(1).field("tag", "uint8").field("weight", "float16").build();
    std::vector<Case> cases{{layout_of<Vertex>(), {}},
                            {LayoutBuilder("Packed")
                                 .alignment(1)
                                 .field("flag", "bool8")
                                 .field("value", "float32")
                                 .field("id", "sint64")
                                 .field("parts", part)
                                 .array(2)
                                 .field("bytes", "uint8")
                                 .array(19)
                                 .stride(41)
                                 .build(),
                             {}}};
    std::map<std::string, std::vector<Format>> families;
    std::string current;
    for (const Format format : all_formats()) {
        // A family's formats follow each other, from the one with a single component on.
        if (!format->plain() || format->components == 1)
            current = format->plain() ? element_layout(format).name : "packed";
        families[format->encoding == Encoding::octahedral ? element_layout(format).name : current].push_back(
            format);
    }
    for (const auto& [family, formats] : families) {
        LayoutBuilder builder(family + "_formats");
        std::vector<std::string> names;
        for (const Format format : formats) {
            builder.field(element_layout(format).name, format);
            names.push_back(format->name);
        }
        cases.push_back({builder.build(), names});
    }
    return cases;
}

/// Doubles are optional, so a device without them fails only a layout that the user asked for.
Json test_device(const cl::Device& device, const std::vector<Case>& cases, const SelftestOptions& options) {
    const DeviceTraits traits = device_traits(device);
    const auto needs_fp64 = [](const Field& field) {
        return field.format &&
               (field.format->scalar == Scalar::f64 || field.format->encoding == Encoding::fscaled);
    };
    const auto skipped = [&](const Layout& layout) {
        return options.layouts.empty() && !traits.fp64 && std::ranges::any_of(layout.fields, needs_fp64);
    };
    std::vector<Layout> layouts;
    for (const Case& one : cases) {
        if (!skipped(one.layout)) layouts.push_back(one.layout);
    }
    const Report report = full_self_test(cl::Context(device), device, layouts, options.build_options);
    Json result = describe(traits);
    result["ok"] = report.ok();
    for (const Case& one : cases) {
        Json failures = Json::array();
        for (const Failure& failure : report.failures) {
            if (failure.type == one.layout.name)
                failures.push_back({{"field", failure.field}, {"message", failure.message}});
        }
        result["layouts"].push_back({{"name", one.layout.name},
                                     {"stride", one.layout.stride},
                                     {"formats", one.formats},
                                     {"result", skipped(one.layout) ? "no fp64"
                                                : failures.empty()  ? "ok"
                                                                    : "FAILED"},
                                     {"failures", failures}});
    }
    result["report"] = report.ok() ? "" : report.text();
    return result;
}

void print_results(const Json& result) {
    util::Table table{{"layout", "result", "stride", "formats"}};
    for (const Json& row : result["layouts"]) {
        table.push_back({row["name"].get<std::string>(), row["result"].get<std::string>(),
                         row["stride"].dump(),
                         row["formats"].empty() ? "" : text("$0", row["formats"].size())});
    }
    std::cout << '\n'
              << util::print_table(table, 2) << result["report"].get<std::string>()
              << (result["ok"].get<bool>() ? "\nPassed.\n\n" : "\nFAILED.\n\n");
}

}  // namespace

int run_devices(bool json) {
    const cl::Device chosen = default_device();
    Json list = Json::array();
    for (const cl::Device& device : find_devices()) {
        const DeviceTraits traits = device_traits(device);
        list.push_back(describe(traits));
        list.back()["default"] = device() == chosen();
        if (!json) print_traits(traits, device() == chosen() ? " (default)" : "");
    }
    if (json) std::cout << list.dump(2) << '\n';
    return 0;
}

int run_selftest(const SelftestOptions& options) {
    std::vector<Case> cases = options.layouts.empty() ? standard_cases() : std::vector<Case>();
    for (const Layout& layout : read_layouts(options.layouts)) cases.push_back({layout, {}});
    Json results{{"ok", true}, {"devices", Json::array()}};
    for (const cl::Device& device : find_devices(options.device)) {
        if (!options.json) print_traits(device_traits(device), "");
        std::cout.flush();
        const Json result = test_device(device, cases, options);
        if (!options.json) print_results(result);
        if (result["ok"] == false) results["ok"] = false;
        results["devices"].push_back(result);
    }
    if (options.json) std::cout << results.dump(2, ' ', false, Json::error_handler_t::replace) << '\n';
    return results["ok"] == true ? 0 : 1;
}

}  // namespace clmarshal::cli
