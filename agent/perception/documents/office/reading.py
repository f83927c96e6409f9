"""Reads an Office or PDF file into passages, with the readers of text files, sheets and pictures."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from rapidfuzz import fuzz

from agent.perception.documents.decoding import cleaned
from agent.perception.documents.office import convert
from agent.perception.documents.office.parts import Kind
from config.unreadable import UnreadableFileError
from domain.errors import UnreadableError
from domain.media import Hints, Passage

Ocr = Callable[[Path, Hints], list[Passage]]

_LONGEST_HEADING = 30
_SAME_WORDS = 80  # of 100; the reader of text may reword a line a little


def read_office_file(
    kind: Kind, path: Path, hints: Hints, read_text: Callable[[str, Hints], list[Passage]], ocr: Ocr
) -> list[Passage]:
    with TemporaryDirectory(prefix="weekloop-") as folder:
        parts = convert(kind, path, Path(folder))
        scans = {part: _read_scan(Path(part.scan), hints, ocr) for part in parts if part.scan}
    if kind == "excel":
        return [passage for part in parts for passage in read_text(cleaned(part.text), hints)]
    text = "\n\n".join("".join(map(_as_text, scans[part])) if part.scan else part.text for part in parts)
    scanned = [passage for passages in scans.values() for passage in passages]
    return [_with_confidence(passage, scanned) for passage in read_text(cleaned(text), hints)]


def _read_scan(picture: Path, hints: Hints, ocr: Ocr) -> list[Passage]:
    try:
        return ocr(picture, hints)
    except UnreadableError as error:
        raise UnreadableFileError("file_scan_unread") from error


def _as_text(passage: Passage) -> str:
    """A scanned paragraph with what follows it: a blank line, unless it may be the heading of the next."""
    text = f"{passage.speaker_name}: {passage.text}" if passage.speaker_name else passage.text
    return f"{text}\n" if len(text) <= _LONGEST_HEADING and "\n" not in text else f"{text}\n\n"


def _with_confidence(passage: Passage, scanned: Sequence[Passage]) -> Passage:
    """The passage, as doubtful as the most doubtful scanned text in it."""
    sources = (one for one in scanned if fuzz.partial_ratio(one.text, passage.text) >= _SAME_WORDS)
    return replace(passage, confidence=min((one.confidence for one in sources), default=passage.confidence))
