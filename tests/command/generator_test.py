"""tools/clmarshal-gen."""

import json
import unittest

from support import CLMARSHAL, ROOT, Case

GENERATOR = ROOT / "tools/clmarshal-gen"


class Generator(Case):
    def setUp(self):
        super().setUp()
        self.write("more headers/real.hpp", "using real = float;")
        self.header = self.write("my types.hpp", """
            #include <clmarshal/source.hpp>
            #include "real.hpp"
            namespace mesh { struct Vertex { clmarshal::vec3 position, normal; real materialIndex; }; }""")

    def generate(self, *words, **checks):
        return self.call(GENERATOR, self.header, "-I", "more headers", *words, **checks)

    def test_it_writes_what_the_command_does_and_knows_when_that_is_stale(self):
        self.generate("mesh::Vertex", "-o", "v.cl", env={"CXX": "clang++ -O0", "OCL_ICD_VENDORS": str(self.folder)})
        expected = self.call(CLMARSHAL, "gen", ROOT / "examples/vertex.json")
        self.assertEqual((self.folder / "v.cl").read_text(), expected)
        self.generate("mesh::Vertex", "-o", "v.cl", "--check")
        self.write("more headers/real.hpp", "using real = int;")
        self.generate("mesh::Vertex", "-o", "v.cl", "--check", status=1, says=["stale"])
        self.generate("mesh::Missing", "-o", "v.cl", status=1, says=["cannot reflect mesh::Missing"])
        self.generate("mesh::Vertex", "-o", "v.cl", status=1, says=["absent-compiler"], env={"CXX": "absent-compiler"})
        self.assertEqual((self.folder / "v.cl").read_text(), expected)

    def test_shared_helpers_can_have_a_file_of_their_own(self):
        (self.folder / "kernels").mkdir()
        self.generate("mesh::Vertex", "-o", "kernels/v.cl", "--support", "support.cl")
        self.assertIn('#include "../support.cl"\n', (self.folder / "kernels/v.cl").read_text())
        check = [CLMARSHAL, "gen", ROOT / "examples/vertex.json", "-o", "kernels/v.cl", "--support", "support.cl", "--check"]
        self.call(*check)
        self.write("support.cl", "// old")
        self.call(*check, status=1, says=["support.cl is stale"])
        self.call(*check[:5], "--support", "kernels/../kernels/v.cl", status=1, says=["both name"])
        self.generate("mesh::Vertex", "--support", "support.cl", status=2, says=["--support needs"])

    def test_no_header_is_overwritten(self):
        self.generate("mesh::Vertex", "-o", "more headers/real.hpp", status=1, says=["would be lost"])
        self.assertEqual((self.folder / "more headers/real.hpp").read_text(), "using real = float;")

    def test_other_languages(self):
        self.assertEqual([field["offset"] for field in json.loads(self.generate("mesh::Vertex", "--lang", "json"))["fields"]], [0, 12, 24])
        self.assertIn("binding = 2) readonly buffer vertices_block", self.generate("mesh::Vertex", "--lang", "glsl", "--buffer", "vertices", "--binding", "2", "--read-only"))

    def test_a_type_name_is_never_code(self):
        self.generate("int>(); system(\"true\"); f<int", status=2, says=["not a type name"])


unittest.main()
