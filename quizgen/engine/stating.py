"""What a sheet says of the convention: for the whole problem, and for any part whose steps override it."""

from quizgen.errors import excerpt, suggest
from quizgen.steps.convention import Convention
from quizgen.steps.sentences import sentence, subject

from .problem import Problem, per_problem
from .topics import topics_of
from .variant import Variant

_Used = tuple[tuple[Convention, tuple[str, ...]], ...]  # each library step's convention and topics


def stated_conventions(variant: Variant) -> tuple[list[str], dict[int, list[str]]]:
    problem, values = variant.problem, variant.values
    conventions = [(node, node.call.convention(values)) for node in problem.worked if node.call]
    used = tuple((own, topics_of(problem, node, own, values)) for node, own in conventions)
    return _stated(problem, used, tuple([text.fill(values).strip() for text in problem.sentences.values()]))


def _said(problem: Problem, used: _Used, replacements: tuple[str, ...]) -> dict[str, list[tuple[str, str]]]:
    """Each step's topics, with the author's sentence, or else ours: by name alone where a formula would be a key."""
    steps = dict(zip((node.name for node in problem.worked if node.call), used))
    present = sorted({name for _, topics in used for topic in topics for name in (topic, subject(topic))})
    for topic, text in problem.sentences.items():
        if topic not in present:
            raise text.place.error(
                f"this problem states nothing on '{excerpt(topic)}'", suggest(topic, present) or "Remove it."
            )
    own = dict(zip(problem.sentences, replacements))

    def words(topic: str, convention: Convention) -> str:
        usual = sentence(
            topic, convention, problem.states_formulas and topic not in problem.tested_topics | problem.named_topics
        )
        return own.get(topic, own.get(subject(topic), usual))

    return {
        name: [(topic, said) for topic in topics if (said := words(topic, convention))]
        for name, (convention, topics) in steps.items()
    }


@per_problem
def _stated(problem: Problem, used: _Used, replacements: tuple[str, ...]) -> tuple[list[str], dict[int, list[str]]]:
    said = _said(problem, used, replacements)
    versions: dict[str, set[str]] = {}
    for topic, words in (pair for pairs in said.values() for pair in pairs):
        versions.setdefault(subject(topic), set()).add(words)
    # Where steps disagree on a topic, no one sentence is true of the problem, so each part states its own.
    disputed = {words for alternatives in versions.values() if len(alternatives) > 1 for words in alternatives}
    general = [words for pairs in said.values() for _, words in pairs if words not in disputed]
    by_part, answered = {}, set[str]()
    for part in problem.parts:
        own = [
            (node.name, words)
            for node in problem.route(part.needs, frozenset(answered - part.needs))
            for _, words in said.get(node.name, ())
            if words in disputed
        ]
        clash = any(len(alternatives & {words for _, words in own}) > 1 for alternatives in versions.values())
        notes = [f"For ${problem.symbols[name]}$: {words}" if clash else words for name, words in own]
        by_part[part.index] = list(dict.fromkeys(notes))
        answered.add(part.answer)
    return list(dict.fromkeys(general)), by_part
