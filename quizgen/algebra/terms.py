"""The tree of a formula."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple, TypeAlias

from quizgen.boosting.exact import Q


class Op(NamedTuple):
    """An operator or a function, with its arguments. `log` takes its base second, and `where` may lack its last."""

    name: str
    args: tuple[Term, ...] = ()


Term: TypeAlias = Q | str | Op  # a number, a name, or an operation

COMPARISONS = ("<", "<=", ">", ">=", "=", "!=")  # each is 1 where it holds, and 0 elsewhere
SWITCHES = ("where", "abs", "sign", "min", "max", *COMPARISONS)  # those that give a formula branches
OVER_ROWS = ("sum", "mean", "count")
COUNT, PI = Op("count"), Op("pi")


def op(name: str, *args: Term | int) -> Op:
    return Op(name, tuple(Q(arg) if isinstance(arg, int) else arg for arg in args))


def walk(term: Term) -> Iterator[Term]:
    """The term and everything inside it, outermost first."""
    yield term
    for arg in term.args if isinstance(term, Op) else ():
        yield from walk(arg)


def names_in(term: Term) -> list[str]:
    return list(dict.fromkeys(own for own in walk(term) if isinstance(own, str)))


def uses(term: Term, operations: tuple[str, ...]) -> bool:
    return any(isinstance(own, Op) and own.name in operations for own in walk(term))


def rebuilt(term: Term, change: Callable[[Term], Term]) -> Term:
    """The same operation on changed arguments."""
    return Op(term.name, tuple(map(change, term.args))) if isinstance(term, Op) else term


def substitute(term: Term, replacements: Mapping[Any, Term]) -> Term:
    if term in replacements:
        return replacements[term]
    return rebuilt(term, lambda arg: substitute(arg, replacements))
