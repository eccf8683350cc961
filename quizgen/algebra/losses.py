"""A loss from one row's formula, and any loss with a student's own derivatives in place of its true ones."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, cast

from quizgen.boosting.batch import Batch
from quizgen.boosting.exact import (
    ONE,
    ZERO,
    Numbers,
    OutOfDomain,
    Q,
    Undefined,
    Vector,
    rows,
    shaped_like,
    spread,
    total,
    using_pen,
    vector,
    written,
)
from quizgen.boosting.losses import Loss
from quizgen.boosting.rough import Rough, moved
from quizgen.boosting.weights import newton_step

from .derivatives import derivative, untidy_derivative
from .evaluation import borders, branch, evaluate
from .minimum import NoMinimum, Rows, minima, minimum
from .terms import SWITCHES, Term, op, substitute, uses
from .tidying import shortest
from .traced import NoFormula, Traced

_BESIDE = Q(1, 10**25)
_minimum = lru_cache(maxsize=4096)(minimum)


def at_rows(term: Term, y: Numbers, F: Numbers, constants: Mapping[str, Any]) -> Numbers:
    """A formula of y and F, with a value for each row even if it uses neither."""
    if len(lengths := {len(own) for own in (y, F) if isinstance(own, Vector)}) > 1 or 0 in lengths:
        raise OutOfDomain("the vectors have different lengths, or no rows")
    value = evaluate(term, {**constants, "y": y, "F": F})
    return spread(value, *lengths) if lengths else value


class FormulaLoss:
    """`at_zero` says which slope a corner has: "zero", or that on the side where y - F is "positive" or "negative"."""

    def __init__(self, term: Term, constants: Mapping[str, Any], newton: bool, at_zero: str = "zero") -> None:
        self.term, self.constants, self.at_zero = term, constants, at_zero
        self.has_branches = uses(term, SWITCHES)
        self.newton = newton
        self.slope = derivative(term, "F")
        self._borders, self._has_domain = borders(self.slope), uses(term, ("ln", "log", "sqrt"))
        self.downhill, self.curvature = shortest(op("neg", self.slope)), derivative(self.slope, "F")

    def value(self, y: Numbers, F: Numbers) -> Numbers:
        return at_rows(self.term, y, F, self.constants)

    def negative_gradient(self, y: Numbers, F: Numbers) -> Numbers:
        self._check_defined(y, F)
        slopes = at_rows(self.downhill, y, F, self.constants)
        if isinstance(rows(slopes)[0], Traced) or not self._may_be_at_corner(y, F):
            return slopes
        return shaped_like(
            slopes, map(self._beside_corners, *(spread(own, len(rows(slopes))) for own in (y, F, slopes)))
        )

    def _may_be_at_corner(self, y: Numbers, F: Numbers) -> bool:
        try:
            return any(0 in rows(evaluate(own, {**self.constants, "y": y, "F": F})) for own in self._borders)
        except ArithmeticError:
            return True

    def _beside_corners(self, y: Q, F: Q, usual: Q) -> Q:
        point = {**self.constants, "y": y, "F": F}
        below, above = (branch(self.downhill, point | {"F": F + move}) for move in (-_BESIDE, _BESIDE))
        if below == above or (slopes := [evaluate(side, point) for side in (below, above)])[0] == slopes[1]:
            return usual if below == above else slopes[0]
        return {"zero": ZERO, "positive": slopes[0], "negative": slopes[1]}[self.at_zero]

    def hessian(self, y: Numbers, F: Numbers) -> Numbers:
        self._check_defined(y, F)
        return at_rows(self.curvature, y, F, self.constants)

    def _check_defined(self, y: Numbers, F: Numbers) -> None:
        """The formula for a derivative can have a value where the loss has none, as 1/F has where ln F has not."""
        if self._has_domain:
            with using_pen(None):
                self.value(y, F)

    def start(self, y: Numbers, weights: Numbers = ONE) -> Q:
        return self.best_step(y, ZERO, weights)

    def leaf(self, y: Numbers, F: Numbers, weights: Numbers = ONE) -> Q:
        return newton_step(self, y, F, weights) if self.newton else self.best_step(y, F, weights)

    def best_step(self, y: Numbers, F: Numbers, weights: Numbers = ONE) -> Q:
        """The constant that, added to the scores, makes the rows' total loss least."""
        columns = [rows(spread(own, len(rows(y)))) for own in (y, F, weights)]
        numbers = [*(own for column in columns for own in column), *self.constants.values()]
        if any(isinstance(own, Traced) for own in numbers):
            raise NoFormula
        if not columns[0]:
            raise Undefined("there are no rows to fit a constant to")
        if Batch in map(type, numbers) and Batch not in map(type, self.constants.values()):
            return cast(Q, minima(Rows(substitute(self.term, self.constants), *map(tuple, columns))))
        exact = (tuple(Q(own.numerator, own.denominator) for own in column) for column in columns)
        with using_pen(None):
            shift, shares = _minimum(Rows(substitute(self.term, self.constants), *exact))
        rough = [(score, -share) for score, share in zip(columns[1], shares) if isinstance(score, Rough)]
        return moved(shift, *rough) if rough else shift

    def has_minimum(self, y: tuple[Q, ...]) -> bool | None:
        """None where the loss has no value for these responses."""
        try:
            self.start(vector(y))
        except ArithmeticError as error:
            return False if isinstance(error, NoMinimum) else None
        return True


class Rederived:
    """A loss as a student would use it who had derived its negative gradient or its Hessian otherwise."""

    def __init__(self, loss: Loss, newton: bool, downhill: Term | None, curvature: Term | None) -> None:
        if curvature is None and downhill is not None:
            curvature = untidy_derivative(op("neg", downhill), "F")
        self.loss, self.newton, self.downhill, self.curvature = loss, newton, downhill, curvature

    def __getattr__(self, name: str) -> Any:
        return getattr(self.loss, name)

    def negative_gradient(self, y: Numbers, F: Numbers) -> Numbers:
        return self.loss.negative_gradient(y, F) if self.downhill is None else at_rows(self.downhill, y, F, {})

    def hessian(self, y: Numbers, F: Numbers) -> Numbers:
        return self.loss.hessian(y, F) if self.curvature is None else at_rows(self.curvature, y, F, {})

    def leaf(self, y: Numbers, F: Numbers) -> Q:
        if not self.newton:
            return self.loss.leaf(y, F)
        return total(written(self.negative_gradient(y, F))) / total(written(self.hessian(y, F)))
