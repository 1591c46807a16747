// How launch() cuts work into groups.
#include "support/device.hpp"
#include "support/stand_in.hpp"

namespace launch_test {

using testing::Each;
using testing::Pair;

class Launches : public OnDevice {
protected:
    cl::Kernel kernel_of(const std::string& source) { return {cm::build<Vertex>(context, source), "k"}; }
};

TEST_F(Launches, RunExactlyTheCount) {
    const cl::Kernel kernel =
        kernel_of("kernel void k(global uint* marks) { marks[get_global_id(0)] += 1; }");
    for (const std::size_t count : {0U, 1U, 97U, 1000U, 4096U, 4099U}) {
        const cm::Stream<std::uint32_t> marks(queue, count + 300);
        const cl::Event done = cm::launch(queue, kernel, count, marks);
        ASSERT_EQ(done.wait(), CL_SUCCESS);
        std::vector<std::uint32_t> expected(count, 1);
        expected.resize(marks.size());
        EXPECT_TRUE(marks.read(cl::CommandQueue(context, device)) == expected) << count;
    }
}

TEST_F(Launches, APrimeCountIsCutInTwoOnlyWhereNoKernelCanTell) {
    constexpr std::size_t prime = 100'003;
    const std::size_t count = simulated() ? 4099 : prime;
    const cl::Kernel blind = kernel_of("kernel void k(global uint* out) { out[get_global_id(0)] = 1; }");
    const cl::Kernel seeing = kernel_of(
        "#define COUNT(of) get_##of##_size(0)\nkernel void k(global uint* out) { out[get_global_id(0)] = "
        "COUNT(global); }");
    const cm::Stream<std::uint32_t> out(queue, count);
    const StandIn driver;
    cm::launch(queue, blind, count, out);
    ASSERT_EQ(driver.launches.size(), 2);
    EXPECT_GE(driver.launches[1].second, 32);
    cm::launch(queue, seeing, count, out);
    EXPECT_THAT(out.read(queue), Each(count));
}

TEST_F(Launches, HaveOneToThreeAxes) {
    const cl::Kernel kernel = kernel_of(R"(
        kernel void k(global uint* out) {
            const size_t i = (get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) + get_global_id(0);
            out[i] = 1000 * get_work_dim() + 100 * get_local_size(0) + 10 * get_local_size(1) + get_local_size(2);
        })");
    const cm::Stream<std::uint32_t> out(queue, 48);
    cm::launch(queue, kernel, cm::Grid(4, 6, 2).in_groups_of(2, 3, 1), out);
    EXPECT_THAT(out.read(queue), Each(3231));
    cm::launch(queue, kernel, cm::Grid(48).in_groups_of(8), out);
    EXPECT_THAT(out.read(queue), Each(1811));
    out.fill(queue, 0);
    cm::launch(queue, kernel, {3, 16}, out);
    EXPECT_THAT(out.read(queue), Each(testing::AllOf(testing::Gt(2000), testing::Lt(3000))));
    EXPECT_REFUSED(cm::launch(queue, kernel, cm::Grid(6, 8).in_groups_of(4, 4), out), "6 x 8 work-items",
                   "groups of 4 x 4");
}

TEST_F(Launches, GroupsSuitTheKernelAndItsLocalMemory) {
    const cl::Kernel required = kernel_of(
        "kernel __attribute__((reqd_work_group_size(8, 1, 1))) void k(global uint* out) { "
        "out[get_global_id(0)] = get_local_size(0); }");
    const cl::Kernel open = kernel_of(
        "kernel void k(global uint* out, local uint* room) { out[get_global_id(0)] = get_local_size(0); }");
    const cm::Stream<std::uint32_t> out(queue, 4096);
    cm::launch(queue, required, 4096, out);
    EXPECT_THAT(out.read(queue), Each(8));
    EXPECT_REFUSED(cm::launch(queue, required, 12, out), "12 work-items do not make whole groups of 8");
    EXPECT_REFUSED(cm::launch(queue, required, cm::Grid(16).in_groups_of(16), out), "requires groups of 8");
    cm::launch(queue, open, 4096, out, cm::local_room(16));
    EXPECT_THAT(out.read(queue), Each(16));

    StandIn driver;
    driver.kernel_group_limit = 4;
    const cl::Kernel limited(open.getInfo<CL_KERNEL_PROGRAM>(), "k");
    cm::launch(queue, limited, 4096, out, cm::local_room(256));
    EXPECT_THAT(out.read(queue), Each(4));
    EXPECT_REFUSED(cm::launch(queue, limited, cm::Grid(64).in_groups_of(8), out, cm::local_room(8)),
                   "kernel k", "groups of 8 where it allows 4", "CL_INVALID_WORK_GROUP_SIZE");
}

TEST_F(Launches, TooMuchLocalMemoryIsRefusedByName) {
    const cl::Program program = cm::build<Vertex>(context, R"(
        kernel void k(global uint* out) {
            local uint room[4096];
            room[get_local_id(0)] = 1;
            barrier(CLK_LOCAL_MEM_FENCE);
            *out = room[*out];
        })");
    const cm::Stream<std::uint32_t> out(queue, 1);
    StandIn driver;
    driver.answer(CL_DEVICE_LOCAL_MEM_SIZE, cl_ulong{8192});
    EXPECT_REFUSED(cm::launch(queue, cl::Kernel(program, "k"), 1, out), "Kernel k needs",
                   "bytes of local memory", "has 8192");
}

template <class Bin, std::size_t Bins>
struct Histogram {
    float total;
    Bin bins[Bins];
};

class LongRecords : public OnDevice {
protected:
    bool compiles_slowly() const { return traits.platform == "rusticl"; }

