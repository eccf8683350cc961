import compileall
import gc
import os
from contextlib import ExitStack
from functools import cache
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=100)
settings.load_profile("seeded")
# On tables this small the libraries' threads only wait for each other, and take the other tests' core to do it.
os.environ |= dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
gc.set_threshold(200_000, 20, 100)  # as the command line does


def pytest_sessionstart():
    """Where Python is told to write no bytecode, each command that a test runs would compile quizgen afresh."""
    compileall.compile_dir(Path(__file__).parents[1] / "quizgen", quiet=2)


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def with_shared_bytes_intact():
    """Names the test that calls Q(text) on one digit. Otherwise only a later one would fail, in gzip."""
    before = b"\0".hex()
    yield
    assert b"\0".hex() == before, "use exact.from_text, not Q(text)"


@pytest.fixture(scope="session")
def every_problem(tmp_path_factory):
    """An open set with one sheet, s001's, that holds every built-in problem."""
    from support import BANKS

    import quizgen

    folder = tmp_path_factory.mktemp("every-problem") / "set"
    return quizgen.open_set(quizgen.generate(BANKS, folder, formats="md", seed="s", title="T").folder)


@pytest.fixture(scope="session")
def drivers():
    """Starts each browser when a test first asks for it."""
    from browsers import BROWSERS

    with ExitStack() as running:
        yield cache(lambda name: running.enter_context(BROWSERS[name]()))


@pytest.fixture(params=["chromium", "firefox", "webkit"])
def tab(request, drivers):
    from browsers import Tab

    yield (tab := Tab(drivers(request.param)))
    tab.run("try { localStorage.clear() } catch {}")


@pytest.fixture
def clock(monkeypatch):
    """The time for a server and for grading, which moves only when a test moves it."""
    from serving import Clock

    monkeypatch.setattr("quizgen.files.times.now", clock := Clock())
    return clock
