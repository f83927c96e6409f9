"""Posts the replies to a request in its thread, or edits them once posted. The terminal prints its own."""

from functools import partial

from domain.cards import Card
from domain.deliveries import Delivery, Purpose
from domain.requests import Request
from pipelines.assistant.offers import with_delivery
from pipelines.core import outbox
from pipelines.core.app import TERMINAL, TeamTransaction


def show(tx: TeamTransaction, request: Request, card: Card, number: int = 0) -> None:
    if request.sender == TERMINAL:
        return
    if known := shown(tx, request, number):
        outbox.redraw(tx, known, with_delivery(card, known.id))
    else:
        outbox.post(tx, outbox.reply_key(request, number), Purpose.REPLY, request.thread, partial(with_delivery, card))


def shown(tx: TeamTransaction, request: Request, number: int = 0) -> Delivery | None:
    return outbox.posted(tx, outbox.reply_key(request, number))
