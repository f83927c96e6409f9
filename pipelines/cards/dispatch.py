"""Lays out a dispatch: each owner's todos with their buttons, and without the chat's quotations."""

from collections.abc import Callable, Mapping, Sequence
from itertools import groupby

from domain.actions import Action
from domain.cards import Block, Button, Card, Span
from domain.deliveries import Assignment, Reason
from domain.todos import Status, Todo
from pipelines.cards.details import detail_facts, detail_lines
from pipelines.cards.view import View, dotted, heading, paragraph

ROOM_FOR_CORRECTIONS = paragraph(" " * 600)


def split_into_messages(
    view: View, assignments: Sequence[Assignment], ledger: Mapping[str, Todo], draw: Callable[..., Card]
) -> list[list[Assignment]]:
    """Split assignments into as few messages as the platforms' limits allow."""
    messages: list[list[Assignment]] = [[]]
    for item in sorted(assignments, key=lambda a: (view.owner(a.owner), a.owner, list(Reason).index(a.reason))):
        card = draw(view, 0, [*messages[-1], item], ledger)
        if not Card((*card.blocks, ROOM_FOR_CORRECTIONS)).fits:
            messages.append([])
        messages[-1].append(item)
    return messages


def dispatch_card(view: View, delivery: int, assignments: Sequence[Assignment], ledger: Mapping[str, Todo]) -> Card:
    blocks = [heading(view.say("dispatch_title"))]
    for owner, group in groupby(assignments, key=lambda assignment: assignment.owner):
        theirs = list(group)
        # A message may wait long to be sent. Whoever has lost all its todos by then is not pinged.
        is_pinged = any(view.roster.same(ledger[assignment.todo].owner, owner) for assignment in theirs)
        blocks.append(Block(((view.ping(owner) if is_pinged else Span(view.owner(owner), "bold"),),)))
        blocks += [todo_block(view, delivery, assignment, ledger[assignment.todo]) for assignment in theirs]
    return Card(tuple(blocks))


def todo_block(view: View, delivery: int, assignment: Assignment, todo: Todo) -> Block:
    def buttons(*verbs: str) -> tuple[Button, ...]:
        return tuple(view.button(Action(verb, delivery, todo=todo.number)) for verb in verbs)

    label = (Span(todo.id, "code"), Span(" "))
    if not view.roster.same(todo.owner, assignment.owner):
        # Not even its title: what becomes of the todo is no longer this chat's business.
        return Block(((*label, Span(view.say("no_longer_theirs"), "italic")),))
    if not todo.is_open:
        following = view.say("next_is", todo=todo.successor) if todo.successor and todo.status is Status.DONE else None
        line = (
            *label,
            Span(todo.title, "struck"),
            Span(f" · {dotted([view.say(f'status_{todo.status}'), following])}"),
        )
        return Block((line,), buttons("undo") if todo.status is Status.DONE else (), tag=todo.id)
    reason = _reason(view, assignment.reason, todo)
    facts = [Span(dotted([reason, view.deadline(todo), *detail_facts(view, todo), view.block(todo)]))]
    if todo.evidence and todo.evidence[0].link:
        facts += [Span(" · "), Span(view.say("source"), url=todo.evidence[0].link)]
    verbs = ("done", "not_mine", "unblocked" if todo.blocked else "blocked", "later")
    lines = ((*label, Span(todo.title, "bold")), tuple(facts), *detail_lines(view, todo))
    return Block(lines, buttons(*verbs), tag=todo.id)


def _reason(view: View, reason: Reason, todo: Todo) -> str | None:
    is_overdue = todo.is_overdue(view.today)
    if reason is Reason.REMINDED:
        return view.say("reason_overdue") if is_overdue else None
    return view.say(f"reason_{Reason.CHANGED if reason is Reason.OVERDUE and not is_overdue else reason}")
