"""Reads the attachments that came with an export. Its digest waits for all of them."""

from collections.abc import Collection
from datetime import datetime
from functools import partial
from pathlib import Path

from agent.perception.masking import masked_event
from config.unreadable import UnreadableFileError
from domain.errors import PlatformError
from domain.events import Attachment, Event
from domain.exports import Export
from domain.media import Download
from pipelines.core.app import App
from pipelines.ingest import media
from pipelines.ingest.importing import ExportSummary, ProgressCallback
from storage import events


def files_within(
    summary: ExportSummary, chat_ids: Collection[str], since: datetime | None = None, until: datetime | None = None
) -> list[tuple[Export, Event]]:
    """The events with attachments in a period, so that a year of voice notes is not transcribed for one digest."""
    return [
        (export, event)
        for export, event in summary.with_files
        if event.chat in chat_ids and (since is None or event.time >= since) and (until is None or event.time < until)
    ]


def read_files(
    app: App, team: str, files: Collection[tuple[Export, Event]], fetch: Download | None, progress: ProgressCallback
) -> None:
    for export, event in files:
        with app.db.read() as session:
            [stored] = events.with_stored_ids(session, team, [masked_event(event)])
        for file in event.attachments:
            location = media.AttachmentLocation(team, stored.chat, stored.message, file.id)
            media.read(app, location, file, partial(_download, export, fetch))
        progress(1)


def _download(export: Export, fetch: Download | None, file: Attachment, target: Path, max_bytes: int) -> None:
    """Copy a file from an export. A Slack export holds only links, which are followed when `fetch` is given."""
    if not (file.source or "").startswith(("https://", "http://")):
        export.download(file, target, max_bytes)
    elif fetch:
        try:
            fetch(file, target, max_bytes)
        except PlatformError as error:
            raise UnreadableFileError("download_failed") from error
    else:
        raise UnreadableFileError("file_only_linked")
