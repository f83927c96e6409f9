"""Takes an approver's typed corrections to a digest: a reply to its card, or a mention in the review chat."""

from collections.abc import Set
from dataclasses import replace

from agent.perception.commands import read_command
from domain.deliveries import Delivery, Purpose
from domain.errors import DeclinedError
from domain.proposals import Proposal, ProposalState
from domain.requests import Request
from domain.todos import find_todo_ids
from pipelines.cards.view import notice
from pipelines.core import outbox
from pipelines.core.app import TeamTransaction
from pipelines.digest import correcting, review
from storage import proposals


def handle(tx: TeamTransaction, parent: Delivery | None, request: Request) -> bool:
    """Apply the corrections in a request, and answer it. False when it is a remark, a question or a command."""
    if tx.resolve_chat(request.chat.id) != tx.team.review:
        return False
    replied_to = _proposal_of(tx, parent)
    proposal = replied_to or (_latest_waiting(tx) if request.addressed else None)
    typed = correcting.read(tx, proposal, replace(request.event, text=request.text)) if proposal else None
    if proposal is None or typed is None:
        return False
    may_correct = tx.is_approver(request.sender) and proposal.state is ProposalState.WAITING
    # Away from the card, "drop T-3" is a correction only where it cannot be a command: T-3 is not in the ledger yet.
    correctable = proposal.with_buttons if replied_to else {c.id for c in proposal.changes if c.before is None}
    if _is_command(tx, request, correctable if may_correct else set()):
        return False
    if typed.misreading and not (may_correct and (replied_to or typed.corrections)):
        return False

    try:
        with tx.session.begin_nested():
            tx.require_approver(actor := tx.require_identified(request.sender))
            current = review.require_current(tx, proposal.id, proposal.revision)
            answer = f"✓ {correcting.apply_typed(tx, current, typed, actor)[1]}"
    except DeclinedError as refusal:
        answer = tx.say("nothing_corrected", why=refusal)
    # The answer names its proposal, so that a reply to it is a further correction.
    outbox.post(tx, outbox.reply_key(request), Purpose.REPLY, request.thread, notice(answer), proposal=proposal.id)
    return True


def _is_command(tx: TeamTransaction, request: Request, correctable: Set[str]) -> bool:
    """Whether words that read like a correction are for the commands or the assistant, which act on the ledger."""
    if command := read_command(request, tx.team, tx.roster):
        return not command.todos or not set(command.todos) <= correctable
    return request.addressed and not set(find_todo_ids(request.text)) <= correctable


def _proposal_of(tx: TeamTransaction, parent: Delivery | None) -> Proposal | None:
    if parent and parent.proposal and parent.purpose in (Purpose.DIGEST, Purpose.REPLY):
        return proposals.get(tx.session, parent.proposal)
    return None


def _latest_waiting(tx: TeamTransaction) -> Proposal | None:
    """The waiting digest, or else the latest of the requests that wait."""
    waiting = proposals.waiting(tx.session, tx.team.name)
    return max(waiting, key=lambda proposal: (proposal.coverage is not None, proposal.id), default=None)
