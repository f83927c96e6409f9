"""Converts a Slack message, received live or fetched from history, into the record that the inbox takes."""

import re
from collections.abc import Callable
from dataclasses import replace

import structlog

from bot.platforms.fields import Fields, MalformedError
from bot.platforms.slack.directory import SlackDirectory
from bot.platforms.slack.markup import plain_text
from bot.platforms.slack.messages import events_of, is_by_person, markup_of, sender_of
from domain.events import Chat, Event, native_id
from domain.platforms import Heard, Inbox

log = structlog.get_logger()


def parse_incoming(
    message: Fields,
    channel: str,
    chat: Chat,
    directory: SlackDirectory,
    parent_of: Callable[[str], Fields],
    inbox: Inbox | None = None,
) -> Heard | None:
    """Convert a message; None for a notice or a bot's. `parent_of` fetches a thread's first message, for requests.

    None also for a malformed message, which is reported to `inbox`.
    """
    events = _events(message, channel, chat, directory, inbox)
    if not events:
        return None
    event, *shared = events
    is_own = is_by_person(message, directory.workspace())  # a form or a mail can name anybody as its sender
    request = _request_text(message, directory) if is_own else None
    if request is None and chat.direct and is_own:
        request = event.text
    is_threaded_request = request is not None and event.reply_to is not None
    parent = _events(parent_of(event.reply_to or ""), channel, chat, directory) if is_threaded_request else []
    involved = [*events, *parent[:1]]
    accounts = [each.speaker for each in involved] + [m.account for each in involved for m in each.mentions]
    return Heard(
        chat=chat,
        event=event,
        sender=event.speaker if is_own else None,
        people=directory.people(native_id(account) for account in accounts if account),
        request=request,
        parent=parent[0] if parent else None,
        shared=tuple(shared),
    )


def _events(
    message: Fields, channel: str, chat: Chat, directory: SlackDirectory, inbox: Inbox | None = None
) -> list[Event]:
    if not message or sender_of(message) == directory.identity().user:
        return []
    try:
        events = events_of(message, channel, directory.workspace())
    except MalformedError:
        log.warning("skipped a malformed message", chat=chat.id, message=str(message.get("ts")))
        if inbox:
            inbox.skipped(chat.id, str(message.get("ts")))
        return []
    bot = f"slack:{directory.identity().user}"  # never a todo's owner
    return [replace(e, chat=chat.id, mentions=tuple(m for m in e.mentions if m.account != bot)) for e in events]


def _request_text(message: Fields, directory: SlackDirectory) -> str | None:
    mention = rf"<@{re.escape(directory.identity().user)}(?:\|[^<>]*)?>[ \xa0]*[:,：，]?[ \xa0]*"
    text, mention_count = re.subn(mention, "", markup_of(message))
    return plain_text(text, directory.workspace()) if mention_count else None
