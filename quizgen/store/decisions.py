"""What people did in a served set's console, as rows of the ledger. Of two on one matter, the later holds."""

from datetime import datetime

import msgspec

# These bear on grades.
OVERRIDE = "override"  # as a row of overrides.csv; with no value, it takes the console's earlier one back
EXTENSION = "extension"  # as a row of extensions.csv, likewise
RULING = "ruling"  # on one answer to one sheet: its points, or how to read it
CONFIRMATION = "confirmation"  # how a scanned crop reads, or what is to be made of its page
# These bear on what students see.
RELEASE = "release"
QUERY, REPLY = "query", "reply"
SET_ASIDE = "set aside"  # answers that came when they could not count
# This only records who did something whose effect is stored elsewhere.
ACT = "act"

FULL, EXCUSE = "full", "excused"  # values of an override, besides a number


class Decision(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    kind: str
    student: str  # empty where it is about the whole set
    by: str
    at: datetime
    part: str = ""
    value: str = ""
    note: str = ""
    about: str = ""  # the answer that is ruled on, the entry that is queried, or the query that is answered
    reading: str = ""
    minutes: str = ""
    over: str = ""  # the row that the instructor's own file had for the same matter at the time
