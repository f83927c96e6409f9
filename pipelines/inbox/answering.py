"""Answers one request, once, in its thread."""

from collections.abc import Sequence
from datetime import timedelta

from domain.cards import Card
from domain.deliveries import DeliveryState, Purpose
from domain.errors import DeclinedError
from domain.platforms import Press
from domain.requests import Request
from pipelines.assistant.questions import take_up
from pipelines.buttons import route
from pipelines.cards.view import notice
from pipelines.commands.route import run_command
from pipelines.core import outbox
from pipelines.core.app import App, Desk
from pipelines.core.jobs import Job
from pipelines.reminders import closing
from storage import deliveries, events, requests

RECORDED_WITHIN = timedelta(seconds=20)


def answer(app: App, chat: str, key: str) -> None:
    team, request = _stored(app, key)
    with app.desk(team) as desk:
        if _is_early(desk, request):
            desk.jobs.enqueue(desk.session, Job.ANSWER, chat, key, delay=1)
            return
        if not requests.claim(desk.session, key):
            return
        try:
            with desk.session.begin_nested():
                cards = _understood(desk, request)
        except DeclinedError as refusal:
            cards = [notice(str(refusal))]
        if cards is None:
            cards = take_up(app, desk, request)
        else:
            events.pass_over(desk.session, team, request.event)
        reply(desk, request, cards)


def apologise(app: App, chat: str, key: str, cause: Exception) -> None:
    team, request = _stored(app, key)
    with app.desk(team) as desk:
        if requests.claim(desk.session, key) and request.addressed:
            reply(desk, request, [notice(desk.say("answer_failed"))])


def reply(desk: Desk, request: Request, cards: Sequence[Card]) -> None:
    for number, card in enumerate(cards):
        outbox.post(desk, f"reply:{request.key}:{number}", Purpose.REPLY, request.thread, card)


def _stored(app: App, key: str) -> tuple[str, Request]:
    with app.db.read() as session:
        row = requests.get(session, key)
        return row.team, row.request


def _is_early(desk: Desk, request: Request) -> bool:
    """It may reply to the message that is being sent just now, whose id is not yet recorded."""
    chat, parent = request.chat.id, request.event.reply_to
    if parent is None or request.parent or deliveries.by_message(desk.session, chat, parent):
        return False
    sending = deliveries.next_unsent(desk.session, chat)
    is_in_flight = sending is not None and sending.state is DeliveryState.SENDING
    return is_in_flight and desk.now - request.event.time < RECORDED_WITHIN


def _understood(desk: Desk, request: Request) -> list[Card] | None:
    answered = deliveries.by_message(desk.session, request.chat.id, request.event.reply_to or "")
    if answered and answered.team == desk.team.name and (asked := answered.card.asks):
        press = Press(asked.encode(), request.sender, request.chat.id, answered.message, {asked.field: request.text})
        route.handle(desk, press, asked)
        return []  # the prompt itself changes to say what was done
    if answered and answered.team == desk.team.name and closing.replied(desk, answered, request):
        return []
    return run_command(desk, request)
