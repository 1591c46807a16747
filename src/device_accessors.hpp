// A scene's accessors as streams over its buffers, which reach the device as they lie in the file.
#pragma once

#include <clmarshal/clmarshal.hpp>

#include "gltf/accessor.hpp"

namespace clmarshal::cli {

class DeviceAccessors {
public:
    DeviceAccessors(cl::CommandQueue queue, const gltf::Buffers& buffers);

    DynamicStream stream(const gltf::Accessor& accessor);

private:
    /// Accessors that lie in one buffer, with one layout and in step, are slices of one stream.
    struct Kind {
        std::size_t buffer;
        const FormatInfo* format;
        std::size_t stride;
        std::size_t alignment;
        std::size_t first_byte;                         ///< under the stride
        auto operator<=>(const Kind&) const = default;  // NOLINT(modernize-use-nullptr): there is no 0 here
    };

    Stream<std::byte> bytes(const gltf::Range& range);
    DynamicStream patched(const gltf::Accessor& accessor);

    cl::CommandQueue queue_;
    const gltf::Buffers& buffers_;
    bool gpu_;
    std::map<std::size_t, Stream<std::byte>> uploaded_;
    std::map<Kind, DynamicStream> in_place_;
    std::map<const gltf::Accessor*, DynamicStream> patched_;
    cl::Kernel put_sparse_;
};

}  // namespace clmarshal::cli
