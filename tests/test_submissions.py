"""Rosters and responses as instructors really have them."""

import datetime
import json
import random
import zipfile
from pathlib import Path

import pytest
import xlsxwriter
from python_calamine import CalamineWorkbook
from support import (
    UPDATE,
    UPDATE_KEY,
    answer_file,
    by_student,
    capped,
    issue,
    manifest,
    read_rows,
    workbook,
    write,
    write_rows,
)

import quizgen
from quizgen import InputError
from quizgen.intake.roster import read_roster

ROSTER = (
    "student,name,email\n007,José Muñoz,jose@example.edu\nAB12,Zoë Müller,zoe@example.edu\nc3,Third,c3@example.edu\n"
)
HEADER = ["student", "1a", "1b", "1c", "1d"]
SLIP = ["2, −3, 2", "8,5", "", ""]  # three points
SCORES = {"007": "8", "AB12": "3", "c3": ""}


@pytest.fixture
def folder():
    return issue(UPDATE, roster=write("roster.csv", ROSTER), formats=["html", "md"])


def scores(folder, *files, **options):
    quizgen.grade(folder, files, feedback=False, **options)
    return {student: row["score"] for student, row in by_student(folder / "grades/gradebook.csv").items()}


def reviews(folder):
    return [(row["student"], row["reason"]) for row in read_rows(folder / "grades/review.csv")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", ",;\t")
def test_any_usual_encoding_and_separator(folder, encoding, separator):
    slip = [cell.replace("−", "–") for cell in SLIP]
    rows = [
        ["Homework 1 answers"],
        [],
        ["Student ID", "1A", "Q1(b)", "1c. Find the new residuals", "Question 1 d"],
        ["7", *UPDATE_KEY],
        [""] * 5,
        ["ZOE@example.edu", *slip],
    ]
    assert scores(folder, write_rows("in.txt", rows, encoding, delimiter=separator)) == SCORES
    assert reviews(folder) == []
    Path("r.csv").write_bytes(ROSTER.replace(",", separator).encode(encoding))
    assert [s["name"] for s in manifest(issue(UPDATE, roster="r.csv", encoding="cp1252"))["students"]] == [
        "José Muñoz",
        "Zoë Müller",
        "Third",
    ]


def test_a_workbook_with_numbers_and_a_date(folder):
    rows = [HEADER, [7, "2, -3, 2", 17 / 6, "1.5, -2.5, 1", 1.58], ["ab12", "2, -3, 2", datetime.date(2027, 6, 17)]]
    assert scores(folder, workbook("in.xlsx", {"A": rows})) == SCORES
    assert [(student, "date" in reason) for student, reason in reviews(folder)] == [("AB12", True)]


def test_the_blank_workbook_has_text_cells(folder):
    assert CalamineWorkbook.from_path(folder / "responses.xlsx").get_sheet_by_index(
        0, load_merged_cells=False
    ).to_python()[:2] == [
        HEADER,
        ["007", "", "", "", ""],
    ]
    with zipfile.ZipFile(folder / "responses.xlsx") as book:
        assert b'numFmtId="49"' in book.read("xl/styles.xml")  # Excel's Text format
        assert b'<col min="1" max="5"' in book.read("xl/worksheets/sheet1.xml")
    assert set(scores(folder, folder / "responses.xlsx").values()) == {""}
    assert {row["status"] for row in read_rows(folder / "grades/gradebook.csv")} == {"missing"}


def test_a_row_for_each_answer(folder):
    rows = [
        [student, label.upper(), text]
        for student, texts in (("007", UPDATE_KEY), ("AB12", SLIP))
        for label, text in zip(HEADER[1:], texts)
    ]
    assert scores(folder, write_rows("in.csv", [["Student", "Part", "Answer"], *rows])) == SCORES


@pytest.mark.parametrize(
    ("early", "late"),
    [
        ("2026/02/05 10:54:08 AM GMT+5:30", "2026/02/05 9:00:00 pm GMT+5:30"),
        ("2026/02/05 10:00:00 AM GMT+8", "2026/02/05 9:00:00 AM GMT+1"),
        ("2/16/2026 7:37:57", "3/1/2026 7:37:57"),
        ("16/11/2026 07:15:06", "01/12/2026 07:15:06"),
        ("07.02.2025 00:13:31", "01.03.2025 00:13:31"),
    ],
)
def test_in_a_google_form_the_latest_submission_counts(folder, early, late):
    header = [
        "Marca temporal",
        "Username",
        "Total score",
        *(f"{label}. Find it\nnow {tail}" for label in HEADER[1:] for tail in ("", "[Score]", "[Feedback]")),
    ]

    def row(time, email, answers):
        return [time, email, "0 / 8", *(cell for answer in answers for cell in (answer, "-- / 0", ""))]

    rows = [
        header,
        row(late, "jose@example.edu", UPDATE_KEY),
        row(early, "jose@example.edu", SLIP),
        row(early, "zoe@example.edu", SLIP),
    ]
    assert (scores(folder, write_rows("in.csv", rows)), reviews(folder)) == (SCORES, [])


@pytest.mark.parametrize("times", [("", ""), ("1/2/2026 7:00", "2/1/2026 7:00")])
def test_repeats_that_cannot_be_ordered_go_to_review(folder, times):
    scores(
        folder, write_rows("in.csv", [["Timestamp", *HEADER], [times[0], "007", *SLIP], [times[1], "007", *UPDATE_KEY]])
    )
    assert "repeated" in dict(reviews(folder))["007"]
    assert by_student(folder / "grades/gradebook.csv")["007"]["status"] == "review"


def test_in_a_microsoft_form_id_counts_responses(folder):
    header = [
        "ID",
        "Start time",
        "Completion time",
        "Email",
        "Name",
        "Student ID",
        "Points - 1a",
        *HEADER[1:],
        "Feedback - 1a",
    ]
    when = ["1/2/27 9:00:00", "1/2/27 9:05:00", "anonymous", ""]
    rows = [header, [7, *when, "AB12", 0, *SLIP, ""], [8, *when, "007", 0, *UPDATE_KEY, ""]]
    assert scores(folder, workbook("in.xlsx", {"A": rows})) == SCORES


def test_odd_rows_go_to_review_and_the_class_is_graded(folder):
    text = 'student,1a,1b\nAB21,1,2\nc3,"2, -3, 2,17/6\n007,(2, -3, 2),17/6\nAB12,2, -3, 2,17/6\n'
    result = quizgen.grade(folder, write("in.csv", text))
    assert [own.score for own in result.results] == [4, None, None]
    found = dict(reviews(folder))
    assert "nearest match is AB12" in found["AB21"]
    assert "line 3" in found["c3"]
    assert "put quotes" in found["AB12"]
    assert "1c, 1d" in result.notes[0]


def test_an_id_and_an_email_of_different_students_are_not_guessed_between(folder):
    rows = [["Email", *HEADER], ["zoe@example.edu", "007", *UPDATE_KEY]]
    assert set(scores(folder, write_rows("in.csv", rows)).values()) == {""}
    assert {student for student, _ in reviews(folder)} == {"007", "AB12"}


def test_lost_zeros_match_only_where_that_leaves_one_student():
    folder = issue(UPDATE, roster=write("r.csv", "student\n007\n07\n08\n"))
    assert scores(folder, write_rows("in.csv", [HEADER, ["7", *UPDATE_KEY], ["8", *UPDATE_KEY]])) == {
        "007": "",
        "07": "",
        "08": "8",
    }


def test_an_id_with_marks_of_thousands_is_its_student():
    folder = issue(UPDATE, roster=write("r.csv", "student\n1004\n20051\n1234567\n"))
    rows = [[who, *UPDATE_KEY] for who in ("1,004", "20.051", "1 234 567")]
    assert scores(folder, write_rows("in.csv", [HEADER, *rows])) == {"1004": "8", "20051": "8", "1234567": "8"}


@pytest.mark.parametrize("zipped", [False, True])
def test_a_folder_or_zip_of_files(folder, zipped):
    sheet = next(folder.glob("worksheets/AB12*.md")).read_text(encoding="utf-8")
    files = {
        "renamed (1).txt": answer_file(folder, 0, [["2", "-3", "2"], *UPDATE_KEY[1:]]),
        "mine.md": sheet.replace("________", "2, -3, 2", 1).replace("________", "\n\n8.5", 1),
        "c3.txt": "1a: 2, -3, 2\n1b) 17/6\n",
        "other-set.json": answer_file(folder, 2, UPDATE_KEY, set="0123456789"),
        "photo.jpg": "not answers",
        "__MACOSX/._x": "",
    }
    with zipfile.ZipFile("in.zip", "w") as archive:
        for name, text in files.items():
            write(f"in/{name}", text)
            archive.writestr(f"../{name}", text)
    assert scores(folder, "in.zip" if zipped else "in") == {**SCORES, "c3": "4"}
    assert [reason.rpartition(": ")[2] for _, reason in reviews(folder)] == [
        "it is for another set",
        "a .jpg file cannot be graded",
    ]


def test_an_answer_file_pasted_into_a_form(folder):
    rows = [
        ["Timestamp", "Paste your answers"],
        ["2027-01-02 10:00", answer_file(folder, 0, UPDATE_KEY)],
        ["2027-01-02 10:00", answer_file(folder, 1, SLIP)],
    ]
    assert scores(folder, write_rows("in.csv", rows)) == SCORES


def test_an_answer_file_edited_to_name_another_student_does_not_replace_their_work(folder):
    write("in/a.json", answer_file(folder, 0, UPDATE_KEY))
    write("in/b.json", answer_file(folder, 1, SLIP, student="007", saved="2030-01-01T00:00:00Z"))
    assert scores(folder, "in")["007"] == "8"
    assert "different students" in reviews(folder)[0][1]


def test_the_set_itself_is_not_taken_for_submissions(folder):
    with pytest.raises(InputError, match="key would be graded"):
        quizgen.grade(folder, folder)


def test_no_students_text_becomes_a_formula(folder):
    scores(
        folder,
        write_rows("in.csv", [HEADER, ["007", "=HYPERLINK(1)", "-3", "@SUM(A1)", "-1+cmd|x"], ["+stranger", "1"]]),
    )
    assert [row["answer"] for row in read_rows(folder / "grades/marks.csv")] == [
        "'=HYPERLINK(1)",
        "-3",
        "'@SUM(A1)",
        "'-1+cmd|x",
    ]
    assert reviews(folder)[0][0] == "'+stranger"
    assert all(path.read_bytes().startswith(b"\xef\xbb\xbf") for path in folder.rglob("*.csv"))


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("student\nann\nbob\nANN\n", 4, "repeated from line 2"),
        ("student,name\n,Ann\n", 2, "no id"),
        ("ann\nbob\n", 1, "header"),
        ("student\n1.23457E+11\n", 2, "rounded"),
        ("student,name\n", None, "no students"),
    ],
)
def test_a_bad_roster(text, line, words):
    with pytest.raises(InputError, match=words) as caught:
        issue(UPDATE, roster=write("roster.csv", text))
    assert (caught.value.file, caught.value.line) == ("roster.csv", line)


