// For bench/compare: lifting a vertex with the OpenCL C++ bindings alone.
#define CL_HPP_TARGET_OPENCL_VERSION 300
#include <CL/opencl.hpp>

struct Vertex {
    float position[3], normal[3], materialIndex;
};

int main() {
    const cl::Device device = cl::Device::getDefault();
    const cl::Context context(device);
    const cl::CommandQueue queue(context, device);
    std::vector<Vertex> v{{{1, 2, 3}, {0, 0, 1}, 7}};
    const cl::Buffer buffer(context, v.begin(), v.end(), false);
    cl::Kernel lift(
        cl::Program(context, "kernel void lift(global float* v) { v[7 * get_global_id(0) + 1] += 1.0f; }",
                    true),
        "lift");
    lift.setArg(0, buffer);
    queue.enqueueNDRangeKernel(lift, cl::NullRange, v.size());
    cl::copy(queue, buffer, v.begin(), v.end());
    return v[0].position[1] == 3 ? 0 : 1;
}
