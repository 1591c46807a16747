// Running the self-test: the device reads and writes known records, and the host codec judges.
#pragma once

#include <optional>

#include "../../check/probe.hpp"
#include "../program/answer_cache.hpp"
#include "../program/compile.hpp"
#include "group_probe_run.hpp"
#include "probe_source.hpp"

namespace clmarshal::detail {

/// Why the device cannot take the layout at all, if it cannot.
inline std::optional<Failure> unsupported(const Layout& layout, const DeviceTraits& traits) {
    const std::string device = quote(traits.name);
    if (!traits.unusable.empty())
        return Failure{layout.name, "", text("$0 $1. Use another device.", device, traits.unusable)};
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

/// One launch of cm_run_probes, for one of its subjects.
class ProbeLaunch {
public:
    ProbeLaunch(const std::vector<ProbeSubject>& subjects, std::size_t type, Coverage coverage)
        : subjects_(subjects),
          type_(type),
          layout_(subjects[type].layout),
          other_memories_(covers_other_memories(layout_, coverage)),
          probe_(layout_, {.room = coverage.room}) {
        for (const RouteInfo& route : opencl_routes) {
            if (takes_route(layout_, route, coverage)) add(route);
        }
        for (std::size_t k = 0; k < probe_.records(); ++k)
            states_.push_back({.capacity = 1, .offset = k * layout_.stride});
    }

    void run(cl_command_queue queue, const cl::Kernel& kernel, Report& report) {
        cl_context context = context_of(queue);
        const std::size_t fixed_offset = packed_alignment(layout_);
        Bytes fixed(fixed_offset);
        if (other_memories_) fixed.insert(fixed.end(), probe_.readable().begin(), probe_.readable().end());
        const cl::Buffer constant_buffer = copy_to_buffer(context, fixed);
        records_.resize(round_up(records_.size(), 4));  // a bit-field's setter takes a whole word
        const cl::Buffer record_buffer = copy_to_buffer(context, records_);
        const cl::Buffer lane_buffer = copy_to_buffer(context, lanes_);
        const cl::Buffer state_buffer = copy_to_buffer(context, states_);
        const cl::Buffer size_buffer = copy_to_buffer(context, sizes_);
        Launch launch(kernel);
        launch.u32(type_)
            .u32(probe_.records())
            .u32(run_bytes())
            .u32(probe_.lanes_per_record())
            .u32(route_bits_)
            .buffer(record_buffer())
            .buffer(constant_buffer())
            .bytes(nullptr, other_memories_ ? round_up(run_bytes(), 16) : 16)
            .buffer(lane_buffer())
            .buffer(state_buffer())
            .buffer(size_buffer());
        for (const ProbeSubject& subject : subjects_) {
            if (!subject.by_value) continue;
            const Bytes value =
                &subject.layout == &layout_ ? probe_.readable() : Bytes(subject.layout.stride);
            if (launch.try_bytes(value.data(), subject.layout.stride) == CL_SUCCESS) continue;
            if (&subject.layout == &layout_) {
                report.failures.push_back(
                    {layout_.name, "",
                     text("the size is $0 on the host, but $1 refuses an argument of that size.",
                          layout_.stride, quote(report.device))});
            }
            return;
        }
        launch.enqueue(queue, routes_.size() * probe_.records(), 1);
        read_buffer(queue, record_buffer, records_);
        read_buffer(queue, lane_buffer, lanes_);
        read_buffer(queue, state_buffer, states_);
        read_buffer(queue, size_buffer, sizes_);
        judge(report);
    }

private:
    std::size_t run_bytes() const { return probe_.readable().size(); }

    void add(const RouteInfo& route) {
        routes_.push_back(route);
        route_bits_ |= std::size_t{1} << static_cast<unsigned>(route.route);
        const std::size_t start = records_.size();
        records_.resize(start + run_bytes(), Probe::dirt);
        lanes_.resize(lanes_.size() + probe_.values().size());
        if (route.writes()) {
            std::copy_backward(probe_.values().begin(), probe_.values().end(), lanes_.end());
            return;
        }
        std::copy_backward(probe_.readable().begin(), probe_.readable().end(), records_.end());
        // The kernel puts its argument there.
        if (route.route == Route::load_private && subjects_[type_].by_value)
            std::fill_n(&records_[start], layout_.stride, Probe::dirt);
    }

    void judge(Report& report) const {
        const std::array<std::pair<const char*, std::size_t>, 3> expected{
            {{"size", layout_.stride}, {"stride", layout_.stride}, {"alignment", packed_alignment(layout_)}}};
        for (std::size_t k = 0; k < expected.size(); ++k) {
            if (sizes_[k] == expected[k].second) continue;
            report.failures.push_back({layout_.name, "",
                                       text("the $0 is $1 on the host, but $2 on $3.", expected[k].first,
                                            expected[k].second, sizes_[k], quote(report.device))});
        }
        for (std::size_t slot = 0; slot < routes_.size(); ++slot) {
            const std::string how = layout_.name + routes_[slot].accessor;
            if (routes_[slot].writes()) {
                probe_.judge_write(&records_[slot * run_bytes()], how, report);
            } else {
                probe_.judge_read(&lanes_[slot * probe_.values().size()], how, report);
            }
            if (routes_[slot].route == Route::append) judge_counts(how, report);
        }
    }

    /// Each appender was offered two records. The second must be dropped, which the kernel notes by a reject.
    void judge_counts(const std::string& how, Report& report) const {
        for (const AppendState& state : states_) {
            if (state.stored == 1 && state.dropped == 1 && state.rejected == 1) continue;
            report.failures.push_back(
                {layout_.name, "",
                 text("$0 on $1 counted $2 stored and $3 dropped, and returned false $4 times, where each "
                      "should be 1.",
                      how, quote(report.device), state.stored, state.dropped, state.rejected)});
            return;
        }
    }

    const std::vector<ProbeSubject>& subjects_;
    std::size_t type_;
    const Layout& layout_;
    bool other_memories_;
    Probe probe_;
    std::vector<RouteInfo> routes_;
    std::size_t route_bits_ = 0;
    Bytes records_;
    Lanes lanes_;
    std::vector<AppendState> states_;
    Lanes sizes_ = Lanes(3);
};

inline Report empty_report(cl_device_id device, const std::vector<Layout>& layouts) {
    Report report{device_text(device, CL_DEVICE_NAME)};
    for (const Layout& layout : layouts) report.types.push_back(layout.name);
    return report;
}

/// What the host makes of the layouts' test data. It is part of a test's identity, since the host's build
/// flags could change it.
inline std::string host_answers(const Layout& layout) { return Probe(layout).answers(); }

inline void report_failed_build(const Compiled& compiled, Report& report) {
    for (const std::string& type : report.types)
        report.failures.push_back(
            {type, "", text("the accessors' test does not compile on $0.", quote(report.device))});
    report.details = compiled.log.substr(0, 2000) + '\n';  // later errors mostly repeat the first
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
        coverage_.room = std::min({coverage.room, traits_.local_memory / 2, traits_.max_constant_buffer / 2});
        constexpr std::size_t other_arguments = 128;
        std::size_t argument_bytes = other_arguments;
        std::vector<Layout> supported;
        for (const Layout& layout : layouts) {
            if (const auto failure = unsupported(layout, traits_)) {
                report_.failures.push_back(*failure);
                continue;
            }
            const std::size_t with_it = argument_bytes + round_up(layout.stride, 16);
            const bool by_value = holds_values(layout) && covers_other_memories(layout, coverage_) &&
                                  with_it <= traits_.max_parameters;
            if (by_value) argument_bytes = with_it;
            subjects_.push_back({layout, by_value});
            supported.push_back(layout);
        }
        // The work-group accessors are built on those for private memory.
        accessors_ = accessors ? *accessors
                               : opencl_text(supported, {},
                                             {coverage.other_memories || coverage.groups, coverage.groups,
                                              coverage.atomics});
    }

    /// Everything that the verdict depends on.
    std::string identity() const {
        std::string all = text("$0$1\n$2\n$3", driver_identity(traits_), options_, join(report_.types, " "),
                               source(coverage_));
        for (const ProbeSubject& subject : subjects_) all += host_answers(subject.layout);
        return all;
    }

    std::string source(Coverage coverage) const {
        ProgramText program(traits_, options_);
        program.ours(accessors_).kernels(opencl_probe_source(subjects_, coverage));
        for (const ProbeSubject& subject : subjects_) {
            if (covers_groups(subject.layout, coverage)) program.kernels(group_probe_source(subject.layout));
        }
        return program.source();
    }

    Report run(cl_context context) const {
        Report report = report_;
        if (subjects_.empty()) return report;
        Coverage coverage = coverage_;
        Compiled compiled = try_compile(context, {device_}, source(coverage), options_);
        // A device whose stack cannot hold a long record can still run its getters and setters.
        coverage.long_records = coverage.long_records && compiled.built;
        if (!compiled.built && source(coverage) != source(coverage_))
            compiled = try_compile(context, {device_}, source(coverage), options_);
        if (!compiled.built) {
            report_failed_build(compiled, report);
            return report;
        }
        const cl::Kernel kernel = make_kernel(compiled.program, "cm_run_probes");
        const cl::CommandQueue queue = make_queue(context, device_);
        for (std::size_t t = 0; t < subjects_.size(); ++t) {
            const std::size_t failures_before = report.failures.size();
            ProbeLaunch(subjects_, t, coverage).run(queue(), kernel, report);
            if (report.failures.size() == failures_before && covers_groups(subjects_[t].layout, coverage))
                run_group_probe(queue(), compiled.program, subjects_[t].layout, report);
        }
        return report;
    }

private:
    cl_device_id device_;
    DeviceTraits traits_;
    Coverage coverage_;
    std::string options_;
    Report report_;
    std::vector<ProbeSubject> subjects_;
    std::string accessors_;
};

}  // namespace clmarshal::detail
