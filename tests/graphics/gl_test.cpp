// Vertex arrays, buffers and counters on a real GL driver.
#include "driver_stand_ins.hpp"
#include "shader_api.hpp"
#include "support/device.hpp"
// After the loader.
#include <clmarshal/gl_sharing.hpp>

namespace gl_test {

using cm::detail::GlBuffer;

class Gl : public OnDevice {
protected:
    void SetUp() override { support::start_gl(); }
    void TearDown() override { EXPECT_EQ(glGetError(), GL_NO_ERROR); }

    static Bytes read(GLuint buffer) {
        Bytes bytes(cm::detail::gl_buffer_size(buffer));
        cm::detail::read_gl_buffer(buffer, 0, bytes);
        return bytes;
    }

    /// What vertex fetch makes of the records, as four components each of `scalar`.
    static Bytes fetch(const cm::Layout& layout, const Bytes& records, const std::string& type,
                       std::size_t component_bytes) {
        const GlBuffer vertices(records);
        const GLuint array = support::make_vertex_array();
        cm::gl::set_vertex_array(array, vertices, layout);
        return draw(array, text("layout(location = 0) in $0 a; flat out $0 b; void main() { b = a; }", type),
                    records.size() / layout.stride, 4 * component_bytes);
    }

    /// The output `b` of a vertex shader, for each of `count` points.
    static Bytes draw(GLuint array, const std::string& shader, std::size_t count, std::size_t output_bytes) {
        const GlBuffer captured{Bytes(output_bytes * count)};
        support::draw_offscreen(1, 1);
        glUseProgram(support::link_program({{GL_VERTEX_SHADER, "#version 430\n" + shader}}, "b"));
        glBindVertexArray(array);
        glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, captured);
        glEnable(GL_RASTERIZER_DISCARD);
        glBeginTransformFeedback(GL_POINTS);
        glDrawArrays(GL_POINTS, 0, static_cast<GLsizei>(count));
        glEndTransformFeedback();
        glDisable(GL_RASTERIZER_DISCARD);
        return read(captured);
    }
};

TEST_F(Gl, VertexFetchAgreesWithOurDecodingOfEveryFormat) {
    std::size_t judged = 0;
    for (const cm::Format format : cm::all_formats()) {
        // GL does not unfold octahedral vectors or know booleans; it fetches their codes as other formats.
        if (format->gl_type == 0 || format->encoding == cm::Encoding::octahedral ||
            format->encoding == cm::Encoding::boolean)
            continue;
        const cm::Layout layout = cm::element_layout(format);
        const cm::detail::Probe probe(layout);
        const std::size_t size = format->scalar == cm::Scalar::f64 ? 8 : 4;
        const Bytes fetched =
            fetch(layout, probe.readable(),
                  cm::detail::GlslTarget().type_name({format->scalar, format->components}), size);
        for (std::size_t k = 0; k < probe.records() * format->components; ++k) {
            const std::uint64_t ours = cm::detail::decode(
                format, &probe.readable()[k / format->components * format->size])[k % format->components];
            if (format->scalar == cm::Scalar::f32) {
                const float value = cm::detail::float_of(static_cast<std::uint32_t>(ours));
                // GL asks for about 1 part in 10^5. llvmpipe keeps 24 bits of a 32-bit fraction, and divides
                // fixed by 65535.
                const float scale =
                    format->name.find("norm32") == 1
                        ? 1
                        : std::fabs(value) * (format->encoding == cm::Encoding::fixed ? 2.0F : 1.0F);
                ASSERT_NEAR(peek<float>(fetched, 4 * k), value, 1e-5F * scale) << format->name;
            } else {
                ASSERT_EQ(std::memcmp(&fetched[size * k], &ours, size), 0) << format->name;
            }
        }
        ++judged;
    }
    EXPECT_EQ(judged, 100);
}

