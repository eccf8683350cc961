"""A loss that an author gives as one row's formula. All that is said of it follows from that formula."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from quizgen.algebra.evaluation import branch
from quizgen.algebra.losses import FormulaLoss, at_rows
from quizgen.algebra.printing import as_tex
from quizgen.algebra.terms import SWITCHES, Term, names_in, op, substitute, uses
from quizgen.algebra.tidying import tidy
from quizgen.boosting.exact import HALF, ONE, ZERO, Numbers, OutOfDomain, Q, Vector, rows, spread, vector
from quizgen.errors import excerpt
from quizgen.reading.arithmetic import Unreadable
from quizgen.reading.formula_words import Vocabulary
from quizgen.reading.formulas import read_formula

from ..formulas import formula_tex
from ..notation import BREAK, exact, given, in_words, subscripted
from .wording import NEWTON_LEAF, Wording

if TYPE_CHECKING:
    from ..writer import Writer

FORMULA = "formula"  # what stands for any such loss among the names of losses
_USUAL = {"y": "y", "F": "F", "delta": r"\delta", "q": "q"}
_PAIRS = ((ZERO, ONE), (-ONE, ONE), (Q(2), Q(3)), (Q(1, 4), Q(3, 4)))  # of labels, counts and shares
_SCORES = (Q(-73), Q(-7, 5), Q(1, 3), Q(9, 4), Q(61))
_CORNERS = {"zero": "as 0", "positive": "from just below that $F$", "negative": "from just above that $F$"}


class Definition(NamedTuple):
    term: Term
    symbols: dict[str, str]  # of y, F and each constant
    drawn: tuple[str, ...]  # the constants that a template draws
    needs_newton: bool  # whether a leaf whose rows all have one label may have no minimum, as under log loss


def with_names(text: str, symbols: Mapping[str, str]) -> str:
    """The convention's setting for a loss that may use some of a template's names: the formula, and those it uses."""
    symbols = {name: tex for name, tex in symbols.items() if name not in ("y", "F")}
    used = names_in(_read(text, _USUAL | symbols))
    return "\n".join([" ".join(text.split()), *(f"{name} {tex}" for name, tex in symbols.items() if name in used)])


def _read(text: str, symbols: Mapping[str, str]) -> Term:
    try:
        return read_formula(text, Vocabulary.of(symbols))[0]
    except Unreadable as cause:
        raise OutOfDomain(f"cannot read the loss '{excerpt(text)}': {cause}") from None


@lru_cache(maxsize=256)
def definition(setting: str) -> Definition:
    """Raises OutOfDomain for a formula that is no loss."""
    text, *lines = setting.split("\n")
    drawn = dict(line.split(" ", 1) for line in lines)
    term = _read(text, _USUAL | drawn)
    try:
        is_constant = "F" not in names_in(tidy(term))
    except ZeroDivisionError:
        raise OutOfDomain(f"the loss '{excerpt(text)}' divides by zero") from None
    if is_constant:
        raise OutOfDomain(f"the loss '{excerpt(text)}' does not depend on the score F")
    constants = [name for name in names_in(term) if name not in ("y", "F")]
    trials = [FormulaLoss(term, dict.fromkeys(constants, own), False) for own in (HALF, 3 * HALF, 5 * HALF)]
    if not (trial := next((own for own in trials if any(map(own.has_minimum, _PAIRS))), None)):
        raise OutOfDomain(
            f"the loss '{excerpt(text)}' has no minimum in F, so boosting has nothing to start from or to approach"
        )
    symbols = {name: (_USUAL | drawn)[name] for name in ("y", "F", *constants)}
    needs_newton = not trial.has_branches and any(trial.has_minimum((label,)) is False for label in (ZERO, ONE))
    return Definition(term, symbols, tuple(drawn), needs_newton)


def is_of_margin(setting: str) -> bool:
    """Whether a loss ignores the score where y is 0, as one of the margin yF does. Its labels must be -1 and 1."""
    term, symbols = definition(setting)[:2]
    constants = {name: HALF for name in symbols if name not in ("y", "F")}
    try:
        return len(set(rows(at_rows(term, ZERO, vector(_SCORES), constants)))) == 1
    except ArithmeticError:
        return False


def looks_like_formula(setting: object) -> bool:
    """Anything else is a loss's name, rightly spelt or not."""
    return isinstance(setting, str) and (
        setting in ("F", "-F", "y-F", "F-y") or not re.fullmatch(r"[\w -]*", setting) or " F" in setting
    )


def _pattern(term: Term) -> str:
    return as_tex(term, lambda leaf: f"<{leaf}>" if isinstance(leaf, str) else exact(leaf), dots=True)


