// Running the self-test: the device reads and writes known records, and the host codec judges.
#pragma once

#include <optional>

#include "../check/opencl_probe.hpp"
#include "../check/probe.hpp"
#include "compile.hpp"

namespace clmarshal::detail {

/// Why the device cannot take the layout at all, if it cannot.
inline std::optional<Failure> unsupported(const Layout& layout, const DeviceTraits& traits) {
    const std::string device = quote(traits.name);
    if (!traits.little_endian)
        return Failure{layout.name, "",
                       text("$0 is big-endian and the host is not. Use another device.", device)};
    if (layout.alignment > traits.base_alignment) {
        return Failure{layout.name, "",
                       text("it is aligned to $0 bytes, but $1 aligns buffers to $2. Lower its alignment.",
                            layout.alignment, device, traits.base_alignment)};
    }
    const auto field = first_field(layout, needs_fp64);
    if (field && !traits.fp64) {
        return Failure{
            layout.name, field->substr(layout.name.size() + 1),
            text(
                "it is a double, and $0 has no double precision (cl_khr_fp64). Use float, or another device.",
                device)};
    }
    return std::nullopt;
}

/// Runs cm_probe for one type.
inline void run_probe(cl_context context, cl_command_queue queue, const cl::Kernel& kernel, std::size_t type,
                      const Layout& layout, Coverage coverage, Report& report) {
    const Probe probe(layout);
    const std::size_t run_bytes = probe.readable().size();
    const std::size_t run_lanes = probe.values().size();
    std::vector<RouteInfo> routes;
    std::size_t route_bits = 0;
    Bytes records;
    Lanes lanes;
    for (const RouteInfo& route : opencl_routes) {
        if (!takes_route(layout, route, coverage)) continue;
        routes.push_back(route);
        route_bits |= std::size_t{1} << static_cast<unsigned>(route.route);
        records.resize(records.size() + run_bytes, Probe::dirt);
        lanes.resize(lanes.size() + run_lanes);
        if (route.writes()) {
            std::copy_backward(probe.values().begin(), probe.values().end(), lanes.end());
        } else {
            std::copy_backward(probe.readable().begin(), probe.readable().end(), records.end());
        }
    }
    Lanes sizes(3);
    const cl::Buffer record_buffer = copy_to_buffer(context, records);
    const cl::Buffer lane_buffer = copy_to_buffer(context, lanes);
    const cl::Buffer size_buffer = copy_to_buffer(context, sizes);
    const cl::Buffer constant_buffer =
        copy_to_buffer(context, has_room(layout, coverage) ? probe.readable() : Bytes(16));
    Launch(kernel)
        .u32(type)
        .u32(probe.records())
        .u32(run_bytes)
        .u32(probe.lanes_per_record())
        .u32(route_bits)
        .buffer(record_buffer())
        .buffer(constant_buffer())
        .bytes(nullptr, has_room(layout, coverage) ? round_up(run_bytes, 16) : 16)
        .buffer(lane_buffer())
        .buffer(size_buffer())
        .enqueue(queue, routes.size() * probe.records(), 1);
    read_buffer(queue, record_buffer, records);
    read_buffer(queue, lane_buffer, lanes);
    read_buffer(queue, size_buffer, sizes);

    const std::array<std::pair<const char*, std::size_t>, 3> expected{
        {{"size", layout.stride}, {"stride", layout.stride}, {"alignment", layout.alignment}}};
    for (std::size_t k = 0; k < expected.size(); ++k) {
        if (sizes[k] == expected[k].second) continue;
        report.failures.push_back({layout.name, "",
                                   text("the $0 is $1 on the host, but $2 on $3.", expected[k].first,
                                        expected[k].second, sizes[k], quote(report.device))});
    }
    for (std::size_t slot = 0; slot < routes.size(); ++slot) {
        const std::string how = layout.name + routes[slot].accessor;
        if (routes[slot].writes()) {
            probe.judge_write(&records[slot * run_bytes], how, report);
        } else {
            probe.judge_read(&lanes[slot * run_lanes], how, report);
        }
    }
}

inline Report empty_report(cl_device_id device, const std::vector<Layout>& layouts) {
    Report report{query_text(clGetDeviceInfo, device, cl_uint{CL_DEVICE_NAME})};
    for (const Layout& layout : layouts) report.types.push_back(layout.name);
    return report;
}

/// The test of some layouts on one device, ready to run.
class ProbeRun {
public:
    /// Tests `accessors`, or else freshly generated ones.
    ProbeRun(cl_device_id device, const std::vector<Layout>& layouts, Coverage coverage, std::string options,
             const std::optional<std::string>& accessors = {})
        : device_(device),
          traits_(device_traits(device)),
          coverage_(coverage),
          options_(std::move(options)),
          report_(empty_report(device, layouts)) {
        for (const Layout& layout : layouts) {
            if (const auto failure = unsupported(layout, traits_)) {
                report_.failures.push_back(*failure);
            } else {
                layouts_.push_back(layout);
            }
        }
        source_ = ProgramText(prefers_staging(traits_), options_)
                      .ours(accessors ? *accessors : opencl_source(layouts_))
                      .ours(opencl_probe_source(layouts_, coverage))
                      .source();
    }

    /// Everything that the verdict depends on. The host's answers are in it, since build flags could change
    /// them.
    std::string identity() const {
        std::string all = text("$0\n$1\n$2\n$3\n$4\n$5", traits_.platform, traits_.name, traits_.driver,
                               options_, join(report_.types, " "), source_);
        for (const Layout& layout : layouts_) all += Probe(layout).answers();
        return all;
    }

    Report run(cl_context context) const {
        Report report = report_;
        if (layouts_.empty()) return report;
        const Compiled compiled = try_compile(context, {device_}, source_, options_);
        if (!compiled.built) {
            for (const Layout& layout : layouts_) {
                report.failures.push_back(
                    {layout.name, "",
                     text("the accessors' test does not compile on $0.", quote(traits_.name))});
            }
            report.details = compiled.log.substr(0, 2000) + '\n';  // later errors mostly repeat the first
            return report;
        }
        const cl::Kernel kernel = make_kernel(compiled.program, "cm_probe");
        const cl::CommandQueue queue = make_queue(context, device_);
        for (std::size_t t = 0; t < layouts_.size(); ++t)
            run_probe(context, queue(), kernel, t, layouts_[t], coverage_, report);
        return report;
    }

private:
    cl_device_id device_;
    DeviceTraits traits_;
    Coverage coverage_;
    std::string options_;
    Report report_;
    std::vector<Layout> layouts_;
    std::string source_;
};

}  // namespace clmarshal::detail