TEST_F(Gl, EveryFormatSurvivesATripThroughAVertexArray) {
    const GlBuffer buffer{Bytes(256)};
    for (const cm::Format format : cm::all_formats()) {
        if (format->gl_type == 0 || format->encoding == cm::Encoding::octahedral ||
            format->encoding == cm::Encoding::boolean)
            continue;
        const cm::Layout layout =
            LayoutBuilder("Vertex").field("first", "uint8").field("second", format).build();
        const GLuint array = support::make_vertex_array();
        cm::gl::set_vertex_array(array, buffer, layout, {.byte_offset = 64});
        const cm::gl::VertexArray found = cm::gl::read_vertex_array(array, {"first", "second"});
        ASSERT_EQ(found.streams.size(), 1);
        EXPECT_EQ(cm::detail::signature(found.streams[0].layout), cm::detail::signature(layout));
        EXPECT_EQ(found.streams[0].byte_offset, 64);
    }
    EXPECT_REFUSED(cm::gl::attributes(cm::layout_of<std::int64_t>()), "GL has no vertex attribute");
    EXPECT_REFUSED(
        cm::gl::set_vertex_array<Vertex>(support::make_vertex_array(), buffer, {.first_location = 1000}),
        "needs location 1002");
}

TEST_F(Gl, AVectorOfDoublesTakesOneLocation) {
    const GLuint program = support::link_program({{GL_VERTEX_SHADER, R"(#version 430
        layout(location = 0) in dvec3 a[3];
        out vec3 b;
        void main() { b = vec3(a[0] + a[1] + a[2]); })"}},
                                                 "b");
    EXPECT_EQ(glGetAttribLocation(program, "a[2]"), 2);
    EXPECT_EQ(cm::gl::attributes(cm::layout_of<cm::mat<double, 3>>()).at(2).location, 2);

    // Mesa 25's llvmpipe fetches several such inputs wrongly at any locations. 22 is the last known to be
    // right.
    const std::string_view version = reinterpret_cast<const char*>(glGetString(GL_VERSION));
    if (version.find("Mesa") != std::string_view::npos && version.find("Mesa 22.") == std::string_view::npos)
        return;
    Bytes bytes(72);
    poke(bytes, 0, std::array<double, 9>{1, 2, 3, 4, 5, 6, 7, 8, 9});
    const GlBuffer buffer(bytes);
    const GLuint array = support::make_vertex_array();
    cm::gl::set_vertex_array<cm::mat<double, 3>>(array, buffer);
    const Bytes got = draw(
        array,
        "layout(location = 0) in dmat3 m; out vec4 b; void main() { b = vec4(m[0].x, m[1].x, m[2].xz); }", 1,
        16);
    EXPECT_EQ(peek<cm::vec4>(got, 0), (cm::vec4{1, 4, 7, 9}));
}

TEST_F(Gl, ASecondBufferLeavesTheFirstBound) {
    const GlBuffer first(bytes_of({1, 0, 0, 0}));
    const GlBuffer second(bytes_of({2, 0, 0, 0}));
    const GLuint array = support::make_vertex_array();
    cm::gl::set_vertex_array<std::uint32_t>(array, first);
    cm::gl::set_vertex_array<std::uint32_t>(array, second, {.first_location = 4, .divisor = 1});
    const Bytes got = draw(array,
                           "layout(location = 0) in uint x; layout(location = 4) in uint y; flat out uvec2 "
                           "b; void main() { b = uvec2(x, y); }",
                           1, 8);
    EXPECT_EQ(peek<cm::uvec2>(got, 0), (cm::uvec2{1, 2}));
    EXPECT_REFUSED(cm::gl::set_vertex_array<Vertex>(array, first, {.byte_offset = 1}),
                   "Vertex.position must be aligned to 4");
    EXPECT_REFUSED(cm::gl::set_vertex_array<Vertex>(array, 98765), "98765 is not a buffer");
}

TEST_F(Gl, OldStylePointersAreSortedIntoStreams) {
    const GLuint array = support::make_vertex_array();
    const GlBuffer buffer{Bytes(4000)};
    glBindVertexArray(array);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    const auto point = [](GLuint location, GLint size, GLenum type, GLsizei stride, std::size_t offset) {
        glEnableVertexAttribArray(location);
        glVertexAttribPointer(location, size, type, GL_TRUE, stride, reinterpret_cast<void*>(offset));
    };
    point(0, 4, GL_UNSIGNED_BYTE, 16, 12);
    point(1, 3, GL_FLOAT, 16, 0);
    point(3, 2, GL_SHORT, 0, 3000);
    glBindVertexArray(0);
    const cm::gl::VertexArray found = cm::gl::read_vertex_array(array, {"color", "position"});
    ASSERT_EQ(found.streams.size(), 2);
    EXPECT_EQ(cm::detail::signature(found.streams[0].layout), "Vertex{attribute3:snorm16x2@0;}4");
    EXPECT_EQ(found.streams[0].byte_offset, 3000);
    EXPECT_EQ(cm::detail::signature(found.streams[1].layout),
              "Vertex1{position:float32x3@0;color:unorm8x4@12;}16");
    EXPECT_EQ(cm::detail::gl_integer(GL_VERTEX_ARRAY_BINDING), 0);
}

TEST_F(Gl, ALentBufferComesBackChanged) {
    Bytes bytes(4 + 2 * sizeof(Vertex) + 5, dirt);
    GLuint buffer = 0;
    glCreateBuffers(1, &buffer);
    glNamedBufferStorage(buffer, static_cast<GLsizeiptr>(bytes.size()), bytes.data(),
                         0);  // glBufferSubData would fail on this
    const cm::Transform<Vertex> number(context, "out = (Vertex){0}; out.materialIndex = index + 1;");
    for (const cm::gl::Access access : {cm::gl::Access::read, cm::gl::Access::read_write}) {
        EXPECT_EQ(read(buffer), bytes);
        const cm::gl::Lent<Vertex> lent(queue, buffer, access, 4);
        EXPECT_FALSE(lent.shared());
        number(queue, lent.stream(), lent.stream());
    }
    poke(bytes, 4, std::array<Vertex, 2>{{{{}, {}, 1}, {{}, {}, 2}}});
    EXPECT_EQ(read(buffer), bytes);
    EXPECT_REFUSED(cm::gl::Lent<Vertex>(queue, buffer, cm::gl::Access::read, 4, 3),
                   "3 records need 84 bytes");
    EXPECT_REFUSED(cm::gl::Lent<Vertex>(queue, 98765), "not a buffer");
}

TEST_F(Gl, ALoanLosesNoResults) {
    using cm::gl::Access;
    const GlBuffer buffer{Bytes(16)};
    {
        cm::gl::Lent<std::uint32_t> front(queue, buffer, Access::read_write, 0, 2);
        EXPECT_REFUSED(cm::gl::Lent<std::uint32_t>(queue, buffer), "Bytes 0 to 7", "already lent");
        const cm::gl::Lent<std::uint32_t> back(queue, buffer, Access::read_write, 8);
        front.stream().write(queue, std::array{1U, 2U});
        back.stream().write(queue, std::array{3U, 4U});

        glMapNamedBuffer(buffer, GL_READ_ONLY);
        EXPECT_REFUSED(front.give_back(), "is mapped");
        glUnmapNamedBuffer(buffer);
    }
    EXPECT_EQ(peek<cm::uvec4>(read(buffer), 0), (cm::uvec4{1, 2, 3, 4}));
}

using Words = cm::gl::Lent<std::uint32_t>;

TEST_F(Gl, ASharedLoanAndASecondOneBothKeepTheirResults) {
    using cm::gl::Access;
    for (const bool shared_starts_first : {true, false}) {
        for (const bool shared_ends_first : {true, false}) {
            const stand_in::GlSharing sharing(device);
            const GlBuffer buffer(bytes_of({1, 0, 0, 0, 2, 0, 0, 0, 3, 0, 0, 0, 4, 0, 0, 0, 0xCD, 0xCD}));
            std::optional<Words> front;
            if (shared_starts_first) front.emplace(sharing.queue, buffer, Access::read_write, 0, 2);
            Words back(queue, buffer, Access::read_write, 8);  // in another OpenCL context, even
            if (!shared_starts_first) front.emplace(sharing.queue, buffer, Access::read_write, 0, 2);
            EXPECT_TRUE(front->shared());
            EXPECT_THAT(front->stream().read(sharing.queue), ElementsAre(1, 2));
            EXPECT_THAT(back.stream().read(queue), ElementsAre(3, 4));

            front->stream().write(sharing.queue, std::array{5U, 6U});
            back.stream().write(queue, std::array{7U, 8U});
            if (shared_ends_first) front.reset();
            back.give_back();
            front.reset();
            EXPECT_EQ(read(buffer), bytes_of({5, 0, 0, 0, 6, 0, 0, 0, 7, 0, 0, 0, 8, 0, 0, 0, 0xCD, 0xCD}));
        }
    }
}

TEST_F(Gl, OnlyOneLoanAtATimeSharesABuffer) {
    using cm::gl::Access;
    const stand_in::GlSharing sharing(device);
    const GlBuffer buffer(bytes_of({1, 0, 0, 0}));
    {
        const Words reader(sharing.queue, buffer, Access::read);
        const Words writer(sharing.queue, buffer);
        EXPECT_TRUE(reader.shared());
        EXPECT_FALSE(writer.shared());
        EXPECT_REFUSED(Words(sharing.queue, buffer), "already lent");
        EXPECT_THAT(writer.stream().read(sharing.queue), ElementsAre(1));
        writer.stream().write(sharing.queue, std::array{2U});
    }
    EXPECT_EQ(read(buffer), bytes_of({2, 0, 0, 0}));
    EXPECT_TRUE(Words(sharing.queue, buffer).shared());
}

TEST_F(Gl, BuffersOfOneNameInTwoContextsStayApart) {
    const stand_in::GlSharing sharing(device);
    const GlBuffer buffer(bytes_of({1, 0, 0, 0}));
    const GlBuffer copied(bytes_of({1, 0, 0, 0}));
    const Words first(sharing.queue, buffer);
    Words first_copied(queue, copied);

    EGLDisplay display = eglGetCurrentDisplay();
    EGLContext original = eglGetCurrentContext();
    // Unlike a core context, a default one lets us choose a buffer's name.
    EGLContext other = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, nullptr);
    ASSERT_TRUE(eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, other));
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, 4, bytes_of({2, 0, 0, 0}).data(), GL_DYNAMIC_COPY);
    {
        const Words second(queue, buffer);
        EXPECT_THAT(second.stream().read(queue), ElementsAre(2));
    }
    EXPECT_REFUSED(first_copied.give_back(), "another GL context");
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, original);
    eglDestroyContext(display, other);
}

