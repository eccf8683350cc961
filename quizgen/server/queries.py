"""A student's questions about their marks, and the replies."""

from collections.abc import Iterable
from typing import NamedTuple

from quizgen.store.decisions import QUERY, REPLY, Decision
from quizgen.store.ledger import key_of


class Query(NamedTuple):
    id: str
    asked: Decision
    reply: Decision | None


def queries_in(decisions: Iterable[Decision]) -> list[Query]:
    asked = {key_of(own.student, own.part, own.at): own for own in decisions if own.kind == QUERY}
    replies = {own.about: own for own in decisions if own.kind == REPLY}
    return [Query(key, own, replies.get(key)) for key, own in asked.items()]
