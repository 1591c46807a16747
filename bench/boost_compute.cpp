// Boost.Compute's algorithms on the 28-byte vertex, as baselines.
#include "bench.hpp"

#include <boost/compute/algorithm/copy_if.hpp>
#include <boost/compute/algorithm/transform.hpp>
#include <boost/compute/function.hpp>
#include <boost/compute/types/struct.hpp>

struct SevenFloats {
    float a, b, c, d, e, f, g;
};
BOOST_COMPUTE_ADAPT_STRUCT(SevenFloats, SevenFloats, (a, b, c, d, e, f, g))

namespace bench {
namespace {

namespace compute = boost::compute;

/// Its iterators do not keep a reference to their buffer; the stream does.
compute::buffer_iterator<SevenFloats> at(const cm::DynamicStream& stream, std::size_t index) {
    return compute::make_buffer_iterator<SevenFloats>(compute::buffer(stream.buffer()()), index);
}

}  // namespace

std::function<void()> compute_transform(const cm::DynamicStream& in, const cm::DynamicStream& out) {
    const auto add_one = compute::make_function_from_source<SevenFloats(SevenFloats)>(
        "add_one",
        "SevenFloats add_one(SevenFloats v) { v.a += 1; v.b += 1; v.c += 1; v.d += 1; v.e += 1; v.f += 1; "
        "v.g += 1; return v; }");
    return [=] {
        compute::command_queue queue(gpu().queue());
        compute::transform(at(in, 0), at(in, in.size()), at(out, 0), add_one, queue);
    };
}

std::function<void()> compute_copy_if(const cm::DynamicStream& in, const cm::DynamicStream& out, float below,
                                      std::size_t& kept) {
    const auto keeps = compute::make_function_from_source<bool(SevenFloats)>(
        "keeps", text("bool keeps(SevenFloats v) { return v.g < $0f; }", std::to_string(below)));
    return [=, &kept] {
        compute::command_queue queue(gpu().queue());
        kept = compute::copy_if(at(in, 0), at(in, in.size()), at(out, 0), keeps, queue).get_index();
    };
}

}  // namespace bench
