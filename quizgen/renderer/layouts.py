"""The Jinja layouts: ours in templates/, and any of the instructor's that replace them by name."""

import re
import traceback
from collections.abc import Callable, Hashable
from functools import lru_cache
from pathlib import Path
from typing import Any

import jinja2
from jinja2.sandbox import SandboxedEnvironment
from markupsafe import Markup

from quizgen import limits
from quizgen.errors import InputError, suggest
from quizgen.files.images import Image
from quizgen.files.text import decode, read_bytes
from quizgen.resources import LAYOUTS
from quizgen.steps.notation import literal_markdown
from quizgen.steps.writer import Equation, Table

from . import markdown, markup
from .axes import Panel
from .compiling import TrustedEnvironment, compiled_layouts


def read_layouts(folder: Path) -> dict[str, str]:
    """An instructor's layouts, by the name of the one that each replaces."""
    ours = sorted(path.relative_to(LAYOUTS).as_posix() for path in LAYOUTS.rglob("*.*"))
    files = [path for path in sorted(folder.rglob("*.*")) if path.is_file() and not path.name.startswith(".")]
    if not files:
        raise InputError("holds no layouts", f"Copy the ones to change from {LAYOUTS}.", folder)
    layouts = {}
    for path in files:
        if (name := path.relative_to(folder).as_posix()) not in ours:
            raise InputError("is not the name of a layout", suggest(name, ours), path)
        layouts[name] = decode(read_bytes(path, limits.TEMPLATE_BYTES), str(path)).text
    return layouts


def _rendered(content: Hashable, macro: Callable[..., str]) -> str:
    return macro(content)


# `part|once(show.ask)` is `show.ask(part)`, worked out once for all the students whose part reads the same.
_once = lru_cache(maxsize=4096)(_rendered)
# `question|shared(situation)` is the same, for what just one student's worksheet and key both show.
_shared = lru_cache(maxsize=limits.PROBLEMS)(_rendered)


def _completed(name: str, source: str) -> str:
    """An instructor's file of definitions, with ours for any that it lacks, as one from an earlier release does."""
    if name == "paper.typ":
        return f'{{% include "quizgen/{name}" %}}{source}'
    if name not in ("macros.html", "macros.md") or "{% extends" in source:
        return source
    theirs, ours = (re.findall(r"macro (\w+)", text) for text in (source, (LAYOUTS / name).read_text(encoding="utf-8")))
    lacking = "".join(f"{{% set {macro} = _ours.{macro} %}}" for macro in ours if macro not in theirs)
    return f'{{% import "quizgen/{name}" as _ours %}}{lacking}{source}'


@lru_cache(maxsize=8)
def _environment(overrides: tuple[tuple[str, str], ...]) -> jinja2.Environment:
    ours = jinja2.FileSystemLoader(LAYOUTS)
    own = {name: _completed(name, source) for name, source in overrides}
    loader = jinja2.ChoiceLoader([jinja2.DictLoader(own), ours, jinja2.PrefixLoader({"quizgen": ours})])
    environment = (SandboxedEnvironment if overrides else TrustedEnvironment)(
        loader=loader,
        autoescape=jinja2.select_autoescape(("html", "svg", "xml")),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
        cache_size=-1,
        bytecode_cache=None if overrides else compiled_layouts(),
    )
    environment.filters.update(
        once=_once,
        shared=_shared,
        html=markup.to_html,
        inline=lambda text: markup.to_html(text, True),
        mathml=lambda tex: Markup(markup.wrapping_mathml(tex)),
        equation=lambda tex: Markup(markup.wrapping_mathml(tex, False, r"\displaystyle ")),
        tex_html=lambda text, inline=False: markup.to_html(text, inline, markup.delimited_tex),
        tex=lambda tex: Markup(markup.delimited_tex(tex)),
        markdown=markdown.to_markdown,
        markdown_tex=markdown.markdown_tex,
        markdown_equation=markdown.markdown_equation,
        words=markdown.plain_words,
        picture=lambda panel: Layouts(dict(overrides)).picture(panel),
        literal=literal_markdown,
    )
    environment.tests.update(
        wide=markup.is_wide,
        equation=lambda block: isinstance(block, Equation),
        table=lambda block: isinstance(block, Table),
    )
    return environment


class Layouts:
    def __init__(self, overrides: dict[str, str] | None = None) -> None:
        self.overrides = overrides or {}
        self.environment = _environment(tuple(self.overrides.items()))

    def __reduce__(self) -> tuple[Any, ...]:
        return Layouts, (self.overrides,)

    def picture(self, panel: Panel) -> Image:
        return panel.shapes.get("image") or Image(self.render("figure.svg", panel=panel).encode())

    def render(self, name: str, **content: Any) -> str:
        page = self.render_whole(name, **content)
        return markdown.with_pictures_last(page) if name.endswith(".md") else page

    def render_whole(self, name: str, **content: Any) -> str:
        """With each picture's data where the layout put it."""
        try:
            return self.environment.get_template(name).render(content)
        except (jinja2.TemplateError, TypeError, ValueError, ArithmeticError, RecursionError) as error:
            if not self.overrides:
                raise
            frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == "<template>"]
            line = getattr(error, "lineno", None) or (frames[-1].lineno if frames else None)
            file = getattr(error, "name", None) or ", ".join(self.overrides)
            raise InputError(f"the layout fails: {error}", "Correct it.", file, line) from None
