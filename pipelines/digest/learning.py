"""Adds to long-term memory what an approved proposal teaches. Nothing is learned from a waiting or rejected one."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import timedelta

from agent.memory import rules
from agent.memory.gate import MAX_TEXT
from agent.reflection import lessons
from agent.reflection.lessons import Lesson, Reassignment
from domain.excerpts import shortened_line
from domain.extraction import NoteKind
from domain.memories import Layer, Memory, Point
from domain.proposals import Proposal
from domain.todos import Todo, todo_id
from pipelines.cards.digest import notes_shown
from pipelines.core import team_memory, topic_summaries
from pipelines.core.app import TeamTransaction
from storage import audit, events, memories, reviews, todos

LOOK_BACK = timedelta(days=180)
MAX_COMPARED = 100  # earlier corrections of each kind
SUMMARY_CONFIDENCE = 0.8  # a person approved the digest, though perhaps without reading every note


def learn_from(tx: TeamTransaction, released: Proposal) -> None:
    """Store the lessons and summaries of a proposal. Call it once the ledger holds the proposal's changes."""
    _update_rules(tx, [change.after for change in released.approvable if "owner" in change.altered])
    for lesson in (*_from_reassigned(tx, released), *_from_dropped(tx, released)):
        team_memory.try_store(tx, _entry(tx, lesson, released))
    for summary in _summaries(tx, released):
        team_memory.try_store(tx, summary)
    topic_summaries.update(tx, [change.after for change in released.approvable if change.altered])


def _update_rules(tx: TeamTransaction, approved: Sequence[Todo]) -> None:
    known = [memory for memory in team_memory.remembered(tx) if memory.rule]
    wrong = {memory for todo in approved for memory in rules.contradicted_by(known, todo, tx.roster)}
    for memory in {memory for todo in approved for memory in rules.confirmed_by(known, todo, tx.roster)} - wrong:
        memories.save(tx.session, tx.team.name, replace(memory, confirmed=tx.now))
    memories.remove(tx.session, tx.team.name, wrong)


def _from_reassigned(tx: TeamTransaction, released: Proposal) -> Iterator[Lesson]:
    edited = {change.id for change in released.approvable if change.corrected and "owner" in change.altered}
    cases = _reassignments(tx) if edited else []
    if not any(case.todo.id in edited for case in cases):
        return
    requests = ((cited.chat, cited.message) for case in cases for cited in case.todo.evidence[:1])
    texts = {event.key: event.text for event in events.of_messages(tx.session, tx.team.name, requests)}
    ledger = _ledger(tx)
    for case in (case for case in cases if case.todo.id in edited):
        others = [other for other in cases if other is not case]
        # Work handed on weeks later says nothing about who was asked at first.
        if (change := released.change(case.todo.id)) and change.before is None:
            yield from lessons.infer_aliases(case, others, texts, tx.roster)
        yield from lessons.infer_owners(case.todo, [other.todo for other in others], ledger, tx.roster)


def _reassignments(tx: TeamTransaction) -> list[Reassignment]:
    """The owners that reviewers corrected, latest first, without edits that were undone or never approved."""
    proposed: dict[str, str | None] = {}
    chosen: dict[str, str | None] = {}
    for row in audit.entries(tx.session, tx.team.name, "edited", since=tx.now - LOOK_BACK):
        if row.todo and "owner" in row.altered:
            old, chosen[todo_id(row.todo)] = row.altered["owner"]
            proposed.setdefault(todo_id(row.todo), old)
    same = tx.roster.same
    return [
        Reassignment(todo, proposed[todo.id])
        for todo in reversed(todos.by_id(tx.session, tx.team.name, list(chosen)[-MAX_COMPARED:]).values())
        if same(todo.owner, chosen[todo.id]) and not same(todo.owner, proposed[todo.id])
    ]


def _from_dropped(tx: TeamTransaction, released: Proposal) -> Iterator[Lesson]:
    dropped = [c.after for c in released.changes if c.id in released.dropped and c.before is None and c.evidence]
    if not dropped:
        return
    before = reviews.left_out_of_approved(tx.session, tx.team.name, tx.now - LOOK_BACK, MAX_COMPARED)
    earlier = [c.after for c in before if c.before is None and c.evidence and not (c.findings or released.change(c.id))]
    ledger = _ledger(tx) if earlier else []
    for todo in dropped:
        yield from lessons.infer_skip_rules(todo, earlier, ledger)


def _ledger(tx: TeamTransaction) -> list[Todo]:
    return todos.open_or_heard_since(tx.session, tx.team.name, tx.now - LOOK_BACK)


def _entry(tx: TeamTransaction, lesson: Lesson, released: Proposal) -> Memory:
    latest = lesson.todos[0]
    return Memory(
        Layer.FACT,
        text="",
        source=tx.say("memory_from_review", todos=", ".join(todo.id for todo in lesson.todos[:3])),
        confirmed=tx.now,
        confidence=lesson.confidence,
        chats=(latest.evidence[0].chat if latest.evidence else latest.chat,),
        link=latest.evidence[0].link if latest.evidence else None,
        rule=lesson.rule,
        subject=lesson.subject,
        person=tx.roster.id_of(lesson.person),
        learned_in=released.id,
    )


def _summaries(tx: TeamTransaction, released: Proposal) -> Iterator[Memory]:
    for kind in (NoteKind.TOPIC, NoteKind.DECISION):
        for note in notes_shown(released, kind):
            last = note.evidence[-1]
            day = tx.team.day_of(last.time).isoformat()
            text = shortened_line(note.text, MAX_TEXT)
            line = tx.say(f"topic_{kind}", day=tx.view.day_of(last.time), text=text.rstrip(".。!！"))
            unquoted = tuple(replace(cited, quote="") for cited in note.evidence)
            yield Memory(
                Layer.SUMMARY,
                text,
                source=tx.say("memory_from_digest", chat=tx.view.chat(last.chat), day=day),
                confirmed=tx.now,
                confidence=SUMMARY_CONFIDENCE,
                chats=tuple(dict.fromkeys(cited.chat for cited in note.evidence)),
                link=last.link,
                points=(Point(text, line, last.time, added=tx.now, evidence=unquoted),),
            )
