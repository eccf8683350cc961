"""A student's side of a served set: saving, handing in, the rules, and release."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from serving import DUE, SUMS, Staff, Student, a_set, answers, eventually, link_of, running, scores, students
from support import by_student, manifest, read_rows, write, write_rows

import quizgen
from quizgen.store.ledger import Ledger

AT_ONCE = "release: {marks: at-once}\n"
pytestmark = pytest.mark.usefixtures("clock")


def test_a_plain_form_hands_in_once_and_grade_agrees():
    folder = a_set()
    with running(folder) as server:
        rows = read_rows(folder / "links.csv")
        assert list(rows[0]) == ["student", "name", "email", "link"]
        assert {row["student"]: row["link"] for row in rows} == server.links[folder]
        ada, bo, _ = students(folder)
        sheet = ada.open()
        with ThreadPoolExecutor(4) as pool:
            receipts = list(pool.map(lambda _: Student(ada.link).hand_in("rrw", sheet), range(4)))
        assert len({re.search(r"receipt is (\S+)\.", own.text)[1] for own in receipts}) == 1
        assert "Attempt 1 was handed in at 2027-02-08 12:00:00 UTC" in receipts[0].text
        assert "Not right" not in receipts[0].text and str(sheet.number**2) not in receipts[0].html
        assert bo.hand_in("---").status == 422
        assert "Attempt 1" in bo.post(bo.link, answers(bo.open().number)).text  # the part labels alone will do
        assert scores(folder) == {"s1": (2, "graded"), "s2": (3, "graded"), "s3": (None, "missing")}
        assert ada.open().forms[0][1]["1c"] == ["-7"]
        assert "Attempt 2" in ada.hand_in("r--").text
    assert scores(folder)["s1"] == (1, "graded")
    row = by_student(folder / "grades/gradebook.csv")["s1"]
    assert (row["clock"], row["attempts"]) == ("server", "2")


def test_every_kind_of_box_comes_back_as_it_was_saved_and_earns_its_marks():
    folder = quizgen.generate("first-homework", "hw", seed=1).folder
    key = {label: text for label, text in read_rows(folder / "answers.csv")[0].items() if label != "student"}
    fields = {label: re.split(r"[,;] ", text.strip("()'")) for label, text in key.items()}
    with running(folder):
        (student,) = students(folder)
        sheet = student.submit(student.open(), student.link[-20:], {"1a": '"><b>&amp;'}, _base="old")
        assert sheet.status == 409 and sheet.forms[0][1]["1a"] == ['"><b>&amp;']
        saved = student.post(f"{student.link}/save", fields)
        assert {label: saved.forms[0][1][label] for label in fields} == fields
        student.submit(saved, student.link[-20:])
    (result,) = quizgen.grade(folder).results
    assert {mark.verdict for mark in result.marks.values()} == {"right"}


def test_an_old_tab_never_overwrites_newer_work():
    folder = a_set()
    with running(folder):
        phone, *_ = students(folder)
        laptop, old = Student(phone.link), phone.open()
        laptop.save(laptop.open(), {"1a": "10"})
        reply = phone.save(old, {"1a": "99", "1b": "5"}).json()
        assert (reply["newer"], reply["answers"]) == (["1a"], {"1a": ["10"], "1b": ["5"]})
        assert phone.save(old, {"1b": "5"}).json()["newer"] == []  # the same save again, as after a lost reply
        refused = phone.hand_in("www", old)
        assert refused.status == 409 and "1a: 10" in refused.text
        assert laptop.open().state["answers"]["1a"] == ["10"]
        assert "Attempt 1" in phone.submit(refused, phone.link[-20:]).text  # now it is a choice


def test_opening_lateness_closing_and_extensions_follow_the_rules(clock):
    folder = a_set(f"{DUE}opens: 2027-02-08 12:30\nlate: [{{hours: 1, credit: 0.5}}]\n")
    write(folder / "extensions.csv", "student,due\ns3,2027-02-08 16:00\n")
    with running(folder) as server:
        ada, bo, cy = students(folder)
        early = ada.open()
        assert "opens at 2027-02-08 12:30" in early.text and "Your number" not in early.html
        assert ada.post(ada.link, {"1a": "1"}).status == 409
        clock.advance(minutes=61)
        sheet = bo.open()
        assert "0.02 h late" in ada.hand_in().text
        clock.advance(hours=1)
        refused = bo.hand_in(page=sheet)
        assert refused.status == 409 and "closed at 2027-02-08 14:00" in refused.text
        assert "late" not in cy.hand_in().text
        assert scores(folder) == {"s1": (1.5, "graded"), "s2": (None, "missing"), "s3": (3, "graded")}
        # What came too late is not lost.
        staff = Staff(server.console)
        staff.do("/student/extension", student="s2", due="2027-02-08 15:00")
        staff.submit(staff.page("/student", student="s2"), "/student/count")
        assert scores(folder)["s2"] == (3, "graded")


@pytest.mark.parametrize("server_is_up", [True, False])
def test_saved_work_counts_when_time_runs_out(clock, server_is_up):
    folder = a_set(f"{DUE}late: []\n")
    with running(folder):
        ada, bo, _ = students(folder)
        ada.save(sheet := ada.open(), answers(sheet.number, "rr-"))
        bo.hand_in("rrr")
        bo.save(bo.open(), {"1a": "1"})  # and thinks better of it
        assert scores(folder)["s1"] == (None, "missing")
        if server_is_up:
            clock.advance(hours=2)
            eventually(lambda: len(Ledger(folder / "grades", manifest(folder)["set"]).entries) == 3)
            assert ada.save(sheet, answers(sheet.number)).json() == {"closed": "closed"}
    clock.advance(hours=2)
    assert scores(folder) == {"s1": (2, "graded"), "s2": (3, "graded"), "s3": (None, "missing")}
    with running(folder):
        assert "Time ran out, so your work" in Student(link_of(folder, "s1")).open().text
    quizgen.grade(folder)
    assert [row["outcome"] for row in read_rows(folder / "grades/submissions.csv")] == [
        "counted",
        "counted",
        "only saved, and no better",
    ]


def test_collected_work_can_be_finished_late_without_a_second_attempt(clock):
    folder = a_set(f"{DUE}attempts: 1\nlate: [{{hours: 2, credit: 0.5}}]\n{AT_ONCE}")
    with running(folder):
        ada, bo, _ = students(folder)
        for student in (ada, bo):
            student.save(sheet := student.open(), answers(sheet.number, "r--"))
        clock.advance(minutes=90)
        receipt = re.search(r'href="([^"]*/receipt/\w+)"', ada.open().html)[1]
        assert "No answer" not in ada.get(ada.link.partition("/s/")[0] + receipt).text  # that would help her finish
        assert "1.5 of 3" in ada.hand_in("rrr").text
        assert "1 of 3" in bo.hand_in("r--").text  # unchanged, so still on time
    assert scores(folder) == {"s1": (1.5, "graded"), "s2": (1, "graded"), "s3": (None, "missing")}


def test_a_time_limit_runs_from_the_students_own_start(clock):
    folder = a_set("minutes: 10\nattempts: 2\ncounts: best\n")
    write(folder / "extensions.csv", "student,minutes\ns2,20\n")
    with running(folder):
        ada, bo, _ = students(folder)
        assert "Your number" not in ada.open().html  # a mail scanner may open a link
        assert ada.post(ada.link, {"1a": "1"}).status == 409
        clock.advance(hours=5)
        first, other = (own.submit(own.open(), "/start") for own in (ada, bo))
        ada.save(first, answers(first.number, "r--"))
        clock.advance(minutes=9)
        assert ada.post(f"{ada.link}/start", {}).state["seconds"] == 60
        clock.advance(minutes=2)
        assert "Your time ran out" in ada.hand_in("rrr", first).text
        assert "Attempt 1" in bo.hand_in("rrr", other).text
        second = ada.submit(ada.open(), "/start")
        assert second.number != first.number and second.state["answers"] == {}
        clock.advance(minutes=11)  # looking is an attempt too
        assert not [action for action, _ in ada.open().forms if action.endswith("/start")]
        assert "Your number" not in ada.post(f"{ada.link}/start", {}).html
    assert scores(folder) == {"s1": (1, "graded"), "s2": (3, "graded"), "s3": (None, "missing")}


def test_marks_at_once_bring_new_numbers_which_a_correction_reaches():
    folder = a_set(f"{AT_ONCE}attempts: 3\ncounts: best\n")
    with running(folder):
        ada, *_ = students(folder)
        first = ada.open()
        a = first.number
        marks = ada.hand_in("--w", first, **{"1a": 3 * a, "1b": 3 * a + 1000})
        assert "1 of 3" in marks.text and "Carried forward" in marks.text and "tripled" in marks.html.lower()
        assert not re.search(rf"{2 * a}|{a * a}", marks.text)
        assert ada.hand_in("rrr", first).status == 409  # the back button
        second = ada.open()
        assert second.number == ada.open().number != a and second.state["answers"] == {}
        assert "2 of 3" in ada.hand_in("rr-", second, **{"1c": second.number**3}).text
        assert "Your score is 2" in ada.hand_in("w--").text
        assert "Try again" not in ada.open().text and "Attempt 2 was handed in" in ada.open().text
        assert scores(folder)["s1"] == scores(folder)["s1"] == (2, "graded")  # the second time from the cache
        quizgen.correct(folder, write("cubed.yaml", SUMS.replace("a * a", "a * a * a")), problem=1, apply=True)
        assert "3 of 3" in ada.open().text
    assert scores(folder)["s1"] == (3, "graded")
    assert by_student(folder / "grades/marks.csv")["s1"]["expected"] == str(second.number**3)


def test_marks_and_solutions_wait_for_their_release():
    folder = a_set()
    with running(folder) as server:
        (ada, bo, _), staff = students(folder), Staff(server.console)
        a, receipt = ada.open().number, str(ada.hand_in("rrw").response.url)
        assert ada.post(f"{receipt}/query", {"part": "1c", "words": "?"}).status == 403
        staff.release("marks")
        assert "2 of 3" in ada.open().text and str(a * a) not in ada.open().text
        assert ada.post(ada.link, answers(a)).status == 409
        staff.release("solutions")
        assert str(a * a) in ada.get(receipt).text
        assert str(bo.open().number ** 2) not in bo.open().html  # he has yet to hand in
        for what in ("marks", "solutions"):
            staff.release(what, "withheld")
        assert "2 of 3" not in ada.get(receipt).text
        assert ada.open().number != a  # she has seen that key


def test_a_release_by_hand_ends_timed_attempts_too():
    folder = a_set("minutes: 10\n")
    with running(folder) as server:
        ada, *_ = students(folder)
        ada.hand_in("rrw", ada.submit(ada.open(), "/start"))
        waiting = ada.open()
        Staff(server.console).release()
        assert "2 of 3" in ada.submit(waiting, "/start").text


def test_an_instructors_layouts_are_used_and_reach_no_key():
    policy = """<meta http-equiv="Content-Security-Policy" content="default-src 'none'">"""
    write("own/page.html", policy + "Our crest {{ candidate is defined }} {% block main %}{% endblock %}")
    folder = a_set(AT_ONCE, layouts="own")
    with running(folder):
        ada, *_ = students(folder)
        assert "Our crest False" in ada.open().text and "default-src" not in ada.open().html
        assert "3 of 3" in ada.hand_in().text


def test_after_due_waits_for_the_last_extension_and_for_a_file_that_cannot_be_read(clock):
    folder = a_set(f"{DUE}release: {{marks: after-due, solutions: after-due}}\n")
    with running(folder) as server:
        (ada, *_), staff = students(folder), Staff(server.console)
        a = ada.open().number
        ada.hand_in("rrw")
        staff.do("/student/extension", student="s2", due="2027-02-08 15:00")
        clock.advance(hours=2)
        assert "once they are released" in ada.open().text
        write(folder / "extensions.csv", "student,due\ns3,tomorrow\n")
        clock.advance(hours=2)
        assert "once they are released" in ada.open().text
        assert "extensions.csv, line 2" in staff.page().text
        write(folder / "extensions.csv", "student,due\n")
        assert "2 of 3" in ada.open().text and str(a * a) in ada.open().text
        staff.do("/student/extension", student="s1", due="2027-02-09 15:00")
        assert ada.open().number != a


def test_solutions_that_grade_withholds_are_not_served():
    folder = a_set("release: {marks: at-once, solutions: at-once}\n")
    with running(folder):
        ada, *_ = students(folder)
        quizgen.grade(folder, solutions=False)
        assert str(ada.open().number ** 2) not in ada.hand_in("rrw").text


def test_rules_hold_while_an_editor_saves_them():
    folder = a_set("timezone: UTC\nopens: 2027-03-01\n")
    with running(folder):
        write(folder / "rules.yaml", "")
        assert "This opens at" in students(folder)[0].open().text


def test_commands_work_beside_the_server():
    folder = a_set("attempts: 1\n")
    with running(folder):
        ada, bo, _ = students(folder)
        sheet = ada.open()
        assert ada.hand_in("rrr", sheet).text == ada.hand_in("rrr", sheet).text  # a double click on her only attempt
        old = bo.open()
        quizgen.reissue(folder, "s2")
        quizgen.add_students(folder, "s4")
        assert "has been handed in or replaced" in bo.hand_in("rrr", old).text
        bo.hand_in("rrw")
        Student(link_of(folder, "s4")).hand_in("r--")
        cy = Student(link_of(folder, "s3"))
        typed = write_rows("paper.csv", [["student", "1a", "1b", "1c"], ["s3", *answers(cy.open().number).values()]])
        quizgen.grade(folder, typed, replace=True)  # which leaves served work standing
        assert "Attempt 1 was handed in" in cy.open().text and "Your number" not in cy.open().html
        percents = quizgen.term(folder, "term.csv").percents
        assert {who: round(own) for who, own in percents.items()} == {"s1": 100, "s2": 67, "s3": 100, "s4": 33}
        assert [own.link for own in quizgen.send(folder, "links").letters] == [ada.link, bo.link, cy.link]
        assert "This set has been served" in " ".join(quizgen.grade(folder, typed, "elsewhere").notes)


def test_links_outlast_a_restart_and_an_edited_list_is_kept():
    folder = a_set()
    with running(folder) as server:
        tokens = [row["link"].partition("/s/")[2] for row in read_rows(folder / "links.csv")]
        with pytest.raises(quizgen.InputError, match="already being served"), running(folder):
            pass
    write(folder / "links.csv", "student,link\ns1,https://example.edu/mine\n")
    with running(folder, url="https://quiz.example.edu/ml/") as server:
        assert list(server.links[folder].values()) == [f"https://quiz.example.edu/ml/s/{own}" for own in tokens]
    assert "example.edu/mine" in next(folder.glob("links-edited-*.csv")).read_text()
