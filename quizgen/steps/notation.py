"""How numbers and names are written: as TeX in a formula, and as plain text anywhere else."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

from quizgen.boosting.exact import MISSING, Missing, Numbers, Q, Vector, round_to, rows
from quizgen.boosting.rules import Rule

# A real TeX command, which marks where a long formula may wrap on a narrow page.
BREAK = r"\allowbreak "
SHORT_DECIMAL = 10**6  # no number with a larger denominator is written exactly in working
_SHORT_FRACTION = 1000
_WORDS = {bool, str, Missing}  # the types of value that are shown as words

_GREEK = re.compile(
    "alpha|beta|gamma|delta|epsilon|zeta|eta|theta|kappa|lambda|mu|nu|xi|pi|rho|sigma|tau|phi|chi|psi|omega"
    "|Gamma|Delta|Theta|Lambda|Pi|Sigma|Phi|Psi|Omega|ell"
)
_SPELT = {"lam": "lambda", "eps": "epsilon"}
# The course's name for a step's value, where a template uses the step inside another and so gives it none.
USUAL_NAMES = {
    "residuals": "r",
    "derivative": "g",
    "hessian": "h",
    **dict.fromkeys(("negative_gradient", "fitted_gradient"), "r_tilde"),
    **dict.fromkeys(("stump_output", "tree_output", "stump_classes"), "f"),
    **dict.fromkeys(("leaf_means", "leaf_values"), "v"),
}
_OPERATOR_BEFORE = re.compile(r"([-+−×·*/]|\\cdot|\\times|\\div|\\pm|\d)\s*$")


def decimal(value: Q, places: int, pad: bool = False) -> str:
    """Rounded half away from zero, with no -0, and no trailing zeros unless `pad`."""
    rounded = round_to(value, places)
    return _digits(rounded.numerator, rounded.denominator, places, pad)


@lru_cache(maxsize=16384)  # by a fraction's two parts, which hash several times faster than the fraction
def _digits(top: int, bottom: int, places: int, pad: bool) -> str:
    """Of a number that ends within so many places."""
    if bottom == 1 and not (pad and places):
        return str(top)
    whole, part = divmod(abs(top) * 10**places // bottom, 10**places)
    digits = f"{part:0{places}d}"
    return f"{'-' if top < 0 else ''}{whole}.{digits if pad else digits.rstrip('0')}"


def is_decimal(value: Q) -> bool:
    return SHORT_DECIMAL % value.denominator == 0


def is_short(value: Q) -> bool:
    """Whether a number is written exactly in working, as a short decimal or a simple fraction: 19/12, not 1871/300."""
    top, bottom = abs(value.numerator), value.denominator
    return is_decimal(value) or (bottom <= 12 and top < 1000) or max(top, bottom) < 100


def exact(value: Q, tex: bool = True) -> str:
    """A decimal where one ends, and a fraction otherwise."""
    top, bottom = value.numerator, value.denominator
    if bottom == 1:
        return str(top)
    if SHORT_DECIMAL % bottom == 0 or (bottom > _SHORT_FRACTION and 10**15 % bottom == 0):
        return _digits(top, bottom, 15, False)
    return rf"{'-' if top < 0 else ''}\frac{{{abs(top)}}}{{{bottom}}}" if tex else f"{top}/{bottom}"


def bracketed(number: str, role: str) -> str:
    """Brackets where a written number needs them: 5 - (-3), (-3)^2."""
    if role == "base" and "frac" in number:
        return rf"\left({number}\right)"
    return f"({number})" if role != "plain" and number[0] == "-" else number


def role_between(before: str, after: str) -> str:
    """Whether a number between two pieces of TeX is the "base" of a power, an "operand", or "plain"."""
    if after.lstrip().startswith("^"):
        return "base"
    return "operand" if _OPERATOR_BEFORE.search(before[-12:]) else "plain"


def listed(items: list[str], tex: bool = True) -> str:
    """Components as a vector. A long one may wrap after any comma."""
    if len(items) == 1:
        return items[0]
    if not tex:
        return f"({', '.join(items)})"
    short = ", ".join(items)
    return f"({short})" if len(short) < 32 else f"({f', {BREAK}'.join(items)})"


def arranged(items: list[str], shape: tuple[int, ...], tex: bool = True) -> str:
    """Components as a vector, or row by row as a matrix of some shape."""
    if len(shape) < 2:
        return listed(items, tex)
    lines = [items[start : start + shape[1]] for start in range(0, len(items), shape[1])]
    if not tex:
        return f"({', '.join('(' + ', '.join(line) + ')' for line in lines)})"
    return r"\begin{pmatrix} " + r" \\ ".join(map(" & ".join, lines)) + r" \end{pmatrix}"


def shape_of(value: Any) -> tuple[int, ...]:
    return value.shape if isinstance(value, Vector) else ()


@lru_cache(maxsize=65536)
def plain_number(value: Q, places: int) -> str:
    """For a spreadsheet cell: exact if it is a short decimal, and rounded otherwise."""
    return decimal(value, 6) if is_decimal(value) else decimal(value, places, pad=True)


def plain(value: Numbers, places: int) -> str:
    return arranged([plain_number(item, places) for item in rows(value)], shape_of(value), tex=False)


def equals(value: Numbers, places: int) -> str:
    """The end of an equation: "= 1.5", "= 17/6 ≈ 2.83" or "≈ 0.69"."""
    items, shape, scale = rows(value), shape_of(value), 10**places
    if not _WORDS.isdisjoint(map(type, items)):
        return "= " + arranged([given(item) for item in items], shape)
    if all(scale % item.denominator == 0 for item in items):
        return "= " + arranged([_digits(item.numerator, item.denominator, places, False) for item in items], shape)
    decimals = [decimal(item, places, scale % item.denominator != 0) for item in items]
    rounded = r"\approx " + arranged(decimals, shape)
    if all(map(is_short, items)):
        return f"= {arranged([exact(item) for item in items], shape)} {BREAK}{rounded}"
    return rounded


def given(value: Any, tex: bool = True, role: str = "plain", places: int = 4) -> str:
    """A value in a problem's text: exact, since students work from it, unless it came from a log or a root."""
    if isinstance(value, Vector):
        return arranged([given(item, tex, "plain", places) for item in rows(value)], value.shape, tex)
    if type(value) in _WORDS:
        text = "missing" if value is MISSING else ("yes" if value else "no") if isinstance(value, bool) else value
        return rf"\text{{{tex_text(text)}}}" if tex else text
    if value.denominator > 10**15:
        return (r"{\approx}" if tex else "≈") + decimal(value, places, pad=True)
    return bracketed(exact(value, tex), role)


