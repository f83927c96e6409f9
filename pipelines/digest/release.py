"""Carries out an approved proposal: changes the ledger and queues the dispatches, in one transaction."""

from dataclasses import replace

from agent.weekly_run import extract_and_check
from domain.proposals import HeldChange, Proposal, ProposalState
from domain.todos import NOT_BLOCKED
from pipelines.core.app import App, TeamTransaction
from pipelines.digest import learning
from pipelines.todos import dispatch, ledger, operations, proposing
from pipelines.todos.extractor_input import week_of
from storage import events, proposals, reactions, todos
from storage.proposals import SetAside


def release_approved(app: App, team: str, *_: str) -> None:
    with app.transaction(team, write=False) as tx:
        approved = proposals.in_state(tx.session, team, ProposalState.APPROVED)
    for proposal in approved:
        contradicted = _contradicted_by_chat(app, proposal) if proposal.live else ()
        with app.transaction(team) as tx:
            if proposals.get(tx.session, proposal.id) == proposal:
                _release(tx, proposal, contradicted)


def _contradicted_by_chat(app: App, approved: Proposal) -> tuple[HeldChange, ...]:
    """The changes that newer messages have made stale. The approver is waiting, so no model is asked."""
    cited = {cited.key for change in approved.changes for cited in change.evidence}
    with app.transaction(approved.team, write=False) as tx:
        newer = [stored.event for stored in events.undigested(tx.session, approved.team)]
        answers = reactions.by_message(reactions.undigested(tx.session, approved.team, newer))
        week = week_of(tx, [event for event in newer if event.key not in cited], reactions=answers)
    if not week.has_news:
        return ()
    from agent.extractors.builtin.extractor import BuiltinExtractor

    going = {change.id for change in approved.approvable} | {todo.id for todo in approved.overdue}
    news = extract_and_check(week, BuiltinExtractor()).changes
    stale = (change for change in news if set(change.altered) - NOT_BLOCKED.keys())  # a block contradicts nothing
    return tuple(HeldChange(c.id, c.evidence[-1]) for c in stale if c.id in going and c.evidence)


def _release(tx: TeamTransaction, approved: Proposal, contradicted: tuple[HeldChange, ...]) -> None:
    session = tx.session
    current = todos.by_id(session, tx.team.name, (change.id for change in approved.changes))
    # A direct edit of the todo since the draft is newer, so the draft's change is dropped for good.
    outdated = tuple(HeldChange(c.id) for c in approved.approvable if c.conflicts_with(current.get(c.id)))
    for_next_digest = {held.todo for held in contradicted} - {held.todo for held in outdated}
    held = (*outdated, *(item for item in contradicted if item.todo in for_next_digest))
    released = replace(approved, state=ProposalState.RELEASED, held=held)

    proposals.set_aside(session, released, SetAside.HELD, (c for c in released.changes if c.id in for_next_digest))
    left_out = (change for change in released.changes if change.findings or change.id in released.dropped)
    proposals.set_aside(session, released, SetAside.REJECTED, left_out)

    ledger.commit(
        tx, released.approvable, released.last_actor or "", released.id, tx.now if released.live else released.as_of
    )
    # Only what the digest showed counts: the approver has not been asked about the rest.
    ledger.count_carried(tx, (todo.id for todo in (*released.carried, *released.overdue)))
    learning.learn_from(tx, released)
    ledger.record_dispatch(tx, dispatch.send(tx, released))
    proposing.update(tx, approved, released)
    if released.live:
        _ask_for_new_owners(tx, released)


def _ask_for_new_owners(tx: TeamTransaction, released: Proposal) -> None:
    """Ask the approvers who takes the work of owners who have left, since it was sent to nobody."""
    taken = todos.by_id(tx.session, tx.team.name, (change.id for change in released.approvable)).values()
    if changes := operations.unassign_departed(tx, (t for t in taken if t.is_open and not released.is_old(t))):
        proposing.propose_changes(tx, changes, released.last_actor or "")
