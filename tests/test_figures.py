"""Scatter plots and an author's images, in every output."""

import base64
import io
import re
import struct
import zipfile
import zlib
from itertools import pairwise
from pathlib import Path
from random import Random
from xml.etree.ElementTree import fromstring

import pytest
from pypdf import PdfReader
from support import issue, outcome, read_rows, write

import quizgen
from quizgen import InputError, limits

SVG = "{http://www.w3.org/2000/svg}"
POINTS = """
    title: Points
    draw: {a: [1, 2, 2, 5], b: [10, 30, 30, 50], y: [1, -1, 1, -1]}
    steps: {s: sum(a), flipped: -y}
    table: {a: Rooms $x_1$, b: Area <b>, y: Label $y$}
    figures: [{type: scatter, x: a, y: b, class: y}]
    parts: [{answer: s, ask: 'Sum?'}]
"""
PICTURED = "title: Pictured\ndraw: {a: 3}\nparts: [{answer: a, ask: 'What?'}]\nfigures:\n  - {type: image, %s}\n"
TREE = "file: pictures/my tree.png, alt: 'A <tall> tree'"


def png(shade, padding=0):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header, pixels = struct.pack(">IIBBBBB", 2, 1, 8, 0, 0, 0, 0), zlib.compress(bytes([0, shade, shade]))
    chunks = (
        chunk(b"IHDR", header),
        chunk(b"tEXt", b"c\0" + b"a" * padding),
        chunk(b"IDAT", pixels),
        chunk(b"IEND", b""),
    )
    return b"\x89PNG\r\n\x1a\n" + b"".join(chunks)


def encoded(content):
    return base64.b64encode(content).decode()


def pictured(keys=TREE, content=None):
    Path("own/pictures").mkdir(parents=True, exist_ok=True)
    Path("own/pictures/my tree.png").write_bytes(png(7) if content is None else content)
    return write("own/pictured.yaml", PICTURED % keys)


def drawings(page):
    return [fromstring(found) for found in re.findall(r"<svg.*?</svg>", page, re.DOTALL)]


def markers(drawing):
    """Each one's place, shape and colour. Those of the legend come last."""
    found = [own for own in drawing.iter(f"{SVG}path") if own.get("class") == "marker"]
    parsed = [re.fullmatch(r"M(\S+) ([\d.]+)(m.*)", own.get("d")).groups() for own in found]
    return [(float(x), float(y), shape, own.get("stroke")) for (x, y, shape), own in zip(parsed, found)]


def test_a_scatter_plot_tells_classes_apart_by_shape_and_hides_no_row():
    (drawing,) = drawings(quizgen.open_set(issue(POINTS)).worksheet("s001"))
    one, two, three, four, negative, positive = markers(drawing)
    assert one[2:] == three[2:] == positive[2:] and two[2:] == four[2:] == negative[2:]
    assert one[2] != two[2] and one[3] != two[3]
    assert three[0] - two[0] > 10 and two[1] == three[1] == (one[1] + four[1]) / 2
    assert (two[0] + three[0]) / 2 == pytest.approx(one[0] + (four[0] - one[0]) / 4, abs=0.1)
    assert {"Rooms x₁", "Area <b>", "Label y = −1"} <= set(drawing.itertext())
    assert "Label y = 1, as a square: row 1 at (1, 10); row 3 at (2, 30)" in drawing.get("aria-label")


def test_classes_that_the_sheet_does_not_give_are_drawn_only_in_the_key():
    opened = quizgen.open_set(issue(POINTS.replace("class: y", "class: flipped, labels: {+1: Spam, -1: Ham}")))
    assert not drawings(opened.worksheet("s001"))
    assert "Spam, as a square: row 2" in drawings(opened.key("s001"))[0].get("aria-label")


