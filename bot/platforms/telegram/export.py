"""Reads Telegram Desktop's result.json, of one chat or of a whole account.

The file is streamed twice. An export has no list of members, marks no bots and names no message's topic,
so the first pass learns these from the messages, and the second makes the events.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime, tzinfo
from pathlib import Path, PurePosixPath

from bot.platforms.exports.file_tree import FileTree
from bot.platforms.exports.json_stream import JsonStream, open_json
from bot.platforms.fields import Fields, MalformedError, aliases_for, as_fields, as_integer, as_name, as_time
from bot.platforms.spec import ExportFormat, NotAnExportError
from bot.platforms.telegram.checklists import Additions, service_part
from bot.platforms.telegram.export_content import all_entities, attachments_of, build_event, text_of
from bot.platforms.telegram.ids import SERVICE_ACCOUNT, account_id, chat_id
from bot.platforms.telegram.reactions import exported_reactions, reactors_in
from domain.errors import InputError
from domain.events import Chat, Event
from domain.exports import Malformed, Record
from domain.people import Person

_HTML_EXPORT = re.compile(r"(messages\d*|export_results)\.html")
_BOT_NAME = re.compile(r"(\b|_)[Bb]ot$|[a-z]Bot$")  # "Deploy Bot" and "DeployBot", but not "Talbot"
_REPLIES_THAT_IMPLY_A_TOPIC = 10


@dataclass(slots=True)
class _ChatFacts:
    header: dict[str, object] = field(default_factory=dict)
    topics: set[int] = field(default_factory=set)
    first_message: int | None = None
    replies_to_earlier: Counter[int] = field(default_factory=Counter)
    additions: Additions = field(default_factory=Additions)

    @property
    def kind(self) -> str:
        return as_name(self.header.get("type")).lower()

    def chat(self) -> Chat:
        name, number = as_name(self.header.get("name")), as_integer(self.header.get("id"))
        return Chat(
            id=f"telegram:{name}" if number is None else chat_id(self.kind, number),  # the oldest exports have no ids
            name=name or ("Saved Messages" if self.kind == "saved_messages" else "Unnamed chat"),
            private=not self.kind.startswith("public"),
            direct=not self.kind.endswith(("group", "channel")),
        )

    def scan(self, row: Fields) -> None:
        number, parent = as_integer(row.get("id")), _parent_id(row)
        if number is None:
            return
        self.additions.scan(row)
        if self.first_message is None:
            self.first_message = number
        if row.get("action") == "topic_created":
            self.topics.add(number)
        elif parent is not None and parent < self.first_message and self.kind.endswith("supergroup"):
            # An export of a date range lacks the creation of older topics, but their messages all reply to it.
            self.replies_to_earlier[parent] += 1
            if self.replies_to_earlier[parent] >= _REPLIES_THAT_IMPLY_A_TOPIC:
                self.topics.add(parent)


@dataclass(slots=True)
class _Members:
    names: dict[int, str] = field(default_factory=dict)  # an empty name is a deleted account
    bots: set[int] = field(default_factory=lambda: {SERVICE_ACCOUNT})
    exporter: Fields = field(default_factory=dict)

    def scan(self, row: Fields) -> None:
        with suppress(MalformedError):  # the second pass reports it
            for entity in all_entities(row):
                if entity.get("type") == "mention_name" and (mentioned := as_integer(entity.get("user_id"))):
                    self.names.setdefault(mentioned, as_name(entity.get("text")).lstrip("@"))
        for reactor in reactors_in(row):
            if (account := _user_id(reactor.get("from_id"))) and (shown := as_name(reactor.get("from"))):
                self.names.setdefault(account, shown)
        role = "actor" if "actor_id" in row else "from"
        user = _user_id(row.get(f"{role}_id"))
        if user is None:
            return
        self.names[user] = name = as_name(row.get(role)) or self.names.get(user, "")
        # A person's message has buttons only when it came through a bot or was forwarded.
        has_own_buttons = row.get("inline_bot_buttons") and "via_bot" not in row and "forwarded_from" not in row
        if has_own_buttons or _BOT_NAME.search(name):
            self.bots.add(user)

    def people(self) -> dict[int, Person]:
        people = {
            user: Person((account_id(user),), name or "Deleted Account", left=not name)
            for user, name in self.names.items()
            if user not in self.bots
        }
        if exporter := as_integer(self.exporter.get("user_id")):
            own_name = " ".join(as_name(self.exporter.get(part)) for part in ("first_name", "last_name")).strip()
            handle = as_name(self.exporter.get("username")).lstrip("@")
            name = self.names.get(exporter) or own_name or handle or str(exporter)
            people[exporter] = Person((account_id(exporter),), name, aliases_for(name, handle, own_name))
        return people


class TelegramExport:
    def __init__(self, tree: FileTree, file: PurePosixPath, zone: tzinfo, moves: Mapping[str, str]) -> None:
        self._tree = tree
        self._file = file
        self._where = tree.describe(file)
        self._zone = zone
        self._former_ids = {new: old for old, new in moves.items()}
        self._chats: list[_ChatFacts] = []
        self._people = self._first_pass()

    def __iter__(self) -> Iterator[Record]:
        yield from self._people.values()
        with open_json(self._tree, self._file) as stream:
            for index, (_, rows) in enumerate(_chats_in(stream, {})):
                if index >= len(self._chats):
                    raise InputError(f"{self._where} changed while it was read. Let the export finish, and try again.")
                yield from self._read_chat(self._chats[index], rows)

    def _first_pass(self) -> dict[int, Person]:
        members = _Members()
        top: dict[str, object] = {}
        with open_json(self._tree, self._file) as stream:
            for header, rows in _chats_in(stream, top):
                self._chats.append(facts := _ChatFacts(header))
                for row in rows:
                    facts.scan(row)
                    members.scan(row)
        if not self._chats and "personal_information" in top:
            raise InputError(f"{self._where} holds no chats. Export again, with the kinds of group you need ticked.")
        if not any(facts.kind for facts in self._chats):
            raise NotAnExportError(f"{self._where} is JSON, but not a chat export.")
        members.exporter = as_fields(top.get("personal_information"))
        members.bots |= {as_integer(facts.header.get("id")) or 0 for facts in self._chats if facts.kind == "bot_chat"}
        return members.people()

    def _read_chat(self, facts: _ChatFacts, rows: Iterator[Fields]) -> Iterator[Record]:
        chat = facts.chat()
        if former_id := self._former_ids.get(chat.id):
            yield replace(chat, id=former_id)
        yield chat
        # A topic's messages reply to its creation, unless they are real replies, which take their parent's topic.
        topic_of = {topic: topic for topic in facts.topics}
        for position, row in enumerate(rows, 1):
            number, parent = as_integer(row.get("id")), _parent_id(row)
            topic = topic_of.get(parent) if parent else None
            if topic and number:
                topic_of.setdefault(number, topic)
            is_service = row.get("type") == "service"
            if is_service and not service_part(row):
                continue
            row = facts.additions.as_first_posted(row)
            if is_service:
                row = {**row, "from": row.get("actor"), "from_id": row.get("actor_id")}
            sender = _user_id(row.get("from_id"))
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
        author = _user_id(row.get("forwarded_from_id" if forwarded else "from_id"))
        speaker = self._people.get(author) if author else None
        shown_name = row.get("forwarded_from") if forwarded else row.get("author") or row.get("from")
        poster = _user_id(row.get("from_id")) if forwarded else None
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
        person = self._people.get(_user_id(reactor.get("from_id")) or 0)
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


def _user_id(peer: object) -> int | None:
    """The id in "user42", or in the bare 42 of older exports. None for a channel or a group speaking as itself."""
    return as_integer(peer.removeprefix("user") if isinstance(peer, str) else peer) or None


def _parent_id(row: Fields) -> int | None:
    """The id of the message that a row replies to. None when that is in another chat."""
    return None if "reply_to_peer_id" in row else as_integer(row.get("reply_to_message_id"))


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
