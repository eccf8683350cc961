"""Imports point one way."""

import ast

import pytest
from support import ROOT

BASE = {"errors", "limits", "resources", "workers", "__version__"}
MODEL = BASE | {"boosting", "steps", "files", "problems", "manifest"}
MAY_IMPORT = {
    "boosting": set(),
    "files": BASE,
    "steps": BASE | {"boosting"},
    "problems": BASE | {"boosting", "steps", "files"},
    "manifest": MODEL,
    "generator": MODEL,
    "renderer": MODEL,
    "grader": MODEL,
    "analysis": MODEL | {"grader"},
    "solver": MODEL | {"grader", "renderer"},
    "commands": MODEL | {"generator", "renderer", "grader", "analysis", "solver"},
    "cli": {"errors", "commands"},
}


def imported(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom | ast.Import):
            assert getattr(node, "level", 0) < 2, f"{path} reaches out of its package by a relative import"
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            yield from (
                name.split(".")[1] for alias in node.names if (name := prefix + alias.name).startswith("quizgen.")
            )


@pytest.mark.parametrize("package", sorted(path.parent.name for path in (ROOT / "quizgen").glob("*/__init__.py")))
def test_a_package_imports_only_from_those_below_it(package):
    used = {name for path in (ROOT / "quizgen" / package).glob("*.py") for name in imported(path)}
    assert used - {package} <= MAY_IMPORT[package]
