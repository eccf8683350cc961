"""What a key's working says: each line is true, and each symbol has one meaning."""

import re

import pytest
from support import ROOT, manifest, pinned, write

import quizgen
from quizgen.authoring.assignment import load_sources
from quizgen.resources import BANKS


def key(text):
    """Without spaces or braces, which TeX may have or not."""
    return re.sub(r"\\ |[ {}]|\\text", "", quizgen.preview(write("k.yaml", text), seed=1))


def test_the_banks_keep_to_the_notation():
    letters = {"derivative": "g", "hessian": "h", "negative_gradient": r"\tilde{r}", "fitted_gradient": r"\tilde{r}"}
    letters |= dict.fromkeys(("stump_output", "tree_output", "stump_classes"), "f")
    checked = 0
    for problem in load_sources([path for path in BANKS.iterdir() if path.is_dir()]).problems:
        for node in (node for node in problem.worked if node.call):
            step, sources = node.call.step, dict(zip(node.call.step.parameters, node.call.sources))
            if step.name in letters:
                assert problem.symbols[node.name].strip("{").startswith(letters[step.name]), (problem.id, node.name)
                checked += 1
            if step.usual_name("h") == "f":
                assert not problem.symbols.get(sources.get("h"), "").startswith("h"), (problem.id, node.name)
    assert checked > 25


@pytest.mark.parametrize(
    ("source", "draws", "lines"),
    [
        (
            "adaboost/error-and-alpha",
            {"y": "[1, 1, -1]", "h": "[-1, 1, 1]", "w": "[0.1, 0.7, 0.2]"},
            ["wrongonrows1and3.", r"\sum_wrongiw_i=0.1+0.2=0.3"],
        ),
        (
            "tuning/importance",
            {"feature": "[1, 2, 2, 3]", "gain": "[15, 10, 15, 160]"},
            ["$$T_1=15$$", "$$T_2=10+15=25$$", r"\sum_jT_j=15+25+160=200", r"=\mathrmargmax(I)="],
        ),
        (
            "xgboost/min-child-weight",
            {"x": "[1, 3, 5]", "g": "[-4, 1, 5]", "h": "[2, 1, 1]", "lam": "1", "least": "2"},
            [r"=\frac(-4)^22+1+\frac6^22+1-\frac2^24+1", "$H_L$or$H_R$isbelow$2$"],
        ),
        (
            "losses/huber-round",
            {"x": "[1, 2, 5, 8, 11, 12]", "y": "[11, 4, 12, 21, 49, 20]", "nu": "0.5"},
            [r"F_0=\frac12+202=16", "$y-F_0$are$(-5,-12,-4)$", "Sorted,theresidualsare$(-12,-5,-4)$", r"\sum_i\inLd_i"],
        ),
        # By hand: (1.2² + 2.5² + 5.3²) / 6 = 1789/300, a fraction that helps nobody.
        ("residuals/three-rows", {"y": "[2.2, 3.5, 6.3]", "F": "[1, 1, 1]"}, [r"+5.3^2)\approx5.96$$"]),
    ],
)
def test_lines_that_were_false_or_bare(source, draws, lines):
    written = key(pinned(source, **draws))
    assert [line for line in lines if line not in written] == []


def test_a_rounded_number_is_not_set_equal_to_itself():
    written = quizgen.preview("multiclass/samme-vote", seed=7)
    assert r"V_{" in written
    assert not re.search(r"\\approx ([\d.]+) \\approx \1\$", written)


def test_a_list_of_features_is_no_line_of_working():
    assert "X=" not in key(pinned("tuning/depth-two", x1="[1, 2, 3]", x2="[1, 0, 1]", r="[5, -1, -9]"))


def test_a_template_with_its_own_notation_keeps_it_and_no_symbol_is_used_twice():
    stored = manifest(ROOT / "tests/fixtures/format-1-banks")["problems"]
    (text,) = (entry["text"] for entry in stored if entry["id"].endswith("log-loss-round"))
    written = key(text)
    assert (r"g=-\frac" in written, r"F_0+\nuh" in written) == (True, True)
    assert (re.findall(r"\$\$h=|\bh_i", written), r"\tilde" in written) == (["$$h="], False)


def test_the_workings_own_symbol_gives_way_to_the_templates():
    template = """
        title: T
        draw: {Z: [1, 3]}
        steps: {w: normalise(Z)}
        statement: '{{ Z }}'
        parts: [{answer: w, ask: Normalise.}]
    """
    assert r"$$W=\sum_iZ_i=1+3=4$$" in key(template)


