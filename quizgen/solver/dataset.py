"""A small table of features and one target, as exact numbers and categories."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from quizgen import limits
from quizgen.boosting.cuts import Features
from quizgen.boosting.exact import Q, Vector, vector
from quizgen.errors import InputError, excerpt, suggest
from quizgen.files.text import read_bytes
from quizgen.intake.opening import Opening
from quizgen.intake.tables import Table, read_tables, simplified

from . import cells

_POSITIVE = ("yes", "y", "true", "t", "positive", "pos", "+")
_FEWEST_NAMES = 4  # different texts, one for each row, that are taken to name the rows


class Roles(NamedTuple):
    """What the options say of the columns. `classes` is "two", "any", or "" to go by whether the target holds words."""

    target: str
    features: Sequence[str] = ()
    categories: Sequence[str] = ()
    weight: str = ""
    exposure: str = ""
    classes: str = ""
    positive: str = ""


class Dataset(NamedTuple):
    """Where the target is classes, `y` holds each row's position in `classes`. `headings` names the other columns."""

    names: list[str]
    X: Features
    target: str
    y: Vector
    classes: tuple[str, ...] = ()
    w: Vector | None = None
    exposure: Vector | None = None
    headings: tuple[str, str] = ("", "")  # of the weights and of the exposures


def read_dataset(path: Path, roles: Roles, opening: Opening, fault_of: Callable[[Q], str] = lambda _: "") -> Dataset:
    """`fault_of` says what a response should have been, if the loss cannot take it."""
    table = _table(path, roles.target, opening)
    aim, weight, exposure = (
        _column(table, name) if name else None for name in (roles.target, roles.weight, roles.exposure)
    )
    assert aim is not None
    special = [at for at in (aim, weight, exposure) if at is not None]
    if aim in special[1:]:
        raise InputError("the target cannot also be the weight or the exposure", "Name another column.", path)
    columns, worded = _features(table, roles, special, path)
    for at in special:
        _require_filled(table, at)
    labels = _cells(table, aim)
    classified = bool(roles.classes) or _are_labels(labels)
    counted = [at for at in columns if at not in worded]
    found = cells.numbers(table, [*counted, *special[classified:]], [at for at in counted if at not in special])
    y, classes = _classes(table, aim, roles) if classified else (found[aim], ())
    if not classified:
        _require(table, aim, found, fault_of)
    _require(table, weight, found, lambda own: "a weight of zero or more" * (own < 0))
    _require(table, exposure, found, lambda own: "an exposure above zero" * (own <= 0))
    if weight is not None and not any(found[weight]):
        raise InputError(f"every weight under '{excerpt(table.header[weight])}' is zero", "Correct them.", path)
    X = np.array([cells.categories(_cells(table, at)) if at in worded else found[at] for at in columns])
    w, at_risk = (None if at is None else found[at] for at in (weight, exposure))
    first, second = ("" if at is None else table.header[at] for at in (weight, exposure))
    return Dataset([table.header[at] for at in columns], X, table.header[aim], y, classes, w, at_risk, (first, second))


def with_signed_labels(data: Dataset) -> Dataset:
    """Labels of 0 and 1, or two words, as -1 and 1. Any other responses stay as they are."""
    return data._replace(y=2 * data.y - 1, classes=data.classes or ("0", "1")) if set(data.y) == {0, 1} else data


def _table(path: Path, target: str, opening: Opening) -> Table:
    data = read_bytes(path, limits.SOLVE_BYTES)

    def score(row: list[str]) -> int:
        return min(len(row), 2) * (simplified(target) in map(simplified, row))

    tables = read_tables(data, str(path), score, encoding=opening.encoding)
    if not tables or not target:
        guess = read_tables(data, str(path), lambda row: sum(map(bool, row)))
        raise InputError(f"has no column '{excerpt(target)}'", suggest(target, guess[0].header if guess else []), path)
    (table,) = opening.choose(tables, str(path), f"a column '{excerpt(target)}'")
    for row in table.rows:
        table.check(row)
    if not 2 <= len(table.rows) <= limits.SOLVE_ROWS:
        raise InputError(
            f"has {len(table.rows):,} rows, outside the limits of 2 to {limits.SOLVE_ROWS}",
            "Use a table small enough to follow by hand.",
            path,
        )
    return table


