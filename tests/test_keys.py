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
