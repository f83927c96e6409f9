"""Opens, revises and merges proposals, and keeps their cards in the review chat up to date."""

from collections.abc import Sequence
from dataclasses import replace

from domain.actions import Action
from domain.changes import Change
from domain.deliveries import Delivery, Purpose
from domain.proposals import Proposal, ProposalState
from domain.requests import Request
from pipelines.cards.confirmation import confirmation_card, fits_one_card
from pipelines.cards.digest_pages import digest_page
from pipelines.cards.view import notice
from pipelines.core import outbox
from pipelines.core.app import TeamTransaction
from pipelines.todos.issue_requests import with_each_issue_once
from pipelines.todos.routing import with_routes
from storage import deliveries, proposals
from storage.proposals import SetAside

COLLAPSED = -1  # in place of a page number: a one-line message whose button unfolds the digest
CONFIRMATION = -2  # likewise: the card with which an approver confirms their own request, in any chat


def open_proposal(tx: TeamTransaction, proposal: Proposal) -> Proposal:
    proposal = proposals.add(tx.session, _prepared(tx, proposal))
    _post_for_review(tx, proposal)
    return proposal


def _prepared(tx: TeamTransaction, proposal: Proposal) -> Proposal:
    return with_routes(tx, with_each_issue_once(tx, proposal))


def _post_for_review(tx: TeamTransaction, proposal: Proposal) -> None:
    if proposal.live and tx.team.review:
        card = digest_page(tx.view, proposal, 0)
        outbox.post(tx, f"digest:{proposal.id}", Purpose.DIGEST, tx.review_address, card, proposal=proposal.id)


def post_show_button(tx: TeamTransaction, waiting: Proposal, key: str, text: str) -> None:
    """Post one line in the review chat, with a button that expands it into the waiting proposal."""
    if waiting.live and tx.team.review:
        card = notice(text, tx.view.button(Action("page", waiting.id, waiting.revision, value="0"), "show"))
        outbox.post(tx, key, Purpose.DIGEST, tx.review_address, card, proposal=waiting.id, page=COLLAPSED)


def propose_changes(tx: TeamTransaction, changes: Sequence[Change], asked_by: str) -> Proposal:
    """Open a proposal of these changes between two digests. New todos need their ids already."""
    live = tx.row.first_served is not None
    return open_proposal(tx, Proposal(tx.team.name, tx.now, live, tuple(changes), asked_by=asked_by))


def propose_for_confirmation(tx: TeamTransaction, changes: Sequence[Change], request: Request) -> bool:
    """Open a proposal whose only card is the answer to an approver's request. False, and no proposal, if too long."""
    asked = _prepared(tx, Proposal(tx.team.name, tx.now, True, tuple(changes), asked_by=request.sender))
    if not fits_one_card(tx.view, asked, here := tx.resolve_chat(request.chat.id)):
        return False
    proposal = proposals.add(tx.session, asked)
    is_second = outbox.posted(tx, outbox.reply_key(request)) is not None  # the first asked which todo was meant
    key, card = outbox.reply_key(request, int(is_second)), confirmation_card(tx.view, proposal, here)
    outbox.post(tx, key, Purpose.DIGEST, request.thread, card, proposal=proposal.id, page=CONFIRMATION)
    return True


def revise(tx: TeamTransaction, old: Proposal, new: Proposal, actor: str | None) -> Proposal:
    """Store new contents under the next revision, which makes every older button stale."""
    return update(tx, old, replace(_prepared(tx, new), revision=old.revision + 1, last_actor=actor))


def update(tx: TeamTransaction, old: Proposal, new: Proposal) -> Proposal:
    proposals.save(tx.session, old, new)
    redraw(tx, new)
    return new


def mark_merged(tx: TeamTransaction, proposal: Proposal) -> None:
    """Close a waiting proposal whose changes a new digest takes over. What was dropped stays dropped."""
    dropped = [change for change in proposal.changes if change.id in proposal.dropped]
    proposals.set_aside(tx.session, proposal, SetAside.REJECTED, dropped)
    update(tx, proposal, replace(proposal, state=ProposalState.MERGED))


def redraw(tx: TeamTransaction, proposal: Proposal) -> None:
    cards = deliveries.of_proposal(tx.session, proposal.id, Purpose.DIGEST)
    waits = proposal.state is ProposalState.WAITING
    for card in cards:
        if card.page != COLLAPSED:
            show_page(tx, proposal, card, card.page if waits else 0)
    # A confirmation shows no later revision, so that has to be decided in the review chat.
    if waits and proposal.revision > 1 and proposal.changes and [card.page for card in cards] == [CONFIRMATION]:
        _post_for_review(tx, proposal)


def show_page(tx: TeamTransaction, proposal: Proposal, card: Delivery, page: int) -> None:
    dispatches = deliveries.of_proposal(tx.session, proposal.id, Purpose.DISPATCH)
    if card.page == CONFIRMATION:
        here = tx.resolve_chat(card.address.chat)
        outbox.redraw(tx, card, confirmation_card(tx.view, proposal, here, dispatches), CONFIRMATION)
    else:
        outbox.redraw(tx, card, digest_page(tx.view, proposal, page, dispatches), page)
