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
target_link_libraries(app PRIVATE clmarshal::clmarshal)
clmarshal_generate(TARGET app HEADER vertex.hpp TYPES app::Vertex OUTPUT kernels/vertex.cl)
"""


class Consumers(Case):
    def build_app(self, acquire, *options):
        self.write("app/CMakeLists.txt", PROJECT.format(acquire=acquire))
        self.write("app/main.cpp", MAIN)
        self.write("app/vertex.hpp", '#include "real.hpp"\nnamespace app { struct Vertex { float position[3]; real weight; }; }')
        self.write("app/inner/real.hpp", "using real = float;")
        self.call("cmake", "-S", "app", "-B", "out", *options)
        self.call("cmake", "--build", "out")
        self.call("out/app", "out/kernels/vertex.cl")

    def test_the_archive_works_wherever_it_is_unpacked(self):
        self.call("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", "packages")
        listing = self.call("dpkg-deb", "--contents", *self.folder.glob("packages/*.deb"))
        for path in ("bin/clmarshal", "bin/clmarshal-gen", "include/clmarshal/clmarshal.hpp", "share/pkgconfig/clmarshal.pc"):
            self.assertIn(f"./usr/{path}\n", listing)
        prefix = self.folder / "moved here"
        prefix.mkdir()
        self.call("tar", "xf", *self.folder.glob("packages/*.tar.gz"), "--strip-components=1", "-C", prefix)
        self.build_app("find_package(clmarshal 0.1 REQUIRED)", f"-DCMAKE_PREFIX_PATH={prefix}")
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

    def test_fetch_content_asks_for_no_other_dependency(self):
        copy = self.folder / "upstream"
        shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(".*", "build", "build-*", BUILD.name))
        for words in (["init", "-b", "main"], ["add", "."], ["-c", "user.name=test", "-c", "user.email=test@localhost", "commit", "-m", "Copy"]):
            self.call("git", "-C", copy, *words)
        acquire = f"include(FetchContent)\nFetchContent_Declare(clmarshal GIT_REPOSITORY {copy.as_uri()} GIT_TAG main)\nFetchContent_MakeAvailable(clmarshal)"
        self.build_app(acquire, *(f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("CLI11", "draco", "meshoptimizer", "simdjson", "GTest", "nlohmann_json", "glm", "benchmark", "Vulkan")))


unittest.main()
