"""Puts a worded notice before the approvers, and sends it to its group once one of them agrees.

The notice waits in its own card in the review chat, and what is sent is that card's very block.
"""

from collections.abc import Sequence
from hashlib import blake2b

from domain.actions import Action
from domain.cards import Block, Card, QuoteSource, Span
from domain.deliveries import Delivery, Purpose
from domain.platforms import Address
from domain.requests import Request
from pipelines.cards.view import paragraph, plain
from pipelines.core import outbox
from pipelines.core.app import TERMINAL, TeamTransaction

VERBS = SEND, DROP = "notice_send", "notice_drop"
_TAG = "notice"


def addresses_in(tx: TeamTransaction, chat: str, people: Sequence[str]) -> list[Address]:
    """Where a notice goes in a chat: to the topics of these people's groups, or else to those that the config names."""
    members = [person.id for person in tx.roster if person.group and tx.resolve_chat(person.group) == chat]
    if people:
        members = [member for member in members if tx.roster.among(member, people)]
    elif chat in tx.team.watch:
        members = []
    elif chat == tx.team.review:
        return [tx.review_address]
    return list(dict.fromkeys(tx.owner_address(member, chat) for member in members)) or [Address(chat)]


def ask_approvers(tx: TeamTransaction, request: Request, text: str, to: Address) -> None:
    """Post the notice for review. The same words for the same chat are posted once for a request."""
    if not (tx.team.review and tx.row.first_served):
        raise tx.decline("notice_no_chats")
    view, source = tx.view, QuoteSource(request.sender, request.event.key)
    words = [(Span(line, source=source),) for line in text.splitlines()]
    sender = "notice_from_approver" if request.sender == TERMINAL else "notice_from"
    opening = (Span(view.say(sender, name=view.actor(request.sender)), "bold"),)
    is_private = (request.chat.private or request.chat.direct) and tx.resolve_chat(request.chat.id) != to.chat
    warning = [plain(f"⚠ {view.say('private_title')}")] if is_private else []

    def draw(delivery: int) -> Card:
        buttons = tuple(view.button(Action(verb, delivery, value=to.place)) for verb in VERBS)
        question = paragraph(view.say("notice_question", chat=view.chat(to.chat)))
        return Card((question, Block((opening, *words), tag=_TAG), Block(tuple(warning), buttons, "aside")))

    key = f"notice:{request.key}:{to.place}:{blake2b(text.encode(), digest_size=8).hexdigest()}"
    outbox.post(tx, key, Purpose.GROUP_NOTICE, tx.review_address, draw)


def decide(tx: TeamTransaction, waiting: Delivery, action: Action, approver: str) -> None:
    """Send or drop a notice. Its card loses the buttons, so only one press counts."""
    if all(button.action != action for button in waiting.card.buttons):
        raise tx.decline("already_settled")
    to = Address.of_place(action.value)
    shown = [Block(block.lines) for block in waiting.card.blocks if block.tag == _TAG and block.lines]
    if action.verb == SEND:
        if not shown:  # retention or an erasure has cleared its words
            raise tx.decline("notice_expired")
        outbox.post(tx, f"notice:{waiting.id}", Purpose.GROUP_NOTICE, to, Card(tuple(shown)))
    tx.audit(approver, "sent_notice" if action.verb == SEND else "dropped_notice")
    wording = "notice_released" if action.verb == SEND else "withdrawn_by"
    outcome = tx.say(wording, name=tx.view.actor(approver), chat=tx.view.chat(to.chat))
    outbox.redraw(tx, waiting, Card((paragraph(outcome), *shown)))
