"""An exchange has one message in its thread, which is edited as it goes on. The terminal draws for itself."""

from domain.cards import Card
from domain.deliveries import Delivery, Purpose
from domain.plans import AssistantRun
from domain.requests import Request
from pipelines.assistant.terminal_requests import is_from_terminal
from pipelines.core import outbox
from pipelines.core.app import TeamTransaction
from storage import assistant_runs


def show(tx: TeamTransaction, request: Request, card: Card, number: int = 0) -> None:
    if is_from_terminal(request):
        return
    if known := shown(tx, request, number):
        outbox.redraw(tx, known, card)
    else:
        outbox.post(tx, _key(request, number), Purpose.REPLY, request.thread, card)


def shown(tx: TeamTransaction, request: Request, number: int = 0) -> Delivery | None:
    return outbox.posted(tx, _key(request, number))


def run_of(tx: TeamTransaction, delivery: Delivery) -> AssistantRun | None:
    request = delivery.key.removeprefix(f"{tx.team.name}:reply:").rpartition(":")[0]
    return assistant_runs.of_request(tx.session, tx.team.name, request)


def _key(request: Request, number: int) -> str:
    return f"reply:{request.key}:{number}"
