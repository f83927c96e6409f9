"""Reads mail that was sent to a channel's address, or shared from a mail app. Slack delivers it as a file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from agent.language.script import has_han
from agent.perception.documents.notes import read_notes
from bot.platforms.fields import Fields, as_name, as_rows, as_text
from bot.platforms.slack.workspace import Workspace
from domain.events import Event

MAX_LENGTH = 40_000  # characters, as for a message
_SHORT_LINE = 300  # no header, separator or farewell is longer
_SIGNATURE_LINES = 8
_FOOTER = 1000  # characters

_AUTOMATIC_SENDER = re.compile(r"no[._-]?reply|do[._-]?not[._-]?reply|^(notifications?|alerts?|mailer-daemon)\b")
_AUTOMATIC_SUBJECT = re.compile(r"(?i)automatic reply|auto-?reply|out of office|自[动動]回[复覆]")
_UNSUBSCRIBE = re.compile(r"(?i)unsubscribe|退[订訂]|取消[订訂][阅閱]")
_MAILING_LIST = re.compile(r"(?i)this group|mailing list")  # on which people write to each other
_REPLY = re.compile(r"(?i)(re|aw|回[复覆]|答[复覆]) ?[:：]")
_FORWARD = re.compile(r"(?i)(fwd?|转发|轉寄|轉發) ?[:：]")
_SEPARATOR = re.compile(
    r"(?i)[-_ ]*(forwarded message|original message|begin forwarded message:"
    r"|(原始|[转轉][发發寄]的?)([邮郵]件|[讯訊]息))[-_ ]*|_{10,}"
)
_WROTE = re.compile(r"(?i)on .*\d.* wrote:|.*\d.*[写寫]道[:：]")
_HEADER = re.compile(
    r"(?i)\*?(?:(from|[发發寄]件[人者])|to|cc|date|sent|subject|reply-to"
    r"|收件[人者]|抄送|副本|日期|主[题題旨]|\w{0,2}[时時][间間]|寄件日期) ?[:：]\*?(.*)"
)
_SIGNATURE = re.compile(r"(?i)--|sent from my .*|get outlook for .*|[发發]自我的.*|從我的.*傳送")
_FAREWELL = re.compile(
    r"(?i)(thanks|thank you|many thanks|cheers|best|((best|kind|warm) )?(regards|wishes)|sincerely"
    r"|[谢謝]{2}|祝好|此致|[顺順][颂頌]商祺)[,.!，。！]?"
)
_NAME_AND_ADDRESS = re.compile(r"([^<\[]*)(?:[<\[](?:mailto:)?([^<>\[\]]*))?")
_LINK = re.compile(r"https?://[^\s<>]+")


@dataclass(frozen=True, slots=True)
class _Letter:
    """One person's words in a mail."""

    name: str
    address: str
    text: str


def is_mail(file: Fields) -> bool:
    return "email" in (file.get("mode"), file.get("filetype"))


def mail_events(file: Fields, outer: Event, workspace: Workspace) -> list[Event] | None:
    """The sender's own words, then those of a mail that it forwards. A machine's mail gives no events.

    None when the text is missing or too long.
    """
    if not isinstance(file.get("plain_text"), str):
        return None
    letters = [letter for letter in _letters(file) if not _is_automatic(letter)]
    if any(len(letter.text) > MAX_LENGTH for letter in letters):
        return None
    return [_event(letter, outer, workspace) for letter in letters]


def files_attached_to(file: Fields) -> list[Fields]:
    """A mail's own attachments, as Slack's files. Its images are left out: most are logos."""
    return [
        {**row, "id": f"{as_name(file.get('id'))}.{number}", "name": row.get("filename"), "url_private": row.get("url")}
        for number, row in enumerate(as_rows(file.get("attachments")), 1)
        if not as_name(row.get("mimetype")).startswith("image/")
    ]


