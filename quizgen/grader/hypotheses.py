"""The hypotheses that an answer is tried against, in order. docs/architecture.md follows one script through them.

The first list can pay for a component. The second explains what is still wrong, and the first that can has the say.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping

from quizgen.boosting.exact import rows
from quizgen.engine.part import Part
from quizgen.engine.problem import Mistake, Problem, per_problem
from quizgen.engine.rounding import near
from quizgen.engine.scenario import Scenario
from quizgen.engine.scope import Run
from quizgen.engine.values import VECTOR, type_of
from quizgen.steps.mistakes import DECIDING, ROUNDING

from . import slips, wording
from .coarse import is_coarse
from .follow_through import implied, refusal, right_splits, wrong_sources
from .marks import BLANK, CARRIED, RIGHT, WRONG
from .script import Answer, Claim, Refusal, Script


def _unasked(replaced: Mapping[str, Run], known: frozenset[str]) -> Mapping[str, Run]:
    """A step that was asked for has the value that the student gave it."""
    return replaced if known.isdisjoint(replaced) else {name: replaced[name] for name in replaced.keys() - known}


def _ways(script: Script, answer: Answer, replacements: Iterable[Mapping[str, Run]]) -> Iterator[Scenario]:
    """Each replacement on top of the student's earlier answers, unrounded and as typed."""
    for replaced in replacements:
        for start in (trials.start for trials in script.starts(answer)):
            yield (
                script.scenario(answer.part, _unasked(replaced, script.known(answer)), start.held)
                if replaced
                else start
            )


def the_key(script: Script, answer: Answer) -> Iterator[Claim]:
    yield Claim(script.right(answer), RIGHT)


def own_rounded_answers(script: Script, answer: Answer) -> Iterator[Claim]:
    """Work from answers that were rounded, and right, is right itself rather than carried."""
    right = [earlier for earlier in script.before(answer) if earlier.is_right]
    for typed in script.held(right)[1:]:
        yield Claim(script.scenario(answer.part, {}, typed), RIGHT)


def own_formulas(script: Script, answer: Answer) -> Iterator[Claim]:
    """All of the student's formulas together, and then each alone."""
    behind = script.formulas_behind(answer)
    for used in [behind, *([own] for own in behind if len(behind) > 1)] if behind else ():
        for scenario in _ways(script, answer, [script.by_formulas(used)]):
            yield Claim(scenario, CARRIED, formulas=used)


def own_answers(script: Script, answer: Answer) -> Iterator[Claim]:
    if not (wrong := wrong_sources(script, answer)):
        return
    earlier, splits = script.before(answer), right_splits(script, answer)
    for scenario in _ways(script, answer, [{}, splits] if splits else [{}]):
        yield Claim(scenario, CARRIED)
    for held in script.held(earlier):
        for replaced in (replaced for own in wrong for replaced in implied(script, own, held)):
            yield Claim(script.scenario(answer.part, replaced, held), CARRIED)
    # A student may have put one earlier answer right, or worked it afresh, and kept the others.
    for dropped in wrong if sum(not own.is_right for own in earlier) > 1 else ():
        for held in script.held([own for own in earlier if own is not dropped]):
            yield Claim(script.scenario(answer.part, {}, held), CARRIED)


def _lasting(script: Script, answer: Answer) -> list[dict[str, Run]]:
    """Nothing replaced; and then any mistakes made earlier at steps that were not asked for, and so still stand."""
    lasting = {node.name: script.made[node.name] for node in script.route(answer) if node.name in script.made}
    return [{}, lasting] if lasting else [{}]


def same_mistake_again(script: Script, answer: Answer) -> Iterator[Claim]:
    reaching = script.problem.mistakes_reaching(answer.part, script.known(answer)) if script.charged else ()
    again = [mistake for mistake in reaching if mistake.charges <= script.charged]
    splits = right_splits(script, answer) if again else {}
    for mistake in again:
        ways = [earlier | mistake.replaced for earlier in _lasting(script, answer)]
        for scenario in _ways(script, answer, [*ways, *([mistake.replaced | splits] if splits else [])]):
            yield Claim(scenario, CARRIED, mistake.names)
    for first in again:
        for second in again[: again.index(first)]:
            if first.replaced.keys().isdisjoint(second.replaced) and first.names != second.names:
                both = _unasked(first.replaced | second.replaced, script.known(answer))
                if together := script.giving(answer, both):
                    yield Claim(together, CARRIED, (*second.names, *first.names))


def same_slip_again(script: Script, answer: Answer) -> Iterator[Claim]:
    """It is tried last, and overturns a known mistake or a rounding that gives only one of the two answers."""
    for earlier in script.answers:
        doubtful = earlier.is_unexplained or (earlier.missed and earlier.named and answer.is_unexplained)
        if doubtful and (scenario := slips.carried(script, earlier, answer)):
            yield Claim(scenario, CARRIED, slip_of=earlier)


def copied_column(script: Script, answer: Answer) -> bool:
    """Repeating a column of the question earns nothing, though some rows of the key may match it."""
    values, numbers = script.variant.values, list(answer.numbers)
    for name in script.problem.visible if {RIGHT, CARRIED}.intersection(answer.verdicts) else ():
        if name in script.problem.given and type_of(values[name]) is VECTOR and rows(values[name]) == numbers:
            answer.copied_from, answer.verdicts = name, [WRONG] * len(numbers)
            return True
    return False


