"""Matrices, text columns, missing values and `where`: their values, their storage and their working."""

import json
import math
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest
from support import issue, judged, verdicts, write

import quizgen
from quizgen.authoring.expressions import constant
from quizgen.boosting.exact import MISSING
from quizgen.engine.values import decode, encode, same
from quizgen.errors import InputError, Place

M = "[[1, 2, 3], [4, 5, 6]]"


def value(source):
    found = constant(source, Place("test"))
    return found.tolist() if isinstance(found, np.ndarray) else found


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (f"{M} @ [1, 0, -1]", [-2, -2]),
        (f"[1, -1] @ {M}", [-3, -3, -3]),
        (f"{M} @ transpose({M})", [[14, 32], [32, 77]]),
        ("[1, 2] @ [3, 4]", 11),
        (f"({M} > 2) @ ([1, 1, 1] > 0)", [1, 3]),
        (f"row_sums({M})", [6, 15]),
        (f"column_sums({M})", [5, 7, 9]),
        (f"sum({M}) + max({M}) + len({M})", 29),
        (f"({M} / column(row_sums({M})))[1]", [Fraction(4, 15), Fraction(1, 3), Fraction(2, 5)]),
        (f"{M}[:, 1]", [2, 5]),
        (f"{M}[1, 2]", 6),
        (f"abs(2 - {M}) ** 2", [[1, 0, 1], [4, 9, 16]]),
        (f"exp(log({M})) // 2", [[0, 1, 1], [2, 2, 3]]),
        ("diagonal([1, 2])", [[1, 0], [0, 2]]),
        ("[5, 6, 7][0, 2]", [5, 7]),
        ("log2([8, 0.25, 1])", [3, -2, 0]),
        ("log10(1000) + cosh(log(2)) + sinh(log(2)) + tanh(log(2))", 5.6),
        ("['a', 'b', 'a'] == 'a'", [True, False, True]),
        ("unique(['b', 'a', 'b'])[1]", "a"),
        ("where([1, 2] > 1, 'high', 'low')", ["low", "high"]),
        ("is_missing([1, missing])", [False, True]),
        ("sum([1, missing, 4][~is_missing([1, missing, 4])])", 5),
        ("where(is_missing([1, missing]), 0, [1, missing] * 2)", [2, 0]),
        ("where([0, 2] > 0, 1 / [0, 2], -1)", [-1, 0.5]),
        ("where([0, 1, 3] > 0, [0, 1, 3] / sum([0, 1, 3] + 1), 9)", [9, Fraction(1, 7), Fraction(3, 7)]),
        ("where([0, 1, 4] > 0, where(log2([0, 1, 4]) > 0, 1 / log2([0, 1, 4]), 7), 8)", [8, 7, 0.5]),
        (f"where({M} > 2, sqrt({M} - 3) > 1, false)", [[False] * 3, [False, True, True]]),
        ("where(1 > 2, log(0), 3)", 3),
    ],
)
def test_an_expression_has_the_value_worked_by_hand(source, expected):
    assert value(source) == (Fraction(str(expected)) if isinstance(expected, float) else expected)


def test_the_new_functions_agree_with_the_standard_library():
    for name in ("log2", "log10", "cosh", "sinh", "tanh"):
        assert float(value(f"{name}(1.7)")) == pytest.approx(getattr(math, name)(1.7), rel=1e-14)


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("[1, missing] + 1", "a missing value stands where a number belongs"),
        ("[1, missing] < 2", "a missing value stands where a number belongs"),
        ("sum(['a', 'b'])", "a text"),
        (f"{M} @ [1, 2]", "rows of length 3 by columns of length 2"),
        ("[[1, 2], [3]]", "different lengths"),
        ("where([0, 1] >= 0, log([0, 1]), 0)", "not positive"),
        ("where([1, 2] > 1, [1, 2, 3], 0)", "different lengths"),
        ("column(sequence(100)) * sequence(100)", "over the limit of 1,000"),
        ("['%999999999d'] % 1", "no remainder"),
        ("[red, blue]", "double quotes around the whole"),
    ],
)
def test_a_misused_value_is_an_error(source, words):
    with pytest.raises(InputError, match=words):
        value(source)


