"""The Platform interface for Telegram: posts and edits messages, downloads files and checks access to chats."""

from contextlib import suppress
from datetime import datetime
from pathlib import Path

from telegram import InputFile, LinkPreviewOptions, ReplyParameters

from bot.platforms.fields import as_fields, as_integer
from bot.platforms.telegram import downloads
from bot.platforms.telegram.api import BotApi
from bot.platforms.telegram.backlog import Backlog
from bot.platforms.telegram.chat_access import fetch_chat_access
from bot.platforms.telegram.errors import RefusalReason, TelegramRefusedError
from bot.platforms.telegram.rendering import RenderedMessage, render
from config.settings import Settings
from domain.cards import Card
from domain.errors import ChatMovedError, InputError, UnconfirmedError
from domain.events import Attachment, Chat, native_id
from domain.extraction import Caveat
from domain.files import File
from domain.platforms import Address, Inbox


class TelegramPlatform:
    def __init__(self, settings: Settings) -> None:
        token = settings.telegram_bot_token.get_secret_value().strip() if settings.telegram_bot_token else ""
        if not token:
            raise InputError("TELEGRAM_BOT_TOKEN is not set. Put the token from @BotFather in the environment or .env.")
        self.api = BotApi(settings.weekloop_telegram_api_url, token)
        self.backlog = Backlog(self.api)

    def close(self) -> None:
        self.api.close()

    def post(self, address: Address, card: Card, key: str) -> str:
        rendered = render(card)
        return self._send("sendMessage", address, reply_markup=rendered.markup, **_text_of(rendered))

    def upload(self, address: Address, caption: Card, key: str, file: File) -> str:
        rendered, document = render(caption), InputFile(file.content, file.name)
        words = {"caption": rendered.text, "caption_entities": rendered.entities or None}
        return self._send("sendDocument", address, document=document, **words)

    def edit(self, address: Address, message: str, card: Card) -> None:
        rendered = render(card)
        where = {"chat_id": native_id(address.chat), "message_id": int(message)}
        try:
            self.api.call("editMessageText", **where, reply_markup=rendered.keyboard, **_text_of(rendered))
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
        """A bot cannot read history, so this waits for the updates that Telegram has kept, and checks access."""
        with suppress(TelegramRefusedError):  # the check of access reports the cause
            self.backlog.wait()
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

    def _send(self, method: str, address: Address, **content: object) -> str:
        try:
            return self._send_once(method, address, content)
        except TelegramRefusedError as refusal:
            if refusal.reason is not RefusalReason.THREAD_GONE:
                raise
        return self._send_once(method, Address(address.chat), content)  # the refusal proves that nothing was posted

    def _send_once(self, method: str, address: Address, content: dict[str, object]) -> str:
        parent = max(as_integer(address.reply_to) or 0, 0)  # exports give negative ids to what a migration left behind
        sent = self.api.call(
            method,
            chat_id=native_id(address.chat),
            message_thread_id=as_integer(address.topic),
            reply_parameters=ReplyParameters(parent, allow_sending_without_reply=True) if parent else None,
            **content,
        )
        if message := as_integer(as_fields(sent).get("message_id")):
            return str(message)
        raise UnconfirmedError("Telegram's answer did not name the message.")


def _text_of(rendered: RenderedMessage) -> dict[str, object]:
    no_preview = LinkPreviewOptions(is_disabled=True)
    return {"text": rendered.text, "entities": rendered.entities or None, "link_preview_options": no_preview}
