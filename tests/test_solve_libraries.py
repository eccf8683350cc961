"""`solve` on random tables with categories, gaps, weights, exposures and several classes, against the libraries.

LIBRARY_CASES sets how many tables without a tie are compared in each test.
"""

import json
import os
import random
from types import SimpleNamespace

import lightgbm
import numpy as np
import pytest
import xgboost
from libraries import LIGHTGBM_BY_HAND, XGBOOST_BY_HAND, table
from scipy.optimize import brentq
from scipy.special import softmax
from sklearn import ensemble
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from support import write_rows

import quizgen

CASES = int(os.environ.get("LIBRARY_CASES", "10"))
KINDS, CLASSES = ["north", "east", "south", "west", "isle"], ["ash", "elm", "oak", "yew"]
RESPONSES = {
    "real": lambda choose: choose.randint(1, 2000) / 16,
    "count": lambda choose: choose.randint(0, 9),
    "total": lambda choose: choose.choice([0, choose.randint(1, 300) / 16]),
    "binary": lambda choose: choose.randint(0, 1),
    "class": lambda choose: choose.randint(0, 3),
}


def random_table(choose, kind, gaps):
    size = choose.randint(9, 13)

    def column(draw):
        return np.array([draw() for _ in range(size)], dtype=float)

    a, b = (np.array(choose.sample(range(1, 60), size), dtype=float) for _ in "ab")
    kinds = column(lambda: choose.randrange(len(KINDS)))
    if gaps:
        a[choose.sample(range(size), 3)] = np.nan
    y = column(lambda: RESPONSES[kind](choose))
    y = np.unique(y, return_inverse=True)[1] if kind == "class" else y
    w, E = column(lambda: choose.randint(4, 60) / 16), column(lambda: choose.randint(2, 24) / 8)
    return SimpleNamespace(a=a, b=b, kinds=kinds, y=y, w=w, E=E, K=len(set(y)), X=table(a, b))


def compare(kind, theirs, features="a b", gaps=False, ours=lambda found: found["rounds"][-1]["predictions"], **options):
    choose, compared = random.Random(kind), 0
    options = {"rounds": 2, "features": features.split(), "format": "json"} | options
    options |= {} if options.get("method") == "adaboost" else {"rate": "0.5", "depth": options.get("depth", 2)}
    for _ in range(100 * CASES):
        t = random_table(choose, kind, gaps)
        if len(set(t.y)) < (3 if kind == "class" else 2):
            continue
        y = [CLASSES[int(own)] for own in t.y] if kind == "class" else t.y
        cells = zip(
            ["" if np.isnan(own) else own for own in t.a], t.b, [KINDS[int(own)] for own in t.kinds], t.w, t.E, y
        )
        found = json.loads(quizgen.solve(write_rows("t.csv", [["a", "b", "c", "w", "E", "y"], *cells]), "y", **options))
        if len(found["rounds"]) == options["rounds"] and not any(done["tied"] for done in found["rounds"]):
            if (expected := theirs(t, found)) is None:
                continue
            np.testing.assert_allclose(ours(found), expected, rtol=2e-4, atol=2e-4)
            if (compared := compared + 1) == CASES:
                return
    pytest.fail("nearly every table had a tie")


def by_xgboost(X, t, margin, settings, **data):
    matrix = xgboost.DMatrix(X, t.y, weight=t.w, base_margin=margin, nthread=1, **data)
    settings = XGBOOST_BY_HAND | {"eta": 0.5, "max_depth": 2, "lambda": 1} | settings
    return xgboost.train(settings, matrix, 2).predict(matrix, output_margin=True)


def test_missing_values_and_weights_agree_with_xgboost():
    def theirs(t, _):
        return by_xgboost(t.X, t, t.y * 0 + np.average(t.y, weights=t.w), {})

    compare("real", theirs, gaps=True, method="xgboost", weight="w")


def test_categories_agree_with_xgboost():
    def theirs(t, _):
        settings, kinds = {"tree_method": "hist", "max_cat_to_onehot": 1}, {"feature_types": ["q", "c"]}
        return by_xgboost(table(t.b, t.kinds), t, t.y * 0, settings, enable_categorical=True, **kinds)

    compare("real", theirs, "b c", method="xgboost", weight="w", start=0, convention={"prune": "during"})


@pytest.mark.parametrize(
    ("kind", "loss", "objective", "power"),
    [
        ("count", "poisson", "count:poisson", 1),
        ("real", "gamma", "reg:gamma", 2),
        ("total", "tweedie", "reg:tweedie", 1.3),
    ],
)
def test_exposure_agrees_with_xgboost(kind, loss, objective, power):
    def theirs(t, _):
        start = brentq(lambda F: t.w @ ((mu := t.E * np.exp(F)) ** (1 - power) * (t.y - mu)), -20, 20)
        settings = {"objective": objective} | ({"tweedie_variance_power": power} if loss == "tweedie" else {})
        return by_xgboost(t.X, t, start + np.log(t.E), settings) - np.log(t.E)

    options = {"method": "xgboost", "weight": "w", "exposure": "E", "convention": {"power": "1.3"}}
    compare(kind, theirs, gaps=True, loss=loss, **options)


def test_softmax_agrees_with_xgboost():
    def theirs(t, _):
        return by_xgboost(
            t.X, t, np.zeros((len(t.y), t.K)), {"objective": "multi:softprob", "num_class": t.K, "max_depth": 1}
        )

    compare("class", theirs, gaps=True, method="xgboost", weight="w", start=0, depth=1)


