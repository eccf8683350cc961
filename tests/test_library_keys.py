"""The keys of the banks on real data, each worked again from the sheet's numbers by the library that it teaches.

Where a sheet gives the threshold, the library gets a feature that can only be split there. LIBRARY_CASES sets how many
variants of each problem are tried.
"""

import json
import os
from functools import cache
from itertools import count, permutations
from types import SimpleNamespace

import numpy as np
import pytest
import xgboost
from libraries import (
    lightgbm_leaves,
    lightgbm_nodes,
    lightgbm_tree_for,
    lightgbm_trees,
    table,
    xgboost_leaves,
    xgboost_model,
    xgboost_tree,
)
from scipy.special import softmax
from sklearn._loss import loss as scikit_losses
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.ensemble import AdaBoostClassifier, GradientBoostingRegressor
from sklearn.metrics import accuracy_score, log_loss
from support import ROOT

import quizgen
from quizgen.authoring.assignment import load_sources
from quizgen.boosting.exact import MISSING, Q, rows, vector
from quizgen.boosting.trees import Branch
from quizgen.engine.problem import work
from quizgen.generator.sheets import variants
from quizgen.steps import LIBRARY
from quizgen.steps.convention import Convention

CASES = int(os.environ.get("LIBRARY_CASES", "10"))
WORKED = {}


def key_of(source):
    return lambda function: WORKED.setdefault(source, function)


def plain(value):
    """Exact numbers as floats, and a missing value as NaN. Texts, conditions and trees stay as they are."""
    if isinstance(value, np.ndarray) and value.dtype == object:
        return np.array([plain(item) for item in value])
    return float(value) if isinstance(value, Q) else np.nan if value is MISSING else value


def positions(labels, classes):
    return np.array([list(classes).index(label) for label in labels], dtype=float)


@key_of("multiclass/softmax")
def _(v):
    own, loss = positions([v.label], v.classes), scikit_losses.HalfMultinomialLoss(n_classes=3)
    F = v.F[None, :].copy()
    return {"p": loss.predict_proba(F), "ell": loss.loss(own, F), "F_new": v.F - v.nu * loss.gradient(own, F)}


@key_of("multiclass/gradients")
def _(v):
    own, F = positions(v.label, v.classes), np.log(table(v.p_bus, v.p_car, v.p_van)).copy()
    g, h = scikit_losses.HalfMultinomialLoss(n_classes=3).gradient_hessian(own, F, v.w)
    hessians = h[:, 0]
    if v.convention.class_hessian == "doubled":
        settings = {"objective": "multi:softprob", "num_class": 3}
        alone = ({"label": own[[row]], "weight": v.w[[row]], "base_margin": F[[row]]} for row in range(3))
        hessians = [xgboost_tree(table([0]), settings, **data)["cover"] for data in alone]
    return {"g_w": g, "h_w": hessians, "J": log_loss(own, np.exp(F), sample_weight=v.w, normalize=False)}


@key_of("multiclass/start")
def _(v):
    own = positions(v.label, v.classes)
    F0 = [
        tree["leaf_value"] for tree in lightgbm_trees(table(own * 0), own, {"objective": "multiclass", "num_class": 3})
    ]
    loss, F = scikit_losses.HalfMultinomialLoss(n_classes=3), np.array([F0] * len(own))
    return {"F0": F0, "r_mean": -loss.gradient(own, F)[: int(v.m)].mean(axis=0), "J0": loss(own, F)}


@key_of("multiclass/round")
def _(v):
    settings, cuts = {"objective": "multiclass", "num_class": 3, "boost_from_average": False}, (v.t_A, v.t_B, v.t_C)
    own = positions(v.label, "ABC")
    leaves = [lightgbm_leaves(lightgbm_trees(table(v.x > t), own, settings)[k]) for k, t in enumerate(cuts)]
    F1 = [v.nu * pair[int(v.x_new > t)] for pair, t in zip(leaves, cuts)]
    return {"v_A": leaves[0], "v_B": leaves[1], "v_C": leaves[2], "F1": F1, "p1": softmax(F1)}


