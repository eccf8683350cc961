"""Whatever is done to a file or typed as a formula, there is a result, or an error that names the place."""

import json
import os
import re
from pathlib import Path
from random import Random

import pytest
from damage import READERS, damage, formula, lay_out, mangled
from serving import scores
from support import issue, manifest, write
from test_formulas import QUARTIC
from test_stored_release import ONLINE

import quizgen
from quizgen import InputError

TRIES = int(os.environ.get("DAMAGE_TRIES", "8"))  # more make a longer search
pytestmark = pytest.mark.usefixtures("clock")


@pytest.mark.parametrize("name", READERS)
def test_a_damaged_file_is_read_or_named(name):
    lay_out()
    READERS[name]()
    for seed in range(TRIES):
        lay_out()
        damage(Path(name), Random(f"{name}{seed}"))
        try:
            READERS[name]()
        except InputError as error:
            assert error.mend and len(str(error)) < 500, (seed, error)
            assert Path(name).name in str(error) or re.search("another set|the roster gives", str(error)), (seed, error)


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("ledger", b'"2a":"2156"', b'"2a":"2157"', "row 1 of its entries has changed"),
        ("ledger", b'"met":[0]', b'"met":[1]', "row 4 of its events has changed"),
        ("ledger", b"entries (number INTEGER PRIMARY", b"entries (number INTEGER PRIMABY", "row 1 of its entries"),
        ("ledger", b"set_id TEXT", b"set_in TEXT", "no such column"),
        ("ledger", b"; END", b"; EN\xc4", "can't decode"),
        ("serving", b'"2a":["8820"]', b'"2a":["8821"]', "a row of its sittings has changed"),
    ],
)
def test_a_changed_byte_in_a_database_changes_no_mark(name, old, new, cause):
    lay_out()
    whole = (path := Path(f"online/grades/{name}.sqlite")).read_bytes()
    path.write_bytes(whole.replace(old, new))
    with pytest.raises(InputError, match=f"{name}.sqlite: is damaged: .*{cause}.* Restore it from a backup"):
        scores("online")
    path.write_bytes(whole)
    assert scores("online") == ONLINE


def test_an_emptied_ledger_is_not_taken_for_a_class_that_sent_nothing():
    lay_out()
    Path("online/grades/ledger.sqlite").write_bytes(b"")
    with pytest.raises(InputError, match="could lose work"):
        scores("online")


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("online/rules.yaml", "best", "be\0st", "rules.yaml, line 6: holds a control character"),
        ("online/rules.yaml", "due: ", "due:\xa0", "rules.yaml, line 3: has a no-break space"),
        ("online/grades/grading.json", '"md"', '"pdf"', "grading.json: is damaged"),
        ("seats.csv", "A10,B", "A10,C", "1002 the version 'C'.* only A, B"),
    ],
)
def test_what_was_once_passed_over_or_misreported_is_named(name, old, new, message):
    lay_out()
    write(name, Path(name).read_text(encoding="utf-8").replace(old, new))
    with pytest.raises(InputError, match=message):
        READERS[name]()


def test_a_rosters_version_may_be_spelt_out():
    lay_out()
    roster = write("r.csv", "student,Exam version\n1,Version B\n2,b\n3,\n")
    students = manifest(quizgen.generate("one.yaml", "set", roster=roster, versions=2).folder)["students"]
    assert [own["sheets"][0]["version"] for own in students] == ["B", "B", "A"]


def typed_formulas():
    for random in map(Random, range(5 * TRIES)):
        text = formula(random, random.randint(2, 4))
        yield mangled(text, random) if random.random() < 0.2 else text


def test_any_formula_is_marked_with_a_reason():
    opened = quizgen.open_set(issue(QUARTIC))
    for text in typed_formulas():
        marks = opened.mark("s001", {"1a": text, "1b": "7.31", "1c": text}, solutions=True).marks.values()
        assert all(own.reasons or own.verdict in ("right", "blank") for own in marks), text


def test_any_loss_gives_a_worked_problem_or_an_error_with_its_line():
    worked = 0
    for text in (*(f"(y - F)^2 + abs({own})" for own in typed_formulas()), "9" * 5000):
        template = write("loss.yaml", QUARTIC.replace("(y - F)**4 / 4", json.dumps(text)))
        try:
            worked += "Key 1b" in quizgen.preview(template)
        except InputError as error:
            assert error.line and len(str(error)) < 500, (text, error)
    assert worked > TRIES
