"""Converts Slack's messages into events, for exports and for the API alike."""

import re
from collections.abc import Iterator
from dataclasses import replace

from bot.platforms.fields import Fields, MalformedError, as_fields, as_name, as_rows, as_text, as_time
from bot.platforms.slack.blocks import has_nested_list, markup_of_blocks
from bot.platforms.slack.canvases import is_canvas
from bot.platforms.slack.files import attachments_of, files_of
from bot.platforms.slack.forms import is_from_workflow, read_form
from bot.platforms.slack.mail import files_attached_to, is_mail, mail_events
from bot.platforms.slack.markup import with_text
from bot.platforms.slack.tables import table_events
from bot.platforms.slack.users import SLACKBOT
from bot.platforms.slack.workspace import Workspace
from domain.events import Event, Original

_PERSON_SUBTYPES = frozenset({"", "file_share", "file_comment", "me_message", "thread_broadcast", "reply_broadcast"})
_OLD_UPLOAD = re.compile(r"<@[^<>]+> (uploaded|shared) a file: ")
_MESSAGE_LINK = re.compile(r"/archives/(\w+)/p(\d{10})(\d{6})")
_CANVAS_LINK = re.compile(r"slack\.com/docs/\w+/(F\w+)")


def sender_of(message: Fields) -> str:
    """The bare id of whoever posted a message, or an empty string."""
    return as_name(message.get("user") or as_fields(message.get("comment")).get("user"))


def is_by_person(message: Fields, workspace: Workspace) -> bool:
    """Whether a person wrote the message. One that an app posts for them has a `bot_id` too, as a bot's has."""
    sender = sender_of(message)
    if as_text(message.get("subtype")) not in _PERSON_SUBTYPES:
        return False
    return workspace.is_person(sender) if message.get("bot_id") else not workspace.is_bot(sender)


def events_of(message: Fields, channel: str, workspace: Workspace) -> list[Event]:
    """The events of a message in `channel` (a bare id): its own, then those of its tables, mail and shared messages.

    A notice or a bot's message gives none, unless it brings a form, mail or huddle notes. Raises MalformedError.
    """
    if is_by_person(message, workspace):
        return _person_events(message, channel, workspace)
    if is_from_workflow(message, workspace.user(sender_of(message)) or {}):
        return _form_events(message, channel, workspace)
    if any(map(is_mail, as_rows(message.get("files")))) or sender_of(message) in SLACKBOT:
        return _mail_or_huddle_events(message, channel, workspace)
    return []


def markup_of(message: Fields) -> str:
    """A message's text with its markup, less the "@ana uploaded a file: ..." that Slack added before 2018."""
    text = as_text(message.get("text"))
    if message.get("subtype") == "file_comment" and message.get("comment"):
        return as_text(as_fields(message["comment"]).get("comment"))
    if message.get("subtype") == "file_share" and _OLD_UPLOAD.match(text):
        return text.partition("> and commented: ")[2]
    return markup_of_blocks(message) if has_nested_list(message) or not text else text


def shares_in(message: Fields) -> list[Fields]:
    """The messages that one shares or links to, found among its link previews."""
    return [row for row in as_rows(message.get("attachments")) if row.get("is_share") or row.get("is_msg_unfurl")]


def _permalink(workspace_url: str, channel: str, ts: str, parent: str | None = None) -> str:
    link = f"{workspace_url.rstrip('/')}/archives/{channel}/p{ts.replace('.', '')}"
    return f"{link}?thread_ts={parent}&cid={channel}" if parent else link


def _empty_event(message: Fields, channel: str, workspace: Workspace, speaker: str | None = None) -> Event:
    ts, thread = str(message.get("ts")), str(message.get("thread_ts"))
    if (time := as_time(ts)) is None:
        raise MalformedError("A Slack message needs a time.")
    parent = thread if thread != ts and as_time(thread) else None
    return Event(
        chat=f"slack:{channel}",
        message=ts,
        speaker=speaker and f"slack:{speaker}",
        time=time,
        text="",
        reply_to=parent,
        link=_permalink(workspace.url, channel, ts, parent),
        edited=as_time(as_fields(message.get("edited")).get("ts")),
    )


