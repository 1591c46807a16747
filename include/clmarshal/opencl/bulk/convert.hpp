// Conversion between layouts on the device: repack, quantize, interleave and de-interleave.
#pragma once

#include "../../host/defaults.hpp"
#include "../stream/stream.hpp"

namespace clmarshal {
namespace detail {
class RecordKernel;
}

/// Moves records between layouts by field name, with the same results as convert() on the host. Several
/// sources interleave, and several destinations de-interleave. Any thread may call it.
class DeviceConverter {
public:
    DeviceConverter(ContextRef context, const std::vector<Layout>& from, const std::vector<Layout>& to,
                    const Defaults& defaults = {}, const std::string& options = {});

    DeviceConverter(ContextRef context, const Layout& from, const Layout& to, const Defaults& defaults = {},
                    const std::string& options = {})
        : DeviceConverter(context, std::vector{from}, std::vector{to}, defaults, options) {}

    /// Enqueues the work and returns. All the streams have one length.
    void operator()(QueueRef queue, const DynamicStream& from, const DynamicStream& to) const;

    void operator()(QueueRef queue, const std::vector<DynamicStream>& from,
                    const std::vector<DynamicStream>& to) const;

private:
    std::shared_ptr<const detail::RecordKernel> kernel_;
    std::size_t sources_ = 0;
    std::size_t destinations_ = 0;
    std::vector<std::size_t> read_first_;  ///< the destinations that the kernel also reads
};

/// One conversion on the device. It compiles a kernel, so keep a DeviceConverter for more.
inline void convert(QueueRef queue, const DynamicStream& from, const DynamicStream& to,
                    const Defaults& defaults = {}, const std::string& options = {}) {
    DeviceConverter(detail::context_of(queue), from.layout(), to.layout(), defaults, options)(queue, from,
                                                                                              to);
}

}  // namespace clmarshal

#ifndef CLMARSHAL_COMPILED
#include "convert_impl.hpp"
#endif
