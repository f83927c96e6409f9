"""Parses a request as a command, and calls that command's handler."""

from collections.abc import Callable, Mapping

from agent.perception.commands import read_command
from domain.cards import Block, Card, Line, Span
from domain.commands import Verb
from domain.requests import Request
from pipelines.cards.view import aside, heading, notice, plain
from pipelines.commands import (
    adding,
    availability,
    detailing,
    editing,
    explaining,
    file_requests,
    linking,
    listing,
    overview,
    pausing,
    remembering,
    searching,
)
from pipelines.commands.context import CommandContext
from pipelines.commands.identity import ids_card
from pipelines.core.app import TeamTransaction
from pipelines.digest import schedule
from pipelines.todos.visibility import visibility_for


def run_command(tx: TeamTransaction, request: Request) -> list[Card] | None:
    """Run a command and return its replies, if any. None when the words are no command. Raises DeclinedError."""
    if (command := read_command(request, tx.team, tx.roster)) is None:
        return None
    if command.incomplete:
        raise tx.decline(f"usage_{command.verb}")
    if command.unknown_name:
        raise tx.decline("bad_owner", name=command.unknown_name)
    if command.unknown_date:
        raise tx.decline("bad_date", text=command.unknown_date)
    if command.about_asker:
        tx.require_identified(request.sender)
    return _COMMANDS[command.verb](CommandContext(tx, request, command, visibility_for(tx, request)))


def _help(context: CommandContext) -> list[Card]:
    say = context.tx.say
    examples = Block(tuple(map(_example, say("help_commands").splitlines())))
    return [Card((heading(say("help_title")), examples, aside(plain(say("help_rules")))))]


def _example(line: str) -> Line:
    words, _, meaning = line.partition(" — ")
    return Span(words, "code"), Span(f" — {meaning}")


def _digest(context: CommandContext) -> list[Card]:
    tx, request = context.tx, context.request
    tx.require_approver(context.actor)
    schedule.queue_now(tx, request.key)
    return [] if context.visibility.sees_all else [notice(tx.say("digest_coming"))]


_COMMANDS: Mapping[Verb, Callable[[CommandContext], list[Card]]] = {
    Verb.HELP: _help,
    Verb.ID: lambda context: [ids_card(context.tx.say, context.request)],
    Verb.DIGEST: _digest,
    Verb.LIST: listing.list_todos,
    Verb.OVERDUE: listing.list_todos,
    Verb.TEAM: overview.team,
    Verb.RECAP: overview.recap,
    Verb.REPORT: file_requests.send_file,
    Verb.SPREADSHEET: file_requests.send_file,
    Verb.SHOW: explaining.show,
    Verb.WHY: explaining.why,
    Verb.SEARCH: searching.search,
    Verb.DONE: editing.close,
    Verb.REOPEN: editing.reopen,
    Verb.DROP: editing.close,
    Verb.ASSIGN: editing.assign,
    Verb.DUE: editing.move,
    Verb.SET: detailing.set_details,
    Verb.ADD: adding.add,
    Verb.TRACK: adding.track,
    Verb.REMEMBER: remembering.remember,
    Verb.FORGET: remembering.forget,
    Verb.MEMORY: remembering.list_memories,
    Verb.SNOOZE: pausing.snooze,
    Verb.MUTE: pausing.mute,
    Verb.UNMUTE: pausing.unmute,
    Verb.AWAY: availability.away,
    Verb.REMIND_DIRECTLY: availability.choose_reminder_chat,
    Verb.REMIND_IN_GROUP: availability.choose_reminder_chat,
    Verb.PAUSE: pausing.pause,
    Verb.RESUME: pausing.resume,
    Verb.LINK: linking.link,
    Verb.UNLINK: linking.unlink,
    Verb.ERASE: remembering.forget_me,
}
