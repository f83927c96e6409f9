"""Decodes a text file whose encoding is unknown."""

import re
import unicodedata

from domain.errors import UnreadableError
from domain.teams import Language

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_CHINESE = ("gb18030", "big5hkscs")
# Not tried for Chinese teams: in a mostly English file, these outscore the right encoding of a few Chinese names.
_OTHERS = ("cp1252", "mac-roman", "cp1251", "cp932")
_MIN_CONFIDENCE = 0.01  # chardet scores a right answer for a short file as low as 0.02
_CONTROL_CHARACTERS = re.compile("[\x00-\x08\x0e-\x1f]")
_NOT_TEXT = (
    "The document is not text, or its encoding is unclear. Save it as plain text or CSV in UTF-8 and send it again."
)


def decode(data: bytes, language: Language) -> str:
    """Returns the file's text, cleaned. Raises UnreadableError if chardet is unsure and the file is not UTF-8."""
    import chardet

    found = chardet.detect(
        data,
        max_bytes=len(data) + 1,
        include_encodings=(*_UNICODE, *_CHINESE, *(_OTHERS if language == "en" else ())),
        no_match_encoding="utf-8",
        compat_names=False,
    )
    encoding = found["encoding"] if found["confidence"] >= _MIN_CONFIDENCE else None
    try:
        return _cleaned(data.decode(encoding or "utf-8"))
    except UnicodeDecodeError:
        raise UnreadableError(_NOT_TEXT) from None


def _cleaned(text: str) -> str:
    """The text with one kind of line end and of space, and no invisible characters. Binary data is refused."""
    text = re.sub(r"\x1b\[[\d;]*m", "", text.rstrip("\0\x1a"))  # a terminal's colours
    text, controls = _CONTROL_CHARACTERS.subn("", unicodedata.normalize("NFC", text))
    if controls > 1 + len(text) / 50:
        raise UnreadableError(_NOT_TEXT)
    return "\n".join(re.sub("[\xa0\u202f]", " ", re.sub("[\ufeff\u200b]", "", text)).splitlines())
