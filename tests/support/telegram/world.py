"""What the test Telegram knows: its users, chats, messages and the bot's queue of updates."""

import copy
import itertools
import re
import time
from dataclasses import dataclass, field

from tests.support.telegram.entities import covered

BOT = {"id": 7000000001, "is_bot": True, "first_name": "Weekloop", "username": "weekloop_bot"}
ANONYMOUS_ADMIN = {"id": 1087968824, "is_bot": True, "first_name": "Group", "username": "GroupAnonymousBot"}
MESSAGE_LIFE = 24 * 3600
PRESS_LIFE = 150
_TAGGED = re.compile(r"([TP]-\d+): (.*)")


def number(name):
    return int(name.removeprefix("telegram:"))


@dataclass
class Room:
    chat: dict
    bot_status: str = "member"  # or administrator, restricted (it may not write), left, kicked
    moved_to: int | None = None
    topics: set = field(default_factory=set)
    gone: set = field(default_factory=set)  # users who have left; everyone else is a member
    messages: dict = field(default_factory=dict)
    asking: set = field(default_factory=set)  # messages sent with ForceReply
    post_times: list = field(default_factory=list)
    ids: itertools.count = field(default_factory=lambda: itertools.count(1))


@dataclass(frozen=True)
class Key:
    tag: str | None
    label: str
    data: str


@dataclass(frozen=True)
class Post:
    """One of the bot's messages at one moment. An old Post keeps its old buttons, like a phone that is behind."""

    chat: str
    id: str
    text: str
    keyboard: list  # rows of labels, as drawn
    keys: list
    pings: list  # the accounts that were notified
    links: list  # whatever can be tapped: addresses, @names and /commands
    entities: list  # (type, the text it covers)
    reply_to: str | None
    topic: str | None
    asks: bool

    @property
    def buttons(self):
        """The labels, less the tag that starts a todo's row."""
        return [key.label for key in self.keys]


class World:
    def __init__(self):
        self.users = {}
        self.rooms = {}
        self.files = {}
        self.privacy = False
        self.webhook = ""
        self.posts_per_minute = None  # in one group; Telegram allows about 20
        self.skew = 0.0
        self.updates = []  # (update, when it expires)
        self.next_update = 500_000
        self.allowed = []
        self.menus = {}  # by language code
        self.presses = {}  # id: when it expires
        self.answers = {}
        self.violations = []
        self.on_update = lambda: None

    def now(self):
        return int(time.time() + self.skew)

    def add_message(self, room, sender, *, reply_to=None, topic=None, **content):
        message = {"message_id": next(room.ids), "from": sender, "chat": dict(room.chat), "date": self.now(), **content}
        # A topic's messages seem to reply to its creation.
        if parent := room.messages.get(reply_to or topic):
            message["reply_to_message"] = {name: value for name, value in parent.items() if name != "reply_to_message"}
            topic = topic or (parent["message_thread_id"] if parent.get("is_topic_message") else None)
            if room.chat["type"] == "supergroup":
                message["message_thread_id"] = topic or parent.get("message_thread_id", parent["message_id"])
        if topic:
            message["is_topic_message"] = True
        room.messages[message["message_id"]] = message
        return message

    def reaches_bot(self, room, message):
        if room.bot_status in ("left", "kicked") or (message["from"]["is_bot"] and "sender_chat" not in message):
            return False
        if not self.privacy or room.bot_status == "administrator" or room.chat["type"] == "private":
            return True
        answered = message.get("reply_to_message", {}).get("from")
        return message.get("text", "").startswith("/") or answered == BOT

    def push(self, kind, payload):
        if not (kind in self.allowed if self.allowed else kind not in ("chat_member", "message_reaction")):
            return
        life = PRESS_LIFE if kind == "callback_query" else MESSAGE_LIFE
        self.updates.append(({"update_id": self.next_update, kind: copy.deepcopy(payload)}, self.now() + life))
        self.next_update += 1
        self.on_update()

    def pending(self, offset=0):
        """Any offset confirms, and so forgets, every update below it."""
        now = self.now()
        self.updates = [(update, end) for update, end in self.updates if update["update_id"] >= offset and end > now]
        return [update for update, _ in self.updates]

    def posts(self, room, last=None):
        own = (message for message in reversed(room.messages.values()) if message["from"] == BOT)
        return [self._post(room, message) for message in itertools.islice(own, last)][::-1]

    def _post(self, room, message):
        text = message.get("text") or message["caption"]
        entities = message.get("entities") or message.get("caption_entities", [])
        rows = message.get("reply_markup", {}).get("inline_keyboard", [])
        handles = {f"@{user['username']}".lower(): user for user in self.users.values() if "username" in user}
        pinged = [
            entity.get("user") or handles.get(covered(text, entity).lower())
            for entity in entities
            if entity["type"] in ("mention", "text_mention")
        ]
        topic = message["message_thread_id"] if message.get("is_topic_message") else None
        parent = message.get("reply_to_message", {}).get("message_id")
        return Post(
            chat=f"telegram:{room.chat['id']}",
            id=str(message["message_id"]),
            text=text,
            keyboard=[[button["text"] for button in row] for row in rows],
            keys=[key for row in rows for key in _keys(row)],
            pings=[f"telegram:{user['id']}" for user in pinged if user],
            links=[
                entity.get("url") or covered(text, entity)
                for entity in entities
                if entity["type"] in ("url", "text_link", "email", "mention", "bot_command")
            ],
            entities=[(entity["type"], covered(text, entity)) for entity in entities],
            reply_to=str(parent) if parent != topic else None,
            topic=str(topic) if topic else None,
            asks=message["message_id"] in room.asking,
        )


def _keys(row):
    labels = [button["text"] for button in row]
    tag = None
    if tagged := _TAGGED.fullmatch(labels[0]):
        tag, labels[0] = tagged.groups()
    return [Key(tag, label, button["callback_data"]) for label, button in zip(labels, row, strict=True)]
