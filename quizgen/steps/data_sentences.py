"""The convention in words for real data: weights, exposure, several classes, categories and missing values."""

from collections.abc import Callable

from quizgen.boosting.cuts import columns
from quizgen.boosting.exact import MISSING, Vector, rows
from quizgen.boosting.rules import has_categories

from .convention import Convention

LOG_LINKED = ("poisson", "gamma", "tweedie")
_POISSON_LOSS = r"The Poisson loss of one row is $\ell = \mu - y \ln \mu$."
_IN_ORDER = (
    "Categories are put in order of {}, and the candidate splits are the cuts in that order, with the lower values on "
    "the left; of equally good cuts, take the first. A missing category is one more category."
)
_NEWTON = r"\sum (y_k - p_k) / \sum p_k (1 - p_k)"


def _weighted_order(c: Convention) -> str:
    if c.loss not in ("absolute", "huber", "quantile"):
        return c.wording.order_sentence()
    what, share = ("$q$-quantile", "the share $q$") if c.loss == "quantile" else ("median", "half")
    edge = ", or midway to the next if it reaches that exactly" * (c.quantiles == "midpoint")
    return f"A {what} is the lowest value at which the running weight reaches {share} of the total{edge}."


_SENTENCES: dict[str, str | Callable[[Convention], str]] = {
    "row-weights": "A row of weight $w$ counts as $w$ rows: it multiplies the row's term in every sum over rows.",
    "weighted-reduce": lambda c: (
        "The loss of a data set is the weighted sum of its rows' losses"
        + (", **divided by the total weight**." if c.reduce == "mean" else ", with **no averaging**.")
    ),
    "weighted-order": _weighted_order,
    "offset": r"The loss sees each row's score with the offset $\ln(\text{exposure})$ added.",
    "exposure-loss": lambda c: _POISSON_LOSS if c.loss == "poisson" else c.wording.loss_sentence(),
    "exposure-poisson-loss": _POISSON_LOSS,
    "exposure-link": r"The score $F$ is the log of the rate for one unit of exposure: a row's mean is "
    r"$\mu = \text{exposure} \times e^{F}$.",
    "softmax": r"Each of the $K$ classes has a score $F_k$, and the probability $p_k = e^{F_k} / \sum_j e^{F_j}$.",
    "softmax-loss": r"The loss of one row is $\ell = -\sum_k y_k \ln p_k$, where $y_k$ is 1 for the row's own class "
    "and 0 for the others.",
    "softmax-start": "Each class's score starts at the natural log of its share of the rows.",
    "class-hessian": lambda c: {
        "plain": r"A score's Hessian is the plain second derivative $\partial^2 \ell / \partial F_k^2$.",
        "scaled": r"As in LightGBM, a score's Hessian is $K/(K - 1)$ **times** $\partial^2 \ell / \partial F_k^2$.",
        "doubled": r"As in XGBoost, a score's Hessian is **twice** $\partial^2 \ell / \partial F_k^2$.",
    }[c.class_hessian],
    "sums-weight": r"With $G$ and $H$ the sums of the gradients and of the Hessians in a node, and the penalty "
    r"$\lambda$, its leaf weight is $-G/(H + \lambda)$.",
    "class-leaf": lambda c: (
        "A round fits one tree for each class $k$, all at the same probabilities. Over its rows, a leaf's value is "
        + {
            "plain": f"${_NEWTON}$.",
            "scaled": rf"$\frac{{K - 1}}{{K}} {_NEWTON}$.",
            "doubled": rf"$\frac{{1}}{{2}} {_NEWTON}$.",
        }[c.class_hessian]
    ),
    "class-trees": "A round fits one tree for each class, all at the same probabilities.",
    "class-newton-leaf": "A round fits one tree for each class, all at the same probabilities. A leaf's value is the "
    "sum of its rows' pseudo-residuals, divided by the sum of their Hessians.",
    "class-error": "The error is the share of the total weight on rows whose predicted class is wrong.",
    "samme-alpha": r"Among $K$ classes, a classifier with error $\epsilon$ has the vote weight "
    r"$\alpha = \ln((1 - \epsilon)/\epsilon) + \ln(K - 1)$.",
    "samme-reweight": r"Before normalising, wrong rows' weights are multiplied by $e^{\alpha}$ and the others stay.",
    "class-criterion": lambda c: (
        f"The stump has the least weighted {'Gini impurity' if c.criterion == 'gini' else 'error'}."
    ),
    "class-majority": "Each side of a stump predicts the class with the most weight there; of equal classes, the one "
    "that appears first in the table.",
    "listed-majority": "Each side of a stump predicts the class with the most weight there; of equal classes, the one "
    "that is listed first.",
    "class-vote": r"A class's vote is the sum of $\alpha$ over the classifiers that predict it, and the most wins.",
    "either-way": "A stump tests one feature, and predicts $+1$ on one side and $-1$ on the other, whichever way round "
    "gives the smaller weighted error.",
    "categories": _IN_ORDER.format("the leaf weight that each would get alone"),
    "mean-order": _IN_ORDER.format("their means of what the tree is fitted to"),
    "label-order": _IN_ORDER.format("their weighted mean labels"),
    "single-categories": "A candidate split on categories sends one of them left, and the rest right.",
    "category-order": "Categories are put in rising order of their weights. The candidate splits are the cuts in that "
    "order, with the lower weights on the left, and the one with the highest gain is taken.",
    "missing": "Rows whose number is missing go together: alone, or to the left or right of each threshold, tried in "
    "that order.",
    "bins": lambda c: f"A value on an edge belongs to the bin {'below' if c.equal_goes_left else 'above'} it.",
    "edges": "The candidate thresholds are the edges between bins; of equally good ones, take the lowest.",
    "leaf-gain": "A split's gain is how far it lowers its leaf's SSE, when a leaf predicts the mean of its rows.",
    "leaf-wise": "Leaf-wise growth next splits the leaf, at any depth, whose best split has the highest gain.",
    "goss-top": r"Of $n$ rows, GOSS always keeps the $a \cdot n$ rows with the largest $\lvert g \rvert$.",
    "goss-weights": r"It then draws $b \cdot n$ of the rest, and multiplies their gradients and Hessians "
    "by $(1 - a)/b$.",
    "ordered-statistic": "A row's ordered statistic is $(s + a p)/(n + a)$, for a prior $p$ of weight $a$. Here $n$ "
    "counts the rows above it that share its category, and $s$ is the sum of their labels.",
    "target-statistic": "A category's target statistic is $(s + a p)/(n + a)$, for a prior $p$ of weight $a$. Here $n$ "
    "counts all the training rows of the category, and $s$ is the sum of their labels.",
    "monotone-split": "If the output must never fall, a split is allowed only if its right leaf's weight is at least "
    "its left leaf's; if it must never rise, at most.",
    "monotone-bound": "Under a split on a constrained feature, a leaf's weight may not cross the bound: one that would "
    "is set equal to it.",
    "subset-value": r"The value $\mathrm{val}(S)$ is the tree's expected output when only the features in $S$ are "
    "known. At a split on any other feature, the two branches are averaged in proportion to the training rows that "
    "took them.",
    "shapley": r"A feature's Shapley value is the change in $\mathrm{val}(S)$ when it joins the known features $S$, "
    "averaged over all the orders in which the features can become known.",
}
_ON_CATEGORIES = ("label-order", "single-categories")  # other ways to split them, stated only where there are some
TOPICS = frozenset(_SENTENCES)
_WITH_EXPOSURE = {"link": "exposure-link", "log-link": "exposure-link"}
_WITH_EXPOSURE |= {"loss": "exposure-loss", "poisson-loss": "exposure-poisson-loss"}


