"""Dates and times as people, forms and spreadsheets write them."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import lru_cache

_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
_NO_DATE = datetime(4, 1, 1)  # what a parser fills in for anything that the text leaves out
_YEARS = range(1900, 3000)


def now() -> datetime:
    return datetime.now(UTC)


def _stated_zone(_: str | None, offset: int | None) -> tzinfo | None:
    """Only an offset counts: a name such as CST means different zones in different countries."""
    return None if offset is None else timezone(timedelta(seconds=offset))


@lru_cache(maxsize=65536)
def read_time(text: str, day_first: bool, default: datetime = _NO_DATE) -> datetime | None:
    """The time, with a zone only where the text gives one."""
    # dateutil reads GMT+5 as five hours behind; forms mean five ahead.
    text = re.sub(r"(?:GMT|UTC)(?=[-+])", "", text[:100]).replace("p. m.", "pm").replace("a. m.", "am")
    if not text.isascii():  # as forms in Korean, Chinese and Japanese write it
        text = re.sub(
            r"(?:(오전|上午|午前)|오후|下午|午後) ?([\d:]*)",
            lambda half: f" {half[2]} {'am' if half[1] else 'pm'} ",
            text,
        )
    text = re.sub(r"^(\d{4})\. (\d\d?)\. (\d\d?)\.?", r"\1-\2-\3", text)
    if re.fullmatch(r"\d{5}(?:[.,]\d+)?", text):  # a spreadsheet's count of days
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(float(text.replace(",", ".")) * 86400))
    with suppress(ValueError):
        if ":" in text and (moment := datetime.fromisoformat(text)).year in _YEARS:
            return moment
    from dateutil import parser

    with suppress(ValueError, OverflowError, ArithmeticError):
        day_first = day_first and not re.match(r"\d{4}", text)
        moment = parser.parse(text, default=default, dayfirst=day_first, tzinfos=_stated_zone)
        return moment if moment.year in _YEARS else None
    return None


def in_utc(moment: datetime, zone: tzinfo | None) -> datetime:
    """A bare time is taken to be in `zone`. Python compares times of one zone by their clock faces, so none is kept."""
    return moment.replace(tzinfo=moment.tzinfo or zone or UTC).astimezone(UTC)


def day_comes_first(times: list[str]) -> bool | None:
    """Whether a file's dates put the day first, if any of them shows it."""
    for time in times:
        if match := re.match(r"(\d\d?)([-/.])(\d\d?)\2", time):
            if int(match[1]) > 12 or match[2] == ".":
                return True
            if int(match[3]) > 12:
                return False
    return None
