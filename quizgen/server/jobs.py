"""Commands that take the set's lock or a whole core. Each runs in a process of its own, so that nobody waits."""

import os
import subprocess
import sys
from pathlib import Path

import msgspec

from quizgen.errors import InputError
from quizgen.store.manifest import Student

ADD, REISSUE, GRADE = "add", "reissue", "grade"


async def run_job(name: str, folder: Path, students: list[Student] | None = None) -> None:
    from starlette.concurrency import run_in_threadpool

    done = await run_in_threadpool(
        subprocess.run,
        [sys.executable, "-P", "-m", __name__, name, str(folder.resolve())],
        input=msgspec.json.encode(students or []),
        capture_output=True,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "QUIZGEN_WORKERS": "none"},
    )
    if done.returncode:
        raise InputError((done.stderr.decode("utf-8", "replace").strip() or f"{name} was stopped").splitlines()[-1])


def _main(name: str, folder: Path, students: list[Student]) -> None:
    from quizgen.commands.amend import add_people, reissue
    from quizgen.commands.grade import grade
    from quizgen.store.gradings import GRADES
    from quizgen.store.record import read_record

    if name == ADD:
        add_people(folder, students)
    elif name == REISSUE:
        reissue(folder, students[0].id)
    else:
        grade(folder, feedback=bool((record := read_record(folder / GRADES)) and record.pages))


if __name__ == "__main__":
    try:
        _main(sys.argv[1], Path(sys.argv[2]), msgspec.json.decode(sys.stdin.buffer.read(), type=list[Student]))
    except InputError as error:
        sys.exit(str(error))
