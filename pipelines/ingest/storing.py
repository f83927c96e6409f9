"""The one door through which events are stored, live or from an export."""

from collections.abc import Sequence

from agent.language.search_words import index_words
from domain.events import Event, Modality
from pipelines.core.app import Desk
from pipelines.core.jobs import Job
from pipelines.ingest import recheck
from pipelines.ingest.admission import Admission
from storage import attachments, events, search
from storage.attachments import AttachmentRow, AttachmentState


def store(desk: Desk, heard: Sequence[Event], *, live: bool = False) -> events.Saved:
    """The attachments of `live` messages are queued to be read. An export's are read by whoever holds the export."""
    saved = events.save(desk.session, desk.team.name, Admission(desk).admitted(heard), desk.now)
    search.put(desk.session, desk.team.name, saved.added + saved.edited, index_words)
    state = AttachmentState.WAITING if live else AttachmentState.UNREAD
    for row in attachments.record(desk.session, desk.team.name, saved.added + saved.edited + saved.unchanged, state):
        queue_reading(desk, row)
    recheck.suspect(desk, {event.key for event in saved.edited})
    return saved


def queue_reading(desk: Desk, row: AttachmentRow, delay: float = 0) -> None:
    file = row.attachment
    job = Job.HEAR if file.modality is Modality.VOICE and not file.transcript else Job.SEE
    desk.jobs.enqueue(desk.session, job, desk.team.name, row.chat, row.message, row.id, delay=delay)


def withdraw(desk: Desk, chat: str, message: str) -> None:
    search.remove_message(desk.session, desk.team.name, chat, message)
    recheck.suspect(desk, set(events.mark_deleted(desk.session, desk.team.name, chat, message)))
