"""Boosting a score for each of several classes."""

from collections.abc import Iterator

import numpy as np

from quizgen.boosting import multiclass
from quizgen.boosting.approximate import log
from quizgen.boosting.exact import Matrix, Q, Undefined, Vector, spread, total
from quizgen.boosting.multiclass import SoftmaxRound
from quizgen.steps.convention import Convention
from quizgen.steps.writer import Writer

from .dataset import Dataset
from .trees import Plan, ShowLeaf, is_tied, tree_steps, weights_of
from .working import Named, Narrator, Run, Section, Titled, stated

_FIRST_ORDER = "split features least-squares no-gain boundary class-newton-leaf update"
_SECOND_ORDER = "split features class-trees sums-weight gain prune child-weight no-gain boundary update"


def run(data: Dataset, c: Convention, plan: Plan, places: int) -> Run:
    K, w = len(data.classes), weights_of(data)
    Y = multiclass.one_hot(data.y, list(range(K)))
    if not all(shares := multiclass.class_shares(Y, w)):
        raise Undefined("every row of one class has a weight of zero")
    start = log(shares) if plan.start is None else spread(plan.start, K)
    factor = multiclass.curvature_factor(c.class_hessian, K)
    history = multiclass.boost(data.X, Y, start, plan.rounds, plan.rate, plan.growth, plan.second_order, factor, w)
    scores = [np.array([start] * len(Y)), *(done.predictions for done in history)]
    chances = [*(done.probabilities for done in history), multiclass.softmax(scores[-1])]
    losses = [c.reduced(total(w * multiclass.cross_entropy(Y, P)), total(w)) for P in chances]
    rounds = [
        {
            "predictions": done.predictions,
            "probabilities": chances[number],
            "trees": [own.tree for own in done.trees],
            "residuals": Y - done.probabilities,
            "loss": losses[number],
            "tied": any(map(is_tied, done.trees)),
        }
        for number, done in enumerate(history, 1)
    ]
    topics = ["softmax", "softmax-loss", *(["reduce"] if data.w is None else ["row-weights", "weighted-reduce"])]
    topics += ["softmax-start"] * (plan.start is None)
    topics += ["class-hessian", *(_SECOND_ORDER if plan.second_order else _FIRST_ORDER).split()]
    sections = _Rounds(data, c, places, plan, Y).sections(scores, chances, losses, history)
    return Run(
        plan.title, data, c, plan.settings, stated(topics, c, data), scores, rounds, sections, {"loss": losses}, start
    )


class _Rounds(Narrator):
    def __init__(self, data: Dataset, c: Convention, places: int, plan: Plan, Y: Matrix) -> None:
        super().__init__(data, c, places)
        self.plan, self.Y, self.w = plan, ("y", Y), ("w", weights_of(data))

    def sections(
        self, scores: list[Matrix], chances: list[Matrix], losses: list[Q], history: list[SoftmaxRound]
    ) -> Iterator[Section]:
        F, P = (
            [(f"{letter}_{{{m}}}", own) for m, own in enumerate(values)]
            for letter, values in (("F", scores), ("p", chances))
        )
        indicators = self.written("Class indicators", Writer.state, *self.Y)
        first = self.step("softmax", P[0][0], chances[0][0], F=(F[0][0], scores[0][0]))
        yield Section("Start", [indicators, self.start(scores[0][0]), first, *self.loss(0, P[0], losses[0])])
        for m, done in enumerate(history, 1):
            slope = ("softmax_derivative", "g") if self.plan.second_order else ("softmax_residual", r"\tilde{r}")
            K = ("K", Q(len(self.data.classes)))
            steps = [self.step(*slope, Y=self.Y, P=P[m - 1]), self.step("softmax_hessian", "h", P=P[m - 1], K=K)]
            for name, own in zip(self.data.classes, done.trees):
                steps += tree_steps(self, self.plan, own, self.newton_leaf(own.targets, own.weights), f" for {name}")
            f = (f"f_{{{m}}}", np.array([own.outputs for own in done.trees]).T)
            steps.append(self.step("update", *F[m], F=F[m - 1], h=f, nu=(r"\nu", self.plan.rate)))
            steps += [self.step("softmax", *P[m], F=F[m]), *self.loss(m, P[m], losses[m])]
            captions = (f"The tree for {name}." for name in self.data.classes)
            yield Section(f"Round {m}", steps, tuple(zip(captions, (own.tree for own in done.trees))))

    def start(self, value: Vector) -> Titled:
        if self.plan.start is not None:
            return self.written("Starting scores, as given", Writer.state, "F_{0}", value)
        if self.data.w is None:
            return self.step("softmax_start", "F_{0}", value, Y=self.Y)

        def write(writer: Writer) -> None:
            writer.say(f"The classes' weights $W_k$ are {writer.cell(writer.values['W'])}.")
            writer.derive(r"\ln \frac{<W>}{<all>}")

        sums = {"W": ("W_{k}", self.data.w @ self.Y[1]), "all": (r"\sum_k W_k", total(self.data.w))}
        return self.written("Starting scores", write, "F_{0}", value, **sums)

    def loss(self, number: int, P: Named, value: Q) -> list[Titled]:
        each, J = (r"\ell", multiclass.cross_entropy(self.Y[1], P[1])), f"J_{{{number}}}"
        rows = self.step("softmax_loss", *each, Y=self.Y, P=P)
        if self.data.w is None:
            return [rows, self.step("objective", J, value, values=each)]
        pattern = r"\frac{[[<w> \cdot <ell>]]}{[[<w>]]}" if self.c.reduce == "mean" else r"[[<w> \cdot <ell>]]"
        return [rows, self.written("Over all rows", lambda w: w.derive(pattern), J, value, w=self.w, ell=each)]

    def newton_leaf(self, r: Vector, h: Vector) -> ShowLeaf:
        def show(writer: Writer, rows: Vector, value: Q) -> None:
            weight = "" if self.data.w is None else r"<w> \cdot "
            writer.symbols = {**writer.symbols, "r": r"\tilde{r}"}
            writer.derive(
                rf"\frac{{[[{weight}<r>]]}}{{[[{weight}<h>]]}}", "v", value, r=r[rows], h=h[rows], w=self.w[1][rows]
            )

        return show
