// build() and verify().
#include "support/device.hpp"

namespace build_test {

using Build = OnDevice;

struct Wind {
    float dt;
    cm::vec2 wind;
    std::uint64_t frame;
};

struct Edge {
    Vertex from, to;
};

TEST_F(Build, RefusesArgumentsThatBringTheLayoutBugBack) {
    EXPECT_REFUSED(cm::build<Wind>(context, "kernel void k(Wind p) {}"), "Kernel k takes `p`", "Wind_packed",
                   "Wind_unpack");
    EXPECT_REFUSED(cm::build<Vertex>(context, "kernel void k(global const Vertex* in) {}"), "Vertex_packed*",
                   "Vertex_load");
    EXPECT_REFUSED(cm::build<Edge>(context, "kernel void k(constant struct Vertex* v) {}"), "Vertex_packed*",
                   "add Vertex to the types");
    EXPECT_NO_THROW(cm::build<Vertex>(
        context,
        "typedef struct { int a; /* Vertex */ } Own; kernel void k(local Vertex* scratch, Own own) {}"));
    if (!traits.fp64) return;
    EXPECT_REFUSED(cm::build<Params>(context, "kernel void k(Params p) {}"), "Params_packed");
}

TEST_F(Build, ErrorsHaveTheUsersLineNumbers) {
    EXPECT_REFUSED(cm::build<Vertex>(context, "\n\nkernel void k() { mistake; }"), "source:3:", "mistake");
    EXPECT_REFUSED(cm::Transform<Vertex>(context, "out = in;\nout.nromal = 0;"), "body:2:", "nromal");
    EXPECT_REFUSED(
        (cm::build<Vertex, Ray>(context, "kernel void k(global Ray_packed* r) { Vertex_load(r, 0); }")),
        "incompatible pointer");
}

TEST_F(Build, LeftoversGetAHint) {
    EXPECT_REFUSED(
        cm::build<Vertex>(context, "kernel void k(global Vertex_packed* p) { p[1].normal.x = 0; }"),
        "In place of p[i].normal, write Vertex_get_normal(p, i) or Vertex_set_normal(p, i, value).");
    EXPECT_REFUSED(
        cm::build<Vertex>(context, "kernel void k(global Vertex_packed* p, global cm_counter* c) {}"),
        "CM_APPENDER(Type, name)");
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
