"""From images of answer sheets to the ledger and the grades."""

import io
import shutil
import subprocess
import sys
from itertools import product
from pathlib import Path

import cv2
import numpy as np
import pytest
from exams import EVERY_KIND, SUMS, Sheet, an_exam, drawn, filled, readings, results, right, to_check
from handwriting import CROSSINGS, MM, as_pdf, jpeg, scanned
from PIL import Image
from support import read_rows, write

import quizgen
from quizgen import InputError, limits
from quizgen.grader.scanned import checked
from quizgen.store.scans import Crop


def statuses(folder):
    return [(row["file"], row["page"], row["student"], row["status"]) for row in read_rows(folder / "grades/pages.csv")]


def test_handwritten_pages_find_their_students_whichever_way_up():
    folder, random, images, written = an_exam(), np.random.default_rng(3), [], {}
    for who, turns, dpi in (("1002", 2, 150), ("1001", 1, 200), ("1003", 0, 300)):
        sheet, a = Sheet(folder, who), drawn(folder, who)
        texts = {("1a", "1"): 2 * a, ("1b", "1"): 2 * a + 100, ("1c", "1"): a, ("1c", "2"): -a, ("1c", "3"): a / 2}
        for box, number in texts.items():
            sheet.write(sheet.boxes[box], written.setdefault((who, *box), f"{number:g}"))
        images.append(scanned(sheet.image(), random, dpi, turns))
    quizgen.scan(folder, as_pdf("pile.pdf", images))
    assert statuses(folder) == [
        ("pile.pdf", str(at), who, "placed") for at, who in enumerate(("1002", "1001", "1003"), 1)
    ]
    accepted = {box: text for box, (text, status) in readings(folder).items() if status == "accepted" and text}
    assert len(accepted) >= 11 and accepted.items() <= written.items()


def test_only_what_earns_full_marks_is_accepted_and_the_rest_keeps_the_score_provisional():
    folder = an_exam()
    a = drawn(folder, "1002")
    files = (
        filled(folder, "1001"),
        filled(folder, "1002", a=str(3 * a), c=f"{a}; {a}; ", d="C"),
        filled(folder, "1003", a=""),
    )
    quizgen.scan(folder, files)
    ticks = {("1002", "1d", own): "C" * (own == "C") for own in "ABC"}
    assert to_check(folder) == {("1002", "1a", "1"): str(3 * a), ("1002", "1c", "2"): str(a), **ticks}
    graded = results(folder)
    assert [(own.status, own.score) for own in graded.values()] == [("graded", 4), ("review", 1), ("graded", 3)]
    assert [own.verdict for own in graded["1002"].marks.values()] == ["pending", "right", "pending", "pending"]
    # Typing an answer in settles it too, and uses up no attempt.
    write(folder / "rules.yaml", "attempts: 1")
    graded = results(folder, write("mends.csv", f"student,1a,1c,1d\n1002,{3 * a},{a}; {-a}; {a / 2},B"))
    assert (graded["1002"].status, graded["1002"].marks["1a"].mistakes, to_check(folder)) == (
        "graded",
        ("tripled",),
        {},
    )
    # A corrected key sends readings that were accepted back to a person.
    quizgen.correct(folder, write("mended.yaml", SUMS.replace("b + 100", "b + 7")), problem=1, apply=True)
    assert set(to_check(folder)) == {(who, "1b", "1") for who in graded}


