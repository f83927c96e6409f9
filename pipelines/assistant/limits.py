"""How often one person may ask, and how much a team's answers may cost in a day."""

from datetime import timedelta

from config.settings import Settings
from domain.deliveries import Purpose
from domain.requests import Request
from pipelines.cards.view import notice
from pipelines.core import outbox
from pipelines.core.app import Desk
from storage import plans, talk, traces

MINUTE = timedelta(minutes=1)


def admits_mention(desk: Desk, settings: Settings, request: Request) -> bool:
    """For a request that has been stored, and so counts itself."""
    heard = talk.requests_since(desk.session, desk.team.name, request.sender, desk.now - MINUTE)
    return heard <= settings.weekloop_mention_rate or _refused(desk, request, "too_many_mentions")


def admits_question(desk: Desk, settings: Settings, request: Request) -> bool:
    begun = plans.begun_since(desk.session, desk.team.name, request.sender, desk.now - MINUTE)
    return begun < settings.weekloop_question_rate or _refused(desk, request, "too_many_questions")


def has_tokens_left(desk: Desk, settings: Settings) -> bool:
    midnight = desk.team.midnight(desk.view.today).astimezone(desk.now.tzinfo)
    return traces.tokens_since(desk.session, desk.team.name, "answer", midnight) < settings.weekloop_answer_budget


def _refused(desk: Desk, request: Request, why: str) -> bool:
    """One notice, and then silence for at least a minute."""
    this, last = (f"{why}:{request.sender}:{moment:%Y%m%d%H%M}" for moment in (desk.now, desk.now - MINUTE))
    if request.addressed and not outbox.posted(desk, last):
        outbox.post(desk, this, Purpose.REPLY, request.thread, notice(desk.say(why)))
    return False
