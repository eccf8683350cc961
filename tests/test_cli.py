"""The command line as a new instructor meets it."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from support import cli, read_rows, write

import quizgen

COMMANDS = (
    "demo list generate grade add reissue correct follow-up send term practice export solve "
    "new preview handout check schema"
)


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


def test_version():
    assert cli("--version").stdout == f"quizgen {quizgen.__version__}\n"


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
