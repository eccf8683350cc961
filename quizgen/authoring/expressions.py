"""Python's arithmetic syntax, through a whitelist, compiled to a function of the variant's values."""

import ast
import operator
import re
import warnings
from collections.abc import Callable, Collection
from functools import partial, reduce
from inspect import signature
from typing import Any, NamedTuple

from quizgen import limits
from quizgen.boosting.exact import MISSING, OutOfDomain, Q, from_text
from quizgen.engine.scope import CONVENTION, MISUSE, RANDOM, UNDEFINED, Run, StepFailure, apply, convention_in, describe
from quizgen.errors import Place, excerpt, suggest
from quizgen.steps import LIBRARY
from quizgen.steps.convention import SETTINGS, Convention, changed
from quizgen.steps.model import Step

from . import arrays, functions
from .draws import DRAWS
from .row_by_row import function_of, input_name, is_row_by_row

_OPERATORS = (ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Mod, ast.Pow, ast.BitAnd, ast.BitOr)
_COMPARISONS = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
WORDS = {"true": True, "false": False, "missing": MISSING}
_LEADING_ZEROS = re.compile(r"""('[^']*'|"[^"]*")|(?<![\w.])0+(?=\d)""")
_NUMBER = re.compile(r"[\d_]{0,60}\.?[\d_]{0,60}([eE][-+]?\d{1,2})?")
_UNCHECKED_OPERATORS = 12  # an expression with more has every intermediate result bounded, not just the last
_DEFINE_OR_QUOTE = """Define it first; put quotes around text, and double quotes around the whole: "['red', 'blue']"."""
# An expression that misuses a value has none. A library step's own failure is no misuse, and passes through.
_FUNCTION = """
def run(scope):
    try:
        return ...
    except MISUSE as error:
        raise undefined(error) from None
"""


def _undefined(error: Exception) -> Exception:
    return error if isinstance(error, OutOfDomain) else OutOfDomain(describe(error))


class Expression(NamedTuple):
    run: Run
    needs: frozenset[str]
    random: bool


def source_of(value: Any) -> str:
    """An expression's text. YAML has already split `[10, 16]` into a list."""
    return f"[{', '.join(map(source_of, value))}]" if isinstance(value, list) else str(value)


def parse(value: Any, place: Place) -> ast.expr:
    """The syntax tree, with every number made exact."""
    text = " ".join(source_of(value).replace("−", "-").replace("–", "-").split())
    if len(text) > limits.EXPRESSION_LENGTH:
        raise place.error(f"an expression is over {limits.EXPRESSION_LENGTH:,} characters long", "Split it into steps.")
    text = _LEADING_ZEROS.sub(lambda match: match[1] or "", text)
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text, mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        mend = "Write it as Python arithmetic, such as 2 * (y - F)."
        if text.count("(") != text.count(")"):
            mend = "Close every bracket. Inside a YAML [ ] or { }, quote an expression that holds a comma."
        elif re.search(r"\blambda\b", text):
            mend = "Python reserves the word lambda; call it lam."
        raise place.error(f"cannot read '{excerpt(text)}': {getattr(error, 'msg', 'it is too deep')}", mend) from None
    level, encoded = [tree], text.encode()
    for _ in range(limits.EXPRESSION_DEPTH):
        for node in level:
            if isinstance(node, ast.Constant) and type(node.value) in (int, float):
                digits = encoded[node.col_offset : node.end_col_offset].decode()
                if not _NUMBER.fullmatch(digits):
                    raise place.error(
                        f"the number {excerpt(digits)} is too large or not a decimal", "Use a smaller one."
                    )
                node.value = from_text(digits)  # type: ignore[assignment]
        level = [child for node in level for child in ast.iter_child_nodes(node)]  # type: ignore[misc]
    if level:
        raise place.error(f"an expression is nested over {limits.EXPRESSION_DEPTH} levels deep", "Split it into steps.")
    return tree


def constant(value: Any, place: Place) -> Any:
    """The value of an expression that names nothing."""
    expression = compile_expression(parse(value, place), (), place)
    try:
        return expression.run({CONVENTION: Convention()})
    except (*UNDEFINED, StepFailure) as error:
        raise place.error(f"'{excerpt(source_of(value))}' has no value: {describe(error)}", "Correct it.") from None


def library_step(node: ast.AST) -> Step | None:
    return LIBRARY.get(node.func.id) if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) else None


