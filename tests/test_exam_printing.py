"""Exams and versions: what is printed, and how typed answers to them are marked."""

import re
from pathlib import Path
from random import Random

import pypdfium2
import pytest
import zxingcpp
from exams import EVERY_KIND, ROSTER, SUMS, an_exam, drawn, results, right
from handwriting import boxes_of
from support import issue, read_rows, write

import quizgen
from quizgen import InputError


def texts(path):
    return [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path)]


def table(rows, header="student,version,1a,1b,1c,1d"):
    lines = (",".join([*start, *answers.values()]) for *start, answers in rows)
    return write("typed.csv", "\n".join([header, *lines]))


def test_exam_review_takes_three_pages_a_student_and_a_few_lines_of_key():
    quizgen.generate("exam-review", "set", roster=write("roster.csv", ROSTER), formats="exam", seed=1)
    booklets, sheets, key = (texts(f"set/exam/{own}.pdf") for own in ("booklets", "answer-sheets", "marking-key"))
    assert (len(booklets), len(sheets), len(key)) == (6, 3, 1)
    assert len(key[0].splitlines()) <= 1 + 3 * 6
    seated = ["Cy Costa", "Bo Brandt", "Ada Abara"]  # A2, A10, B2
    assert all(name in sheet and name in booklet for name, sheet, booklet in zip(seated, sheets, booklets[::2]))
    assert [row["name"] for row in read_rows("set/exam/seating.csv")] == seated
    assert re.search("(?s)" + ".*".join(seated), texts("set/exam/seating.pdf")[0])
    assert not Path("set/worksheets").exists()


@pytest.mark.parametrize("paper", ["a4", "letter"])
def test_every_kind_of_part_has_boxes_where_the_list_says(paper):
    folder = an_exam(SUMS, EVERY_KIND, EVERY_KIND, paper=paper)
    assert list(read_rows(folder / "exam/boxes.csv")[0]) == "page student part component x y width height".split()  # noqa: SIM905
    pages, document = boxes_of(folder), pypdfium2.PdfDocument(folder / "exam/answer-sheets.pdf")
    assert [student for student, _ in pages.values()] == ["1003", "1003", "1002", "1002", "1001", "1001"]
    names = {
        part: [name for own, name in pages[1][1] | pages[2][1] if own == part] for part in ("2b", "2c", "2e", "2f")
    }
    assert names == {"2b": ["1", "2", "3", "4"], "2c": ["1", "2", "3", "none"], "2e": ["A", "B", "C"], "2f": ["1"]}
    for number in (1, 2):
        image = document[number - 1].render(10 * 25.4 / 72, grayscale=True).to_numpy().squeeze()
        for box in pages[number][1].values():
            x, y, width, height = (round(10 * own) for own in box)
            assert image[y + 4 : y + height - 4, x + 4 : x + width - 4].min() == 255
            assert max(image[y, x : x + width].max(), image[y : y + height, x + width - 1].max()) < 128


def test_a_code_holds_neither_a_key_nor_the_token_that_hands_work_in():
    first, second = an_exam(), quizgen.generate(write("p.yaml", SUMS), "other", students=1, formats="exam").folder
    codes = [
        zxingcpp.read_barcodes(page.render(2).to_pil())[0].text
        for folder in (first, second)
        for page in pypdfium2.PdfDocument(folder / "exam/answer-sheets.pdf")
    ]
    assert len(set(codes)) == 4 and all(re.fullmatch(r"QG1:\w{10}:\w{12}:\w{8}:1", own) for own in codes)
    tokens = [own.sheets[0].token[:8].upper() for own in quizgen.open_set(first).issued.manifest.students]
    assert not any(token in code for token in tokens for code in codes)


def test_versions_go_along_the_seats_and_typed_answers_follow_their_column():
    folder = an_exam(versions=2)
    assert [(row["student"], row["version"]) for row in read_rows(folder / "exam/seating.csv")] == [
        ("1003", "A"),
        ("1002", "B"),
        ("1001", "A"),
    ]
    a, b = (drawn(folder, f"version {own}") for own in "AB")
    assert a != b and list(read_rows(folder / "responses.csv")[0])[:3] == ["student", "version", "1a"]
    graded = results(folder, table([("1003", "b", right(b)), ("1002", "", right(b)), ("1001", "A", right(b))]))
    assert [(graded[own].percent, graded[own].status) for own in ("1003", "1002")] == [(100, "graded")] * 2
    assert "4 fit version B" in graded["1001"].reviews[0].reason
    page = next(Path(folder, "grades/feedback").glob("1003-*")).read_text(encoding="utf-8")
    assert f"Your number is {b}" in re.sub("<.*?>", "", page)
    graded = results(folder, table([("1003", "b", right(b)), ("1002", "C", right(b)), ("1001", "Version B", right(b))]))
    assert (graded["1001"].percent, graded["1001"].status) == (100, "graded")
    assert "no version 'C'" in read_rows(folder / "grades/review.csv")[0]["reason"]


