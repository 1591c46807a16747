"""`clmarshal check`, and `gen` and `explain` on the same files."""

import json
import sys
import unittest

from support import CLMARSHAL, ROOT, Case

sys.path.append(str(ROOT / "tests/property"))
import make_structs

PREAMBLE = """#include <CL/cl_platform.h>
#include <glm/gtc/quaternion.hpp>
#include <array>
#include <cstdint>
#include <vector>
struct Own { float x, y, z, w; };
class alignas(16) Vector { union { float lanes[4]; struct { float x, y, z, w; }; }; public: Vector(); Vector(float, float, float); };
struct Entity { int id; }; struct Timed { double t; }; struct Empty {};
template <class T, int N> struct Row { T values[N]; }; template <class T> struct Tagged : Empty, Entity, Row<T, 2> { T last; };
"""

# The host's struct, the device's, and "agree", "note" or the field that is named in the mismatch.
CASES = [
    ("{ cl_float3 p; float d; }", "{ float3 p; float d; }", "agree"),
    ("{ cl_float3 p; }", "{ float p[3], d; }", "d"),
    ("{ alignas(16) Own p; }", "{ float4 p; }", "agree"),
    ("{ alignas(16) Own p; }", "{ float3 p; }", "agree"),
    ("{ Vector p; }", "{ float4 p; }", "agree"),
    ("{ Vector p; }", "{ float3 p; }", "agree"),
    ("{ Vector p; }", "{ int4 p; }", "p.lanes"),
    ("{ uint16_t d; uint8_t q[16]; }", "{ half d; uchar q[16]; }", "agree"),
    ("{ alignas(64) glm::mat4 m; }", "{ float16 m; }", "agree"),
    ("{ _Float16 h; std::array<short, 3> s; }", "{ half h; short s[3]; }", "agree"),
    ("{ float a, b; }", "{ float u, v; }", "note"),
    ("{ cl_float4 a; float b; }", "{ float4 a; float b, pad[3]; }", "note"),
    ("{ glm::vec4 a; }", "{ float4 a; }", "note"),
    ("{ float a, b; }", "{ float b, a; }", "a"),
    ("{ cl_float4 a; float b; }", "{ float4 a; float b; int added; }", "added"),
    ("{ cl_float4 a; float b; int added; }", "{ float4 a; float b; }", "added"),
    ("{ enum { red0, green0 } c; }", "{ enum { green0, red0 } c; }", "c"),
    ("{ enum class Kind { box, ball } k; }", "{ enum { KIND_BALL, KIND_BOX } k; }", "k"),
    ("{ enum class Kind { box, ball } k; }", "{ uint k; }", "agree"),
    ("{ union { int a[2]; float b; }; }", "{ union { int a[2]; struct { int skip; float b; }; }; }", "b"),
    ("{ glm::quat q; }", "{ struct { float w, x, y, z; } q; }", "q"),
    ("{ float q[4]; }", "{ struct { float w, x, y, z; } q; }", "agree"),
    ("{ alignas(16) glm::vec4 box; }", "{ struct { float x, y, w, h; } box; }", "agree"),
    ("{ int n; float d[]; }", "{ int n; float d[1]; }", "agree"),
    ("{ int n; float d[]; }", "{ int n; float2 d[0]; }", "d"),
    ("{ cl_int4 v; }", "{ uint4 v; }", "v"),
    ("{ uint32_t index : 24, mask : 8; }", "{ uint index_and_mask; }", "note"),
    (": Entity, Timed { S_() {} private: float mass; }", "{ int id; double t; float mass; }", "agree"),
    (": Timed, Entity { float mass; }", "{ int id; double t; float mass; }", "t"),
    (": Tagged<short> {}", "{ int id; short values[2], last; }", "agree"),
    ("{ virtual void f(); int a; }", "{ int a; }", ""),
    ("{ std::vector<int> a; }", "{ int a; }", ""),
]
KERNEL = "typedef struct { float3 p; float d; } Ball;\nkernel void k(global Ball* b) { b->d = length(b->p); }"
BALL = "#include <CL/cl_platform.h>\ntypedef struct Ball_ { cl_float3 p; float d; } Ball;"


