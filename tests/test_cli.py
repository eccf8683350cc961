"""The command line as a new instructor meets it."""

import re
import subprocess
import sys
import tomllib
from importlib import metadata
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from support import ROOT, cli, read_rows, write

import quizgen

COMMANDS = (
    "demo list generate send serve export scan grade term add reissue correct follow-up practice handout solve "
    "new preview check schema"
)
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]


def test_the_demo_says_what_to_open_and_can_be_run_again():
    for folder in ("demo", "demo-2"):
        paths = re.findall(r"output\S+", cli("demo").stdout)
        assert len(paths) == 6
        assert all(Path(path).is_file() and Path(path).parts[1] == folder for path in paths)
    assert {"wrong-reduction", "reversed-sign", "no-rate"} <= {
        row["mistake"] for row in read_rows("output/demo/grades/marks.csv")
    }
    assert {row["status"] for row in read_rows("output/demo/grades/gradebook.csv")} == {"graded", "review", "missing"}
    assert Path("output/.gitignore").read_text() == "*\n"


def test_the_version_is_the_changelogs_newest():
    newest = re.search(r"^## (\S+)", (ROOT / "CHANGELOG.md").read_text(encoding="utf-8"), re.MULTILINE)[1]
    assert cli("--version").stdout == f"quizgen {newest}\n"


def test_help_lists_every_command_once_under_a_task():
    page = cli("--help").stdout
    assert re.findall(r"^  (\w[\w-]+)  +[A-Z]", page, re.MULTILINE) == COMMANDS.split()
    assert re.search(r"^Grade it:\n  scan .*\n  grade .*\n  term .*\n\n", page, re.MULTILINE)
    functions = set(dir(quizgen)) - {"InputError", "__version__", "open_set"}
    assert len(functions) == len(COMMANDS.split())


def installed_with(needs):
    """The distributions that these requirements bring in here, directly or not."""
    for need in map(Requirement, needs):
        if not need.marker or need.marker.evaluate({"extra": ""}):
            yield canonicalize_name(need.name)
            yield from installed_with(metadata.requires(need.name) or ())


def test_the_core_neither_installs_nor_imports_the_extras_libraries():
    needs = [need for extra in ("pdf", "serve", "scan") for need in PROJECT["optional-dependencies"][extra]]
    libraries = {canonicalize_name(Requirement(need).name) for need in needs} - {"quizgen"}
    assert not libraries & set(installed_with(PROJECT["dependencies"]))

    owners = metadata.packages_distributions()
    for command in ("--help", "demo"):
        run = [sys.executable, "-X", "importtime", "-m", "quizgen", command]
        log = subprocess.run(run, capture_output=True, encoding="utf-8", check=True).stderr
        modules = re.findall(r"\| +(\w+)", log)
        imported = {canonicalize_name(owner) for module in modules for owner in owners.get(module, ())}
        assert "typer" in imported and not imported & libraries
        assert command == "demo" or "numpy" not in imported


@pytest.mark.parametrize("command", COMMANDS.split())
def test_help_has_an_example(command):
    assert f"  quizgen {command}" in cli(command, "--help").stdout


def test_list_filters_and_starts_without_numpy():
    command = [
        sys.executable,
        "-X",
        "importtime",
        "-m",
        "quizgen",
        "list",
        "--objective",
        "counts",
        "--difficulty",
        "Hard",
    ]
    result = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert re.findall(r"\w+/\S+", result.stdout) == [
        "losses/11-poisson-round",
        "insurance/02-frequency-round",
        "derivations/04-poisson-leaf",
    ]
    assert "numpy" not in result.stderr


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("generate residual", "Did you mean 'residuals'?"),
        ("generate residuals --roster nowhere.csv", "nowhere.csv: cannot be read"),
        ("generate residuals --students 0", "--students"),
        ("generate residuals --format docx", "html, md, pdf"),
        ("generate residuals --objective split", "objective"),
        ("generate residuals/one-row --out file.txt/set", "file.txt"),
        ("grade . file.txt", "no manifest.json"),
        ("export quiz --to blackboard", "canvas, moodle"),
        ("preview residuals/one-row --pin z=1", "'z' is not drawn"),
    ],
)
def test_bad_input_exits_2_with_no_traceback(arguments, words):
    write("file.txt", "text")
    result = cli(*arguments.split())
    assert (result.returncode, result.stderr[:7]) == (2, "Error: ")
    assert words in result.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_gets_a_progress_bar():
    import os
    import pty

    ours, theirs = pty.openpty()
    subprocess.run(
        [sys.executable, "-m", "quizgen", "generate", "residuals/one-row", "--students", "6"], stderr=theirs, check=True
    )
    assert re.search(r"Writing +\[#+\] +100%", os.read(ours, 10_000).decode())