def step_arguments(call: ast.Call, step: Step, place: Place) -> tuple[list[ast.expr], dict[str, ast.expr]]:
    """A library call's arguments in order, and the settings of the convention that it overrides."""
    arguments, names = list(call.args), list(step.parameters)
    keywords = {keyword.arg or "**": keyword.value for keyword in call.keywords}
    while len(arguments) < len(names) and names[len(arguments)] in keywords:
        arguments.append(keywords.pop(names[len(arguments)]))
    for name in keywords:
        if name not in SETTINGS:
            raise place.error(f"{step.name} cannot take '{name}' here", suggest(name, [*names, *SETTINGS]))
    if not step.required <= len(arguments) <= len(names):
        raise place.error(f"{step.name} has the wrong number of arguments", f"Write {step.name}({', '.join(names)}).")
    for name, setting in keywords.items():
        if isinstance(setting, ast.Constant):
            try:
                changed(Convention(), ((name, setting.value),))
            except ValueError as error:
                raise place.error(str(error)) from None
    return arguments, keywords


def compile_expression(tree: ast.expr, known: Collection[str], place: Place, may_draw: bool = False) -> Expression:
    compiler = _Compiler(tree, known, place, may_draw)
    return compiler.finish(compiler.call(functions.bounded, compiler.visit(tree)))


def compile_part(tree: ast.expr, known: Collection[str], place: Place) -> Expression:
    """Part of an expression that has a value as a whole. It is not bounded, and so may be an empty vector."""
    compiler = _Compiler(tree, known, place, may_draw=False)
    return compiler.finish(compiler.visit(tree))


def compile_arguments(trees: list[ast.expr], known: Collection[str], place: Place) -> Expression:
    """An expression for the tuple of several values."""
    compiler = _Compiler(ast.Tuple(trees, ast.Load()), known, place, may_draw=False)
    return compiler.finish(ast.Tuple([compiler.argument(tree) for tree in trees], ast.Load()))


def compile_convention(settings: dict[str, ast.expr], known: Collection[str], place: Place) -> Expression:
    """An expression for the convention that a step uses."""
    if not settings:
        return Expression(convention_in, frozenset(), random=False)
    compiler = _Compiler(ast.Tuple(list(settings.values()), ast.Load()), known, place, may_draw=False)
    return compiler.finish(compiler.convention(settings))


def _chain(tests: list[Callable[[Any, Any], Any]], *sides: Any) -> Any:
    """0 < p < 1, for vectors too."""
    return reduce(operator.and_, [test(a, b) for test, a, b in zip(tests, sides, sides[1:])])


