"""AdaBoost's weights on the rows, from one round to the next."""

from quizgen.boosting import adaboost
from quizgen.boosting.approximate import exp
from quizgen.boosting.exact import ONE, Q, Vector, spread, total, vector, written

from . import flaws
from .adaboost import vote_weight, wrong_rows
from .convention import Convention
from .model import Flaw, step
from .writer import Writer


def _negative_weight(c: Convention, value: Vector, *_: object) -> Flaw | None:
    return flaws.impossible(flaws.negative(value), "A weight cannot be negative.")


def _not_normalised(c: Convention, value: Vector, *_: object) -> Flaw | None:
    unfinished = flaws.hint(flaws.not_a_whole(value), "Normalised weights add up to 1, and these do not.")
    return _negative_weight(c, value) or unfinished


@step("Weights before normalising", "reweight", kind="weights")
def reweight(c: Convention, y: Vector, h: Vector, w: Vector, alpha: Q) -> Vector:
    """The weights after a round and before normalising, by the rule that goes with the convention's alpha."""
    return w * written(exp(_exponents(c, y, h) * alpha))


def _exponents(c: Convention, y: Vector, h: Vector) -> Vector:
    return -y * h if c.alpha == "half" else (1 - y * h) / 2


@reweight.working
def _(writer: Writer, y: Vector, h: Vector, w: Vector, alpha: Q) -> None:
    s, right = writer.define("s", _exponents(writer.c, y, h), "s", "k"), -1 if writer.c.alpha == "half" else 0
    writer.say(f"{wrong_rows(writer, y, h)} Let ${s}$ be $1$ on a wrong row and ${right}$ on a right one.")
    writer.derive(r"<w> \cdot e^{<s> \cdot <alpha>}")


_BACKWARDS = "<value> favours the right rows; it is the wrong rows that gain weight."
reweight.domain = lambda c, y, h, w, alpha: adaboost.check_signs(y, h)
reweight.flaw = _negative_weight
reweight.mistake("wrong-direction", lambda c, y, h, w, alpha: reweight(c, y, h, w, -alpha), _BACKWARDS)
reweight.misread("alpha-convention", "alpha", r"<value> follows the rule for the other convention of $\alpha$.")


def _scaled(y: Vector, h: Vector, w: Vector, wrong: Q, right: Q) -> Vector:
    return w * vector(right if agrees else wrong for agrees in y == h)


def _normalised(w: Vector) -> Vector:
    noted = written(w)
    return noted / total(noted)


_NO_EXPONENTIAL = r"<value> scales the weights by $\alpha$; the factor is a power of $e$."
_RESET = "<value> starts again from equal weights; scale the current ones."
_UNNORMALISED = "<value> does not sum to 1; divide each weight by the total."
reweight.mistake(
    "wrong-direction", lambda c, y, h, w, alpha: reweight(c, y, -h, w, alpha) if c.alpha == "full" else None, _BACKWARDS
)
reweight.mistake("no-exponential", lambda c, y, h, w, alpha: _scaled(y, h, w, alpha, ONE), _NO_EXPONENTIAL)
reweight.mistake(
    "no-exponential",
    lambda c, y, h, w, alpha: _scaled(y, h, w, alpha, 1 / alpha) if c.alpha == "half" else None,
    _NO_EXPONENTIAL,
)
reweight.mistake(
    "normalised-early",
    reweight.unless_right(lambda c, *arguments: _normalised(reweight(c, *arguments))),
    "<value> is already normalised; give the weights before they are divided by their total.",
)
reweight.mistake(
    "weights-reset",
    reweight.unless_right(lambda c, y, h, w, alpha: reweight(c, y, h, spread(Q(1, len(y)), len(y)), alpha)),
    _RESET,
)
reweight.mistake(
    "factors-only",
    reweight.unless_right(lambda c, y, h, w, alpha: exp(_exponents(c, y, h) * alpha)),
    "<value> gives the factors alone; multiply each by its row's weight.",
)


