// What set_arguments() and launch() accept.
#include "support/device.hpp"
#include "support/stand_in.hpp"

namespace arguments_test {

class Arguments : public OnDevice {
protected:
    cl::Kernel kernel_of(const std::string& source, const std::string& options = {}) {
        return {cm::build<Vertex>(context, source, options), "k"};
    }

    /// Binds a stream of T to a pointer to the kernel's own struct.
    template <class T>
    void bind_to_struct(const std::string& members) {
        cm::set_arguments(kernel_of("typedef struct {" + members + "} Own; kernel void k(global Own* p) {}"),
                          cm::Stream<T>(queue, 2));
    }
};

TEST_F(Arguments, AreCheckedByNumberAndType) {
    const cl::Kernel kernel = kernel_of("kernel void k(constant Vertex_packed* v, float scale) {}");
    const cm::Stream<Vertex> vertices(queue, 2);
    EXPECT_NO_THROW(cm::set_arguments(kernel(), vertices, 1.0F));
    EXPECT_REFUSED(cm::set_arguments(kernel, cm::Stream<Ray>(queue, 2), 1.0F), "Argument 0 (`v`) of kernel k",
                   "stream of Ray");
    EXPECT_REFUSED(cm::set_arguments(kernel, vertices, 1), "`scale`", "declared float", "sint32");
    EXPECT_REFUSED(cm::set_arguments(kernel, vertices), "takes 2 arguments, but is given 1");
    EXPECT_REFUSED(cm::set_arguments(kernel, vertices, 1.0F, 1.0F), "is given more");
    EXPECT_REFUSED(cm::set_arguments(kernel, vertices.slice(1, 1), 1.0F), "starts at byte 28", "with_offset");
    EXPECT_REFUSED(cm::set_arguments(kernel, cm::with_offset(vertices)), "must be the ulong");
    EXPECT_REFUSED(cm::set_arguments(kernel, cm::Stream<Vertex>(), 1.0F), "`v`", "default-constructed");
    EXPECT_REFUSED(cm::set_arguments(cl::Kernel()), "Check the name");
}

TEST_F(Arguments, TheConstantLimitIsOnTheWholeBuffer) {
    StandIn driver;
    driver.answer(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, cl_ulong{65536});
    const cl::Kernel kernel = kernel_of("kernel void k(constant Vertex_packed* v) {}");
    EXPECT_NO_THROW(cm::set_arguments(kernel, cm::Stream<Vertex>(queue, 2340)));
    EXPECT_REFUSED(cm::set_arguments(kernel, cm::Stream<Vertex>(queue, 2341)), "65536", "65548");
    const cm::Stream<Vertex> big(queue, 100'000);
    EXPECT_REFUSED(cm::set_arguments(kernel, big.slice(0, 10)), "65536", "2800000", "on the whole buffer");
    EXPECT_REFUSED(cm::set_arguments(kernel, big.buffer()), "2800000");
}

TEST_F(Arguments, BuiltInParametersTakeWhatFitsThem) {
    const cl::Program program = cm::build<Vertex>(context, R"(
        typedef float real;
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

TEST_F(Arguments, ANamesakeOfTheBuiltTypeIsRefused) {
    const cl::Kernel kernel = kernel_of("kernel void k(global Vertex_packed* v, Vertex_packed one) {}");
    struct Vertex {
        float x, y;
    };
    EXPECT_REFUSED(cm::set_arguments(kernel, cm::Stream<Vertex>(queue, 1)), "`v`", "another layout");
    EXPECT_REFUSED(cm::set_arguments(kernel, cm::Stream<::Vertex>(queue, 1), Vertex{}), "`one`",
                   "another layout");
}

TEST_F(Arguments, TypedefsAreSeenThrough) {
    const cl::Kernel count =
        kernel_of("typedef int count_t; kernel void k(count_t n, global int* out) { *out = n; }");
    const cm::Stream<std::int32_t> out(queue, 1);
    EXPECT_REFUSED(cm::set_arguments(count, 3.0F, out), "declared count_t, which is int", "float32");
    cm::launch(queue, count, 1, 3, out);
    EXPECT_EQ(out.read(queue)[0], 3);

    const cl::Kernel sizes = kernel_of("kernel void k(global size_t* p) {}");
    EXPECT_REFUSED(cm::set_arguments(sizes, cm::Stream<std::uint32_t>(queue, 4)), "size_t*, which is ulong*",
                   "stream of uint32");
    EXPECT_NO_THROW(cm::set_arguments(sizes, cm::Stream<std::uint64_t>(queue, 4)));

    const cl::Kernel others = kernel_of(R"(
        typedef half small; typedef Vertex_packed Stored; enum Kind { sphere, box };
        kernel void k(global small* h, global Stored* v, global enum Kind* kinds, global float (*rows)[4], global void* any) {})");
    const cm::Stream<cm::half> halves(queue, 1);
    const cm::Stream<Vertex> vertices(queue, 1);
    EXPECT_NO_THROW(
        cm::set_arguments(others, halves, vertices, out, cm::Stream<cm::vec4>(queue, 1), vertices));
    EXPECT_REFUSED(cm::set_arguments(others, cm::Stream<std::int16_t>(queue, 1)), "small*", "sint16");
    EXPECT_NO_THROW(
        cm::set_arguments(kernel_of("kernel void k(global half* p) {}"), cm::Stream<cl_half>(queue, 1)));
    const cl::Kernel shadowed =
        kernel_of("typedef short number; kernel void k(global number* p) {}\n#define number float");
    EXPECT_REFUSED(cm::set_arguments(shadowed, cm::Stream<float>(queue, 1)), "which is short*");
    EXPECT_REFUSED(cm::set_arguments(others, halves, cm::Stream<Material>(queue, 1)), "Stored*", "Material");

    if (!traits.fp64) return;
    const cl::Kernel reals = kernel_of("typedef double real; kernel void k(global real* p) {}");
    EXPECT_REFUSED(cm::set_arguments(reals, cm::Stream<float>(queue, 4)), "real*, which is double*",
                   "stream of float32");
    EXPECT_NO_THROW(cm::set_arguments(reals, cm::Stream<double>(queue, 4)));
}

struct Q {
    cm::vec4 q;
    float x;
    std::int32_t id;
    cm::u8vec4 color;
    std::uint16_t steps[2];
};

TEST_F(Arguments, AKernelsOwnStructWorksWhereItsLayoutIsRight) {
    const cl::Program program = cm::detail::compile(context(), R"(
        typedef struct { float4 q; float x; int id; uchar4 color; ushort steps[2]; } Q;
        kernel void k(global Q* p, Q by) { const size_t i = get_global_id(0); p[i].x += p[i].q.w * by.id + by.steps[1]; })",
                                                    "");
    const cl::Kernel kernel(program, "k");
    const cm::Stream<Q> stream(queue, {Q{{0, 0, 0, 1}, 1, 0, {}, {}}, Q{{0, 0, 0, 2}, 5, 0, {}, {}}});
    cm::launch(queue, kernel, 2, stream, Q{{}, 0, 10, {}, {0, 100}});
    EXPECT_EQ(stream.read(queue)[1].x, 125);
    EXPECT_REFUSED(cm::set_arguments(kernel, cm::Stream<Vertex>(queue, 2)), "Q*", "stream of Vertex");
    EXPECT_REFUSED(cm::set_arguments(kernel, cm::with_offset(cm::Stream<Q>::over(buffer_of(Bytes(68)), 4))),
                   "alignment of 16", "only 4");
}

TEST_F(Arguments, AGeneratedStructWorksWhereItsLayoutIsRight) {
    const cl::Kernel kernel(cm::build<Q>(context, "kernel void k(global Q* p) { p[1].id = 7; }"), "k");
    const cm::Stream<Q> stream(queue, 2);
    cm::launch(queue, kernel, 1, stream);
    EXPECT_EQ(stream.read(queue)[1].id, 7);
}

TEST_F(Arguments, StructsAreComparedByTheirBytes) {
    struct Body {
        cl_float3 p;
        float m;
    };
    struct Padded {
        cm::vec3 p;
        float pad0;
    };
    struct Weighted {
        cm::vec3 p;
        float m;
    };
    EXPECT_REFUSED(bind_to_struct<cm::vec4>("float3 p; float m;"), "Own*", "float32x4",
                   "a size of 16, the kernel of 32");
    EXPECT_NO_THROW(bind_to_struct<Body>("float3 p; float m;"));
    EXPECT_NO_THROW(bind_to_struct<cm::vec4>("float x, y, z, w;"));
    EXPECT_NO_THROW(bind_to_struct<Padded>("float3 p;"));
    EXPECT_NO_THROW(bind_to_struct<Weighted>("float position[3], mass;"));
    EXPECT_REFUSED(bind_to_struct<Weighted>("float3 p;"),
                   "Weighted.m: host has float32 at byte 12, where the kernel has padding");
    EXPECT_REFUSED(bind_to_struct<Weighted>("float m, p[3];"),
                   "Weighted.p: host has it at byte 0, the kernel at byte 4");
    EXPECT_REFUSED(bind_to_struct<Weighted>("float p[3]; int kind;"), "Weighted.m", "int32 in `kind`");
    EXPECT_REFUSED(bind_to_struct<Body>("float3 p; float m; int added;"),
                   "Body.added: the kernel has int32 at byte 20, where the host has padding");
    EXPECT_REFUSED(bind_to_struct<Q>("float4 q; float x; uint id; uchar4 color; ushort steps[2];"), "Q.id",
                   "sint32", "uint32");
}

struct Numbered {
    float _11, _12, _21, _22;  // NOLINT: as Direct3D names them
};
struct Ball {
    cl_float3 centre;
    float radius;
};
struct Balls {
    Ball pair[2];
};
struct OwnVector {
    float x, y, z, w;
};
struct Surface {
    enum class Kind : std::int32_t { matte, glass };
    OwnVector color;
    Kind kind;
    float rest[3];
};
struct Link {
    std::uint64_t next;
    std::int32_t value, weight;
};

TEST_F(Arguments, IdiomsOfRealProjects) {
    const auto bind = [&](const std::string& declarations, const cm::DynamicStream& stream) {
        cm::set_arguments(kernel_of(declarations + " kernel void k(global Own* p) {}"), stream);
    };
    const cm::Stream<Numbered> matrices(queue, 1);
    EXPECT_NO_THROW(bind("typedef struct { float _11, _12, _21, _22; } Own;", matrices));
    EXPECT_REFUSED(bind("typedef struct { float _11, _21, _12, _22; } Own;", matrices),
                   "_12: host has it at byte 4");

    const std::string ball = "typedef struct { float3 centre; float radius, pad0, _pad[2]; } Sphere;";
    EXPECT_NO_THROW(bind(ball + "typedef struct { Sphere pair[2]; } Own;", cm::Stream<Balls>(queue, 1)));
    EXPECT_REFUSED(
        bind("typedef struct { float3 centre; float radius, pad, mass; } Own;", cm::Stream<Ball>(queue, 1)),
        "Ball.mass: the kernel has float32 at byte 24, where the host has padding");

    EXPECT_NO_THROW(bind("typedef struct { float3 color; enum { matte, glass } kind; float rest[3]; } Own;",
                         cm::Stream<Surface>(queue, 1)));

    const std::string link = "typedef struct { global float* next; int value, weight; } Own;";
    EXPECT_NO_THROW(bind(link, cm::Stream<Link>(queue, 1)));
    EXPECT_NO_THROW(cm::set_arguments(kernel_of(link + "kernel void k(global Own* p, local Own* q) {}"),
                                      cm::Scratch(queue, 2), cm::local_room(2)));
}

TEST_F(Arguments, LocalBytesAreRefusedForAThreeVector) {
    const cl::Kernel kernel = kernel_of("kernel void k(local float4* fours, local float3* threes) {}");
    EXPECT_REFUSED(cm::set_arguments(kernel, cl::Local(1024), cl::Local(64 * sizeof(cm::vec3))), "`threes`",
                   "takes 16", "local_room");
    EXPECT_NO_THROW(cm::set_arguments(kernel, cl::Local(1024), cm::local_room(64)));
    const auto in_struct = [&](const char* members) {
        return kernel_of(text("typedef struct { $0 } Own; kernel void k(local Own* p) {}", members));
    };
    EXPECT_REFUSED(cm::set_arguments(in_struct("float3 a, b;"), cl::Local(96)), "takes 32");
    EXPECT_NO_THROW(cm::set_arguments(in_struct("float4 a, b;"), cl::Local(96)));
}

TEST_F(Arguments, AnIncludedFileThatHasGoneIsNoReasonToSkipTheCheck) {
    cl::Program program;
    {
        const TemporaryFolder folder;
        folder.write("number.h", "typedef float number;");
        program = cl::Program(context, "#include \"number.h\"\nkernel void k(number n) {}");
        ASSERT_EQ(program.build(("-I " + folder.path() + (simulated() ? " -cl-opt-disable" : "")).c_str()),
                  CL_SUCCESS);
    }
    EXPECT_REFUSED(cm::set_arguments(cl::Kernel(program, "k"), 3), "number.h");
}

TEST_F(Arguments, ADecodedStructInsideAnotherIsFoundWhateverNamesIt) {
    struct Face {
        Vertex v[3];
    };
    const TemporaryFolder folder;
    const std::string declaration = "#define V Vertex\ntypedef struct { V v[3]; } Face;\n";
    folder.write("face.h", declaration);
    const cm::Stream<Face> faces(queue, 2);
    for (const std::string& start : {declaration, std::string("#include \"face.h\"\n")}) {
        const cl::Kernel kernel =
            kernel_of(start + "kernel void k(global Face* f) {}", "-I " + folder.path());
        EXPECT_REFUSED(cm::set_arguments(kernel, faces),
                       "Face.v.normal: host has it at byte 12, the kernel at byte 16");
        EXPECT_REFUSED(cm::set_arguments(kernel, cm::Stream<float>(queue, 42)),
                       "a size of 4, the kernel of 144");
    }
    EXPECT_NO_THROW(bind_to_struct<Face>("Vertex_packed v[3];"));

    struct Blob {
        std::uint8_t raw[48];
    };
    EXPECT_NO_THROW(bind_to_struct<Blob>("uchar raw[sizeof(Vertex)];"));
    EXPECT_NO_THROW(cm::set_arguments(kernel_of(R"(
        #if 0
        typedef struct { Vertex v; } Blob;
        #else
        typedef struct { uchar raw[48]; } Blob;
        #endif
        kernel void k(Blob b) {})"),
                                      Blob{}));
}

TEST_F(Arguments, AnswersAreRememberedWhileTheIncludedFilesStayTheSame) {
    const TemporaryFolder folder;
    folder.write("outer.h", "#include \"inner.h\"\n");
    const auto kernel_for = [&](const std::string& type) {
        folder.write("inner.h", text("typedef $0 number;\n", type));
        return kernel_of("#include \"outer.h\"\nkernel void k(global number* p) {}", "-I" + folder.path());
    };
    const cm::Stream<float> floats(queue, 1);
    cm::set_arguments(kernel_for("float"), floats);
    EXPECT_REFUSED(cm::set_arguments(kernel_for("long"), floats), "which is long*");

    const cl::Kernel again = kernel_for("float");
    const StandIn driver;
    cm::set_arguments(again, floats);
    EXPECT_THAT(driver.sources, testing::IsEmpty());

    const cl::Kernel outdated = kernel_for("short");
    folder.write("inner.h", "typedef float number;\n");
    EXPECT_REFUSED(cm::set_arguments(outdated, floats), "has changed or gone since it was built");
}

TEST_F(Arguments, BuildOptionsReachTheQuestion) {
    const cl::Kernel kernel =
        kernel_of("typedef NUMBER number; kernel void k(global number* p) {}",
                  "-D NUMBER=short -Werror -cl-fast-relaxed-math -cl-denorms-are-zero -cl-std=CL1.2");
    EXPECT_NO_THROW(cm::set_arguments(kernel, cm::Stream<std::int16_t>(queue, 1)));
    EXPECT_REFUSED(cm::set_arguments(kernel, cm::Stream<float>(queue, 1)), "which is short*");
}

TEST_F(Arguments, RoomForDecodedStructsHasTheDevicesSize) {
    const cl::Program program = cm::build<Vertex>(context, R"(
        kernel void reverse(global const Vertex_packed* in, local Vertex* shared, global Vertex_decoded* kept) {
            Vertex v = {0};  // Oclgrind reports padding that is copied without having been set
            const Vertex loaded = Vertex_load(in, get_global_id(0));
            v.position = loaded.position, v.normal = loaded.normal, v.materialIndex = loaded.materialIndex;
            shared[get_local_id(0)] = v;
            barrier(CLK_LOCAL_MEM_FENCE);
            kept[get_global_id(0)] = shared[get_local_size(0) - 1 - get_local_id(0)];
        }
        kernel void store(global const Vertex_decoded* kept, global Vertex_packed* out) { Vertex_store(out, get_global_id(0), kept[get_global_id(0)]); }
        typedef struct { int a; float b; } Dense;
        kernel void others(local Dense* dense, local float* floats, global float* numbers) {})");
    std::vector<Vertex> vertices = numbered_vertices(12);
    const cm::Stream<Vertex> stream(queue, vertices);
    const cm::Scratch kept(queue, 12);
    // Twelve of the host's 28 bytes happen to be seven of the device's 48.
    EXPECT_REFUSED(launch(program, "reverse", 12, 12, stream, cl::Local(12 * sizeof(Vertex)), kept),
                   "local Vertex*", "336 bytes", "takes 48", "local_room");
    launch(program, "reverse", 12, 12, stream, cm::local_room(12), kept);
    launch(program, "store", 12, 12, kept, stream);
    std::reverse(vertices.begin(), vertices.end());
    EXPECT_TRUE(stream.read(queue) == vertices);

    EXPECT_REFUSED(launch(program, "store", 12, 12, stream, stream), "Vertex_decoded*",
                   "at byte 12, the kernel at byte 16");
    EXPECT_REFUSED(launch(program, "others", 1, 1, cl::Local(64), cl::Local(64), kept),
                   "elements of 48 bytes, and these take 4");
    EXPECT_REFUSED(
        launch(program, "others", 1, 1, cm::local_room(traits.local_memory / 8), cm::local_room(1)),
        "`floats`", std::to_string(traits.local_memory));
}

TEST_F(Arguments, AKernelKeepsItsStreamsAliveAndNoLonger) {
    const cm::Stream<float> out(queue, 1);
    int freed = 0;
    const auto watched = [&](const cm::Stream<float>& stream) {
        clSetMemObjectDestructorCallback(
            stream.buffer()(), [](cl_mem, void* count) { ++*static_cast<int*>(count); }, &freed);
        return stream;
    };
    {
        const cl::Kernel kernel =
            kernel_of("kernel void k(global const float* in, global float* out) { *out = in[1]; }");
        cm::set_arguments(kernel, watched(cm::Stream<float>(queue, {1, 2})), out);
        EXPECT_EQ(freed, 0);
        queue.enqueueNDRangeKernel(kernel, cl::NullRange, 1);
        EXPECT_EQ(out.read(queue)[0], 2);
    }
    // A driver may let go of a kernel some time after it has run.
    for (int tries = 0; tries < 1000 && freed == 0; ++tries) cm::Stream<float>(queue, 1).read(queue);
    EXPECT_EQ(freed, 1);
}

TEST_F(Arguments, ANewKernelIsNotTakenForAReleasedOne) {
    const cl::Program program =
        cm::build<Vertex>(context, "kernel void floats(float x) {} kernel void ints(int x) {}");
    for (int turn = 0; turn < 20; ++turn) {
        cm::set_arguments(cl::Kernel(program, "floats"), 1.0F);
        EXPECT_REFUSED(cm::set_arguments(cl::Kernel(program, "ints"), 1.0F), "declared int");
    }
}

struct Tail {
    std::int32_t a;
    std::int8_t b;
};
struct alignas(128) Wide {
    float x, y;
};
struct Rgb {
    std::uint8_t r, g, b;
};

TEST_F(Arguments, StructsGoByValue) {
    const cl::Program program = cm::build<Tail, Wide, Rgb, Vertex>(context, R"(
        kernel void k(Tail_packed tail, Wide_packed wide, Rgb_packed first, Rgb_packed second, Vertex_packed vertex, global float* out) {
            out[0] = Tail_unpack(tail).a, out[1] = Tail_unpack(tail).b, out[2] = Vertex_unpack(vertex).normal.x;
            out[3] = Wide_unpack(wide).x, out[4] = Wide_unpack(wide).y, out[5] = Rgb_unpack(first).r, out[6] = Rgb_unpack(second).g;
        }
        typedef struct __attribute__((aligned(128))) { float x, y; } Own;
        kernel void own(Tail_packed tail, Own wide, global float* out) { out[0] = wide.y; })");
    const cm::Stream<float> out(queue, 7);
    launch(program, "k", 1, 1, Tail{-5, -6}, Wide{3, 4}, Rgb{10, 11, 12}, Rgb{20, 21, 22},
           Vertex{{1, 2, 3}, {7, 8, 9}, 0}, out);
    EXPECT_THAT(out.read(queue), ElementsAre(-5, -6, 7, 3, 4, 10, 21));
    const cl::Kernel tight = kernel_of(
        "typedef struct __attribute__((packed)) { uchar tag; float v; } Own; kernel void k(Own own, global "
        "float* out) { *out = own.v; }");
    if (traits.platform == "rusticl") {
        EXPECT_REFUSED(cm::launch(queue, tight, 1, Tagged{1, 2.5F}, out), "misaligned member",
                       "Tagged_packed");
    } else {
        cm::launch(queue, tight, 1, Tagged{1, 2.5F}, out);
        EXPECT_EQ(out.read(queue)[0], 2.5F);
    }
    if (traits.platform == "Portable Computing Language") {
        EXPECT_REFUSED(launch(program, "own", 1, 1, Tail{}, Wide{3, 4}, out), "PoCL loses", "Wide_packed");
    } else {
        launch(program, "own", 1, 1, Tail{}, Wide{3, 4}, out);
        EXPECT_EQ(out.read(queue)[0], 4);
    }
}

TEST_F(Arguments, NullptrIsANullPointer) {
    const cl::Kernel kernel = kernel_of(
        "kernel void k(global const float* optional, global int* out) { *out = optional == 0 ? 5 : 6; }");
    const cm::Stream<std::int32_t> out(queue, 1);
    cm::launch(queue, kernel, 1, nullptr, out);
    EXPECT_EQ(out.read(queue)[0], 5);
    cm::launch(queue, kernel, 1, cm::Stream<float>(queue, 1), out);
    EXPECT_EQ(out.read(queue)[0], 6);
    EXPECT_REFUSED(cm::set_arguments(kernel_of("kernel void k(ulong n) {}"), nullptr), "a null pointer");
}

TEST_F(Arguments, AViewStartsWhereNoSubBufferCould) {
    const cl::Kernel kernel = kernel_of(
        "kernel void k(global Vertex_packed* buffer, ulong offset) { "
        "Vertex_set_materialIndex(Vertex_at(buffer, offset), 0, 9); }");
    const cm::Stream<Vertex> all(queue, 3);
    cm::launch(queue, kernel, 1, cm::with_offset(cm::Stream<Vertex>::over(all.buffer()(), 28)));
    EXPECT_THAT(all.read(queue), ElementsAre(Vertex{}, Vertex{{}, {}, 9}, Vertex{}));
}

constexpr const char* moving_source = R"(
    typedef float real;
    kernel void k(global Vertex_packed* v, float3 to, real material) { Vertex_set_position(v, 1, to); Vertex_set_materialIndex(v, 1, material); })";

TEST_F(Arguments, AProgramWorksAfterBeingSavedAsABinary) {
    const cl::Program built = cm::build<Vertex>(context, moving_source);
    const cm::Stream<Vertex> stream(queue, 2);
    cm::set_arguments(cl::Kernel(built, "k"), stream, cm::vec3{}, 0.0F);
    const cl::Program loaded(context, {device}, built.getInfo<CL_PROGRAM_BINARIES>());
    ASSERT_EQ(loaded.build(), CL_SUCCESS);
    cm::verify<Vertex>(loaded);
    EXPECT_REFUSED(cm::verify<Ray>(loaded), "no accessors");
    launch(loaded, "k", 1, 1, stream, cm::vec3{1, 2, 3}, 7.0F);
    EXPECT_EQ(stream.read(queue)[1], (Vertex{{1, 2, 3}, {}, 7}));
    if (cm::detail::reported_parameters(cl::Kernel(loaded, "k")()).empty())
        return;  // the driver has kept none
    EXPECT_REFUSED(launch(loaded, "k", 1, 1, stream, cm::vec3{}, 7), "real, which is float");
}

TEST_F(Arguments, ADriverNeedGiveNoArgumentInfo) {
    StandIn driver;
    driver.argument_info = false;
    const cm::Stream<Vertex> stream(queue, 2);
    cm::launch(queue, kernel_of(moving_source), 1, stream, cm::vec3{1, 2, 3}, 7.0F);
    EXPECT_EQ(stream.read(queue)[1], (Vertex{{1, 2, 3}, {}, 7}));
}

}  // namespace arguments_test
