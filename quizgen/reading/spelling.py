"""Typed text brought to one spelling: Unicode, TeX and spreadsheet habits become plain ASCII arithmetic."""

import re
import unicodedata

ERROR_CELL = re.compile(r"(?i)#[\w/]+[!?]|#n/?[av]|err:\d+")  # what a spreadsheet shows for a formula that fails
# A pattern that is left as text is compiled on first use, which spares the commands that read no answers.
_SUPERSCRIPTS = "[⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺]+(?![⁰¹²³⁴⁵⁶⁷⁸⁹]*[⁄/][₀-₉])"
_FRACTIONS = "([0-9]*) ?([¼-¾⅐-⅞]|[⁰¹²³⁴⁵⁶⁷⁸⁹]+[⁄/][₀-₉]+)"
_SIGNS = {
    "-": "−‐‑‒–—―﹣➖",
    "*": "×·⋅∙∗✕",
    "/": "÷⁄∕",
    "=": "≈≃≅~≐→",
    "'": "’‘`ʼ٬",
    ".": "٫。",
    ",": "،、",
    ";": "؛",
    "%": "٪",
    "(": "[{⟨〈【",
    ")": "]}⟩〉】",
    "sqrt": "√",
    "": '$€£¥₹"“”\u200b\u200c\u200d\u200e\u200f\u2060\ufeff\u061c\r',
}
_TRANSLATION = str.maketrans({letter: plain for plain, letters in _SIGNS.items() for letter in letters})
_TEX = [
    (r"\\(?:begin|end)\{\w+\}|\\(?:left|right|displaystyle|allowbreak|boxed|text|mathrm|[()\[\]!])", ""),
    (r"\\\\|&", ";"),
    (r"\\[dt]?frac *(\d) *(\d)", r"\\frac{\1}{\2}"),
    (r"(?<![\d.])(\d+) *\\[dt]?frac\{(\d+)\}\{(\d+)\}", r"\1 \2/\3"),
    (r"\\(?:cdot|times)", "*"),
    (r"\\div", "/"),
    (r"\\(?:approx|simeq|sim)", "="),
    (r"\\[,;: ]", " "),
    (r"\{,\}", ","),
]
_BRACED = r"\{((?:[^{}]|\{[^{}]*\})*)\}"
_FRAC = rf"\\[dt]?frac *{_BRACED} *{_BRACED}"
_LOG_BASE = re.compile(r"log(?:_(\d+)|(\d+)(?=\(| +\d))")
_WORDS = (
    r"^(?:(?:the |my )?(?:final )?answer(?: is)?|it is|it's)\b:?|\b(?:about|approximately|approx|roughly)\b\.?"
    r"|\b(?:dollars?|euros?|pounds?|usd|eur|gbp|units?|rounds?|trees?|splits?|rows?|leaf|leaves)\.?$|^round\b(?= \d+$)"
    r"|\(?\b(?:to )?\d ?d\.?p\.?\)?$"
)
_MONTHS = (
    "jan|ene|gen|feb|fév|fev|mar|mär|mrz|apr|avr|abr|may|mai|mag|jun|jui|giu|jul|lug|aug|aoû|ago|sep"
    "|set|oct|okt|ott|out|nov|dec|déc|dez|dic"
)
_DAY = r"(?:0?[1-9]|[12]\d|3[01])"
_DATE = (
    rf"(?:(?:19|20)\d\d([-/.])\d\d?\1\d\d?|{_DAY}([-/.]){_DAY}\2(?:19|20)\d\d"
    rf"|{_DAY}([/.]){_DAY}\3\d\d)(?:[ t]\d\d?:\d\d.*)?"
    rf"|\d\d?[-/. ]+(?:{_MONTHS})[^\W\d]*\.?(?:[-/ ]\d+)?|(?:{_MONTHS})[^\W\d]*[-/. ]+\d+(?:,? \d+)?"
    r"|(?:\d+年)?\d+月\d+日"
)


def plain_characters(text: str) -> str:
    """Without raised, lowered or wide characters, and with Western digits."""
    if text.isascii():
        return text
    text = re.sub("(?i)(?<=log)[₀-₉]+", r"_(\g<0>)", text)
    text = re.sub(
        _FRACTIONS,
        lambda match: f"{match[1]} {match[2]}" if match[1] else f" ({match[2]})",
        re.sub(_SUPERSCRIPTS, r"^(\g<0>)", text),
    )
    return re.sub(r"(?![0-9])\d", lambda digit: str(int(digit[0])), unicodedata.normalize("NFKC", text))


def plain_signs(text: str) -> str:
    """With one sign for each operator and bracket, and without the apostrophe that guards a spreadsheet's cell."""
    return text.translate(_TRANSLATION).replace("**", "^").strip().removeprefix("'")


def normalise(text: str) -> str:
    text = re.sub(" {2,}", " ", plain_characters(text).lower())
    if "\\" in text or "{,}" in text:
        for pattern, replacement in _TEX:
            text = re.sub(pattern, replacement, text)
        for _ in range(3):
            text = re.sub(_FRAC, r"((\1)/(\2))", text)
        text = text.replace("\\", "")
    text = _LOG_BASE.sub(lambda base: f"log_({base[1] or base[2]})", plain_signs(text))
    return re.sub(r"(?<!\.)\.$|\.\.\.$", "", re.sub(_WORDS, "", text).strip()).strip()


def is_date(normalised: str) -> bool:
    """Whether this is what a spreadsheet makes of a fraction such as 1/2."""
    return bool(re.fullmatch(_DATE, normalised))
