"""Reads Telegram Desktop's result.json, of one chat or of a whole account.

The file is streamed twice. An export has no list of members, marks no bots and names no message's topic,
so the first pass learns these from the messages, and the second makes the events.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import datetime, tzinfo
from pathlib import Path, PurePosixPath

from bot.platforms.exports.file_tree import FileTree
from bot.platforms.exports.json_stream import JsonStream, open_json
from bot.platforms.fields import Fields, MalformedError, as_fields, as_integer, as_name, as_time
from bot.platforms.spec import ExportFormat, NotAnExportError
from bot.platforms.telegram.checklists import service_part
from bot.platforms.telegram.export_content import attachments_of, build_event, text_of
from bot.platforms.telegram.export_scan import ChatScan, PeopleScan, parent_id, user_id
from bot.platforms.telegram.ids import account_id
from bot.platforms.telegram.reactions import exported_reactions
from domain.errors import InputError
from domain.events import Event
from domain.exports import Malformed, Record
from domain.people import Person

_HTML_EXPORT = re.compile(r"(messages\d*|export_results)\.html")


class TelegramExport:
    def __init__(self, tree: FileTree, file: PurePosixPath, zone: tzinfo, moves: Mapping[str, str]) -> None:
        self._tree = tree
        self._file = file
        self._where = tree.describe(file)
        self._zone = zone
        self._former_ids = {new: old for old, new in moves.items()}
        self._chats: list[ChatScan] = []
        self._people = self._first_pass()

    def __iter__(self) -> Iterator[Record]:
        yield from self._people.values()
        with open_json(self._tree, self._file) as stream:
            for index, (_, rows) in enumerate(_chats_in(stream, {})):
                if index >= len(self._chats):
                    raise InputError(f"{self._where} changed while it was read. Let the export finish, and try again.")
                yield from self._read_chat(self._chats[index], rows)

    def _first_pass(self) -> dict[int, Person]:
        people = PeopleScan()
        top: dict[str, object] = {}
        with open_json(self._tree, self._file) as stream:
            for header, rows in _chats_in(stream, top):
                self._chats.append(scan := ChatScan(header))
                for row in rows:
                    scan.add(row)
                    people.add(row)
        if not self._chats and "personal_information" in top:
            raise InputError(f"{self._where} holds no chats. Export again, with the kinds of group you need ticked.")
        if not any(scan.kind for scan in self._chats):
            raise NotAnExportError(f"{self._where} is JSON, but not a chat export.")
        people.exporter = as_fields(top.get("personal_information"))
        people.bots |= {as_integer(scan.header.get("id")) or 0 for scan in self._chats if scan.kind == "bot_chat"}
        return people.by_id()

    def _read_chat(self, scan: ChatScan, rows: Iterator[Fields]) -> Iterator[Record]:
        chat = scan.chat()
        if former_id := self._former_ids.get(chat.id):
            yield replace(chat, id=former_id)
        yield chat
        # A topic's messages reply to its creation, unless they are real replies, which take their parent's topic.
        topic_of = {topic: topic for topic in scan.topics}
        for position, row in enumerate(rows, 1):
            number, parent = as_integer(row.get("id")), parent_id(row)
            topic = topic_of.get(parent) if parent else None
            if topic and number:
                topic_of.setdefault(number, topic)
            is_service = row.get("type") == "service"
            if is_service and not service_part(row):
                continue
            row = scan.additions.as_first_posted(row)
            if is_service:
                row = {**row, "from": row.get("actor"), "from_id": row.get("actor_id")}
            sender = user_id(row.get("from_id"))
            if sender is not None and sender not in self._people:
                continue
            # A supergroup's export holds its old group's messages under negative ids. They are stored in that group.
            posted_in = former_id if former_id and (number or 0) < 0 else chat.id
            try:
                yield self._event(row, posted_in, None if parent == topic else parent, topic)
            except MalformedError:
                yield Malformed(f"{self._where}, message {position} of {chat.name}")

    def _event(self, row: Fields, chat: str, parent: int | None, topic: int | None) -> Event:
        forwarded = "forwarded_from" in row or "forwarded_from_id" in row
        author = user_id(row.get("forwarded_from_id" if forwarded else "from_id"))
        speaker = self._people.get(author) if author else None
        shown_name = row.get("forwarded_from") if forwarded else row.get("author") or row.get("from")
        poster = user_id(row.get("from_id")) if forwarded else None
        return build_event(
            chat,
            as_integer(row.get("id")),
            parent,
            topic,
            text_of(row, self._people),
            speaker=speaker.id if speaker else None,
            time=self._time(row, "date"),
            edited=self._time(row, "edited"),
            forwarded=forwarded,
            forwarded_by=account_id(poster) if poster else None,
            speaker_name=None if speaker else as_name(shown_name) or None,
            attachments=attachments_of(row, self._file.parent),
            reactions=exported_reactions(row, self._account_of, lambda reactor: self._time(reactor, "date")),
            part=service_part(row),
        )

    def _account_of(self, reactor: Fields) -> str | None:
        person = self._people.get(user_id(reactor.get("from_id")) or 0)
        return person.id if person else None

    def _time(self, row: Fields, name: str) -> datetime | None:
        if f"{name}_unixtime" in row:
            return as_time(row[f"{name}_unixtime"])
        try:
            written = datetime.fromisoformat(as_name(row.get(name)))
        except ValueError:
            return None
        if written.year <= 1970:  # how old exports write "never edited"
            return None
        return as_time(written.replace(tzinfo=written.tzinfo or self._zone).timestamp())


def _chats_in(stream: JsonStream, header: dict[str, object]) -> Iterator[tuple[dict[str, object], Iterator[Fields]]]:
    """Yield each chat's header and messages. Keys come in any order, so a header is whole only after the last."""
    for key in stream.fields():
        if key == "messages" and stream.at_array:
            yield header, (as_fields(stream.value()) for _ in stream.items())
        elif key in ("chats", "left_chats"):
            for inner in stream.fields():
                for _ in stream.items() if inner == "list" else ():
                    yield from _chats_in(stream, {})
        elif key in ("name", "type", "id", "personal_information"):
            header[key] = stream.value()


def _explain_html_export(_given: Path, file: Path, first_character: str | None) -> str | None:
    name = file.name.lower()
    is_page = first_character == "<" and name.endswith((".html", ".htm", ".json"))
    if is_page or (first_character is None and _HTML_EXPORT.fullmatch(name)):
        return (
            f"{file} is HTML, and Weekloop reads JSON. In Telegram Desktop, open the chat's menu, choose "
            '"Export chat history", set Format to "Machine-readable JSON", and give the result.json that it writes.'
        )
    return None


EXPORT_FORMAT = ExportFormat(
    description="Telegram Desktop's result.json (or its folder)",
    main_file="result.json",
    marker=re.compile(r"result( ?\(\d+\)| \d+)?\.json"),  # with the number that a second download is given
    single_file=True,
    reader=TelegramExport,
    explain_mistake=_explain_html_export,
)
