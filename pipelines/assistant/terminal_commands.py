"""Simple commands at the terminal, where there is no message to cite and nobody is "me"."""

from agent.perception.commands import read_command
from domain.cards import Card
from domain.commands import Command, Verb
from domain.plans import PlanStep, StepKind
from domain.requests import Request
from pipelines.assistant.cards import worded
from pipelines.assistant.plan_drafting import aimed
from pipelines.assistant.plan_executor import PlanExecutor
from pipelines.assistant.terminal_requests import visibility_for
from pipelines.cards.view import notice
from pipelines.commands.context import CommandContext
from pipelines.commands.route import run_command
from pipelines.core.app import TERMINAL, TeamTransaction
from pipelines.todos.field_input import read_title

PERSONAL = (Verb.SNOOZE, Verb.MUTE, Verb.UNMUTE, Verb.LINK, Verb.UNLINK)


def run_terminal_command(tx: TeamTransaction, request: Request) -> list[Card] | None:
    """None when the words are no command. Raises DeclinedError."""
    if (command := read_command(request, tx.team, tx.roster)) is None:
        return run_command(tx, request)
    if command.about_asker or command.owner == TERMINAL or command.verb in PERSONAL:
        raise tx.decline("typed_no_me")
    if command.verb in (Verb.DIGEST, Verb.ID, Verb.TRACK, Verb.ERASE):
        raise tx.decline("typed_only_in_chat")
    is_whole = not (command.incomplete or command.unknown_name or command.unknown_date)
    if is_whole and (command.verb is Verb.ADD or (command.verb is Verb.ASSIGN and command.owner)):
        return [_proposed(tx, request, command)]
    return run_command(tx, request)


def _proposed(tx: TeamTransaction, request: Request, command: Command) -> Card:
    CommandContext(tx, request, command, visibility_for(tx, request)).approved_todos()
    step = PlanStep(StepKind.ASSIGN, owner=command.owner)
    if command.verb is Verb.ADD:
        step = PlanStep(StepKind.CREATE, title=read_title(tx, command.words), owner=command.owner, due=command.due)
    step, executor = aimed(tx, request, step, command.todos), PlanExecutor(tx, request, ())
    executor.check(step)
    executor.do(step)
    if not executor.offer():
        return notice(tx.say("already_theirs", name=tx.view.owner(command.owner)))
    return notice(f"{worded(tx.view, step)}\n{tx.say('typed_waits')}")
