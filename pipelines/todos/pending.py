"""Finds the changes that approvers have been asked about, and that the ledger does not hold yet."""

from domain.changes import Change
from domain.proposals import ProposalState, combine_changes
from pipelines.core.app import TeamTransaction
from storage import proposals
from storage.proposals import SetAside


def pending_changes(tx: TeamTransaction) -> tuple[Change, ...]:
    """The changes that have been proposed and are not yet in the ledger, one for each todo."""
    team = tx.team.name
    undecided = proposals.in_state(tx.session, team, ProposalState.WAITING, ProposalState.APPROVED)
    held = proposals.changes_set_aside(tx.session, team, SetAside.HELD)
    return combine_changes([*held, *(change for proposal in undecided for change in proposal.kept)])
