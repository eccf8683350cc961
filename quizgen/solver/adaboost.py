"""AdaBoost for two classes, and SAMME for more."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from quizgen.boosting import adaboost, multiclass
from quizgen.boosting.exact import ZERO, Q, Vector, sign, spread, total, vector
from quizgen.boosting.trees import map_leaves
from quizgen.steps.adaboost import stump_columns
from quizgen.steps.convention import Convention
from quizgen.steps.samme import samme_reweight, show_class_cuts
from quizgen.steps.splits import show_cuts
from quizgen.steps.trees import show_leaves
from quizgen.steps.writer import Writer

from .dataset import Dataset
from .trees import weights_of
from .working import Named, Narrator, Run, Section, Titled, stated

_TWO = "ada-error split features label-order criterion boundary alpha ada-weights ada-vote"
_SEVERAL = "class-error split features single-categories class-criterion listed-majority boundary samme-alpha "
_SEVERAL += "samme-reweight class-vote"
_PERFECT = r"The stump is perfect, so boosting stops. Its $\alpha$ would be infinite, and is recorded as 1."
_USELESS = "No stump does better than chance under these weights, so boosting stops."


def run(data: Dataset, c: Convention, asked: int, places: int) -> Run:
    K, w, history = len(data.classes), weights_of(data), list[Any]()
    if K == 2:
        data = data._replace(y=data.y * 2 - 1)
        history = adaboost.boost(data.X, data.y, asked, c.criterion, c.alpha_factor, w)
        scores = [spread(ZERO, len(w)), *(done.predictions for done in history)]
        wrong = [sign(F) != data.y for F in scores]
    else:
        samme = multiclass.samme(data.X, data.y, K, asked, c.criterion, w)
        history = [done._replace(tree=map_leaves(done.tree, lambda k: data.classes[int(k)])) for done in samme]
        scores = [np.array([spread(ZERO, K)] * len(w)), *(done.predictions for done in history)]
        wrong = [np.array([sum(row >= row[int(own)]) > 1 for row, own in zip(F, data.y)]) for F in scores]
    rounds = [
        {name: getattr(done, name) for name in ("predictions", "tree", "error", "alpha", "weights")}
        | {"tied": len(done.best) > 1}
        for done in history
    ]
    return Run(
        "AdaBoost" if K == 2 else "AdaBoost by SAMME",
        data,
        c,
        "Each round fits a stump.",
        stated((_TWO if K == 2 else _SEVERAL).split(), c, data),
        scores,
        rounds,
        (_TwoClasses if K == 2 else _Samme)(data, c, places).sections(history, asked, scores[0]),
        {"share wrong": [total(w[own]) / total(w) for own in wrong]},
        ZERO if K == 2 else spread(ZERO, K),
    )


class _TwoClasses(Narrator):
    error_step = "weighted_error"

    def sections(self, history: list[Any], asked: int, zero: Vector) -> Iterator[Section]:
        given, y = weights_of(self.data), ("y", self.labelled(self.data.y))
        w, F = ("w_{0}", given / total(given)), ("F_{0}", zero)
        if self.data.w is None:
            yield Section(
                "Start", [("", [f"Every row starts with the weight $1/{len(given)}$, and every score at 0."])]
            )
        else:
            yield Section("Start", [("", ["Every score starts at 0."]), self.step("normalise", *w, w=("w", given))])
        for m, done in enumerate(history, 1):
            f, error = (f"f_{{{m}}}", self.labelled(done.outputs)), (rf"\epsilon_{{{m}}}", done.error)
            alpha, new_w, new_F = (
                (rf"\alpha_{{{m}}}", done.alpha),
                (f"w_{{{m}}}", done.weights),
                (f"F_{{{m}}}", done.predictions),
            )
            search = self.writer()
            self.show_stumps(search, done)
            show_leaves(search, self.data.X, done.tree)
            steps = [("Candidate stumps", search.blocks), self.step(self.error_step, *error, y=y, h=f, w=w)]
            steps += self.reweighted(y, f, w, error, alpha, new_w) if done.error else [("", [_PERFECT])]
            steps += [self.scores(F, f, alpha, new_F), self.summary(y, w, f, new_w, *self.columns(new_F))]
            yield Section(f"Round {m}", steps, (("", done.tree),))
            w, F = new_w, new_F
        if len(history) < asked and (not history or history[-1].error):
            yield Section("Stop", [("", [_USELESS])])

    def labelled(self, values: Vector) -> Vector:
        return values

    def show_stumps(self, writer: Writer, done: Any) -> None:
        show_cuts(writer, done.candidates, done.best, stump_columns(self.c), self.names)

    def reweighted(self, y: Named, f: Named, w: Named, error: Named, alpha: Named, new_w: Named) -> list[Titled]:
        return [
            self.step("vote_weight", *alpha, error=error),
            self.step("new_weights", *new_w, y=y, h=f, w=w, error=error),
        ]

    def scores(self, F: Named, f: Named, alpha: Named, new_F: Named) -> Titled:
        return "Scores", self.step("update", *new_F, F=F, h=f, nu=alpha)[1]

    def columns(self, F: Named) -> list[Named]:
        return [F]


class _Samme(_TwoClasses):
    error_step = "class_error"

    def labelled(self, values: Vector) -> Vector:
        return vector(self.data.classes[int(own)] for own in values)

    def show_stumps(self, writer: Writer, done: Any) -> None:
        show_class_cuts(writer, done.candidates, done.best, list(self.data.classes), self.names)

    def reweighted(self, y: Named, f: Named, w: Named, error: Named, alpha: Named, new_w: Named) -> list[Titled]:
        u = ("u", samme_reweight(self.c, y[1], f[1], w[1], alpha[1]))
        return [
            self.step("samme_weight", *alpha, error=error, K=("K", Q(len(self.data.classes)))),
            self.step("samme_reweight", *u, y=y, f=f, w=w, alpha=alpha),
            self.step("normalise", *new_w, w=u),
        ]

    def scores(self, F: Named, f: Named, alpha: Named, new_F: Named) -> Titled:
        def write(writer: Writer) -> None:
            writer.say(f"In each row, add ${alpha[0]}$ to the vote of the class that the stump predicts.")
            writer.state()

        return self.written("Votes", write, *new_F)

    def columns(self, F: Named) -> list[Named]:
        return []
