"""The working of a step that is no library call, read off its expression.

Plain arithmetic has one pattern for its formula and its substitution. Indexing, lists and choices do not: the formula
shows every case, and the substitution only the numbers that each row really uses.
"""

import ast
from copy import copy
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from quizgen.boosting.exact import Q, Vector, rows
from quizgen.engine.problem import ROW_COUNT
from quizgen.engine.scope import CONVENTION, Run
from quizgen.engine.values import CONDITIONS, NUMBER, RULE, TREE, VECTOR, ValueType, type_of
from quizgen.errors import Place
from quizgen.steps.notation import BREAK, arranged, given, in_words, shape_of, subscripted
from quizgen.steps.writer import Writer

from .expressions import WORDS, compile_part
from .patterns import ATOM, POWER, PRODUCT, SUM, SUMMAND, Pattern, Written, conditional, is_test
from .row_by_row import is_row_by_row

_MOST_TERMS = 12  # in the substitution of a sum inside a sum, or of a product of matrices


class _Outline(NamedTuple):
    """What is the same in the working for all values of the same types."""

    formula: str
    is_plain: bool  # whether the formula is also the pattern of the substitution


class ExpressionWorking:
    def __init__(self, tree: ast.expr, place: Place) -> None:
        self.tree, self.place = tree, place
        self._runs: dict[tuple[ast.expr, tuple[Any, ...]], Run] = {}
        self._outlines: dict[tuple[Any, ...], _Outline] = {}

    def __call__(self, w: Writer) -> None:
        values = [*w.values.values(), w.result]
        types = tuple(map(type_of, values))
        if types[-1] is RULE:  # the step that uses it says what goes left
            return
        if TREE in types or RULE in types or self._is_told_in_words(w):
            w.state()
            return
        formula, is_plain = self._outline(w, types)
        lengths = {len(value) for value, own in zip(values, types) if own is VECTOR}
        if is_plain and len(lengths) <= 1:
            w.derive(formula, "", None, **{ROW_COUNT: Q(max(lengths, default=1))})
            return
        numbers = _Numbers(self, w)
        for test in numbers.tests(self.tree):
            numbers.explain(test)
        w.derive(formula, "", None, numbers.result(self.tree), **numbers.slots)

    def _outline(self, w: Writer, types: tuple[ValueType, ...]) -> _Outline:
        if (key := (*w.values, *types, *w.symbols.values())) not in self._outlines:
            formula = _Formula(w).write(self.tree)
            is_plain = {*types} <= {NUMBER, VECTOR} and all(map(_is_arithmetic, ast.walk(self.tree)))
            self._outlines[key] = _Outline(f"({formula})" if is_test(self.tree) else formula, is_plain)
        return self._outlines[key]

    def _is_told_in_words(self, w: Writer) -> bool:
        """Say what has no formula in a textbook: comparing words, picking among them, and repeating a value."""
        match self.tree:
            case ast.Compare() if self.compares_words(self.tree, w):
                _Numbers(self, w).explain(self.tree)
            case ast.Subscript(ast.Name(), ast.Call(ast.Name("argmax" | "argmin" as end), [ast.Name(name)])) if (
                isinstance(w.result, str)
            ):
                which = "largest" if end == "argmax" else "smallest"
                w.say(f"The {which} component of ${w.symbols[name]}$ is that of {w.label(w.result)}.")
            case ast.Subscript(ast.Name(), ast.Name(name)) if type_of(w.values.get(name)) is CONDITIONS and _are_words(
                w.result
            ):
                w.say(f"That picks {in_words(list(map(w.label, w.result)))}.")
            case ast.Call(ast.Name("repeat"), [ast.Name(name), _]) if name in w.values:
                w.say(f"Write ${w.symbols[name]}$ out {len(w.result)} times.")
            case _:
                return False
        return True

    def compares_words(self, test: ast.expr, w: Writer) -> bool:
        """With its values put in, such a test would read "left = left"."""
        return isinstance(test, ast.Compare) and _are_words(self.value(test.left, w))

    def value(self, node: ast.expr, w: Writer, guards: tuple[tuple[ast.expr, bool], ...] = ()) -> Any:
        """Part of the expression, worked out only for the rows where each guard's test comes out as it says."""
        if (run := self._runs.get((node, guards))) is None:
            guarded = reduce(_guarded, reversed(guards), node)
            run = self._runs[node, guards] = compile_part(guarded, w.values, self.place).run
        return run({**w.values, CONVENTION: w.c})


def _are_words(value: Any) -> bool:
    return np.ndim(value) < 2 and any(isinstance(item, str) for item in rows(value))


def _guarded(node: ast.expr, guard: tuple[ast.expr, bool]) -> ast.expr:
    sides = [node, ast.Constant(False)]
    return ast.Call(ast.Name("where", ast.Load()), [guard[0], *(sides if guard[1] else sides[::-1])], [])