def _person_events(message: Fields, channel: str, workspace: Workspace) -> list[Event]:
    if not sender_of(message) or not isinstance(message.get("text"), str | None):
        raise MalformedError("A Slack message needs a sender and text.")
    event = _empty_event(message, channel, workspace, sender_of(message))
    mail, files = _read_mail(files_of(message, workspace), event, workspace)
    return [
        with_text(replace(event, attachments=attachments_of(files)), markup_of(message), workspace),
        *table_events(message, event, workspace),
        *(replace(letter, forwarded=True, forwarded_by=event.speaker) for letter in mail),
        *_shared_events(message, event, workspace),
    ]


def _form_events(message: Fields, channel: str, workspace: Workspace) -> list[Event]:
    form = read_form(markup_of_blocks(message) or as_text(message.get("text")))
    if form is None or (form.submitter and workspace.is_bot(form.submitter)):
        return []
    event = _empty_event(message, channel, workspace, form.submitter)
    return [with_text(replace(event, attachments=attachments_of(files_of(message, workspace))), form.markup, workspace)]


def _mail_or_huddle_events(message: Fields, channel: str, workspace: Workspace) -> list[Event]:
    """The events of mail or of a huddle's notes, which Slack posts in its own name."""
    files = [file for file in files_of(message, workspace) if is_mail(file) or is_canvas(file)]
    if message.get("subtype") == "huddle_thread" and not as_fields(message.get("room")).get("has_ended"):
        return []  # its canvas is still being written
    if not files and message.get("thread_ts") and (link := _CANVAS_LINK.search(as_text(message.get("text")))):
        files = [workspace.whole_file(link[1]) or {"id": link[1], "filetype": "canvas"}]
    if not files:
        return []
    event = _empty_event(message, channel, workspace)
    mail, files = _read_mail(files, event, workspace)
    first, *others = mail or [event]
    return [replace(first, part="", attachments=attachments_of(files)), *others] if mail or files else []


def _read_mail(files: list[Fields], outer: Event, workspace: Workspace) -> tuple[list[Event], list[Fields]]:
    """The events of the mail among these files, and the files that remain to be read, the mail's own included."""
    events: list[Event] = []
    remaining: list[Fields] = []
    for file in files:
        letters = mail_events(file, outer, workspace) if is_mail(file) else None
        events += letters or ()
        remaining += [file] if letters is None else files_attached_to(file) if letters else []
    return [replace(event, part=f"mail-{number}") for number, event in enumerate(events, 1)], remaining


def _shared_events(message: Fields, outer: Event, workspace: Workspace) -> Iterator[Event]:
    """The messages shared in one. They take its time, to be digested with it."""
    for number, share in enumerate(shares_in(message), 1):
        author = as_name(share.get("author_id"))
        if author.startswith("B") or workspace.is_bot(author):
            continue
        known = author.startswith(("U", "W"))
        event = replace(
            outer,
            part=f"shared-{number}",
            forwarded=True,
            forwarded_by=outer.speaker,
            original=_original(share),
            speaker=f"slack:{author}" if known else None,
            speaker_name=None if known else as_name(share.get("author_name") or share.get("author_subname")) or None,
            attachments=attachments_of(files_of(share, workspace)),
        )
        event = with_text(event, as_text(share.get("text")), workspace)
        if event.text or event.attachments:
            yield event


def _original(share: Fields) -> Original | None:
    link = _MESSAGE_LINK.search(as_text(share.get("from_url") or share.get("original_url")))
    channel, ts = (
        (link[1], f"{link[2]}.{link[3]}") if link else (as_name(share.get("channel_id")), str(share.get("ts")))
    )
    time = as_time(ts)
    return Original(f"slack:{channel}", ts, time) if time else None
