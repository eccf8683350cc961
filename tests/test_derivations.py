"""The derivations bank: each numeric key against a search for the minimum, a numerical derivative or a library."""

import math

import numpy as np
import pytest
import xgboost
from scipy.optimize import minimize_scalar
from sklearn.ensemble import AdaBoostClassifier
from sklearn.tree import DecisionTreeClassifier
from support import exact, manifest

import quizgen


def sheets(name):
    """Each student's draws as floats, and their keys. A formula's is checked against the same step as its number's."""
    folder = quizgen.generate(f"derivations/{name}", name, students=5, seed="derivations", formats="md").folder
    for student in manifest(folder)["students"]:
        (item,) = student["sheets"][0]["items"]
        numbers = {name: np.array(exact(own), dtype=float) for name, own in item["draws"].items()}
        yield numbers, lambda at, keys=item["answers"]: pytest.approx(np.array(exact(keys[at]), dtype=float), abs=1e-5)


def least(loss):
    return minimize_scalar(loss, bounds=(-30, 30), options={"xatol": 1e-10})


def slope(loss, F):
    return (loss(F + 1e-5) - loss(F - 1e-5)) / 2e-5


def bend(loss, F):
    return (loss(F + 1e-3) - 2 * loss(F) + loss(F - 1e-3)) / 1e-6


def xgboost_leaf(objective, y, F, lam):
    settings = {
        "objective": objective,
        "eta": 1,
        "lambda": lam,
        "min_child_weight": 0,
        "max_delta_step": 0,
        "nthread": 1,
    }
    data = xgboost.DMatrix(np.zeros((len(y), 1)), y, base_margin=F)
    return (xgboost.train(settings, data, 1).predict(data, output_margin=True) - F)[0]


def test_log_loss_with_either_labels():
    for n, key in sheets("log-loss-gradients"):
        loss = lambda F, y=n["y"]: np.log1p(np.exp(F)) - y * F  # noqa: E731
        assert (slope(loss, n["F"]), bend(loss, n["F"])) == (key(2), key(3))
    for n, key in sheets("signed-labels"):
        assert xgboost_leaf("binary:logistic", (n["y"] + 1) / 2, n["F"], float(n["lam"])) == key(3)
    for n, key in sheets("log-loss-constants"):
        assert least(lambda c, n=n: n["P"] * np.log1p(np.exp(-c)) + n["N"] * np.log1p(np.exp(c))).x == key(1)
        assert xgboost_leaf("binary:logistic", n["y"], n["F"], 0) == key(3)


def test_other_losses():
    for n, key in sheets("exponential-loss"):
        assert (F0 := least(lambda c, n=n: n["P"] * np.exp(-c) + n["N"] * np.exp(c)).x) == key(1)
        assert -slope(lambda F, n=n: np.exp(-n["y"] * F), F0) == key(3)
    for n, key in sheets("poisson-leaf"):
        total = lambda v, n=n: (np.exp(n["F"] + v) - n["y"] * (n["F"] + v)).sum()  # noqa: E731
        assert (-slope(total, 0) / bend(total, 0), least(total).x) == (key(2), key(4))
    for n, key in sheets("unfamiliar-loss"):
        total = lambda v, n=n: (np.exp(gap := n["a"] * (n["y"] - n["F"] - v)) - gap).sum()  # noqa: E731
        assert n["F"] - n["nu"] * slope(total, 0) / bend(total, 0) == key(3)
    for n, key in sheets("log-normal-round"):
        assert np.log2(n["y"]) - least(lambda c, n=n: ((np.log2(n["y"]) - c) ** 2).sum()).x == key(2)


def test_second_order_weights_and_gains():
    def leaf(G, H, lam):
        return least(lambda w: G * w + (H + lam) * w * w / 2)

    for n, key in sheets("leaf-weight"):
        assert ((best := leaf(n["G"], n["H"], n["lam"])).x, best.fun) == (key(1), key(2))
    for n, key in sheets("second-order-gain"):
        before = leaf(n["G_L"] + n["G_R"], n["H_L"] + n["H_R"], n["lam"]).fun + n["gamma"]
        after = sum(leaf(n[f"G_{side}"], n[f"H_{side}"], n["lam"]).fun + n["gamma"] for side in "LR")
        assert before - after == key(2)


def test_vote_weights():
    for n, key in sheets("adaboost-alpha"):
        best = least(lambda a, eps=n["eps"]: (1 - eps) * math.exp(-a) + eps * math.exp(a))
        assert (best.x, best.fun) == (key(2), key(3))
    for n, key in sheets("multiclass-alpha"):
        # With nothing to split on, the stump predicts class 0, and is wrong on all the other classes' weight.
        K, eps = int(n["K"]), float(n["eps"])
        model = AdaBoostClassifier(DecisionTreeClassifier(max_depth=1), n_estimators=1)
        model.fit(np.zeros((K, 1)), range(K), [1 - eps, *[eps / (K - 1)] * (K - 1)])
        assert model.estimator_weights_[0] == key(2)


def sigmoid(F):
    return 1 / (1 + np.exp(-F))


def no_half(n):
    return math.log((1 - n["eps"]) / n["eps"])


def scores(n):
    G, H = (np.array([n[f"{own}_L"], n[f"{own}_R"], n[f"{own}_L"] + n[f"{own}_R"]]) for own in "GH")
    return G**2 / (H + n["lam"]) @ [1, 1, -1]


# One slip in a derivation, and everything after it worked faithfully.
FOLLOWED = {
    "log-loss-gradients": lambda n: ["2p - y", "2p(1-p)", 2 * (p := sigmoid(n["F"])) - n["y"], 2 * p * (1 - p)],
    "signed-labels": lambda n: [
        "-y e^(-yF)",
        "e^(-yF)",
        g := -n["y"] * np.exp(-n["y"] * n["F"]),
        -g.sum() / (abs(g).sum() + n["lam"]),
    ],
    "exponential-loss": lambda n: [
        "ln(P/N)/4",
        F := math.log(n["P"] / n["N"]) / 4,
        "y/e^(yF)",
        n["y"] / np.exp(n["y"] * F),
    ],
    "second-order-gain": lambda n: [
        "-G^2/(4(H+λ))",
        "(G_L^2/(H_L+λ) + G_R^2/(H_R+λ) - (G_L+G_R)^2/(H_L+H_R+λ))/4 - γ",
        scores(n) / 4 - n["gamma"],
    ],
    "adaboost-alpha": lambda n: ["ln((1-ε)/ε)", "1", no_half(n), 1],
    "multiclass-alpha": lambda n: ["(K-1)/K ln((1-ε)/ε)", "ln((1-ε)/ε)/(K-1)", no_half(n) / (n["K"] - 1)],
}


@pytest.mark.parametrize("name", FOLLOWED)
def test_one_wrong_derivation_costs_marks_once(name):
    for at, (n, _) in enumerate(sheets(name), 1):
        typed = [
            own if isinstance(own, str) else [f"{item:.6f}" for item in np.atleast_1d(own)] for own in FOLLOWED[name](n)
        ]
        first, *later = (
            quizgen.open_set(name).mark(f"s00{at}", dict(zip(("1a", "1b", "1c", "1d"), typed))).marks.values()
        )
        assert first.points == 0 and [mark.points for mark in later] == [mark.out_of for mark in later]
