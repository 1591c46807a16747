// Built with TSan.
#include <thread>

#include "support/device.hpp"

using Threads = OnDevice;

TEST_F(Threads, ShareTheSelfTestAndAKernel) {
    const cm::Transform<Vertex> lift(context, "out = in; out.position.y = 1;");
    const cm::Filter<Vertex> keep(context, "in.materialIndex < 0.5f");
    const cl::Kernel mark(
        cm::build<Vertex>(
            context,
            "kernel void k(global Vertex_packed* p, float m) { Vertex_set_materialIndex(p, 0, m); }"),
        "k");
    std::vector<std::jthread> threads(4);
    for (std::jthread& thread : threads) {
        thread = std::jthread([&] {
            EXPECT_PASSED(cm::self_test<Material>(context, device));
            const cl::CommandQueue own(context, device);
            const cm::Stream<Vertex> in(own, numbered_vertices(3000));
            const cm::Stream<Vertex> out(own, 3000);
            for (int round = 0; round < 10; ++round) {
                EXPECT_EQ(keep(own, in, out), 1000);
                lift(own, in, out);
                EXPECT_EQ(out.read(own, 2999, 1)[0].position, (cm::vec3{2999, 1, -2999}));
                cm::launch(own, mark, 1, out, 5.0F);
                EXPECT_EQ(out.read(own, 0, 1)[0].materialIndex, 5);
            }
        });
    }
}

TEST_F(Threads, SendALongUploadThroughPinnedMemory) {
    const ScopedVariable as_on_a_gpu("CLMARSHAL_STAGED", "1");
    const Bytes bytes(std::size_t{65} << 20U, dirt);
    EXPECT_TRUE(cm::Stream<std::byte>(queue, bytes).read(queue) == bytes);
}
