"""Limits how often one person may ask, and how many tokens a team's answers may use in a day."""

from datetime import timedelta

from config.settings import Settings
from domain.deliveries import Purpose
from domain.plans import AssistantRun
from domain.requests import Request
from pipelines.cards.view import notice
from pipelines.core import outbox
from pipelines.core.app import TeamTransaction
from storage import assistant_runs, requests, research_plans, traces

MINUTE = timedelta(minutes=1)


def allow_mention(tx: TeamTransaction, settings: Settings, request: Request) -> bool:
    """Whether the sender is within the rate limit. The request is stored already, and so counts itself."""
    heard = requests.count_since(tx.session, tx.team.name, request.sender, tx.now - MINUTE, tx.now)
    if is_over := heard > settings.weekloop_mention_rate:
        _tell_of_limit(tx, request, "too_many_mentions")
    return not is_over


def allow_question(tx: TeamTransaction, settings: Settings, request: Request) -> bool:
    begun = assistant_runs.begun_since(tx.session, tx.team.name, request.sender, tx.now - MINUTE, tx.now)
    if is_over := begun >= settings.weekloop_question_rate:
        _tell_of_limit(tx, request, "too_many_questions")
    return not is_over


def has_tokens_left(tx: TeamTransaction, settings: Settings) -> bool:
    midnight = tx.team.midnight(tx.view.today).astimezone(tx.now.tzinfo)
    return traces.tokens_since(tx.session, tx.team.name, "answer", midnight, tx.now) < settings.weekloop_answer_budget


def may_ask_model(tx: TeamTransaction, settings: Settings, run: AssistantRun) -> bool:
    """A plan that is under way is finished even past the day's tokens, since it has a budget of its own."""
    return has_tokens_left(tx, settings) or research_plans.get(tx.session, run.id) is not None


def _tell_of_limit(tx: TeamTransaction, request: Request, why: str) -> None:
    """Tell the sender of the limit, unless they were told in this minute or the last."""
    this, last = (f"{why}:{request.sender}:{moment:%Y%m%d%H%M}" for moment in (tx.now, tx.now - MINUTE))
    if request.addressed and not outbox.posted(tx, last):
        outbox.post(tx, this, Purpose.REPLY, request.thread, notice(tx.say(why)))
