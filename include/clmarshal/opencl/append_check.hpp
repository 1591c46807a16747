// Refusing a counter that would let a kernel append past the end of a stream. On the device an append knows
// only its counter's capacity.
#pragma once

#include "counter.hpp"
#include "program_info.hpp"
#include "source_scan.hpp"

namespace clmarshal::detail {

/// Collects a kernel's counters and writable streams, which must outlive it.
class AppendCheck {
public:
    void add(const Counter& counter, const std::optional<Parameter>& parameter) {
        counters_.push_back({&counter, parameter ? parameter->name : "?"});
    }
    void add(const DynamicStream& stream, const std::optional<Parameter>& parameter) {
        if (!parameter || parameter->writable)
            streams_.push_back({&stream, parameter ? parameter->name : "?"});
    }
    void add_raw_buffer() { raw_buffers_ = true; }

    void run(cl_kernel kernel) const {
        for (const Named<Counter>& counter : counters_) {
            const auto own = std::find_if(streams_.begin(), streams_.end(), [&](const auto& stream) {
                return counter.value->serves(*stream.value);
            });
            for (const Named<DynamicStream>& stream : streams_) {
                if (stream.value->size() >= counter.value->capacity()) continue;
                // Without its own stream or a raw buffer, the counter can only be meant for another.
                const bool stray = own == streams_.end() && !raw_buffers_;
                if (!stray && !appends(kernel, counter, stream, own != streams_.end() ? own->value : nullptr))
                    continue;
                fail(
                    "Kernel $0 is given a counter for $1 records, but writes to a stream of $2. Make the "
                    "counter from the stream that it fills.",
                    kernel_name(kernel), counter.value->capacity(), stream.value->size());
            }
        }
    }

private:
    template <class T>
    struct Named {
        const T* value;
        std::string name;  ///< the kernel parameter's
    };

    /// Whether the source leaves no doubt that the counter is used on `stream`. `own` is the counter's
    /// stream, if that is an argument.
    bool appends(cl_kernel kernel, const Named<Counter>& counter, const Named<DynamicStream>& stream,
                 const DynamicStream* own) const {
        const std::string name = kernel_name(kernel);
        const std::string source = users_source(kernel);
        bool to_stream = false;
        bool elsewhere = false;
        for (const AppendCall& call : append_calls(source)) {
            if (call.function == name && call.counter == counter.name)
                (call.stream == stream.name ? to_stream : elsewhere) = true;
        }
        if (to_stream || elsewhere) return !elsewhere;

        // The call is in a helper or a macro, so only the records' types can tell.
        const auto has = [&](const std::string& words) { return source.find(words) != std::string::npos; };
        const auto serves_it = [&](const Named<Counter>& other) {
            return other.value->serves(*stream.value);
        };
        return own != nullptr && has(stream.value->layout().name + "_append") &&
               !has(own->layout().name + "_append") && !has("include") && !has("##") &&
               std::none_of(counters_.begin(), counters_.end(), serves_it);
    }

    std::vector<Named<Counter>> counters_;
    std::vector<Named<DynamicStream>> streams_;
    bool raw_buffers_ = false;
};

}  // namespace clmarshal::detail