class _Compiler:
    """Builds a new tree from allowed nodes only, so nothing unvisited can reach `exec`."""

    def __init__(self, tree: ast.expr, known: Collection[str], place: Place, may_draw: bool) -> None:
        self.known, self.place, self.may_draw = known, place, may_draw
        self.cautious = sum(isinstance(node, ast.BinOp) for node in ast.walk(tree)) > _UNCHECKED_OPERATORS
        self.needs: set[str] = set()
        self.random = False
        self.inputs: list[list[ast.expr]] = []  # of each branch of a `where` that is being compiled, outermost first
        self.names: dict[str, Any] = {"__builtins__": {}, "MISUSE": MISUSE, "undefined": _undefined}

    def finish(self, body: ast.expr) -> Expression:
        module: Any = ast.parse(_FUNCTION)
        module.body[0].body[0].body[0].value = body
        exec(compile(ast.fix_missing_locations(module), "<template>", "exec"), self.names)
        return Expression(self.names["run"], frozenset(self.needs), self.random)

    def refer(self, value: Any) -> ast.expr:
        name = f"_{len(self.names)}"
        self.names[name] = value
        return ast.Name(name, ast.Load())

    def call(self, function: Callable[..., Any], *arguments: ast.expr, **keywords: ast.expr) -> ast.expr:
        return ast.Call(self.refer(function), list(arguments), [ast.keyword(*pair) for pair in keywords.items()])

    def look_up(self, name: str) -> ast.expr:
        return ast.Subscript(ast.Name("scope", ast.Load()), ast.Constant(name), ast.Load())

    def argument(self, node: ast.expr) -> ast.expr:
        value = self.visit(node)
        return value if isinstance(node, ast.Name | ast.Constant) else self.call(functions.bounded, value)

    def convention(self, settings: dict[str, ast.expr]) -> ast.expr:
        pairs: list[ast.expr] = [
            ast.Tuple([ast.Constant(name), self.visit(node)], ast.Load()) for name, node in settings.items()
        ]
        base = self.call(convention_in, ast.Name("scope", ast.Load()))
        return self.call(changed, base, ast.Tuple(pairs, ast.Load())) if pairs else base

    def visit(self, node: ast.expr) -> ast.expr:
        if self.inputs and not is_row_by_row(node):
            return self.whole_input(node)
        match node:
            case ast.Constant(value=value) if type(value) in (Q, str, bool):
                return self.refer(value)
            case ast.Name(id=name) if name in self.known:
                self.needs.add(name)
                return self.look_up(name)
            case ast.Name(id=name) if name.lower() in WORDS:
                return self.refer(WORDS[name.lower()])
            case ast.Name(id=name):
                mend = suggest(name, [known for known in self.known if not known.startswith("_")])
                raise self.place.error(f"'{name}' is not defined above this line", mend or _DEFINE_OR_QUOTE)
            case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=value)) if isinstance(value, Q):
                return self.refer(-value)
            case ast.UnaryOp(op=ast.USub() | ast.UAdd() | ast.Not()):
                return ast.UnaryOp(node.op, self.visit(node.operand))
            case ast.UnaryOp(op=ast.Invert()):
                return self.call(arrays.negated, self.visit(node.operand))
            case ast.BinOp(op=ast.MatMult()):
                return self.call(arrays.product, self.visit(node.left), self.visit(node.right))
            case ast.BinOp(op=ast.BitXor()):
                raise self.place.error("^ is not a power here", "Write ** instead.")
            case ast.BinOp() if isinstance(node.op, _OPERATORS):
                return self.binary(node)
            case ast.BoolOp():
                return ast.BoolOp(node.op, [self.visit(value) for value in node.values])
            case ast.Compare() if all(type(op) in _COMPARISONS for op in node.ops):
                sides = [self.visit(side) for side in (node.left, *node.comparators)]
                if len(sides) == 2:
                    return ast.Compare(sides[0], node.ops, sides[1:])
                return self.call(_chain, self.refer([_COMPARISONS[type(op)] for op in node.ops]), *sides)
            case ast.IfExp():
                return ast.IfExp(self.visit(node.test), self.visit(node.body), self.visit(node.orelse))
            case ast.List(elts=items) | ast.Tuple(elts=items):
                return self.call(arrays.array, *map(self.visit, items))
            case ast.Subscript(slice=ast.Tuple(elts=positions)):
                return self.call(arrays.index, self.visit(node.value), *map(self.position, positions))
            case ast.Subscript():
                return self.call(arrays.index, self.visit(node.value), self.position(node.slice))
            case ast.Call(func=ast.Name(id="where"), args=[test, first, second], keywords=[]):
                return self.call(arrays.chosen, self.visit(test), self.branch(first), self.branch(second))
            case ast.Call(func=ast.Name(id=name)):
                return self.function(name, node)
        raise self.place.error(
            "this expression uses syntax that is not allowed",
            "Use numbers, names, arithmetic, comparisons and the documented functions.",
        )

    def position(self, node: ast.expr) -> ast.expr:
        if not isinstance(node, ast.Slice):
            return self.visit(node)
        ends = (node.lower, node.upper, node.step)
        return self.call(slice, *[self.visit(end) if end else ast.Constant(None) for end in ends])

    def branch(self, node: ast.expr) -> ast.expr:
        """One side of a `where`, split into whole values and the arithmetic that is done on each of their rows."""
        self.inputs.append([])
        arithmetic = self.visit(node)
        inputs = self.inputs.pop()
        names = [input_name(len(self.inputs), position) for position in range(len(inputs))]
        return self.call(arrays.Side, function_of([], ast.List(inputs, ast.Load())), function_of(names, arithmetic))

    def whole_input(self, node: ast.expr) -> ast.expr:
        """A name, a sum or the like inside a branch. It sees every row, whichever rows take the branch."""
        inputs = self.inputs.pop()
        inputs.append(self.visit(node))
        name = input_name(len(self.inputs), len(inputs) - 1)
        self.inputs.append(inputs)
        return ast.Name(name, ast.Load())

    def binary(self, node: ast.BinOp) -> ast.expr:
        left, right = self.visit(node.left), self.visit(node.right)
        if isinstance(node.op, ast.Pow):
            return self.call(functions.power, left, right)
        if isinstance(node.op, ast.Mod):
            return self.call(functions.remainder, left, right)
        result = ast.BinOp(left, node.op, right)
        # Floor division gives Python integers, which would divide inexactly.
        return self.call(functions.bounded, result) if self.cautious or isinstance(node.op, ast.FloorDiv) else result

    def function(self, name: str, node: ast.Call) -> ast.expr:
        if step := library_step(node):
            arguments, settings = step_arguments(node, step, self.place)
            value = self.call(
                partial(apply, step, step.value), self.convention(settings), *map(self.argument, arguments)
            )
            return self.call(functions.bounded, value)
        table = DRAWS if name in DRAWS else functions.HELPERS
        if name not in table:
            raise self.place.error(f"there is no function '{name}'", suggest(name, [*LIBRARY, *DRAWS, *table]))
        arguments = [self.visit(argument) for argument in node.args]
        if table is DRAWS:
            if not self.may_draw:
                raise self.place.error(f"{name} draws at random", "Move it under draw.")
            self.random = True
            arguments.insert(0, self.look_up(RANDOM))
        keywords = {keyword.arg or "**": self.visit(keyword.value) for keyword in node.keywords}
        function, usage, _ = table[name]
        try:
            signature(function).bind(*arguments, **keywords)
        except TypeError:
            raise self.place.error(f"{name} has the wrong arguments", f"Write {usage}.") from None
        return self.call(function, *arguments, **keywords)
