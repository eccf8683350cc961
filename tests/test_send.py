"""`quizgen send`, against a real SMTP server on this machine."""

import email
import email.policy
import socket
import ssl
from itertools import pairwise
from pathlib import Path
from types import SimpleNamespace

import pytest
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from support import THREE, by_student, cli, issue, snapshot, typed_table, write

import quizgen
from quizgen import InputError
from quizgen.mail import delivery, log

ROSTER = "student,name,email\nann,Änn,ann@example.edu\nbob,Bob,bob@example.edu\ncat,Cat,cat@example.edu\n"
pytestmark = pytest.mark.filterwarnings("ignore:.*(login_data|AUTH)")


class Inbox:
    def __init__(self):
        self.mail, self.replies, self.hang_up_on = [], {}, None

    async def handle_RCPT(self, server, session, envelope, address, options):
        envelope.rcpt_tos.append(address)
        return self.replies.get(address, "250 OK")

    async def handle_DATA(self, server, session, envelope):
        assert session.authenticated
        self.mail.append((*envelope.rcpt_tos, email.message_from_bytes(envelope.content, policy=email.policy.default)))
        if self.hang_up_on in envelope.rcpt_tos:
            server.transport.abort()
        return "250 OK"

    @property
    def got(self):
        return [address.partition("@")[0] for address, _ in self.mail]


@pytest.fixture
def inbox(request, monkeypatch):
    tls, authority = getattr(request, "param", "starttls"), trustme.CA()
    authority.issue_cert("127.0.0.1").configure_cert(context := ssl.create_default_context(ssl.Purpose.CLIENT_AUTH))
    authority.cert_pem.write_to_path("authority.pem")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    settings = {"HOST": "127.0.0.1", "PORT": port, "USER": "me@example.edu", "PASSWORD": "hunter2"}
    for name, value in (settings | {"TLS": tls if tls == "implicit" else ""}).items():
        monkeypatch.setenv(f"QUIZGEN_SMTP_{name}", str(value))
    monkeypatch.setenv("SSL_CERT_FILE", str(Path("authority.pem").resolve()))
    controller = Controller(
        handler := Inbox(),
        "127.0.0.1",
        port,
        server_hostname="test",
        ssl_context=context if tls == "implicit" else None,
        tls_context=context if tls == "starttls" else None,
        auth_require_tls=False,
        authenticator=lambda *given: AuthResult(success=given[-1].password == b"hunter2", handled=False),
    )
    controller.start()
    yield handler
    controller.stop()


@pytest.fixture
def folder():
    return issue(THREE, roster=write("r.csv", ROSTER), title="HW =?utf-8?q?=0ABcc:_x@example.edu?=")


def send(folder, what="worksheets", **options):
    return quizgen.send(folder, what, **{"send": True, "per_minute": 100_000, **options})


def test_without_send_it_only_shows_what_would_go(folder, inbox):
    before, printed = snapshot(folder), cli("send", folder, "worksheets").stdout
    assert "3 messages would go" in printed and "bob@example.edu" in printed
    assert (inbox.mail, snapshot(folder)) == ([], before)


@pytest.mark.parametrize("inbox", ["starttls", "implicit"], indirect=True)
def test_each_student_gets_their_own_worksheet_once(folder, inbox):
    assert send(folder).sent == inbox.got == ["ann", "bob", "cat"]
    for (_, message), row in zip(inbox.mail, by_student(folder / "students.csv").values()):
        (attached,) = message.iter_attachments()
        assert attached.get_payload(decode=True) == (folder / row["worksheet"]).read_bytes()
        assert (message["To"], message["Bcc"]) == (row["email"], None)
        assert f"Hello {row['name']}," in message.get_body(["plain"]).get_content()
    quizgen.reissue(folder, "bob")
    assert (send(folder).earlier, inbox.got[3:]) == (["ann", "cat"], ["bob"])
    assert not any(b"hunter2" in content for content in snapshot(folder).values())