@key_of("multiclass/second-order")
def _(v):
    own, F = positions(v.label, ["cod", "hake", "sole"]), np.log(table(v.p, (1 - v.p) / 4, 3 * (1 - v.p) / 4))
    settings = {"objective": "multi:softprob", "num_class": 3, "lambda": v.lam}
    tree = xgboost_tree(table(v.x > v.t), settings, label=own, base_margin=F)
    alone = [xgboost_tree(table([0]), settings, label=own[[row]], base_margin=F[[row]]) for row in range(len(own))]
    g, h = [-row["leaf"] * (row["cover"] + v.lam) for row in alone], [row["cover"] for row in alone]
    return {"g": g, "h": h, "w": xgboost_leaves(tree), "gain": tree["gain"]}


class Given(ClassifierMixin, BaseEstimator):
    """A classifier whose predictions are its one feature, and which notes the weights that it is fitted with."""

    def fit(self, X, y, sample_weight):
        self.classes_, self.weights_ = np.unique(y), sample_weight.copy()
        Given.last = self
        return self

    def predict(self, X):
        return X[:, 0]


def samme_round(y, f, w, K):
    """The error, the vote weight and the next weights. Rows of almost no weight bring in any unseen classes."""
    names = sorted({*y, *f})
    y, f = (np.concatenate([positions(own, names), np.arange(K)]) for own in (y, f))
    model = AdaBoostClassifier(Given(), n_estimators=2).fit(table(f), y, np.concatenate([w, [1e-14] * int(K)]))
    return model.estimator_errors_[0], model.estimator_weights_[0], Given.last.weights_[: len(w)]


@key_of("multiclass/samme-round")
def _(v):
    return dict(zip(("eps", "alpha", "w_new"), samme_round(v.y, v.f, v.w, v.K)))


@key_of("multiclass/samme-stump")
def _(v):
    # scikit-learn's own stumps go by Gini impurity, so every stump is tried for the least error.
    stumps = [(t, np.where(v.x < t, a, b)) for t in (v.x[1:] + v.x[:-1]) / 2 for a in "ABC" for b in "ABC"]
    t, f = max(stumps, key=lambda stump: accuracy_score(v.y, stump[1], sample_weight=v.w))
    return {"t": t, "wrong": f != v.y} | dict(zip(("eps", "alpha"), samme_round(v.y, f, v.w, 3)))


@key_of("multiclass/samme-vote")
def _(v):
    alpha = np.array([samme_round("AB", "AA", [1 - error, error], 3)[1] for error in v.eps])
    V = [alpha[v.f == name].sum() for name in v.classes]
    return {"alpha": alpha, "V": V, "winner": v.classes[np.argmax(V)]}


@key_of("adaboost/yes-no-attributes")
def _(v):
    stumps = [[np.where(x == answer, 1, -1) for answer in ("yes", "no")] for x in (v.x1, v.x2, v.x3)]
    errors = np.array([[1 - accuracy_score(v.y, f, sample_weight=v.w) for f in pair] for pair in stumps])
    j, way = np.unravel_index(errors.argmin(), errors.shape)
    _, alpha, w_new = samme_round(v.y, stumps[j][way], v.w, 2)
    half = 0.5 if v.convention.alpha == "half" else 1
    return {"errors": errors.min(axis=1), "j": j + 1, "alpha": alpha * half, "w_new": w_new}


def lightgbm_start(y, w, objective):
    return lightgbm_trees(table(y * 0), y, {"objective": objective}, w)[0]["leaf_value"]


def xgboost_means(F):
    model = xgboost_model(table(F * 0), {"objective": "count:poisson", "eta": 0}, label=F * 0, base_margin=F)
    return model.predict(xgboost.DMatrix(table(F * 0), base_margin=F, nthread=1))


@key_of("insurance/exposure")
def _(v):
    F0 = lightgbm_start(v.y / v.E, v.E, "poisson")
    F = F0 + np.log(v.E)
    return {"F0": F0, "mu": xgboost_means(F), "r_tilde": -scikit_losses.HalfPoissonLoss().gradient(v.y, F)}


