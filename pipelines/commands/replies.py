"""Lays out todos in the replies to commands. Nothing here pings, and every card fits in one message."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from domain.cards import Block, Card
from domain.todos import Todo
from pipelines.cards.details import detail_facts, detail_lines
from pipelines.cards.owners import progress
from pipelines.cards.view import View, and_more, dotted, plain, todo_title
from pipelines.todos.visibility import Visibility


def todo_block(view: View, visibility: Visibility, todo: Todo) -> Block:
    if len(visibility.evidence(todo)) < len(todo.evidence):  # a reason, a note or a link may be from another chat
        todo = replace(todo.without_retelling(), issue=None if visibility.is_waiting(todo) else todo.issue)
    title = todo_title(todo, struck=not todo.is_open)
    return Block((title, plain(_facts(view, visibility, todo)), *detail_lines(view, todo)), tag=todo.id)


def _facts(view: View, visibility: Visibility, todo: Todo) -> str:
    change = visibility.pending(todo)
    marks = {
        "reason_overdue": todo.is_overdue(view.today) and not (change and change.before and change.answers_reminder),
        f"status_{todo.status}": not todo.is_open,
    }
    due = view.deadline(todo) if todo.due else None
    facts = [view.owners(todo), due, progress(view, todo), *detail_facts(view, todo), view.blocked(todo)]
    return dotted([*facts, *(view.say(mark) for mark, applies in marks.items() if applies), view.waiting(change)])


def fit_blocks(
    view: View, before: Sequence[Block], items: Iterable[Block], total: int, *, after: Sequence[Block] = ()
) -> list[Block]:
    """`before`, then as many items as a card has room for, then a count of the rest of `total`, then `after`."""
    taken: list[Block] = []
    for item in items:
        if not Card((*before, *taken, item, *and_more(view, total - len(taken) - 1), *after)).fits:
            break
        taken.append(item)
    return [*before, *taken, *and_more(view, total - len(taken)), *after]


def todos_card(view: View, visibility: Visibility, opening: Block, todos: Sequence[Todo], total: int = 0) -> Card:
    blocks = (todo_block(view, visibility, todo) for todo in todos)
    return Card(tuple(fit_blocks(view, [opening], blocks, total or len(todos))))
