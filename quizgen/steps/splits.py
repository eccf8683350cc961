"""Choosing a stump's threshold, and reading a stump."""

from collections.abc import Callable, Sequence
from typing import Any

from quizgen.boosting.cuts import LEAST_SQUARES, Cut, best_cuts, contenders, cuts, sides
from quizgen.boosting.exact import (
    Data,
    Numbers,
    Q,
    Vector,
    elementwise,
    mean,
    rows,
    total,
    using_pen,
    written,
    written_total,
)
from quizgen.boosting.recall import remembered
from quizgen.boosting.rules import Rule, Split, goes_left
from quizgen.boosting.weights import weighted_sse

from . import flaws
from .convention import Convention
from .leaves import each_side, misread_boundary, named_sides, shrink_early
from .model import Flaw, Formula, Step, step
from .notation import BREAK, subscripted
from .writer import Writer

Column = tuple[str, Callable[[Any], Q | str]]


def show_cuts(
    w: Writer, candidates: Sequence[Any], best: Sequence[Any], columns: Sequence[Column], names: Sequence[str]
) -> None:
    """A table of candidate splits with the chosen one marked, and the tie-break if one was needed."""
    body = [
        [w.condition(names[cut.feature], cut.threshold, True)]
        + [value if isinstance(value, str) else w.figure(value) for value in (read(cut) for _, read in columns)]
        for cut in candidates
    ]
    w.table(["Split", *(title for title, _ in columns)], body, candidates.index(best[0]) if best else None)
    if len(best) > 1 and any(isinstance(cut.threshold, Rule) for cut in best):
        w.say(f"{len(best)} splits tie, so the first in the table is taken.")
    elif len(best) > 1:
        w.say(f"{len(best)} splits tie, so the lowest threshold of the first feature is taken.")


def least_squares_columns(targets: Vector, w: Vector | None = None) -> list[Column]:
    before = spread_about_mean(targets) if w is None else weighted_sse(targets, w)
    return [
        ("Left mean", lambda cut: cut.left_sum / cut.left_weight),
        ("Right mean", lambda cut: cut.right_sum / cut.right_weight),
        ("SSE", lambda cut: before - LEAST_SQUARES.gain(cut)),
    ]


def spread_about_mean(values: Vector) -> Q:
    deviations = values - written(mean(values))
    return written_total(deviations * deviations)


def chooses_threshold(target: Step, best: Formula) -> None:
    """Set up a step that picks a threshold on its first argument. `best` gives the cuts that tie for first place."""
    target.discrete = True
    target.flaw = flaws.threshold
    target.ties = lambda c, *arguments: [cut.threshold for cut in best(c, *arguments)]
    target.is_tied = lambda c, *arguments: len(best(c, *arguments)) > 1
    target.mistake(
        "data-point-threshold",
        lambda c, x, *rest: (
            min(x[x > target(c, x, *rest)]) if c.boundary == "right" else max(x[x < target(c, x, *rest)])
        ),
        "<value> splits the rows correctly, but is a data value; take the midpoint between its neighbour and it.",
    )


def misplace_threshold_across(target: Step) -> None:
    """The data value on the other side of the threshold, which splits the rows correctly only by the other boundary."""

    def value(c: Convention, x: Vector, *rest: Numbers) -> Q:
        t = target(c, x, *rest)
        return min(x[x > t]) if c.equal_goes_left else max(x[x < t])

    target.mistake(
        "data-point-threshold",
        value,
        "<value> is the data value beside the best split; take the midpoint between it and its neighbour.",
    )


def _variance(values: Vector) -> Q:
    return spread_about_mean(values) / len(values)


def _absolute_deviation(values: Vector) -> Q:
    return total(abs(values - written(mean(values))))


def _best_by(measure: Callable[[Vector], Q]) -> Formula:
    """The threshold at which another measure of the two sides adds up to least."""

    def threshold(c: Convention, x: Vector, r: Vector) -> Q:
        with using_pen(None):
            return best_cuts(cuts(x, r), lambda cut: -total(each_side(c, x, cut.threshold, measure, r)))[0].threshold

    return threshold


@step("Best split", "split least-squares", kind="split")
def best_split(c: Convention, x: Vector, r: Vector) -> Q:
    """The threshold on x whose two means leave the smallest sum of squared errors in r."""
    return _best(x, r)[0].threshold


@remembered
def _best(x: Vector, r: Vector) -> list[Cut]:
    return best_cuts(contenders(x, r), LEAST_SQUARES.gain)


@best_split.working
def _(w: Writer, x: Vector, r: Vector) -> None:
    w.say(f"For each threshold, predict ${w.symbols['r']}$ by its mean on each side and add up the squared errors.")
    show_cuts(w, cuts(x, r), _best(x, r), least_squares_columns(r), [w.symbols["x"]])
    t = w.result
    w.say(f"The threshold ${w.name}$ is that of the least SSE. Its SSE is the sum of these squares.")
    squares = [
        f"({w.number(value)} - {w.number(mean(r[side]), 'operand')})^2" for side in sides(x, t) for value in r[side]
    ]
    w.derive(f" {BREAK}+ ".join(squares), r"\text{SSE}", split_sse(w.c, x, r, t))
    w.state()


