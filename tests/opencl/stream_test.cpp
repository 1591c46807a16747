#include <numeric>

#include "support/device.hpp"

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

TEST_F(Streams, ALongUploadArrivesWhole) {
    if (simulated()) GTEST_SKIP() << "the simulator keeps state for every byte";
    std::vector<std::uint32_t> words(17'000'003);
    std::iota(words.begin(), words.end(), 5);
    const cm::Stream<std::uint32_t> stream(queue, words.size() + 1);
    stream.write(queue, words, 1);
    EXPECT_TRUE(stream.read(queue, 1, words.size()) == words);
}

}  // namespace stream_test
