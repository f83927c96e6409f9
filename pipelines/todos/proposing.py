"""A proposal's life as a row and a card: opened, revised, and merged into a later one."""

from collections.abc import Sequence
from dataclasses import replace

from domain.actions import Action
from domain.cards import Button
from domain.deliveries import Delivery, Purpose
from domain.platforms import Address
from domain.proposals import Proposal, ProposalState
from domain.todos import Change
from pipelines.cards.digest_pages import digest_page
from pipelines.cards.view import notice
from pipelines.core import outbox
from pipelines.core.app import Desk
from pipelines.todos.routing import routed
from storage import deliveries, proposals
from storage.proposals import Aside

LINE_ONLY = -1  # in place of a page number: a one-line message whose button unfolds the digest


def open_proposal(desk: Desk, proposal: Proposal) -> Proposal:
    proposal = proposals.add(desk.session, routed(desk, proposal))
    if proposal.live and desk.team.review:
        card = digest_page(desk.view, proposal, 0)
        outbox.post(
            desk, f"digest:{proposal.id}", Purpose.DIGEST, Address(desk.team.review), card, proposal=proposal.id
        )
    return proposal


def point_to(desk: Desk, waiting: Proposal, key: str, text: str) -> None:
    """One line in the review chat, with a button that unfolds the waiting draft there."""
    if waiting.live and desk.team.review:
        card = notice(text, Button(desk.say("button_show"), Action("page", waiting.id, waiting.revision, value="0")))
        outbox.post(desk, key, Purpose.DIGEST, Address(desk.team.review), card, proposal=waiting.id, page=LINE_ONLY)


def offer(desk: Desk, changes: Sequence[Change], asked_by: str, *, live: bool = True) -> Proposal:
    """Put changes before the approvers between two digests. New todos need their ids already."""
    return open_proposal(desk, Proposal(desk.team.name, desk.now, live, tuple(changes), asked_by=asked_by))


def revise(desk: Desk, old: Proposal, new: Proposal, actor: str | None) -> Proposal:
    """Store new contents under the next revision, which makes every older button stale."""
    return update(desk, old, replace(routed(desk, new), revision=old.revision + 1, last_actor=actor))


def update(desk: Desk, old: Proposal, new: Proposal) -> Proposal:
    proposals.swap(desk.session, old, new)
    redraw(desk, new)
    return new


def merge_away(desk: Desk, proposal: Proposal) -> None:
    """Close a waiting proposal whose changes a new digest takes along. What was dropped stays dropped."""
    dropped = [change for change in proposal.changes if change.id in proposal.dropped]
    proposals.set_aside(desk.session, proposal, Aside.REJECTED, dropped)
    update(desk, proposal, replace(proposal, state=ProposalState.MERGED))


def redraw(desk: Desk, proposal: Proposal) -> None:
    for card in deliveries.of_proposal(desk.session, proposal.id, Purpose.DIGEST):
        if card.page != LINE_ONLY:
            show_page(desk, proposal, card, card.page if proposal.state is ProposalState.WAITING else 0)


def show_page(desk: Desk, proposal: Proposal, card: Delivery, page: int) -> None:
    dispatches = deliveries.of_proposal(desk.session, proposal.id, Purpose.DISPATCH)
    outbox.redraw(desk, card, digest_page(desk.view, proposal, page, dispatches), page)
