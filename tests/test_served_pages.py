"""The student's and the console's journeys in real browsers, on a phone's width and by keyboard."""

import re
from urllib.parse import urlencode

import pytest
from lti_platforms import Strict, hosted
from playwright.sync_api import expect
from serving import DUE, ESSAY, a_set, answers, link_of, running, scores
from test_browser import assert_usable, browser  # noqa: F401

from quizgen.server.lti import routes

pytestmark = pytest.mark.filterwarnings("ignore:Passing a key")
expect.set_options(timeout=10_000)
FILL = """for (const [name, value] of Object.entries(arguments[0])) {
    Object.assign(document.forms[0].elements[name], { value }).dispatchEvent(new Event("input", { bubbles: true }));
}"""


@pytest.fixture
def device(browser):  # noqa: F811
    """Each call gives a page on another device. No script may fail, nor the pages' own policy refuse anything."""
    contexts, faults = [], []

    def new(**options):
        contexts.append(context := browser.new_context(viewport={"width": 375, "height": 700}, **options))
        context.on("weberror", lambda error: faults.append(str(error.error)))
        context.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
        return context.new_page()

    yield new
    for context in contexts:
        context.close()
    assert faults == []


def number_on(page):
    return int(re.search(r"Your number is (\d+)", page.inner_text("main"))[1])


def tab_to(page, selector):
    for _ in range(60):
        if page.evaluate("(own) => document.activeElement.matches(own)", selector):
            return
        page.keyboard.press("Tab")
    raise AssertionError(f"the Tab key never reaches {selector}")


def press(page, selector):
    tab_to(page, selector)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def is_saved(page):
    expect(page.locator("#saved")).to_have_text("Saved")


def test_a_whole_homework_by_keyboard(device):
    folder = a_set("minutes: 30\nattempts: 1\n", ESSAY)
    with running(folder) as server:
        ada, staff = device(), device()
        ada.goto(link_of(folder, "s1"))
        assert_usable(ada, dark_too=False)
        press(ada, "#start")
        expect(ada.locator("#clock")).to_have_text(re.compile(r"(29|30):\d\d left"))
        tab_to(ada, '[name="1a"]')
        ada.keyboard.type(f"{2 * number_on(ada)} or so?\nBecause <b>it</b> is.")
        is_saved(ada)
        assert_usable(ada)
        tab_to(ada, "#hand-in")
        ada.keyboard.press("Enter")
        expect(ada.locator("#status")).to_contain_text("cannot be read")
        ada.wait_for_timeout(550)
        press(ada, "#hand-in")
        expect(ada.locator("main")).to_contain_text("Your receipt is")
        assert_usable(ada, dark_too=False)

        staff.goto(server.console)
        assert "sign-in" not in staff.url
        assert_usable(staff)
        press(staff, "[href$=queue]")
        assert_usable(staff, dark_too=False)
        press(staff, "#next")
        expect(staff.locator("[name=reading]")).to_be_focused()
        with staff.expect_navigation():
            staff.keyboard.type(f"{2 * number_on(staff)}\n")
        expect(staff.locator("#answer")).to_have_text("Because <b>it</b> is.")
        expect(staff.locator("[data-key='1']")).to_be_focused()
        assert_usable(staff, dark_too=False)
        with staff.expect_navigation():
            staff.keyboard.type("02\n")
        press(staff, "[href$=release]")
        press(staff, "#release-marks")
        assert_usable(staff, dark_too=False)

        ada.reload()
        expect(ada.locator("main")).to_contain_text("2 of 4")
        tab_to(ada, "[name=part]")
        ada.keyboard.type("1b")
        tab_to(ada, "[name=words]")
        ada.keyboard.type("I did name the cause.")
        press(ada, "#send-query")
        press(staff, "[href$=queue]")
        press(staff, "#next")
        expect(staff.locator("[name=note]")).to_be_focused()
        staff.keyboard.type("So you did.")
        tab_to(staff, "[data-key='1']")
        with staff.expect_navigation():
            staff.keyboard.type("1\n")
        ada.reload()
        expect(ada.locator("main")).to_contain_text(re.compile(r"4 of 4.*So you did\.", re.DOTALL))
        assert_usable(ada, dark_too=False)

        home = staff.url.rpartition("/")[0]
        for path in ("/student?student=s1", "/changes", "/staff", "/platform", "/screen", "/downloads"):
            staff.goto(home + path)
            assert_usable(staff, dark_too=False)
    assert scores(folder)["s1"] == (4, "graded")


