// The self-test for GLSL accessors. It needs no graphics API: it hands out a shader and buffers, and judges
// what comes back. gl.hpp runs it on GL.
#pragma once

#include "../check/probe.hpp"
#include "../lower/probe.hpp"
#include "../targets/glsl/accessors.hpp"
#include "../targets/glsl/source.hpp"

namespace clmarshal {

/// Compile shader(), bind records() at binding 0 and lanes() at binding 1 as storage buffers (set 0 in
/// Vulkan), dispatch groups() x 1 x 1, and give both buffers' new contents to judge().
class GlslProbe {
public:
    /// Of the options, the native ones and `features` are used.
    explicit GlslProbe(const Layout& layout, GlslOptions options = {})
        : layout_(std::make_shared<const Layout>(layout)) {
        using namespace detail;
        options = {"probed", 0, {}, false, options.native_storage, options.native_float16, options.features};
        const std::string accessors = glsl_source(layout, options);
        const GlslNeeds needs = GlslNeeds::of(layout, options);
        const bool native_half = needs.float16;
        atomic_alignment_ = glsl_atomic_alignment(layout, needs);
        probe_ = std::make_shared<const Probe>(
            *layout_, ProbeRules{.inexact_division = true, .native_half = native_half, .record_multiple = 4});
        whole_ = holds_values(layout) && decoded_size(layout) <= most_values_with_doubles;
        // The accessors of a struct with doubles have no loops, and ours over it must go too.
        const bool unrolls = whole_ && first_field(layout, is_double);
        shader_ = text("#version $0\n$1$2\n$3", native_half ? 450 : 430, accessors,
                       unrolls ? row_of(Quirk::rounds_indexed_doubles).directive : "",
                       main_function(GlslTarget(native_half)));
    }

    const std::string& shader() const { return shader_; }
    std::size_t groups() const { return routes.size(); }

    /// The records to read, then dirty ones for each way of writing.
    std::vector<std::byte> records() const {
        std::vector<std::byte> bytes = probe_->readable();
        bytes.resize(bytes.size() * (1 + routes.size() - read_routes), detail::Probe::dirt);
        return bytes;
    }

    /// Room for each way of reading, then the values to write.
    std::vector<std::byte> lanes() const {
        const std::span values = std::as_bytes(std::span(probe_->values()));
        std::vector<std::byte> bytes(values.size() * (read_routes + 1));
        std::copy_backward(values.begin(), values.end(), bytes.end());
        return bytes;
    }

    Report judge(std::span<const std::byte> records_after, std::span<const std::byte> lanes_after,
                 std::string device_name) const {
        if (records_after.size() != records().size() || lanes_after.size() != lanes().size()) {
            detail::fail("$0: judge() takes the $1 bytes of records() and the $2 of lanes(), not $3 and $4.",
                         layout_->name, records().size(), lanes().size(), records_after.size(),
                         lanes_after.size());
        }
        detail::Lanes words(lanes_after.size() / 4);
        std::memcpy(words.data(), lanes_after.data(), lanes_after.size());
        Report report{std::move(device_name), {layout_->name}};
        for (std::size_t r = 0; r < routes.size(); ++r) {
            if (r < read_routes) {
                probe_->judge_read(&words[r * probe_->values().size()], routes[r], report);
            } else {
                probe_->judge_write(&records_after[(r - read_routes + 1) * probe_->readable().size()],
                                    routes[r], report);
            }
        }
        return report;
    }

private:
    // Each work-group takes one route. Where a layout lacks one, it takes another in its place.
    enum Route : unsigned { load, get, store, set, store_group, atomic };
    static constexpr std::array routes{"load", "get_*", "store", "set_*", "store_group", "atomic_..._*"};
    static constexpr std::size_t read_routes = store;

    detail::ir::ProbePlan plan() const {
        using namespace detail;
        constexpr ir::Routes writing = 1U << store | 1U << set | 1U << store_group | 1U << atomic;
        constexpr ir::Routes setting = 1U << set | 1U << atomic;
        ir::ProbePlan plan{"probed", {"lanes", ir::u32.pointer(ir::Space::global), false}};
        plan.atomic_alignment = atomic_alignment_;
        if (!layout_->bare)
            plan.fields = {
                {{}, &Accessor::stem, 1U << get, whole_ ? setting : writing, writing, 1U << atomic}};
        if (!whole_) return plan;
        plan.loads = {{"probed_load", 1U << load}};
        plan.stores = {{"probed_store", 1U << store | (layout_->bare ? setting : 0U)}};
        return plan;
    }

    /// One invocation for each record, so that neighbours really do write at once.
    std::string main_function(const detail::GlslTarget& target) const {
        using namespace detail;
        ir::ProbePrinter printer(*layout_, target, plan());
        const std::string routes_code = printer.routes();
        return text(R"(layout(local_size_x = $0) in;
layout(std430, binding = 1) buffer cm_lane_block { uint cm_lanes[]; };
$3$4
void main() {
    const uint cm_count = $0u, cm_width = $1u, cm_read_routes = $2u;
    uint cm_route = gl_WorkGroupID.x, cm_r = gl_LocalInvocationID.x;
    if (cm_route < cm_read_routes) {
        $6_read(cm_route, cm_r, (cm_route * cm_count + cm_r) * cm_width);
        return;
    }
    uint cm_i = (cm_route - cm_read_routes + 1u) * cm_count + cm_r, cm_given = cm_read_routes * cm_count + cm_r;
    $6_write(cm_route, cm_i, cm_given * cm_width);
$5}
)",
                    probe_->records(), probe_->lanes_per_record(), read_routes, routes_code,
                    whole_ ? printer.lane_function(false, true) : "", whole_ ? group_route(target) : "",
                    ir::probe_name("probed"));
    }

    /// The first invocation of each group stores it. There is no loop, in which some drivers miscompile
    /// structs.
    std::string group_route(const detail::GlslTarget& target) const {
        using namespace detail;
        const std::size_t group = glsl_group_size(*layout_);
        std::string out =
            text("    if (cm_route != $0u || cm_r % $1u != 0u) return;\n    $2 cm_v[$1];\n", +store_group,
                 group, target.type_name(ir::type_of(with_device_names(*layout_, target), target)));
        for (std::size_t k = 0; k < group; ++k)
            out += text("    $1_make(cm_v[$0], cm_given + $0u);\n", k, ir::probe_name("probed"));
        return out + text("    probed_store_group(cm_i / $0u, cm_v);\n", group);
    }

    std::shared_ptr<const Layout> layout_;
    std::shared_ptr<const detail::Probe> probe_;
    std::size_t atomic_alignment_ = 1;
    bool whole_ = false;
    std::string shader_;
};

}  // namespace clmarshal
