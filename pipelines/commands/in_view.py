"""Finds the todos that "it" may mean in a request: those of the message replied to, or of the bot's last answer."""

from datetime import timedelta

from domain.deliveries import Delivery
from domain.requests import Request
from domain.todos import Todo
from pipelines.core import outbox
from pipelines.core.app import TeamTransaction
from pipelines.todos.visibility import visibility_for
from storage import deliveries, requests, todos

RECENT = timedelta(minutes=15)


def todos_in_view(tx: TeamTransaction, request: Request) -> list[Todo]:
    """Slack's threads are flat, so there a reply is to the thread's first message, and the latest answer counts."""
    earlier = requests.latest_before(tx.session, tx.team.name, request, request.event.time - RECENT)
    if earlier and (request.event.reply_to is None or earlier.thread == request.thread):
        return _shown_in(tx, request, outbox.posted(tx, outbox.reply_key(earlier))) or todos_replied_to(tx, request)
    return todos_replied_to(tx, request)


def todos_replied_to(tx: TeamTransaction, request: Request) -> list[Todo]:
    """The todos on the bot's card, on its answer to the person's message, or that cite that message."""
    chat, message = request.chat.id, request.event.reply_to
    if message is None:
        return []
    if card := deliveries.replied_to(tx.session, request.event) or outbox.posted(tx, f"reply:{chat}:{message}:0"):
        return _shown_in(tx, request, card)
    citing = todos.maybe_citing(tx.session, tx.team.name, message)
    citing = [todo for todo in citing if any((cited.chat, cited.message) == (chat, message) for cited in todo.evidence)]
    return list(filter(visibility_for(tx, request).sees, citing))


def _shown_in(tx: TeamTransaction, request: Request, delivery: Delivery | None) -> list[Todo]:
    blocks = delivery.card.blocks if delivery and delivery.team == tx.team.name else ()
    ids = dict.fromkeys(block.tag for block in blocks if block.tag.startswith("T-"))
    return list(filter(None, map(visibility_for(tx, request).todo, ids)))
