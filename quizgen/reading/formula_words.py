"""The words of a typed formula: its numbers, names, functions and signs, in whatever spelling."""

import json
import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from quizgen import limits
from quizgen.errors import excerpt

from .arithmetic import Unreadable
from .spelling import plain_characters, plain_signs

NAME, NUMBER, FUNCTION = "name", "number", "function"

_GREEK = {
    letter: unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
    for letter in "αβγδεζηθκλμνξπρστφχψω"
}
_LETTERS = _GREEK | {letter.upper(): name.title() for letter, name in _GREEK.items()}
_LETTERS |= {"Σ": "sum ", "∑": "sum ", "≤": "<=", "⩽": "<=", "≥": ">=", "⩾": ">=", "≠": "!=", "∣": "|", "ȳ": "bar y"}
# Patterns that mean the same in Python and in JavaScript, applied in order.
REWRITES = [
    (
        r"\\(?:left|right)\.|\\(?:left|right|[bB]igg?[lr]?|displaystyle|limits|(?:begin|end)\{\w+\})(?![a-z])|\\[()[\]!]",
        " ",
    ),
    (r"\\(?:text|mathrm|mathbb|mathbf|operatorname) *\{([^{}]*)\}", r" \1 "),
    (r"\\[dt]?frac *(\w) *(\w)", r"\\frac{\1}{\2}"),
    (r"\\[dt]frac", r"\\frac"),
    (r"\\\\", ";"),
    (r"\\(?:[,;: ]|q?quad)", " "),
    (r"\\(?:cdot|times|ast)", "*"),
    (r"\\div", "/"),
    (r"\\[lr]?vert|\\mid", "|"),
    (r"\\(?:leq?(?![a-z]))", "<="),
    (r"\\(?:geq?(?![a-z]))", ">="),
    (r"\\(?:neq?(?![a-z]))|<>", "!="),
    (r"\\lt", "<"),
    (r"\\gt", ">"),
    (r"\\var(?=epsilon|phi)|\\|\b(?:np|numpy|math)\.", ""),
    (r"_\{ *(\w+) *\}", r"_\1"),
    (r"& *(?:if|for|when)?(?! *(?:otherwise|else))", " if "),
    (r"&", " "),
    (r"sum *(?:_(?:\{[^{}]*\}|\([^()]*\)|\w)(?:\^(?:\{\w\}|\(\w\)|\w))?)", "sum "),
    (r"((?:^|[^\w.])[1I])_(?=[{([])", r"\1"),
    (r"(\((?:[^()]|\([^()]*\))*\))[_^](?:\+|\{\+\})(?![\w.])", r" relu\1"),
    (r"log(?=\d)", "log_"),
]
FUNCTIONS = {
    **{name: name for name in "exp ln log sqrt abs sign tanh cosh sinh sech min max clip pow where sigmoid".split()},  # noqa: SIM905
    **dict.fromkeys(("sigma", "logistic", "expit"), "sigmoid"),
    **dict.fromkeys(("artanh", "atanh", "arctanh"), "artanh"),
    "logit": "logit",
    "relu": "relu",
    "sgn": "sign",
    "ifelse": "where",
    "minimum": "min",
    "maximum": "max",
    "i": "indicator",
}
OVER_ROWS = {"sum": "sum", "mean": "mean", "bar": "mean", "overline": "mean"}
KEYWORDS = {
    **{word: word for word in ("e", "pi", "frac", "if", "else", "and", "or")},
    **{"for": "if", "when": "if", "otherwise": "else"},
}
# What may follow a name and change nothing: the row, the round, and the features that a score is of.
DECORATION = r"(?:_(?:[imt]|\([imt](?: *[-,] *[i1])?\))|i(?![a-z])|\^\(\([imt]\)\))?(?:\(x(?:_?i)?\))?"
RESTATING = (
    r"∂|∇|partial|nabla|\bd *[a-z]*\)? *[/(]+ *d|\b(?:l|ell|loss) *['′]"
    r"|\b(?:diff|grad|\w*gradient|deriv\w*|hessian|arg *min)(?![a-z])"
)
# What comes before a definition, as in "r/(1 + r^2), where r = y - F".
DEFINING = r"(?:[,;]? *\b(?:where|with|and) |[,;]) *(?=[A-Za-z]\w{0,9} *=(?!=))"
_SIGN = r"<=|>=|!=|==?|[-+*/^()|,;<>_]"
_NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"


class Restated(Unreadable):
    """It names the derivative or the minimum that was asked for, and does not work it out."""


class Token(NamedTuple):
    kind: str
    value: str
    spaced: bool  # whether a space comes before it