chooses_threshold(best_split, lambda c, x, r: _best(x, r))
best_split.mistake(
    "worst-split",
    lambda c, x, r: best_cuts(cuts(x, r), lambda cut: -LEAST_SQUARES.gain(cut))[0].threshold,
    "<value> leaves the largest SSE; the best split leaves the smallest.",
)
misplace_threshold_across(best_split)
best_split.mistake(
    "summed-variances",
    best_split.unless_right(_best_by(_variance)),
    "<value> is best if the two sides' mean squared errors are added; add their sums of squared errors.",
)
best_split.mistake(
    "absolute-deviations",
    best_split.unless_right(_best_by(_absolute_deviation)),
    "<value> is best by absolute errors; square each error.",
)
best_split.mistake(
    "central-threshold",
    lambda c, x, r: None if mean(x) in [cut.threshold for cut in cuts(x, r)] else mean(x),
    "<value> is the mean of the feature; try each candidate threshold, and compare their SSEs.",
)


@step("SSE of the split", "sse boundary mean-leaf", kind="loss")
def split_sse(c: Convention, x: Data, r: Vector, t: Split) -> Q:
    """The sum of squared errors left when each side of threshold t predicts its mean of r."""
    return written_total(each_side(c, x, t, spread_about_mean, r))


@split_sse.working
def _(w: Writer, x: Vector, r: Vector, t: Q) -> None:
    for letter, side, lead in named_sides(w, x, t):
        centre = w.define("m", mean(r[side]), subscripted("m", letter))
        own = w.define(letter, spread_about_mean(r[side]), rf"\text{{SSE}}_{letter}")
        w.say(f"{lead} Its mean ${centre}$ is {w.cell(mean(r[side]))}.")
        with w.among(letter):
            w.derive("[[(<r> - <m>)^2]]", own, w.values[letter], r=r[side])
    w.derive("<L> + <R>")


@split_sse.check
def _(c: Convention, value: Q, x: Vector, r: Vector, t: Q) -> Flaw | None:
    worse = len(r) > 0 and value > spread_about_mean(r) + flaws.slack(value)
    return flaws.negative_sse(c, value) or flaws.hint(worse, "A split never leaves a larger SSE than no split does.")


split_sse.mistake(
    "wrong-reduction", lambda c, x, r, t: split_sse(c, x, r, t) / len(r), "<value> is the mean; the SSE is the sum."
)
split_sse.mistake(
    "wrong-scale", lambda c, x, r, t: split_sse(c, x, r, t) / 2, "<value> has a half in it; the SSE has none."
)
split_sse.mistake(
    "one-side-only",
    lambda c, x, r, t: each_side(c, x, t, spread_about_mean, r)[0] or None,
    "<value> is the left side's SSE alone; add the right side's.",
)
split_sse.mistake(
    "one-side-only",
    split_sse.unless_right(lambda c, x, r, t: each_side(c, x, t, spread_about_mean, r)[1] or None),
    "<value> is the right side's SSE alone; add the left side's.",
)
misread_boundary(split_sse)


def _measure_sides(name: str, measure: Callable[[Vector], Q], reason: str) -> None:
    split_sse.mistake(
        name, split_sse.unless_right(lambda c, x, r, t: written_total(each_side(c, x, t, measure, r))), reason
    )


_measure_sides(
    "summed-variances", _variance, "<value> adds the two sides' mean squared errors; add their sums, without dividing."
)
_measure_sides(
    "summed-variances",
    lambda r: spread_about_mean(r) / max(1, len(r) - 1),
    "<value> adds the two sides' sample variances; add their sums of squared errors, without dividing.",
)
_measure_sides("absolute-deviations", _absolute_deviation, "<value> adds the errors' sizes; square each one first.")
_measure_sides(
    "wrong-centre",
    lambda r: written_total(r * r),
    "<value> squares the values themselves; subtract each side's mean first.",
)
split_sse.mistake(
    "wrong-centre",
    split_sse.unless_right(lambda c, x, r, t: spread_about_mean(r)),
    "<value> measures from the mean of all the rows; each side has its own mean.",
)
split_sse.mistake(
    "fall-for-sse",
    split_sse.unless_right(lambda c, x, r, t: written(spread_about_mean(r)) - written(split_sse(c, x, r, t))),
    "<value> is how far the split lowers the SSE; give the SSE that is left.",
)


@step("Stump output", "boundary", kind="output")
def stump_output(c: Convention, x: Numbers, t: Q, leaves: Vector) -> Numbers:
    """What a stump with threshold t and leaves (left, right) outputs at x."""
    left, right = leaves
    return elementwise(lambda value: left if goes_left(value, t, c.equal_goes_left) else right)(x)


@stump_output.working
def _(w: Writer, x: Numbers, t: Q, leaves: Vector) -> None:
    left = w.condition(w.symbols["x"], t, True)
    w.say(f"The stump outputs {w.cell(leaves[0])} where {left}, and {w.cell(leaves[1])} otherwise.")
    if not isinstance(x, Vector):
        w.say(f"Here ${w.symbols['x']}$ is {w.cell(x)}.")
    w.state()


stump_output.flaw = lambda c, value, x, t, leaves: flaws.not_a_leaf(value, rows(leaves))
stump_output.mistake(
    "swapped-leaves",
    lambda c, x, t, leaves: stump_output(c, x, t, leaves[::-1]),
    "<value> takes the other leaf; small values go left.",
)
misread_boundary(stump_output)
shrink_early(stump_output)
