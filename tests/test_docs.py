"""The manual's examples run, and what it lists matches the code."""

import inspect
import re
import runpy
import shlex

import pytest
from support import ROOT, cli, write

import quizgen
from quizgen import limits
from quizgen.steps import LIBRARY
from quizgen.steps.mistakes import SUMMARIES


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def blocks(name, language):
    return re.findall(rf"```{language}\n(.*?)```", page(name), re.DOTALL)


def test_the_authoring_guides_examples_run():
    for template in blocks("writing-problems.md", "yaml"):
        write(template.split()[1], template)
    commands = [line for block in blocks("writing-problems.md", "sh") for line in block.splitlines()]
    assert len(commands) > 4
    for command in commands:
        result = cli(*shlex.split(command)[1:])
        assert (result.returncode, result.stderr) == (0, ""), command
    write("own/page.html", *blocks("writing-problems.md", "jinja"))
    sheet = quizgen.generate("shrink.yaml", "styled", layouts="own").worksheets["s001"]
    assert "maroon" in sheet.read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["formulas.md", "parts.md", "real-data.md"])
def test_the_examples_of_further_parts_run(name):
    for template in blocks(name, "yaml"):
        write(template.split()[1], template)
    for command in (line for block in blocks(name, "sh") for line in block.splitlines()):
        result = cli(*shlex.split(command)[1:])
        assert (result.returncode, result.stderr) == (0, ""), command


def test_the_examples_of_solve_run():
    for name, table in zip(("rents.csv", "policies.csv"), blocks("solve.md", "csv"), strict=True):
        write(name, table)
    for command in (line for block in blocks("solve.md", "sh") for line in block.splitlines()):
        result = cli(*shlex.split(command)[1:])
        assert (result.returncode, result.stderr) == (0, ""), command


def test_the_api_example_runs_and_every_function_is_listed_with_its_arguments(capsys):
    exec("".join(blocks("python-api.md", "python")), {})
    assert "s003 7 graded right" in capsys.readouterr().out
    listed = dict(re.findall(r"\| `(\w+)\((.*?)\)` \|", page("python-api.md")))
    assert set(listed) == set(dir(quizgen)) - {"InputError", "__version__"}
    for name, arguments in listed.items():
        actual = [own for own in inspect.signature(getattr(quizgen, name)).parameters if own != "progress"]
        assert re.findall(r"\w+", arguments) == actual


def test_the_example_rules_extensions_and_overrides_are_accepted():
    roster = write("r.csv", "student\ns014\ns020\ns031\ns042\n")
    folder = quizgen.generate("first-homework", "hw1", roster=roster).folder
    write("hw1/rules.yaml", *blocks("deadlines.md", "yaml"))
    write("hw1/extensions.csv", *blocks("deadlines.md", "csv"))
    write("hw1/overrides.csv", *blocks("running-a-class.md", "csv"))
    results = quizgen.grade(folder, "hw1/answers.csv", feedback=False).results
    assert [own.score for own in results[1:]] == [results[1].out_of - 1, 12, None]


def test_the_reference_is_up_to_date():
    assert runpy.run_path(ROOT / "docs/make_reference.py")["reference"]() == page("reference.md")
    assert {name for step in LIBRARY.values() for own in step.mistakes for name in own.names} <= set(SUMMARIES)


def test_every_limit_is_stated():
    stated = {
        name: int(value.replace(",", "")) for value, name in re.findall(r"([\d,]+) \| `(\w+)`", page("limits.md"))
    }
    assert stated == {name: value for name, value in vars(limits).items() if name.isupper()}


def anchors(path):
    """As GitHub makes them from a page's headings."""
    headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_links_lead_to_a_page_and_a_heading():
    for path in (*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md")):
        for name, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", path.read_text(encoding="utf-8")):
            target = path.parent / name if name else path
            assert target.exists(), f"{path.name} links to {name}"
            assert not anchor or anchor in anchors(target), f"{path.name} links to {name}#{anchor}"


def test_the_readme_lists_every_page_and_counts_the_problems():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    listed = re.findall(r"^\| \[.*?\]\(docs/(.*?)\)", readme, re.MULTILINE)
    assert sorted(listed) == sorted(path.name for path in (ROOT / "docs").glob("*.md"))
    problems, assignments = (len(list((ROOT / "banks").glob(pattern))) for pattern in ("*/*.yaml", "*.yaml"))
    assert f"{problems} problems and {assignments} ready assignments" in readme
