"""Simple commands at the terminal, where there is no message to cite and nobody is "me"."""

from agent.perception.commands import read_command
from domain.cards import Card
from domain.commands import Command, Verb
from domain.plans import Act, PlanStep
from domain.requests import Request
from pipelines.assistant.cards import worded
from pipelines.assistant.plan_drafting import aimed
from pipelines.assistant.plan_executor import Hands
from pipelines.assistant.terminal_requests import sight_of
from pipelines.cards.view import notice
from pipelines.commands.context import Asked
from pipelines.commands.route import run_command
from pipelines.core.app import TERMINAL, Desk
from pipelines.todos.field_input import read_title

PERSONAL = (Verb.SNOOZE, Verb.MUTE, Verb.UNMUTE, Verb.LINK, Verb.UNLINK)


def run_typed(desk: Desk, request: Request) -> list[Card] | None:
    """None when the words are no command. Raises DeclinedError."""
    if (command := read_command(request, desk.team, desk.roster)) is None:
        return run_command(desk, request)
    if command.about_asker or command.owner == TERMINAL or command.verb in PERSONAL:
        raise desk.decline("typed_no_me")
    if command.verb in (Verb.DIGEST, Verb.ID, Verb.TRACK, Verb.ERASE):
        raise desk.decline("typed_only_in_chat")
    is_whole = not (command.incomplete or command.unknown_name or command.unknown_date)
    if is_whole and (command.verb is Verb.ADD or (command.verb is Verb.ASSIGN and command.owner)):
        return [_proposed(desk, request, command)]
    return run_command(desk, request)


def _proposed(desk: Desk, request: Request, command: Command) -> Card:
    Asked(desk, request, command, sight_of(desk, request)).approved_todos()
    step = PlanStep(Act.ASSIGN, owner=command.owner)
    if command.verb is Verb.ADD:
        step = PlanStep(Act.CREATE, title=read_title(desk, command.words), owner=command.owner, due=command.due)
    step, hands = aimed(desk, request, step, command.todos), Hands(desk, request, ())
    hands.check(step)
    hands.do(step)
    if not hands.offer():
        return notice(desk.say("already_theirs", name=desk.view.owner(command.owner)))
    return notice(f"{worded(desk.view, step)}\n{desk.say('typed_waits')}")