def test_feedback_goes_only_when_it_is_up_to_date_and_again_only_if_it_changed(folder, inbox):
    quizgen.grade(folder, typed_table("in.csv", folder, (0, "rrr"), (1, "rww")))
    assert send(folder, "feedback").sent == ["ann", "bob"]
    write(folder / "overrides.csv", "student,part,points\nbob,1b,1\n")
    with pytest.raises(InputError, match="out of date"):
        send(folder, "feedback")
    quizgen.grade(folder)
    assert send(folder, "feedback").sent == ["bob"]
    assert "<b>2</b> of 3" in next(inbox.mail[-1][1].iter_attachments()).get_content()


def test_links_come_from_a_host_or_from_the_list(folder, inbox):
    with pytest.raises(InputError, match=r"quizgen serve.*--url"):
        send(folder, "links")
    send(folder, "links", url="https://example.edu/worksheets/")
    assert (
        f"https://example.edu/{by_student(folder / 'students.csv')['cat']['worksheet']}"
        in inbox.mail[2][1].get_content()
    )
    write(folder / "links.csv", "student,name,email,link\nbob,Bob,bob@example.edu,https://example.edu/s/abc\n")
    assert list(send(folder, "links").held) == ["ann", "cat"]
    assert "https://example.edu/s/abc" in inbox.mail[3][1].get_content()


@pytest.mark.parametrize("reply", ["550 No such user", "451 Try later", "421 Closing"])
def test_a_refused_message_holds_up_no_other_and_goes_next_time(folder, inbox, reply):
    inbox.replies["bob@example.edu"] = reply
    assert reply in send(folder).held["bob"]
    inbox.replies.clear()
    assert (send(folder).held, inbox.got) == ({}, ["ann", "cat", "bob"])


def test_a_message_that_may_have_arrived_is_repeated_only_on_request(folder, inbox):
    inbox.hang_up_on = "bob@example.edu"
    with pytest.raises(InputError, match="1 message went"):
        send(folder)
    inbox.hang_up_on = None
    assert ("may have arrived" in send(folder).held["bob"], inbox.got) == (True, ["ann", "bob", "cat"])
    assert send(folder, again="bob").sent == ["bob"]


def test_the_rate_limit_holds_across_runs(folder, inbox, monkeypatch):
    now, times = [1000.0], []
    clock = SimpleNamespace(
        time=lambda: now[0], sleep=lambda seconds: times.append(now[0] + seconds) or now.__setitem__(0, times[-1])
    )
    monkeypatch.setattr(delivery, "time", clock)
    monkeypatch.setattr(log, "time", clock)
    send(folder, per_minute=12)
    send(folder, per_minute=12, again="ann")
    assert [b - a for a, b in pairwise(times)] == [5, 5, 5]


@pytest.mark.parametrize(
    ("inbox", "setting", "value", "words"),
    [
        ("plain", "QUIZGEN_SMTP_USER", "me@example.edu", "STARTTLS"),
        ("starttls", "SSL_CERT_FILE", "none.pem", "cannot be trusted"),
        ("starttls", "QUIZGEN_SMTP_PASSWORD", "wrong", "refuses the password"),
        ("starttls", "QUIZGEN_SMTP_PASSWORD", "", "no password"),
    ],
    indirect=["inbox"],
)
def test_nothing_goes_without_trusted_tls_and_the_password(folder, inbox, monkeypatch, setting, value, words):
    monkeypatch.setenv(setting, value)
    with pytest.raises(InputError, match=words):
        send(folder)
    assert inbox.mail == []


def test_a_missing_shared_or_double_address_is_held_back(inbox):
    roster = 'student,email\na,\nb,x@example.edu\nc,X@example.edu\nd,"d@example.edu, e@example.edu"\ne,e@example.edu\n'
    result = cli("send", issue(THREE, roster=write("r.csv", roster)), "worksheets", "--send")
    assert (result.returncode, inbox.got) == (1, ["e"])
    assert "Not sent to 4 students" in result.stdout
