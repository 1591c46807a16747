#include "pairs.hpp"

#include <map>
#include <set>

namespace clmarshal::cli {

namespace {

using Form = Declaration::Form;
using util::text;

Report failure_of(const Pair& pair, const std::string& message) {
    return {.types = {pair.name},
            .failures = {{pair.name, "", message, pair.host->place(), pair.device->place()}}};
}

/// Its size matters only in a struct, and that has a comparison of its own.
Layout enumerators_only(const Declaration& declaration, const std::string& name) {
    Origin origin = *declaration.block.layout.fields.front().origin;
    origin.place = declaration.place();
    return {name,
            4,
            4,
            {{.name = "value", .format = "sint32", .origin = std::make_shared<const Origin>(origin)}},
            true};
}

/// The layout with two elements, which show the stride, of an array without a length at the end of either
/// side. The idiom `a[1]` is such an array too.
Layout with_tail(const Declaration& own, const Declaration& other) {
    Layout layout = own.block.layout;
    if (!own.tail.empty() && (other.block.layout.extent() > own.tail.back().offset || !other.tail.empty()))
        layout.fields.push_back(own.tail.back());
    Field& last = layout.fields.back();
    if (last.dimensions.empty() ||
        (last.dimensions.front().count != 0 && (other.tail.empty() || last.dimensions.front().count != 1)))
        return layout;
    last.dimensions.front().count = 2;
    layout.stride = util::round_up(layout.extent(), layout.alignment);
    return layout;
}

Report report_for(const Pair& pair) {
    const ShaderBlock& theirs = pair.device->block;
    for (const std::string& problem : {pair.host->block.problem, theirs.problem}) {
        if (!problem.empty()) return failure_of(pair, "it cannot be compared: " + problem);
    }
    Layout ours = with_tail(*pair.host, *pair.device);
    ours.name = util::device_type_name(pair.name);
    if (pair.host->form == Form::enumeration && pair.device->form == Form::enumeration) {
        Report report =
            compare(enumerators_only(*pair.host, ours.name), enumerators_only(*pair.device, ours.name),
                    {text("`$0`", pair.device->spelling)});
        report.details = report.ok() ? "" : "Give each enumerator the same value on both sides.\n";
        if (report.ok() && ours.stride != theirs.layout.stride)
            report.notes.push_back(
                {ours.name, "",
                 text("host has a size of $0, `$1` of $2, so a buffer of them would be misread.", ours.stride,
                      pair.device->spelling, theirs.layout.stride),
                 pair.host->place(), pair.device->place()});
        return report;
    }
    try {
        return pair.device->form == Form::block
                   ? check_block(ours, theirs)
                   : compare(ours, with_tail(*pair.device, *pair.host),
                             {.device_side = text("`$0`", pair.device->spelling),
                              .single = !pair.host->tail.empty() || !pair.device->tail.empty()});
    } catch (const Error& error) {
        return failure_of(pair, error.what());
    }
}

/// Typedefs of numbers, such as `uint`, are on both sides of every project, and would pass for a check.
bool worth_pairing(const Declaration& host, const Declaration& device) {
    if (host.form == Form::enumeration || device.form == Form::enumeration) return host.form == device.form;
    if (device.form == Form::variable || (host.form == Form::alias && device.form == Form::alias))
        return false;
    const auto undefined = [](const Declaration& one) { return one.block.problem.ends_with("not defined."); };
    // A kernel's own bundle of pointers often has the name of the host's class that holds the buffers.
    return !undefined(host) && !undefined(device) &&
           (host.block.problem.empty() || (device.unportable.empty() && device.block.problem.empty()));
}

std::size_t shared_names(const Declaration& host, const Declaration& device) {
    const std::vector<Field>& fields = host.block.layout.fields;
    return static_cast<std::size_t>(std::count_if(fields.begin(), fields.end(), [&](const Field& field) {
        return device.block.layout.find(field.name) != nullptr;
    }));
}

class Pairing {
public:
    Pairing(const Input& host, const CheckOptions& options) : host_(host), options_(options) {
        for (const Declaration& declaration : host.declarations) {
            for (const std::string& name : declaration.block.names) by_name_.insert({name, &declaration});
        }
    }

    void add_by_name(const Input& file) {
        for (const Declaration& device : file.declarations) {
            if (std::any_of(options_.skipped.begin(), options_.skipped.end(),
                            [&](const std::string& name) { return device.answers_to(name); }))
                continue;
            // Of several host types of one name, it is the one that has most of the device's members, or each
            // of those that tie.
            std::vector<Pair> best;
            for (const std::string& name : device.block.names) {
                for (auto [at, end] = by_name_.equal_range(name); at != end; ++at) {
                    const Declaration& host = *at->second;
                    if (!worth_pairing(host, device) ||
                        std::any_of(best.begin(), best.end(),
                                    [&](const Pair& pair) { return pair.host == &host; }))
                        continue;
                    if (!best.empty() &&
                        shared_names(host, device) > shared_names(*best.front().host, device))
                        best.clear();
                    if (best.empty() ||
                        shared_names(host, device) == shared_names(*best.front().host, device))
                        best.push_back({&host, &device, &file, name});
                }
            }
            for (const Pair& pair : best) add(pair);
        }
    }

    void add_asked(const std::string& option, const std::vector<Input>& devices) {
        const auto [ours, theirs] = pair_names(option);
        const Declaration& host = declaration_named(host_, ours);
        std::vector<std::string> contents;
        bool found = false;
        for (const Input& file : devices) {
            contents.push_back(text("$0 has $1.", file.path.string(), list_types(file)));
            for (const Declaration& device : file.declarations) {
                if (device.answers_to(theirs)) found = true, add({&host, &device, &file, ours});
            }
        }
        if (!found)
            util::fail("No device file has a type $0.\n$1", util::quote(theirs), util::join(contents, "\n"));
    }

    std::vector<Pair> pairs;

private:
    /// A header that several device files include is reported once, unless they see it differently.
    void add(Pair pair) {
        pair.report = report_for(pair);
        const std::string identity =
            text("$0 $1 $2 $3 $4", pair.host - host_.declarations.data(), pair.device->place(),
                 pair.device->name(), layout_hash(pair.device->block.layout), pair.report.text());
        if (seen_.insert(identity).second) pairs.push_back(std::move(pair));
    }

    const Input& host_;
    const CheckOptions& options_;
    std::multimap<std::string, const Declaration*> by_name_;
    std::set<std::string> seen_;
};

}  // namespace

std::array<std::string, 2> pair_names(const std::string& option) {
    const std::size_t sign = option.find('=');
    return {option.substr(0, sign), sign == std::string::npos ? "" : option.substr(sign + 1)};
}

std::vector<Pair> compare_pairs(const Input& host, const std::vector<Input>& devices,
                                const CheckOptions& options) {
    Pairing pairing(host, options);
    for (const std::string& option : options.pairs) pairing.add_asked(option, devices);
    for (const Input& file : devices) {
        if (options.pairs.empty()) pairing.add_by_name(file);
    }
    return std::move(pairing.pairs);
}

}  // namespace clmarshal::cli
