"""AdaBoost: errors, vote weights, stumps and the final vote."""

from quizgen.boosting import adaboost
from quizgen.boosting.approximate import log
from quizgen.boosting.cuts import LEAST_SQUARES, Cut, Features, cuts, sides
from quizgen.boosting.exact import HALF, ONE, ZERO, Numbers, Q, Vector, last, mean, spread, total, vector, written
from quizgen.boosting.trees import Tree, predict

from . import flaws
from .convention import Convention
from .leaves import misread_boundary
from .model import Step, step
from .splits import Column, chooses_threshold, misplace_threshold_across, show_cuts
from .writer import Writer


def wrong_rows(writer: Writer, y: Vector, h: Vector) -> str:
    return f"The classifier is wrong on {writer.row_numbers(y != h)}."


@step("Weighted error", "ada-error", kind="error")
def weighted_error(c: Convention, y: Vector, h: Vector, w: Vector) -> Q:
    """The share of the weights w on rows where the outputs h differ from the labels y."""
    return adaboost.weighted_error(y, h, w)


@weighted_error.working
def _(writer: Writer, y: Vector, h: Vector, w: Vector) -> None:
    writer.say(wrong_rows(writer, y, h))
    wrong = r"[[\text{wrong}: <w>]]"
    writer.derive(wrong if total(w) == 1 else rf"\frac{{{wrong}}}{{[[<w>]]}}", only=y != h)


def measures_error(target: Step) -> None:
    """Set up a step that gives the share of the weight on wrong rows, from the labels, predictions and weights."""
    target.flaw = lambda c, value, *_: flaws.impossible(
        flaws.outside(value, ZERO, ONE), "An error is a share of the total weight, so it lies between 0 and 1."
    )
    target.mistake(
        "unweighted-error",
        lambda c, y, h, w: target(c, y, h, spread(ONE, len(y))),
        "<value> counts the wrong rows; add their weights.",
    )
    target.mistake(
        "accuracy-for-error",
        lambda c, y, h, w: 1 - target(c, y, h, w),
        "<value> is the right rows' share; the error is the rest.",
    )


measures_error(weighted_error)
weighted_error.mistake(
    "unnormalised-weights",
    lambda c, y, h, w: total(w[y != h]) if total(w) != 1 else None,
    "<value> is the wrong rows' weight; divide by the total weight.",
)
weighted_error.mistake(
    "unweighted-error",
    lambda c, y, h, w: total(spread(ONE, len(y))[y != h]) or None,
    "<value> is the number of wrong rows; add their weights.",
)
weighted_error.mistake(
    "divided-by-rows",
    weighted_error.unless_right(lambda c, y, h, w: total(w[y != h]) / len(y)),
    "<value> divides the wrong rows' weight by the number of rows; divide by the total weight.",
)
weighted_error.mistake(
    "doubled-error",
    weighted_error.unless_right(lambda c, y, h, w: 2 * weighted_error(c, y, h, w)),
    "<value> multiplies each weight by the gap between label and output, 2 on a wrong row; count each weight once.",
)


@step("Vote weight", "alpha")
def vote_weight(c: Convention, error: Numbers) -> Numbers:
    """AdaBoost's alpha for a classifier with this weighted error."""
    return adaboost.alpha(error, c.alpha_factor)


vote_weight.shown_as(lambda c: (r"\frac{1}{2} " if c.alpha == "half" else "") + r"\ln \frac{1 - <error>}{<error>}")
vote_weight.flaw = lambda c, value, error: flaws.hint(
    flaws.opposed(value, HALF - error), "A vote weight is positive for an error below a half, and negative above."
)
vote_weight.misread(
    "alpha-convention",
    "alpha",
    lambda c, _: (
        r"<value> has no half; this sheet's $\alpha$ has one."
        if c.alpha == "half"
        else r"<value> has a half; this sheet's $\alpha$ has none."
    ),
)
vote_weight.mistake(
    "reversed-sign", lambda c, e: -vote_weight(c, e), r"<value> has the ratio upside down; $1 - \epsilon$ is on top."
)
vote_weight.mistake(
    "wrong-log-base", lambda c, e: vote_weight(c, e) / log(Q(10)), r"<value> uses $\log_{10}$; use $\ln$."
)
vote_weight.mistake(
    "no-log", lambda c, e: (1 - e) / e * c.alpha_factor, "<value> uses the ratio itself; take its natural log."
)
vote_weight.mistake("log-base-2", lambda c, e: vote_weight(c, e) / log(Q(2)), r"<value> uses $\log_2$; use $\ln$.")
vote_weight.mistake(
    "wrong-ratio",
    lambda c, e: -log(e) * c.alpha_factor,
    r"<value> takes the log of $1/\epsilon$; the ratio is $(1 - \epsilon)/\epsilon$.",
)
vote_weight.mistake(
    "wrong-ratio",
    lambda c, e: written(log(1 - e)) / e * c.alpha_factor,
    r"<value> takes the log of $1 - \epsilon$ and then divides; take the log of the whole ratio.",
)
vote_weight.mistake(
    "half-inside-log",
    lambda c, e: log(written((1 - e) / e) / 2) if c.alpha == "half" else None,
    "<value> halves the ratio; take the log first, then halve.",
)