@pytest.mark.sweep
def test_mangled_files_give_grades_or_a_clear_error(folder):
    choose, outcomes = random.Random(0), set()
    rows = [HEADER, ["007", *UPDATE_KEY], ["AB12", *SLIP]]
    with zipfile.ZipFile("in.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.json", answer_file(folder, 0, UPDATE_KEY))
    samples = [
        write_rows("in.csv", rows),
        Path(workbook("in.xlsx", {"A": rows})),
        Path("in.zip"),
        write("in.json", answer_file(folder, 0, SLIP)),
    ]
    for _ in range(120):
        sample = choose.choice([*samples, next(folder.glob("worksheets/*.md"))])
        data = bytearray(sample.read_bytes())
        for _ in range(choose.randint(1, 4)):
            at = choose.randrange(len(data))
            data[at : at + choose.randint(0, 2)] = choose.choice(
                [b'"', b",", b"\n", b"\r", b"", choose.randbytes(1), choose.randbytes(2)]
            )
        (mangled := Path(f"mangled{sample.suffix}")).write_bytes(data)
        for read in (lambda: scores(folder, mangled, replace=True), lambda: read_roster(mangled)):
            try:
                read()
                outcomes.add("read")
            except InputError as error:
                outcomes.add("refused" if error.file else f"no file in: {error}")
    assert outcomes == {"read", "refused"}


