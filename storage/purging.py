"""Removes chat text for retention and erasure: it blanks the rows that have to stay, and deletes the others."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

import sqlalchemy as sa
from sqlmodel import Session, col, delete, select

from domain.clock import TOLERANCE
from domain.deliveries import DeliveryState, Purpose
from domain.events import REACTION_PART, Event
from domain.plans import AssistantRun, RunState
from domain.proposals import ProposalState
from domain.requests import Request
from storage import search
from storage.assistant_runs import AssistantRunRow
from storage.attachments import AttachmentRow, ReadingRow
from storage.columns import json_contains
from storage.deliveries import OUTDATED, UNSENT, DeliveryRow
from storage.events import PRESENT_STATES, UNWATCHED_STATES, EventRow, EventState
from storage.model_cache import ModelReplyRow
from storage.proposals import HAS_SUGGESTIONS, ProposalRow
from storage.requests import RequestRow
from storage.research_plans import ResearchPlanRow
from storage.rows import Row
from storage.traces import TraceRow

CLEARED = "cleared"  # the tag of a card's first block, once the card has lost its words
WITH_TEXT = (*PRESENT_STATES, *UNWATCHED_STATES, EventState.DELETED)
UNDECIDED = (ProposalState.WAITING, ProposalState.APPROVED)

# The tables whose old rows simply go, each with the column that says how old.
EXPIRING: dict[Any, Any] = {
    RequestRow: RequestRow.heard,
    ReadingRow: ReadingRow.stored,
    ResearchPlanRow: ResearchPlanRow.began,
    TraceRow: TraceRow.finished,
    ModelReplyRow: ModelReplyRow.stored,
}


def blank_events(session: Session, rows: Sequence[EventRow], state: EventState) -> None:
    """Remove the text and attachments of events. The rows stay, so that no pull or import stores them again."""
    search.remove(session, (row.id or 0 for row in rows))
    files = [(row.team, row.chat, row.message, file.id) for row in rows for file in row.event.attachments]
    delete_rows(session, AttachmentRow, files)
    for row in rows:
        marker = event_without_text(row.event)
        if marker.is_reaction:  # its part says who gave which emoji
            row.part = f"{REACTION_PART}{row.id}"
            marker = replace(marker, part=row.part)
        if state is EventState.ERASED:
            marker = replace(marker, speaker=None, speaker_name=None, forwarded_by=None, link=None)
        row.event, row.speaker, row.state, row.version = marker, marker.speaker, state, row.version + 1


def event_without_text(event: Event) -> Event:
    """The event without its text. Who posted it stays, so that a later erasure still finds its quotations."""
    return Event(
        event.chat,
        event.message,
        event.speaker,
        event.time,
        text="",
        reply_to=event.reply_to,
        topic=event.topic,
        link=event.link,
        speaker_name=None if event.speaker else event.speaker_name,
        part=event.part,
        forwarded_by=event.forwarded_by,
        task=event.task,  # a later tick still has to find its todo
    )


def request_without_text(request: Request) -> Request:
    return replace(request, event=event_without_text(request.event), text="", parent=None, attached=())


def run_without_text(run: AssistantRun) -> AssistantRun:
    """The run without its question, answer and steps. A plan that waits for confirmation keeps its steps."""
    steps = run.steps if run.state is RunState.AWAITING_CONFIRMATION else ()
    return replace(run, request=request_without_text(run.request), answer="", refusals=(), steps=steps)


def stored_after(session: Session, moment: datetime) -> list[Any]:
    """Those of the columns that retention goes by which hold a later time."""
    columns: list[Any] = [
        *EXPIRING.values(),
        EventRow.stored,
        AssistantRunRow.began,
        ProposalRow.made,
        DeliveryRow.made,
    ]
    return [column for column in columns if session.exec(select(column).where(column > moment).limit(1)).first()]


def redate(session: Session, columns: Iterable[Any], after: datetime, now: datetime) -> None:
    """Count as stored now what a clock running ahead has dated later than `after`, or it would be kept for years."""
    for column in columns:
        session.connection().execute(sa.update(column.class_).where(column > after).values({column: now}))


def old_events(session: Session, team: str, before: datetime, now: datetime) -> list[int]:
    """A message that was written since `before` is not old, even if a clock running behind has stored it."""
    old = (EventRow.team == team, col(EventRow.state).in_(WITH_TEXT), EventRow.stored < before)
    return _ids(session, EventRow.id, *old, ~col(EventRow.time).between(before, now + TOLERANCE))


def old_assistant_runs(session: Session, teams: Collection[str], before: datetime) -> list[int]:
    old = (col(AssistantRunRow.team).in_(teams), AssistantRunRow.began < before)
    is_cleared = json_contains(AssistantRunRow.exchange, '"text":"","parent":null')
    return _ids(session, AssistantRunRow.id, *old, ~is_cleared)


def old_decisions(session: Session, teams: Collection[str], before: datetime) -> list[int]:
    """Proposals that no longer wait, and that quote more than their todos do."""
    old = (col(ProposalRow.team).in_(teams), ProposalRow.made < before, col(ProposalRow.state).not_in(UNDECIDED))
    quoting = json_contains(ProposalRow.proposal, '"notes":[{') | json_contains(ProposalRow.proposal, '"because":{')
    return _ids(session, ProposalRow.id, *old, quoting | HAS_SUGGESTIONS)


def old_cards(session: Session, teams: Collection[str], before: datetime) -> list[int]:
    """Replies, prompts, notices to groups and decided digests that will not be sent or edited as they stand."""
    undecided = select(ProposalRow.id).where(col(ProposalRow.state).in_(UNDECIDED))
    is_decided_digest = sa.and_(
        col(DeliveryRow.purpose) == Purpose.DIGEST,
        col(DeliveryRow.proposal).not_in(undecided),
        col(DeliveryRow.state) == DeliveryState.SENT,
        col(DeliveryRow.version) == col(DeliveryRow.shown_version),
    )
    quoting = col(DeliveryRow.purpose).in_((Purpose.REPLY, Purpose.PROMPT, Purpose.GROUP_NOTICE)) | is_decided_digest
    old = (col(DeliveryRow.team).in_(teams), DeliveryRow.made < before, ~UNSENT, ~OUTDATED)
    return _ids(session, DeliveryRow.id, *old, quoting, ~json_contains(DeliveryRow.card, f'"tag":"{CLEARED}"'))


def expired_keys(session: Session, table: Any, teams: Collection[str], before: datetime) -> list[tuple[Any, ...]]:
    query = sa.select(*table.__table__.primary_key).where(col(table.team).in_(teams), EXPIRING[table] < before)
    return [tuple(key) for key in session.connection().execute(query)]


def delete_rows(session: Session, table: Any, keys: Iterable[tuple[Any, ...]]) -> None:
    names = [column.name for column in table.__table__.primary_key]
    statement = delete(table).where(*(getattr(table, name) == sa.bindparam(f"its_{name}") for name in names))
    if rows := [{f"its_{name}": value for name, value in zip(names, key, strict=True)} for key in keys]:
        session.connection().execute(statement, rows)


def lock_rows(session: Session, table: type[Row], numbers: Collection[int]) -> list[Row]:
    """Load rows by id, and lock them so that this transaction can rewrite them."""
    number = sa.column("id", sa.Integer)
    return list(session.exec(select(table).where(number.in_(numbers)).with_for_update()))


def _ids(session: Session, column: Any, *conditions: Any) -> list[int]:
    return list(session.connection().execute(sa.select(column).where(*conditions)).scalars())
