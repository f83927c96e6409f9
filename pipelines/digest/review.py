"""What a reviewer can do to a waiting proposal, from a chat's buttons or from the terminal."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime

from domain.changes import Change
from domain.proposals import Proposal, ProposalState
from domain.todos import EDITABLE, OWNERSHIP, Todo, todo_number
from pipelines.core.app import TeamTransaction
from pipelines.core.jobs import Job
from pipelines.digest import looking_back, suggesting
from pipelines.todos import operations, proposing
from pipelines.todos.field_input import apply_fields
from storage import proposals, todos
from storage.proposals import SetAside


def require_proposal(tx: TeamTransaction, number: int) -> Proposal:
    proposal = proposals.get(tx.session, number)
    if proposal is None or proposal.team != tx.team.name:
        raise tx.decline("foreign_button")
    return proposal


def require_current(tx: TeamTransaction, number: int, revision: int) -> Proposal:
    """The proposal, provided that it still waits and has the revision that the reviewer saw."""
    proposal = require_proposal(tx, number)
    if proposal.state is ProposalState.MERGED:
        raise tx.decline("merged_into_newer")
    if proposal.state is not ProposalState.WAITING:
        outcome = "already_rejected" if proposal.state is ProposalState.REJECTED else "already_approved"
        raise tx.decline(outcome, name=tx.view.actor(proposal.last_actor))
    if proposal.revision != revision:
        raise tx.decline("stale_revision")
    return proposal


def approve(tx: TeamTransaction, proposal: Proposal, actor: str) -> Proposal:
    """Record the decision. The release, which changes the ledger and sends, follows as a job."""
    tx.audit(actor, "approved", proposal=proposal.id)
    if proposal.live:
        tx.enqueue(Job.RELEASE)
    approved = replace(proposal, state=ProposalState.APPROVED, last_actor=actor)
    return proposals.save(tx.session, proposal, approved)


def reject(tx: TeamTransaction, proposal: Proposal, actor: str) -> Proposal:
    tx.audit(actor, "rejected", proposal=proposal.id)
    proposals.set_aside(tx.session, proposal, SetAside.REJECTED, proposal.changes)
    return proposing.update(tx, proposal, replace(proposal, state=ProposalState.REJECTED, last_actor=actor))


def restore(tx: TeamTransaction, decided: Proposal, actor: str) -> Proposal:
    """Undo a rejection: what was rejected or dropped from a proposal waits again, in a new one."""
    changes = proposals.changes_set_aside(tx.session, tx.team.name, SetAside.REJECTED, decided.id)
    if not changes:
        raise tx.decline("nothing_to_restore")
    proposals.clear_set_aside(tx.session, tx.team.name, SetAside.REJECTED, decided.id)
    tx.audit(actor, "restored", proposal=decided.id)
    again = Proposal(decided.team, tx.now, decided.live, tuple(changes), decided.coverage, asked_by=actor)
    return proposing.open_proposal(tx, again)


def drop(tx: TeamTransaction, proposal: Proposal, todo: str, actor: str) -> Proposal:
    """Leave a change out. For an overdue todo, leave out the reminder. For a stale one, cancel it."""
    if stale := proposal.stale_todos.get(todo):
        return looking_back.drop_stale(tx, proposal, stale, actor)
    if not proposal.change(todo) and all(overdue.id != todo for overdue in proposal.overdue):
        raise tx.decline("not_in_proposal", todo=todo)
    return save_revision(tx, proposal, replace(proposal, dropped=proposal.dropped | {todo}), actor, "dropped", todo)


def keep(tx: TeamTransaction, proposal: Proposal, todo: str, actor: str) -> Proposal:
    if stale := proposal.stale_todos.get(todo):
        return looking_back.keep_stale(tx, proposal, stale, actor)
    if todo not in proposal.dropped and not proposal.change(todo):
        raise tx.decline("not_in_proposal", todo=todo)
    return save_revision(tx, proposal, replace(proposal, dropped=proposal.dropped - {todo}), actor, "kept", todo)


def edit(tx: TeamTransaction, proposal: Proposal, todo: str, values: Mapping[str, str], actor: str) -> Proposal:
    """Set fields of a change. A person's edit clears every doubt and finding about it."""
    change = change_to(tx, proposal, todo)
    after = apply_fields(tx, change.after, {"title": change.after.title, **values}, actor, reference_time(tx, proposal))
    edited = proposal.with_change(Change(change.before, after, corrected=True))
    return save_revision(tx, proposal, edited, actor, "edited", todo, Change(change.after, after))


