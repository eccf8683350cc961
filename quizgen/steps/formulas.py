"""A formula in the course's notation, and the lines that derive a loss's gradient or Hessian."""

from collections.abc import Mapping

from quizgen.algebra.derivatives import derivative, inner_function
from quizgen.algebra.printing import as_tex, as_text
from quizgen.algebra.terms import Term
from quizgen.boosting.exact import Q

from .notation import decimal, exact, is_short, subscripted

_INNER = "<inner>"


def _number(value: Q, tex: bool) -> str:
    return exact(value, tex) if is_short(value) or 10**15 % value.denominator == 0 else decimal(value, 8)


def formula_text(term: Term) -> str:
    return as_text(term, lambda leaf: leaf if isinstance(leaf, str) else _number(leaf, tex=False))


def formula_tex(term: Term, symbols: Mapping[str, str], vectors: frozenset[str] = frozenset()) -> str:
    def leaf(own: Q | str) -> str:
        return symbols[own] if isinstance(own, str) else _number(own, tex=True)

    return as_tex(term, leaf, lambda own: subscripted(leaf(own), "i") if own in vectors else leaf(own))


def derivation(loss: Term, score: str, symbols: Mapping[str, str], order: int) -> list[tuple[str, str]]:
    """Lines for the first derivative, or the first two: each is a sentence, which may be empty, and an equation."""
    u = next(letter for letter in ("u", "z", "s", "u'") if letter not in symbols.values())
    symbols, F = {**symbols, _INNER: u}, symbols[score]

    def tex(term: Term) -> str:
        return formula_tex(term, symbols)

    def partial(top: str, bottom: str) -> str:
        return rf"\frac{{\partial {top}}}{{\partial {bottom}}}"

    slope, by_score = derivative(loss, score), partial(r"\ell", F)
    if split := inner_function(loss, score, _INNER):
        outer, inner = split
        by_inner, of_inner = derivative(outer, _INNER), derivative(inner, score)
        chain = partial(r"\ell", u), partial(u, F)
        lines = [
            (rf"Write ${u} = {tex(inner)}$, so that $\ell = {tex(outer)}$.", f"{chain[0]} = {tex(by_inner)}"),
            ("", f"{chain[1]} = {tex(of_inner)}"),
            ("The chain rule multiplies them.", f"{by_score} = {tex(slope)}"),
        ]
    else:
        lines = [(rf"Differentiate $\ell = {tex(loss)}$ with respect to ${F}$.", f"{by_score} = {tex(slope)}")]
    second = rf"\frac{{\partial^2 \ell}}{{\partial {{{F}}}^2}} = {tex(derivative(slope, score))}"
    return [*lines, ("Differentiate the gradient once more.", second)] if order == 2 else lines
