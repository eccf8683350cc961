"""AdaBoost's stumps on several features, which may be numbers, categories or yes/no attributes."""

from quizgen.boosting import adaboost
from quizgen.boosting.cuts import Cut, Features, columns
from quizgen.boosting.exact import ONE, ZERO, OutOfDomain, Q, Vector, spread, vector
from quizgen.boosting.trees import Branch, predict

from . import flaws
from .adaboost import stump_classes
from .convention import Convention
from .model import step
from .notation import subscripted
from .trees import feature_names
from .writer import Writer


def _best(x: Vector, y: Vector, w: Vector) -> list[Cut]:
    adaboost.weighted_error(y, y, w)  # refuses other labels than -1 and +1
    return adaboost.best_splits(x, y, w)


def _stump(x: Vector, y: Vector, w: Vector) -> Branch:
    return adaboost.stump_at(_best(x, y, w)[0])


def _in_words(writer: Writer, stump: Branch, name: str) -> str:
    where, signs = writer.condition(name, stump.threshold, True), "+-" if stump.left == 1 else "-+"
    return f"The best stump on ${name}$ predicts ${signs[0]}1$ where {where}, and ${signs[1]}1$ elsewhere."


@step("Each feature's stump", "ada-error split either-way label-order", kind="error")
def stump_errors(c: Convention, X: Features, y: Vector, w: Vector) -> Vector:
    """For each feature, the least weighted error of a stump on it."""
    return vector(adaboost.cut_error(_best(x, y, w)[0]) for x in columns(X))


@stump_errors.working
def _(writer: Writer, X: Features, y: Vector, w: Vector) -> None:
    wrong = r"[[\text{wrong}: <w>]]"
    for number, (x, name, error) in enumerate(zip(columns(X), feature_names(writer, X), writer.result), 1):
        missed = predict(stump := _stump(x, y, w), x) != y
        writer.say(f"{_in_words(writer, stump, name)} It is wrong on {writer.row_numbers(missed)}.")
        pattern = wrong if sum(w) == 1 else rf"\frac{{{wrong}}}{{[[<w>]]}}"
        writer.derive(pattern, subscripted(writer.name, number), error, only=missed)


stump_errors.flaw = lambda c, value, *_: (
    flaws.impossible(
        flaws.outside(value, ZERO, ONE), "An error is a share of the total weight, so it lies between 0 and 1."
    )
    or flaws.hint(
        flaws.outside(value, ZERO, ONE / 2), "A stump with an error above a half does better the other way round."
    )
)
stump_errors.mistake(
    "unweighted-error",
    lambda c, X, y, w: stump_errors(c, X, y, spread(ONE, len(y))) if len(set(w)) > 1 else None,
    "<value> counts the wrong rows; add their weights.",
)
stump_errors.mistake(
    "accuracy-for-error",
    lambda c, X, y, w: 1 - stump_errors(c, X, y, w),
    "<value> gives the right rows' share; the error is the rest.",
)


def _column(X: Features, feature: Q) -> Vector:
    if feature not in range(1, len(columns(X)) + 1):
        raise OutOfDomain(f"the feature must be a number from 1 to {len(columns(X))}")
    return columns(X)[int(feature) - 1]


@step("Stump's classes", "split either-way label-order", kind="output")
def feature_stump(c: Convention, X: Features, y: Vector, w: Vector, feature: Q) -> Vector:
    """The class that the best stump on one feature, counted from 1, predicts for each row."""
    x = _column(X, feature)
    return predict(_stump(x, y, w), x)


@feature_stump.working
def _(writer: Writer, X: Features, y: Vector, w: Vector, feature: Q) -> None:
    writer.say(_in_words(writer, _stump(_column(X, feature), y, w), feature_names(writer, X)[int(feature) - 1]))
    writer.state()


feature_stump.discrete = True
feature_stump.flaw = stump_classes.flaw
feature_stump.is_tied = lambda c, X, y, w, feature: len(_best(_column(X, feature), y, w)) > 1
feature_stump.mistake(
    "swapped-leaves",
    lambda c, *arguments: -feature_stump(c, *arguments),
    "<value> has the stump the other way round, which gets more than half of the weight wrong.",
)
