"""Parses a request as a command, and calls that command's handler."""

from collections.abc import Callable, Mapping

from agent.perception.commands import read_command
from domain.cards import Block, Card, Line, Span
from domain.commands import Command, Verb
from domain.errors import DeclinedError
from domain.requests import Request
from pipelines.cards.issues import example_values
from pipelines.cards.view import aside, heading, notice, plain
from pipelines.commands import (
    adding,
    asking,
    availability,
    detailing,
    editing,
    explaining,
    file_requests,
    issue_linking,
    linking,
    listing,
    nudging,
    overview,
    pausing,
    remembering,
    searching,
)
from pipelines.commands.act_resolution import resolve_act
from pipelines.commands.context import CommandContext
from pipelines.commands.identity import ids_card
from pipelines.commands.in_view import todos_replied_to
from pipelines.core.app import TeamTransaction
from pipelines.digest import schedule
from pipelines.todos.visibility import visibility_for


def run_command(tx: TeamTransaction, request: Request) -> list[Card] | None:
    """Run a command and return its replies, if any. None when the words are no command. Raises DeclinedError."""
    command = command_in(tx, request)
    return None if command is None else run_parsed(tx, request, command)


def command_in(tx: TeamTransaction, request: Request) -> Command | None:
    """The request's command, unless that is sure to fail and the words can be read as an act or a question."""
    if (command := read_command(request, tx.team, tx.roster)) is None:
        return None
    if command.incomplete and command.verb in (Verb.DONE, Verb.DROP, Verb.REOPEN):
        return None if todos_replied_to(tx, request) else command
    if command.verb is Verb.FORGET and resolve_act(tx, request, visibility_for(tx, request), ()):
        return None if refusal_of(tx, request, command) else command  # "forget the flyers", with no such memory
    return None if asking.is_question(tx, request, command) else command


def refusal_of(tx: TeamTransaction, request: Request, command: Command) -> DeclinedError | None:
    """Why a command would be declined. It is run and rolled back."""
    rehearsal = tx.session.begin_nested()
    try:
        run_parsed(tx, request, command)
    except DeclinedError as refusal:
        return refusal
    finally:
        rehearsal.rollback()
    return None


def run_parsed(tx: TeamTransaction, request: Request, command: Command) -> list[Card]:
    """Run a command with the rights of the request's sender, and return its replies. Raises DeclinedError."""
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
    say, tracker = context.tx.say, context.tx.team.tracker
    about_issues = [say("help_issues", **example_values(tracker))] if tracker else []
    examples = Block(tuple(map(_example, [*say("help_commands").splitlines(), *about_issues])))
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
    Verb.BLOCK: detailing.mark_blocked,
    Verb.UNBLOCK: detailing.mark_blocked,
    Verb.NUDGE: nudging.nudge,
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
    Verb.LINK_ISSUE: issue_linking.link,
    Verb.UNLINK_ISSUE: issue_linking.unlink,
    Verb.SEND_ISSUE: issue_linking.send,
    Verb.ERASE: remembering.forget_me,
}
