"""Scoring the splits of a second-order tree, in XGBoost's notation: g is the derivative and h the Hessian."""

from collections.abc import Callable

from quizgen.boosting.cuts import Cut, Growth, best_cuts, contenders, cuts, sides
from quizgen.boosting.exact import ZERO, Data, Numbers, Q, Vector, spread, total, written
from quizgen.boosting.recall import remembered
from quizgen.boosting.rules import Split

from . import flaws
from .convention import Convention
from .leaf_weights import misuse_hessians, misuse_penalty
from .leaves import each_side, misread_boundary, named_sides
from .model import Formula, step
from .splits import Column, chooses_threshold, misplace_threshold_across, show_cuts
from .writer import Writer

_GAINS_WORKED = 4  # of more candidates, only the best has its numbers put in
_SCORE = r"\frac{[[<g>]]^2}{[[<h>]] + <lam>}"


@step("Node score", "weight gain", kind="second-order")
def node_score(c: Convention, g: Vector, h: Numbers, lam: Q) -> Q:
    """The score G²/(H + lam) of a node that holds these rows, also called its similarity."""
    return written(total(g) ** 2) / (total(spread(h, len(g))) + lam)


@node_score.working
def _(w: Writer, g: Vector, h: Numbers, lam: Q) -> None:
    w.derive(_SCORE, h=spread(h, len(g)))


def _score_of_squares(g: Vector, h: Numbers, lam: Q) -> Q:
    return total(g * g) / (total(spread(h, len(g))) + lam)


_SQUARES = r"<value> uses $\sum g^2$; add the gradients first, then square."
node_score.flaw = lambda c, value, *_: flaws.impossible(value < 0, "A node's score cannot be negative.")
misuse_penalty(node_score)
node_score.mistake("sum-of-squares", lambda c, g, h, lam: _score_of_squares(g, h, lam), _SQUARES)


@step("Gain", "boundary weight gain", kind="second-order")
def split_gain(c: Convention, x: Data, g: Vector, h: Numbers, t: Split, lam: Q) -> Q:
    """The gain of splitting at threshold t, before gamma is subtracted."""
    children = each_side(c, x, t, lambda g, h: node_score(c, g, h, lam), g, h)
    return _gain(c, children, node_score(c, g, h, lam))


def _gain(c: Convention, children: Vector, parent: Q) -> Q:
    return (total(written(children)) - written(parent)) * c.growth(ZERO).gain_factor


@split_gain.working
def _(w: Writer, x: Vector, g: Vector, h: Numbers, t: Q, lam: Q) -> None:
    scores = {}
    nodes = named_sides(w, x, t)
    for letter, side, lead in [*nodes, ("", nodes[0][1] | nodes[1][1], "The parent holds every row.")]:
        name, weights = f"S_{letter}" if letter else "S", spread(h, len(g))[side]
        scores[name] = node_score(w.c, g[side], weights, lam)
        w.say(lead)
        with w.among(letter):
            w.derive(_SCORE, name, scores[name], g=g[side], h=weights)
    w.derive(r"\frac{1}{2}(<S_L> + <S_R> - <S>)" if w.c.gain == "half" else "<S_L> + <S_R> - <S>", **scores)


def other_gain(c: Convention, *_: object) -> str:
    return (
        "<value> has no half; this sheet's gain has one."
        if c.gain == "half"
        else "<value> has a half; this sheet's gain has none."
    )


misuse_penalty(split_gain)
split_gain.misread("gain-convention", "gain", other_gain)
split_gain.mistake(
    "no-parent",
    lambda c, x, g, h, t, lam: split_gain(c, x, g, h, t, lam) + node_score(c, g, h, lam) * c.growth(lam).gain_factor,
    "<value> adds the children's scores; subtract the parent's.",
)
split_gain.mistake(
    "sum-of-squares",
    lambda c, x, g, h, t, lam: (
        c.growth(lam).gain_factor
        * (total(each_side(c, x, t, lambda g, h: _score_of_squares(g, h, lam), g, h)) - _score_of_squares(g, h, lam))
    ),
    _SQUARES,
)
misuse_hessians(node_score)
misuse_hessians(split_gain)
misread_boundary(split_gain)


def _score_mistake(name: str, score: Callable[[Q, Q], Q], reason: str) -> None:
    """`score` takes G and H + lambda."""

    def node(c: Convention, g: Vector, h: Numbers, lam: Q) -> Q:
        return score(total(g), total(spread(h, len(g))) + lam)

    def gain(c: Convention, x: Vector, g: Vector, h: Numbers, t: Q, lam: Q) -> Q:
        return _gain(c, each_side(c, x, t, lambda g, h: node(c, g, h, lam), g, h), node(c, g, h, lam))

    node_score.mistake(name, node_score.unless_right(node), reason)
    split_gain.mistake(name, split_gain.unless_right(gain), reason)


_score_mistake("unsquared-gradient", lambda G, under: G / under, "<value> uses $G$ in the score; square it.")
_score_mistake(
    "squared-weight", lambda G, under: (G / under) ** 2, r"<value> squares $H + \lambda$ too; only $G$ is squared."
)
_score_mistake(
    "negative-square",
    lambda G, under: G * abs(G) / under,
    "<value> keeps the minus sign when squaring $G$; a square is never negative.",
)


def _parent_mistake(name: str, parent: Formula, reason: str) -> None:
    """`parent` takes the arguments of `node_score`, and gives what is subtracted."""

    def gain(c: Convention, x: Vector, g: Vector, h: Numbers, t: Q, lam: Q) -> Q:
        return _gain(c, each_side(c, x, t, lambda g, h: node_score(c, g, h, lam), g, h), parent(c, g, h, lam))

    split_gain.mistake(name, split_gain.unless_right(gain), reason)


