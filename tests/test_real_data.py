"""Templates on real data: what their sheets state, what they store, and how a student's work on them is marked."""

import math
import random
from types import SimpleNamespace

import numpy as np
import pytest
from simulation import rounded, sheets_of
from support import issue, judged, verdicts, write

import quizgen
from quizgen import InputError
from quizgen.authoring.assignment import Credit
from quizgen.grader.marking import mark_item
from quizgen.steps.notation import decimal

PLAIN_MEAN, EXPOSED_MEAN = r"\mu = e^{F}", r"\mu = \text{exposure} \times e^{F}"


def sheet(steps, draw, more=""):
    template = f"title: T\ndraw: {draw}\nsteps: {steps}\nparts: [{{answer: a, ask: Find it.}}]\n{more}"
    return quizgen.open_set(issue(template)).worksheet("s001", "md")


@pytest.mark.parametrize(
    ("steps", "exposed"),
    [
        ("{mu: 'exposure_mean(F, t)', a: 'fitted_gradient(y, mu)'}", True),
        ("{mu: 't * expected_count(F)', a: 'fitted_gradient(y, mu)'}", True),
        ("{a: 't * expected_count(F)'}", True),
        ("{a: 'derivative(y, F + log(t))'}", True),
        ("{a: 'exposure_start(y, t)'}", True),
        ("{a: 'derivative(y, F)'}", False),
        ("{F0: 'weighted_start(y / t, t)', a: 'expected_count(F0)'}", False),
    ],
)
def test_the_sheet_has_the_exposure_in_the_mean_just_where_the_key_does(steps, exposed):
    text = sheet(steps, "{y: [3, 1], t: [2, 0.5], F: 0.3}", "convention: {loss: poisson}\ntable: {t: Exposure $t$}")
    assert (EXPOSED_MEAN in text, PLAIN_MEAN in text, "e^{F} - y F" in text and exposed) == (
        exposed,
        not exposed,
        False,
    )


def test_a_doubled_hessian_is_not_also_called_the_second_derivative():
    steps = "{h: 'softmax_hessian(p, 3)', a: 'leaf_weight(p, h, 1)'}"
    text = sheet(steps, "{p: [0.2, 0.7]}", "convention: {class_hessian: doubled}")
    assert "**twice**" in text and r"h = \partial^2" not in text


@pytest.mark.parametrize(
    ("x", "stated"),
    [
        ("[1, 2, 3]", {"midway"}),
        ("[1, missing, 3]", {"midway", "number is missing"}),
        ("\"['a', 'b', 'c']\"", {"Categories are put in order"}),
    ],
)
def test_a_tree_states_the_rules_that_its_columns_need(x, stated):
    text = sheet("{T: 'fit_tree(x, r, 1)', a: 'tree_output(T, x)'}", f"{{x: {x}, r: [1, 5, 6]}}")
    assert {
        words for words in ("midway", "number is missing", "Categories are put in order") if words in text
    } == stated


def test_a_given_tree_with_rules_is_stored_drawn_and_followed():
    template = """
        title: T
        draw:
          T: "branch(1, one_of('oak', 'elm'), branch(2, missing_left(2.5), 1, 2), branch(2, missing_right(2.5), 3, 4))"
          x1: "['oak', 'elm', 'ash', 'ash', missing]"
          x2: [missing, 3, missing, 1, 1]
        steps: {a: 'tree_output(T, [x1, x2])'}
        figures: [{type: tree, tree: T}]
        parts: [{answer: a, ask: Find it.}]
    """
    assert "If x₁ is in {oak, elm} and x₂ &lt; 2.5 (or missing), output 1." in quizgen.open_set(
        issue(template)
    ).worksheet("s001")
    assert verdicts(judged(template, ["1, 2, 4, 3, 3"])) == [("right",)]
    assert verdicts(judged(template, ["3, 3, 2, 2, 2"]))[0][1:] == ("swapped-leaves",)


def test_a_plain_threshold_on_a_gap_is_an_authors_error():
    template = (
        "title: T\ndraw: {x: [1, missing, 3]}\nsteps: {a: 'leaf_means(x, [1, 2, 3], 2)'}\nparts: [{answer: a, ask: a}]"
    )
    with pytest.raises(InputError, match=r"missing_left\(t\)"):
        quizgen.preview(write("t.yaml", template))


