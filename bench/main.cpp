#include <benchmark/benchmark.h>

#include <CLI/CLI.hpp>
#include <chrono>
#include <cstdio>

#include "bench.hpp"

namespace bench {

Settings& settings() {
    static Settings value;
    return value;
}

Gpu& gpu() {
    static Gpu& value = *new Gpu;  // never destroyed: drivers may unload before static destructors run
    return value;
}

namespace {

double seconds_per_call(Clock clock, const Contender& contender, std::size_t calls) {
    const auto start = std::chrono::steady_clock::now();
    for (std::size_t call = 0; call < calls; ++call) {
        contender.run();
        if (clock == Clock::waited) gpu().queue.finish();
    }
    if (clock == Clock::queued) gpu().queue.finish();
    if (clock == Clock::gl) finish_gl();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() /
           static_cast<double>(calls);
}

/// One line for each case: our time and bandwidth, then the speed-up over each baseline.
class TableReporter : public benchmark::BenchmarkReporter {
public:
    bool ReportContext(const Context& /*context*/) override {
        std::printf("%s\n%-44s %11s %8s   times as fast as\n", cm::device_traits(gpu().device).name.c_str(),
                    "case/records", "us", "GB/s");
        return true;
    }

    void ReportRuns(const std::vector<Run>& runs) override {
        for (const Run& run : runs) {
            std::printf("%-44s", run.run_name.function_name.c_str());
            if (run.counters.empty()) {
                std::printf(" FAILED: %s\n", run.report_label.c_str());
                std::exit(1);  // the context may be ruined, and no later figure could be trusted
            }
            std::printf(" %11.1f %8.1f", run.real_accumulated_time * 1e6, run.counters.at("GB/s").value);
            for (const auto& [name, counter] : run.counters) {
                if (name != "GB/s") std::printf("   %s %.2f", name.c_str(), counter.value);
            }
            std::printf("\n");
            std::fflush(stdout);
        }
    }
};

cl::Kernel cached_kernel(const std::string& source) {
    static auto& programs = *new std::map<std::string, cl::Program>;
    const auto [entry, added] = programs.try_emplace(source, gpu().context, source);
    if (added && entry->second.build("") != CL_SUCCESS)
        throw cm::Error(entry->second.getBuildInfo<CL_PROGRAM_BUILD_LOG>(gpu().device));
    return {entry->second, "run"};
}

}  // namespace

Result race(Clock clock, double bytes, const std::vector<Contender>& contenders) {
    constexpr std::size_t rounds = 7;
    constexpr double turn_seconds = 0.004;
    std::vector<std::size_t> calls;
    for (const Contender& contender : contenders) {
        seconds_per_call(clock, contender, 1);  // drivers finish compiling at the first launch
        calls.push_back(std::clamp<std::size_t>(
            static_cast<std::size_t>(turn_seconds / seconds_per_call(clock, contender, 1)), 1, 2000));
    }
    std::vector<std::vector<double>> times(contenders.size());
    for (std::size_t round = 0; round < rounds; ++round) {
        for (std::size_t c = contenders.size(); c-- > 0;)
            times[c].push_back(seconds_per_call(clock, contenders[c], calls[c]) * contenders[c].scale);
    }
    for (std::vector<double>& own : times) std::sort(own.begin(), own.end());
    Result result{times[0][rounds / 2], bytes, {}};
    for (std::size_t c = 1; c < contenders.size(); ++c)
        result.speedups.emplace_back(contenders[c].name, times[c][rounds / 2] / result.seconds);
    return result;
}

void add_single_case(const std::string& name, const std::function<Result()>& run) {
    const auto measure = [run](benchmark::State& state) {
        while (state.KeepRunning()) {
            try {
                const Result result = run();
                state.SetIterationTime(result.seconds);
                state.counters["GB/s"] = result.bytes / result.seconds / 1e9;
                for (const auto& [baseline, speedup] : result.speedups) state.counters[baseline] = speedup;
            } catch (const std::exception& error) {
                state.SetLabel(error.what());
            }
        }
    };
    benchmark::RegisterBenchmark(name.c_str(), measure)->Iterations(1)->UseManualTime();
}

void add_case(const std::string& name, std::size_t stride, const std::function<Result(std::size_t)>& run) {
    const std::size_t most =
        std::min(settings().most_bytes, cm::device_traits(gpu().device).max_allocation) / stride;
    std::set<std::size_t> counts;
    for (const std::size_t count : settings().counts) counts.insert(std::min(count, most));
    for (const std::size_t count : counts)
        add_single_case(text("$0/$1", name, count), [=] { return run(count); });
}

Contender copy_baseline(const cm::DynamicStream& from, const cm::DynamicStream& to, double bytes) {
    const std::size_t size = std::min(from.size_bytes(), to.size_bytes());
    return {"copy", [=] { gpu().queue.enqueueCopyBuffer(from.buffer(), to.buffer(), 0, 0, size); },
            bytes / (2 * static_cast<double>(size))};
}

Contender hand_written(const std::string& name, const std::string& source,
                       const std::vector<cl::Buffer>& buffers, std::size_t count) {
    cl::Kernel kernel = cached_kernel(source);
    cl_uint index = 0;
    for (const cl::Buffer& buffer : buffers) kernel.setArg(index++, buffer);
    kernel.setArg(index, cl_ulong{count});
    return {name, in_groups(kernel, count)};
}

std::function<void()> in_groups(const cl::Kernel& kernel, std::size_t count) {
    return [kernel, count] {
        expect(gpu().queue.enqueueNDRangeKernel(kernel, cl::NullRange, cm::util::round_up(count, 256), 256) ==
                   CL_SUCCESS,
               "a launch failed");
    };
}

cm::DynamicStream noise(const cm::Layout& layout, std::size_t count) {
    cm::DynamicStream stream(gpu().queue, layout, count);
    hand_written("noise", R"(
        kernel void run(global float* words, ulong count) {
            const size_t i = get_global_id(0);
            ulong z = (i + 1) * 0x9E3779B97F4A7C15UL;
            z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9UL;
            if (i < count) words[i] = (float)(uint)(((z ^ z >> 27) * 0x94D049BB133111EBUL) >> 40) * 0x1p-24f;
        })",
                 {stream.buffer()}, std::max<std::size_t>(stream.size_bytes() / 4, 1))
        .run();
    return stream;
}

}  // namespace bench

int main(int argc, char** argv) try {
    using namespace bench;
    benchmark::Initialize(&argc, argv);
    CLI::App app(
        "Times clmarshal beside its baselines. Google Benchmark's flags work too: "
        "--benchmark_filter=^transform");
    app.add_option("--records", settings().counts, "Record counts")->delimiter(',');
    app.add_option("--most-bytes", settings().most_bytes, "Cut longer streams to this")
        ->transform(CLI::AsSizeValue(false));
    app.add_option("--seed", settings().seed, "Seed of the random layouts");
    app.add_option("--random-layouts", settings().random_layouts, "How many to draw");
    CLI11_PARSE(app, argc, argv);
    add_record_cases();
    add_filter_cases();
    add_capture_cases();
    add_launch_cases();
    add_transfer_cases();
    add_glsl_cases();
    add_host_cases();
    TableReporter reporter;
    benchmark::RunSpecifiedBenchmarks(&reporter);
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
