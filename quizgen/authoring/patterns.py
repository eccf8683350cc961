"""An expression as a textbook would write it: a pattern for `steps/slots.py`, with a slot for each name."""

import ast
from copy import copy
from typing import Self

from quizgen.boosting.exact import Q
from quizgen.engine.problem import ROW_COUNT
from quizgen.steps.notation import arranged, exact, given, listed, tex_text

LOGIC, RELATION, SUM, PRODUCT, POWER, ATOM = range(6)  # how tightly each form binds
SUMMAND, WHOLE = "summand", "whole"
Written = tuple[str, int]

_AND, _OR = r"\text{ and }", r"\text{ or }"
_INFIX = {
    ast.Add: ("+", SUM),
    ast.Sub: ("-", SUM),
    ast.Mult: (r"\cdot", PRODUCT),
    ast.MatMult: (r"\cdot", PRODUCT),
    ast.Mod: (r"\bmod", PRODUCT),
}
_RELATIONS = {ast.Eq: "=", ast.NotEq: r"\ne", ast.Lt: r"\lt", ast.LtE: r"\le", ast.Gt: r"\gt", ast.GtE: r"\ge"}
_WRAPPERS = {
    "abs": r"\lvert {} \rvert",
    "sqrt": r"\sqrt{{{}}}",
    "log": r"\ln({})",
    "log2": r"\log_2({})",
    "log10": r"\log_{{10}}({})",
    "floor": r"\lfloor {} \rfloor",
    "ceil": r"\lceil {} \rceil",
    "sign": r"\mathrm{{sign}}({})",
    **{name: rf"\{name}({{}})" for name in ("exp", "cosh", "sinh", "tanh")},
}


def conditional(node: ast.expr) -> tuple[ast.expr, ast.expr, ast.expr] | None:
    """The test and the two branches of an `if` or a `where`."""
    match node:
        case ast.IfExp(test=test, body=first, orelse=second):
            return test, first, second
        case ast.Call(func=ast.Name(id="where"), args=[test, first, second]):
            return test, first, second
    return None


def is_test(node: ast.expr) -> bool:
    """Whether an expression is written as a condition."""
    match node:
        case ast.BinOp() | ast.UnaryOp():
            return isinstance(node.op, ast.BitAnd | ast.BitOr | ast.Not | ast.Invert)
        case ast.Call(func=ast.Name(id=name)):
            return name == "is_missing"
    return isinstance(node, ast.Compare | ast.BoolOp)


