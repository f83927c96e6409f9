"""Parses the text and attachments of a message in Telegram Desktop's export format, and builds its event."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

from bot.platforms.exports.file_tree import path_inside_export
from bot.platforms.fields import Fields, MalformedError, as_fields, as_integer, as_name, as_rows, as_text, modality_of
from bot.platforms.telegram.ids import account_id, message_link
from domain.events import Attachment, Event, Mention, Modality
from domain.people import Person

_VOICE_MEDIA = ("voice_message", "audio_file", "video_message")
_IGNORED_MEDIA = ("sticker", "animation")


@dataclass(frozen=True, slots=True)
class MessageText:
    text: str
    mentions: tuple[Mention, ...]
    links: tuple[str, ...]


def build_event(
    chat: str, number: int | None, parent: int | None, topic: int | None, text: MessageText, **fields: Any
) -> Event:
    """The event of a live or an exported message. `fields` are the rest of Event's. Raises MalformedError."""
    if number is None or fields["time"] is None:
        raise MalformedError("A Telegram message needs an id and a time.")
    topic_id = str(topic) if topic else None
    return Event(
        chat=chat,
        message=str(number),
        text=text.text,
        reply_to=str(parent) if parent else None,
        topic=topic_id,
        mentions=text.mentions,
        links=text.links,
        link=message_link(chat, str(number), topic_id),
        **fields,
    )


def text_of(row: Fields, people: Mapping[int, Person]) -> MessageText:
    """A message's plain text, with its mentions and links. Raises MalformedError."""
    pieces: list[str] = []
    mentions: list[Mention] = []
    links: list[str] = []
    after_block = False
    for entity in _entities(row.get("text", row.get("text_entities"))):
        kind, text = entity.get("type"), as_text(entity.get("text"))
        if mention := _mention(entity, people):
            mentions.append(mention)
            text = mention.text
        elif kind in ("link", "text_link"):
            links.append(as_name(entity.get("href")) or text)
        elif kind == "blockquote":
            text = "> " + text.strip("\n").replace("\n", "\n> ")
        elif kind == "pre":
            text = "```\n" + text.strip("\n") + "\n```"
        elif kind == "strikethrough":
            text = f"~{text}~"  # as on Slack: struck-out words are no longer meant
        is_block = kind in ("blockquote", "pre")
        if text:
            if (is_block or after_block) and pieces and not pieces[-1].endswith("\n") and not text.startswith("\n"):
                pieces.append("\n")
            pieces.append(text)
            after_block = is_block
    lines = ["".join(pieces).strip(), *_checklist(row), as_name(row.get("sticker_emoji"))]
    lines.append(_plain(as_fields(row.get("poll")).get("question")))
    return MessageText(
        "\n".join(filter(None, lines)), tuple(dict.fromkeys(mentions)), tuple(dict.fromkeys(filter(None, links)))
    )


def attachments_of(row: Fields, folder: PurePosixPath) -> tuple[Attachment, ...]:
    """A message's attachment, of which it has at most one. `folder` holds the result.json."""
    key = "photo" if "photo" in row else "file"
    if key not in row or row.get("media_type") in _IGNORED_MEDIA:
        return ()
    written = as_text(row[key])
    is_included = written and not written.startswith("(File ")  # otherwise it is a notice of why the file is not
    path = path_inside_export(written) if is_included else None
    name = as_name(row.get("file_name")) or (path.name if path else "")
    mime = as_name(row.get("mime_type")) or ("image/jpeg" if key == "photo" else "")
    if mime == "image/gif":
        return ()
    attachment = Attachment(
        id=key,
        modality=Modality.VOICE if row.get("media_type") in _VOICE_MEDIA else modality_of(mime),
        name=name,
        mime=mime,
        size=as_integer(row.get("photo_file_size" if key == "photo" else "file_size")),
        source=as_text(str(folder / path)) if path else None,
        recorded=row.get("media_type") in ("voice_message", "video_message"),
    )
    return (attachment,)


def _entities(text: object) -> list[Fields]:
    """A message's text as a list of entities. Telegram writes a string, or a list that mixes strings and entities."""
    parts = text if isinstance(text, list) else [] if text is None else [text]
    entities = [part if isinstance(part, dict) else {"text": part} for part in parts]
    if not all(isinstance(entity.get("text"), str) for entity in entities):
        raise MalformedError("A Telegram message's text is made of strings.")
    return list(entities)


def _mention(entity: Fields, people: Mapping[int, Person]) -> Mention | None:
    text = as_name(entity.get("text"))
    if entity.get("type") == "mention_name" and (user := as_integer(entity.get("user_id"))):
        person = people.get(user)
        return Mention("@" + (person.name if person and not person.left else text.lstrip("@")), account_id(user))
    return Mention(text, None) if entity.get("type") == "mention" and text else None


def _checklist(row: Fields) -> list[str]:
    checklist = as_fields(row.get("todo_list"))
    return [
        _plain(checklist.get("title")),
        *(f"- {_plain(task.get('text'))}" for task in as_rows(checklist.get("answers"))),
    ]


def _plain(text: object) -> str:
    return as_name("".join(as_text(entity["text"]) for entity in _entities(text)))
