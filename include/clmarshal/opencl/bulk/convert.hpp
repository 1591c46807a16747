// Conversion between layouts on the device: repack, quantize, interleave and de-interleave.
#pragma once

#include "conversion_code.hpp"

namespace clmarshal {

/// Moves records between layouts by field name, with the same results as convert() on the host. Several
/// sources interleave, and several destinations de-interleave. Any thread may call it.
class DeviceConverter {
public:
    DeviceConverter(ContextRef context, const std::vector<Layout>& from, const std::vector<Layout>& to,
                    const Defaults& defaults = {}, const std::string& options = {}) {
        for (const auto* side : {&from, &to}) {
            for (const Layout& layout : *side) {
                validate(layout);
                detail::require_holdable(layout);
            }
        }
        kernel_ = std::make_shared<const detail::RecordKernel>(
            context, detail::conversion_spec(from, to, defaults), options);
    }

    DeviceConverter(ContextRef context, const Layout& from, const Layout& to, const Defaults& defaults = {},
                    const std::string& options = {})
        : DeviceConverter(context, std::vector{from}, std::vector{to}, defaults, options) {}

    /// Enqueues the work and returns. All the streams have one length.
    void operator()(QueueRef queue, const DynamicStream& from, const DynamicStream& to) const {
        kernel_->enqueue(queue, std::array{&from}, std::array{&to});
    }

    void operator()(QueueRef queue, const std::vector<DynamicStream>& from,
                    const std::vector<DynamicStream>& to) const {
        std::vector<const DynamicStream*> streams;
        for (const auto* side : {&from, &to}) {
            for (const DynamicStream& stream : *side) streams.push_back(&stream);
        }
        kernel_->enqueue(queue, std::span(streams).first(from.size()),
                         std::span(streams).subspan(from.size()));
    }

private:
    std::shared_ptr<const detail::RecordKernel> kernel_;
};

/// One conversion on the device. It compiles a kernel, so keep a DeviceConverter for more.
inline void convert(QueueRef queue, const DynamicStream& from, const DynamicStream& to,
                    const Defaults& defaults = {}, const std::string& options = {}) {
    DeviceConverter(detail::context_of(queue), from.layout(), to.layout(), defaults, options)(queue, from,
                                                                                              to);
}

}  // namespace clmarshal
