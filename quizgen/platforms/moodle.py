"""Moodle."""

import re
from collections import Counter
from collections.abc import Sequence

from quizgen.boosting.exact import Q
from quizgen.store.ledger import Entry
from quizgen.store.manifest import Student

from .model import OWN_ASSIGNMENT, Cells, Likeness, Platform, QuestionBank, Quiz, Scored, Sender

_ACCOUNT = "moodle:"  # before a participant number, which is a student's in one assignment only
_PARTICIPANT = re.compile(r"(?i)(?:parti?[ec]+i?pant|teilnehmer|deelnemer|участник)\D{0,6}(\d+)")
_TRANSLATED = {
    "First name": "Vorname|Prénom|Nombre|Nome|Voornaam|Имя",
    "ID number": "ID-Nummer|Numéro d.identification|Número de (?:ID|identificação)|Codice identificativo"
    "|Индивидуальный номер",
    "Username": "Anmeldename|Nom d.utilisateur|Nombre de usuario|Gebruikersnaam|Логин",
    "Email address": "E-Mail-Adresse|Adresse de courriel|Dirección de correo|Endereço de e-?mail|Indirizzo email"
    "|E-mailadres|Адрес электронной почты",
    "Identifier": "ID|Identifiant|Identificador",
    "Maximum grade": "Bestwertung|Note maximale|Calificación máxima",
    "Completed": "Beendet|Terminé|Finalizado",
}
_RESPONSE = re.compile(r"(?i)(?:response|antwort|réponse|respuesta|resposta|risposta|ответ) (\d+)")
_QUESTION = re.compile(r"(?i)(?:question|frage|pregunta|questão|domanda|вопрос) (\d+)")
_QUIZ_GRADE = re.compile(r"(?i)\D+/\d+(?:[.,]\d+)?|stat(?:e|us)")
_UNFINISHED = "this attempt at the quiz was not finished"


def _participant(identifier: str) -> str:
    """The account that a grading worksheet's first column gives."""
    return _ACCOUNT + match[1] if (match := _PARTICIPANT.fullmatch(identifier)) else ""


def _matched_by(students: Sequence[Student]) -> tuple[str, list[str]]:
    """One unknown user rejects the whole file, and an email survives spreadsheets better than an id number."""
    if all(student.email for student in students):
        return "Email address", [student.email for student in students]
    if all(usernames := [student.platform.get("Username", "") for student in students]):
        return "Username", usernames
    return "ID number", [student.id for student in students]


class Moodle(Platform):
    name = "moodle"
    id_headings = ("ID number", "Username", "Email address")
    other_headings = ("Identifier",)
    download_name = re.compile(r"(?i)(?:^|/)(?P<who>[^/]+?)_(?P<number>\d+)_assignsubmission_")
    upload_advice = (
        'In Moodle: Grades, Import, CSV file. Set both "Map from" and "Map to" to "{heading}", and map the last '
        "column to the grade item."
    )
    feedback_advice = (
        'In Moodle: tick "Feedback files" in the assignment\'s settings, then choose "Upload multiple feedback files '
        'in a zip" among its submissions.'
    )
    takes_extra_credit = False  # one grade over the maximum rejects the whole file

    @property
    def question_bank(self) -> QuestionBank:
        from .moodle_xml import MoodleXml

        return MoodleXml()

    def in_english(self, heading: str) -> str:
        known = (name for name, others in _TRANSLATED.items() if re.fullmatch(f"(?i){name}|{others}", heading))
        return next(known, heading)

    def likeness(self, keys: Sequence[str], ids: Sequence[str]) -> Likeness:
        if "emailaddress" not in keys:
            return Likeness.NONE
        if {"idnumber", "lastdownloadedfromthiscourse", "maximumgrade"}.intersection(keys):
            return Likeness.SURE
        # The participants list, in which the first name comes first.
        fits = "firstname" in keys and (not ids or (list(ids) == ["username"] and keys[0] == "firstname"))
        return Likeness.LIKELY if fits else Likeness.NONE

    def maxima(self, header: Cells, top_rows: list[Cells]) -> dict[str, str]:
        cells = dict(zip(map(self.in_english, header), top_rows[0]))
        return {OWN_ASSIGNMENT: cells["Maximum grade"]} if "Maximum grade" in cells else {}

    def aliases(self, student: Student) -> list[str]:
        return [*super().aliases(student), _participant(student.platform.get("Identifier", ""))]

    def senders(self, download_names: Sequence[re.Match[str]]) -> list[Sender]:
        accounts = [(_ACCOUNT + own["number"], own["who"]) for own in download_names]
        bearers = Counter(name for _, name in set(accounts))
        # A name that two participants bear stands for neither, even if the roster has only one of them.
        return [
            Sender((account, name if bearers[name] == 1 else f"{name}, participant {account.removeprefix(_ACCOUNT)}"))
            for account, name in accounts
        ]

    def accounts(self, header: Cells, rows: list[Cells]) -> list[str]:
        is_worksheet = self.in_english(header[0]) == "Identifier" and all(_participant(row[0]) for row in rows)
        return [_participant(row[0]) for row in rows] if is_worksheet else []

    def quiz(self, header: Cells, rows: list[Cells]) -> Quiz | None:
        """The Responses report, which may also give each question's text and its right answer."""
        answers = {match[1]: at for at, heading in enumerate(header) if (match := _RESPONSE.fullmatch(heading))}
        if not answers or not any(map(_QUIZ_GRADE.fullmatch, header)):
            return None
        texts = {
            match[1]: next((row[at] for row in rows if row[at].strip("-")), "")
            for at, heading in enumerate(header)
            if (match := _QUESTION.fullmatch(heading))
        }
        usual = ["" if heading[-1:].isdigit() else self.in_english(heading) for heading in header]
        finished = [at for at, heading in enumerate(usual) if heading == "Completed"]
        begun = [(row, any(row[at].strip("-") for at in answers.values())) for row in rows]
        return Quiz(
            usual,
            {at: texts.get(number, "") for number, at in answers.items()},
            [
                (
                    ["" if cell == "-" else cell for cell in row],
                    _UNFINISHED * (has_work and any(row[at] == "-" for at in finished)),
                )
                for row, has_work in begun
            ],
        )

    def feedback_name(self, student: Student, uploads: Sequence[Entry], file: str) -> str:
        # Moodle splits the folder's name at underscores, and reads only what follows the first.
        name = " ".join(re.findall(r"[^\W_]+", student.name.replace("'", "")))[:60] or "Participant"
        accounts = (*(own.sender for own in uploads), _participant(student.platform.get("Identifier", "")))
        numbers = (own.removeprefix(_ACCOUNT) for own in accounts if own.startswith(_ACCOUNT))
        return next((f"{name}_{number}_assignsubmission_file/{file}" for number in numbers), "")

    def advice_on_upload(self, students: Sequence[Student]) -> str:
        return self.upload_advice.format(heading=_matched_by(students)[0])

    def upload_rows(self, scored: Scored, title: str, column: str, out_of: Q) -> list[list[str]]:
        heading, names = _matched_by([student for student, _ in scored])
        return [[heading, column or title], *([name, score] for name, (_, score) in zip(names, scored))]
