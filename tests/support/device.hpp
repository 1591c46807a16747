// The OpenCL device under test: the one that CLMARSHAL_DEVICE names. Without one, tests fail.
#pragma once

#include "support.hpp"

struct TestDevice {
    cl::Device device = cm::default_device();
    cl::Context context{device};
    cl::CommandQueue queue{context, device};
    cm::DeviceTraits traits = cm::device_traits(device);
};

class OnDevice : public testing::Test {
protected:
    static TestDevice& shared() {
        static TestDevice& value = *new TestDevice;  // never destroyed: drivers may unload first
        return value;
    }

    bool simulated() const { return traits.platform == "Oclgrind"; }

    /// None, one, and counts that leave the last work-group and the last tile partly filled.
    std::vector<std::size_t> counts() const { return {0, 1, 255, simulated() ? std::size_t{1100} : 70001}; }

    template <class... Arguments>
    void launch(const cl::Program& program, const char* name, std::size_t items, std::size_t group,
                const Arguments&... arguments) {
        cm::launch(queue, cl::Kernel(program, name),
                   cm::Grid(cm::detail::round_up(items, group)).in_groups_of(group), arguments...);
    }

    cl::Buffer buffer_of(const Bytes& bytes) const { return cm::detail::copy_to_buffer(context(), bytes); }

    Bytes contents(const cl::Buffer& buffer) const {
        Bytes bytes(buffer.getInfo<CL_MEM_SIZE>());
        cm::detail::read_buffer(queue(), buffer, bytes);
        return bytes;
    }

    const cl::Device& device = shared().device;
    const cl::Context& context = shared().context;
    const cl::CommandQueue& queue = shared().queue;
    const cm::DeviceTraits& traits = shared().traits;
};

#define EXPECT_PASSED(report) EXPECT_THAT((report).text(), testing::EndsWith(": ok\n"))
