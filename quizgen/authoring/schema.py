"""The shape of templates and assignments. One model both validates them and gives editors their JSON Schema."""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, field

from quizgen import limits
from quizgen.engine.specs import FigureSpec, Prose, Scalar, Strict
from quizgen.parts import PART_TYPES
from quizgen.steps.convention import CHOICES, SETTINGS

Places = Annotated[int, Meta(ge=0, le=limits.PLACES, description="Decimal places that answers are marked to.")]
Formulas = Annotated[bool, Meta(description="Whether the sheet states the convention's formulas, or only names it.")]
Points = Annotated[Scalar, Meta(description="Points, zero or more.")]
Name = Annotated[str, Meta(min_length=1, max_length=40)]
Credit = Annotated[Scalar, Meta(description="A share of the points, from 0 to 1.")]


def _setting(name: str) -> dict[str, Any]:
    one: dict[str, Any] = {"enum": list(CHOICES[name])} if name in CHOICES else {"type": ["number", "string"]}
    one = {"anyOf": [one, {"type": "string", "pattern": "F"}]} if name == "loss" else one
    return {"anyOf": [one, {"type": "array", "items": one, "minItems": 1}]}


Settings = Annotated[
    dict[str, Scalar | list[Scalar]],
    Meta(
        description="The convention. A list is drawn for each student.",
        extra_json_schema={
            "properties": {name: _setting(name) for name in SETTINGS},
            "additionalProperties": False,
        },
    ),
]


# Each type of part brings its own keys.
PartSpec: Any = msgspec.defstruct(
    "PartSpec",
    [
        ("ask", Prose),
        ("answer", Annotated[str, Meta(description="A drawn or step name.")], ""),
        ("type", Literal[*sorted({name for own in PART_TYPES for name in own.types})] | None, None),
        ("points", Points | None, None),
        ("objectives", Annotated[list[str] | str, Meta(description="Those that this part tests.")], []),
        *{key[0]: key for own in reversed(PART_TYPES) for key in own.keys}.values(),
    ],
    bases=(Strict,),
    namespace={"__doc__": "One question."},
    module=__name__,
)


class TemplateSpec(Strict):
    """A quizgen problem template."""

    title: str
    parts: Annotated[list[PartSpec], Meta(min_length=1, max_length=limits.PARTS)]
    statement: Prose = ""
    objectives: list[str] | str = []
    difficulty: Literal["easy", "medium", "hard"] | None = None
    loss: Annotated[str, Meta(description="One row's loss: a name, or a formula in y and F.")] = ""
    convention: Settings = {}
    sentences: Annotated[dict[str, Prose], Meta(description="Your own sentence for a topic of the convention.")] = {}
    formulas: Formulas = True
    places: Places = 2
    round_steps: Annotated[bool, Meta(description="Whether students may round along the way.")] = True
    draw: Annotated[dict[str, Any], Meta(description="Names and how to draw them, in order.")] = {}
    require: Annotated[list[Scalar] | str, Meta(description="Conditions that every variant meets.")] = []
    steps: Annotated[dict[str, Any], Meta(description="Names and how to compute them, in order.")] = {}
    mistakes: Annotated[
        dict[str, dict[str, Any]],
        Meta(description="For each mistake: the steps that it replaces, and optionally feedback and credit."),
    ] = {}
    symbols: Annotated[dict[str, str], Meta(description="The TeX for a name.")] = {}
    table: Annotated[dict[str, Scalar], Meta(description="Vectors to show as columns, and their headings.")] = {}
    row_name: Annotated[
        Name | Annotated[list[Name], Meta(min_length=2, max_length=2)],
        Meta(description="What one line of the table is, such as Bin. Add an irregular plural: [Leaf, Leaves]."),
    ] = "Row"
    notes: Annotated[dict[str, Prose], Meta(description="For a step: a sentence that introduces it in the key.")] = {}
    figures: Annotated[list[FigureSpec], Meta(max_length=6)] = []
    plant: Annotated[bool, Meta(description="Show a worked solution with one known mistake planted in it.")] = False
    solution: Prose = ""


class EntrySpec(Strict):
    """A problem with its own settings, or a pick among several."""

    problem: str = ""
    pick: Annotated[int, Meta(ge=1)] | None = None
    among: list[str] = field(default=[], name="from")
    points: Points | None = None
    places: Places | None = None
    formulas: Formulas | None = None
    convention: Settings = {}


class CreditSpec(Strict):
    """The credit for carried work, and for each mistake."""

    carried: Credit = "1"
    mistakes: dict[str, Credit] = {}


class LateSpec(Strict):
    """Work up to this many hours late keeps this share of its score."""

    hours: Scalar
    credit: Credit


class ReleaseSpec(Strict):
    """When a served set shows marks and solutions: by-hand, at-once or after-due."""

    marks: str = "by-hand"
    solutions: str = "by-hand"


class RulesSpec(Strict):
    """The rules for handing in. They become the set's rules.yaml."""

    timezone: str = ""
    opens: str = ""
    due: str = ""
    late: list[LateSpec] | None = None
    attempts: Scalar = "unlimited"
    counts: str = "latest"
    minutes: Scalar | None = None
    release: ReleaseSpec = field(default_factory=ReleaseSpec)


class AssignmentSpec(Strict):
    """A quizgen assignment."""

    title: str
    problems: Annotated[list[str | EntrySpec], Meta(min_length=1, max_length=limits.PROBLEMS)]
    instructions: str = ""
    pick: Annotated[int, Meta(ge=1, description="How many of the problems each student gets.")] | None = None
    points: Points | None = None
    places: Places | None = None
    formulas: Formulas | None = None
    convention: Settings = {}
    credit: CreditSpec = field(default_factory=CreditSpec)
    rules: RulesSpec | None = None


def json_schema() -> dict[str, Any]:
    schemas, definitions = msgspec.json.schema_components([TemplateSpec, AssignmentSpec])
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "quizgen template or assignment",
        "anyOf": list(schemas),
        "$defs": definitions,
    }
