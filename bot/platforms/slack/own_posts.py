"""Looks in a Slack channel for a post of the bot's whose arrival was never confirmed."""

from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta

from bot.platforms.fields import Fields, as_fields, as_name, as_rows, as_time
from bot.platforms.slack.api import SlackApi, SlackRefusedError
from bot.platforms.slack.directory import SlackDirectory
from domain.errors import UnconfirmedError

METADATA_TYPE = "weekloop_delivery"
CLOCK_SKEW = timedelta(minutes=10)
MOST_OLDER = 1000  # messages from before the attempt that are searched


class OwnPosts:
    def __init__(self, api: SlackApi, directory: SlackDirectory, channel: str) -> None:
        self._api, self._directory, self._channel = api, directory, channel

    def find(self, key: str, since: datetime, thread: str | None) -> str | None:
        """The id of the post with this key, or None if it is surely not there. Raises UnconfirmedError otherwise."""
        if thread:
            try:
                return _with_key(key, filter(self._is_own, self._messages("conversations.replies", ts=thread)))
            except SlackRefusedError as error:
                if error.code != "thread_not_found":  # a reply to a deleted message lands in the channel itself
                    raise
        return _with_key(key, self._latest(since))

    def _latest(self, since: datetime) -> Iterator[Fields]:
        """The bot's posts since then, newest first, and the one before them.

        `since` may have been recorded by a clock that was ahead. But a chat is sent one message at a time, so a post
        that arrived is the bot's last, however far back it lies.
        """
        older = 0
        for message in self._messages("conversations.history"):
            posted, oldest = as_time(message.get("ts")), since - max(self._api.clock_lead, timedelta()) - CLOCK_SKEW
            older += posted is not None and posted < oldest
            if self._is_own(message):
                yield message
                if older:
                    return
            if older > MOST_OLDER:
                raise UnconfirmedError("The bot's last post lies too far back to be found.")

    def _messages(self, method: str, **where: str) -> Iterator[Fields]:
        pages = self._api.pages(
            method, wait_if_throttled=False, channel=self._channel, include_all_metadata=True, **where
        )
        return (message for page in pages for message in as_rows(page.get("messages")))

    def _is_own(self, message: Fields) -> bool:
        """Whether this bot posted the message. Another Weekloop in the same channel uses the same keys."""
        if message.get("subtype") not in (None, "bot_message", "thread_broadcast", "file_share"):  # such as its joining
            return False
        identity = self._directory.identity()
        return message.get("user") == identity.user or message.get("bot_id") == identity.bot


def _with_key(key: str, posts: Iterable[Fields]) -> str | None:
    keys = set()
    for post in posts:
        keys.add(_key_of(post))
        if key in keys:
            return as_name(post.get("ts"))
    if None in keys:
        raise UnconfirmedError("Slack shows a post of the bot without its metadata, and it may be this one.")
    return None


def _key_of(post: Fields) -> str | None:
    if post.get("files"):
        return next((as_name(block.get("block_id")) for block in as_rows(post.get("blocks"))), "")
    metadata = as_fields(post.get("metadata"))
    is_marked = metadata.get("event_type") == METADATA_TYPE
    return as_name(as_fields(metadata.get("event_payload")).get("key")) if is_marked else None
