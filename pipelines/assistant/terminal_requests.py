"""Where a request was made: in a chat, or at the terminal, which has the reviewer's sight."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from uuid import uuid4

from domain.events import Chat, Event
from domain.requests import Request
from pipelines.core.app import TERMINAL, App, TeamTransaction


def terminal_request(tx: TeamTransaction, text: str) -> Request:
    chat = Chat(tx.team.review or "", TERMINAL)
    return Request(chat, Event(chat.id, f"{TERMINAL}-{uuid4()}", None, tx.now, text), TERMINAL, text)


@contextmanager
def transaction_for(app: App, team: str, request: Request, *, write: bool = True) -> Iterator[TeamTransaction]:
    with app.transaction(team, write=write) as tx:
        if request.sender == TERMINAL and tx.team.review is None:  # a team of exports: the terminal stands in for one
            tx.team = replace(tx.team, review=request.chat.id)
        yield tx
