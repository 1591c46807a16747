// build(), verify() and set_arguments().
#include "support/device.hpp"

namespace build_test {

using Build = OnDevice;

struct Wind {
    float dt;
    cm::vec2 wind;
    std::uint64_t frame;
};

TEST_F(Build, RefusesArgumentsThatBringTheLayoutBugBack) {
    EXPECT_REFUSED(cm::build<Wind>(context, "kernel void k(Wind p) {}"), "Kernel k takes `p`", "Wind_packed",
                   "Wind_unpack");
    EXPECT_REFUSED(cm::build<Vertex>(context, "kernel void k(global const Vertex* in) {}"), "Vertex_packed*",
                   "Vertex_load");
    EXPECT_REFUSED(cm::build<Voxel>(context, "kernel void k(constant struct Material* m) {}"),
                   "Material_packed*", "add Material to the types");
    EXPECT_REFUSED(
        cm::build<Vertex>(
            context, "typedef struct { Vertex v[3]; } Face; typedef Face F; kernel void k(global F* f) {}"),
        "takes `f`");
    EXPECT_NO_THROW(cm::build<Vertex>(
        context,
        "typedef struct { int a; /* Vertex */ } Own; kernel void k(local Vertex* scratch, Own own) {}"));
    if (!traits.fp64) return;
    EXPECT_REFUSED(cm::build<Params>(context, "kernel void k(Params p) {}"), "Params_packed");
}

TEST_F(Build, StructsGoByValue) {
    struct Tail {
        std::int32_t a;
        std::int8_t b;
    };
    const cl::Program program = cm::build<Tail, Vertex, Wind>(context, R"(
        kernel void k(Tail_packed tail, Vertex_packed vertex, Wind_packed params, global float* out) {
            const Wind w = Wind_unpack(params);
            out[0] = Tail_unpack(tail).a, out[1] = Tail_unpack(tail).b, out[2] = Vertex_unpack(vertex).normal.x;
            out[3] = w.wind.x, out[4] = w.wind.y, out[5] = w.frame;
        })");
    const cm::Stream<float> out(queue, 6);
    launch(program, "k", 1, 1, Tail{-5, -6}, Vertex{{1, 2, 3}, {7, 8, 9}, 0}, Wind{1, {3, 4}, 99}, out);
    EXPECT_THAT(out.read(queue), ElementsAre(-5, -6, 7, 3, 4, 99));
}

TEST_F(Build, ErrorsHaveTheUsersLineNumbers) {
    EXPECT_REFUSED(cm::build<Vertex>(context, "\n\nkernel void k() { mistake; }"), "source:3:", "mistake");
    EXPECT_REFUSED(cm::Transform<Vertex>(context, "out = in;\nout.nromal = 0;"), "body:2:", "nromal");
    EXPECT_REFUSED(
        (cm::build<Vertex, Ray>(context, "kernel void k(global Ray_packed* r) { Vertex_load(r, 0); }")),
        "incompatible pointer");
}

TEST_F(Build, ArgumentsAreChecked) {
    const cl::Kernel kernel(
        cm::build<Vertex>(context, "kernel void k(constant Vertex_packed* v, float scale) {}"), "k");
    const cm::Stream<Vertex> vertices(queue, 2);
    EXPECT_NO_THROW(cm::set_arguments(kernel(), vertices, 1.0F));
    EXPECT_REFUSED(cm::set_arguments(kernel, cm::Stream<Ray>(queue, 2), 1.0F), "Argument 0 (`v`) of kernel k",
                   "stream of Ray");
    EXPECT_REFUSED(cm::set_arguments(kernel, vertices, 1), "`scale`", "declared float", "sint32");
    EXPECT_REFUSED(cm::set_arguments(kernel, vertices), "takes 2 arguments, but is given 1");
    EXPECT_REFUSED(cm::set_arguments(kernel, vertices, 1.0F, 1.0F), "is given more");
    EXPECT_REFUSED(cm::set_arguments(kernel, vertices.slice(1, 1), 1.0F), "starts at byte 28", "with_offset");
    EXPECT_REFUSED(cm::set_arguments(kernel, cm::with_offset(vertices)), "must be the ulong");

    const std::size_t limit = traits.max_constant_buffer;
    EXPECT_NO_THROW(
        cm::detail::check_constant_size("v", cm::layout_of<Vertex>(), 2340, std::size_t{2340} * 28, 65536));
    EXPECT_REFUSED(
        cm::detail::check_constant_size("v", cm::layout_of<Vertex>(), 2341, std::size_t{2341} * 28, 65536),
        "65536", "65548", "2340 fit");
    if (limit > std::size_t{256} << 20U) return;  // too much to allocate for a test
    EXPECT_NO_THROW(cm::set_arguments(kernel, cm::Stream<Vertex>(queue, limit / 28), 1.0F));
    EXPECT_REFUSED(cm::set_arguments(kernel, cm::Stream<Vertex>(queue, limit / 28 + 1), 1.0F),
                   std::to_string(limit));
}

TEST_F(Build, BuiltInParametersTakeWhatFitsThem) {
    const cl::Program program = cm::build<Vertex>(context, R"(
        typedef float real;
        struct Hit { float t; };
        struct Hit hit(Vertex v) { struct Hit h = {v.position.x}; return h; }
        kernel void other(global struct Hit* hits) {}
        kernel void k(real x, float3 v, float16 m, global const float3* in, global real* out) { *out = x + v.z + m.sf + in[1].y; })");
    const cm::Stream<cl_float3> in(queue, {cl_float3{}, cl_float3{{0, 1000, 0, 0}}});
    const cm::Stream<float> out(queue, 1);
    launch(program, "k", 1, 1, 100.0F, cm::vec3{0, 0, 10}, cm::mat4::identity(), in, out);
    EXPECT_EQ(out.read(queue)[0], 1111);
    EXPECT_REFUSED(launch(program, "k", 0, 1, 1.0F, cm::vec2{}), "declared float3, but is given a float32x2");
    EXPECT_REFUSED(launch(program, "k", 0, 1, 1.0F, in.buffer()), "is given a buffer");
    EXPECT_REFUSED(launch(program, "k", 0, 1, 1.0F, cm::vec3{}, cm::mat4{}, cm::Stream<cm::vec3>(queue, 2)),
                   "stream of float32x3");
}

TEST_F(Build, ANamesakeOfTheBuiltTypeIsRefused) {
    const cl::Program program =
        cm::build<::Vertex>(context, "kernel void k(global Vertex_packed* v, Vertex_packed one) {}");
    const cl::Kernel kernel(program, "k");
    struct Vertex {
        float x, y;
    };
    EXPECT_REFUSED(cm::set_arguments(kernel, cm::Stream<Vertex>(queue, 1)), "`v`", "another layout");
    EXPECT_REFUSED(cm::set_arguments(kernel, cm::Stream<::Vertex>(queue, 1), Vertex{}), "`one`",
                   "another layout");
}

TEST_F(Build, ACounterMadeFromTheInputIsRefused) {
    const cl::Kernel kernel(cm::build<Vertex>(context,
                                              "kernel void k(global const Vertex_packed* in, global "
                                              "Vertex_packed* out, global cm_counter* c) {}"),
                            "k");
    const cm::Stream<Vertex> in(queue, 100);
    EXPECT_REFUSED(cm::set_arguments(kernel, in, cm::Stream<Vertex>(queue, 10), cm::Counter(queue, in)),
                   "a counter for 100 records", "stream of 10");
}

TEST_F(Build, ACounterMadeFromAnotherOutputIsRefused) {
    const cl::Program program = cm::build<Vertex, Ray>(context, R"(
        void emit(global Ray_packed* to, global cm_counter* under) { Ray_append(to, under, (Ray){0}); }
        kernel void direct(global Ray_packed* all, global Ray_packed* hits, global cm_counter* count) {
            // Ray_append(all, count, ray);
            if ('{' == '"') return; Ray_append(hits, count, Ray_load(all, 0));
        }
        kernel void either(global Ray_packed* all, global Ray_packed* hits, global cm_counter* count) {
        #if 0
            Ray_append(hits, count, (Ray){0});
        #else
            Ray_append(all, count, (Ray){0});
        #endif
        }
        kernel void indirect(global Vertex_packed* all, global Ray_packed* hits, global cm_counter* count) { emit(hits, count); })");
    const cm::Stream<Ray> many(queue, 100);
    const cm::Stream<Ray> few(queue, 5);
    const cm::Stream<Vertex> vertices(queue, 100);
    const cl::Kernel direct(program, "direct");
    const cl::Kernel indirect(program, "indirect");
    EXPECT_REFUSED(cm::set_arguments(direct, many, few, cm::Counter(queue, many)),
                   "a counter for 100 records", "stream of 5");
    EXPECT_REFUSED(cm::set_arguments(indirect, vertices, few, cm::Counter(queue, vertices)),
                   "a counter for 100 records");
    EXPECT_NO_THROW(cm::set_arguments(cl::Kernel(program, "either"), many, few, cm::Counter(queue, many)));
    EXPECT_NO_THROW(cm::set_arguments(direct, few, many, cm::Counter(queue, many)));
    EXPECT_NO_THROW(cm::set_arguments(indirect, vertices.slice(0, 5), many, cm::Counter(queue, many)));
    EXPECT_REFUSED(cm::set_arguments(cl::Kernel(program, "misspelt")), "Check the name");
}

TEST_F(Build, AViewStartsWhereNoSubBufferCould) {
    const cl::Program program = cm::build<Vertex>(context, R"(
        kernel void mark(global Vertex_packed* buffer, ulong offset) { Vertex_set_materialIndex(Vertex_at(buffer, offset), 0, 9); })");
    const cm::Stream<Vertex> all(queue, 3);
    launch(program, "mark", 1, 1, cm::with_offset(cm::Stream<Vertex>::over(all.buffer()(), 28)));
    EXPECT_THAT(all.read(queue), ElementsAre(Vertex{}, Vertex{{}, {}, 9}, Vertex{}));
}

TEST_F(Build, VerifyCatchesAStaleGeneratedFile) {
    const auto built_from = [&](const std::string& generated) {
        return cm::detail::compile(context(), generated + "kernel void own(int n) {}", "");
    };
    cm::Layout old = cm::layout_of<Vertex>();
    std::swap(old.fields[0].offset, old.fields[1].offset);
    EXPECT_NO_THROW(cm::verify<Vertex>(built_from(cm::opencl_source<Vertex>())));
    EXPECT_NO_THROW(cm::verify<Vertex>(cm::build<Vertex>(context, "kernel void own(int n) {}")));
    EXPECT_REFUSED(cm::verify<Vertex>(built_from(cm::opencl_source(old))), "Vertex", "stale");
    EXPECT_REFUSED(cm::verify<Ray>(built_from(cm::opencl_source<Vertex>())),
                   "Ray: the program has no accessors");
}

}  // namespace build_test
