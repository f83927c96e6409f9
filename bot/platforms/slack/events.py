"""Passes Slack's live events to the inbox, in the order in which they came."""

from collections.abc import Sequence
from functools import partial
from itertools import groupby

import structlog

from bot.platforms.fields import Fields, as_fields, as_name, as_rows
from bot.platforms.hearing import hear_or_skip
from bot.platforms.slack.blocks import tables_in
from bot.platforms.slack.incoming import parse_incoming
from bot.platforms.slack.interactions import publish_home
from bot.platforms.slack.members import MemberTracker
from bot.platforms.slack.messages import is_by_person, sender_of, shares_in
from bot.platforms.slack.platform import SlackPlatform
from bot.platforms.slack.reactions import REACTION_EVENTS, live_update
from domain.errors import PlatformError
from domain.events import Chat, native_id
from domain.platforms import Heard, Inbox

log = structlog.get_logger()


class EventHandler:
    def __init__(self, platform: SlackPlatform, inbox: Inbox) -> None:
        self._api = platform.quick_api
        self._directory = platform.directory
        self._direct_channels = platform.direct_channels
        self._inbox = inbox
        self._members = MemberTracker(platform.quick_api, platform.directory, inbox)

    def store(self, events: Sequence[Fields]) -> None:
        """Handle a batch of events. Consecutive messages are stored in one transaction."""
        for are_messages, run in groupby(events, _is_message):
            if are_messages:
                hear_or_skip(self._inbox, [each for each in map(self._parse_message, run) if each])
            else:
                for event in run:
                    self._handle_other(event)

    def _parse_message(self, event: Fields) -> Heard | None:
        message = _edited_message(event) if event.get("subtype") == "message_changed" else event
        channel = as_name(event.get("channel"))
        is_direct = channel.startswith("D")
        if not message or (is_direct and not is_by_person(message, self._directory.workspace())):
            return None
        chat = self._direct_chat(sender_of(message), channel) if is_direct else self._chat(channel, event)
        return parse_incoming(
            message, channel, chat, self._directory, partial(self._fetch_parent, channel), self._inbox
        )

    def _handle_other(self, event: Fields) -> None:
        kind, channel = event.get("type"), as_name(event.get("channel"))
        if kind == "message":
            deleted = event.get("deleted_ts") or as_fields(event.get("message")).get("ts")
            self._inbox.deleted(f"slack:{channel}", as_name(deleted))
        elif kind in ("member_joined_channel", "member_left_channel"):
            present = kind == "member_joined_channel"
            self._members.record_presence(self._chat(channel, event), as_name(event.get("user")), present=present)
        elif kind == "user_change":
            self._handle_user_change(as_fields(event.get("user")))
        elif kind in REACTION_EVENTS and (update := live_update(event)):
            update.report_live(self._inbox, as_name(event.get("event_ts")))
        elif kind == "app_home_opened" and event.get("tab") == "home":
            publish_home(self._api, self._inbox, as_name(event.get("user")))

    def _handle_user_change(self, user: Fields) -> None:
        user_id = as_name(user.get("id"))
        self._directory.update_user(user)
        if person := self._directory.person(user_id):
            for chat in self._members.chats_of(user_id):
                self._inbox.meet(self._chat(native_id(chat), {}), [person])

    def _chat(self, channel: str, event: Fields) -> Chat:
        unnamed = Chat(f"slack:{channel}", channel, private=event.get("channel_type") != "channel")
        return self._directory.chat(channel) or unnamed

    def _direct_chat(self, user: str, channel: str) -> Chat:
        """The chat of a direct message. Its id is the person's account, which is also how posts address it."""
        self._direct_channels[user] = channel
        person = self._directory.person(user)
        return Chat(f"slack:{user}", person.name if person else user, private=True, direct=True)

    def _fetch_parent(self, channel: str, ts: str) -> Fields:
        try:
            thread = self._api.get("conversations.replies", channel=channel, ts=ts, limit=1)
        except PlatformError as error:
            log.info("thread not read", channel=channel, error=str(error))
            return {}
        return next((message for message in as_rows(thread.get("messages")) if message.get("ts") == ts), {})


def _is_message(event: Fields) -> bool:
    # A deleted message that has replies is reported as changed, into a tombstone.
    subtypes = (event.get("subtype"), as_fields(event.get("message")).get("subtype"))
    is_deletion = "message_deleted" in subtypes or "tombstone" in subtypes
    return event.get("type") in ("message", "app_mention") and not is_deletion


def _edited_message(event: Fields) -> Fields:
    """The message as it now stands, or nothing when only a web page's preview or a count of replies changed."""
    message, before = as_fields(event.get("message")), as_fields(event.get("previous_message"))
    if _content(message) == _content(before) or not (before or message.get("edited")):
        return {}
    return {**message, "edited": message.get("edited") or {"ts": event.get("event_ts") or event.get("ts")}}


def _content(message: Fields) -> tuple[object, ...]:
    files = [file.get("id") for file in as_rows(message.get("files"))]
    huddle_ended = as_fields(message.get("room")).get("has_ended")
    return message.get("text"), tables_in(message), len(shares_in(message)), files, huddle_ended
