"""The Platform interface for Slack: posts, edits and finds messages, downloads files and fetches history."""

import json
from datetime import datetime
from pathlib import Path
from urllib.parse import urlsplit

from bot.platforms.fields import as_fields, as_name
from bot.platforms.slack import downloads, history, uploads
from bot.platforms.slack.api import SlackApi, SlackRefusedError
from bot.platforms.slack.canvases import CANVAS_TYPE, canvas_as_markdown
from bot.platforms.slack.directory import SlackDirectory
from bot.platforms.slack.own_posts import METADATA_TYPE, OwnPosts
from bot.platforms.slack.rendering import fallback_text, render_blocks
from config.settings import Settings
from domain.cards import Card
from domain.errors import InputError, UnconfirmedError
from domain.events import Attachment, Chat, native_id
from domain.files import File
from domain.platforms import Address, Inbox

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
            return OwnPosts(self.api, self.directory, self._channel(address)).find(key, since, address.reply_to)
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


def _is_web_address(address: str) -> bool:
    try:
        return urlsplit(address).scheme in ("http", "https")
    except ValueError:
        return False
