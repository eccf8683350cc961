"""The core mistakes: the commonest, which the generator keeps clear of the key, plants, and offers as options.

They come first in each step's list. Never add to them or reorder them: a stored sheet holds the options for a planted
mistake as positions in a list that is built from these.
"""

from .model import Step, StepMistake

# Mistakes made together are joined by +.
MISTAKES = {
    "best_gain_split": "data-point-threshold ignored-min-weight",
    "best_round": "last-round off-by-one first-dip",
    "best_split": "data-point-threshold worst-split",
    "best_stump": "data-point-threshold unweighted-error",
    "correction": "no-rate",
    "derivative": "reversed-sign wrong-scale raw-residual no-clipping sign-only wrong-tail log-odds-for-probability "
    "score-for-mean",
    "ensemble_prediction": "no-rate no-start shrunk-start last-tree-only wrong-reduction",
    "expected_count": "score-for-mean",
    "fit_tree": "too-shallow",
    "fitted_gradient": "reversed-sign",
    "hessian": "wrong-scale probability-for-hessian log-odds-for-probability score-for-mean",
    "importance": "split-count unnormalised-importance",
    "leaf_means": "sum-for-mean swapped-leaves",
    "leaf_value": "sum-for-mean fitted-to-y mean-for-median gradient-leaf wrong-tail exact-leaf",
    "leaf_values": "sum-for-mean fitted-to-y mean-for-median gradient-leaf wrong-tail exact-leaf",
    "leaf_weight": "dropped-lambda count-for-hessian reversed-sign",
    "leaf_weights": "dropped-lambda count-for-hessian reversed-sign",
    "log_loss": "wrong-log-base wrong-class",
    "log_odds": "probability-for-log-odds no-log",
    "loss_change": "wrong-scale reversed-sign linear-only wrong-direction",
    "loss_from_sse": "wrong-reduction wrong-scale wrong-reduction+wrong-scale",
    "negative_gradient": "reversed-sign wrong-scale raw-residual no-clipping sign-only wrong-tail "
    "log-odds-for-probability score-for-mean",
    "new_weights": "unnormalised-weights wrong-direction weights-reset",
    "node_score": "dropped-lambda count-for-hessian sum-of-squares",
    "normalise": "unnormalised-weights",
    "objective": "wrong-reduction",
    "objective_derivative": "reversed-sign wrong-scale wrong-reduction raw-residual no-clipping sign-only wrong-tail "
    "log-odds-for-probability score-for-mean",
    "objective_gradient": "reversed-sign wrong-scale wrong-reduction raw-residual no-clipping sign-only wrong-tail "
    "log-odds-for-probability score-for-mean",
    "partial_dependence": "average-row feature-not-set sum-for-mean",
    "probability": "log-odds-for-probability odds-for-probability wrong-class",
    "regularised_tree": "dropped-lambda count-for-hessian ignored-gamma",
    "residual_after": "linear-decay rate-for-remainder off-by-one",
    "residuals": "reversed-sign",
    "reweight": "wrong-direction alpha-convention",
    "rounds_needed": "off-by-one linear-decay rate-for-remainder",
    "row_loss": "wrong-scale wrong-loss wrong-tail wrong-log-base",
    "split_gain": "dropped-lambda count-for-hessian gain-convention no-parent sum-of-squares",
    "split_sse": "wrong-reduction wrong-scale one-side-only",
    "splits_kept": "prune-order ignored-gamma",
    "squared_loss": "wrong-reduction wrong-scale wrong-reduction+wrong-scale not-squared square-of-sum",
    "sse": "wrong-reduction wrong-scale not-squared square-of-sum",
    "start": "sum-for-mean median-for-mean mean-for-median unsorted-median wrong-tail probability-for-log-odds no-log "
    "wrong-log-base",
    "stopping_round": "off-by-one best-for-stop off-by-one last-round",
    "stump_output": "swapped-leaves wrong-boundary",
    "total_loss": "wrong-reduction wrong-scale wrong-reduction+wrong-scale wrong-loss wrong-tail wrong-log-base",
    "tree_output": "swapped-leaves",
    "update": "no-rate wrong-direction output-as-prediction output-as-prediction shrunk-start",
    "vote": "unweighted-vote last-tree-only",
    "vote_weight": "alpha-convention reversed-sign wrong-log-base no-log",
    "weighted_error": "unweighted-error accuracy-for-error unnormalised-weights",
    # Real data, and what the libraries do with it.
    "best_class_stump": "data-point-threshold unweighted-error",
    "bin_sums": "running-totals",
    "category_weights": "dropped-lambda count-for-hessian reversed-sign",
    "class_error": "unweighted-error accuracy-for-error",
    "class_leaves": "class-factor gradient-leaf",
    "class_votes": "unweighted-vote",
    "count_leaves": "gradient-leaf exact-leaf",
    "edge_gain": "dropped-lambda gain-convention no-parent",
    "exposure_mean": "ignored-exposure",
    "exposure_start": "ignored-exposure mean-of-rates no-log",
    "feature_gains": "dropped-lambda count-for-hessian gain-convention no-parent",
    "goss_top": "signed-gradients",
    "goss_weights": "no-amplification wrong-amplification",
    "leaf_gains": "sse-for-fall",
    "leafwise_split": "data-point-threshold",
    "monotone_leaves": "ignored-constraint reversed-constraint",
    "monotone_split": "data-point-threshold ignored-constraint",
    "ordered_statistics": "own-label-leaked own-label-leaked",
    "samme_reweight": "wrong-direction mixed-alpha-rules",
    "samme_weight": "no-class-term classes-miscounted alpha-convention",
    "shapley_values": "one-order one-subset one-subset",
    "softmax": "unnormalised-softmax separate-sigmoids",
    "softmax_derivative": "reversed-sign",
    "softmax_hessian": "class-factor probability-for-hessian",
    "softmax_loss": "wrong-log-base every-class-charged",
    "softmax_residual": "reversed-sign",
    "softmax_start": "no-log separate-sigmoids",
    "stump_errors": "unweighted-error accuracy-for-error",
    "subset_values": "equal-branches",
    "target_statistics": "no-prior",
    "weighted": "ignored-weights",
    "weighted_leaves": "ignored-weights divided-by-rows unweighted-hessian",
    "weighted_loss": "ignored-weights divided-by-rows",
    "weighted_split": "data-point-threshold ignored-weights",
    "weighted_start": "ignored-weights divided-by-rows no-log",
}


def is_core(step: Step, mistake: StepMistake) -> bool:
    return mistake in step.mistakes[: len(MISTAKES.get(step.name, "").split())]
