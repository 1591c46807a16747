"""Builds and runs an outside project from the packages, and from a git URL."""

import shutil
import unittest

from support import BUILD, ROOT, Case

MAIN = """
#include <clmarshal/clmarshal.hpp>
#include <fstream>
#include <iostream>
#include <iterator>
#include "vertex.hpp"

int main(int, char** argv) try {
    std::ifstream file(argv[1]);
    const cl::Context context(clmarshal::default_device());
    const cl::Program program(context, std::string(std::istreambuf_iterator<char>(file), {}));
    program.build("");
    clmarshal::verify<app::Vertex>(program);
} catch (const clmarshal::Error& error) {
    std::cerr << error.what();
    return 1;
}
"""

PROJECT = """
cmake_minimum_required(VERSION 3.22)
project(app LANGUAGES CXX)
{acquire}
add_executable(app main.cpp)
target_include_directories(app PRIVATE inner)
target_link_libraries(app PRIVATE clmarshal::{library})
clmarshal_generate(TARGET app HEADER vertex.hpp TYPES app::Vertex OUTPUT kernels/vertex.cl)
"""

CORE = """
#include <clmarshal/convert.hpp>
#include <clmarshal/explain.hpp>
#include <clmarshal/json.hpp>
#include <clmarshal/source.hpp>
struct Wide { float x; };
struct Narrow { clmarshal::half x; };
int main() {
    const clmarshal::Layout wide = clmarshal::layout_from_json(clmarshal::layout_to_json(clmarshal::layout_of<Wide>()));
    const std::array one{Wide{1}};
    const auto bytes = clmarshal::convert(wide, std::as_bytes(std::span(one)), clmarshal::layout_of<Narrow>());
    return bytes.at(1) == std::byte{0x3C} && clmarshal::opencl_source(wide).find("Wide_load") != std::string::npos ? 0 : 1;
}
"""

CORE_PROJECT = """
cmake_minimum_required(VERSION 3.22)
project(core LANGUAGES CXX)
find_package(clmarshal REQUIRED)
add_executable(core main.cpp)
target_link_libraries(core PRIVATE clmarshal::core)
clmarshal_generate(HEADER types.hpp TYPES A OUTPUT kernels/a.cl SUPPORT shared/support.cl)
clmarshal_generate(HEADER types.hpp TYPES B OUTPUT b.cl SUPPORT shared/support.cl)
"""

C_PROJECT = """
cmake_minimum_required(VERSION 3.22)
project(plain LANGUAGES C)
find_package(clmarshal REQUIRED)
add_library(plain STATIC plain.c)
target_include_directories(plain PRIVATE "more headers")
target_compile_definitions(plain PRIVATE COUNT=long)
clmarshal_check(TARGET plain HOST sample.h DEVICES k.cl PAIRS Sample=Point)
clmarshal_generate(TARGET plain HEADER sample.h TYPES Sample LANG json OUTPUT made/sample.json)
"""


