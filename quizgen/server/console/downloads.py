"""The set's files. Those of the grades are written by `grade` itself, at the moment of asking."""

from starlette.responses import Response

from quizgen.commands.letters import LINKS
from quizgen.commands.uploads import upload_name
from quizgen.files.spreadsheets import as_text, csv_bytes
from quizgen.server import jobs, web
from quizgen.store.record import read_record

from .changes import Change, changes_about
from .visit import Visit, action, page

_CHANGES = "changes.csv"
_GRADED = {
    "gradebook.csv": "Each student's score",
    "gradebook.xlsx": "The same, as a workbook",
    "marks.csv": "Each answer, with its key and its mark",
    "submissions.csv": "Everything that was handed in",
    "review.csv": "What still needs a person",
    "report.html": "The class report",
}


def _offered(visit: Visit) -> dict[str, str]:
    record = read_record(visit.served.target)
    platform = record.platform if record else visit.served.issued.manifest.platform
    upload = {upload_name(platform): f"The scores, to upload to {platform.title()}"} if platform else {}
    return _GRADED | upload | {_CHANGES: "Who changed what, and when", LINKS: "Each student's link"}


@page("/downloads", "Downloads", for_instructors=True)
async def downloads(visit: Visit) -> Response:
    return visit.show("downloads", files=_offered(visit))


@action("/downloads", downloads, for_instructors=True)
async def download(visit: Visit) -> Response:
    served, name = visit.served, visit.form.text("file")
    if name not in _offered(visit):
        raise web.not_found()
    if name == LINKS:
        content = served.links.table(served.issued.manifest.students)
    elif name == _CHANGES:
        rows = ([served.when(own.at), *map(as_text, own[1:])] for own in reversed(changes_about(served)))
        content = csv_bytes([Change._fields, *rows])
    else:
        async with served.amending:
            await jobs.run_job(jobs.GRADE, served.folder)
        content = (served.target / name).read_bytes()
    headers = {"content-disposition": f'attachment; filename="{name}"'}
    return Response(content, headers=headers, media_type="application/octet-stream")
