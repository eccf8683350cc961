"""Choosing the number of rounds and the rate."""

from itertools import accumulate, pairwise

from quizgen import limits
from quizgen.boosting.approximate import log
from quizgen.boosting.exact import ONE, ZERO, OutOfDomain, Q, Undefined, Vector, vector

from . import flaws
from .convention import Convention
from .model import Flaw, step
from .notation import given
from .writer import Writer


def _idle_rounds(curve: Vector) -> list[int]:
    """After each round, how many rounds have passed since the best so far."""
    losses = curve.tolist()
    if not losses:
        raise Undefined("the curve has no rounds")
    return [last - losses.index(min(losses[: last + 1])) for last in range(len(losses))]


def _stop(curve: Vector, patience: Q) -> Q:
    return _first_reaching(_idle_rounds(curve), patience)


def _first_reaching(counts: list[int], patience: Q) -> Q:
    return Q(next((number for number, count in enumerate(counts, 1) if count >= patience), len(counts)))


def _not_a_round(c: Convention, value: Q, curve: Vector, *_: object) -> Flaw | None:
    stray = flaws.not_a_count(value, 1, len(curve))
    return flaws.impossible(stray, "A round is a whole number, counted from 1, and no later than the last one listed.")


@step("Best round", "best-round", kind="round")
def best_round(c: Convention, curve: Vector) -> Q:
    """The first round at which a curve of losses is lowest."""
    return Q(len(curve) - _idle_rounds(curve)[-1])


@best_round.working
def _(w: Writer, curve: Vector) -> None:
    w.say(f"The lowest loss is {w.cell(min(curve))}. Let ${w.name}$ be the first round that has it.")
    w.state()


best_round.discrete = True
best_round.flaw = _not_a_round
best_round.mistake(
    "last-round", lambda c, curve: Q(len(curve)), "<value> is the last round; take the one with the lowest loss."
)
best_round.mistake(
    "off-by-one", lambda c, curve: best_round(c, curve) - 1, "<value> counts from 0; rounds count from 1."
)
best_round.mistake(
    "first-dip",
    lambda c, curve: _stop(curve, ONE) - 1,
    "<value> is where the loss first turns up; it falls lower later.",
)
best_round.mistake(
    "loss-for-round",
    lambda c, curve: curve[int(best_round(c, curve)) - 1],
    "<value> is the lowest loss; give the number of its round.",
)


@step("Stopping round", "best-round patience", kind="round")
def stopping_round(c: Convention, curve: Vector, patience: Q) -> Q:
    """The last round that is trained when early stopping waits `patience` rounds for an improvement."""
    return _stop(curve, patience)


@stopping_round.working
def _(w: Writer, curve: Vector, patience: Q) -> None:
    body = [
        [str(number), w.cell(loss), str(idle)] for number, (loss, idle) in enumerate(zip(curve, _idle_rounds(curve)), 1)
    ]
    w.table(["Round", "Loss", "Rounds without improvement"], body[: int(w.result)], int(w.result) - 1)
    if _idle_rounds(curve)[int(w.result) - 1] >= patience:
        w.say(f"The last round trained, ${w.name}$, is the first whose count reaches the patience, {w.cell(patience)}.")
    else:
        w.say(f"No count reaches the patience, {w.cell(patience)}, so training runs to the last round, ${w.name}$.")
    w.state()


stopping_round.discrete = True
stopping_round.flaw = _not_a_round
stopping_round.mistake(
    "off-by-one", lambda c, curve, p: _stop(curve, p) - 1, "<value> is one round short; rounds count from 1."
)
stopping_round.mistake(
    "best-for-stop",
    lambda c, curve, p: stopping_round(c, curve, p) - p,
    "<value> is the best round so far; training goes on past it.",
)
stopping_round.mistake(
    "off-by-one",
    lambda c, curve, p: stopping_round(c, curve, p) + 1,
    "<value> waits one round longer than the patience.",
)
stopping_round.mistake(
    "last-round", lambda c, curve, p: Q(len(curve)), "<value> is the end of the curve; training stops sooner."
)


def _never_reset(c: Convention, curve: Vector, patience: Q) -> Q:
    return _first_reaching(list(accumulate(int(idle > 0) for idle in _idle_rounds(curve))), patience)


def _against_previous(c: Convention, curve: Vector, patience: Q) -> Q:
    counts = [0]
    for before, after in pairwise(curve):
        counts.append(0 if after < before else counts[-1] + 1)
    return _first_reaching(counts, patience)


stopping_round.mistake(
    "ignored-patience",
    stopping_round.unless_right(lambda c, curve, p: _stop(curve, ONE)),
    "<value> is the first round that fails to improve; training waits for as many in a row as the patience.",
)
stopping_round.mistake(
    "patience-not-reset",
    stopping_round.unless_right(_never_reset),
    "<value> counts every round that fails to improve; a new best starts the count again.",
)
stopping_round.mistake(
    "previous-for-best",
    stopping_round.unless_right(_against_previous),
    "<value> compares each round with the one before; compare it with the best so far.",
)