@pytest.mark.parametrize("name", ["bomb.zip", "bomb.xlsx", "far.xlsx", "rows.csv"])
def test_a_file_past_a_limit_is_refused_under_a_memory_cap(folder, name):
    if name == "rows.csv":
        Path(name).write_text("student,1a\n" + "a,1\n" * 1_000_001)
    elif name == "far.xlsx":
        with xlsxwriter.Workbook(name) as book:
            sheet = book.add_worksheet()
            sheet.write("A1", "student")
            sheet.write("XFD1048576", 1)
    else:
        with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr("xl/workbook.xml", bytes(101_000_000))
    result = capped("grade", folder, name)
    assert (result.returncode, "over" in result.stderr) == (2, True)


@pytest.mark.parametrize("junk", ["\x1b[32m?\x1b[0m", "?\0\0\0"])
def test_control_characters_in_one_answer_do_not_stop_the_class(folder, junk):
    assert scores(folder, write_rows("in.csv", [HEADER[:3], ["007", "2, −3, 2", junk]]))["007"] == "3"


def test_an_answer_file_survives_an_editor_that_sorts_its_keys(folder):
    text = json.dumps(json.loads(answer_file(folder, 0, UPDATE_KEY)), sort_keys=True, indent=2)
    assert scores(folder, write("a.json", text))["007"] == "8"


