// Comparing two members of one name: their places, their arrays and their enumerators.
#pragma once

#include "findings.hpp"

namespace clmarshal::detail {

inline void compare_enumerators(Compared& host, Compared& device, const CompareOptions& options,
                                Findings& findings) {
    const Origin* ours = host.field().origin.get();
    const Origin* theirs = device.field().origin.get();
    if (ours == nullptr || theirs == nullptr || ours->enumerators.empty() || theirs->enumerators.empty())
        return;
    std::map<std::string, std::int64_t> their_values;
    for (const Enumerator& one : theirs->enumerators) their_values[one.name] = one.value;
    std::vector<std::string> differences;
    std::size_t common = 0;
    for (const Enumerator& one : ours->enumerators) {
        auto found = their_values.find(one.name);
        // OpenCL C has no scoped enums, so `Kind::box` is often KIND_BOX there.
        if (found == their_values.end())
            found = std::find_if(their_values.begin(), their_values.end(), [&](const auto& other) {
                return plain_name(other.first) == plain_name(one.name) ||
                       plain_name(other.first) == plain_name(ours->enum_name + one.name);
            });
        if (found == their_values.end()) continue;
        ++common;
        if (found->second != one.value)
            differences.push_back(
                text("`$0` as $1, $2 as $3", one.name, one.value, options.device_side, found->second));
    }
    if (!differences.empty())
        findings.fail(&host, &device, text("host has $0.", join(differences, "; ")));
    else if (common != std::max(ours->enumerators.size(), their_values.size()))
        findings.note(&host, &device, "some enumerators are on one side only.");
}

/// Its outermost array; a vector counts as one.
inline std::optional<Dimension> outer_array(const Field& field) {
    if (!field.dimensions.empty()) return field.dimensions.front();
    if (!field.format || field.format->components == 1 || !field.format->plain()) return std::nullopt;
    return Dimension{field.format->components, field.format->alignment};
}

inline void compare_arrays(Compared& host, Compared& device, const CompareOptions& options,
                           Findings& findings) {
    const Field& ours = host.field();
    const Field& theirs = device.field();
    const std::optional<Dimension> a = outer_array(ours);
    const std::optional<Dimension> b = outer_array(theirs);
    if (!a || !b || *a == *b || (ours.dimensions.empty() && theirs.dimensions.empty())) return;
    const auto element_bytes = [](const Field& field, Dimension outer) {
        return field.dimensions.empty() ? outer.stride : field.extent() - (outer.count - 1) * outer.stride;
    };
    bool differ = false;
    if (a->stride == b->stride) {
        // A vector may run on into the next member, and a block need not read a whole array.
        differ = !ours.dimensions.empty() && !theirs.dimensions.empty() &&
                 !(options.single && a->count > b->count) && a->stride > 8;
    } else if ((a->count > 1 && b->count > 1) || (ours.record && theirs.record)) {
        // The same numbers may be grouped in another way, as a float[16] for a matrix. Their bytes then tell.
        const bool regrouped =
            std::max(a->stride, b->stride) % std::max<std::size_t>(std::min(a->stride, b->stride), 1) == 0 &&
            a->count != b->count;
        differ =
            !regrouped && (element_bytes(ours, *a) == element_bytes(theirs, *b) || !ours.dimensions.empty());
    }
    if (!differ) return;
    findings.fail(&host, &device,
                  text("host has $0 elements, $1 bytes apart, $2 has $3 elements, $4 bytes apart.", a->count,
                       a->stride, options.device_side, b->count, b->stride));
    // A struct's own members can still show why.
    host.displaced_elements = device.displaced_elements = true;
}

inline void compare_namesakes(Compared& host, const ComparedSide& all_host, const CompareOptions& options,
                              Findings& findings) {
    Compared& device = *host.namesake;
    if (host.first_bit() != device.first_bit()) {
        std::string swapped;
        for (const Compared& other : all_host.all) {
            if (other.namesake != nullptr && other.first_bit() == device.first_bit() &&
                other.namesake->first_bit() == host.first_bit() && swapped.empty())
                swapped = ": it is swapped with " + other.member.path();
        }
        host.displaced = device.displaced = true;
        return findings.fail(&host, &device,
                             text("host has it at byte $0, $1 at byte $2$3.", Findings::position(host),
                                  options.device_side, Findings::position(device), swapped));
    }
    compare_arrays(host, device, options, findings);
    compare_enumerators(host, device, options, findings);
}

}  // namespace clmarshal::detail
