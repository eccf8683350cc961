"""PDF and Markdown, read back by other programs."""

import json
import os
import re
import subprocess
import sys
from io import BytesIO

import pytest
from pypdf import PdfReader
from support import BANKS, FIVE, KINDS, UPDATE, issue, program, snapshot, write

import quizgen
from quizgen import InputError
from quizgen.authoring import catalog


def texts(path):
    return [" ".join(page.extract_text().split()) for page in PdfReader(path).pages]


@pytest.mark.parametrize(("paper", "size"), [("a4", (595, 842)), ("letter", (612, 792))])
def test_the_class_pdf_is_in_roster_order_and_padded_with_a_name_on_every_page(paper, size):
    people = [("z9", "Zoë Müller"), ("a1", '#read("x") $5 *B*'), ("m5", "Third")]
    roster = write("r.csv", "student\tname\n" + "".join(f"{student}\t{name}\n" for student, name in people[:2]))
    folder = quizgen.generate(FIVE, "set", roster=roster, formats="pdf", paper=paper).folder
    quizgen.add_students(folder, roster=write("late.csv", "student,name\nm5,Third\n"))
    for kind, bound in (("worksheets", "print"), ("keys", "keys")):
        own = [texts(next(folder.glob(f"{kind}/{student}-*.pdf"))) for student, _ in people]
        assert texts(folder / bound / "class.pdf") == [page for pages in own for page in pages]
        for (student, name), pages in zip(people, own):
            assert len(pages) % 2 == 0
            assert pages[-1].endswith(str(len(pages)))
            assert all(f"{name} · {student}" in page for page in pages)
    box = PdfReader(folder / "print/class.pdf").pages[0].mediabox
    assert (round(box.width), round(box.height)) == size


def test_the_key_has_the_answers_and_the_sheet_does_not_and_both_are_reproducible():
    folder = quizgen.generate(template := write("t.yaml", UPDATE), "a", formats="pdf", seed="s").folder
    assert "2.83" in "".join(texts(folder / "keys/class.pdf"))
    assert "2.83" not in "".join(texts(folder / "print/class.pdf"))
    assert snapshot(quizgen.generate(template, "b", formats="pdf", seed="s").folder) == snapshot(folder)


@pytest.mark.sweep
def test_every_built_in_problem_is_typeset_and_no_answers_box_is_stranded(every_problem):
    for page in (every_problem.worksheet, every_problem.key):
        text = "".join(texts(BytesIO(page("s001", "pdf"))))
        assert ("s001 T: worked key" in text) == (page == every_problem.key) and "worked key Answer" not in text
        assert all(listing.title.split()[-1] in text for listing in quizgen.list_problems(BANKS))
        assert "\\" not in text


def test_an_authors_markdown_and_tex_reach_paper_as_text():
    statement = r"""|
      **Bold** `#eval("1")` $\text{\#panic()} \bar{x} \sqrt[3]{2} \binom{4}{2}$
      $\sum_{i=1}^{n} \begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}$ ] #panic() // @ref

      $$\int_0^1 \left( \frac{a}{b} \right) \, dx \quad \begin{cases} 1 & x > 0 \\ 0 \end{cases}$$

      1. one
      2. two

      | p | q |
      |---|---|
      | 7 | 8 |
"""
    folder = issue(f"title: T\ndraw: {{a: 1}}\nparts: [{{answer: a, ask: a}}]\nstatement: {statement}", formats="pdf")
    assert "] #panic() // @ref" in texts(folder / "print/class.pdf")[0]


def test_without_the_extra_the_message_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "typst", None)
    with pytest.raises(InputError, match=r'pip install "\.\[pdf\]"'):
        issue(UPDATE, formats="pdf")


@pytest.mark.parametrize("dialect", ["markdown", "gfm+tex_math_dollars"])
@pytest.mark.sweep
def test_pandoc_reads_every_formula_and_table(every_problem, dialect):
    pandoc = [program("pandoc"), "--fail-if-warnings"]
    for page in (every_problem.worksheet, every_problem.key):
        tree = subprocess.check_output([*pandoc, "--from", dialect, "--to", "json"], input=page("s001", "md").encode())
        subprocess.check_output([*pandoc, "--from", "json", "--mathml"], input=tree)
        words = []
        json.loads(
            tree, object_hook=lambda node, words=words: words.append(node["c"]) if node.get("t") == "Str" else node
        )
        assert not [word for word in words if any(sign in word for sign in "$|\\*")]


@pytest.mark.sweep
def test_a_handout_has_figures_and_no_student_and_latex_compiles_it_for_every_bank():
    for tool in ("pdflatex", "rsvg-convert"):
        program(tool)
    signs = "title: With λ₁\ndraw: {a: 1}\nstatement: 'ν ≈2, $a \\lt γ$ and $b ≥ −1$.'\nparts: [{answer: a, ask: a}]"
    sources = [*catalog.banks(), write("signs.yaml", signs)]
    assert "Key 1a" not in quizgen.handout(sources[-1])
    text = quizgen.handout(sources, "notes.md", solutions=True, seed="s")
    assert not re.search(r"s001|____|\(\d+ points?\)|Leave this line|data:", text) and "Key 1a" in text
    assert len(figures := re.findall(r"\]\((figure-\w+\.svg)\)", text)) > 10 and all(map(os.path.exists, figures))
    made = subprocess.run([program("pandoc"), "--fail-if-warnings", "notes.md", "-o", "notes.pdf"], capture_output=True)
    assert made.returncode == 0, made.stderr.decode()
    assert "After round 2" in subprocess.check_output([program("pdftotext"), "notes.pdf", "-"], text=True)


def test_every_type_of_part_has_its_place_on_paper_and_its_slot_in_markdown():
    folder = issue(KINDS, formats=["md", "pdf"])
    assert (
        "Row 1 Row 2 Row 3 None" in (paper := " ".join(texts(folder / "print/class.pdf")))
        and "A B C top bottom" in paper
    )
    text = next(folder.glob("worksheets/*.md")).read_text(encoding="utf-8")
    assert "(any of 1, 2, 3, or none)" in text and (
        "(2 rows, for top, then bottom, with semicolons between them; each row gives A, B, C)" in text
    )
    for answer in ("(y-F)^3", "1, 3", "8, 27", "red, green", "1/3, 2/3, 1; 4/3, 5/3, 2;", "It is\n\na cube.", "y ln 2"):
        text = text.replace("________", answer, 1)
    (result,) = quizgen.grade(folder, write("filled.md", text)).results
    assert [mark.verdict for mark in result.marks.values()] == [*["right"] * 5, "pending", "right"]
    shown = quizgen.preview(write("kinds.yaml", KINDS))
    assert "**other-side**, at $\\text{low}$, gives 2." in shown and "gives another formula" in shown
