"""The console: progress, the queue, and changes that `grade` then follows."""

import csv
import io
import re

import pytest
from serving import DUE, ESSAY, Staff, Student, a_set, answers, link_of, running, scores, students
from support import read_rows, snapshot, write, write_rows

import quizgen

pytestmark = pytest.mark.usefixtures("clock")


def test_progress_by_section_and_a_screen_without_names():
    folder = a_set()
    write(folder / "overrides.csv", "student,part,points\ns1,1c,1\n")
    with running(folder) as server:
        (ada, bo, _), staff = students(folder), Staff(server.console)
        bo.open()
        assert "2 not opened 1 opened 0 saved 0 handed in" in staff.page().text
        bo.save(bo.open(), {"1a": "1"})
        ada.hand_in("---", **{"1a": 3 * ada.open().number})
        staff.do("/student/override", student="s1", part="1c", points="0")
        assert "North 0 0 1 1 South 1 0 0 0" in staff.page().text
        found = staff.page(stage="saved").text.partition("Students")[2]
        assert "Bo Brandt" in found and "Cy Costa" not in found
        screen = staff.page("/screen")
        assert "1 of 1, in 1a" in screen.text
        assert not re.search(r"Ada|Brandt|\bs[123]\b|example\.edu", screen.html)


def test_an_unreadable_answer_is_read_by_a_person_and_then_carried():
    folder = a_set()
    with running(folder) as server:
        (ada, bo, _), staff = students(folder), Staff(server.console)
        a = ada.open().number
        ada.hand_in("?-r", **{"1b": 3 * a + 1000})
        bo.hand_in("rr?")
        assert scores(folder)["s1"] == (1, "review")
        item = staff.do("/queue/next")
        assert "1a of Ada Abara" in item.text
        assert "cannot be read either" in staff.submit(item, "/queue/item", reading="1 or 2").text
        item = staff.submit(item, "/queue/item", reading=3 * a)
        refused = staff.submit(item, "/queue/item", points="2", note="Nearly")
        assert refused.status == 422 and refused.form("/queue/item")[1]["note"] == ["Nearly"]
        assert "Nothing more waits" in staff.submit(item, "/queue/item", points="0,5").text
        assert scores(folder) == {"s1": (2, "graded"), "s2": (2.5, "graded"), "s3": (None, "missing")}
        bo.hand_in("rr-")  # the half point was for that answer alone
        assert scores(folder)["s2"] == (2, "graded")


def test_two_assistants_never_hold_the_same_written_answer(clock):
    folder = a_set(template=ESSAY)
    with running(folder) as server:
        staff = Staff(server.console)
        tam, uli = staff.invite("Tam"), staff.invite("Uli")
        for student in students(folder)[:2]:
            student.post(student.link, {"1a": 2 * student.open().number, "1b": "Because\r\nit is."})
        first, second = tam.do("/queue/next"), uli.do("/queue/next")
        assert "Ada Abara" in first.text and "Bo Brandt" in second.text
        assert "in other hands" in staff.do("/queue/next").text
        assert "Tam has that item" in uli.get(str(first.response.url)).text
        assert "nothing is ticked" in tam.submit(first, "/queue/item").text.lower()
        clock.advance(minutes=11)
        taken = uli.do("/queue/next")
        assert "Uli has that item" in tam.submit(first, "/queue/item", met=["0", "1"]).text
        uli.submit(uli.submit(taken, "/queue/item", met="0", note="No example."), "/queue/item", none="1")
        assert "settled already" in tam.submit(first, "/queue/item", met=["0", "1"]).text
        assert scores(folder) == {"s1": (3, "graded"), "s2": (1, "graded"), "s3": (None, "missing")}
        row = read_rows(folder / "grades/to-mark/1b.csv")[0]
        assert "No example." in row.values()
        again = staff.page("/queue/item", student="s1", item="again-1-1b")
        assert again.form("/queue/item")[1]["met"] == ["0"]
        assert "4 of 4" in staff.submit(again, "/queue/item", met=["0", "1"]).text
        assert "Uli Ada Abara 1b Rubric items met: 1 No example." in staff.page("/changes").text


def test_the_same_words_about_new_numbers_wait_to_be_marked_again():
    folder = a_set("release: {marks: at-once}\nattempts: 3\ncounts: best\n", ESSAY)
    with running(folder) as server:
        ada, staff = students(folder)[0], Staff(server.console)
        first = ada.open()
        ada.submit(first, ada.link[-20:], {"1a": "7", "1b": "Because it is."})
        staff.submit(staff.do("/queue/next"), "/queue/item", met=["0", "1"])
        second = ada.open()
        assert second.number != first.number
        ada.submit(second, ada.link[-20:], {"1a": 2 * second.number, "1b": "Because it is."})
        assert f"Your number is {second.number}" in staff.do("/queue/next").text
        assert scores(folder)["s1"] == (3, "review")
    marked, waiting = read_rows(path := folder / "grades/to-mark/1b.csv")
    assert list(marked.values())[2:4] == ["x", "x"] and list(waiting.values())[2:4] == ["", ""]
    write_rows(path, [marked, marked.values(), [own or "x" for own in waiting.values()]])
    assert scores(folder)["s1"] == (4, "graded")


