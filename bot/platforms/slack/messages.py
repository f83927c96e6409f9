"""Converts Slack's messages and users into events and people, for exports and for the API alike."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from bot.platforms.fields import (
    Fields,
    MalformedError,
    aliases_for,
    as_fields,
    as_integer,
    as_name,
    as_rows,
    as_text,
    as_time,
    modality_of,
)
from domain.events import Attachment, Event, Mention, Modality
from domain.people import Person

ANY_WORKSPACE = "https://slack.com"  # for links, when the workspace's own address is not known

_PERSON_SUBTYPES = frozenset({"", "file_share", "file_comment", "me_message", "thread_broadcast", "reply_broadcast"})
_SLACKBOT = frozenset({"USLACKBOT", "USLACK"})  # Slack's own accounts, which it does not mark as bots
_MARKUP = re.compile(r"<([^<>|]+)(?:\|([^<>]*))?>")
_ADDRESS = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:\S")
_QUOTE = re.compile(r"^(?:&gt;|>) ?", re.M)
_QUOTE_TO_THE_END = re.compile(r"^(?:&gt;){3}\s*", re.M)
_OLD_UPLOAD = re.compile(r"<@[^<>]+> (uploaded|shared) a file: ")


@dataclass(frozen=True, slots=True)
class Workspace:
    """Looks up the names that a message refers to, by Slack's bare ids. A look-up gives None when it finds nothing."""

    user_name: Callable[[str], str | None]
    channel_name: Callable[[str], str | None]
    url: str = ANY_WORKSPACE


def is_bot(user: Fields) -> bool:
    return bool(user.get("is_bot") or user.get("is_workflow_bot")) or as_name(user.get("id")) in _SLACKBOT


def full_name(user: Fields) -> str:
    """The best name that a user has given, down to their id."""
    profile = as_fields(user.get("profile"))
    first_and_last = f"{as_name(profile.get('first_name'))} {as_name(profile.get('last_name'))}"
    names = (profile.get("real_name"), user.get("real_name"), first_and_last, profile.get("display_name"))
    return next(filter(None, map(as_name, (*names, user.get("name"), user.get("id")))), "")


def person_of(user: Fields) -> Person | None:
    """Convert a Slack user. None for a bot, and for a row without an id."""
    user_id = as_name(user.get("id"))
    if not user_id or is_bot(user):
        return None
    name = full_name(user)
    display_name = as_name(as_fields(user.get("profile")).get("display_name"))
    return Person(
        accounts=(f"slack:{user_id}",),
        name=name,
        aliases=aliases_for(name, as_name(user.get("name")), display_name),
        timezone=as_name(user.get("tz")) or None,
        left=bool(user.get("deleted")),
    )


def sender_of(message: Fields) -> str:
    """The bare id of whoever posted a message, or an empty string."""
    return as_name(message.get("user") or as_fields(message.get("comment")).get("user"))


def events_of(message: Fields, channel: str, workspace: Workspace) -> list[Event]:
    """The events of a message in `channel` (a bare id): its own, then one for each message that it shares.

    A notice or a bot's message gives none. Raises MalformedError.
    """
    sender = sender_of(message)
    if as_text(message.get("subtype")) not in _PERSON_SUBTYPES or message.get("bot_id") or sender in _SLACKBOT:
        return []
    ts = str(message.get("ts"))
    time = as_time(ts)
    if time is None or not sender or not isinstance(message.get("text"), str | None):
        raise MalformedError("A Slack message needs a time, a sender and text.")

    thread = str(message.get("thread_ts"))
    parent = thread if thread != ts and as_time(thread) else None
    event = Event(
        chat=f"slack:{channel}",
        message=ts,
        speaker=f"slack:{sender}",
        time=time,
        text="",
        reply_to=parent,
        link=permalink(workspace.url, channel, ts, parent),
        edited=as_time(as_fields(message.get("edited")).get("ts")),
    )
    own = replace(event, attachments=_attachments(message))
    return [_MarkupParser(workspace).fill(own, _markup_of(message)), *_shared_events(message, event, workspace)]


def permalink(workspace_url: str, channel: str, ts: str, parent: str | None = None) -> str:
    link = f"{workspace_url.rstrip('/')}/archives/{channel}/p{ts.replace('.', '')}"
    return f"{link}?thread_ts={parent}&cid={channel}" if parent else link


def _markup_of(message: Fields) -> str:
    """A message's text with its markup, less the "@ana uploaded a file: ..." that Slack added before 2018."""
    text = as_text(message.get("text"))
    if message.get("subtype") == "file_comment" and message.get("comment"):
        return as_text(as_fields(message["comment"]).get("comment"))
    if message.get("subtype") == "file_share" and _OLD_UPLOAD.match(text):
        return text.partition("> and commented: ")[2]
    return text


