"""A real server on loopback, and people who use it by its forms, without JavaScript."""

import json
import re
import ssl
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from html import unescape
from html.parser import HTMLParser
from pathlib import Path
from time import monotonic, sleep

import httpx
from support import issue, read_rows, write

import quizgen

# The question shows its number, so that a test works the answers out as a student would.
SUMS = """
    title: Sums
    draw: {a: 'integers(1001, 8999)'}
    steps: {b: 2 * a, c: b + 1000, d: a * a}
    mistakes: {tripled: {b: 3 * a}}
    statement: 'Your number is {{ a }}.'
    parts: [{answer: b, ask: Double it.}, {answer: c, ask: Add 1000 to that.}, {answer: d, ask: Square your number.}]
"""
ESSAY = """
    title: Essay
    draw: {a: 'integers(1001, 8999)'}
    steps: {b: 2 * a}
    statement: 'Your number is {{ a }}.'
    parts:
      - {answer: b, ask: Double it.}
      - type: text
        ask: Why?
        rubric: [{points: 2, text: Names the cause}, {points: 1, text: Gives an example}]
"""
ROSTER = """
    student,name,email,section
    s1,Ada Abara,ada@example.edu,North
    s2,Bo Brandt,bo@example.edu,North
    s3,Cy Costa,cy@example.edu,South
"""
NOON = datetime(2027, 2, 8, 12, tzinfo=UTC)
DUE = "timezone: UTC\ndue: 2027-02-08 13:00\n"
_NO_TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # spares each client the loading of certificates


def a_set(rules="", template=SUMS, **options):
    folder = issue(template, roster=write("roster.csv", ROSTER), **options)
    write(folder / "rules.yaml", rules)
    return folder


class Clock:
    def __init__(self):
        self.now = NOON

    def __call__(self):
        return self.now

    def advance(self, **span):
        self.now += timedelta(**span)


@contextmanager
def running(*folders, **options):
    started = Future()
    with ThreadPoolExecutor(1) as pool:
        ended = pool.submit(quizgen.serve, folders, **{"port": 0, **options}, ready=started.set_result)
        ended.add_done_callback(lambda _: started.done() or started.set_exception(ended.exception()))
        server = started.result(60)
        try:
            yield server
        finally:
            server.stop()
            ended.result(60)


def eventually(condition):
    deadline = monotonic() + 30
    while not (found := condition()):
        assert monotonic() < deadline, "it never came about"
        sleep(0.05)
    return found


def link_of(folder, student):
    return next(row["link"] for row in read_rows(Path(folder, "links.csv")) if row["student"] == student)


class Page(HTMLParser):
    """`forms` has each form's action, and the values that a browser would send."""

    def __init__(self, response):
        super().__init__()
        self.response, self.status, self.html, self.forms = response, response.status_code, response.text, []
        body = re.sub(r"(?s)<(style|script)\b.*?</\1>", "", self.html)
        self.text = " ".join(
            unescape(re.sub(r"<[^>]*>", " ", re.sub(r"</?(?:b|bdi|code|a)\b[^>]*>", "", body))).split()
        )
        self._area = None
        self.feed(self.html)

    def handle_starttag(self, tag, pairs):
        own = dict(pairs)
        if tag == "form":
            self.forms.append((str(self.response.url.join(own.get("action", ""))), {}))
        elif (
            tag in ("input", "textarea")
            and "name" in own
            and (own.get("type") not in ("radio", "checkbox") or "checked" in own)
        ):
            values = self.forms[-1][1].setdefault(own["name"], [])
            values.append(own.get("value", ""))
            self._area = values if tag == "textarea" else None

    def handle_data(self, data):
        if self._area:
            self._area[-1] += data

    def handle_endtag(self, tag):
        self._area = None

    def form(self, ending):
        return next((action, dict(fields)) for action, fields in self.forms if action.endswith(ending))

    @property
    def number(self):
        return int(re.search(r"Your number is (\d+)", self.text)[1])

    @property
    def secret(self):
        return unescape(re.search(r'id="link">([^<]+)', self.html)[1])

    @property
    def state(self):
        return json.loads(unescape(re.search(r'data-state="([^"]*)"', self.html)[1]))


def answers(a, pattern="rrr"):
    """For each part of SUMS, r is right, w is wrong, ? is unreadable and - is blank."""
    keys = 2 * a, 2 * a + 1000, a * a
    return {
        f"1{part}": {"r": str(key), "w": "-7", "?": f"{key} or so?!", "-": ""}[own]
        for part, own, key in zip("abc", pattern, keys)
    }


class Person:
    def __init__(self):
        self.client = httpx.Client(verify=_NO_TLS, follow_redirects=True, timeout=60, trust_env=False)

    def get(self, url, **query):
        return Page(self.client.get(url, params=query or None))

    def post(self, url, fields, **options):
        return Page(self.client.post(url, data=fields, **options))

    def submit(self, page, ending, fields=(), **more):
        action, own = page.form(ending)
        return self.post(action, own | dict(fields) | more)


class Student(Person):
    def __init__(self, link):
        super().__init__()
        self.link = link

    def open(self):
        return self.get(self.link)

    def hand_in(self, pattern="rrr", page=None, **fields):
        page = page or self.open()
        return self.submit(page, self.link[-20:], answers(page.number, pattern), **fields)

    def save(self, page, typed, bases=None):
        """As the page's script does."""
        known = page.state["answers"] if bases is None else bases
        changes = {label: {"value": [text], "bases": [known.get(label, [])]} for label, text in typed.items()}
        return self.client.post(f"{self.link}/save", json={"sheet": page.forms[0][1]["_sheet"][0], "changes": changes})


def students(folder):
    return [Student(row["link"]) for row in read_rows(Path(folder, "links.csv"))]


class Staff(Person):
    def __init__(self, link=None, folder=None):
        super().__init__()
        if link:
            self.home = str(self.get(link).response.url)
        if folder:
            self.home = f"{self.home.partition('/console')[0]}/console/{quizgen.open_set(folder).issued.manifest.set}"

    def page(self, path="", **query):
        return self.get(self.home + path, **query)

    def do(self, path, **fields):
        proof = self.page("/changes").forms[0][1]["_proof"]
        return self.post(self.home + path, {"_proof": proof, **fields})

    def release(self, what="marks", to="released"):
        assert self.do("/release", what=what, to=to).status == 200

    def invite(self, name, role="assistant"):
        return Staff(self.do("/staff/add", name=name, role=role).secret)


def scores(folder):
    """As `grade` has them."""
    return {own.student.id: (own.score, own.status) for own in quizgen.grade(folder, feedback=False).results}
