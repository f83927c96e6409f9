"""The first pass over a Telegram export, which learns its people, bots and forum topics from the messages."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field

from bot.platforms.fields import Fields, MalformedError, aliases_for, as_integer, as_name
from bot.platforms.telegram.checklists import Additions
from bot.platforms.telegram.export_content import all_entities
from bot.platforms.telegram.ids import SERVICE_ACCOUNT, account_id, chat_id
from bot.platforms.telegram.reactions import reactors_in
from domain.events import Chat
from domain.people import Person

_BOT_NAME = re.compile(r"(\b|_)[Bb]ot$|[a-z]Bot$")  # "Deploy Bot" and "DeployBot", but not "Talbot"
_REPLIES_THAT_IMPLY_A_TOPIC = 10


@dataclass(slots=True)
class ChatScan:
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

    def add(self, row: Fields) -> None:
        number, parent = as_integer(row.get("id")), parent_id(row)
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
class PeopleScan:
    names: dict[int, str] = field(default_factory=dict)  # an empty name is a deleted account
    bots: set[int] = field(default_factory=lambda: {SERVICE_ACCOUNT})
    exporter: Fields = field(default_factory=dict)

    def add(self, row: Fields) -> None:
        with suppress(MalformedError):  # the second pass reports it
            for entity in all_entities(row):
                if entity.get("type") == "mention_name" and (mentioned := as_integer(entity.get("user_id"))):
                    self.names.setdefault(mentioned, as_name(entity.get("text")).lstrip("@"))
        for reactor in reactors_in(row):
            if (account := user_id(reactor.get("from_id"))) and (shown := as_name(reactor.get("from"))):
                self.names.setdefault(account, shown)
        role = "actor" if "actor_id" in row else "from"
        user = user_id(row.get(f"{role}_id"))
        if user is None:
            return
        self.names[user] = name = as_name(row.get(role)) or self.names.get(user, "")
        # A person's message has buttons only when it came through a bot or was forwarded.
        has_own_buttons = row.get("inline_bot_buttons") and "via_bot" not in row and "forwarded_from" not in row
        if has_own_buttons or _BOT_NAME.search(name):
            self.bots.add(user)

    def by_id(self) -> dict[int, Person]:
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


def user_id(peer: object) -> int | None:
    """The id in "user42", or in the bare 42 of older exports. None for a channel or a group speaking as itself."""
    return as_integer(peer.removeprefix("user") if isinstance(peer, str) else peer) or None


def parent_id(row: Fields) -> int | None:
    """The id of the message that a row replies to. None when that is in another chat."""
    return None if "reply_to_peer_id" in row else as_integer(row.get("reply_to_message_id"))