def known_mistake(script: Script, answer: Answer) -> bool:
    """Only a mistake that gives the whole answer counts: one wrong row among right ones is a slip."""
    if len(answer.verdicts) - answer.verdicts.count(BLANK) < min(2, len(answer.verdicts)):
        return False
    if answer.refusal and script.giving(answer, {}):  # it needs no further mistake, so is evidence of none
        return False
    for mistake, scenario in _giving_mistakes(script, answer):
        if not (scenario.held and _is_no_evidence(script, answer, scenario)):
            answer.mistakes.setdefault(mistake, scenario)
    answer.one_sign_lost = _is_one_sign(script, answer)
    if answer.mistakes:
        answer.take_unrounded(next(iter(answer.mistakes.values())), answer.missed)
    return bool(answer.named)


def _is_one_sign(script: Script, answer: Answer) -> bool:
    """Whether one of several rows has the wrong sign, and nothing else is amiss."""
    if not answer.mistakes or len(answer.missed) != 1 or len(answer.numbers) < 2:
        return False
    (at,), key = answer.missed, rows(script.variant.values[answer.part.answer])
    return near([answer.numbers[at]], -key[at], answer.part.places)[0]


def _is_no_evidence(script: Script, answer: Answer, scenario: Scenario) -> bool:
    return bool(any(not it.is_right for it in script.before(answer)) and refusal(script, answer, scenario))


def may_be_named(problem: Problem, part: Part, mistake: Mistake) -> bool:
    """Among a few thresholds or rounds, some rare mistake further up would match whatever is typed."""
    is_one_of_few = part.has_few_answers or problem.nodes[part.answer].discrete
    return mistake.core or part.answer in mistake.replaced or not is_one_of_few


def _giving_mistakes(script: Script, answer: Answer) -> Iterator[tuple[Mistake, Scenario]]:
    if not answer.part.shows_mistakes:
        # Nearly any mistake leads to one of a few written options, so only those that decide an option are named.
        for mistake in script.problem.mistakes_reaching(answer.part):
            if DECIDING.issuperset(mistake.names) and not mistake.charges <= script.charged:
                scenario = script.scenario(answer.part, mistake.replaced, {})
                yield from [(mistake, scenario)] if all(answer.part.fits(answer.reading, scenario)) else ()
        return
    known, lasting = script.known(answer), _lasting(script, answer)[1:]
    for mistake, replaced in _nameable(script.problem, answer.part, known).items():
        if not (script.charged and mistake.charges <= script.charged):
            for own in (replaced, *(_unasked(earlier | mistake.replaced, known) for earlier in lasting)):
                if found := script.giving(answer, own):
                    yield mistake, found


@per_problem
def _nameable(problem: Problem, part: Part, known: frozenset[str]) -> dict[Mistake, Mapping[str, Run]]:
    """The mistakes between the earlier answers and a part, each with what it replaces there."""
    reaching = problem.mistakes_reaching(part, known)
    return {own: _unasked(own.replaced, known) for own in reaching if may_be_named(problem, part, own)}


def rounded_too_far(script: Script, answer: Answer) -> bool:
    """The wrong components are right ones rounded too far or cut off, here or on the way. It is charged once."""
    node = script.problem.nodes.get(answer.part.answer)
    if not answer.numbers or (node and node.discrete) or script.is_one_constant or answer.refusal:
        return False
    habit = any(earlier.rounded_too_far for earlier in script.answers)
    right = script.right(answer)
    own = _ways(script, answer, [{}]) if any(not it.is_right for it in script.before(answer)) else ()
    if not any(is_coarse(answer, scenario, habit) for scenario in (right, *own)):
        return False
    answer.rounded_too_far = True
    if habit:
        answer.verdicts = [CARRIED if verdict == WRONG else verdict for verdict in answer.verdicts]
        answer.paid_by.append(Claim(right, CARRIED, (ROUNDING,)))
    return True


PAYING = (the_key, own_rounded_answers, own_answers, own_formulas, same_mistake_again)
EXPLAINING = (known_mistake, copied_column, rounded_too_far)


def judge(script: Script, answer: Answer) -> Answer:
    _pay(script, answer, PAYING)
    if answer.missed:
        any(explains(script, answer) for explains in EXPLAINING)
    if answer.missed and not answer.copied_from:
        _pay(script, answer, [same_slip_again])
    return answer


def _pay(script: Script, answer: Answer, hypotheses: Iterable[Callable[[Script, Answer], Iterator[Claim]]]) -> None:
    for claim in (claim for hypothesis in hypotheses for claim in hypothesis(script, answer)):
        hits = answer.part.fits(answer.reading, claim.scenario)
        if not (gained := [at for at in answer.missed if hits[at]]):
            continue
        if idle := [own for own in claim.formulas if own in script.idle_formulas]:
            answer.refusal = answer.refusal or Refusal(wording.IDLE_FORMULA, idle)
            continue
        if claim.verdict == CARRIED and (refused := refusal(script, answer, claim.scenario)):
            answer.refusal = answer.refusal or refused
            continue
        for at in gained:
            answer.verdicts[at] = claim.verdict
        answer.take_unrounded(claim.scenario, gained)
        answer.paid_by.append(claim)
        if not answer.missed:
            return
