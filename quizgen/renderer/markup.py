"""Markdown with $TeX$, converted for each destination. What is the same for every student is converted once."""

import re
from collections.abc import Callable, Sequence
from functools import cache, lru_cache, partial
from itertools import accumulate
from typing import Any

from markupsafe import Markup, escape
from math_core import LatexError, LatexToMathML

from quizgen import limits
from quizgen.authoring.text import MATH
from quizgen.errors import InputError, excerpt
from quizgen.steps.notation import BREAK
from quizgen.steps.notation import literal_markdown as literal_markdown

_REMEMBERED = 32768  # pieces of text, most of which come up again in another student's pages
_GROUPS = (("{", "}"), (r"\left", r"\right"), (r"\begin", r"\end"))
_HOLE = "\ue000"  # stands for a formula while the Markdown around it is converted
_CONVERTER = LatexToMathML(fancy_error=False)
_UPRIGHT = re.compile(r"<mi>(?![A-Za-zα-μξ-ωϑϕϵ]</mi>)")  # ν too, since slanted it is a v in many text fonts
_PHONE_SIGNS = 30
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


def wrapping_mathml(tex: str, display: bool = False, style: str = "") -> str:
    """Browsers do not wrap MathML, so a long formula becomes several with a chance to break between them."""
    if display or BREAK not in tex:
        return _for_a_page(tex.replace(BREAK, ""), display, style)
    return "<wbr/>".join([_for_a_page(piece, False, style) for piece in standalone_pieces(tex)])


def formula_html(tex: str, style: str = "") -> Markup:
    return Markup(wrapping_mathml(tex, False, style))


@lru_cache(maxsize=_REMEMBERED)
def _for_a_page(tex: str, display: bool, style: str) -> str:
    """The style sheet slants letters in the text's own font, and so must be told which names stay upright."""
    return _UPRIGHT.sub('<mi mathvariant="normal">', mathml(style + tex, display))


@lru_cache(maxsize=_REMEMBERED)
def _standing_alone(tex: str, is_first: bool) -> str | None:
    """A piece of a formula as a formula of its own, unless it leaves a group open."""
    for opening, closing in _GROUPS:
        if tex.count(opening) != tex.count(closing):
            return None
    # An empty group keeps the spacing of an operator that starts a piece.
    return tex if is_first else ("{}" if tex.startswith(("=", "+", r"\approx")) else r"\,") + tex


@lru_cache(maxsize=1)  # a layout asks how wide an equation is, and then typesets it
def standalone_pieces(tex: str) -> Sequence[str]:
    """A formula, cut at each of its breaks that is not inside a group."""
    pieces: list[str] = []
    pending = ""
    for piece in tex.split(BREAK):
        pending += piece
        if (alone := _standing_alone(pending, not pieces)) is not None:
            pieces.append(alone)
            pending = ""
    return [*pieces, pending] if pending else pieces


@lru_cache(maxsize=_REMEMBERED)
def signs_in(tex: str) -> int:
    """About how wide a formula is."""
    return len(_NO_WIDTH.sub("", tex))


def is_wide(tex: str) -> bool:
    """Whether a piece that cannot wrap, such as a long fraction, may need to scroll on a phone."""
    pieces = standalone_pieces(tex) if len(tex) > _PHONE_SIGNS else ()
    return max([signs_in(piece) for piece in pieces if len(piece) > _PHONE_SIGNS], default=0) > _PHONE_SIGNS


def delimited_tex(tex: str, display: bool = False) -> str:
    """For platforms that typeset with MathJax, which does not wrap a formula either."""
    if display:
        return str(escape(rf"\[{tex}\]")).replace(BREAK, "")
    return " ".join(str(escape(rf"\({piece}\)")) for piece in standalone_pieces(tex))


@lru_cache(maxsize=_REMEMBERED)
def to_html(text: str, inline: bool = False, math: Callable[[str, bool], str] = wrapping_mathml) -> Markup:
    pieces = MATH.split(text)
    first, *rest = _prose(_HOLE.join(pieces[::3]), inline)
    formulas = [math(shown or within, bool(shown)) for shown, within in zip(pieces[1::3], pieces[2::3])]
    if math is wrapping_mathml:
        page = first + "".join(map(_with_punctuation, formulas, rest))
        return Markup(page.replace("(<math>", "<math><mtext>(</mtext>"))
    return Markup(first + "".join([formula + prose for formula, prose in zip(formulas, rest)]))


inline_html = partial(to_html, inline=True)


def _with_punctuation(formula: str, prose: str) -> str:
    """A browser would wrap between a formula and its full stop or bracket, so that goes inside."""
    if (rest := prose.lstrip(".,;:?)")) != prose and not formula.startswith("<math display"):
        return f"{formula.removesuffix('</math>')}<mtext>{prose.removesuffix(rest)}</mtext></math>{rest}"
    return formula + prose
