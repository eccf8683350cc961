"""A formula in some of the problem's names. It is right if it agrees with the steps for fresh values of those names."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, Any

from msgspec import Meta

from quizgen.algebra.terms import OVER_ROWS, Op, Term, substitute, uses
from quizgen.boosting.exact import Numbers, Q, rows
from quizgen.engine.blanks import FormulaBlank, WrongFormula
from quizgen.engine.dependence import Dependence
from quizgen.engine.derivation import derivation_of
from quizgen.engine.explanation import reason
from quizgen.engine.formula_key import FormulaKey, NoKey, Point
from quizgen.engine.part import Assessment, Controls, Loader, OwnFormula, Part, Reading, WorkedKey
from quizgen.engine.problem import Problem
from quizgen.engine.scenario import Scenario
from quizgen.engine.scope import Run, Scope, Text
from quizgen.engine.specs import Prose, Scalar
from quizgen.engine.values import NUMBER, VECTOR, encode, is_numeric, type_of
from quizgen.engine.variant import Variant
from quizgen.errors import excerpt, suggest
from quizgen.reading.arithmetic import Unreadable
from quizgen.reading.formula_words import Restated, Vocabulary, grammar
from quizgen.reading.formulas import read_formula
from quizgen.steps.formulas import formula_tex, formula_text
from quizgen.steps.mistakes import CONSTANT_FACTOR, RESTATED
from quizgen.steps.named_sentences import NAMED_TOPICS
from quizgen.steps.notation import equals, in_words, symbol

from .number import require_answer, require_numbers

_RESTATED = Op(RESTATED)
_RULE = "Give a formula, which may use {names}."
_RULE_OVER_ROWS = "Give a formula, which may use {names}; sum(...) adds over the rows, and n is their number."
_NOT_WORKED = "This restates the question; the formula must be worked out."
_SIGN = "Your formula is the right one with its sign reversed."
_FACTOR = "Your formula is a constant multiple of the right one."
_SOME = "Your formula is right for some values and not for others; check each case."
_NOT_EQUAL = "Your formula is not equivalent to the right one."
_EXAMPLE = "For {point}, yours gives ${symbol} {yours}$, and the right one ${symbol} {right}$."
_NO_VALUE = "For {point}, yours has no value, and the right one gives ${symbol} {right}$."
_Names = Annotated[list[str] | dict[str, Scalar | None], Meta(description="The names that the formula is in.")]


@dataclass(frozen=True, eq=False, kw_only=True)
class FormulaPart(Part):
    """A reading is the formula's tree, which may still hold the names of the sheet's constants."""

    names: tuple[str, ...]
    draws: Mapping[str, Run]
    written: str  # the author's own form of the key
    why: Text | None
    dependence: Dependence = field(init=False, repr=False)
    known_keys: dict[Any, FormulaKey] = field(init=False, repr=False, default_factory=dict)

    kind = "formula"
    types = ("formula",)
    keys = (
        ("of", _Names, []),
        ("key", Annotated[Scalar, Meta(description="The formula as the key should print it.")], ""),
        ("why", Prose, ""),
        ("hides", Annotated[list[str], Meta(description="Topics of the convention that would give it away.")], []),
    )
    shows_working = False
    shows_mistakes = True
    called = "Your formula"

    @classmethod
    def load(cls, spec: Any, loader: Loader) -> Part:
        require_answer(spec, loader)
        if not spec.of or spec.answer in spec.of:
            mend = "Add of: with the names that the answer is worked out from, such as [y, F]."
            raise loader.place("of").error("a formula part must say which other names it is in", mend)
        names = tuple(dict.fromkeys(loader.name(name, "of") for name in spec.of))
        sources = spec.of.items() if isinstance(spec.of, dict) else ()
        draws = {name: loader.expression(str(own), "of", name, may_draw=True)[0] for name, own in sources if own}
        why = loader.text(spec.why, "why") if spec.why else None
        if unknown := [topic for topic in spec.hides if topic not in NAMED_TOPICS]:
            cause = f"the convention has no formula on '{excerpt(unknown[0])}' to hide"
            raise loader.place("hides").error(cause, suggest(unknown[0], NAMED_TOPICS))
        return cls(
            **loader.common(), stated_by=frozenset(spec.hides), names=names, draws=draws, written=str(spec.key), why=why
        )

    def completed(self, problem: Problem) -> Part:
        dependence = Dependence(problem, self.answer, self.names, self.draws)
        if not dependence.route:
            cause = f"'{self.answer}' is not worked out from {in_words(list(self.names))}"
            raise self.place.error(cause, "Under of, list names that its step uses, directly or through other steps.")
        object.__setattr__(part := replace(self), "dependence", dependence)
        return part

    def check(self, scope: Scope) -> None:
        require_numbers(self, scope)
        for name in (self.answer, *self.names):
            if type_of(scope[name]) not in (NUMBER, VECTOR):
                raise self.place.error(
                    f"'{name}' is not a number or a vector, so it cannot be in a formula", "Remove it."
                )

    def explanations(self) -> list[Text]:
        return [self.why] if self.why else []

    def derives(self) -> list[str]:
        return [node.name for node in self.dependence.route]

    def _constants(self, variant: Variant) -> dict[str, Q]:
        """The numbers on the sheet that the answer depends on, which a formula may name or write out."""
        values, found = variant.values, dict[str, Q]()
        for call in (node.call for node in self.dependence.route if node.call and "loss" in node.call.step.topics):
            found |= call.convention(values).wording.stated_numbers()
        found |= {name: values[name] for name in self.dependence.fixed if name in variant.problem.given}
        return {name: own for name, own in found.items() if type_of(own) is NUMBER and name not in self.names}

    def _symbols(self, variant: Variant) -> dict[str, str]:
        symbols = variant.problem.symbols
        return {name: symbols.get(name) or symbol(name) for name in (*self.names, *self._constants(variant))}

    def _vocabulary(self, variant: Variant) -> Vocabulary:
        """The loss is printed in F, and perhaps in p or μ, so a student may write those for a score of any name."""
        vocabulary = Vocabulary.of(self._symbols(variant), bool(self.dependence.lengths(variant.values)))
        call = variant.problem.nodes[self.answer].call
        score = dict(zip(call.step.parameters, call.sources)).get("F") if call and "loss" in call.step.topics else None
        if not call or score not in self.names:
            return vocabulary
        usual = {"F": "{}", **call.convention(variant.values).wording.link_formula}
        taken = {spelling.lower() for spelling, _ in vocabulary.spellings}
        return vocabulary.defining(
            {name: text.format(score) for name, text in usual.items() if name.lower() not in taken}
        )

    def _written(self, variant: Variant) -> Term | None:
        try:
            return read_formula(self.written, self._vocabulary(variant))[0] if self.written else None
        except Unreadable as cause:
            raise self.place.error(f"cannot read the key: {cause}", "Write it as a student would.") from None

    def _key(self, variant: Variant) -> FormulaKey:
        values, dependence = variant.values, self.dependence
        fixed = (
            variant.convention,
            str([encode(values[name]) for name in dependence.fixed]),
            str(dependence.lengths(values)),
        )
        if (key := self.known_keys.get(fixed)) is None:
            try:
                key = self.known_keys[fixed] = FormulaKey(
                    dependence, values, self._constants(variant), self.places, self._written(variant)
                )
            except NoKey as error:
                raise self.place.error(f"'{self.answer}' {error.args[0]}", error.args[1]) from None
        return key

    def _key_term(self, variant: Variant) -> Term:
        if (term := self._key(variant).term) is not None:
            return term
        if self.written:
            raise self.place.error(f"the key does not agree with the step '{self.answer}'", "Correct one of them.")
        cause = f"no formula in {in_words(list(self.names))} alone was found for '{self.answer}'"
        raise self.place.error(cause, "List under of every vector that it reads, or give the formula with key.")

    def stored_key(self, variant: Variant) -> str:
        return formula_text(self._key_term(variant))

    def read(self, text: str, variant: Variant) -> list[Reading]:
        vocabulary = self._vocabulary(variant)
        try:
            return [(term,) for term in read_formula(text, vocabulary)]
        except Unreadable as cause:
            own = Vocabulary.of({self.answer: variant.problem.symbols[self.answer]})
            if isinstance(cause, Restated) or text.strip().lstrip("\\") in dict(own.spellings):
                return [(_RESTATED,)]
            raise

    def read_as(self, reading: Reading) -> str:
        return "" if reading[0] == _RESTATED else formula_text(reading[0])

    def is_key(self, reading: Reading, key: str) -> bool:
        return False  # only the steps can tell

    def _values(self, variant: Variant, values: Scope, replaced: Mapping[str, Run]) -> Iterator[Numbers | None]:
        for point in self._key(variant).points:
            value = self.dependence.at(point.fresh, values, replaced).get(self.answer)
            yield value if is_numeric(value) and len(rows(value)) == len(rows(point.right)) else None

    def fits(self, reading: Reading, scenario: Scenario) -> list[bool]:
        if reading[0] == _RESTATED:
            return [False]
        variant = scenario.variant
        key, term = self._key(variant), reading[0]
        if not scenario.replaced and not scenario.held:
            return [key.is_right(term)]
        return [key.agrees(term, self._values(variant, scenario.values, scenario.replaced))]

    def formula(self, reading: Reading, variant: Variant) -> OwnFormula | None:
        if reading[0] == _RESTATED:
            return None
        key = self._key(variant)
        return OwnFormula(substitute(reading[0], key.meanings), key.takes_work(reading[0]))

    def assess(self, reading: Reading, key: str, variant: Variant, solutions: bool) -> Assessment:
        if reading[0] == _RESTATED:
            return Assessment(names=(RESTATED,), reasons=(_NOT_WORKED,))
        own, term = self._key(variant), reading[0]
        factor = own.factor_of(term)
        if factor is not None:
            names, why = (("reversed-sign",), _SIGN) if factor == -1 else ((CONSTANT_FACTOR,), _FACTOR)
            return Assessment(names=names, reasons=(why,), credited_by_name=True)
        missed = [point for point in own.points if not own.agrees_at(term, point, point.right)]
        why = _SOME if 5 * len(missed) < 4 * len(own.points) else _NOT_EQUAL
        return Assessment(
            reasons=(why, self._example(term, own.counterexample(term, missed), variant))
            if solutions and missed
            else (why,)
        )

    def _example(self, term: Term, point: Point, variant: Variant) -> str:
        key, symbols = self._key(variant), variant.problem.symbols
        values = [f"${symbols[name]} {equals(value, 4)}$" for name, value in point.fresh.items()]
        value = key.value_of(term, point)
        blanks = {"point": in_words(values), "symbol": symbols[self.answer], "right": equals(point.right, 4)}
        return _NO_VALUE.format(**blanks) if value is None else _EXAMPLE.format(yours=equals(value, 4), **blanks)

    def _listed(self, variant: Variant) -> str:
        return in_words([f"${tex}$" for tex in self._symbols(variant).values()])

    def controls(self, variant: Variant) -> Controls:
        rule = _RULE_OVER_ROWS if uses(self._key_term(variant), OVER_ROWS) else _RULE
        return Controls(
            ("",),
            rule=rule.format(names=self._listed(variant)),
            is_free=True,
            grammar=grammar(self._vocabulary(variant)),
        )

    def worked_key(self, variant: Variant) -> WorkedKey:
        vectors = frozenset(name for name in self.names if type_of(variant.values[name]) is VECTOR)
        tex = formula_tex(self._key_term(variant), self._symbols(variant), vectors)
        lines: list[Any] = [self.why.fill(variant.values)] if self.why else derivation_of(variant, self, self.names)
        return WorkedKey(
            f"${variant.problem.symbols[self.answer]} = {tex}$", steps=[("Derivation", lines)] * bool(lines)
        )

    def blanks(self, variant: Variant) -> list[FormulaBlank]:
        key, wrong = self._key(variant), []
        for mistake in variant.problem.mistakes_reaching(self):
            values = list(self._values(variant, variant.after(mistake), mistake.replaced))
            if any(own is not None and rows(own) != rows(point.right) for own, point in zip(values, key.points)):
                wrong.append(WrongFormula(mistake, values, reason(variant, mistake, self, variant.after(mistake))))
        points = [point.named for point in key.points]
        return [FormulaBlank(points, [point.right for point in key.points], wrong, self.places)]

    def sample(self, variant: Variant, scope: Scope) -> str:
        return self.stored_key(variant)

    def gist(self, variant: Variant) -> str:
        return ""  # a derivation is the same for everyone
