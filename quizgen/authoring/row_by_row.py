"""The pieces of syntax with which a branch of `where` is compiled to work on only some rows."""

import ast

from . import functions


def is_row_by_row(node: ast.expr) -> bool:
    """Whether each component of the result comes from the same component of the operands."""
    match node:
        case ast.Call(func=ast.Name(id=name)):
            return name in functions.ROW_BY_ROW
        case ast.BinOp() | ast.UnaryOp():
            return not isinstance(node.op, ast.MatMult | ast.Not)
    return isinstance(node, ast.Compare | ast.Constant)


def input_name(depth: int, position: int) -> str:
    return f"input_{depth}_{position}"


def function_of(names: list[str], body: ast.expr) -> ast.expr:
    return ast.Lambda(ast.arguments([], [ast.arg(name) for name in names], None, [], [], None, []), body)
