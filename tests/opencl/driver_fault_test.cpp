// Faults of drivers that generated code steers round, shown by kernels with no code of ours. Each test
// expects the wrong answer from the driver that has the fault, and the right one from any other.
#include "support/device.hpp"

namespace driver_fault_test {

class DriverFault : public OnDevice {
protected:
    using Words = std::vector<cl_uint>;

    /// Runs `body`, then a barrier, in one group of four.
    Words run(const std::string& body, Words words) const {
        const std::string source = text(R"(
            kernel void k(global uint* out) {
                const uint i = get_local_id(0);
                $0
                barrier(CLK_GLOBAL_MEM_FENCE);
                if (i == 0) out[7] = 9;
            })",
                                        body);
        cl::Kernel kernel(cl::Program(context, source, true), "k");
        const cl::Buffer buffer(context, words.begin(), words.end(), false);
        kernel.setArg(0, buffer);
        EXPECT_EQ(queue.enqueueNDRangeKernel(kernel, cl::NullRange, 4, 4), CL_SUCCESS);
        cl::copy(queue, buffer, words.begin(), words.end());
        return words;
    }

    bool is_pocl_3_1() const {
        return traits.platform == "Portable Computing Language" && traits.driver.starts_with("3.1");
    }
};

// The optimiser gives the switch a default that is never left, and PoCL then puts a barrier inside a case.
TEST_F(DriverFault, PoclMisplacesABarrierAfterASwitchThatCoversEveryValue) {
    const std::string cases = R"(
        case 0: out[i] += 10; break;
        case 1: out[i] *= 20; break;
        case 2: out[i] <<= 4; break;
        case 3: out[i + 4] = 40; break;)";
    const Words given{3, 2, 1, 0, 0, 0, 0, 0};
    const Words right{3, 32, 20, 10, 40, 0, 0, 9};
    EXPECT_EQ(run("switch (out[i]) {" + cases + "}", given), right);
    EXPECT_EQ(run("switch (out[i] & 3) {" + cases + "}", given) != right, is_pocl_3_1());
}

}  // namespace driver_fault_test
