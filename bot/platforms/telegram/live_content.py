"""Converts a live message's text and attachments to the format of an export, so that one parser reads both."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePosixPath

from bot.platforms.fields import Fields, as_fields, as_integer, as_rows, as_text
from bot.platforms.telegram.export_content import attachments_of
from domain.events import Attachment

_ENTITY_NAMES = {"url": "link", "text_mention": "mention_name", "expandable_blockquote": "blockquote"}
_RICH_NAMES = _ENTITY_NAMES | {"url": "text_link"}
# An animation also comes as a document, so it has to be looked for first.
_MEDIA_TYPES = {
    "animation": "animation",
    "sticker": "sticker",
    "voice": "voice_message",
    "audio": "audio_file",
    "video_note": "video_message",
    "video": "video_file",
    "document": None,
}
_CONTENT = {*_MEDIA_TYPES, "text", "photo", "rich_message", "checklist", "poll", "location", "contact", "live_photo"}


def has_content(message: Fields) -> bool:
    """Whether a message has text or media, unlike a service message such as a pin or a new member."""
    return not _CONTENT.isdisjoint(message)


def as_export_row(message: Fields) -> Fields:
    checklist = as_fields(message.get("checklist"))
    rich = list(_rich_blocks(as_fields(message.get("rich_message")).get("blocks")))
    return {
        "text": list(_text_pieces(message)) or rich,
        "todo_list": {"title": checklist.get("title"), "answers": checklist.get("tasks")},
        "sticker_emoji": as_fields(message.get("sticker")).get("emoji"),
        "poll": message.get("poll"),
    }


def entities_of(message: Fields) -> Iterator[tuple[int, int, Fields]]:
    """Each entity with its bounds in the text's UTF-16 bytes, the outer ones first."""
    text = _utf16(message)
    entities = as_rows(message.get("entities")) or as_rows(message.get("caption_entities"))
    bounds = [(as_integer(entity.get("offset")) or 0, as_integer(entity.get("length")) or 0) for entity in entities]
    for (offset, length), entity in sorted(zip(bounds, entities, strict=True), key=lambda one: (one[0][0], -one[0][1])):
        start, end = 2 * offset, 2 * (offset + length)
        if 0 <= start < end <= len(text):
            yield start, end, _export_entity(entity, _decoded(text[start:end]), _ENTITY_NAMES)


def live_attachments(message: Fields) -> tuple[Attachment, ...]:
    row: Fields
    if sizes := as_rows(message.get("photo")):
        file = max(sizes, key=lambda size: as_integer(size.get("width")) or 0)
        row = {"photo": "", "photo_file_size": file.get("file_size")}
    elif kind := next((kind for kind in _MEDIA_TYPES if kind in message), None):
        file = as_fields(message[kind])
        usual_mime = {"voice": "audio/ogg", "video_note": "video/mp4"}.get(kind)
        row = {"mime_type": usual_mime, **file, "file": "", "media_type": _MEDIA_TYPES[kind]}
    else:
        return ()
    source = as_text(file.get("file_id")) or None
    return tuple(replace(attachment, source=source) for attachment in attachments_of(row, PurePosixPath()))


def _text_pieces(message: Fields) -> Iterator[Fields]:
    """Split the text at its entities. As in an export, an entity inside another is ignored."""
    text, done = _utf16(message), 0
    for start, end, entity in entities_of(message):
        if start >= done:
            yield {"text": _decoded(text[done:start])}
            yield entity
            done = end
    if done < len(text):
        yield {"text": _decoded(text[done:])}


def _export_entity(entity: Fields, text: str, names: dict[str, str]) -> Fields:
    kind, user = as_text(entity.get("type")), as_fields(entity.get("user"))
    return {
        "type": names.get(kind, kind),
        "text": text,
        "href": entity.get("url"),
        "user": user,
        "user_id": user.get("id"),
    }


def _utf16(message: Fields) -> bytes:
    text = message.get("text", message.get("caption"))
    return text.encode("utf-16-le", "surrogatepass") if isinstance(text, str) else b""


def _decoded(text: bytes) -> str:
    return text.decode("utf-16-le", "ignore")


def _rich_blocks(blocks: object) -> Iterator[Fields]:
    for position, block in enumerate(as_rows(blocks)):
        if position:
            yield {"text": "\n"}
        pieces = list(_rich_block(block))
        kind = {"blockquote": "blockquote", "pullquote": "blockquote", "pre": "pre"}.get(as_text(block.get("type")))
        yield from [{"type": kind, "text": _joined(pieces)}] if kind else pieces


def _rich_block(block: Fields) -> Iterator[Fields]:
    lines = [list(_rich_text(block.get(part))) for part in ("summary", "text", "expression")]
    lines.append(list(_rich_blocks(block.get("blocks"))))
    for item in as_rows(block.get("items")):
        lines.append([{"text": "- [x] " if item.get("is_checked") else "- "}, *_rich_blocks(item.get("blocks"))])
    rows = block.get("cells")
    for row in rows if isinstance(rows, list) else ():
        lines.append([piece for cell in as_rows(row) for piece in ({"text": " | "}, *_rich_text(cell.get("text")))][1:])
    lines.append(list(_rich_text(block.get("caption"))))
    for position, line in enumerate(filter(None, lines)):
        if position:
            yield {"text": "\n"}
        yield from line


def _rich_text(text: object) -> Iterator[Fields]:
    if isinstance(text, str):
        yield {"text": text}
    elif isinstance(text, list):
        for part in text:
            yield from _rich_text(part)
    elif isinstance(text, dict):
        inner = list(_rich_text(text.get("text") or text.get("alternative_text") or text.get("expression")))
        if text.get("type") in ("mention", "text_mention", "url", "strikethrough", "code"):
            yield _export_entity(text, _joined(inner), _RICH_NAMES)
        else:
            yield from inner


def _joined(pieces: list[Fields]) -> str:
    return "".join(as_text(piece["text"]) for piece in pieces)
