"""Boosting agrees with scikit-learn, XGBoost and LightGBM on random tie-free data, each under its own rules."""

import random

import lightgbm
import numpy as np
import pytest
import xgboost
from libraries import LIGHTGBM_BY_HAND
from sklearn import ensemble
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from quizgen.boosting import adaboost, loop
from quizgen.boosting.cuts import Growth
from quizgen.boosting.exact import HALF, Q, quantile, spread, vector
from quizgen.steps import LIBRARY
from quizgen.steps.convention import Convention
from quizgen.steps.trees import members

CASES = 200


def cases(kind, features=(1, 2)):
    """An endless supply of small tables, with a depth for each."""
    choose = random.Random(kind)
    while True:
        size = choose.randint(6, 10)
        X = np.array([vector(map(Q, choose.sample(range(40), size))) for _ in range(choose.choice(features))])
        top = {"real": 2000, "binary": 1, "count": 9}[kind]
        y = vector(Q(choose.randint(0, top), 16 if kind == "real" else 1) for _ in range(size))
        if len(set(y)) > 1:
            yield X, y, choose.randint(1, 2), choose


def floats(values):
    return np.array(values, dtype=float).T


def is_tied(history, growth):
    """Whether any choice was close enough for single precision to make it differently."""
    for search in (search for done in history for search in done.searches):
        gains = sorted((float(growth.gain(cut)) for cut in search.list_cuts() if growth.allows(cut)), reverse=True)
        pure = gains and all(abs(gain) < 1e-20 for gain in gains)
        close = len(gains) > 1 and gains[0] > 0 and gains[0] - gains[1] < 1e-4 * max(1, gains[0])
        if not pure and (close or (gains and abs(gains[0] - float(growth.gamma)) < 1e-3)):
            return True
    return False


def compare(kind, ours, theirs, features=(1, 2)):
    """`ours` gives the predictions for a table, or None if it has a tie."""
    compared = 0
    for X, y, depth, choose in cases(kind, features):
        state = choose.getstate()
        if (predictions := ours(X, y, depth, choose)) is not None:
            choose.setstate(state)
            np.testing.assert_allclose(
                floats(predictions), theirs(floats(X), floats(y), depth, choose), rtol=1e-4, atol=1e-4
            )
            compared += 1
        if compared == CASES:
            return


def boosted(convention, start=None, second_order=False, rounds=2):
    def run(X, y, depth, _):
        loss, growth = convention.row_loss, Growth(depth)
        history = loop.boost(X, y, loss, start(y) if start else loss.start(y), rounds, HALF, growth, second_order)
        return None if is_tied(history, growth) else history[-1].predictions

    return run


def scikit(model=ensemble.GradientBoostingRegressor, rounds=2, **settings):
    def run(X, y, depth, _):
        fitted = model(n_estimators=rounds, learning_rate=0.5, max_depth=depth, random_state=0, **settings).fit(X, y)
        return getattr(fitted, "decision_function", fitted.predict)(X)

    return run


def histogram_poisson(X, y, depth, _):
    by_hand = {"min_samples_leaf": 1, "early_stopping": False, "learning_rate": 0.5, "max_iter": 2, "max_depth": depth}
    return np.log(ensemble.HistGradientBoostingRegressor(loss="poisson", **by_hand).fit(X, y).predict(X))


def light(**settings):
    def run(X, y, depth, _):
        shape = {"num_leaves": 2**depth, "max_depth": depth, "learning_rate": 0.5}
        return lightgbm.train(LIGHTGBM_BY_HAND | shape | settings, lightgbm.Dataset(X, y), 2).predict(X, raw_score=True)

    return run


def test_stump_steps_agree_with_a_scikit_learn_tree():
    def ours(X, y, *_):
        c, x = Convention(), X[0]
        if LIBRARY["best_split"].is_tied(c, x, y):
            return None
        t = LIBRARY["best_split"](c, x, y)
        return [t, *LIBRARY["leaf_means"](c, x, y, t), LIBRARY["split_sse"](c, x, y, t)]

    def theirs(X, y, *_):
        model = DecisionTreeRegressor(max_depth=1).fit(X, y)
        return [model.tree_.threshold[0], *model.tree_.value[1:, 0, 0], ((y - model.predict(X)) ** 2).sum()]

    compare("real", ours, theirs, features=(1,))


LOWER = {"quantiles": "lower", "at_zero": "positive"}
Q34 = Q(3, 4)
RULES = {
    "squared, scikit-learn": ("real", boosted(Convention()), scikit()),
    "squared from zero, scikit-learn": ("real", boosted(Convention(), lambda _: Q(0)), scikit(init="zero")),
    "absolute, scikit-learn": (
        "real",
        boosted(Convention("absolute", **LOWER), quantile),
        scikit(loss="absolute_error"),
    ),
    "absolute, LightGBM": ("real", boosted(Convention("absolute")), light(objective="l1")),
    "quantile, scikit-learn": (
        "real",
        boosted(Convention("quantile", q=Q34, **LOWER), lambda y: quantile(y, Q34, "interpolate")),
        scikit(loss="quantile", alpha=0.75),
    ),
    "quantile, LightGBM": (
        "real",
        boosted(Convention("quantile", q=Q34, quantiles="interpolate", at_zero="negative")),
        light(objective="quantile", alpha=0.75),
    ),
    "log, scikit-learn": ("binary", boosted(Convention("log")), scikit(ensemble.GradientBoostingClassifier)),
    "log, LightGBM": ("binary", boosted(Convention("log"), second_order=True), light(objective="binary")),
    "Poisson, scikit-learn": ("count", boosted(Convention("poisson"), second_order=True), histogram_poisson),
}


