"""Starts the assistant on a request that is no simple command."""

from dataclasses import replace

from agent.language.pleasantries import is_pleasantry
from domain.cards import Card
from domain.plans import AssistantRun, RunState
from domain.requests import Request
from pipelines.assistant import fallback, limits, request_files, threads
from pipelines.cards.view import notice
from pipelines.commands.acting import UnknownTodoError, handle_act
from pipelines.core.app import App, TeamTransaction
from pipelines.core.jobs import Job
from pipelines.todos.visibility import visibility_for
from storage import assistant_runs, events

WORKING_NOTICE_SECONDS = 3  # then the asker is told that the bot is working on it


def handle_question(app: App, tx: TeamTransaction, request: Request) -> list[Card]:
    """Queue a run for a question, which the model answers later. Returns the replies that can be given at once."""
    try:
        if (replies := handle_act(tx, request, has_model=app.model(tx.team.name) is not None)) is not None:
            return replies
    except UnknownTodoError as refusal:
        return [fallback.with_offers(tx, request, notice(str(refusal)))]
    if is_pleasantry(request.text) or not (request.addressed or _is_follow_up(tx, request)):
        return []
    if (cards := answer_at_once(app, tx, request)) is not None:
        return cards
    if limits.allow_question(tx, app.settings, request):
        run = start_run(tx, request)
        queue_job(tx, request_files.next_job(run), run)
        queue_job(tx, Job.REASSURE, run, delay=WORKING_NOTICE_SECONDS)
        if request.addressed:  # a mere reply may hold a promise, which the digest has to read
            events.skip_in_digest(tx.session, tx.team.name, request.event)
    return []


def answer_at_once(app: App, tx: TeamTransaction, request: Request) -> list[Card] | None:
    """The replies that need no model, or have to do without one. None when the model is to be asked."""
    files = request_files.files_of(request)
    if app.model(tx.team.name) is None or not (request.text or files):
        return fallback.answer_without_model(tx, request, "no_model")
    if not limits.has_tokens_left(tx, app.settings):
        return fallback.answer_without_model(tx, request, "no_tokens_left")
    run = _new_run(tx, request)
    is_in_conversation = request.event.reply_to or run.thread != request.event.message
    if files or is_in_conversation or (card := fallback.sure_answer(tx, request)) is None:
        return None  # in a conversation, "and next week?" means more than its words
    # It is kept as a run, so that the model can be asked to follow it up.
    listed = tuple(block.tag for block in card.blocks if block.tag)
    answer = f"{card.blocks[0].text}: {', '.join(listed)}"
    assistant_runs.add(tx.session, replace(run, state=RunState.DONE, answer=answer, todos=listed))
    return [card]


def start_run(tx: TeamTransaction, request: Request) -> AssistantRun:
    return assistant_runs.add(tx.session, _new_run(tx, request))


def queue_job(tx: TeamTransaction, job: Job, run: AssistantRun, delay: float = 0) -> None:
    tx.enqueue(job, run.team, str(run.id), lane=run.request.chat.id, delay=delay)


def _new_run(tx: TeamTransaction, request: Request) -> AssistantRun:
    thread, sees_all = threads.thread_of(tx, request), visibility_for(tx, request).sees_all
    return AssistantRun(tx.team.name, request, thread, tx.now, sees_all)


def _is_follow_up(tx: TeamTransaction, request: Request) -> bool:
    """Whether a request replies to the assistant's answer, without mentioning a colleague."""
    says_something = bool(request.text or request.event.attachments)
    return says_something and not request.event.mentions and threads.replied_to(tx, request) is not None
