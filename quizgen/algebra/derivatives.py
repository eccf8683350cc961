"""Differentiating a formula by the rules that students learn, or with one of those rules broken as they break it."""

from functools import lru_cache

from quizgen.boosting.exact import ONE, ZERO

from .terms import COMPARISONS, Op, Term, names_in, op, substitute, walk
from .tidying import shortest

NO_CHAIN_RULE, POWER_KEPT, NO_POWER_FACTOR = "no-chain-rule", "power-kept", "no-power-factor"
NO_PRODUCT_RULE, BASE_IGNORED = "no-product-rule", "base-ignored"


@lru_cache(maxsize=1024)
def derivative(term: Term, name: str, slip: str = "") -> Term:
    return shortest(untidy_derivative(term, name, slip))


def untidy_derivative(term: Term, name: str, slip: str = "") -> Term:
    """This is the one for a student's formula, since tidying has no bound on its cost."""

    def d(own: Term) -> Term:
        return untidy_derivative(own, name, slip)

    def varies(own: Term) -> bool:
        return name in names_in(own)

    def chained(outer: Term, inner: Term) -> Term:
        return outer if slip == NO_CHAIN_RULE else op("*", outer, d(inner))

    def log_of(base: Term) -> Term:
        return ONE if slip == BASE_IGNORED else op("ln", base)

    if not varies(term):
        return ZERO
    match term:
        case Op("+" | "-" | "neg" | "sum" | "mean", args):
            return op(term.name, *map(d, args))
        case Op("*" | "/", (u, v)) if slip == NO_PRODUCT_RULE and varies(u) and varies(v):
            return op(term.name, d(u), d(v))
        case Op("*", (u, v)):
            return op("+", op("*", d(u), v), op("*", u, d(v)))
        case Op("/", (u, v)) if varies(u) and varies(v):
            return op("/", op("-", op("*", d(u), v), op("*", u, d(v))), op("^", v, 2))
        case Op("/", (u, v)):
            return op("/", d(u), v) if varies(u) else op("*", u, d(op("^", v, -1)))
        case Op("^", (u, n)) if not varies(n):
            lowered = op("^", u, n if slip == POWER_KEPT else op("-", n, 1))
            return chained(lowered if slip == NO_POWER_FACTOR else op("*", n, lowered), u)
        case Op("^", (base, u)):
            return (
                op("*", term, d(op("*", u, op("ln", base))))
                if varies(base)
                else chained(op("*", term, log_of(base)), u)
            )
        case Op("ln", (Op("cosh", (u,)),)):
            return chained(op("tanh", u), u)
        case Op("log", (u, base)):
            return d(op("/", op("ln", u), op("ln", base) if varies(base) else log_of(base)))
        case Op("where", (test, *cases)):
            return op("where", test, *map(d, cases))
        case Op("min" | "max", (u, *others)):
            v = op(term.name, *others) if len(others) > 1 else others[0]
            u, v = (u, v) if varies(u) else (v, u)
            return op("where", op("<" if term.name == "min" else ">", u, v), d(u), d(v))
        case Op(function, (u,)) if function != "sign":
            return chained(_outer(term, u), u)
        case Op(function, _):
            assert function in ("sign", *COMPARISONS)
            return ZERO
    return ONE


def _outer(term: Op, u: Term) -> Term:
    """The derivative of a function with respect to its own argument."""
    return {
        "exp": term,
        "ln": op("/", 1, u),
        "sqrt": op("/", 1, op("*", 2, term)),
        "abs": op("sign", u),
        "sigmoid": op("*", term, op("-", 1, term)),
        "tanh": op("-", 1, op("^", term, 2)),
        "cosh": op("sinh", u),
        "sinh": op("cosh", u),
    }[term.name]


def inner_function(term: Term, name: str, called: str) -> tuple[Term, Term] | None:
    """For the chain rule: the formula in terms of a new name, and the smallest sum or product that this stands for."""
    holders = [own for own in walk(term) if isinstance(own, Op) and own != term and len(names_in(own)) > 1]
    for inner in reversed(holders):
        if name in names_in(inner) and name not in names_in(outer := substitute(term, {inner: called})):
            return None if not names_in(derivative(outer, called)) else (outer, inner)
    return None
