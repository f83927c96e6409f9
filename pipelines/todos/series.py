"""Works out what a change to a recurring todo does to the next one. Of a series, at most one open todo repeats."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime, timedelta

from domain.changes import Change
from domain.recurrence import Recurrence
from domain.todos import Evidence, Status, Todo
from pipelines.core.app import TeamTransaction
from storage import todos


def follow_up(tx: TeamTransaction, change: Change, now: datetime) -> tuple[Todo, Change | None]:
    """The changed todo as it is to be stored, and the change to its successor if there is one.

    Finishing a todo opens the next. Reopening it withdraws that one, until it is finished again. So Done, Undo, Done
    gives one successor, under one id.
    """
    todo = change.after
    if todo.repeats is None or "status" not in change.altered:
        return todo, None
    successor = todos.get(tx.session, tx.team.name, todo.successor) if todo.successor else None
    if todo.status is Status.DONE and (successor is None or successor.status is Status.CANCELLED):
        following = replace(_next(tx, change, todo.repeats, now), id=todo.successor or tx.next_todo_id())
        return replace(todo, successor=following.id), Change(successor, following)
    if successor is None or change.before is None or change.before.status is not Status.DONE:
        return todo, None
    if successor.is_open:
        return todo, Change(successor, replace(successor, status=Status.CANCELLED))
    return replace(todo, repeats=None), None  # the series has moved on, or somebody has ended it


def successors(tx: TeamTransaction, closed: Iterable[Todo]) -> list[Todo]:
    """The open todos that finishing these has brought."""
    ids = (todo.successor for todo in closed if todo.successor)
    return [todo for todo in todos.by_id(tx.session, tx.team.name, ids).values() if todo.is_open]


def _next(tx: TeamTransaction, closing: Change, rule: Recurrence, now: datetime) -> Todo:
    """The next todo. Days that were missed are skipped, so it is never overdue from the start."""
    done, today = closing.after, tx.team.day_of(now)
    finished = tx.team.day_of(max((cited.time for cited in closing.evidence), default=now))
    start = done.due or rule.first_from(finished)
    due = rule.next_after(max(start, finished, today - timedelta(days=1)), start=start)
    known = closing.before or done  # what came with the closing, such as a link to the result, is not passed on
    return Todo(
        done.title,
        done.chat,
        now,
        owner=done.owner,
        co_owners=done.co_owners,
        by_each=done.by_each,
        due=due,
        evidence=_first_of_each_speaker(known.evidence or done.evidence),
        accepted=done.accepted,
        sent_to=done.sent_to,
        due_time=done.due_time,
        repeats=rule,
        urgent=done.urgent,
        requester=done.requester,
        links=tuple(link for link in done.links if link in known.links),
        note=done.note if done.note == known.note else "",
        continues=done.continues or done.id,
    )


def _first_of_each_speaker(evidence: tuple[Evidence, ...]) -> tuple[Evidence, ...]:
    """The request and its answer, without each week's news. Erasure still finds everyone who may have given a note."""
    first: dict[tuple[str | None, str], Evidence] = {}
    for cited in evidence:
        first.setdefault((cited.actor, cited.chat), cited)
    return tuple(first.values())
