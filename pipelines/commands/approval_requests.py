"""Puts the changes that a command asks for before an approver."""

from collections.abc import Sequence

from domain.changes import Change
from domain.requests import Request
from pipelines.commands.context import CommandContext
from pipelines.core.app import TERMINAL, TeamTransaction
from pipelines.todos import proposing


def propose(context: CommandContext, changes: Sequence[Change]) -> bool:
    """Put changes before the approvers. True when the asker is one, and has been asked to confirm them here."""
    tx = context.tx
    if _can_confirm_here(context, changes) and proposing.propose_for_confirmation(tx, changes, context.request):
        return True
    proposing.propose_changes(tx, changes, context.actor)
    return False


def confirms_in_place(tx: TeamTransaction, request: Request) -> bool:
    """Whether the asker is an approver. The terminal and Slack's shortcut leave no message to answer."""
    return request.sender != TERMINAL and request.event != request.parent and tx.is_approver(request.sender)


def _can_confirm_here(context: CommandContext, changes: Sequence[Change]) -> bool:
    # The card has to show all that would be sent, and a note or a link may be another chat's words.
    retold = (cited.chat for change in changes if change.after.retells_chat for cited in change.after.evidence)
    return confirms_in_place(context.tx, context.request) and all(map(context.visibility.may_quote, retold))
