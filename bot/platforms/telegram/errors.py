"""Converts Telegram's errors into PlatformErrors, which say whether the call took effect and how to fix the cause."""

from datetime import timedelta
from enum import Enum, auto

import httpx
from telegram.error import BadRequest, ChatMigrated, Conflict, Forbidden, InvalidToken, RetryAfter, TelegramError

from domain.errors import (
    ChatMovedError,
    PlatformError,
    RefusedError,
    ThrottledError,
    UnconfirmedError,
    UnreachableError,
)

_NEVER_SENT = (
    httpx.ConnectError,
    httpx.ConnectTimeout,
    httpx.PoolTimeout,
    httpx.ProxyError,
    httpx.UnsupportedProtocol,
    httpx.InvalidURL,
)
_DEFAULT_PAUSE_SECONDS = 5


class RefusalReason(Enum):
    TOKEN = auto()
    NO_METHOD = auto()
    WEBHOOK = auto()
    OTHER_POLLER = auto()
    ABSENT = auto()
    MUTED = auto()
    NOT_STARTED = auto()
    THREAD_GONE = auto()
    UNCHANGED = auto()
    OTHER = auto()


FIXES = {
    RefusalReason.TOKEN: "Ask @BotFather for the bot's token (/token), set TELEGRAM_BOT_TOKEN to it and restart.",
    RefusalReason.NO_METHOD: "Check TELEGRAM_BOT_TOKEN, and WEEKLOOP_TELEGRAM_API_URL if it is set.",
    RefusalReason.WEBHOOK: "A webhook takes the bot's updates. Call deleteWebhook, or give Weekloop a bot of its own.",
    RefusalReason.OTHER_POLLER: "Another process reads this bot's updates. Stop it, or give Weekloop a bot of its own.",
    RefusalReason.ABSENT: "Add the bot to the chat, or correct the chat's id in the config.",
    RefusalReason.MUTED: "Allow the bot to send messages in the chat's permissions, or make it an admin.",
    RefusalReason.NOT_STARTED: "The person has to open a chat with the bot and press Start.",
}

# Telegram tells its refusals apart only in words. The first match counts.
_PHRASES = {
    RefusalReason.UNCHANGED: ("not modified",),
    RefusalReason.THREAD_GONE: (
        "thread not found",
        "topic_closed",
        "topic_deleted",
        "replied not found",
        "reply message not",
    ),
    RefusalReason.NOT_STARTED: ("blocked by the user", "initiate conversation"),
    RefusalReason.MUTED: ("not enough rights", "no rights", "chat_write_forbidden", "need administrator rights"),
    RefusalReason.ABSENT: ("chat not found", "kicked", "not a member", "chat was deleted", "chat was deactivated"),
}


class TelegramRefusedError(RefusedError):
    def __init__(self, reason: RefusalReason, description: str) -> None:
        super().__init__(f"Telegram refused ({description}). {FIXES.get(reason, '')}".strip())
        self.reason, self.description = reason, description


def to_platform_error(error: TelegramError, token: str, *, repeatable: bool) -> PlatformError:
    """Convert an SDK error. A `repeatable` call is never reported as unconfirmed: it can simply be made again."""
    description = error.message.replace(token, "<token>")[:200].rstrip(": ")
    if isinstance(error, ChatMigrated):
        return ChatMovedError(f"telegram:{error.new_chat_id}")
    if isinstance(error, RetryAfter):
        pause = error.retry_after
        return ThrottledError(pause.total_seconds() if isinstance(pause, timedelta) else pause)
    if isinstance(error, BadRequest | Forbidden | InvalidToken | Conflict):
        return TelegramRefusedError(_reason(error), description)
    if description.lower().startswith("too many requests"):
        return ThrottledError(_DEFAULT_PAUSE_SECONDS)
    if repeatable or isinstance(error.__cause__, _NEVER_SENT):
        return UnreachableError(f"Telegram cannot be reached ({description}).")
    return UnconfirmedError(f"Telegram did not say whether it took the message ({description}).")


def _reason(error: TelegramError) -> RefusalReason:
    description = error.message.lower()
    if isinstance(error, InvalidToken):  # which stands for both 401 and 404
        return RefusalReason.TOKEN if "unauthorized" in description else RefusalReason.NO_METHOD
    if isinstance(error, Conflict):
        return RefusalReason.WEBHOOK if "webhook" in description else RefusalReason.OTHER_POLLER
    matches = (reason for reason, phrases in _PHRASES.items() if any(phrase in description for phrase in phrases))
    return next(matches, RefusalReason.ABSENT if isinstance(error, Forbidden) else RefusalReason.OTHER)
