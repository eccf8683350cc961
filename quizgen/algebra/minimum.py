"""The constant that, added to some scores, makes their total loss least. Floats find it; exact numbers settle it."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from quizgen.boosting.approximate import shorten, simplest
from quizgen.boosting.batch import Batch, NeedsExact, floats_of
from quizgen.boosting.exact import NOISE, ZERO, Q, Undefined, total, vector

from .derivatives import derivative
from .evaluation import evaluate, in_floats
from .terms import SWITCHES, Term, uses

_SIZES = 10 ** np.arange(-6, 12.01, 0.125)
_GRID = np.concatenate([-_SIZES, [0.0], _SIZES])
_CUTS, _PASSES = np.linspace(0, 1, 65), 9  # which narrow a bracket to a float's last digits
_FLOAT_NOISE = 1e-13
_MOST_STEPS = 200
_FINE, _BESIDE = Q(1, 10**38), Q(1, 10**28)


class NoMinimum(Undefined):
    def __init__(self) -> None:
        super().__init__("the loss has no minimum over these rows")


class Rows(NamedTuple):
    """A loss of y and F, on rows with these responses, scores and weights."""

    loss: Term
    y: tuple[Q, ...]
    F: tuple[Q, ...]
    weights: tuple[Q, ...]

    def exactly(self, term: Term, shift: Q) -> Q:
        return total(evaluate(term, {"y": vector(self.y), "F": vector(self.F) + shift}) * vector(self.weights))


class _Floats:
    """The same rows in floats. Where they hold batches, each array has a line for each member."""

    def __init__(self, rows: Rows) -> None:
        self.slope = derivative(rows.loss, "F")
        numbers = np.stack(np.broadcast_arrays(*(floats_of(own) for column in rows[1:] for own in column)), axis=-1)
        self.y, self.F, self.weights = np.split(numbers, 3, axis=-1)

    def at(self, term: Term, shifts: np.ndarray) -> np.ndarray:
        """A line for each shift, and a column for each row."""
        scores = self.F + shifts[..., None]
        return in_floats(term, {"y": self.y, "F": scores}) * self.weights + 0 * scores

    def slope_signs(self, shifts: np.ndarray) -> np.ndarray:
        slopes = self.at(self.slope, shifts)
        sums = slopes.sum(axis=-1)
        return np.sign(sums) * ~(np.abs(sums) < _FLOAT_NOISE * np.abs(slopes).sum(axis=-1))

    def turn(self, low: Any, high: Any, inside: Any, past: int, cuts: np.ndarray = _CUTS) -> Any:
        """Where the slope's sign first reaches `past`. Beyond the loss's domain it counts as pointing back in."""
        for _ in range(_PASSES):
            signs = self.slope_signs(shifts := low + np.multiply.outer(cuts, high - low))
            at = np.maximum(1, np.argmax(np.where(np.isnan(signs), np.sign(shifts - inside), signs) >= past, axis=0))
            low, high = low + cuts[at - 1] * (high - low), low + cuts[at] * (high - low)
        return high


class Minimum(NamedTuple):
    """`shares` says how much of a move of each row's score the constant would take back."""

    shift: Q
    shares: list[float]


def minimum(rows: Rows) -> Minimum:
    """Where the total is least over a stretch, the middle of it, or its only end. Raises NoMinimum."""
    with np.errstate(all="ignore"):
        floats = _Floats(rows)
        grid = np.unique([*_GRID, *(float(y - F) for y, F in zip(rows.y, rows.F))])
        losses = floats.at(rows.loss, grid).sum(axis=1)
        if not (losses < np.inf).any():
            raise Undefined("the loss has no value for these responses")
        best, signs = int(np.nanargmin(losses)), floats.slope_signs(grid)
        below, above = np.flatnonzero(~(signs[: best + 1] >= 0)), best + np.flatnonzero(~(signs[best:] <= 0))
        # With a hinge, the least loss is reached, and kept from there on. Without one, floats have only run out.
        is_hinged = uses(rows.loss, SWITCHES) and len(below) + len(above) > 0
        if np.isinf(losses[best]) or not (is_hinged or (len(below) and len(above))):
            raise NoMinimum
        # A level side is bracketed at the next point, since from the grid's end floats could not find the corner.
        low = grid[below[-1] if len(below) else max(above[0] - 1, 0)]
        high = grid[above[0] if len(above) else min(below[-1] + 1, len(grid) - 1)]
        ends = [
            float(floats.turn(low, high, grid[best], past)) for past, side in enumerate((below, above)) if len(side)
        ]
        margin = 1e-7 * max(1, *map(abs, ends))
        bends = np.diff(floats.at(floats.slope, np.array([ends[0] - margin, ends[-1] + margin])), axis=0)
        shares = np.nan_to_num(bends[0] / bends.sum()).tolist()
    try:
        shift = _settled(rows, ends[0], ends[-1], bool(len(below)), bool(len(above)))
        if rows.exactly(rows.loss, shift) > losses[best] + 1e-6 * (1 + abs(losses[best])):
            raise NoMinimum
    except ArithmeticError:
        raise NoMinimum from None
    return Minimum(shift, shares)


