"""The worksheet as a student uses it on a phone, in each browser."""

import pytest
from selenium.webdriver import Keys
from support import KINDS, TABLED, issue, outcome, read_rows, write, write_rows

import quizgen

# A real download opens a dialog in some browsers. tests/test_browser.py makes one.
CATCH_DOWNLOADS = "HTMLAnchorElement.prototype.click = function () { window.downloaded = this.download }"


def open_sheet(tab, template=TABLED, **options):
    folder = issue(template, **options)
    tab.visit(next(folder.glob("worksheets/*")))
    tab.run(CATCH_DOWNLOADS)
    return folder


def test_what_is_typed_survives_a_reload_and_is_graded_as_the_page_read_it(tab):
    folder = open_sheet(tab, seed="reload")
    tab.type("1a", "2", "-6/2", "1,000")
    tab.type("1b", "17/6")
    tab.type("1c", "abc", "3 or 4", "(2+3")
    tab.click('[name="1e"]')
    tab.reload()
    assert tab.text('[data-label="1a"] .reading') == "Read as 2 Read as −3 Read as 1000 or 1"
    assert tab.text('[data-label="1b"] .reading') == "Read as 2.83333333…"
    assert tab.each("[aria-invalid=true]", "it.value") == ["abc", "3 or 4", "(2+3"]
    assert tab.text("#progress") == "3 of 5 parts answered."
    tab.click("#copy")
    tab.shows("#status", "These cannot be read, and earn nothing as they stand: 1c. Still unfinished: 1d.")
    assert tab.is_on_screen("#status, #text")
    quizgen.grade(folder, write("pasted.txt", tab.each("#text", "it.value")[0]))
    verdicts = [verdict for verdict, *_ in outcome(read_rows(folder / "grades/marks.csv"))]
    assert verdicts == ["partial", "right", "unreadable", "blank", "right"]
    tab.click("#status a")
    assert tab.focused() == ("1c", "abc") and tab.is_on_screen("#ask-1c")


def test_an_edit_after_a_download_says_that_the_file_is_stale(tab):
    open_sheet(tab, seed="stale")
    tab.type("1a", "1", "2", "3")
    tab.click("#download")
    tab.shows("#status", "Hand in that file.")
    assert tab.is_on_screen("#status")
    tab.type("1b", "7")
    assert "Download them again" in tab.text(".banner") and tab.is_on_screen(".banner")
    assert "Hand in that file" not in tab.text("main")
    tab.reload()
    assert "Download them again" in tab.text(".banner")
    tab.type("1b", "")
    assert tab.text(".banner") == ""


@pytest.mark.parametrize("tab", ["chromium"], indirect=True)
def test_blocked_storage_is_told_at_the_top_and_stays_in_view(tab):
    page = next(issue(TABLED, seed="blocked").glob("worksheets/*"))
    tab.visit(page)
    assert "is kept in this browser" in tab.text("main")
    refuse = "<script>Object.defineProperty(window, 'localStorage', {get() { throw Error('blocked') }})</script>"
    tab.visit(write("blocked.html", page.read_text(encoding="utf-8").replace("<body>", f"<body>{refuse}")))
    assert "is kept in this browser" not in tab.text("main")
    assert "will not keep" in tab.text(".banner") and tab.is_on_screen(".banner")
    tab.run("scrollTo(0, 1e6)")
    assert tab.is_on_screen(".banner")


def test_boxes_follow_their_questions_show_all_that_is_typed_and_can_be_cleared(tab):
    open_sheet(tab, seed="boxes")
    assert tab.each("input", "it.closest('.part').querySelector('.ask').id.slice(4)") == tab.each("input", "it.name")
    assert tab.text('[data-label="1a"] th.asked').replace("𝑟", "r") == "Answer (a): r"
    tab.type("1a", "-0.14185", "-1234.5678/3.21", "")
    assert not any(tab.each("input[type=text]", "it.scrollWidth > it.clientWidth"))
    assert tab.run("return document.documentElement.scrollWidth <= innerWidth")
    tab.press("5" + Keys.ENTER)
    assert tab.focused() == ("1b", "")
    tab.click('[name="1e"]')
    tab.click(".clear")
    tab.reload()
    assert tab.each(":checked", "it.name") == [] and tab.text(".clear") == ""


@pytest.mark.parametrize("tab", ["chromium"], indirect=True)
def test_every_sheet_downloads_under_its_own_name(tab):
    roster = write_rows("roster.csv", [["student"], ["李明"], ["王芳"], ["a.b"], ["a/b"]])
    folder = issue(TABLED, roster=roster)
    quizgen.reissue(folder, "李明")
    names = []
    for page in [*folder.glob("worksheets/*"), *folder.glob("*/worksheets/*")]:
        tab.visit(page)
        tab.run(CATCH_DOWNLOADS)
        tab.click("#download")
        names.append(tab.run("return downloaded"))
    assert len(set(names)) == len(names) >= 4
    assert [name for name in names if name.startswith("answers-李明-issue2-")]


def test_digits_and_letters_in_formulas_are_in_the_font_of_the_text(tab):
    open_sheet(tab, TABLED.replace("$y =", r"$\log y_1 ="), seed="fonts")
    (text,) = tab.each("body", "getComputedStyle(it).fontFamily")
    assert set(tab.each("mn, mi", "getComputedStyle(it).fontFamily")) == {text}
    slants = dict(tab.each("mi", "[it.textContent, getComputedStyle(it).fontStyle]"))
    assert (slants["y"], slants["log"]) == ("italic", "normal")
    base, script = tab.each("form p msub > *", "parseFloat(getComputedStyle(it).fontSize)")[:2]
    assert script < 0.8 * base


def test_every_type_of_part_is_read_kept_and_handed_in(tab):
    folder = open_sheet(tab, KINDS, seed="kinds")
    tab.type("1a", "(y-G)^3")
    tab.type("1c", "8 or 27")
    assert tab.each("[aria-invalid=true]", "it.name") == ["1a", "1c"]
    tab.type("1a", "(y-F)^3")
    for value in ("2", "none", "1", "3"):
        tab.click(f'[name="1b"][value="{value}"]')
    tab.type("1c", "27, 8")
    tab.type("1d", "Green and red")
    tab.type("1e", "1/3", "2/3", "1", "4/3", "5/3", "2")
    tab.type("1f", Keys.ENTER.join("Because"))
    tab.reload()
    assert tab.text(".long .reading") == "Read as (y - F)^3 Read as {8; 27} Read as {green; red}"
    assert not any(tab.each("form textarea", "it.scrollHeight > it.clientHeight"))
    assert tab.run("return document.documentElement.scrollWidth <= innerWidth")
    tab.click("#copy")
    tab.shows("#status", "Still unfinished: 1g.")
    (result,) = quizgen.grade(folder, write("pasted.txt", tab.each("#text", "it.value")[0])).results
    assert [mark.verdict for mark in result.marks.values()] == [*["right"] * 5, "pending", "blank"]
    assert result.marks["1f"].answer == "\n".join("Because")
