"""What a column holds, judged from its heading as people and platforms write it."""

import re
from functools import lru_cache

from .tables import simplified

ID, EMAIL, NAME, FIRST, LAST, TIME, STARTED, PART, ANSWER = "id email name first last time started part answer".split()  # noqa: SIM905
VERSION = "version"

_MEANINGS = {
    ID: r"(?:your|whatisyour|enteryour|pleaseenteryour)?(?:students?|student(?:id|number|no|nr|code|idnumber)"
    r"|id|idnumber|sid|uid"
    r"|user(?:name|id)?|login(?:id)?|netid|sisuserid|sisloginid|orgdefinedid|matric(?:ulation)?(?:number|no)?|matrikelnummer"
    r"|(?:candidate|roll|registration|reg|perm|campus|school|university|learner|banner)(?:id|number|no)|perm|sisid)\d?",
    EMAIL: r"(?:your|student|university|adresse|enderecode|indirizzo)?e?mail(?:address|adresse|adres)?\d?"
    r"|(?:direccionde)?correo(?:electronico)?|(?:adressede)?courriel|adressedemessagerie",
    NAME: r"(?:your|student|full|display)?name\d?",
    FIRST: r"(?:first|given|fore)names?|first|vorname|prenom|nombre",
    LAST: r"(?:last|family|sur)name|last|nachname|nom|apellidos?",
    TIME: r"timestamp|time|date|datetime|submitted(?:at|on)?|submission(?:time|date)|completiontime|completed"
    r"|lastmodifiedtime"
    r"|marcatemporal|marcadetiempo|horodat(?:eur|age)|zeitstempel|carimbodedatahora|fertigstellungszeit|heuredefin|horadefinalizacion",
    STARTED: r"starttime|startzeit|heurededebut|horadeinicio",
    VERSION: r"(?:exam|test|sheet|paper|your)?version(?:letter)?",
    PART: r"parts?|question|item|label",
    ANSWER: r"answers?|response|value",
}
_TRANSLATED = {
    ID: "ID-Nummer, Matrikelnr., Studentnummer, Numéro d'identification, Numéro étudiant, Número de ID, Matrícula, "
    "Matricola, Número de identificação, Codice identificativo, Nr albumu, Numer indeksu, Öğrenci No, "
    "Индивидуальный номер, Номер студента, 학번, 学号, 學號, 学籍番号, 学生番号",
    NAME: "Nombre completo, Nom complet, Vollständiger Name, Nome completo, Naam, Ad Soyad, ФИО, 이름, 성명, 姓名, "
    "氏名, 名前",
    FIRST: "Nome, Voornaam, Imię, Jméno, Имя, 名",
    LAST: "Nom de famille, Apellido(s), Sobrenome, Cognome, Achternaam, Nazwisko, Příjmení, Фамилия, 성, 姓",
}
_KNOWN = {simplified(heading): name for name, known in _TRANSLATED.items() for heading in known.split(", ")}
_PART = re.compile(
    r"(?:(?:answer|response)(?: to| for)?[\s_]*)?(?:q|question|part|problem|p)?[\s._#]*\(?0*(\d{1,3})"
    r"(?:(?:[-_.]|\s*\(|\s+part\s+|\.?\s+(?=[a-z](?:$|[).:])))?([a-z])(?![^\W_])\)?(?:\s*[_\[(.](\d\d?)[\])]?$)?|\s*(?:$|[.:)](?:\s|$)))"
)


@lru_cache(maxsize=4096)
def meaning(heading: str) -> str:
    key = simplified(re.sub(r"\(.*?\)", "", heading[:200]))
    return next((name for name, pattern in _MEANINGS.items() if re.fullmatch(pattern, key)), _KNOWN.get(key, ""))


@lru_cache(maxsize=4096)
def part_label(heading: str) -> tuple[str, int] | None:
    """ "1A", "Q1(b)" and "1a. Find the..." as a label, with the component in "1a_2". "Q3" gives just "3"."""
    text = heading.strip().casefold()
    # A quiz form adds a column of marks and one of comments for each question.
    if re.search(r"\[(?:score|feedback|points|punktzahl|puntuación|comentarios)\]$", text):
        return None
    match = _PART.match(text[:200])
    return (match[1] + (match[2] or ""), int(match[3] or 0)) if match else None


def columns_of(header: list[str], wanted: str) -> list[int]:
    return [position for position, heading in enumerate(header) if meaning(heading) == wanted]


def clean_id(cell: str) -> str:
    """Without Brightspace's "#", or the apostrophe and ="..." that keep a spreadsheet from changing an id."""
    return re.sub(r"""^#|^'(?=[-=+@\d])|^="(.*)"$""", lambda match: match[1] or "", cell) if cell[:1] in "#'=" else cell
