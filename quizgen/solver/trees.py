"""The working of one fitted tree, for one score or for one class's."""

from collections.abc import Callable
from typing import NamedTuple

from quizgen.boosting import loop
from quizgen.boosting.cuts import Growth
from quizgen.boosting.exact import ONE, Q, Vector, spread, total, vector
from quizgen.boosting.trees import leaves
from quizgen.boosting.weights import weighted_sse
from quizgen.steps.notation import given
from quizgen.steps.second_order import gain_columns
from quizgen.steps.splits import least_squares_columns
from quizgen.steps.trees import describe, members, show_searches
from quizgen.steps.writer import Writer

from .dataset import Dataset
from .working import Narrator, Titled

ShowLeaf = Callable[[Writer, Vector, Q], None]  # works a first-order leaf, given its rows and its value


class Plan(NamedTuple):
    """What the options ask of gradient boosting. `start` is None for the best constant."""

    start: Q | None
    rounds: int
    rate: Q
    growth: Growth
    second_order: bool

    @property
    def title(self) -> str:
        return "Second-order boosting" if self.second_order else "Gradient boosting"

    @property
    def settings(self) -> str:
        growth = self.growth
        words = rf"The learning rate is $\nu = {given(self.rate)}$, and trees have depth {growth.depth}."
        if self.second_order:
            words += (
                rf" Also $\lambda = {given(growth.penalty)}$, $\gamma = {given(growth.gamma)}$, and the "
                rf"minimum child weight is ${given(growth.min_weight)}$."
            )
        return words


def weights_of(data: Dataset) -> Vector:
    return spread(ONE if data.w is None else data.w, len(data.y))


def _sse_left(data: Dataset, done: loop.Round) -> Q:
    """What the tree's splits leave of the pseudo-residuals' SSE."""
    groups = (members(data.X, path) for path, _ in leaves(done.tree))
    return total(vector(weighted_sse(done.targets[rows], weights_of(data)[rows]) for rows in groups))


def is_tied(done: loop.Round) -> bool:
    return any(search.kept and len(search.best) > 1 for search in done.searches)


def tree_steps(narrator: Narrator, plan: Plan, done: loop.Round, show_leaf: ShowLeaf, of: str = "") -> list[Titled]:
    """`of` ends each title."""
    data, w = narrator.data, weights_of(narrator.data)

    def candidates(writer: Writer) -> None:
        if plan.second_order:
            show_searches(writer, data.X, done.searches, lambda rows: gain_columns(plan.growth))
            return
        show_searches(writer, data.X, done.searches, lambda rows: least_squares_columns(done.targets[rows], w[rows]))
        before, after = writer.figure(weighted_sse(done.targets, w)), writer.figure(_sse_left(data, done))
        writer.say(
            f"The SSE of the pseudo-residuals is {before} about their mean, and {after} about their leaves' means."
        )

    def leaf_values(writer: Writer) -> None:
        for path, value in leaves(done.tree):
            rows = members(data.X, path)
            leaf = f"The leaf where {describe(writer, path, narrator.names)}" if path else "The only leaf"
            writer.say(f"{leaf} holds {writer.row_numbers(rows)}. Its sums are over those rows.")
            if not plan.second_order:
                show_leaf(writer, rows, value)
                continue
            prime, name = ("", "w") if data.w is None else ("'", "v")
            g, h = (f"{{g{prime}}}", (-done.targets * w)[rows]), (f"{{h{prime}}}", (done.weights * w)[rows])
            _, blocks = narrator.step("leaf_weight", name, value, g=g, h=h, lam=(r"\lambda", plan.growth.penalty))
            writer.blocks += blocks

    steps = []
    if plan.second_order and data.w is not None:
        for letter, values in (("g", -done.targets), ("h", done.weights)):
            steps.append(narrator.step("weighted", f"{{{letter}'}}", values=(letter, values), w=("w", w)))
    return [*steps, narrator.written(f"Candidate splits{of}", candidates), narrator.written(f"Leaves{of}", leaf_values)]
