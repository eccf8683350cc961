"""What a served set must never give away or lose."""

import os
import re
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import pytest
from serving import ESSAY, SUMS, Person, Staff, Student, a_set, answers, running, scores, students
from support import cli, issue, manifest, write

import quizgen
from quizgen import limits
from quizgen.server import console, student_routes
from quizgen.server.lti import routes as lti

FOR_ASSISTANTS = {
    *("", "/screen", "/queue", "/queue/next", "/queue/item", "/changes", "/student", "/student/feedback"),
    *("/student/override", "/student/extension", "/student/reissue", "/student/count"),
    *("/scans", "/scans/grid", "/scans/page", "/scans/confirm"),
}


def every_route():
    routes = [*student_routes.ROUTES, *console.routes(), *lti.ROUTES]
    return [(method, route.path) for route in routes for method in route.methods - {"HEAD"}]


def test_every_route_as_every_role():
    folder, other = a_set(), issue(SUMS, title="Other")
    with running(folder, other, lti=write("none.yaml", "")) as server:
        (ada, bo, cy), staff = students(folder), Staff(server.console, folder)
        a, b = ada.open().number, bo.open().number
        ada.hand_in("rww")
        bos_receipt = str(bo.hand_in("rrw").response.url).rpartition("/")[2]
        staff.do("/student/link", student="s3")
        gone = staff.do("/staff/add", name="Gone", role="instructor").secret
        staff.submit(staff.page("/staff"), "/staff/revoke")
        stranger = Staff(server.console, other).do("/staff/add", name="Stranger", role="instructor").secret
        tam, its = staff.invite("Tam"), Staff(stranger)
        (cookie,) = staff.client.cookies.keys()
        tokens = {
            "nobody": "0" * 40,
            "a student": ada.link,
            "a revoked student": cy.link,
            "a worksheet's name": manifest(folder)["students"][1]["sheets"][0]["token"],
            "revoked staff": gone,
            "another set's instructor": stranger,
        }
        private = (
            rf"\b(?:{a + a + 1000}|{a * a}|{b}|{2 * b}|{b * b}|Brandt|Costa|bo@example)\b|{bo.link[-40:]}|Not right"
        )
        fields = {
            "student": "s2",
            "attempt": "1",
            "item": "again-1-1a",
            "file": "marks.csv",
            "what": "marks",
            "to": "released",
        }
        before = staff.page("/changes").text
        assert len(every_route()) > 35
        for role, token in tokens.items():
            token, visitor = token.rpartition("/")[2], Person()
            visitor.client.headers["cookie"] = f"{cookie}={token}"
            sent = fields | {"_proof": its.page().forms[0][1]["_proof"]}
            for method, path in every_route():
                url = server.url + path.format(token=token, key=bos_receipt, set=manifest(folder)["set"])
                page = visitor.get(url, **sent) if method == "GET" else visitor.post(url, sent)
                assert page.status < 500 and not re.search(private, page.text), (role, method, path)
                assert page.response.headers["referrer-policy"] == "no-referrer"
                assert page.response.headers["cache-control"] == "no-store"
                if "{set}" in path or "{key}" in path or (path.startswith("/s/") and role != "a student"):
                    assert page.status in (403, 404, 429), (role, method, path)
        for method, path in every_route():
            if path.startswith("/console/{set}") and (rest := path.partition("}")[2]) not in FOR_ASSISTANTS:
                assert (tam.page(rest) if method == "GET" else tam.do(rest, **fields)).status == 403, path
        assert bo.link not in tam.page("/student", student="s2").html
        assert re.search(private, tam.page("/student/feedback", **fields).text)  # the search can find them
        assert staff.page("/changes").text == before
        for name in ("manifest.json", "keys/", "links.csv", "grades/ledger.sqlite", "s/%2e%2e/answers.csv"):
            assert ada.get(f"{server.url}/{name}").status == 404


