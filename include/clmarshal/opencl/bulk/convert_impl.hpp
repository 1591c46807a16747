// A conversion's code in a RecordKernel.
#pragma once

#include "conversion_code.hpp"
#include "convert.hpp"

namespace clmarshal {

CLMARSHAL_FUNCTION DeviceConverter::DeviceConverter(ContextRef context, const std::vector<Layout>& from,
                                                    const std::vector<Layout>& to, const Defaults& defaults,
                                                    const std::string& options) {
    for (const auto* side : {&from, &to}) {
        for (const Layout& layout : *side) {
            validate(layout);
            detail::require_holdable(layout);
        }
    }
    kernel_ = std::make_shared<const detail::RecordKernel>(
        context, detail::conversion_spec(from, to, defaults), options);
}

CLMARSHAL_FUNCTION void DeviceConverter::operator()(QueueRef queue, const DynamicStream& from,
                                                    const DynamicStream& to) const {
    kernel_->enqueue(queue, std::array{&from}, std::array{&to});
}

CLMARSHAL_FUNCTION void DeviceConverter::operator()(QueueRef queue, const std::vector<DynamicStream>& from,
                                                    const std::vector<DynamicStream>& to) const {
    std::vector<const DynamicStream*> streams;
    for (const auto* side : {&from, &to}) {
        for (const DynamicStream& stream : *side) streams.push_back(&stream);
    }
    kernel_->enqueue(queue, std::span(streams).first(from.size()), std::span(streams).subspan(from.size()));
}

}  // namespace clmarshal
