"""Draws that are thrown away: each cause is reported, and a template that loses too many is refused."""

import pytest
from support import cli, exact, issue, items, write

import quizgen
from quizgen import InputError
from quizgen.generator import discards


def template(draw, step, require="[]", settings=""):
    """The step is on line 4, and the requirement on line 5."""
    return (
        f"title: T\ndraw: {{{draw}}}\nsteps:\n  z: {step}\nrequire: {require}\n{settings}\n"
        "statement: '{{ y }} {{ F }}'\nparts: [{answer: z, ask: Find it.}]"
    )


SIGNED = "y: 'choice(-1, 1, size=3)', F: 'integers(1, 9, size=3) / 10'"
LOG = "convention: {loss: log}"
SMALL = "y: 'integers(-2, 2)', F: 'integers(1, 999)'"


@pytest.mark.parametrize(
    "command",
    [
        lambda path: quizgen.generate(path, "set"),
        quizgen.preview,
        quizgen.practice,
        lambda path: quizgen.export(path, "moodle"),
    ],
)
def test_log_loss_with_signed_labels_is_an_error_in_every_command(command):
    path = write("t.yaml", template(SIGNED, "negative_gradient(y, F)", settings=LOG))
    with pytest.raises(InputError, match=r"line 4: .* labels of 0 and 1.*exp\(-y\*F\).* in (8\d|9[01])% of draws"):
        command(path)  # seven in eight have a label of -1


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (template(SIGNED, "log_loss(y, F)"), "labels of 0 and 1"),
        (template(SIGNED, "fitted_gradient(y, F)", settings=LOG), "labels of 0 and 1"),
        (template("y: 'choice(0, 1, size=3)', F: [1, 1, -1]", "weighted_error(y, F, [1, 2, 3])"), "-1 and +1"),
        (template("y: 'integers(0, 5, size=3)', F: 2", "sum(y * log(y / F))"), "the log of a number"),
        (template("y: 'choice(0, 1, size=3)', F: [1, 1, -1]", "reweight(y, F, [1, 2, 3], 0.4)"), "-1 and +1"),
        (template("y: 'choice(0, 1, size=3)', F: [1, 2, 4]", "best_stump(F, y, [1, 2, 4])"), "-1 and +1"),
        (template(SMALL, "F * sqrt(y)"), "the square root"),
        (template(SIGNED, "F / (y + 1)"), "a division by zero"),
    ],
)
def test_check_fails_a_template_that_would_be_skewed(text, words):
    (found,) = quizgen.check(write("t.yaml", text))
    assert (found.error.line, words in found.error.cause, "skewed" in found.error.cause) == (4, True, True)


def test_a_misspelt_option_does_not_make_every_answer_the_other():
    text = """
        title: T
        draw: {r: 'nonzero(-50, 50)'}
        steps: {side: "'low' if r > 0 else 'high'"}
        statement: '{{ r }}'
        parts: [{answer: side, ask: 'Which?', options: [low, hihg]}]
    """
    with pytest.raises(InputError, match=r"line 5: part a has no right option. That is so in [45]\d% of draws"):
        issue(text)


def test_an_occasional_division_by_zero_is_only_reported():
    path = write("t.yaml", template(SMALL, "F / y", "[F % 2 == 0]"))
    (found,) = quizgen.check(path)
    assert found.discarded == [
        (5, "the requirement 'F % 2 == 0' is not met", pytest.approx(0.5, abs=0.06)),
        (4, "'z' has no value: a division by zero", pytest.approx(0.1, abs=0.04)),
    ]
    assert found.kept + sum(own.share for own in found.discarded) == pytest.approx(1)
    assert "% at line 4: 'z' has no value: a division by zero" in cli("check", path).stdout
    three = template("y: 'integers(-3, 3, size=3)', F: 'integers(1, 99)'", "F / y")  # 37% have a zero
    assert len(items(issue(three, students=20))) == 20


@pytest.mark.parametrize("require", ["[y >= 0]", "[later >= 0]"])
def test_a_requirement_leaves_draws_out_on_purpose_wherever_it_is_tested(require):
    text = template(SMALL, "F * sqrt(y)\n  later: 2 * y", require)
    assert {exact(item["draws"]["y"]) for item in items(issue(text, students=40))} == {0, 1, 2}


def test_a_guarded_log_loses_no_draw():
    text = template("y: 'integers(0, 3, size=3) / 4', F: 'integers(1, 99)'", "F * sum(where(y > 0, y * log(y), 0))")
    (found,) = quizgen.check(write("t.yaml", text))
    assert (found.error, found.discarded) == (None, [])


def test_a_late_student_can_join_a_set_that_was_issued_skewed(monkeypatch):
    with monkeypatch.context() as lenient:
        lenient.setattr(discards, "MOST_FAULTS", 1)
        folder = issue(template(SMALL, "F * sqrt(y)"))
    assert quizgen.add_students(folder, "late").worksheets["late"].exists()
