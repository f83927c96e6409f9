"""Parses the text and attachments of a message in Telegram Desktop's export format, and builds its event.

Live messages are read here too, once live_content.py has converted them.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import Any

from bot.platforms.exports.file_tree import path_inside_export
from bot.platforms.fields import Fields, MalformedError, as_fields, as_integer, as_name, as_text, modality_of
from bot.platforms.telegram.checklists import task_rows, tasks_of
from bot.platforms.telegram.ids import account_id, message_link
from bot.platforms.telegram.rich_messages import media_blocks, rich_content
from domain.checklists import ReportedTask
from domain.events import Attachment, Event, Mention, Modality
from domain.people import Person

_VOICE_MEDIA = ("voice_message", "audio_file", "video_message")
_IGNORED_MEDIA = ("sticker", "animation")


@dataclass(frozen=True, slots=True)
class MessageText:
    text: str
    mentions: tuple[Mention, ...]
    links: tuple[str, ...]
    tasks: tuple[ReportedTask, ...] = ()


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
        tasks=text.tasks,
        link=message_link(chat, str(number), topic_id),
        **fields,
    )


def text_of(row: Fields, people: Mapping[int, Person]) -> MessageText:
    """A message's plain text, with its mentions and links. Tasks are kept apart from it. Raises MalformedError."""

    def plain(text: object) -> str:
        return as_name(_joined(_entities(text), people).text)

    body, checkboxes = rich_content(row.get("rich_message"))
    title = plain(as_fields(row.get("todo_list")).get("title"))
    lines = [_joined(body or _entities(row.get("text", row.get("text_entities"))), people).text, title]
    lines += [as_name(row.get("sticker_emoji")), plain(as_fields(row.get("poll")).get("question"))]
    whole = _joined(all_entities(row), people)
    return MessageText("\n".join(filter(None, lines)), whole.mentions, whole.links, tasks_of(row, checkboxes, plain))


def all_entities(row: Fields) -> list[Fields]:
    """The entities of everything that a message says, its tasks included. Raises MalformedError."""
    body, checkboxes = rich_content(row.get("rich_message"))
    texts = [body or row.get("text", row.get("text_entities")), as_fields(row.get("todo_list")).get("title")]
    texts += [*(box.text for box in checkboxes), *(task.get("text") for task in task_rows(row))]
    return [entity for text in texts for entity in _entities(text)]


def _joined(entities: Iterable[Fields], people: Mapping[int, Person]) -> MessageText:
    pieces: list[str] = []
    mentions: list[Mention] = []
    links: list[str] = []
    after_block = False
    for entity in entities:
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
    return MessageText(
        "".join(pieces).strip(), tuple(dict.fromkeys(mentions)), tuple(dict.fromkeys(filter(None, links)))
    )


def attachments_of(row: Fields, folder: PurePosixPath) -> tuple[Attachment, ...]:
    """A message's attachment, or those embedded in a rich message. `folder` holds the result.json."""
    embedded = (_attachment(_with_media_key(block), folder) for block in media_blocks(row.get("rich_message")))
    return (*_attachment(row, folder), *numbered_attachments(embedded))


def numbered_attachments(found: Iterable[tuple[Attachment, ...]]) -> list[Attachment]:
    """The attachments of a rich message's blocks, each with an id of its own."""
    files = (file for files in found for file in files)
    return [replace(file, id=f"{file.id}{number}") for number, file in enumerate(files, 1)]


def _with_media_key(block: Fields) -> Fields:
    """A block leaves out the path of a file that was not exported, which still has to be counted as unread."""
    return {"photo" if block.get("type") == "photo" else "file": "", **block}


def _attachment(row: Fields, folder: PurePosixPath) -> tuple[Attachment, ...]:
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