@key_of("insurance/frequency-round")
def _(v):
    settings, F = {"objective": "count:poisson", "lambda": 0}, v.F0 + np.log(v.E)
    tree = xgboost_tree(table(v.x > v.t), settings, label=v.y, base_margin=F)
    model = xgboost_model(table(v.x > v.t), settings | {"eta": v.nu}, label=v.y, base_margin=F)
    new = xgboost.DMatrix(table([v.x_new > v.t]), base_margin=[v.F0 + np.log(v.E_new)], nthread=1)
    return {"mu": xgboost_means(F), "v": xgboost_leaves(tree), "mu_new": model.predict(new)}


@key_of("insurance/rates-and-weights")
def _(v):
    y, settings = v.N / v.w, {"objective": "poisson", "poisson_max_delta_step": 1e-9}
    F0 = lightgbm_start(y, v.w, "poisson")
    return {"y": y, "F0": F0, "v": lightgbm_leaves(lightgbm_trees(table(v.x != "city"), y, settings, v.w)[0]) - F0}


def one_leaf(v, loss, settings):
    g, h = loss.gradient_hessian(v.y, np.log(v.mu))
    tree = xgboost_tree(table(v.y * 0), settings | {"lambda": v.lam}, label=v.y, base_margin=np.log(v.mu))
    return {"g": g, "h": h, "w": tree["leaf"]}


@key_of("insurance/gamma-gradients")
def _(v):
    return one_leaf(v, scikit_losses.HalfGammaLoss(), {"objective": "reg:gamma"})


@key_of("insurance/tweedie")
def _(v):
    return one_leaf(v, scikit_losses.HalfTweedieLoss(power=1.5), {"objective": "reg:tweedie"})


@key_of("insurance/severity-round")
def _(v):
    F0 = lightgbm_start(v.y, v.w, "gamma")
    whole, shrunk = (
        lightgbm_leaves(lightgbm_trees(table(v.x > v.t), v.y, {"objective": "gamma", "learning_rate": nu}, v.w)[0])
        for nu in (1, v.nu)
    )
    return {"F0": F0, "v": whole - F0, "mu1": np.exp(shrunk)}


@key_of("insurance/premium")
def _(v):
    # No library multiplies two models, so this is a tariff's product of factors.
    mu, m = v.E * np.exp(v.F0) * np.prod(np.exp(v.f) ** v.nu), np.exp(v.S0) * np.prod(np.exp(v.s) ** v.nu)
    return {"mu": mu, "m": m, "P": mu * m}


def binned(x, g, h, edges, settings):
    with open("bins.json", "w", encoding="utf-8") as file:
        json.dump([{"feature": 0, "bin_upper_bound": list(edges)}], file)
    # LightGBM spends one more bin on zero.
    return lightgbm_tree_for(table(x), g, h, {"forcedbins_filename": "bins.json", "max_bin": len(edges) + 2} | settings)


@key_of("libraries/histogram")
def _(v):
    stump = binned(v.x, v.g, v.h, v.edges, {"lambda_l2": v.lam})
    every_bin = binned(v.x, -v.x * v.h, v.h, v.edges, {"num_leaves": 4})
    inside = np.digitize(v.x, [node["threshold"] for node in lightgbm_nodes(every_bin)[1::2]], right=True)
    H = lightgbm_leaves(every_bin, "leaf_weight")
    return {"G": np.bincount(inside, v.g), "H": H, "t": stump["threshold"], "gain": stump["split_gain"]}


@key_of("libraries/histogram-subtraction")
def _(v):
    G, H = v.G_P - v.G_A, v.H_P - v.H_A
    stump = binned(np.append(v.edges, 999) - 1, G, H, v.edges, {"lambda_l2": v.lam})
    return {"G": G, "H": H, "t": stump["threshold"], "w": lightgbm_leaves(stump)}


@key_of("libraries/leaf-wise")
def _(v):
    splits = lightgbm_nodes(lightgbm_tree_for(table(v.x), -v.r, 1, {"num_leaves": 4}))[1::2]
    t1, t2, t3 = (node["threshold"] for node in sorted(splits, key=lambda node: node["split_index"]))
    gains = [lightgbm_tree_for(table(v.x[side]), -v.r[side], 1, {})["split_gain"] for side in (v.x < t1, v.x > t1)]
    return {"gains": gains, "t2": t2, "t3": t3}


