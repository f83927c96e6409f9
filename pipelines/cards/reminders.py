"""Lays out a reminder, and the reply to a ✅ or a "done" under one."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from domain.actions import Action
from domain.cards import Block, Card, Span
from domain.deliveries import Assignment
from domain.todos import Todo
from pipelines.cards.dispatch import todo_block
from pipelines.cards.view import View, paragraph


def reminder_card(
    view: View, delivery: int, assignments: Sequence[Assignment], ledger: Mapping[str, Todo], *, muted: bool = False
) -> Card:
    owner = assignments[0].owner
    blocks = [todo_block(view, delivery, assignment, ledger[assignment.todo]) for assignment in assignments]
    is_pinged = any((todo := ledger[a.todo]).is_open and view.roster.same(todo.owner, owner) for a in assignments)
    name = view.ping(owner) if is_pinged else Span(view.owner(owner), "bold")
    verbs = ("unmute",) if muted else ("snooze", "mute") if is_pinged else ()
    buttons = tuple(view.button(Action(verb, delivery)) for verb in verbs)
    opening = Block(((name, Span(f" · {view.say('reminder_title')}")),))
    return Card((opening, *blocks, *[Block(buttons=buttons)] * bool(buttons)))


def closing_card(view: View, delivery: int, assignments: Sequence[Assignment], ledger: Mapping[str, Todo]) -> Card:
    """The reply to a ✅ or a "done": each todo with one button, which is Done, or Undo once it is done."""
    blocks = [todo_block(view, delivery, assignment, ledger[assignment.todo]) for assignment in assignments]
    is_answered = any(not ledger[assignment.todo].is_open for assignment in assignments)
    opening = paragraph(view.say("now_done" if is_answered else "which_is_done"))
    return Card((opening, *(replace(block, buttons=block.buttons[:1]) for block in blocks)))
