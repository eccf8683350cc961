"""The reasons for one judged answer."""

from collections.abc import Iterator, Sequence

from quizgen.authoring.assignment import Credit
from quizgen.engine.explanation import reason, summary, withheld_reason
from quizgen.engine.part import Assessment
from quizgen.engine.rounding import places_for
from quizgen.engine.values import is_numeric
from quizgen.steps.notation import equals
from quizgen.store.issued import label

from . import wording
from .coarse import why_too_coarse
from .follow_through import flaw_of, wrong_sources
from .marks import BLANK, CARRIED, WRONG
from .script import Answer, Script


class Explainer:
    """Without `solutions`, no sentence gives the key or the sum that leads to it."""

    def __init__(self, script: Script, position: int, credit: Credit, solutions: bool) -> None:
        self.script, self.position, self.credit, self.solutions = script, position, credit, solutions
        self.problem = script.problem

    def reasons(self, answer: Answer, assessment: Assessment) -> tuple[str, ...]:
        found = list(self._components(answer))
        # A mistake that gives the whole answer has the say, though some rows may also follow from earlier work.
        if CARRIED in answer.verdicts and not answer.named:
            found += self._carried(answer)
        if answer.missed:
            found += [*assessment.reasons, *(self._explained(answer) or self._what_is_known(answer, assessment))]
        return tuple(found)

    def _parts(self, answers: Sequence[Answer]) -> str:
        return ", ".join(label(self.position, answer.part) for answer in answers)

    def _components(self, answer: Answer) -> Iterator[str]:
        for verdict, one, several in (
            (WRONG, wording.NUMBER_WRONG, wording.NUMBERS_WRONG),
            (BLANK, wording.NUMBER_BLANK, wording.NUMBERS_BLANK),
        ):
            found = [str(at) for at, own in enumerate(answer.verdicts, 1) if own == verdict]
            if 0 < len(found) < len(answer.verdicts):
                yield (one if len(found) == 1 else several).format(numbers=", ".join(found), count=len(answer.verdicts))

    def _carried(self, answer: Answer) -> Iterator[str]:
        claim = [claim for claim in answer.paid_by if claim.verdict == CARRIED][-1]
        if claim.slip_of:
            yield wording.SAME_SLIP.format(parts=self._parts([claim.slip_of]))
        elif claim.repeats:
            yield wording.REST_REPEATS if answer.missed else wording.REPEATS
        else:
            sentence = wording.REST_FOLLOWS if answer.missed else wording.FOLLOWS
            yield sentence.format(parts=self._parts([*claim.formulas, *wrong_sources(self.script, answer)]))
        if self.credit.for_carried < 1:
            yield wording.CARRIED_CREDIT.format(share=float(self.credit.for_carried))

    def _explained(self, answer: Answer) -> list[str]:
        if answer.named:
            # One reason for each mistake, even where it could have been made at several steps.
            texts: dict[tuple[str, ...], str] = {}
            for mistake, scenario in answer.named.items():
                if mistake.names not in texts:
                    texts[mistake.names] = (
                        reason(self.script.variant, mistake, answer.part, scenario.values, frozenset(scenario.held))
                        if self.solutions
                        else withheld_reason(mistake)
                    )
            first, *others = texts.values()
            return [first, *(wording.ALTERNATIVE.format(reason=text) for text in others)]
        if answer.copied_from:
            return [wording.COPIED_COLUMN.format(symbol=self.problem.symbols[answer.copied_from])]
        if answer.rounded_too_far:
            return [why_too_coarse(self.problem, answer.part)]
        if slip := answer.slip:
            return [slip.described if self.solutions or not slip.gives_key_away else summary(slip.name)]
        return []

    def _what_is_known(self, answer: Answer, assessment: Assessment) -> Iterator[str]:
        """Of a wrong answer that nothing explains."""
        script = self.script
        if answer.refusal and CARRIED not in answer.verdicts:
            yield answer.refusal.cause.format(parts=self._parts(answer.refusal.earlier))
        elif not answer.part.has_number_key:
            yield from () if assessment.reasons else self._choice(answer)
        else:
            if flaw := flaw_of(script, answer):
                yield flaw.sentence
            one_row = len(answer.missed) == 1 < len(answer.verdicts) - answer.verdicts.count(BLANK) - 1
            yield wording.ONE_ROW_SLIP if one_row else wording.NO_KNOWN_MISTAKE
            if (sources := wrong_sources(script, answer)) and CARRIED not in answer.verdicts:
                whole = len(answer.missed) == len(answer.verdicts)
                yield (wording.NOT_FROM_OWN if whole else wording.NOT_FROM_OWN_IN_PART).format(
                    parts=self._parts(sources)
                )
            yield from self._first_line(answer, bool(sources))

    def _first_line(self, answer: Answer, follows_own: bool) -> Iterator[str]:
        script = self.script
        values = script.starts(answer)[0].start.values
        if node := next((node for node in script.route(answer) if is_numeric(values.get(node.name))), None):
            sentence = wording.COMPARE_OWN_LINE if follows_own else wording.COMPARE_LINE
            blanks = {
                "symbol": self.problem.symbols[node.name],
                "equals": equals(values[node.name], places_for(answer.part, values[node.name])),
            }
            yield (sentence if self.solutions else wording.RECHECK_LINE).format(**blanks)

    def _choice(self, answer: Answer) -> Iterator[str]:
        """Why an option is wrong where the working decides it, and its author gave no reason."""
        script, values, symbols = self.script, self.script.variant.values, self.problem.symbols
        read = answer.part.needs.union(*(node.needs for node in script.route(answer) if node.name in answer.part.needs))
        deciding = [name for name in self.problem.nodes if name in read and is_numeric(values[name])]
        deciding = [name for name in deciding if name != answer.part.answer] or deciding
        if own := [earlier for earlier in script.before(answer) if earlier.part.answer in deciding]:
            yield wording.OWN_ANSWERS_DECIDE.format(parts=self._parts(own))
        if deciding and self.solutions:
            stated = (f"${symbols[name]} {equals(values[name], self.problem.places)}$" for name in deciding)
            yield wording.DECIDED_BY.format(values=", ".join(stated))
        elif deciding and not own:
            yield wording.WORK_IT_OUT.format(symbol=symbols[deciding[0]])
