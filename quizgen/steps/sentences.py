"""The convention in words. Each step names the topics that its value depends on, and the sheet states those."""

from functools import lru_cache

from quizgen.boosting.exact import Q

from .convention import Convention
from .notation import decimal, exact

_FIXED = {
    "residual": "A residual is $r = y - F$.",
    "update": r"An update adds $\nu$ times the tree's output to the prediction, where $\nu$ is the learning rate.",
    "ensemble": "Every tree's output is multiplied by the learning rate; the starting value is not.",
    "sse": "The SSE is the plain sum of squared errors, with no half and no averaging.",
    "split": "Candidate thresholds lie midway between adjacent values; of equally good ones, take the lowest.",
    "features": "Of equally good features, take the first.",
    "least-squares": "A tree takes the split with the smallest sum of squared errors in the values it is fitted to.",
    "mean-leaf": "A leaf holds the mean, over its rows, of what the tree is fitted to.",
    "no-gain": "A node whose best split gains nothing stays a leaf.",
    "log-odds": r"The score $F$ is the log-odds: $p = 1/(1 + e^{-F})$.",
    "log-link": r"The score $F$ is the log of the expected count: $\mu = e^{F}$.",
    "weight": r"With $G$ and $H$ the sums of the gradients $g = \partial \ell / \partial F$ and of the Hessians "
    r"$h = \partial^2 \ell / \partial F^2$ in a node, its leaf weight is $-G/(H + \lambda)$.",
    "child-weight": "A split is allowed only if each side's sum of Hessians is at least the minimum child weight.",
    "ada-error": "Labels and outputs are $+1$ or $-1$. The error is the share of the total weight on wrong rows.",
    "ada-weights": r"New weights are normalised to sum to 1, which makes them proportional to $w/\epsilon$ on "
    r"wrong rows and $w/(1 - \epsilon)$ on right ones, for an error $\epsilon$.",
    "ada-vote": r"The score is $\sum_m \alpha_m h_m(x)$, and its sign is the predicted class.",
    "best-round": "Rounds count from 1. A round improves only if its loss is strictly below the best so far.",
    "patience": "Training stops once as many rounds in a row as the patience have failed to improve.",
    "importance": "A feature's importance is its share of the total gain of all splits.",
    "dependence": "Partial dependence is the mean output over all rows, with the feature set to the given value.",
}


def _loss(c: Convention) -> str:
    half = r"\tfrac{1}{2}" if c.scale == "half" else ""
    return {
        "squared": rf"The loss of one row is $\ell = {half}(y - F)^2$.",
        "absolute": r"The loss of one row is $\ell = \lvert y - F \rvert$.",
        "huber": r"With $r = y - F$, the Huber loss of one row is $\tfrac{1}{2} r^2$ if $\lvert r \rvert \le \delta$, "
        rf"and $\delta(\lvert r \rvert - \tfrac{{1}}{{2}}\delta)$ otherwise, for $\delta = {exact(c.delta)}$.",
        "quantile": r"With $r = y - F$, the quantile loss of one row is $q r$ if $r \ge 0$, "
        rf"and $(q - 1) r$ otherwise, for $q = {exact(c.q)}$.",
        "log": r"The loss of one row is $\ell = -y \ln p - (1 - y) \ln(1 - p)$.",
        "poisson": r"The Poisson loss of one row is $\ell = e^{F} - y F$.",
    }[c.loss]


def _order(c: Convention) -> str:
    if c.loss in ("absolute", "huber"):
        rule = "the lower of" if c.quantiles == "lower" else "midway between"
        return f"The median of an even number of values is {rule} the middle two."
    if c.loss != "quantile":
        return ""
    if c.quantiles == "interpolate":
        return "The $q$-quantile of $n$ sorted values is interpolated linearly at position $1 + q(n - 1)$."
    whole = "; if $qn$ is whole, go midway to the next value" if c.quantiles == "midpoint" else ""
    return f"The $q$-quantile of $n$ sorted values is the one at position $qn$, rounded up{whole}."


