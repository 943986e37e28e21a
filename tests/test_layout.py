"""The package is laid out as docs/design.md says."""

import ast
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "spacy_metaphor"
FOLDERS = [path.parent.name for path in PACKAGE.glob("*/__init__.py")]


def test_imports_between_folders_run_one_way():
    imported = defaultdict(set)
    for path in PACKAGE.glob("*/**/*.py"):
        parts = path.relative_to(PACKAGE).with_suffix("").parts
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module and node.level == len(parts):
                imported[parts[0]] |= {node.module.partition(".")[0]} - {parts[0]}
    order = list(TopologicalSorter(imported).static_order())  # Raises on a circle, and names it.
    assert order.index("storage") < order.index("corpus") < order.index("cli")


def test_the_design_page_names_every_folder():
    page = (ROOT / "docs/design.md").read_text("utf-8")
    assert FOLDERS and [name for name in FOLDERS if f"`{name}/`" not in page] == []
