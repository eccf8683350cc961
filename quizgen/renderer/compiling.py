"""How our own layouts are compiled. An instructor's run in Jinja's sandbox, as it comes."""

from collections.abc import MutableMapping
from contextlib import suppress
from functools import lru_cache
from typing import Any

import jinja2
import markupsafe
from jinja2.compiler import CodeGenerator, Frame
from jinja2.runtime import Context, Macro

from quizgen import __version__

_escaped_text = lru_cache(maxsize=2048)(markupsafe.escape)


def escape(value: object) -> str:
    """What MarkupSafe's gives. That copies all markup once more, and escapes the same few words for every student."""
    if type(value) is markupsafe.Markup:
        return value
    return _escaped_text(value) if type(value) is str or type(value) is int else markupsafe.escape(value)


class _Generator(CodeGenerator):
    def visit_Template(self, node: jinja2.nodes.Template, frame: Frame | None = None) -> None:
        super().visit_Template(node, frame)
        self.writeline(f"from {__name__} import escape")  # in place of the one that Jinja imports


class _Context(Context):
    def call(self, function: Any, /, *arguments: Any, **named: Any) -> Any:
        """Jinja asks at every call what the function wants passed first. For a macro that is known."""
        if type(function) is not Macro:
            return super().call(function, *arguments, **named)
        named.pop("_loop_vars", None)
        named.pop("_block_vars", None)
        return function(self.eval_ctx, *arguments, **named)


class TrustedEnvironment(jinja2.Environment):
    """Writes the same pages as Jinja's own, without the costs that took most of a page's time."""

    code_generator_class = _Generator
    context_class = _Context

    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """Jinja's is a ChainMap, which is slow to copy at each include."""
        return {**self.globals, **(d or {})}


class _CompiledLayouts(jinja2.FileSystemBytecodeCache):
    """Compiling the layouts costs more than writing a small set, so Jinja keeps them in its own temporary folder."""

    def dump_bytecode(self, bucket: jinja2.bccache.Bucket) -> None:
        with suppress(OSError):
            super().dump_bytecode(bucket)


def compiled_layouts() -> jinja2.BytecodeCache | None:
    try:
        return _CompiledLayouts(pattern=f"quizgen-trusted-{__version__}-{jinja2.__version__}-%s.cache")
    except (OSError, RuntimeError):
        return None
