"""What every step of the library promises the engine."""

import math
import random
from contextlib import suppress

import numpy as np
import pytest
from test_mistake_values import ROWS, numbers, worked

from quizgen.boosting.cuts import Features
from quizgen.boosting.exact import MISSING, PEN, Numbers, OutOfDomain, Q, Vector, elementwise, round_to, vector
from quizgen.boosting.rules import Rule
from quizgen.boosting.trees import Branch, Tree
from quizgen.engine.values import MATRIX, NUMBER, VECTOR, type_of
from quizgen.steps import LIBRARY, core
from quizgen.steps.convention import CHOICES, Convention, changed
from quizgen.steps.mistakes import BY_KIND, INVERTED, RESTATED, ROUNDING, SLIPS, SUMMARIES
from quizgen.steps.model import EARLIER_UPDATE, Step
from quizgen.steps.notation import equals
from quizgen.steps.sentences import sentence

WILD = [Q(f" {text}") for text in "0 0 1 1 -1 2 3 -7 1/2 1/3 -5/2 99/100 701 -650 1e-45 1e30 -1e30".split()]  # noqa: SIM905
POOLS = [WILD, WILD, [Q(0), Q(1)], [Q(-1), Q(1)], [Q(n, 10) for n in range(1, 10)], [Q(n) for n in range(1, 5)]]


def wild_convention(choose):
    settings = {name: choose.choice(values) for name, values in CHOICES.items()}
    return Convention(**settings, delta=choose.choice([Q(1, 100), Q(2)]), q=Q(choose.choice([1, 25, 50, 99]), 100))


def wild_arguments(step, choose):
    """Arguments of the right shapes, with any numbers in them."""
    length = choose.choice([0, 1, 2, 3, 4, 4, 5, 6])

    def number():
        return choose.choice(choose.choice(POOLS))

    def column(size=length):
        return vector(choose.choices(choose.choice(POOLS), k=size))

    def texts(size=length):
        return vector(choose.choices(choose.choice([["a", "b", "c"], ["a", MISSING], [Q(1), Q(2), MISSING]]), k=size))

    def tree(depth=2):
        if not depth or choose.random() < 0.2:
            return number()
        return Branch(choose.randrange(2), number(), tree(depth - 1), tree(depth - 1))

    makers = {
        "Q": number,
        "Vector": column,
        "Numbers": lambda: choose.choice([number, column])(),
        "Features": lambda: np.array([column(), choose.choice([column, column, texts])()]),
        "Tree": tree,
        "Data": lambda: choose.choice([column, texts])(),
        "Matrix": lambda: np.array([column(length or 1) for _ in range(3)]).T,
        "Array": column,
        "Listing": lambda: choose.choice([column, column, texts])(choose.choice([1, 2, 3, 4])),
        "Conditions": lambda: np.array([choose.random() < 0.5 for _ in range(length)], dtype=bool),
        "Split": lambda: choose.choice([number(), number(), Rule(number(), (), True), Rule(None, ("a",))]),
    }
    return [column(2) if name == "leaves" else makers[shape]() for name, shape in step.parameters.items()]


def wild_neighbour(mistake, step, arguments, choose):
    if mistake.borrows != EARLIER_UPDATE:
        return {"nu": choose.choice(WILD)} if mistake.borrows else {}
    h = elementwise(lambda _: choose.choice(WILD))(dict(zip(step.parameters, arguments))["F"])
    return {"F_old": choose.choice(WILD), "h": h, "nu": choose.choice(WILD)}


@pytest.mark.parametrize("name", LIBRARY)
def test_wild_numbers_give_a_value_or_are_undefined(name):
    step, choose = LIBRARY[name], random.Random(name)
    for _ in range(150):
        c, arguments = wild_convention(choose), wild_arguments(step, choose)
        with suppress(ArithmeticError, OutOfDomain):
            value = step(c, *arguments)
            if type_of(value) in (NUMBER, VECTOR, MATRIX):
                step.flaw(c, elementwise(lambda _: choose.choice(WILD))(value), *arguments)
        for mistake in step.mistakes:
            if not mistake.losses or c.loss in mistake.losses:
                borrowed = wild_neighbour(mistake, step, arguments, choose)
                with suppress(ArithmeticError, OutOfDomain):
                    mistake.value(c, *arguments, **borrowed)
                    mistake.explain(c, *arguments, **borrowed)


