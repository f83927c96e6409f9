"""Reads attachments and stores their text as events. Equal files are read once, and none is kept."""

import hashlib
import time
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from agent.perception.masking import masked_passages
from agent.perception.passages import as_events, from_transcript
from config.unreadable import UnreadableFileError
from domain.errors import PlatformError, RefusedError, UnreadableError
from domain.events import Attachment, platform_of
from domain.media import Download, Hints, Passage
from pipelines.core.app import App, TeamTransaction
from pipelines.core.digest_request import DigestRequest
from pipelines.ingest import storing
from pipelines.ingest.admission import Admission
from storage import attachments, events, todos
from storage.attachments import AttachmentRow, AttachmentState

DIGEST_WAITS_SECONDS = 90
MAX_ATTEMPTS = 6  # counted before each, so that a file that kills the process is given up too
FIRST_RETRY_SECONDS = 10
HINT_TODOS = 20  # their titles and owners help speech and text recognition to spell


@dataclass(frozen=True, slots=True)
class AttachmentLocation:
    team: str
    chat: str
    message: str
    attachment: str

    def row(self, tx: TeamTransaction) -> AttachmentRow | None:
        return attachments.get(tx.session, self.team, self.chat, self.message, self.attachment)


def read_live(app: App, team: str, *ids: str) -> None:
    """Download and read a live message's attachment, and queue another attempt if the platform fails."""
    location = AttachmentLocation(team, *ids)
    with app.transaction(team) as tx:
        row = location.row(tx)
        if row is None or row.state != AttachmentState.WAITING:
            return
        attempts = row.attempts = (row.attempts or 0) + 1
    platform = app.platforms.get(platform_of(location.chat))
    if platform is None or attempts > MAX_ATTEMPTS:
        _give_up(app, location, UnreadableFileError("file_given_up"))
        return
    try:
        read(app, location, row.attachment, platform.download)
    except PlatformError:
        with app.transaction(team) as tx:
            storing.queue_reading(tx, row, delay=FIRST_RETRY_SECONDS * 3 ** (attempts - 1))


def report_failure(app: App, team: str, *ids: str, cause: Exception) -> None:
    _give_up(app, AttachmentLocation(team, *ids), UnreadableFileError("file_failed", why=type(cause).__name__))


def wait_for_media(app: App, team: str, encoded_request: str) -> None:
    """Give the team's unread attachments some time before a live digest. Those read later join the next one."""
    if DigestRequest.decode(encoded_request).live:
        wait_for_attachments(app, team)


def wait_for_attachments(app: App, team: str) -> None:
    deadline = time.monotonic() + DIGEST_WAITS_SECONDS
    while app.platforms and time.monotonic() < deadline:
        with app.db.read() as session:
            if not attachments.waiting(session, team, limit=1):
                return
        time.sleep(0.25)


def read(app: App, location: AttachmentLocation, file: Attachment, download: Download) -> None:
    """Read one attachment and store its text. Raises PlatformError when a later attempt may succeed."""
    with app.transaction(location.team, write=False) as tx:
        row, hints = location.row(tx), _hints(tx)
    if row is None or row.state == AttachmentState.READ:
        return
    try:
        content_hash, passages = _passages(app, location.team, file, download, hints)
    except UnreadableError as error:
        _give_up(app, location, error)
        return
    except RefusedError:
        _give_up(app, location, UnreadableFileError("download_refused"))
        return
    passages = masked_passages(passages)
    with app.transaction(location.team) as tx:
        found = events.of_messages(tx.session, location.team, [(location.chat, location.message)])
        message = next((event for event in found if not event.part), None)  # it may have been deleted meanwhile
        if row := location.row(tx):
            row.state, row.reason, row.content_hash = AttachmentState.READ, None, content_hash
        if row and message:
            parts = as_events(message, file, passages, tx.roster)
            storing.store(tx, parts)
            quotes_forgotten_person = any(map(Admission(tx).opt_out_for, parts))
            if content_hash and not quotes_forgotten_person:
                attachments.cache_passages(tx.session, location.team, content_hash, passages, tx.now)


def read_now(app: App, team: str, chat: str, file: Attachment) -> list[Passage]:
    """A file's text for somebody who is waiting: it is tried once, and nothing is stored. Raises UnreadableError."""
    with app.transaction(team, write=False) as tx:
        hints = _hints(tx)
    if (platform := app.platforms.get(platform_of(chat))) is None:
        raise UnreadableFileError("file_given_up")
    try:
        return masked_passages(_passages(app, team, file, platform.download, hints)[1])
    except PlatformError as error:
        raise UnreadableFileError("download_refused" if isinstance(error, RefusedError) else "file_given_up") from None


def reason_for(tx: TeamTransaction, error: UnreadableError) -> str:
    """Why a file was not read, in the team's language where the error allows."""
    return error.reason(tx.view.say) if isinstance(error, UnreadableFileError) else str(error)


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
            known = attachments.cached_passages(session, team, content_hash)
        return content_hash, app.reader.read(file, path, hints) if known is None else known


def _hints(tx: TeamTransaction) -> Hints:
    latest = todos.latest_open(tx.session, tx.team.name, HINT_TODOS)
    owners = [person for todo in latest for person in map(tx.roster.get, todo.owners) if person]
    names = dict.fromkeys(person.name for person in (*owners, *tx.roster) if not person.left)
    return Hints(tx.team.language, tuple(names), tuple(todo.title for todo in latest))


def _give_up(app: App, location: AttachmentLocation, error: UnreadableError) -> None:
    with app.transaction(location.team) as tx:
        if (row := location.row(tx)) and row.state != AttachmentState.READ:
            row.state, row.reason = AttachmentState.UNREAD, reason_for(tx, error)