def test_versions_need_no_class():
    folder = issue(SUMS, versions=2, students=None)
    assert [student for student, _ in boxes_of(folder).values()] == ["version A", "version B"]
    a, b = (drawn(folder, f"version {own}") for own in "AB")
    graded = results(folder, table([("x7", "B", right(b)), ("y8", "B", right(b)), ("z9", "", right(a))]))
    assert {who: own.percent for who, own in graded.items()} == {"x7": 100, "y8": 100}
    assert "z9" in read_rows(folder / "grades/review.csv")[0]["student"]
    assert quizgen.term([folder], out="term.csv").percents == {"x7": 100, "y8": 100}


def test_an_unnamed_sheet_is_never_marked_on_a_guess_at_its_version():
    folder = an_exam(versions=2, unnamed=True)
    assert not any("Ada" in page for page in texts(folder / "exam/answer-sheets.pdf"))
    graded = results(folder, table([("1001", "", right(drawn(folder, "1001")))]))
    assert graded["1001"].score is None and "which version" in graded["1001"].reviews[0].reason
    with pytest.raises(InputError, match="--unnamed"):
        quizgen.generate("quiz", "other", students=3, unnamed=True)


def test_adding_reissuing_and_correcting_keep_the_versions_and_the_seats():
    folder = an_exam(versions=2, roster=write("plain.csv", "student,name\n1,Zed\n2,Yan\n3,Xi\n"), order_by="name")
    quizgen.add_students(folder, roster=write("late.csv", "student,name\n4,Al\n"))
    quizgen.reissue(folder, "3")
    seats = [tuple(row.values()) for row in read_rows(folder / "exam/seating.csv")]
    assert seats == [("1", "3", "Xi", ""), ("2", "2", "Yan", "B"), ("3", "1", "Zed", "A"), ("4", "4", "Al", "B")]
    a, b, own = (drawn(folder, who) for who in ("version A", "version B", "3"))
    assert own not in (a, b) and f"Your number is {own}" in texts(folder / "exam/booklets.pdf")[0]
    rows = [("1", "B", right(b) | {"1b": str(2 * b + 7)}), ("3", "", right(own) | {"1b": str(2 * own + 7)})]
    assert results(folder, table(rows))["1"].marks["1b"].verdict == "wrong"
    quizgen.correct(folder, write("mended.yaml", SUMS.replace("b + 100", "b + 7")), problem=1, apply=True)
    assert {who: one.percent for who, one in results(folder).items() if one.marks} == {"1": 100, "3": 100}
    assert f"1b {2 * b + 7}" in re.sub(r"1b\s*", "1b ", texts(folder / "exam/marking-key.pdf")[0])
    assert quizgen.follow_up(folder, "again").formats == ["html"]
    with pytest.raises(InputError, match="no worksheets to mail"):
        quizgen.send(folder, "worksheets")


def test_lookalikes_and_the_report_speak_of_versions():
    folder = an_exam(*[SUMS] * 6, roster=None, versions=3, students=60, formats="md")
    random, keys, rows = Random(1), read_rows(folder / "answers.csv"), []
    for at, key in enumerate(keys):
        row = dict(keys[1] if at == 0 else key, student=key["student"], version=key["version"])
        for part in [own for own in row if own[0].isdigit() and own[-1] in "ab"] if at else ():
            if random.random() < 0.2 or (part == "2a" and key["version"] == "C"):
                row[part] = str(int(row[part]) + random.randint(1, 9))
        rows.append(",".join(f'"{own}"' for own in row.values()))
    graded = quizgen.grade(folder, write("typed.csv", "\n".join([",".join(keys[0]), *rows])))
    assert [own[:2] for own in graded.lookalikes] == [("s001", "version B")]
    assert [own.partition(":")[0] for own in graded.report.harder_settings] == ["Problem 2 was harder with version = C"]
    assert "fit the sheet of version B" in (folder / "grades/report.html").read_text(encoding="utf-8")