def _corner(c: Convention) -> str:
    if c.loss not in ("absolute", "quantile"):
        return ""
    return f"Where $y = F$, take the negative gradient to be ${exact(c.row_loss.negative_gradient(Q(0), Q(0)))}$."


def _leaf(c: Convention) -> str:
    if c.loss == "huber":
        return (
            "A leaf's value is the median $m$ of its residuals $y - F$, plus the mean of their "
            r"signed deviations from $m$, each clipped to $\pm\delta$."
        )
    if c.loss in ("absolute", "quantile"):
        return f"A leaf's value is the {'median' if c.loss == 'absolute' else '$q$-quantile'} of its residuals $y - F$."
    if c.loss in ("log", "poisson"):
        return (
            "A leaf's value is one Newton step: over its rows, "
            r"the sum of $-\partial \ell / \partial F$ divided by the sum of $\partial^2 \ell / \partial F^2$."
        )
    return "A leaf's value is the constant that, added to its rows' predictions, minimises their loss."


@lru_cache(maxsize=4096)
def sentence(topic: str, c: Convention) -> str:
    """What the sheet says on a topic: Markdown with TeX, or nothing where this convention needs no words."""
    match topic:
        case "link":
            return {"log": _FIXED["log-odds"], "poisson": _FIXED["log-link"]}.get(c.loss, "")
        case "loss":
            return _loss(c)
        case "scale":
            return _loss(c._replace(loss="squared"))
        case "log-loss":
            return _loss(c._replace(loss="log"))
        case "reduce":
            return f"The loss of a data set is the **{c.reduce}** of its rows' losses."
        case "order":
            return _order(c)
        case "corner":
            return _corner(c)
        case "start":
            # Under these losses the best constant is not unique, or is not the one used.
            named = {"absolute": "the median", "huber": "the median", "quantile": "the $q$-quantile"}
            rule = named.get(c.loss, "the constant with the least total loss")
            return f"Boosting starts from {rule}."
        case "leaf":
            return _leaf(c)
        case "boundary":
            return f"A row goes left if its value is {'at most' if c.equal_goes_left else 'below'} the threshold."
        case "gain":
            scaled = "**half** of " if c.gain == "half" else ""
            return (
                rf"A node scores $S = G^2/(H + \lambda)$. A split's gain is {scaled}$S_L + S_R - S$, the children's "
                rf"scores less the parent's{'' if scaled else ', with **no half**'}."
            )
        case "prune":
            weak = r"below $\gamma$" if c.equal_gain == "keep" else r"at most $\gamma$"
            if c.prune == "during":
                return f"Growth stops at a split whose gain is {weak}: neither it nor any split under it is made."
            return (
                f"The tree is grown, then pruned upwards: a split with only leaves under it goes if its gain is {weak}."
            )
        case "alpha":
            half = r"\tfrac{1}{2}" if c.alpha == "half" else ""
            return (
                rf"A classifier with error $\epsilon$ has the vote weight $\alpha = {half}\ln((1 - "
                r"\epsilon)/\epsilon)$."
            )
        case "reweight":
            if c.alpha == "half":
                return r"Before normalising, each weight is multiplied by $e^{-\alpha y h}$."
            return r"Before normalising, wrong rows' weights are multiplied by $e^{\alpha}$ and the others stay."
        case "criterion":
            if c.criterion == "gini":
                return "The stump has the least weighted Gini impurity; each side predicts its weighted majority."
            return (
                "The stump has the least weighted error; it predicts $+1$ on one side, left or right, and "
                "$-1$ on the other."
            )
    return _FIXED[topic]


def rounding_rule(places: int) -> str:
    """Marking rule 1, for the number of places that the grader uses."""
    to = f"{places} decimal place{'' if places == 1 else 's'}" if places else "the nearest whole number"
    return (
        f"Give answers exactly or to {to}. An answer within {decimal(tolerance(places), places + 1)} of the exact "
        f"value is right, and so is one that follows from rounding each step's result to {to}."
    )


@lru_cache
def tolerance(places: int) -> Q:
    """Half a unit of the last place."""
    return Q(1, 2 * 10**places)
