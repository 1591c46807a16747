// The shape of a bulk kernel. A GPU wants tiles staged in local memory; a CPU wants long plain loops.
#pragma once

#include "../opencl/self_test.hpp"

namespace clmarshal::detail {

struct Shape {
    std::size_t group = 1;       ///< work-items in a group
    std::size_t bundle = 1;      ///< records for each work-item
    std::size_t tile_quads = 0;  ///< 16-byte units of local memory; 0 when not staged

    std::size_t group_records() const { return group * bundle; }
    /// Tiles and uniforms are decoded in private memory.
    Coverage coverage(bool uniforms) const {
        return uniforms || tile_quads != 0 ? Coverage::everything : Coverage::global_memory;
    }
    std::string defines() const {
        return text("#define CM_GROUP $0\n#define CM_BUNDLE $1\n#define CM_TILE_SIZE $2\n", group, bundle,
                    tile_quads);
    }
};

/// For a kernel that works in global memory. On a CPU each work-item walks about `run_bytes` of records.
inline Shape direct_shape(const DeviceTraits& traits, std::size_t record_bytes, std::size_t run_bytes) {
    // llvmpipe runs work-items side by side as a GPU does, and silently ends their loops after 65,535 turns.
    if (traits.name.starts_with("llvmpipe")) return {64, 1, 0};
    if (traits.gpu && prefers_staging(traits)) return {std::min<std::size_t>(64, traits.max_group), 1, 0};
    return {1, std::clamp<std::size_t>(std::bit_floor(run_bytes / record_bytes), 1, 16384), 0};
}

/// The largest group whose tile leaves room for several groups on a compute unit, or 0 if none does.
inline std::size_t staged_group(const DeviceTraits& traits, std::size_t item_bytes) {
    if (!prefers_staging(traits) || item_bytes > longest_staged_record) return 0;
    std::size_t group = std::min<std::size_t>(256, std::bit_floor(traits.max_group));
    while (group >= 32 && group * item_bytes > std::min<std::size_t>(traits.local_memory / 2, 16384))
        group /= 2;
    return group >= 32 ? group : 0;
}

}  // namespace clmarshal::detail
