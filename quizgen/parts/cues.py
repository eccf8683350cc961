"""Statements that give themselves away by their wording or their length.

The lists of words are English. In another language those tests find less, and the rest hold.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import product

from quizgen.engine.evidence import share, too_often
from quizgen.engine.variant import Variant
from quizgen.errors import excerpt

from .lettered import LetteredPart

Statements = dict[int, tuple[str, bool]]  # by position among a part's options: the text, and whether it is true

_HEDGES = re.compile(r"\b(can|may|might|could|usually|often|sometimes)\b", re.IGNORECASE)
_ABSOLUTES = re.compile(r"\b(always|never|every|all|only|altogether|exactly|cannot)\b", re.IGNORECASE)
# Words that carry no subject, and those in which a statement and its opposite differ.
_EMPTY = re.compile(
    "an?|the|of|to|in|on|at|by|for|from|with|and|or|is|are|was|be|ha(?:s|ve)|do(?:es)?|it|its|that|than|as|now|s|one"
    "|each|makes?|no|not|directly|more|less|fewer|(?:larg|small|high|low)e(?:r|st)|lowers?|rais(?:es?|ing)|rises?|falls?"
    "|gain(?:ed)|los(?:t|es)|grows?|shrinks?|(?:in|de)creases?|positive|negative|above|below|up|down|same|different"
)
_ALIKE = 0.6  # the share of their words that opposite statements have in common


def statement_cues(part: LetteredPart, statements: Statements, dealt: Sequence[Variant]) -> Iterator[str]:
    if statements:
        yield from _opposites(statements, [set(variant.shown[part.index]) for variant in dealt])
        yield from _telling_words(statements)
        yield from _longest(part, dealt)


def _subject(text: str) -> set[str]:
    words = re.findall(r"\\?[^\W\d_]+", _ABSOLUTES.sub("", _HEDGES.sub("", text.lower())))
    return {word.removesuffix("s") for word in words if not _EMPTY.fullmatch(word)}


def _opposites(statements: Statements, sheets: list[set[int]]) -> Iterator[str]:
    """A true and a false statement in nearly the same words. A student who sees both knows that just one holds."""
    for pair in product(*([at for at, (_, truth) in statements.items() if truth is side] for side in (True, False))):
        true, false = (statements[at][0] for at in pair)
        first, second = _subject(true), _subject(false)
        hits = [shown.issuperset(pair) for shown in sheets]
        if any(hits) and len(first & second) >= max(2, _ALIKE * len(first | second)):
            yield (
                f"'{excerpt(true)}' and '{excerpt(false)}' read as opposites, "
                f"and are shown together {share(hits)}; give them one group"
            )


def _telling_words(statements: Statements) -> Iterator[str]:
    """Students know that "can" tends to be true and "always" false."""
    hedged = [(bool(_HEDGES.search(text)), bool(_ABSOLUTES.search(text)), truth) for text, truth in statements.values()]
    hits = [hedge == truth for hedge, absolute, truth in hedged if hedge != absolute]
    if len(hits) >= 5 and 5 * sum(hits) > 4 * len(hits):
        yield f"words such as 'can' and 'always' tell true from false in {sum(hits)} of the {len(hits)} that have them"


def _longest(part: LetteredPart, dealt: Sequence[Variant]) -> Iterator[str]:
    hits, chances = [], []
    for variant in dealt:
        lengths, right = list(map(len, part.option_texts(variant))), part.right_options(variant, variant.values)
        hits.append(lengths.index(max(lengths)) in right)
        chances.append(len(right) / len(lengths))
    if too_often(hits, sum(chances) / len(chances)):
        yield f"the longest option is right {share(hits)}"