def _features(table: Table, roles: Roles, special: list[int], path: Path) -> tuple[list[int], set[int]]:
    """The features' columns, and which of them hold categories."""
    named, worded = ([_column(table, name) for name in names] for names in (roles.features, roles.categories))
    usual = [at for at, name in enumerate(table.header) if name and at not in special]
    columns = list(dict.fromkeys([*(named or usual), *worded]))
    if not 1 <= len(columns) <= limits.SOLVE_FEATURES or special[0] in columns:
        raise InputError(
            f"needs from 1 to {limits.SOLVE_FEATURES} features besides the target", "Choose them with --feature.", path
        )
    found = {at for at in columns if cells.holds_words(_cells(table, at))}
    for at in sorted(found.difference(named, worded)):
        if _FEWEST_NAMES <= len(table.rows) == len(cells.spellings(_cells(table, at))):
            raise table.place().error(
                f"'{excerpt(table.header[at])}' has another text in every row, as names do",
                "Choose the other columns with --feature, or keep this one with --category.",
            )
    return columns, found.union(worded)


def _column(table: Table, name: str) -> int:
    found = [at for at, heading in enumerate(table.header) if heading == name]
    found = found or [at for at, heading in enumerate(table.header) if simplified(heading) == simplified(name)]
    if len(found) != 1:
        mend = "Rename one." if found else suggest(name, table.header)
        raise table.place().error(f"there {'are two columns' if found else 'is no column'} '{excerpt(name)}'", mend)
    return found[0]


def _cells(table: Table, column: int) -> list[str]:
    return [row.cells[column] for row in table.rows]


def _require_filled(table: Table, column: int) -> None:
    for row in table.rows:
        if cells.is_missing(cell := row.cells[column]):
            raise table.place(row).error(
                f"'{excerpt(table.header[column])}' is {'missing' if cell else 'empty'}",
                "Fill it in, or remove the row. Only a feature may be missing.",
            )


def _require(table: Table, column: int | None, found: dict[int, Vector], fault_of: Callable[[Q], str]) -> None:
    if column is None:
        return
    for row, value in zip(table.rows, found[column]):
        if wanted := fault_of(value):
            raise table.place(row).error(
                f"'{excerpt(row.cells[column])}' under '{excerpt(table.header[column])}' is not {wanted}",
                "Correct it, or remove the row.",
            )


def _are_labels(labels: list[str]) -> bool:
    two = len({label.casefold() for label in labels}) == 2
    return cells.holds_words(labels) or (two and any(label[0].isalpha() for label in labels))


def _classes(table: Table, column: int, roles: Roles) -> tuple[Vector, tuple[str, ...]]:
    labels, heading, positive = _cells(table, column), excerpt(table.header[column]), cells.label_key(roles.positive)
    names = cells.spellings(labels)
    listed = excerpt(", ".join(sorted(names.values())))
    if len(names) < 2 or (len(names) > 2 and (roles.classes == "two" or roles.positive)):
        mend = "Use --loss softmax for more, without --positive." if len(names) > 2 else "Use 0/1, -1/+1 or two words."
        raise table.place().error(f"'{heading}' must hold two classes, and holds {listed}", mend)
    if len(names) > limits.SOLVE_CLASSES or _FEWEST_NAMES <= len(labels) == len(names):
        raise table.place().error(
            f"'{heading}' has {len(names)} different values in {len(labels)} rows, which are too many to be classes",
            f"Use up to {limits.SOLVE_CLASSES} classes, or a numeric target with --method gradient.",
        )
    if roles.positive and positive not in names:
        raise table.place().error(
            f"there is no class '{excerpt(roles.positive)}'", suggest(roles.positive, names.values())
        )
    # Of two, the positive class is the one named, a word like "yes", the larger number, or the later word.
    order = sorted(
        names, key=lambda own: (own == positive, len(names) == 2 and own in _POSITIVE, isinstance(own, str), own)
    )
    return vector(Q(order.index(cells.label_key(label))) for label in labels), tuple(names[own] for own in order)
