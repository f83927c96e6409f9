"""Parses a request as a command, and calls that command's handler.

A handler or a grammar is imported when a request first needs it, so that `weekloop ask` starts quickly.
"""

from collections.abc import Callable
from pkgutil import resolve_name

from agent.perception.commands import read_command
from domain.cards import Card
from domain.commands import Command, Verb
from domain.errors import DeclinedError
from domain.requests import Request
from pipelines.commands.context import CommandContext
from pipelines.core.app import TeamTransaction
from pipelines.todos.visibility import visibility_for

Handler = Callable[[CommandContext], list[Card]]

# Each handler's module in this package, and its function.
_HANDLERS = {
    Verb.HELP: "usage:show_help",
    Verb.ID: "identity:show_ids",
    Verb.DIGEST: "scheduling:run_digest",
    Verb.LIST: "listing:list_todos",
    Verb.OVERDUE: "listing:list_todos",
    Verb.TEAM: "overview:team",
    Verb.RECAP: "overview:recap",
    Verb.REPORT: "file_requests:send_file",
    Verb.SPREADSHEET: "file_requests:send_file",
    Verb.SHOW: "explaining:show",
    Verb.WHY: "explaining:why",
    Verb.SEARCH: "searching:search",
    Verb.DONE: "editing:close",
    Verb.REOPEN: "editing:reopen",
    Verb.DROP: "editing:close",
    Verb.ASSIGN: "editing:assign",
    Verb.DUE: "editing:move",
    Verb.SET: "detailing:set_details",
    Verb.BLOCK: "detailing:mark_blocked",
    Verb.UNBLOCK: "detailing:mark_blocked",
    Verb.NUDGE: "nudging:nudge",
    Verb.ADD: "adding:add",
    Verb.TRACK: "adding:track",
    Verb.REMEMBER: "remembering:remember",
    Verb.FORGET: "remembering:forget",
    Verb.MEMORY: "remembering:list_memories",
    Verb.SNOOZE: "availability:snooze",
    Verb.MUTE: "availability:mute",
    Verb.UNMUTE: "availability:unmute",
    Verb.AWAY: "availability:away",
    Verb.REMIND_DIRECTLY: "availability:choose_reminder_chat",
    Verb.REMIND_IN_GROUP: "availability:choose_reminder_chat",
    Verb.PAUSE: "scheduling:pause",
    Verb.RESUME: "scheduling:resume",
    Verb.LINK: "linking:link",
    Verb.UNLINK: "linking:unlink",
    Verb.LINK_ISSUE: "issue_linking:link",
    Verb.UNLINK_ISSUE: "issue_linking:unlink",
    Verb.SEND_ISSUE: "issue_linking:send",
    Verb.ERASE: "erasing:forget_me",
}


def run_command(tx: TeamTransaction, request: Request) -> list[Card] | None:
    """Run a command and return its replies, if any. None when the words are no command. Raises DeclinedError."""
    command = command_in(tx, request)
    return None if command is None else run_parsed(tx, request, command)


def command_in(tx: TeamTransaction, request: Request) -> Command | None:
    command = read_command(request, tx.team, tx.roster)
    return None if command is None or _has_better_reading(tx, request, command) else command


def refusal_of(tx: TeamTransaction, request: Request, command: Command) -> DeclinedError | None:
    """Why a command would be declined. It is run and rolled back."""
    savepoint = tx.session.begin_nested()
    try:
        run_parsed(tx, request, command)
    except DeclinedError as refusal:
        return refusal
    finally:
        savepoint.rollback()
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
    return handler_of(command.verb)(CommandContext(tx, request, command, visibility_for(tx, request)))


def handler_of(verb: Verb) -> Handler:
    handler: Handler = resolve_name(f"{__package__}.{_HANDLERS[verb]}")
    return handler


def _has_better_reading(tx: TeamTransaction, request: Request, command: Command) -> bool:
    """Whether a command is sure to fail, and its words can be read as an act or a question instead."""
    if command.incomplete and command.verb in (Verb.DONE, Verb.DROP, Verb.REOPEN):
        from pipelines.commands.in_view import todos_replied_to

        return bool(todos_replied_to(tx, request))
    if command.verb is Verb.FORGET:  # "forget the flyers", with no such memory
        from pipelines.commands.act_resolution import resolve_act

        return bool(resolve_act(tx, request, visibility_for(tx, request), ()) and refusal_of(tx, request, command))
    if command.verb is Verb.SEARCH or (command.verb is Verb.LIST and command.unknown_name):
        from pipelines.commands.asking import is_question

        return is_question(tx, request, command)
    return False
