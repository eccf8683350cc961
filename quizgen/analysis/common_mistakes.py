"""Who made each known mistake, counting an answer once even where several mistakes would give it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from quizgen.engine.explanation import summary
from quizgen.grader.marks import CARRIED, Result
from quizgen.steps.mistakes import SLIPS

_OUTWEIGHED = 4  # how many times commoner a mistake must be than its rivals, to speak for them
Names = frozenset[str]


class CommonMistake(NamedTuple):
    """Where the answers cannot tell several mistakes apart, they are one entry, and `name` joins them with "or".

    `perhaps` holds students whose answers fit a much rarer mistake too. `out_of` counts those who had any of the parts.
    """

    name: str
    summary: str
    students: list[str]
    parts: list[str]
    perhaps: list[str]
    out_of: int


def _findings(result: Result) -> Iterator[tuple[Names, str]]:
    """For each mistake that a student made, the names that it could have, and a part where it shows."""
    found: list[tuple[Names, str]] = []
    repeated = []
    for label, mark in result.marks.items():
        if not mark.mistakes:
            continue
        rivals = [frozenset(names) for names in mark.rivals]
        doubted = frozenset().union(*rivals) - frozenset.intersection(*rivals) if rivals else frozenset()
        plain = [name for name in mark.mistakes if name not in SLIPS and name not in doubted]
        if mark.verdict == CARRIED:  # it names the first of the earlier part's rivals that fits, which proves nothing
            repeated += [(name, label) for name in plain]
            continue
        found += [(frozenset([name]), label) for name in plain]
        if doubted and all(names & doubted for names in rivals):
            found.append((doubted, label))
    certain = {name for names, _ in found if len(names) == 1 for name in names}
    # A mistake that the student plainly made elsewhere is the likeliest here too.
    found = [(frozenset([min(own)]) if (own := names & certain) else names, label) for names, label in found]
    yield from found
    yield from ((names, label) for name, label in repeated for names, _ in found if name in names)


def common_mistakes(results: Sequence[Result], labels: list[str]) -> list[CommonMistake]:
    """Commonest first."""
    students: dict[Names, dict[str, None]] = defaultdict(dict)
    parts: dict[Names, set[str]] = defaultdict(set)
    for result in results:
        for names, label in _findings(result):
            students[names][result.student.id] = None
            parts[names].add(label)
    perhaps: dict[Names, dict[str, None]] = defaultdict(dict)
    for names in [names for names in students if len(names) > 1]:
        alone = Counter({(own := frozenset([name])): len(students.get(own, ())) for name in sorted(names)})
        (first, most), (_, second) = alone.most_common(2)
        if most >= max(_OUTWEIGHED * second, len(students[names])):
            perhaps[first] |= students.pop(names)
            parts[first] |= parts[names]
    sheets = Counter(tuple(result.marks) for result in results)
    found = [
        CommonMistake(
            " or ".join(sorted(names)),
            " Or: ".join(map(summary, sorted(names))),
            list(own),
            sorted(parts[names], key=labels.index),
            list(perhaps[names]),
            sum(count for sheet, count in sheets.items() if not parts[names].isdisjoint(sheet)),
        )
        for names, own in students.items()
    ]
    return sorted(found, key=lambda own: (-len(own.students), own.name))