class FormulaWording(Wording):
    can_be_negative = True
    is_familiar = False

    def build(self) -> FormulaLoss:
        self.definition = definition(self.c.loss)
        self.term, self.symbols = self.definition[:2]
        values = {"delta": self.c.delta, "q": self.c.q} | dict(self.c.constants)
        self.constants = {name: values[name] for name in self.symbols if name in values}
        self.own = FormulaLoss(
            self.term,
            self.constants,
            self.c.leaves == "newton" or (self.c.leaves == "usual" and self.definition.needs_newton),
            self.c.at_zero,
        )
        self.takes_newton_step = self.own.newton
        return self.own

    def stated_numbers(self) -> dict[str, Q]:
        return self.constants

    def loss_sentence(self) -> str:
        stated = [f"${self.symbols[name]} = {given(value)}$" for name, value in self.constants.items()]
        formula = formula_tex(self.term, self.symbols)
        return rf"The loss of one row is $\ell = {formula}${f', where {in_words(stated)}' if stated else ''}."

    def leaf_sentence(self) -> str:
        if self.own.newton:
            return NEWTON_LEAF
        return "A leaf's value is the constant that, added to its rows' predictions, minimises their loss."

    def order_sentence(self) -> str:
        return (
            "Where a whole range of constants is best, take its midpoint, or its only end."
            if self.own.has_branches
            else ""
        )

    def corner_sentence(self) -> str:
        return f"At any corner of the loss, take the slope {_CORNERS[self.c.at_zero]}." if self.own.has_branches else ""

    def slope_pattern(self, downhill: bool) -> str:
        return _pattern(self.own.downhill if downhill else self.own.slope)

    def _define_constants(self, w: Writer) -> None:
        w.symbols = {**w.symbols, **{name: self.symbols[name] for name in self.constants}}
        w.values = {**w.values, **self.constants}

    def _show(self, w: Writer, term: Term, name: str, y: Numbers, F: Numbers, result: Numbers) -> None:
        """Where the formula has cases, each row gets a line with its own case."""
        self._define_constants(w)
        if not uses(term, tuple(set(SWITCHES) - {"abs"})):
            w.derive(_pattern(term), name, result, y=y, F=F)
            return
        w.equation(f"{name} = {w.formula(_pattern(term))}")
        letter, size = name.partition(" =")[0], len(rows(result))
        for row, (own_y, own_F, value) in enumerate(zip(spread(y, size), spread(F, size), rows(result)), 1):
            point, own = {**self.constants, "y": own_y, "F": own_F}, subscripted(letter, row) if size > 1 else letter
            if at_rows(case := tidy(branch(term, point)), own_y, own_F, self.constants) == value:
                w.derive(_pattern(case), own, value, y=own_y, F=own_F)
            else:
                w.say(f"Row {row} lies at a corner, where the convention gives the slope.")
                w.state(own, value)

    def show_slope(self, w: Writer, y: Numbers, F: Numbers, name: str, downhill: bool, count: int) -> None:
        term = self.own.downhill if downhill else self.own.slope
        self._show(w, op("/", term, count) if count > 1 else term, name, y, F, w.result)

    def show_hessian(self, w: Writer, F: Numbers, name: str) -> None:
        self._show(w, self.own.curvature, name, w.values["y"], F, w.result)

    def show_row_losses(self, w: Writer, y: Numbers, F: Numbers, name: str, result: Numbers) -> None:
        self._show(w, self.term, name or w.name, y, F, w.result if result is None else result)

    def show_start(self, w: Writer, y: Vector) -> None:
        self._show_search(w, y, None, w.name, w.result)

    def show_leaf(self, w: Writer, y: Vector, F: Vector, name: str, result: Q) -> None:
        if not self.own.newton:
            self._show_search(w, y, F, name, result)
            return
        slopes, curvatures = self.own.negative_gradient(y, F), self.own.hessian(y, F)
        self._show(w, self.own.downhill, w.define("slope", slopes, r"\tilde{r}", "u"), y, F, slopes)
        self._show(w, self.own.curvature, w.define("bend", curvatures, "h", "k"), y, F, curvatures)
        w.derive(r"\frac{[[<slope>]]}{[[<bend>]]}", name, result)

    def _show_search(self, w: Writer, y: Vector, F: Vector | None, name: str, result: Q) -> None:
        """The rows' slopes at the unknown constant, and where they add up to nothing."""
        scores = ["c" if F is None else op("+", F[row], "c") for row in range(len(y))]
        slopes = [substitute(self.own.slope, {**self.constants, "y": own, "F": at}) for own, at in zip(y, scores)]
        terms = [as_tex(own, lambda leaf: name if isinstance(leaf, str) else w.number(leaf)) for own in slopes]
        sums = f" {BREAK}+ ".join(rf"\left[{term}\right]" for term in terms)
        if self.own.has_branches:
            w.say(
                f"The total loss is least where the sum of the rows' slopes turns from negative to positive: ${sums}$."
            )
        else:
            w.say("The total loss is least where the rows' slopes add up to zero.")
            w.equation(f"{sums} = 0")
        w.state(name, result)
