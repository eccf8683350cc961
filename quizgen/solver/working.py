"""The rounds of a boosting run, written out with the library's own steps."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from quizgen.boosting import adaboost, loop
from quizgen.boosting.exact import ZERO, Numbers, Q, Vector, spread
from quizgen.boosting.trees import Growth, Tree, leaves
from quizgen.steps import LIBRARY
from quizgen.steps.adaboost import best_stump_cuts, stump_columns
from quizgen.steps.convention import Convention
from quizgen.steps.leaves import show_leaf
from quizgen.steps.notation import decimal, symbol, tex_text
from quizgen.steps.second_order import gain_columns
from quizgen.steps.sentences import sentence
from quizgen.steps.splits import least_squares_columns, show_cuts
from quizgen.steps.trees import describe, members, show_leaves, show_searches
from quizgen.steps.writer import Block, Table, Writer

from .dataset import Dataset

Titled = tuple[str, list[Block]]
_TOPICS = {
    "gradient": "loss link reduce start order corner split features least-squares no-gain boundary leaf update",
    "xgboost": "loss link reduce start split features weight gain prune child-weight no-gain boundary update",
    "adaboost": "ada-error split features criterion boundary alpha ada-weights ada-vote",
}


class Section(NamedTuple):
    title: str
    steps: list[Titled]
    tree: Tree | None = None


def conventions(method: str, convention: Convention, given_start: bool) -> str:
    topics = [topic for topic in _TOPICS[method].split() if topic != "start" or not given_start]
    return " ".join(filter(None, (sentence(topic, convention) for topic in topics)))


class Narrator:
    def __init__(self, data: Dataset, convention: Convention, places: int) -> None:
        self.data, self.c, self.places = data, convention, places
        self.names = [
            symbol(name) if name.isidentifier() and name.isascii() else rf"\text{{{tex_text(name)}}}"
            for name in data.names
        ]

    def _writer(self, name: str, result: Any, values: dict[str, Any], symbols: dict[str, str]) -> Writer:
        return Writer(self.c, self.places, name, result, values, symbols, self.names)

    def step(self, name: str, tex: str, result: Any = None, **arguments: tuple[str, Any]) -> Titled:
        """A library step's working. Each argument is its symbol and its value."""
        step, values = LIBRARY[name], {key: value for key, (_, value) in arguments.items()}
        result = step(self.c, *values.values()) if result is None else result
        writer = self._writer(tex, result, values, {key: own for key, (own, _) in arguments.items()})
        step.show(writer, *values.values())
        return step.title, writer.blocks

    def _written(self, title: str, write: Callable[[Writer], None]) -> Titled:
        write(writer := self._writer("", None, {}, {}))
        return title, writer.blocks

    def _rows(self, columns: dict[str, Numbers]) -> Titled:
        count = len(self.data.y)
        cells = zip(*(spread(column, count) for column in columns.values()))
        body = [
            [str(number), *(decimal(cell, self.places).replace("-", "−") for cell in row)]
            for number, row in enumerate(cells, 1)
        ]
        return f"Summary, to {self.places} places", [Table(["Row", *(f"${name}$" for name in columns)], body)]

    def gradient_sections(
        self, start: Q, given_start: bool, rounds: list[loop.Round], rate: Q, growth: Growth | None
    ) -> Iterator[Section]:
        """`growth` is given for second-order trees."""
        y = ("y", self.data.y)
        F: tuple[str, Numbers] = ("F_{0}", start)
        first = (
            self._written("Starting value, as given", lambda w: w.state("F_0", start))
            if given_start
            else self.step("start", F[0], y=y)
        )
        yield Section("Start", [first, self.step("total_loss", "J_0", y=y, F=F), self._sse(0, start)])
        for number, done in enumerate(rounds, 1):
            new = (f"F_{{{number}}}", done.predictions)
            if growth:
                columns = {"g": -done.targets, "h": done.weights}
                steps = [self.step("derivative", "g", y=y, F=F), self.step("hessian", "h", y=y, F=F)]
            else:
                columns = {r"\tilde{r}": done.targets}
                steps = [self.step("negative_gradient", r"\tilde{r}", y=y, F=F)]
            steps += self._tree(done, spread(F[1], len(y[1])), growth)
            steps.append(
                self.step("update", new[0], new[1], F=F, h=(f"f_{{{number}}}", done.outputs), nu=(r"\nu", rate))
            )
            steps.append(self.step("total_loss", f"J_{{{number}}}", y=y, F=new))
            steps.append(self._sse(number, done.predictions))
            steps.append(self._rows(dict([y, F, *columns.items(), (f"f_{{{number}}}", done.outputs), new])))
            yield Section(f"Round {number}", steps, done.tree)
            F = new

    def _sse(self, number: int, F: Numbers) -> Titled:
        predicted = self.c.wording.link(F)
        title, blocks = self.step("sse", rf"\mathrm{{SSE}}_{{{number}}}", r=("r", self.data.y - predicted))
        return title, ["Each $r$ is a row's response less its prediction.", *blocks]

    def _tree(self, done: loop.Round, F: Vector, growth: Growth | None) -> list[Titled]:
        X, y = self.data.X, self.data.y

        def candidates(w: Writer) -> None:
            show_searches(
                w,
                X,
                done.searches,
                lambda rows: gain_columns(growth) if growth else least_squares_columns(done.targets[rows]),
            )

        def leaf_values(w: Writer) -> None:
            for path, value in leaves(done.tree):
                rows = members(X, path)
                w.say(f"The leaf for {describe(w, path, self.names)}, with sums over its rows alone:")
                if growth:
                    w.blocks += self.step(
                        "leaf_weight",
                        "w",
                        value,
                        g=("g", -done.targets[rows]),
                        h=("h", done.weights[rows]),
                        lam=(r"\lambda", growth.penalty),
                    )[1]
                else:
                    show_leaf(w, y[rows], F[rows], "v", value)

        return [self._written("Candidate splits", candidates), self._written("Leaves", leaf_values)]

    def adaboost_sections(self, rounds: list[adaboost.Round], asked: int) -> Iterator[Section]:
        X, y, count = self.data.X, ("y", self.data.y), len(self.data.y)
        w = ("w_{0}", spread(Q(1, count), count))
        F: tuple[str, Numbers] = ("F_{0}", ZERO)
        yield Section("Start", [("", [f"Every row starts with the weight $1/{count}$ and the score 0."])])
        for number, done in enumerate(rounds, 1):
            h, error, alpha = (
                (f"f_{{{number}}}", done.outputs),
                (rf"\epsilon_{{{number}}}", done.error),
                rf"\alpha_{{{number}}}",
            )
            new_w, new_F = (f"w_{{{number}}}", done.weights), (f"F_{{{number}}}", done.predictions)
            search = self._writer("", None, {}, {})
            show_cuts(search, *best_stump_cuts(self.c, X, y[1], w[1]), stump_columns(self.c), self.names)
            show_leaves(search, X, done.tree)
            steps = [
                ("Candidate stumps", search.blocks),
                self.step("weighted_error", error[0], done.error, y=y, h=h, w=w),
            ]
            if done.error:
                steps += [
                    self.step("vote_weight", alpha, error=error),
                    self.step("new_weights", *new_w, y=y, h=h, w=w, error=error),
                ]
            else:
                steps.append(
                    (
                        "",
                        [
                            r"The stump is perfect, so boosting stops. Its $\alpha$ would be infinite, and is "
                            r"recorded as 1."
                        ],
                    )
                )
            steps.append(("Scores", self.step("update", *new_F, F=F, h=h, nu=(alpha, done.alpha))[1]))
            steps.append(self._rows(dict([y, w, h, new_w, new_F])))
            yield Section(f"Round {number}", steps, done.tree)
            w, F = new_w, new_F
        if len(rounds) < asked and (not rounds or rounds[-1].error):
            yield Section("Stop", [("", ["No stump does better than chance under these weights, so boosting stops."])])
