"""Writes docs/reference.md from the code. A test fails if that page is out of date."""

from pathlib import Path

import jinja2

from quizgen.authoring.draws import DRAWS
from quizgen.authoring.functions import HELPERS
from quizgen.steps import LIBRARY
from quizgen.steps.convention import CHOICES, Convention, changed
from quizgen.steps.core import is_core
from quizgen.steps.mistakes import BY_KIND, SUMMARIES
from quizgen.steps.sentences import sentence

HERE = Path(__file__).parent
# The topic whose sentence each setting changes, and a loss under which it does.
TOPICS = {
    "loss": ("loss", "squared"),
    "quantiles": ("order", "quantile"),
    "at_zero": ("corner", "absolute"),
    "class_hessian": ("class-hessian", "squared"),
    "leaves": ("leaf", "(y - F)**4"),
    "equal_gain": ("prune", "squared"),
}


def stated(setting: str, value: str) -> str:
    topic, loss = TOPICS.get(setting, (setting, "squared"))
    return sentence(topic, changed(Convention(loss), ((setting, value),)))


def reference() -> str:
    layout = jinja2.Template((HERE / "reference.md.jinja").read_text(encoding="utf-8"), trim_blocks=True)
    mistakes = {
        name: list(dict.fromkeys(own for mistake in step.mistakes for own in mistake.names))
        for name, step in LIBRARY.items()
    }
    core = {name for step in LIBRARY.values() for own in step.mistakes if is_core(step, own) for name in own.names}
    content = {"steps": LIBRARY, "mistakes": mistakes, "summaries": SUMMARIES, "choices": CHOICES, "stated": stated}
    return layout.render(
        content, core=core, by_kind=BY_KIND, functions=[*DRAWS.values(), *HELPERS.values()], draws=len(DRAWS)
    )


if __name__ == "__main__":
    (HERE / "reference.md").write_text(reference(), encoding="utf-8", newline="\n")
