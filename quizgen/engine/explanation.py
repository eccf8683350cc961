"""A variant in words: each step's working, and the reason behind a mistake."""

import re
from typing import NamedTuple

from quizgen.steps.mistakes import SUMMARIES
from quizgen.steps.notation import equals, plain, symbol
from quizgen.steps.slots import INDEX
from quizgen.steps.writer import Block, Writer

from .part import Part
from .problem import ROW_COUNT, Mistake, Node, Problem, per_problem
from .rounding import places_for
from .scope import MISUSE, UNDEFINED, Scope, describe
from .values import TREE, is_column, is_numeric, type_of
from .variant import Variant


@per_problem
def steps_by_part(problem: Problem) -> list[list[Node]]:
    """For each part, the steps that it is the first to need."""
    done: set[Node] = set()
    grouped = []
    for part in problem.parts:
        grouped.append([node for node in problem.route(part.needs) if node not in done and part.shows_working])
        done.update(grouped[-1])
    return grouped


def _subscripts(problem: Problem, node: Node) -> dict[str, str]:
    """Arithmetic on a library step's result names its components as that step did: u_L, or a sum over the classes k."""
    steps = {
        name: call.step for name in sorted(node.needs) if name in problem.nodes and (call := problem.nodes[name].call)
    }
    named = {f"{name}#{at}": own for name, step in steps.items() for at, own in enumerate(step.components)}
    indices = {step.index for step in steps.values()}
    return named | ({INDEX: indices.pop()} if len(indices) == 1 else {})


def _symbols(problem: Problem, node: Node) -> dict[str, str]:
    if not node.call:
        return (
            {name: problem.symbols[name] for name in sorted(node.needs)} | {ROW_COUNT: "n"} | _subscripts(problem, node)
        )
    pairs = zip(node.call.step.parameters, node.call.sources)
    return {
        parameter: problem.symbols.get(source) or symbol(node.call.step.usual_name(parameter))
        for parameter, source in pairs
    }


@per_problem
def _shown_names(problem: Problem) -> frozenset[str]:
    """The names whose symbols a sheet or its key may print."""
    worked = (node.needs | {node.name} for node in problem.worked)
    return frozenset(problem.visible).union(*worked)


def _gathers_features(problem: Problem, node: Node) -> bool:
    """Whether a step only lists given columns for the library's trees, whose working names the columns themselves."""
    users = [own for own in problem.worked if node.name in own.needs]
    shapes = {
        shape
        for own in users
        for shape, source in (
            zip(own.call.step.parameters.values(), own.call.sources) if own.call else [("", node.name)]
        )
        if source == node.name
    }
    is_list = re.fullmatch(r"\[[\w, ]+\]", node.source) and node.needs <= problem.given
    return bool(is_list) and shapes == {"Features"} and node.name not in problem.asked


def _stricter_parts(problem: Problem, node: Node) -> list[Part]:
    """Those that a step leads to, and that may ask for more digits than the problem does."""
    stricter = (part for part in problem.parts if part.relative or part.places > problem.places)
    return [part for part in stricter if node in problem.route(part.needs)]


class _Setting(NamedTuple):
    """What a step's working needs that is the same for every student."""

    symbols: dict[str, str]
    stricter_parts: list[Part]
    gathers_features: bool


@per_problem
def _setting(problem: Problem, node: Node) -> _Setting:
    return _Setting(_symbols(problem, node), _stricter_parts(problem, node), _gathers_features(problem, node))


def working(variant: Variant, node: Node) -> list[Block]:
    """One step's formula, substitution and result in the student's numbers, after any note of the author's."""
    note = variant.problem.notes.get(node.name)
    return [note.fill(variant.values).strip(), *_calculation(variant, node)] if note else _calculation(variant, node)


def _calculation(variant: Variant, node: Node) -> list[Block]:
    problem, scope = variant.problem, variant.values
    name, result, places = problem.symbols[node.name], scope[node.name], problem.places
    symbols, stricter_parts, gathers_features = _setting(problem, node)
    if stricter_parts and is_numeric(result):
        places = max(places, *(places_for(part, result) for part in stricter_parts))
    if node.call:
        arguments = node.call.arguments(scope)
        values = dict(zip(node.call.step.parameters, arguments))
        writer = Writer(node.call.convention(scope), places, name, result, values, symbols, (), problem.row_name)
        writer.taken = lambda: [(problem.symbols[own], scope[own]) for own in _shown_names(problem)]
        try:
            node.call.step.show(writer, *arguments)
        except (*UNDEFINED, *MISUSE) as error:
            cause = f"cannot show the working: {describe(error)}"
            raise node.place.error(cause, "Check the step's arguments.") from None
        return writer.blocks
    if gathers_features or not node.show or type_of(result) is TREE:
        return []
    values = {needed: scope[needed] for needed in node.needs}
    writer = Writer(variant.convention, places, name, result, values, symbols, (), problem.row_name)
    node.show(writer)
    return writer.blocks


def summary(name: str) -> str:
    return SUMMARIES.get(name) or f"{name.replace('-', ' ').capitalize()}."


def reason(variant: Variant, mistake: Mistake, part: Part, scope: Scope, known: frozenset[str] = frozenset()) -> str:
    """Why a part came out as it did under a mistake, in the student's own numbers. Markdown with TeX."""
    name = [node.name for node in variant.problem.route(part.needs, known) if node.name in mistake.replaced][-1]
    if part.called and name in mistake.reasons and not mistake.feedback:
        called = part.called if name == part.answer else f"The ${variant.problem.symbols[name]}$ behind it"
        return mistake.reasons[name](variant.values | scope).replace("<value>", called)
    if part.called and not mistake.feedback:
        return summary(mistake.names[0])
    places = places_for(part, scope[name]) if is_numeric(scope.get(name)) else part.places
    return reason_at(variant, mistake, name, scope, name == part.answer, places)


def reason_at(variant: Variant, mistake: Mistake, name: str, scope: Scope, asked: bool, places: int) -> str:
    """The same for the step where the mistake is made, which is either the answer itself or on the way to it."""
    problem, value = variant.problem, scope.get(name)
    if mistake.feedback:
        return mistake.feedback.fill(variant.values)
    is_choice = is_column(value)  # of rows or of classes, where it is not of numbers
    shown = f"${plain(value, places)}$" if is_numeric(value) else "That choice" if is_choice else "That tree"
    why = mistake.reasons[name](scope).replace("<value>", shown) if mistake.reasons else summary(mistake.names[0])
    if asked:
        return why
    if is_numeric(value):
        return f"The answer follows from ${problem.symbols[name]} {equals(value, places)}$. {why}"
    return f"The answer follows from another {'choice' if is_choice else 'tree'}. {why}"


def withheld_reason(mistake: Mistake) -> str:
    """What the mistake is, without the key or the sum that leads to it."""
    return " ".join(map(summary, mistake.names))
