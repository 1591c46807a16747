// For bench/compare: lifting a vertex with Boost.Compute.
#define CL_TARGET_OPENCL_VERSION 120
#include <boost/compute.hpp>
namespace compute = boost::compute;

struct Vertex {
    float x, y, z, nx, ny, nz, materialIndex;
};
BOOST_COMPUTE_ADAPT_STRUCT(Vertex, Vertex, (x, y, z, nx, ny, nz, materialIndex))

int main() {
    compute::command_queue queue = compute::system::default_queue();
    std::vector<Vertex> host{{1, 2, 3, 0, 0, 1, 7}};
    compute::vector<Vertex> vertices(host.begin(), host.end(), queue);
    BOOST_COMPUTE_FUNCTION(Vertex, lift, (Vertex v), {
        v.y += 1.0f;
        return v;
    });
    compute::transform(vertices.begin(), vertices.end(), vertices.begin(), lift, queue);
    compute::copy(vertices.begin(), vertices.end(), host.begin(), queue);
    return host[0].y == 3 ? 0 : 1;
}
