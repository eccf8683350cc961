"""A formula as a person would leave it: like terms and factors collected, and no brackets multiplied out."""

from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache, reduce
from typing import NamedTuple

from quizgen.boosting.exact import HALF, ONE, ZERO, Q

from .evaluation import evaluate
from .terms import OVER_ROWS, Op, Term, names_in, op, rebuilt, uses, walk

_SIMPLE = 1000  # the largest denominator of a constant that is worked out, such as the root of 4
_LONG = 1000  # bits in a power that is worked out
_MOST_OPENED = 2  # brackets in one product


class Product(NamedTuple):
    number: Q
    powers: dict[Term, Q]


@lru_cache(maxsize=4096)
def tidy(term: Term) -> Term:
    return added(summands(term))


@lru_cache(maxsize=4096)
def shortest(term: Term) -> Term:
    """Tidy, and with each sum's common factors taken out and its brackets opened, where that makes it shorter."""
    products = summands(term := _shortened(tidy(term)))
    if len(products) == 1 and products[0].number < 0 and min(products[0].powers.values(), default=0) < 0:
        # -(a - b)/c is better as (b - a)/c.
        (number, powers), sums = products[0], [base for base, power in products[0].powers.items() if power == 1]
        if difference := next((base for base in sums if isinstance(base, Op) and base.name == "-"), None):
            turned = {tidy(op("neg", base)) if base == difference else base: power for base, power in powers.items()}
            return multiplied(turned, -number)
    return term


def _shortened(term: Term) -> Term:
    products = summands(term := tidy(rebuilt(term, _shortened)))
    if len(products) < 2:
        return term
    bases = dict.fromkeys(base for own in products for base in own.powers)
    common = Product(
        ONE, {base: least for base in bases if (least := min(own.powers.get(base, ZERO) for own in products))}
    )
    opened = _collected(piece for own in products for piece in _opened(_times(own, _raised(common, -ONE))))
    return min(term, tidy(op("*", multiplied(common.powers), added(opened))), key=lambda own: len(list(walk(own))))


def _opened(product: Product) -> list[Product]:
    sums = [base for base, power in product.powers.items() if power == 1 and len(summands(base)) > 1][:_MOST_OPENED]
    pieces = [Product(product.number, {base: power for base, power in product.powers.items() if base not in sums})]
    for base in sums:
        pieces = [_times(piece, own) for piece in pieces for own in summands(base)]
    return pieces


def summands(term: Term) -> list[Product]:
    match term:
        case Op("+", (left, right)):
            return _collected([*summands(left), *summands(right)])
        case Op("-", (left, right)):
            return _collected([*summands(left), *summands(op("neg", right))])
    number, powers = product = _product(term)
    if abs(number) == 1 and len(powers) == 1:
        ((base, power),) = powers.items()
        if power == 1 and isinstance(base, Op) and base.name in ("+", "-"):
            return [Product(number * own.number, own.powers) for own in summands(base)]
    return [product] if number else []


def _collected(products: Iterable[Product]) -> list[Product]:
    alike: dict[frozenset[tuple[Term, Q]], Product] = {}
    for number, powers in products:
        first = alike.get(key := frozenset(powers.items()), Product(ZERO, powers))
        alike[key] = Product(first.number + number, first.powers)
    return [own for own in alike.values() if own.number]


def _times(first: Product, second: Product) -> Product:
    powers = first.powers | {base: first.powers.get(base, ZERO) + power for base, power in second.powers.items()}
    return Product(first.number * second.number, {base: power for base, power in powers.items() if power})


def _raised(product: Product, power: Q) -> Product:
    return Product(
        product.number**power.numerator, {base: own * power for base, own in product.powers.items() if power}
    )


def _product(term: Term) -> Product:
    match term:
        case str():
            return Product(ONE, {term: ONE})
        case Op("neg", (inside,)):
            return _times(Product(-ONE, {}), _product(inside))
        case Op("*", (left, right)):
            return _times(_product(left), _product(right))
        case Op("/", (left, right)):
            return _times(_product(left), _raised(_product(right), -ONE))
        case Op("sqrt", (inside,)) if names_in(inside):
            return Product(ONE, {tidy(inside): HALF})
        case Op("^", (base, exponent)) if isinstance(power := tidy(exponent), Q):
            number = (factors := _product(base)).number
            if (
                power.denominator == 1
                and abs(power) * max(abs(number.numerator), number.denominator).bit_length() <= _LONG
            ):
                return _raised(factors, power)
            return Product(ONE, {tidy(base): power})
        case Op("+" | "-", _):
            products = summands(term)
            if len(products) < 2:
                return products[0] if products else Product(ZERO, {})
            if all(own.number < 0 for own in products):
                return Product(-ONE, {added([Product(-own.number, own.powers) for own in products]): ONE})
            return Product(ONE, {added(products): ONE})
        case Op():
            simpler = _function(inner := rebuilt(term, tidy))
            return Product(ONE, {inner: ONE}) if simpler is None else _product(simpler)
    return Product(term, {})


def _function(term: Term) -> Term | None:
    """A simpler form of a function whose arguments are tidy."""
    match term:
        case Op("exp", (Op("ln", (inside,)),)) | Op("ln", (Op("exp", (inside,)),)):
            return inside
        case Op("where", (_, first, second)) if first == second:
            return first
    if not names_in(term) and not uses(term, OVER_ROWS):
        with suppress(ArithmeticError):
            return value if (value := evaluate(term, {})).denominator <= _SIMPLE else None
    return None


def added(products: list[Product]) -> Term:
    """A sum starts with a positive term, if it has one."""
    if not products:
        return ZERO
    first = next((own for own in products if own.number > 0), products[0])
    total = multiplied(first.powers, abs(first.number))
    total = total if first.number > 0 else -total if isinstance(total, Q) else op("neg", total)
    for own in products:
        if own is not first:
            total = op("+" if own.number > 0 else "-", total, multiplied(own.powers, abs(own.number)))
    return total


def _power(base: Term, power: Q) -> Term:
    if power != 1 and isinstance(base, Op) and base.name == "exp":
        return op("exp", tidy(op("*", power, base.args[0])))
    return base if power == 1 else op("sqrt", base) if power == HALF else op("^", base, power)


def multiplied(powers: dict[Term, Q], number: Q = ONE) -> Term:
    def joined(lead: Q, factors: list[tuple[Term, Q]]) -> Term:
        # Names first, then brackets, and functions last, as in 2y(1 - p) ln 2.
        factors.sort(key=lambda own: 0 if isinstance(own[0], str) else 1 if uses(own[0], ("+", "-")) else 2)
        terms = [_power(base, power) for base, power in factors]
        return reduce(lambda left, right: op("*", left, right), [lead] * (lead != 1 or not terms) + terms)

    if not powers:
        return number
    # 0.3x and x/3 are both plainer than the other way to write them.
    is_decimal = number.denominator > _SIMPLE or (number.denominator % 5 == 0 and 10**6 % number.denominator == 0)
    above, below = (number, ONE) if is_decimal else (Q(number.numerator), Q(number.denominator))
    top = joined(above, [(base, power) for base, power in powers.items() if power > 0])
    bottom = joined(below, [(base, -power) for base, power in powers.items() if power < 0])
    return top if bottom == ONE else op("/", top, bottom)
