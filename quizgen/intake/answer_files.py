"""One student's answers as text: the worksheet's download, a filled Markdown worksheet, or lines like "1a: 3"."""

import re
from dataclasses import dataclass

import msgspec

from quizgen.errors import Place
from quizgen.store.ledger import STUDENT
from quizgen.store.manifest import ANSWER_FORMAT

from . import headings
from .rich_text import as_typed

_JSON_MARK = re.compile(r'"quizgen"\s*:')
_STAMP = re.compile(r"quizgen (\d{1,3}), set (\w+), sheet (\w+), issue (\d{1,6})")
_SLOT = re.compile(r"[\s>*_-]*+Answer (\d+[a-z])\b[^:]*:(?:\*\*|__)?(.*)", re.IGNORECASE)
_SHEET_TEXT = re.compile(r"\s*(?:#|\*\*\(|---|Leave this line)")
_LINE = re.compile(
    r"[\s>*_-]*+([^:=]{1,30}?)(?:\*\*)?\s*(?:[:=]|(?<=[\d.(][a-zA-Z])(?:[.)]?\s+|[.)]$)(?![\s:=]))(?:\*\*)?(.*)"
)
_LONGEST_LINE = 10_000  # longer than any answer that can be read
_NEXT_ON_LINE = re.compile(r"[,;]\s*(?=\d+[a-zA-Z]\s*[:=])")


@dataclass(slots=True)
class Submission:
    """Answers by part label, with whatever says whose they are and when they were sent."""

    place: Place
    answers: dict[str, str]
    who: tuple[str, ...] = ()  # ids and emails, which must not point to different students
    hints: tuple[str, ...] = ()  # from a file name or a name column; used when nothing else is known
    uploader: tuple[str, ...] = ()  # who the platform says sent the file
    accounts: tuple[str, ...] = ()  # other accounts that the file's name could stand for
    time: str = ""
    clock: str = ""  # whose it is
    saved: str = ""  # the student's own time, where a better clock gave `time`
    sequence: int = 0
    flagged_late: bool = False
    day_first: bool | None = None  # how the file's dates are written, where that can be told
    set: str = ""
    token: str = ""
    issue: int = 0
    version: str = ""  # as it was typed
    fault: str = ""  # why it cannot be marked
    content: str = ""  # a digest of a file or row with a fault, which has no answers to be known by
    inside: str = ""  # its file's path within the folder or zip that was passed
    named_for: tuple[str, ...] = ()  # that file's name, and its folder's
    introduces: str = ""  # it is no work, but a platform's word that this account is that of `who`

    @property
    def claimed_student(self) -> str:
        """What it calls its student, for a message."""
        return next(iter((*self.who, *self.hints)), "")

    def take_time(self, time: str, clock: str) -> None:
        """Prefer a form's or a platform's time to the one inside an answer file."""
        self.saved = self.time if self.clock == STUDENT else self.saved
        self.time, self.clock = time, clock


class _AnswerFile(msgspec.Struct):
    quizgen: int
    set: str
    student: str
    issue: int
    sheet: str
    answers: dict[str, str | float | list[str | float]]
    saved: str = ""


def holds_answer_file(text: str) -> bool:
    return "quizgen" in text and bool(_JSON_MARK.search(_unescaped(text)))


def _unescaped(text: str) -> str:
    """Text pasted into a platform's rich editor comes back as HTML, sometimes with curled quotes."""
    if not text.lstrip().startswith("{") and (typed := as_typed(text)) != text:
        text = typed.replace("\n", " ")
    return text if _JSON_MARK.search(text) else text.replace("“", '"').replace("”", '"')


def read_answer_file(text: str, place: Place) -> Submission:
    text = _unescaped(text)
    try:
        file = msgspec.json.decode(text[text.find("{") : text.rfind("}") + 1], type=_AnswerFile, strict=False)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        named = re.search(r'"student"\s*:\s*"([^"]*)"', text)
        return Submission(place, {}, (named[1],) if named else (), fault=f"the answer file is damaged ({error})")
    answers = {
        label.lower(): "; ".join(map(str, typed)) if isinstance(typed, list) else str(typed)
        for label, typed in file.answers.items()
    }
    fault = "" if file.quizgen == ANSWER_FORMAT else f"the answer file has format {file.quizgen}; upgrade quizgen"
    fault = fault or ("" if file.set and file.sheet else "the answer file does not name its set and sheet")
    answers = {label: typed.strip() if typed.strip("; ") else "" for label, typed in answers.items()}
    return Submission(
        place,
        answers,
        (file.student,),
        time=file.saved,
        clock=STUDENT if file.saved else "",
        set=file.set,
        token=file.sheet,
        issue=file.issue,
        fault=fault,
    )


def read_typed_file(text: str, place: Place) -> Submission | None:
    """A filled Markdown worksheet, or a list of answers. None if the text holds neither."""
    submission, text = Submission(place, {}), as_typed(text)
    if stamp := _STAMP.search(text):
        submission.set, submission.token, submission.issue = stamp[2], stamp[3], int(stamp[4])
    lines = [line[:_LONGEST_LINE] for line in text.splitlines() if not line.startswith("```")]
    has_slots = any(map(_SLOT.match, lines))
    typed: dict[str, list[list[str]]] = {}
    current: list[str] | None = None  # the lines of the answer being read
    for line in lines if has_slots else [piece for whole in lines for piece in _NEXT_ON_LINE.split(whole)]:
        if start := _answer_start(line, has_slots):
            typed.setdefault(start[0], []).append(current := [start[1]])
        elif not stamp and (named := _LINE.match(line)) and headings.meaning(named[1]) in (headings.ID, headings.EMAIL):
            submission.who += (named[2].strip(),)
        elif _SHEET_TEXT.match(line) or (
            not has_slots and not line.strip() and current and any(map(str.strip, current))
        ):
            current = None
        elif current is not None:
            # Working on several lines is kept whole, so that it goes to review rather than being half read.
            current.append(line)
    for label, attempts in typed.items():
        texts = ("\n".join(filter(None, map(_filled, own))) for own in attempts)
        submission.answers[label] = " or ".join(dict.fromkeys(filter(None, texts)))
    return submission if submission.answers else None


def _answer_start(line: str, has_slots: bool) -> tuple[str, str] | None:
    """The part that a line starts, and the text after its label."""
    if has_slots:
        return (slot[1].lower(), slot[2]) if (slot := _SLOT.match(line)) else None
    match = _LINE.match(line)
    if (
        not match
        or not (part := headings.part_label(match[1]))
        or (match[1].isdigit() and "=" in match[0][: match.start(2)])
    ):
        return None
    # In "4c - 3.67" the dash may be a minus sign or a separator.
    unclear = re.match(r"[-–] ", match[2]) and not re.search("[:=]", match[0][: match.start(2)])
    return part[0], f"{match[2]} or {match[2][2:]}" if unclear else match[2]


def _filled(text: str) -> str:
    """What was typed into a slot, without the slot's line or any emphasis around it."""
    text = re.sub(r"(?:\\?_){2,}", " ", text).strip().strip("`_").strip()
    return text.strip("*").strip() if text.startswith("*") else text
