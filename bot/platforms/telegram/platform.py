"""The Platform interface for Telegram: posts and edits messages, downloads files and checks access to chats."""

import threading
from datetime import datetime
from pathlib import Path

from telegram import LinkPreviewOptions, ReplyParameters

from bot.platforms.fields import as_fields, as_integer
from bot.platforms.telegram import downloads
from bot.platforms.telegram.api import BotApi
from bot.platforms.telegram.chat_access import fetch_chat_access
from bot.platforms.telegram.errors import RefusalReason, TelegramRefusedError
from bot.platforms.telegram.rendering import RenderedMessage, render
from config.settings import Settings
from domain.cards import Card
from domain.errors import ChatMovedError, InputError, UnconfirmedError
from domain.events import Attachment, Chat, native_id
from domain.extraction import Caveat
from domain.platforms import Address, Inbox

_BACKLOG_SECONDS = 120


class TelegramPlatform:
    def __init__(self, settings: Settings) -> None:
        token = settings.telegram_bot_token.get_secret_value().strip() if settings.telegram_bot_token else ""
        if not token:
            raise InputError("TELEGRAM_BOT_TOKEN is not set. Put the token from @BotFather in the environment or .env.")
        self.api = BotApi(settings.weekloop_telegram_api_url, token)
        self.backlog_read = threading.Event()  # cleared by a receiver, until it has stored what waited for it
        self.backlog_read.set()

    def close(self) -> None:
        self.api.close()

    def post(self, address: Address, card: Card, key: str) -> str:
        rendered = render(card)
        try:
            return self._send(address, rendered)
        except TelegramRefusedError as refusal:
            if refusal.reason is not RefusalReason.THREAD_GONE:
                raise
        return self._send(Address(address.chat), rendered)  # the refusal proves that nothing was posted

    def edit(self, address: Address, message: str, card: Card) -> None:
        rendered = render(card)
        try:
            self._write("editMessageText", address, rendered, message_id=int(message), reply_markup=rendered.keyboard)
        except TelegramRefusedError as refusal:
            if refusal.reason is not RefusalReason.UNCHANGED:
                raise

    def find(self, address: Address, key: str, since: datetime) -> str | None:
        raise UnconfirmedError("Telegram does not let a bot look for its own message. Someone has to look in the chat.")

    def download(self, attachment: Attachment, target: Path, max_bytes: int) -> None:
        downloads.download(self.api, attachment, target, max_bytes)

    def describe(self, chat: str) -> Chat | None:
        return fetch_chat_access(self.api, self.api.identity(), chat).chat

    def pull(self, inbox: Inbox, chat: str) -> None:
        """Check access to the chat, since a bot cannot read history."""
        # A digest that is due at start-up must not overtake the waiting updates.
        self.backlog_read.wait(_BACKLOG_SECONDS)
        self.report_access(inbox, chat)

    def report_access(self, inbox: Inbox, chat: str) -> None:
        """Find out whether the bot can read the chat, and report or clear the problem in the inbox."""
        try:
            me = self.api.identity()
            access = fetch_chat_access(self.api, me, chat)
        except ChatMovedError as move:
            inbox.moved(chat, move.new_chat)
            inbox.trouble(chat, None)
            self.report_access(inbox, move.new_chat)
            return
        except TelegramRefusedError as refusal:
            if refusal.reason not in (RefusalReason.TOKEN, RefusalReason.NO_METHOD):
                raise
            inbox.trouble(chat, Caveat("telegram_token", chat=chat))
            return
        if access.chat:
            inbox.meet(access.chat, ())
        code = "telegram_absent" if not access.present else None if access.can_read else "telegram_privacy"
        inbox.trouble(chat, Caveat(code, f"@{me.username}", chat) if code else None)

    def _send(self, address: Address, rendered: RenderedMessage) -> str:
        parent = max(as_integer(address.reply_to) or 0, 0)  # exports give negative ids to what a migration left behind
        sent = self._write(
            "sendMessage",
            address,
            rendered,
            message_thread_id=as_integer(address.topic),
            reply_parameters=ReplyParameters(parent, allow_sending_without_reply=True) if parent else None,
            reply_markup=rendered.markup,
        )
        if message := as_integer(as_fields(sent).get("message_id")):
            return str(message)
        raise UnconfirmedError("Telegram's answer did not name the message.")

    def _write(self, method: str, address: Address, rendered: RenderedMessage, **more: object) -> object:
        return self.api.call(
            method,
            chat_id=native_id(address.chat),
            text=rendered.text,
            entities=rendered.entities or None,
            link_preview_options=LinkPreviewOptions(is_disabled=True),
            **more,
        )
