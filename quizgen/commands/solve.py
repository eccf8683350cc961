"""Working an instructor's own table round by round."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from quizgen import limits
from quizgen.authoring.catalog import as_list
from quizgen.authoring.expressions import constant
from quizgen.authoring.template import conventions_for
from quizgen.boosting import adaboost, loop
from quizgen.boosting.exact import ZERO, Q
from quizgen.boosting.trees import Growth
from quizgen.engine.scope import describe
from quizgen.errors import InputError, Place
from quizgen.intake.opening import Opening
from quizgen.solver.dataset import Dataset, read_dataset
from quizgen.solver.output import METHODS, Run, as_json, as_page
from quizgen.solver.working import Narrator
from quizgen.steps.convention import CHOICES, Convention
from quizgen.steps.losses.formula import looks_like_formula
from quizgen.steps.notation import given

from .common import AnyPath, one_of, within

Number = str | int | float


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
    sheet: str = "",
    encoding: str = "",
) -> str:
    """The working as Markdown or HTML, or the numbers as JSON. The loss is squared, or log for labels in words."""
    method, form = one_of(method, METHODS, "--method"), one_of(format, ("md", "html", "json"), "--format")
    settings = {name: str(value) for name, value in (convention or {}).items()}
    loss = loss if looks_like_formula(loss) else one_of(loss, CHOICES["loss"], "--loss") if loss else None
    loss = loss or settings.get("loss")
    within(rounds, 0, limits.SOLVE_ROUNDS, "--rounds")
    within(depth, 1, limits.TREE_DEPTH, "--depth")
    within(places, 0, limits.PLACES, "--places")
    nu = _number(rate, "--rate", least=ZERO)
    penalties = {"--lambda": lam, "--gamma": gamma, "--min-child-weight": min_child_weight}
    unused = {
        "xgboost": {},
        "gradient": penalties,
        "adaboost": penalties
        | {"--loss": loss, "--start": start, "--rate": nu != 1 or None, "--depth": depth != 1 or None},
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
        Path(table),
        target,
        list(map(str, as_list(features))),
        method == "adaboost" or loss == "log" or None,
        positive,
        Opening(encoding, [sheet] if sheet else []),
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
            penalty, least_gain, weight = (
                _number(usual if value is None else value, option, ZERO)
                for (option, value), usual in zip(penalties.items(), (1, 0, 0))
            )
            growth = rules.growth(penalty, least_gain, depth, weight) if method == "xgboost" else Growth(depth)
            run = _gradient(
                method, data, rules, None if start is None else _number(start, "--start"), rounds, nu, growth, places
            )
        return as_json(run) if form == "json" else as_page(run, form, given_start=start is not None)
    except ArithmeticError as error:
        raise InputError(
            f"boosting breaks down on this table: {describe(error)}",
            "Check the target, or lower --rate or --rounds.",
            table,
        ) from None


def _number(value: Number, option: str, least: Q | None = None) -> Q:
    number = constant(str(value), Place(option))
    if not isinstance(number, Q) or (least is not None and number < least):
        raise InputError(f"{option} must be a number{'' if least is None else ' of zero or more'}", "Correct it.")
    return number


def _gradient(
    method: str, data: Dataset, rules: Convention, start: Q | None, rounds: int, rate: Q, growth: Growth, places: int
) -> Run:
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
    return Run(method, data, rules, first, history, sections, settings)


def _adaboost(data: Dataset, rules: Convention, rounds: int, places: int) -> Run:
    history = adaboost.boost(data.X, data.y, rounds, rules.criterion, rules.alpha_factor)
    return Run(
        "adaboost",
        data,
        rules,
        ZERO,
        history,
        Narrator(data, rules, places).adaboost_sections(history, rounds),
        "Each round fits a stump.",
    )
