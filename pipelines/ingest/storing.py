"""Stores and indexes events. All of them pass through here, live or from an export."""

from collections.abc import Sequence
from dataclasses import replace

from agent.language.search_words import index_words
from domain.events import Event, Modality
from pipelines.core.app import TeamTransaction
from pipelines.core.jobs import Job
from pipelines.ingest import reactions, recheck
from pipelines.ingest.absences import note_absences
from pipelines.ingest.admission import Admission
from pipelines.ingest.checklists import with_task_events
from storage import absences, attachments, events, search
from storage.attachments import AttachmentRow, AttachmentState


def store(tx: TeamTransaction, heard: Sequence[Event], *, live: bool = False) -> events.SaveResult:
    """Store events. Attachments of `live` ones are queued to be read; those of an export are read by the caller."""
    admission = Admission(tx)
    admitted = admission.admitted(heard)
    if any(event.tasks for event in admitted):
        with_tasks, removed = with_task_events(tx, admitted)
        admitted = admission.admitted(with_tasks)  # a list may tell of other people's ticks
        for task in removed:
            mark_deleted(tx, task.chat, task.message, task.part)
    reacted_to = events.with_stored_ids(tx.session, tx.team.name, [event for event in admitted if event.reactions])
    bare = [replace(event, reactions=()) if event.reactions else event for event in admitted]
    saved = events.save(tx.session, tx.team.name, bare, tx.now)
    reactions.add(tx, [((event.chat, event.message), given) for event in reacted_to for given in event.reactions])
    search.index(tx.session, tx.team.name, saved.added + saved.edited, index_words)
    state = AttachmentState.WAITING if live else AttachmentState.UNREAD
    for row in attachments.record(tx.session, tx.team.name, saved.added + saved.edited + saved.unchanged, state):
        queue_reading(tx, row)
    note_absences(tx, saved.added, saved.edited)
    recheck.flag_changes(tx, {event.key for event in saved.edited})
    return saved


def queue_reading(tx: TeamTransaction, row: AttachmentRow, delay: float = 0) -> None:
    file = row.attachment
    job = Job.HEAR if file.modality is Modality.VOICE and not file.transcript else Job.SEE
    tx.enqueue(job, row.chat, row.message, row.id, delay=delay)


def mark_deleted(tx: TeamTransaction, chat: str, message: str, part: str | None = None) -> None:
    rows = events.mark_deleted(tx.session, tx.team.name, chat, message, part)
    search.remove(tx.session, (row.id or 0 for row in rows))
    if not part:
        absences.withdraw(tx.session, tx.team.name, chat, message)
    recheck.flag_changes(tx, {row.event.key for row in rows})
