"""Reads an attachment with the reader for its kind: speech, screenshot or document."""

from dataclasses import dataclass
from pathlib import Path

from agent.perception import documents, screenshots, speech
from config.unreadable import UnreadableFileError
from domain.events import Attachment, Modality
from domain.media import Hints, Passage

LIMITS = {Modality.VOICE: speech.MAX_BYTES, Modality.IMAGE: screenshots.MAX_BYTES}


@dataclass(frozen=True, slots=True)
class AttachmentReader:
    transcriber: speech.Transcriber

    def allowed_bytes(self, file: Attachment) -> int:
        """The most bytes to download for this file. Raises UnreadableError if it can be refused without downloading."""
        limit = LIMITS.get(file.modality) or documents.format_of(file.name, file.mime).max_bytes
        if file.source is None:
            raise UnreadableFileError("file_not_provided")
        if (file.size or 0) > limit:
            raise UnreadableFileError("file_too_large", mb=limit // 10**6)
        return limit

    def read(self, file: Attachment, path: Path, hints: Hints) -> list[Passage]:
        if file.modality is Modality.VOICE:
            return self.transcriber.read(path, hints, voice_note=file.recorded)
        if file.modality is Modality.IMAGE:
            return screenshots.read_screenshot(path, hints)
        return documents.read_document(path, file.name, hints, file.mime, screenshots.read_screenshot)
