"""The manual's recipes for a public machine, run with only their names, ports and paths changed."""

import os
import re
import socket
import ssl
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
from serving import Staff, Student, a_set, answers, eventually, link_of, scores
from support import program, write
from test_docs import blocks

from quizgen.server.lti.platforms import read_platforms
from quizgen.store.rules import read_rules

# Caddy is to issue its own certificate, listen on loopback alone, and leave the machine as it is.
LOCAL = "{\n\tadmin off\n\tlocal_certs\n\tskip_install_trust\n\tauto_https disable_redirects\n"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def started(command, log, **options):
    with open(log, "a") as file, subprocess.Popen(command, stdout=file, stderr=file, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def test_caddy_the_services_command_and_a_backup():
    caddy, _ = program("caddy"), program("sqlite3")
    home, public, port = Path("srv").resolve(), f"localhost:{free_port()}", free_port()
    home.mkdir()
    folder = a_set().rename(home / "hw1")

    def recipe(language, at=0):
        text = blocks("serving.md", language)[at].replace("quiz.example.edu", public).replace("8000", str(port))
        text = text.replace("/opt/quizgen/bin/quizgen", f"{sys.executable} -m quizgen")
        return text.replace("/srv/quizgen", str(home)).replace("/var/backups/quizgen", str(home.with_name("backups")))

    def through_caddy(person):
        person.client = httpx.Client(verify=ssl.create_default_context(cafile=root), follow_redirects=True, timeout=30)
        return person

    def is_up():
        with suppress(OSError, httpx.TransportError):
            return through_caddy(Staff()).get(f"https://{public}").status == 200

    site = recipe("caddyfile").replace("{\n", LOCAL, 1).replace("\tencode", "\tbind 127.0.0.1\n\tencode")
    write("Caddyfile", site.replace("lb_try_duration 5s", "lb_try_duration 0.1s"))
    service, root = re.search("ExecStart=(.*)", recipe("ini"))[1], "caddy/pki/authorities/local/root.crt"
    own_files = os.environ | dict.fromkeys(("XDG_DATA_HOME", "XDG_CONFIG_HOME"), os.getcwd())
    with started([caddy, "run"], "log", env=own_files):
        with started(f"exec {service}", "log", shell=True, cwd=home) as server:
            eventually(is_up)
            ada, bo = (through_caddy(Student(link_of(folder, who))) for who in ("s1", "s2"))
            assert ada.link.startswith(f"https://{public}/s/") and "Attempt 1" in ada.hand_in().text
            bo.save(sheet := bo.open(), answers(sheet.number))
            signed_in = through_caddy(Staff()).get((folder / "grades/console-link.txt").read_text().strip())
            assert "1 handed in" in signed_in.text and "Secure" in signed_in.response.history[0].headers["set-cookie"]
            subprocess.run(["sh", "-c", recipe("sh", 1)], check=True)
        assert server.returncode == 0 and ada.open().status == 502
        home.rename("lost")
        next(Path("backups").iterdir()).rename(home)
        with started(f"exec {service}", "log", shell=True, cwd=home):
            eventually(is_up)
            bo.submit(bo.open(), bo.link[-20:])
    assert scores(folder) == {"s1": (3, "graded"), "s2": (3, "graded"), "s3": (None, "missing")}
    log = Path("log").read_text()
    assert '"status":502' in log and not re.search("/s/|sign-in/", log)


def test_the_example_rules_and_platform_are_accepted():
    rules, platforms = blocks("serving.md", "yaml")
    assert read_rules(write("set/rules.yaml", rules).parent).minutes == 50
    assert read_platforms(write("platforms.yaml", platforms))[0].has_deployment("1")