def test_annotations_are_read_whether_or_not_they_are_postponed():
    def plain(c: Convention, a: Q, b: Vector, d: Numbers, X: Features, tree: Tree) -> Q: ...

    def postponed(c: "Convention", a: "Q", b: "Vector", d: "Numbers", X: "Features", tree: "Tree") -> "Q": ...

    for function in (plain, postponed):
        parameters = Step(function, "", "", ()).parameters
        assert parameters == {"a": "Q", "b": "Vector", "d": "Numbers", "X": "Features", "tree": "Tree"}


def test_any_other_annotation_is_refused():
    def counted(c: Convention, n: int) -> Q: ...

    def bare(c, n): ...

    for function in (counted, bare):
        with pytest.raises(TypeError, match=f"annotate 'n' of the step {function.__name__} as one of Q, Vector"):
            Step(function, "", "", ())


def test_a_loss_without_a_class_is_an_error():
    with pytest.raises(LookupError, match="hinge"):
        sentence("leaf", Convention("hinge"))
    with pytest.raises(LookupError, match="hinge"):
        LIBRARY["row_loss"](Convention("hinge"), Q(1), Q(0))


def test_an_authors_error_is_out_of_domain():
    c, x = Convention(), vector(map(Q, range(3)))
    with pytest.raises(OutOfDomain, match="depth"):
        LIBRARY["fit_tree"](c, x, x, Q(3, 2))
    with pytest.raises(OutOfDomain, match="rounds"):
        LIBRARY["residual_after"](c, Q(1), Q(1, 2), Q(-1))
    with pytest.raises(OutOfDomain, match="feature"):
        LIBRARY["partial_dependence"](c, Q(1), x, Q(2), Q(1))
    with pytest.raises(OutOfDomain, match="delta"):
        changed(c, (("delta", Q(0)),))


def with_pen(pen, source):
    node, scope = worked(source)
    token = PEN.set(pen)
    try:
        return node.run(scope)
    finally:
        PEN.reset(token)


def test_the_students_route_reaches_the_key():
    for source in dict.fromkeys(row["call"] for row in ROWS):
        assert numbers(with_pen(lambda value: value, source)) == numbers(with_pen(None, source)), source


@pytest.mark.parametrize(
    ("source", "by_hand"),
    [
        ("probability(1)", 1 / 1.37),
        ("log_odds(0.3)", math.log(0.43)),
        ("start([1, 0, 0], loss='log')", math.log(0.49)),  # 0.33 / 0.67
        ("start([1, 1, 2], loss='poisson')", math.log(1.33)),
        ("row_loss(0, 1, loss='log')", -math.log(0.27)),
        ("total_loss([0, 1], 1, loss='log')", (1.31 + 0.31) / 2),
        ("hessian(0, 1, loss='log')", 0.73 * 0.27),
        ("leaf_value([1, 1, 0], 1, loss='log')", (2 - 3 * 0.73) / (3 * 0.2)),
        ("leaf_value([1, 4], 1, loss='poisson')", (5 - 2 * 2.72) / (2 * 2.72)),
        ("sse([0.25, 0.35])", 0.06 + 0.12),
        ("squared_loss([1, 1, 0])", 0.67 / 2),
        ("split_sse([1, 2, 3, 4], [0, 1, 1, 5], 3.5)", 0.45 + 0.11 + 0.11),
        ("split_gain([1, 2], [1, -2], 1, 1.5, 2)", 0.33 + 1.33 - 0.25),
        ("vote_weight(0.3)", 0.85 / 2),
        ("reweight([1], [-1], [0.5], 1)", 0.5 * 2.72),
        ("new_weights([1, 1, 1], [-1, 1, 1], [0.3, 0.5, 0.2], 0.3)", [1 / 2, 0.71 / 2, 0.29 / 2]),
        ("update(1, 0.25, 0.5)", 1.13),
    ],
)
def test_a_pen_that_rounds_gives_what_a_student_who_rounds_gets(source, by_hand):
    found = numbers(with_pen(lambda value: round_to(value, 2), source))
    assert found == pytest.approx(by_hand if isinstance(by_hand, list) else [by_hand])


