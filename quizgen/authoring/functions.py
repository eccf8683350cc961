"""The helpers that an expression may call."""

import math
from collections.abc import Callable
from itertools import accumulate
from typing import Any

import numpy as np

from quizgen import limits
from quizgen.algebra.traced import Traced
from quizgen.boosting import approximate, exact
from quizgen.boosting.batch import Batch
from quizgen.boosting.choosing import in_order, least, most
from quizgen.boosting.exact import Numbers, Q, Vector, elementwise, rows, vector
from quizgen.boosting.rough import Rough, moved, plain
from quizgen.boosting.rules import Rule, Split, taking
from quizgen.boosting.trees import Branch, Tree, leaves
from quizgen.engine.values import PARAMETERS

from . import arrays
from .arrays import array
from .bounds import LARGEST, TooLarge, as_number, bad_length, bounded, length_of, whole

_LARGEST_LOG = 700


def power(base: Numbers, exponent: Numbers) -> Numbers:
    if isinstance(base, Vector) or isinstance(exponent, Vector):
        pairs = np.broadcast(base, exponent)
        return vector(power(*pair) for pair in pairs).reshape(pairs.shape)
    if isinstance(base, Batch | Traced) or isinstance(exponent, Batch | Traced):
        return base**exponent
    if isinstance(base, Rough) or isinstance(exponent, Rough):
        result = power(x := plain(base), n := plain(exponent))
        return moved(
            result, (base, n * result / x if x else n == 1), (exponent, result * approximate.log(x) if x > 0 else 0)
        )
    if abs(exponent) > limits.POWER:
        raise TooLarge(f"a power is beyond ±{limits.POWER}")
    if exponent.denominator != 1:
        return approximate.exp(approximate.log(base) * exponent) if base else exact.ZERO ** math.ceil(exponent)
    if max(abs(base.numerator), base.denominator).bit_length() * abs(exponent) > LARGEST.bit_length() // 2:
        # Such as thirty years of monthly interest: too long to hold exactly, though its value is modest.
        if base and (log := abs(approximate.log(abs(base)) * exponent)) > _LARGEST_LOG:
            # The value itself is long, so it is exact or refused. Far past the limit, it is not even worked out.
            return bounded(base**exponent.numerator if log < 3 * limits.NUMBER_DIGITS else Q(LARGEST))
        size = approximate.exp(approximate.log(abs(base)) * exponent) if base else base**exponent.numerator
        return -size if base < 0 and exponent % 2 else size
    return bounded(base**exponent.numerator)


def remainder(left: Numbers, right: Numbers) -> Numbers:
    if str in map(type, rows(left)):  # '%999999999d' % 1 would fill the memory
        raise TypeError("a text has no remainder")
    return left % right


def _branch(feature: Q, threshold: Split, left: Tree, right: Tree) -> Branch:
    if whole(feature, "a feature") < 1 or not all(PARAMETERS["Tree"].takes(part) for part in (left, right)):
        raise ValueError("branch takes a feature counted from 1, a threshold, and two leaves or branches")
    tree = Branch(int(feature) - 1, threshold if isinstance(threshold, Rule) else as_number(threshold), left, right)
    if max(len(path) for path, _ in leaves(tree)) > limits.TREE_DEPTH:
        raise TooLarge(f"a tree is over {limits.TREE_DEPTH} levels deep")
    return tree


def _round(value: Numbers, places: Q = exact.ZERO) -> Numbers:
    if not 0 <= whole(places, "the number of places") <= limits.PLACES:
        raise ValueError(f"the number of places must be from 0 to {limits.PLACES}")
    return elementwise(lambda item: exact.round_to(item, int(places)))(value)


def _flat(*values: Numbers) -> list[Any]:
    return [item for value in values for item in rows(value)]


def _extreme(pick: Callable[..., Q]) -> Callable[..., Q]:
    def function(*values: Numbers) -> Q:
        if not (items := _flat(*values)):
            raise bad_length(0)
        return pick(items)

    return function


