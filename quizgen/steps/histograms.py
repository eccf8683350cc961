"""Searching for a split over bins, and growing a tree leaf by leaf, as LightGBM does."""

import numpy as np

from quizgen.boosting.cuts import LEAST_SQUARES, Cut, best_cuts, cuts
from quizgen.boosting.exact import (
    HALF,
    ZERO,
    Listing,
    Numbers,
    OutOfDomain,
    Q,
    Undefined,
    Vector,
    mean,
    rows,
    spread,
    total,
    vector,
)
from quizgen.boosting.recall import remembered
from quizgen.boosting.rules import are_numbers, goes_left

from . import flaws
from .convention import Convention
from .leaves import wrong_boundary
from .model import step
from .notation import subscripted
from .second_order import gain_columns, node_score, other_gain, show_gain, split_gain
from .splits import chooses_threshold, least_squares_columns, show_cuts, spread_about_mean
from .writer import Writer


def _rising(edges: Listing) -> list[Q]:
    if not are_numbers(rows(edges)):
        raise OutOfDomain("edges and thresholds must be numbers")
    return sorted(rows(edges))


def _between(c: Convention, x: Vector, edges: Listing) -> list[Vector]:
    """A mask of the rows in each interval that the edges make, from left to right."""
    passed = sum((~goes_left(x, edge, c.equal_goes_left) for edge in _rising(edges)), np.zeros(len(x), int))
    return [passed == count for count in range(len(rows(edges)) + 1)]


@step("Histogram", "bins", kind="histogram")
def bin_sums(c: Convention, x: Vector, values: Numbers, edges: Listing) -> Vector:
    """The sum of the rows' gradients or Hessians in each bin of x. `edges` lie between the bins."""
    return vector(total(spread(values, len(x))[inside]) for inside in _between(c, x, edges))


@bin_sums.working
def _(w: Writer, x: Vector, values: Numbers, edges: Listing) -> None:
    for number, (inside, value) in enumerate(zip(_between(w.c, x, edges), w.result), 1):
        w.say(f"Bin {number}, $B_{number}$, holds {w.row_numbers(inside)}.")
        with w.among(f"B_{number}"):
            w.derive("[[<values>]]", subscripted(w.name, number), value, values=spread(values, len(x))[inside])


bin_sums.mistake(
    "running-totals",
    lambda c, *arguments: np.cumsum(bin_sums(c, *arguments)),
    "<value> holds running totals; a bin sums only its own rows.",
)
bin_sums.mistake(
    "mean-for-sum",
    lambda c, x, values, edges: vector(mean(spread(values, len(x))[inside]) for inside in _between(c, x, edges)),
    "<value> averages each bin; a histogram holds sums.",
)
bin_sums.mistake(
    "wrong-boundary", bin_sums.unless_right(lambda c, *given: bin_sums(c.other("boundary"), *given)), wrong_boundary
)


def _edge_cuts(G: Vector, H: Vector, edges: Listing) -> list[Cut]:
    if len(rows(edges)) != len(G) - 1:
        raise OutOfDomain("there must be one edge fewer than there are bins")
    return [
        cut._replace(threshold=edge) for cut, edge in zip(cuts(vector(map(Q, range(len(G)))), -G, H), _rising(edges))
    ]


@remembered
def _best_edges(c: Convention, G: Vector, H: Vector, edges: Listing, lam: Q) -> list[Cut]:
    return best_cuts(_edge_cuts(G, H, edges), c.growth(lam).gain)


@step("Best edge", "edges weight gain", kind="second-order")
def best_edge(c: Convention, G: Vector, H: Vector, edges: Listing, lam: Q) -> Q:
    """The edge between bins with the highest gain, from the bins' sums of gradients and of Hessians."""
    return _best_edges(c, G, H, edges, lam)[0].threshold


@best_edge.working
def _(w: Writer, G: Vector, H: Vector, edges: Listing, lam: Q) -> None:
    growth, best = w.c.growth(lam), _best_edges(w.c, G, H, edges, lam)
    w.say("At each edge, add up the bins on the left, $L$, and on the right, $R$.")
    show_cuts(w, _edge_cuts(G, H, edges), best, gain_columns(growth), ["x"])
    show_gain(w, growth, best[0], "x")
    w.state()


best_edge.discrete = True
best_edge.is_tied = lambda c, *arguments: len(_best_edges(c, *arguments)) > 1
best_edge.flaw = lambda c, value, G, H, edges, lam: flaws.impossible(
    value not in rows(edges), "A histogram can be split only at an edge between its bins."
)
best_edge.mistake(
    "dropped-lambda",
    best_edge.unless_right(lambda c, G, H, edges, lam: best_edge(c, G, H, edges, ZERO)),
    r"<value> is best if $\lambda$ is left out; add it to each sum of Hessians.",
)
best_edge.mistake(
    "count-for-hessian",
    best_edge.unless_right(lambda c, G, H, edges, lam: best_edge(c, G, H * 0 + 1, edges, lam)),
    "<value> is best if each bin counts as one row; add up the bins' Hessians.",
)


def _as_rows(G: Vector, H: Vector, edges: Listing, t: Q, lam: Q) -> tuple[Numbers, ...]:
    """The arguments of `split_gain`, with a row for each bin."""
    if t not in [cut.threshold for cut in _edge_cuts(G, H, edges)]:
        raise Undefined("the threshold is not an edge between bins")
    return vector(map(Q, range(len(G)))), G, H, _rising(edges).index(t) + HALF, lam