def data_sentence(topic: str, c: Convention) -> str:
    words = _SENTENCES[topic]
    return words if isinstance(words, str) else words(c)


def with_exposure(topics: tuple[str, ...], c: Convention) -> tuple[str, ...]:
    """The same topics where rows have exposures, so that the mean is no longer e^F."""
    applies = c.loss in LOG_LINKED or "log-link" in topics
    return tuple(_WITH_EXPOSURE.get(topic, topic) for topic in topics) if applies else topics


def for_data(topics: tuple[str, ...], X: Vector) -> tuple[str, ...]:
    """The same topics for these features, less those on thresholds where there is none, and with any that they need."""
    kinds = [has_categories(x) for x in columns(X)]
    dropped = {"split", "boundary"} if all(kinds) else set()
    usual = "mean-order" if "least-squares" in topics else "categories"
    wanted = next((topic for topic in topics if topic in _ON_CATEGORIES), usual)
    added = []
    if "split" in topics:
        added += [wanted] * any(text and len(set(x)) > 2 for text, x in zip(kinds, columns(X)))
        added += ["missing"] * any(not text and MISSING in rows(x) for text, x in zip(kinds, columns(X)))
    return (*(topic for topic in topics if topic not in (*dropped, *_ON_CATEGORIES)), *added)