def _shared_events(message: Fields, outer: Event, workspace: Workspace) -> Iterator[Event]:
    """The messages shared in one, found among its link previews. They take its time, to be digested with it."""
    shares = [row for row in as_rows(message.get("attachments")) if row.get("is_share") or row.get("is_msg_unfurl")]
    for number, share in enumerate(shares, 1):
        author = as_name(share.get("author_id"))
        known = author not in _SLACKBOT and author.startswith(("U", "W"))
        event = replace(
            outer,
            part=f"shared-{number}",
            forwarded=True,
            forwarded_by=outer.speaker,
            speaker=f"slack:{author}" if known else None,
            speaker_name=None if known else as_name(share.get("author_name") or share.get("author_subname")) or None,
            attachments=_attachments(share),
        )
        event = _MarkupParser(workspace).fill(event, as_text(share.get("text")))
        if event.text or event.attachments:
            yield event


def _attachments(message: Fields) -> tuple[Attachment, ...]:
    files = as_rows(message.get("files"))
    if not files and message.get("subtype") == "file_share":
        files = as_rows([message.get("file")])
    return tuple(
        _attachment(file, number)
        for number, file in enumerate(files, 1)
        if file.get("mode") != "tombstone" and file.get("mimetype") != "image/gif"
    )


def _attachment(file: Fields, number: int) -> Attachment:
    mime = as_name(file.get("mimetype"))
    is_clip = file.get("subtype") in ("slack_audio", "slack_video")  # a voice clip may be labelled video/mp4
    is_external = file.get("is_external") or file.get("mode") == "external"  # its URL is some other service's page
    transcription = as_fields(file.get("transcription"))
    preview = as_fields(transcription.get("preview"))
    is_complete = transcription.get("status") == "complete" and not preview.get("has_more")
    return Attachment(
        id=as_name(file.get("id")) or f"file-{number}",
        modality=Modality.VOICE if is_clip else modality_of(mime),
        name=as_name(file.get("name") or file.get("title")),
        mime=mime,
        size=as_integer(file.get("size")),
        source=None if is_external else as_name(file.get("url_private") or file.get("url_private_download")) or None,
        transcript=(as_text(preview.get("content")).strip() or None) if is_complete else None,
        recorded=is_clip,
    )


@dataclass(slots=True)
class _MarkupParser:
    """Turns one message's markup into plain text, collecting its mentions and links."""

    workspace: Workspace
    mentions: list[Mention] = field(default_factory=list)
    links: list[str] = field(default_factory=list)

    def fill(self, event: Event, markup: str) -> Event:
        text = _unescape(_MARKUP.sub(self._plain, _normalise_quotes(markup))).strip()
        mentions, links = tuple(dict.fromkeys(self.mentions)), tuple(dict.fromkeys(self.links))
        return replace(event, text=text, mentions=mentions, links=links)

    def _plain(self, match: re.Match[str]) -> str:
        """What a <target|label> shows, still escaped."""
        target, label = match[1], match[2] or ""
        name = target[1:]
        if target.startswith("@"):
            shown = "@" + (self.workspace.user_name(name) or _unescape(label).lstrip("@") or name)
            self.mentions.append(Mention(shown, f"slack:{name}"))
            return _escape(shown)
        if target.startswith("#"):
            return "#" + (_escape(self.workspace.channel_name(name) or "") or label or name)
        if target.startswith("!subteam^"):
            return "@" + (label.lstrip("@") or _escape(name.partition("^")[2]))
        if target.startswith("!date^"):
            return label
        if target.startswith("!"):
            return "@" + (label or name).lstrip("@")
        if not _ADDRESS.match(target):
            return match[0]
        if target.lower().startswith(("http://", "https://")):
            self.links.append(_unescape(target))
        return label or target.removeprefix("mailto:")


def _normalise_quotes(markup: str) -> str:
    """Start every quoted line with "> ", however it was typed. Code is left alone."""
    pieces = markup.split("```")
    for index in range(0, len(pieces), 2):
        # What follows a closing fence on its line is not the start of a line.
        tail, newline, lines = pieces[index].partition("\n") if index else ("", "", pieces[index])
        own, *quoted = _QUOTE_TO_THE_END.split(lines, maxsplit=1)
        pieces[index] = tail + newline + _QUOTE.sub("&gt; ", own)
        if quoted:
            rest = "```".join([*quoted, *pieces[index + 1 :]])
            return "```".join(pieces[: index + 1]) + "&gt; " + rest.replace("\n", "\n&gt; ")
    return "```".join(pieces)


def _escape(text: str) -> str:
    return text.replace("&", "&amp;")


def _unescape(text: str) -> str:
    """Undo the only three escapes that Slack makes. "&copy;" in a message is what somebody typed."""
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