def test_a_post_from_another_site_changes_nothing():
    folder = a_set()
    with running(folder) as server:
        (ada, *_), staff = students(folder), Staff(server.console)
        release = {"what": "marks", "to": "released"}
        assert staff.post(f"{staff.home}/release", release).status == 403
        release |= staff.page().forms[0][1]
        for headers in (
            {"sec-fetch-site": "cross-site"},
            {"sec-fetch-site": "same-site"},
            {"origin": "https://a.example"},
        ):
            assert staff.post(f"{staff.home}/release", release, headers=headers).status == 403
            assert ada.post(ada.link, {"1a": "1"}, headers=headers).status == 403
        assert "Nothing has been changed" in staff.page("/changes").text and "Attempt" not in ada.open().text
        assert "frame-ancestors 'none'" in staff.page().response.headers["content-security-policy"]
        cookie = Person().client.get(server.console, follow_redirects=False).headers["set-cookie"].lower()
        assert "httponly" in cookie and "samesite=lax" in cookie


def test_a_students_text_stays_text_in_the_console():
    folder, text = (
        a_set("release: {marks: at-once}\nattempts: 1\n", ESSAY),
        '=1</textarea>"><img src=x> $\\frac{$ {{7}}',
    )
    with running(folder) as server:
        (ada, *_), staff = students(folder), Staff(server.console)
        marks = ada.post(ada.link, {"1a": text, "1b": text})
        pages = [marks, ada.submit(marks, "/query", part="1a", words=text), ada.post(ada.link, {"1a": text})]
        pages += [staff.page(path, student="s1", attempt="1") for path in ("/student", "/student/feedback", "/changes")]
        pages.append(item := staff.do("/queue/next"))
        pages += [item := staff.do("/queue/next", item=item.form("/item")[1]["item"]) for _ in range(2)]
        for page in pages:
            assert text in page.text and "<img src=x" not in page.html
        assert ",'=1</textarea>" in staff.do("/downloads", file="changes.csv").html.replace('"', "")


def test_limits_hold_for_one_link_and_spare_its_neighbours():
    folder = a_set()
    with running(folder) as server:
        ada, bo, _ = students(folder)
        assert ada.post(ada.link, {"1a": "1" * (limits.PART_LENGTH + 1)}).status == 413
        assert ada.post(ada.link, {"other": "1" * limits.REQUEST_BYTES}).status == 413
        for body in (b"[" * 100_000, b"\xff", b'{"sheet": "1.0", "changes": {"9z": {"value": [], "bases": []}}}'):
            headers = {"content-type": "application/json"}
            assert ada.client.post(f"{ada.link}/save", content=body, headers=headers).status_code == 400
        assert any(ada.client.post(ada.link, data={}).status_code == 429 for _ in range(500))
        assert any(ada.client.get(f"{server.url}/s/{at:040}").status_code == 429 for at in range(500))
        assert "Attempt 1" in bo.hand_in().text


@pytest.mark.parametrize("options, cause", [
    ({"url": "http://quiz.example.edu"}, "is not HTTPS"),
    ({"url": "http://localhost.example.edu"}, "is not HTTPS"),
    ({"url": "quiz.example.edu"}, "--url cannot be"),
    ({"host": "0.0.0.0"}, "would cross the network unhidden"),
])  # fmt: skip
def test_an_unsafe_address_is_refused_before_anything_is_opened(options, cause, monkeypatch):
    monkeypatch.setattr("socket.create_server", None)
    with pytest.raises(quizgen.InputError, match=cause):
        quizgen.serve("hw1", **options)


@contextmanager
def process(*arguments, **options):
    """It gives the process, and what it printed on starting."""
    command = [sys.executable, "-m", "quizgen", *map(str, arguments), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options) as server:
        try:
            printed = ""
            while "console" not in (line := server.stdout.readline()).partition("http")[0].lower() or "Serv" in line:
                assert line, printed
                printed += line
            yield server, printed + line
        finally:
            server.kill()


def test_what_was_acknowledged_survives_a_kill_and_no_token_is_logged():
    folder = a_set()
    with process("serve", folder) as (server, log):
        ada, bo, _ = students(folder)
        assert ada.link.startswith("http://127.0.0.1:")
        Staff((folder / "grades/console-link.txt").read_text().strip()).page("/nothing")
        assert ada.save(ada.open(), {"1a": "12"}).status_code == 200
        assert "Attempt 1" in bo.hand_in().text
        server.kill()
        assert not re.search("[0-9a-f]{40}", log + server.stdout.read())
    with running(folder):
        assert students(folder)[0].open().state["answers"] == {"1a": ["12"]}
    assert scores(folder)["s2"] == (3, "graded")


