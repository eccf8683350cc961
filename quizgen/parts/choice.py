"""One of several options that the author wrote."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from random import Random
from typing import Annotated, Any

from msgspec import Meta

from quizgen import limits
from quizgen.boosting.exact import Q
from quizgen.engine.blanks import OptionNote
from quizgen.engine.explanation import summary
from quizgen.engine.part import Assessment, Loader, NoRightOption, Part, Reading, Unfit, WorkedKey
from quizgen.engine.scope import UNDEFINED, Run, Scope, Text, describe
from quizgen.engine.specs import Prose, Scalar, Strict
from quizgen.engine.values import type_of
from quizgen.engine.variant import Variant
from quizgen.errors import InputError, Place

from .cues import statement_cues
from .lettered import LetteredPart, letters, positions_of
from .pools import Pool, Statement, choose, divide, most_shown

_WORDS = {"yes": "true", "no": "false"}
_BECAUSE = "{letter} does not hold. {why}"
_INSTEAD = "{letter} does not hold, and {key} does. {why}"
_FALSE = "You chose {letter}, “{text}”, which does not hold here."
_Show = Annotated[int, Meta(ge=2, le=limits.OPTIONS, description="How many options a student sees.")]


class OptionSpec(Strict):
    """One option of a choice or multi-select part."""

    text: Scalar
    correct: Annotated[Scalar, Meta(description="true, false, or a condition on the variant's values.")] | None = None
    value: Annotated[Scalar, Meta(description="The value of the part's answer that this option stands for.")] | None = (
        None
    )
    why: Prose = ""
    mistake: Annotated[str, Meta(description="The mistake that misjudging this option shows.")] = ""
    practice: Annotated[bool, Meta(description="Keep this option for practice pages, and off graded sheets.")] = False
    group: Annotated[str, Meta(description="No sheet shows two options of one group.")] = ""


@dataclass(frozen=True, slots=True, eq=False)
class Option:
    text: Text
    holds: Run
    why: Text | None = None
    mistake: str = ""
    value: Any = None
    needs: frozenset[str] = frozenset()


def _as_written(value: Any) -> str:
    return type_of(value).show(value, tex=False)


def _load_option(spec: OptionSpec, answer: str, loader: Loader, *route: str | int) -> Option:
    text, why = loader.text(str(spec.text), *route), loader.text(spec.why, *route) if spec.why else None
    mistake = loader.mistake_name(spec.mistake, *route) if spec.mistake else ""
    if spec.correct is not None or not answer:
        source = str(spec.correct or "false")
        holds, needs = loader.expression(_WORDS.get(source.lower(), source), *route)
        return Option(text, holds, why, mistake, needs=needs)
    written = str(spec.text if spec.value is None else spec.value)
    try:
        value = loader.constant(_WORDS.get(written.lower(), written), *route)
    except InputError:
        value = written
    wanted = {written, _as_written(value) if isinstance(value, Q | bool) else written}
    return Option(text, lambda scope: answer in scope and _as_written(scope[answer]) in wanted, why, mistake, value)


def _fixed_truth(option: Option) -> bool | None:
    """Whether an option is true, if that is the same for every student."""
    if option.needs or option.value is not None:
        return None
    try:
        return option.holds({}) is True
    except UNDEFINED:  # it reads the convention, or has a fault that dealing reports
        return None


@dataclass(frozen=True, eq=False, kw_only=True)
class ChoicePart(LetteredPart):
    """What is dealt is a list of positions among `options`."""

    options: tuple[Option, ...]
    statements: tuple[Statement, ...] = ()  # one for each option, unless the options are our own
    practised: bool = False  # whether this is the part as a practice page has it

    types = ("choice",)
    keys = (("options", list[Scalar | OptionSpec], []), ("show", _Show | None, None), ("shuffle", bool, True))

    @classmethod
    def claims(cls, spec: Any, loader: Loader) -> bool:
        return bool(spec.options) and spec.type in (None, *cls.types)

    @classmethod
    def load(cls, spec: Any, loader: Loader) -> Part:
        specs = [item if isinstance(item, OptionSpec) else OptionSpec(text=item) for item in spec.options]
        options = tuple(_load_option(own, spec.answer, loader, "options", at) for at, own in enumerate(specs))
        common = loader.common()
        common["needs"] = common["needs"].union(*(option.needs for option in options))
        statements = tuple(
            Statement(_fixed_truth(option), own.practice, own.group) for option, own in zip(options, specs)
        )
        part = cls(**common, options=options, statements=statements, show=spec.show, shuffle=spec.shuffle)
        part.check_pools(loader.place("options"))
        return part

    def check_pools(self, place: Place) -> None:
        graded, practised = self.pools
        listed = most_shown(graded, self.statements)
        if not 2 <= (self.show or listed) <= min(listed, limits.OPTIONS):
            usable = "" if listed == len(self.options) else f", of which a graded sheet can have {listed},"
            cause = f"the part lists {len(self.options)} options{usable} and shows {self.show or 'them all'}"
            raise place.error(cause, f"Show from 2 to {limits.OPTIONS}, and no more than are listed.")
        for pool, name in ((graded, "graded sheets"), (practised, "practice")) if graded != practised else ():
            none_true = all(self.statements[at].truth is False for at in pool.members)
            if any(own.practice for own in self.statements) and (none_true or most_shown(pool, self.statements) < 2):
                cause = f"'practice' leaves too few options for {name}"
                raise place.error(cause, "Leave each at least two, one of them true.")

    @cached_property
    def pools(self) -> tuple[Pool, Pool]:
        """For grades, and for practice."""
        return divide(self.statements or [Statement(None, False, "")] * len(self.options), self.several)

    def for_practice(self) -> Part:
        return replace(self, practised=True)

    @property
    def given_away(self) -> bool:
        graded = self.pools[0]
        right = [at for at in graded.members if self.statements and self.statements[at].truth is not False]
        return bool(right) and all(self.statements[at].truth and at not in graded.unseen for at in right)

    def texts(self) -> list[Text]:
        return [self.ask, *(option.text for option in self.options)]

    def explanations(self) -> list[Text]:
        return [option.why for option in self.options if option.why]

    def mistake_names(self) -> set[str]:
        return {option.mistake for option in self.options if option.mistake}

    def deal(self, variant: Variant, random: Random) -> list[Any]:
        right, wrong = list[int](), list[int]()
        pool = self.pools[self.practised]
        for number, option in ((at, self.options[at]) for at in pool.members):
            try:
                holds = option.holds(variant.values)
            except UNDEFINED as error:
                cause = f"cannot judge this option: {describe(error)}"
                raise option.text.place.error(cause, "Correct its condition.") from None
            if not isinstance(holds, bool):
                raise option.text.place.error("'correct' must be true, false or one condition", "Correct it.")
            (right if holds else wrong).append(number)
        if len({option.text.fill(variant.values) for option in self.options}) < len(self.options):
            raise Unfit("has two options that read the same")
        groups = [own.group for own in self.statements] or [""] * len(self.options)
        show = min(self.show or limits.OPTIONS, len({groups[at] or at for at in pool.members}))
        if self.practised and not self.several and pool != self.pools[0]:
            show = min(show, len({groups[at] or at for at in wrong}) + 1)
        fewest, most = max(1, show - len(wrong)), min(len(right), show if self.several else 1)
        if not right:
            raise (Unfit if self.several else NoRightOption)("has no right option")
        if fewest > most:
            raise Unfit("would show several right options; make it a multi-select")
        most = max(fewest, min(most, show - 1))
        if not (chosen := choose(random, right, wrong, range(fewest, most + 1), show, pool, groups)):
            raise Unfit(f"cannot show {show} options without two of one group")
        return self.deal_again(chosen, random) if self.shuffle else sorted(chosen)

    def identity(self, shown: list[Any]) -> frozenset[Any]:
        return frozenset(shown)

    def can_replace(self, issued: Part) -> bool:
        return (
            isinstance(issued, ChoicePart) and type(self) is type(issued) and len(issued.options) == len(self.options)
        )

    def carried_over(self, issued: Part, shown: list[Any]) -> list[Any]:
        """An option that only moved in the list is followed by its text; a reworded one takes a place left over."""
        assert isinstance(issued, ChoicePart)
        old, new = ([option.text.source for option in part.options] for part in (issued, self))
        reworded = iter([at for at, text in enumerate(new) if text not in old])
        moved = [new.index(text) if text in new else next(reworded, at) for at, text in enumerate(old)]
        return [moved[number] for number in shown]

    def shown_options(self, variant: Variant) -> list[Option]:
        return [self.options[number] for number in variant.shown[self.index]]

    def right_options(self, variant: Variant, scope: Scope) -> frozenset[int]:
        try:
            return frozenset(at for at, option in enumerate(self.shown_options(variant)) if option.holds(scope))
        except UNDEFINED:
            return frozenset()

    def option_texts(self, variant: Variant) -> list[str]:
        return [option.text.fill(variant.values) for option in self.shown_options(variant)]

    def value(self, reading: Reading, variant: Variant) -> Any:
        return None if self.several else self.shown_options(variant)[min(reading[0])].value

    def assess(self, reading: Reading, key: str, variant: Variant, solutions: bool) -> Assessment:
        options, wrong = self.shown_options(variant), sorted(reading[0] - positions_of(key))
        reasons = [reason for at in wrong if (reason := self.why_not(variant, at, key, solutions))]
        names = tuple(options[at].mistake for at in wrong if options[at].mistake)
        return Assessment(names=names, reasons=tuple(reasons), credited_by_name=True)

    def why_not(self, variant: Variant, at: int, key: str, solutions: bool) -> str:
        """Nothing where the working decides, since the grader can then say more."""
        options = self.shown_options(variant)
        why, blanks = options[at].why, {"letter": letters([at]), "key": key}
        if why and (solutions or why.needs <= variant.problem.given):
            return _BECAUSE.format(why=why.fill(variant.values), **blanks)
        if options[at].mistake:
            return _BECAUSE.format(why=summary(options[at].mistake), **blanks)
        if self.needs and not self.several:
            return ""
        if solutions and not self.several and (why := options[min(positions_of(key))].why):
            return _INSTEAD.format(why=why.fill(variant.values), **blanks)
        return _FALSE.format(text=options[at].text.fill(variant.values), **blanks)

    def dissent(self, read_as: str, typed: Sequence[Q | None], key: str, stored: list[Any]) -> list[str]:
        chosen, right = positions_of(read_as), positions_of(key)
        texts = [self.options[number].text.source for number in self.restore(stored)]
        return [
            *(f'choose "{texts[at]}"' for at in sorted(chosen - right)),
            *(f'leave out "{texts[at]}"' for at in sorted(right - chosen)),
        ]

    def worked_key(self, variant: Variant) -> WorkedKey:
        right = self.right_options(variant, variant.values)
        verdicts = [(letters([note.at]), note.at in right, note.why) for note in self.notes(variant) if note.why]
        return super().worked_key(variant)._replace(verdicts=verdicts)

    def notes(self, variant: Variant) -> list[OptionNote]:
        return [
            OptionNote(at, (own.mistake,) if own.mistake else (), own.why.fill(variant.values) if own.why else "")
            for at, own in enumerate(self.shown_options(variant))
            if own.why or own.mistake
        ]

    def cues(self, dealt: Sequence[Variant]) -> Iterable[str]:
        truths = {at: own.truth for at, own in enumerate(self.statements) if own.truth is not None}
        if not self.several and sum(truths.values()) < 2:
            return ()  # in a plain choice among rivals, the options are meant to be opposites
        graded = {at: (self.options[at].text.source, truths[at]) for at in self.pools[0].members if at in truths}
        return statement_cues(self, graded, dealt)

    def gist(self, variant: Variant) -> str:
        options = self.shown_options(variant)
        return " + ".join(sorted(options[at].text.source for at in self.right_options(variant, variant.values)))
