"""What a reviewer can do to a waiting proposal, from a chat's buttons or from the terminal."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime

from domain.proposals import Proposal, ProposalState
from domain.todos import Change, Todo, todo_number
from pipelines.core.app import Desk
from pipelines.core.jobs import Job
from pipelines.digest import looking_back
from pipelines.todos import proposing
from pipelines.todos.field_input import corrected
from pipelines.todos.routing import home_of
from storage import proposals, todos
from storage.proposals import Aside


def as_seen(desk: Desk, number: int, revision: int) -> Proposal:
    """The proposal, provided that it still waits and is exactly what the reviewer had before them."""
    proposal = proposals.get(desk.session, number)
    if proposal is None or proposal.team != desk.team.name:
        raise desk.decline("foreign_button")
    if proposal.state is ProposalState.MERGED:
        raise desk.decline("merged_into_newer")
    if proposal.state is not ProposalState.WAITING:
        outcome = "already_rejected" if proposal.state is ProposalState.REJECTED else "already_approved"
        raise desk.decline(outcome, name=desk.view.actor(proposal.last_actor))
    if proposal.revision != revision:
        raise desk.decline("stale_revision")
    return proposal


def approve(desk: Desk, proposal: Proposal, actor: str) -> Proposal:
    """Record the decision. The release, which changes the ledger and sends, follows as a job."""
    desk.audit(actor, "approved", proposal=proposal.id)
    if proposal.live:
        desk.enqueue(Job.RELEASE)
    approved = replace(proposal, state=ProposalState.APPROVED, last_actor=actor)
    return proposals.swap(desk.session, proposal, approved)


def reject(desk: Desk, proposal: Proposal, actor: str) -> Proposal:
    desk.audit(actor, "rejected", proposal=proposal.id)
    proposals.set_aside(desk.session, proposal, Aside.REJECTED, proposal.changes)
    return proposing.update(desk, proposal, replace(proposal, state=ProposalState.REJECTED, last_actor=actor))


def restore(desk: Desk, decided: Proposal, actor: str) -> Proposal:
    """Undo a rejection: what was rejected or dropped from a proposal waits again, in a new one."""
    changes = proposals.aside(desk.session, desk.team.name, Aside.REJECTED, decided.id)
    if not changes:
        raise desk.decline("nothing_to_restore")
    proposals.clear_aside(desk.session, desk.team.name, Aside.REJECTED, decided.id)
    desk.audit(actor, "restored", proposal=decided.id)
    again = Proposal(decided.team, desk.now, decided.live, tuple(changes), decided.coverage, asked_by=actor)
    return proposing.open_proposal(desk, again)


def drop(desk: Desk, proposal: Proposal, todo: str, actor: str) -> Proposal:
    """Leave a change out. For an overdue todo, leave out the reminder. For a stale one, cancel it."""
    if stale := proposal.questioned.get(todo):
        return looking_back.drop_stale(desk, proposal, stale, actor)
    if not proposal.change(todo) and all(overdue.id != todo for overdue in proposal.overdue):
        raise desk.decline("not_in_proposal", todo=todo)
    return _revised(desk, proposal, replace(proposal, dropped=proposal.dropped | {todo}), actor, "dropped", todo)


def keep(desk: Desk, proposal: Proposal, todo: str, actor: str) -> Proposal:
    if stale := proposal.questioned.get(todo):
        return looking_back.keep_stale(desk, proposal, stale, actor)
    if todo not in proposal.dropped and not proposal.change(todo):
        raise desk.decline("not_in_proposal", todo=todo)
    return _revised(desk, proposal, replace(proposal, dropped=proposal.dropped - {todo}), actor, "kept", todo)


def edit(desk: Desk, proposal: Proposal, todo: str, values: Mapping[str, str], actor: str) -> Proposal:
    """A person's word settles every doubt and finding about the change."""
    change = change_to(desk, proposal, todo)
    after = corrected(desk, change.after, {"title": change.after.title, **values}, actor, _today(desk, proposal))
    edited = proposal.with_change(Change(change.before, after, corrected=True))
    return _revised(desk, proposal, edited, actor, "edited", todo, Change(change.after, after))


def add(desk: Desk, proposal: Proposal, values: Mapping[str, str], actor: str) -> Proposal:
    said = _today(desk, proposal)
    todo = corrected(desk, Todo("", "", said), {"title": "", **values}, actor, said)
    todo = replace(todo, id=desk.next_todo_id(), chat=home_of(desk, todo.owner, proposed=proposal.changes))
    return _revised(desk, proposal, proposal.with_change(Change(None, todo, corrected=True)), actor, "added", todo.id)


def merge(desk: Desk, proposal: Proposal, twin: str, into: str, actor: str) -> Proposal:
    """Fold a new todo into another, which takes its evidence and fills its own blanks from it."""
    extra, kept = change_to(desk, proposal, twin), change_to(desk, proposal, into)
    if extra.before and not kept.before:
        extra, kept = kept, extra
    if extra.before or extra.id == kept.id:
        raise desk.decline("cannot_merge")
    after = replace(
        kept.after,
        owner=kept.after.owner or extra.after.owner,
        due=kept.after.due or extra.after.due,
        status=extra.after.status if kept.after.is_open else kept.after.status,
        evidence=tuple(dict.fromkeys(kept.after.evidence + extra.after.evidence)),
    )
    merged = proposal.without_change(extra.id).with_change(Change(kept.before, after, corrected=True))
    return _revised(desk, proposal, merged, actor, "merged", kept.id)


def change_to(desk: Desk, proposal: Proposal, todo: str) -> Change:
    """The proposal's change to a todo, or an empty change to one that is only in the ledger."""
    if change := proposal.change(todo):
        return change
    if known := todos.get(desk.session, desk.team.name, todo):
        return Change(known, known)
    raise desk.decline("not_in_proposal", todo=todo)


def _today(desk: Desk, proposal: Proposal) -> datetime:
    return desk.now if proposal.live else proposal.as_of


def _revised(
    desk: Desk, old: Proposal, new: Proposal, actor: str, act: str, todo: str, edit: Change | None = None
) -> Proposal:
    desk.audit(actor, act, proposal=old.id, todo=todo_number(todo), altered=edit.differences if edit else {})
    return proposing.revise(desk, old, new, actor)