@pytest.mark.parametrize("name", RULES)
def test_two_rounds_agree(name):
    compare(*RULES[name])


def lightgbm_miscounts(X, history):
    """Whether LightGBM would refuse one of our splits for leaving fewer than no rows on the left.

    Its histograms hold no counts. It takes each bin to have its share of the node's Hessian in rows, rounded, adds
    those up from the right, and gives the left whatever remains.
    """
    for done in history:
        for search in (search for search in done.searches if search.kept):
            inside, cut = members(X, search.path), search.best[0]
            h, x = floats(done.weights[inside]), floats(X[cut.feature][inside])
            if np.floor(h * len(h) / h.sum() + 0.5)[x > cut.threshold].sum() > len(h):
                return True
    return False


def test_poisson_agrees_with_lightgbm_just_where_it_does_not_miscount_rows():
    loss, theirs = Convention("poisson").row_loss, light(objective="poisson", poisson_max_delta_step=1e-9)
    outcomes = []
    for X, y, depth, choose in cases("count"):
        history = loop.boost(X, y, loss, loss.start(y), 2, HALF, Growth(depth), second_order=True)
        if not is_tied(history, Growth(depth)):
            expected = theirs(floats(X), floats(y), depth, choose)
            outcomes.append(np.allclose(floats(history[-1].predictions), expected, rtol=1e-4, atol=1e-4))
            assert outcomes[-1] != lightgbm_miscounts(X, history)
        if len(outcomes) == 300:
            break
    assert outcomes.count(False) == 4


def test_huber_agrees_with_scikit_learn_which_resets_delta_each_round():
    def ours(X, y, depth, _):
        F = spread(quantile(y), len(y))
        for _ in range(2):
            loss = Convention("huber", quantiles="lower", delta=quantile(abs(y - F), Q34, "lower")).row_loss
            history = loop.boost(X, y, loss, F, 1, HALF, Growth(depth))
            if is_tied(history, Growth(depth)):
                return None
            F = history[0].predictions
        return F

    compare("real", ours, scikit(loss="huber", alpha=0.75))


@pytest.mark.parametrize(
    ("kind", "loss", "objective", "base", "method"),
    [
        ("real", "squared", "reg:squarederror", 0, "exact"),
        ("real", "squared", "reg:squarederror", 0, "hist"),
        ("binary", "log", "binary:logistic", 0.5, "exact"),
        ("count", "poisson", "count:poisson", 1, "exact"),
    ],
)
def test_regularised_trees_agree_with_xgboost(kind, loss, objective, base, method):
    def penalties(choose):
        gammas = {"real": [0, 300, 1500], "binary": [0, 0.25, 0.75], "count": [0, 2, 5]}[kind]
        return (
            choose.choice([0, 0.5, 2]),
            choose.choice(gammas),
            choose.choice([0, 0.3125 if kind == "binary" else 1.625]),
        )

    def ours(X, y, depth, choose):
        lam, gamma, weight = map(Q, penalties(choose))
        convention = Convention(loss, prune="after" if method == "exact" else "during")
        growth = convention.growth(lam, gamma, depth + 1, weight)
        history = loop.boost(X, y, convention.row_loss, Q(0), 2, HALF, growth, second_order=True)
        return None if is_tied(history, growth) else history[-1].predictions

    def theirs(X, y, depth, choose):
        settings = dict(zip(("lambda", "gamma", "min_child_weight"), penalties(choose)))
        settings |= {"objective": objective, "base_score": base, "tree_method": method, "max_delta_step": 0}
        data = xgboost.DMatrix(X, y, nthread=1)
        return xgboost.train(settings | {"eta": 0.5, "max_depth": depth + 1, "nthread": 1}, data, 2).predict(
            data, output_margin=True
        )

    compare(kind, ours, theirs)


def test_adaboost_agrees_with_scikit_learn():
    def ours(X, y, *_):
        history = adaboost.boost(X, y * 2 - 1, 3, "gini")
        if len(history) < 3 or any(len(done.best) > 1 or 0 in done.best[0][2::2] for done in history):
            return None
        return [*(done.error for done in history), *(done.alpha for done in history), *history[-1].predictions]

    def theirs(X, y, *_):
        model = ensemble.AdaBoostClassifier(DecisionTreeClassifier(max_depth=1), n_estimators=3, random_state=0).fit(
            X, y * 2 - 1
        )
        alphas = model.estimator_weights_ / 2
        return [
            *model.estimator_errors_,
            *alphas,
            *sum(a * tree.predict(X) for a, tree in zip(alphas, model.estimators_)),
        ]

    compare("binary", ours, theirs)
