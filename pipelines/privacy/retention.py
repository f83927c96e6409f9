"""Deletes the chat text that is older than a team's `retention_days`. Todos keep their quotations."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from datetime import datetime, timedelta

import structlog
from sqlmodel import SQLModel

from pipelines.cards.view import notice
from pipelines.core import outbox, topic_summaries
from pipelines.core.app import App
from pipelines.privacy import stored_cards
from pipelines.todos.draft import refresh_draft
from storage import absences, clock_record, memories, purging, secure_delete, teams
from storage.assistant_runs import AssistantRunRow
from storage.batches import batched
from storage.deliveries import DeliveryRow
from storage.events import EventRow, EventState
from storage.proposals import ProposalRow

ROWS_AT_ONCE = 300  # in one transaction, so that a press never waits long

log = structlog.get_logger()


def apply(app: App) -> None:
    now = app.clock()  # read once, so that all that follows goes by the reading that was believed
    with app.db.write() as session:
        if not clock_record.believe(session, now):
            log.warning("retention_held", reason="The clock has leapt. Check it: weekloop doctor says more.")
            return
    with app.db.read() as session:
        misdated = purging.stored_after(session, now + clock_record.LEAP)
    if misdated:
        with app.db.write() as session:
            purging.redate(session, misdated, now + clock_record.LEAP, now)
    by_days = defaultdict(list)
    with app.db.read() as session:
        for row in teams.every(session):
            by_days[row.settings.retention_days].append(row.name)
    messages = others = 0
    for days, names in by_days.items():
        before = now - timedelta(days=days)
        messages += sum(_purge_messages(app, team, before, now) for team in names)
        others += sum(_purge_summaries(app, team, before) for team in names)
        others += sum(_purge_other_rows(app, some, before, now) for some in batched(names))
    if messages or others:
        secure_delete.compact(app.db)
        log.info("retention", messages=messages, other_rows=others)


def _purge_messages(app: App, team: str, before: datetime, now: datetime) -> int:
    with app.db.read() as session:
        old = purging.old_events(session, team, before, now)
    unread = 0
    for numbers in batched(old, ROWS_AT_ONCE):
        with app.transaction(team) as tx:
            rows = [row for row in purging.lock_rows(tx.session, EventRow, numbers) if row.state in purging.WITH_TEXT]
            unread += sum(row.state == EventState.NEW and not row.part for row in rows)
            purging.blank_events(tx.session, rows, EventState.PURGED)
            refresh_draft(tx)
            if unread and numbers[-1] == old[-1] and tx.row.first_served:
                text = tx.say("purged_unread", n=unread, days=tx.team.retention_days)
                outbox.tell_approvers(tx, f"purged:{tx.team.day_of(before)}", notice(text))
    return len(old)


def _purge_summaries(app: App, team: str, before: datetime) -> int:
    with app.db.read() as session:
        if not any(note.added_before(before) for each in memories.summaries(session, team) for note in each.notes):
            return 0
    with app.transaction(team) as tx:
        return len(topic_summaries.remove_notes(tx, lambda note: note.added_before(before)))


def _purge_other_rows(app: App, names: Collection[str], before: datetime, now: datetime) -> int:
    with app.db.read() as session:
        expired = {table: purging.expired_keys(session, table, names, before) for table in purging.EXPIRING}
        quoting: dict[type[SQLModel], list[int]] = {
            AssistantRunRow: purging.old_assistant_runs(session, names, before),
            ProposalRow: purging.old_decisions(session, names, before),
            DeliveryRow: purging.old_cards(session, names, before),
        }
    for table, keys in expired.items():
        for some in batched(keys, ROWS_AT_ONCE):
            with app.db.write() as session:
                purging.delete_rows(session, table, some)
    for table, old in quoting.items():
        for numbers in batched(old, ROWS_AT_ONCE):
            with app.db.write() as session:
                for row in purging.lock_rows(session, table, numbers):
                    _remove_text(row)
    with app.db.write() as session:
        for team in names:
            memories.remove_expired(session, team, now)
            absences.remove_expired(session, team, before.date())
    return sum(map(len, expired.values())) + sum(map(len, quoting.values()))


def _remove_text(row: SQLModel) -> None:
    """Take the chat's words out of a row that stays. Of a card only our copy changes: the posted one is the chat's."""
    match row:
        case AssistantRunRow():
            row.exchange = purging.run_without_text(row.exchange)
        case ProposalRow():
            held = tuple(replace(item, because=None) for item in row.proposal.held)
            row.proposal = replace(row.proposal, notes=(), held=held, suggestions=())
        case DeliveryRow() if row.version == row.shown_version or row.message is None:  # not redrawn just now
            row.card = stored_cards.without_text(row.card)
