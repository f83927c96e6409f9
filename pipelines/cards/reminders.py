"""Lays out a reminder, and the reply to a ✅ or a "done" under one."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from domain.actions import Action
from domain.cards import Block, Card, Span
from domain.deliveries import Assignment
from domain.todos import Todo
from pipelines.cards.dispatch import by_todo, todo_block
from pipelines.cards.owners import address
from pipelines.cards.view import View, paragraph


def reminder_card(
    view: View, delivery: int, assignments: Sequence[Assignment], ledger: Mapping[str, Todo], *, muted: bool = False
) -> Card:
    owners = list(dict.fromkeys(assignment.owner for assignment in assignments))
    blocks = [todo_block(view, delivery, item, ledger[item[0].todo]) for item in by_todo(assignments)]
    still_open = (each for each in assignments if ledger[each.todo].is_open)
    pinged = [each.owner for each in still_open if view.roster.among(each.owner, ledger[each.todo].waiting_for)]
    verbs = ("unmute",) if muted and len(owners) == 1 else ("snooze", "mute") if pinged else ()
    buttons = tuple(view.button(Action(verb, delivery)) for verb in verbs)
    opening = Block(((*address(view, owners, pinged), Span(f" · {view.say('reminder_title')}")),))
    return Card((opening, *blocks, *[Block(buttons=buttons)] * bool(buttons)))


def closing_card(view: View, delivery: int, assignments: Sequence[Assignment], ledger: Mapping[str, Todo]) -> Card:
    """The reply to a ✅ or a "done": each todo with one button, which is Done, or Undo once it is done."""
    blocks = [todo_block(view, delivery, [assignment], ledger[assignment.todo]) for assignment in assignments]
    is_answered = any(not ledger[assignment.todo].is_open for assignment in assignments)
    is_ticked = any(assignment.owner in ledger[assignment.todo].done_by for assignment in assignments)
    opening = paragraph(view.say("now_done" if is_answered else "now_ticked" if is_ticked else "which_is_done"))
    return Card((opening, *(replace(block, buttons=block.buttons[:1]) for block in blocks)))