    /// `launch_kernel` runs the README's kernel on all the records.
    template <class Bin, std::size_t Bins>
    void expect_totals(
        const std::string& sum,
        const std::function<void(const cl::Kernel&, const cm::DynamicStream&)>& launch_kernel) {
        using Record = Histogram<Bin, Bins>;
        std::vector<Record> records(simulated() ? 8 : 8192);
        for (Record& record : records) record.bins[3] = 4;
        const cm::Stream<Record> stream(queue, records);
        const cl::Kernel kernel(cm::build<Record>(context, text(R"(
            kernel void k(global $0_packed* p, float by) {
                $0 v = $0_load(p, get_global_id(0));
                $1
                $0_store(p, get_global_id(0), v);
            })",
                                                                stream.layout().name, sum)),
                                "k");
        launch_kernel(kernel, stream);
        for (const Record& record : stream.read(queue))
            ASSERT_EQ((std::pair<float, float>(record.total, record.bins[3])), std::pair(2.0F, 4.0F));
    }
};

TEST_F(LongRecords, RunWhenTheDriverChoosesTheGroup) {
    const auto by_hand = [&](const cl::Kernel& kernel, const cm::DynamicStream& stream) {
        cm::set_arguments(kernel, stream, 0.5F);
        ASSERT_EQ(queue.enqueueNDRangeKernel(kernel, cl::NullRange, stream.size()), CL_SUCCESS);
    };
    expect_totals<float, 255>("v.total += by * v.bins[3];", by_hand);
    if (compiles_slowly()) return;
    expect_totals<float, 1023>("v.total += by * v.bins[3];", by_hand);
    expect_totals<cm::half, 254>("v.total += by * v.bins[3];", by_hand);
}

TEST_F(LongRecords, GetGroupsThatFitTheStack) {
    if (compiles_slowly()) GTEST_SKIP() << "this driver takes minutes to compile so long a record";
    expect_totals<float, 4095>(
        "for (int k = 0; k < 4095; ++k) v.total += by * v.bins[(k + get_global_id(0)) % 4095];",
        [&](const cl::Kernel& kernel, const cm::DynamicStream& stream) {
            cm::launch(queue, kernel, stream.size(), stream, 0.5F);
        });
}

}  // namespace launch_test
