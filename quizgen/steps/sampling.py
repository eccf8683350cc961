"""Gradient-based one-side sampling, or GOSS (Ke and others, 2017)."""

import numpy as np

from quizgen.boosting.exact import ONE, ZERO, Conditions, OutOfDomain, Q, Vector, vector

from . import flaws
from .convention import Convention
from .model import step
from .notation import row_numbers
from .writer import Writer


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
    count = w.cell(a * len(g))
    w.say(f"Of {len(g)} rows, {count} are kept. The gradients' sizes are {w.cell(abs(g))}.")
    w.say(f"The largest are in {row_numbers(w.result)}.")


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
    w.say(f"The weight is 1 for {row_numbers(top)}, and 0 for a row that is left out. For {row_numbers(drawn)}:")
    w.derive(r"\frac{1 - <a>}{<b>}", w.name, (1 - a) / b)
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