def test_a_faint_minus_a_crossing_out_and_ink_outside_never_pass_for_the_right_answer():
    folder = an_exam(*[SUMS] * 3)
    sheet, key = Sheet(folder, "1001"), read_rows(folder / "answers.csv")[0]
    boxes = [(f"{problem}{part}", "1") for problem in "123" for part in "abc"]
    texts = {box: key[box[0]].strip("(").split(",")[0] for box in boxes}
    for box, how in zip(boxes, CROSSINGS):
        sheet.cross_out(sheet.put(sheet.boxes[box], texts[box]), how)
    sheet.put(sheet.boxes[boxes[6]], f"-{texts[boxes[6]]}", strength=0.2)
    sheet.put(sheet.boxes[boxes[7]], f"-{texts[boxes[7]]}", strength=0.06)
    sheet.put(sheet.boxes[boxes[8]], f"-{texts[boxes[8]]}", shift=(-3, 0))  # the minus is outside
    sheet.put(sheet.boxes["3c", "3"], "7", shift=(10, 13))  # below a blank box
    x, y, *_ = sheet.boxes["1c", "2"]
    sheet.stroke((x + 9, y + 5), (x + 9.5, y + 5))  # a dot is ink too
    sheet.tick(sheet.boxes["1d", "B"], "fill")
    sheet.tick(sheet.boxes["2d", "B"], "tick")
    for part in "2d", "3d":  # a dot is passed over only beside a real mark
        x, y, *_ = sheet.boxes[part, "C"]
        sheet.stroke((x + 3, y + 3), (x + 3.1, y + 3), nib=0.3)
    image = sheet.image()
    x, y, width, height = (round(own * MM) for own in sheet.boxes["2c", "2"])
    image[y - 9 : y + height + 9, x - 9 : x + width // 2] = 255  # glare
    Path("page.jpg").write_bytes(jpeg(image))
    quizgen.scan(folder, "page.jpg")
    expected = {*boxes, ("3c", "3"), ("1c", "2"), ("2c", "2"), *product(("1d", "3d"), "ABC")}
    assert {box[1:] for box in to_check(folder)} == expected
    assert readings(folder)["1001", "2d", "B"] == ("B", "accepted")


def test_a_right_number_that_is_not_the_keys_own_digits_must_be_certain():
    third = """
        title: Third
        draw: {a: 'choice(10, 10)'}
        steps: {b: a / 3}
        parts: [{answer: b, ask: 'Divide {{ a }} by 3.'}]
    """
    issued = quizgen.open_set(an_exam(third, roster=None, students=1)).issued

    def stands(text, is_certain):
        crop = Crop("", "1a", 1, "number", text, "", "", is_certain)
        return not checked(issued, issued.manifest.students[0].sheets[0].items, [crop])["1a"][0].doubt

    texts = "3.33", "3.3333", "10/3", "3.337", "3.3", "3"
    assert [text for text in texts if stands(text, False)] == ["3.33", "3.3333", "10/3"]
    assert [text for text in texts if stands(text, True)] == ["3.33", "3.3333", "10/3", "3.337"]


def test_a_reading_that_a_wrong_answer_may_follow_from_must_be_certain():
    folder = an_exam(SUMS, SUMS, formats="md")
    issued, a = quizgen.open_set(folder).issued, drawn(folder, "1001")

    def doubted(later, is_certain=False, by="", parts=("1a", "1b")):
        first = Crop("", parts[0], 1, "number", right(a)[parts[0]], "", "", is_certain)
        crops = first, Crop("", parts[1], 1, "number", str(later), "", by)
        return bool(checked(issued, issued.manifest.students[0].sheets[0].items, crops)[parts[0]][0].doubt)

    carried = 2 * a + 1 + 100  # from a first answer that is one too large
    assert doubted(carried) and doubted(carried, by="a person")
    assert not (doubted(carried, is_certain=True) or doubted(2 * a + 100) or doubted(""))
    assert not (doubted(7, parts=("1b", "1a")) or doubted(7, parts=("1a", "2b")))


def test_the_sides_of_boxes_on_a_stretched_page_are_not_taken_for_ink():
    folder = an_exam()
    sheet = Sheet(folder, "1001").answer({"1b": right(drawn(folder, "1001"))["1b"]})
    for part, inwards in (("1a", -0.8), ("1b", 0.8)):
        x, y, width, height = (round(own * MM) for own in sheet.boxes[part, "1"])
        end = sheet.printed[y - 2 : y + height + 2, x + width - 2 * MM : x + width + 2 * MM]
        end[:] = end[:, (np.arange(4 * MM) + round(inwards * MM)).clip(0, 4 * MM - 1)]
    quizgen.scan(folder, sheet.save("page.jpg"))
    assert to_check(folder) == {}


def test_missing_doubled_foreign_and_unreadable_pages_are_listed_and_a_second_run_changes_nothing():
    folder, other = an_exam(), quizgen.generate("problem0.yaml", "other", roster="roster.csv", formats="exam").folder
    blotted, stapled = Sheet(folder, "1002").image(), Sheet(folder, "1003").answer(right(drawn(folder, "1003"))).image()
    blotted[10 * MM : 30 * MM, 165 * MM : 180 * MM] = 0
    stapled[: 22 * MM, : 22 * MM] = 90
    ada, twice = Sheet(folder, "1001").answer(right(drawn(folder, "1001"))).image(), Sheet(folder, "1003").image()
    images = (
        ada,
        Sheet(other, "1002").image(),
        blotted,
        ada[::-1, ::-1],
        ada * 0 + 240,
        stapled,
        twice,
        np.hstack([ada, twice]),
    )
    pile = as_pdf(
        "pile.pdf", [jpeg(cv2.resize(own, None, fx=0.55, fy=0.55, interpolation=cv2.INTER_AREA)) for own in images]
    )
    quizgen.scan(folder, pile)
    found = [
        "1001 placed",
        "foreign",
        "unreadable",
        "1001 doubled",
        "blank",
        "1003 placed",
        "1003 doubled",
        "unreadable",
    ]
    assert [" ".join(own).split() for own in statuses(folder)] == [
        *(f"pile.pdf {at} {own}".split() for at, own in enumerate(found, 1)),
        ["1002", "missing"],
    ]
    graded = results(folder)
    assert [own.status for own in graded.values()] == ["graded", "missing", "review"]
    assert "page 6 and pile.pdf, page 7" in graded["1003"].reviews[0].reason
    before = {path: path.read_bytes() for path in folder.rglob("*.*") if path.is_file()}
    assert quizgen.scan(folder, shutil.copy(pile, "renamed.pdf")).read == 0
    assert before == {path: path.read_bytes() for path in before}


def test_an_interrupted_run_resumes_and_a_missing_page_is_never_taken_for_blank():
    folder = an_exam(SUMS, EVERY_KIND, EVERY_KIND)
    files = filled(folder, "1001"), Sheet(folder, "1001", 2).save("back.jpg")

    def interrupted(items, _):
        yield items[0]
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        quizgen.scan(folder, files, progress=interrupted)
    ada = results(folder)["1001"]
    assert (ada.marks["3f"].verdict, ada.status) == ("pending", "review") and "page 2" in ada.reviews[0].reason
    again = quizgen.scan(folder, files)
    ada = results(folder)["1001"]
    assert (again.read, again.known, ada.marks["3f"].verdict, ada.status, ada.score) == (1, 1, "blank", "graded", 4)


def test_images_as_copiers_and_phones_save_them():
    folder = an_exam()
    pages = [Image.open(filled(folder, who)) for who in ("1001", "1002", "1003")]
    Path("pile").mkdir()
    black_and_white = [own.point(lambda grey: 255 * (grey > 150)).convert("1") for own in pages[:2]]
    black_and_white[0].save("pile/two.TIF", save_all=True, append_images=black_and_white[1:], compression="group4")
    tinted = Image.merge(
        "RGBA", [pages[2], pages[2], pages[2].point(lambda grey: grey * 0.7), pages[2].point(lambda _: 255)]
    )
    tinted.rotate(30, expand=True, resample=Image.Resampling.BICUBIC).save("pile/phone.png", compress_level=1)
    Path("pile/cut.jpg").write_bytes(Path("1001.jpg").read_bytes()[:3000])
    Path("pile/phone.heic").write_bytes(b"\0\0\0\x18ftypheic")
    result = quizgen.scan(folder, "pile")
    assert (result.counts, result.without_greys) == ({"placed": 3, "unreadable": 2, "accepted": 24}, 2)


def test_sheets_that_come_back_unused_are_named_and_a_term_needs_no_grading_first():
    folder = an_exam()
    assert quizgen.scan(folder, [filled(folder, "1001"), Sheet(folder, "1002").save("unused.jpg")]).unused == ["1002"]
    assert quizgen.term([folder], "term.csv").percents == {"1001": 100, "1002": 0, "1003": 0}


def test_a_bad_or_huge_file_is_refused_before_any_page_is_read(monkeypatch):
    folder = an_exam()
    Image.new("1", (9000, 8000)).save("huge.png")
    Path("cut.pdf").write_bytes(b"%PDF-1.7\n1 0 obj")
    causes = {
        "huge.png": "9,000 by 8,000",
        "cut.pdf": "damaged",
        "roster.csv": "is not a PDF",
        "no.pdf": "No such file",
    }
    for name, cause in causes.items():
        with pytest.raises(InputError, match=f"{name}.*{cause}"):
            quizgen.scan(folder, [folder / "exam/answer-sheets.pdf", name])
    assert not (folder / "grades").exists()
    monkeypatch.setattr(limits, "SCAN_PIXELS", 10_000)
    Image.new("L", (200, 200)).save(content := io.BytesIO(), "JPEG")
    assert "over the limit" in quizgen.scan(folder, as_pdf("big.pdf", [content.getvalue()])).pages[0].detail


def test_only_scanning_imports_its_libraries():
    folder = an_exam()
    quizgen.scan(folder, filled(folder, "1001"))
    program = (
        "import sys; extra = 'cv2 onnxruntime pi_heif PIL pypdfium2 rapidocr zxingcpp';"
        "sys.modules.update(dict.fromkeys(extra.split()));"
        "from quizgen.cli import main; main()"
    )
    for command, status in (["--help"], 0), (["grade", folder], 0), (["scan", folder, "1001.jpg"], 1):
        done = subprocess.run([sys.executable, "-c", program, *command], capture_output=True, text=True)
        assert bool(done.returncode) == status and ("needs the scan extra" in done.stderr) == status