def test_a_query_is_answered_and_the_student_sees_the_reply():
    folder = a_set("release: {marks: at-once}\nattempts: 1\n")
    with running(folder) as server:
        (ada, bo, _), staff = students(folder), Staff(server.console)
        marks = ada.hand_in("rrw")
        for _ in range(2):
            assert "no reply yet" in ada.submit(marks, "/query", part="1c", words="My method was right.").text
        assert "Take the next of 1" in staff.page("/queue").text
        item = staff.do("/queue/next")
        assert "My method was right." in item.text
        assert staff.submit(item, "/queue/item", points="0.5").status == 422
        staff.submit(item, "/queue/item", points="0.5", note="Half, for the method.")
        assert "2.5 of 3" in ada.open().text and "UTC: Half, for the method." in ada.open().text
        assert "method" not in bo.hand_in().text
    assert scores(folder)["s1"] == (2.5, "graded")


def test_the_later_of_console_and_file_holds_and_no_file_is_rewritten():
    folder = a_set(DUE)
    write(folder / "overrides.csv", "student,part,points\ns1,total,1\n")
    write(folder / "extensions.csv", "student,due\ns2,2027-02-09 10:00\n")
    own = {name: content for name, content in snapshot(folder).items() if re.match("rules|overrides|extensions", name)}
    with running(folder) as server:
        (ada, bo, _), staff = students(folder), Staff(server.console)
        ada.hand_in("rww"), bo.hand_in("rww")
        tam = staff.invite("Tam")
        tam.do("/student/override", student="s1", part="total", points="2", note="Paper copy")
        tam.do("/student/extension", student="s2", due="2027-02-10 10:00")
        staff.do("/release/override", part="1c", points="full")
        assert "due at 2027-02-10 10:00" in bo.open().text
        assert "10:00 UTC on 2027-02-10" in quizgen.send(folder, "links").letters[1].body
        assert staff.page().text.count("the change that Tam made in the console is newer") == 2
        assert "disagree on total for s1" in " ".join(quizgen.grade(folder).notes)
        assert scores(folder) == {"s1": (2, "graded"), "s2": (2, "graded"), "s3": (None, "missing")}
        assert own.items() <= snapshot(folder).items()
        write(folder / "overrides.csv", "student,part,points\ns1,total,1.5\n")
        assert "the file's row is newer" in staff.page().text and scores(folder)["s1"][0] == 1.5
        tam.do("/student/override", student="s1", part="total", points="")
        assert "disagree on total" not in staff.page().text
        ada.hand_in("rrr")  # better than the total, which was set without it in view
        assert scores(folder)["s1"] == (1.5, "review") and "since this override" in staff.page("/queue").text
        changes = staff.do("/downloads", file="changes.csv").html
        assert "2027-02-08 12:00:00 UTC,Tam,s1,total,Override: 2,Paper copy" in changes


@pytest.mark.parametrize("path, fields, cause", [
    ("override", {"part": "9z", "points": "1"}, "no part '9z'"),
    ("override", {"part": "1a", "points": "7"}, "worth 1"),
    ("extension", {"due": "02/03/2027"}, "day or the month"),
    ("extension", {"due": "2027-01-01"}, "ends before"),
])  # fmt: skip
def test_a_bad_change_is_refused_with_its_cause(path, fields, cause):
    with running(a_set(DUE)) as server:
        staff = Staff(server.console)
        refused = staff.do(f"/student/{path}", student="s1", **fields)
        assert refused.status == 422 and cause in refused.text
        assert "Nothing has been changed" in staff.page("/changes").text


def test_reissue_revocation_and_downloads():
    folder = a_set()
    with running(folder) as server:
        (ada, *_), staff = students(folder), Staff(server.console)
        old, page = ada.open().number, staff.page("/student", student="s1")
        for _ in range(2):
            assert "Replace issue 2" in staff.submit(page, "/student/reissue", sure="1").text
        sheet = ada.open()
        assert sheet.number != old
        ada.save(sheet, answers(sheet.number))
        new = staff.do("/student/link", student="s1").secret
        assert ada.open().status == 404 and link_of(folder, "s1") == new
        ada = Student(new)
        ada.submit(ada.open(), new[-20:])
        book = csv.DictReader(io.StringIO(staff.do("/downloads", file="gradebook.csv").html.lstrip("\ufeff")))
        assert [row["score"] for row in book] == ["3", "", ""]
        assert staff.do("/downloads", file="../manifest.json").status == 404


def test_a_sign_in_reaches_only_its_sets_until_it_is_revoked():
    first, second = a_set(), a_set(title="Second")
    with running(first, second) as server:
        one, two = Staff(server.console, first), Staff(server.console, second)
        tam = Staff(link := one.do("/staff/add", name="Tam", role="assistant").secret)
        assert tam.home == one.home and tam.get(two.home).status == 404
        two.submit(two.page("/staff"), "/staff/bring")
        assert tam.get(two.home).status == 200
        one.submit(one.page("/staff"), "/staff/revoke")
        assert [tam.get(url).status for url in (one.home, two.home, link)] == [403] * 3
        renewed = one.do("/staff/renew").secret
        assert (two.page().status, one.page().status) == (403, 200)
        assert server.console_file.read_text().strip() == renewed
