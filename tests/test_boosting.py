"""What no library reproduces is checked against numerical derivatives and brute force."""

import math
import random
from itertools import pairwise

import numpy as np
import pytest

from quizgen.boosting import adaboost, loop
from quizgen.boosting.approximate import exp, log, sigmoid
from quizgen.boosting.cuts import Growth, best_cuts, contenders, cuts
from quizgen.boosting.exact import Q, from_text, round_to, vector
from quizgen.steps.convention import Convention

# Each loss, written again from its definition.
DEFINITIONS = {
    Convention(): lambda y, F: (y - F) ** 2 / 2,
    Convention(scale="full"): lambda y, F: (y - F) ** 2,
    Convention("absolute"): lambda y, F: abs(y - F),
    Convention("quantile", q=Q(3, 10)): lambda y, F: max(0.3 * (y - F), -0.7 * (y - F)),
    Convention("huber", delta=Q(2)): lambda y, F: (y - F) ** 2 / 2 if abs(y - F) <= 2 else 2 * (abs(y - F) - 1),
    Convention("log"): lambda y, F: -math.log(1 / (1 + math.exp(-F if y else F))),
    Convention("poisson"): lambda y, F: math.exp(F) - y * F,
    Convention("gamma"): lambda y, F: y / math.exp(F) + F,
    Convention("tweedie", power=Q(13, 10)): lambda y, F: y * math.exp(F) ** -0.3 / 0.3 + math.exp(F) ** 0.7 / 0.7,
}


def responses(convention, choose, size):
    y = vector(map(Q, [0, 1, *(choose.randint(0, 1 if convention.loss == "log" else 9) for _ in range(size - 2))]))
    return y + 1 if convention.loss == "gamma" else y


@pytest.mark.parametrize("convention", DEFINITIONS, ids=lambda c: f"{c.loss}-{c.scale}")
def test_value_gradient_and_hessian_match_numerical_derivatives(convention):
    choose, loss, defined, step = random.Random(1), convention.row_loss, DEFINITIONS[convention], 1e-4
    for _ in range(200):
        y, F = responses(convention, choose, 3)[-1], Q(2 * choose.randint(-150, 150) + 1, 100)
        below, at, above = (defined(float(y), float(F) + move) for move in (-step, 0, step))
        assert float(loss.value(y, F)) == pytest.approx(at)
        assert float(loss.negative_gradient(y, F)) == pytest.approx((below - above) / (2 * step), abs=1e-6)
        assert float(loss.hessian(y, F)) == pytest.approx((below - 2 * at + above) / step**2, abs=1e-4)


@pytest.mark.parametrize("convention", [c for c in DEFINITIONS if c.loss != "huber"], ids=lambda c: c.loss)
def test_no_constant_beats_the_start(convention):
    choose, defined = random.Random(2), DEFINITIONS[convention]
    for _ in range(50):
        y = responses(convention, choose, choose.randint(3, 10))
        totals = [
            sum(defined(float(value), F) for value in y)
            for F in (float(convention.row_loss.start(y)), *(n / 20 for n in range(-60, 200)))
        ]
        assert totals[0] <= min(totals) + 1e-9


def test_a_poisson_round_splits_by_least_squares_and_takes_a_newton_step():
    choose, compared = random.Random(3), 0
    while compared < 200:
        y = [choose.randint(1, 12) for _ in range(6)]
        mu = sum(y) / 6
        errors = [sum((v - sum(side) / len(side)) ** 2 for side in (y[:k], y[k:]) for v in side) for k in range(1, 6)]
        if sorted(errors)[1] - min(errors) > 1e-6:
            k = errors.index(min(errors)) + 1
            expected = [math.log(mu) + (sum(side) / len(side) - mu) / mu for side in (y[:k], y[k:]) for _ in side]
            loss, exact_y = Convention("poisson").row_loss, vector(map(Q, y))
            (done,) = loop.boost(vector(map(Q, range(6))), exact_y, loss, loss.start(exact_y), 1)
            assert list(map(float, done.predictions)) == pytest.approx(expected)
            compared += 1


def test_adaboost_takes_the_stump_of_least_weighted_error():
    choose = random.Random(4)
    for _ in range(200):
        x, y = sorted(choose.sample(range(30), 8)), [choose.choice([-1, 1]) for _ in range(8)]
        w = [1 / 8] * 8
        for done in adaboost.boost(vector(map(Q, x)), vector(map(Q, y)), 3):
            stumps = [[s if v < (a + b) / 2 else -s for v in x] for a, b in pairwise(x) for s in (1, -1)]
            errors = [sum(weight for weight, out, label in zip(w, h, y) if out != label) for h in stumps]
            error, h = next((e, h) for e, h in zip(errors, stumps) if e < min(errors) + 1e-12)
            assert (float(done.error), list(done.outputs)) == (pytest.approx(error), h)
            if error:
                alpha = math.log((1 - error) / error) / 2
                w = [weight * math.exp(-alpha * out * label) for weight, out, label in zip(w, h, y)]
                w = [weight / sum(w) for weight in w]
                assert [float(done.alpha), *map(float, done.weights)] == pytest.approx([alpha, *w])


def test_logs_and_exponentials_undo_each_other_exactly():
    assert exp(log(Q(7, 3))) == Q(7, 3)
    assert sigmoid(log(Q(3))) == Q(3, 4)
    assert log(Q(1)) == 0


@pytest.mark.parametrize(
    ("value", "rounded"), [("2.675", "2.68"), ("-2.675", "-2.68"), ("0.125", "0.13"), ("-0.004", "0")]
)
def test_rounding_is_half_away_from_zero(value, rounded):
    assert round_to(from_text(value), 2) == from_text(rounded)


@pytest.mark.parametrize("least", ["0", "0.4"])
def test_thinning_long_fractions_out_keeps_the_best_split_and_its_ties(least):
    choose, growth = random.Random(3), Growth(penalty=Q(1), min_weight=from_text(least))
    for _ in range(60):
        p = sigmoid(vector(Q(choose.randint(1, 9), 10) for _ in range(7)))
        g, h = p - vector(Q(choose.randint(0, 1)) for _ in range(7)), p * (1 - p)
        x = vector(map(Q, choose.sample(range(7), 7)))
        X = np.array([x, -x, vector(Q(choose.randint(1, 4)) for _ in range(7))])  # the first two always tie
        gains = {
            (feature, (low + high) / 2): sum(sum(g[side]) ** 2 / (sum(h[side]) + 1) for side in sides)
            for feature, column in enumerate(X)
            for low, high in pairwise(sorted(set(column)))
            for sides in [(column <= low, column > low)]
            if min(sum(h[side]) for side in sides) >= growth.min_weight
        }
        found = contenders(X, g, h, growth)
        best = best_cuts([cut for cut in found if growth.allows(cut)], growth.gain)
        assert [cut[:2] for cut in best] == [cut for cut, gain in gains.items() if gain == max(gains.values())]
        assert len(found) < len(cuts(X, g, h))
