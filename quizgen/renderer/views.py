"""What a page shows of a variant, for any format. Text is Markdown with TeX.

A Question holds no key and no way to reach one, so a worksheet's layout cannot leak one.
"""

from functools import lru_cache
from typing import Any, NamedTuple

import msgspec

from quizgen.boosting.exact import Q
from quizgen.engine.explanation import steps_by_part, working
from quizgen.engine.problem import Node
from quizgen.engine.stating import stated_conventions
from quizgen.engine.values import is_column
from quizgen.engine.variant import Variant
from quizgen.errors import InputError, Place
from quizgen.steps.notation import decimal, equals, given, literal_markdown
from quizgen.steps.sentences import rounding_rule
from quizgen.steps.writer import Block
from quizgen.store.issued import label

from .axes import Figure
from .markup import to_html
from .problem_figures import problem_figures

_MOST_REPEATED = 5  # columns of data beside a part's boxes


class Ask(NamedTuple):
    """A part. `fields` names each box of a numeric answer; `in_table` says that each row of the data has one."""

    label: str
    letter: str
    kind: str
    text: str
    points: str
    notes: tuple[str, ...]
    fields: tuple[str, ...]
    in_table: bool
    options: tuple[tuple[str, str], ...]
    several: bool  # whether more than one option may be taken
    effort: int  # how many steps it takes, for the room to leave on paper
    units: str  # a pattern for any that may follow a number
    symbol: str  # the TeX for what is asked
    beside: tuple[tuple[str, ...], tuple[tuple[str, ...], ...]]  # the headings and rows to show beside a row's box
    grammar: str  # for the browser to read a formula with
    grid: tuple[tuple[str, ...], tuple[str, ...]] | None  # the names of a matrix's rows, and of its columns
    in_words: bool  # whether a person marks it
    is_free: bool  # whether its one box takes a formula, a list or words
    rounded: bool  # whether it takes numbers
    row_name: str  # what one line of the table is


class Question(msgspec.Struct, frozen=True, eq=False):
    """It hashes by identity, so that a layout can render it once for several pages."""

    number: int
    title: str
    points: str
    statement: str
    columns: tuple[str, ...]
    rows: list[list[str]]
    figures: list[Figure]
    planted: list[tuple[str, str]]  # each line of a flawed solution: its title and its equation
    conventions: str
    rounding: str
    parts: list[Ask]
    row_name: str  # the heading of the table's first column

    @property
    def takes_formulas(self) -> bool:
        return any(part.grammar for part in self.parts)

    @property
    def tabled(self) -> tuple[str, ...]:
        """The labels of the parts that have a box for each row."""
        return tuple([part.label for part in self.parts if part.in_table])


class Answer(NamedTuple):
    """A part's worked steps and key. `verdicts` holds each option's letter, truth and explanation."""

    steps: list[tuple[str, list[Block]]]
    key: str
    verdicts: list[tuple[str, bool, str]]


class Solution(NamedTuple):
    answers: list[Answer]
    commentary: str
    figures: list[Figure]


@lru_cache(maxsize=1024)
def points_phrase(points: Q) -> str:
    return f"{decimal(points, 2)} point{'' if points == 1 else 's'}"


def _title(node: Node) -> str:
    return node.call.step.title if node.call else ""


def _cell(value: Any) -> str:
    return literal_markdown(value) if isinstance(value, str) else given(value, tex=False).replace("-", "−")


def _table(variant: Variant) -> list[list[str]]:
    problem = variant.problem
    columns = [variant.values[name] for name in problem.table]
    if any(not is_column(column) or len(column) != len(columns[0]) for column in columns):
        raise next(iter(problem.table.values())).place.error(
            "the table's columns must be vectors of one length", "Correct them."
        )
    return [[_cell(cell) for cell in row] for row in zip(*(column.tolist() for column in columns))]


def question(variant: Variant, position: int = 0) -> Question:
    problem, values = variant.problem, variant.values
    general, own = stated_conventions(variant)
    table = _table(variant) if problem.table else []
    columns = tuple([heading.fill(values) for heading in problem.table.values()])
    repeated = len(columns) if len(columns) <= _MOST_REPEATED else 0
    beside = columns[:repeated], tuple([tuple(row[:repeated]) for row in table])
    controls = [part.controls(variant) for part in problem.parts]
    parts = [
        Ask(
            label(position, part),
            part.letter,
            part.kind,
            part.ask.fill(values),
            points_phrase(part.points),
            (*own[part.index], shown.rule) if shown.rule else tuple(own[part.index]),
            shown.fields,
            in_table := shown.by_row and len(shown.fields) == len(table),
            shown.options,
            shown.several,
            len(nodes),
            shown.units,
            problem.symbols.get(part.answer, ""),
            beside if in_table else ((), ()),
            shown.grammar,
            shown.grid,
            bool(part.rubric),
            shown.is_free,
            shown.rounded,
            problem.row_name.one,
        )
        for part, shown, nodes in zip(problem.parts, controls, steps_by_part(problem))
    ]
    flawed = variant.after(mistake) if (mistake := variant.planted()) else {}
    return Question(
        position + 1,
        problem.title,
        points_phrase(problem.points),
        problem.statement.fill(values),
        columns,
        table,
        problem_figures(variant, solved=False) if problem.figures else [],
        [
            (_title(node), f"{problem.symbols[node.name]} {equals(flawed[node.name], problem.places)}")
            for node in problem.worked
        ]
        if flawed
        else [],
        " ".join(general),
        rounding_rule(problem.places, problem.steps_may_be_rounded) if any(shown.rounded for shown in controls) else "",
        parts,
        problem.row_name.one,
    )


def solution(variant: Variant) -> Solution:
    problem, values = variant.problem, variant.values
    answers = []
    for part, nodes in zip(problem.parts, steps_by_part(problem)):
        steps = [(_title(node), blocks) for node in nodes if (blocks := working(variant, node))]
        worked = part.worked_key(variant)
        answers.append(Answer([*steps, *worked.steps], worked.key, list(worked.verdicts)))
    return Solution(
        answers, problem.solution.fill(values), problem_figures(variant, solved=True) if problem.figures else []
    )


def check_texts(variant: Variant) -> None:
    """Typeset each of the author's texts once, so that a slip in its TeX is reported with its line."""
    problem = variant.problem
    texts = [problem.statement, problem.solution, *problem.sentences.values(), *problem.table.values()]
    texts += problem.notes.values()
    texts += [text for part in problem.parts for text in (*part.texts(), *part.explanations())]
    filled = [
        (text.fill(variant.values), text.place)
        for text in (*texts, *(mistake.feedback for mistake in problem.mistakes))
        if text
    ]
    for text, place in [*filled, *((f"${tex}$", Place(problem.file)) for tex in problem.symbols.values())]:
        try:
            to_html(text, True)
        except InputError as error:
            raise place.error(error.cause, error.mend) from None
