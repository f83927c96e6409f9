"""Finds the todos that meet a filter, among those that a chat may see."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta
from functools import cached_property

from agent.language.search_words import Query
from domain.progress import Flag, Slip, Stage, Standing, stage_of
from domain.todo_filter import Mark, TodoFilter
from domain.todos import Status, Todo
from pipelines.core.app import TeamTransaction
from pipelines.todos import history
from pipelines.todos.progress import current_owners
from pipelines.todos.visibility import Visibility

QUIET_AFTER = timedelta(days=7)


def find_todos(tx: TeamTransaction, visibility: Visibility, wanted: TodoFilter) -> list[Todo]:
    """Every match: open todos first, the soonest on top and those that wait for approval last; then the newest closed.

    Work that was reported done, cancelled or blocked counts as that too, although the report waits for approval.
    """
    seen = visibility.todos(closed_too=wanted.statuses != {Status.OPEN})
    found = list(filter(_Matcher(tx, visibility, wanted, seen).matches, seen))
    still_open, closed = [todo for todo in found if todo.is_open], [todo for todo in found if not todo.is_open]
    still_open.sort(key=lambda todo: (visibility.is_waiting(todo), todo.due or date.max, todo.number))
    return still_open + sorted(closed, key=lambda todo: -todo.number)


class _Matcher:
    def __init__(self, tx: TeamTransaction, visibility: Visibility, wanted: TodoFilter, seen: Sequence[Todo]) -> None:
        self._tx, self._visibility, self._wanted, self._seen = tx, visibility, wanted, seen
        self._query, self._today = Query.of(wanted.words), tx.team.day_of(tx.now)

    def matches(self, todo: Todo) -> bool:
        wanted = self._wanted
        return (
            not wanted.statuses.isdisjoint({todo.status, self._reported(todo).status})
            and self._has_people(todo)
            and (not wanted.chats or self._is_from_chats(todo))
            and (not self._query or self._query.matches(todo.title))
            and (wanted.due is None or todo.due in wanted.due)
            and (wanted.raised is None or self._tx.team.day_of(todo.raised) in wanted.raised)
            and (wanted.closed is None or self._closing_day(todo) in wanted.closed)
            and self._has_marks(todo)
        )

    def _reported(self, todo: Todo) -> Todo:
        change = self._visibility.pending(todo)
        return change.applied_to(todo) if change and change.before else todo

    def _has_people(self, todo: Todo) -> bool:
        wanted, among = self._wanted, self._tx.roster.among
        owners = todo.waiting_for if wanted.statuses == {Status.OPEN} else todo.owners
        return (
            (not wanted.owners or any(among(owner, owners) for owner in wanted.owners))
            and not any(among(owner, owners) for owner in wanted.other_than)
            and (not wanted.requesters or among(todo.requester, wanted.requesters))
        )

    def _is_from_chats(self, todo: Todo) -> bool:
        """A chat that was only sent the todo is not told where it came from."""
        may_know = self._visibility.sees_ledger or self._visibility.may_quote(todo.chat)
        return may_know and self._tx.resolve_chat(todo.chat) in map(self._tx.resolve_chat, self._wanted.chats)

    def _closing_day(self, todo: Todo) -> date | None:
        change = self._visibility.pending(todo)
        if change and "status" in change.altered and not change.after.is_open:
            return self._tx.team.day_of(max((cited.time for cited in change.evidence), default=self._tx.now))
        closed = None if todo.is_open else self._closing_times.get(todo.id)
        return self._tx.team.day_of(closed) if closed else None

    def _has_marks(self, todo: Todo) -> bool:
        wanted = self._wanted
        if not (wanted.marks or wanted.without or wanted.any_marks):
            return True
        change = self._visibility.pending(todo)
        standing = Standing(todo, current_owners(self._tx, todo), change, self._slips.get(todo.id))
        applies = {
            Mark.OVERDUE: todo.is_overdue(self._today),
            Mark.BLOCKED: Flag.BLOCKED in standing.flags(self._today),
            Mark.AT_RISK: stage_of(standing, self._today) is Stage.AT_RISK,
            Mark.SLIPPED: standing.slip is not None,
            Mark.UNOWNED: not standing.owners,
            Mark.UNDATED: todo.due is None,
            Mark.URGENT: todo.urgent,
            Mark.RECURRING: todo.repeats is not None,
            Mark.UNACCEPTED: bool(todo.owners) and not todo.accepted,
            Mark.QUIET: self._tx.now - self._reported(todo).last_heard >= QUIET_AFTER,
            Mark.WAITING: change is not None,
        }
        marks = {mark for mark in Mark if applies[mark]}
        has_one = not wanted.any_marks or not wanted.any_marks.isdisjoint(marks)
        return has_one and wanted.marks <= marks and wanted.without.isdisjoint(marks)

    @cached_property
    def _closing_times(self) -> dict[str, datetime]:
        return history.closing_times(self._tx)

    @cached_property
    def _slips(self) -> dict[str, Slip]:
        return history.slips(self._tx, self._seen)
