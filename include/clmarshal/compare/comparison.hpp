// A whole comparison: names first, then bytes, then the size.
#pragma once

#include "bytes.hpp"

namespace clmarshal::detail {

/// A shader that takes columns for rows reads the transpose, which a square matrix hides.
inline void compare_matrix_order(Compared& host, const CompareOptions& options, Findings& findings) {
    const Field& theirs = host.namesake->field();
    if (!theirs.origin || !theirs.origin->row_major) return;
    const bool square = theirs.format->components == theirs.dimensions.back().count;
    if (square && host.field().matrix) {
        findings.fail(&host, host.namesake,
                      text("host has it by columns, $0 by rows (row_major), and so reads its transpose. If "
                           "the host stores rows, declare it there as an array of them.",
                           options.device_side));
    } else {
        findings.note(&host, host.namesake, text("$0 reads it row by row (row_major).", options.device_side));
    }
}

/// compare(), for a device's side that was measured. That may have fields without names, and need not be
/// valid.
inline Report compare_measured(const Layout& host_layout, const Layout& device_layout,
                               const CompareOptions& options) {
    ComparedSide host(host_layout);
    ComparedSide device(device_layout);
    Findings findings(host, device, options);
    if (!host_layout.bare && !device_layout.bare) NamePairing::pair(host.outermost, device.outermost);
    for (Compared& one : host.all) {
        if (one.namesake == nullptr || one.moves()) continue;
        compare_namesakes(one, host, options, findings);
        compare_matrix_order(one, options, findings);
    }
    for (const bool from_host : {true, false})
        ByteComparison(host, device, from_host, options, findings).run();

    if (findings.sizes_differ())
        findings.fail(nullptr, nullptr,
                      text("host has a size of $0, $1 of $2.", host_layout.stride, options.device_side,
                           device_layout.stride));
    if (!options.shader && host_layout.alignment < device_layout.alignment) {
        findings.note(
            nullptr, nullptr,
            text(
                "host has an alignment of $0, $1 assumes $2. A buffer has that, but your own memory may not.",
                host_layout.alignment, options.device_side, device_layout.alignment));
    }
    for (const ComparedSide* side : {&host, &device}) {
        const ComparedSide& other = side == &host ? device : host;
        for (const Compared& one : side->all) {
            const auto same = [&](const Compared& twin) {
                return twin.member.offset == one.member.offset &&
                       twin.field().extent() == one.field().extent();
            };
            if (one.padding && std::none_of(other.all.begin(), other.all.end(), same))
                findings.note(nullptr, nullptr, "the two sides spell their padding differently.");
        }
    }
    return findings.finish();
}

}  // namespace clmarshal::detail
