"""The boosting libraries, set up to do what a hand calculation does."""

import json

import lightgbm
import numpy as np
import xgboost

LIGHTGBM_BY_HAND = {
    "min_data_in_leaf": 0,
    "min_data_in_bin": 1,
    "min_sum_hessian_in_leaf": 1e-9,
    "min_gain_to_split": 1e-6,
    "verbose": -1,
    "num_threads": 1,
}
XGBOOST_BY_HAND = {"tree_method": "exact", "min_child_weight": 0, "max_delta_step": 0, "nthread": 1}


def table(*columns):
    return np.array(columns, dtype=float).T


def xgboost_model(X, settings, g=None, h=1, **data):
    """One unshrunk round, of stumps unless the settings say otherwise. `g` and `h` stand in for an objective."""
    own = None if g is None else lambda *_: (g, h + 0 * g)
    matrix = xgboost.DMatrix(X, nthread=1, **data)
    return xgboost.train(XGBOOST_BY_HAND | {"eta": 1, "max_depth": 1} | settings, matrix, 1, obj=own)


def xgboost_tree(*arguments, tree=0, **keywords):
    return json.loads(xgboost_model(*arguments, **keywords).get_dump(with_stats=True, dump_format="json")[tree])


def xgboost_leaves(tree):
    return (
        [leaf for child in tree["children"] for leaf in xgboost_leaves(child)] if "children" in tree else [tree["leaf"]]
    )


def lightgbm_trees(X, y, settings, w=None):
    """One unshrunk round, of stumps unless the settings say otherwise."""
    settings = LIGHTGBM_BY_HAND | {"num_leaves": 2, "learning_rate": 1, "feature_pre_filter": False} | settings
    model = lightgbm.train(settings, lightgbm.Dataset(X, y, weight=w, params=settings), 1)
    return [tree["tree_structure"] for tree in model.dump_model()["tree_info"]]


def lightgbm_tree_for(X, g, h, settings):
    """Squared loss from zero, with these responses and weights, has the gradients g and the Hessians h."""
    return lightgbm_trees(X, -g / h, {"boost_from_average": False} | settings, h + 0 * g)[0]


def lightgbm_nodes(tree):
    """From left to right, each split between its children."""
    if "left_child" not in tree:
        return [tree]
    return [*lightgbm_nodes(tree["left_child"]), tree, *lightgbm_nodes(tree["right_child"])]


def lightgbm_leaves(tree, what="leaf_value"):
    return np.array([node[what] for node in lightgbm_nodes(tree)[::2]])
