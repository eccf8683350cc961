"""How the training error falls, round by round: as a table, and as figures."""

from quizgen.boosting.exact import Q
from quizgen.renderer.figures import Figure, curve_figure
from quizgen.steps.notation import decimal
from quizgen.steps.writer import Table

Measures = dict[str, list[Q]]  # each one's value at the start, and after each round
_PLACES = 4


def _text(value: Q) -> str:
    return decimal(value, _PLACES).replace("-", "−")


def table(found: Measures) -> Table:
    body = [[str(number or "Start"), *map(_text, own)] for number, own in enumerate(zip(*found.values()))]
    return Table(["Round", *(name[0].upper() + name[1:] for name in found)], body)


def notes(found: Measures) -> list[str]:
    """One for each round's panel."""
    return [", ".join(f"{name} {_text(value)}" for name, value in zip(found, own)) for own in zip(*found.values())]


def curves(found: Measures) -> list[Figure]:
    return [
        curve_figure({"training": own}, 0, f"The training {name} against rounds.", name) for name, own in found.items()
    ]