# Each entry is the function, how it is written, and what it gives.
HELPERS: dict[str, tuple[Callable[..., Any], str, str]] = {
    "abs": (lambda v: abs(v), "abs(v)", "absolute values"),  # the signature of a built-in is slow to read
    "sign": (exact.sign, "sign(v)", "-1, 0 or 1"),
    "sqrt": (approximate.sqrt, "sqrt(v)", "square roots"),
    "exp": (approximate.exp, "exp(v)", "powers of e"),
    "log": (approximate.log, "log(v)", "natural logs"),
    "log2": (lambda v: approximate.log_to_base(v, 2), "log2(v)", "logs to base 2"),
    "log10": (lambda v: approximate.log_to_base(v, 10), "log10(v)", "logs to base 10"),
    "cosh": (approximate.cosh, "cosh(v)", "hyperbolic cosines"),
    "sinh": (approximate.sinh, "sinh(v)", "hyperbolic sines"),
    "tanh": (approximate.tanh, "tanh(v)", "hyperbolic tangents"),
    "floor": (elementwise(lambda item: Q(math.floor(item))), "floor(v)", "rounded down"),
    "ceil": (elementwise(lambda item: Q(math.ceil(item))), "ceil(v)", "rounded up"),
    "round": (_round, "round(v, places)", "rounded half away from zero"),
    "sum": (exact.total, "sum(v)", "the total; of conditions, how many hold"),
    "mean": (exact.mean, "mean(v)", "the mean"),
    "median": (lambda v: exact.quantile(v), "median(v)", "the median, midway between the middle two"),
    "min": (_extreme(least), "min(a, b, ...)", "the smallest of numbers or vectors"),
    "max": (_extreme(most), "max(a, b, ...)", "the largest"),
    "argmin": (lambda v: Q(rows(v).index(min(rows(v)))), "argmin(v)", "the position of the smallest, from 0"),
    "argmax": (lambda v: Q(rows(v).index(max(rows(v)))), "argmax(v)", "the position of the largest, from 0"),
    "len": (lambda v: Q(len(arrays.items(v))), "len(v)", "how many components, or rows of a matrix"),
    "all": (lambda v: all(rows(v)), "all(conditions)", "whether every one holds"),
    "any": (lambda v: any(rows(v)), "any(conditions)", "whether at least one holds"),
    "different": (lambda v: len(set(rows(v))) == len(rows(v)), "different(v)", "whether no two components are equal"),
    "sorted": (lambda v: vector(in_order(rows(v))), "sorted(v)", "v in rising order"),
    "unique": (lambda v: vector(dict.fromkeys(rows(v))), "unique(v)", "the different values, as they first appear"),
    "cumsum": (lambda v: vector(accumulate(rows(v))), "cumsum(v)", "running totals"),
    "join": (lambda *parts: bounded(array(*_flat(*parts))), "join(a, b, ...)", "numbers and vectors, end to end"),
    "repeat": (lambda a, n: array(*[a] * length_of(n)), "repeat(a, n)", "n copies of a number, a text or a row"),
    "sequence": (lambda n: vector(map(Q, range(1, length_of(n) + 1))), "sequence(n)", "1, 2, ..., n"),
    "where": (arrays.where, "where(conditions, a, b)", "a where each holds, else b; only that one is worked out"),
    "is_missing": (exact.is_missing, "is_missing(v)", "whether each value is `missing`"),
    "transpose": (lambda M: arrays.matrix(M).T, "transpose(M)", "a matrix with its rows as columns"),
    "row_sums": (arrays.row_sums, "row_sums(M)", "the total of each row"),
    "column_sums": (lambda M: arrays.row_sums(arrays.matrix(M).T), "column_sums(M)", "the total of each column"),
    "column": (arrays.column, "column(v)", "v as a matrix of one column, to give each row its own number"),
    "diagonal": (arrays.diagonal, "diagonal(v)", "the matrix with v on its diagonal, or a matrix's diagonal"),
    "one_of": (lambda *kinds: taking(_flat(*kinds)), "one_of(a, b, ...)", "the split that sends these categories left"),
    "missing_left": (
        lambda t: Rule(as_number(t), missing_left=True),
        "missing_left(t)",
        "the split at threshold t that sends missing values left",
    ),
    "missing_right": (lambda t: Rule(as_number(t)), "missing_right(t)", "the same, sending them right"),
    "branch": (_branch, "branch(feature, t, left, right)", "a tree; features count from 1, and a leaf is a number"),
}
# These work on each component by itself, so that `where` can apply them to only some rows.
ROW_BY_ROW = {"abs", "sign", "sqrt", "exp", "log", "log2", "log10", "cosh", "sinh", "tanh", "floor", "ceil", "round"}
ROW_BY_ROW |= {"where", "is_missing"}
