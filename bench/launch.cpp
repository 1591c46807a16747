// Checked arguments and launches, beside the same calls made unchecked.
#include "bench.hpp"

namespace bench {
namespace {

struct Step {
    cm::vec3 gravity;
    float seconds;
};

constexpr const char* advance_source = R"(
    typedef float real;
    typedef struct { float x, y, z, w; } Weight;
    kernel void advance(global Vertex_packed* v, global const Weight* weights, global real* heights,
                        Step_packed packed_step, uint count) {
        const size_t i = get_global_id(0);
        if (i >= count) return;
        const Step step = Step_unpack(packed_step);
        heights[i] = Vertex_get_position(v, i).y + weights[i].w * step.gravity.y * step.seconds;
    })";

/// A kernel with one parameter of each kind that needs checking, and its arguments.
class Advance {
public:
    explicit Advance(std::size_t count)
        : count_(static_cast<cl_uint>(count)),
          vertices_(noise(cm::layout_of<Vertex>(), count)),
          weights_(noise(cm::layout_of<cm::vec4>(), count)),
          heights_(gpu().queue, count),
          kernel_(cm::build<Vertex, Step>(gpu().context, advance_source), "advance") {}

    void set_checked() const { cm::set_arguments(kernel_, vertices_, weights_, heights_, step_, count_); }
    void launch_checked() const {
        cm::launch(gpu().queue, kernel_, count_, vertices_, weights_, heights_, step_, count_);
    }

    void set_unchecked() {
        kernel_.setArg(0, vertices_.buffer());
        kernel_.setArg(1, weights_.buffer());
        kernel_.setArg(2, heights_.buffer());
        kernel_.setArg(3, step_);
        kernel_.setArg(4, count_);
    }

    void launch_unchecked(std::size_t items, const cl::NDRange& group) {
        set_unchecked();
        gpu().queue.enqueueNDRangeKernel(kernel_, cl::NullRange, items, group);
    }

    /// Checks the heights that `run` leaves. The step makes every product exact.
    void check(const std::function<void()>& run) const {
        heights_.fill(gpu().queue, -1.0F);
        run();
        const auto vertices = cm::Stream<Vertex>::over(vertices_.buffer()).read(gpu().queue);
        const auto weights = cm::Stream<cm::vec4>::over(weights_.buffer()).read(gpu().queue);
        std::vector<float> expected(count_);
        for (std::size_t i = 0; i < count_; ++i) expected[i] = vertices[i].position.y - 4 * weights[i].w;
        expect(heights_.read(gpu().queue) == expected, "the heights");
    }

    void enqueue_as_set() const { gpu().queue.enqueueNDRangeKernel(kernel_, cl::NullRange, count_); }
    double bytes() const {
        return static_cast<double>(vertices_.size_bytes() + weights_.size_bytes() + heights_.size_bytes());
    }

private:
    cl_uint count_;
    cm::DynamicStream vertices_;
    cm::DynamicStream weights_;
    cm::Stream<float> heights_;
    Step step_{{0, -8, 0}, 0.5F};
    cl::Kernel kernel_;
};

/// A thousand calls make one turn, so the table's microseconds are nanoseconds for each call.
Result race_arguments() {
    Advance advance(1000);
    advance.check([&] {
        advance.set_checked();
        advance.enqueue_as_set();
    });
    const auto thousand = [](auto call) {
        return [call] {
            for (int k = 0; k < 1000; ++k) call();
        };
    };
    return race(Clock::host, 0,
                {{"ours", thousand([&] { advance.set_checked(); })},
                 {"unchecked", thousand([&] { advance.set_unchecked(); })}});
}

Result race_launch(std::size_t count) {
    Advance advance(count);
    const Contender ours{"ours", [&] { advance.launch_checked(); }};
    const Contender rounded{"rounded_up",
                            [&] { advance.launch_unchecked(cm::util::round_up(count, 256), 256); }};
    const Contender open{"group_left_open", [&] { advance.launch_unchecked(count, cl::NullRange); }};
    for (const Contender& contender : {ours, rounded, open}) advance.check(contender.run);
    return race(count <= 10'000 ? Clock::waited : Clock::queued, advance.bytes(), {ours, rounded, open});
}

std::size_t prime_below(std::size_t limit) {
    for (std::size_t candidate = limit;; --candidate) {
        std::size_t divisor = 2;
        while (divisor * divisor <= candidate && candidate % divisor != 0) ++divisor;
        if (divisor * divisor > candidate) return candidate;
    }
}

Result race_fill(std::size_t count) {
    const cm::Stream<Vertex> stream(gpu().queue, count);
    const Vertex value{{1, 2, 3}, {0, 1, 0}, 7};
    const Contender ours{"ours", [&] { stream.fill(gpu().queue, value); }};
    const Contender zeros{
        "fill_with_zeros",
        [&] { gpu().queue.enqueueFillBuffer(stream.buffer(), cl_uint{0}, 0, stream.size_bytes()); }};
    ours.run();
    expect(stream.read(gpu().queue) == std::vector(count, value), "the filled records");
    return race(count <= 10'000 ? Clock::waited : Clock::queued, static_cast<double>(stream.size_bytes()),
                {ours, zeros});
}

}  // namespace

void add_launch_cases() {
    add_single_case("arguments/1000_calls", race_arguments);
    add_case("launch/round", sizeof(Vertex), race_launch);
    add_case("launch/prime", sizeof(Vertex),
             [](std::size_t count) { return race_launch(prime_below(count)); });
    add_case("fill", sizeof(Vertex), race_fill);
}

}  // namespace bench
