"""What stays the same from sheet to sheet, so that one student can pass it on to the next."""

from collections.abc import Iterator, Sequence

from quizgen.boosting.cuts import columns
from quizgen.boosting.exact import Q, rows
from quizgen.boosting.trees import Branch
from quizgen.engine.evidence import commonest, exceeds, share, too_often
from quizgen.engine.part import Part
from quizgen.engine.problem import Node
from quizgen.engine.values import MATRIX, VECTOR, type_of
from quizgen.engine.variant import Variant
from quizgen.steps.notation import plain


def fixed_answers(part: Part, dealt: Sequence[Variant]) -> Iterator[str]:
    """An answer, an option or one box that is mostly the same."""
    controls, problem = part.controls(dealt[0]), dealt[0].problem
    answer, hits = commonest([part.gist(variant) for variant in dealt])
    if not answer:
        return  # a formula or a written reason is the same for everyone by its nature
    if part.has_number_key:
        guessed = 2 * sum(hits) > len(hits)
    else:
        # Half as much again as a blind guess would get.
        guessed = 5 * sum(hits) > 4 * len(hits) or exceeds(hits, 1.5 / (len(controls.options) or 1))
    if guessed:
        yield f"the answer hardly varies and can be guessed ({answer[:50]} {share(hits)})"
    elif part.has_number_key:
        for box, values in enumerate(zip(*(rows(variant.values[part.answer]) for variant in dealt)), 1):
            value, hits = commonest(values)
            if too_often(hits, 1 / 2):
                yield f"box {box} of the answer is {plain(value, problem.places)} {share(hits)}"
                return


def fixed_splits(dealt: Sequence[Variant]) -> Iterator[str]:
    """A search for the best split that mostly ends between the same two rows."""
    for node in (node for node in dealt[0].problem.worked if node.searches):
        sizes, hits = commonest([_split_sizes(node, variant) for variant in dealt])
        if sizes and too_often(hits):
            yield f"line {node.place.line}: the best split is {sizes} {share(hits)}, so it needs no search"


def _split_sizes(node: Node, variant: Variant) -> str:
    """Of a threshold, or of a tree's root."""
    assert node.call
    features, found = node.call.arguments(variant.values)[0], variant.values[node.name]
    if next(iter(node.call.step.parameters)) not in ("x", "X"):  # a search over bins, which is given no rows
        return ""
    if type_of(features) not in (VECTOR, MATRIX) or not isinstance(found, Branch | Q):
        return ""
    feature, threshold = (found.feature, found.threshold) if isinstance(found, Branch) else (0, found)
    if not isinstance(threshold, Q):
        return ""
    values = [value for value in rows(columns(features)[feature]) if isinstance(value, Q)]
    left = sum(value < threshold for value in values)
    which = f" on feature {feature + 1}" if type_of(features) is MATRIX else ""
    return f"{left} rows against {len(values) - left}{which}"
