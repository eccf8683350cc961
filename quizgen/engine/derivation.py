"""The key's lines for a formula that is a derivative of the loss."""

from collections.abc import Collection
from contextlib import suppress

from quizgen.algebra.traced import NoFormula
from quizgen.algebra.tracing import trace
from quizgen.boosting.exact import Q
from quizgen.steps.formulas import derivation
from quizgen.steps.losses.formula import FormulaWording
from quizgen.steps.writer import Block, Equation

from .part import Part
from .scope import UNDEFINED
from .variant import Variant

_OPPOSITE = "The negative gradient has the opposite sign."
_ROWS = [{"y": Q(y), "F": Q(F, 7)} for y in (0, 1) for F in (-(10**9), -100, -10, -1, 1, 6, 8, 20, 100, 10**9)]


def derivation_of(variant: Variant, part: Part, names: Collection[str]) -> list[Block]:
    """Nothing for any other formula, whose author gives the lines."""
    problem, call = variant.problem, variant.problem.nodes[part.answer].call
    if not call or not call.step.order or "reduce" in call.step.topics or not set(call.sources) <= set(names):
        return []
    convention, symbols = (
        call.convention(variant.values),
        dict(zip("yF", (problem.symbols[own] for own in call.sources))),
    )
    with suppress(*UNDEFINED, NoFormula):
        if isinstance(wording := convention.wording, FormulaWording):
            loss, symbols = wording.term, wording.symbols | symbols
        else:
            loss = trace(lambda row: convention.row_loss.value(row["y"], row["F"]), _ROWS, {})
        lines: list[Block] = []
        derived = (problem.nodes[name].call for own in problem.parts[: part.index] for name in own.derives())
        has_gradient = call.step.order == 2 and any(own and own.step.order == 1 for own in derived)
        for sentence, tex in derivation(loss, "F", symbols, call.step.order)[-1 if has_gradient else 0 :]:
            lines += [sentence, Equation(tex)] if sentence else [Equation(tex)]
        is_opposite = call.step.multiple and call.step.multiple(convention, Q(0), Q(0)) > 0
        return [*lines, _OPPOSITE] if is_opposite else lines
    return []
