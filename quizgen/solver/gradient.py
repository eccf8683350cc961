"""Boosting one score for each row, under any loss, with any weights and exposures."""

from collections.abc import Iterator

from quizgen.boosting import loop, weights
from quizgen.boosting.approximate import log
from quizgen.boosting.exact import ZERO, Numbers, Q, Vector, spread, total
from quizgen.steps.convention import Convention
from quizgen.steps.data_sentences import LOG_LINKED, with_exposure
from quizgen.steps.exposure import show_exposed_start
from quizgen.steps.leaves import show_leaf
from quizgen.steps.objective import total_loss
from quizgen.steps.sample_weights import show_weighted_leaf, weighted_loss
from quizgen.steps.writer import Writer

from .dataset import Dataset
from .trees import Plan, is_tied, tree_steps, weights_of
from .working import Named, Narrator, Run, Section, Titled, stated

_FIRST_ORDER = "order corner split features least-squares no-gain boundary leaf update"
_SECOND_ORDER = "split features weight gain prune child-weight no-gain boundary update"


def offsets(data: Dataset) -> Numbers:
    return ZERO if data.exposure is None else log(data.exposure)


def _start(data: Dataset, c: Convention) -> Q:
    if data.exposure is not None:
        return weights.exposed_start(c.row_loss, data.y, data.exposure, weights_of(data))
    return c.row_loss.start(data.y) if data.w is None else weights.weighted_start(c.row_loss, data.y, data.w)


def _loss(data: Dataset, c: Convention, F: Numbers) -> Q:
    scores = F + offsets(data)
    return total_loss(c, data.y, scores) if data.w is None else weighted_loss(c, data.y, scores, data.w)


def _sse(data: Dataset, c: Convention, scores: Numbers) -> Q:
    """Splits are compared by their SSE, so it stands beside the loss, which is seldom the same number."""
    return total(weights_of(data) * (data.y - c.wording.link(scores)) ** 2)


def _topics(data: Dataset, c: Convention, plan: Plan) -> tuple[str, ...]:
    topics = ["loss", "link", *(["reduce"] if data.w is None else ["row-weights", "weighted-reduce"])]
    topics += ["start"] * (plan.start is None) + (_SECOND_ORDER if plan.second_order else _FIRST_ORDER).split()
    if data.w is not None:
        topics = ["weighted-order" if topic == "order" else topic for topic in topics]
    if data.exposure is None:
        return tuple(topics)
    return with_exposure(tuple(topics), c) if c.loss in LOG_LINKED else (topics[0], "offset", *topics[1:])


def run(data: Dataset, c: Convention, plan: Plan, places: int) -> Run:
    start = _start(data, c) if plan.start is None else plan.start
    history = loop.boost(
        data.X, data.y, c.row_loss, start, plan.rounds, plan.rate, plan.growth, plan.second_order, data.w, offsets(data)
    )
    scores = [spread(start, len(data.y)), *(done.predictions for done in history)]
    losses, sses = [_loss(data, c, F) for F in scores], [_sse(data, c, F + offsets(data)) for F in scores]
    rounds = [
        {"predictions": done.predictions, "tree": done.tree, "residuals": done.targets}
        | {"loss": losses[number], "sse": sses[number], "tied": is_tied(done)}
        for number, done in enumerate(history, 1)
    ]
    sections = _Rounds(data, c, places, plan).sections(start, history)
    conventions = stated(_topics(data, c, plan), c, data)
    return Run(
        plan.title, data, c, plan.settings, conventions, scores, rounds, sections, {"loss": losses, "SSE": sses}, start
    )


class _Rounds(Narrator):
    def __init__(self, data: Dataset, c: Convention, places: int, plan: Plan) -> None:
        super().__init__(data, c, places)
        self.plan, self.y, self.w = plan, ("y", data.y), ("w", weights_of(data))

    def sections(self, start: Q, history: list[loop.Round]) -> Iterator[Section]:
        F: Named = ("F_{0}", start)
        seen, measured = self.measured(0, F)
        yield Section("Start", [self.start(start), *measured])
        for number, done in enumerate(history, 1):
            f, new = (f"f_{{{number}}}", done.outputs), (f"F_{{{number}}}", done.predictions)
            if self.plan.second_order:
                columns = [("g", -done.targets), ("h", done.weights)]
                steps = [self.step("derivative", "g", y=self.y, F=seen), self.step("hessian", "h", y=self.y, F=seen)]
            else:
                columns = [(r"\tilde{r}", done.targets)]
                steps = [self.step("negative_gradient", r"\tilde{r}", y=self.y, F=seen)]
            steps += self.tree(done, spread(seen[1], len(self.data.y)), seen[0])
            steps.append(self.step("update", *new, F=F, h=f, nu=(r"\nu", self.plan.rate)))
            seen, measured = self.measured(number, new)
            yield Section(
                f"Round {number}", [*steps, *measured, self.summary(self.y, F, *columns, f, new)], (("", done.tree),)
            )
            F = new

    def start(self, value: Q) -> Titled:
        data, name = self.data, "F_{0}"
        if self.plan.start is not None:
            return self.written("Starting value, as given", Writer.state, name, value)
        if data.exposure is not None:
            weighted = data.w is not None
            arguments = {"y": self.y, "exposure": ("E", data.exposure), "w": self.w}
            return self.written("Starting value", lambda w: show_exposed_start(w, weighted), name, value, **arguments)
        if data.w is None:
            return self.step("start", name, value, y=self.y)
        return self.step("weighted_start", name, value, y=self.y, w=self.w)

    def measured(self, number: int, F: Named) -> tuple[Named, list[Titled]]:
        """The scores as the loss sees them, and the working of that loss and of the SSE."""
        data, steps, J = self.data, [], f"J_{{{number}}}"
        if data.exposure is not None:
            own, F = F, (rf"\tilde{{F}}_{{{number}}}", F[1] + offsets(data))
            steps.append(
                self.written(
                    "Scores with the offset", lambda w: w.derive(r"<F> + \ln(<E>)"), *F, F=own, E=("E", data.exposure)
                )
            )
        if data.w is None:
            steps.append(self.step("total_loss", J, y=self.y, F=F))
        else:
            steps.append(self.step("weighted_loss", J, y=self.y, F=F, w=self.w))
        return F, [
            *steps,
            self.written("SSE", self.show_sse, rf"\mathrm{{SSE}}_{{{number}}}", _sse(data, self.c, F[1]), F=F),
        ]

    def show_sse(self, writer: Writer) -> None:
        writer.say("Each $r$ is a row's response less its prediction.")
        r = self.data.y - self.c.wording.link(writer.values["F"])
        writer.derive("[[<r>^2]]" if self.data.w is None else r"[[<w> \cdot <r>^2]]", r=r, w=self.w[1])

    def tree(self, done: loop.Round, scores: Vector, symbol: str) -> list[Titled]:
        def leaf(writer: Writer, rows: Vector, value: Q) -> None:
            y, F, w = self.data.y[rows], scores[rows], self.data.w
            writer.symbols = {**writer.symbols, "y": "y", "F": symbol, "w": "w"}
            if w is None:
                show_leaf(writer, y, F, "v", value)
            else:
                show_weighted_leaf(writer, y, F, w[rows], "v", value)

        return tree_steps(self, self.plan, done, leaf)
