"""Columns of categories: splitting them, and encoding them by their targets. And splits with missing values."""

from collections.abc import Callable

import numpy as np

from quizgen.boosting.cuts import Cut, best_cuts
from quizgen.boosting.exact import (
    MISSING,
    Conditions,
    Data,
    Listing,
    Numbers,
    OutOfDomain,
    Q,
    Vector,
    is_missing,
    mean,
    rows,
    spread,
    total,
    vector,
)
from quizgen.boosting.recall import remembered
from quizgen.boosting.rules import Rule, are_numbers, goes_left, taking

from .convention import Convention
from .leaf_weights import leaf_weight, leaf_weights, misuse_penalty
from .model import step
from .notation import given, literal_markdown, subscripted
from .second_order import gain_columns, show_gain, split_gain
from .splits import show_cuts
from .writer import Writer


@step("Each category's weight", "weight", kind="second-order")
def category_weights(c: Convention, x: Data, g: Vector, h: Numbers, lam: Q, categories: Listing) -> Vector:
    """The weight -G/(H + lam) that each of the categories would get in a leaf of its own."""
    return vector(leaf_weight(c, g[x == own], spread(h, len(g))[x == own], lam) for own in rows(categories))


@category_weights.working
def _(w: Writer, x: Data, g: Vector, h: Numbers, lam: Q, categories: Listing) -> None:
    for own, value in zip(rows(categories), w.result):
        w.say(f"The category {w.label(own)} holds {w.row_numbers(x == own)}.")
        with w.among(given(own)):
            name, hessians = subscripted(w.name, given(own)), spread(h, len(g))[x == own]
            w.derive(r"-\frac{[[<g>]]}{[[<h>]] + <lam>}", name, value, g=g[x == own], h=hessians)


misuse_penalty(category_weights)
category_weights.mistake(
    "reversed-sign",
    lambda c, *arguments: -category_weights(c, *arguments),
    r"<value> is $G/(H + \lambda)$; a leaf steps downhill, so change the sign.",
)


def _cuts_in_order(x: Data, g: Vector, h: Numbers, categories: Listing, v: Listing) -> list[Cut]:
    if len(rows(v)) != len(rows(categories)) or not are_numbers(rows(v)):
        raise OutOfDomain("there must be one number for each category")
    order = [own for _, own in sorted(zip(rows(v), rows(categories)), key=lambda pair: pair[0])]
    return [_cut(x, g, spread(h, len(g)), taking(order[:count])) for count in range(1, len(order))]


def _cut(x: Data, g: Vector, h: Vector, rule: Rule) -> Cut:
    left = goes_left(x, rule)
    return Cut(0, rule, -total(g[left]), total(h[left]), -total(g[~left]), total(h[~left]))


@remembered
def _best(c: Convention, x: Data, g: Vector, h: Numbers, lam: Q, categories: Listing, v: Listing) -> list[Cut]:
    return best_cuts(_cuts_in_order(x, g, h, categories, v), c.growth(lam).gain)


@step("Best split", "weight gain category-order", kind="second-order")
def category_split(
    c: Convention, x: Data, g: Vector, h: Numbers, lam: Q, categories: Listing, v: Listing
) -> Conditions:
    """Whether each category goes left, at the best cut of the categories in rising order of their weights v."""
    return goes_left(vector(rows(categories)), _best(c, x, g, h, lam, categories, v)[0].threshold)


@category_split.working
def _(w: Writer, x: Data, g: Vector, h: Numbers, lam: Q, categories: Listing, v: Listing) -> None:
    growth, best, name = w.c.growth(lam), _best(w.c, x, g, h, lam, categories, v), w.symbols["x"]
    w.say("Move the categories to the left, $L$, one at a time, from the lowest weight up.")
    show_cuts(w, _cuts_in_order(x, g, h, categories, v), best, gain_columns(growth), [name])
    show_gain(w, growth, best[0], name)


category_split.discrete = True
category_split.is_tied = lambda c, *given: len(_best(c, *given)) > 1 or len(set(rows(given[-1]))) < len(rows(given[-1]))
category_split.mistake(
    "swapped-leaves",
    lambda c, *arguments: ~category_split(c, *arguments),
    "<value> is the other side of the best split; the lower weights go left.",
)
category_split.mistake(
    "unsorted-categories",
    category_split.unless_right(
        lambda c, x, g, h, lam, categories, v: category_split(
            c, x, g, h, lam, categories, vector(map(Q, range(len(rows(categories)))))
        )
    ),
    "<value> cuts the categories in the order listed; put them in order of their weights first.",
)


