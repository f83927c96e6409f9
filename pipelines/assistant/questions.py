"""What becomes of a request that is no simple command."""

from agent.language.pleasantries import is_pleasantry
from domain.cards import Card
from domain.plans import AssistantRun
from domain.requests import Request
from pipelines.assistant import fallback, limits, threads
from pipelines.assistant.terminal_requests import visibility_for
from pipelines.core.app import App, TeamTransaction
from pipelines.core.jobs import Job
from storage import assistant_runs, events

WORKING_NOTICE_SECONDS = 3  # then the asker is told that the bot is working on it


def handle_question(app: App, tx: TeamTransaction, request: Request) -> list[Card]:
    """The replies that can be given at once. The model is asked later, on a queue of its own."""
    if is_pleasantry(request.text) or not (request.addressed or _is_follow_up(tx, request)):
        return []
    if app.model(tx.team.name) is None or not request.text:
        return [fallback.search_card(tx, request, "no_model")]
    if limits.allow_question(tx, app.settings, request):
        ids = (request.chat.id, tx.team.name, str(start_run(tx, request).id))
        tx.jobs.enqueue(tx.session, Job.THINK, *ids)
        tx.jobs.enqueue(tx.session, Job.REASSURE, *ids, delay=WORKING_NOTICE_SECONDS)
        if request.addressed:  # a mere reply may hold a promise, which the digest has to read
            events.skip_in_digest(tx.session, tx.team.name, request.event)
    return []


def start_run(tx: TeamTransaction, request: Request) -> AssistantRun:
    thread, sees_all = threads.thread_of(tx, request), visibility_for(tx, request).sees_all
    return assistant_runs.add(tx.session, AssistantRun(tx.team.name, request, thread, tx.now, sees_all))


def _is_follow_up(tx: TeamTransaction, request: Request) -> bool:
    """A reply to the bot's answer, unless it turns to a colleague."""
    return bool(request.text) and not request.event.mentions and threads.replied_to(tx, request) is not None