@pytest.mark.parametrize(
    "source", [M, f"{M} > 2", "['1', '[a]']", "[1.5, missing]", "[['a', missing], [1, 2]]", "missing"]
)
def test_a_value_is_stored_whole(source):
    original = constant(source, Place("test"))
    restored = decode(json.loads(json.dumps(encode(original))))
    assert same(restored, original)
    assert (restored is MISSING) == (source == "missing")


@pytest.mark.parametrize(
    ("step", "shown"),
    [
        ("sum(where(p > 0, p * log2(p), 0))", r"= 0.5 \cdot \log_2(0.5) + 0 + 0.5 \cdot \log_2(0.5) = -1"),
        ("sum(where(p > 0, p, 1))", r"The condition $p > 0$ holds in rows 1 and 3."),
        ("sum(y[p > 0]) / 2", r"= \frac{3 + 7}{2} = 5"),
        ("y[argmin(p)] - y[-1]", "= -4 - 7 = -11"),
        ("[y[0] * 2, sum(y)]", r"= (3 \cdot 2, 3 + (-4) + 7) = (6, 6)"),
        ("y[0] + 1 if y[1] > 0 else y[0] - 1", r"reads $-4 > 0$, which is false"),
        ("y[0] + 1 if y[1] > 0 else y[0] - 1", "= 3 - 1 = 2"),
        (
            "[y, p] @ y",
            r"= (3 \cdot 3 + (-4) \cdot (-4) + 7 \cdot 7, 0.5 \cdot 3 + 0 \cdot (-4) + 0.5 \cdot 7) = (74, 5)",
        ),
    ],
)
def test_a_step_shows_the_numbers_that_it_uses(step, shown):
    template = f"""
        title: Working
        draw: {{p: [0.5, 0, 0.5], y: [3, -4, 7]}}
        steps: {{a: '{step}'}}
        parts: [{{answer: a, ask: Find it.}}]
    """
    assert shown in " ".join(quizgen.preview(write("working.yaml", template)).split())


TABLE = """
    title: Real data
    draw:
      colour: "shuffled(['<b>red</b>', 'blue', 'blue'])"
      x: with_missing([2, 2, 2], 1)
      M: [[1, 2], [2, 1]]
    steps:
      P: M / 3
      n: sum(where(is_missing(x), 0, x)) + sum(colour == 'blue')
      a: 100 * sum(P[0] * P[1])
    table: {colour: Colour, x: $x$}
    statement: $M = {{ M }}$
    parts: [{answer: n, ask: Count.}, {answer: a, ask: Multiply.}]
"""


def test_text_and_missing_values_reach_the_sheet_as_text():
    page = quizgen.open_set(issue(TABLE)).worksheet("s001")
    assert "<td>&lt;b&gt;red&lt;/b&gt;</td>" in page
    assert page.count("<td>missing</td>") == 1


def test_a_matrix_may_be_rounded_on_the_way():
    # Exactly 400/9 = 44.44; from 0.33 and 0.67, 44.22.
    assert verdicts(judged(TABLE, ["6", "44.22"])) == [("right",), ("right",)]
    assert verdicts(judged(TABLE, ["6", "42"]))[1][0] != "right"


def test_reading_a_lone_digit_leaves_the_interpreters_bytes_alone():
    """In a process of its own, since tests make such fractions directly."""
    program = (
        "import quizgen; quizgen.demo('demo'); quizgen.generate('derivations', 'set');"
        "quizgen.open_set('set').mark('s001', {'1a': '2 y', '1b': '3', '1c': '4 + 5'}); assert bytes(2)[:1][0] == 0"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