def minima(rows: Rows) -> Batch:
    """Roughly, for rows that hold batches."""
    floats, grid = _Floats(rows), np.sort(_GRID)
    best = np.nan_to_num(floats.at(rows.loss, grid[:, None]).sum(axis=-1), nan=np.inf).argmin(axis=0)
    inner = best.clip(1, len(grid) - 2)
    low, high, is_hinged = grid[inner - 1], grid[inner + 1], uses(rows.loss, SWITCHES)
    if is_hinged and not floats.slope_signs(np.array([low, high])).all():
        raise NeedsExact  # the loss is level over a long stretch
    ends = [floats.turn(low, high, grid[inner], past, _CUTS[::8]) for past in range(1 + is_hinged)]
    return Batch(np.where(best == inner, (ends[0] + ends[-1]) / 2, np.nan))


def _settled(rows: Rows, left: float, right: float, falls: bool, rises: bool) -> Q:
    """The loss `falls` to the left end of the best stretch, or else is level there; and likewise `rises`."""
    first = derivative(rows.loss, "F")

    def slope(shift: Q) -> Q:
        return ZERO if abs(value := rows.exactly(first, shift)) < NOISE**2 else value

    def curvature(shift: Q) -> Q:
        return rows.exactly(derivative(first, "F"), shift)

    scale = Q(max(1e-3, abs(left), abs(right)))
    for margin in (scale / 10**9, scale / 10**6, scale / 10**3):
        low, middle, high = Q(left) - margin, (Q(left) + Q(right)) / 2, Q(right) + margin
        if not rises and slope(low) < 0 == slope(high):
            return _edge(lambda at: slope(at) + NOISE, curvature, low, high)
        if not falls and slope(low) == 0 < slope(high):
            return _edge(lambda at: slope(at) - NOISE, curvature, low, high)
        if slope(low) < 0 < slope(high):
            if Q(right - left) > 2 * margin and abs(slope(middle)) < NOISE:
                ends = (
                    _edge(lambda at: slope(at) + NOISE, curvature, low, Q(left) + margin),
                    _edge(lambda at: slope(at) - NOISE, curvature, Q(right) - margin, high),
                )
                return (ends[0] + ends[1]) / 2
            return _edge(slope, curvature, low, high)
    raise NoMinimum


def _edge(slope: Callable[[Q], Q], curvature: Callable[[Q], Q], low: Q, high: Q) -> Q:
    """Where a slope that is negative at `low` turns positive: by Newton's method where it helps, else by halving."""
    at = (low + high) / 2
    # A minimum is often a simple fraction, and often lies at a corner or a flat spot, where Newton's method is slow.
    for simple in (at.limit_denominator(10**digits) for digits in (2, 4, 6)):
        if low < simple < high and (not slope(simple) or slope(simple - _BESIDE) < 0 < slope(simple + _BESIDE)):
            return simple
    for _ in range(_MOST_STEPS):
        here, bend = slope(at), curvature(at)
        low, high = (at, high) if here < 0 else (low, at)
        step = at - here / bend if bend > 0 else None
        at, last = shorten(step if step is not None and low <= step <= high else (low + high) / 2), at
        if abs(at - last) <= _FINE * abs(at):
            break
    return simplest(at)
