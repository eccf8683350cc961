"""What every method's working is written with: the library's own steps, applied to named values."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from quizgen.boosting.exact import Numbers, spread
from quizgen.boosting.trees import Tree
from quizgen.steps import LIBRARY
from quizgen.steps.convention import Convention
from quizgen.steps.data_sentences import for_data
from quizgen.steps.notation import decimal, literal_markdown, symbol, tex_text
from quizgen.steps.sentences import sentence
from quizgen.steps.writer import Block, Table, Writer

from .dataset import Dataset
from .progress import Measures

Titled = tuple[str, list[Block]]
Named = tuple[str, Any]  # a value after its symbol


class Section(NamedTuple):
    title: str
    steps: list[Titled]
    trees: tuple[tuple[str, Tree], ...] = ()  # each after its caption


@dataclass
class Run:
    """A finished run. `scores` holds those at the start, and then after each round."""

    title: str
    data: Dataset
    convention: Convention
    settings: str
    conventions: str
    scores: list[Numbers]
    rounds: list[dict[str, Any]]  # what the JSON says of each, in exact numbers
    sections: Iterable[Section]
    measures: Measures
    start: Numbers

    @property
    def has_a_score_for_each_class(self) -> bool:
        return self.scores[0].ndim > 1


def stated(topics: Iterable[str], c: Convention, data: Dataset) -> str:
    return " ".join(filter(None, (sentence(topic, c) for topic in for_data(tuple(topics), data.X))))


class Narrator:
    def __init__(self, data: Dataset, convention: Convention, places: int) -> None:
        self.data, self.c, self.places = data, convention, places
        self.names = [
            symbol(name) if name.isidentifier() and name.isascii() else rf"\text{{{tex_text(name)}}}"
            for name in data.names
        ]

    def writer(self, name: str = "", result: Any = None, /, **arguments: Named) -> Writer:
        values = {key: value for key, (_, value) in arguments.items()}
        return Writer(
            self.c, self.places, name, result, values, {key: own for key, (own, _) in arguments.items()}, self.names
        )

    def step(self, name: str, tex: str, result: Any = None, **arguments: Named) -> Titled:
        """A library step's working, with its arguments in order."""
        step, values = LIBRARY[name], [value for _, value in arguments.values()]
        writer = self.writer(tex, step(self.c, *values) if result is None else result, **arguments)
        step.show(writer, *values)
        return step.title, writer.blocks

    def written(self, title: str, write: Callable[[Writer], None], *named: Any, **arguments: Named) -> Titled:
        """Working that is no step's. `named` is the symbol and the value that it arrives at, if it has one."""
        write(writer := self.writer(*named, **arguments))
        return title, writer.blocks

    def summary(self, *columns: Named) -> Titled:
        def cell(value: Any) -> str:
            return literal_markdown(value) if isinstance(value, str) else decimal(value, self.places).replace("-", "−")

        cells = zip(*(spread(column, len(self.data.y)) for _, column in columns))
        body = [[str(number), *map(cell, row)] for number, row in enumerate(cells, 1)]
        return f"Summary, to {self.places} places", [Table(["Row", *(f"${name}$" for name, _ in columns)], body)]