@step("Normalised weights", kind="weights")
def normalise(c: Convention, w: Vector) -> Vector:
    """Weights divided by their total."""
    return w / written(total(w))


@normalise.working
def _(writer: Writer, w: Vector) -> None:
    Z = writer.define("Z", total(w), "Z", "W")
    writer.say(f"Divide each weight by the total, ${Z}$.")
    writer.derive("[[<w>]]", Z, total(w))
    writer.derive(r"\frac{<w>}{<Z>}")


normalise.flaw = _not_normalised
normalise.mistake("unnormalised-weights", lambda c, w: w, _UNNORMALISED)
normalise.mistake(
    "divided-by-rows",
    normalise.unless_right(lambda c, w: w / len(w)),
    "<value> divides by the number of rows; divide by the total weight.",
)
normalise.mistake(
    "divided-by-largest",
    normalise.unless_right(lambda c, w: w / max(w, default=ONE)),
    "<value> divides by the largest weight; divide by the total.",
)


@step("New weights", "ada-weights", kind="weights")
def new_weights(c: Convention, y: Vector, h: Vector, w: Vector, error: Q) -> Vector:
    """The normalised weights after a round, which are the same under both conventions for alpha."""
    return adaboost.new_weights(y, h, w, error)


@new_weights.working
def _(writer: Writer, y: Vector, h: Vector, w: Vector, error: Q) -> None:
    eps, share = writer.symbols["error"], vector(1 - error if right else error for right in y == h)
    s, Z = writer.define("s", share, "s", "k"), writer.define("Z", total(w / share), "Z", "W")
    writer.say(
        f"{wrong_rows(writer, y, h)} Let ${s}$ be ${eps}$ on a wrong row and $1 - {eps}$ on a right one. "
        f"Divide each weight by its ${s}$, and then by the new total, ${Z}$."
    )
    writer.derive(r"[[\frac{<w>}{<s>}]]", Z, total(w / share))
    writer.derive(r"\frac{<w>}{<Z> \cdot <s>}")


_HALF, _FULL = Convention(alpha="half"), Convention(alpha="full")


def _by_alpha(rule: Convention, say: Convention, y: Vector, h: Vector, w: Vector, error: Q) -> Vector:
    """Unnormalised weights by one convention's rule, with another's alpha."""
    return reweight(rule, y, h, w, written(vote_weight(say, error)))


new_weights.flaw = _not_normalised
new_weights.mistake(
    "unnormalised-weights",
    lambda c, y, h, w, e: _by_alpha(c, c, y, h, w, e),
    _UNNORMALISED,
)
new_weights.mistake("wrong-direction", lambda c, y, h, w, e: new_weights(c, y, -h, w, e), _BACKWARDS)
new_weights.mistake(
    "weights-reset",
    lambda c, y, h, w, e: new_weights(c, y, h, spread(ONE, len(y)), e) if len(set(w)) > 1 else None,
    _RESET,
)
new_weights.mistake("unnormalised-weights", lambda c, y, h, w, e: _scaled(y, h, w, 1 / e, 1 / (1 - e)), _UNNORMALISED)
new_weights.mistake(
    "unnormalised-weights",
    lambda c, y, h, w, e: _by_alpha(c.other("alpha"), c.other("alpha"), y, h, w, e),
    _UNNORMALISED,
)
new_weights.mistake(
    "mixed-alpha-rules",
    lambda c, y, h, w, e: _normalised(_by_alpha(_FULL, _HALF, y, h, w, e)),
    r"<value> scales only the wrong rows, by an $\alpha$ that has a half; that moves the weights too little.",
)
new_weights.mistake(
    "mixed-alpha-rules",
    lambda c, y, h, w, e: _normalised(_by_alpha(_HALF, _FULL, y, h, w, e)),
    r"<value> scales both wrong and right rows, by an $\alpha$ that has no half; that moves the weights too far.",
)
new_weights.mistake(
    "no-exponential",
    lambda c, y, h, w, e: _normalised(_scaled(y, h, w, written(vote_weight(c, e)), ONE)),
    _NO_EXPONENTIAL,
)