TEST_F(Gl, RunningOutOfMemoryIsReportedAndLosesNothing) {
    const GlBuffer buffer(bytes_of({1, 0, 0, 0}));
    {
        const stand_in::OutOfMemory failing(epoxy_glGetBufferSubData);
        EXPECT_REFUSED(Words(queue, buffer), "Reading GL buffer", "GL_OUT_OF_MEMORY");
    }
    {
        const stand_in::OutOfMemory failing(epoxy_glBufferData);
        EXPECT_REFUSED(Words(queue, buffer), "Writing 4 bytes", "GL_OUT_OF_MEMORY");  // from the destructor
    }
    Words lent(queue, buffer);
    lent.stream().write(queue, std::array{2U});
    {
        const stand_in::OutOfMemory failing(epoxy_glCopyBufferSubData);
        EXPECT_REFUSED(lent.give_back(), "GL_OUT_OF_MEMORY");
    }
    lent.give_back();
    EXPECT_EQ(read(buffer), bytes_of({2, 0, 0, 0}));
}

TEST_F(Gl, AnErrorOfTheProgramsOwnStaysPending) {
    const GlBuffer buffer{Bytes(4)};
    const auto error_after_a_loan = [&] {
        EXPECT_NO_THROW(Words(queue, buffer));
        return glGetError();
    };
    glEnable(GL_FLOAT);
    EXPECT_EQ(error_after_a_loan(), GL_INVALID_ENUM);
    glLineWidth(-1);
    EXPECT_EQ(error_after_a_loan(), GL_INVALID_VALUE);
    glEndTransformFeedback();
    EXPECT_EQ(error_after_a_loan(), GL_INVALID_OPERATION);
}

