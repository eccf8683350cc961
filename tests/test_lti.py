"""LTI 1.3, against an independent platform and against one with Moodle's and Canvas's refusals."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from lti_platforms import CLAIM, GRADES, ROLE, SCORE, SPEC, Independent, Strict, hosted
from serving import Person, Staff, Student, a_set, eventually, running, scores
from support import manifest, write

import quizgen

AT_ONCE = "release: {marks: at-once}\n"
# The platforms here pass PyJWT their keys in the way that its older versions need.
pytestmark = pytest.mark.filterwarnings("ignore:Passing a key")


@pytest.fixture(params=["moodle"])
def platform(request):
    with hosted(Strict(request.param)) as platform:
        yield platform


@contextmanager
def launched_from(platform, *folders, listed=None, **options):
    with running(*folders, lti=listed or platform.listed(), **options) as server:
        platform.tool = server.url
        yield server


def student_at(page):
    assert page.status == 200, page.text
    return Student(str(page.response.url))


def naming(folder):
    return {f"{CLAIM}custom": {"quizgen_set": manifest(folder)["set"]}}


def test_an_independent_platform_chooses_launches_and_takes_a_score():
    other, folder = a_set(title="Other"), a_set(AT_ONCE)
    with hosted(Independent()) as platform, launched_from(platform, other, folder) as server:
        platform.begin(server.url)
        teacher = Person()
        chosen = teacher.submit(
            platform.launch("t", "Instructor", hint="choose"), "/choose", set=manifest(folder)["set"]
        )
        (item,) = teacher.submit(chosen, "/chosen").response.json()
        assert item["lineItem"]["scoreMaximum"] == 3
        sheet = platform.launch("bo", custom=item["custom"])
        assert "Bo Brandt" in sheet.text  # known by his email
        student_at(sheet).hand_in("rrw")
        assert eventually(lambda: platform.grades) == {"bo": (2, 3)}


@pytest.mark.parametrize("platform", ["moodle", "canvas"], indirect=True)
def test_scores_go_only_once_released_and_settled_and_none_is_ever_erased(platform):
    folder = a_set()
    with launched_from(platform, folder) as server:
        ada, bo, _ = (student_at(platform.launch(f"u{at}", number=f"s{at}")) for at in (1, 2, 3))
        ada.hand_in("rrw"), bo.hand_in("rr?")
        assert "/console/" in str(platform.launch("teacher", "Instructor").response.url)
        staff = Staff(server.console)
        assert "1 not released 1 provisional, so held back 1 no score" in staff.page("/platform").text
        time.sleep(0.6)
        assert platform.posts == []
        staff.release()
        assert eventually(lambda: platform.grades) == {"u1": 67}
        staff.do("/student/override", student="s1", part="total", points="3")  # within the same second
        staff.submit(staff.do("/queue/next"), "/queue/item", points="0")
        eventually(lambda: platform.grades == {"u1": 100, "u2": 67})
        staff.do("/student/override", student="s2", part="total", points="excused")
        assert "still has an earlier score" in staff.page("/platform").text
    assert (platform.grades, platform.refusals) == ({"u1": 100, "u2": 67}, [])
    assert (len(platform.posts), platform.submissions) == (3, 2)


def test_a_refused_score_is_shown_and_outlasts_a_restart(platform):
    folder, platform.outage = a_set(AT_ONCE), (422, {"errors": "This assignment is <b>unpublished</b>"})
    with launched_from(platform, folder) as server:
        # Moodle names no column where an activity has several.
        several = {GRADES: {"scope": [SCORE], "lineitems": f"{platform.url}/lineitems?type_id=3"}}
        student_at(platform.launch("u1", number="s1", changes=several)).hand_in("rrr")
        staff = Staff(server.console)
        eventually(lambda: "answered 422" in staff.page("/platform").text)
        assert "<b>unpublished" not in staff.page("/platform").html
    platform.outage = None
    with launched_from(platform, folder) as server:
        Staff(server.console).do("/platform/retry")
        assert eventually(lambda: platform.grades) == {"u1": 100}
    assert [(own["resourceLinkId"], own["scoreMaximum"]) for own in platform.columns] == [("7", 3)]


def test_each_flaw_in_a_launch_is_refused(platform):
    now, folder = int(time.time()), a_set()
    flaws = [
        {"iss": "https://other.example"},
        {"aud": "another"},
        {"aud": [platform.client_id, "another"]},
        {"azp": "another"},
        {"exp": now - 100},
        {"exp": None},
        {"iat": now + 1000, "exp": now + 2000},
        {"iat": now - 5000},
        {"nonce": "made-up"},
        {"nonce": None},
        {"sub": None},
        {"sub": ""},
        {f"{CLAIM}deployment_id": "2"},
        {f"{CLAIM}version": "1.1"},
        {f"{CLAIM}message_type": "LtiSubmissionReviewRequest"},
        {f"{CLAIM}resource_link": {"title": "No id"}},
        {f"{CLAIM}target_link_uri": "https://other.example/lti/launch"},
        {f"{CLAIM}roles": "Learner"},
    ]
    with launched_from(platform, folder):
        for flaw in flaws:
            assert platform.launch("u1", number="s1", changes=flaw).status == 400, flaw
        for forged in ({"signer": "second"}, {"algorithm": "HS256"}, {"algorithm": "none"}):
            assert platform.launch("u1", number="s1", **forged).status == 400, forged
        for role in (
            "Mentor",
            "http://purl.imsglobal.org/vocab/lis/v2/institution/person#Instructor",
            "urn:Instructor",
        ):
            assert platform.launch("u1", role).status == 403, role
        browser, other = Person(), Person()
        page = browser.get(platform.login_url("u1", number="s1", changes={"aud": [platform.client_id]}))
        cookies = dict(browser.client.cookies)
        assert [other.submit(page, "/launch", **own).status for own in ({}, {"secret": "guess"})] == [403, 400]
        assert "Ada Abara" in browser.submit(page, "/launch").text
        browser.client.cookies.update(cookies)
        assert "used already" in browser.submit(page, "/launch").text
        platform.key_name = "second"
        assert "Ada Abara" in platform.launch("u1").text


def test_a_launch_for_one_course_never_reaches_anothers_set(platform):
    ours, unchosen = a_set(title="Ours"), a_set(title="Next week")
    with launched_from(platform, ours, unchosen) as server:
        assert platform.choosing("u1", "Learner").status == 403
        assert "No set is chosen" in platform.launch("u1").text
        offered = platform.choosing("teacher")
        assert "Ours" in offered.text and "Next week" in offered.text
        answer = Person().submit(offered, "/choose", set=manifest(ours)["set"]).form("/chosen")[1]["JWT"][0]
        claims = platform.from_tool(answer, platform.url)
        assert (claims[f"{SPEC}/lti-dl/claim/data"], claims[f"{CLAIM}deployment_id"]) == ("kept", "1")
        ada = student_at(platform.launch("u1", number="s1", changes=naming(ours)))
        assert "No set is open" in platform.choosing("rival", course="art").text
        for folder in (ours, unchosen):
            for role in ("Learner", "Instructor"):
                assert platform.launch("rival", role, "art", changes=naming(folder)).status == 403
        staff, rival = Staff(server.console, unchosen), Person()
        staff.submit(staff.page("/platform"), "/platform/course")
        offered = platform.choosing("rival", course="art")
        assert Person().submit(offered, "/choose", set=manifest(ours)["set"]).status == 403
        assert (
            "Next week" in platform.launch("rival", "Instructor", "art", changes=naming(unchosen), browser=rival).text
        )
        staff = Staff(server.console, ours)
        assert rival.get(staff.home).status == 404
        course = staff.page("/platform").form("/platform/roster")[1]["course"]
        staff.do("/platform/course", course=course, to="shut out")
        assert (ada.open().status, platform.launch("u1", changes=naming(ours)).status) == (404, 403)
    with launched_from(platform, a_set(title="Alone")):  # the activity keeps to its set
        assert "not being served" in platform.launch("u1").text


def test_students_are_added_on_first_launch_or_from_names_and_roles(platform):
    folder = a_set()
    platform.members = [
        {"user_id": "u2", "roles": ["Learner"], "email": "BO@example.edu"},
        {"user_id": "teacher", "roles": ["Instructor"], "name": "Teacher"},
        {
            "user_id": "u8",
            "roles": [f"{ROLE}Learner"],
            "given_name": "Eve",
            "family_name": "Ek",
            "email": "eve@example.edu",
        },
        {"user_id": "u9", "roles": ["Learner"], "status": "Inactive", "name": "Gone"},
        {"user_id": "u0", "roles": [f"{ROLE}Learner", "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"]},
    ]
    with launched_from(platform, folder) as server:
        assert "Ada Abara" in platform.launch("u1", number="s1").text
        comers = [
            ("s2", {}),
            ("u5", {"number": "s1", "changes": {"email": "ada@example.edu"}}),
            ("u6", {"number": "n6"}),
        ]
        with ThreadPoolExecutor(4) as pool:
            pages = list(pool.map(lambda own: platform.launch(own[0], **own[1]), [*comers, comers[-1]]))
        assert len({page.number for page in pages}) == 3
        assert not any("Ada" in page.text or "Brandt" in page.text for page in pages)
        student_at(pages[2]).hand_in()
        platform.launch("teacher", "Instructor")
        eventually(lambda: "Eve Ek" in Staff(server.console).page().text)
        assert "Bo Brandt" in platform.launch("u2").text and "Eve Ek" in platform.launch("u8").text
    assert len(graded := scores(folder)) == 7 and graded["n6"] == (3, "graded")


def test_an_assistant_launches_into_the_console_until_revoked(platform):
    with launched_from(platform, a_set()) as server:
        roles = {f"{CLAIM}roles": [f"{ROLE}Instructor", f"{ROLE[:-1]}/Instructor#TeachingAssistant"], "name": "Tam"}
        tam, staff = Person(), Staff(server.console)
        assert "Console · Tam" in platform.launch("teacher2", changes=roles, browser=tam).text
        assert tam.get(f"{staff.home}/release").status == 403
        staff.submit(staff.page("/staff"), "/staff/revoke")
        assert tam.get(staff.home).status == platform.launch("teacher2", changes=roles).status == 403


def test_dynamic_registration_needs_an_invitation_and_a_configuration_that_is_its_issuers(platform):
    folder, listed = a_set(), write("none.yaml", "# none yet\n")
    asked = {"openid_configuration": f"{platform.url}/configuration", "registration_token": "once"}
    with launched_from(platform, folder, listed=listed) as server:
        assert Person().get(platform.login_url("u1")).status == 400
        assert Person().get(f"{server.url}/lti/register/guess", **asked).status == 404
        invitation = Staff(server.console).do("/platform/invite").secret
        platform.issuer_offered = "https://canvas.instructure.com"
        assert "does not belong" in Person().get(invitation, **asked).text
        platform.issuer_offered = None
        assert "org.imsglobal.lti.close" in Person().get(invitation, **asked).html
        assert Person().get(invitation, **asked).status == 404
        assert platform.registered["jwks_uri"] == f"{server.url}/lti/keys" and SCORE in platform.registered["scope"]
        first_key = Person().get(f"{server.url}/lti/keys").html
    with launched_from(platform, folder, listed=listed) as server:
        assert "Ada Abara" in platform.launch("u1", number="s1").text
        assert Person().get(f"{server.url}/lti/keys").html == first_key
    assert listed.read_text() == "# none yet\n"


@pytest.mark.parametrize("old, new, cause", [
    ("auth_url: http://localhost", "auth_url: http://lms.example.edu", "line 4: 'http://lms.* is not an https"),
    ("keys_url", "key_url", "line 6: 'key_url' is not a known key"),
    ("[1]", "[]", "no deployment"),
    ("- issuer", "  issuer", "one list of platforms"),
])  # fmt: skip
def test_a_fault_in_the_list_of_platforms_is_named(platform, old, new, cause):
    listed = platform.listed()
    listed.write_text(listed.read_text().replace(old, new))
    with pytest.raises(quizgen.InputError, match=cause), running(a_set(), lti=listed):
        pass
