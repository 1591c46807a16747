"""The folders keep to the design that docs/architecture.md gives."""

import re
import unittest

from support import ROOT

LIBRARY = ROOT / "include/clmarshal"


def allowed_folders():
    """A row may name only rows above it, so the table cannot hold a cycle."""
    allowed = {}
    for folder, uses in re.findall(r"^\| `([\w/]+)` \|[^|]*\|([^|]*)\|$", (ROOT / "docs/architecture.md").read_text(), re.M):
        allowed[folder] = {folder}.union(*(allowed[used] for used in re.findall(r"`([\w/]+)`", uses)))
    return allowed


def folder_of(header):
    return header.resolve().parent.relative_to(LIBRARY).as_posix()


def code_of(path):
    return re.sub(r"//.*", "", path.read_text())


def files_with(pattern, paths):
    return [path.name for path in paths if re.search(pattern, code_of(path))]


class Layers(unittest.TestCase):
    def test_each_folder_includes_only_what_its_row_allows(self):
        allowed = allowed_folders()
        headers = list(LIBRARY.glob("*/**/*.hpp"))
        self.assertEqual(set(allowed), set(map(folder_of, headers)))
        for header in headers:
            for included in re.findall(r'^#include "(.*)"', header.read_text(), re.M):
                self.assertIn(folder_of(header.parent / included), allowed[folder_of(header)], f"{header} includes {included}")

    def test_shared_code_never_asks_which_language_it_serves(self):
        shared = [header for folder in ("plan", "ir", "lower") for header in LIBRARY.glob(f"{folder}/*")]
        self.assertGreater(len(shared), 10)
        self.assertEqual(files_with(r"(?i)glsl|opencl", shared), [])

    def test_only_the_quirk_table_tests_for_a_vendor(self):
        vendors = r"__NV_|GL_NV|optionNV|__AMD|__SPIR|NVIDIA|Intel|Oclgrind|llvmpipe|rusticl|Portable Computing"
        self.assertEqual(files_with(vendors, [*LIBRARY.rglob("*.?pp"), *ROOT.glob("kernels/*/*")]), ["quirks.hpp"])

    def test_the_command_and_the_benchmarks_use_only_public_interfaces(self):
        programs = [path for folder in ("src", "bench", "examples") for path in (ROOT / folder).rglob("*.?pp")]
        self.assertEqual(files_with(r"\bdetail\b|<clmarshal/\w+/", programs), [])

    def test_the_compiled_library_has_every_implementation(self):
        listed = re.findall(r'#include "(.*)"', (LIBRARY / "compiled.cpp").read_text())
        self.assertEqual(set(listed), {header.relative_to(LIBRARY).as_posix() for header in LIBRARY.rglob("*_impl.hpp")})


unittest.main()
