"""A chat export, whichever platform wrote it."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from domain.events import Attachment, Chat, Event
from domain.people import Person


@dataclass(frozen=True, slots=True)
class Malformed:
    """One message that could not be understood. It is counted and skipped."""

    where: str


@dataclass(frozen=True, slots=True)
class Members:
    """The accounts that were in a chat when it was exported."""

    chat: str
    accounts: tuple[str, ...]


Record = Chat | Person | Event | Members | Malformed


class Export(Protocol):
    def records(self) -> Iterator[Record]:
        """Stream the export: a chat before its events, people at any point.

        Direct chats are included and marked. Notices and bots' messages are left out.
        Raises InputError, possibly midway, when the export itself is broken.
        """

    def download(self, attachment: Attachment, target: Path, max_bytes: int) -> None:
        """Copy an attachment that lies inside the export. Raises UnreadableError."""
