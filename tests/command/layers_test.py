"""Includes point one way, as the table in docs/architecture.md says."""

import re
import unittest

from support import ROOT

LIBRARY = ROOT / "include/clmarshal"


def allowed_folders():
    """A row may name only rows above it, so the table cannot hold a cycle."""
    allowed = {}
    for folder, uses in re.findall(r"^\| `(\w+)` \|[^|]*\|(.*)\|$", (ROOT / "docs/architecture.md").read_text(), re.M):
        allowed[folder] = {folder}.union(*(allowed[used] for used in re.findall(r"`(\w+)`", uses)))
    return allowed


class Layers(unittest.TestCase):
    def test_each_folder_includes_only_what_its_row_allows(self):
        allowed = allowed_folders()
        self.assertEqual(set(allowed), {folder.name for folder in LIBRARY.iterdir() if folder.is_dir()})
        for header in LIBRARY.glob("*/*.hpp"):
            for included in re.findall(r'^#include "(.*)"', header.read_text(), re.M):
                folder = (header.parent / included).resolve().parent.name
                self.assertIn(folder, allowed[header.parent.name], f"{header} includes {included}")


unittest.main()
