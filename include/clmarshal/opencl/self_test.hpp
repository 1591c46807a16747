// The startup self-test: the device reads and writes known records, and the host codec judges.
#pragma once

#include <mutex>
#include <optional>

#include "../check/opencl_probe.hpp"
#include "../check/probe.hpp"
#include "../reflect/layout_of.hpp"
#include "compile.hpp"

namespace clmarshal {
namespace detail {

/// Why the device cannot take the layout at all, if it cannot.
inline std::optional<Failure> unsupported(const Layout& layout, const DeviceTraits& traits) {
    const std::string device = quote(traits.name);
    if (!traits.little_endian) return Failure{layout.name, "", text("$0 is big-endian and the host is not. Use another device.", device)};
    if (layout.alignment > traits.base_alignment) {
        return Failure{layout.name, "", text("it is aligned to $0 bytes, but $1 aligns buffers to $2. Lower its alignment.", layout.alignment, device, traits.base_alignment)};
    }
    const auto field = first_field(layout, needs_fp64);
    if (field && !traits.fp64) {
        return Failure{layout.name, field->substr(layout.name.size() + 1),
                       text("it is a double, and $0 has no double precision (cl_khr_fp64). Use float, or another device.", device)};
    }
    return std::nullopt;
}

/// Runs cm_probe for one type.
inline void run_probe(cl_context context, cl_command_queue queue, const cl::Kernel& kernel, std::size_t type, const Layout& layout, Report& report) {
    const Probe probe(layout);
    const std::size_t run_bytes = probe.readable().size();
    const std::size_t run_lanes = probe.values().size();
    std::vector<Route> routes;
    std::size_t route_bits = 0;
    Bytes records;
    Lanes lanes;
    for (std::size_t r = 0; r < opencl_routes.size(); ++r) {
        const Route& route = opencl_routes[r];
        if (!takes_route(layout, route)) continue;
        routes.push_back(route);
        route_bits |= std::size_t{1} << r;
        records.resize(records.size() + run_bytes, Probe::dirt);
        lanes.resize(lanes.size() + run_lanes);
        if (route.writes) {
            std::copy_backward(probe.values().begin(), probe.values().end(), lanes.end());
        } else {
            std::copy_backward(probe.readable().begin(), probe.readable().end(), records.end());
        }
    }
    Lanes sizes(3);
    const cl::Buffer record_buffer = copy_to_buffer(context, records);
    const cl::Buffer lane_buffer = copy_to_buffer(context, lanes);
    const cl::Buffer size_buffer = copy_to_buffer(context, sizes);
    const cl::Buffer constant_buffer = copy_to_buffer(context, has_room(layout) ? probe.readable() : Bytes(16));
    Launch(kernel).u32(type).u32(probe.records()).u32(run_bytes).u32(probe.lanes_per_record()).u32(route_bits)
        .buffer(record_buffer()).buffer(constant_buffer()).bytes(nullptr, has_room(layout) ? round_up(run_bytes, 16) : 16)
        .buffer(lane_buffer()).buffer(size_buffer()).enqueue(queue, routes.size() * probe.records(), 1);
    read_buffer(queue, record_buffer, records);
    read_buffer(queue, lane_buffer, lanes);
    read_buffer(queue, size_buffer, sizes);

    const std::array<std::pair<const char*, std::size_t>, 3> expected{{{"size", layout.stride}, {"stride", layout.stride}, {"alignment", layout.alignment}}};
    for (std::size_t k = 0; k < expected.size(); ++k) {
        if (sizes[k] == expected[k].second) continue;
        report.failures.push_back({layout.name, "", text("the $0 is $1 on the host, but $2 on $3.", expected[k].first, expected[k].second, sizes[k], quote(report.device))});
    }
    for (std::size_t slot = 0; slot < routes.size(); ++slot) {
        const std::string how = layout.name + routes[slot].accessor;
        if (routes[slot].writes) {
            probe.judge_write(&records[slot * run_bytes], how, report);
        } else {
            probe.judge_read(&lanes[slot * run_lanes], how, report);
        }
    }
}

/// Tests `accessors`, or else freshly generated ones, and adds what it finds to the report.
inline void probe_layouts(cl_context context, cl_device_id device, const std::vector<Layout>& layouts,
                          const std::optional<std::string>& accessors, const std::string& options, Report& report) {
    const DeviceTraits traits = device_traits(device);
    std::vector<Layout> supported;
    for (const Layout& layout : layouts) {
        if (const auto failure = unsupported(layout, traits)) {
            report.failures.push_back(*failure);
        } else {
            supported.push_back(layout);
        }
    }
    if (supported.empty()) return;
    ProgramText source(prefers_staging(traits), options);
    source.ours(accessors ? *accessors : opencl_source(supported)).ours(opencl_probe_source(supported));
    const Compiled compiled = try_compile(context, {device}, source.source(), options);
    if (!compiled.built) {
        for (const Layout& layout : supported) {
            report.failures.push_back({layout.name, "", text("the accessors' test does not compile on $0.", quote(traits.name))});
        }
        report.details = compiled.log.substr(0, 2000) + '\n';  // later errors mostly repeat the first
        return;
    }
    const cl::Kernel kernel = make_kernel(compiled.program, "cm_probe");
    const cl::CommandQueue queue = make_queue(context, device);
    for (std::size_t t = 0; t < supported.size(); ++t) run_probe(context, queue(), kernel, t, supported[t], report);
}

inline Report empty_report(cl_device_id device, const std::vector<Layout>& layouts) {
    Report report{query_text(clGetDeviceInfo, device, cl_uint{CL_DEVICE_NAME})};
    for (const Layout& layout : layouts) report.types.push_back(layout.name);
    return report;
}

}  // namespace detail

/// Checks size, stride, alignment and every field's value, read and written, under the given build options.
/// A layout that has passed on this device with these options is not tested again in this process.
inline Report self_test(ContextRef context, DeviceRef device, const std::vector<Layout>& layouts, const std::string& options = {}) {
    using namespace detail;
    static std::mutex mutex;
    static std::set<std::string> passed;

    std::vector<Layout> untested = distinct_layouts(layouts);
    Report report = empty_report(device, untested);
    const auto key = [&](const Layout& layout) {
        return text("$0 $1 $2", reinterpret_cast<std::uintptr_t>(static_cast<cl_device_id>(device)), layout_hash(layout), options);
    };
    const std::lock_guard lock(mutex);
    std::erase_if(untested, [&](const Layout& layout) { return passed.contains(key(layout)); });
    if (!untested.empty()) probe_layouts(context, device, untested, std::nullopt, options, report);
    if (report.ok()) {
        for (const Layout& layout : untested) passed.insert(key(layout));
    }
    return report;
}

inline Report self_test(ContextRef context, DeviceRef device, const Layout& layout, const std::string& options = {}) {
    return self_test(context, device, std::vector{layout}, options);
}

template <class First, class... Rest>
Report self_test(ContextRef context, DeviceRef device, const std::string& options = {}) {
    return self_test(context, device, layouts_of<First, Rest...>(), options);
}

/// As self_test(), on accessor text that you supply: a generated file, say, or an edited one.
inline Report self_test_source(ContextRef context, DeviceRef device, const std::vector<Layout>& layouts,
                               const std::string& accessors, const std::string& options = {}) {
    const std::vector<Layout> distinct = detail::distinct_layouts(layouts);
    Report report = detail::empty_report(device, distinct);
    detail::probe_layouts(context, device, distinct, accessors, options, report);
    return report;
}

namespace detail {

/// The start of any program that we hand out or run: accessors that have passed on each of the devices.
inline ProgramText tested_accessors(cl_context context, const std::vector<Layout>& layouts, bool staged, const std::string& options) {
    for (cl_device_id device : devices_of(context)) self_test(context, device, layouts, options).throw_if_failed();
    ProgramText source(staged, options);
    source.ours(opencl_source(layouts));
    return source;
}

}  // namespace detail
}  // namespace clmarshal
