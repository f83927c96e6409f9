"""Slack's live events, told to the inbox in the order in which they came."""

from collections.abc import Sequence
from functools import partial
from itertools import groupby

import structlog

from bot.platforms.fields import Fields, as_fields, as_name, as_rows
from bot.platforms.slack.home import publish_home
from bot.platforms.slack.incoming import parse_incoming
from bot.platforms.slack.members import MemberTracker
from bot.platforms.slack.messages import sender_of
from bot.platforms.slack.platform import SlackPlatform
from domain.errors import PlatformError
from domain.events import Chat, native_id
from domain.platforms import Heard, Inbox, Tick

TICKS = ("white_check_mark", "heavy_check_mark", "ballot_box_with_check")

log = structlog.get_logger()


class EventHandler:
    def __init__(self, platform: SlackPlatform, inbox: Inbox) -> None:
        self._api = platform.quick_api
        self._directory = platform.directory
        self._direct_channels = platform.direct_channels
        self._inbox = inbox
        self._members = MemberTracker(platform.quick_api, platform.directory, inbox)

    def store(self, events: Sequence[Fields]) -> None:
        """Neighbouring messages share one commit."""
        for are_words, run in groupby(events, _holds_words):
            if not are_words:
                for event in run:
                    self._apply(event)
            elif heard := [each for each in map(self._heard, run) if each]:
                self._inbox.hear(heard)

    def _heard(self, event: Fields) -> Heard | None:
        message = _edited(event) if event.get("subtype") == "message_changed" else event
        if not message or message.get("bot_id"):
            return None
        channel = as_name(event.get("channel"))
        is_direct = channel.startswith("D")
        chat = self._direct_chat(sender_of(message), channel) if is_direct else self._chat(channel, event)
        return parse_incoming(message, channel, chat, self._directory, partial(self._parent, channel))

    def _apply(self, event: Fields) -> None:
        kind, channel = event.get("type"), as_name(event.get("channel"))
        if kind == "message":
            deleted = event.get("deleted_ts") or as_fields(event.get("message")).get("ts")
            self._inbox.deleted(f"slack:{channel}", as_name(deleted))
        elif kind in ("member_joined_channel", "member_left_channel"):
            present = kind == "member_joined_channel"
            self._members.note(self._chat(channel, event), as_name(event.get("user")), present=present)
        elif kind == "user_change":
            self._user_changed(as_fields(event.get("user")))
        elif kind == "reaction_added" and event.get("reaction") in TICKS:
            self._ticked(as_name(event.get("user")), as_fields(event.get("item")), as_name(event.get("event_ts")))
        elif kind == "app_home_opened" and event.get("tab") == "home":
            publish_home(self._api, self._inbox, as_name(event.get("user")))

    def _ticked(self, user: str, item: Fields, stamp: str) -> None:
        channel = as_name(item.get("channel"))
        chat = user if channel.startswith("D") else channel
        self._inbox.ticked(Tick(f"slack:{chat}", as_name(item.get("ts")), f"slack:{user}", stamp))

    def _user_changed(self, user: Fields) -> None:
        user_id = as_name(user.get("id"))
        self._directory.learn(user)
        if person := self._directory.person(user_id):
            for chat in self._members.chats_of(user_id):
                self._inbox.meet(self._chat(native_id(chat), {}), [person])

    def _chat(self, channel: str, event: Fields) -> Chat:
        unnamed = Chat(f"slack:{channel}", channel, private=event.get("channel_type") != "channel")
        return self._directory.chat(channel) or unnamed

    def _direct_chat(self, user: str, channel: str) -> Chat:
        """Direct messages go by the person's account, which is also how they are addressed."""
        self._direct_channels[user] = channel
        person = self._directory.person(user)
        return Chat(f"slack:{user}", person.name if person else user, private=True, direct=True)

    def _parent(self, channel: str, ts: str) -> Fields:
        try:
            thread = self._api.get("conversations.replies", channel=channel, ts=ts, limit=1)
        except PlatformError as error:
            log.info("thread not read", channel=channel, error=str(error))
            return {}
        return next((message for message in as_rows(thread.get("messages")) if message.get("ts") == ts), {})


def _holds_words(event: Fields) -> bool:
    # A deleted message that has replies is reported as changed, into a tombstone.
    subtypes = (event.get("subtype"), as_fields(event.get("message")).get("subtype"))
    is_deletion = "message_deleted" in subtypes or "tombstone" in subtypes
    return event.get("type") in ("message", "app_mention") and not is_deletion


def _edited(event: Fields) -> Fields:
    """The message as it now stands, or nothing when only a link preview or a count of replies changed."""
    message, before = as_fields(event.get("message")), as_fields(event.get("previous_message"))
    if message.get("text") == before.get("text") or not (before or message.get("edited")):
        return {}
    return {**message, "edited": message.get("edited") or {"ts": event.get("event_ts") or event.get("ts")}}
