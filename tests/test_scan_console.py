"""Confirming scans in the console, and what the student then sees."""

import re
from html import unescape
from pathlib import Path

import pytest
from exams import EVERY_KIND, Sheet, an_exam, drawn, filled, results, right, to_check
from playwright.sync_api import expect
from serving import Person, Staff, Student, link_of, running
from support import read_rows
from test_browser import assert_usable, browser  # noqa: F401
from test_served_pages import device  # noqa: F401

import quizgen


def crops_on(page):
    """The reading of each crop, by its id."""
    return {own["crop"][0]: own["reading"][0] for action, own in page.forms if action.endswith("/confirm")}


def pictures(html):
    return set(re.findall(r"data:image/jpeg;base64,[\w+/=]+", unescape(html)))


def test_a_grid_is_confirmed_by_keyboard(device):  # noqa: F811
    folder = an_exam()
    a = drawn(folder, "1001")
    quizgen.scan(folder, filled(folder, "1001", a=str(3 * a), b=str(3 * a + 700), d="C"))
    with running(folder) as server:
        page = device()
        page.goto(server.console)
        page.get_by_role("link", name="Scans").click()
        assert_usable(page)
        with page.expect_navigation():
            page.keyboard.press("Enter")
        assert_usable(page)
        whole = page.get_by_role("link", name="Whole page").first.get_attribute("href")
        page.keyboard.press("Enter")
        page.keyboard.type(f"{3 * a + 100}\nq\n")
        expect(page.locator(".refused")).to_contain_text("The options here are A, B, C")
        assert_usable(page)
        page.keyboard.type("b\n")
        expect(page.get_by_role("status")).to_have_text("Every reading is confirmed.")
        page.goto(server.url.rstrip("/") + whole)
        assert_usable(page)
    ada = results(folder)["1001"]
    assert [own.verdict for own in ada.marks.values()] == ["wrong", "carried", "right", "right"]
    assert (ada.status, ada.marks["1a"].mistakes, to_check(folder)) == ("graded", ("tripled",), {})
    feedback = next(Path(folder, "grades/feedback").iterdir())
    page.goto(feedback.resolve().as_uri())
    page.locator("details.problem summary").first.click()
    assert page.locator("figcaption").all_inner_texts()[1:3] == [
        f"Read as {3 * a + 100} (by a person)",
        f"Read as {a} (by the scanner)",
    ]
    assert page.evaluate("[...document.images].filter((own) => own.naturalWidth > 100).length") == 6
    assert_usable(page)


def test_two_people_never_hold_one_crop_and_a_student_sees_only_their_own(monkeypatch):
    monkeypatch.setattr("quizgen.server.console.scans._AT_ONCE", 1)
    folder = an_exam()
    quizgen.scan(folder, [filled(folder, "1001", a="7"), filled(folder, "1002", a="8")])
    with running(folder) as server:
        first, ada, cy = Staff(server.console), Student(link_of(folder, "1001")), Student(link_of(folder, "1003"))
        second, third = first.invite("Second"), first.invite("Third")
        grids = first.page("/scans/grid"), second.page("/scans/grid")
        (mine,), (theirs,) = map(crops_on, grids)
        assert mine != theirs and "in other hands" in third.page("/scans/grid").text
        assert "has that crop now" in second.do("/scans/confirm", crop=mine, reading="1").text
        assert first.do("/scans/confirm", crop=mine, reading="7").status == 200
        first.page("/scans")
        assert "confirmed that crop already" in third.do("/scans/confirm", crop=mine, reading="1").text
        for outsider in (Person(), ada):
            for path in ("/scans/grid", f"/scans/page?page={mine}"):
                assert not pictures(outsider.get(first.home + path).html)
        assert "written on paper" in cy.open().text and "Your number" not in cy.open().text + ada.open().text
        assert not pictures(ada.open().html)
        first.release()
        assert pictures(grids[0].html) < pictures(ada.open().html)
        assert not pictures(grids[1].html) & pictures(ada.open().html + cy.open().html)
        cy.post(cy.link, {"_sheet": "1.0", **right(drawn(folder, "1003"))})
    assert [own.status for own in results(folder).values()] == ["graded", "review", "missing"]


@pytest.mark.parametrize("options", [{"unnamed": True}, {"roster": None, "students": None}])
def test_a_handwritten_id_waits_for_a_person_and_can_be_put_right(options):
    folder = an_exam(versions=2, **options)
    quizgen.scan(folder, filled(folder, "version B", id="1001"))
    assert to_check(folder) == {("", "id", "1"): "1001"} and not any(own.marks for own in results(folder).values())
    with running(folder) as server:
        staff = Staff(server.console)
        (crop,) = crops_on(staff.page("/scans/grid"))
        assert staff.do("/scans/confirm", crop=crop, reading="").status == 422
        staff.do("/scans/confirm", crop=crop, reading="1002")
        assert results(folder)["1002"].percent == 100
        staff.do("/scans/confirm", crop=crop, reading="1001", page=crop)
        assert {who: own.percent for who, own in results(folder).items() if own.marks} == {"1001": 100}
        staff.do("/scans/page", page=crop, matter="version", value="A")
        assert "fit version B" in str(results(folder)["1001"].reviews)
        staff.do("/scans/page", page=crop, matter="use", value="set aside")
    assert not any(own.marks for own in results(folder).values())


def test_formulas_lists_and_words_always_go_to_a_person():
    folder = an_exam(EVERY_KIND, roster=None, students=1)
    sheet, y = Sheet(folder, "s001"), drawn(folder, "s001", "y")
    key = read_rows(folder / "answers.csv")[0]
    sheet.answer({"id": "77", "1a": "2y", "1b": f"{y}; 3; 2; {y}", "1c": key["1c"], "1e": "A; C", "1f": "Since"})
    sheet.put(sheet.boxes["1d", "1"], f"{y},{y + 1}")
    quizgen.scan(folder, sheet.save("page.jpg"))
    assert [part for _, part, _ in to_check(folder)] == ["id", "1a", "1d", "1f"]
    with running(folder) as server:
        staff = Staff(server.console)
        for crop, text in zip(crops_on(staff.page("/scans/grid")), ("77", "2(y - F)", f"{y}, {y + 1}"), strict=True):
            staff.do("/scans/confirm", crop=crop, reading=text)
        item = staff.do("/queue/next")
        assert "Names the cause" in item.text and len(pictures(item.html)) == 1
        staff.submit(item, "/queue/item", met="0")
    (graded,) = quizgen.grade(folder, feedback_format="md").results
    assert (graded.student.name, graded.percent, graded.status, to_check(folder)) == ("77", 100, "graded", {})
    assert len(pictures(next(Path(folder, "grades/feedback").glob("*.md")).read_text(encoding="utf-8"))) == 9
