"""Reads values from a platform's JSON, in which any field may be missing or of another type."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime
from decimal import Decimal

from domain.events import Modality

Fields = Mapping[str, object]

_LATEST = datetime(2200, 1, 1, tzinfo=UTC).timestamp()
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")  # PostgreSQL refuses the first, and UTF-8 the rest
_SECONDS = re.compile(r"[0-9]{1,10}(\.[0-9]{1,9})?")
_INTEGER = re.compile(r"(-?[0-9]{1,18})(\.0+)?")


class MalformedError(ValueError):
    """A message lacks a required field, such as its time or its id."""


def as_text(value: object) -> str:
    return _UNSTORABLE.sub("", value).replace("\r\n", "\n") if isinstance(value, str) else ""


def as_name(value: object) -> str:
    return " ".join(as_text(value).split())


def as_fields(value: object) -> Fields:
    return value if isinstance(value, dict) else {}


def as_rows(value: object) -> list[Fields]:
    return [row for row in value if isinstance(row, dict)] if isinstance(value, list) else []


def as_integer(value: object) -> int | None:
    whole = _INTEGER.fullmatch(str(value)) if isinstance(value, str | int | float | Decimal) else None
    return int(whole[1]) if whole else None


def as_time(seconds: object) -> datetime | None:
    """Parse a Unix time, given as a number or a string. Zero is how platforms write "never"."""
    if not isinstance(seconds, str | int | float | Decimal) or not _SECONDS.fullmatch(str(seconds)):
        return None
    return datetime.fromtimestamp(float(seconds), UTC) if 0 < float(seconds) < _LATEST else None


def modality_of(mime: str) -> Modality:
    return {"audio": Modality.VOICE, "image": Modality.IMAGE}.get(mime.lower().partition("/")[0], Modality.FILE)


def aliases_for(name: str, *others: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(other for other in others if other and other != name))
