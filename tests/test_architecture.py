"""Imports point one way."""

import ast

import pytest
from support import ROOT

BASE = {"errors", "limits", "resources", "workers", "__version__"}
# Each may import those before it, except as APART says.
ORDER = "boosting algebra files reading steps engine parts authoring store generator renderer grader".split()  # noqa: SIM905
ORDER += ["platforms", "intake", "guessing", "analysis", "mail", "solver", "scanning", "commands", "server", "cli"]
APART = {
    "boosting": BASE,
    "renderer": {"generator"},
    "grader": {"generator", "renderer"},
    "scanning": set(ORDER) - {"files", "store"},
    "cli": set(ORDER) - {"commands", "server"},
}


def imported(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom | ast.Import):
            assert getattr(node, "level", 0) < len(path.relative_to(ROOT).parts) - 1, (
                f"{path} reaches out of its package by a relative import"
            )
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            yield from (
                name.split(".")[1] for alias in node.names if (name := prefix + alias.name).startswith("quizgen.")
            )


@pytest.mark.parametrize("package", sorted(path.parent.name for path in (ROOT / "quizgen").glob("*/__init__.py")))
def test_a_package_imports_only_from_those_below_it(package):
    used = {name for path in (ROOT / "quizgen" / package).rglob("*.py") for name in imported(path)}
    assert used - {package} <= BASE.union(ORDER[: ORDER.index(package)]) - APART.get(package, set())


def test_only_the_parts_package_knows_the_types_of_part():
    for path in (ROOT / "quizgen").rglob("*.py"):
        if path.parent.name != "parts":
            assert "from quizgen.parts." not in path.read_text(encoding="utf-8"), path
