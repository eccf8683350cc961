"""A formula's value, at a bounded cost: exactly, or in floats over many points at once."""

import operator
from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any

import numpy as np

from quizgen.boosting import exact
from quizgen.boosting.exact import ONE, ZERO, Numbers, Q, Undefined, Vector, vector
from quizgen.boosting.rough import Rough, plain

from .terms import COMPARISONS, OVER_ROWS, SWITCHES, Op, Term, op, rebuilt, substitute
from .traced import Traced, term_of

Values = Mapping[Any, Any]  # by name; a number may have an entry too, to stand in for it

_PI = Q("3.141592653589793238462643383279502884197")
_LARGEST_BITS = 1100  # a little more than e^700 has
_EXACT_POWER = 12
_IN_THE_HEAD = ("+", "-", "*", "neg", *SWITCHES)  # any other result is one that a student would write down
_TESTS = dict(zip(COMPARISONS, (operator.lt, operator.le, operator.gt, operator.ge, operator.eq, operator.ne)))


def _power(base: Any, exponent: Any) -> Any:
    is_whole = isinstance(exponent, Q) and exponent.denominator == 1
    if is_whole and abs(exponent) <= _EXACT_POWER:
        return base**exponent.numerator
    if not base and exponent > 0:
        return ZERO
    size = exact.exp(exponent * exact.log(abs(base) if is_whole else base))
    return -size if base < 0 and exponent.numerator % 2 else size


def _operations(exp: Any, ln: Any, **particular: Any) -> dict[str, Callable[..., Any]]:
    return {
        "+": operator.add,
        "-": operator.sub,
        "*": operator.mul,
        "/": operator.truediv,
        "neg": operator.neg,
        "abs": abs,
        "exp": exp,
        "ln": ln,
        "cosh": lambda x: (exp(x) + exp(-x)) / 2,
        "sinh": lambda x: (exp(x) - exp(-x)) / 2,
        **particular,
    }


def _tanh(x: Any) -> Any:
    return 2 * exact.sigmoid(2 * x) - 1


def _indicator(test: Callable[[Any, Any], bool]) -> Callable[[Any, Any], Q]:
    return lambda a, b: ONE if test(a, b) else ZERO


_EXACT = _operations(
    exact.exp,
    exact.log,
    log=lambda x, base: exact.simplest(exact.log(x) / exact.log(base)),
    sqrt=exact.sqrt,
    sign=exact.sign,
    sigmoid=exact.sigmoid,
    tanh=_tanh,
    min=min,
    max=max,
    pi=lambda: _PI,
    **{"^": _power} | {name: _indicator(test) for name, test in _TESTS.items()},
)
_FLOATS = _operations(
    np.exp,
    np.log,
    log=lambda x, base: np.log(x) / np.log(base),
    sqrt=np.sqrt,
    sign=np.sign,
    sigmoid=lambda x: 1 / (1 + np.exp(-x)),
    tanh=np.tanh,
    min=lambda *args: reduce(np.minimum, args),
    max=lambda *args: reduce(np.maximum, args),
    pi=lambda: np.pi,
    where=lambda test, a, b=np.nan: np.where(test, a, b),
    **{"^": np.power} | {name: lambda a, b, test=test: test(a, b) * 1.0 for name, test in _TESTS.items()},
)


def _kept_short(value: Any) -> Any:
    if isinstance(value, Rough):
        return Rough(_kept_short(value.exact), value.moves)
    if not isinstance(value, Q):
        return value
    size = value.numerator.bit_length() - value.denominator.bit_length()
    if size > _LARGEST_BITS:
        raise Undefined("a number is too large")
    return ZERO if size < -_LARGEST_BITS else exact.shorten(value)


class _Evaluator:
    def __init__(self, values: Values) -> None:
        self.values, self.is_by_row = values, False
        self.length = max((len(own) for own in values.values() if isinstance(own, Vector)), default=1)
        self._totals: dict[Term, Any] = {}  # so that sums inside sums cost no more than sums side by side

    def at(self, term: Term, row: int) -> Any:
        if not isinstance(term, Op):
            value = self.values[term] if isinstance(term, str) else self.values.get(term, term)
            self.is_by_row |= isinstance(value, Vector)
            return value[row] if isinstance(value, Vector) else value
        if term.name == "where":
            if len(term.args) == 2 and not self.at(term.args[0], row):
                raise Undefined("none of its cases holds")
            return self.at(term.args[1 if self.at(term.args[0], row) else 2], row)
        if term.name in OVER_ROWS:
            return self._over_rows(term)
        return _kept_short(_EXACT[term.name](*[self._argument(arg, row) for arg in term.args]))

    def _argument(self, term: Term, row: int) -> Any:
        value = self.at(term, row)
        return exact.written(value) if isinstance(term, Op) and term.name not in _IN_THE_HEAD else value

    def _over_rows(self, term: Op) -> Any:
        if term not in self._totals:
            was_by_row = self.is_by_row
            total = sum((self.at(term.args[0], row) if term.args else ONE for row in range(self.length)), ZERO)
            self._totals[term] = _kept_short(total / self.length if term.name == "mean" else total)
            self.is_by_row = was_by_row
        return self._totals[term]


def evaluate(term: Term, values: Values) -> Numbers:
    """Row by row where a name is a vector, unless a sum takes it in. Raises an ArithmeticError where undefined."""
    evaluator = _Evaluator(values)
    if any(isinstance(exact.rows(own)[0], Traced) for own in values.values()):
        return _traced(term, values, evaluator.length)
    first = evaluator.at(term, 0)
    if not evaluator.is_by_row:
        return first
    return vector([first, *(evaluator.at(term, row) for row in range(1, evaluator.length))])


def _traced(term: Term, values: Values, length: int) -> Numbers:
    """The formula is kept as its author wrote it, branches and all."""
    by_row = [
        Traced(substitute(term, {name: term_of(exact.spread(own, length)[row]) for name, own in values.items()}))
        for row in range(length)
    ]
    return vector(by_row) if any(isinstance(own, Vector) for own in values.values()) else by_row[0]


def in_floats(term: Term, values: Values) -> Any:
    """Values are floats or arrays of them, and what is undefined is NaN. Call it with NumPy's warnings off."""
    if isinstance(term, Op):
        return _FLOATS[term.name](*[in_floats(arg, values) for arg in term.args])
    return values[term] if isinstance(term, str) else np.float64(term)


def branch(term: Term, values: Values) -> Term:
    """The smooth formula that holds near one point, with every case, size and sign decided. Sums are left alone."""
    if not isinstance(term, Op) or term.name in OVER_ROWS:
        return term

    def value(own: Term) -> Q:
        return plain(exact.rows(evaluate(own, values))[0])

    match term:
        case Op("where", (test, *cases)):
            value(term)
            return branch(cases[0 if value(test) else 1], values)
        case Op("abs", (inside,)):
            return op("neg", branch(inside, values)) if value(inside) < 0 else branch(inside, values)
        case Op("min" | "max", args):
            return branch((min if term.name == "min" else max)(args, key=value), values)
        case Op(name, _) if name == "sign" or name in COMPARISONS:
            return value(term)
    return rebuilt(term, lambda arg: branch(arg, values))
