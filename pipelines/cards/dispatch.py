"""Lays out a dispatch: each owner's todos with their buttons, and without the chat's quotations."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from itertools import groupby

from domain.actions import Action
from domain.cards import Block, Button, Card, Span
from domain.deliveries import Assignment, Reason
from domain.todos import Status, Todo
from pipelines.cards.details import detail_facts, detail_lines
from pipelines.cards.owners import address, progress, sharing
from pipelines.cards.view import View, dotted, heading, paragraph, todo_title

ROOM_FOR_CORRECTIONS = paragraph(" " * 600)


def split_into_messages(
    view: View, assignments: Sequence[Assignment], ledger: Mapping[str, Todo], draw: Callable[..., Card]
) -> list[list[Assignment]]:
    """Split assignments into as few messages as the platforms' limits allow."""

    def order(item: Sequence[Assignment]) -> tuple[object, ...]:
        return [(view.owner(each.owner), each.owner) for each in item], list(Reason).index(item[0].reason)

    messages: list[list[Assignment]] = [[]]
    for item in sorted(by_todo(assignments), key=order):
        card = draw(view, 0, [*messages[-1], *item], ledger)
        if messages[-1] and not Card((*card.blocks, ROOM_FOR_CORRECTIONS)).fits:
            messages.append([])
        messages[-1] += item
    return messages


def by_todo(assignments: Sequence[Assignment]) -> list[list[Assignment]]:
    """The assignments of each todo. One that several owners share is shown once."""
    items = defaultdict(list)
    for assignment in assignments:
        items[assignment.todo].append(assignment)
    return list(items.values())


def dispatch_card(view: View, delivery: int, assignments: Sequence[Assignment], ledger: Mapping[str, Todo]) -> Card:
    blocks = [heading(view.say("dispatch_title"))]
    for owners, group in groupby(by_todo(assignments), key=lambda item: [each.owner for each in item]):
        items = list(group)
        todos = [ledger[item[0].todo] for item in items]
        # A message may wait long to be sent. Whoever has lost or ticked all its todos by then is not pinged.
        pinged = [owner for owner in owners if any(view.roster.among(owner, todo.waiting_for) for todo in todos)]
        blocks.append(Block((address(view, owners, pinged),)))
        blocks += [todo_block(view, delivery, item, todo) for item, todo in zip(items, todos, strict=True)]
    return Card(tuple(blocks))


def todo_block(view: View, delivery: int, assignments: Sequence[Assignment], todo: Todo) -> Block:
    """A todo as it stands for the owners whom these assignments gave it."""

    def buttons(*verbs: str) -> tuple[Button, ...]:
        return tuple(view.button(Action(verb, delivery, todo=todo.number)) for verb in verbs)

    def struck(*facts: str | None, can_undo: bool) -> Block:
        line = (*todo_title(todo, struck=True), Span(f" · {dotted(facts)}"))
        return Block((line,), buttons("undo") if can_undo else (), tag=todo.id)

    owners = [each.owner for each in assignments if view.roster.among(each.owner, todo.owners)]
    if not owners:
        # Not even its title: what becomes of the todo is no longer this chat's business.
        return Block(((Span(todo.id, "code"), Span(" "), Span(view.say("no_longer_theirs"), "italic")),))
    if not todo.is_open:
        is_done = todo.status is Status.DONE
        successor = view.say("next_is", todo=todo.successor) if todo.successor and is_done else None
        return struck(view.say(f"status_{todo.status}"), successor, can_undo=is_done)
    if not any(view.roster.among(owner, todo.waiting_for) for owner in owners):
        return struck(view.say("your_part_done"), progress(view, todo), can_undo=True)
    reason = _reason(view, min((each.reason for each in assignments), key=list(Reason).index), todo)
    parts = [reason, view.deadline(todo), sharing(view, todo, owners), *detail_facts(view, todo), view.blocked(todo)]
    facts = [Span(dotted(parts))]
    if todo.evidence and todo.evidence[0].link:
        facts += [Span(" · "), Span(view.say("source"), url=todo.evidence[0].link)]
    if todo.by_each:  # one member neither blocks nor moves it for all
        verbs = ["undo", "close_all"] if any(owner in todo.done_by for owner in owners) else ["close_all"]
    else:
        verbs = ["unblocked" if todo.blocked else "blocked", "later"]
    lines = (todo_title(todo), tuple(facts), *detail_lines(view, todo))
    return Block(lines, buttons("done", "not_mine", *verbs), tag=todo.id)


def _reason(view: View, reason: Reason, todo: Todo) -> str | None:
    is_overdue = todo.is_overdue(view.today)
    if reason is Reason.REMINDED:
        return view.say("reason_overdue") if is_overdue else None
    if reason is Reason.OVERDUE and not is_overdue:  # its date has been moved since
        return view.say("reason_changed")
    return view.say(f"reason_{reason}")
