"""The Platform interface for Slack: posts, edits and finds messages, downloads files and fetches history."""

import json
from datetime import datetime, timedelta
from pathlib import Path
from urllib.parse import urlsplit

from bot.platforms.fields import Fields, as_fields, as_name, as_rows
from bot.platforms.slack import downloads, history, uploads
from bot.platforms.slack.api import SlackApi, SlackRefusedError
from bot.platforms.slack.canvases import CANVAS_TYPE, canvas_as_markdown
from bot.platforms.slack.directory import SlackDirectory
from bot.platforms.slack.rendering import fallback_text, render_blocks
from config.settings import Settings
from domain.cards import Card
from domain.errors import InputError, UnconfirmedError
from domain.events import Attachment, Chat, native_id
from domain.files import File
from domain.platforms import Address, Inbox

METADATA_TYPE = "weekloop_delivery"
CLOCK_SKEW = timedelta(minutes=10)
LOOK_UP_SECONDS = 5  # messages wait for their sender's name


class SlackPlatform:
    def __init__(self, settings: Settings) -> None:
        if settings.slack_bot_token is None:
            raise InputError("SLACK_BOT_TOKEN is not set. Put the app's xoxb- token in the environment or in .env.")
        self.settings = settings
        if not _is_web_address(settings.weekloop_slack_api_url):
            raise InputError("WEEKLOOP_SLACK_API_URL is not a web address. Write it like https://slack.com/api/.")
        self._url, self._token = settings.weekloop_slack_api_url, settings.slack_bot_token.get_secret_value().strip()
        self.api = SlackApi(self._url, self._token)
        self.quick_api = SlackApi(self._url, self._token, LOOK_UP_SECONDS)
        self.directory = SlackDirectory(self.quick_api)
        self.direct_channels: dict[str, str] = {}  # by user: learned from their messages, or else looked up

    def socket_api(self) -> SlackApi:
        if self.settings.slack_app_token is None:
            raise InputError("SLACK_APP_TOKEN is not set. Put the app's xapp- token in the environment or in .env.")
        return SlackApi(self._url, self.settings.slack_app_token.get_secret_value().strip(), LOOK_UP_SECONDS)

    def post(self, address: Address, card: Card, key: str) -> str:
        reply = self.api.send(
            "chat.postMessage",
            channel=self._channel(address),
            thread_ts=address.reply_to,
            text=fallback_text(card),
            blocks=render_blocks(card),
            metadata={"event_type": METADATA_TYPE, "event_payload": {"key": key}},
            parse="none",
            mrkdwn=False,
            unfurl_links=False,
            unfurl_media=False,
        )
        return as_name(reply.get("ts"))

    def upload(self, address: Address, caption: Card, key: str, file: File) -> str:
        # A file's message takes no metadata, so its key travels as the id of its first block.
        first, *others = render_blocks(caption)
        blocks = json.dumps([first | {"block_id": key}, *others])
        channel = self._channel(address)
        return uploads.upload(self.api, file, channel_id=channel, thread_ts=address.reply_to, blocks=blocks)

    def edit(self, address: Address, message: str, card: Card) -> None:
        # An edit notifies nobody, so its fallback can afford the strictest reading of Slack's limit.
        text, channel = fallback_text(card, "utf-8"), self._channel(address)
        self.api.send("chat.update", channel=channel, ts=message, text=text, blocks=render_blocks(card), parse="none")

    def find(self, address: Address, key: str, since: datetime) -> str | None:
        try:
            channel = self._channel(address)
            if address.reply_to is None:
                return self._search("conversations.history", key, since, channel=channel)
            return self._search_thread(channel, address.reply_to, key, since)
        except SlackRefusedError as error:
            raise UnconfirmedError(f"The bot cannot look for its post. {error}") from None

    def download(self, attachment: Attachment, target: Path, max_bytes: int) -> None:
        downloads.download(attachment, target, max_bytes, self._url, self._token)
        if attachment.mime == CANVAS_TYPE:
            page = target.read_text(encoding="utf-8-sig", errors="replace")
            target.write_text(canvas_as_markdown(page, self.directory.workspace()), encoding="utf-8")

    def describe(self, chat: str) -> Chat | None:
        return self.directory.chat(native_id(chat))

    def pull(self, inbox: Inbox, chat: str) -> None:
        history.pull(self.api, self.directory, inbox, chat)

    def _channel(self, address: Address) -> str:
        name = native_id(address.chat)
        if not name.startswith(("U", "W")):
            return name
        if name not in self.direct_channels:
            opened = self.api.get("conversations.open", users=name)
            self.direct_channels[name] = as_name(as_fields(opened.get("channel")).get("id"))
        return self.direct_channels[name]

    def _search_thread(self, channel: str, parent: str, key: str, since: datetime) -> str | None:
        try:
            return self._search("conversations.replies", key, since, channel=channel, ts=parent)
        except SlackRefusedError as error:
            if error.code != "thread_not_found":
                raise
        # A reply to a deleted message lands in the channel itself.
        return self._search("conversations.history", key, since, channel=channel)

    def _search(self, method: str, key: str, since: datetime, **where: str) -> str | None:
        """Slack dates a post by its own clock. If the reply shows ours to be ahead, the post lies further back."""
        found = self._search_since(method, key, since, **where)
        if found is None and self.api.clock_lead > CLOCK_SKEW:
            return self._search_since(method, key, since - self.api.clock_lead, **where)
        return found

    def _search_since(self, method: str, key: str, since: datetime, **where: str) -> str | None:
        oldest = f"{(since - CLOCK_SKEW).timestamp():.6f}"
        keys = set()
        for page in self.api.pages(method, wait_if_throttled=False, oldest=oldest, include_all_metadata=True, **where):
            for post in filter(self._is_own_post, as_rows(page.get("messages"))):
                keys.add(_key_of(post))
                if key in keys:
                    return as_name(post.get("ts"))
        if None in keys:
            raise UnconfirmedError("Slack shows a post of the bot without its metadata, and it may be this one.")
        return None

    def _is_own_post(self, message: Fields) -> bool:
        """Whether this bot posted the message. Another Weekloop in the same channel uses the same keys."""
        if message.get("subtype") not in (None, "bot_message", "thread_broadcast", "file_share"):  # such as its joining
            return False
        identity = self.directory.identity()
        return message.get("user") == identity.user or message.get("bot_id") == identity.bot


def _is_web_address(address: str) -> bool:
    try:
        return urlsplit(address).scheme in ("http", "https")
    except ValueError:
        return False


def _key_of(post: Fields) -> str | None:
    if post.get("files"):
        return next((as_name(block.get("block_id")) for block in as_rows(post.get("blocks"))), "")
    metadata = as_fields(post.get("metadata"))
    is_marked = metadata.get("event_type") == METADATA_TYPE
    return as_name(as_fields(metadata.get("event_payload")).get("key")) if is_marked else None
