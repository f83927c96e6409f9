"""Answers a request for a recap. A model adds the opening paragraph, and the recap arrives whatever the model does."""

from agent.assistant.summary_paragraph import summarise
from agent.language.names import Names
from domain.answers import Source
from domain.progress import Stage
from domain.requests import Request
from pipelines.assistant import limits
from pipelines.assistant.reply_message import show, shown
from pipelines.cards.recap import recap_cards, recap_sources
from pipelines.cards.view import notice
from pipelines.core.app import App, TeamTransaction
from pipelines.core.jobs import Job
from pipelines.todos.progress import recap_of
from pipelines.todos.visibility import visibility_for
from storage import requests, traces

MODEL_WAIT_SECONDS = 8  # then the recap is posted as it is, and the paragraph is edited in when it comes
LATE = "late"


def post_recap(app: App, chat: str, key: str, when: str = "") -> None:
    """Post the recap without a paragraph, unless there is still time to ask a model for one."""
    team, request = _request(app, key)
    with app.transaction(team) as tx:
        if shown(tx, request):
            return
        if when != LATE and app.model(team):
            tx.enqueue(Job.SUMMARISE, key, lane=chat, key=f"summarise:{key}")
            tx.enqueue(Job.RECAP, key, LATE, lane=chat, delay=MODEL_WAIT_SECONDS)
        else:
            _show(tx, request)


def post_summarised(app: App, chat: str, key: str) -> None:
    team, request = _request(app, key)
    with app.transaction(team, write=False) as tx:
        sources = _sources(tx, request)
    summary = summary_of(app, team, sources)
    with app.transaction(team) as tx:
        if summary and _sources(tx, request) == sources:  # nothing was changed or erased while the model wrote
            _show(tx, request, summary)
        elif not shown(tx, request):
            _show(tx, request)


def summary_of(app: App, team: str, sources: dict[Stage | None, list[Source]]) -> str:
    """The checked paragraph. Empty without a model, past the day's budget for answers, or when the model fails."""
    with app.transaction(team, write=False) as tx:
        names, language, has_tokens = Names(tx.roster), tx.team.language, limits.has_tokens_left(tx, app.settings)
    if (model := app.model(team)) is None or not has_tokens or not any(sources.values()):
        return ""
    summary = summarise(model, sources, names, language)
    with app.transaction(team) as tx:
        traces.add(tx.session, team, summary.trace, tx.now)
    return summary.text


def apologise(app: App, chat: str, key: str, *_: str, cause: Exception) -> None:
    team, request = _request(app, key)
    with app.transaction(team) as tx:
        if not shown(tx, request):
            show(tx, request, notice(tx.say("answer_failed")))


def _request(app: App, key: str) -> tuple[str, Request]:
    with app.db.read() as session:
        return requests.get(session, key)


def _sources(tx: TeamTransaction, request: Request) -> dict[Stage | None, list[Source]]:
    return recap_sources(tx.view, recap_of(tx, visibility_for(tx, request)))


def _show(tx: TeamTransaction, request: Request, summary: str = "") -> None:
    visibility = visibility_for(tx, request)
    for number, card in enumerate(recap_cards(tx.view, recap_of(tx, visibility), visibility.scope_note(), summary)):
        show(tx, request, card, number)