def test_typing_survives_a_dropped_connection_and_follows_the_student(device):
    folder = a_set()
    with running(folder):
        phone, laptop, link = device(), device(), link_of(folder, "s1")
        phone.goto(link)
        phone.route("**/save", lambda route: (route.fetch(), route.abort()))  # it arrives, and the reply is lost
        phone.fill('[name="1a"]', "1")
        expect(phone.locator("#saved")).to_contain_text("Not saved")
        phone.route("**/save", lambda route: route.abort())
        phone.fill('[name="1a"]', "12")
        # Or the last save, which a page sends as it closes, would get through.
        phone.evaluate("() => { fetch = () => Promise.reject() }")
        phone.fill('[name="1b"]', "old")
        phone.on("dialog", lambda dialog: dialog.accept())
        phone.reload()
        expect(phone.locator('[name="1a"]')).to_have_value("12")
        expect(phone.locator("#saved")).to_contain_text("Not saved")
        laptop.goto(link)
        laptop.fill('[name="1b"]', "34")
        laptop.fill('[name="1c"]', "56")
        is_saved(laptop)
        phone.unroute("**/save")
        phone.evaluate("dispatchEvent(new Event('online'))")
        is_saved(phone)
        expect(phone.locator(".newer")).to_contain_text("Here you had typed: old")
        expect(phone.locator('[name="1b"]')).to_have_value("34")
        laptop.click("#hand-in")  # 1a is still 1 here
        expect(laptop.locator("#status")).to_contain_text("newer answers came")
        with laptop.expect_navigation():
            laptop.dblclick("#hand-in")
        expect(laptop.locator("table")).to_contain_text(re.compile(r"1a\s*12\s*1b\s*34\s*1c\s*56"))
        assert "Attempt 2" not in laptop.inner_text("main")


def test_the_page_says_when_time_has_run_out_and_the_screen_follows(device, clock):
    folder = a_set(f"{DUE}late: []\n")
    with running(folder) as server:
        ada, screen = device(), device()
        screen.goto(server.console)
        screen.goto(f"{screen.url}/screen")
        ada.goto(link_of(folder, "s1"))
        ada.fill('[name="1a"]', str(3 * number_on(ada)))
        is_saved(ada)
        clock.advance(hours=2)
        ada.fill('[name="1b"]', "1")
        expect(ada.locator("#saved")).to_contain_text(re.compile("deadline has passed.*latest changes are not saved"))
        expect(screen.locator("main")).to_contain_text("1 of 1, in 1a")


def test_without_javascript(device):
    folder = a_set()
    with running(folder):
        page = device(java_script_enabled=False)
        page.goto(link_of(folder, "s1"))
        page.fill('[name="1a"]', str(2 * number_on(page)))
        page.keyboard.press("Enter")
        press(page, "[formaction]")
        assert "You last saved at" in page.inner_text("main")
        assert "Attempt" not in page.inner_text("main")
        page.click("#hand-in")
        expect(page.locator("main")).to_contain_text("Your receipt is")
    assert scores(folder)["s1"] == (1, "graded")


@pytest.fixture
def no_cookies_in_frames(monkeypatch):
    real = routes._with_cookie
    monkeypatch.setattr(routes, "_with_cookie", lambda ask, *own: own[0] if routes._is_framed(ask) else real(ask, *own))


@pytest.fixture
def course():
    """It gives the address of a course's page that frames a launch."""
    folder = a_set("release: {marks: at-once}\n")
    with hosted(Strict("moodle")) as platform, running(folder, lti=platform.listed()) as server:
        platform.tool = server.url
        yield lambda *who, **how: f"{platform.url}/course?{urlencode({'login': platform.login_url(*who, **how)})}"


def test_a_launch_works_in_a_frame_that_keeps_no_cookie(tab, course, no_cookies_in_frames):
    tab.driver.get(course("u1", number="s1"))
    tab.driver.switch_to.frame(0)
    tab.all("#sheet")
    a = int(re.search(r"Your number is (\d+)", tab.text("main"))[1])
    # WebKit's driver cannot type into a frame.
    tab.run(FILL, answers(a))
    tab.shows("#saved", "Saved")
    tab.each("#hand-in", "it.click()")
    tab.all("#queries")
    tab.shows("main", "3 of 3")
    tab.driver.switch_to.default_content()


def test_staff_in_a_frame_get_a_window_for_the_console(device, course):
    page = device()
    page.goto(course("teacher", "Instructor"))
    with page.context.expect_page() as opened:
        page.frame_locator("iframe").get_by_text("Open the console in a new window").click()
    expect(opened.value.locator("nav")).to_contain_text("Release")


def test_a_frame_that_keeps_nothing_offers_a_window(device, course, no_cookies_in_frames):
    page = device()
    page.add_init_script("Object.defineProperty(window, 'sessionStorage', { get() { throw new Error('blocked') } })")
    page.goto(course("u2", number="s2"))
    with page.context.expect_page() as opened:
        page.frame_locator("iframe").get_by_text("Open it in a new window").click()
    expect(opened.value.locator("main")).to_contain_text("Bo Brandt")
