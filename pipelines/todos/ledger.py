"""The only module that writes a team's todos."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime

from domain.changes import Change
from domain.todos import IssueRef, Status, Todo
from pipelines.core.app import TeamTransaction
from pipelines.todos import dispatch, issue_sync, series
from storage import todos


def commit(
    tx: TeamTransaction, changes: Sequence[Change], actor: str, proposal: int | None = None, now: datetime | None = None
) -> Mapping[str, Todo]:
    """Apply changes that were approved, or that an owner or an approver made directly.

    Each is written into the todo's history, and messages that were sent about it are corrected. Finishing a
    recurring todo opens the next, counted from `now`. What the tracker has to hear of is noted for the next sync.
    """
    current = todos.by_id(tx.session, tx.team.name, (change.id for change in changes))
    result = {}
    successors: list[Change] = []
    for change in changes:
        known = current.get(change.id)
        todo, following = series.follow_up(tx, Change(known, change.applied_to(known)), now or tx.now)
        successors += filter(None, [following])
        result[todo.id] = replace(todo, chat=tx.resolve_chat(todo.chat))
        # With the ticks made meanwhile, one more may have finished a group's todo.
        act = Change(known, todo) if todo.by_each else change
        tx.audit(actor, act.kind.value, proposal=proposal, todo=todo.number, altered=act.differences)
    todos.save(tx.session, tx.team.name, result.values())
    issue_sync.note_changes(tx, [Change(current.get(todo.id), todo) for todo in result.values()])
    dispatch.redraw_todos(tx, current.keys())
    if successors:
        commit(tx, successors, actor, proposal, now)
        issue_sync.note_successors(tx, (todo for todo in result.values() if todo.status is Status.DONE))
    return result


def set_blocked(tx: TeamTransaction, todo: Todo, blocked: bool, actor: str) -> None:
    """Mark a todo as blocked or not. That is news of it, so it no longer counts as silent."""
    _rewrite(tx, [todo], lambda old: replace(old, blocked=blocked, blocker="", carried=0))
    tx.audit(actor, "blocked" if blocked else "unblocked", todo=todo.number)
    dispatch.redraw_todos(tx, [todo.id])


def set_issue(tx: TeamTransaction, todo: str, issue: IssueRef | None, *, to_tracker: bool | None = None) -> Todo:
    """Set what a todo shows of its issue and, if it is given, whether it is to have one."""
    known = todos.get_one(tx.session, tx.team.name, todo)
    shown = replace(known, issue=issue, to_tracker=known.to_tracker if to_tracker is None else to_tracker)
    if shown != known:
        todos.save(tx.session, tx.team.name, [shown])
        dispatch.redraw_todos(tx, [todo])
    return shown


def record_dispatch(tx: TeamTransaction, routes: Mapping[str, Sequence[str]]) -> None:
    """Note the chats that each of these todos has just been sent to."""

    def sent(todo: Todo) -> Todo:
        chats = dict.fromkeys(routes[todo.id])
        sent_to = (*(other for other in todo.sent_to if other not in chats), *chats)
        return replace(todo, sent_to=sent_to, continues=todo.continues and todo.id)

    _rewrite(tx, todos.by_id(tx.session, tx.team.name, routes).values(), sent)


def count_carried(tx: TeamTransaction, ids: Iterable[str]) -> None:
    """Count one more digest that had no news of these todos."""
    carried = todos.by_id(tx.session, tx.team.name, ids).values()
    _rewrite(tx, carried, lambda todo: replace(todo, carried=todo.carried + 1))


def rename_chat(tx: TeamTransaction, old: str, new: str) -> None:
    """Replace a chat's old id with its new one in every todo."""

    def renamed(todo: Todo) -> Todo:
        chat, *sent_to = (new if each == old else each for each in (todo.chat, *todo.sent_to))
        return replace(todo, chat=chat, sent_to=tuple(sent_to))

    _rewrite(tx, todos.every(tx.session, tx.team.name), renamed)


def redact(tx: TeamTransaction, redacted: Callable[[Todo], Todo]) -> None:
    """Replace every todo with its copy that lacks an erased person's words."""
    _rewrite(tx, todos.every(tx.session, tx.team.name), redacted)


def _rewrite(tx: TeamTransaction, known: Iterable[Todo], rewritten: Callable[[Todo], Todo]) -> None:
    todos.save(tx.session, tx.team.name, (new for old in known if (new := rewritten(old)) != old))
