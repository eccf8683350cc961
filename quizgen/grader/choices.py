"""Marking a choice or a multi-select."""

from quizgen.boosting.exact import ONE, ZERO, Q
from quizgen.manifest.issued import letters
from quizgen.problems.expressions import Scope
from quizgen.problems.model import Part, Slip
from quizgen.steps.notation import plain

from .arithmetic import Unreadable
from .attempt import UNEXPLAINED, Attempt
from .marks import CARRIED, PARTIAL, RIGHT, WRONG, Mark, unreadable
from .typed import read_options


def mark_choice(attempt: Attempt, part: Part, text: str, key: str) -> Mark:
    variant, trail, shown = attempt.variant, attempt.trail, attempt.variant.shown[part.index]
    options = [part.options[number] for number in shown] if part.options else []
    texts = [option.text.fill(variant.values) for option in options] or [
        plain(value, attempt.problem.places) for value in shown
    ]
    try:
        chosen = read_options(text, texts, part.kind == "multi-select")
    except Unreadable as cause:
        return unreadable(part, text, key, cause)
    right = frozenset(ord(letter) - ord("A") for letter in key.split(", ") if letter)
    # A corrected template can leave no option right. That is no fault of the student's.
    share = _share(chosen, right) if right else ONE
    verdict = RIGHT if share == 1 else PARTIAL if share else WRONG
    slips: dict[Slip, Scope] = {}
    reasons: list[str] = []
    names: list[str] = []
    if verdict != RIGHT and (trail.astray or trail.charged) and not trail.trivial:
        for scope, slip in trail.carried(part):
            if variant.right_options(part, scope) == chosen:
                share, verdict = max(share, attempt.credit.for_carried), CARRIED
                reasons, names = [attempt.carried_reason(part, bool(slip))], list(slip.names if slip else ())
                break
    if verdict in (WRONG, PARTIAL):
        if options:
            names = [
                options[at].mistake
                for at in sorted(chosen ^ right if part.kind != "choice" else chosen)
                if options[at].mistake
            ]
            whys = {at: options[at].why for at in sorted(chosen - right)}
            reasons = [
                f"{letters([at])} is not right. {why.fill(variant.values) if why else ''}".strip()
                for at, why in whys.items()
            ]
            if part.kind != "choice" and right - chosen:
                reasons.append(f"True statements that you left out: {len(right - chosen)}.")
            share = max([share, *(attempt.credit.for_mistake(name) for name in names if part.kind == "choice")])
        else:
            slips = {
                slip: scope for scope, slip in trail.diagnoses(part) if variant.right_options(part, scope) == chosen
            }
            names = [name for slip in slips for name in slip.names]
            reasons = attempt.slip_reasons(part, slips) or [UNEXPLAINED.format("")]
            share = max(map(attempt.credit.for_slip, slips), default=ZERO)
        verdict = PARTIAL if share else WRONG
    trail.charge(list(slips))
    if part.answer in attempt.problem.nodes and part.kind == "choice":
        (at,) = chosen
        value = variant.values[part.answer] if verdict == RIGHT else options[at].value if options else shown[at]
        if value is not None:
            trail.record(part, value, value, verdict == RIGHT)
    return Mark(
        text,
        letters(chosen),
        key,
        part.points * share,
        part.points,
        verdict,
        tuple(dict.fromkeys(names)),
        tuple(reasons),
    )


def _share(chosen: frozenset[int], right: frozenset[int]) -> Q:
    """Each wrong tick cancels a right one, down to nothing."""
    return Q(max(0, len(chosen & right) - len(chosen - right)), len(right))
