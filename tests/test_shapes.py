"""A text that is converted by its shape comes out as it would by itself."""

import pytest

from quizgen import InputError
from quizgen.renderer.markdown import to_markdown
from quizgen.renderer.markup import mathml, to_html, wrapping_mathml
from quizgen.renderer.shapes import once_for_each_shape

FORMULAS = [
    r"\frac{A}{B} - (-A)",
    r"\frac A B",
    r"x^A + y_B + x^ A",
    r"x^{A}_{B}",
    r"\sqrt[A]{B}",
    r"\mathbb{A} + \mathbf{B}",
    r"\text{A\% of B}",
    r"x^70000.07 + A",
    " + ".join(["A"] * 1200),
]


@pytest.mark.parametrize("formula", FORMULAS, ids=range(len(FORMULAS)))
def test_each_number_goes_where_the_converter_would_put_it(formula):
    by_shape = once_for_each_shape(mathml)
    for first, second in (("1", "2"), ("2", "1"), ("12", "0.75"), ("70001.07", "70000.07")):
        tex = formula.replace("A", first).replace("B", second)
        assert by_shape(tex) == mathml(tex)


def test_a_shape_is_converted_once():
    seen = []
    shout = once_for_each_shape(lambda text: seen.append(text) or text.upper())
    assert [shout(f"add {own}% to 3") for own in ("1", "22.5")] == ["ADD 1% TO 3", "ADD 22.5% TO 3"]
    assert len(seen) == 1


def test_digits_that_are_markup_stay_markup():
    assert to_html("3. one\n4. two") == '<ol start="3">\n<li>one</li>\n<li>two</li>\n</ol>\n'
    assert to_html("&#65; and &#x42;", True) == "A and B"
    assert to_markdown("λ2 is $3 or 4") == r"$\lambda$ 2 is \$3 or 4"


def test_an_error_quotes_the_numbers_as_they_were_written():
    with pytest.raises(InputError, match=r"\$12.5 \\nosuch\$"):
        wrapping_mathml(r"12.5 \nosuch")
