"""Simulated students. The tests run small classes of them, and benchmarks/simulate.py large ones."""

import random
from collections import Counter

from by_hand import SOLUTIONS

from quizgen.analysis.learning import learn_rules
from quizgen.authoring.assignment import Credit, load_sources
from quizgen.authoring.expressions import compile_expression, parse
from quizgen.boosting.exact import Q, round_to, rows
from quizgen.engine.values import VECTOR, is_numeric, type_of
from quizgen.errors import Place
from quizgen.generator.sheets import deal_sheets
from quizgen.grader.grading import Grader
from quizgen.grader.marking import mark_item
from quizgen.steps.notation import decimal
from quizgen.store.issued import IssuedSet
from quizgen.store.manifest import Manifest, Student
from quizgen.store.record import Work


def deal_class(sources, size, seed):
    """A set in memory, with each student's variants."""
    assignment = load_sources(sources)
    students = [Student(f"s{number}") for number in range(size)]
    issued = IssuedSet(Manifest(1, "set", seed, "Set", assignment.entries, students), assignment.problems)
    deal_sheets(issued, students)
    return issued, [[issued.variant(item) for item in student.sheets[0].items] for student in students]


def typed(variant, scope):
    """The answers of a student with these values, rounded as the sheet asks; blank where there is no value."""

    def answer(part):
        value, boxes = scope.get(part.answer), len(part.controls(variant).fields)
        if part.has_number_key and boxes and is_numeric(value):
            numbers = rows(value) * (boxes if len(rows(value)) == 1 else 1)  # one number for all the rows
            return "; ".join(decimal(item, variant.problem.places) for item in numbers)
        return part.sample(variant, scope)

    return list(map(answer, variant.problem.parts))


def rounding_every_step(variant):
    scope, places = dict(variant.values), variant.problem.places
    for node in variant.problem.worked if variant.problem.steps_may_be_rounded else ():
        value = node.run(scope)
        scope[node.name] = type_of(value).map(value, lambda number: round_to(number, places))
    return scope


def sheets_of(source, size, seed):
    """One problem, with each student's stored item and variant."""
    issued, dealt = deal_class(source, size, seed)
    items = [student.sheets[0].items[0] for student in issued.manifest.students]
    return issued.problems[0], [(item, variant) for item, (variant,) in zip(items, dealt)]


def losing(problem, marks):
    """The marks that fall short, apart from those that wait for a person."""
    return [mark for part, mark in zip(problem.parts, marks) if mark.points < mark.out_of and not part.rubric]


def mistake_trial(source, size, seed):
    """Count what happens to students who each make one known mistake and carry on correctly."""
    (problem, sheets), tally, choose = sheets_of(source, size, seed), Counter(), random.Random(seed)
    for item, variant in sheets:
        key = typed(variant, variant.values)
        marks = mark_item(problem, item, typed(variant, rounding_every_step(variant)), Credit(carried="0"))
        tally["rounders who lost marks"] += bool(losing(problem, marks))
        # A mistake that changes no answer, such as the sign of a residual that is only squared, cannot be seen.
        open_parts = [part.index for part in problem.parts if part.has_number_key]
        visible = [
            (mistake, answers)
            for mistake in problem.core_mistakes
            if any((answers := typed(variant, variant.after(mistake)))[at] not in ("", key[at]) for at in open_parts)
        ]
        if not visible:
            continue
        mistake, answers = choose.choice(visible)
        marks = mark_item(problem, item, answers, Credit())
        lost = [mark for mark in losing(problem, marks) if mark.answer]
        tally["mistakes"] += 1
        tally["paid"] += not lost
        tally["unnamed"] += bool(lost) and not set(mistake.names) <= set(lost[0].mistakes)
        tally["charged twice"] += len(lost) > 1
    return tally


def rounding_trial(source, size, seed):
    """Count the students who lose marks by working by hand, and rounding all or some of what they write down."""
    (problem, sheets), tally, choose = sheets_of(source, size, seed), Counter(), random.Random(seed)
    for item, variant in sheets:
        drawn = {
            name: list(map(float, value)) if type_of(value) is VECTOR else float(value)
            for name in item.draws
            if is_numeric(value := variant.values[name])
        }
        for how_often in (1, 0.5):

            def write(number, how_often=how_often):
                return float(rounded(number, problem.places)) if choose.random() < how_often else number

            numbers = SOLUTIONS[source](drawn, variant.convention, write)
            answers = [
                "; ".join(decimal(rounded(own, problem.places), problem.places) for own in part) for part in numbers
            ]
            marks = mark_item(problem, item, answers + item.answers[len(answers) :], Credit(carried="0"))
            tally["rounders"] += 1
            tally["lost marks"] += any(mark.verdict != "right" for mark in marks)
    return tally