def test_a_wrong_choice_of_rows_is_named_and_charged_once():
    template = """
        title: T
        draw: {g: [3, -7, 1, 5, -2], drawn: 'sequence(5) == 3'}
        steps: {top: 'goss_top(g, 0.4)', w: 'goss_weights(top, drawn, 0.4, 0.2)', G: sum(w * g)}
        statement: '{{ g }}'
        parts: [{answer: w, ask: Find the weights.}, {answer: G, ask: Find the sum.}]
    """
    first, second = judged(template, ["1, 0, 3, 1, 0", "11"])
    assert (*first.mistakes, second.verdict) == ("signed-gradients", "carried")
    assert "another choice. That choice takes the most positive" in " ".join(first.reasons)


# Each is a student's own working, in floats. `put` stands for writing a number down, and so perhaps rounding it.
def softmax(v, put):
    powers = put(np.exp(v.F))
    p, own = put(powers / put(powers.sum())), v.classes == v.label
    return [p, -math.log(p[own][0]), v.F + put(v.nu * (own - p))]


def samme(v, put):
    error = v.w[v.y != v.f].sum()
    alpha = put(put(math.log(put((1 - error) / error))) + put(math.log(v.K - 1)))
    u = put(v.w * np.where(v.y != v.f, put(math.exp(alpha)), 1))
    return [error, alpha, u / put(u.sum())]


def frequency(v, put):
    mu = put(v.E * put(math.exp(v.F0)))
    leaves = put(np.array([(v.y - mu)[side].sum() / mu[side].sum() for side in (v.x < v.t, v.x > v.t)]))
    return [mu, leaves, v.E_new * put(math.exp(put(v.F0 + put(v.nu * leaves[int(v.x_new > v.t)]))))]


def severity(v, put):
    F0 = put(math.log(put(v.w @ v.y / v.w.sum())))
    ratio = put(v.y / put(math.exp(F0)))
    leaves = put(np.array([v.w[side] @ (ratio - 1)[side] / (v.w @ (ratio * side)) for side in (v.x < v.t, v.x > v.t)]))
    return [F0, leaves, np.exp(put(F0 + put(v.nu * leaves)))]


def exposure(v, put):
    F0 = put(math.log(put(v.y.sum() / v.E.sum())))
    mu = put(v.E * put(math.exp(F0)))
    return [F0, mu, v.y - mu]


def shapley(v, put):
    sides = [(v.T.left, v.covers[:2]), (v.T.right, v.covers[2:])]
    shares = [put(covers.sum() / v.covers.sum()) for _, covers in sides]
    blind = [put(put(covers / covers.sum()) @ [float(own.left), float(own.right)]) for own, covers in sides]
    seen, side = (
        [float(own.left if v.x[1] < own.threshold else own.right) for own, _ in sides],
        int(v.x[0] > v.T.threshold),
    )
    none, first, second, both = put(np.array([np.dot(shares, blind), blind[side], np.dot(shares, seen), seen[side]]))
    return [[none, first, second, both], [(first - none + both - second) / 2, (second - none + both - first) / 2]]


BY_HAND = {
    "multiclass/softmax": softmax,
    "multiclass/samme-round": samme,
    "insurance/exposure": exposure,
    "insurance/frequency-round": frequency,
    "insurance/severity-round": severity,
    "libraries/shapley": shapley,
}


def as_floats(value):
    is_words = isinstance(value, str) or (isinstance(value, np.ndarray) and isinstance(value.flat[0], str))
    return value if is_words or isinstance(value, tuple) else np.array(value, dtype=float)[()]


@pytest.mark.parametrize("source", BY_HAND)
def test_a_student_who_rounds_along_the_way_loses_nothing(source):
    (problem, sheets), choose = sheets_of(source, 30, "rounding"), random.Random(source)
    for item, variant in sheets:
        drawn = SimpleNamespace(**{node.name: as_floats(variant.values[node.name]) for node in problem.draws})
        for how_often in (1, 0.5):

            def put(numbers, how_often=how_often):
                return np.round(numbers, problem.places) if choose.random() < how_often else numbers

            answers = [
                "; ".join(decimal(rounded(own, problem.places), problem.places) for own in np.ravel(part))
                for part in BY_HAND[source](drawn, put)
            ]
            marks = mark_item(problem, item, answers, Credit(carried="0"))
            assert [mark.verdict for mark in marks] == ["right"] * len(marks), (answers, item.answers)
