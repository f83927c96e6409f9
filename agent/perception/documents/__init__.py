"""Reads attached documents: notes, task tables and transcripts. `FORMATS` lists the file types."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePath

from agent.perception.documents.decoding import decode
from agent.perception.documents.notes import read_notes
from agent.perception.documents.sheets import read_sheet, starts_as_sheet
from agent.perception.documents.transcripts import read_transcript
from domain.errors import UnreadableError
from domain.media import Hints, Passage

__all__ = ["FORMATS", "MAX_BYTES", "format_of", "read_document"]

MAX_BYTES = 2_000_000


@dataclass(frozen=True, slots=True)
class FileFormat:
    name: str  # as the error for an unsupported file lists it
    suffixes: tuple[str, ...]
    media_types: tuple[str, ...]
    read: Callable[[bytes, Hints], list[Passage]]


def _read_text(data: bytes, hints: Hints, *, is_sheet: bool = False) -> list[Passage]:
    """Reads a text file by its content, since transcripts and tables are also saved as plain text."""
    text = decode(data, hints.language)
    if text.lstrip()[:14].lower().startswith(("<!doctype html", "<html")):
        raise UnreadableError("The document is a web page, perhaps a sign-in page. Check the bot's access to files.")
    if (turns := read_transcript(text, hints.names)) is not None:
        return turns
    return read_sheet(text) if is_sheet or starts_as_sheet(text) else read_notes(text, hints.names)


FORMATS = (
    FileFormat("text", (".txt", ".text"), ("text/plain",), _read_text),
    FileFormat("Markdown", (".md", ".markdown"), ("text/markdown",), _read_text),
    FileFormat("CSV", (".csv", ".tsv"), ("text/csv", "text/tab-separated-values"), partial(_read_text, is_sheet=True)),
    FileFormat("subtitle", (".vtt", ".srt"), ("text/vtt", "application/x-subrip"), _read_text),
)


def format_of(name: str, mime: str) -> FileFormat:
    """Finds a file's format, or raises UnreadableError with the list of formats.

    The suffix decides where there is one, because platforms call logs and source code plain text too.
    """
    suffix, media_type = _suffix(name), mime.partition(";")[0].strip().lower()
    for file_format in FORMATS:
        if (suffix in file_format.suffixes) if suffix else (media_type in file_format.media_types):
            return file_format
    *others, last = (file_format.name for file_format in FORMATS)
    raise UnreadableError(f"Only {', '.join(others)} and {last} files are read.")


def read_document(path: Path, name: str, hints: Hints, mime: str = "text/plain") -> list[Passage]:
    """Reads the file at `path`, which was sent under `name`, into passages."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise UnreadableError(f"The document is over {MAX_BYTES // 10**6} MB. Send it in parts.")
        data = path.read_bytes()
    except OSError as error:
        raise UnreadableError(f"The document cannot be opened: {error.strerror}. Send it again.") from error
    return format_of(name, mime).read(data, hints)


def _suffix(name: str) -> str:
    """The name's suffix in lower case; empty for a title such as "Notes 12.03"."""
    suffix = PurePath(name.strip()).suffix.lower()
    return suffix if suffix[1:2].isalpha() and suffix[1:].isalnum() and suffix.isascii() else ""
