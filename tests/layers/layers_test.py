"""Holds the sources' includes to the table of folders in docs/architecture.md."""

import graphlib
import os
import re
import tempfile
import unittest
from pathlib import Path

SOURCES = {".h", ".cpp", ".cu", ".cuh"}
NOT_THE_PRODUCT = {"build", "examples", "tests"}
FORWARDING = "// Forwarding header"


def read_table(page):
    """Each folder, and those that its last column names."""
    rows = re.findall(r"^\| `([\w/]+)/` \|.*\|([^|]*)\|$", page, re.MULTILINE)
    return {folder: set(re.findall(r"`([\w/]+)`", uses)) for folder, uses in rows}


def read_sources(root):
    sources = {}
    for folder, children, files in os.walk(root):
        # A folder with a CMakeCache.txt is a build, whatever it is called.
        children[:] = [
            child
            for child in children
            if not child.startswith(".")
            and str(Path(folder, child).relative_to(root)) not in NOT_THE_PRODUCT
            and not Path(folder, child, "CMakeCache.txt").exists()
        ]
        for path in (Path(folder, file) for file in files):
            if Path(path.name.removesuffix(".in")).suffix in SOURCES:
                sources[path.relative_to(root)] = path.read_text(encoding="utf-8")
    return sources


def faults(table, root):
    def folder_of(path):
        return next((str(parent) for parent in path.parents if str(parent) in table), None)

    sources = read_sources(root)
    forwarding = {path for path, text in sources.items() if text.startswith(FORWARDING)}
    used = {folder: set() for folder in table}
    found = []
    for path in sorted(sources.keys() - forwarding):
        folder = folder_of(path)
        if folder is None:
            found.append(f"{path} is in no folder of the table")
            continue
        for name in re.findall(r'^\s*#\s*include\s*["<](.*?)[">]', sources[path], re.MULTILINE):
            header = Path(name)
            if ".." in header.parts or header in forwarding or header.parts[0] in NOT_THE_PRODUCT:
                found.append(f"{path} may not include {header}")
            elif header in sources:
                used[folder].add(folder_of(header))
                if folder_of(header) not in table[folder] | {folder, "core"}:
                    found.append(f"{path} may not include {header}")
    for folder, uses in table.items():
        found += [f"{folder} does not use {other}" for other in sorted(uses - used[folder])]
    try:
        graph = {folder: uses | ({"core"} - {folder}) for folder, uses in table.items()}
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        found.append("a cycle: " + ", ".join(sorted(set(error.args[1]))))
    return found


class Project(unittest.TestCase):
    table = read_table(Path("docs/architecture.md").read_text(encoding="utf-8"))

    def test_the_includes_are_those_of_the_table(self):
        self.assertEqual(faults(self.table, Path.cwd()), [])

    def test_every_folder_of_the_table_exists_and_has_tests(self):
        for folder in self.table:
            self.assertTrue(Path(folder).is_dir(), folder)
            self.assertTrue(any(Path("tests", Path(folder).parts[0]).glob("*_test.*")), folder)


class PlantedFaults(unittest.TestCase):
    def faults(self, rows, **files):
        with tempfile.TemporaryDirectory() as root:
            for name, text in ({"core": "", "a": "", "b": ""} | files).items():
                Path(root, name).mkdir()
                Path(root, name, "x.h").write_text(text)
            return faults(read_table("| `core/` | job | |\n" + rows), Path(root))

    def test_each_kind_is_found(self):
        apart = "| `a/` | job | |\n| `b/` | job | |"
        a_on_b = "| `a/` | job | `b` |\n| `b/` | job | |"
        both_ways = "| `a/` | job | `b` |\n| `b/` | job | `a` |"
        use_a, use_b = '#include "a/x.h"', '#include "b/x.h"'
        self.assertEqual(self.faults(a_on_b, a=use_b, b='#include "core/x.h"'), [])
        self.assertEqual(self.faults(apart, a=use_b), ["a/x.h may not include b/x.h"])
        self.assertEqual(self.faults(apart, a="# include <b/x.h>"), ["a/x.h may not include b/x.h"])
        self.assertEqual(self.faults(apart, a='#include "../b/x.h"'), ["a/x.h may not include ../b/x.h"])
        self.assertEqual(self.faults(apart, c=""), ["c/x.h is in no folder of the table"])
        self.assertEqual(self.faults(a_on_b), ["a does not use b"])
        self.assertEqual(self.faults(both_ways, a=use_b, b=use_a), ["a cycle: a, b"])
        self.assertIn("a/x.h may not include b/x.h", self.faults(a_on_b, a=use_b, b=FORWARDING))


if __name__ == "__main__":
    unittest.main()
