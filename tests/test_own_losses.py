"""A loss given as a formula, against the built-in losses, numerical derivatives and a plain search for the minimum."""

import json
import math
from fractions import Fraction
from random import Random

import numpy as np
import pytest
from scipy.optimize import minimize_scalar
from support import issue, judged, verdicts, write

import quizgen
from quizgen.boosting.exact import Q, vector
from quizgen.errors import InputError
from quizgen.steps.convention import Convention

# Each with its responses, and the same loss in floats.
LOSSES = {
    "(y - F)**4 / 4": ("real", lambda y, F: (y - F) ** 4 / 4),
    "log(1 + exp(-y*F))": ("signs", lambda y, F: math.log1p(math.exp(-y * F))),
    "e^(-yF)": ("signs", lambda y, F: math.exp(-y * F)),
    "log(cosh(y - F))": ("real", lambda y, F: math.log(math.cosh(y - F))),
    "(log2(y) - F)**2 / 2": ("positive", lambda y, F: (math.log2(y) - F) ** 2 / 2),
    "(ln(y) - ln(F))**2": ("positive", lambda y, F: math.log(y / F) ** 2),
    "F + y / F**1.5": ("positive", lambda y, F: F + y / F**1.5),
    "sqrt(1 + (y - F)**2)": ("real", lambda y, F: math.hypot(1, y - F)),
    "2**F - y*F": ("positive", lambda y, F: 2**F - y * F),
    "where(y > F, 3, 1) * (y - F)**2": ("real", lambda y, F: (3 if y > F else 1) * (y - F) ** 2),
    "cosh(y - F)": ("real", lambda y, F: math.cosh(y - F)),
    "|y - F|^3": ("real", lambda y, F: abs(y - F) ** 3),
}
BUILT_IN = {
    "squared": ("(y - F)**2 / 2", "real"),
    "absolute": ("abs(y - F)", "real"),
    "quantile": ("max(q*(y - F), (q - 1)*(y - F))", "real"),
    "huber": ("(y-F)**2/2 if abs(y-F) <= delta else delta*(abs(y-F) - delta/2)", "real"),
    "log": ("-y*log(sigmoid(F)) - (1 - y)*log(1 - sigmoid(F))", "labels"),
    "poisson": ("exp(F) - y*F", "positive"),
}


def sample(kind, seed):
    random = Random(seed)
    size = random.randint(2, 6)
    pool = {"real": range(-6, 7), "positive": range(1, 12), "signs": (-1, 1), "labels": (0, 1)}[kind]
    y = [pool[0], pool[1], *random.choices(pool, k=size - 2)]
    return vector(map(Q, y)), vector(Q(random.randint(1, 8), 2) for _ in y)


def floats(value):
    return pytest.approx(np.atleast_1d(value).astype(float).tolist(), rel=1e-5, abs=1e-5)


@pytest.mark.parametrize("formula", LOSSES)
def test_derivatives_start_and_leaves_agree_with_numerical_ones(formula):
    (kind, plain), d = LOSSES[formula], 1e-4
    loss = Convention(loss=formula, leaves="exact").row_loss
    for seed in range(6):
        y, F = sample(kind, seed)
        F = F + Q(1, 7)
        pairs = [(float(a), float(b)) for a, b in zip(y, F)]
        assert [plain(a, b) for a, b in pairs] == floats(loss.value(y, F))
        assert [(plain(a, b - d) - plain(a, b + d)) / (2 * d) for a, b in pairs] == floats(loss.negative_gradient(y, F))
        assert [(plain(a, b + d) - 2 * plain(a, b) + plain(a, b - d)) / d**2 for a, b in pairs] == floats(
            loss.hessian(y, F)
        )
        for rows, found in (([(a, 0) for a, _ in pairs], loss.start(y)), (pairs, loss.leaf(y, F))):
            low = 1e-3 - min(b for _, b in rows) if "ln(F)" in formula or "1.5" in formula else -15
            best = minimize_scalar(
                lambda c, rows=rows: sum(plain(a, b + c) for a, b in rows), bounds=(low, 15), options={"xatol": 1e-9}
            )
            assert [best.x] == floats(found)


@pytest.mark.parametrize("name", BUILT_IN)
@pytest.mark.parametrize("at_zero", ["zero", "positive", "negative"])
def test_the_six_built_in_losses_follow_from_their_formulas(name, at_zero):
    (formula, kind), settings = BUILT_IN[name], {"delta": Q(3, 2), "q": Q(3, 4), "at_zero": at_zero}
    own, usual = (Convention(loss=loss, **settings).row_loss for loss in (formula, name))
    for seed in range(8):
        y, F = sample(kind, seed)
        F[0] = y[0]
        pairs = [
            [getattr(loss, method)(y, F) for loss in (own, usual)]
            for method in ("value", "negative_gradient", "hessian")
        ]
        if name != "huber":  # whose built-in start and leaf are Friedman's shortcuts, not minima
            pairs += [(own.start(y), usual.start(y)), (own.leaf(y, F), usual.leaf(y, F))]
        assert all(np.all(abs(first - second) < Q(1, 10**30)) for first, second in pairs)


