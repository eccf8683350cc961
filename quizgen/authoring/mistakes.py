"""Every known mistake of a problem: those that its library steps carry, and the template's own."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from quizgen.boosting.exact import Q, Undefined
from quizgen.engine.problem import Call, Mistake, Node, Problem
from quizgen.engine.scope import Run, Scope, apply, fixed
from quizgen.errors import Place, excerpt, suggest
from quizgen.steps.convention import kind_of
from quizgen.steps.core import is_core
from quizgen.steps.mistakes import BY_KIND, INVERTED
from quizgen.steps.model import LATER_UPDATE, StepMistake

from .document import Document
from .expressions import compile_expression, constant, parse
from .text import Text
from .validation import QUOTE_COMMAS


def share(source: Any, place: Place) -> Q:
    value = constant(source, place)
    if not isinstance(value, Q) or not 0 <= value <= 1:
        raise place.error("a credit must be a number from 0 to 1", "Write 0.5 for half the points.")
    return value


def mistake_name(name: str, place: Place) -> str:
    if not re.fullmatch(r"[^\W_][\w-]{0,59}", name):
        raise place.error(f"'{excerpt(name)}' cannot name a mistake", "Use letters, digits and hyphens.")
    return name


class _Made(NamedTuple):
    """A library mistake at one step, with any numbers that it borrows from a neighbouring update."""

    node: Node
    call: Call
    known: StepMistake
    borrowed: dict[str, Run]
    reads: frozenset[str]

    def keywords(self, scope: Scope) -> dict[str, Any]:
        return {name: read(scope) for name, read in self.borrowed.items()}

    def reason(self, scope: Scope) -> str:
        return self.known.explain(self.call.convention(scope), *self.call.arguments(scope), **self.keywords(scope))

    def wrong_value(self, alone: bool) -> Run:
        node, call, known = self[:3]

        def run(scope: Scope) -> Any:
            convention = call.convention(scope)
            if not known.losses or convention.loss_kind in known.losses:
                keywords = self.keywords(scope) if self.borrowed else {}
                if (value := apply(call.step, known.value, convention, *call.arguments(scope), **keywords)) is not None:
                    return value
            if alone:
                raise Undefined("the mistake cannot arise here")
            return node.run(scope)

        return run


def mistakes_of(
    problem: Problem, specs: dict[str, dict[str, Any]], document: Document, *route: str | int
) -> tuple[Mistake, ...]:
    """The core ones of the library, the template's own, and then the rest of the library's."""
    library, own = _library_mistakes(problem), _own_mistakes(problem, specs, document, *route)
    # A template's own version of a mistake has its author's wording and credit.
    taken = {(mistake.names, step) for mistake in own for step in mistake.replaced}
    rest = [
        it
        for it in (*library, *_arithmetic_mistakes(problem))
        if not it.core and taken.isdisjoint((it.names, step) for step in it.replaced)
    ]
    return (*(mistake for mistake in library if mistake.core), *own, *rest)


def _arithmetic_mistakes(problem: Problem) -> Iterator[Mistake]:
    """A difference or a ratio of two names, taken the other way round."""
    for node in problem.worked:
        if match := re.fullmatch(r"([^\W\d]\w*) ?([-/]) ?([^\W\d]\w*)", node.source):
            name = "reversed-sign" if match[2] == "-" else INVERTED
            swapped = compile_expression(parse(" ".join(match.groups()[::-1]), node.place), node.needs, node.place)
            first, second = (problem.symbols.get(own, own) for own in (match[1], match[3]))
            reason = fixed(f"<value> is ${second} {match[2]} {first}$, where ${first} {match[2]} {second}$ belongs.")
            yield Mistake((name,), node.name, {node.name: swapped.run}, {node.name: reason}, core=False)


def _library_mistakes(problem: Problem) -> list[Mistake]:
    """Each mistake at each step; then, as a consistent student would make it, at every step of one kind and of all."""
    alone, core_groups, wider_groups = [], defaultdict[Any, list[_Made]](list), defaultdict[Any, list[_Made]](list)
    for node in problem.worked:
        forms: Counter[tuple[str, ...]] = Counter()
        for known in node.call.step.mistakes if node.call else ():
            if made := _made_at(node, known, problem):
                forms[known.names] += 1
                kind, which, core = (
                    made.call.step.kind,
                    (known.names, forms[known.names]),
                    is_core(made.call.step, known),
                )
                alone.append(_mistake([made], which[1], core))
                core_groups[kind, *which] += [made] if core else []
                for scope in (kind, "") if BY_KIND.isdisjoint(known.names) else (kind,):
                    wider_groups[scope, *which].append(made)
    together: dict[Any, Mistake] = {}
    for core, groups in ((True, core_groups), (False, wider_groups)):
        for (_, names, form), members in groups.items():
            if len(members) > 1:
                together.setdefault((names, form, *(made.node for made in members)), _mistake(members, form, core))
    return [*alone, *together.values()]


def _made_at(node: Node, known: StepMistake, problem: Problem) -> _Made | None:
    """Nothing, where the mistake cannot arise."""
    assert node.call
    losses = {node.call.overrides.get("loss", convention.loss) for convention in problem.conventions}
    if known.losses and None not in losses and set(map(kind_of, losses)).isdisjoint(known.losses):
        return None
    if not known.borrows:
        return _Made(node, node.call, known, {}, frozenset())
    updates = [own for own in problem.worked if own.call and own.call.step.name in ("update", "ensemble_prediction")]
    if known.borrows == LATER_UPDATE:
        wanted = {"nu": 2}
        updates = [own for own in updates if node in problem.route([own.call.sources[1]])]  # type: ignore[union-attr]
    else:
        wanted = {"F_old": 0, "h": 1, "nu": 2}
        score = dict(zip(node.call.step.parameters, node.call.sources)).get("F")
        updates = [own for own in updates if own.name == score and own.call and own.call.step.name == "update"]
    if not updates or not (update := updates[0].call):
        return None
    borrowed = {name: _argument(update, position) for name, position in wanted.items()}
    reads = frozenset(update.sources[position] for position in wanted.values()).intersection(problem.nodes)
    return _Made(node, node.call, known, borrowed, reads)


def _argument(call: Call, position: int) -> Run:
    return lambda scope: call.arguments(defaultdict(lambda: None, scope))[position]


def _mistake(members: list[_Made], form: int, core: bool) -> Mistake:
    return Mistake(
        members[0].known.names,
        members[0].call.step.kind,
        {made.node.name: made.wrong_value(alone=len(members) == 1) for made in members},
        {made.node.name: made.reason for made in members},
        form,
        core=core,
        reads=frozenset().union(*(made.reads for made in members)),
    )


def _own_mistakes(
    problem: Problem, specs: dict[str, dict[str, Any]], document: Document, *route: str | int
) -> list[Mistake]:
    """The template's mistakes. Each replaces steps with expressions of the names up to and including that step."""
    names, steps = list(problem.nodes), [node.name for node in problem.steps if not node.name.startswith("_")]
    mistakes = []
    for name, spec in specs.items():
        place = document.place(*route, "mistakes", name)
        mistake_name(name, place)
        extras = {key: spec[key] for key in ("feedback", "credit") if key in spec and key not in steps}
        replaced, reads = {}, frozenset[str]()
        for target, source in spec.items():
            if target in extras:
                continue
            at = document.place(*route, "mistakes", name, target)
            if target not in steps:
                mend = suggest(target, [*steps, "feedback", "credit"]) if source else QUOTE_COMMAS
                raise at.error(f"the mistake replaces '{excerpt(target)}', which is not a step", mend)
            expression = compile_expression(parse(source, at), names[: names.index(target) + 1], at)
            replaced[target] = _with_right_value(problem.nodes[target], expression.run, target in expression.needs)
            reads |= expression.needs
        if not replaced:
            raise place.error(f"the mistake '{name}' replaces no step", "Add one, such as r_new: r.")
        feedback = (
            Text(str(extras["feedback"]), names, document.place(*route, "mistakes", name, "feedback"))
            if "feedback" in extras
            else None
        )
        credit = (
            share(extras["credit"], document.place(*route, "mistakes", name, "credit")) if "credit" in extras else None
        )
        call = problem.nodes[next(iter(replaced))].call
        kind = call.step.kind if call else name
        mistakes.append(Mistake((name,), kind, replaced, {}, feedback=feedback, credit=credit, reads=reads))
    return mistakes


def _with_right_value(node: Node, run: Run, reads_itself: bool) -> Run:
    return (lambda scope: run({**scope, node.name: node.run(scope)})) if reads_itself else run