def _letters(file: Fields) -> Iterator[_Letter]:
    subject = as_name(file.get("subject") or file.get("title"))
    if _AUTOMATIC_SUBJECT.match(subject):
        return
    sender = next(iter(as_rows(file.get("from"))), {})
    own, history = _split_off_history(as_text(file.get("plain_text")).split("\n"))
    is_forward = _FORWARD.match(subject)
    title = [] if is_forward or _REPLY.match(subject) else [subject]  # theirs was written for an earlier mail
    yield _Letter(as_name(sender.get("name")), as_name(sender.get("address")), "\n".join([*title, *own]))
    if is_forward and history:
        yield _forwarded([line.removeprefix(">").removeprefix(" ") for line in history])


def _split_off_history(lines: list[str]) -> tuple[list[str], list[str]]:
    """The newest words, and the earlier mail below them. Answers between quoted lines count as new."""
    own: list[str] = []
    short = [line.strip() if len(line) <= _SHORT_LINE else "" for line in lines]
    for at, (line, following) in enumerate(zip(short, [*short[1:], ""], strict=True)):
        header = _HEADER.fullmatch(line)
        if _SEPARATOR.fullmatch(line.removeprefix("> ")) or (header and header[1] and _HEADER.fullmatch(following)):
            return own, lines[at:]
        is_wrapped = line.startswith("On ") and not _WROTE.fullmatch(following)
        if _WROTE.fullmatch(line) or (is_wrapped and _WROTE.fullmatch(f"{line} {following}")):
            below = lines[at + 1 + (not _WROTE.fullmatch(line)) :]
            is_quoted = next(filter(str.strip, below), "").startswith(">")
            return own + [each for each in below if is_quoted and not each.startswith(">")], []
        if not lines[at].startswith(">"):
            own.append(lines[at])
    return own, []


def _forwarded(lines: list[str]) -> _Letter:
    """The mail under a forward's separator and headers, without its own history."""
    sender, start = "", 0
    for line in (line.strip()[:_SHORT_LINE] for line in lines):
        header = _HEADER.fullmatch(line)
        if not header and (sender if not line else not sender and not _SEPARATOR.fullmatch(line)):
            break
        sender, start = sender or (header[2] if header and header[1] else ""), start + 1
    found = _NAME_AND_ADDRESS.match(sender)
    name, address = (found[1].strip(' "*'), found[2] or found[1].strip()) if found else ("", "")
    return _Letter(name, address, "\n".join(_split_off_history(lines[start:])[0]))


def _is_automatic(letter: _Letter) -> bool:
    footer = letter.text[-_FOOTER:]
    is_newsletter = _UNSUBSCRIBE.search(footer) and _LINK.search(footer) and not _MAILING_LIST.search(footer)
    return bool(is_newsletter or _AUTOMATIC_SENDER.search(letter.address.lower().partition("@")[0]))


def _without_signature(text: str) -> str:
    lines = text.split("\n")
    for at, line in enumerate(line.strip()[:_SHORT_LINE] for line in lines):
        if _SIGNATURE.fullmatch(line):
            del lines[at:]
            break
    filled = [at for at, line in enumerate(lines) if line.strip()]
    farewells = [at for at in filled[1:][-_SIGNATURE_LINES:] if _FAREWELL.fullmatch(lines[at].strip())]
    end = farewells[-1] if farewells else len(lines)
    postscript = next((at for at in filled if at > end and re.match(r"(?i)p\.?s\b", lines[at])), len(lines))
    return "\n".join(lines[:end] + lines[postscript:])


def _event(letter: _Letter, outer: Event, workspace: Workspace) -> Event:
    text = "\n".join(passage.text for passage in read_notes(_without_signature(letter.text)))
    user = workspace.user_with_email(letter.address.lower()) if letter.address else None
    # A stranger may share a given name with somebody in the team, so only a full name stands for a person.
    name = letter.name if " " in letter.name or has_han(letter.name) else letter.address
    return replace(
        outer,
        speaker=f"slack:{user}" if user else None,
        speaker_name=None if user else name or None,
        text=text,
        links=tuple(dict.fromkeys(_LINK.findall(text))),
    )
