"""Converts the Bot API's messages, chats and users into the domain's records."""

import re
from dataclasses import replace

from bot.platforms.fields import Fields, MalformedError, aliases_for, as_fields, as_integer, as_name, as_time
from bot.platforms.telegram.api import TelegramIdentity
from bot.platforms.telegram.checklists import service_part
from bot.platforms.telegram.export_content import MessageText, all_entities, build_event, text_of
from bot.platforms.telegram.ids import SERVICE_ACCOUNT, account_id
from bot.platforms.telegram.live_content import as_export_row, entities_of, has_content, live_attachments
from domain.checklists import task_name
from domain.events import Chat, Event, Mention
from domain.people import Person
from domain.platforms import Heard

_COMMAND = re.compile(r"/(\w+)(?:@([A-Za-z0-9_]+))?(?=\s|$)")
_QUOTING = ("blockquote", "pre", "code")


def chat_of(chat: object) -> Chat:
    """Convert a Bot API chat. Raises MalformedError."""
    fields = as_fields(chat)
    number, direct = as_integer(fields.get("id")), fields.get("type") == "private"
    if number is None:
        raise MalformedError("A Telegram chat needs an id.")
    name = as_name(fields.get("title")) or _full_name(fields) or "Unnamed chat"
    return Chat(f"telegram:{number}", name, private=direct or not fields.get("username"), direct=direct)


def person_of(user: object, *, left: bool = False) -> Person | None:
    """Convert a Bot API user. None for a bot, which includes the stand-ins for anonymous admins and channels."""
    fields = as_fields(user)
    number, handle = as_integer(fields.get("id")), as_name(fields.get("username"))
    if not number or number == SERVICE_ACCOUNT or fields.get("is_bot"):
        return None
    name = _full_name(fields) or handle or "Deleted Account"
    return Person((account_id(number),), name, aliases_for(name, handle), left=left)


def parse_incoming(message: Fields, me: TelegramIdentity) -> Heard | None:
    """Convert a message for the inbox. None when no person wrote it. Raises MalformedError."""
    event = _event(message)
    if event is None:
        return None
    chat, sender, parent = chat_of(message.get("chat")), _sender(message), _parent(message)
    replies_to_bot = as_integer(as_fields(parent.get("from")).get("id")) == me.id
    request = None if event.part else _request_text(message, event, me, implied=chat.direct or replies_to_bot)
    needs_parent = request is not None and parent.get("date")
    return Heard(
        chat=chat,
        event=event,
        sender=sender.id if sender else None,
        people=tuple(dict.fromkeys(filter(None, [sender, *_mentioned(message).values()]))),
        request=request,
        parent=_parent_event({"chat": message["chat"], **parent}) if needs_parent else None,
    )


def _parent_event(message: Fields) -> Event | None:
    """The message that a request replies to. It may never have been stored, so its tasks stay in its text."""
    event = _event(message)
    if event is None:
        return None
    lines = [event.text, *(f"- {task.text}" for task in event.tasks if task.text and not task.done)]
    return replace(event, text="\n".join(lines).strip(), tasks=())


def _event(message: Fields) -> Event | None:
    sender, posting_chat = _sender(message), as_fields(message.get("sender_chat"))
    if not has_content(message) or not (sender or posting_chat):
        return None
    origin = as_fields(message.get("forward_origin"))
    speaker = person_of(origin.get("sender_user")) if origin else sender
    parent = as_integer(_parent(message).get("message_id"))
    answered_task = as_integer(message.get("reply_to_checklist_task_id"))
    return build_event(
        chat_of(message.get("chat")).id,
        as_integer(message.get("message_id")) or None,
        parent,
        _topic(message),
        _text(message),
        speaker=speaker.id if speaker else None,
        time=as_time(message.get("date")),
        edited=as_time(message.get("edit_date")),
        forwarded=bool(origin),
        forwarded_by=sender.id if origin and sender else None,
        # A forward's author may be a stranger to the team, so their name travels with it.
        speaker_name=_shown_name(origin or message) if origin or not sender else None,
        attachments=live_attachments(message),
        part=service_part(as_export_row(message)),
        reply_to_task=task_name(str(parent), answered_task) if parent and answered_task else None,
    )


def _text(message: Fields) -> MessageText:
    """A message's text as in an export, plus the mentions and links that an export loses inside bold or italics."""
    parsed = text_of(as_export_row(message), _mentioned(message))
    mentions, links = list(parsed.mentions), list(parsed.links)
    for _, _, entity in entities_of(message):
        inner = text_of({"text": [entity]}, {})
        links += inner.links
        for mention in inner.mentions:
            text = as_name(entity["text"])
            if not mention.account or all(known.account != mention.account for known in mentions):
                mentions.append(Mention(text, mention.account))
    return replace(parsed, mentions=tuple(dict.fromkeys(mentions)), links=tuple(dict.fromkeys(links)))


def _request_text(message: Fields, event: Event, me: TelegramIdentity, *, implied: bool) -> str | None:
    """What a message asks of the bot, or None. Forwarded and quoted text does not address the bot."""
    if event.forwarded:
        return None
    if command := _COMMAND.match(event.text):
        is_for_this_bot = (command[2] or me.username).lower() == me.username.lower()
        return (command[1] + event.text[command.end() :]) if is_for_this_bot else None
    own_text = " ".join(
        as_name(piece["text"]) for piece in all_entities(as_export_row(message)) if piece.get("type") not in _QUOTING
    )
    names = [f"@{me.username}", *(mention.text for mention in event.mentions if mention.account == account_id(me.id))]
    addressing = re.compile(rf"(?<![A-Za-z0-9_])(?:{'|'.join(map(re.escape, names))})(?![A-Za-z0-9_])[,:，：]? *", re.I)
    if implied or len(names) > 1 or addressing.search(own_text):
        return addressing.sub("", event.text).strip()
    return None


def _sender(message: Fields) -> Person | None:
    return None if "sender_chat" in message else person_of(message.get("from"))


def _mentioned(message: Fields) -> dict[int, Person]:
    pieces = [*all_entities(as_export_row(message)), *(entity for _, _, entity in entities_of(message))]
    return {
        as_integer(piece.get("user_id")) or 0: person for piece in pieces if (person := person_of(piece.get("user")))
    }


def _topic(message: Fields) -> int | None:
    """The message's forum topic. An ordinary reply thread has a thread id too, but is no topic."""
    return as_integer(message.get("message_thread_id")) if message.get("is_topic_message") else None


def _parent(message: Fields) -> Fields:
    """The message replied to, if any. A topic's messages all seem to reply to its creation, which does not count."""
    parent = as_fields(message.get("reply_to_message"))
    return {} if "forum_topic_created" in parent or parent.get("message_id") == _topic(message) else parent


def _shown_name(source: Fields) -> str | None:
    chat = as_fields(source.get("sender_chat") or source.get("chat"))
    hidden = as_name(source.get("sender_user_name")) or as_name(source.get("author_signature"))
    return _full_name(as_fields(source.get("sender_user"))) or hidden or as_name(chat.get("title")) or None


def _full_name(fields: Fields) -> str:
    return f"{as_name(fields.get('first_name'))} {as_name(fields.get('last_name'))}".strip()
