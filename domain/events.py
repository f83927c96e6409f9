"""An event is one chat message, or the text of one of its attachments, in the same shape for every platform.

Chats and accounts are named `platform:id`, such as `slack:C0123` or `telegram:42`.
"""

from dataclasses import dataclass
from datetime import date, datetime
from enum import StrEnum

from domain.checklists import ReportedTask, TaskEntry
from domain.reactions import Reaction

REACTION_PART = "reaction:"  # starts the `part` of an event that is a reaction to its message


def platform_of(name: str) -> str:
    return name.partition(":")[0]


def native_id(name: str) -> str:
    return name.partition(":")[2]


class Modality(StrEnum):
    TEXT = "text"
    VOICE = "voice"
    IMAGE = "image"
    FILE = "file"


@dataclass(frozen=True, slots=True)
class Chat:
    id: str
    name: str
    private: bool = False
    direct: bool = False


@dataclass(frozen=True, slots=True)
class Mention:
    text: str  # exactly as it stands in the event's text: "@Priya Nair"
    account: str | None  # unknown for a bare Telegram @username


@dataclass(frozen=True, slots=True)
class Attachment:
    id: str  # stable within its message
    modality: Modality
    name: str = ""
    mime: str = ""
    size: int | None = None
    source: str | None = None  # a URL, a Telegram file id or a path inside an export; None when withheld
    transcript: str | None = None  # the platform's own, and only when complete
    recorded: bool = False  # in the chat app, by the message's speaker: a voice note or a clip


@dataclass(frozen=True, slots=True)
class Original:
    """Where and when a shared message was first posted."""

    chat: str
    message: str
    time: datetime


@dataclass(frozen=True, slots=True)
class Event:
    chat: str
    message: str  # the platform's id: Slack's ts, Telegram's message id
    speaker: str | None  # an account; None for an anonymous admin, a forward's stranger or an unknown voice
    time: datetime
    text: str  # plain: no platform markup, no escapes
    reply_to: str | None = None  # the message answered; on Slack, the thread's parent
    topic: str | None = None  # a Telegram forum topic
    mentions: tuple[Mention, ...] = ()
    links: tuple[str, ...] = ()
    link: str | None = None  # to the message itself
    edited: datetime | None = None
    forwarded: bool = False  # `speaker` is then the original author
    speaker_name: str | None = None  # the name shown, where there is no account
    attachments: tuple[Attachment, ...] = ()
    modality: Modality = Modality.TEXT
    part: str = ""  # set on further events of one message: shared text, and what its attachments say
    confidence: float = 1.0  # in the text, when it was heard or seen
    seconds: float = 0.0  # into a recording
    forwarded_by: str | None = None  # the account that posted a forward
    reactions: tuple[Reaction, ...] = ()  # as an export lists them, or those new to an extractor; they are stored apart
    meeting_day: date | None = None  # of a transcript or minutes, which may be posted days later
    tasks: tuple[ReportedTask, ...] = ()  # of a checklist, as heard; each is stored as an event of its own
    task: TaskEntry | None = None  # set on those events
    reply_to_task: str | None = None  # the name of the one task that this message answers
    original: Original | None = None  # of a shared message

    @property
    def key(self) -> str:
        return event_key(self.chat, self.message, self.part)

    @property
    def is_reaction(self) -> bool:
        return self.part.startswith(REACTION_PART)


def event_key(chat: str, message: str, part: str) -> str:
    return f"{chat}/{message}/{part}"


def message_key(key: str) -> str:
    """The key of the message that an event is, or is a part of."""
    chat, message, _ = key.split("/", 2)
    return event_key(chat, message, "")
