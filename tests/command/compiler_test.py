"""What users' compilers make of the headers: clean builds, and errors that say what to do."""

import os
import unittest

from support import ROOT, Case

COMPILERS = ("g++", "clang++")
FLAGS = ["-std=c++20", f"-I{ROOT}/include", "-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Werror"]

REFUSED = [
    ("struct S { float* p; };", "a pointer means nothing on the device. Store an index"),
    ("struct S { int& r; float f; };", "a reference member is a host address"),
    ("struct S { std::string name; };", "Use a fixed-size array"),
    ("struct S { int n; std::string_view name; };", "Use a fixed-size array"),
    ("struct S { virtual int f(); int n; };", "virtual functions"),
    ("struct B { int a; }; struct S : virtual B { int b; }; CLMARSHAL_DESCRIBE(S, b)", "a virtual base holds a host pointer. Inherit without"),
    ("struct B { int a; }; CLMARSHAL_DESCRIBE(B, a) struct M : virtual B {}; struct S : M { int b; }; CLMARSHAL_DESCRIBE(S, a, b)",
     "a virtual base holds a host pointer. Inherit without"),
    ("struct B {}; struct alignas(32) V : private virtual B { int b; }; CLMARSHAL_DESCRIBE(V, b) struct S { V v; };",
     "a virtual base holds a host pointer. Inherit without"),
    ("struct B { int a; }; struct S final : virtual B { int b; }; CLMARSHAL_DESCRIBE(S, b)", "may have a virtual base"),
    ("struct B { int a; }; CLMARSHAL_DESCRIBE(B, a) struct L : B {}; struct R : B {}; struct S : L, R { int b; }; CLMARSHAL_DESCRIBE(S, b)",
     "Describe the classes in between"),
    ("struct B { int a; }; struct S : B { int b; }; BOOST_DESCRIBE_STRUCT(S, (B), (b))", "names a base that is not described"),
    ("struct S { S(); int n; };", "CLMARSHAL_DESCRIBE(Type, a, b)"),
    ("struct B { int a; }; struct S : B { int b; };", "a base class"),
    ("union U { int a; float b; }; struct S { U u; };", "Otherwise list them after the union"),
    ("union S { int a; float b; };", "a union's arms. List them after it: CLMARSHAL_DESCRIBE(Type, a, b)"),
    ("struct S { int kind; union { int a; float b; }; };", "Otherwise list them after the union"),
    ("struct S { unsigned a : 10; float b; };", "cannot see bit-fields"),
    ("namespace m { struct V { char c; }; } using S = m::V; CLMARSHAL_NAME(S, \"W\")", "in the namespace of its type"),
    ("struct S { long double x; };", "devices have no such type"),
    ("struct E { explicit E(int); int n; }; struct S { int a; E e{1}; };", "cannot count this struct's members"),
]

USER = """
#include <clmarshal/clmarshal.hpp>
struct Vertex { clmarshal::vec3 position; float weights[5]; };
"""


class Compilers(Case):
    def compile(self, compiler, source, *flags, **checks):
        self.call(compiler, *FLAGS, "-fsyntax-only", *flags, self.write("user.cpp", source), **checks)

    def test_what_cannot_be_marshalled_gets_one_error_with_a_fix(self):
        # One compile holds them all, each in a namespace of its own.
        cases = [f"namespace n{k} {{ {code} const auto& layout = clmarshal::layout_of<S>(); }}" for k, (code, _) in enumerate(REFUSED)]
        for compiler in COMPILERS:
            self.compile(compiler, "\n".join(["#include <clmarshal/source.hpp>", *cases]), *["-ferror-limit=0"] * (compiler == "clang++"), status=1)
            errors = [line for line in self.stderr.replace("\\'", "'").splitlines() if "error: " in line]
            self.assertEqual(len(errors), len(REFUSED), "\n".join(errors))
            for _, advice in REFUSED:
                self.assertGreaterEqual(sum(advice in error for error in errors), sum(advice == other for _, other in REFUSED), advice)

    def test_gcc_needs_a_packed_struct_described(self):
        source = "#include <clmarshal/source.hpp>\nstruct __attribute__((packed)) S { char a; int b; }; const auto& layout = clmarshal::layout_of<S>();"
        self.compile("g++", source, status=1, says=["the members of a packed struct. List the members"])

    def test_a_pattern_and_its_arguments_must_agree(self):
        for call in ('text("$0 $1", 1)', 'text("$0", 1, 2)', 'fail("$x")'):
            self.compile("g++", f"#include <clmarshal/util.hpp>\nvoid f() {{ clmarshal::util::{call}; }}", status=1, says=["arguments_of_text_disagree"])

    def test_source_generation_needs_no_opencl_header(self):
        self.assertNotIn("CL/", self.call("g++", *FLAGS, "-M", self.write("user.cpp", "#include <clmarshal/source.hpp>")))

    def test_several_translation_units_with_any_wrapper_settings(self):
        one = self.write("one.cpp", USER + "std::size_t stride() { return clmarshal::layout_of<Vertex>().stride; }")
        two = self.write("two.cpp", USER + """std::size_t stride();
            int main() {
                const cl::Context context(clmarshal::default_device());
                try { clmarshal::build<Vertex>(context, "nonsense"); } catch (const clmarshal::Error&) { return stride() == 32 ? 0 : 1; }
                return 1;
            }""")
        self.call("clang++", *FLAGS, "-DCL_HPP_ENABLE_EXCEPTIONS", "-DCL_HPP_TARGET_OPENCL_VERSION=120", "-DCL_HPP_MINIMUM_OPENCL_VERSION=120", one, two, "-lOpenCL")
        self.call("./a.out")
        self.compile("g++", USER, "-DCL_HPP_TARGET_OPENCL_VERSION=200", "-DCL_HPP_MINIMUM_OPENCL_VERSION=200")

    @unittest.skipUnless(os.environ.get("CLMARSHAL_OTHER_BOOST"), "CLMARSHAL_OTHER_BOOST names no include folder")
    def test_another_boost(self):
        source = self.write("user.cpp", USER + """struct Plain { int first; float second; };
            int main() {
                struct Local { int only; };
                const auto layouts = clmarshal::layouts_of<Vertex, Plain, Local>();
                return layouts[0].field("weights").offset + layouts[1].field("second").offset + layouts[2].field("only").offset == 16 ? 0 : 1;
            }""")
        for compiler in COMPILERS:
            self.call(compiler, *FLAGS, "-isystem", os.environ["CLMARSHAL_OTHER_BOOST"], source, "-lOpenCL")
            self.call("./a.out")


unittest.main()
