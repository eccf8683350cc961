"""A student's own formula as the way in which they work a step, and every later step that is the same calculation."""

import re
from collections.abc import Mapping

from quizgen.algebra.evaluation import evaluate
from quizgen.algebra.terms import Term, names_in, op, substitute
from quizgen.boosting.exact import OutOfDomain, rows, spread
from quizgen.engine.part import OwnFormula
from quizgen.engine.problem import Node
from quizgen.engine.scope import CONVENTION, Run, Scope
from quizgen.engine.values import VECTOR, is_numeric, type_of
from quizgen.engine.variant import Variant

_NAME = re.compile(r"(?<![\w.])[^\W\d]\w*(?![\w(])")


def steps_by(formula: OwnFormula, asked: Node, variant: Variant, earlier: Mapping[str, Run]) -> dict[str, Run]:
    """`earlier` holds the steps that the student's earlier formulas replace."""
    steps = _with_own_derivative(formula, asked, variant, earlier)
    for node in variant.problem.worked:
        renamed = _renaming(asked, node)
        if node is asked or (renamed and renamed.keys() >= set(names_in(formula.term)) and node.name not in steps):
            term = formula.term if node is asked else substitute(formula.term, renamed)
            steps[node.name] = _by_formula(term, variant.values[node.name])
    return steps


def _renaming(asked: Node, other: Node) -> dict[str, str]:
    """The other step's name for each of this one's, if it is the same calculation; and otherwise nothing."""
    if asked.call and other.call:
        is_same = (asked.call.step, asked.call.overrides) == (other.call.step, other.call.overrides)
        pairs = list(zip(asked.call.sources, other.call.sources))
    else:
        is_same = _NAME.sub("", asked.source).replace(" ", "") == _NAME.sub("", other.source).replace(" ", "")
        pairs = list(zip(_NAME.findall(asked.source), _NAME.findall(other.source)))
    renamed = dict(pairs)
    is_consistent = all(renamed[own] == new and (new in other.needs or new == own) for own, new in pairs)
    return renamed if is_same and is_consistent else {}


def _by_formula(term: Term, right: object) -> Run:
    names = names_in(term)

    def run(scope: Scope) -> object:
        if not all(is_numeric(scope.get(name)) for name in names):
            raise OutOfDomain("a name of the formula has no value")
        if len({len(scope[name]) for name in names if type_of(scope[name]) is VECTOR}) > 1:
            raise OutOfDomain("the vectors have different lengths")
        value = evaluate(term, {name: scope[name] for name in names})
        # At fresh points the vectors keep their lengths, so the key's shape is the right one there too.
        if type_of(right) is VECTOR and len(rows(value)) == 1:
            return spread(rows(value)[0], len(rows(right)))
        if len(rows(value)) != len(rows(right)):
            raise OutOfDomain("the formula does not give one number for each that is asked")
        return value

    return run


def _with_own_derivative(
    formula: OwnFormula, asked: Node, variant: Variant, earlier: Mapping[str, Run]
) -> dict[str, Run]:
    """A wrong gradient or Hessian of one row also gives the other gradients, the Hessian and the Newton steps."""
    call, truth = asked.call, variant.values
    if not call or not call.step.order or "reduce" in call.step.topics:
        return {}
    if not set(names_in(formula.term)) <= set(call.sources):
        return {}
    convention, term = call.convention(truth), substitute(formula.term, dict(zip(call.sources, "yF")))
    if call.step.multiple:
        is_downhill = call.step.multiple(convention, *call.arguments(truth)) > 0
        change = {"own_slope": term if is_downhill else op("neg", term)}
    else:
        change = {"own_curvature": term}

    def changed(run: Run) -> Run:
        return lambda scope: run(scope | {CONVENTION: scope[CONVENTION]._replace(**change)})

    return {
        node.name: changed(earlier.get(node.name) or node.run)
        for node in variant.problem.worked
        if node.call and (node.call.step.order or node.call.step.kind == "leaf") and "loss" in node.call.step.topics
        if node.call.convention(truth).loss == convention.loss
    }
