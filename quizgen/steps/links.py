"""From scores to probabilities and expected counts, and back."""

from quizgen.boosting import loop
from quizgen.boosting.approximate import exp, log, logit, sigmoid, worked_sigmoid
from quizgen.boosting.exact import HALF, ONE, ZERO, Numbers, OutOfDomain, Q, written
from quizgen.boosting.losses import binary

from . import flaws
from .convention import Convention
from .gradients import IS_DERIVATIVE, unsigned
from .model import EARLIER_UPDATE, Flaw, step
from .slope_mistakes import WRONG_VARIABLE, slope_by_fitted


@step("Probability", "log-odds", kind="gradient")
def probability(c: Convention, F: Numbers) -> Numbers:
    """The probability for log-odds F."""
    return worked_sigmoid(F)


probability.flaw = lambda c, value, F: flaws.impossible(
    flaws.outside(value, ZERO, ONE), "A probability lies between 0 and 1."
)
probability.inverse = logit
probability.shown_as(r"\frac{1}{1 + e^{-<F>}}")
probability.mistake(
    "log-odds-for-probability", lambda c, F: F, "<value> is the log-odds; the probability is $1/(1 + e^{-F})$."
)
probability.mistake("odds-for-probability", lambda c, F: exp(F), "<value> is the odds $e^F$; divide by $1 + e^F$.")
probability.mistake("wrong-class", lambda c, F: sigmoid(-F), "<value> is $1 - p$; the exponent is $-F$, not $F$.")
probability.mistake(
    "added-after-link",
    lambda c, F, *, F_old, h, nu: loop.update(written(sigmoid(F_old)), h, nu),
    "<value> adds the tree to the probability; add it to the log-odds, then convert.",
    borrows=EARLIER_UPDATE,
)
probability.mistake(
    "probability-for-log-odds",
    lambda c, F, *, F_old, h, nu: worked_sigmoid(loop.update(written(sigmoid(F_old)), h, nu)),
    "<value> takes the earlier probability for the earlier score; add the tree to the log-odds.",
    borrows=EARLIER_UPDATE,
)
probability.mistake(
    "odds-for-probability",
    lambda c, F: exp(-F),
    "<value> is $e^{-F}$, the odds against; the probability is $1/(1 + e^{-F})$.",
)


@step("Log-odds", "log-odds")
def log_odds(c: Convention, p: Numbers) -> Numbers:
    """The log-odds of a probability p."""
    return logit(p)


log_odds.flaw = lambda c, value, p: flaws.hint(
    flaws.opposed(value, p - HALF), "Log-odds are positive for a probability above a half, and negative below."
)
log_odds.shown_as(r"\ln \frac{<p>}{1 - <p>}")
log_odds.mistake(
    "probability-for-log-odds", lambda c, p: p, r"<value> is the probability; the log-odds is $\ln(p/(1 - p))$."
)
log_odds.mistake("no-log", lambda c, p: p / (1 - p), "<value> is the odds; take its natural log.")
log_odds.mistake("log-of-probability", lambda c, p: log(p), r"<value> is $\ln p$; the log-odds is $\ln(p/(1 - p))$.")
log_odds.mistake("wrong-class", lambda c, p: -logit(p), "<value> has the ratio upside down; $p$ is on top.")
log_odds.mistake("wrong-log-base", lambda c, p: logit(p) / log(Q(10)), r"<value> uses $\log_{10}$; use $\ln$.")
log_odds.mistake("log-base-2", lambda c, p: logit(p) / log(Q(2)), r"<value> uses $\log_2$; use $\ln$.")


@step("Expected count", "log-link", kind="gradient")
def expected_count(c: Convention, F: Numbers) -> Numbers:
    """The Poisson mean for a score F on the log scale."""
    return exp(F)


expected_count.flaw = lambda c, value, F: flaws.impossible(
    flaws.negative(value), "An expected count cannot be negative."
)
expected_count.inverse = log
expected_count.shown_as("e^{<F>}")
expected_count.mistake("score-for-mean", lambda c, F: F, "<value> is the score on the log scale; the count is $e^F$.")
expected_count.mistake(
    "added-after-link",
    lambda c, F, *, F_old, h, nu: loop.update(written(exp(F_old)), h, nu),
    "<value> adds the tree to the count; add it to the score, then take $e^F$.",
    borrows=EARLIER_UPDATE,
)
expected_count.mistake("reversed-sign", lambda c, F: exp(-F), "<value> is $e^{-F}$; the count is $e^F$.")
expected_count.mistake(
    "wrong-link",
    lambda c, F: worked_sigmoid(F),
    "<value> is $1/(1 + e^{-F})$, which gives a probability; a count is $e^F$.",
)
expected_count.mistake(
    "wrong-link",
    lambda c, F: exp(F * log(Q(10))),
    "<value> is $10^F$; the score is a natural log, so the count is $e^F$.",
)


@step("Negative gradient", "loss link", kind="gradient")
def fitted_gradient(c: Convention, y: Numbers, fitted: Numbers) -> Numbers:
    """The negative gradient of log or Poisson loss, from probabilities or expected counts already worked out."""
    if c.loss not in ("log", "poisson"):
        raise OutOfDomain("fitted_gradient needs the log or the poisson loss")
    return y - fitted


@fitted_gradient.check
def _(c: Convention, value: Numbers, y: Numbers, fitted: Numbers) -> Flaw | None:
    return flaws.steep(c, value) or flaws.hint(flaws.opposed(value, y - fitted), flaws.DOWNHILL)


fitted_gradient.domain = lambda c, y, fitted: c.loss == "log" and flaws.outside(y, ZERO, ONE) and binary(y)
fitted_gradient.shown_as("<y> - <fitted>")
fitted_gradient.mistake("reversed-sign", lambda c, y, fitted: fitted - y, IS_DERIVATIVE)


fitted_gradient.mistake(
    "log-odds-for-probability",
    lambda c, y, p: y - logit(p),
    "<value> compares $y$ with $F$; compare it with $p$.",
    "log",
)
fitted_gradient.mistake(
    "score-for-mean",
    lambda c, y, mu: y - log(mu),
    "<value> compares $y$ with $F$; compare it with the expected count $e^F$.",
    "poisson",
)
fitted_gradient.mistake(
    "dropped-sign",
    lambda c, y, fitted: unsigned(y - fitted),
    "<value> gives sizes only; the negative gradient is negative where the prediction is too high.",
)
fitted_gradient.mistake("wrong-variable", slope_by_fitted, WRONG_VARIABLE, "log poisson")