@pytest.mark.parametrize(
    "source",
    [
        "expected_count(0.3)",
        "leaf_means([1, 2, 3, 4], [0, 1, 1, 5], 3.5)",
        "leaf_weight([1, 1], 1, 1)",
        "sse(1 / 3)",
        "best_split([1, 2, 3, 4], [0, 1, 1, 5])",
        "residual_after(7, 1 / 3, 3)",
        "rounds_needed(0.05, 0.3)",
    ],
)
def test_results_and_searches_are_not_written(source):
    with_pen(lambda value: pytest.fail(f"{value} was written"), source)


@pytest.mark.parametrize(
    ("source", "value", "impossible"),
    [
        ("probability(1)", "1.2", True),
        ("expected_count(1)", "-1", True),
        ("sse([1, 2])", "-5", True),
        ("total_loss([0, 1], 1, loss='log')", "-0.8", True),
        ("total_loss([3, 1], 1, loss='poisson')", "-0.8", None),
        ("objective([1, 2])", "-1.5", True),
        ("objective([1, -2])", "-1.5", None),
        ("hessian(0, 1, loss='log')", "-0.2", True),
        ("weighted_error([1, 1], [1, -1], [0.7, 0.3])", "2", True),
        ("best_split([1, 2, 4], [0, 1, 5])", "5", True),
        ("best_split([1, 2, 4], [0, 1, 5])", "2", False),
        ("best_split([1, 2, 4], [0, 1, 5])", "1.5", None),
        ("best_round([3, 1, 2])", "4", True),
        ("stopping_round([3, 1, 2], 1)", "1.5", True),
        ("splits_kept([3, 1], 2)", "3", True),
        ("normalise([1, 2])", "[-1, 2]", True),
        ("normalise([1, 2])", "[1, 2]", False),
        ("normalise([1, 2, 3])", "[0.33, 0.33, 0.33]", None),
        ("importance([1, 2], [3, 4])", "[0.3, 0.4]", False),
        ("start([3, 5])", "0", False),
        ("leaf_means([1, 2, 3], [1, 2, 9], 2.5)", "[3, 9]", False),
        ("leaf_values([1, 2, 3], [1, 2, 9], 1, 2.5)", "[0.5, 9]", False),
        ("leaf_weights([1, 2], [1, -2], 1, 1.5, 1)", "[-0.5, -1]", False),
        ("derivative(0, 1, loss='log')", "1.4", False),
        ("stump_output(1, 2, [1 / 3, 4])", "2", False),
        ("stump_output(3, 2, [1 / 3, 4])", "0.33", None),
    ],
)
def test_flaws(source, value, impossible):
    node, scope = worked(source)
    flaw = node.call.step.flaw(node.call.convention(scope), worked(value)[1]["value"], *node.call.arguments(scope))
    assert (flaw and flaw.impossible) is impossible


def test_chosen_and_counted_values_are_discrete():
    assert {name for name, step in LIBRARY.items() if step.discrete} == {
        *("best_split", "best_gain_split", "best_stump", "stump_classes"),
        *("splits_kept", "best_round", "stopping_round", "rounds_needed"),
        *("one_hot", "best_class_stump", "majority_classes", "feature_stump", "weighted_split", "best_edge"),
        *("leafwise_split", "goss_top", "best_sampled", "category_split", "monotone_split"),
    }


def test_every_summary_is_of_a_known_mistake_and_reads_differently():
    names = {name for step in LIBRARY.values() for mistake in step.mistakes for name in mistake.names}
    assert set(SUMMARIES) - names == {ROUNDING, INVERTED, RESTATED, *SLIPS, "training-curve"}
    assert names >= BY_KIND
    assert len(set(SUMMARIES.values())) == len(SUMMARIES)


def test_the_core_mistakes_stay_first_and_in_order():
    for name, step in LIBRARY.items():
        first = ["+".join(own.names) for own in step.mistakes if core.is_core(step, own)]
        assert first == core.MISTAKES.get(name, "").split()


def test_a_condition_and_the_number_one_are_written_apart():
    assert [equals(value, 2) for value in (Q(1), True, Q(0), False)] == ["= 1", r"= \text{yes}", "= 0", r"= \text{no}"]
