"""Builds Telegram's ids in the Bot API's form, so that a message has the same id whether imported or received live."""

from domain.events import native_id

SERVICE_ACCOUNT = 777000  # Telegram itself
_CHANNEL_BASE = -1_000_000_000_000  # the "-100 prefix" is this subtraction, which shows on ids under ten digits


def account_id(user: int) -> str:
    return f"telegram:{user}"


def chat_id(export_type: str, number: int) -> str:
    """The Bot API's name for a chat, from its type and bare id in a Desktop export."""
    if number > 0 and export_type.endswith(("supergroup", "channel")):
        number = _CHANNEL_BASE - number
    elif number > 0 and export_type.endswith("group"):
        number = -number
    return f"telegram:{number}"


def message_link(chat: str, message: str, topic: str | None = None) -> str | None:
    """A link that opens for the chat's members. Only supergroups and channels have them.

    Messages from before a group became a supergroup have negative ids in an export, and no link.
    """
    number = native_id(chat)
    if not number.removeprefix("-").isdecimal() or int(number) >= _CHANNEL_BASE or message.startswith("-"):
        return None
    return "/".join(filter(None, ["https://t.me/c", str(_CHANNEL_BASE - int(number)), topic, message]))
