"""Every registered mistake against a value worked out from its description alone.

mistake_values.tsv is model-labelled. The rows for the core mistakes come from a model that saw their
wording and none of the code. The rest come from the model that wrote them, by the arithmetic under `working`.
"""

import csv
from collections import Counter
from fractions import Fraction
from functools import cache, partial

import pytest
from support import ROOT

from quizgen.authoring.calculation import Calculation
from quizgen.boosting.exact import elementwise, round_to, rows
from quizgen.boosting.trees import Branch, leaves
from quizgen.engine.scope import CONVENTION
from quizgen.engine.values import CONDITIONS, TREE, type_of
from quizgen.errors import Place
from quizgen.steps import LIBRARY
from quizgen.steps.convention import Convention
from quizgen.steps.model import EARLIER_UPDATE, LATER_UPDATE

BORROWED = {"": set(), LATER_UPDATE: {"nu"}, EARLIER_UPDATE: {"F_old", "h", "nu"}}

with open(ROOT / "tests/mistake_values.tsv", encoding="utf-8", newline="") as file:
    ROWS = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def identity(row):
    return row["call"].partition("(")[0], row["mistake"], int(row["form"])


@cache
def registered():
    found, forms = {}, Counter()
    for step in LIBRARY.values():
        for mistake in step.mistakes:
            forms[key := (step.name, " ".join(mistake.names))] += 1
            found[*key, forms[key]] = mistake
    return found


def numbers(value):
    return [float(item) for item in ([leaf for _, leaf in leaves(value)] if isinstance(value, Branch) else rows(value))]


def expected(text):
    return pytest.approx([float(Fraction(item)) for item in text.split("; ")], rel=2e-6, abs=1e-9)


def test_every_mistake_has_a_row():
    assert set(map(identity, ROWS)) == set(registered())


def worked(source):
    """The last node of an expression, and every value on the way."""
    calculation, scope = Calculation(), {CONVENTION: Convention()}
    calculation.step("value", source, Place("table"))
    for node in calculation.steps:
        scope[node.name] = node.run(scope)
    return node, scope


def borrowed(row):
    pairs = [item.split("=") for item in row["borrowed"].split("; ")] if row["borrowed"] else []
    return {name: worked(source)[1]["value"] for name, source in pairs}


@pytest.mark.parametrize("row", ROWS, ids=lambda row: "-".join(map(str, identity(row))))
def test_a_mistake_gives_the_value_worked_out_for_it(row):
    node, scope = worked(row["call"])
    mistake = registered()[identity(row)]
    convention, arguments = node.call.convention(scope), node.call.arguments(scope)
    assert not mistake.losses or convention.loss_kind in mistake.losses
    assert numbers(scope["value"]) == expected(row["right"])
    assert set(borrowed(row)) == BORROWED[mistake.borrows]
    assert numbers(mistake.value(convention, *arguments, **borrowed(row))) == expected(row["wrong"])
    assert row["right"] != row["wrong"]
    reason = mistake.explain(convention, *arguments, **borrowed(row))
    assert reason.count("<value>") == 1 and reason.endswith(".") and reason.count("$") % 2 == 0
    if not convention.wording.is_familiar:
        return
    # The key is never flawed, rounded or not.
    for places in (1, 2, 3, 40) if type_of(scope["value"]) not in (TREE, CONDITIONS) else ():
        key = elementwise(partial(round_to, places=places))(scope["value"])
        assert node.call.step.flaw(convention, key, *arguments) is None