def _adds_lines(node: ast.Call) -> str:
    """The function's name, if it adds up each row or each column of a matrix."""
    return name if (name := getattr(node.func, "id", "")) in ("row_sums", "column_sums") else ""


def _is_arithmetic(node: ast.AST) -> bool:
    match node:
        case ast.Call(func=ast.Name(id="sum" | "mean"), args=[term]):
            return not any(isinstance(inner, ast.Call) and not is_row_by_row(inner) for inner in ast.walk(term))
        case ast.Call(func=ast.Name(id=name)):
            return name != "where" and is_row_by_row(node)
        case ast.Name(id=name):
            return name.lower() not in WORDS
    return not isinstance(node, ast.expr) or (is_row_by_row(node) and not is_test(node))


class _Formula(Pattern):
    """In symbols. Knowing the values, it can write a sum over some rows as a textbook does."""

    def __init__(self, w: Writer) -> None:
        self.w = w
        self.rows_of: ast.expr | None = None  # the conditions that the sum in hand is over

    def is_mask(self, node: ast.expr) -> bool:
        return is_test(node) or (isinstance(node, ast.Name) and type_of(self.w.values.get(node.id)) is CONDITIONS)

    def is_selection(self, node: ast.expr) -> bool:
        return self.is_mask(node) or super().is_selection(node)

    def slot(self, name: str) -> str:
        if name not in self.w.values:
            return given(WORDS[name.lower()])
        by_row = self.rows_of and self.mode == SUMMAND and isinstance(self.w.values[name], Vector)
        return f"{subscripted(self.w.symbols[name], 'i')} " if by_row else super().slot(name)

    def matrix_product(self, node: ast.BinOp) -> Written:
        if isinstance(node.left, ast.Name) and type_of(self.w.values[node.left.id]) is VECTOR:
            node = ast.BinOp(ast.Call(ast.Name("transpose", ast.Load()), [node.left], []), node.op, node.right)
        return super().matrix_product(node)

    def total(self, term: ast.expr, averaged: bool) -> Written:
        masks = [
            node.slice
            for node in ast.walk(term)
            if isinstance(node, ast.Subscript) and type_of(self.w.values.get(getattr(node.value, "id", ""))) is VECTOR
        ]
        if averaged or self.in_sum or len(set(map(ast.dump, masks))) != 1 or not self.is_mask(masks[0]):
            return super().total(term, averaged)
        inner = self.within(SUMMAND)
        inner.rows_of = masks[0]
        word = self.w.symbols.get(getattr(masks[0], "id", ""), "")
        below = rf"{word} \, i" if word.startswith(r"\text") else rf"i:\ {inner.write(masks[0])}"
        return rf"\sum_{{{below}}} {inner.write(term, PRODUCT)}", PRODUCT

    def other(self, node: ast.expr) -> Written:
        if self.rows_of and isinstance(node, ast.Subscript) and ast.dump(node.slice) == ast.dump(self.rows_of):
            return self.bare(node.value)
        match node:
            case ast.Call(ast.Name("column_sums" | "row_sums" as function), [ast.Name(name)]):
                over = "i" if function == "column_sums" else "k"
                return rf"\sum_{over} {subscripted(self.w.symbols[name], 'i,k')}", PRODUCT
        return super().other(node)