/// Sets a ufloat11-11-10 attribute on Mesa as GL 4.3, prints what came of it, and ends the process.
[[noreturn]] void set_packed_floats_on_gl_43(const char* extensions) {
    setenv("CLMARSHAL_GL_DEVICE", "llvmpipe", 1);
    setenv("MESA_GL_VERSION_OVERRIDE", "4.3", 1);
    setenv("MESA_EXTENSION_OVERRIDE", extensions, 1);
    support::start_gl();
    const GlBuffer buffer{Bytes(4)};
    const GLuint array = support::make_vertex_array();
    try {
        cm::gl::set_vertex_array<cm::ufloat11_11_10>(array, buffer);
        std::cerr << cm::gl::read_vertex_array(array).streams.at(0).layout.fields[0].format->name
                  << " is set";
    } catch (const cm::Error& error) {
        std::cerr << error.what();
    }
    std::_Exit(glGetError() == GL_NO_ERROR ? 0 : 1);
}

TEST(Gl43OnMesa, PackedFloatAttributesNeedTheirExtension) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");  // a fresh process, since Mesa reads its settings once
    EXPECT_EXIT(set_packed_floats_on_gl_43("-GL_ARB_vertex_type_10f_11f_11f_rev"), testing::ExitedWithCode(0),
                "needs GL 4.4 or GL_ARB_vertex_type_10f_11f_11f_rev");
    EXPECT_EXIT(set_packed_floats_on_gl_43(""), testing::ExitedWithCode(0), "ufloat11-11-10 is set");
}