def test_a_scatter_plot_takes_text_and_missing_values():
    template = POINTS.replace("b: [10, 30, 30, 50]", """b: '["red", "blue", missing, "red"]'""")
    page = quizgen.open_set(issue(template)).worksheet("s001")
    assert len(markers(drawings(page)[0])) == 3 + 2 and "missing value are left out: 3." in page


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (", class: y", "", "needs 'class'"),
        ("class: y", "class: z", "'z' is not a drawn"),
        ("class: y", "class: s", "vectors of one length"),
        ("class: y", "class: y, labels: {1: Spam}", "no name for the class −1"),
    ],
)
def test_a_faulty_scatter_plot_is_refused(old, new, message):
    with pytest.raises(InputError, match=message):
        issue(POINTS.replace(old, new))


def test_an_image_is_in_every_format_after_its_file_has_gone():
    template = pictured()
    folder = quizgen.generate(template, "set", formats=["html", "md", "pdf"]).folder
    Path("own/pictures/my tree.png").unlink()
    quizgen.add_students(folder, ["late"])
    write(template, template.read_text().replace("What?", "Which?"))
    assert quizgen.correct(folder, template, apply=True).applied
    quizgen.grade(folder, folder / "answers.csv")
    pages = [*folder.glob("*s/late-*.html"), *folder.glob("*s/late-*.md"), *folder.glob("grades/feedback/late-*")]
    assert len(pages) == 5
    for text in (page.read_text(encoding="utf-8") for page in pages):
        assert encoded(png(7)) in text and "Which?" in text and re.search(r"A (&lt;|\\<)tall", text)
    (image,) = PdfReader(next(folder.glob("worksheets/late-*.pdf"))).pages[0]["/Resources"]["/XObject"].values()
    assert image.get_data() == bytes([7, 7])
    pictured(content=png(9))
    quizgen.correct(folder, template, apply=True)
    assert encoded(png(9)) in quizgen.open_set(folder).worksheet("late")


def test_both_exports_carry_images_and_scatter_plots_as_files():
    sources = [pictured(), write("points.yaml", POINTS)]
    moodle = fromstring(quizgen.export(sources, "moodle", "bank.xml", variants=1).path.read_bytes())
    canvas = zipfile.ZipFile(io.BytesIO(quizgen.export(sources, "canvas", "bank.zip", variants=1).path.read_bytes()))
    for files, text in (
        ({own.get("name"): base64.b64decode(own.text) for own in moodle.iter("file")}, "".join(moodle.itertext())),
        (
            {name[7:]: canvas.read(name) for name in canvas.namelist() if name.startswith("images/")},
            canvas.read(canvas.namelist()[1]).decode(),
        ),
    ):
        by_suffix = {name[-3:]: content for name, content in files.items() if f"/{name}" in text}
        assert by_suffix["png"] == png(7) and len(markers(fromstring(by_suffix["svg"]))) == 6


def test_a_markdown_worksheet_with_large_images_is_still_graded():
    sources = [pictured()]
    for number in range(4):
        Path(f"own/{number}.png").write_bytes(png(number, limits.IMAGE_BYTES - 200))
        sources.append(write(f"own/{number}.yaml", PICTURED % f"file: {number}.png, alt: Large"))
    sheet = quizgen.generate(sources, "set", formats="md").worksheets["s001"]
    assert sheet.stat().st_size > limits.ANSWER_FILE_LENGTH
    quizgen.grade("set", write("filled.md", sheet.read_text(encoding="utf-8").replace("________", "3")))
    assert outcome(read_rows("set/grades/marks.csv")) == [("right", 1, "")] * 5


def test_a_key_only_image_stays_off_the_worksheet():
    opened = quizgen.open_set(quizgen.generate(pictured(f"{TREE}, key_only: true"), "set").folder)
    assert encoded(png(7)) not in opened.worksheet("s001") and encoded(png(7)) in opened.key("s001")


def svg(inside):
    return f'<svg xmlns="{SVG[1:-1]}" width="9" height="9">{inside}</svg>'.encode()


