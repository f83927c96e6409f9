"""Where a request was made: in a chat, or at the terminal, which has the reviewer's sight."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from uuid import uuid4

from domain.events import Chat, Event
from domain.requests import Request
from pipelines.core.app import TERMINAL, App, Desk
from pipelines.todos.visibility import Sight


def typed_request(desk: Desk, text: str) -> Request:
    chat = Chat(desk.team.review or "", TERMINAL)
    return Request(chat, Event(chat.id, f"{TERMINAL}-{uuid4()}", None, desk.now, text), TERMINAL, text)


def is_typed(request: Request) -> bool:
    return request.sender == TERMINAL


@contextmanager
def desk_for(app: App, team: str, request: Request, *, write: bool = True) -> Iterator[Desk]:
    with app.desk(team, write=write) as desk:
        if is_typed(request) and desk.team.review is None:  # a team of exports: the terminal stands in for one
            desk.team = replace(desk.team, review=request.chat.id)
        yield desk


def sight_of(desk: Desk, request: Request) -> Sight:
    return Sight(desk, request.chat, request.sender)
