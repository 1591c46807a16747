#include <numeric>

#include "support/device.hpp"
#include "support/stand_in.hpp"

namespace stream_test {

using Streams = OnDevice;

TEST_F(Streams, StartZeroedAndHoldNoPadding) {
    const cm::Stream<Tagged> stream(queue, 7);
    EXPECT_EQ(contents(stream.buffer()), Bytes(35));
    EXPECT_TRUE(cm::Stream<Vertex>(queue, std::vector<Vertex>()).read(queue).empty());
}

TEST_F(Streams, PartsAreReadAndWritten) {
    const cm::Stream<std::uint16_t> stream(queue, {1, 2, 3, 4, 5});
    stream.slice(1, 4).write(queue, std::vector<std::uint16_t>{30, 40}, 1);
    EXPECT_THAT(stream.read(queue), ElementsAre(1, 2, 30, 40, 5));
    EXPECT_THAT(stream.read(queue, 3, 2), ElementsAre(40, 5));
    EXPECT_REFUSED(stream.read(queue, 4, 2), "do not fit in a stream of 5");
    EXPECT_REFUSED(stream.slice(SIZE_MAX, 2), "do not fit");
    stream.slice(4, 1).map(queue)[0] += 1;
    EXPECT_EQ(stream.map(queue, cm::MapMode::read)[4], 6);
}

TEST_F(Streams, TheLastRecordMayEndAtItsLastField) {
    const cm::Layout layout = LayoutBuilder("P").field("p", "float32x3").stride(28).build();
    EXPECT_EQ(cm::DynamicStream::over(buffer_of(Bytes(68)), layout, 0, 3).size(), 3);
    EXPECT_REFUSED(cm::DynamicStream::over(buffer_of(Bytes(67)), layout, 0, 3), "need 68 bytes", "has 67");
    EXPECT_REFUSED(cm::DynamicStream(queue, layout, Bytes(67)), "67 bytes", "68");
}

TEST_F(Streams, MisalignedMemoryIsRefusedUntilTheLayoutAllowsIt) {
    std::vector<Ray> rays(3);
    const std::span<std::byte> shifted = std::as_writable_bytes(std::span(rays)).subspan(4, 128);
    EXPECT_REFUSED(cm::DynamicStream::borrow(queue, cm::layout_of<Ray>(), shifted), "aligned to 16",
                   "only to 4");
    EXPECT_REFUSED(cm::Stream<Vertex>::over(buffer_of(Bytes(100)), 2), "aligned to 4");
    cm::Layout loose = cm::layout_of<Ray>();
    loose.alignment = 4;
    const cm::DynamicStream stream = cm::DynamicStream::borrow(queue, loose, shifted);
    cm::DynamicTransform(context, loose, loose, "out.b = 2;")(queue, stream, stream);
    EXPECT_EQ(peek<float>(stream.read_bytes(queue), 64 + 28), 2);
}

TEST_F(Streams, BorrowedMemoryHasTheResultsWhenTheStreamGoes) {
    std::vector<float> numbers(simulated() ? 100 : 4'000'000, 1);
    const cm::Transform<float> add(context, "out = in + 1;");
    {
        const auto stream = cm::Stream<float>::borrow(queue, numbers);
        add(queue, stream, stream);
    }
    EXPECT_EQ(numbers.back(), 2);
}

TEST_F(Streams, RawHandlesKeepTheirReference) {
    const cl::Buffer buffer = buffer_of(Bytes(56));
    EXPECT_EQ(cm::Stream<Vertex>::over(buffer()).size(), 2);
    EXPECT_EQ(buffer.getInfo<CL_MEM_REFERENCE_COUNT>(), 1);
}

TEST_F(Streams, WhatCannotWorkIsRefused) {
    EXPECT_REFUSED(cm::Stream<Vertex>(queue, traits.max_allocation / 28 + 1), "allocates at most");
    EXPECT_REFUSED(cm::Stream<Vertex>(queue, SIZE_MAX / 2), "cannot be addressed");
    const cl::Context other(device);
    const cm::Stream<Vertex> foreign(cl::CommandQueue(other, device), 1);
    EXPECT_REFUSED(foreign.read(queue), "another OpenCL context");
    cl_int status = CL_SUCCESS;
    const cl::CommandQueue unordered(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, &status);
    if (status != CL_SUCCESS) return;  // not every driver has them
    EXPECT_REFUSED(cm::Stream<Vertex>(unordered, 1), "out-of-order");
}

TEST_F(Streams, ALongUploadArrivesWholeThroughPinnedMemory) {
    if (simulated()) GTEST_SKIP() << "the simulator keeps state for every byte";
    const ScopedVariable as_on_a_gpu("CLMARSHAL_STAGED", "1");
    const cl::Context own(device);  // its first long upload
    const cl::CommandQueue own_queue(own, device);
    std::vector<std::uint32_t> words(17'000'003);
    std::iota(words.begin(), words.end(), 5);
    const cm::Stream<std::uint32_t> stream(own_queue, words.size() + 1);
    const StandIn driver;
    stream.write(own_queue, words, 1);
    EXPECT_EQ(driver.writes, 65);  // a MiB at a time
    EXPECT_TRUE(stream.read(own_queue, 1, words.size()) == words);
}

TEST_F(Streams, AnyQueueMayUseOneAtOnce) {
    const std::size_t count = simulated() ? 1000 : 30'000'000;
    const cl::CommandQueue second(context, device);
    const cm::Stream<float> stream(queue, count);
    stream.write(second, std::array{5.0F}, count - 1);
    queue.finish();
    EXPECT_EQ(stream.read(queue, count - 1, 1)[0], 5);

    stream.map(queue).back() = 6;
    EXPECT_EQ(stream.read(second, count - 1, 1)[0], 6);
    stream.map(queue).back() = 7;
    stream.write(second, std::array{8.0F}, count - 1);
    queue.finish();
    EXPECT_EQ(stream.read(queue, count - 1, 1)[0], 8);
}

TEST_F(Streams, ADefaultConstructedOneIsEmptyUntilAssigned) {
    cm::Stream<Vertex> stream;
    EXPECT_TRUE(stream.empty() && stream.read(queue).empty() && cm::DynamicStream().empty());
    EXPECT_REFUSED(stream.fill(queue, {}), "default-constructed");
    stream = cm::Stream<Vertex>(queue, numbered_vertices(2));
    EXPECT_EQ(stream.read(queue), numbered_vertices(2));
}

TEST_F(Streams, AreFilledAtAnyStrideAndOffset) {
    for (const std::size_t count : {0U, 1U, 7U, simulated() ? 30'001U : 9'000'001U}) {
        for (const Bytes& record :
             {bytes_of({1, 2, 3, 4, 5}), bytes_of({9}), bytes_of({1, 2, 3, 4}), bytes_of({1, 2, 1})}) {
            const std::size_t offset = count == 7 ? 3 : 4;
            Bytes expected(offset + count * record.size() + 2, dirt);
            const cl::Buffer buffer = buffer_of(expected);
            const cm::Layout layout = LayoutBuilder("R").field("b", "uint8").array(record.size()).build();
            cm::DynamicStream::over(buffer, layout, offset, count).fill_bytes(queue, record).wait();
            for (std::size_t k = 0; k < count; ++k)
                std::memcpy(&expected[offset + k * record.size()], record.data(), record.size());
            EXPECT_TRUE(contents(buffer) == expected) << count << " of " << record.size();
        }
    }
    const cm::Stream<Vertex> vertices(queue, 3);
    vertices.slice(1, 2).fill(queue, {{1, 2, 3}, {4, 5, 6}, 7});
    EXPECT_THAT(vertices.read(queue),
                ElementsAre(Vertex{}, Vertex{{1, 2, 3}, {4, 5, 6}, 7}, Vertex{{1, 2, 3}, {4, 5, 6}, 7}));
}

TEST_F(Streams, AreCopiedOnTheDevice) {
    const cm::Stream<std::uint16_t> stream(queue, {1, 2, 3, 4, 5});
    const cm::Stream<std::uint16_t> tail = stream.slice(2, 3).clone(queue);
    stream.slice(0, 2).copy_to(queue, stream.slice(3, 2));
    EXPECT_THAT(stream.read(queue), ElementsAre(1, 2, 3, 1, 2));
    EXPECT_THAT(tail.read(queue), ElementsAre(3, 4, 5));
    EXPECT_REFUSED(stream.copy_to(queue, tail), "5 records and the destination 3");
    EXPECT_REFUSED(stream.slice(0, 3).copy_to(queue, stream.slice(2, 3)), "overlaps");
    EXPECT_REFUSED(stream.copy_to(queue, cm::Stream<cm::half>(queue, 5)), "holds float16");
}

template <class Records>
concept Sendable = requires(cm::Stream<float> stream, cl::CommandQueue queue) {
    stream.write_async(queue, std::declval<Records>());
};
static_assert(Sendable<std::vector<float>&> && Sendable<std::span<float>> && !Sendable<std::vector<float>>);

TEST_F(Streams, TransfersNeedNotWait) {
    const cm::Stream<float> stream(queue, 3);
    const std::vector<float> sent{1, 2};
    std::vector<float> received(3, -1);
    // Oclgrind and Mesa 22 run or wait for a queue when it is flushed, so there it cannot be held up.
    const bool holds_queue = !simulated() && traits.platform != "rusticl";
    cl::UserEvent gate(context);
    const std::vector<cl::Event> gates{gate};
    if (holds_queue) queue.enqueueBarrierWithWaitList(&gates);
    const cm::Transfer write = stream.write_async(queue, sent, 1);
    const cm::Transfer read = stream.read_async(queue, received);
    EXPECT_TRUE(!holds_queue || received[2] == -1);
    gate.setStatus(CL_COMPLETE);
    read.wait();
    EXPECT_THAT(received, ElementsAre(0, 1, 2));
}

}  // namespace stream_test