@pytest.mark.parametrize(
    ("keys", "content", "message"),
    [
        ("file: pictures/my tree.png", None, "needs 'alt'"),
        ("file: pictures/my tree.png, alt: ' '", None, "needs 'alt'"),
        ("file: pictures/my tre.png, alt: A", None, "not in the template's folder.*my tree.png"),
        ("file: ../outside.png, alt: A", None, "outside the template's folder"),
        ("file: '{here}/outside.png', alt: A", None, "outside the template's folder"),
        ("file: link.png, alt: A", None, "outside the template's folder"),
        ("file: pictures, alt: A", None, "not in the template's folder"),
        ("file: pictured.yaml, alt: A", None, "not a PNG, JPEG or SVG"),
        (TREE, png(1)[:-20], "cut short"),
        (TREE, png(1, limits.IMAGE_BYTES), "over the limit"),
        (TREE, svg('<image href="other.png"/>'), "refers to another file"),
        (TREE, svg("<script>1</script>"), "holds a script"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_a_faulty_image_is_refused_with_its_line(keys, content, message):
    template = pictured(keys.replace("{here}", Path.cwd().as_posix()), content)
    Path("outside.png").write_bytes(png(1))
    if "link" in keys:
        Path("own/link.png").symlink_to(Path("outside.png").resolve())
    with pytest.raises(InputError, match=message) as error:
        quizgen.generate(template, "set")
    assert error.value.line == 5


def test_an_image_inside_a_text_still_opens_and_check_says_where_it_belongs():
    (checked,) = quizgen.check(pictured(TREE + "}\nstatement: See ![it](tree.png).\nsymbols: {", None), variants=5)
    assert not checked.error and any("list it under figures" in warning for warning in checked.warnings)


def test_solve_gives_the_sse_beside_the_loss_in_the_working_and_in_the_stepped_figure():
    """By hand: the mean is 6.6 and the SSE 101.2; after one stump 14.5. The loss is half their mean."""
    table = write("t.csv", "x,y\n1,1\n2,2\n3,8\n4,9\n5,13\n")
    text = quizgen.solve(table, "y", rounds=1)
    assert "| Start | 10.12 | 101.2 |\n| 1 | 1.45 | 14.5 |" in text and "= 101.2$" in text and "![" in text
    start, after, *_ = drawings(quizgen.solve(table, "y", rounds=1, format="html"))
    assert "loss 10.12, SSE 101.2" in start.itertext() and "loss 1.45, SSE 14.5" in after.itertext()


def test_long_names_stay_apart_and_long_ticks_stay_clear_of_the_label():
    rows = "".join(f"{a},{b},{100000 * (4 * a + b)}\n" for a in (1, 2) for b in (1, 2))
    table = write("t.csv", f"distance_to_the_station,distance_to_the_school,price\n{rows}")
    fit, *_, tree = drawings(quizgen.solve(table, "price", rounds=1, depth=2, format="html"))
    assert {"distance_to_the_station < 1.5", "distance_to_the_school < 1.5"} <= set(tree.itertext())
    spans = sorted(
        (float(own.get("y")), x := float(own.get("x")), x + float(own.get("width")))
        for own in tree.findall(f"{SVG}rect[@x]")
    )
    assert all(0 <= left < right <= float(tree.get("width")) for _, left, right in spans)
    assert all(first[2] < second[1] for first, second in pairwise(spans) if first[0] == second[0])
    ticks = [own for own in fit.iter(f"{SVG}text") if own.get("text-anchor") == "end"]
    # A digit is at most 8.3 wide in this size, and the turned label ends at 16.
    assert "1000000" in [own.text for own in ticks]
    assert all(float(own.get("x")) - 8.3 * len(own.text) > 16 for own in ticks)


def test_a_practice_page_holds_an_image_once_for_all_its_variants(tab):
    template = pictured(content=png(7) + Random(0).randbytes(100_000))
    write(template, template.read_text().replace("{a: 3}", "{a: 'integers(1, 99)'}\nstatement: '{{ a }}'"))
    path = quizgen.practice(template, "practice.html", variants=20).path
    assert path.stat().st_size < 300_000
    tab.visit(path)
    tab.wait(lambda: tab.each("img", "[it.naturalWidth, it.alt]") == [[2, "A <tall> tree"]], lambda: "no image shows")
