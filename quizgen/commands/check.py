"""Trying a template on many variants before a class does."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from quizgen import limits
from quizgen.authoring import catalog
from quizgen.authoring.assignment import load_sources
from quizgen.authoring.catalog import Source
from quizgen.boosting.exact import rows
from quizgen.engine.part import Part
from quizgen.engine.problem import Problem
from quizgen.engine.rounding import Range, is_inexact
from quizgen.engine.values import is_numeric
from quizgen.engine.variant import Variant
from quizgen.errors import InputError, excerpt
from quizgen.generator.classes import stream
from quizgen.generator.dealing import Dealer
from quizgen.generator.separation import TIE, clashes
from quizgen.guessing import guessable
from quizgen.renderer.layouts import Layouts
from quizgen.renderer.views import check_texts, question, solution
from quizgen.resources import BANKS
from quizgen.steps.notation import given
from quizgen.steps.sentences import tolerance
from quizgen.workers import Progress, each, silently

from .common import within

_RATE = re.compile(r"rate|shr[aiu]nk|\\nu|\\eta|ν|η", re.IGNORECASE)
_TYPESET = 10  # variants that are also set as whole pages


class Discarded(NamedTuple):
    """One cause for which draws were thrown away, with its share of all the draws."""

    line: int | None
    cause: str
    share: float


@dataclass
class Checked:
    """`variants` is exact if `counted` is "exactly", an estimate if "about", and a lower bound if "over"."""

    source: str
    error: InputError | None = None
    kept: float | None = None
    variants: int = 0
    counted: str = ""
    inseparable: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    discarded: list[Discarded] = field(default_factory=list)


def check(
    sources: Source | Iterable[Source] = (), *, variants: int = 200, progress: Progress = silently
) -> list[Checked]:
    """Check each template or assignment in the sources, or every built-in one. One error does not stop the rest."""
    within(variants, 1, 100 * limits.VARIANTS, "--variants")
    names = catalog.as_list(sources) or [*(BANKS / bank for bank in catalog.banks()), BANKS]
    paths = [path for source in names for path in catalog.find(source)]
    found = each(
        lambda path: list(_check_file(path, variants, paths)), paths, variants * len(paths), progress, "Checking"
    )
    return [checked for own in found for checked in own]


def _check_file(path: Path, count: int, others: list[Path]) -> Iterator[Checked]:
    name = catalog.display_name(path)
    try:
        assignment = load_sources(path)
    except InputError as error:
        yield Checked(name, error)
        return
    if assignment.entries[0].file != name:
        yield Checked(name)
    for entry, problem in zip(assignment.entries, assignment.problems):
        unchanged = entry.places is None and not entry.convention
        if entry.file != name and unchanged and entry.file in map(catalog.display_name, others):
            continue  # it is checked in its own right
        try:
            yield _check_problem(problem, count)
        except InputError as error:
            yield Checked(problem.file, error)


def _check_problem(problem: Problem, count: int) -> Checked:
    dealer, random, dealt = Dealer(problem, audited=True), stream("check"), list[Variant]()
    result = Checked(problem.file)
    while len(dealt) < count:
        variant = dealer.deal(random)
        if dealer.uses[dealer.identity(variant)] > 1:
            result.variants, result.counted = len(dealt), "exactly"
            break
        dealt.append(variant)
        check_texts(variant)
        shown, worked = question(variant), solution(variant)
        if len(dealt) <= _TYPESET:
            Layouts().render("practice-problem.html", question=shown, solution=worked, rubrics=[()] * len(shown.parts))
    result.kept = (len(dealt) + dealer.duplicates + bool(result.counted)) / dealer.drawer.attempts
    if not result.counted:
        # Among n draws from N variants, about n^2 / 2N are repeats; none at all puts N above n^2 / 6, 19 times in 20.
        estimate = count * count / (2 * (dealer.duplicates or 3)) + 2 * count / 3
        result.variants, result.counted = (
            max(count, int(float(f"{estimate:.2g}"))),
            "about" if dealer.duplicates else "over",
        )
    result.discarded = [
        Discarded(own.place.line, own.cause, times / dealer.drawer.attempts)
        for own, times in dealer.drawer.discards.most_common()
    ]
    result.inseparable = list(_inseparable(problem, dealt))
    result.warnings = [
        *_flaws(problem, dealt),
        *(warning for part in problem.parts for warning in _part_flaws(part, dealt)),
        *guessable(dealt),
    ]
    return result


def _inseparable(problem: Problem, dealt: list[Variant]) -> Iterator[str]:
    """Mistakes that can be made, and that gave the right answer to every part in every variant."""
    parts = [part for part in problem.parts if part.has_number_key]
    shown = {mistake for variant in dealt for part in parts for mistake, _ in variant.answer_key(part).core_mistakes}
    for mistake in problem.core_mistakes:
        reached = problem.parts_reached[mistake]
        arises = any(is_numeric(variant.after(mistake).get(part.answer)) for variant in dealt for part in reached)
        if arises and mistake not in shown and (len(mistake.replaced) == 1 or not mistake.reasons):
            steps = (
                node.call.step.name if name[0] == "_" and (node := problem.nodes[name]).call else name
                for name in mistake.replaced
            )
            yield f"{' with '.join(mistake.names)} at {', '.join(steps)}"


def _flaws(problem: Problem, dealt: list[Variant]) -> Iterator[str]:
    if any(clash.level == TIE for variant in dealt[:_TYPESET] for clash in clashes(variant)):
        yield "the best split is tied, and no draw avoids it; the sheet states the tie rule"
    for text in (problem.statement, problem.solution, *(text for part in problem.parts for text in part.texts())):
        if inline := re.search(r"!\[[^\]]*\]\(([^()\s]+)\)", text.source):
            yield f"the image {excerpt(inline[1])} is inside a text, where it is not shown; list it under figures"
    for name in sorted(problem.statement.prints | set(problem.table)):
        if any(is_numeric(value := variant.values[name]) and "≈" in given(value, tex=False) for variant in dealt):
            yield f"{name} is shown rounded but used exactly; draw it as round(..., 2)"
        if name in problem.asked:
            yield f"{name} is asked for, but the sheet shows it"


def _drifts(accepted: list[list[Range]], places: int) -> bool:
    """Whether an answer far from the key would be accepted, as following from rounded steps."""
    pairs = (pair for ranges in accepted for pair in zip(ranges, accepted[0]))
    return any(
        abs(own.centre - key.centre) + own.margin > max(abs(key.centre) / 10, 10 * tolerance(places))
        for own, key in pairs
    )


def _part_flaws(part: Part, dealt: list[Variant]) -> Iterator[str]:
    places = part.places
    if part.has_number_key and not part.relative:
        keys = [variant.values[part.answer] for variant in dealt]
        tiny = sum(
            any(abs(item) < 10 * tolerance(places) and is_inexact(item, places) for item in rows(key)) for key in keys
        )
        drifting = sum(_drifts(variant.answer_key(part).accepted, places) for variant in dealt)
        if 20 * drifting > len(dealt):
            yield (
                f"part {part.letter}: rounding each step to {places} places moves the answer by over 10%; raise places"
            )
        if 20 * tiny > len(dealt):
            yield (
                f"part {part.letter}: the answer is too small for {places} places in "
                f"{tiny / len(dealt):.0%} of variants"
            )
        # Libraries print leaves already multiplied by the rate, so an answer read that way is no mistake unless told.
        early = (own for own in dealt[0].problem.mistakes if own.names == ("shrunk-leaves",))
        if any(part.answer in own.replaced for own in early) and not _RATE.search(part.ask.source):
            yield f"part {part.letter}: the question does not say whether it means before or after the learning rate"
