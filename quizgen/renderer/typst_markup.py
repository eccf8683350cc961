"""Our HTML and MathML as Typst markup. Every character of text is quoted, so no text can run as Typst code."""

import re
from functools import lru_cache
from html.entities import html5
from xml.etree.ElementTree import Element, fromstring

from quizgen.steps.notation import BREAK

from .markup import mathml, signs_in, standalone_pieces, to_html
from .shapes import once_for_each_shape

_WRAPPERS = {
    "strong": "strong",
    "em": "emph",
    "blockquote": "quote",
    **dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6"), "strong"),
}
_SCRIPTS = {"msub": "b", "msup": "t", "msubsup": "bt", "munder": "b", "mover": "t", "munderover": "bt"}
_ACCENTS = {
    "¯": "overline",
    "‾": "overline",
    "\u0304": "overline",
    "\u0305": "overline",
    "^": "hat",
    "ˆ": "hat",
    "\u0302": "hat",
    "~": "tilde",
    "˜": "tilde",
    "\u0303": "tilde",
    "˙": "dot",
    "→": "arrow",
    "\u20d7": "arrow",
}
_LINE_SIGNS, _SMALLEST = 68, 55
INVISIBLE = "\u2061\u2062\u2063\ufe00"


def quoted(text: str) -> str:
    """A Typst string."""
    return '"' + re.sub(r"[\0-\x1f]", " ", str(text)).replace("\\", "\\\\").replace('"', '\\"') + '"'


@lru_cache(maxsize=32)
def embedded(content: bytes) -> str:
    """A file's bytes. Typst reads no file of the user's, and parses a long list far faster as JSON than as code."""
    return f'bytes(json(bytes("{list(content)}")))'


def _tree(markup: str) -> Element:
    named = re.sub(r"&(?!(?:amp|lt|gt|quot);)(\w+;)", lambda match: html5.get(match[1], ""), markup)
    return fromstring(f"<div>{named}</div>")


@lru_cache(maxsize=16384)
def prose(text: str, inline: bool = False) -> str:
    """Markdown with TeX."""
    return _from_html(str(to_html(text, inline, _whole_mathml)))


@once_for_each_shape
def _from_html(html: str) -> str:
    return _children(_tree(html))


@once_for_each_shape
def _whole_mathml(tex: str, display: bool) -> str:
    return mathml(tex.replace(BREAK, ""), display)


@once_for_each_shape
def formula(tex: str) -> str:
    """The inside of a Typst formula, which Typst wraps by itself."""
    return _math(formula_tree(tex))


def fitting(tex: str) -> int:
    """The percentage of the usual size at which a formula's longest fraction, which cannot wrap, fits the page."""
    fractions = [piece for piece in standalone_pieces(tex) if r"\frac" in piece] if len(tex) > _LINE_SIGNS else []
    longest = max((signs_in(line) for piece in fractions for line in piece.split("}{")), default=1)
    return max(_SMALLEST, min(100, 100 * _LINE_SIGNS // max(1, longest)))


def formula_tree(tex: str) -> Element:
    return _tree(_whole_mathml(tex, False))[0]


def _children(element: Element) -> str:
    texts = [element.text, *(child.tail for child in element)]
    first, *rest = (f"#{quoted(text)};" if text and (text.strip("\n") or element.tag == "p") else "" for text in texts)
    return first + "".join(_html(child) + tail for child, tail in zip(element, rest))


def _html(element: Element) -> str:
    match element.tag:
        case "math":
            return (
                f"$ {_math(element)} $"
                if element.get("display") == "block"
                else f"#box(${_math(element)}$);"
                if len(element) < 14
                else f"${_math(element)}$"
            )
        case "p":
            return f"{_children(element)}#parbreak();"
        case "br":
            return "#linebreak();"
        case "code":
            return f"#raw({quoted(element.text or '')});"
        case "ul" | "ol":
            items = ", ".join(f"[{_children(item)}]" for item in element)
            return f"#{'list' if element.tag == 'ul' else 'enum'}({items});"
        case "table":
            cells = [f"[{_children(cell)}]" for row in element.iter("tr") for cell in row]
            return f"#data({len(next(element.iter('tr')))}, {', '.join(cells)});"
    wrapper = _WRAPPERS.get(element.tag)
    return f"#{wrapper}[{_children(element)}];" if wrapper else _children(element)


def _math(element: Element) -> str:
    tag, text = element.tag, (element.text or "").strip(INVISIBLE)
    if tag == "mn" and re.fullmatch(r"[0-9.]+", text):
        return text
    if tag in ("mi", "mo", "mn", "mtext"):
        if tag == "mtext" or len(text) > 1:
            return quoted(text) if tag == "mtext" else f"op({quoted(text)})"
        sign = text if text.isalnum() or not text else f"\\u{{{ord(text):x}}}"
        if text in ("|", "‖") and (side := {"prefix": "opening", "postfix": "closing"}.get(element.get("form", ""))):
            return f'class("{side}", {sign})'
        return f"upright({sign})" if element.get("mathvariant") == "normal" and sign else sign
    parts = [
        _math(child) or '""' if tag in _SCRIPTS or tag in ("mfrac", "mroot") else _math(child) for child in element
    ]
    joined = " ".join(filter(None, parts))
    if tag == "mfrac":
        fraction = f"frac({parts[0]}, {parts[1]})"
        return f"inline({fraction})" if element.get("displaystyle") == "false" else fraction
    if tag == "mover" and element[1].text in _ACCENTS:
        return f"{_ACCENTS[element[1].text or '']}({parts[0]})"
    if tag in _SCRIPTS:
        base = f"scripts({parts[0]})" if tag.startswith("msu") and element[0].tag == "mo" else parts[0]
        return f"attach({base}, {', '.join(f'{side}: {part}' for side, part in zip(_SCRIPTS[tag], parts[1:]))})"
    if tag == "mtable":
        cells = "; ".join(", ".join(_math(cell) or quoted("") for cell in row) for row in element)
        return f"mat(delim: #none, column-gap: #0.9em, {cells})"
    if tag == "mroot":
        return f"root({parts[1]}, {parts[0]})"
    if tag == "mspace":
        return "thin" if element.get("width", "0")[0] != "-" and element.get("width") else ""
    fenced = (
        tag == "mrow"
        and len(element) > 2
        and element[0].tag == "mo"
        and element[0].get("stretchy") != "false"
        and element[0].text in tuple("([{|")
    )
    return f"sqrt({joined})" if tag == "msqrt" and joined else f"lr({joined})" if fenced else joined