def test_a_minimum_that_is_a_fraction_is_exact():
    y = vector(map(Q, (1000001, 1000002, 1000004)))
    assert Convention(loss="(y-F)^2").row_loss.start(y) == Fraction(3000007, 3)
    assert Convention(loss="(ln(y) - ln(F))^2").row_loss.start(vector([Q(2), Q(8)])) == 4


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("y - F", "has no minimum"),
        ("(y - F)**3", "has no minimum"),
        ("-(y - F)**2", "has no minimum"),
        ("exp(F) + y", "has no minimum"),
        ("log(abs(y - F))", "has no minimum"),
        ("(y-F)**2 - (y-F)**4/1000", "has no minimum"),
        ("y**2 + F - F", "does not depend on the score"),
        ("(y - G)**2", "'G' is not one of its names"),
        ("F**2/(y - y)", "divides by zero"),
        ("F + ((9^999)^999)^999", "has no minimum"),
        ("sqaured", "Did you mean 'squared'"),
        ("(w*y - F)**2", "'w', which must be one number"),
    ],
)
def test_a_formula_that_is_no_loss_gets_a_clear_error(formula, message):
    rest = "draw: {y: [1, 2], w: [1, 1]}\nsteps: {a: start(y)}\nparts: [{answer: a, ask: A}]"
    template = f"title: T\nloss: {formula}\n{rest}"
    with pytest.raises(InputError, match=rf"line \d: .*{message}"):
        issue(template)


ROUND = """
    title: A round
    loss: (y - F)**4 / (2 * s)
    convention: {leaves: newton}
    draw: {x: [1, 2, 3], y: [1, 5, 6], F: [3, 4, 4], s: 2}
    steps: {r: 'negative_gradient(y, F)', v: 'leaf_values(x, y, F, 1.5)', J: 'total_loss(y, F)', F0: start(y)}
    table: {x: $x$, y: $y$, F: $F$}
    parts: [{answer: r, ask: r}, {answer: v, ask: v}, {answer: J, ask: J}, {answer: F0, ask: F0}]
"""


def test_every_step_its_working_and_its_mistakes_follow_the_formula():
    # The slopes are (-8, 1, 8) and the Hessians (12, 3, 12); the losses are (4, 1/4, 4). At 3.577 the cubes cancel.
    assert verdicts(judged(ROUND, ["-8, 1, 8", "-2/3, 3/5", "2.75", "3.58"])) == [("right",)] * 4
    wrong = judged(ROUND, ["16, 1, 16", "-2, 1.5", "8.25", "4"])
    assert [mark.mistakes[0] for mark in wrong] == [
        "power-kept",
        "mean-for-minimum",
        "wrong-reduction",
        "mean-for-minimum",
    ]
    sheet = quizgen.open_set(issue(ROUND))
    assert r"$\ell = \frac{(y - F)^{4}}{2 s}$, where $s = 2$." in sheet.worksheet("s001", "md")
    assert "one Newton step" in sheet.worksheet("s001", "md") and "slopes add up to zero" in sheet.key("s001", "md")


def test_a_wrong_gradient_formula_carries_into_the_newton_leaves():
    template = ROUND.replace("parts: [", "parts: [{answer: r, type: formula, of: [y, F], ask: r}, ")
    # With (y - F)^5, the slopes are (-32, 1, 32) and the Hessians (80, 5, 80).
    assert verdicts(judged(template, ["(y-F)^5", "-32, 1, 32", "-0.4, 33/85"]))[1:3] == [("carried",)] * 2


def test_a_leaf_is_the_exact_minimum_unless_one_label_alone_has_none():
    y, F = vector([Q(1), Q(1)]), vector([Q(0), Q(-1)])
    leaves = [
        Convention(loss=own).row_loss.leaf(y, F) for own in ("(y-F)^4", "log(cosh(y-F))", "max(0, 1-yF)^2", "e^-yF")
    ]
    assert leaves == [Q(3, 2), Q(3, 2), 2, 1]
    assert Convention(loss="max(0, 1-yF)").row_loss.leaf(-y, F) == -1


def test_a_misread_loss_is_charged_once():
    template = """
        title: T
        loss: (log2(y) - F)**2 / 2
        draw: {y: [2, 8], F: 1}
        steps: {F0: start(y), r: 'negative_gradient(y, F)'}
        parts:
          - {answer: F0, type: formula, of: [y], key: mean(log2(y)), ask: A}
          - {answer: r, type: formula, of: [y, F], ask: B}
    """
    assert verdicts(judged(template, ["mean(ln y)", "ln y - F"])) == [
        ("wrong", "natural-log"),
        ("carried", "natural-log"),
    ]


def test_a_newton_step_is_refused_where_the_loss_curves_downwards():
    with pytest.raises(ArithmeticError, match="does not curve upwards"):
        Convention(loss="log(1 + (y - F)^2)", leaves="newton").row_loss.leaf(vector([Q(5)]), vector([Q(0)]))


def test_rounding_the_scores_moves_an_exact_leaf_as_far():
    template = """
        title: T
        loss: (y - F)**4
        convention: {leaves: exact}
        draw: {y: [1, 2]}
        steps: {F: y / 3, v: 'leaf_value(y, F)', w: 100 * v}
        parts: [{answer: w, ask: w}]
    """
    # The leaf is the mean of 2/3 and 4/3. With one score rounded to 0.33, it is 1.0017.
    assert [judged(template, [typed])[0].verdict for typed in ("100.17", "100.6")] == ["right", "wrong"]


def test_solve_takes_a_formula():
    table = write("t.csv", "x,y\n1,1\n2,2\n3,8\n4,9\n5,13\n")

    def solved(loss):
        return json.loads(quizgen.solve(table, "y", loss=loss, format="json"))

    assert solved("0.5*(F - y)^2") == solved("squared")
    with pytest.raises(InputError, match="has no minimum"):
        solved("exp(-y*F)")
