"""The files that the bot can send to a chat."""

from dataclasses import dataclass
from enum import StrEnum


class FileKind(StrEnum):
    REPORT = "report"
    SPREADSHEET = "spreadsheet"


@dataclass(frozen=True, slots=True)
class File:
    name: str
    content: bytes
