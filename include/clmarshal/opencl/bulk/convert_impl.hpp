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
    sources_ = from.size();
    for (std::size_t k = 0; k < to.size(); ++k) {
        if (detail::has_unions(to[k])) read_first_.push_back(k);
    }
    destinations_ = to.size();
    kernel_ = std::make_shared<const detail::RecordKernel>(
        context, detail::conversion_spec(from, to, defaults), options);
}

CLMARSHAL_FUNCTION void DeviceConverter::operator()(QueueRef queue, const DynamicStream& from,
                                                    const DynamicStream& to) const {
    if (!read_first_.empty()) return (*this)(queue, std::vector{from}, std::vector{to});
    kernel_->enqueue(queue, std::array{&from}, std::array{&to});
}

CLMARSHAL_FUNCTION void DeviceConverter::operator()(QueueRef queue, const std::vector<DynamicStream>& from,
                                                    const std::vector<DynamicStream>& to) const {
    if (from.size() != sources_ || to.size() != destinations_)
        detail::fail("$0 input and $1 output streams are needed, but $2 and $3 are given.", sources_,
                     destinations_, from.size(), to.size());
    std::vector<const DynamicStream*> streams;
    for (const DynamicStream& stream : from) streams.push_back(&stream);
    for (const std::size_t k : read_first_) streams.push_back(&to[k]);
    for (const DynamicStream& stream : to) streams.push_back(&stream);
    kernel_->enqueue(queue, std::span(streams).first(streams.size() - to.size()),
                     std::span(streams).last(to.size()));
}

}  // namespace clmarshal
