"""Rosters from learning platforms, and the grade files that go back to them."""

import csv
import zipfile

import pytest
from support import UPDATE, UPDATE_KEY, answer_file, issue, manifest, read_rows, write, write_rows

import quizgen

CANVAS = [
    ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Quiz 1 (55)", "Current Score"],
    ["", "", "", "", "", "Manual Posting", ""],
    ["    Points Possible", "", "", "", "", "10,00", "(read only)"],
    ["One, Sample", "901", "0012", "one", "A", "EX", "N/A"],
    ["Two, Sample", "902", "0013", "two", "A", "", ""],
    ["Student, Test", "999", "", "9f8e7d", "A", "", ""],
]
MOODLE = [
    [
        "First name",
        "Last name",
        "ID number",
        "Institution",
        "Department",
        "Email address",
        "Quiz: A (Real)",
        "Last downloaded from this course",
    ],
    ["Sample", "One", "0012", "", "", "one@example.edu", "-", "1"],
    ["Sample", "Two", "", "", "", "two@example.edu", "-", "1"],
]
BLACKBOARD = [
    [
        "Last Name",
        "First Name",
        "Username",
        "Student ID",
        "Last Access",
        "Availability",
        "A [Total Pts: 10 Score] |123",
    ],
    ["One", "Sample", "one", "0012", "", "Yes", ""],
    ["Two", "Sample", "two", "0013", "", "Yes", ""],
    ["Teacher_PreviewUser", "The", "teacher_previewuser", "", "", "Yes", ""],
]
BRIGHTSPACE = [
    [
        "OrgDefinedId",
        "Username",
        "Last Name",
        "First Name",
        "Email",
        "A Points Grade <Numeric MaxPoints:10>",
        "End-of-Line Indicator",
    ],
    ["#0012", "#one", "One", "Sample", "one@example.edu", "", "#"],
    ["#0013", "#two", "Two", "Sample", "two@example.edu", "", "#"],
]
# The export, how it is saved, the ids, the name that a bulk download gives the first student's file, and the upload.
CASES = {
    "canvas": (
        CANVAS,
        {"encoding": "utf-8-sig", "delimiter": ";"},
        ["0012", "0013"],
        "onesample_LATE_901_77123_answers.json",
        [
            ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Final-Score test"],
            ["    Points Possible", "", "", "", "", "8"],
            ["One, Sample", "901", "0012", "one", "A", "8"],
        ],
    ),
    "moodle": (
        MOODLE,
        {},
        ["0012", "two@example.edu"],
        "Sample One_4711_assignsubmission_file/answers.json",
        [["Email address", "Final Score test"], ["one@example.edu", "8"]],
    ),
    "blackboard": (
        BLACKBOARD,
        {"encoding": "utf-16", "delimiter": "\t", "quoting": csv.QUOTE_ALL},
        ["one", "two"],
        "Homework 1_one_attempt_2027-01-02-10-00-00_answers.json",
        [
            ["Last Name", "First Name", "Username", "Student ID", "Final Score test"],
            ["One", "Sample", "one", "0012", "8"],
        ],
    ),
    "brightspace": (
        BRIGHTSPACE,
        {},
        ["0012", "0013"],
        "12345-678 - Sample One - Jan 2, 2027 1000 AM - answers.json",
        [
            ["OrgDefinedId", "Username", "Final Score test Points Grade", "End-of-Line Indicator"],
            ["#0012", "#one", "8", "#"],
        ],
    ),
}


def cells(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def download(name, text):
    with zipfile.ZipFile("bulk.zip", "w") as archive:
        archive.writestr(name, text)
        archive.writestr("index.html", "<p>A list of the files</p>")
        archive.writestr(
            "Homework 1_one_attempt_2027-01-02-10-00-00.txt", "Name: Sample One (one)\nAssignment: Homework 1\n"
        )
    return "bulk.zip"


@pytest.mark.parametrize("platform", CASES)
def test_from_the_platforms_roster_to_its_upload(platform):
    rows, saved, ids, name, upload = CASES[platform]
    folder = issue(UPDATE, roster=write_rows("export.xls", rows, **saved), title="Final Score test")
    assert [student["id"] for student in manifest(folder)["students"]] == ids
    for text in (
        answer_file(folder, 0, UPDATE_KEY),
        "".join(f"1{letter}: {key}\n" for letter, key in zip("abcd", UPDATE_KEY)),
    ):
        result = quizgen.grade(folder, download(name, text), replace=True)
        assert (cells(result.upload), result.reviews) == (upload, [])


@pytest.mark.parametrize("platform", CASES)
def test_a_file_uploaded_by_another_student_goes_to_review(platform):
    rows, saved, ids, name, _ = CASES[platform]
    folder = issue(UPDATE, roster=write_rows("export.csv", rows, **saved))
    result = quizgen.grade(folder, download(name, answer_file(folder, 1, UPDATE_KEY)))
    assert sorted(review.student for review in result.reviews) == sorted(ids)
    assert result.report.marked == 0


def test_an_upload_for_a_named_platform_never_puts_our_id_in_canvas_own_column():
    folder = issue(UPDATE, roster=write("r.csv", "student,name,email\n901,Sample One,one@example.edu\n"))
    row = read_rows(quizgen.grade(folder, folder / "answers.csv", platform="Canvas", column="HW (55)").upload)[1]
    assert (row["ID"], row["SIS User ID"], row["HW (55)"]) == ("", "901", "8")
