"""A formula's value, at a bounded cost: exactly, or in floats over many points at once."""

import operator
from collections.abc import Callable, Mapping
from functools import lru_cache, partial, reduce
from itertools import combinations
from typing import Any

import numpy as np

from quizgen.boosting import approximate, exact
from quizgen.boosting.exact import ONE, ZERO, Numbers, Q, Undefined, Vector, vector
from quizgen.boosting.rough import Rough, plain

from .terms import COMPARISONS, OVER_ROWS, SWITCHES, Op, Term, op, rebuilt, substitute, walk
from .traced import Traced, term_of

Values = Mapping[Any, Any]  # by name; a number may have an entry too, to stand in for it

_PI = Q("3.141592653589793238462643383279502884197")
_SHORT_BITS, _LARGEST_BITS = 500, 1100  # the second is a little more than e^700 has
_EXACT_POWER = 12
_IN_THE_HEAD = ("+", "-", "*", "neg", *SWITCHES)  # any other result is one that a student would write down
_TESTS = dict(zip(COMPARISONS, (operator.lt, operator.le, operator.gt, operator.ge, operator.eq, operator.ne)))


def _power(base: Any, exponent: Any) -> Any:
    is_whole = isinstance(exponent, Q) and exponent.denominator == 1
    if is_whole and abs(exponent) <= _EXACT_POWER:
        return base**exponent.numerator
    if not base and exponent > 0:
        return ZERO
    size = approximate.exp(exponent * approximate.log(abs(base) if is_whole else base))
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
    return 2 * approximate.sigmoid(2 * x) - 1


def _indicator(test: Callable[[Any, Any], bool]) -> Callable[[Any, Any], Q]:
    return lambda a, b: ONE if test(a, b) else ZERO


_EXACT = _operations(
    approximate.exp,
    approximate.log,
    log=lambda x, base: approximate.simplest(approximate.log(x) / approximate.log(base)),
    sqrt=approximate.sqrt,
    sign=exact.sign,
    sigmoid=approximate.sigmoid,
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
    if type(value) is not Q:
        return Rough(_kept_short(value.exact), value.moves) if isinstance(value, Rough) else value
    top, bottom = value.numerator.bit_length(), value.denominator.bit_length()
    if top - bottom > _LARGEST_BITS:
        raise Undefined("a number is too large")
    return value if bottom < _SHORT_BITS else ZERO if bottom - top > _LARGEST_BITS else approximate.shorten(value)


class _Point:
    """The values at which a formula is being worked out."""

    __slots__ = ("is_by_row", "length", "pen", "totals", "values")

    def __init__(self, values: Values) -> None:
        self.values, self.pen, self.is_by_row = values, exact.PEN.get(), False
        self.length = max([len(own) for own in values.values() if isinstance(own, Vector)], default=1)
        self.totals: dict[Term, Any] = {}  # so that sums inside sums cost no more than sums side by side


_Worker = Callable[[_Point, int], Any]  # gives a term's value for one row


@lru_cache(maxsize=4096)
def _worker(term: Term) -> _Worker:
    """The tree is read once, since one formula is worked out at many points."""
    if not isinstance(term, Op):
        return partial(_named, term) if isinstance(term, str) else lambda point, _: point.values.get(term, term)
    workers = list(map(_worker, term.args))
    if term.name == "where":
        return partial(_chosen, workers[0], workers[1], workers[2] if workers[2:] else _no_case)
    if term.name in OVER_ROWS:
        return partial(_over_rows, term, workers[0] if workers else lambda *_: ONE)
    function = _EXACT[term.name]
    workers = [
        partial(_written, own) if isinstance(arg, Op) and arg.name not in _IN_THE_HEAD else own
        for arg, own in zip(term.args, workers)
    ]
    return lambda point, row: _kept_short(function(*[own(point, row) for own in workers]))


def _named(name: str, point: _Point, row: int) -> Any:
    if isinstance(value := point.values[name], Vector):
        point.is_by_row = True
        return value[row]
    return value


def _written(worker: _Worker, point: _Point, row: int) -> Any:
    return point.pen(worker(point, row)) if point.pen else worker(point, row)


def _chosen(test: _Worker, first: _Worker, second: _Worker, point: _Point, row: int) -> Any:
    return (first if test(point, row) else second)(point, row)


def _no_case(point: _Point, row: int) -> Any:
    raise Undefined("none of its cases holds")


def _over_rows(term: Op, summand: _Worker, point: _Point, _: int) -> Any:
    if term not in point.totals:
        was_by_row, total = point.is_by_row, sum((summand(point, row) for row in range(point.length)), ZERO)
        point.totals[term] = _kept_short(total / point.length if term.name == "mean" else total)
        point.is_by_row = was_by_row
    return point.totals[term]


def evaluate(term: Term, values: Values) -> Numbers:
    """Row by row where a name is a vector, unless a sum takes it in. Raises an ArithmeticError where undefined."""
    point = _Point(values)
    if approximate.FUNCTION_HOOK.get():
        return _traced(term, values, point.length)
    first = (worker := _worker(term))(point, 0)
    return vector([first, *[worker(point, row) for row in range(1, point.length)]]) if point.is_by_row else first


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


def borders(term: Term) -> list[Term]:
    """What is zero wherever a formula passes from one branch to another."""
    found: list[Term] = []
    for own in (own for own in walk(term) if isinstance(own, Op) and own.name in SWITCHES and own.name != "where"):
        found += own.args if len(own.args) == 1 else [op("-", *pair) for pair in combinations(own.args, 2)]
    return list(dict.fromkeys(found))
