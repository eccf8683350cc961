"""Markdown that reads the same on GitHub and in pandoc, and whose TeX compiles in plain LaTeX."""

import base64
import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache

from quizgen.authoring.text import MATH
from quizgen.files.images import Image
from quizgen.steps.notation import BREAK, literal_markdown

from .markup import signs_in, standalone_pieces
from .shapes import once_for_each_shape

_NAMED_SIGNS = (
    "αalpha βbeta γgamma δdelta εvarepsilon ϵepsilon ζzeta ηeta θtheta ιiota κkappa λlambda μmu νnu ξxi πpi ρrho "
    "σsigma τtau υupsilon φvarphi χchi ψpsi ωomega ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΦPhi ΨPsi ΩOmega "
    "≈approx ≤le ≥ge ≠ne →to ←gets ∞infty ∈in ∑sum ∂partial ℓell ✓checkmark ⋅cdot √surd"
)
# LaTeX's usual engine stops at these, in a formula or outside one.
_COMMANDS = {own[0]: f"\\{own[1:]}" for own in _NAMED_SIGNS.split()}
_COMMANDS |= {digit: f"{{}}_{at}" for at, digit in enumerate("₀₁₂₃₄₅₆₇₈₉")}
# A sign that stands alone, and so is no part of a Greek word.
_LONE_SIGNS = re.compile(rf"(?<![\u0370-\u03ff])[{''.join(_COMMANDS)}](?:[₀-₉]*)(?![\u0370-\u03ff])")
_SUBSCRIPTED = re.compile(r"(?<![\w\\])([A-Za-z])([₀-₉]+)(?!\w)")
_SAFE_TEX = {
    BREAK: "",
    r"\,": r"\ ",
    r"\;": r"\ ",
    r"\:": r"\ ",
    r"\!": "",
    r"\{": r"\lbrace ",
    r"\}": r"\rbrace ",
    r"\|": r"\Vert ",
    r"\operatorname": r"\mathrm",
    r"\lt": " < ",
    r"\gt": " > ",
    "\\\\": "\\\\",
    "<": " < ",
    ">": " > ",
    "|": r"\vert ",
    "*": r"\ast ",
    "\n": " ",
    "−": "-",
    "×": r"\times ",
    "·": r"\cdot ",
    **{sign: f"{command.replace('_', ' _ ')} " for sign, command in _COMMANDS.items()},
}
_TEX_TRAPS = re.compile(
    "|".join(re.escape(own) + "(?![a-zA-Z])" * (own[0] == "\\" and own[-1].isalpha()) for own in _SAFE_TEX)
    + r"|(?<=[})\]])_"
)
_LONGEST_LINE = 58  # signs of a formula
_PICTURE = re.compile(r"\]\((data:image/[\w+]+;base64,([\w+/=]+))\)")


@once_for_each_shape
def markdown_tex(tex: str) -> str:
    """TeX that survives GitHub, which applies Markdown's escapes and emphasis before it looks for math."""
    safe = _TEX_TRAPS.sub(lambda match: _SAFE_TEX.get(match[0], " _ "), tex)
    return re.sub(" +", " ", safe).strip().removesuffix("\\").strip()


def markdown_equation(tex: str) -> str:
    """Nothing wraps a displayed formula, so one that would run off the paper is set in a paragraph."""
    if signs_in(tex) <= _LONGEST_LINE:
        return f"$${markdown_tex(tex)}$$"
    # LaTeX breaks at an operator by itself, but not at a comma, so a long list becomes several formulas.
    sides = [side if signs_in(side) > _LONGEST_LINE // 2 else side.replace(BREAK, "") for side in tex.split("=")]
    pieces = standalone_pieces(re.sub(f"(?<!,)(?<!, ){re.escape(BREAK)}", "", "=".join(sides)))
    return " ".join("$" + markdown_tex(r"\displaystyle " + piece.removeprefix(r"\,")) + "$" for piece in pieces)


def _signs_as_tex(prose: str) -> str:
    def formula(sign: re.Match[str]) -> str:
        # pandoc does not end a formula just before a digit.
        return f"${markdown_tex(sign[0])}${' ' * prose[sign.end() : sign.end() + 1].isdigit()}"

    if prose.isascii():
        return prose
    prose = _SUBSCRIPTED.sub(lambda found: f"${found[1]}_{{{unicodedata.normalize('NFKC', found[2])}}}$", prose)
    return unicodedata.normalize("NFC", _LONE_SIGNS.sub(formula, prose)).replace("−", "-")


@lru_cache(maxsize=8192)
def to_markdown(text: str, inline: bool = False) -> str:
    return _converted(text, inline)


@once_for_each_shape
def _converted(text: str, inline: bool) -> str:
    pieces = MATH.split(text)
    written = []
    for prose, shown, within in zip(pieces[::3], [*pieces[1::3], ""], [*pieces[2::3], ""]):
        written.append(_signs_as_tex(re.sub(r"(?<!\\)([$<]|!(?=\[))", r"\\\1", prose)))
        if shown or within:
            tex = markdown_tex(shown or within)
            written.append(f"\n\n$${tex}$$\n\n" if shown and not inline else f"${tex}$")
    return " ".join("".join(written).split()) if inline else "".join(written)


def plain_words(text: str) -> str:
    """An author's title or caption: it holds no markup, but may hold a sign such as λ."""
    return _signs_as_tex(literal_markdown(text))


def with_pictures_as(page: str, target: Callable[[Image], str]) -> str:
    """A page in which each embedded picture's address, with its brackets, is what `target` gives."""
    return _PICTURE.sub(lambda found: "]" + target(Image(base64.b64decode(found[2]))), page)


def with_pictures_last(page: str) -> str:
    """The pictures' data goes to the end, out of the way of anyone who edits the text."""
    numbers: dict[str, int] = {}
    page = _PICTURE.sub(lambda found: f"][figure-{numbers.setdefault(found[1], len(numbers) + 1)}]", page)
    return page + "".join(f"\n[figure-{number}]: {uri}\n" for uri, number in numbers.items())