@pytest.mark.parametrize(
    ("steps", "draw", "line"),
    [
        ("""wrong: 'f != y', z: 'sum(w[wrong])'""", """f: "['a', 'b']", y: "['a', 'c']", w: [3, 4]""", "holdsinrow2."),
        ("""c: 'k[argmax(V)]', z: "1 if c == 'b' else 2" """, """k: "['a', 'b']", V: [1, 5]""", "$V$isthatofb."),
        ("""z: "1 if c == 'b' else 2" """, """c: "'b'" """, "$c=b$istrue."),
        ("u: 'leaf_means(x, r, 2)', z: 'u[0] + u[1]'", "x: [1, 3], r: [5, 7]", "z=u_L+u_R=5+7=12"),
        ("p: softmax(F), z: sum(p * p)", "F: [0, 0]", r"z=\sum_kp_kp_k"),
        ("z: column_sums(M)", "M: [[1, 2], [3, 4]]", r"z=\sum_iM_i,k=(1+3,2+4)=(4,6)"),
        ("z: row_sums(M) / 2", "M: [[1, 2], [3, 4]]", r"(\frac1+22,\frac3+42)"),
        ("z: 'best_sampled(d, s)'", "d: [9, 2, 4], s: [2, 3]", "ofthose$x_3$hasthehighestgain"),
        # A fraction is neither put beside a rounded number, nor, unless it is small, inside another fraction.
        ("z: a + b", "a: 122/7, b: log(2)", r"\approx17.4286+0.69315\approx18.12"),
        ("z: b / a", "a: 89/18, b: 2", r"\frac24.9444\approx0.40"),
        ("z: a + b", "a: 122/7, b: 2", r"=\frac1227+2=\frac1367"),
    ],
)
def test_arithmetic_reads_as_a_textbook_would_write_it(steps, draw, line):
    assert line in key(f"title: T\ndraw: {{{draw}}}\nsteps: {{{steps}}}\nparts: [{{answer: z, ask: Z}}]")


LEAVES = """
    title: T
    draw: {x: [1, 3, 4], r: [5, 7, 9]}
    steps: {v: 'leaf_means(x, r, 2)', z: 2 * r, big: r > 6}
    table: {x: x₁, r: r}
    row_name: [Leaf, Leaves]
    notes: {z: 'Double all {{ r|length }} of them.'}
    parts: [{answer: v, ask: V}, {answer: z, ask: Z}, {answer: big, type: set, ask: Which}]
"""


def test_a_template_names_its_rows_in_every_output_and_introduces_its_steps():
    source = write("t.yaml", LEAVES)
    written = quizgen.preview(source)
    for words in ("| Leaf | $x_{1}$ |", "holds leaf 1.", "holds leaves 2 and 3.", "Double all 3 of them."):
        assert words in written
    (sheet,) = (quizgen.generate(source, "set", students=1, formats="html").folder / "worksheets").iterdir()
    for page in (sheet, quizgen.export(source, "moodle", "bank.xml", variants=1).path):
        text = page.read_text(encoding="utf-8")
        assert ("Leaf 2" in text, re.findall(r"(?:>|&gt;)Row\b|Row \d", text)) == (True, [])
    assert "Double all" not in sheet.read_text(encoding="utf-8")
    with pytest.raises(quizgen.InputError, match="'x' is not a step"):
        quizgen.preview(write("u.yaml", LEAVES.replace("notes: {z", "notes: {x")))


@pytest.mark.parametrize("form", ["md", "html"])
@pytest.mark.parametrize(("source", "times"), [("derivations/leaf-weight", 1), ("multiclass/gradients", 0)])
def test_a_sheet_with_formulas_says_once_how_to_type_them(form, source, times):
    (sheet,) = (quizgen.generate(source, "set", students=1, formats=form).folder / "worksheets").iterdir()
    assert sheet.read_text(encoding="utf-8").count("Type a formula as plain text or TeX") == times


def test_a_sheet_that_offers_both_tells_a_reversed_sign_from_the_wrong_direction():
    folder = quizgen.generate("concepts/find-the-mistake-in-a-leaf", "set", students=20, seed="s", formats="md").folder
    sheets = [path.read_text(encoding="utf-8") for path in (folder / "worksheets").iterdir()]
    both = ["The sign is reversed." in own and "applied in the wrong direction" in own for own in sheets]
    assert ["counts as the wrong direction" in own for own in sheets] == both
    assert set(both) == {True, False}
