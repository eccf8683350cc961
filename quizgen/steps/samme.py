"""AdaBoost for several classes, by SAMME. A class is a text or a number."""

from quizgen.boosting import multiclass
from quizgen.boosting.approximate import exp, log
from quizgen.boosting.cuts import best_cuts, sides
from quizgen.boosting.exact import ONE, Data, Listing, Matrix, Numbers, Q, Vector, rows, spread, total, vector, written
from quizgen.boosting.multiclass import ClassCut
from quizgen.boosting.recall import remembered
from quizgen.boosting.rules import Split, goes_left, groups_of

from .adaboost import measures_error, weighted_error, wrong_rows
from .convention import Convention
from .leaves import named_sides
from .model import step
from .notation import given, subscripted
from .row_weights import reweight
from .splits import chooses_threshold, show_cuts
from .writer import Writer


@step("Weighted error", "class-error", kind="error")
def class_error(c: Convention, y: Data, f: Data, w: Vector) -> Q:
    """The share of the weights w on rows whose predicted class f is not their class y."""
    return total(w[y != f]) / total(w)


@class_error.working
def _(writer: Writer, y: Data, f: Data, w: Vector) -> None:
    weighted_error.show(writer, y, f, w)


measures_error(class_error)


@step("Vote weight", "samme-alpha", kind="vote_weight")
def samme_weight(c: Convention, error: Numbers, K: Q) -> Numbers:
    """SAMME's alpha for a classifier with this weighted error among K classes."""
    return multiclass.samme_alpha(error, K)


samme_weight.shown_as(r"\ln \frac{1 - <error>}{<error>} + \ln(<K> - 1)")
samme_weight.mistake(
    "no-class-term", lambda c, e, K: samme_weight(c, e, Q(2)), r"<value> leaves out the term $\ln(K - 1)$."
)
samme_weight.mistake(
    "classes-miscounted", lambda c, e, K: samme_weight(c, e, K + 1), r"<value> adds $\ln K$; add $\ln(K - 1)$."
)
samme_weight.mistake(
    "alpha-convention",
    lambda c, e, K: written(samme_weight(c, e, Q(2)) / 2) + written(log(K - 1)),
    r"<value> halves the first log; SAMME's $\alpha$ has no half.",
)
samme_weight.mistake(
    "wrong-log-base", lambda c, e, K: samme_weight(c, e, K) / log(Q(10)), r"<value> uses $\log_{10}$; use $\ln$."
)


def _scaled(y: Data, f: Data, w: Vector, wrong: Q, right: Q) -> Vector:
    return w * vector(right if agrees else wrong for agrees in y == f)


@step("Weights before normalising", "samme-reweight", kind="weights")
def samme_reweight(c: Convention, y: Data, f: Data, w: Vector, alpha: Q) -> Vector:
    """The weights after a round of SAMME and before normalising."""
    return _scaled(y, f, w, written(exp(alpha)), ONE)


@samme_reweight.working
def _(writer: Writer, y: Data, f: Data, w: Vector, alpha: Q) -> None:
    s = writer.define("s", _scaled(y, f, spread(ONE, len(y)), exp(alpha), ONE), "s", "c")
    writer.say(
        f"{wrong_rows(writer, y, f)} Let the factor ${s}$ be 1 on a right row, and on a wrong one "
        f"$e^{{{writer.symbols['alpha']}}}$, which is {writer.cell(exp(alpha))}."
    )
    writer.derive(r"<w> \cdot <s>")


samme_reweight.flaw = reweight.flaw
samme_reweight.mistake(
    "wrong-direction",
    lambda c, y, f, w, alpha: _scaled(y, f, w, ONE, written(exp(alpha))),
    "<value> favours the right rows; it is the wrong rows that gain weight.",
)
samme_reweight.mistake(
    "mixed-alpha-rules",
    lambda c, y, f, w, alpha: _scaled(y, f, w, written(exp(alpha)), written(exp(-alpha))),
    r"<value> also multiplies the right rows by $e^{-\alpha}$; under SAMME they stay as they are.",
)
samme_reweight.mistake(
    "no-exponential",
    lambda c, y, f, w, alpha: _scaled(y, f, w, alpha, ONE),
    r"<value> multiplies the wrong rows by $\alpha$; the factor is $e^{\alpha}$.",
)


def _indicators(y: Data) -> Matrix:
    return multiclass.one_hot(y, list(groups_of(y)))


