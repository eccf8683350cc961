"""One student's answers as text: the worksheet's download, a filled Markdown worksheet, or lines like "1a: 3"."""

import html
import re
from dataclasses import dataclass

import msgspec

from quizgen.errors import Place

from . import headings

FORMAT = 1
_JSON_MARK = re.compile(r'[{,]\s*"quizgen"\s*:')
_STAMP = re.compile(r"quizgen (\d{1,3}), set (\w+), sheet (\w+), issue (\d{1,6})")
_SLOT = re.compile(r"^[\s>*_-]*Answer (\d+[a-z])\b[^:\n]*:(?:\*\*|__)?(.*)$", re.IGNORECASE)
_LINE = re.compile(r"^[\s>*_-]*([^:=\n]{1,30}?)(?:\*\*)?\s*(?:[:=]|(?<=\d[a-zA-Z])[.)]\s)(?:\*\*)?(.*)$")


@dataclass(slots=True)
class Submission:
    """Answers by part label, with whatever says whose they are and when they were sent."""

    place: Place
    answers: dict[str, str]
    who: tuple[str, ...] = ()  # ids and emails, which must not point to different students
    hints: tuple[str, ...] = ()  # from a file name or a name column; used when nothing else is known
    uploader: tuple[str, ...] = ()  # who the platform says sent the file
    time: str = ""
    day_first: bool | None = None  # how the file's dates are written, where that can be told
    set: str = ""
    token: str = ""
    issue: int = 0
    fault: str = ""  # why it cannot be marked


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
    if text.lstrip().startswith("<"):
        text = html.unescape(re.sub(r"<[^<>]*>", " ", text)).replace("\xa0", " ")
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
    fault = "" if file.quizgen == FORMAT else f"the answer file has format {file.quizgen}; upgrade quizgen"
    answers = {label: typed.strip() if typed.strip("; ") else "" for label, typed in answers.items()}
    return Submission(
        place, answers, (file.student,), time=file.saved, set=file.set, token=file.sheet, issue=file.issue, fault=fault
    )


def read_typed_file(text: str, place: Place) -> Submission | None:
    """A filled Markdown worksheet, or a list of answers. None if the text holds neither."""
    lines = [line[:2000] for line in text.splitlines()]
    submission = Submission(place, {})
    if stamp := _STAMP.search(text):
        submission.set, submission.token, submission.issue = stamp[2], stamp[3], int(stamp[4])
    slots = {number: match for number, line in enumerate(lines) if (match := _SLOT.match(line))}
    for number, slot in slots.items():
        typed = _filled(slot[2])
        # An answer typed under its slot rather than beside it.
        following = next((line for line in lines[number + 1 : number + 3] if line.strip()), "")
        if (
            not typed
            and not re.match(r"\s*(?:#|\*\*|<!--|---|Leave this line)", following)
            and not _SLOT.match(following)
        ):
            typed = _filled(following)
        submission.answers[slot[1].lower()] = typed
    for line in () if stamp and slots else lines:
        if match := _LINE.match(line):
            if headings.meaning(match[1]) in (headings.ID, headings.EMAIL):
                submission.who += (match[2].strip(),)
            elif part := headings.part_label(match[1]):
                both = submission.answers.get(part[0], ""), _filled(match[2])
                submission.answers[part[0]] = " or ".join(dict.fromkeys(filter(None, both)))
    return submission if submission.answers else None


def _filled(text: str) -> str:
    """What was typed into a slot, without the slot's line or any emphasis around it."""
    text = re.sub(r"(?:\\?_){2,}", " ", text).strip().strip("`_").strip()
    return text.strip("*").strip() if text.startswith("*") else text
