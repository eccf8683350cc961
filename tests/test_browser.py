"""The pages in real Chromium: no network request, no console error and no axe-core violation."""

import subprocess
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright
from support import BANKS, KINDS, TABLED, UPDATE_KEY, issue, outcome, program, read_rows, write, write_rows

import quizgen


@pytest.fixture(scope="module")
def browser():
    path = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser):
    context = browser.new_context(
        viewport={"width": 375, "height": 800}, permissions=["clipboard-read", "clipboard-write"]
    )
    page, faults = context.new_page(), []
    page.on(
        "request", lambda request: request.url.startswith(("file:", "blob:", "data:")) or faults.append(request.url)
    )
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(str(error)))
    yield page
    context.close()
    assert faults == []


def visit(page, path):
    page.goto(Path(path).resolve().as_uri())


def assert_usable(page, dark_too=True):
    violations = Axe().run(page).response["violations"]
    if dark_too:
        page.emulate_media(color_scheme="dark")
        violations += Axe().run(page, options={"runOnly": ["color-contrast"]}).response["violations"]
        page.emulate_media(color_scheme="light")
    assert [(found["id"], found["nodes"][0]["html"]) for found in violations] == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), "the page is wider than a phone"


def fill(page, label, *values):
    for box, value in zip(page.locator(f'input[name="{label}"]').all(), values, strict=True):
        box.fill(value)


def test_fill_reload_download_and_grade(page):
    folder = issue(TABLED, students=2)
    first, second = sorted(folder.glob("worksheets/*"))
    visit(page, first)
    page.locator('table input[name="1a"]').first.focus()
    page.keyboard.type("2\n-3\n2\n8,5")
    fill(page, "1c", "1.5", "", "1")
    page.get_by_label("this").check()
    visit(page, second)
    expect(page.locator('input[name="1b"]')).to_have_value("")
    visit(page, first)
    page.reload()
    expect(page.locator("#progress")).to_have_text("3 of 5 parts answered.")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download answers").click()
    download.value.save_as("renamed.txt")
    page.get_by_role("button", name="Copy as text").click()
    expect(page.get_by_role("status")).to_contain_text("Copied")
    assert_usable(page)
    pasted = write_rows("form.csv", [["Email", "Answers"], ["", page.evaluate("navigator.clipboard.readText()")]])
    for submission in ("renamed.txt", pasted):
        quizgen.grade(folder, submission)
        assert outcome(read_rows(folder / "grades/marks.csv")) == [
            ("right", 3, ""),
            ("wrong", 0, "wrong-reduction"),
            ("partial", 2, ""),
            ("blank", 0, ""),
            ("right", 1, ""),
        ]
    visit(page, next(folder.glob("grades/feedback/*")))
    assert_usable(page)


def test_practice_names_a_sign_mistake_reveals_steps_and_keeps_progress(page):
    visit(page, quizgen.practice([write("t.yaml", TABLED), "residuals/one-row"], "practice.html").path)
    part = page.locator(".part").first

    def check(label, *values):
        fill(page, label, *values)
        page.get_by_role("button", name=f"Check {label}").click()
        return page.locator(f'[data-label="{label}"] .mark')

    expect(part).to_be_visible()
    expect(check("1a", "-2", "3", "-2")).to_contain_text("reversed-sign")
    expect(check("1b", "two")).to_contain_text("cannot be read")
    page.get_by_label("that").check()
    page.get_by_role("button", name="Check 1e").click()
    expect(page.locator('[data-label="1e"] .mark')).to_contain_text("Not so.")
    assert_usable(page)
    for letter, key in zip("abcd", UPDATE_KEY):
        expect(check(f"1{letter}", *key.split(", "))).to_have_text("Right.")
    page.get_by_label("this").check()
    page.get_by_label("this").press("Enter")
    page.reload()
    expect(page.locator("#progress tr", has_text="updates")).to_contain_text("1 of 1")
    third = page.locator('[data-label="1c"]')
    for shown in (1, 2, 3):
        third.locator(".reveal").click()
        expect(third.locator(".working:visible")).to_have_count(shown)
    assert_usable(page)
    page.get_by_role("button", name="Next problem").click()
    expect(page.locator("#problem h2")).to_contain_text("derivative")
    before = page.locator("#problem h2 + p").first.text_content()
    page.get_by_role("button", name="Try new numbers").click()
    expect(page.locator("#problem h2 + p").first).not_to_have_text(before)


def test_the_practice_page_takes_a_stated_unit(page):
    template = "title: T\ndraw: {a: 14.5}\nparts: [{answer: a, ask: 'Give it in MWh.'}]"
    visit(page, quizgen.practice(write("t.yaml", template), "p.html", variants=1).path)
    page.locator("#problem input").fill("14.5 MWh")
    page.locator("#problem input").press("Enter")
    expect(page.locator("#problem")).to_contain_text("Right.")


