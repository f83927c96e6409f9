"""Shows the todos that a request's words may mean, and runs its command on the one that the asker confirms."""

import zlib
from dataclasses import dataclass, replace

from domain.actions import Action
from domain.cards import Block, Button, Card
from domain.commands import Act, Command, Verb
from domain.errors import DeclinedError
from domain.excerpts import shortened
from domain.people import EVERYONE
from domain.requests import Request
from domain.todos import CHANGEABLE, Todo
from pipelines.cards.view import View, aside, paragraph, plain
from pipelines.commands.act_resolution import ResolvedAct
from pipelines.commands.replies import todo_block
from pipelines.commands.route import refusal_of
from pipelines.core.app import TeamTransaction
from pipelines.todos.visibility import visibility_for

MAX_OPTIONS = 5
MAX_LABEL = 32


@dataclass(frozen=True, slots=True)
class Option:
    todo: Todo
    command: Command

    @property
    def checksum(self) -> int:
        """A number for the button, which differs once the todo has changed, or a span ends on another day."""
        return _checksum(self.command.due, *(getattr(self.todo, name) for name in CHANGEABLE))


@dataclass(frozen=True, slots=True)
class Offer:
    act: Act
    options: tuple[Option, ...]
    is_guess: bool  # no title has all of the words
    left_out: int


def checksum_of(act: Act) -> str:
    """Tells a request's readings apart, so that a press does what its card said or nothing."""
    command = act.command
    return str(_checksum(command.verb, command.owner, command.co_owners, command.due, command.fields, act.shift))


def _checksum(*values: object) -> int:
    return zlib.crc32("|".join(map(str, values)).encode("utf-8", "replace")) % 10**9


def offer_for(tx: TeamTransaction, request: Request, resolved: ResolvedAct) -> Offer:
    """The matches on which the command would work. If there is none, the refusal comes at once."""
    todos = resolved.named.todos or visibility_for(tx, request).named(resolved.act.command.todos)
    options: list[Option] = []
    refusals: list[DeclinedError] = []
    for todo in todos:
        if len(options) == MAX_OPTIONS:
            break
        command = resolved.command_for(tx, todo)
        if command.verb is Verb.REOPEN and todo.is_open and not todo.done_by:
            refusals.append(tx.decline("act_open_already", todo=todo.id))
        elif refusal := refusal_of(tx, request, command):
            refusals.append(refusal)
        else:
            options.append(Option(todo, command))
    if not options:
        raise refusals[0]
    left_out = max(0, resolved.named.total - len(options) - len(refusals))
    return Offer(
        resolved.act, tuple(options), bool(resolved.named.todos) and not resolved.named.has_all_words, left_out
    )


def offer_card(tx: TeamTransaction, request: Request, offer: Offer, delivery: int = 0) -> Card:
    view, visibility, first = tx.view, visibility_for(tx, request), offer.options[0]
    is_single = len(offer.options) == 1
    dates_differ = any(option.command.due != first.command.due for option in offer.options)
    which = view.say("act_this" if is_single else "act_which")
    question = view.say("act_move", todo=which) if dates_differ else _question(view, first.command, which)
    blocks = [paragraph(view.say("sentence_gap").join([*[view.say("act_guess")] * offer.is_guess, question]))]
    for option in offer.options:
        shown = todo_block(view, visibility, option.todo.without_retelling())
        new_date = [plain(f"→ {view.due(option.command.due)}")] * dates_differ
        blocks.append(replace(shown, lines=(*shown.lines, *new_date)))
    if offer.left_out:
        blocks.append(aside(plain(view.say("act_more", n=offer.left_out))))
    buttons = [_button(view, offer, option, delivery) for option in offer.options]
    return Card((*blocks, Block(buttons=(*buttons, view.button(Action("act_cancel", delivery), "withdraw")))))


def _button(view: View, offer: Offer, option: Option, delivery: int) -> Button:
    action = Action("act_confirm", delivery, option.checksum, option.todo.number, value=checksum_of(offer.act))
    label = shortened(f"{option.todo.id} {option.todo.title}", MAX_LABEL)
    return view.button(action, "confirm") if len(offer.options) == 1 else Button(label, action)


def _question(view: View, command: Command, which: str) -> str:
    fields = dict(command.fields)
    owners = [owner for owner in (command.owner, *command.co_owners) if owner]
    day = " ".join(filter(None, [view.day(command.due) if command.due else None, fields.get("due_time")]))
    variant = {
        Verb.DUE: "due" if command.due else "undate",
        Verb.ASSIGN: "assign" if owners else "unassign",
        Verb.BLOCK: "block_because" if fields else "block",
        Verb.SET: "rename" if "title" in fields else f"urgent_{fields.get('urgent')}",
    }
    names = view.say("act_everyone") if EVERYONE in owners else view.names(owners)
    words = fields.get("title") or fields.get("blocker")
    return view.say(f"act_{variant.get(command.verb, command.verb)}", todo=which, day=day, name=names, words=words)
