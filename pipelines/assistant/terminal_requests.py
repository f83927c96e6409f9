"""Requests typed at the terminal, which sees what the review chat sees, has no message to cite and is nobody's "me"."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from uuid import uuid4

from domain.cards import Card
from domain.commands import Command, Verb
from domain.events import Chat, Event
from domain.requests import Request
from pipelines.cards.view import notice
from pipelines.commands.route import run_parsed
from pipelines.core.app import TERMINAL, App, TeamTransaction
from pipelines.todos.pending import pending_changes

PERSONAL = (
    Verb.AWAY,
    Verb.REMIND_DIRECTLY,
    Verb.REMIND_IN_GROUP,
    Verb.SNOOZE,
    Verb.MUTE,
    Verb.UNMUTE,
    Verb.LINK,
    Verb.UNLINK,
)


def terminal_request(tx: TeamTransaction, text: str) -> Request:
    chat = Chat(tx.team.review or "", TERMINAL)
    return Request(chat, Event(chat.id, f"{TERMINAL}-{uuid4()}", None, tx.now, text), TERMINAL, text)


@contextmanager
def transaction_for(app: App, team: str, request: Request, *, write: bool = True) -> Iterator[TeamTransaction]:
    with app.transaction(team, write=write) as tx:
        if request.sender == TERMINAL and tx.team.review is None:  # a team of exports: the terminal stands in for one
            tx.team = replace(tx.team, review=request.chat.id)
        yield tx


def run_at_terminal(tx: TeamTransaction, request: Request, command: Command) -> list[Card]:
    if command.about_asker or command.owner == TERMINAL or command.verb in PERSONAL:
        raise tx.decline("typed_no_me")
    if command.verb in (Verb.DIGEST, Verb.ID, Verb.TRACK, Verb.ERASE):
        raise tx.decline("typed_only_in_chat")
    if command.verb in (Verb.REPORT, Verb.SPREADSHEET):
        raise tx.decline("typed_no_files")
    waiting = pending_changes(tx)
    cards = run_parsed(tx, request, command)
    return cards if pending_changes(tx) == waiting else [*cards, notice(tx.say("typed_waits"))]