class _Numbers(Pattern):
    """In numbers, for one component. Each number is a slot, so that the writer gives it enough digits."""

    def __init__(self, source: ExpressionWorking, w: Writer) -> None:
        self.source, self.w = source, w
        self.slots: dict[str, Q] = {}
        self.shape: tuple[int, ...] = ()
        self.component = 0
        self.guards: tuple[tuple[ast.expr, bool], ...] = ()

    def result(self, node: ast.expr) -> str:
        """A function of whole vectors shows them whole. Anything else is shown component by component."""
        value = self.value(node)
        if (
            isinstance(node, ast.Call)
            and not is_row_by_row(node)
            and isinstance(value, Vector)
            and not _adds_lines(node)
        ):
            return self.call(getattr(node.func, "id", ""), node.args)[0]
        return self.whole(node)

    def tests(self, node: ast.expr) -> list[ast.expr]:
        """Those that choose a branch or some rows. One that only some rows reach may have no value for the rest."""
        if parts := conditional(node):
            test, first, second = parts
            outcome = self.value(test)
            return [test, *([] if isinstance(outcome, Vector) else self.tests(first if outcome else second))]
        own = [node.slice] if isinstance(node, ast.Subscript) and is_test(node.slice) else []
        inner = [] if isinstance(node, ast.BoolOp) else ast.iter_child_nodes(node)
        found = [*own, *(test for child in inner if isinstance(child, ast.expr) for test in self.tests(child))]
        return list({ast.dump(test): test for test in found}.values())

    def explain(self, test: ast.expr) -> None:
        """Say how a test comes out, and so which branch or rows are taken."""
        value = self.value(test)
        condition = self.w.formula(_Formula(self.w).write(test))
        if not isinstance(value, Vector):
            numbers = self.w.substitution(self.whole(test), **self.slots)
            is_plain = isinstance(test, ast.Name) or self.source.compares_words(test, self.w)
            reading = "" if is_plain else f" reads ${numbers}$, which"
            self.w.say(f"The condition ${condition}${reading} is {'true' if value else 'false'}.")
        elif value.ndim == 1:
            self.w.say(f"The condition ${condition}$ holds in {self.w.row_numbers(value)}.")

    def value(self, node: ast.expr) -> Any:
        return self.source.value(node, self.w, self.guards if is_row_by_row(node) else ())

    def at(self, shape: tuple[int, ...], component: int, **changes: Any) -> "_Numbers":
        other = copy(self)
        vars(other).update(shape=shape, component=component, guards=(), **changes)
        return other

    def own(self, value: Any) -> Any:
        """This component of a value."""
        return np.broadcast_to(value, self.shape).item(self.component) if isinstance(value, Vector) else value

    def shown(self, value: Any) -> str:
        if type_of(value) is not NUMBER:
            return given(value)
        self.slots[name := f"_v{len(self.slots)}"] = value
        return f"<{name}>"

    def whole(self, node: ast.expr) -> str:
        value = self.source.value(node, self.w)
        shape = shape_of(value)
        return arranged([self.at(shape, at).write(node) for at in range(len(rows(value)))], shape)

    def choice(self, test: ast.expr, first: ast.expr, second: ast.expr) -> Written:
        outcome = self.value(test)
        holds, inner = bool(self.own(outcome)), copy(self)
        if isinstance(outcome, Vector):
            inner.guards = (*self.guards, (test, holds))
        return inner.bare(first if holds else second)

    def joined(self, all_of: bool, tests: list[ast.expr]) -> Written:
        """Only as far as the first test that settles it, since a later one may have no value."""
        for count, test in enumerate(tests, 1):
            if not isinstance(value := self.value(test), Vector) and bool(value) != all_of:
                return super().joined(all_of, tests[:count])
        return super().joined(all_of, tests)

    def total(self, term: ast.expr, averaged: bool) -> Written:
        value = self.source.value(term, self.w)
        items = rows(value)
        if self.in_sum and len(items) > _MOST_TERMS:
            return self.shown(sum(items, Q(0)) / (len(items) if averaged else 1)), ATOM
        terms = [
            self.at(shape_of(value), at, in_sum=True).write(term, PRODUCT) if type_of(item) is NUMBER else str(item + 0)
            for at, item in enumerate(items)
        ]
        summed = f" {BREAK}+ ".join(terms) or "0"
        if averaged:
            return rf"\frac{{{summed}}}{{{len(items)}}}", POWER
        return summed, SUM if len(terms) > 1 else PRODUCT

    def matrix_product(self, node: ast.BinOp) -> Written:
        left, right = (self.source.value(side, self.w) for side in (node.left, node.right))
        size = np.shape(left)[:-1] + np.shape(right)[1:]
        if len(right) > _MOST_TERMS:
            return self.other(node)
        at = np.unravel_index(self.own(np.arange(np.prod(size, dtype=int)).reshape(size)), size)
        row, column = left[at[0]] if left.ndim > 1 else left, right[:, at[-1]] if right.ndim > 1 else right
        terms = [rf"{self.shown(a * Q(1))} \cdot {self.shown(b * Q(1))}" for a, b in zip(rows(row), rows(column))]
        return " + ".join(terms), SUM

    def other(self, node: ast.expr) -> Written:
        if isinstance(node, ast.Call) and is_row_by_row(node):
            return rf"\mathrm{{{getattr(node.func, 'id', '')}}}({', '.join(map(self.write, node.args))})", ATOM
        value = self.source.value(node, self.w)
        if isinstance(node, ast.Call) and _adds_lines(node):
            matrix = self.source.value(node.args[0], self.w)
            line = (matrix if _adds_lines(node) == "row_sums" else matrix.T)[self.own(np.arange(len(value)))]
            if len(line) <= _MOST_TERMS:
                return " + ".join(self.shown(item * Q(1)) for item in line), SUM
        if isinstance(node, ast.List | ast.Tuple):
            at = self.own(np.arange(value.size).reshape(value.shape))
            position, rest = divmod(at, value.size // len(value))
            return self.at(value.shape[1:], rest).bare(node.elts[position])
        if isinstance(node, ast.Call) and not isinstance(value, Vector):
            return self.call(getattr(node.func, "id", ""), node.args)
        return self.shown(self.own(value)), ATOM

    def call(self, name: str, arguments: list[ast.expr]) -> Written:
        tex, binding = super().call(name, arguments)
        # One vector needs no second pair of brackets.
        lone = len(arguments) == 1 and tex.endswith("))") and "}((" in tex and np.ndim(self.value(arguments[0])) == 1
        return (tex.replace("}((", "}(", 1)[:-1] if lone else tex), binding