class Scores(RegressorMixin, BaseEstimator):
    """A model so far, whose predictions are given."""

    def __init__(self, F):
        self.F = F

    def fit(self, X, y):
        self.fitted_ = True
        return self

    def predict(self, X):
        return self.F


def on_a_sample(x, y, F, nu, seed):
    settings = {"n_estimators": 1, "max_depth": 1, "subsample": 0.72, "random_state": seed}
    return GradientBoostingRegressor(init=Scores(F), learning_rate=nu, **settings).fit(table(x), y)


@cache
def seed_for_the_first_five():
    """Only those rows have a mean of zero."""
    y = np.array([0, 0, 0, 0, 0, 1, 1.0])
    trees = ((seed, on_a_sample(np.arange(7), y, y * 0, 1, seed).estimators_[0, 0].tree_) for seed in count())
    return next(seed for seed, tree in trees if tree.value[0, 0, 0] == 0)


@key_of("libraries/row-sampling")
def _(v):
    model = on_a_sample(v.x, v.y, v.F, v.nu, seed_for_the_first_five())
    tree = model.estimators_[0, 0].tree_
    return {"t": tree.threshold[0], "v": tree.value[1:, 0, 0], "F_new": model.predict(table(v.x))}


@key_of("libraries/column-sampling")
def _(v):
    # XGBoost makes no split that loses, so with no penalty it gives the sums from which any gain follows.
    def gain(x):
        G, H = np.bincount(x.astype(int), v.g), np.bincount(x.astype(int))
        found = xgboost_tree(table(x), {"lambda": v.lam}, v.g).get("gain")
        return found or min(0, (G**2 / (H + v.lam)).sum() - G.sum() ** 2 / (H.sum() + v.lam))

    seen = [1e9 if feature in v.seen else 0 for feature in (1, 2, 3)]
    tree = xgboost_tree(table(v.x1, v.x2, v.x3), {"lambda": v.lam, "colsample_bytree": 0.7}, v.g, feature_weights=seen)
    return {"gains": list(map(gain, v.X)), "w": xgboost_leaves(tree), "n": int(v.by_node * int(v.by_tree * v.d))}


@key_of("libraries/missing-values")
def _(v):
    settings, gaps = {"lambda": v.lam, "eta": v.nu}, np.isnan(v.x)
    left, right = (xgboost_tree(table(np.where(gaps, way, v.x > v.t)), settings, v.g, v.h)["gain"] for way in (0, 1))
    model = xgboost_model(table(np.where(gaps, np.nan, v.x > v.t)), settings, v.g, v.h)
    new = model.predict(xgboost.DMatrix(table([np.nan]), base_margin=[v.F], nthread=1))
    return {"gain_left": left, "gain_right": right, "F_new": new}


@key_of("libraries/category-split")
def _(v):
    settings = {"lambda": v.lam, "tree_method": "hist", "max_cat_to_onehot": 1}
    kinds = {"feature_types": ["c"], "enable_categorical": True}
    model = xgboost_model(table(positions(v.x, v.kinds)), settings, v.g, v.h, **kinds)
    outputs = model.predict(xgboost.DMatrix(table(range(4)), nthread=1, **kinds))
    alone = [xgboost_tree(table(v.g[own] * 0), settings, v.g[own], v.h[own])["leaf"] for own in v.kinds[:, None] == v.x]
    gain = json.loads(model.get_dump(with_stats=True, dump_format="json")[0])["gain"]
    return {"v": alone, "chosen": v.kinds[outputs == outputs.min()], "gain": gain}


@key_of("libraries/monotone-split")
def _(v):
    tree = xgboost_tree(table(v.x), {"lambda": v.lam, "monotone_constraints": (int(v.direction),)}, v.g, v.h)
    light = lightgbm_tree_for(table(v.x), v.g, v.h, {"lambda_l2": v.lam, "monotone_constraints": [int(v.direction)]})
    assert lightgbm_leaves(light) == pytest.approx(xgboost_leaves(tree), rel=1e-5)
    return {"t": tree["split_condition"], "w": xgboost_leaves(tree), "gain": tree["gain"]}


