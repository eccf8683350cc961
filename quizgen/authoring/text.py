"""An author's text: Markdown with $TeX$, filled in by a bounded subset of sandboxed Jinja.

The sandbox alone limits neither time nor memory, so only listed syntax compiles, and loops and output are counted.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from typing import Any

from jinja2 import StrictUndefined, TemplateError, TemplateSyntaxError, Undefined, nodes, pass_context
from jinja2.sandbox import SandboxedEnvironment
from jinja2.visitor import NodeTransformer

from quizgen import limits
from quizgen.boosting.exact import Q, Vector, from_text, vector
from quizgen.engine.scope import CONVENTION, MISUSE, UNDEFINED, Scope, describe
from quizgen.engine.values import CONDITIONS, MATRIX, NUMBER, VECTOR, type_of
from quizgen.errors import Place, excerpt, suggest
from quizgen.steps.notation import role_between

from . import arrays, functions

# Pandoc's rule, so that "$5 and $10" is money: no space just inside a dollar, and no digit just after the last.
MATH = re.compile(r"(?<!\\)\$\$((?:[^$\\]|\\.)+)\$\$|(?<!\\)\$(?!\s)((?:[^$\\]|\\.)+)(?<!\s)\$(?!\d)", re.DOTALL)

_ALLOWED = (
    *(nodes.Template, nodes.Output, nodes.TemplateData, nodes.If, nodes.For, nodes.CondExpr, nodes.Compare),
    *(nodes.Operand, nodes.Name, nodes.Const, nodes.Getitem, nodes.Getattr, nodes.Slice, nodes.BinExpr),
    *(nodes.UnaryExpr, nodes.Filter, nodes.Call),
)
_HELPERS = {name: function for name, (function, *_) in functions.HELPERS.items()}
_FILTERS = {name: _HELPERS[name] for name in ("abs", "round", "sum", "mean", "min", "max")} | {
    "length": _HELPERS["len"]
}
_CONTROL = re.compile("[\0-\x08\x0b-\x1f\ue000-\ue00f]")
_ARITHMETIC = (NUMBER, VECTOR, MATRIX, CONDITIONS)
_PASSES = "_passes"
_HOLE = "\0"  # stands for a value in a text's outline


def _exact(value: Any) -> Any:
    return from_text(repr(value)) if type(value) in (int, float) else value


class _Sandbox(SandboxedEnvironment):
    intercepted_binops = frozenset(["+", "-", "*", "/", "//", "%", "**"])

    def call_binop(self, context: Any, operator: str, left: Any, right: Any) -> Any:
        left, right = _exact(left), _exact(right)
        if not (type_of(left) in _ARITHMETIC and type_of(right) in _ARITHMETIC):
            raise TypeError("only numbers and vectors can be used in arithmetic")
        function = functions.power if operator == "**" else self.binop_table[operator]
        return functions.bounded(function(left, right))

    def getitem(self, obj: Any, argument: Any) -> Any:
        return arrays.index(obj, _exact(argument))


@pass_context
def _counted(context: Any, items: Any) -> Iterable[Any]:
    context[_PASSES].extend(arrays.items(items))
    if len(context[_PASSES]) > limits.TEXT_REPEATS:
        raise ValueError(f"its loops run over {limits.TEXT_REPEATS:,} times")
    return arrays.items(items)


def _shown(value: Any, tex: bool, role: str) -> str:
    if isinstance(value, Undefined):
        return str(value)  # raises, unless it is the missing else of an inline if
    value = functions.bounded(value)
    return type_of(value).show(value, tex, role)


def _range(*ends: Q) -> Vector:
    steps = range(*[functions.whole(_exact(end), "a range's end") for end in ends])
    return functions.bounded(vector(map(Q, steps[: limits.VECTOR_LENGTH + 1])))


_ENVIRONMENT = _Sandbox(undefined=StrictUndefined, optimized=False, comment_start_string="{##")
_ENVIRONMENT.filters = {
    **_FILTERS,
    "_exact": _exact,
    "_shown": _shown,
    "_counted": _counted,
    "_index": arrays.index,
    "_slice": slice,
}
_ENVIRONMENT.globals = {}
_CALLS = {**_HELPERS, "range": _range}
_ENVIRONMENT.filters.update({f"_call_{name}": function for name, function in _CALLS.items()})


def _filtered(node: nodes.Expr, name: str, *arguments: nodes.Expr) -> nodes.Filter:
    return nodes.Filter(node, name, list(arguments), [], None, None, lineno=node.lineno)


class _Rewriter(NodeTransformer):
    """Makes numbers exact, and sends calls, slices and loops through bounded functions."""

    def visit_Const(self, node: nodes.Const) -> nodes.Node:
        return _filtered(node, "_exact")

    def visit_Call(self, node: Any) -> nodes.Node:
        first, *rest = map(self.visit, node.args)
        return _filtered(first, f"_call_{node.node.name}", *rest)

    def visit_Getitem(self, node: Any) -> nodes.Node:
        self.generic_visit(node)
        if not isinstance(node.arg, nodes.Slice):
            return node
        first, *rest = (end or nodes.Const(None) for end in (node.arg.start, node.arg.stop, node.arg.step))
        return _filtered(node.node, "_index", _filtered(first, "_slice", *rest))

    def visit_For(self, node: Any) -> nodes.Node:
        self.generic_visit(node)
        node.iter = _filtered(node.iter, "_counted")
        return node


def _refusal(node: Any) -> str:
    if not isinstance(node, _ALLOWED) or getattr(node, "recursive", False):
        return f"Jinja's {type(node).__name__.lower()}"
    if isinstance(node, nodes.Filter) and node.name not in _FILTERS:
        return f"the filter '{node.name}'"
    if isinstance(node, nodes.Call) and not (
        getattr(node.node, "name", "") in _CALLS and isinstance(node.node, nodes.Name) and node.args
    ):
        return "this function call"
    if isinstance(node, nodes.Call | nodes.Filter) and (node.kwargs or node.dyn_args or node.dyn_kwargs):
        return "a named argument"
    if isinstance(node, nodes.Getattr) and not (
        isinstance(node.node, nodes.Name) and node.node.name in ("convention", "loop") and node.attr[0] != "_"
    ):
        return f"the attribute '{node.attr}'"
    return ""


def _outputs(node: nodes.Node) -> Iterator[tuple[list[nodes.Expr], int]]:
    """Where each piece of output sits, in the order of the text."""
    for child in node.iter_child_nodes():
        if isinstance(child, nodes.Output):
            yield from ((child.nodes, position) for position in range(len(child.nodes)))
        elif isinstance(child, nodes.Stmt):
            yield from _outputs(child)


class Text:
    """`needs` holds the names that the text reads, and `prints` those that it shows whole."""

    def __init__(self, source: str, known: Collection[str], place: Place) -> None:
        self.source, self.place = _CONTROL.sub("", source).strip(), place
        self.needs: frozenset[str] = frozenset()
        self.prints: set[str] = set()
        self._template = None
        if len(source) > limits.TEXT_LENGTH:
            raise place.error(f"a text is over {limits.TEXT_LENGTH:,} characters long", "Shorten it.")
        if "{{" in source or "{%" in source:
            try:
                self._template = _ENVIRONMENT.from_string(self._prepared(known))
            except TemplateSyntaxError as error:
                mend = r"Insert a value as {{ name }}. In TeX, leave a space between braces: \frac{ {{ a }} }{2}."
                raise self._at(error.lineno).error(f"the text is not valid Jinja: {error.message}", mend) from None
            except (RecursionError, SyntaxError, MemoryError, ValueError):
                raise place.error("the text is nested too deeply or holds too long a number", "Simplify it.") from None

    def _at(self, line: int) -> Place:
        return self.place._replace(line=(self.place.line or 1) + line - 1)

    def _prepared(self, known: Collection[str]) -> nodes.Template:
        tree = _ENVIRONMENT.parse(self.source)
        for node in tree.find_all(nodes.Node):
            if refused := _refusal(node):
                raise self._at(node.lineno).error(f"{refused} is not allowed in a text", "Compute the value in a step.")
        looped = (loop.iter for loop in tree.find_all(nodes.For))
        self.prints.update(node.name for node in looped if isinstance(node, nodes.Name) and node.name in known)
        tree = _Rewriter().visit(tree)
        tree.set_environment(_ENVIRONMENT)
        loop_names = {node.name for node in tree.find_all(nodes.Name) if node.ctx == "store"} | {"convention", "loop"}
        if any(name.startswith("_") for name in loop_names):
            raise self.place.error("a loop's name cannot start with an underscore", "Rename it.")
        for name in tree.find_all(nodes.Name):
            if name.name not in known and name.name not in loop_names:
                mend = suggest(name.name, [other for other in known if other[0] != "_"])
                raise self._at(name.lineno).error(f"the text uses '{name.name}', which is not defined", mend)
        self.needs = frozenset(node.name for node in tree.find_all(nodes.Name) if node.name in known)
        self._format_values(tree)
        return tree

    def _format_values(self, tree: nodes.Template) -> None:
        """Decide once how each value is written: as TeX or as text, and whether a negative needs brackets."""
        pieces = list(_outputs(tree))
        outline = "".join(getattr(items[at], "data", _HOLE) for items, at in pieces)
        spans = [match.span() for match in MATH.finditer(outline)]
        hole = -1
        for items, at in pieces:
            if isinstance(node := items[at], nodes.TemplateData):
                continue
            hole = outline.index(_HOLE, hole + 1)
            tex = any(start < hole < end for start, end in spans)
            before = re.sub(r"(^|\n) *[-*+] $|\*\*$", "", outline[max(0, hole - 20) : hole])  # a bullet is no minus
            role = (
                role_between(before, outline[hole + 1 : hole + 5])
                if tex or not before.rstrip()[-1:].isdigit()
                else "plain"
            )
            if isinstance(node, nodes.Name) and node.name in self.needs:
                self.prints.add(node.name)
            items[at] = _filtered(node, "_shown", nodes.Const(tex), nodes.Const(role))

    def fill(self, scope: Scope) -> str:
        if self._template is None:
            return self.source
        pieces, length = [], 0
        try:
            values = {name: scope[name] for name in self.needs}
            context = self._template.new_context({**values, "convention": scope[CONVENTION], _PASSES: []}, shared=True)
            for piece in self._template.root_render_func(context):
                pieces.append(piece)
                length += len(piece)
                if length > limits.TEXT_LENGTH:
                    raise ValueError(f"it grows past {limits.TEXT_LENGTH:,} characters")
        except (*UNDEFINED, *MISUSE, TemplateError) as error:
            raise self.place.error(
                f"cannot fill in '{excerpt(self.source, 30)}': {describe(error)}", "Correct the text."
            ) from None
        return "".join(pieces)
