"""Carries out an approved proposal: changes the ledger and queues the dispatches, in one transaction."""

from collections.abc import Collection
from dataclasses import replace

from agent.weekly_run import extract_and_check
from domain.changes import Change
from domain.proposals import HeldChange, Proposal, ProposalState, combine_changes
from domain.todos import NOT_BLOCKED
from pipelines.core.app import App, TeamTransaction
from pipelines.core.jobs import Job
from pipelines.digest import learning
from pipelines.digest.reading import unsettled
from pipelines.todos import dispatch, issue_sync, ledger, operations, proposing
from pipelines.todos.draft import current_draft
from pipelines.todos.extractor_input import week_of
from storage import proposals, reactions, todos
from storage.proposals import SetAside

# News of these, such as a block or one member's tick, contradicts no change.
HARMLESS = frozenset({*NOT_BLOCKED, "done_by", "urgent", "requester", "links", "note"})


def release_approved(app: App, team: str, *_: str) -> None:
    """Release each approved proposal. As a step of the digest's job, it is also passed that job's request."""
    with app.transaction(team, write=False) as tx:
        approved = proposals.in_state(tx.session, team, ProposalState.APPROVED)
    for proposal in approved:
        contradicted = _contradicted_by_chat(app, proposal) if proposal.live else ()
        with app.transaction(team) as tx:
            if proposals.get(tx.session, proposal.id) == proposal:
                _release(tx, proposal, contradicted)
                if proposal.live and proposal.coverage and app.model(team):
                    tx.enqueue(Job.WRITE_TOPICS)


def _contradicted_by_chat(app: App, approved: Proposal) -> tuple[HeldChange, ...]:
    """The changes and the reminders that newer messages have made stale."""
    going = {change.id for change in approved.approvable} | {todo.id for todo in approved.overdue}
    reminded = going - {change.id for change in approved.approvable if change.altered}
    cited = {cited.key for change in approved.changes for cited in change.evidence}
    return tuple(
        HeldChange(change.id, change.evidence[-1])
        for change in _news_since(app, approved.team, cited)
        # A block contradicts no change, but it does answer a reminder.
        if (change.id in going and set(change.altered) - HARMLESS) or (change.id in reminded and change.blocks)
        if any(each.reaction or each.key not in cited for each in change.evidence)
    )


def _news_since(app: App, team: str, cited: Collection[str]) -> tuple[Change, ...]:
    """What the draft has settled, and what the messages after it say. The approver is waiting, so no model is asked."""
    with app.transaction(team, write=False) as tx:
        draft = current_draft(tx)
        said, answers = unsettled(tx, draft)
        newer = [stored.event for stored in said if stored.event.key not in cited]
        drafted = draft.settled.found.changes
        week = week_of(tx, newer, reactions=reactions.by_message(answers), drafted=drafted)
    if not week.has_news:
        return drafted
    from agent.extractors.builtin.extractor import BuiltinExtractor

    latest = extract_and_check(week, BuiltinExtractor()).changes
    return combine_changes((*drafted, *(change for change in latest if change.before)))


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
    issue_sync.note_approval(tx, released)
    # Only what the digest showed counts: the approver has not been asked about the rest.
    if not released.midweek:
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
