"""Telegram's part of `weekloop init` and `weekloop doctor`. Nothing here posts a message or confirms an update."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from bot.platforms.fields import MalformedError, as_fields, as_rows
from bot.platforms.telegram.api import TelegramIdentity
from bot.platforms.telegram.chat_access import fetch_chat_access, has_left
from bot.platforms.telegram.errors import FIXES, RefusalReason, TelegramRefusedError
from bot.platforms.telegram.messages import chat_of, person_of
from bot.platforms.telegram.platform import TelegramPlatform
from bot.platforms.telegram.updates import UPDATE_KINDS, message_in
from domain.errors import ChatMovedError, PlatformError, UnreachableError
from domain.events import Chat, platform_of
from domain.people import Person
from domain.platforms import Check
from domain.teams import Team

_PRIVACY_FIX = (
    "Privacy mode hides the chat's messages. Make the bot an admin, "
    "or send /setprivacy to @BotFather, choose Disable, then remove the bot from the chat and add it again."
)
_REACTIONS_FIX = "Telegram shows reactions only to admins, so a 👍 is not seen. Make the bot an admin of the chat."


def checks(platform: TelegramPlatform, teams: Sequence[Team]) -> Iterator[Check]:
    try:
        me = platform.api.identity()
    except PlatformError as error:
        yield Check("Telegram token", _fix_for(error))
        return
    yield Check(f"Telegram token (@{me.username})")
    yield Check("Telegram webhook", _webhook_fix(platform))
    watched = [chat for team in teams for chat in team.watch]
    posted_to = [chat for team in teams for chat in (team.review, *(person.group for person in team.people)) if chat]
    for chat in dict.fromkeys([*watched, *posted_to]):
        if platform_of(chat) == "telegram":
            yield from _chat_checks(platform, me, chat, watched=chat in watched)


def list_chats_and_people(platform: TelegramPlatform) -> tuple[list[Chat], list[Person]]:
    """The groups and people in the oldest hundred waiting updates, as a bot cannot list its chats."""
    chats: dict[str, Chat] = {}
    people: dict[str, Person] = {}
    for update in as_rows(platform.api.call("getUpdates", timeout=0, allowed_updates=UPDATE_KINDS)):
        change = message_in(update) or as_fields(update.get("my_chat_member"))
        for person in filter(None, map(person_of, [change.get("from"), *as_rows(change.get("new_chat_members"))])):
            people[person.id] = person
        with suppress(MalformedError):
            chat = chat_of(change.get("chat"))
            removed = has_left(as_fields(change.get("new_chat_member")))
            if removed or "migrate_to_chat_id" in change:
                chats.pop(chat.id, None)
            elif not chat.direct and "left_chat_member" not in change:
                chats[chat.id] = chat
    return list(chats.values()), list(people.values())


def _webhook_fix(platform: TelegramPlatform) -> str | None:
    try:
        return FIXES[RefusalReason.WEBHOOK] if as_fields(platform.api.call("getWebhookInfo")).get("url") else None
    except TelegramRefusedError:  # a server without the method has no webhooks
        return None
    except PlatformError as error:
        return _fix_for(error)


def _chat_checks(platform: TelegramPlatform, me: TelegramIdentity, chat: str, *, watched: bool) -> list[Check]:
    try:
        access = fetch_chat_access(platform.api, me, chat)
    except ChatMovedError as move:
        return [Check(f"Chat {chat}", f"It has become a supergroup. Write {move.new_chat} in the config.")]
    except PlatformError as error:
        return [Check(f"Chat {chat}", _fix_for(error))]
    subject = f"Chat {access.chat.name} ({chat})" if access.chat else f"Chat {chat}"
    if not access.present:
        return [Check(subject, f"Add @{me.username} to the chat, or correct the chat's id in the config.")]
    if watched and not access.can_read:
        return [Check(subject, _PRIVACY_FIX)]
    found = [Check(subject, None if access.can_write else FIXES[RefusalReason.MUTED])]
    if watched and not access.gets_reactions:
        found.append(Check(f"{subject}: reactions", _REACTIONS_FIX, essential=False))
    return found


def _fix_for(error: PlatformError) -> str:
    if isinstance(error, UnreachableError):
        return f"{error} Check the network, and WEEKLOOP_TELEGRAM_API_URL if it is set."
    return str(error)
