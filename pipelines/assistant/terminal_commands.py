"""Simple commands at the terminal, where there is no message to cite and nobody is "me"."""

from agent.perception.commands import read_command
from domain.cards import Card
from domain.commands import Verb
from domain.requests import Request
from pipelines.cards.view import notice
from pipelines.commands.route import run_command
from pipelines.core.app import TERMINAL, TeamTransaction
from pipelines.todos.extractor_input import pending_changes

PERSONAL = (Verb.SNOOZE, Verb.MUTE, Verb.UNMUTE, Verb.LINK, Verb.UNLINK)


def run_terminal_command(tx: TeamTransaction, request: Request) -> list[Card] | None:
    """None when the words are no command. Raises DeclinedError."""
    if (command := read_command(request, tx.team, tx.roster)) is None:
        return None
    if command.about_asker or command.owner == TERMINAL or command.verb in PERSONAL:
        raise tx.decline("typed_no_me")
    if command.verb in (Verb.DIGEST, Verb.ID, Verb.TRACK, Verb.ERASE):
        raise tx.decline("typed_only_in_chat")
    waiting = pending_changes(tx)
    cards = run_command(tx, request) or []
    return cards if pending_changes(tx) == waiting else [*cards, notice(tx.say("typed_waits"))]
