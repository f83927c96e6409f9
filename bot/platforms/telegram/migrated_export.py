"""A supergroup's export holds its old group's messages too, under negative ids. The bot heard them in that group."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from domain.events import Attachment, Chat, Event
from domain.exports import Export, Record


@dataclass(frozen=True, eq=False)
class MigratedExport:
    """Gives each message the chat in which it was said, so that it meets its stored twin there."""

    export: Export
    moves: Mapping[str, str]  # the new id by the old

    def records(self) -> Iterator[Record]:
        former = {new: old for old, new in self.moves.items()}
        for record in self.export.records():
            if isinstance(record, Chat) and record.id in former:
                yield replace(record, id=former[record.id])
            elif isinstance(record, Event) and record.chat in former and record.message.startswith("-"):
                record = replace(record, chat=former[record.chat])
            yield record

    def download(self, attachment: Attachment, target: Path, max_bytes: int) -> None:
        self.export.download(attachment, target, max_bytes)
