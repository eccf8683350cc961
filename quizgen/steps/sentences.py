"""The convention in words. Each step names the topics that its value depends on, and the sheet states those."""

from functools import lru_cache

from quizgen.boosting.exact import Q

from . import data_sentences
from .convention import Convention
from .named_sentences import named_sentence
from .notation import decimal

_ROUND_STEPS = (
    "Give answers exactly or to {to}. An answer within {tolerance} of the exact value is right, and so is one that "
    "follows from rounding each step's result to {to}."
)
_ROUND_ANSWERS = (
    "Give answers exactly or to {to}, and round nothing along the way. An answer within {tolerance} of the exact value "
    "is right."
)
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
    "weight": r"A row with the loss $\ell$ at the prediction $F$ has the gradient $g = \partial \ell / \partial F$ and "
    r"the Hessian $h = \partial^2 \ell / \partial F^2$. With $G$ and $H$ their sums in a node, and the penalty "
    r"$\lambda$, its leaf weight is $-G/(H + \lambda)$.",
    "child-weight": "A split is allowed only if each side's sum of Hessians is at least the minimum child weight.",
    "ada-error": "Labels and outputs are $+1$ or $-1$. The error is the share of the total weight on wrong rows.",
    "ada-weights": r"New weights are normalised to sum to 1, which makes them proportional to $w/\epsilon$ on "
    r"wrong rows and $w/(1 - \epsilon)$ on right ones, for an error $\epsilon$.",
    "ada-vote": r"The score adds each classifier's output times its vote weight $\alpha$. Its sign is the predicted "
    "class.",
    "best-round": "Rounds count from 1. A round improves only if its loss is strictly below the best so far.",
    "patience": "Training stops once as many rounds in a row as the patience have failed to improve.",
    "importance": "A feature's importance is its share of the total gain of all splits.",
    "dependence": "Partial dependence is the mean output over all rows, with the feature set to the given value.",
}
# Topics of the steps that belong to one loss, whichever loss the convention names.
_OF_ONE_LOSS = {
    "scale": ("squared", "loss"),
    "log-loss": ("log", "loss"),
    "log-odds": ("log", "link"),
    "log-link": ("poisson", "link"),
    "poisson-loss": ("poisson", "loss"),
    "poisson-leaf": ("poisson", "leaf"),
}


@lru_cache(maxsize=4096)
def sentence(topic: str, c: Convention, formulas: bool = True) -> str:
    """What the sheet says on a topic: Markdown with TeX, or nothing where this convention needs no words."""
    if topic in _OF_ONE_LOSS:
        loss, own_topic = _OF_ONE_LOSS[topic]
        return sentence(own_topic, c._replace(loss=loss), formulas)
    if not formulas and (named := named_sentence(topic, c)) is not None:
        return named
    if topic in data_sentences.TOPICS:
        return data_sentences.data_sentence(topic, c)
    match topic:
        case "loss":
            return c.wording.loss_sentence()
        case "link":
            return c.wording.link_sentence()
        case "order":
            return c.wording.order_sentence()
        case "corner":
            return c.wording.corner_sentence()
        case "start":
            return c.wording.start_sentence()
        case "leaf":
            return c.wording.leaf_sentence()
        case "reduce":
            return f"The loss of a data set is the **{c.reduce}** of its rows' losses."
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
                return (
                    r"Before normalising, wrong rows' weights are multiplied by $e^{\alpha}$ and the others by "
                    r"$e^{-\alpha}$."
                )
            return r"Before normalising, wrong rows' weights are multiplied by $e^{\alpha}$ and the others stay."
        case "criterion":
            if c.criterion == "gini":
                return "The stump has the least weighted Gini impurity; each side predicts its weighted majority."
            return (
                "The stump has the least weighted error; it predicts $+1$ on one side, left or right, and "
                "$-1$ on the other."
            )
    return _FIXED[topic]


def subject(topic: str) -> str:
    """Topics with one subject are rivals: a sheet can state only one of their sentences for the whole problem."""
    return {
        "weighted-order": "order",
        "sums-weight": "weight",
        "scale": "loss",
        "exposure-loss": "loss",
        "exposure-link": "link",
    }.get(topic, topic)


@lru_cache
def rounding_rule(places: int, steps_may_be_rounded: bool) -> str:
    """What the sheet promises, for the number of places that the grader uses."""
    rule = _ROUND_STEPS if steps_may_be_rounded else _ROUND_ANSWERS
    return rule.format(to=in_places(places), tolerance=decimal(tolerance(places), places + 1))


@lru_cache
def tolerance(places: int) -> Q:
    """Half a unit of the last place."""
    return Q(1, 2 * 10**places)


def in_places(places: int) -> str:
    return f"{places} decimal place{'' if places == 1 else 's'}" if places else "the nearest whole number"
