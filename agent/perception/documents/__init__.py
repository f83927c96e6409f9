"""Reads attached documents: notes, task tables, transcripts and Office files. `FORMATS` lists the file types."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePath

from agent.perception.documents.decoding import decode
from agent.perception.documents.notes import read_notes
from agent.perception.documents.office import limits as office_limits
from agent.perception.documents.office.parts import Kind
from agent.perception.documents.office.reading import Ocr, read_office_file
from agent.perception.documents.sheets import read_sheet, starts_as_sheet
from agent.perception.documents.transcripts import read_transcript
from config.unreadable import UnreadableFileError
from domain.media import Hints, Passage

__all__ = ["MAX_BYTES", "format_of", "read_document"]

MAX_BYTES = 2_000_000  # of a text file

_OFFICE = "application/vnd.openxmlformats-officedocument"


@dataclass(frozen=True, slots=True)
class FileFormat:
    suffixes: tuple[str, ...]  # the error for an unsupported file lists the first
    media_types: tuple[str, ...]
    read: Callable[[str, Hints], list[Passage]]  # takes the file's text
    converter: Kind | None = None  # makes that text from a file that is not text

    @property
    def max_bytes(self) -> int:
        return office_limits.MAX_BYTES if self.converter else MAX_BYTES


def _read_text(text: str, hints: Hints, *, is_sheet: bool = False) -> list[Passage]:
    """Reads a text by its content, since transcripts and tables are also saved as plain text."""
    if text.lstrip()[:14].lower().startswith(("<!doctype html", "<html")):
        raise UnreadableFileError("file_is_web_page")
    if (turns := read_transcript(text, hints.names)) is not None:
        return turns
    return read_sheet(text) if is_sheet or starts_as_sheet(text) else read_notes(text, hints.names)


_read_table = partial(_read_text, is_sheet=True)

FORMATS = (
    FileFormat((".docx",), (f"{_OFFICE}.wordprocessingml.document",), _read_text, "word"),
    FileFormat((".xlsx", ".xlsm"), (f"{_OFFICE}.spreadsheetml.sheet",), _read_table, "excel"),
    FileFormat((".pptx",), (f"{_OFFICE}.presentationml.presentation",), _read_text, "powerpoint"),
    FileFormat((".pdf",), ("application/pdf",), _read_text, "pdf"),
    FileFormat((".txt", ".text"), ("text/plain",), _read_text),
    FileFormat((".md", ".markdown"), ("text/markdown",), _read_text),
    FileFormat((".csv", ".tsv"), ("text/csv", "text/tab-separated-values"), _read_table),
    FileFormat((".vtt", ".srt"), ("text/vtt", "application/x-subrip"), _read_text),
)


def format_of(name: str, mime: str) -> FileFormat:
    """Finds a file's format, or raises UnreadableError with the list of formats.

    The suffix decides where there is one, because platforms call logs and source code plain text too.
    """
    suffix, media_type = _suffix(name), mime.partition(";")[0].strip().lower()
    for file_format in FORMATS:
        if (suffix in file_format.suffixes) if suffix else (media_type in file_format.media_types):
            return file_format
    raise UnreadableFileError("file_unsupported", suffixes=", ".join(each.suffixes[0] for each in FORMATS))


def read_document(path: Path, name: str, hints: Hints, mime: str, ocr: Ocr) -> list[Passage]:
    """Reads the file at `path`, which was sent under `name`, into passages. `ocr` reads its scanned pages."""
    file_format = format_of(name, mime)
    try:
        if path.stat().st_size > file_format.max_bytes:
            raise UnreadableFileError("file_too_large", mb=file_format.max_bytes // 10**6)
        if file_format.converter:
            return read_office_file(file_format.converter, path, hints, file_format.read, ocr)
        return file_format.read(decode(path.read_bytes(), hints.language), hints)
    except OSError as error:
        raise UnreadableFileError("file_unopened", why=error.strerror) from error


def _suffix(name: str) -> str:
    """The name's suffix in lower case; empty for a title such as "Notes 12.03"."""
    suffix = PurePath(name.strip()).suffix.lower()
    return suffix if suffix[1:2].isalpha() and suffix[1:].isalnum() and suffix.isascii() else ""
