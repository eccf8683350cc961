"""Sampling the features, and the rows by gradient-based one-side sampling, or GOSS (Ke and others, 2017)."""

import numpy as np

from quizgen.boosting.cuts import Cut, Features, best_cuts, columns, cuts
from quizgen.boosting.exact import ONE, ZERO, Conditions, Listing, Numbers, OutOfDomain, Q, Vector, rows, vector

from . import flaws
from .convention import Convention
from .leaf_weights import misuse_penalty
from .model import step
from .notation import in_words, subscripted
from .second_order import node_score, other_gain, show_gain
from .trees import feature_names
from .writer import Writer


def _best_on_each(c: Convention, X: Features, g: Vector, h: Numbers, lam: Q) -> list[Cut]:
    return [best_cuts(cuts(x, -g, h, lam), c.growth(lam).gain)[0] for x in columns(X)]


@step("Each feature's gain", "split weight gain", kind="second-order")
def feature_gains(c: Convention, X: Features, g: Vector, h: Numbers, lam: Q) -> Vector:
    """For each feature, the highest gain of a split on it."""
    return vector(map(c.growth(lam).gain, _best_on_each(c, X, g, h, lam)))


@feature_gains.working
def _(w: Writer, X: Features, g: Vector, h: Numbers, lam: Q) -> None:
    w.say(
        "At each feature's best split, add up the gradients and the Hessians on the left, $L$, and on the right, $R$."
    )
    for number, (cut, name) in enumerate(zip(_best_on_each(w.c, X, g, h, lam), feature_names(w, X)), 1):
        show_gain(w, w.c.growth(lam), cut, name, subscripted(w.name, number))
    w.state()


misuse_penalty(feature_gains)
feature_gains.misread("gain-convention", "gain", other_gain)
feature_gains.mistake(
    "no-parent",
    lambda c, X, g, h, lam: feature_gains(c, X, g, h, lam) + node_score(c, g, h, lam) * c.growth(lam).gain_factor,
    "<value> adds the children's scores; subtract the parent's.",
)


@step("Chosen feature", kind="sampling")
def best_sampled(c: Convention, gains: Vector, sample: Listing) -> Q:
    """The number of the feature with the highest gain, among those whose numbers, from 1, are in the sample."""
    if not rows(sample) or not set(rows(sample)) <= set(range(1, len(gains) + 1)):
        raise OutOfDomain(f"the sample must hold features' numbers, from 1 to {len(gains)}")
    return max(sorted(rows(sample)), key=lambda number: gains[int(number) - 1])


@best_sampled.working
def _(w: Writer, gains: Vector, sample: Listing) -> None:
    names = in_words([f"${w.feature(int(number) - 1, True)}$" for number in rows(sample)])
    best = w.feature(int(w.result) - 1, True)
    w.say(f"The sample holds {names}, and of those ${best}$ has the highest gain. Let ${w.name}$ be its number.")
    w.state()


best_sampled.discrete = True
best_sampled.is_tied = lambda c, gains, sample: (
    sum(gains[int(number) - 1] == gains[int(best_sampled(c, gains, sample)) - 1] for number in set(rows(sample))) > 1
)


def _largest(values: Vector, a: Q) -> Conditions:
    count = a * len(values)
    if count.denominator != 1 or not 0 < count < len(values):
        raise OutOfDomain("the share kept must come to a whole number of rows, and leave some out")
    ranked = sorted(range(len(values)), key=lambda row: -values[row])
    return np.isin(np.arange(len(values)), ranked[: int(count)])


@step("Rows always kept", "goss-top", kind="sampling")
def goss_top(c: Convention, g: Vector, a: Q) -> Conditions:
    """Whether each row is among the share a with the largest gradients in size."""
    return _largest(abs(g), a)


@goss_top.working
def _(w: Writer, g: Vector, a: Q) -> None:
    count = f"${w.number(a)} \\cdot {len(g)} = {w.number(a * len(g))}$"
    w.say(f"Of {len(g)} rows, {count} are kept. The gradients' sizes are {w.cell(abs(g))}.")
    w.say(f"The largest are in {w.row_numbers(w.result)}.")


goss_top.discrete = True
goss_top.is_tied = lambda c, g, a: min(abs(g)[(top := _largest(abs(g), a))]) == max(abs(g)[~top])
goss_top.mistake(
    "signed-gradients",
    lambda c, g, a: _largest(g, a),
    "<value> takes the most positive gradients; rank the rows by size, without the sign.",
)
goss_top.mistake(
    "smallest-gradients",
    lambda c, g, a: _largest(-abs(g), a),
    "<value> takes the smallest gradients; it is the rows with the largest that have most left to learn.",
)


def _multipliers(top: Conditions, drawn: Conditions, kept: Q, sampled: Q) -> Vector:
    return vector(kept if always else sampled if by_chance else ZERO for always, by_chance in zip(top, drawn))


@step("Row weights", "goss-weights", kind="sampling")
def goss_weights(c: Convention, top: Conditions, drawn: Conditions, a: Q, b: Q) -> Vector:
    """Each row's weight in the tree: 1 if it is always kept, (1 - a)/b if it is drawn from the rest, and else 0."""
    return _multipliers(top, drawn, ONE, (1 - a) / b)


@goss_weights.working
def _(w: Writer, top: Conditions, drawn: Conditions, a: Q, b: Q) -> None:
    factor = subscripted(w.name, r"\text{drawn}")
    w.say(
        f"The factor is 1 for {w.row_numbers(top)}, and 0 for a row that is left out. "
        f"For {w.row_numbers(drawn)}, from the draw, it is ${factor}$."
    )
    w.derive(r"\frac{1 - <a>}{<b>}", factor, (1 - a) / b)
    w.state()


goss_weights.flaw = lambda c, value, *_: flaws.impossible(flaws.negative(value), "A weight cannot be negative.")
goss_weights.mistake(
    "no-amplification",
    lambda c, top, drawn, a, b: _multipliers(top, drawn, ONE, ONE),
    "<value> counts each drawn row once; it must also stand for the rows that are left out.",
)
goss_weights.mistake(
    "wrong-amplification",
    lambda c, top, drawn, a, b: _multipliers(top, drawn, ONE, 1 / b),
    "<value> uses $1/b$; the drawn rows stand for only the share $1 - a$ of the data.",
)
goss_weights.mistake(
    "wrong-amplification",
    lambda c, top, drawn, a, b: _multipliers(top, drawn, (1 - a) / b, ONE),
    "<value> amplifies the rows that are always kept; it is the drawn rows that stand for others.",
)
