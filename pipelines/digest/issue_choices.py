"""Applies a reviewer's choice about one todo's issue: a new one, none, or a link to an existing one."""

from dataclasses import replace

from domain.changes import ISSUE_TAKEN, SEVERAL_ISSUES, Change
from domain.corrections import CorrectionKind
from domain.proposals import Proposal
from domain.trackers import TrackerSettings
from pipelines.cards.issues import is_choosable
from pipelines.core.app import TeamTransaction
from pipelines.digest import review
from pipelines.todos import checks, issue_operations, issue_requests
from storage import proposals, todos


def choose(
    tx: TeamTransaction, proposal: Proposal, todo: str, choice: CorrectionKind, actor: str, issue: str = ""
) -> Proposal:
    """Return the revised proposal. `issue` is the key or address that was typed for a link."""
    if (tracker := tx.team.tracker) is None:
        raise tx.decline("foreign_button")
    change = review.change_to(tx, proposal, todo)
    listed = todos.get(tx.session, tx.team.name, todo)
    if listed and choice in (CorrectionKind.KEEP_OUT, CorrectionKind.UNLINK) and not is_choosable(tracker, change):
        # The proposal has nothing to take back, so this takes effect at once, as the command `unlink` does.
        issue_requests.require_no_creation(tx, listed)
        issue_operations.unlink(tx, tracker, listed, actor)
        return review.save_revision(tx, proposal, _without_issue(proposal, todo), actor, "issue_chosen", todo)
    if listed and choice in (CorrectionKind.SEND, CorrectionKind.LINK):
        issue_requests.require_no_issue(tx, listed)
    chosen = _chosen(tx, tracker, change, choice, issue)
    if chosen.doubt and chosen.doubt.code in (ISSUE_TAKEN, SEVERAL_ISSUES):
        chosen = replace(chosen, doubt=None)
    revised = replace(proposal.with_change(chosen), dropped=proposal.dropped)
    return review.save_revision(tx, proposal, revised, actor, "issue_chosen", todo)


def choose_for_all(tx: TeamTransaction, proposal: Proposal, choice: CorrectionKind) -> Proposal:
    """The choice that an approver makes with the press that confirms a request. It is part of that revision."""
    if (tracker := tx.team.tracker) is None:
        raise tx.decline("foreign_button")
    changes = (_chosen(tx, tracker, c, choice, "") if is_choosable(tracker, c) else c for c in proposal.changes)
    return proposals.save(tx.session, proposal, replace(proposal, changes=tuple(changes)))


def _without_issue(proposal: Proposal, todo: str) -> Proposal:
    changes = (
        replace(change, before=replace(change.before, issue=None), after=replace(change.after, issue=None))
        if change.id == todo and change.before
        else change
        for change in proposal.changes
    )
    return replace(proposal, changes=tuple(changes))


def _chosen(
    tx: TeamTransaction, tracker: TrackerSettings, change: Change, choice: CorrectionKind, issue: str
) -> Change:
    todo = change.after
    if choice is CorrectionKind.SEND:
        checks.require_open(tx, todo)
        return issue_requests.with_new_issue(tx, change)
    if choice is CorrectionKind.LINK:
        return replace(change, after=replace(todo, issue=issue_requests.read_free_issue(tx, tracker, issue, todo.id)))
    if choice is CorrectionKind.KEEP_OUT:
        return replace(change, after=replace(todo, issue=None, to_tracker=False))
    if todo.issue is None:
        raise tx.decline("has_no_issue", todo=todo.id)
    return replace(change, after=replace(todo, issue=None))  # it is other work, so the team's rule applies to it
