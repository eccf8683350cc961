"""The value of one typed number or simple calculation, at a bounded cost.

templates/scripts/reader.js does the same in the browser; tests/typed_answers.tsv holds both to the same cases.
"""

import re
from collections.abc import Sequence
from functools import cache

from quizgen import limits
from quizgen.boosting import approximate, exact
from quizgen.boosting.exact import Q, from_text

_LARGEST = 10**limits.ANSWER_DIGITS
_FUNCTIONS = {"ln": approximate.log, "log": approximate.log, "exp": approximate.exp, "sqrt": approximate.sqrt}
_DEEPEST = 20


class Unreadable(Exception):
    """Why a typed answer cannot be marked without a person. `rest` has the readings of a list's other numbers."""

    def __init__(self, cause: str = "", rest: Sequence[tuple[Q | None, ...]] = ()) -> None:
        super().__init__(cause)
        self.rest = list(rest)


def _number_pattern(point: str, group: str) -> str:
    # One number keeps to one separator, or 1.098 612 would be a million.
    grouped = "|".join(rf"[1-9]\d{{0,2}}(?:{mark}\d{{3}})+(?!\d)" for mark in (group, "'", " ", "_"))
    indian = rf"[1-9]\d?(?:{group}\d\d)+{group}\d{{3}}(?!\d)"
    decimals = r"(?:\d{3}[ _])+\d{1,3}(?![\d.,/])|\d+"
    return rf"(?:(?:{grouped}|{indian}|\d+)(?:{point}(?:{decimals})?)?|{point}(?:{decimals}))(?:e[-+]?\d+)?"


@cache
def _tokens(point: str) -> re.Pattern[str]:
    """For a decimal point or a decimal comma."""
    number = _number_pattern(*((r"\.", ",") if point == "." else (",", r"\.")))
    return re.compile(rf"\s*(?:(\d+) +(\d+)/(\d+)(?![\d.,^])|({number})|(ln|log|exp|sqrt|\S))")


def values(text: str, points: str = ".,") -> list[Q]:
    """Every honest value of normalised text, with each of `points` as the decimal mark: "1,234" is 1234 or 1.234."""
    if re.search(r"log *\(\d+,\d+\)", text):
        raise Unreadable("the comma in its log could mark decimals or a base")
    found, failure = [], None
    for point in points:
        try:
            found.append(_Parser(text, point).whole())
        except Unreadable as error:
            failure = failure or error
        except ZeroDivisionError:
            failure = Unreadable("it divides by zero")
        except ArithmeticError as error:
            failure = Unreadable(f"it has no value: {error}")
        if "," not in text and "." not in text:
            break
    if failure and not found:
        raise failure
    return list(dict.fromkeys(found))


def _small(value: Q) -> Q:
    if abs(value) >= _LARGEST or value.denominator >= _LARGEST**8:
        raise Unreadable("a number in it is too large")
    return value


class _Parser:
    def __init__(self, text: str, point: str) -> None:
        self.tokens: list[Q | str] = []
        self.depth = 0
        for whole, top, bottom, number, other in _tokens(point).findall(text):
            if number:
                digits, _, exponent = re.sub(rf"[^\de+{point}-]", "", number).replace(point, ".").partition("e")
                if abs(int(exponent or 0)) > limits.ANSWER_DIGITS:
                    raise Unreadable("a number in it is too large or too small")
                self.tokens.append(_small(from_text(digits) * Q(10) ** int(exponent or 0)))
            elif other:
                self.tokens.append(other)
            elif int(top) < int(bottom):
                self.tokens.append(_small(int(whole) + Q(int(top), int(bottom))))
            else:
                raise Unreadable("it holds two numbers where one is expected")
        self.tokens.reverse()

    def peek(self) -> str:
        """The next symbol, "#" for a number, and nothing at the end."""
        return "" if not self.tokens else self.tokens[-1] if isinstance(self.tokens[-1], str) else "#"

    def take(self, *symbols: str) -> str:
        return str(self.tokens.pop()) if self.peek() in symbols else ""

    def whole(self) -> Q:
        value = self.sum()
        if self.tokens:
            raise Unreadable("it is not a number or a simple calculation")
        return value

    def sum(self) -> Q:
        value = self.product()
        while sign := self.take("+", "-"):
            value = _small(value + self.product() if sign == "+" else value - self.product())
        return value

    def product(self) -> Q:
        value = self.signed()
        while (operator := self.take("*", "x", "/")) or self.peek() in ("(", "e", *_FUNCTIONS):
            value = _small(value / self.signed() if operator == "/" else value * self.signed())
        return value

    def signed(self) -> Q:
        self.depth += 1
        if self.depth > _DEEPEST:
            raise Unreadable("it is nested too deeply")
        sign = self.take("+", "-")
        value = self.signed() if sign else self.power()
        self.depth -= 1
        return -value if sign == "-" else value

    def power(self) -> Q:
        if self.take("e"):
            return _small(approximate.exp(self.signed() if self.take("^") else exact.ONE))
        base = self.atom()
        if not self.take("^"):
            return base
        exponent = self.signed()
        if abs(exponent) > limits.ANSWER_POWER:
            raise Unreadable("a power in it is too large")
        return _small(
            base**exponent.numerator if exponent.denominator == 1 else approximate.exp(approximate.log(base) * exponent)
        )

    def function(self, name: str) -> Q:
        base = self.atom() if name == "log" and self.take("_") else None
        if (opening := self.peek()) not in ("(", "#"):
            raise Unreadable(f"{name} has no number after it")
        value = _FUNCTIONS[name](self.atom())
        if opening == "#" and self.peek() == "(":
            raise Unreadable(f"it is not clear which number {name} applies to")
        return value if base is None else value / approximate.log(base)

    def atom(self) -> Q:
        if name := self.take(*_FUNCTIONS):
            return _small(self.function(name))
        if self.take("("):
            value = self.sum()
            if not self.take(")"):
                raise Unreadable("it is not a number or a simple calculation")
        elif self.tokens and isinstance(number := self.tokens[-1], Q):
            value = number
            self.tokens.pop()
        else:
            raise Unreadable("it is not a number or a simple calculation")
        return value / 100 if self.take("%") else value