@step("Gain", "weight gain", kind="second-order")
def edge_gain(c: Convention, G: Vector, H: Vector, edges: Listing, t: Q, lam: Q) -> Q:
    """The gain of splitting a histogram at the edge t."""
    return split_gain(c, *_as_rows(G, H, edges, t, lam))


@edge_gain.working
def _(w: Writer, G: Vector, H: Vector, edges: Listing, t: Q, lam: Q) -> None:
    show_gain(w, w.c.growth(lam), _edge_cuts(G, H, edges)[_rising(edges).index(t)], "x")


edge_gain.mistake(
    "dropped-lambda",
    lambda c, G, H, edges, t, lam: edge_gain(c, G, H, edges, t, ZERO),
    r"<value> leaves out $\lambda$; add it to each sum of Hessians.",
)
edge_gain.misread("gain-convention", "gain", other_gain)
edge_gain.mistake(
    "no-parent",
    lambda c, G, H, edges, t, lam: (
        edge_gain(c, G, H, edges, t, lam) + node_score(c, G, H, lam) * c.growth(lam).gain_factor
    ),
    "<value> adds the children's scores; subtract the parent's.",
)


def _best_in(x: Vector, r: Vector, inside: Vector) -> list[Cut]:
    candidates = cuts(x[inside], r[inside])
    return best_cuts(candidates, LEAST_SQUARES.gain) if candidates else []


def _fall(x: Vector, r: Vector, inside: Vector) -> Q:
    return LEAST_SQUARES.gain(best[0]) if (best := _best_in(x, r, inside)) else ZERO


@step("Each leaf's best gain", "sse split boundary leaf-gain", kind="split")
def leaf_gains(c: Convention, x: Vector, r: Vector, thresholds: Listing) -> Vector:
    """For each leaf that the thresholds make, from left to right, the most that one more split lowers the SSE."""
    return vector(_fall(x, r, inside) for inside in _between(c, x, thresholds))


@leaf_gains.working
def _(w: Writer, x: Vector, r: Vector, thresholds: Listing) -> None:
    for number, (inside, fall) in enumerate(zip(_between(w.c, x, thresholds), w.result), 1):
        name, lead = subscripted(w.name, number), f"Leaf {number} holds {w.row_numbers(inside)}"
        if not (best := _best_in(x, r, inside)):
            w.say(f"{lead}, and cannot be split.")
            w.state(name, fall)
            continue
        before = spread_about_mean(r[inside])
        w.say(f"{lead}. About its mean, {w.cell(mean(r[inside]))}, its SSE is {w.cell(before)}.")
        show_cuts(w, cuts(x[inside], r[inside]), best, least_squares_columns(r[inside]), [w.symbols["x"]])
        w.define("before", before, r"\text{SSE}_{\text{leaf}}")
        w.define("after", before - fall, r"\text{SSE}_{\text{split}}")
        w.derive("<before> - <after>", name, fall)


leaf_gains.flaw = lambda c, value, *_: flaws.impossible(flaws.negative(value), "A split never raises the SSE.")
leaf_gains.mistake(
    "sse-for-fall",
    lambda c, x, r, thresholds: vector(
        spread_about_mean(r[inside]) - _fall(x, r, inside) for inside in _between(c, x, thresholds)
    ),
    "<value> gives the SSE that each split leaves; subtract it from the leaf's SSE.",
)
leaf_gains.mistake(
    "sse-for-fall",
    lambda c, x, r, thresholds: vector(spread_about_mean(r[inside]) for inside in _between(c, x, thresholds)),
    "<value> gives each leaf's own SSE; subtract the SSE that its best split leaves.",
)
leaf_gains.mistake(
    "wrong-scale", lambda c, *arguments: leaf_gains(c, *arguments) / 2, "<value> has a half in it; the SSE has none."
)


def _next_cuts(c: Convention, x: Vector, r: Vector, thresholds: Listing, gains: Listing) -> list[Cut]:
    leaves = _between(c, x, thresholds)
    if len(rows(gains)) != len(leaves) or not are_numbers(rows(gains)):
        raise OutOfDomain("there must be a gain for each leaf")
    top = [inside for inside, gain in zip(leaves, rows(gains)) if gain == max(rows(gains))]
    if not (best := [cut for inside in top for cut in _best_in(x, r, inside)]):
        raise Undefined("no split is possible")
    return best


@step("Next split", "split leaf-wise", kind="split")
def leafwise_split(c: Convention, x: Vector, r: Vector, thresholds: Listing, gains: Listing) -> Q:
    """The threshold that leaf-wise growth adds next: the best one in the leaf with the highest of these gains."""
    return _next_cuts(c, x, r, thresholds, gains)[0].threshold


@leafwise_split.working
def _(w: Writer, x: Vector, r: Vector, thresholds: Listing, gains: Listing) -> None:
    number, where = rows(gains).index(max(rows(gains))) + 1, w.condition(w.symbols["x"], w.result, True)
    w.say(f"Leaf {number} has the highest gain, {w.cell(max(rows(gains)))}, and its best split is {where}.")
    w.state()


chooses_threshold(leafwise_split, _next_cuts)
leafwise_split.mistake(
    "largest-leaf",
    leafwise_split.unless_right(
        lambda c, x, r, thresholds, gains: leafwise_split(
            c, x, r, thresholds, vector(Q(int(inside.sum())) for inside in _between(c, x, thresholds))
        )
    ),
    "<value> splits the leaf with the most rows; split the one whose best split gains most.",
)
