"""A template's draws, steps and requirements, compiled in order."""

import ast
import keyword
import re
from dataclasses import replace
from typing import Any

from quizgen import limits
from quizgen.engine.problem import Call, Node, Requirement
from quizgen.engine.scope import PLANTED_MISTAKE, PLANTED_STEP, Scope, apply
from quizgen.errors import Place, excerpt
from quizgen.steps.notation import USUAL_NAMES, symbol

from .expressions import (
    compile_arguments,
    compile_convention,
    compile_expression,
    library_step,
    parse,
    source_of,
    step_arguments,
)
from .functions import bounded
from .working import ExpressionWorking

_RESERVED = ("convention", "loop", "true", "false", "none", "self", PLANTED_STEP, PLANTED_MISTAKE)


def _called(tree: ast.expr) -> str:
    """The library step that an expression calls, if it is such a call."""
    return step.name if (step := library_step(tree)) else ""


class Calculation:
    def __init__(self) -> None:
        self.draws: list[Node] = []
        self.steps: list[Node] = []
        self.symbols: dict[str, str] = {}  # for every name defined so far
        self.loss_reads = frozenset[str]()  # the draws that the loss's formula uses

    def draw(self, name: str, source: Any, place: Place) -> None:
        self._check_name(name, place)
        expression = compile_expression(parse(source, place), self.symbols, place, may_draw=True)
        self.draws.append(Node(name, expression.run, expression.needs, place, random=expression.random))
        self.symbols[name] = symbol(name)

    def step(self, name: str, source: Any, place: Place) -> None:
        self._check_name(name, place)
        self._add(name, parse(source, place), symbol(name), place)
        self.steps[-1] = replace(self.steps[-1], source=" ".join(source_of(source).split()))

    def requirement(self, source: Any, place: Place) -> Requirement:
        expression = compile_expression(parse(source, place), self.symbols, place)
        return Requirement(Node("", expression.run, expression.needs | self.loss_reads, place), source_of(source))

    def _check_name(self, name: str, place: Place) -> None:
        if keyword.iskeyword(name) or name in _RESERVED:
            raise place.error(f"'{name}' is a reserved word", "Call it lam." if name == "lambda" else "Rename it.")
        if not re.fullmatch(r"[^\W\d_]\w{0,39}", name) or not name.isidentifier():
            raise place.error(
                f"'{excerpt(name)}' cannot be a name", "Use letters, digits and _, starting with a letter."
            )
        if name in self.symbols:
            raise place.error(f"'{name}' is defined twice", "Rename one of them.")

    def _add(self, name: str, tree: ast.expr, tex: str, place: Place) -> None:
        if len(self.symbols) >= limits.NAMES:
            raise place.error(
                f"the template has over {limits.NAMES} draws and steps", "Split it into several problems."
            )
        if isinstance(tree, ast.Call) and library_step(tree):
            self.steps.append(self._library_node(name, tree, place))
        else:
            tree = self._without_library_calls(tree, place)
            expression = compile_expression(tree, self.symbols, place)
            self.steps.append(Node(name, expression.run, expression.needs, place, show=ExpressionWorking(tree, place)))
        self.symbols[name] = tex

    def _hoist(self, tree: ast.expr, hint: str, place: Place) -> ast.Name:
        """Make part of an expression a step of its own, so that it gets its working and its mistakes."""
        name, tex = f"_{len(self.symbols)}_{tree.col_offset}_{tree.end_col_offset}", symbol(hint)
        while tex in self.symbols.values():
            tex = f"{{{tex}'}}"
        self._add(name, tree, tex, place)
        return ast.Name(name, ast.Load())

    def _without_library_calls(self, tree: ast.expr, place: Place) -> ast.expr:
        hoist = self._hoist

        class Hoister(ast.NodeTransformer):
            def visit_Call(self, node: ast.Call) -> ast.AST:
                return (
                    hoist(node, USUAL_NAMES.get(name, name), place)
                    if (name := _called(node))
                    else self.generic_visit(node)
                )

        return Hoister().visit(tree)

    def _library_node(self, name: str, tree: ast.Call, place: Place) -> Node:
        step = library_step(tree)
        assert step
        trees, settings = step_arguments(tree, step, place)
        for position, (parameter, argument) in enumerate(zip(step.parameters, trees)):
            computed = any(isinstance(inner, ast.Name) for inner in ast.walk(argument))
            if computed and not isinstance(argument, ast.Name):
                trees[position] = self._hoist(
                    argument, USUAL_NAMES.get(_called(argument)) or step.usual_name(parameter), place
                )
        arguments = compile_arguments(trees, self.symbols, place)
        convention = compile_convention(settings, self.symbols, place)
        sources = tuple(argument.id if isinstance(argument, ast.Name) else ast.dump(argument) for argument in trees)
        overrides = {key: node.value if isinstance(node, ast.Constant) else None for key, node in settings.items()}
        call = Call(step, arguments.run, convention.run, sources, overrides)
        value, get_convention, get_arguments = step.value, convention.run, arguments.run

        def run(scope: Scope) -> Any:
            return bounded(apply(step, value, get_convention(scope), *get_arguments(scope)))

        return Node(
            name,
            run,
            arguments.needs | convention.needs | (self.loss_reads if "loss" in step.topics else set()),
            place,
            call,
        )
