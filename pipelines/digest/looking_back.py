"""Adds to a digest what people corrected in the last one, and asks about todos that have long had no news."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from domain.changes import Change, ChangeKind
from domain.proposals import Proposal, ProposalState, Remark, RemarkKind
from domain.todos import Status, Todo, todo_id
from pipelines.core.app import TeamTransaction
from pipelines.core.team_memory import remembered
from pipelines.todos import proposing
from storage import audit, reviews, todos

CARRIED_TOO_OFTEN = 3
MAX_QUESTIONS = 5  # in one digest; the others wait their turn
EXAMPLES = 3
LOOK_BACK = timedelta(days=15)  # the week before may have ended without a digest


def with_look_back(tx: TeamTransaction, proposal: Proposal, merged: Sequence[Proposal]) -> Proposal:
    """The proposal with both sections. A keep-or-drop question left open in a `merged` digest is asked again."""
    if proposal.midweek:
        return proposal
    standing = {todo for earlier in merged for todo in earlier.stale}
    settled = reviews.questioned(tx.session, tx.team.name) - standing
    silent = [t for t in (*proposal.overdue, *proposal.carried) if t.carried >= CARRIED_TOO_OFTEN]
    stale = [todo.id for todo in silent if todo.id not in settled][:MAX_QUESTIONS]
    return replace(proposal, stale=tuple(stale), look_back=_remarks(tx))


def keep_stale(tx: TeamTransaction, proposal: Proposal, todo: Todo, actor: str) -> Proposal:
    tx.audit(actor, "still_wanted", todo=todo.number)
    return proposing.revise(tx, proposal, _answered(proposal, todo), actor)


def drop_stale(tx: TeamTransaction, proposal: Proposal, todo: Todo, actor: str) -> Proposal:
    """Add the cancellation of a todo without news to the proposal. Like every change, it takes effect on approval."""
    change = Change(todo, replace(todo, status=Status.CANCELLED), corrected=True)
    tx.audit(actor, "edited", proposal=proposal.id, todo=todo.number, altered=change.differences)
    return proposing.revise(tx, proposal, _answered(proposal, todo).with_change(change), actor)


def _answered(proposal: Proposal, todo: Todo) -> Proposal:
    return replace(proposal, stale=tuple(other for other in proposal.stale if other != todo.id))


def _remarks(tx: TeamTransaction) -> tuple[Remark, ...]:
    """With several digests a week, the remarks are on all of the last week's."""
    decided = reviews.last_decided(tx.session, tx.team.name)
    found = [_items(tx, digest) for digest in decided if digest is decided[-1] or tx.now - digest.made <= LOOK_BACK]
    items = {kind: list(dict.fromkeys(item for each in found for item in each[kind])) for kind in RemarkKind}
    return tuple(Remark(kind, len(listed), tuple(listed[:EXAMPLES])) for kind, listed in items.items() if listed)


def _items(tx: TeamTransaction, last: Proposal) -> dict[RemarkKind, list[str]]:
    taken = [] if last.state is ProposalState.REJECTED else last.approvable
    kept, edited = {change.id for change in taken}, _edited(tx, last)
    held = {item.todo for item in last.held}
    by_hand = {change.id for change in taken if change.before is None and not change.evidence}
    found = {
        RemarkKind.ADDED: [c.after for c in taken if c.id in by_hand],
        RemarkKind.REJECTED: [c.after for c in last.changes if c.evidence and c.id not in kept | held],
        RemarkKind.CORRECTED: [c.after for c in taken if c.evidence and c.id in edited],
        RemarkKind.REOPENED: _reopened(tx, last),
    }
    items = {kind: [f"{todo.id} {todo.title}" for todo in listed] for kind, listed in found.items()}
    learned = (memory for memory in remembered(tx) if memory.learned_in == last.id)
    items[RemarkKind.LEARNED] = [f"{memory.label} {memory.text}" for memory in learned]
    return items


def _edited(tx: TeamTransaction, last: Proposal) -> set[str]:
    """The todos of a proposal that a reviewer edited, in it or in an earlier one that it took over."""
    since = min(last.made, last.coverage.start) if last.coverage else last.made
    rows = audit.entries(tx.session, tx.team.name, "edited", "merged", since=since)
    touched = {todo_id(row.todo) for row in rows if row.todo and (row.altered or row.act == "merged")}
    return {change.id for change in last.changes if change.corrected} & touched


def _reopened(tx: TeamTransaction, last: Proposal) -> list[Todo]:
    rows = audit.entries(tx.session, tx.team.name, ChangeKind.UPDATED, since=last.made)
    ids = {todo_id(row.todo) for row in rows if row.todo and "status" in row.altered}
    return list(todos.by_id(tx.session, tx.team.name, ids).values())