@pytest.mark.parametrize(
    ("text", "score", "status"),
    [
        ("1b: 17/6, 1d: 1.58", "2", "graded"),
        ("Q1(b) 17/6\n1.d 1.58\n1a:\n2\n-3\n2\n\nThanks", "5", "graded"),
        ("1b - 2.83\n1d = 1.58", "1", "review"),
        ("**Answer 1b:**\nSSE = 17\nJ = 17/6\n\n**Answer 1d:** 9.5/2 = 4.75\n\n4.75/3 = 1.58", "0", "review"),
        ('"quizgen": 1, "student": "007", "answers": {"1b": "17/6"}}', "", "review"),
    ],
)
def test_a_typed_file_is_read_whole_or_goes_to_review(folder, text, score, status):
    write("in/007.txt", text)
    scores(folder, "in")
    row = by_student(folder / "grades/gradebook.csv")["007"]
    assert (row["score"], row["status"]) == (score, status)


def test_a_form_row_without_a_paste_is_not_a_zero(folder):
    pastes = {"007": answer_file(folder, 0, UPDATE_KEY), "AB12": "1a: 2, -3, 2\n1b: 9", "c3": "see my email"}
    rows = [["Timestamp", "Student", "Paste"], *(["2027-01-02 10:00", *pair] for pair in pastes.items())]
    assert scores(folder, write_rows("in.csv", rows)) == SCORES
    assert [student for student, _ in reviews(folder)] == ["c3"]


def test_a_long_blank_or_ruled_line_cannot_hang_the_run(folder):
    write("in/007.txt", "1b: 17/6\n\n" + (" " * 9000 + "x\n" + "_ " * 4500 + "\n") * 20)
    assert "Graded 1 student" in capped("grade", folder, "in").stdout
