"""What an approved proposal leaves in memory. Nothing is learned from one that waits or was rejected."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import timedelta

from agent.memory import rules
from agent.memory.gate import MAX_TEXT
from agent.reflection import lessons
from agent.reflection.lessons import Lesson, Reassignment
from domain.extraction import NoteKind
from domain.memories import Layer, Memory
from domain.proposals import Proposal
from domain.todos import Todo, todo_id
from pipelines.cards.digest import notes_shown
from pipelines.cards.view import shortened
from pipelines.core import team_memory
from pipelines.core.app import Desk
from storage import events, memories, reviews, todos

LOOKED_BACK = timedelta(days=180)
MAX_COMPARED = 100  # earlier corrections of each kind
SUMMARY_CONFIDENCE = 0.8  # a person approved the digest, though perhaps without reading every note


def learn_from(desk: Desk, released: Proposal) -> None:
    """To be called once the ledger holds the proposal's changes."""
    _reconsider(desk, [change.after for change in released.approvable if "owner" in change.altered])
    for lesson in (*_from_reassigned(desk, released), *_from_dropped(desk, released)):
        team_memory.offer(desk, _entry(desk, lesson, released))
    for summary in _summaries(desk, released):
        team_memory.offer(desk, summary)


def _reconsider(desk: Desk, approved: Sequence[Todo]) -> None:
    known = [memory for memory in team_memory.remembered(desk) if memory.rule]
    wrong = {memory for todo in approved for memory in rules.belied(known, todo, desk.roster)}
    for memory in {memory for todo in approved for memory in rules.borne_out(known, todo, desk.roster)} - wrong:
        memories.save(desk.session, desk.team.name, replace(memory, confirmed=desk.now))
    memories.remove(desk.session, desk.team.name, wrong)


def _from_reassigned(desk: Desk, released: Proposal) -> Iterator[Lesson]:
    edited = {change.id for change in released.approvable if change.corrected and "owner" in change.altered}
    cases = _reassignments(desk) if edited else []
    if not any(case.todo.id in edited for case in cases):
        return
    requests = ((cited.chat, cited.message) for case in cases for cited in case.todo.evidence[:1])
    texts = {event.key: event.text for event in events.of_messages(desk.session, desk.team.name, requests)}
    ledger = _ledger(desk)
    for case in (case for case in cases if case.todo.id in edited):
        others = [other for other in cases if other is not case]
        # Work handed on weeks later says nothing about who was asked at first.
        if (change := released.change(case.todo.id)) and change.before is None:
            yield from lessons.aliases(case, others, texts, desk.roster)
        yield from lessons.areas(case.todo, [other.todo for other in others], ledger, desk.roster)


def _reassignments(desk: Desk) -> list[Reassignment]:
    """The latest first. An edit that never reached the ledger, or that was undone, is none."""
    proposed: dict[str, str | None] = {}
    chosen: dict[str, str | None] = {}
    for row in reviews.acts(desk.session, desk.team.name, "edited", since=desk.now - LOOKED_BACK):
        if row.todo and "owner" in row.altered:
            old, chosen[todo_id(row.todo)] = row.altered["owner"]
            proposed.setdefault(todo_id(row.todo), old)
    same = desk.roster.same
    return [
        Reassignment(todo, proposed[todo.id])
        for todo in reversed(todos.by_id(desk.session, desk.team.name, list(chosen)[-MAX_COMPARED:]).values())
        if same(todo.owner, chosen[todo.id]) and not same(todo.owner, proposed[todo.id])
    ]


def _from_dropped(desk: Desk, released: Proposal) -> Iterator[Lesson]:
    dropped = [c.after for c in released.changes if c.id in released.dropped and c.before is None and c.evidence]
    if not dropped:
        return
    before = reviews.left_out_of_approved(desk.session, desk.team.name, desk.now - LOOKED_BACK, MAX_COMPARED)
    earlier = [c.after for c in before if c.before is None and c.evidence and not (c.findings or released.change(c.id))]
    ledger = _ledger(desk) if earlier else []
    for todo in dropped:
        yield from lessons.unwanted(todo, earlier, ledger)


def _ledger(desk: Desk) -> list[Todo]:
    return todos.open_or_heard_since(desk.session, desk.team.name, desk.now - LOOKED_BACK)


def _entry(desk: Desk, lesson: Lesson, released: Proposal) -> Memory:
    latest = lesson.todos[0]
    return Memory(
        Layer.FACT,
        text="",
        source=desk.say("memory_from_review", todos=", ".join(todo.id for todo in lesson.todos[:3])),
        confirmed=desk.now,
        confidence=lesson.confidence,
        chats=(latest.evidence[0].chat if latest.evidence else latest.chat,),
        link=latest.evidence[0].link if latest.evidence else None,
        rule=lesson.rule,
        subject=lesson.subject,
        person=desk.roster.id_of(lesson.person),
        learned_in=released.id,
    )


def _summaries(desk: Desk, released: Proposal) -> Iterator[Memory]:
    for kind in (NoteKind.TOPIC, NoteKind.DECISION):
        for note in notes_shown(released, kind):
            last = note.evidence[-1]
            day = desk.team.day_of(last.time).isoformat()
            yield Memory(
                Layer.SUMMARY,
                text=shortened(" ".join(note.text.split()), MAX_TEXT),
                source=desk.say("memory_from_digest", chat=desk.view.chat(last.chat), day=day),
                confirmed=desk.now,
                confidence=SUMMARY_CONFIDENCE,
                chats=tuple(dict.fromkeys(cited.chat for cited in note.evidence)),
                link=last.link,
            )