@step("Residual left", "update", kind="decay")
def residual_after(c: Convention, r: Q, nu: Q, rounds: Q) -> Q:
    """What is left of a residual r when each of several trees fits it exactly and is shrunk by nu."""
    if rounds.denominator != 1 or not 0 <= rounds <= limits.POWER:
        raise OutOfDomain(f"the number of rounds must be a whole number from 0 to {limits.POWER}")
    return r * (1 - nu) ** int(rounds)


@residual_after.working
def _(w: Writer, r: Q, nu: Q, rounds: Q) -> None:
    rate, count = w.symbols["nu"], w.symbols["rounds"]
    w.say(f"A round removes the share ${rate}$ of the residual and leaves $1 - {rate}$. Take ${count} = {rounds}$.")
    w.derive(r"<r> \cdot (1 - <nu>)^{<rounds>}")


residual_after.flaw = lambda c, value, r, nu, m: flaws.hint(
    0 <= nu <= 1 and flaws.beyond(value, vector([ZERO, r])), "What is left lies between 0 and the first residual."
)
residual_after.mistake(
    "linear-decay",
    lambda c, r, nu, m: r * (1 - nu * m),
    "<value> removes the same amount each round; each tree sees a smaller residual.",
)
_REMAINDER = r"<value> keeps the share $\nu$ each round; that share is removed, and $1 - \nu$ stays."
residual_after.mistake("rate-for-remainder", lambda c, r, nu, m: residual_after(c, r, 1 - nu, m), _REMAINDER)
residual_after.mistake(
    "off-by-one", lambda c, r, nu, m: residual_after(c, r, nu, m) / (1 - nu), "<value> applies one tree too few."
)
residual_after.mistake(
    "off-by-one", lambda c, r, nu, m: residual_after(c, r, nu, m) * (1 - nu), "<value> applies one tree too many."
)
residual_after.mistake(
    "removed-for-left",
    lambda c, r, nu, m: r - residual_after(c, r, nu, m),
    "<value> is how much has been removed; give what is left.",
)
residual_after.mistake(
    "one-round-only",
    lambda c, r, nu, m: r * (1 - nu) if m > 2 else None,
    "<value> is what one round leaves; every round shrinks it again.",
)
residual_after.mistake(
    "misplaced-power",
    residual_after.unless_right(lambda c, r, nu, m: r - residual_after(c, r, 1 - nu, m)),
    r"<value> uses $1 - \nu^m$; the whole of $1 - \nu$ is raised to the power.",
)
residual_after.mistake(
    "share-for-amount",
    residual_after.unless_right(lambda c, r, nu, m: residual_after(c, ONE, nu, m)),
    "<value> is the share that is left; multiply it by the first residual.",
)


@step("Rounds needed", "update", kind="decay")
def rounds_needed(c: Convention, share: Q, nu: Q) -> Q:
    """The fewest rounds after which at most this share of a residual is left."""
    if not (0 < share < 1 and 0 < nu < 1):
        raise Undefined("the share and the rate must lie between 0 and 1")
    nearest = round(log(share) / log(1 - nu))
    if nearest > limits.POWER:
        raise Undefined(f"more than {limits.POWER} rounds are needed")
    # The logs are approximate, so the boundary is settled exactly.
    return Q(nearest if (1 - nu) ** nearest <= share else nearest + 1)


@rounds_needed.working
def _(w: Writer, share: Q, nu: Q) -> None:
    k, rate, left = w.define("k", log(share) / log(1 - nu), "k", "u"), w.symbols["nu"], w.symbols["share"]
    w.say(f"After ${k}$ rounds the share left is $(1 - {rate})^{k}$. Set that to ${left} = {given(share)}$, and solve.")
    w.derive(r"\frac{\ln(<share>)}{\ln(1 - <nu>)}", k, w.values["k"])
    w.say(f"Rounds are whole, so the number needed, ${w.name}$, is ${k}$ rounded up.")
    w.state()


rounds_needed.discrete = True
rounds_needed.flaw = lambda c, value, *_: flaws.impossible(
    value < 0 or value.denominator != 1, "A number of rounds is whole, and not negative."
)
rounds_needed.mistake(
    "off-by-one", lambda c, share, nu: rounds_needed(c, share, nu) - 1, "<value> rounds down, which leaves too much."
)
rounds_needed.mistake(
    "linear-decay",
    lambda c, share, nu: Q(-((share - 1) // nu)),
    "<value> removes the same amount each round; each tree sees a smaller residual.",
)
rounds_needed.mistake("rate-for-remainder", lambda c, share, nu: rounds_needed(c, share, 1 - nu), _REMAINDER)
rounds_needed.mistake(
    "unrounded-count",
    rounds_needed.unless_right(lambda c, share, nu: log(share) / log(1 - nu)),
    "<value> is not a whole number of rounds; round it up.",
)
rounds_needed.mistake(
    "removed-for-left",
    rounds_needed.unless_right(lambda c, share, nu: rounds_needed(c, 1 - share, nu)),
    "<value> is when that share has been removed; it is the share that should be left.",
)
