"""An exchange has one message in its thread, which is edited as it goes on. The terminal draws for itself."""

from domain.cards import Card
from domain.deliveries import Delivery, Purpose
from domain.plans import Exchange
from domain.requests import Request
from pipelines.assistant.terminal_requests import is_typed
from pipelines.core import outbox
from pipelines.core.app import Desk
from storage import plans


def show(desk: Desk, request: Request, card: Card, number: int = 0) -> None:
    if is_typed(request):
        return
    if known := shown(desk, request, number):
        outbox.redraw(desk, known, card)
    else:
        outbox.post(desk, _key(request, number), Purpose.REPLY, request.thread, card)


def shown(desk: Desk, request: Request, number: int = 0) -> Delivery | None:
    return outbox.posted(desk, _key(request, number))


def exchange_behind(desk: Desk, delivery: Delivery) -> Exchange | None:
    request = delivery.key.removeprefix(f"{desk.team.name}:reply:").rpartition(":")[0]
    return plans.of_request(desk.session, desk.team.name, request)


def _key(request: Request, number: int) -> str:
    return f"reply:{request.key}:{number}"
