"""Markdown with $TeX$, converted for each destination. What is the same for every student is converted once."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from itertools import accumulate
from typing import Any

from markupsafe import Markup, escape
from math_core import LatexError, LatexToMathML

from quizgen import limits
from quizgen.authoring.text import MATH
from quizgen.errors import InputError, excerpt
from quizgen.steps.notation import BREAK

from .shapes import once_for_each_shape

_GROUPS = (("{", "}"), (r"\left", r"\right"), (r"\begin", r"\end"))
_HOLE = "\ue000"  # stands for a formula while the Markdown around it is converted
_CONVERTER = LatexToMathML(fancy_error=False)
_UPRIGHT = re.compile(r"<mi>(?![A-Za-zα-μξ-ωϑϕϵ]</mi>)")  # ν too, since slanted it is a v in many text fonts
_PHONE_SIGNS = 30
_ZEROS = bytes.maketrans(b"123456789", b"0" * 9)
_NO_WIDTH = re.compile(r"\\[a-zA-Z]+|[\s{}_^]+")
_MARKDOWN_SIGNS = re.compile(r"[\\`*_\[\]<>&|\n]|^\s|^[-+#=~]|^\d+[.)]")


@cache
def _parser() -> Any:
    from markdown_it import MarkdownIt

    # No raw HTML and no images: a page runs nothing of the author's and fetches nothing.
    return MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")


@lru_cache(maxsize=8192)
def _prose(outline: str, inline: bool) -> list[str]:
    """The HTML between the formulas."""
    if inline and not _MARKDOWN_SIGNS.search(outline):
        return str(escape(outline)).split(_HOLE)
    converted = _parser().renderInline(outline) if inline else _parser().render(outline)
    if converted.count(_HOLE) != outline.count(_HOLE) or re.search(f"<[^<>]*{_HOLE}", converted):
        raise InputError(f"a formula sits inside a link's address in '{excerpt(outline)}'", "Move it out.")
    return converted.split(_HOLE)


def _is_too_deep(tex: str) -> bool:
    """The converter recurses without a limit of its own, and would crash the process."""
    marks = re.findall(r"\\(?:left|right|begin|end)(?![a-z])|\\.|[{}]", tex)
    depths = accumulate((mark in ("{", r"\left", r"\begin")) - (mark in ("}", r"\right", r"\end")) for mark in marks)
    chain = rf"(?:\\[a-zA-Z]+\b[\s_^]*){{{limits.FORMULA_DEPTH}}}"
    return max(depths, default=0) > limits.FORMULA_DEPTH or bool(re.search(chain, tex))


def mathml(tex: str, display: bool = False) -> str:
    if len(tex) > 200 and _is_too_deep(tex):
        raise InputError(f"a formula is nested over {limits.FORMULA_DEPTH} levels deep", "Simplify it.")
    try:
        return _CONVERTER.convert_with_local_state(tex, displaystyle=display)
    except LatexError as error:
        cause = re.sub(r"^\d+: ", "", str(error)).rstrip(".")
        raise InputError(
            f"cannot typeset ${excerpt(tex)}$: {cause}", r"Correct the TeX, or write \$ for a dollar sign."
        ) from None


@once_for_each_shape
def wrapping_mathml(tex: str, display: bool = False, style: str = "") -> str:
    """Browsers do not wrap MathML, so a long formula becomes several with a chance to break between them."""
    pieces = [tex.replace(BREAK, "")] if display or BREAK not in tex else standalone_pieces(tex)
    # The style sheet slants letters in the text's own font, and so must be told which names stay upright.
    return _UPRIGHT.sub('<mi mathvariant="normal">', "<wbr/>".join(mathml(style + own, display) for own in pieces))


def standalone_pieces(tex: str) -> list[str]:
    """A formula, cut at each of its breaks that is not inside a group."""
    pieces: list[str] = []
    pending = ""
    for piece in tex.split(BREAK):
        pending += piece
        if all(pending.count(opening) == pending.count(closing) for opening, closing in _GROUPS):
            # An empty group keeps the spacing of an operator that starts a piece.
            lead = "" if not pieces else "{}" if pending.startswith(("=", "+", r"\approx")) else r"\,"
            pieces.append(lead + pending)
            pending = ""
    return [*pieces, pending] if pending else pieces


def signs_in(tex: str) -> int:
    """About how wide a formula is."""
    return len(_NO_WIDTH.sub("", tex))


def is_wide(tex: str) -> bool:
    """Whether a piece that cannot wrap, such as a long fraction, may need to scroll on a phone."""
    return _is_wide(tex.encode(errors="replace").translate(_ZEROS))


@lru_cache(maxsize=16384)  # by the formula with 0 for every digit, since all digits are as wide
def _is_wide(tex: bytes) -> bool:
    return any(len(own) > _PHONE_SIGNS and signs_in(own) > _PHONE_SIGNS for own in standalone_pieces(tex.decode()))


@once_for_each_shape
def delimited_tex(tex: str, display: bool = False) -> str:
    """For platforms that typeset with MathJax, which does not wrap a formula either."""
    if display:
        return str(escape(rf"\[{tex}\]")).replace(BREAK, "")
    return " ".join(str(escape(rf"\({piece}\)")) for piece in standalone_pieces(tex))


@lru_cache(maxsize=16384)
def to_html(text: str, inline: bool = False, math: Callable[[str, bool], str] = wrapping_mathml) -> Markup:
    # Among paragraphs, a number may start an item of a list, so only the formulas there go by their shapes.
    return Markup((_by_shape if inline else _converted)(text, inline, math))


def _converted(text: str, inline: bool, math: Callable[[str, bool], str]) -> str:
    pieces = MATH.split(text)
    first, *rest = _prose(_HOLE.join(pieces[::3]), inline)
    formulas = [math(shown or within, bool(shown)) for shown, within in zip(pieces[1::3], pieces[2::3])]
    if math is wrapping_mathml:
        page = first + "".join(map(_with_punctuation, formulas, rest))
        return page.replace("(<math>", "<math><mtext>(</mtext>")
    return first + "".join([formula + prose for formula, prose in zip(formulas, rest)])


_by_shape = once_for_each_shape(_converted)


def _with_punctuation(formula: str, prose: str) -> str:
    """A browser would wrap between a formula and its full stop or bracket, so that goes inside."""
    if (rest := prose.lstrip(".,;:?)")) != prose and not formula.startswith("<math display"):
        return f"{formula.removesuffix('</math>')}<mtext>{prose.removesuffix(rest)}</mtext></math>{rest}"
    return formula + prose
