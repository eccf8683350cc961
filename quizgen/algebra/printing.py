"""A formula written out: as text that reads back as the same formula, and as TeX."""

from collections.abc import Callable

from quizgen.boosting.exact import ONE, Q

from .terms import COMPARISONS, Op, Term

Leaf = Callable[[Q | str], str]  # writes a number or a name

_CASES, _TEST, _SUM, _PRODUCT, _POWER, _ATOM = range(6)  # how tightly each binds
_TEX_SIGNS = {"<=": r"\le", ">=": r"\ge", "!=": r"\ne"}
_TEX_FUNCTIONS = {"sign": r"\mathrm{sign}", "sigmoid": r"\sigma", "mean": r"\mathrm{mean}"}


def _binding(written: str) -> int:
    return _SUM if written[0] == "-" else _PRODUCT if "/" in written else _POWER if "frac" in written else _ATOM


def as_text(term: Term, leaf: Leaf, least: int = _CASES) -> str:
    text, binding = _text(term, leaf)
    return text if binding >= least else f"({text})"


def _text(term: Term, leaf: Leaf) -> tuple[str, int]:
    def inner(own: Term, least: int = _TEST) -> str:
        return as_text(own, leaf, least)

    match term:
        case Op("+" | "-", (left, right)):
            return f"{inner(left, _SUM)} {term.name} {inner(right, _PRODUCT)}", _SUM
        case Op("*" | "/", (left, right)):
            return f"{inner(left, _PRODUCT)}{term.name}{inner(right, _POWER)}", _PRODUCT
        case Op("neg", (inside,)):
            return f"-{inner(inside, _PRODUCT)}", _SUM
        case Op("^", (base, exponent)):
            return f"{inner(base, _ATOM)}^{inner(exponent, _ATOM)}", _POWER
        case Op(sign, (left, right)) if sign in COMPARISONS:
            return f"{inner(left, _SUM)} {'==' if sign == '=' else sign} {inner(right, _SUM)}", _TEST
        case Op("where", (test, first, *rest)):
            return f"{inner(first)} if {inner(test)}{''.join(f' else {inner(own, _CASES)}' for own in rest)}", _CASES
        case Op("log", (inside, base)):
            return f"log_{inner(base, _ATOM)}({inner(inside)})", _ATOM
        case Op(name, ()):
            return "n" if name == "count" else name, _ATOM
        case Op(name, args):
            return f"{name}({', '.join(map(inner, args))})", _ATOM
    return leaf(term), _binding(leaf(term))


def as_tex(term: Term, leaf: Leaf, by_row: Leaf | None = None, dots: bool = False) -> str:
    """`by_row` writes the leaves inside a sum. With `dots` every product has one, for numbers to be put in."""
    return _tex(term, leaf, by_row or leaf, dots)[0]


def _bracketed(tex: str) -> str:
    return rf"\left({tex}\right)" if r"\frac" in tex or r"\begin" in tex else f"({tex})"


def _tex(term: Term, leaf: Leaf, by_row: Leaf, dots: bool) -> tuple[str, int]:
    def inner(own: Term, least: int = _TEST, own_leaf: Leaf = leaf) -> str:
        tex, binding = _tex(own, own_leaf, by_row, dots)
        return tex if binding >= least else _bracketed(tex)

    def operand(own: Term) -> str:
        """A comparison that is used as a number."""
        is_test = isinstance(own, Op) and own.name in COMPARISONS
        return f"[{inner(own)}]" if is_test else inner(own, _PRODUCT)

    match term:
        case Op("+" | "-", (left, right)):
            lead = operand(left) if isinstance(left, Op) and left.name in COMPARISONS else inner(left, _SUM)
            return f"{lead} {term.name} {operand(right)}", _SUM
        case Op("*", (left, right)):
            first, second = operand(left), operand(right)
            dotted = dots or second[0].isdigit() or second.startswith(r"\frac") or r"\text" in first[-30:] + second[:6]
            return (rf"{first} \cdot {second}" if dotted else f"{first} {second}"), _PRODUCT
        case Op("/", (top, bottom)):
            return rf"\frac{{{inner(top)}}}{{{inner(bottom)}}}", _POWER
        case Op("neg", (inside,)):
            return f"-{operand(inside)}", _SUM
        case Op("^", (base, exponent)):
            return f"{inner(base, _ATOM)}^{{{inner(exponent)}}}", _POWER
        case Op("exp", (exponent,)) if r"\frac" in inner(exponent):
            return rf"\exp{_bracketed(inner(exponent))}", _ATOM
        case Op("exp", (exponent,)):
            return ("e" if exponent == ONE else f"e^{{{inner(exponent)}}}"), _POWER
        case Op(sign, (left, right)) if sign in COMPARISONS:
            return f"{inner(left, _SUM)} {_TEX_SIGNS.get(sign, sign)} {inner(right, _SUM)}", _TEST
        case Op("where", _):
            cases, rest = [], list[Term]([term])
            while rest and isinstance(rest[0], Op) and rest[0].name == "where":
                test, case, *rest = rest[0].args
                cases.append(rf"{inner(case)} & \text{{if }} {inner(test)}")
            cases += [rf"{inner(own)} & \text{{otherwise}}" for own in rest]
            return r"\begin{cases} " + r" \\ ".join(cases) + r" \end{cases}", _CASES
        case Op("abs", (inside,)):
            return rf"\lvert {inner(inside)} \rvert", _ATOM
        case Op("sqrt", (inside,)):
            return rf"\sqrt{{{inner(inside)}}}", _POWER
        case Op("sum", (inside,)):
            return rf"\sum_i {inner(inside, _PRODUCT, by_row)}", _SUM
        case Op("log", (inside, base)):
            return rf"\log_{{{inner(base)}}}{_bracketed(inner(inside))}", _ATOM
        case Op(name, ()):
            return "n" if name == "count" else rf"\{name}", _ATOM
        case Op(name, args):
            return _TEX_FUNCTIONS.get(name, rf"\{name}") + _bracketed(", ".join(map(inner, args))), _ATOM
    return leaf(term), _binding(leaf(term))
