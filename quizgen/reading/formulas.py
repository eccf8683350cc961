"""A typed formula, in plain or TeX-like spelling, as a tree. Its length and depth are bounded, and it is never run.

templates/scripts/formula.js does the same in the browser; tests/typed_formulas.tsv holds both to the same cases.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache, reduce
from itertools import product
from typing import Any

from quizgen import limits
from quizgen.algebra.terms import COMPARISONS, COUNT, PI, Term, names_in, op, substitute, walk
from quizgen.boosting.exact import ONE, from_text

from .arithmetic import Unreadable
from .chains import split
from .formula_words import DEFINING, FUNCTION, NAME, NUMBER, Token, Vocabulary, plain_spelling, tokens_of
from .spelling import ERROR_CELL

_BRACKETS = "its brackets do not match"
_ARGUMENTS = {"log": (1, 2), "min": range(2, 9), "max": range(2, 9), "where": (3,), "clip": (3,), "pow": (2,)}
_REWRITTEN: dict[str, Any] = {
    "log": lambda x, *base: op("log", x, *base) if base and base != (op("exp", 1),) else op("ln", x),
    "clip": lambda x, low, high: op("max", low, op("min", high, x)),
    "pow": lambda x, n: op("^", x, n),
    "sech": lambda x: op("/", 1, op("cosh", x)),
    "relu": lambda x: op("max", 0, x),
    "logit": lambda p: op("ln", op("/", p, op("-", 1, p))),
    "artanh": lambda x: op("/", op("ln", op("/", op("+", 1, x), op("-", 1, x))), 2),
    "indicator": lambda test: test,
}
_END = Token("", "", True)


@lru_cache(maxsize=4096)
def read_formula(text: str, vocabulary: Vocabulary) -> list[Term]:
    """Every honest reading, the likeliest first: 1/2y is y/2, or else 1/(2y). Raises Unreadable."""
    if len(text) > limits.ANSWER_LENGTH:
        raise Unreadable("it is too long")
    if ERROR_CELL.fullmatch(text):
        raise Unreadable("a spreadsheet has put an error in its place")
    main, *pieces = split(plain_spelling(text), DEFINING)
    own = {name.strip(): formula for name, _, formula in (piece.partition("=") for piece in pieces)}
    wider = vocabulary.defining(own)
    *earlier, last = _sides(main)
    terms = _readings(last, wider)
    # In "(y - F)^3 = -8", the number only shows the formula at work.
    if earlier and not names_in(terms[0]):
        with suppress(Unreadable):
            terms = [term for term in _readings(earlier[-1], wider) if names_in(term)] + terms
    if any(dict(wider.spellings)[name] not in names_in(terms[0]) for name in own):
        raise Unreadable("it gives more than one answer")
    # The student's own definitions may use the sheet's.
    for names in (dict(wider.definitions).items() - vocabulary.definitions, vocabulary.definitions):
        meanings = {name: _readings(formula, vocabulary)[0] for name, formula in names}
        terms = [substitute(term, meanings) for term in terms]
        if any(len(list(walk(term))) > 2 * limits.FORMULA_WORDS for term in terms):
            raise Unreadable("it is too long")
    return list(dict.fromkeys(terms))


def _readings(text: str, vocabulary: Vocabulary) -> list[Term]:
    tokens = tokens_of(text, vocabulary)
    return [_Parser(tokens, *ways).whole() for ways in product((False, True), repeat=2)]


def _sides(text: str) -> list[str]:
    """The links of a label or a chain of working. An equals sign inside brackets, or after "if", is a condition."""
    sides, start, depth = [], 0, 0
    for match in re.finditer(r"[()]|\b(?:if|for|when)\b|[<>!=]=|=", text):
        depth += (match[0] == "(") - (match[0] == ")")
        if match[0].isalpha() and not depth:
            break
        if match[0] == "=" and not depth:
            sides.append(text[start : match.start()])
            start = match.end()
    return [*sides, text[start:]]


class _Parser:
    """With `tight`, things side by side are multiplied before dividing. With `other_reach`, an exponent or an argument
    without brackets takes in all the letters beside it where usually it takes one, and the reverse."""

    def __init__(self, tokens: list[Token], tight: bool, other_reach: bool) -> None:
        self.tokens, self.tight, self.other_reach = tokens[::-1], tight, other_reach
        self.depth, self.in_bars = 0, False

    @property
    def next(self) -> Token:
        return self.tokens[-1] if self.tokens else _END

    def take(self, *kinds: str) -> str:
        return self.tokens.pop().kind if self.next.kind in kinds else ""

    @contextmanager
    def nested(self, in_bars: bool) -> Iterator[None]:
        outer, self.in_bars, self.depth = self.in_bars, in_bars, self.depth + 1
        if self.depth > limits.FORMULA_DEPTH:
            raise Unreadable("it is nested too deeply")
        yield
        self.in_bars, self.depth = outer, self.depth - 1

    def whole(self) -> Term:
        term = self.cases()
        if self.tokens:
            raise Unreadable(_BRACKETS if self.next.kind == ")" else "it is not one formula")
        return term

    def cases(self) -> Term:
        """a if test else b; or a if test, b otherwise."""
        first = self.condition()
        if [token.kind for token in self.tokens[-2:]] in (["if", ","], ["else", ","]):
            self.take(",")
        if not self.take("if"):
            self.take("else")
            return first
        test = self.condition()
        if not self.take(",") + self.take("else") or self.next.kind in ("", ")"):
            return op("where", test, first)
        with self.nested(self.in_bars):
            return op("where", test, first, self.cases())

    def condition(self) -> Term:
        term = self.comparison()
        while word := self.take("and", "or"):
            other = self.comparison()
            if not all(isinstance(own, tuple) and own.name in (*COMPARISONS, "min", "max") for own in (term, other)):
                raise Unreadable("it gives more than one answer")
            term = op("min" if word == "and" else "max", term, other)
        return term

    def comparison(self) -> Term:
        term, tests = self.sum(), []
        while sign := self.take(*COMPARISONS):
            tests.append(op(sign, term, term := self.sum()))
        return term if not tests else tests[0] if len(tests) == 1 else op("min", *tests)

    def sum(self) -> Term:
        term = self.signed(self.product)
        while sign := self.take("+", "-"):
            term = op(sign, term, self.signed(self.product))
        return term

    def signed(self, unsigned: Callable[[], Term]) -> Term:
        if not (sign := self.take("+", "-")):
            return unsigned()
        with self.nested(self.in_bars):
            return op("neg", self.signed(unsigned)) if sign == "-" else self.signed(unsigned)

    def starts_factor(self) -> bool:
        kind = self.next.kind
        return kind in (NAME, NUMBER, FUNCTION, "(", "e", "pi", "n", "frac") or (kind == "|" and not self.in_bars)

    def side_by_side(self, goes_on: Callable[[], bool]) -> Term:
        factors = [self.power()]
        while goes_on():
            factors.append(self.power())
        return reduce(lambda left, right: op("*", left, right), factors)

    def divisor(self) -> Term:
        return self.side_by_side(lambda: self.tight and self.starts_factor())

    def product(self, in_sum: bool = False) -> Term:
        term = self.power()
        while self.starts_factor() or self.next.kind in ("*", "/"):
            if in_sum and self.next.kind == "/" and not self.tight:  # Σg/Σh is a ratio of sums
                break
            sign = self.take("*", "/") or "*"
            term = op(sign, term, self.signed(self.divisor if sign == "/" else self.power))
        return term

    def unbracketed(self, usually_reaches: bool) -> Term:
        """An exponent or an argument."""
        reaches = self.next.kind in (NAME, NUMBER) and usually_reaches != self.other_reach
        with self.nested(self.in_bars):
            return self.side_by_side(lambda: reaches and self.next.kind == NAME and not self.next.spaced)

    def power(self) -> Term:
        if self.take("e"):
            return op("exp", self.signed(lambda: self.unbracketed(True)) if self.take("^") else ONE)
        base = self.atom()
        return op("^", base, self.signed(lambda: self.unbracketed(self.next.kind == NAME))) if self.take("^") else base

    def enclosed(self, closing: str) -> list[Term]:
        with self.nested(in_bars=closing == "|"):
            items = [self.cases()]
            while self.take(","):
                items.append(self.cases())
        if not self.take(closing):
            raise Unreadable(_BRACKETS)
        return items

    def single(self, closing: str) -> Term:
        first, *others = self.enclosed(closing)
        if others:
            raise Unreadable("it is not one formula")
        return first

    def atom(self) -> Term:
        token = self.next
        match self.take(NAME, NUMBER, FUNCTION, "(", "|", "e", "pi", "n", "frac"):
            case "(":
                return self.single(")")
            case "|":
                return op("abs", self.single("|"))
            case "frac":
                with self.nested(self.in_bars):
                    return op("/", self.atom(), self.atom())
            case "e" | "pi" | "n":
                return {"e": op("exp", 1), "pi": PI, "n": COUNT}[token.kind]
            case "":
                raise Unreadable("an operator or a bracket in it has nothing to act on")
        return (
            self.call(token.value)
            if token.kind == FUNCTION
            else from_text(token.value)
            if token.kind == NUMBER
            else token.value
        )

    def call(self, name: str) -> Term:
        with self.nested(self.in_bars):
            base = [self.atom()] if name == "log" and self.take("_") else []
            power = self.atom() if self.take("^") else None
            if name == "sum" and (self.next.kind != "(" or self.next.spaced or self.other_reach):
                args = [self.product(in_sum=True)]
            elif self.take("("):
                args = self.enclosed(")")
            elif base and not self.starts_factor():
                args, base = base, []  # in y/log2, the 2 is no base
            else:
                args = [self.unbracketed(name != "sqrt")]
        if len(args := [*args, *base]) not in _ARGUMENTS.get(name, (1,)):
            raise Unreadable(f"{name} has the wrong number of arguments")
        term = _REWRITTEN[name](*args) if name in _REWRITTEN else op(name, *args)
        return term if power is None else op("^", term, power)
