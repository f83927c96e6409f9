"""Answers a question about the chat without a model: what was said, decided or changed, and who is away."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta

from agent.language.title_match import match_titles
from domain.cards import Block, Card, Span
from domain.events import Event
from domain.excerpts import shortened
from domain.extraction import Note
from domain.questions import Question
from domain.todo_filter import Period
from domain.todos import Evidence, Status
from pipelines.assistant import ranked_search
from pipelines.assistant.message_filters import message_filter, start_of
from pipelines.cards.filter_wording import about, counted, days, people_and_chats
from pipelines.cards.recap import MAX_DECISION
from pipelines.cards.standings import sources
from pipelines.cards.view import dotted, heading, notice, paragraph
from pipelines.commands.replies import fit_blocks, todo_block
from pipelines.core.app import TeamTransaction
from pipelines.todos import history
from pipelines.todos.filtering import find_todos
from pipelines.todos.naming import MIN_SHARE, find_named
from pipelines.todos.progress import decisions_since
from pipelines.todos.visibility import Visibility

EPOCH = date(1970, 1, 1)
LATELY = timedelta(days=7)
MESSAGES_READ = 1000
MESSAGES_SHOWN = 8
BEST_MATCHES = 2
NEWS_BLOCKS = 16  # shared among the sections, each with its heading and its count of the rest


def said_answer(tx: TeamTransaction, visibility: Visibility, question: Question) -> Card:
    found = _messages(tx, visibility, question)
    shown = found[:MESSAGES_SHOWN] if question.subject else found[:MESSAGES_SHOWN][::-1]
    return _card(tx, _reading(tx, "asked_said", question), _quotations(tx, shown), len(found))


def decided_answer(tx: TeamTransaction, visibility: Visibility, question: Question) -> Card:
    """The decisions that were noted, newest first. Where none was, the subject's todos and the talk about it."""
    view, reading = tx.view, _reading(tx, "asked_decided", question)
    if (notes := _decisions(tx, visibility, question)) or not question.subject:
        return _card(tx, reading, [_note(tx, note) for note in notes], len(notes))
    named = find_named(tx, visibility, question.subject).todos[:BEST_MATCHES]
    talk = _messages(tx, visibility, question)[:BEST_MATCHES]
    shown = dict.fromkeys(each for event in talk for each in (event, *ranked_search.replies_to(tx, event)))
    if not (found := [*(todo_block(view, visibility, todo) for todo in named), *_quotations(tx, list(shown))]):
        return _card(tx, reading, [], 0)
    return Card(tuple(fit_blocks(view, [heading(reading), paragraph(tx.say("asked_no_decision"))], found, len(found))))


def news_answer(tx: TeamTransaction, visibility: Visibility, question: Question) -> Card:
    view = tx.view
    period = question.period or Period(view.today - LATELY, view.today)
    question, wanted = replace(question, period=period), question.wanted
    closed = replace(wanted, statuses=frozenset({Status.DONE, Status.CANCELLED}), closed=period)
    edited = {
        row.todo for row in history.ledger_changes(tx) if row.act == "updated" and tx.team.day_of(row.time) in period
    }
    still_open = [todo for todo in find_todos(tx, visibility, wanted) if todo.is_open]
    done = find_todos(tx, visibility, closed)
    new = [todo for todo in still_open if tx.team.day_of(todo.raised) in period and todo not in done]
    changed = [todo for todo in still_open if todo.number in edited and todo not in (*new, *done)]
    sections = {"asked_closed": done, "asked_new": new, "asked_changed": changed}
    listed = {name: [todo_block(view, visibility, todo) for todo in found] for name, found in sections.items()}
    if not wanted.owners:
        listed["asked_decided"] = [_note(tx, note) for note in _decisions(tx, visibility, question)]
    if not (listed := {name: items for name, items in listed.items() if items}):
        return _card(tx, _reading(tx, "asked_news", question), [], 0)
    blocks, room = [heading(_reading(tx, "asked_news", question))], NEWS_BLOCKS // len(listed) - 2
    for name, items in listed.items():
        blocks = fit_blocks(view, [*blocks, heading(counted(view, tx.say(name), len(items)))], items[:room], len(items))
    return Card(tuple(blocks))


def away_answer(tx: TeamTransaction, visibility: Visibility, question: Question) -> Card:
    """An absence may have been told in a direct message, so only approvers hear of it."""
    if not visibility.sees_ledger:
        return notice(tx.say("asked_away_elsewhere"))
    view, asked = tx.view, question.wanted.owners
    period = question.period or Period(view.today, date.max if asked else view.today)
    found = [
        paragraph(dotted([view.owner(person), days(view, Period(absence.first, absence.last))]))
        for person, theirs in tx.absences.items()
        for absence in theirs
        if (not asked or person in asked) and absence.first <= period.last and period.first <= absence.last
    ]
    return _card(tx, _reading(tx, "asked_away", replace(question, period=period)), found, len(found))


def _messages(tx: TeamTransaction, visibility: Visibility, question: Question) -> list[Event]:
    """The best matches first. Without a subject, the latest."""
    wanted = message_filter(tx, question.wanted.chats, question.wanted.owners, question.period)
    if words := " ".join([question.subject, *question.todos]).strip():
        return list(filter(wanted.matches, ranked_search.messages_about(visibility, words)))
    return [event for event in reversed(visibility.latest_messages(wanted, MESSAGES_READ)) if event.text.strip()]


def _decisions(tx: TeamTransaction, visibility: Visibility, question: Question) -> list[Note]:
    period, chats = question.period or Period(), question.wanted.chats
    since = start_of(tx, max(period.first, EPOCH))
    notes = [
        note
        for note in reversed(decisions_since(tx, visibility, since))
        if tx.team.day_of(note.evidence[-1].time) in period and (not chats or note.evidence[-1].chat in chats)
    ]
    if not question.subject:
        return notes
    texts = [" ".join([note.text, *(cited.quote for cited in note.evidence)]) for note in notes]
    matches = zip(notes, match_titles(question.subject, texts), strict=True)
    return [note for note, match in matches if match and match.share >= MIN_SHARE]


def _note(tx: TeamTransaction, note: Note) -> Block:
    """A decision with its last quotation, which alone is shown if it says the same."""
    cited = note.evidence[-1]
    quotation = tx.view.dated_quotation(cited)
    if note.text.strip() in cited.quote:
        return Block((quotation,))
    return Block(((Span(shortened(note.text, MAX_DECISION)), *sources(note.evidence)), quotation))


def _quotations(tx: TeamTransaction, found: Sequence[Event]) -> list[Block]:
    return [Block((tx.view.dated_quotation(Evidence.of(event)),)) for event in found]


def _reading(tx: TeamTransaction, kind: str, question: Question) -> str:
    view = tx.view
    parts = [about(view, question.subject), *question.todos, people_and_chats(view, question.wanted)]
    return dotted([tx.say(kind), *parts, days(view, question.period)])


def _card(tx: TeamTransaction, reading: str, items: Sequence[Block], total: int) -> Card:
    title = counted(tx.view, reading, total)
    return Card(tuple(fit_blocks(tx.view, [heading(title) if total else paragraph(title)], items, total)))
