"""Keeps a rolling summary of each topic, made of the notes and todos of one chat. No model is needed."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from agent.language.names import Names
from agent.memory import topics
from agent.memory.gate import MAX_ENTRIES
from agent.model.tokens import within_budget
from domain.memories import LIFETIMES, Layer, Memory, Point
from domain.todos import Status, Todo
from pipelines.core.app import TeamTransaction
from pipelines.core.team_memory import remembered
from storage import memories, todos

MAX_PARAGRAPH = 800  # characters
MAX_SORTED = 200  # the latest todos of one chat
MAX_TOPICS = MAX_ENTRIES // 2  # entries beyond which no topic is begun, to leave room for what people tell the bot


def update(tx: TeamTransaction, changed: Collection[Todo]) -> None:
    """Bring the summaries up to date with these todos, and with the notes that have just been remembered."""
    entries = remembered(tx)
    summaries = [memory for memory in entries if memory.points]
    places: list[tuple[str, ...]] = [(tx.resolve_chat(todo.chat),) for todo in changed]
    places += [_place(tx, memory) for memory in summaries if memory.confirmed == tx.now]
    if not places:
        return
    since = max((todo.last_heard for todo in changed), default=tx.now) - LIFETIMES[Layer.SUMMARY]
    ledger, names = todos.open_or_heard_since(tx.session, tx.team.name, since), Names(tx.roster)
    changed_ids = {todo.id for todo in changed}
    for place in dict.fromkeys(places):
        here = [memory for memory in summaries if _place(tx, memory) == place]
        raised = [todo for todo in ledger if (tx.resolve_chat(todo.chat),) == place][-MAX_SORTED:]
        points = [*_unexpired_notes(tx, here), *(_point(tx, todo) for todo in raised)]
        news = {point for point in points if point.added == tx.now or point.todo in changed_ids}
        known = {memory.subject: memory for memory in here if memory.subject}
        for subject, members in topics.sorted_into_topics(points, list(known), news, names).items():
            if subject in known or len(entries) < MAX_TOPICS:
                topic = known.get(subject) or Memory(Layer.SUMMARY, "", "", tx.now, chats=place, subject=subject)
                _save(tx, replace(topic, confirmed=tx.now) if not news.isdisjoint(members) else topic, members)
                absorbed = (note for note in here if not note.subject and note.points[0] in members)
                memories.remove(tx.session, tx.team.name, absorbed)


def remove_notes(tx: TeamTransaction, is_gone: Callable[[Point], bool]) -> list[Memory]:
    """Take notes out of every summary, together with what a model wrote from them. Returns those as they were."""
    summaries = memories.summaries(tx.session, tx.team.name)
    affected = [memory for memory in summaries if any(map(is_gone, memory.notes))]
    for memory in affected:
        _save(tx, memory, [point for point in memory.points if point.todo or not is_gone(point)])
    return affected


def as_it_stands(tx: TeamTransaction, summary: Memory) -> Memory:
    """The summary with its todos as they are now, since a button may have changed one after the last digest."""
    current = todos.by_id(tx.session, tx.team.name, (point.todo for point in summary.points if point.todo))
    points = tuple(_point(tx, current[point.todo]) if point.todo in current else point for point in summary.points)
    return summary if _lines(points) == _lines(summary.points) else _composed(tx, summary, points)


def _save(tx: TeamTransaction, summary: Memory, points: Sequence[Point]) -> None:
    """Save the summary with these points. Its paragraph stays while they say the same."""
    kept = topics.latest(points)
    if not (topics.is_topic(kept) or any(not point.todo for point in kept)):
        memories.remove(tx.session, tx.team.name, [summary])
    elif _lines(kept) == _lines(summary.points):
        memories.save(tx.session, tx.team.name, replace(summary, points=kept))
    else:
        memories.save(tx.session, tx.team.name, _composed(tx, summary, kept))


def _composed(tx: TeamTransaction, summary: Memory, points: tuple[Point, ...]) -> Memory:
    fitting = within_budget(reversed(points), lambda point: len(point.line), MAX_PARAGRAPH)
    sentences = tx.say("sentence_gap").join(point.line for point in reversed(fitting))
    chats = ", ".join(map(tx.view.chat, summary.chats))
    return replace(
        summary,
        text=tx.say("topic_paragraph", subject=summary.subject, sentences=sentences),
        source=tx.say("topic_source", chat=chats, day=tx.team.day_of(points[-1].time).isoformat()),
        link=next((point.evidence[-1].link for point in reversed(points) if point.evidence), None),
        points=points,
        model_asked=False,
    )


def _point(tx: TeamTransaction, todo: Todo) -> Point:
    """A todo without its note and the reason for a block, which may be another chat's words."""
    view = tx.view
    state = view.due(todo.due) if todo.is_open else tx.say(f"status_{todo.status}")
    line = tx.say("topic_todo", todo=todo.id, title=todo.title, owner=view.owners(todo), state=state)
    return Point(todo.title, line, todo.last_heard, todo=todo.id, is_done=todo.status is Status.DONE)


def _unexpired_notes(tx: TeamTransaction, summaries: Sequence[Memory]) -> list[Point]:
    oldest = tx.now - LIFETIMES[Layer.SUMMARY]
    return [note for memory in summaries for note in memory.notes if not note.added_before(oldest)]


def _place(tx: TeamTransaction, memory: Memory) -> tuple[str, ...]:
    return tuple(sorted(set(map(tx.resolve_chat, memory.chats))))


def _lines(points: Sequence[Point]) -> set[str]:
    return {point.line for point in points}