def in_words(items: list[str]) -> str:
    """1, 2 and 4."""
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else "".join(items)


class RowName(NamedTuple):
    """What the lines of a problem's table are."""

    one: str = "Row"
    several: str = "Rows"

    @classmethod
    def of(cls, written: str | list[str]) -> "RowName":
        forms = [written, f"{written.strip()}s"] if isinstance(written, str) else written
        return cls(*(" ".join(form.split()) for form in forms))

    def noun(self, several: bool = False) -> str:
        """For the middle of a sentence, in Markdown."""
        return _noun(self[several])

    def numbers(self, chosen: Vector) -> str:
        """Those that a mask picks, as the table numbers them: "rows 1 and 3"."""
        numbers = [str(row) for row, taken in enumerate(chosen.tolist(), 1) if taken]
        noun = self.noun(several=len(numbers) > 1)
        return f"{noun} {in_words(numbers)}" if numbers else f"no {noun}"


@lru_cache(maxsize=64)
def _noun(name: str) -> str:
    return literal_markdown(name.lower())


def literal_markdown(text: str) -> str:
    """Users' text, with nothing in it left to act as markup."""
    return re.sub(r"[\\`*_\[\]<>&|$#!~^{}@]|:(?=\S)|(?<=www)\.", r"\\\g<0>", " ".join(str(text).split()))


def rule_words(rule: Rule, left: bool, name: str, compared: Callable[[Q], str], text: Callable[[str], str]) -> str:
    """One side of a split. `compared` words that side of a threshold, and `text` a category."""
    if rule.threshold is not None:
        return compared(rule.threshold) + (" (or missing)" if rule.missing_left == left else "")
    listed = [*map(text, rule.categories), *["missing"] * rule.missing_left]
    if len(listed) == 1:
        return f"{name} is {'' if left else 'not '}{listed[0]}"
    return f"{name} is {'' if left else 'not '}in {{{', '.join(listed)}}}"


def tex_text(text: str) -> str:
    """Users' words made safe inside \\text{}."""
    return re.sub(r"[^\w .,:;!?()/+'-]|_", " ", text)


@lru_cache(maxsize=1024)
def symbol(name: str) -> str:
    """TeX for a name: nu, F0 and r_new become ν, F₀ and r with the subscript "new", and r_tilde becomes r̃."""
    stem, digits, rest = re.fullmatch(r"(.+?)(\d*)(?:_(.*))?", name).groups()  # type: ignore[union-attr]
    stem = _SPELT.get(stem, stem)
    if len(stem) > 1 and not _GREEK.fullmatch(stem):
        return rf"\text{{{tex_text(name)}}}"
    letter = stem if len(stem) == 1 else f"\\{stem}"
    if rest == "tilde":
        letter, rest = rf"\tilde{{{letter}}}", ""
    below = [
        word if word.isdigit() or len(word) == 1 else rf"\text{{{tex_text(word)}}}" for word in (digits, rest) if word
    ]
    return f"{letter}_{{{','.join(below)}}}" if below else letter


@lru_cache(maxsize=1024)
def subscripted(tex: str, index: str | int) -> str:
    """The symbol of one component: r_i, or F with "new, i" below."""
    if match := re.fullmatch(r"([^_ ]+)_(?:\{(.*)\}|(\w))", tex):
        return f"{match[1]}_{{{match[2] or match[3]},{index}}}"
    return f"{{{tex}}}_{{{index}}}" if "_" in tex or " " in tex else f"{tex}_{{{index}}}"