@key_of("libraries/monotone-bounds")
def _(v):
    X, signs = table(v.x1, v.x2), (int(v.direction), 0)
    settings = {"lambda": v.lam, "monotone_constraints": signs}
    u, w = (xgboost_leaves(xgboost_tree(X, settings | {"max_depth": depth}, v.G, v.H)) for depth in (1, 2))
    light = lightgbm_tree_for(X, v.G, v.H, {"lambda_l2": v.lam, "monotone_constraints": list(signs), "num_leaves": 4})
    assert lightgbm_leaves(light) == pytest.approx(w, rel=1e-4)
    return {"u": u, "m": np.median(w), "w": w}  # two leaves sit at the bound, between the other two


@cache
def full_tree(depth):
    """The stored form of a model of one full tree, whose nodes are numbered level by level."""
    X = np.array(list(np.ndindex(*[2] * depth)), dtype=float)
    settings = {"max_depth": depth, "lambda": 0, "base_score": 0}
    return bytes(xgboost_model(X, settings, X @ 10.0 ** -np.arange(depth)).save_raw("json"))


def as_xgboost(tree, covers, depth):
    nodes, stored = [tree], json.loads(full_tree(depth))
    for node in nodes:
        nodes += [node.left, node.right] if isinstance(node, Branch) else []
    sums = [0] * (len(covers) - 1) + list(covers)
    for at in reversed(range(len(covers) - 1)):
        sums[at] = sums[2 * at + 1] + sums[2 * at + 2]
    stored["learner"]["gradient_booster"]["model"]["trees"][0] |= {
        "split_indices": [node.feature if isinstance(node, Branch) else 0 for node in nodes],
        "split_conditions": [float(node.threshold if isinstance(node, Branch) else node) for node in nodes],
        "sum_hessian": list(map(float, sums)),
    }
    return xgboost.Booster({"nthread": 1}, model_file=bytearray(json.dumps(stored).encode()))


@key_of("libraries/shapley")
def _(v):
    model, point = as_xgboost(v.T, v.covers, 2), xgboost.DMatrix(v.x[None, :], nthread=1)
    *phi, neither = model.predict(point, pred_contribs=True)[0]
    alone = model.predict(point, pred_interactions=True)[0].diagonal()[:2]
    return {"v": [neither, *(neither + alone), model.predict(point)[0]], "phi": phi}


@key_of("libraries/shapley-three")
def _(v):
    # The sheet gives no tree, so this goes through all six orders.
    worth = dict(zip(map(frozenset, ("", "1", "2", "3", "12", "13", "23", "123")), v.v))
    before = [[frozenset(order[: order.index(own)]) for order in permutations("123")] for own in "123"]
    phi = [np.mean([worth[known | {own}] - worth[known] for known in sets]) for own, sets in zip("123", before)]
    return {"phi": phi, "total": v.v[-1] - v.v[0]}


@key_of("libraries/row-weights")
def _(v):
    model = GradientBoostingRegressor(n_estimators=1, max_depth=1).fit(table(v.x), v.y, sample_weight=v.w)
    F0, tree = model.init_.constant_[0, 0], model.estimators_[0, 0].tree_
    return {"F0": F0, "J0": tree.impurity[0] / 2, "t": tree.threshold[0], "v": tree.value[1:, 0, 0]}


def dealt(source):
    (problem,) = load_sources(source).problems
    for variant in variants(problem, CASES, "libraries"):
        drawn = {node.name: plain(variant.values[node.name]) for node in problem.draws}
        yield variant, SimpleNamespace(convention=variant.convention, **drawn)


def assert_same(ours, theirs, what):
    if np.asarray(ours).dtype.kind == "f":
        assert np.ravel(ours) == pytest.approx(np.ravel(theirs), rel=2e-4, abs=2e-5), what
    else:
        assert np.ravel(ours).tolist() == np.ravel(theirs).tolist(), what


@pytest.mark.parametrize("source", WORKED)
def test_every_key_is_what_the_library_gives(source):
    for variant, numbers in dealt(source):
        theirs = WORKED[source](numbers)
        for part in variant.problem.parts:
            assert_same(plain(variant.values[part.answer]), theirs[part.answer], (part.answer, numbers))