@remembered
def _best(c: Convention, x: Vector, y: Data, w: Vector) -> list[ClassCut]:
    return best_cuts(multiclass.class_cuts(x, _indicators(y), w), lambda cut: -multiclass.impurity(cut, c.criterion))


def show_class_cuts(
    w: Writer, candidates: list[ClassCut], best: list[ClassCut], classes: list, features: list[str]
) -> None:
    columns = [
        ("Left predicts", lambda cut: w.label(classes[cut.classes[0]])),
        ("Right predicts", lambda cut: w.label(classes[cut.classes[1]])),
        ("Weighted error", lambda cut: cut.error),
        *[("Gini impurity", lambda cut: cut.gini)] * (w.c.criterion == "gini"),
    ]
    show_cuts(w, candidates, best, columns, features)


@step("Best stump", "class-error split class-criterion", kind="error")
def best_class_stump(c: Convention, x: Vector, y: Data, w: Vector) -> Q:
    """The threshold of the best stump for several classes, under weights w."""
    return _best(c, x, y, w)[0].threshold


@best_class_stump.working
def _(writer: Writer, x: Vector, y: Data, w: Vector) -> None:
    candidates, best = multiclass.class_cuts(x, _indicators(y), w), _best(writer.c, x, y, w)
    show_class_cuts(writer, candidates, best, list(groups_of(y)), [writer.symbols["x"]])
    writer.state()


chooses_threshold(best_class_stump, _best)
best_class_stump.mistake(
    "unweighted-error",
    lambda c, x, y, w: best_class_stump(c, x, y, spread(ONE, len(y))),
    "<value> gets the fewest rows wrong; the best stump gets the least weight wrong.",
)


def _class_weights(y: Data, w: Vector, side: Vector) -> dict:
    return {label: total(w[side & (y == label)]) for label in groups_of(y)}


def _heaviest(y: Data, w: Vector, side: Vector) -> list:
    weights = _class_weights(y, w, side)
    return [label for label, own in weights.items() if own == max(weights.values())]


@step("Stump's classes", "boundary class-majority", kind="output")
def majority_classes(c: Convention, x: Data, y: Data, w: Vector, t: Split) -> Data:
    """The class that a stump predicts for each row, when each side of t takes its weighted majority."""
    left, right = (_heaviest(y, w, side)[0] for side in sides(x, t, c.equal_goes_left))
    return vector(left if own else right for own in goes_left(x, t, c.equal_goes_left))


@majority_classes.working
def _(writer: Writer, x: Data, y: Data, w: Vector, t: Split) -> None:
    for _, side, lead in named_sides(writer, x, t):
        weights = [f"{writer.label(label)} {writer.cell(own)}" for label, own in _class_weights(y, w, side).items()]
        winner = writer.label(_heaviest(y, w, side)[0])
        writer.say(f"{lead} The classes' weights there are {', '.join(weights)}, so it predicts {winner}.")
    writer.state()


majority_classes.discrete = True
majority_classes.is_tied = lambda c, x, y, w, t: any(
    len(_heaviest(y, w, side)) > 1 for side in sides(x, t, c.equal_goes_left)
)
majority_classes.mistake(
    "unweighted-error",
    majority_classes.unless_right(lambda c, x, y, w, t: majority_classes(c, x, y, spread(ONE, len(y)), t)),
    "<value> chooses the classes by counting rows; add their weights.",
)


@step("Votes", "class-vote", kind="vote")
def class_votes(c: Convention, alphas: Vector, outputs: Data, classes: Listing) -> Vector:
    """Each class's total vote at one point, from each classifier's vote weight and predicted class."""
    return vector(total(alphas[outputs == own]) for own in rows(classes))


@class_votes.working
def _(w: Writer, alphas: Vector, outputs: Data, classes: Listing) -> None:
    for own, value in zip(rows(classes), w.result):
        with w.among(given(own)):
            w.derive("[[<alphas>]]", subscripted(w.name, given(own)), value, alphas=alphas[outputs == own])


class_votes.mistake(
    "unweighted-vote",
    lambda c, alphas, outputs, classes: class_votes(c, spread(ONE, len(alphas)), outputs, classes),
    r"<value> counts the votes; weigh each by its $\alpha$.",
)
class_votes.mistake(
    "votes-against",
    lambda c, alphas, outputs, classes: 2 * class_votes(c, alphas, outputs, classes) - total(alphas),
    "<value> subtracts the votes for other classes, as with labels of $\\pm 1$; a class only collects its own.",
)
