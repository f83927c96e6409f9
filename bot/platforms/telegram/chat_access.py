"""Looks up the bot's access to a chat: whether it is a member, can read, and can write."""

from dataclasses import dataclass

from bot.platforms.fields import Fields, as_fields
from bot.platforms.telegram.api import BotApi, TelegramIdentity
from bot.platforms.telegram.errors import RefusalReason, TelegramRefusedError
from bot.platforms.telegram.messages import chat_of
from domain.errors import PlatformError
from domain.events import Chat, native_id

_NOT_THERE = (RefusalReason.ABSENT, RefusalReason.NOT_STARTED)


@dataclass(frozen=True, slots=True)
class ChatAccess:
    chat: Chat | None = None
    present: bool = True
    can_read: bool = True
    can_write: bool = True
    gets_reactions: bool = True


def fetch_chat_access(api: BotApi, me: TelegramIdentity, chat: str) -> ChatAccess:
    """Ask Telegram about the bot's access. What a server cannot look up is assumed allowed. Raises PlatformError."""
    try:
        details = _look_up(api, "getChat", chat_id=native_id(chat))
        known = chat_of(details) if "id" in details else None
        if not native_id(chat).startswith(("-", "@")):  # a direct chat has no members and no privacy mode
            return ChatAccess(known)
        member = _look_up(api, "getChatMember", chat_id=native_id(chat), user_id=me.id)
    except TelegramRefusedError as refusal:
        if refusal.reason not in _NOT_THERE:
            raise
        return ChatAccess(present=False)
    status = member.get("status")
    admin = status in ("administrator", "creator")
    rights = member if status == "restricted" else as_fields(details.get("permissions"))
    return ChatAccess(
        known,
        present=not has_left(member),
        can_read=admin or not me.in_privacy_mode,
        can_write=admin or rights.get("can_send_messages") is not False,
        gets_reactions=admin or not member,
    )


def has_left(member: Fields) -> bool:
    return member.get("status") in ("left", "kicked") or member.get("is_member") is False


def may_be_member(api: BotApi, chat: str, account: str) -> bool:
    """Whether a person is in a chat. True also when Telegram cannot be asked, since leavers lose their todos."""
    try:
        member = as_fields(api.call("getChatMember", chat_id=native_id(chat), user_id=int(native_id(account))))
    except TelegramRefusedError:  # a stranger to the chat, or a chat that the bot is not in
        return False
    except PlatformError:
        return True
    return not has_left(member)


def _look_up(api: BotApi, method: str, **parameters: object) -> Fields:
    try:
        return as_fields(api.call(method, **parameters))
    except TelegramRefusedError as refusal:
        if refusal.reason in (RefusalReason.NO_METHOD, RefusalReason.OTHER):
            return {}
        raise
