"""Monotone constraints, as XGBoost and LightGBM's basic method keep them."""

from quizgen.boosting.cuts import Cut, best_cuts, cuts
from quizgen.boosting.exact import Conditions, Numbers, OutOfDomain, Q, Vector, vector
from quizgen.boosting.recall import remembered

from .convention import Convention
from .model import step
from .second_order import best_gain_split, show_gain
from .splits import chooses_threshold, show_cuts
from .writer import Writer


def _checked(direction: Q) -> Q:
    if abs(direction) != 1:
        raise OutOfDomain("the direction is 1 for a rising constraint and -1 for a falling one")
    return direction


def _weights(cut: Cut, lam: Q) -> tuple[Q, Q]:
    return cut.left_sum / (cut.left_weight + lam), cut.right_sum / (cut.right_weight + lam)


def _obeys(cut: Cut, lam: Q, direction: Q) -> bool:
    left, right = _weights(cut, lam)
    return (right - left) * _checked(direction) >= 0


@remembered
def _best(c: Convention, x: Vector, g: Vector, h: Numbers, lam: Q, direction: Q) -> list[Cut]:
    return best_cuts([cut for cut in cuts(x, -g, h) if _obeys(cut, lam, direction)], c.growth(lam).gain)


@step("Best allowed split", "split weight gain monotone-split", kind="second-order")
def monotone_split(c: Convention, x: Vector, g: Vector, h: Numbers, lam: Q, direction: Q) -> Q:
    """The threshold with the highest gain among those whose leaves rise (direction 1) or fall (-1) with x."""
    return _best(c, x, g, h, lam, direction)[0].threshold


@monotone_split.working
def _(w: Writer, x: Vector, g: Vector, h: Numbers, lam: Q, direction: Q) -> None:
    growth, best = w.c.growth(lam), _best(w.c, x, g, h, lam, direction)
    columns = [
        ("Left weight", lambda cut: _weights(cut, lam)[0]),
        ("Right weight", lambda cut: _weights(cut, lam)[1]),
        ("Allowed", lambda cut: "yes" if _obeys(cut, lam, direction) else "no"),
        ("Gain", growth.gain),
    ]
    w.say(f"A split is allowed only if its right weight is at {'least' if direction > 0 else 'most'} its left one.")
    show_cuts(w, cuts(x, -g, h), best, columns, [w.symbols["x"]])
    show_gain(w, growth, best[0], w.symbols["x"])
    w.state()


chooses_threshold(monotone_split, _best)
monotone_split.mistake(
    "ignored-constraint",
    lambda c, x, g, h, lam, direction: best_gain_split(c, x, g, h, lam),
    "<value> has the highest gain, but its leaves break the constraint.",
)


@step("Bounded leaves", "monotone-bound", kind="bound")
def monotone_leaves(c: Convention, w: Vector, left: Conditions, bound: Q, direction: Q) -> Vector:
    """Leaf weights w, cut back to the bound where they cross it. `left` marks those left of the constrained split."""
    rising = _checked(direction) > 0
    return vector((min if own == rising else max)(weight, bound) for weight, own in zip(w, left))


@monotone_leaves.working
def _(writer: Writer, w: Vector, left: Conditions, bound: Q, direction: Q) -> None:
    low, m = left == (direction > 0), writer.cell(bound)
    below, above = map(writer.row_numbers, (low, ~low))
    writer.say(f"The weight may be at most {m} in {below}, and must be at least {m} in {above}.")
    writer.say(f"That cuts back {writer.row_numbers(w != writer.result)}.")
    writer.state()


monotone_leaves.mistake(
    "ignored-constraint",
    lambda c, w, left, bound, direction: w,
    "<value> leaves the weights as they were; one that crosses the bound is cut back to it.",
)
monotone_leaves.mistake(
    "reversed-constraint",
    lambda c, w, left, bound, direction: monotone_leaves(c, w, left, bound, -direction),
    "<value> holds each side on the wrong side of the bound.",
)
