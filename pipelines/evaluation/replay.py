"""Plays a case's weeks through an extractor, approving everything, so that each week starts from the one before."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import timedelta

from domain.changes import Change
from domain.events import Chat, Event, native_id
from domain.extraction import Extraction, Week
from domain.proposals import combine_changes, projected
from domain.todos import Todo, todo_id
from pipelines.digest.pieces import count_to_settle
from pipelines.evaluation.case_files import Case
from pipelines.todos.extractor_input import CONTEXT_EVENTS, CONTEXT_TIME

Ledger = dict[str, Todo]
Splitter = Callable[[Sequence[Event]], Iterator[Sequence[Event]]]  # splits a week into the pieces that are read
CONTEXT = 30  # messages of the week before


def whole(events: Sequence[Event]) -> Iterator[Sequence[Event]]:
    yield events


def as_it_happens(events: Sequence[Event]) -> Iterator[Sequence[Event]]:
    """The pieces that the running bot settles with the built-in extractor, when it reads after every message."""
    unsettled: list[Event] = []
    for event in events:
        unsettled.append(event)
        if cut := count_to_settle(unsettled):
            yield unsettled[:cut]
            unsettled = unsettled[cut:]
    yield unsettled


def at_intervals(interval: timedelta, events: Sequence[Event]) -> Iterator[Sequence[Event]]:
    """The pieces that a model reads: the first message after a silence at once, and then what each interval brings."""
    piece: list[Event] = []
    next_reading = None
    for event in events:
        if next_reading and piece and event.time >= next_reading:
            yield piece
            piece, next_reading = [], next_reading + interval
        piece.append(event)
        if next_reading is None or event.time >= next_reading:
            yield piece
            piece, next_reading = [], event.time + interval
    yield piece


def replay(case: Case, extract: Callable[[Week], Extraction], split: Splitter = whole) -> list[Ledger]:
    """The ledger after each week. The findings of a week's pieces are joined as in a draft."""
    ledgers: list[Ledger] = []
    ledger: Ledger = {}
    last_week: tuple[Event, ...] = ()
    issued = 0
    for events in case.weeks:
        chats = {event.chat: Chat(event.chat, native_id(event.chat)) for event in events}
        drafted: tuple[Change, ...] = ()
        read: list[Event] = []
        for piece in split(events):
            known = tuple(projected(ledger.values(), drafted).values())
            week = Week(case.team, case.roster, piece, (*last_week, *_context(read, piece)), known, chats)
            for change in extract(week).changes:
                issued += not change.id
                numbered = replace(change, after=replace(change.after, id=change.id or todo_id(issued)))
                drafted = combine_changes((*drafted, numbered))
            read += piece
        ledger = projected(ledger.values(), (change for change in drafted if not change.findings))
        ledgers.append(ledger)
        last_week = events[-CONTEXT:]
    return ledgers


def weeks_as_read(case: Case, extract: Callable[[Week], Extraction], split: Splitter = whole) -> list[Week]:
    """What `extract` is given in a replay: each week or piece, with the todos found before it."""
    given: list[Week] = []

    def recording(week: Week) -> Extraction:
        given.append(week)
        return extract(week)

    replay(case, recording, split)
    return given


def _context(read: Sequence[Event], piece: Sequence[Event]) -> list[Event]:
    """What the running bot recalls of the week so far: its latest messages, and those that the piece replies to."""
    answered = {(event.chat, event.reply_to) for event in piece}
    recent = {event.key for event in read[-CONTEXT_EVENTS:] if piece and piece[0].time - event.time <= CONTEXT_TIME}
    return [event for event in read if event.key in recent or (event.chat, event.message) in answered]