class Check(Case):
    def check(self, *words, **checks):
        return self.call(CLMARSHAL, "check", *words, **checks)

    def spirv(self, name, source, *options):
        self.call("glslangValidator", "-V", *options, self.write(name, source), "-o", f"{name}.spv")
        return f"{name}.spv"

    def test_structs_that_people_have(self):
        self.write("host.hpp", PREAMBLE + "".join(f"struct S{k} {host.replace('S_', f'S{k}')};\n" for k, (host, _, _) in enumerate(CASES)))
        self.write("k.cl", "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n" + "".join(f"typedef struct {device} S{k};\n" for k, (_, device, _) in enumerate(CASES)))
        report = json.loads(self.check("host.hpp", "k.cl", "--json", "--device", "none", status=1))
        self.assertEqual(len(report["pairs"]), len(CASES))
        for line, (pair, case) in enumerate(zip(report["pairs"], CASES), 2):
            self.assertEqual(pair["failures"][0]["field"] if pair["failures"] else "note" if pair["notes"] else "agree", case[2], (case, pair))
            self.assertEqual(pair["device_place"], f"k.cl:{line}")

    def test_the_report_has_places_and_a_fix(self):
        self.write("v.h", "struct Vertex {\n float position[3];\n float normal[3];\n};")
        report = self.check("v.h", self.write("v.cl", "\ufeff// Windows\r\nstruct Vertex { float3 position,\r\n normal; };").name, status=1)
        self.assertIn("v.h:3: Vertex.normal: host has it at byte 12, `struct Vertex` at byte 16. See v.cl:3.", report)
        self.assertIn("declare it alignas(16)", report)

    def test_a_device_confirms_and_is_not_needed(self):
        self.write("ball.h", BALL), self.write("k.cl", KERNEL)
        self.assertIn("1 of 1 agree, as measured on", self.check("ball.h", "k.cl"))
        self.assertIn("No OpenCL device", self.check("ball.h", "k.cl", env={"OCL_ICD_VENDORS": str(self.folder)}))
        self.check("ball.h", "k.cl", "--device", "abacus", status=1, says=["abacus"])
        # Only the driver's own compiler takes the first branch.
        self.write("inner/real.h", "#ifndef __SPIR64__\n#define real double\n#else\n#define real float\n#endif")
        self.write("k.cl", '#include "real.h"\n' + KERNEL.replace("float d", "real d"))
        self.check("ball.h", "k.cl", "-I", "inner", "--device", "none")
        self.assertRegex(self.check("ball.h", "k.cl", "-I", "inner", status=1), "d: host has it as float32, `Ball` on .* as float64")

    def test_a_shared_header_is_read_as_each_side_reads_it(self):
        header = "#if{} {}\ntypedef float3 v3;\n#else\ntypedef struct {{ float x, y, z; }} v3;\n#endif\ntypedef struct {{ v3 p; float r; }} S;"
        self.write("both.h", header.format("def", "__OPENCL_VERSION__"))
        self.assertIn("S.r: host has it at byte 12", self.check("both.h", "both.h", "--device", "none", status=1))
        self.write("both.h", header.format("", "defined(__OPENCL_VERSION__) && !defined(__SPIR64__)"))
        self.assertRegex(self.check("both.h", "both.h", status=1), "S.r: host has it at byte 12, `S` on ")

    def test_pairs_macros_and_targets(self):
        self.write("a.h", "#include <stdint.h>\nstruct Sample { int32_t class; REAL t; }; struct Scene { int n; };")
        self.write("k.cl", "struct Point { int class; REAL t; }; struct Scene { float other; };")
        words = ["a.h", "k.cl", "-D", "REAL=double", "--device", "none"]
        self.check(*words, "--pair", "Sample=Point")
        self.assertIn("at byte 4", self.check(*words, "--pair", "Sample=Point", "--target", "i686-linux-gnu", status=1))
        self.check(*words, "--target", "powerpc64-linux-gnu", status=1, says=["little-endian"])
        self.check(*words, "--pair", "Sampel=Point", status=1, says=['Did you mean "Sample"'])
        self.check(*words, "--pair", "Sample=Pint", status=1, says=["k.cl has Point, Scene"])
        self.assertIn("Not paired: Point", self.check(*words, status=1))
        self.check(*words, "--skip", "Scene", status=1, says=["nothing was checked", "--pair"])
        for wrong in (["a.h"], ["a.h", "k.cl", "--pair", "Sample"], ["a.h", "k.cl", "--pair", "Sample="]):
            self.check(*wrong, status=2)

    def test_what_cannot_be_read_is_never_a_pass(self):
        self.write("ball.h", BALL), self.write("k.cl", KERNEL)
        self.check("ball.h", self.write("bad.cl", KERNEL.replace("b->p", "b->q")), status=1, says=["bad.cl:2:", "no member named 'q'"])
        self.assertIn("expected ';'", json.loads(self.check(self.write("bad.h", BALL.replace("p;", "p")), "k.cl", "--json", status=1))["error"])
        self.check("ball.h", "k.cl", "missing.cl", status=1, says=["missing.cl", "Cannot open"])
        self.check("ball.h", self.write("s.comp", "#version 450"), status=1, says=["glslangValidator"])
        module = (self.folder / self.spirv("s.comp", "#version 450\nlayout(binding = 0) uniform Ball { vec3 p; layout(offset = 16) float d; }; void main() {}")).read_bytes()
        self.check("ball.h", "s.comp.spv")
        for damaged in (module[:-4], module[:-1], module[:60], b"text" * 9):
            self.check("ball.h", "k.cl", self.write("cut.spv", damaged), status=1, says=["cut.spv", "SPIR-V module"])

    def test_shaders(self):
        self.write("h.hpp", """#include <glm/glm.hpp>
            struct Vertex { glm::vec3 position; glm::vec2 uv; int bone; }; struct Camera { glm::mat4 view; glm::vec3 eye, up; };
            struct Good { glm::mat4 view; glm::vec4 eye, up; }; struct List { unsigned count; alignas(16) glm::vec3 items[]; };""")
        source = """#version 450
            layout(location = 0) in vec3 inPosition; layout(location = 1) in vec2 inUV; layout(location = 2) in int inBone;
            layout(set = 1, binding = 2) uniform Camera { mat4 view; vec3 eye, up; };
            layout(binding = 0) readonly buffer List { uint count; vec3 items[]; };
            void main() { gl_Position = view * vec4(inPosition + eye + up + items[count], inUV.x + inBone); }"""
        report = self.check("h.hpp", self.spirv("a.vert", source), status=1)
        self.assertIn("Camera.up: host has it at byte 76, uniform block `Camera` at byte 80", report)
        self.assertIn("List.items: host has 2 elements, 12 bytes apart", report)
        self.check("h.hpp", "a.vert.spv", "--pair", "Vertex=vertex_inputs", "--pair", "Good=Camera")
        for old, new, message in [("= 1) in", "= 3) in", "host has it at location 1"), ("in int", "in float", "takes 1 floats")]:
            self.assertIn(message, self.check("h.hpp", self.spirv("b.vert", source.replace(old, new)), "--pair", "Vertex=vertex_inputs", status=1))

        stripped = self.spirv("c.vert", source, "-g0")
        self.check("h.hpp", stripped, status=1, says=["nothing was checked", "1:2"])
        self.check("h.hpp", stripped, "--pair", "Good=1:2")
        self.assertIn("byte 88", self.check("h.hpp", stripped, "--pair", "Camera=1:2", status=1))
        hlsl = "cbuffer Good { float4x4 view; float3 eye; float3 up; }; float4 main() : SV_Position { return mul(view, float4(eye + up, 1)); }"
        self.check("h.hpp", self.spirv("d.vert", hlsl, "-D", "-e", "main"))
        self.assertRegex(self.call(CLMARSHAL, "explain", "a.vert.spv", "--type", "Camera"), r"up +float32x3 +80")
        self.assertIn("_get_member2(", self.call(CLMARSHAL, "gen", stripped, "--type", "1:2"))