def test_no_problem_is_left_out():
    sources = {own.source for own in quizgen.list_problems(["multiclass", "libraries", "insurance"])}
    named = {f"{bank}/{name.partition('-')[2]}" for bank, name in (source.split("/") for source in sources)}
    assert named - set(WORKED) == {"libraries/goss", "libraries/ordered-statistics"}  # which are below


def test_goss_keeps_and_weights_the_rows_that_lightgbm_does():
    for seed, (variant, v) in enumerate(dealt("libraries/goss")):
        # LightGBM samples only after 1/rate rounds, and makes its own draw, which a leaf for each row reveals.
        settings = {"data_sample_strategy": "goss", "top_rate": v.a, "other_rate": v.b, "learning_rate": 2}
        settings |= {"bagging_seed": seed}
        each_row = lightgbm_tree_for(table(v.x), v.g, 1, settings | {"num_leaves": 10})
        weights = dict(zip(np.round(lightgbm_leaves(each_row) / -2), lightgbm_leaves(each_row, "leaf_weight")))
        w = np.array([weights.get(g, 0) for g in v.g])
        ours = work(variant.problem.steps, {}, variant.values | {"drawn": w > 1.01})
        assert_same(ours["top"], np.isclose(w, 1), "top")
        assert_same(plain(ours["w"]), w, "w")
        stump = lightgbm_tree_for(table(v.x > v.t), v.g, 1, settings | {"lambda_l2": v.lam})
        if "left_child" in stump:  # it makes no split that loses
            assert_same(plain(ours["v"]), lightgbm_leaves(stump) / 2, "v")


def test_shapley_values_of_deeper_trees_agree_with_xgboost():
    random, c = np.random.default_rng(0), Convention()

    def tree(depth):
        if not depth:
            return Q(int(random.integers(-9, 10)))
        return Branch(int(random.integers(3)), Q(int(random.integers(5))) + Q(1, 2), tree(depth - 1), tree(depth - 1))

    for _ in range(5 * CASES):
        own, covers, point = tree(3), random.integers(1, 9, 8), random.integers(6, size=3)
        values = LIBRARY["subset_values"](c, own, *(vector(map(Q, them.tolist())) for them in (covers, point)))
        theirs = as_xgboost(own, covers, 3).predict(xgboost.DMatrix(point[None, :], nthread=1), pred_contribs=True)
        assert_same(plain(vector([*LIBRARY["shapley_values"](c, values), values[0]])), theirs, own)


def test_monotone_splits_on_small_gradients_agree_with_xgboost():
    random, c, step = np.random.default_rng(0), Convention(), LIBRARY["monotone_split"]
    for direction in (1, -1) * 3 * CASES:
        x, g = np.arange(7), random.integers(-999, 1000, 7)
        tree = xgboost_tree(table(x), {"lambda": 1, "monotone_constraints": (direction,)}, g / 1024)
        if "children" in tree:
            ours = step(c, vector(map(Q, x.tolist())), vector(Q(int(own), 1024) for own in g), Q(1), Q(1), Q(direction))
            assert ours == tree["split_condition"]


def test_ordered_and_target_statistics_agree_with_what_catboost_did():
    """CatBoost is too large to install for one test, so tests/fixtures/record_catboost.py recorded its trees."""
    cases = json.loads((ROOT / "tests/fixtures/catboost.json").read_text(encoding="utf-8"))
    assert len(cases) >= 100
    for case in cases:
        x, y = vector(case["x"]), vector(map(Q, map(int, case["y"])))
        arguments = Convention(), x, y, Q(case["prior"]), Q(1)

        def leaves(statistics, cut=int, borders=case["borders"]):
            return [sum(2**at * (cut(255 * own) > border) for at, border in enumerate(borders)) for own in statistics]

        reached, size = leaves(rows(LIBRARY["ordered_statistics"](*arguments))), len(case["rows"])
        assert np.bincount(reached, minlength=size).tolist() == case["rows"]
        assert np.bincount(reached, plain(y), size).tolist() == case["ones"]
        assert leaves(LIBRARY["target_statistics"](*arguments, vector("abcd")), cut=float) == case["new"]
