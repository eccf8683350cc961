"""The commands for running a class."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import quizgen

from . import summaries
from .app import (
    Difficulties,
    Encoding,
    Formats,
    Grades,
    Objectives,
    OwnLayouts,
    Seed,
    SetFolder,
    Sheets,
    Sources,
    app,
    examples,
    progress,
)
from .summaries import say

Roster = Annotated[
    Path | None, Option(metavar="FILE", help="CSV, TSV, xlsx or ods with student,name,email, or a platform's export.")
]
IdColumn = Annotated[str, Option(metavar="HEADING", help="The roster's column of ids.", show_default=False)]
NameColumns = Annotated[
    list[str] | None, Option(metavar="HEADING", help="Its column of names; repeat to join several.")
]
EmailColumn = Annotated[str, Option(metavar="HEADING", help="Its column of emails.", show_default=False)]
RosterPlatform = Annotated[
    str, Option(metavar="NAME", help="canvas, moodle, blackboard, brightspace or none.", show_default=False)
]
NewFolder = Annotated[Path | None, Option(metavar="DIR", help="A folder for the new set. Default: one under output/.")]


@app.command(epilog=examples("demo", "demo --serve"))
def demo(
    out: NewFolder = None,
    serve: Annotated[bool, Option("--serve", help="Then serve it, and show a student's link and the console.")] = False,
    port: Annotated[int, Option(metavar="N", help="For --serve. Default: any free one.", show_default=False)] = 0,
) -> None:
    """Generate a small set and grade sample answers to it."""
    if serve:
        from quizgen.server import require_extra

        require_extra()
    result = quizgen.demo(out)
    say(
        f"Generated {len(result.generated.worksheets)} worksheets, and graded sample answers that include "
        "typical mistakes:"
    )
    for student, _, marks, *_ in result.graded.results:
        earned, names = (
            sum(mark.points for mark in marks.values()),
            {name: None for mark in marks.values() for name in mark.mistakes},
        )
        unreadable = any(mark.verdict == "unreadable" for mark in marks.values())
        remark = ", ".join(names) or (
            "an answer needs a person" if unreadable else "all right" if marks else "sent nothing"
        )
        say(f"  {student.id}  {f'{float(earned):.3g}' if marks else '-':>5}  {remark}")
    say("Open these:", *(f"  {what:<24} {path}" for what, path in result.pages.items()))
    say("Next: quizgen list, then quizgen generate residuals --roster roster.csv")
    if serve:
        quizgen.serve(result.generated.folder, port=port, ready=summaries.serving_demo)


@app.command("list", epilog=examples("list", "list stumps", "list --objective splits --difficulty easy"))
def list_problems(
    sources: Annotated[list[str] | None, Argument(metavar="[SOURCE]...", help="Default: everything built in.")] = None,
    objective: Objectives = None,
    difficulty: Difficulties = None,
) -> None:
    """List the banks, their problems and the ready assignments."""
    listings = quizgen.list_problems(sources or (), objectives=objective or (), difficulties=difficulty or ())
    width, group = max(len(listing.source) for listing in listings), None
    for listing in listings:
        if group != (group := "assignments" if listing.is_assignment else Path(listing.source).parent.name):
            say(group)
        tags = f" [{', '.join(listing.objectives)}]" if listing.objectives else ""
        say(f"  {listing.source:<{width}}  {listing.difficulty:<6}  {listing.title}{tags}")
    say("Any name here is a SOURCE. Next: quizgen preview SOURCE, or quizgen generate SOURCE --roster roster.csv")


@app.command(
    epilog=examples(
        "generate residuals stumps --roster roster.csv --out hw1",
        "generate quiz --students 30 --format pdf --paper letter",
        "generate exam-review --roster roster.csv --format exam --versions 4",
        "generate losses my-problem.yaml --difficulty easy --format md",
    )
)
def generate(
    sources: Sources,
    out: NewFolder = None,
    roster: Roster = None,
    students: Annotated[
        int | None, Option(metavar="N", help="Unnamed students, instead of a roster. Default: 1.")
    ] = None,
    versions: Annotated[
        int | None, Option(metavar="N", help="Lettered versions that the class shares. They need no roster.")
    ] = None,
    unnamed: Annotated[
        bool, Option("--unnamed", help="Print an exam's versions with boxes for an id, and no names.")
    ] = False,
    seed: Seed = None,
    formats: Formats = None,
    paper: Annotated[str, Option(metavar="a4|letter", help="The PDF's paper.")] = "a4",
    title: Annotated[str, Option(metavar="TEXT", help="The sheet's title.", show_default=False)] = "",
    objective: Objectives = None,
    difficulty: Difficulties = None,
    layouts: OwnLayouts = None,
    order_by: Annotated[
        list[str] | None, Option(metavar="COLUMN", help="Sort the class's PDF by a roster column; repeatable.")
    ] = None,
    sheet: Sheets = None,
    encoding: Encoding = "",
    id_column: IdColumn = "",
    name_column: NameColumns = None,
    email_column: EmailColumn = "",
    platform: RosterPlatform = "",
) -> None:
    """Write a different worksheet and key for each student."""
    result = quizgen.generate(
        sources,
        out,
        roster=roster,
        students=students,
        versions=versions,
        unnamed=unnamed,
        seed=seed,
        formats=formats or (),
        paper=paper,
        title=title,
        objectives=objective or (),
        difficulties=difficulty or (),
        layouts=layouts,
        order_by=order_by or (),
        sheets=sheet or (),
        encoding=encoding,
        id_column=id_column,
        name_columns=name_column or (),
        email_column=email_column,
        platform=platform,
        progress=progress,
    )
    summaries.generated(result)


@app.command(
    epilog=examples(
        "grade hw1 hw1/responses.xlsx",
        "grade hw1 submissions.zip --no-solutions",
        "grade hw1 late.json",
        "grade hw1          (the same answers again, after editing overrides.csv or rules.yaml)",
    )
)
def grade(
    folder: SetFolder,
    submissions: Annotated[
        list[Path] | None, Argument(metavar="[FILE_OR_FOLDER]...", help="Tables, answer files, folders or zips.")
    ] = None,
    out: Annotated[Path | None, Option(metavar="FOLDER", help="Where the grades go. Default: DIR/grades.")] = None,
    feedback: Annotated[bool, Option(help="Write a feedback page for each student.")] = True,
    solutions: Annotated[
        bool | None, Option(help="Put worked solutions in the feedback. Default: as last time, at first yes.")
    ] = None,
    form: Annotated[str | None, Option("--format", metavar="html|md", help="The feedback's format.")] = None,
    merge: Annotated[bool, Option("--merge", help="Let blanks in these files keep the earlier answers.")] = False,
    replace: Annotated[
        bool, Option("--replace", help="Count only these files; all earlier work stops counting.")
    ] = False,
    platform: Annotated[
        str | None, Option(metavar="NAME", help="Write an upload for canvas, moodle, blackboard or brightspace.")
    ] = None,
    column: Annotated[
        str | None, Option(metavar="TEXT", help="The upload's grade column. Default: the set's title.")
    ] = None,
    out_of: Annotated[
        str | None, Option(metavar="N", help="That column's maximum, to scale to. Default: as the roster gives it.")
    ] = None,
    sheet: Sheets = None,
    encoding: Encoding = "",
) -> None:
    """Mark submissions: gradebook, feedback and class report."""
    result = quizgen.grade(
        folder,
        submissions or (),
        out,
        feedback=feedback,
        feedback_format=form,
        solutions=solutions,
        merge=merge,
        replace=replace,
        platform=platform,
        column=column,
        out_of=out_of,
        sheets=sheet or (),
        encoding=encoding,
        progress=progress,
    )
    summaries.graded(result)


@app.command(epilog=examples("add hw1 --roster updated-roster.csv", "add hw1 s301 s302"))
def add(
    folder: SetFolder,
    ids: Annotated[list[str] | None, Argument(metavar="[STUDENT]...", help="The late students' ids.")] = None,
    roster: Roster = None,
    sheet: Sheets = None,
    encoding: Encoding = "",
    id_column: IdColumn = "",
    name_column: NameColumns = None,
    email_column: EmailColumn = "",
    platform: RosterPlatform = "",
) -> None:
    """Add late students to an issued set."""
    result = quizgen.add_students(
        folder,
        ids or (),
        roster=roster,
        sheets=sheet or (),
        encoding=encoding,
        id_column=id_column,
        name_columns=name_column or (),
        email_column=email_column,
        platform=platform,
        progress=progress,
    )
    summaries.amended(result)


@app.command(epilog=examples("reissue hw1 s042"))
def reissue(folder: SetFolder, student: Annotated[str, Argument(metavar="STUDENT", help="An id or an email.")]) -> None:
    """Give one student new numbers; the old sheet stays on record."""
    summaries.amended(quizgen.reissue(folder, student))


@app.command(epilog=examples("correct hw1 my-problem.yaml", "correct hw1 my-problem.yaml --apply"))
def correct(
    folder: SetFolder,
    templates: Annotated[list[str], Argument(metavar="TEMPLATE...", help="Corrected templates, named as when issued.")],
    problem: Annotated[
        int | None, Option(metavar="N", help="The problem to replace, if the file has another name.")
    ] = None,
    apply: Annotated[bool, Option("--apply", help="Make the change. Without this, only show it.")] = False,
    grades: Grades = None,
) -> None:
    """Correct a template after issuing, keeping the numbers."""
    summaries.corrected(
        quizgen.correct(folder, templates, problem=problem, apply=apply, grades=grades, progress=progress)
    )


@app.command(
    "follow-up", epilog=examples("follow-up hw1", "follow-up hw1 --from residuals --problems 4 --out hw1-again")
)
def follow_up(
    folder: SetFolder,
    out: Annotated[Path | None, Option(metavar="DIR", help="A folder for the new set. Default: DIR-follow-up.")] = None,
    problems: Annotated[int, Option(metavar="N", help="The most problems on a sheet.")] = 3,
    sources: Annotated[
        list[str] | None, Option("--from", metavar="SOURCE", help="More problems to choose among.")
    ] = None,
    seed: Seed = None,
    formats: Annotated[
        list[str] | None, Option("--format", metavar="html|md|pdf", help="Default: the graded set's.")
    ] = None,
    grades: Grades = None,
) -> None:
    """Write a fresh set aimed at each student's mistakes."""
    result = quizgen.follow_up(
        folder,
        out,
        problems=problems,
        sources=sources or (),
        seed=seed,
        formats=formats or (),
        grades=grades,
        progress=progress,
    )
    summaries.generated(result)