class Headers(Case):
    def test_a_c_header_gets_accessors(self):
        self.write("p.h", """#include "inner.h"
            typedef struct Params_ { long n; unsigned short d; unsigned char q[16]; } Params; typedef struct { Params two[2]; } Both; struct Node { struct Node* next; };""")
        inner = self.write("inner.h", "struct Hidden { int a; };")
        source = self.call(CLMARSHAL, "gen", "p.h", "--format", "Params.d=float16", "--format", "Params.q=uint4x2", says=["Node is left out", "pointer"])
        self.assertNotIn("Hidden", source)
        self.write("k.cl", source + "kernel void k(global Params_packed* p, global Both_packed* b) { Params_store(p, 0, Both_get_two(b, 0, 1)); Params_set_d(p, 0, Params_get_q(p, 0, 3).y * 0.5f); }")
        self.call("clang", "-cl-std=CL1.2", "-fsyntax-only", "k.cl")
        for target, stride in [("x86_64-linux-gnu", 32), ("x86_64-w64-mingw32", 24)]:
            self.assertEqual(json.loads(self.call(CLMARSHAL, "gen", "p.h", "--type", "Params", "--lang", "json", "--target", target))["stride"], stride)
        self.assertIn(" Params_load(", self.call(ROOT / "tools/clmarshal-gen", "p.h", "Params"))
        self.call(CLMARSHAL, "gen", "p.h", "--type", "Node", status=1, says=["Node.next is a pointer"])
        self.call(CLMARSHAL, "gen", "p.h", "--type", "Params", "-o", inner, status=1, says=["would be lost"])
        self.assertRegex(self.call(CLMARSHAL, "explain", self.write("v.cl", "struct V { float3 a; float b; };")), r"b +float32 +16")

    def test_the_reader_and_reflection_agree(self):
        count = 120
        header = self.write("random.hpp", "\n".join([
            "#include <CL/cl_platform.h>\n#include <clmarshal/glm.hpp>\nnamespace cm = clmarshal;", *(code for code, _ in make_structs.draw(2, count)), """
            template <class T, int N> struct Pair { T a[N]; };
            struct Mine { float lanes[4]; }; CLMARSHAL_TYPE_FORMAT(Mine, "float32x3")
            class Theirs { short s[2]; }; template <> struct cm::Adapter<Theirs> { using type = cm::u16vec2; };
            enum class Kind : char { a };
            struct Base { int id; }; CLMARSHAL_DESCRIBE(Base, id)
            struct Noted : Base { Mine m[2]; Theirs t; float w[16]; cl_float3 p; glm::mat3x4 g; glm::quat q; cm::atomic_u32 n; Kind k[2]; Pair<unsigned long, 2> pair; struct { int x; } unnamed; };
            CLMARSHAL_DESCRIBE(Noted, m, t, w, p, g, q, n, k, pair, unnamed)
            CLMARSHAL_FORMAT(Noted, w, "mat4"); CLMARSHAL_FORMAT(Noted, p, "float32x3"); CLMARSHAL_NAME(Noted, "Renamed");"""]))
        types = [*(f"S{k}" for k in range(count)), "Noted", "Pair<float, 3>"]

        def in_any_order(text):
            return json.loads(text, object_hook=lambda one: {**one, "fields": sorted(one["fields"], key=lambda field: field["name"])} if "fields" in one else one)

        read = in_any_order(self.call(CLMARSHAL, "gen", header, "--lang", "json", "-I", ROOT / "include", *(f"--type={name}" for name in types)))
        reflected = in_any_order(self.call(ROOT / "tools/clmarshal-gen", header, *types, "--lang", "json"))
        self.assertEqual(len(read), len(types))
        for ours, theirs in zip(read, reflected):
            self.assertEqual(ours, theirs)


unittest.main()
