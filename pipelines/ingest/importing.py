"""Summarises chat exports, and stores their people, chats and events."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from domain.events import Chat, Event
from domain.exports import Export, Malformed, Members
from domain.extraction import Caveat
from domain.people import Person
from pipelines.core.app import App
from pipelines.ingest.storing import store
from pipelines.todos import unmatched_owners
from storage import chats
from storage.batches import batched

ProgressCallback = Callable[[int], None]  # called with the number of messages just handled
MAX_KEPT = 20_000  # events in memory; a bigger export is streamed a second time


@dataclass
class ExportSummary:
    """What some exports hold. Making it reads them to the end, so a broken one is refused before anything is stored."""

    exports: Sequence[Export]
    chats: dict[str, Chat] = field(default_factory=dict)
    people: dict[str, Person] = field(default_factory=dict)
    events: dict[str, int] = field(default_factory=dict)  # by chat
    messages: Counter[str] = field(default_factory=Counter)  # by chat; a message may hold several events
    involved: dict[str, set[str | None]] = field(default_factory=lambda: defaultdict(set))  # accounts, by chat
    members: dict[str, tuple[str, ...]] = field(default_factory=dict)  # by chat, where the export lists them
    malformed: int = 0
    kept: list[Event] | None = field(default_factory=list)
    span: tuple[datetime, datetime] | None = None  # the times of the first and the last message
    with_files: list[tuple[Export, Event]] = field(default_factory=list)

    def count(self, export: Export, event: Event) -> None:
        if event.attachments:
            self.with_files.append((export, event))
        self.events[event.chat] = self.events.get(event.chat, 0) + 1
        self.messages[event.chat] += not event.part
        self.involved[event.chat].update([event.speaker, *(mention.account for mention in event.mentions)])
        first, last = self.span or (event.time, event.time)
        self.span = min(first, event.time), max(last, event.time)
        if self.kept is not None and len(self.kept) < MAX_KEPT:
            self.kept.append(event)
        else:
            self.kept = None

    def caveats(self, chat_ids: Collection[str]) -> tuple[Caveat, ...]:
        left_out = [chat for chat in self.chats.values() if chat.id not in chat_ids and self.events.get(chat.id)]
        direct = sum(chat.direct for chat in left_out)
        counts = {"malformed": self.malformed, "direct_skipped": direct, "unwatched_skipped": len(left_out) - direct}
        return tuple(Caveat(code, str(count)) for code, count in counts.items() if count)


def summarise_exports(exports: Sequence[Export], progress: ProgressCallback) -> ExportSummary:
    summary = ExportSummary(exports)
    for export in exports:
        for record in export.records():
            match record:
                case Event():
                    summary.count(export, record)
                    progress(1)
                case Chat():
                    summary.chats[record.id] = record
                case Person():
                    summary.people[record.id] = record
                case Members():
                    summary.members[record.chat] = record.accounts
                case Malformed():
                    summary.malformed += 1
    return summary


def import_chats(
    app: App, team: str, summary: ExportSummary, chat_ids: Collection[str], progress: ProgressCallback
) -> int:
    """Store the chats named in `chat_ids`, and return how many of their messages were new."""
    chat_ids = dict.fromkeys(chat_ids)
    with app.transaction(team) as tx:
        unmatched_owners.store_people(tx, summary.people.values())
        for chat in chat_ids:
            chats.save(tx.session, team, summary.chats[chat])
            if chat in summary.members and not chats.members(tx.session, chat):  # the live list is newer
                chats.set_members(tx.session, chat, summary.members[chat])
    added = 0
    # Short transactions, so that a running bot is never kept waiting.
    for batch in batched((event for event in _events(summary) if event.chat in chat_ids), 1000):
        with app.transaction(team) as tx:
            added += sum(not event.part for event in store(tx, batch).added)
        progress(len(batch))
    return added


def _events(summary: ExportSummary) -> Iterable[Event]:
    if summary.kept is not None:
        return summary.kept
    return (record for export in summary.exports for record in export.records() if isinstance(record, Event))
