"""How often one person may ask, and how much a team's answers may cost in a day."""

from datetime import timedelta

from config.settings import Settings
from domain.deliveries import Purpose
from domain.requests import Request
from pipelines.cards.view import notice
from pipelines.core import outbox
from pipelines.core.app import TeamTransaction
from storage import assistant_runs, requests, traces

MINUTE = timedelta(minutes=1)


def allow_mention(tx: TeamTransaction, settings: Settings, request: Request) -> bool:
    """For a request that has been stored, and so counts itself."""
    heard = requests.count_since(tx.session, tx.team.name, request.sender, tx.now - MINUTE)
    return heard <= settings.weekloop_mention_rate or _refused(tx, request, "too_many_mentions")


def allow_question(tx: TeamTransaction, settings: Settings, request: Request) -> bool:
    begun = assistant_runs.begun_since(tx.session, tx.team.name, request.sender, tx.now - MINUTE)
    return begun < settings.weekloop_question_rate or _refused(tx, request, "too_many_questions")


def has_tokens_left(tx: TeamTransaction, settings: Settings) -> bool:
    midnight = tx.team.midnight(tx.view.today).astimezone(tx.now.tzinfo)
    return traces.tokens_since(tx.session, tx.team.name, "answer", midnight) < settings.weekloop_answer_budget


def _refused(tx: TeamTransaction, request: Request, why: str) -> bool:
    """One notice, and then silence for at least a minute."""
    this, last = (f"{why}:{request.sender}:{moment:%Y%m%d%H%M}" for moment in (tx.now, tx.now - MINUTE))
    if request.addressed and not outbox.posted(tx, last):
        outbox.post(tx, this, Purpose.REPLY, request.thread, notice(tx.say(why)))
    return False