@pytest.mark.parametrize(("kind", "loss"), [("real", "gamma"), ("total", "tweedie"), ("class", "softmax")])
def test_one_round_from_its_own_start_agrees_with_lightgbm(kind, loss):
    def theirs(t, _):
        # Where its rounded estimates of the rows add up to too many, LightGBM may refuse the best split.
        h = {"gamma": t.y, "tweedie": t.y + t.y.mean(), "softmax": t.y * 0 + 1}[loss]
        for bins in (np.nan_to_num(t.a), t.b):
            if np.floor(np.bincount(bins.astype(int), h) * len(h) / h.sum() + 0.5001).sum() > len(h):
                return None
        settings = {"objective": loss, "num_class": t.K if kind == "class" else 1, "num_leaves": 2, "lambda_l2": 1}
        model = lightgbm.train(LIGHTGBM_BY_HAND | settings | {"learning_rate": 0.5}, lightgbm.Dataset(t.X, t.y), 1)
        return model.predict(t.X, raw_score=True)

    options = {"method": "xgboost", "rounds": 1, "depth": 1, "convention": {"class_hessian": "scaled"}}
    compare(kind, theirs, gaps=True, loss=loss, **options)


def by_scikit(model, t, **settings):
    return model(n_estimators=2, learning_rate=0.5, random_state=0, **settings).fit(t.X, t.y, sample_weight=t.w)


def test_weighted_squared_and_log_loss_agree_with_scikit_learn():
    compare("real", lambda t, _: by_scikit(ensemble.GradientBoostingRegressor, t, max_depth=2).predict(t.X), weight="w")
    compare(
        "binary",
        lambda t, _: by_scikit(ensemble.GradientBoostingClassifier, t, max_depth=1).decision_function(t.X),
        loss="log",
        weight="w",
        depth=1,
    )


def test_weighted_absolute_loss_agrees_with_scikit_learn():
    def theirs(t, _):
        return by_scikit(ensemble.GradientBoostingRegressor, t, max_depth=1, loss="absolute_error").predict(t.X)

    compare(
        "real", theirs, loss="absolute", weight="w", depth=1, convention={"quantiles": "lower", "at_zero": "positive"}
    )


def test_softmax_agrees_with_scikit_learn_whose_scores_differ_by_a_constant():
    def theirs(t, _):
        return by_scikit(ensemble.GradientBoostingClassifier, t, max_depth=1).predict_proba(t.X)

    compare(
        "class", theirs, ours=lambda found: softmax(found["rounds"][-1]["predictions"], axis=1), weight="w", depth=1
    )


@pytest.mark.parametrize("kind", ["binary", "class"])
def test_adaboost_and_samme_agree_with_scikit_learn(kind):
    def theirs(t, _):
        X = np.column_stack([t.X, t.kinds[:, None] == range(len(KINDS))]) if kind == "class" else t.X
        model = ensemble.AdaBoostClassifier(DecisionTreeClassifier(max_depth=1), n_estimators=3, random_state=0)
        model.fit(X, t.y, sample_weight=t.w)
        votes = sum(a * (own.predict(X)[:, None] == range(t.K)) for a, own in zip(model.estimator_weights_, model))
        return [*model.estimator_errors_, *model.estimator_weights_, *np.ravel(votes if t.K > 2 else np.diff(votes))]

    def ours(found):
        done = found["rounds"]
        return [*(own["error"] for own in done), *(own["alpha"] for own in done), *np.ravel(done[-1]["predictions"])]

    options = {"method": "adaboost", "rounds": 3, "weight": "w", "convention": {"criterion": "gini", "alpha": "full"}}
    compare(kind, theirs, "a b c" if kind == "class" else "a b", ours=ours, **options)

    # Its AdaBoost takes no missing values, though its trees do.
    def one_stump(t, _):
        return 1 - DecisionTreeClassifier(max_depth=1).fit(t.X, t.y, t.w).score(t.X, t.y, t.w)

    compare(kind, one_stump, gaps=True, ours=lambda found: found["rounds"][0]["error"], **options | {"rounds": 1})


def test_a_loss_from_a_formula_agrees_with_xgboost_given_its_derivatives():
    def theirs(t, _):
        start = brentq(lambda F: t.w @ (t.y - F) ** 3, 0, 200)
        matrix = xgboost.DMatrix(
            table(t.a, t.kinds),
            base_margin=t.y * 0 + start,
            feature_types=["q", "c"],
            enable_categorical=True,
            nthread=1,
        )
        settings = XGBOOST_BY_HAND | {"eta": 0.5, "max_depth": 1, "tree_method": "hist", "max_cat_to_onehot": 1}
        model = xgboost.train(settings, matrix, 2, obj=lambda F, _: (t.w * (F - t.y) ** 3, 3 * t.w * (F - t.y) ** 2))
        return model.predict(matrix, output_margin=True)

    compare("real", theirs, "a c", gaps=True, loss="(y - F)**4 / 4", method="xgboost", weight="w", depth=1)


def test_a_loss_from_a_formula_gets_the_leaves_that_a_search_finds():
    def theirs(t, _):
        def best(rows, F):
            return brentq(lambda step: t.w[rows] @ (t.y - F - np.log(t.E) - step)[rows] ** 3, -300, 300, maxiter=500)

        F = t.y * 0 + best(t.y > -1, 0)
        for _ in range(2):
            tree = DecisionTreeRegressor(max_depth=1).fit(t.X, (t.y - F - np.log(t.E)) ** 3, sample_weight=t.w)
            F = F + np.array([best(tree.apply(t.X) == leaf, F) for leaf in tree.apply(t.X)]) / 2
        return F

    options = {"weight": "w", "exposure": "E", "depth": 1, "convention": {"leaves": "exact"}}
    compare("real", theirs, gaps=True, loss="(y - F)**4 / 4", **options)
