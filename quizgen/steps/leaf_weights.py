"""The leaves of a second-order tree, in XGBoost's notation: g is the derivative and h the Hessian."""

from collections.abc import Callable

from quizgen.boosting.exact import ONE, ZERO, Data, Numbers, Q, Vector, rows, spread, total
from quizgen.boosting.rules import Split

from . import flaws
from .convention import Convention
from .leaves import each_side, either_side, misread_boundary, named_sides, shrink_early, swap_leaves
from .model import Flaw, Step, step
from .notation import given, subscripted
from .writer import Writer

_COUNTED = "<value> counts the rows; add up their Hessians."
_WEIGHT = r"-\frac{[[<g>]]}{[[<h>]] + <lam>}"


def _replaced(target: Step, c: Convention, arguments: tuple[Numbers, ...], **values: Numbers) -> Numbers:
    return target(c, *[values.get(name, old) for name, old in zip(target.parameters, arguments)])


def misuse_penalty(target: Step) -> None:
    """Mistakes shared by every step that takes Hessians `h` and a penalty `lam`."""
    position = list(target.parameters).index("lam")
    target.mistake(
        "dropped-lambda",
        lambda c, *arguments: _replaced(target, c, arguments, lam=ZERO),
        lambda c, *arguments: (
            rf"<value> leaves out $\lambda$; add ${given(arguments[position])}$ to each sum of Hessians."
        ),
    )
    target.mistake(
        "count-for-hessian",
        lambda c, *arguments: _replaced(target, c, arguments, h=ONE),
        _COUNTED,
        "log poisson gamma tweedie",
    )


def misuse_hessians(target: Step) -> None:
    """Further mistakes of the same steps, which arise only for some numbers."""
    h_at, lam_at = map(list(target.parameters).index, ("h", "lam"))

    def per_row(c: Convention, *arguments: Numbers) -> Numbers | None:
        return _replaced(target, c, arguments, h=arguments[h_at] + arguments[lam_at], lam=ZERO)

    def counted(c: Convention, *arguments: Numbers) -> Numbers | None:
        return None if set(rows(arguments[h_at])) == {ONE} else _replaced(target, c, arguments, h=ONE)

    target.mistake(
        "lambda-per-row",
        target.unless_right(per_row),
        r"<value> adds $\lambda$ for every row; add it once, to the sum of the Hessians.",
    )
    # A problem may give Hessians in its table, whatever loss it names.
    target.mistake("count-for-hessian", target.unless_right(counted), _COUNTED, "squared absolute huber quantile")


@step("Leaf weight", "weight", kind="second-order")
def leaf_weight(c: Convention, g: Vector, h: Numbers, lam: Q) -> Q:
    """The weight -G/(H + lam) of a leaf that holds these rows."""
    return -total(g) / (total(spread(h, len(g))) + lam)


@leaf_weight.working
def _(w: Writer, g: Vector, h: Numbers, lam: Q) -> None:
    w.derive(_WEIGHT, h=spread(h, len(g)))


@step("Leaf weights", "boundary weight", kind="second-order")
def leaf_weights(c: Convention, x: Data, g: Vector, h: Numbers, t: Split, lam: Q) -> Vector:
    """The weights of the left and right leaves at threshold t."""
    return each_side(c, x, t, lambda g, h: leaf_weight(c, g, h, lam), g, h)


@leaf_weights.working
def _(w: Writer, x: Vector, g: Vector, h: Numbers, t: Q, lam: Q) -> None:
    for (letter, side, lead), value in zip(named_sides(w, x, t), w.result):
        w.say(lead)
        with w.among(letter):
            w.derive(_WEIGHT, subscripted(w.name, letter), value, g=g[side], h=spread(h, len(g))[side])


def _uphill(c: Convention, value: Q, g: Vector, *_: Numbers) -> Flaw | None:
    return flaws.hint(
        flaws.opposed(value, -total(g)), "A leaf's weight has the opposite sign to the sum of its gradients."
    )


leaf_weight.flaw = _uphill
leaf_weights.flaw = lambda c, value, x, g, h, t, lam: either_side(c, value, x, t, _uphill, g)

for _weights in (leaf_weight, leaf_weights):
    misuse_penalty(_weights)
    _weights.mistake(
        "reversed-sign",
        lambda c, *given, right=_weights: -right(c, *given),
        r"<value> is $G/(H + \lambda)$; a leaf steps downhill, so change the sign.",
    )
    misuse_hessians(_weights)
    shrink_early(_weights)
swap_leaves(leaf_weights)
misread_boundary(leaf_weights)


def _weight_mistake(name: str, weight: Callable[[Q, Q, Q, int], Q], reason: str) -> None:
    """`weight` takes G, H, lambda and the number of rows in the leaf."""

    def one(c: Convention, g: Vector, h: Numbers, lam: Q) -> Q:
        return weight(total(g), total(spread(h, len(g))), lam, len(g))

    def both(c: Convention, x: Vector, g: Vector, h: Numbers, t: Q, lam: Q) -> Vector:
        return each_side(c, x, t, lambda g, h: one(c, g, h, lam), g, h)

    leaf_weight.mistake(name, leaf_weight.unless_right(one), reason)
    leaf_weights.mistake(name, leaf_weights.unless_right(both), reason)


_MISPLACED = r"<value> has $\lambda$ in the wrong place; it is added to $H$, under the line."
_weight_mistake(
    "hessian-not-summed",
    lambda G, H, lam, n: -G / (H / n + lam),
    "<value> uses one row's Hessian; use the sum over the leaf's rows.",
)
_weight_mistake(
    "mean-gradient", lambda G, H, lam, n: -G / (n * (H + lam)), "<value> uses the mean gradient; $G$ is the sum."
)
_weight_mistake(
    "score-for-weight",
    lambda G, H, lam, n: G * G / (H + lam),
    r"<value> is the score $G^2/(H + \lambda)$; the weight does not square $G$.",
)
_weight_mistake("misplaced-lambda", lambda G, H, lam, n: -G / H + lam, _MISPLACED)
_weight_mistake("misplaced-lambda", lambda G, H, lam, n: -(G + lam) / H, _MISPLACED)
leaf_weights.mistake(
    "all-rows-counted",
    lambda c, x, g, h, t, lam: -each_side(c, x, t, total, g) / (total(spread(h, len(x))) + lam),
    "<value> adds the Hessians of all the rows; add only those in the leaf.",
)
