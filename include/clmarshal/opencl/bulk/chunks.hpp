// Cutting host data of any length into pieces that fit on the device.
#pragma once

#include "../device/device.hpp"

namespace clmarshal::detail {

/// Records for each turn when host data goes through the device piece by piece.
inline std::size_t chunk_records(cl_context context, std::size_t widest_stride) {
    return std::max<std::size_t>(
        1,
        std::min<std::size_t>(common_traits(context).max_allocation, std::size_t{64} << 20U) / widest_stride);
}

/// The bytes of `count` records from record `first`; the last may be short.
template <class Byte>
std::span<Byte> record_range(std::span<Byte> bytes, std::size_t stride, std::size_t first,
                             std::size_t count) {
    bytes = bytes.subspan(std::min(first * stride, bytes.size()));
    return bytes.first(std::min(count * stride, bytes.size()));
}

}  // namespace clmarshal::detail