TEST_F(Gl, APartialLastWordIsRefused) {
    EXPECT_REFUSED(cm::gl::bind_storage(0, GlBuffer(Bytes(15)), cm::layout_of<cm::u8vec3>(), 5),
                   "need 16 bytes", "has 15");
    EXPECT_NO_THROW(cm::gl::bind_storage(0, GlBuffer(Bytes(16)), cm::layout_of<cm::u8vec3>(), 5));
}

TEST_F(Gl, TheSelfTestIsOneCallAndKeepsBindings) {
    const GlBuffer own{Bytes(64)};
    glBindBufferRange(GL_SHADER_STORAGE_BUFFER, 1, own, 0, 32);
    EXPECT_PASSED((cm::gl::self_test<Vertex, Voxel, QuantBlock, cm::mat3>()));
    GLint size = 0;
    glGetIntegeri_v(GL_SHADER_STORAGE_BUFFER_SIZE, 1, &size);
    EXPECT_EQ(size, 32);

    glUseProgram(cm::detail::GlProgram("#version 430\nlayout(local_size_x = 1) in; void main() {}"));
    EXPECT_REFUSED(cm::gl::self_test<Vertex>(), "has been deleted");
    glUseProgram(0);
}

TEST_F(Gl, AtomicCountersLieWhereTheStructHasThem) {
    struct Counters {
        cm::atomic_u32 a[2];
        cm::atomic_u32 b;
    };
    const GlBuffer buffer{Bytes(16)};
    glBindBufferBase(GL_ATOMIC_COUNTER_BUFFER, 0, buffer);
    run_shader(Api::gl,
               "#version 430\n" +
                   cm::glsl_counters({{cm::layout_of<Counters>(), "c", 0, 4}}, cm::gl::counter_limits()) + R"(
        layout(local_size_x = 10) in;
        void main() {
            if (gl_LocalInvocationID.x == 0u) atomicCounterIncrement(c_a[0]);
            if (gl_LocalInvocationID.x < 4u) atomicCounterIncrement(c_a[1]);
            atomicCounterIncrement(c_b);
        })",
               {}, 100);
    EXPECT_EQ(peek<cm::uvec4>(read(buffer), 0), (cm::uvec4{0, 100, 400, 1000}));
}

}  // namespace gl_test
