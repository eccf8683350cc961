"""A formula as text with sub- and superscripts, for places where nothing typesets it."""

import re
import unicodedata
from html import escape
from xml.etree.ElementTree import Element

from .shapes import once_for_each_shape
from .typst_markup import INVISIBLE, formula_tree

_SPACED = frozenset("=≈≠<>≤≥+−±×·⋅→∈")
_SCRIPTS = {
    "msub": ["sub"],
    "munder": ["sub"],
    "msup": ["sup"],
    "msubsup": ["sub", "sup"],
    "munderover": ["sub", "sup"],
}
_ACCENTS = {"¯": "\u0304", "‾": "\u0304", "^": "\u0302", "ˆ": "\u0302", "~": "\u0303", "˜": "\u0303"}


@once_for_each_shape
def plain_math(tex: str, display: bool = False) -> str:
    return " ".join(_text(formula_tree(tex)).split())


def _operand(text: str) -> str:
    """In brackets, unless it is one number or symbol."""
    bare = re.sub(r"<su[bp]>.*?</su[bp]>", "", text := text.strip())
    return text if re.fullmatch(r"−?(?:[\d.]+|\w)|\([^()]*\)", bare) else f"({text})"


def _row(element: Element) -> str:
    written, after_operand = "", False
    for at, child in enumerate(element):
        text, sign = _text(child), child.text if child.tag == "mo" else None
        if sign in _SPACED and (after_operand or sign not in ("+", "−", "±")):
            text = f" {text} "
        elif sign == ",":
            text = ", "
        elif child.tag == "mfrac":
            # Beside a factor, 1/2 x could be 1/(2x).
            before, after = ({own.text for own in some} for some in (element[at - 1 : at], element[at + 1 : at + 2]))
            text = text if before <= _SPACED | {"(", ","} and after <= _SPACED | {")", ","} else f"({text})"
        written += text
        after_operand = (sign is None and child.tag != "mspace") or sign in (")", "]", "|")
    return written


def _text(element: Element) -> str:
    tag, text = element.tag, (element.text or "").strip(INVISIBLE)
    if tag in ("mi", "mo", "mn", "mtext"):
        is_function = tag != "mn" and len(text) > 1 and text.isalpha()
        return escape(f" {text} " if is_function else unicodedata.normalize("NFKC", text), quote=False)
    if tag == "mspace":
        return " "
    if tag in _SCRIPTS:
        base, *scripts = (_text(child).strip() for child in element)
        base = f"({base})" if element[0].tag == "mfrac" else base
        return base + "".join(f"<{name}>{script}</{name}>" for name, script in zip(_SCRIPTS[tag], scripts))
    if tag == "mfrac":
        return "/".join(_operand(_text(child)) for child in element)
    if tag == "mover":
        return _text(element[0]) + _ACCENTS.get(element[1].text or "", _text(element[1]))
    if tag == "mroot":
        return f"<sup>{_text(element[1])}</sup>√{_operand(_text(element[0]))}"
    if tag in ("mtable", "mtr"):
        return ("; " if tag == "mtable" else " ").join(map(_text, element))
    return f"√{_operand(_row(element))}" if tag == "msqrt" else _row(element)