class Pattern:
    """Operators and brackets are written here once. A subclass puts numbers in place of the other forms."""

    mode = ""  # SUMMAND inside a sum, and WHOLE inside a function of whole vectors
    in_sum = False

    def within(self, mode: str) -> Self:
        inner = copy(self)
        inner.mode, inner.in_sum = mode, self.in_sum or mode == SUMMAND
        return inner

    def write(self, node: ast.expr, least: int = LOGIC) -> str:
        """`least` is the loosest binding that needs no brackets."""
        return self.enclosed(self.bare(node), least)

    def enclosed(self, written: Written, least: int) -> str:
        tex, binding = written
        if binding >= least:
            return tex
        if binding < SUM <= least:  # a condition that is counted, as 1 or 0
            return rf"\mathbb{{1}}({tex})"
        return rf"\left({tex}\right)" if "frac" in tex and "[[" not in tex else f"({tex})"

    def bare(self, node: ast.expr) -> Written:
        if parts := conditional(node):
            return self.choice(*parts)
        write = self.write
        match node:
            case ast.Constant(value=value):
                return (exact(value) if isinstance(value, Q) else given(value)), ATOM
            case ast.UnaryOp(op=ast.UAdd()):
                return self.bare(node.operand)
            case ast.UnaryOp(op=ast.USub()):
                return f"-{write(node.operand, PRODUCT)}", SUM
            case ast.UnaryOp():
                return rf"\text{{not }}({write(node.operand)})", RELATION
            case ast.BinOp(op=ast.Div() | ast.FloorDiv()):
                ratio = rf"\frac{{{write(node.left, SUM)}}}{{{write(node.right, SUM)}}}"
                return (ratio, POWER) if isinstance(node.op, ast.Div) else (rf"\lfloor {ratio} \rfloor", ATOM)
            case ast.BinOp(ast.Call(func=ast.Name(id="argmax" | "argmin")), ast.Add(), ast.Constant(value=one)) if (
                one == 1
            ):
                return self.bare(node.left)  # a textbook counts from 1 already
            case ast.BinOp(op=ast.Pow()):
                return f"{write(node.left, ATOM)}^{{{write(node.right, SUM)}}}", POWER
            case ast.BinOp(op=ast.BitAnd() | ast.BitOr()):
                return self.joined(isinstance(node.op, ast.BitAnd), [node.left, node.right])
            case ast.BoolOp():
                return self.joined(isinstance(node.op, ast.And), node.values)
            case ast.BinOp(op=ast.MatMult()):
                return self.matrix_product(node)
            case ast.BinOp():
                return self.infix(node)
            case ast.Compare():
                rest = [f"{_RELATIONS[type(op)]} {write(side, SUM)}" for op, side in zip(node.ops, node.comparators)]
                return " ".join([write(node.left, SUM), *rest]), RELATION
            case ast.Call(func=ast.Name(id=name), args=[argument]) if name in _WRAPPERS:
                return _WRAPPERS[name].format(write(argument, SUM)), POWER if name == "sqrt" else ATOM
            case ast.Call(func=ast.Name(id="is_missing"), args=[argument]):
                return rf"{write(argument, SUM)} = \text{{missing}}", RELATION
            case ast.Call(func=ast.Name(id="sum" | "mean" as name), args=[argument]):
                return self.total(argument, averaged=name == "mean")
        return self.other(node)

    def infix(self, node: ast.BinOp) -> Written:
        sign, binding = _INFIX[type(node.op)]
        return f"{self.write(node.left, binding)} {sign} {self.write(node.right, PRODUCT)}", binding

    def joined(self, all_of: bool, tests: list[ast.expr]) -> Written:
        return f" {_AND if all_of else _OR} ".join(self.write(test, RELATION) for test in tests), LOGIC

    def matrix_product(self, node: ast.BinOp) -> Written:
        return self.within(WHOLE).infix(node)

    def choice(self, test: ast.expr, first: ast.expr, second: ast.expr) -> Written:
        cases = []
        while True:
            cases.append(rf"{self.write(first)} & \text{{if }} {self.write(test)}")
            if not (more := conditional(second)):
                break
            test, first, second = more
        cases.append(rf"{self.write(second)} & \text{{otherwise}}")
        return r"\begin{cases} " + r" \\ ".join(cases) + r" \end{cases}", PRODUCT

    def total(self, term: ast.expr, averaged: bool) -> Written:
        if self.in_sum:  # no index is left for it to run over
            return self.call("mean" if averaged else "sum", [term])
        summed = f"[[{self.within(SUMMAND).write(term, PRODUCT)}]]"
        if not averaged:
            return summed, ATOM
        if any(isinstance(inner, ast.Subscript) for inner in ast.walk(term)):  # not over all n rows
            return self.call("mean", [term])
        return rf"\frac{{{summed}}}{{<{ROW_COUNT}>}}", POWER

    def call(self, name: str, arguments: list[ast.expr]) -> Written:
        words = tex_text(name).replace(" ", r"\ ")
        return rf"\mathrm{{{words}}}({', '.join(map(self.whole, arguments))})", ATOM

    def whole(self, node: ast.expr) -> str:
        return self.within(WHOLE).write(node)

    def slot(self, name: str) -> str:
        return f"<{name}!>" if self.mode == WHOLE else f"<{name}>"

    def other(self, node: ast.expr) -> Written:
        match node:
            case ast.Name(id=name):
                return self.slot(name), ATOM
            case ast.Subscript(value=ast.Name(id=name), slice=ast.Constant(value=position)):
                return f"<{name}#{position!s}>", ATOM
            case ast.Subscript(value=ast.Name(id=name), slice=ast.UnaryOp(ast.USub(), ast.Constant(value=position))):
                return f"<{name}#-{position!s}>", ATOM
            case ast.Subscript():
                return f"{{{self.within(WHOLE).write(node.value, ATOM)}}}_{{{self.position(node.slice)}}}", POWER
            case ast.List(elts=items) | ast.Tuple(elts=items):
                if items and all(isinstance(item, ast.List | ast.Tuple) for item in items):
                    cells = [self.whole(cell) for item in items for cell in item.elts]  # type: ignore[attr-defined]
                    return arranged(cells, (len(items), len(cells) // len(items))), ATOM
                return listed([self.whole(item) for item in items]), ATOM
            case ast.Call(func=ast.Name(id="transpose"), args=[argument]):
                return rf"{{{self.within(WHOLE).write(argument, ATOM)}}}^{{\top}}", POWER
            case ast.Call(func=ast.Name(id="column"), args=[argument]):
                return self.bare(argument)
        assert isinstance(node, ast.Call) and isinstance(node.func, ast.Name)
        return self.call(node.func.id, [*node.args, *(keyword.value for keyword in node.keywords)])

    def position(self, node: ast.expr) -> str:
        """A template counts from 0, and a textbook from 1."""
        match node:
            case ast.Tuple(elts=positions) | ast.List(elts=positions):
                return ", ".join(map(self.position, positions))
            case ast.Slice(lower=None, upper=None, step=None):
                return r"\bullet"
            case ast.Slice(lower=lower, upper=upper, step=None):
                return rf"{self.position(lower) if lower else 1}, \ldots, {self.count(upper) if upper else 'n'}"
            case ast.Slice():
                return r"\ldots"
            case ast.Constant(value=Q() as value):
                return exact(value + 1)
            case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=Q() as value)):
                return "n" if value == 1 else f"n - {exact(value - 1)}"
            case ast.BinOp(op=ast.Sub(), right=ast.Constant(value=value)) if value == 1:
                return self.whole(node.left)
        return self.whole(node) if self.is_selection(node) else f"{self.whole(node)} + 1"

    def count(self, node: ast.expr) -> str:
        return f"n {self.whole(node)}" if isinstance(node, ast.UnaryOp) else self.whole(node)

    def is_selection(self, node: ast.expr) -> bool:
        """Whether an index says which rows, rather than giving a row's number."""
        return is_test(node) or (isinstance(node, ast.Call) and getattr(node.func, "id", "").startswith("arg"))
