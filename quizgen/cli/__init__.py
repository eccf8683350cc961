"""The command line. It only parses options, calls the Python API and prints."""

import gc
import io
import os
import sys

from quizgen import workers
from quizgen.errors import InputError


def main() -> None:
    # numpy's threads are of no use on exact numbers, and take time to start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if sys.platform == "linux":  # a command has no threads when its workers start; macOS cannot fork safely
        os.environ.setdefault(workers.START, "fork")
    # The work makes many small objects and almost no cycles.
    gc.set_threshold(200_000, 20, 100)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")  # a pipe on Windows is not UTF-8 by default
    from . import authoring, classes, publishing, scanning, serving, term  # noqa: F401 (each adds its commands)
    from .app import app

    # Typer reads the options of every command before it runs one.
    names = [own.name or getattr(own.callback, "__name__", "") for own in app.registered_commands]
    if named := [own for own, name in zip(app.registered_commands, names) if sys.argv[1:2] == [name]]:
        app.registered_commands = named
    try:
        app(prog_name="quizgen")
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
    except OSError as error:
        print(
            f"Error: {error.filename or 'a file'}: {error.strerror}. Check the path and its permissions.",
            file=sys.stderr,
        )
        sys.exit(2)
    finally:
        gc.freeze()  # spares the interpreter a last search for cycles on its way out