_parent_mistake(
    "parent-lambda",
    lambda c, g, h, lam: node_score(c, g, h, 2 * lam),
    r"<value> adds the children's denominators, which gives the parent $\lambda$ twice; it has it once.",
)
_parent_mistake(
    "parent-lambda",
    lambda c, g, h, lam: node_score(c, g, h, ZERO),
    r"<value> leaves $\lambda$ out of the parent's score; every node has it.",
)
_parent_mistake(
    "parent-added", lambda c, g, h, lam: -node_score(c, g, h, lam), "<value> adds the parent's score; subtract it."
)
split_gain.mistake(
    "reversed-sign",
    split_gain.unless_right(lambda c, *arguments: -split_gain(c, *arguments)),
    "<value> is the parent's score less the children's; a gain is the children's less the parent's.",
)
split_gain.mistake(
    "lambda-for-gamma",
    lambda c, x, g, h, t, lam: split_gain(c, x, g, h, t, lam) - lam if lam else None,
    r"<value> subtracts $\lambda$ at the end; $\lambda$ belongs only in the scores' denominators.",
)


def gain_columns(growth: Growth) -> list[Column]:
    """For cuts of the negative gradients."""
    return [
        ("$G_L$", lambda cut: -cut.left_sum),
        ("$H_L$", lambda cut: cut.left_weight),
        ("$G_R$", lambda cut: -cut.right_sum),
        ("$H_R$", lambda cut: cut.right_weight),
        ("Gain", lambda cut: growth.gain(cut) if growth.allows(cut) else "too light"),
    ]


def show_gain(w: Writer, growth: Growth, cut: Cut, feature: str, name: str = r"\text{gain}") -> None:
    """One row of the table of `gain_columns`, with its numbers put in."""
    scores = r"\frac{<G_L>^2}{<H_L> + <lam>} + \frac{<G_R>^2}{<H_R> + <lam>} - \frac{<G>^2}{<H> + <lam>}"
    sums = {"G_L": -cut.left_sum, "H_L": cut.left_weight, "G_R": -cut.right_sum, "H_R": cut.right_weight}
    sums |= {"G": sums["G_L"] + sums["G_R"], "H": sums["H_L"] + sums["H_R"], "lam": growth.penalty}
    w.say(f"For the split where {w.condition(feature, cut.threshold, True)}:")
    pattern = scores if growth.gain_factor == 1 else rf"\frac{{1}}{{2}} \left({scores}\right)"
    w.derive(pattern, name, growth.gain(cut), **sums)


@step("Best split", "split weight gain child-weight", kind="second-order")
def best_gain_split(c: Convention, x: Vector, g: Vector, h: Numbers, lam: Q, min_weight: Q = ZERO) -> Q:
    """The threshold with the highest gain, among those that leave each side min_weight of Hessian."""
    return _best(c, x, g, h, lam, min_weight)[0].threshold


@remembered
def _best(c: Convention, x: Vector, g: Vector, h: Numbers, lam: Q, min_weight: Q = ZERO) -> list[Cut]:
    growth = c.growth(lam, min_weight=min_weight)
    return best_cuts([cut for cut in contenders(x, -g, h, growth) if growth.allows(cut)], growth.gain)


@best_gain_split.working
def _(w: Writer, x: Vector, g: Vector, h: Numbers, lam: Q, min_weight: Q = ZERO) -> None:
    growth, candidates = w.c.growth(lam, min_weight=min_weight), cuts(x, -g, h)
    best, allowed = _best(w.c, x, g, h, lam, min_weight), list(filter(growth.allows, candidates))
    w.say("At each threshold, add up the gradients and the Hessians on the left, $L$, and on the right, $R$.")
    show_cuts(w, candidates, best, gain_columns(growth), [w.symbols["x"]])
    if len(allowed) < len(candidates):
        w.say(f"A split is too light if $H_L$ or $H_R$ is below {w.cell(min_weight)}.")
    for cut in allowed if len(allowed) <= _GAINS_WORKED else best[:1]:
        show_gain(w, growth, cut, w.symbols["x"])
    w.say(f"The threshold ${w.name}$ is that of the highest gain.")
    w.state()


chooses_threshold(best_gain_split, _best)
best_gain_split.mistake(
    "ignored-min-weight",
    lambda c, x, g, h, lam, min_weight=ZERO: best_gain_split(c, x, g, h, lam) if min_weight else None,
    "<value> has the highest gain, but leaves one side too light.",
)
misplace_threshold_across(best_gain_split)


def _best_allowed(allows: Callable[[Vector, Q], bool]) -> Formula:
    """The best threshold under another test of a side, which takes its Hessians and the minimum."""

    def threshold(c: Convention, x: Vector, g: Vector, h: Numbers, lam: Q, min_weight: Q = ZERO) -> Q:
        weights = spread(h, len(x))
        allowed = [
            cut for cut in cuts(x, -g, h) if all(allows(weights[side], min_weight) for side in sides(x, cut.threshold))
        ]
        return best_cuts(allowed, c.growth(lam).gain)[0].threshold

    return best_gain_split.unless_right(threshold)


best_gain_split.mistake(
    "count-for-hessian",
    _best_allowed(lambda h, least: len(h) >= least),
    "<value> is best if the minimum child weight counts rows; it bounds each side's sum of Hessians.",
)
best_gain_split.mistake(
    "strict-min-weight",
    _best_allowed(lambda h, least: total(h) > least),
    "<value> is best if a side must exceed the minimum child weight; a side that equals it is allowed.",
)
