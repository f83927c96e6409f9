"""What the loopback Slack remembers: users, channels, messages and files."""

import itertools
import json
import time
from dataclasses import dataclass, field

from tests.support.paths import ROOT

MANIFEST = json.loads((ROOT / "config/slack_manifest.json").read_text(encoding="utf-8"))
TEAM, APP, BOT_USER, BOT_ID = "T0WEEKLOOP", "A0WEEKLOOP", "U0WEEKLOOP", "B0WEEKLOOP"
BOT_TOKEN, APP_TOKEN = "xoxb-loopback-bot-token", "xapp-loopback-app-token"


class ApiError(Exception):
    def __init__(self, code, *, violation=None, **details):
        self.body = {"ok": False, "error": code, **details}
        self.violation = violation  # set when no correct client would have asked this


def bare(name):
    return name.removeprefix("slack:")


def micros(ts):
    seconds, _, fraction = ts.partition(".")
    return int(seconds) * 1_000_000 + int(fraction.ljust(6, "0"))


@dataclass
class Channel:
    id: str
    name: str
    kind: str  # "channel", "group" (private) or "im"
    members: list
    archived: bool = False
    messages: dict = field(default_factory=dict)  # by ts, thread replies included

    def scope(self, right):
        return {"channel": "channels", "group": "groups", "im": "im"}[self.kind] + ":" + right

    def info(self):
        if self.kind == "im":
            return {"id": self.id, "is_im": True, "user": self.members[0]}
        return {
            "id": self.id,
            "name": self.name,
            "is_channel": True,
            "is_private": self.kind == "group",
            "is_archived": self.archived,
            "is_member": BOT_USER in self.members,
        }

    def add(self, message, at=None):
        moment = int((at.timestamp() if at else time.time()) * 1_000_000)
        stamps = (f"{n // 1_000_000}.{n % 1_000_000:06}" for n in itertools.count(moment))
        ts = next(ts for ts in stamps if ts not in self.messages)
        if parent := self.messages.get(message.pop("thread_ts", None)):
            message["thread_ts"] = parent.get("thread_ts", parent["ts"])
        self.messages[ts] = {"type": "message", "ts": ts, "team": TEAM, **message}
        return self.messages[ts]

    def threads(self):
        """Each parent's replies, oldest first."""
        replies = {}
        for ts in sorted(self.messages, key=micros):
            if parent := self.messages[ts].get("thread_ts"):
                replies.setdefault(parent, []).append(self.messages[ts])
        return replies


class Workspace:
    def __init__(self):
        self.users = {BOT_USER: {"id": BOT_USER, "name": "weekloop", "is_bot": True, "real_name": "Weekloop"}}
        self.channels = {}
        self.files = {}  # by id: content and mime
        self.file_objects = {}  # by id: as messages and files.info show them
        self.uploads = {}  # by id, until they are shared: name, length and, once it has come, content
        self.groups = []
        self.scopes = set(MANIFEST["oauth_config"]["scopes"]["bot"])
        self.tokens = {BOT_TOKEN: None, APP_TOKEN: None}  # the error that each now draws
        self.triggers = {}  # by id: (user, when it was issued), or None once it is spent
        self.views = {}  # by user: the modal on their screen
        self.homes = {}  # by user: their App Home
        self.ephemerals = []  # (channel, user, message)
        self._numbers = itertools.count(1)

    def new_id(self, prefix):
        return f"{prefix}{next(self._numbers):09}"

    def channel(self, name):
        """A channel by its id, or a user's direct messages with the bot by theirs."""
        key = bare(name)
        if key not in self.users:
            return self.channels[key]
        direct = "D" + key[1:]
        return self.channels.setdefault(direct, Channel(direct, "", "im", [key, BOT_USER]))

    def name_of(self, user):
        return self.users[user]["real_name"] if user in self.users else user
