"""Finds the thread that a request continues, and the part of its history that the model may read."""

from datetime import timedelta

from domain.clock import is_recent
from domain.excerpts import shortened
from domain.plans import AssistantRun
from domain.platform_traits import traits_of
from domain.requests import Request
from pipelines.assistant.cards import step_text
from pipelines.core import outbox
from pipelines.core.app import TeamTransaction
from pipelines.todos.visibility import visibility_for
from storage import assistant_runs, deliveries

SAME_THREAD_WITHIN = timedelta(minutes=15)  # in a direct message, where people do not bother to reply
RUNS_RECALLED = 6
MAX_RECALLED = 700  # characters of one message


def replied_to(tx: TeamTransaction, request: Request) -> AssistantRun | None:
    """The run whose answer this replies to."""
    answered = deliveries.replied_to(tx.session, request.event)
    return assistant_runs.of_request(tx.session, tx.team.name, outbox.request_key_of(answered)) if answered else None


def thread_of(tx: TeamTransaction, request: Request) -> str:
    event = request.event
    if earlier := replied_to(tx, request):
        return earlier.thread
    if event.reply_to:
        if asked := assistant_runs.of_request(tx.session, tx.team.name, f"{request.chat.id}:{event.reply_to}"):
            return asked.thread
        return event.reply_to if traits_of(event.chat).side_threads else event.message
    last = assistant_runs.last_in_chat(tx.session, tx.team.name, request.chat.id) if request.chat.direct else None
    return last.thread if last and is_recent(last.began, tx.now, SAME_THREAD_WITHIN) else event.message


def thread_history(tx: TeamTransaction, run: AssistantRun) -> list[str]:
    """The thread's earlier questions and answers, oldest first, less any that may no longer be shown here."""
    request, view, visibility = run.request, tx.view, visibility_for(tx, run.request)
    earlier = assistant_runs.before(tx.session, run, RUNS_RECALLED)[::-1]
    lines = []
    if request.parent and all(request.parent.message != each.request.event.message for each in earlier):
        lines.append(f"{view.owner(request.parent.speaker)}: {shortened(request.parent.text, MAX_RECALLED)}")
    for each in earlier:
        if (visibility.sees_all or not each.sees_all) and all(map(visibility.todo, each.todos)):
            steps = (f"{step_text(view, step)} ({step.progress})" for step in each.steps)
            asked, answered = (shortened(t, MAX_RECALLED) for t in (each.request.text, " ".join([each.answer, *steps])))
            lines += each.request.attached
            lines.append(f"{view.actor(each.request.sender)}: {asked}\nYou: {answered}")
    return [*lines, *_listed_earlier(tx, request), *request.attached]


def _listed_earlier(tx: TeamTransaction, request: Request) -> list[str]:
    """The ids in the list or digest that a request replies to, which "these" means. The model has to look them up."""
    answered = deliveries.replied_to(tx.session, request.event)
    if answered is None or answered.team != tx.team.name or replied_to(tx, request):
        return []
    visibility = visibility_for(tx, request)
    listed = [block.tag for block in answered.card.blocks if block.tag.startswith("T-") and visibility.todo(block.tag)]
    return [f"You listed {', '.join(listed)}"] if listed else []
