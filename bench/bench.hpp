// What the benchmarks share. Each case times ours and its baselines in turns, checks the results, and reports
// how many times faster ours is than each baseline.
#pragma once

#include <clmarshal/clmarshal.hpp>
#include <clmarshal/convert.hpp>
#include <clmarshal/util.hpp>
#include <functional>

namespace bench {

namespace cm = clmarshal;
using Bytes = std::vector<std::byte>;
using cm::util::text;

struct Settings {
    std::vector<std::size_t> counts{1'000, 1'000'000, 30'000'000};
    std::size_t most_bytes = std::size_t{2} << 30U;  ///< in one stream; longer cases are cut to it
    std::uint64_t seed = 1;
    std::size_t random_layouts = 8;
};

struct Gpu {
    cl::Device device = cm::default_device();
    cl::Context context{device};
    cl::CommandQueue queue{context, device};
};

Settings& settings();
Gpu& gpu();
void finish_gl();

struct Vertex {
    cm::vec3 position;
    cm::vec3 normal;
    float materialIndex;
    bool operator==(const Vertex&) const = default;
};

struct Contender {
    std::string name;
    std::function<void()> run;
    /// Its time is multiplied by this: a copy of other bytes than ours moves, say.
    double scale = 1;
};

struct Result {
    double seconds = 0;
    double bytes = 0;  ///< read plus written
    std::vector<std::pair<std::string, double>> speedups;
};

enum class Clock : std::uint8_t {
    queued,  ///< several calls are enqueued before one wait, as in a pipeline
    waited,  ///< each call is waited for
    gl,      ///< as `queued`, with glFinish
    host,
};

/// The first contender is ours. Times are medians of rounds in which each contender takes a turn.
Result race(Clock clock, double bytes, const std::vector<Contender>& contenders);

void add_single_case(const std::string& name, const std::function<Result()>& run);

/// Registers a case for each record count, cut to what fits.
void add_case(const std::string& name, std::size_t stride,
              const std::function<Result(std::size_t count)>& run);

inline void expect(bool right, std::string_view what) {
    if (!right) cm::util::fail("wrong result: $0", what);
}

/// A buffer copy that moves `bytes` in all, read plus written. It overwrites `to`.
Contender copy_baseline(const cm::DynamicStream& from, const cm::DynamicStream& to, double bytes);

/// Launches a kernel whose arguments are set, on `count` work-items or a few more, in groups of 256.
std::function<void()> in_groups(const cl::Kernel& kernel, std::size_t count);

/// A hand-written kernel, in groups of 256, with its buffers bound and `count` as its last argument.
Contender hand_written(const std::string& name, const std::string& source,
                       const std::vector<cl::Buffer>& buffers, std::size_t count);

/// Noise in which each aligned word, read as a float, lies in [0, 1).
cm::DynamicStream noise(const cm::Layout& layout, std::size_t count);

std::function<void()> compute_transform(const cm::DynamicStream& in, const cm::DynamicStream& out);
std::function<void()> compute_copy_if(const cm::DynamicStream& in, const cm::DynamicStream& out, float below,
                                      std::size_t& kept);

void add_record_cases();
void add_filter_cases();
void add_capture_cases();
void add_launch_cases();
void add_transfer_cases();
void add_glsl_cases();
void add_host_cases();

}  // namespace bench
