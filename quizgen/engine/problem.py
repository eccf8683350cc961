"""A loaded problem: what is drawn, what follows from it, what is asked, and how it goes wrong."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, partial, wraps
from typing import Any, NamedTuple, TypeVar, cast

from quizgen.boosting.exact import ZERO, Q
from quizgen.errors import Place
from quizgen.files.images import Image
from quizgen.steps.convention import Convention
from quizgen.steps.mistakes import BY_KIND
from quizgen.steps.model import Step
from quizgen.steps.named_sentences import PREMISES
from quizgen.steps.notation import RowName
from quizgen.steps.writer import Writer

from .part import Part
from .scope import UNDEFINED, Run, Scope, Text
from .specs import FigureSpec

ROW_COUNT = "_n"  # the slot for the number of rows that a mean is over
Function = TypeVar("Function", bound=Callable[..., Any])


def per_problem(function: Function) -> Function:
    """Cache a function of a problem and hashable arguments. The problem owns the cache, so both go together."""

    if "." in function.__qualname__:  # a method becomes its cache, which spares a call on every use
        return cast(Function, cached_property(lambda problem: lru_cache(maxsize=8192)(partial(function, problem))))

    @wraps(function)
    def cached(problem: "Problem", *arguments: Any) -> Any:
        if (own := problem.caches.get(function)) is None:
            own = problem.caches[function] = lru_cache(maxsize=8192)(partial(function, problem))
        return own(*arguments)

    return cast(Function, cached)


@dataclass(frozen=True, slots=True, eq=False)
class Call:
    """A library step applied to particular arguments."""

    step: Step
    arguments: Run
    convention: Run
    sources: tuple[str, ...]  # each argument's name, or its text if it is a constant
    overrides: dict[str, Any]  # each overridden setting, with its value where that is written out


@dataclass(frozen=True, slots=True, eq=False)
class Node:
    """A draw, a step or a requirement."""

    name: str
    run: Run
    needs: frozenset[str]
    place: Place
    call: Call | None = None
    show: Callable[[Writer], None] | None = None  # writes the working of a step that is no library call
    random: bool = False
    source: str = ""  # a named step's expression, as the template has it

    @property
    def discrete(self) -> bool:
        """Whether its value is chosen or counted, so that a near miss is no matter of rounding."""
        return bool(self.call and self.call.step.discrete)

    @property
    def searches(self) -> bool:
        """Whether it tries many splits for the best, which is costly and can end in a tie."""
        return bool(self.call and self.call.step.is_tied)


def work(nodes: Iterable[Node], replaced: Mapping[str, Run], scope: Scope) -> Scope:
    """Work some steps in a scope. One that is undefined has no value, and nor has anything that follows from it."""
    undefined: list[str] = []
    for node in nodes:
        name = node.name
        # A library step reads all its arguments, so it need not be tried without one.
        if not (undefined and node.call and name not in replaced and not node.needs.isdisjoint(undefined)):
            try:
                scope[name] = (replaced.get(name) or node.run)(scope)
                continue
            except UNDEFINED:
                pass
        scope.pop(name, None)
        undefined.append(name)
    return scope


@dataclass(frozen=True, slots=True, eq=False)
class Mistake:
    """A known mistake, made at particular steps of one problem."""

    names: tuple[str, ...]
    kind: str
    replaced: dict[str, Run]
    reasons: dict[str, Callable[[Scope], str]]  # for each library step, sentences with <value> for its wrong value
    form: int = 0  # tells apart two mistakes of one step that share a name
    feedback: Text | None = None
    credit: Q | None = None
    core: bool = True  # whether the generator keeps it clear of the key, and may plant or offer it
    reads: frozenset[str] = frozenset()  # further names that it makes its steps read

    @property
    def charges(self) -> set[tuple[str, str]]:
        """What is paid for once, and is then free for the rest of the problem."""
        return {(name, self.kind if name in BY_KIND else "") for name in self.names}


class Requirement(NamedTuple):
    node: Node
    source: str


@dataclass(frozen=True, eq=False)
class Problem:
    id: str
    title: str
    file: str
    objectives: tuple[str, ...]
    difficulty: str | None
    places: int
    conventions: tuple[Convention, ...]
    draws: tuple[Node, ...]
    steps: tuple[Node, ...]
    requirements: tuple[Requirement, ...]
    parts: tuple[Part, ...]
    statement: Text
    solution: Text
    symbols: Mapping[str, str]
    table: Mapping[str, Text]
    figures: tuple[tuple[FigureSpec, Place], ...]
    plant: bool
    steps_may_be_rounded: bool
    sentences: Mapping[str, Text]  # the author's own, by topic of the convention
    states_formulas: bool  # or else the convention is stated by name
    named_topics: frozenset[str]  # those stated by name alone, since another problem on the sheet asks for the formula
    row_name: RowName
    notes: Mapping[str, Text]  # the author's own, to introduce a step in the key
    images: Mapping[str, Image] = field(default_factory=dict)
    mistakes: tuple[Mistake, ...] = ()
    caches: dict[Any, Callable[..., Any]] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def nodes(self) -> dict[str, Node]:
        return {node.name: node for node in (*self.draws, *self.steps)}

    @cached_property
    def points(self) -> Q:
        return sum((part.points for part in self.parts), ZERO)

    @cached_property
    def tested_topics(self) -> frozenset[str]:
        """The topics of the convention whose formulas would give away an answer."""
        found = {topic for part in self.parts for topic in part.stated_by}
        for call in filter(None, (self.nodes[name].call for part in self.parts for name in part.derives())):
            found.update(set(call.step.topics) - PREMISES or (() if call.step.order else call.step.topics))
        return frozenset(found)

    @cached_property
    def asked(self) -> frozenset[str]:
        return frozenset(part.answer for part in self.parts if part.answer in self.nodes)

    @cached_property
    def given(self) -> frozenset[str]:
        """Values that the sheet hands to the student, who therefore cannot get them wrong."""
        drawn = {node.name for node in self.draws}
        return frozenset((drawn | self.statement.prints | set(self.table)) - self.asked)

    @cached_property
    def visible(self) -> tuple[str, ...]:
        """The names whose values tell one student's sheet from another's."""
        texts = [
            self.statement,
            *self.sentences.values(),
            *self.table.values(),
            *(text for part in self.parts for text in part.texts()),
        ]
        names = {name for text in texts for name in text.needs} | set(self.table)
        names.update(name for own, _ in self.figures if not own.key_only for name in own.shows if name in self.given)
        return tuple(name for name in self.nodes if name in names)

    @cached_property
    def worked(self) -> tuple[Node, ...]:
        """The steps that a student has to work."""
        return self.route(name for part in self.parts for name in part.needs)

    @cached_property
    def parts_reached(self) -> dict[Mistake, list[Part]]:
        """For each core mistake, the parts with a numeric key that it can show in."""
        numeric = [part for part in self.parts if part.has_number_key]
        return {
            mistake: [part for part in numeric if mistake in self.mistakes_reaching(part)]
            for mistake in self.core_mistakes
        }

    @cached_property
    def core_mistakes(self) -> tuple[Mistake, ...]:
        return tuple(mistake for mistake in self.mistakes if mistake.core)

    @cached_property
    def mistake_names(self) -> frozenset[str]:
        own = (part.mistake_names() for part in self.parts)
        return frozenset(name for mistake in self.mistakes for name in mistake.names).union(*own)

    def for_practice(self) -> "Problem":
        return replace(self, parts=tuple(part.for_practice() for part in self.parts))

    @per_problem
    def mistakes_reaching(self, part: Part, known: frozenset[str] = frozenset()) -> tuple[Mistake, ...]:
        """The mistakes that can show in a part without passing through a known value."""
        route, found = {node.name for node in self.route(part.needs, known)}, dict[Any, Mistake]()
        for mistake in self.mistakes:
            # On this route, a mistake made everywhere may be no more than the same mistake made once.
            if steps := tuple(name for name in mistake.replaced if name in route):
                found.setdefault((mistake.names, steps, mistake.form), mistake)
        return tuple(found.values())

    def route(
        self, targets: Iterable[str], known: frozenset[str] = frozenset(), detours: bool = False
    ) -> tuple[Node, ...]:
        """The steps worked on the way to some names, in order, not looking behind given or known values.

        With `detours`, it includes the steps that only a mistake would read.
        """
        wanted, found = set(targets), []
        for node in reversed(self.steps):
            if node.name in wanted and node.name not in self.given and node.name not in known:
                found.append(node)
                wanted |= node.needs
                wanted.update(*(own.reads for own in self.mistakes if detours and node.name in own.replaced))
        return tuple(reversed(found))

    @per_problem
    def steps_to(self, part: Part, known: frozenset[str]) -> tuple[Node, ...]:
        return self.route(part.needs, known)

    @per_problem
    def plan(
        self, replaced: frozenset[str], held: frozenset[str], part: Part | None, fresh: bool = True
    ) -> tuple[Node, ...]:
        """What must be recomputed for one part, or for all, when some steps are replaced and some values held.

        Unless those values are `fresh`, what follows from them alone has been worked already.
        """
        targets = part.needs if part else [name for own in self.parts for name in own.needs]
        # A draw that is not shown, such as the score behind a given probability, follows the one that is.
        hidden = [
            node for node in self.draws if node.name in replaced or not (node.random or node.name in self.visible)
        ]
        route = {node.name for node in self.route(targets, held - replaced, detours=True)}
        stale, nodes = set(replaced | held if fresh else replaced), []
        for node in (*hidden, *(node for node in self.steps if node.name in route or node.name in replaced)):
            if node.name in replaced or (node.name not in held and not stale.isdisjoint(node.needs)):
                stale.add(node.name)
                nodes.append(node)
        return tuple(nodes)

    @per_problem
    def lines(self, part: Part, held: frozenset[str], replaced: frozenset[str] = frozenset()) -> tuple[Node, ...]:
        """What a student writes down for a part: the steps worked, after any held answers that they start from."""
        route = self.route(part.needs, held - replaced, detours=bool(replaced))
        read = part.needs.union(*(node.needs for node in route))
        return tuple(node for node in self.steps if node in route or (node.name in held and node.name in read))