def rounded(number, places):
    return round_to(Q(f"{number:.12f}"), places)


def bluffing_trial(source, size, seed, constants=("0", "1", ".01", "0.5", "2", "-1", "10")):
    """Count the points that students get without working: for one constant in every box, and for guesses."""
    (problem, sheets), tally, choose = sheets_of(source, size, seed), Counter(), random.Random(seed)

    def marked(item, variant, guess):
        lengths = [len(part.controls(variant).fields) for part in problem.parts]
        answers = ["; ".join(guess(part, at) for at in range(length)) for part, length in zip(problem.parts, lengths)]
        return mark_item(problem, item, answers, Credit())

    def near_the_key(variant):
        """A guess of about the right size, written to as many places as the key needs."""

        def guess(part, at):
            if not part.has_number_key:
                return ""
            keys = rows(variant.values[part.answer])
            places = next((n for n in range(problem.places) if all(round_to(k, n) == k for k in keys)), problem.places)
            return f"{float(keys[at]) + choose.uniform(-1, 1) * max(abs(float(keys[at])), 3 / 10**places):.{places}f}"

        return guess

    for item, variant in sheets:
        tally["points"] += float(problem.points)
        for constant in constants:
            marks = marked(item, variant, lambda part, at, constant=constant: constant)
            tally[f"carried for {constant}"] += float(sum(mark.points for mark in marks if mark.verdict == "carried"))
        marks = marked(item, variant, near_the_key(variant))
        by_slip = [mark for mark in marks if any("same slip" in reason for reason in mark.reasons)]
        tally["guessed, paid as a slip"] += float(sum(mark.points for mark in by_slip))
    return tally


def honest_answers(variant, choose, error_rate):
    """Right answers, or those of a known mistake, or a slip of arithmetic that is carried on."""
    problem, scope = variant.problem, variant.values
    if choose.random() < error_rate and problem.worked:
        if choose.random() < 0.5 and problem.mistakes:
            scope = variant.after(choose.choice(problem.mistakes))
        elif is_numeric(value := scope[name := choose.choice(problem.worked).name]):
            slip = value + Q(choose.choice([-2, -1, 1, 2, 10]))
            scope = variant.recompute({name: lambda _: slip})
    return typed(variant, scope)


def class_with_copiers(issued, dealt, seed, copiers, problems_copied=3, error_rate=0.4):
    """Results for a class in which the first few students copy another's keys, and whom each of those copied."""
    choose, grader, sources, results = random.Random(seed), Grader(issued, {}, []), {}, []
    # Shuffling each problem's variants among the students is as good as dealing a new class, and far quicker.
    columns = [
        choose.sample([(s.sheets[0].items[at], own[at]) for s, own in zip(issued.manifest.students, dealt)], len(dealt))
        for at in range(len(issued.problems))
    ]
    for position, old in enumerate(issued.manifest.students):
        sheet = type(old.sheets[0])(1, "", [column[position][0] for column in columns])
        answers = [honest_answers(column[position][1], choose, error_rate) for column in columns]
        if position < copiers:
            source = choose.randrange(copiers, len(dealt))
            sources[old.id] = issued.manifest.students[source].id
            for at in choose.sample(range(len(columns)), problems_copied):
                answers[at] = typed(columns[at][source][1], columns[at][source][1].values)
        work = Work(
            {label: text for labels, texts in zip(issued.labels, answers) for label, text in zip(labels, texts)}
        )
        results.append(grader.grade(Student(old.id, sheets=[sheet]), work))
    return results, sources


def learning_trial(source, size, seed, unlisted=None):
    """The rules learned from a class that slips at random, and in which some may follow `unlisted`: step and source."""
    (issued, dealt), choose = deal_class(source, size, seed), random.Random(seed)
    grader, results = Grader(issued, {}, []), []
    for student, (variant,) in zip(issued.manifest.students, dealt):
        if unlisted and choose.random() < 0.15:
            run = compile_expression(parse(unlisted[1], Place("")), variant.problem.nodes, Place("")).run
            answers = typed(variant, variant.recompute({unlisted[0]: run}))
        else:
            answers = honest_answers(variant, choose, 0.5)
        results.append(grader.grade(student, Work(dict(zip(issued.labels[0], answers)))))
    return learn_rules(issued, results, 0)
