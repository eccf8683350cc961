"""The command that serves sets."""

import signal
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import quizgen

from . import summaries
from .app import app, examples


@app.command(epilog=examples("serve hw1", "serve hw1 hw2 --url https://quiz.example.edu --lti platforms.yaml"))
def serve(
    folders: Annotated[list[Path], Argument(metavar="DIR...", help="The folders that generate wrote.")],
    host: Annotated[
        str, Option(metavar="ADDRESS", help="Where to listen. The default is this machine alone.")
    ] = "127.0.0.1",
    port: Annotated[int, Option(metavar="N", help="0 takes any free one.")] = 8000,
    url: Annotated[str | None, Option(metavar="PUBLIC", help="The https address that students use.")] = None,
    lti: Annotated[Path | None, Option(metavar="FILE", help="A YAML list of LTI 1.3 platforms.")] = None,
) -> None:
    """Give each student a link to work at, and yourself a console."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # a service's stop closes the files as Ctrl-C does
    quizgen.serve(folders, host=host, port=port, url=url, lti=lti, ready=lambda own: summaries.serving(own, bool(lti)))
