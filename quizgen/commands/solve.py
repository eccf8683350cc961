"""Working an instructor's own table round by round."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from quizgen import limits
from quizgen.boosting import adaboost, loop
from quizgen.boosting.exact import ZERO, Numbers, Q, exp, mean, rows, sigmoid, sign, spread, vector
from quizgen.boosting.trees import Branch, Growth, Tree
from quizgen.errors import InputError, Place
from quizgen.problems.catalog import as_list
from quizgen.problems.expressions import constant, describe
from quizgen.problems.template import conventions_for
from quizgen.renderer.figures import Figure, curve_figure, fit_figure, tree_figure
from quizgen.renderer.layouts import Layouts
from quizgen.renderer.markup import literal_markdown
from quizgen.solver.dataset import Dataset, read_dataset
from quizgen.solver.working import Narrator, Section, conventions
from quizgen.steps.convention import CHOICES, Convention
from quizgen.steps.notation import given
from quizgen.steps.objective import total_loss
from quizgen.steps.writer import Table

from .common import AnyPath, one_of, within

Number = str | int | float
_METHODS = {"gradient": "Gradient boosting", "xgboost": "Second-order boosting", "adaboost": "AdaBoost"}


@dataclass
class _Run:
    method: str
    data: Dataset
    convention: Convention
    start: Q
    rounds: list[Any]
    sections: Iterable[Section]
    settings: str


def solve(
    table: AnyPath,
    target: str,
    *,
    method: str = "gradient",
    loss: str | None = None,
    rounds: int = 3,
    rate: Number = 1,
    depth: int = 1,
    start: Number | None = None,
    lam: Number | None = None,
    gamma: Number | None = None,
    min_child_weight: Number | None = None,
    convention: Mapping[str, Any] | None = None,
    features: Iterable[str] = (),
    positive: str = "",
    places: int = 4,
    format: str = "md",
) -> str:
    """The working as Markdown or HTML, or the numbers as JSON. The loss is squared, or log for labels in words."""
    method, form = one_of(method, _METHODS, "--method"), one_of(format, ("md", "html", "json"), "--format")
    settings = {name: str(value) for name, value in (convention or {}).items()}
    loss = one_of(loss, CHOICES["loss"], "--loss") if loss else settings.get("loss")
    within(rounds, 0, limits.SOLVE_ROUNDS, "--rounds")
    within(depth, 1, limits.TREE_DEPTH, "--depth")
    within(places, 0, limits.PLACES, "--places")
    rate = _number(rate, "--rate", least=ZERO)
    penalties = {"--lambda": lam, "--gamma": gamma, "--min-child-weight": min_child_weight}
    unused = {
        "xgboost": {},
        "gradient": penalties,
        "adaboost": penalties
        | {"--loss": loss, "--start": start, "--rate": rate != 1 or None, "--depth": depth != 1 or None},
    }
    for option, value in unused[method].items():
        if value is not None:
            raise InputError(
                f"{option} does not apply to --method {method}",
                f"Leave it out{', or use --method xgboost' * (option in penalties)}.",
            )
    if method == "xgboost" and loss in ("absolute", "quantile", "huber"):
        raise InputError(f"the {loss} loss has no useful Hessian", "Use --method gradient.")
    data = read_dataset(
        Path(table), target, list(map(str, as_list(features))), method == "adaboost" or loss == "log" or None, positive
    )
    if data.X.size * rounds * depth > limits.SOLVE_WORK:
        raise InputError(
            f"rows × features × rounds × depth is over the limit of {limits.SOLVE_WORK:,}",
            "Use fewer of one of them.",
            table,
        )
    settings["loss"] = loss or ("log" if data.classes else "squared")
    (rules,) = conventions_for({name: [value.lower()] for name, value in settings.items()}, Place("--convention"))
    try:
        if method == "adaboost":
            run = _adaboost(data._replace(y=data.y * 2 - 1), rules, rounds, places)
        else:
            lam, gamma, weight = (
                _number(usual if value is None else value, option, ZERO)
                for (option, value), usual in zip(penalties.items(), (1, 0, 0))
            )
            growth = rules.growth(lam, gamma, depth, weight) if method == "xgboost" else Growth(depth)
            run = _gradient(
                method, data, rules, None if start is None else _number(start, "--start"), rounds, rate, growth, places
            )
        return _json(run) if form == "json" else _page(run, form, given_start=start is not None)
    except ArithmeticError as error:
        raise InputError(
            f"boosting breaks down on this table: {describe(error)}",
            "Check the target, or lower --rate or --rounds.",
            table,
        ) from None


def _number(value: Number, option: str, least: Q | None = None) -> Q:
    number = constant(str(value), Place(option))
    if type(number) is not Q or (least is not None and number < least):
        raise InputError(f"{option} must be a number{'' if least is None else ' of zero or more'}", "Correct it.")
    return number


def _gradient(
    method: str, data: Dataset, rules: Convention, start: Q | None, rounds: int, rate: Q, growth: Growth, places: int
) -> _Run:
    if rules.loss == "poisson" and min(data.y) < 0:
        raise ArithmeticError("Poisson loss needs counts of zero or more")
    second_order = method == "xgboost"
    first = rules.row_loss.start(data.y) if start is None else start
    history = loop.boost(data.X, data.y, rules.row_loss, first, rounds, rate, growth, second_order)
    sections = Narrator(data, rules, places).gradient_sections(
        first, start is not None, history, rate, growth if second_order else None
    )
    settings = rf"The learning rate is $\nu = {given(rate)}$, and trees have depth {growth.depth}."
    if second_order:
        settings += (
            rf" Also $\lambda = {given(growth.penalty)}$, $\gamma = {given(growth.gamma)}$, and the "
            rf"minimum child weight is ${given(growth.min_weight)}$."
        )
    return _Run(method, data, rules, first, history, sections, settings)


def _adaboost(data: Dataset, rules: Convention, rounds: int, places: int) -> _Run:
    history = adaboost.boost(data.X, data.y, rounds, rules.criterion, rules.alpha_factor)
    return _Run(
        "adaboost",
        data,
        rules,
        ZERO,
        history,
        Narrator(data, rules, places).adaboost_sections(history, rounds),
        "Each round fits a stump.",
    )


def _tree_json(tree: Tree, names: list[str]) -> Any:
    if not isinstance(tree, Branch):
        return float(tree)
    return {
        "feature": names[tree.feature],
        "threshold": float(tree.threshold),
        "left": _tree_json(tree.left, names),
        "right": _tree_json(tree.right, names),
    }


def _json(run: _Run) -> str:
    def floats(values: Numbers) -> list[float]:
        return list(map(float, rows(values)))

    rounds = []
    for done in run.rounds:
        entry = {"predictions": floats(done.predictions), "tree": _tree_json(done.tree, run.data.names)}
        if run.method == "adaboost":
            entry |= {"error": float(done.error), "alpha": float(done.alpha), "weights": floats(done.weights)}
        else:
            entry |= {
                "residuals": floats(done.targets),
                "loss": float(total_loss(run.convention, run.data.y, done.predictions)),
            }
        searches = [done.best] if run.method == "adaboost" else [search.best for search in done.searches if search.kept]
        rounds.append(entry | {"tied": any(len(best) > 1 for best in searches)})
    classes = {"classes": run.data.classes} if run.data.classes else {}
    return (
        msgspec.json.format(msgspec.json.encode({"start": float(run.start), **classes, "rounds": rounds})).decode()
        + "\n"
    )


def _figures(run: _Run) -> list[Figure]:
    data, scores = run.data, [spread(run.start, len(run.data.y)), *(done.predictions for done in run.rounds)]
    if run.method == "adaboost":
        fits, losses, measure = (
            scores,
            [mean(vector(Q(int(wrong)) for wrong in sign(F) != data.y)) for F in scores],
            "share wrong",
        )
    else:
        link = {"log": sigmoid, "poisson": exp}.get(run.convention.loss, lambda F: F)
        fits, losses, measure = list(map(link, scores)), [total_loss(run.convention, data.y, F) for F in scores], "loss"
    # With several features there is no one curve, so the rows are simply set out in order.
    alone = len(data.names) == 1
    x = data.X[0] if alone else vector(map(Q, range(1, len(data.y) + 1)))
    return [
        fit_figure(x, data.y, fits, (data.names[0] if alone else "row", data.target)),
        curve_figure({"training": losses}, 0, f"The training {measure} against rounds.", measure),
    ]


def _page(run: _Run, form: str, given_start: bool) -> str:
    data, drawn = run.data, form == "html"
    settings = run.settings
    if data.classes:
        low, high = map(literal_markdown, data.classes)
        settings += f" The label {high} is read as $1$, and {low} as ${-1 if run.method == 'adaboost' else 0}$."
    body = [
        [str(number), *(given(cell, tex=False) for cell in row)] for number, row in enumerate(zip(*data.X, data.y), 1)
    ]
    sections = [
        {
            "title": title,
            "steps": steps,
            "figures": [tree_figure(tree, run.convention.equal_goes_left, data.names)]
            if drawn and tree is not None
            else [],
        }
        for title, steps, tree in run.sections
    ]
    return Layouts().render(
        f"solve.{form}",
        title=f"{_METHODS[run.method]} for {data.target}",
        settings=settings,
        data=Table(
            [
                "Row",
                *map(literal_markdown, data.names),
                "$y$" if data.target == "y" else f"{literal_markdown(data.target)} ($y$)",
            ],
            body,
        ),
        conventions=conventions(run.method, run.convention, given_start),
        figures=_figures(run) if drawn else [],
        sections=sections,
    )
