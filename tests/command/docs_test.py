"""Compiles and runs the manual's examples.

The ```cpp blocks of a page make one program. A block with a main() is whole. Otherwise, lines up to a blank one
that begin with #include, struct, class, template or CLMARSHAL_ go outside main(), and the rest inside it.
"""

import re
import unittest

from support import CLMARSHAL, ROOT, Case

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]

PROGRAM = """
{loader}
#include <cassert>
#include <iostream>
#include <clmarshal/clmarshal.hpp>
namespace cm = clmarshal;
{vertex}
{outside}
int main() {{
    const cl::Device device = cm::default_device();
    const cl::Context context(device);
    const cl::CommandQueue queue(context, device);
    std::vector<Vertex> vertices(300, Vertex{{{{1, 2, 3}}, {{0, 1, 0}}, 0}});
    {start}
    {inside}
}}
"""
VERTEX = "struct Vertex { cm::vec3 position; cm::vec3 normal; float materialIndex; };"


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


class Manual(Case):
    def test_the_examples_run(self):
        for page in PAGES:
            found = blocks(page, "cpp")
            programs = [block for block in found if "int main" in block]
            parts = [part for block in found if block not in programs for part in block.split("\n\n")]
            outside = [part for part in parts if re.match(r"#include|struct|class|template|CLMARSHAL_", part)]
            uses_gl = any("cm::gl::" in part for part in parts)
            if parts:
                programs.append(PROGRAM.format(
                    loader='#include "support/gl_context.hpp"' * uses_gl, start="support::start_gl();" * uses_gl, vertex=VERTEX,
                    outside="\n".join(outside), inside="\n".join(part for part in parts if part not in outside)))
            for program in programs:
                with self.subTest(page.name):
                    self.call("g++", "-std=c++20", f"-I{ROOT}/include", f"-I{ROOT}/examples", self.write("page.cpp", program), "-lOpenCL", *["-lepoxy"] * uses_gl)
                    self.call("./a.out")
            for layout in blocks(page, "json"):
                self.call(CLMARSHAL, "gen", self.write("layout.json", layout))

    def test_links_lead_somewhere(self):
        for page in PAGES:
            for target in re.findall(r"\]\(([^)#:]+)[)#]", page.read_text()):
                self.assertTrue((page.parent / target).exists(), f"{page.name}: {target}")


unittest.main()
