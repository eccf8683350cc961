"""Growing a regularised tree, and pruning it by gamma."""

from functools import partial

from quizgen.boosting.cuts import Features
from quizgen.boosting.exact import ZERO, Numbers, Q, Vector
from quizgen.boosting.recall import remembered
from quizgen.boosting.trees import Search, Sprout, Tree

from . import flaws
from .convention import Convention
from .leaf_weights import misuse_hessians, misuse_penalty
from .model import Formula, step
from .notation import given
from .second_order import gain_columns, show_gain
from .trees import has_tie, show_leaves, show_searches, whole_depth
from .writer import Writer


@step("Regularised tree", "split features weight gain prune child-weight no-gain", kind="second-order")
def regularised_tree(
    c: Convention, X: Features, g: Vector, h: Numbers, lam: Q, gamma: Q, depth: Q, min_weight: Q = ZERO
) -> Tree:
    """The second-order tree, grown to a depth and pruned by gamma. X is x or [x1, x2, ...]."""
    return _grown(c, X, g, h, lam, gamma, depth, min_weight)[0]


@remembered
def _sprout(c: Convention, X: Features, g: Vector, h: Numbers, lam: Q, min_weight: Q) -> Sprout:
    return Sprout(X, -g, h, c.growth(lam, min_weight=min_weight))


def _grown(
    c: Convention, X: Features, g: Vector, h: Numbers, lam: Q, gamma: Q, depth: Q, min_weight: Q = ZERO
) -> tuple[Tree, list[Search]]:
    return _sprout(c, X, g, h, lam, min_weight).tree(c.growth(lam, gamma, whole_depth(depth)))


@regularised_tree.working
def _(w: Writer, X: Features, g: Vector, h: Numbers, lam: Q, gamma: Q, depth: Q, min_weight: Q = ZERO) -> None:
    searches = _grown(w.c, X, g, h, lam, gamma, depth, min_weight)[1]
    growth = w.c.growth(lam, min_weight=min_weight)
    show_searches(w, X, searches, lambda _: gain_columns(growth), partial(show_gain, w, growth))
    w.say(rf"With $\gamma = {given(gamma)}$, these leaves remain, each with the weight $-G/(H + \lambda)$.")
    show_leaves(w, X, w.result)


regularised_tree.is_tied = lambda c, *arguments: has_tie(_grown(c, *arguments)[1])
misuse_penalty(regularised_tree)
regularised_tree.mistake(
    "ignored-gamma",
    lambda c, X, g, h, lam, gamma, *rest: regularised_tree(c, X, g, h, lam, ZERO, *rest),
    r"<value> keeps every split; compare each gain with $\gamma$.",
)


def _other_order(c: Convention, *_: object) -> str:
    if c.prune == "after":
        return "<value> stops at the first weak split; here a weak split stays if one under it stays."
    return "<value> prunes from the bottom; here growth stops at the first weak split."


def _misread_growth(name: str, setting: str, reason: str | Formula) -> None:
    value = regularised_tree.unless_right(lambda c, *arguments: regularised_tree(c.other(setting), *arguments))
    regularised_tree.mistake(name, value, reason)


misuse_hessians(regularised_tree)
_misread_growth("prune-order", "prune", _other_order)
_misread_growth("gain-convention", "gain", "<value> follows from the other convention for the half in the gain.")
regularised_tree.mistake(
    "reversed-sign",
    lambda c, X, g, *rest: regularised_tree(c, X, -g, *rest),
    r"<value> has $G/(H + \lambda)$ in its leaves; a leaf steps downhill, so change the sign.",
)
regularised_tree.mistake(
    "ignored-min-weight",
    regularised_tree.unless_right(lambda c, *arguments: regularised_tree(c, *arguments[:6])),
    "<value> makes a split that leaves one side too light.",
)


@step("Splits kept", "prune", kind="prune")
def splits_kept(c: Convention, gains: Vector, gamma: Q) -> Q:
    """How many of a chain of splits survive gamma. Each split lies under the one before it."""
    pays = [c.growth(ZERO, gamma).pays(gain) for gain in gains]
    if c.prune == "during":
        return Q([*pays, False].index(False))
    return Q(len(pays) - [*reversed(pays), True].index(True))


@splits_kept.working
def _(w: Writer, gains: Vector, gamma: Q) -> None:
    growth = w.c.growth(ZERO, gamma)
    if w.c.prune == "after":
        w.say("Go up from the last split, and remove splits until one gains enough. It stays, with all above it.")
    else:
        w.say("Go down from the root, and keep splits until one does not gain enough. It goes, with all under it.")
    w.table(
        ["Row", "Gain", rf"Enough for $\gamma = {given(gamma)}$", "Kept"],
        [
            [str(level), w.cell(gain), given(growth.pays(gain), tex=False), given(level <= w.result, tex=False)]
            for level, gain in enumerate(gains, 1)
        ],
    )
    w.say(f"Let ${w.name}$ be the number of splits that are kept.")
    w.state()


splits_kept.discrete = True
splits_kept.flaw = lambda c, value, gains, gamma: flaws.impossible(
    flaws.not_a_count(value, 0, len(gains)), "A number of splits is whole, and no more than the number listed."
)
splits_kept.misread(
    "prune-order",
    "prune",
    _other_order,
)
splits_kept.mistake(
    "ignored-gamma",
    lambda c, gains, gamma: Q(len(gains)),
    r"<value> keeps every split; compare each gain with $\gamma$.",
)
splits_kept.mistake(
    "each-split-alone",
    splits_kept.unless_right(lambda c, gains, gamma: Q(sum(map(c.growth(ZERO, gamma).pays, gains)))),
    "<value> counts the splits that gain enough; whether a split stays also depends on those above or under it.",
)
splits_kept.mistake(
    "equal-gain",
    splits_kept.unless_right(lambda c, gains, gamma: splits_kept(c.other("equal_gain"), gains, gamma)),
    r"<value> treats a gain equal to $\gamma$ the other way; follow this sheet's rule.",
)
