"""Working an instructor's own table round by round."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from quizgen import limits
from quizgen.authoring.catalog import as_list
from quizgen.authoring.expressions import constant
from quizgen.authoring.template import conventions_for
from quizgen.boosting.cuts import Growth
from quizgen.boosting.exact import ZERO, OutOfDomain, Q
from quizgen.engine.scope import describe
from quizgen.errors import InputError, Place, excerpt
from quizgen.intake.opening import Opening
from quizgen.solver import adaboost, gradient, softmax
from quizgen.solver.dataset import Roles, read_dataset, with_signed_labels
from quizgen.solver.output import as_json, as_page
from quizgen.solver.trees import Plan
from quizgen.steps.convention import CHOICES, Convention
from quizgen.steps.data_sentences import LOG_LINKED
from quizgen.steps.losses.formula import is_of_margin, looks_like_formula

from .common import AnyPath, one_of, within

Number = str | int | float
_METHODS = ("gradient", "xgboost", "adaboost")
_LOSSES = (*CHOICES["loss"], "softmax")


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
    categories: Iterable[str] = (),
    weight: str = "",
    exposure: str = "",
    positive: str = "",
    places: int = 4,
    format: str = "md",
    sheet: str = "",
    encoding: str = "",
) -> str:
    """The working as Markdown or HTML, or the numbers as JSON.

    The loss is squared by default; Poisson with an exposure; and log or softmax for labels in words.
    """
    method, form = one_of(method, _METHODS, "--method"), one_of(format, ("md", "html", "json"), "--format")
    settings = {name: str(value).lower() for name, value in (convention or {}).items() if name != "loss"}
    loss = loss or (convention or {}).get("loss")
    loss = " ".join(loss.split()) if loss and looks_like_formula(loss) else loss and one_of(loss, _LOSSES, "--loss")
    within(rounds, 0, limits.SOLVE_ROUNDS, "--rounds")
    within(depth, 1, limits.TREE_DEPTH, "--depth")
    within(places, 0, limits.PLACES, "--places")
    nu = _number(rate, "--rate", least=ZERO)
    penalties = {"--lambda": lam, "--gamma": gamma, "--min-child-weight": min_child_weight}
    of_gradients = {"--loss": loss, "--start": start, "--exposure": exposure or None}
    _refuse_unused(method, penalties, of_gradients | {"--rate": nu != 1 or None, "--depth": depth != 1 or None})
    loss = loss or ("poisson" if exposure else None)
    rules = _convention(settings, loss, method, bool(exposure))
    signed = looks_like_formula(loss) and is_of_margin(rules.loss)
    has_two = loss == "log" or (signed and positive)
    classes = "any" if method == "adaboost" or loss == "softmax" else "two" if has_two else ""
    features, categories = (list(map(str, as_list(names))) for names in (features, categories))
    roles = Roles(target, features, categories, weight, exposure, classes, positive)
    data = read_dataset(Path(table), roles, Opening(encoding, [sheet] if sheet else []), _fault_under(loss))
    loss = loss or ("softmax" if len(data.classes) > 2 else "log" if data.classes else "squared")
    if len(data.classes) > 2 and loss != "softmax":
        raise InputError(f"'{excerpt(data.target)}' holds {len(data.classes)} classes", "Use --loss softmax.", table)
    data = with_signed_labels(data) if signed else data
    scores = len(data.classes) if loss == "softmax" else 1
    if data.X.size * rounds * depth * scores > limits.SOLVE_WORK:
        what = "rows × features × rounds × depth" + " × classes" * (scores > 1)
        raise InputError(f"{what} is over the limit of {limits.SOLVE_WORK:,}", "Use fewer of one of them.", table)
    try:
        if method == "adaboost":
            run = adaboost.run(data, rules, rounds, places)
        else:
            penalty, least_gain, least_weight = (
                _number(usual if value is None else value, option, ZERO)
                for (option, value), usual in zip(penalties.items(), (1, 0, 0))
            )
            growth = rules.growth(penalty, least_gain, depth, least_weight) if method == "xgboost" else Growth(depth)
            plan = Plan(None if start is None else _number(start, "--start"), rounds, nu, growth, method == "xgboost")
            rules = rules._replace(loss="log") if loss == "log" else rules
            run = (softmax if loss == "softmax" else gradient).run(data, rules, plan, places)
        return as_json(run) if form == "json" else as_page(run, form)
    except (ArithmeticError, OutOfDomain) as error:
        mend = "Check the target, or lower --rate or --rounds." if isinstance(error, ArithmeticError) else ""
        raise InputError(f"boosting breaks down on this table: {describe(error)}", mend, table) from None


def _refuse_unused(method: str, penalties: dict[str, Any], of_gradients: dict[str, Any]) -> None:
    unused = {"xgboost": {}, "gradient": penalties, "adaboost": penalties | of_gradients}
    for option, value in unused[method].items():
        if value is not None:
            raise InputError(
                f"{option} does not apply to --method {method}",
                f"Leave it out{', or use --method xgboost' * (option in penalties)}.",
            )


def _convention(settings: dict[str, str], loss: str | None, method: str, exposed: bool) -> Convention:
    """Several classes take their Hessians as the library that the method follows does."""
    own = {"class_hessian": "doubled" if method == "xgboost" else "scaled"} | settings
    (rules,) = conventions_for({name: [value] for name, value in own.items()}, Place("--convention"))
    if loss and loss != "softmax":
        (named,) = conventions_for({"loss": [loss]}, Place("--loss"))
        rules = rules._replace(loss=named.loss)
    if method == "xgboost" and loss in ("absolute", "quantile", "huber"):
        raise InputError(f"the {loss} loss has no useful Hessian", "Use --method gradient.")
    if exposed and loss not in LOG_LINKED and not looks_like_formula(loss):
        raise InputError(
            f"--exposure does not apply to the {loss} loss",
            "Use --loss poisson, gamma or tweedie, whose scores are logs; or use --weight.",
        )
    return rules


def _fault_under(loss: str | None) -> Callable[[Q], str]:
    if loss == "gamma":
        return lambda y: "above zero, as Gamma loss needs" * (y <= 0)
    return lambda y: f"zero or more, as {loss.title()} loss needs" * (y < 0) if loss and loss in LOG_LINKED else ""


def _number(value: Number, option: str, least: Q | None = None) -> Q:
    number = constant(str(value), Place(option))
    if not isinstance(number, Q) or (least is not None and number < least):
        raise InputError(f"{option} must be a number{'' if least is None else ' of zero or more'}", "Correct it.")
    return number
