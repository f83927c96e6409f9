"""Converts the files of a Slack message into attachments."""

from collections.abc import Iterable

from bot.platforms.fields import Fields, as_fields, as_integer, as_name, as_rows, as_text, modality_of
from bot.platforms.slack.canvases import CANVAS_TYPE, is_canvas
from bot.platforms.slack.mail import is_mail
from bot.platforms.slack.workspace import Workspace
from domain.events import Attachment, Modality


def files_of(message: Fields, workspace: Workspace) -> list[Fields]:
    """A message's files, each as whole as the workspace can give it."""
    files = as_rows(message.get("files"))
    if not files and message.get("subtype") == "file_share":
        files = as_rows([message.get("file")])
    return [(_is_stub(file) and workspace.whole_file(as_name(file.get("id")))) or file for file in files]


def attachments_of(files: Iterable[Fields]) -> tuple[Attachment, ...]:
    return tuple(
        _attachment(file, number)
        for number, file in enumerate(files, 1)
        if file.get("mode") != "tombstone" and file.get("mimetype") != "image/gif"
    )


def _is_stub(file: Fields) -> bool:
    """Live events hold only the id of a file in Slack Connect, and may hold a mail without its text."""
    return file.get("file_access") == "check_file_info" or (is_mail(file) and "plain_text" not in file)


def _attachment(file: Fields, number: int) -> Attachment:
    mime, name = as_name(file.get("mimetype")), as_name(file.get("name") or file.get("title"))
    if is_canvas(file):  # it is rewritten as it is downloaded
        mime, name = CANVAS_TYPE, "Canvas.md"
    is_clip = file.get("subtype") in ("slack_audio", "slack_video")  # a voice clip may be labelled video/mp4
    is_external = file.get("is_external") or file.get("mode") == "external"  # its URL is some other service's page
    transcription = as_fields(file.get("transcription"))
    preview = as_fields(transcription.get("preview"))
    is_complete = transcription.get("status") == "complete" and not preview.get("has_more")
    return Attachment(
        id=as_name(file.get("id")) or f"file-{number}",
        modality=Modality.VOICE if is_clip else modality_of(mime),
        name=name,
        mime=mime,
        size=as_integer(file.get("size")),
        source=None if is_external else as_name(file.get("url_private") or file.get("url_private_download")) or None,
        transcript=(as_text(preview.get("content")).strip() or None) if is_complete else None,
        recorded=is_clip,
    )
