"""Single edits of a problem's steps: the errors that no list holds, but that a student may make consistently."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from quizgen.authoring.expressions import compile_expression, parse
from quizgen.boosting.exact import OutOfDomain
from quizgen.engine.problem import Node, Problem, per_problem
from quizgen.engine.scope import Run, Scope, apply
from quizgen.engine.values import is_numeric
from quizgen.errors import InputError, Place
from quizgen.steps import LIBRARY
from quizgen.steps.convention import CHOICES, changed
from quizgen.steps.model import Step

# In the syntax of templates. x is the value that is edited, and v another of the problem's.
_OF_ONE = ["-x", "2 * x", "x / 2", "10 * x", "x / 10", "x ** 2", "sqrt(x)", "abs(x)", "sign(x)", "1 - x", "1 / x"]
_OF_ONE += ["exp(x)", "log(x)", "0 * x", "x[::-1]", "sorted(x)", "x - mean(x)", "x / sum(x)"]
_TERMS = ["x * v", "x / v", "x + v", "x - v"]
_OF_TWO = ["v", *_TERMS, "v - x", "x * len(v)", "x / len(v)", "x * len(v) / (len(v) - 1)", "x * len(v) / (len(v) + 1)"]
_SIMPLE = frozenset(["-x", "2 * x", "x / 2", "x ** 2", "sqrt(x)", "abs(x)", "log(x)", "x - mean(x)"])
_OPERATOR = re.compile(r"\*\*|//|[-+*/]")


class Edit(NamedTuple):
    """`source` is the edited step as a template would have it. `habit` is the same for the same edit of a like step."""

    step: str
    source: str
    run: Run
    habit: tuple[object, ...]
    borrowed: str = ""  # another name that it reads
    simple: bool = False  # whether it is likely enough to look for in one student's answers


@cache
def _compiled(form: str) -> Run:
    return compile_expression(parse(form, Place("")), ("x", "v"), Place("")).run


def _edited(form: str, x: object, v: object) -> object:
    if not is_numeric(x) or (v is not None and not is_numeric(v)):
        raise OutOfDomain("only numbers are edited")
    return _compiled(form)({"x": x, "v": v})


@cache
def _with_blanks(form: str) -> str:
    return re.sub(r"\b[xv]\b", r"{\g<0>}", form)


def _filled(form: str, x: str, v: str) -> str:
    return _with_blanks(form).format(x=x, v=v)


def _of_result(node: Node, form: str, other: str) -> Edit:
    def run(scope: Scope) -> object:
        return _edited(form, node.run(scope), scope.get(other))

    return Edit(node.name, _filled(form, node.name, other), run, (_likeness(node), form, other), other, form in _SIMPLE)


def _of_input(node: Node, name: str, form: str, other: str) -> Edit:
    def run(scope: Scope) -> object:
        return node.run(scope | {name: _edited(form, scope.get(name), scope.get(other))})

    text = _filled(form, name, other)
    text = text if re.fullmatch(r"\w+(?:\(\w+\))?", text) or node.call else f"({text})"
    source = re.sub(rf"(?<![\w'\"]){name}(?![\w'\"]|\s*(?:\(|=[^=]))", lambda _: text, node.source)
    position = node.call.sources.index(name) if node.call and name in node.call.sources else name
    return Edit(node.name, source, run, (_likeness(node, exactly=True), form, other, position), other, form in _SIMPLE)


def _likeness(node: Node, exactly: bool = False) -> str:
    return node.name if not node.call else node.call.step.name if exactly else node.call.step.kind


def _of_call(node: Node) -> Iterator[Edit]:
    """Another function with the same arguments, or another setting of the convention."""
    if not (call := node.call):
        return
    for step in LIBRARY.values():
        if step is not call.step and [*step.parameters.values()] == [*call.step.parameters.values()]:

            def run(scope: Scope, step: Step = step) -> object:
                return apply(step, step.value, call.convention(scope), *call.arguments(scope))

            yield Edit(node.name, node.source.replace(call.step.name, step.name, 1), run, (call.step.name, step.name))
    for setting in ((name, value) for name, values in CHOICES.items() for value in values):
        if setting[0] not in call.overrides:

            def run_under(scope: Scope, setting: tuple[str, str] = setting) -> object:
                convention = changed(call.convention(scope), (setting,))
                return apply(call.step, call.step.value, convention, *call.arguments(scope))

            source = f"{node.source.removesuffix(')')}, {setting[0]}='{setting[1]}')"
            yield Edit(node.name, source, run_under, setting)


def _of_operators(problem: Problem, node: Node) -> Iterator[Edit]:
    """Another operator in place of one of a step's own."""
    for position, written in enumerate(_OPERATOR.finditer(node.source)):
        for other in (own for own in "+-*/" if own != written[0]):
            source = f"{node.source[: written.start()]}{other}{node.source[written.end() :]}"
            with suppress(InputError):  # as for a star in place of a sign
                run = compile_expression(parse(source, node.place), problem.nodes, node.place).run
                yield Edit(node.name, source, run, (node.name, position, other))


@per_problem
def edits_of(problem: Problem, node: Node) -> list[Edit]:
    """Simplest first. A step with no name of its own cannot be replaced by a template's mistake, so has none."""
    if not node.source:
        return []
    above = list(problem.nodes)[: list(problem.nodes).index(node.name)]
    seen = {*problem.visible, *(own.name for own in problem.worked if own.source)}
    others = [name for name in above if name in seen]
    inputs = [name for name in above if name in node.needs and not name.startswith("_")]
    given = [name for name in inputs if name in problem.given]  # a worked input has edits of its own
    return [
        *(_of_result(node, form, "") for form in _OF_ONE),
        *_of_call(node),
        *_of_operators(problem, node),
        *(_of_input(node, name, form, "") for name in inputs for form in _OF_ONE),
        *(_of_input(node, name, "v", other) for name in inputs for other in others if other != name),
        *(_of_result(node, form, other) for form in _OF_TWO for other in others),
        *(_of_input(node, name, form, other) for name in given for form in _TERMS[:2] for other in others),
    ]
