"""What becomes of a request that is no simple command."""

from agent.language.pleasantries import is_pleasantry
from domain.cards import Card
from domain.plans import Exchange
from domain.requests import Request
from pipelines.assistant import fallback, limits, threads
from pipelines.assistant.terminal_requests import sight_of
from pipelines.core.app import App, Desk
from pipelines.core.jobs import Job
from storage import events, plans

PATIENCE_SECONDS = 3  # then the asker is told that the bot is working on it


def take_up(app: App, desk: Desk, request: Request) -> list[Card]:
    """The replies that can be given at once. The model is asked later, on a queue of its own."""
    if is_pleasantry(request.text) or not (request.addressed or _is_follow_up(desk, request)):
        return []
    if app.model(desk.team.name) is None or not request.text:
        return [fallback.searched(desk, request, "no_model")]
    if limits.admits_question(desk, app.settings, request):
        ids = (request.chat.id, desk.team.name, str(begin(desk, request).id))
        desk.jobs.enqueue(desk.session, Job.THINK, *ids)
        desk.jobs.enqueue(desk.session, Job.REASSURE, *ids, delay=PATIENCE_SECONDS)
        if request.addressed:  # a mere reply may hold a promise, which the digest has to read
            events.pass_over(desk.session, desk.team.name, request.event)
    return []


def begin(desk: Desk, request: Request) -> Exchange:
    thread, sees_all = threads.thread_of(desk, request), sight_of(desk, request).sees_all
    return plans.add(desk.session, Exchange(desk.team.name, request, thread, desk.now, sees_all))


def _is_follow_up(desk: Desk, request: Request) -> bool:
    """A reply to the bot's answer, unless it turns to a colleague."""
    return bool(request.text) and not request.event.mentions and threads.replied_to(desk, request) is not None
