"""Converts a live message's text and attachments to the format of an export, so that one parser reads both."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePosixPath

from bot.platforms.fields import Fields, as_fields, as_integer, as_rows, as_text
from bot.platforms.telegram.export_content import attachments_of, numbered_attachments
from bot.platforms.telegram.rich_messages import media_blocks
from domain.events import Attachment

_ENTITY_NAMES = {"url": "link", "text_mention": "mention_name", "expandable_blockquote": "blockquote"}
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
_CHECKLIST_UPDATES = {"checklist_tasks_done", "checklist_tasks_added"}


def has_content(message: Fields) -> bool:
    """Whether a message has text, media or an update to a checklist, unlike a pin or a new member."""
    return not (_CONTENT | _CHECKLIST_UPDATES).isdisjoint(message)


def as_export_row(message: Fields) -> Fields:
    return {
        "id": message.get("message_id"),
        "text": list(_text_pieces(message)),
        "rich_message": message.get("rich_message"),
        "sticker_emoji": as_fields(message.get("sticker")).get("emoji"),
        "poll": message.get("poll"),
        **_checklist_fields(message),
    }


def entities_of(message: Fields) -> Iterator[tuple[int, int, Fields]]:
    """Each entity with its bounds in the text's UTF-16 bytes, the outer ones first."""
    text = _utf16(message)
    entities = as_rows(message.get("entities")) or as_rows(message.get("caption_entities"))
    bounds = [(as_integer(entity.get("offset")) or 0, as_integer(entity.get("length")) or 0) for entity in entities]
    for (offset, length), entity in sorted(zip(bounds, entities, strict=True), key=lambda one: (one[0][0], -one[0][1])):
        start, end = 2 * offset, 2 * (offset + length)
        if 0 <= start < end <= len(text):
            yield start, end, _export_entity(entity, _decoded(text[start:end]))


def live_attachments(message: Fields) -> tuple[Attachment, ...]:
    blocks = media_blocks(message.get("rich_message"))
    # A rich message calls a voice note by another name.
    embedded = (_attachment({"voice": block["voice_note"]} if "voice_note" in block else block) for block in blocks)
    return (*_attachment(message), *numbered_attachments(embedded))


def _attachment(message: Fields) -> tuple[Attachment, ...]:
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


def _checklist_fields(message: Fields) -> Fields:
    """A checklist, or an update to one. Unlike an export, a live message also says which list, and what is ticked."""
    if checklist := as_fields(message.get("checklist")):
        title = {"text": checklist.get("title"), "entities": checklist.get("title_entities")}
        is_open = checklist.get("others_can_mark_tasks_as_done")
        answers = _tasks(checklist.get("tasks"))
        return {"todo_list": {"title": list(_text_pieces(title)), "answers": answers, "others_can_complete": is_open}}
    ticked, added = as_fields(message.get("checklist_tasks_done")), as_fields(message.get("checklist_tasks_added"))
    return {
        "checklist_id": as_fields((ticked or added).get("checklist_message")).get("message_id"),
        "items": _tasks(added.get("tasks")),
        "completed": ticked.get("marked_as_done_task_ids"),
        "incompleted": ticked.get("marked_as_not_done_task_ids"),
    }


def _tasks(tasks: object) -> list[Fields]:
    return [
        {**task, "text": list(_text_pieces({"text": task.get("text"), "entities": task.get("text_entities")}))}
        for task in as_rows(tasks)
    ]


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


def _export_entity(entity: Fields, text: str) -> Fields:
    kind, user = as_text(entity.get("type")), as_fields(entity.get("user"))
    return {
        "type": _ENTITY_NAMES.get(kind, kind),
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
