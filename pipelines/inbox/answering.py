"""Answers one stored request, once, in its thread."""

from datetime import timedelta

from domain.cards import Card
from domain.clock import is_recent
from domain.deliveries import DeliveryState
from domain.errors import DeclinedError
from domain.platforms import Press
from domain.requests import Request
from pipelines.assistant.questions import handle_question
from pipelines.assistant.reply_message import show
from pipelines.buttons import route
from pipelines.cards.view import notice
from pipelines.commands.route import run_command
from pipelines.core.app import App, TeamTransaction
from pipelines.core.jobs import Job
from pipelines.inbox import digest_replies
from pipelines.reminders import closing
from storage import absences, deliveries, events, requests

RECORDED_WITHIN = timedelta(seconds=20)


def answer(app: App, chat: str, key: str) -> None:
    with app.db.read() as session:
        team, request = requests.get(session, key)
    with app.transaction(team) as tx:
        if _parent_is_being_sent(tx, request):
            tx.enqueue(Job.ANSWER, key, lane=chat, delay=1)
            return
        if not requests.claim(tx.session, key):
            return
        try:
            with tx.session.begin_nested():
                cards = None if _is_only_a_file(app, team, request) else _direct_replies(tx, request)
        except DeclinedError as refusal:
            cards = [notice(str(refusal))]
        if cards is None:
            cards = handle_question(app, tx, request)
        elif not absences.is_reported_in(tx.session, team, request.event):  # "I'm out today, Bo will send it"
            events.skip_in_digest(tx.session, team, request.event)
        for number, card in enumerate(cards):
            show(tx, request, card, number)


def apologise(app: App, chat: str, key: str, cause: Exception) -> None:
    with app.db.read() as session:
        team, request = requests.get(session, key)
    with app.transaction(team) as tx:
        if requests.claim(tx.session, key) and request.addressed:
            show(tx, request, notice(tx.say("answer_failed")))


def _parent_is_being_sent(tx: TeamTransaction, request: Request) -> bool:
    """Whether a request may reply to the message that is being sent just now, whose id is not yet recorded."""
    chat, parent = request.chat.id, request.event.reply_to
    if parent is None or request.parent or deliveries.by_message(tx.session, chat, parent):
        return False
    sending = deliveries.next_unsent(tx.session, chat)
    is_in_flight = sending is not None and sending.state is DeliveryState.SENDING
    return is_in_flight and is_recent(request.event.time, tx.now, RECORDED_WITHIN)


def _is_only_a_file(app: App, team: str, request: Request) -> bool:
    """Whether a mention without words is for the model, as a voice note is, and not a request for the help text."""
    return request.addressed and not request.text and bool(request.event.attachments) and app.model(team) is not None


def _direct_replies(tx: TeamTransaction, request: Request) -> list[Card] | None:
    """Handle the request as a form's answer, "done" under a todo, a correction or a command. Or else None."""
    parent = deliveries.replied_to(tx.session, request.event)
    parent = parent if parent and parent.team == tx.team.name else None
    if parent:
        if asked := parent.card.asks:
            press = Press(asked.encode(), request.sender, request.chat.id, parent.message, {asked.field: request.text})
            route.handle(tx, press, asked)
            return []  # the prompt itself changes to say what was done
        if closing.handle_reply(tx, parent, request):
            return []
    return [] if digest_replies.handle(tx, parent, request) else run_command(tx, request)
