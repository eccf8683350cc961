"""Finding a calculation's formula, by following it on names in place of numbers."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextvars import copy_context
from typing import Any

from quizgen.boosting.approximate import FUNCTION_HOOK
from quizgen.boosting.exact import ONE, Q, rows, vector

from .evaluation import Values, evaluate
from .terms import COUNT, Op, Term, names_in, op, rebuilt, substitute
from .tidying import Product, added, multiplied, shortest, summands, tidy
from .traced import DECIDER, NoFormula, Traced, term_of

# A calculation over rows is followed on this many. Few formulas hold this prime, so it stands for n.
MANY_ROWS = 13
_Path = tuple[list[tuple[Op, bool]], Term]  # the comparisons that were made, and the result


def trace(calculate: Callable[[dict[str, Any]], Any], points: Sequence[Values], lengths: Mapping[str, int]) -> Term:
    """The formula, with a case for each branch that some point takes. `lengths` holds the names that are vectors.

    Raises NoFormula, or whatever the calculation raises.
    """
    paths = []
    for point in points:
        paths.append(follow(calculate, point, lengths))
        if not paths[-1][0]:
            break
    return shortest(_joined(paths, 0))


def follow(calculate: Callable[[dict[str, Any]], Any], point: Values, lengths: Mapping[str, int]) -> _Path:
    traced, numbers, tests = dict[str, Any](), dict[str, Q](), []
    for name, value in point.items():
        own = [f"{name}#{row}" for row in range(lengths[name])] if name in lengths else [name]
        traced[name] = vector(map(Traced, own)) if name in lengths else Traced(name)
        numbers.update(zip(own, rows(value) * len(own)))

    def decide(test: Op) -> bool:
        tests.append((test, holds := bool(outside.run(evaluate, test, numbers))))
        return holds

    outside, inside = copy_context(), copy_context()
    inside.run(DECIDER.set, decide)
    inside.run(FUNCTION_HOOK.set, _function)
    result = tidy(term_of(rows(inside.run(calculate, traced))[0]))
    return tests, _without_rows(_with_sums(result) if MANY_ROWS in lengths.values() else result)


def _function(name: str, value: Any) -> Traced:
    if name == "sigmoid":
        return 1 / (1 + _function("exp", -value))
    if base := name.partition("log")[2]:
        return Traced(op("log", term_of(value), int(base)))
    return Traced(op("ln" if name == "log" else name, term_of(value)))


def _joined(paths: list[_Path], depth: int) -> Term:
    """Paths that agree on their first comparisons make the same one next."""
    if len({result for _, result in paths}) == 1:
        return paths[0][1]
    sides = [[path for path in paths if path[0][depth][1] == holds] for holds in (True, False)]
    if not all(sides):
        return _joined(paths, depth + 1)
    test = _without_rows(paths[0][0][depth][0])
    return op("where", test, *(_joined(side, depth + 1) for side in sides))


def _without_rows(term: Term) -> Term:
    if len(_rows_in(term)) > 1:
        raise NoFormula
    return substitute(term, {name: name.partition("#")[0] for name in names_in(term)})


def _rows_in(term: Term) -> set[str]:
    return {name.partition("#")[2] for name in names_in(term)} - {""}


def _with_sums(term: Term) -> Term:
    """Terms that differ only in their row become one sum, and the number of rows becomes n."""
    alike: dict[Any, list[Product]] = defaultdict(list)
    for number, powers in summands(term):
        own = _with_count(number, {_inside_with_sums(base): power for base, power in powers.items()})
        whole = multiplied(own.powers)
        alike[own.number, _without_rows(whole) if len(_rows_in(whole)) == 1 else whole].append(own)
    products = []
    for (number, summand), members in alike.items():
        products += [Product(number, {op("sum", summand): ONE})] if len(members) == MANY_ROWS else members
    return added(products)


def _inside_with_sums(factor: Term) -> Term:
    return _with_sums(factor) if isinstance(factor, Op) and factor.name in ("+", "-") else rebuilt(factor, _with_sums)


def _with_count(number: Q, powers: dict[Term, Q]) -> Product:
    for part, step in ((number.numerator, 1), (number.denominator, -1)):
        while part % MANY_ROWS == 0:
            part, number = part // MANY_ROWS, number / Q(MANY_ROWS) ** step
            powers[COUNT] = powers.get(COUNT, Q(0)) + step
    return Product(number, powers)