@pytest.mark.skipif(sys.platform != "linux", reason="it limits another process's files")
def test_a_full_disk_says_not_saved_and_loses_nothing_on_the_page():
    import resource

    folder = a_set()
    with process("serve", folder, preexec_fn=lambda: signal.signal(signal.SIGXFSZ, signal.SIG_IGN)) as (server, _):
        ada, *_ = students(folder)
        ada.save(sheet := ada.open(), answers(sheet.number, "r--"))
        sheet, unlimited = ada.open(), resource.RLIM_INFINITY
        resource.prlimit(server.pid, resource.RLIMIT_FSIZE, (0, unlimited))
        assert "not saved" in ada.save(sheet, {"1b": "5"}).json()["error"]
        for pattern in ("r--", "rrr"):  # the first needs only the ledger
            refused = ada.hand_in(pattern, sheet)
            assert refused.status == 507 and "Not saved, and not handed in" in refused.text
        assert "1b" not in ada.open().state["answers"] and "Attempt" not in ada.open().text
        resource.prlimit(server.pid, resource.RLIMIT_FSIZE, (unlimited, unlimited))
        assert "Attempt 1" in ada.submit(refused, ada.link[-20:]).text
    assert scores(folder)["s1"] == (3, "graded")


def test_nothing_is_acknowledged_before_it_is_flushed(monkeypatch):
    folder, flushed = a_set(), {}

    def fsync(descriptor):
        for log in folder.glob("grades/*-wal"):
            if os.path.samestat(log.stat(), os.fstat(descriptor)):
                content = log.read_bytes()
                time.sleep(0.02)
                flushed[log.name] = content

    def work(student, typed):
        student.save(student.open(), {"1a": typed})
        assert typed.encode() in flushed["serving.sqlite-wal"]
        student.client.post(student.link, data={"1a": typed}, follow_redirects=False)
        assert typed.encode() in flushed["ledger.sqlite-wal"]

    with running(folder), ThreadPoolExecutor(3) as pool:
        monkeypatch.setattr("quizgen.server.flushing._sync", fsync)
        list(pool.map(work, students(folder), ("first draft", "second draft", "third draft")))
        sheet = (ada := students(folder)[0]).open()
        monkeypatch.setattr("quizgen.server.flushing._sync", lambda _: os.close(-1))
        assert ada.save(sheet, {"1b": "1"}).status_code == 507
        monkeypatch.setattr("quizgen.server.flushing._sync", fsync)
    assert [path.name for path in folder.glob("grades/ledger*")] == ["ledger.sqlite"]


def test_work_is_not_acknowledged_into_a_folder_that_was_deleted():
    folder, other = a_set(), a_set(title="Other")
    with running(folder, other):
        sheet = (ada := students(folder)[0]).open()
        shutil.rmtree(folder / "grades")
        assert ada.hand_in("rrr", sheet).status == 507
        assert "Attempt 1" in students(other)[0].hand_in().text


def test_a_backup_whose_ledger_is_the_newer_gives_no_attempt_back():
    folder = a_set("release: {marks: at-once}\nattempts: 2\n")
    with running(folder), closing(sqlite3.connect(folder / "grades/serving.sqlite")) as desk:
        ada, *_ = students(folder)
        seen = ada.open().number
        desk.execute("VACUUM INTO 'copy.sqlite'")
        ada.hand_in("rww")
    (folder / "../copy.sqlite").replace(folder / "grades/serving.sqlite")
    with running(folder):
        sheet = students(folder)[0].open()
        assert sheet.number != seen and "attempt 2 of 2" in sheet.text


def test_the_demo_shows_a_link_and_the_console():
    with process("demo", "--serve") as (_, printed):
        link, sign_in = re.findall(r"http://\S+", printed)
        assert "Hand in" in Student(link).open().text
        assert "Take the next of 1" in Staff(sign_in).page("/queue").text


def test_the_core_needs_none_of_the_extra():
    for name in ("starlette", "uvicorn", "httptools", "httpx", "jwt", "cryptography"):
        write(f"{name}.py", "raise SystemExit('the extra was imported')")
    assert [cli(*own).returncode for own in (["--help"], ["serve", "--help"], ["demo"])] == [0, 0, 0]
    code = "import sys; sys.modules['uvicorn'] = None; import quizgen.cli; quizgen.cli.main()"
    refused = subprocess.run([sys.executable, "-c", code, "serve", "hw1"], capture_output=True, text=True)
    assert refused.returncode == 2 and '".[serve]"' in refused.stderr
