"""Pieces of a template's shape that part types and figures share with the schema."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field

# The loader keeps every scalar as text. Editors see numbers and booleans, so the schema allows those too.
Scalar = str | int | float | bool
Prose = Annotated[str, Meta(description="Markdown with $TeX$. {{ name }} inserts a value.")]


class Strict(Struct, forbid_unknown_fields=True, kw_only=True):
    pass


class FigureSpec(Strict):
    """A figure drawn from the variant's values, or an image from the template's folder."""

    type: Literal["fit", "tree", "curve", "scatter", "image"]
    x: str = ""
    y: str = ""
    rounds: Annotated[list[str], Meta(max_length=12, description="fit: the predictions after each round.")] = []
    tree: str = ""
    series: Annotated[dict[str, str], Meta(max_length=3, description="curve: a label for each vector of losses.")] = {}
    classes: Annotated[str, Meta(description="scatter: each row's class.")] = field(default="", name="class")
    labels: Annotated[dict[str, Scalar], Meta(description="scatter: what to call each class.")] = {}
    file: Annotated[str, Meta(description="image: a PNG, JPEG or SVG file in the template's folder.")] = ""
    alt: Annotated[str, Meta(description="image: what it shows, for those who cannot see it.")] = ""
    caption: str = ""
    key_only: Annotated[bool, Meta(description="Whether only the worked key shows it.")] = False

    @property
    def shows(self) -> list[str]:
        """The names whose values it puts on a worksheet."""
        return [name for name in (self.x, self.y, self.tree, self.classes) if name]