def add(tx: TeamTransaction, proposal: Proposal, values: Mapping[str, str], actor: str) -> Proposal:
    said = reference_time(tx, proposal)
    todo = apply_fields(tx, Todo("", "", said), {"title": "", **values}, actor, said)
    change = operations.create(tx, todo, proposed=proposal.changes)
    return save_revision(tx, proposal, proposal.with_change(change), actor, "added", change.id)


def take(tx: TeamTransaction, proposal: Proposal, label: str, actor: str) -> tuple[Proposal, str]:
    """Make a suggestion, such as P-2, an ordinary change. Returns the new revision and the todo's id."""
    suggested = [suggestion.change for suggestion in proposal.suggestions if suggestion.label == label]
    if not suggested:
        raise tx.decline("not_in_proposal", todo=label)
    if not (applicable := suggesting.applicable(tx, suggested)):
        raise tx.decline("suggestion_outdated", label=label)
    before, after = applicable[0].before, applicable[0].after
    change = Change(before, after if before else replace(after, id=tx.next_todo_id()), corrected=True)
    if earlier := next((kept for kept in proposal.kept if kept.id == change.id), None):
        change = earlier.then(change)
    rest = tuple(suggestion for suggestion in proposal.suggestions if suggestion.label != label)
    longer = replace(proposal, suggestions=rest).with_change(change)
    return save_revision(tx, proposal, longer, actor, "took_in", change.id), change.id


def merge(tx: TeamTransaction, proposal: Proposal, twin: str, into: str, actor: str) -> Proposal:
    """Fold a new todo into another, which takes its evidence and fills its own blanks from it."""
    extra, kept = change_to(tx, proposal, twin), change_to(tx, proposal, into)
    if extra.before and not kept.before:
        extra, kept = kept, extra
    if extra.before or extra.id == kept.id:
        raise tx.decline("cannot_merge")
    after = replace(
        kept.after,
        **{name: getattr(extra.after, name) for name in _blanks(kept.after, extra.after)},
        blocked=kept.after.blocked or extra.after.blocked,
        issue=kept.after.issue or extra.after.issue,
        status=extra.after.status if kept.after.is_open else kept.after.status,
        evidence=tuple(dict.fromkeys(kept.after.evidence + extra.after.evidence)),
    )
    merged = proposal.without_change(extra.id).with_change(Change(kept.before, after, corrected=True))
    return save_revision(tx, proposal, merged, actor, "merged", kept.id)


def _blanks(kept: Todo, extra: Todo) -> set[str]:
    """The fields that a merge fills in. The owners come all together or not at all, and a time only with its day."""
    blanks = {name for name in EDITABLE if not getattr(kept, name)}
    if kept.owner:
        blanks -= OWNERSHIP
    if kept.due not in (None, extra.due):
        blanks.discard("due_time")
    return blanks


def change_to(tx: TeamTransaction, proposal: Proposal, todo: str) -> Change:
    """The proposal's change to a todo, or an empty change to one that is only in the ledger."""
    if change := proposal.change(todo):
        return change
    if known := todos.get(tx.session, tx.team.name, todo):
        return Change(known, known)
    raise tx.decline("not_in_proposal", todo=todo)


def reference_time(tx: TeamTransaction, proposal: Proposal) -> datetime:
    """The moment from which a reviewer's "Friday" is counted."""
    return tx.now if proposal.live else proposal.as_of


def save_revision(
    tx: TeamTransaction, old: Proposal, new: Proposal, actor: str, act: str, todo: str, edit: Change | None = None
) -> Proposal:
    """Store a reviewer's act on one todo as the proposal's next revision."""
    tx.audit(actor, act, proposal=old.id, todo=todo_number(todo), altered=edit.differences if edit else {})
    return proposing.revise(tx, old, new, actor)