def _smoothed(y: Vector, prior: Q, a: Q) -> Q:
    return (total(y) + a * prior) / (len(y) + a)


def _earlier(x: Data, row: int, own_too: bool = False) -> Conditions:
    return (x == x[row]) & (np.arange(len(x)) < row + own_too)


def _by_row(x: Data, statistic: Callable[[int], Q]) -> Vector:
    return vector(map(statistic, range(len(x))))


@step("Ordered statistics", "ordered-statistic", kind="encoding")
def ordered_statistics(c: Convention, x: Data, y: Vector, prior: Q, a: Q) -> Vector:
    """CatBoost's number for each row's category, from the rows above it and a prior that counts as a rows."""
    return _by_row(x, lambda row: _smoothed(y[_earlier(x, row)], prior, a))


def _statistic_row(w: Writer, y: Vector, among: Conditions, value: Q) -> list[str]:
    worked = w.substitution(r"\frac{<s> + <a> \cdot <prior>}{<n> + <a>}", s=total(y[among]), n=Q(len(y[among])))
    return [w.row_numbers(among), w.cell(total(y[among])), f"${worked}$", w.cell(value)]


_HEADINGS = ["Rows used", "Their labels' sum", "Working", "Statistic"]


@ordered_statistics.working
def _(w: Writer, x: Data, y: Vector, prior: Q, a: Q) -> None:
    body = [
        [str(row + 1), w.label(x[row]), *_statistic_row(w, y, _earlier(x, row), value)]
        for row, value in enumerate(w.result)
    ]
    w.table([literal_markdown(w.row_name.one), "Category", *_HEADINGS], body)
    w.state()


ordered_statistics.mistake(
    "own-label-leaked",
    lambda c, x, y, prior, a: _by_row(x, lambda row: _smoothed(y[_earlier(x, row, own_too=True)], prior, a)),
    "<value> counts each row's own label; only the rows above it may be used.",
)
ordered_statistics.mistake(
    "own-label-leaked",
    lambda c, x, y, prior, a: _by_row(x, lambda row: _smoothed(y[x == x[row]], prior, a)),
    "<value> uses every row of the category; only the rows above may be used.",
)
ordered_statistics.mistake(
    "categories-pooled",
    lambda c, x, y, prior, a: _by_row(x, lambda row: _smoothed(y[:row], prior, a)),
    "<value> uses all the rows above; use only those of the same category.",
)
ordered_statistics.mistake(
    "no-prior",
    lambda c, x, y, prior, a: _by_row(x, lambda row: mean(own) if len(own := y[_earlier(x, row)]) else prior),
    "<value> uses the prior only for a category's first row; it counts in every row.",
)


@step("Target statistics", "target-statistic", kind="encoding")
def target_statistics(c: Convention, x: Data, y: Vector, prior: Q, a: Q, categories: Listing) -> Vector:
    """The number for each of some categories from all the training rows, as CatBoost uses for new rows."""
    return vector(_smoothed(y[x == own], prior, a) for own in rows(categories))


@target_statistics.working
def _(w: Writer, x: Data, y: Vector, prior: Q, a: Q, categories: Listing) -> None:
    body = [[w.label(own), *_statistic_row(w, y, x == own, value)] for own, value in zip(rows(categories), w.result)]
    w.table(["Category", *_HEADINGS], body)
    w.state()


target_statistics.mistake(
    "no-prior",
    lambda c, x, y, prior, a, categories: vector(
        mean(y[x == own]) if own in rows(x) else prior for own in rows(categories)
    ),
    "<value> gives the plain mean of the labels; the prior counts too.",
)
target_statistics.mistake(
    "prior-not-counted",
    lambda c, x, y, prior, a, categories: vector(
        (total(y[x == own]) + a * prior) / len(y[x == own]) if own in rows(x) else prior for own in rows(categories)
    ),
    "<value> adds the prior on top only; add its weight to the count too.",
)

for _target in (split_gain, leaf_weights):
    _target.mistake(
        "missing-left-out",
        lambda c, x, g, h, t, lam, right=_target: (
            right(c, x[kept := ~is_missing(x)], g[kept], spread(h, len(g))[kept], t, lam)
            if MISSING in rows(x)
            else None
        ),
        "<value> leaves out the rows whose value is missing; they join one side, and count in the parent too.",
    )