@pytest.mark.parametrize("source", ["solve", "key", "practice"])
def test_stepping_through_rounds_shrinks_the_residuals(page, source):
    if source == "solve":
        visit(
            page,
            write(
                "solve.html",
                quizgen.solve(write("t.csv", "x,y\n1,1\n2,2\n3,8\n4,9\n5,13\n"), "y", rounds=2, format="html"),
            ),
        )
    elif source == "key":
        visit(page, next(quizgen.generate("stumps/two-rounds", "set", seed="s").folder.glob("keys/*")))
    else:
        visit(page, quizgen.practice("stumps/two-rounds", "practice.html", variants=1).path)
        page.locator(".reveal").first.wait_for()
        while (button := page.locator(".reveal:not([aria-disabled=true])")).count():
            button.first.click()
    lengths = []
    for title in ("Start", "After round 1", "After round 2"):
        expect(shown := page.locator(".rounds svg:visible")).to_have_attribute("data-title", title)
        lengths.append(shown.locator(".residuals").evaluate("path => path.getTotalLength()"))
        page.get_by_role("slider").press("ArrowRight")
    assert lengths[0] > lengths[1] and lengths[0] > lengths[2]
    if source == "solve":  # the figure is the same in all three, and other tests check the rest of those pages
        assert_usable(page)
    page.emulate_media(media="print")
    boxes, whole = [own.bounding_box() for own in page.locator(".rounds svg:visible").all()], page.locator("main")
    assert len({box["y"] for box in boxes}) == 2 and boxes[0]["width"] > 0.44 * whole.bounding_box()["width"]
    expect(page.locator(".rounds svg:visible")).to_have_count(3)


@pytest.mark.sweep
def test_every_built_in_problem_fits_a_phone(page, every_problem):
    for kind in (every_problem.key, every_problem.worksheet):
        visit(page, write(f"{kind.__name__}.html", kind("s001")))
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
    assert page.locator("svg polyline").count() == 0, "a worksheet shows no fitted curve"


@pytest.mark.sweep
def test_every_kind_of_page_and_part_is_usable_on_a_phone(page):
    """axe-core takes minutes on all the banks, so these stand for every layout."""
    sources = ["tuning/given-trees", "losses/log-loss-round", "concepts/find-the-mistake", write("kinds.yaml", KINDS)]
    folder = quizgen.generate(sources, "set", roster=write("r.csv", "student,email\na,a@x.org\nb,b@x.org\n")).folder
    quizgen.grade(folder, write_rows("in.csv", [["student", "4a", "4f"], ["a", "(F-y)^3", "Because."]]))
    for path in (
        *map(next, map(folder.glob, ("worksheets/*", "keys/*", "grades/feedback/*"))),
        folder / "grades/report.html",
    ):
        visit(page, path)
        page.locator("details").evaluate_all("(folds) => folds.forEach((fold) => (fold.open = true))")
        assert_usable(page)


def test_figures_show_in_the_dark_and_paper_stays_light(page):
    visit(page, next(quizgen.generate(["stumps/two-rounds", "tuning/given-trees"], "set").folder.glob("keys/*")))
    brightness = """(shapes) => shapes.map((it) => getComputedStyle(it)).map((style) => (style.fill === 'none' ||
        style.stroke !== 'none' ? style.stroke : style.fill).match(/\\d+/g).reduce((sum, own) => sum + own / 3, 0))"""
    ink, ground = page.locator("svg :is(text, circle, polyline, .residuals)"), page.locator("svg > rect:first-child")
    page.emulate_media(color_scheme="dark")
    assert min(ink.evaluate_all(brightness)) > 150 and max(ground.evaluate_all(brightness)) < 40
    page.emulate_media(media="print")
    assert max(ink.evaluate_all(brightness)) < 110 and min(ground.evaluate_all(brightness)) > 250


@pytest.mark.sweep
def test_no_printed_page_of_a_key_starts_with_an_answers_box(page):
    visit(page, next(quizgen.generate(["stumps", "losses", "xgboost"], "set", seed="s").folder.glob("keys/*")))
    for paper in ("A4", "Letter"):
        text = subprocess.check_output([program("pdftotext"), "-layout", "-", "-"], input=page.pdf(format=paper))
        starts = [own.split()[0] for own in text.decode().split("\f") if own.strip()]
        assert len(starts) > 20 and "Answer" not in starts


def test_all_banks_fit_in_one_small_practice_page(page):
    path = quizgen.practice(BANKS, "practice.html", variants=4).path
    assert path.stat().st_size < 400_000 + 15_000 * len(quizgen.list_problems(BANKS))
    visit(page, path)
    for position, listing in enumerate(quizgen.list_problems(BANKS)):
        page.get_by_role("combobox").select_option(index=position)
        expect(page.locator("#problem h2")).to_contain_text(listing.title)
