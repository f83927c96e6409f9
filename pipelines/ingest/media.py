"""Reads attachments into the event stream: each content once, and its bytes only for as long as that takes."""

import hashlib
import time
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from agent.perception.masking import masked_passages
from agent.perception.passages import as_events, from_transcript
from domain.errors import PlatformError, RefusedError, UnreadableError
from domain.events import Attachment, platform_of
from domain.media import Download, Hints, Passage
from pipelines.core.app import App, Desk
from pipelines.core.digest_request import Order
from pipelines.ingest import storing
from pipelines.ingest.admission import Admission
from storage import attachments, events, todos
from storage.attachments import AttachmentRow, AttachmentState

DIGEST_WAITS_SECONDS = 90
MAX_ATTEMPTS = 6  # counted before each, so that a file that kills the process is given up too
FIRST_RETRY_SECONDS = 10
TERMS = 20


@dataclass(frozen=True, slots=True)
class Posted:
    """Where an attachment is."""

    team: str
    chat: str
    message: str
    attachment: str

    def row(self, desk: Desk) -> AttachmentRow | None:
        return attachments.get(desk.session, self.team, self.chat, self.message, self.attachment)


def read_live(app: App, team: str, *ids: str) -> None:
    posted = Posted(team, *ids)
    with app.desk(team) as desk:
        row = posted.row(desk)
        if row is None or row.state != AttachmentState.WAITING:
            return
        attempts = row.attempts = (row.attempts or 0) + 1
    platform = app.platforms.get(platform_of(posted.chat))
    if platform is None or attempts > MAX_ATTEMPTS:
        _give_up(app, posted, "The file could not be fetched and read.")
        return
    try:
        read(app, posted, row.attachment, platform.download)
    except PlatformError:
        with app.desk(team) as desk:
            storing.queue_reading(desk, row, delay=FIRST_RETRY_SECONDS * 3 ** (attempts - 1))


def report_failure(app: App, team: str, *ids: str, cause: Exception) -> None:
    _give_up(app, Posted(team, *ids), f"Reading it failed ({type(cause).__name__}).")


def wait_for_media(app: App, team: str, encoded_order: str) -> None:
    """Whatever is read later joins the next digest."""
    deadline = time.monotonic() + DIGEST_WAITS_SECONDS
    while Order.decode(encoded_order).live and app.platforms and time.monotonic() < deadline:
        with app.db.read() as session:
            if not attachments.any_waiting(session, team):
                return
        time.sleep(0.25)


def read(app: App, posted: Posted, file: Attachment, download: Download) -> None:
    """Raises PlatformError when the file may be had later."""
    with app.desk(posted.team, write=False) as desk:
        row, hints = posted.row(desk), _hints(desk)
    if row is None or row.state == AttachmentState.READ:
        return
    try:
        content_hash, passages = _passages(app, posted.team, file, download, hints)
    except (UnreadableError, RefusedError) as error:
        _give_up(app, posted, str(error))
        return
    passages = masked_passages(passages)
    with app.desk(posted.team) as desk:
        found = events.of_messages(desk.session, posted.team, [(posted.chat, posted.message)])
        message = next((event for event in found if not event.part), None)  # it may have been deleted meanwhile
        if row := posted.row(desk):
            row.state, row.reason, row.content_hash = AttachmentState.READ, None, content_hash
        if row and message:
            parts = as_events(message, file, passages, desk.roster)
            storing.store(desk, parts)
            if content_hash and not any(map(Admission(desk).refusal, parts)):  # it may show a forgotten person's words
                attachments.keep_reading(desk.session, posted.team, content_hash, passages, desk.now)


def _passages(
    app: App, team: str, file: Attachment, download: Download, hints: Hints
) -> tuple[str | None, list[Passage]]:
    if file.transcript:
        return None, from_transcript(file, hints)
    limit = app.reader.allowed_bytes(file)
    with TemporaryDirectory(prefix="weekloop-") as folder:
        path = Path(folder, "attachment")
        download(file, path, limit)
        with path.open("rb") as content:
            content_hash = hashlib.file_digest(content, "sha256").hexdigest()
        with app.db.read() as session:
            known = attachments.reading(session, team, content_hash)
        return content_hash, app.reader.read(file, path, hints) if known is None else known


def _hints(desk: Desk) -> Hints:
    latest = todos.latest_open(desk.session, desk.team.name, TERMS)
    owners = [person for todo in latest if (person := desk.roster.get(todo.owner))]
    names = dict.fromkeys(person.name for person in (*owners, *desk.roster) if not person.left)
    return Hints(desk.team.language, tuple(names), tuple(todo.title for todo in latest))


def _give_up(app: App, posted: Posted, reason: str) -> None:
    with app.desk(posted.team) as desk:
        if (row := posted.row(desk)) and row.state != AttachmentState.READ:
            row.state, row.reason = AttachmentState.UNREAD, reason