def stump_columns(c: Convention) -> list[Column]:
    if c.criterion == "gini":
        return [("Drop in Gini", lambda cut: LEAST_SQUARES.gain(cut) / (2 * (cut.left_weight + cut.right_weight)))]
    return [("Left predicts", lambda cut: adaboost.side_classes(cut)[0]), ("Weighted error", adaboost.cut_error)]


def best_stump_cuts(c: Convention, X: Features, y: Vector, w: Vector) -> tuple[list[Cut], list[Cut]]:
    """Every candidate, and those that tie for best."""
    return cuts(X, w * y, w), adaboost.best_splits(X, y, w, c.criterion)


@step("Best stump", "ada-error split criterion", kind="error")
def best_stump(c: Convention, x: Vector, y: Vector, w: Vector) -> Q:
    """The threshold of the best classification stump under weights w."""
    return adaboost.best_splits(x, y, w, c.criterion)[0].threshold


@best_stump.working
def _(writer: Writer, x: Vector, y: Vector, w: Vector) -> None:
    if writer.c.criterion == "error":
        writer.say("At each threshold, add the wrong rows' weights for both ways round, and keep the smaller.")
    show_cuts(writer, *best_stump_cuts(writer.c, x, y, w), stump_columns(writer.c), [writer.symbols["x"]])
    writer.state()


best_stump.domain = lambda c, x, y, w: adaboost.check_signs(y)
chooses_threshold(best_stump, lambda c, x, y, w: adaboost.best_splits(x, y, w, c.criterion))
best_stump.mistake(
    "unweighted-error",
    lambda c, x, y, w: best_stump(c, x, y, spread(ONE, len(y))),
    "<value> gets the fewest rows wrong; the best stump gets the least weight wrong.",
)
misplace_threshold_across(best_stump)


@step("Stump's classes", "boundary criterion", kind="output")
def stump_classes(c: Convention, x: Vector, y: Vector, w: Vector, t: Q) -> Vector:
    """The class that the best stump with threshold t predicts for each row."""
    return predict(_stump(c, x, y, w, t), x, c.equal_goes_left)


def _stump(c: Convention, x: Vector, y: Vector, w: Vector, t: Q) -> Tree:
    left, right = sides(x, t, c.equal_goes_left)
    cut = Cut(0, t, total((w * y)[left]), total(w[left]), total((w * y)[right]), total(w[right]))
    return adaboost.stump_at(cut, c.criterion)


@stump_classes.working
def _(writer: Writer, x: Vector, y: Vector, w: Vector, t: Q) -> None:
    left, right = predict(_stump(writer.c, x, y, w, t), vector([t - 1, t + 1]), writer.c.equal_goes_left)
    where = writer.condition(writer.symbols["x"], t, left=True)
    writer.say(f"The stump predicts {writer.cell(left)} where {where}, and {writer.cell(right)} elsewhere.")
    writer.state()


stump_classes.discrete = True
stump_classes.domain = lambda c, x, y, w, t: adaboost.check_signs(y)
stump_classes.flaw = lambda c, value, *_: flaws.impossible(any(abs(value) != 1), "A class is $+1$ or $-1$.")
stump_classes.mistake(
    "unweighted-error",
    stump_classes.unless_right(lambda c, x, y, w, t: stump_classes(c, x, y, spread(ONE, len(y)), t)),
    "<value> chooses the classes by counting rows; add their weights.",
)
misread_boundary(stump_classes)


@step("Score", "ada-vote")
def vote(c: Convention, alphas: Vector, outputs: Vector) -> Q:
    """The ensemble's score at one point, from each classifier's vote weight and output there."""
    return total(alphas * outputs)


vote.shown_as(r"[[m: <alphas> \cdot <outputs>]]")
vote.flaw = lambda c, value, alphas, h: flaws.hint(
    abs(value) > total(abs(alphas * h)) + flaws.slack(value) * len(h),
    "A score cannot be larger in size than all the votes together.",
)
vote.mistake("unweighted-vote", lambda c, alphas, h: total(h), r"<value> counts the votes; weigh each by its $\alpha$.")
vote.mistake(
    "last-tree-only",
    lambda c, alphas, h: last(alphas * h),
    "<value> is the last classifier's vote alone; add them all.",
)
vote.mistake(
    "unweighted-vote", lambda c, alphas, h: mean(h), r"<value> averages the votes; weigh each by its $\alpha$, and add."
)
vote.mistake(
    "normalised-vote",
    vote.unless_right(lambda c, alphas, h: vote(c, alphas, h) / total(alphas)),
    "<value> divides by the sum of the vote weights; the score is the plain weighted sum.",
)
vote.mistake(
    "averaged-trees",
    vote.unless_right(lambda c, alphas, h: vote(c, alphas, h) / len(h)),
    "<value> averages the weighted votes; add them.",
)
vote.mistake(
    "dropped-sign",
    vote.unless_right(lambda c, alphas, h: total(alphas)),
    "<value> adds every vote weight; a classifier that outputs $-1$ subtracts its own.",
)