class Consumers(Case):
    def build_app(self, acquire, library, *options):
        self.write("app/CMakeLists.txt", PROJECT.format(acquire=acquire, library=library))
        self.write("app/main.cpp", MAIN)
        self.write("app/vertex.hpp", '#include <clmarshal/clmarshal.hpp>\n#include "real.hpp"\nnamespace app { struct Vertex { float position[3]; real weight; }; }')
        self.write("app/inner/real.hpp", "using real = float;")
        self.call("cmake", "-S", "app", "-B", "out", *options)
        self.call("cmake", "--build", "out")
        self.call("out/app", "out/kernels/vertex.cl")

    def test_the_archive_works_wherever_it_is_unpacked(self):
        self.call("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", "packages")
        listing = self.call("dpkg-deb", "--contents", *self.folder.glob("packages/*.deb"))
        for path in ("bin/clmarshal", "bin/clmarshal-reader", "bin/clmarshal-gen", "include/clmarshal/clmarshal.hpp", "share/pkgconfig/clmarshal.pc"):
            self.assertIn(f"./usr/{path}\n", listing)
        prefix = self.folder / "moved here"
        prefix.mkdir()
        self.call("tar", "xf", *self.folder.glob("packages/*.tar.gz"), "--strip-components=1", "-C", prefix)
        self.build_app("find_package(clmarshal 0.1 REQUIRED)", "compiled", f"-DCMAKE_PREFIX_PATH={prefix}")
        generated = self.folder / "out/kernels/vertex.cl"
        old = self.call(prefix / "bin/clmarshal-gen", "app/vertex.hpp", "app::Vertex", "-I", "app/inner")
        self.assertEqual(generated.read_text(), old)
        self.assertIn("-lOpenCL", self.call("pkg-config", "--cflags", "--libs", "clmarshal", env={"PKG_CONFIG_PATH": str(prefix / "share/pkgconfig")}))

        self.write("app/inner/real.hpp", "using real = float*;")
        self.call("cmake", "--build", "out", status=2, says=["a pointer"])
        self.assertEqual(generated.read_text(), old)
        self.write("app/inner/real.hpp", "using real = int;")
        self.call("cmake", "--build", "out")
        self.call("out/app", generated)
        self.call("out/app", self.write("old.cl", old), status=1, says=["stale"])
        self.check_core_without_opencl(prefix)
        self.check_c_project(prefix)

    def check_c_project(self, prefix):
        self.write("c/CMakeLists.txt", C_PROJECT)
        self.write("c/plain.c", '#include "sample.h"')
        self.write("c/sample.h", '#include "real.h"\ntypedef struct { COUNT n; real t; } Sample;')
        self.write("c/more headers/real.h", "typedef double real;")
        self.write("c/k.cl", "struct Point { long n; double t; };")
        self.call("cmake", "-S", "c", "-B", "native", f"-DCMAKE_PREFIX_PATH={prefix}")
        self.call("cmake", "--build", "native")
        self.assertNotIn("Checking", self.call("cmake", "--build", "native"))
        self.write("c/more headers/real.h", "typedef long real;")
        self.assertIn("Sample.t: host has it as sint64", self.call("cmake", "--build", "native", status=2))

        self.write("c/more headers/real.h", "typedef double real;")
        self.call("cmake", "-S", "c", "-B", "cross", f"-DCMAKE_PREFIX_PATH={prefix}", "-DCMAKE_SYSTEM_NAME=Linux", "-DCMAKE_C_COMPILER=clang",
                  "-DCMAKE_C_COMPILER_TARGET=i686-linux-gnu", "-DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY")
        self.assertIn("Sample.t: host has it at byte 4", self.call("cmake", "--build", "cross", "--", "-k", status=2))
        self.assertIn('"stride": 12', (self.folder / "cross/made/sample.json").read_text())

    def check_core_without_opencl(self, prefix):
        self.assertNotIn("OpenCL", self.call("pkg-config", "--cflags", "--libs", "clmarshal-core", env={"PKG_CONFIG_PATH": str(prefix / "share/pkgconfig")}))
        self.write("core/CMakeLists.txt", CORE_PROJECT)
        self.write("core/main.cpp", CORE)
        self.write("core/types.hpp", "struct A { float x; }; struct B { short y; };")
        self.write("hidden/CL/opencl.hpp", "#error the core must not include OpenCL")
        self.call("cmake", "-S", "core", "-B", "bare", f"-DCMAKE_PREFIX_PATH={prefix}", "-DCMAKE_DISABLE_FIND_PACKAGE_OpenCL=ON", "-DCMAKE_CXX_FLAGS=-I../hidden")
        self.call("cmake", "--build", "bare")
        self.call("bare/core")
        self.assertIn('#include "../shared/support.cl"', (self.folder / "bare/kernels/a.cl").read_text())
        self.assertIn("cm_from_half", (self.folder / "bare/shared/support.cl").read_text())

    def test_fetch_content_asks_for_no_other_dependency(self):
        copy = self.folder / "upstream"
        shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(".*", "build", "build-*", BUILD.name))
        for words in (["init", "-b", "main"], ["add", "."], ["-c", "user.name=test", "-c", "user.email=test@localhost", "commit", "-m", "Copy"]):
            self.call("git", "-C", copy, *words)
        acquire = f"include(FetchContent)\nFetchContent_Declare(clmarshal GIT_REPOSITORY {copy.as_uri()} GIT_TAG main)\nFetchContent_MakeAvailable(clmarshal)"
        self.build_app(acquire, "clmarshal", *(f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("CLI11", "draco", "meshoptimizer", "simdjson", "GTest", "nlohmann_json", "glm", "benchmark", "Vulkan")))


unittest.main()
