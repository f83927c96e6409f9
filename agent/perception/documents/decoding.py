"""Decodes a text file whose encoding is unknown."""

import re
import unicodedata
from typing import TYPE_CHECKING

from config.unreadable import UnreadableFileError
from domain.teams import Language

if TYPE_CHECKING:
    from chardet import DetectionDict

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_CHINESE = ("gb18030", "big5hkscs")
_USUAL = {"en": "cp1252", "zh-Hans": "gb18030", "zh-Hant": "big5hkscs"}  # as Excel saves CSV
_ACCEPTED = (*_UNICODE, *_CHINESE, "cp1252", "cp1251", "cp932")
_REFUSED = ("mac-roman",)  # chardet also takes some files in cp1252 for it
_MIN_CONFIDENCE = 0.01  # chardet scores a right answer for a short file as low as 0.02
_MIN_UNUSUAL_GB = 0.09  # up to here, chardet takes some names in Big5 for GB18030
_CLEAR_LEAD = 2  # times a rival's confidence
# English reads the same in all of these encodings, and would outweigh the few names that tell them apart.
_ASCII_STRETCH = re.compile(rb"(?<=[\t-~])[\t\n\r -~]+(?=[\t-~]{2})")
_CONTROL_CHARACTERS = re.compile("[\x00-\x08\x0e-\x1f]")


def decode(data: bytes, language: Language) -> str:
    """Returns the file's text, cleaned. Raises UnreadableError if chardet is unsure and the file is not UTF-8."""
    import chardet

    guesses = chardet.detect_all(
        data if b"\0" in data else _ASCII_STRETCH.sub(b" ", data),  # the share of zero bytes tells UTF-16
        max_bytes=len(data) + 1,
        ignore_threshold=True,
        include_encodings=(*_ACCEPTED, *_REFUSED),
        no_match_encoding="utf-8",
        compat_names=False,
    )
    try:
        return cleaned(data.decode(_sure_encoding(guesses, _USUAL.get(language)) or "utf-8"))
    except UnicodeDecodeError:
        raise UnreadableFileError("file_not_text") from None


def _sure_encoding(guesses: list["DetectionDict"], usual: str | None) -> str | None:
    """The best guess, if it leads clearly. For the team's usual encoding a tie will do, except with a Chinese one."""
    best, *rivals = sorted(guesses, key=lambda guess: (-guess["confidence"], guess["encoding"] != usual))
    to_beat = [rival["confidence"] for rival in rivals if best["encoding"] != usual or rival["encoding"] in _CHINESE]
    least = _MIN_UNUSUAL_GB if best["encoding"] == "gb18030" != usual else _MIN_CONFIDENCE
    is_sure = best["confidence"] >= max(least, _CLEAR_LEAD * max(to_beat, default=0))
    return best["encoding"] if is_sure and best["encoding"] in _ACCEPTED else None


def cleaned(text: str) -> str:
    """The text with one kind of line end and of space, and no invisible characters. Binary data is refused."""
    text = re.sub(r"\x1b\[[\d;]*m", "", text.rstrip("\0\x1a"))  # a terminal's colours
    text, controls = _CONTROL_CHARACTERS.subn("", unicodedata.normalize("NFC", text))
    if controls > 1 + len(text) / 50:
        raise UnreadableFileError("file_not_text")
    return "\n".join(re.sub("[\xa0\u202f]", " ", re.sub("[\ufeff\u200b]", "", text)).splitlines())
