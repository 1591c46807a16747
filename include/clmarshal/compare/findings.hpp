// Writing down what a comparison finds: failures, notes, the fix and the table.
#pragma once

#include "../check/report.hpp"
#include "names.hpp"
#include "options.hpp"

namespace clmarshal::detail {

class Findings {
public:
    Findings(const ComparedSide& host, const ComparedSide& device, const CompareOptions& options)
        : host_(host), device_(device), options_(options), report_{.types = {host.layout.name}} {}

    /// Either member may be null. A member fails only once.
    void fail(Compared* host, Compared* device, std::string message) {
        if (host != nullptr ? host->failed : device != nullptr && device->failed) return;
        for (Compared* one : {host, device}) {
            if (one != nullptr) one->failed = true;
        }
        report_.failures.push_back(finding(host, device, std::move(message)));
    }

    void note(const Compared* host, const Compared* device, std::string message) {
        Note added = finding(host, device, std::move(message));
        const auto same = [&](const Note& earlier) {
            return earlier.field == added.field && (!added.field.empty() || earlier.message == added.message);
        };
        if (std::none_of(report_.notes.begin(), report_.notes.end(), same))
            report_.notes.push_back(std::move(added));
    }

    bool sizes_differ() const { return !options_.single && host_.layout.stride != device_.layout.stride; }

    Report finish() {
        if (report_.ok()) return report_;
        report_.notes.clear();  // beside a mismatch, other names are more likely its symptoms
        report_.details = advice() + table();
        return report_;
    }

    /// "12", or for a bit-field "12 (bit 3)".
    static std::string position(const Compared& one) {
        return one.first_bit() % 8 == 0 ? text("$0", one.member.offset)
                                        : text("$0 (bit $1)", one.member.offset, one.first_bit() % 8);
    }

    /// Its path, or what it is if it has no name.
    static std::string label(const Compared& one) {
        return one.field().name.empty() ? text("($0)", one.format() ? describe_leaf(one.member) : "struct")
                                        : one.member.path();
    }

private:
    static std::string place(const Compared* one, const Layout& layout) {
        for (; one != nullptr; one = one->parent) {
            if (one->field().origin && !one->field().origin->place.empty()) return one->field().origin->place;
        }
        return layout.origin ? layout.origin->place : "";
    }

    Failure finding(const Compared* host, const Compared* device, std::string message) const {
        const Compared* named = host != nullptr ? host : device;
        const bool nameless =
            named == nullptr || named->field().name.empty() || (named == host && host_.layout.bare);
        return {host_.layout.name, nameless ? "" : named->member.path(), std::move(message),
                place(host, host_.layout), place(device, device_.layout)};
    }

    /// Whether the device's member is a 3-vector for whose fourth component the host has no room.
    bool is_tight_on_host(const Compared& theirs) const {
        if (!theirs.format() || theirs.format()->components != 3 || theirs.namesake == nullptr) return false;
        const std::size_t end = theirs.namesake->member.offset + theirs.format()->size;
        const std::vector<Dimension>& arrays = theirs.namesake->field().dimensions;
        return end == host_.layout.stride ||
               (!arrays.empty() && arrays.back().stride == theirs.format()->size) ||
               std::any_of(host_.all.begin(), host_.all.end(),
                           [&](const Compared& one) { return one.member.offset == end && one.displaced; });
    }

    /// For the first member that went wrong, since the others often follow from it.
    std::string advice() const {
        const auto first =
            std::find_if(host_.all.begin(), host_.all.end(), [](const Compared& one) { return one.failed; });
        std::string cause;
        if (!options_.shader && std::any_of(device_.all.begin(), device_.all.end(),
                                            [&](const Compared& one) { return is_tight_on_host(one); }))
            cause =
                "A 3-vector takes the room of a 4-vector in OpenCL C, packed or not: float3 takes 16 "
                "bytes.\n";
        if (first == host_.all.end() || first->namesake == nullptr) {
            const bool only_size =
                report_.failures.size() == 1 && sizes_differ() && host_.layout.stride < device_.layout.stride;
            return cause + (only_size ? text("Pad the host's struct to $0 bytes.\n", device_.layout.stride)
                                      : "Declare the same members on both sides.\n");
        }
        const Compared& theirs = *first->namesake;
        if (first->displaced) return cause + advice_for_move(*first, theirs);
        if (options_.shader && theirs.format() == Format("uint32") && first->format() &&
            first->format()->scalar != Scalar::f32)
            return text("Declare `$0` as uint32_t on the host. A shader's bool is one too.\n", label(*first));
        if (options_.shader && !theirs.field().dimensions.empty() &&
            first->field().extent() < theirs.field().extent() &&
            theirs.field().dimensions.back().stride > theirs.field().element_extent() &&
            (first->field().dimensions.empty() ||
             first->field().dimensions.back().stride != theirs.field().dimensions.back().stride))
            return text(
                "The block pads each element of `$0` to $1 bytes. Pad the host's likewise, or declare the "
                "block layout(scalar).\n",
                label(*first), theirs.field().dimensions.back().stride);
        return cause + text("Declare `$0` alike on both sides.\n", label(*first));
    }

    std::string advice_for_move(const Compared& ours, const Compared& theirs) const {
        const bool one_sided = std::any_of(device_.all.begin(), device_.all.end(), [](const Compared& one) {
            return one.failed && one.namesake == nullptr;
        });
        const bool reordered = std::any_of(host_.all.begin(), host_.all.end(), [](const Compared& one) {
            return one.displaced && one.namesake->first_bit() < one.first_bit();
        });
        for (std::size_t alignment = 2; alignment <= 128 && !one_sided && !reordered; alignment *= 2) {
            if (round_up(ours.member.offset, alignment) == theirs.member.offset &&
                theirs.member.offset % (2 * alignment) != 0)
                return text("To move the host's `$0` to byte $1, declare it alignas($2).\n", label(ours),
                            theirs.member.offset, std::min<std::size_t>(alignment, 16));
        }
        return text("Declare the members up to `$0` in one order, with one size each, on both sides.\n",
                    label(ours));
    }

    std::string table() const {
        constexpr std::size_t most_rows = 40;
        Table rows{{"field", "host", "device"}};
        for (const Compared& one : host_.all) {
            // A struct stands for its members where it has moved, or where the device has a vector.
            const auto stands_whole = [](const Compared& part) {
                return part.displaced || (part.namesake != nullptr && part.namesake->children.empty());
            };
            bool hidden = !one.children.empty() && !stands_whole(one);
            for (const Compared* outer = one.parent; outer != nullptr; outer = outer->parent)
                hidden = hidden || stands_whole(*outer);
            if (!one.failed && (hidden || host_.all.size() > most_rows)) continue;
            rows.push_back({label(one), position(one),
                            one.namesake != nullptr ? position(*one.namesake)
                            : one.shared            ? position(one)
                                                    : "none",
                            one.failed ? "<" : ""});
        }
        for (const Compared& one : device_.all) {
            if (one.failed && one.namesake == nullptr && !one.shared)
                rows.push_back({label(one), "none", position(one), "<"});
        }
        rows.push_back({"(size)", text("$0", host_.layout.stride), text("$0", device_.layout.stride),
                        sizes_differ() ? "<" : ""});
        return print_table(rows);
    }

    const ComparedSide& host_;
    const ComparedSide& device_;
    const CompareOptions& options_;
    Report report_;
};

}  // namespace clmarshal::detail
