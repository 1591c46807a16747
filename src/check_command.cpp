// `check`: reading both sides, and printing what their pairs show.
#include <iostream>
#include <nlohmann/json.hpp>
#include <set>

#include "files.hpp"
#include "pairs.hpp"

namespace clmarshal::cli {

namespace {

using util::text;

struct Outcome {
    std::vector<Pair> pairs;
    std::vector<std::string> unpaired;  ///< the device files' own structs and blocks
    std::vector<std::string> remarks;

    std::size_t mismatches() const {
        return static_cast<std::size_t>(
            std::count_if(pairs.begin(), pairs.end(), [](const Pair& pair) { return !pair.report.ok(); }));
    }
};

const char* verdict_of(const Pair& pair) { return pair.report.ok() ? "ok" : "mismatch"; }
std::string device_label(const Pair& pair) {
    return pair.device->spelling.empty() ? pair.device->block.description : pair.device->spelling;
}

std::vector<std::string> unpaired_types(const std::vector<Input>& devices, const std::vector<Pair>& pairs) {
    std::set<std::string> known;
    for (const Pair& pair : pairs) known.insert(pair.device->name());
    std::vector<std::string> names;
    for (const Input& file : devices) {
        for (const Declaration& one : file.declarations) {
            const bool counts = one.form == Declaration::Form::structure ||
                                (one.form == Declaration::Form::block && !one.name().ends_with(']'));
            if (counts && known.insert(one.name()).second) names.push_back(one.name());
        }
    }
    return names;
}

[[noreturn]] void refuse_without_pairs(const Input& host, const std::vector<Input>& devices) {
    std::string contents = text("$0 has $1.\n", host.path.string(), list_types(host));
    for (const Input& file : devices) contents += text("$0 has $1.\n", file.path.string(), list_types(file));
    util::fail(
        "No struct has one name on both sides, so nothing was checked.\n$0Name each pair with --pair "
        "HOST_TYPE=DEVICE_TYPE.",
        contents);
}

void print_text(const Outcome& outcome) {
    std::set<std::string> devices;
    for (const Pair& pair : outcome.pairs) {
        std::cout << text("$0: $1 ($2) and $3 ($4)\n", verdict_of(pair), pair.name, pair.host->place(),
                          device_label(pair), pair.device->place());
        std::string findings = pair.report.text();
        if (pair.report.ok())
            findings.resize(findings.rfind('\n', findings.size() - 2) +
                            1);  // its last line is the verdict again
        std::cout << findings << (findings.empty() ? "" : "\n");
        if (!pair.confirmed_on.empty()) devices.insert(pair.confirmed_on);
    }
    constexpr std::size_t most_listed = 20;
    const std::size_t listed = std::min(outcome.unpaired.size(), most_listed);
    if (listed != 0)
        std::cout << text("Not paired: $0$1.\n",
                          util::join({outcome.unpaired.begin(),
                                      outcome.unpaired.begin() + static_cast<std::ptrdiff_t>(listed)},
                                     ", "),
                          listed < outcome.unpaired.size() ? " and more" : "");
    for (const std::string& remark : outcome.remarks) std::cout << remark << '\n';
    std::cout << text("$0 of $1 agree$2.\n", outcome.pairs.size() - outcome.mismatches(),
                      outcome.pairs.size(),
                      devices.empty() ? "" : ", as measured on " + util::quote(*devices.begin()));
}

void print_json(const nlohmann::ordered_json& json) {
    std::cout << json.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace) << '\n';
}

nlohmann::ordered_json json_of(const Outcome& outcome) {
    using Json = nlohmann::ordered_json;
    const auto findings = [](const std::vector<Failure>& list) {
        Json out = Json::array();
        for (const Failure& one : list)
            out.push_back({{"field", one.field},
                           {"message", one.message},
                           {"host_place", one.host_place},
                           {"device_place", one.device_place}});
        return out;
    };
    Json pairs = Json::array();
    for (const Pair& pair : outcome.pairs) {
        pairs.push_back({{"host", pair.name},
                         {"device", pair.device->name()},
                         {"ok", pair.report.ok()},
                         {"host_place", pair.host->place()},
                         {"device_place", pair.device->place()},
                         {"confirmed_on", pair.confirmed_on.empty() ? Json() : Json(pair.confirmed_on)},
                         {"failures", findings(pair.report.failures)},
                         {"notes", findings(pair.report.notes)},
                         {"details", pair.report.details}});
    }
    return {{"ok", outcome.mismatches() == 0},
            {"pairs", pairs},
            {"unpaired", outcome.unpaired},
            {"remarks", outcome.remarks}};
}

int check(const CheckOptions& options) {
    std::vector<std::string> host_names;
    std::vector<std::string> device_names;
    for (const std::string& pair : options.pairs) {
        host_names.push_back(pair_names(pair)[0]);
        device_names.push_back(pair_names(pair)[1]);
    }
    std::vector<Input> inputs;
    for (const std::filesystem::path& path : options.devices) {
        for (const Declaration& declaration :
             inputs.emplace_back(read_input(path, Side::device, options.sources, device_names))
                 .declarations) {
            if (options.pairs.empty())
                host_names.insert(host_names.end(), declaration.block.names.begin(),
                                  declaration.block.names.end());
        }
    }
    const Input host = read_input(options.host, Side::host, options.sources, host_names);
    if (host.language == Language::spirv)
        util::fail("$0 is SPIR-V. The host's file comes first.", options.host.string());

    Outcome outcome{compare_pairs(host, inputs, options), {}, {}};
    if (std::all_of(outcome.pairs.begin(), outcome.pairs.end(), [&](const Pair& pair) {
            return pair.device->form == Declaration::Form::enumeration && pair.report.ok() &&
                   options.pairs.empty();
        }))
        refuse_without_pairs(host, inputs);
    if (options.pairs.empty()) outcome.unpaired = unpaired_types(inputs, outcome.pairs);
    outcome.remarks = confirm_on_device(outcome.pairs, options);
    options.json ? print_json(json_of(outcome)) : print_text(outcome);
    if (outcome.mismatches() != 0) return 1;
    if (options.stamp.empty()) return 0;

    inputs.push_back(host);
    for (const Input& input : inputs) {
        for (const std::string& file : input.files) require_different(file, options.stamp);
    }
    write_depfile(options.sources, options.stamp, inputs);
    write_text(options.stamp, "ok\n");
    return 0;
}

}  // namespace

int run_check(const CheckOptions& options) {
    try {
        return check(options);
    } catch (const Error& error) {
        if (options.json)
            print_json({{"ok", false}, {"pairs", nlohmann::ordered_json::array()}, {"error", error.what()}});
        throw;
    }
}

}  // namespace clmarshal::cli
