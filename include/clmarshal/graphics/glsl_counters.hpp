// Counters as GL's `uniform atomic_uint`. Vulkan has none: use glsl_source() there.
#pragma once

#include "../base/writer.hpp"
#include "../targets/glsl/accessors.hpp"

namespace clmarshal {

/// One record of counters in an atomic counter buffer.
struct CounterBlock {
    Layout layout;
    std::string name = "counters";  ///< leads the names: `counters_hits`, for atomicCounterIncrement()
    std::optional<unsigned> binding{};
    std::size_t offset = 0;  ///< of the record, in bytes from the start of the bound range
};

/// The defaults are the least that GL guarantees a compute shader. gl::counter_limits() asks the driver.
struct CounterLimits {
    std::size_t bindings = 1;
    std::size_t buffer_bytes = 32;
    std::size_t counters = 8;
    std::size_t buffers = 1;  ///< bindings that one shader may use
};

namespace detail {

/// One declaration: a counter, or a tight array of them.
struct CounterRange {
    std::string path;
    std::string name;
    std::size_t offset = 0;
    std::size_t count = 1;
    bool array = false;
};

inline std::vector<CounterRange> counter_ranges(const CounterBlock& block) {
    validate(block.layout);
    check_glsl_prefix(block.name, "The counter block's name");
    std::vector<CounterRange> ranges;
    const GlslTarget target;
    NameScope scope(target);
    for (const Member& leaf : leaves(block.layout)) {
        const std::string path = text("$0.$1", block.name, leaf.path());
        if (!leaf.field().is_counter())
            fail("$0 is $1, but an atomic counter buffer holds only cm::atomic_u32.", path,
                 leaf.format()->name);
        if (!block.binding)
            fail("$0 has no binding, and GLSL requires one. Set CounterBlock::binding.", path);
        if (block.offset > limits::stride || (block.offset + leaf.offset) % 4 != 0) {
            fail("$0 is misaligned or out of range at offset $1. A counter's offset is a multiple of 4.",
                 path, block.offset + leaf.offset);
        }
        const std::size_t count = leaf.element_count();
        if (leaf.element_offset(count - 1) != leaf.offset + 4 * (count - 1))
            fail("$0 has gaps, but an atomic_uint array is tight.", path);
        ranges.push_back({path, scope.claim(text("$0_$1", block.name, leaf.path({}, "_"))),
                          block.offset + leaf.offset, count, !leaf.dimensions.empty()});
    }
    return ranges;
}

}  // namespace detail

/// Declares every counter of a shader. Give all its blocks in one call, so that overlaps between them are
/// found.
inline std::string glsl_counters(const std::vector<CounterBlock>& blocks, const CounterLimits& limits = {}) {
    using namespace detail;
    std::map<unsigned, std::vector<CounterRange>> by_binding;
    std::set<std::string> names;
    std::size_t total = 0;
    Writer out;
    for (const CounterBlock& block : blocks) {
        for (const CounterRange& range : counter_ranges(block)) {
            const unsigned binding = block.binding.value_or(0);
            const std::size_t end = range.offset + 4 * range.count;
            for (const CounterRange& other : by_binding[binding]) {
                if (range.offset >= other.offset + 4 * other.count || other.offset >= end) continue;
                fail("$0 at offset $1 overlaps $2, which takes offsets $3 to $4 of binding $5.", range.path,
                     range.offset, other.path, other.offset, other.offset + 4 * other.count - 1, binding);
            }
            by_binding[binding].push_back(range);
            total += range.count;
            if (!names.insert(range.name).second)
                fail("Two counters are named $0. Give each block its own name.", range.name);
            if (binding >= limits.bindings)
                fail("$0 has binding $1, past the limit of $2 atomic counter bindings.", range.path, binding,
                     limits.bindings);
            if (by_binding.size() > limits.buffers)
                fail("$0 passes the limit of $1 atomic counter buffers in a shader.", range.path,
                     limits.buffers);
            if (end > limits.buffer_bytes)
                fail("$0 ends at byte $1, past the limit of $2 bytes for an atomic counter buffer.",
                     range.path, end, limits.buffer_bytes);
            if (total > limits.counters)
                fail("$0 brings the counters to $1, past the limit of $2 in a shader.", range.path, total,
                     limits.counters);
            out.line("layout(binding = $0, offset = $1) uniform atomic_uint $2$3;", binding, range.offset,
                     range.name, range.array ? text("[$0]", range.count) : "");
        }
    }
    return out.source();
}

}  // namespace clmarshal