class Vocabulary(NamedTuple):
    """Each way to spell a name that a formula may use, and whether it may sum over rows."""

    spellings: tuple[tuple[str, str], ...]
    has_rows: bool = False
    definitions: tuple[tuple[str, str], ...] = ()  # further names that the sheet defines, each with its formula

    @classmethod
    def of(cls, symbols: Mapping[str, str], has_rows: bool = False) -> "Vocabulary":
        """From each name and its TeX."""
        shown = {
            re.sub(r"[ {}]|\\?text", "", plain_spelling(tex)).replace("(", "").replace(")", ""): name
            for name, tex in symbols.items()
        }
        spellings = {re.sub(r"(?<=\D)(?=\d)", "_", name, count=1): name for name in symbols if "_" not in name}
        spellings |= {own.replace("_", ""): name for own, name in shown.items()} | shown
        spellings |= {plain_spelling(name): name for name in symbols}
        return cls(tuple((own, name) for own, name in spellings.items() if re.fullmatch(r"[^\W\d]\w*", own)), has_rows)

    def defining(self, definitions: Mapping[str, str]) -> "Vocabulary":
        spelt = tuple((name, name) for name in definitions if name not in dict(self.spellings))
        known = {dict(self.spellings).get(name, name): text for name, text in definitions.items()}
        return Vocabulary(self.spellings + spelt, self.has_rows, tuple((dict(self.definitions) | known).items()))

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(name for _, name in self.spellings))


def plain_spelling(text: str) -> str:
    text = plain_characters(re.sub("(?<!log)(?<![ᵢ₀-₉])[ᵢ₀-₉]+", r"_\g<0>", text))
    text = "".join(_LETTERS.get(letter, letter) for letter in text)
    for pattern, replacement in REWRITES:
        text = re.sub(pattern, replacement, text)
    return plain_signs(text).removesuffix(".")


@lru_cache(maxsize=256)
def words_of(vocabulary: Vocabulary) -> dict[str, tuple[str, str]]:
    """The kind and value of each word. A name may be in the other case, unless that is another word."""
    words = {word: (FUNCTION, name) for word, name in (FUNCTIONS | (OVER_ROWS if vocabulary.has_rows else {})).items()}
    words |= {word: (kind, "") for word, kind in (KEYWORDS | ({"n": "n"} if vocabulary.has_rows else {})).items()}
    words |= {word.lower(): (NAME, name) for word, name in vocabulary.spellings if word.lower() != "e"}
    return words | {word: (NAME, name) for word, name in vocabulary.spellings}


def _decoration(vocabulary: Vocabulary) -> str:
    return DECORATION if {"x", "i"}.isdisjoint(vocabulary.names) else ""


def tokens_of(text: str, vocabulary: Vocabulary) -> list[Token]:
    """Of one formula, in plain spelling."""
    words = words_of(vocabulary)
    if not re.search(r"(?i)min|max|clip|pow|where|if|for|when|log *\([^()]*[a-z][^()]*,", text):
        text = re.sub(r"(?<=\d)\(?,\)?(?=\d)", ".", text)  # a decimal comma
    spelt = "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
    pattern = re.compile(rf"(\s*)(?:({_NUMBER})|({_SIGN})|({spelt}))", re.IGNORECASE)
    tokens, at = list[Token](), 0
    while text[at:].strip():
        if not (match := pattern.match(text, at)):
            raise _unknown(text, at, vocabulary)
        space, number, sign, word = match.groups()
        kind, value = (NUMBER, number) if number else ({";": ",", "==": "="}.get(sign, sign), "")
        if word:
            kind, value = (
                words.get(word)
                or words.get(word.lower())
                or words[next(own for own in words if own.lower() == word.lower())]
            )
        at = match.end()
        if kind == NAME:
            at += len(re.findall(f"^(?:{_decoration(vocabulary)})", text[at:])[0])
        if value == "indicator" and text[at:].lstrip()[:1] != "(":
            raise _unknown(text, match.start(), vocabulary)
        if number:
            _check_number(number, tokens[-1] if tokens else None, space, tokens[-2:-1])
        tokens.append(Token(kind, value, bool(space)))
    if len(tokens) > limits.FORMULA_WORDS:
        raise Unreadable("it is too long")
    return tokens


def _check_number(number: str, before: Token | None, space: str, earlier: list[Token]) -> None:
    digits, _, exponent = number.lower().partition("e")
    if len(digits) > limits.ANSWER_DIGITS or abs(int(exponent or 0)) > limits.ANSWER_DIGITS:
        raise Unreadable("a number in it is too large or too small")
    is_base = bool(earlier) and earlier[0].kind == "_"
    if before and not is_base and (before.kind == NUMBER or (before.kind == NAME and not space)):
        raise Unreadable("a number in it follows another number or a name with no sign between")


def _unknown(text: str, at: int, vocabulary: Vocabulary) -> Unreadable:
    if re.search(RESTATING, text, re.IGNORECASE):
        return Restated("it names the derivative or the minimum, and does not work it out")
    word = next(own[0] for own in re.finditer(r"[^\W\d_]+|\S", text) if own.end() > at)
    return Unreadable(
        f"'{excerpt(word, 20)}' is not one of its names ({', '.join(vocabulary.names)}) or a known function"
    )


@lru_cache(maxsize=256)
def grammar(vocabulary: Vocabulary) -> str:
    """All that the browser's reader needs to take the same words, as JSON."""
    rules = {
        "words": words_of(vocabulary),
        "names": vocabulary.names,
        "letters": _LETTERS,
        "rewrites": REWRITES,
        "decoration": _decoration(vocabulary),
        "restating": RESTATING,
        "defining": DEFINING,
        "definitions": dict(vocabulary.definitions),
    }
    return json.dumps(rules, ensure_ascii=False, separators=(",", ":"))
