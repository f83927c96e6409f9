"""The two interfaces between a chat platform and the rest: what it reports, and what it is asked to do."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Protocol

from domain.cards import Card, Form
from domain.events import Attachment, Chat, Event
from domain.extraction import Caveat
from domain.files import File
from domain.people import Person
from domain.reactions import Answer, Reaction


@dataclass(frozen=True, slots=True)
class Address:
    chat: str  # or an account, for a direct message
    reply_to: str | None = None  # on Slack, the thread's parent
    topic: str | None = None

    @classmethod
    def of_place(cls, place: str) -> "Address":
        chat, _, topic = place.partition("/")
        return cls(chat, topic=topic or None)

    @property
    def place(self) -> str:
        """The chat with its forum topic, if any, as the config names them: "telegram:-1001/42"."""
        return f"{self.chat}/{self.topic}" if self.topic else self.chat


@dataclass(frozen=True, slots=True)
class Heard:
    """A person's message as a platform reports it, new or edited. Reporting it twice is harmless."""

    chat: Chat
    event: Event
    sender: str | None  # who posted it, which for a forward is not its speaker; None when anonymous
    people: tuple[Person, ...] = ()  # the sender and whoever is mentioned
    request: str | None = None  # its words less the bot's name or the slash, when it is addressed to the bot
    parent: Event | None = None  # the person's message that a request replies to
    shared: tuple[Event, ...] = ()  # other people's messages that it carries, as parts of it


@dataclass(frozen=True, slots=True)
class Press:
    data: str  # an encoded Action, or whatever else the platform was sent
    account: str | None  # None for an anonymous admin
    chat: str  # the presser's own account when pressed on their home page
    message: str | None
    values: Mapping[str, str] | None = None  # a submitted form; an empty string clears a field
    opens_forms: bool = False  # without it, forms are asked through buttons and replies


@dataclass(frozen=True, slots=True)
class Outcome:
    """The response to a press, which only the presser sees. Cards change through the outbox."""

    notice: str = ""
    form: Form | None = None


@dataclass(frozen=True, slots=True)
class Tick:
    """A live reaction that says "done". On one of the bot's own messages, it closes a todo at once."""

    chat: str
    message: str
    account: str
    stamp: str  # the platform's time of it: the same when it is reported twice


@dataclass(frozen=True, slots=True)
class ReactionUpdate:
    """News of the reactions to one message, a person's or the bot's. Reporting it twice is harmless."""

    chat: str
    message: str
    time: datetime  # when this was so
    added: tuple[Reaction, ...] = ()
    removed: tuple[Reaction, ...] = ()
    complete: bool = False  # `added` is all that the message has, so any other has been removed
    people: tuple[Person, ...] = ()  # who reacted, where the platform says more than their id

    def report_live(self, inbox: "Inbox", stamp: str) -> None:
        """Report one person's update as it happens. A "done" that replaces no other is a Tick as well."""
        inbox.reacted(self.chat, [self])
        given, removed = ([r for r in each if r.answer is Answer.DONE] for each in (self.added, self.removed))
        if given and not removed:
            inbox.ticked(Tick(self.chat, self.message, given[0].account, stamp))


class Inbox(Protocol):
    """Where a platform reports. Each call blocks, is safe from any thread, and has committed when it returns."""

    def watched(self, platform: str) -> Mapping[str, datetime]:
        """The chats to read, each with how far back a first pull should reach."""

    def readers(self, chat: str) -> Sequence[str]:
        """The teams that watch a chat. A team that is new to it has none of the history pulled before."""

    def hear(self, messages: Sequence[Heard]) -> None:
        """Receive messages from any chat. Only those that may be kept are stored."""

    def deleted(self, chat: str, message: str) -> None: ...

    def press(self, press: Press) -> Outcome: ...

    def ticked(self, tick: Tick) -> None: ...

    def reacted(self, chat: str, updates: Sequence[ReactionUpdate]) -> None:
        """Receive news of reactions in any chat, one update for each message at most."""

    def track(self, account: str, chat: str, message: Heard | None) -> Outcome:
        """Make a todo of the message that somebody picked. `message` is None when it is not a person's."""

    def home(self, account: str) -> Card:
        """A person's home page, which may be longer than a message."""

    def not_saved(self, chat: str, *, restarted: bool = False) -> Outcome:
        """The notice for a press in this chat that met a StorageError, or waited through a restart. It never raises."""

    def meet(self, chat: Chat, members: Sequence[Person]) -> None:
        """Store a chat's name and some of its members, including those who have left."""

    def moved(self, old_chat: str, new_chat: str) -> None: ...

    def trouble(self, where: str, caveat: Caveat | None) -> None:
        """Record why a chat, or a whole platform, cannot be read. Digests repeat it until None clears it."""

    def skipped(self, chat: str, message: str) -> None:
        """Record that a message could not be understood or stored. The next digest counts it."""

    def gap(self, platform: str, since: datetime, until: datetime) -> None:
        """Record that the messages of this period cannot be fetched any more. The next digest says so."""

    def cursor(self, name: str) -> str | None: ...

    def cursors_ending(self, suffix: str) -> Mapping[str, str]:
        """All cursors whose names end so, by the rest of their names."""

    def advance(self, name: str, position: str) -> None: ...


class Platform(Protocol):
    """A chat service. Calls block, are safe from any thread, never retry a post, and raise PlatformError."""

    def post(self, address: Address, card: Card, key: str) -> str:
        """Send a card that fits, marked with `key` where the platform allows, and return its message id."""

    def upload(self, address: Address, caption: Card, key: str, file: File) -> str:
        """Send a file as `post` sends a card, and return the id of its message, or else of the file."""

    def edit(self, address: Address, message: str, card: Card) -> None: ...

    def find(self, address: Address, key: str, since: datetime) -> str | None:
        """Look for a post whose reply was lost. None when it is not there; UnconfirmedError when nobody can tell."""

    def download(self, attachment: Attachment, target: Path, max_bytes: int) -> None:
        """Save an attachment. Raises UnreadableError when it is too big, gone, or not what it claims to be."""

    def describe(self, chat: str) -> Chat | None:
        """A chat's name, without reading any of its messages. None when the bot cannot see it."""

    def pull(self, inbox: Inbox, chat: str) -> None:
        """Fetch a watched chat's history as far as the platform allows, and report or clear its trouble."""


class Receiver(Protocol):
    """Passes a platform's live updates to an inbox from its own thread, and reconnects after outages."""

    def start(self) -> None:
        """Start receiving. It returns at once, whether or not the platform can be reached."""

    def stop(self) -> None: ...


@dataclass(frozen=True, slots=True)
class Check:
    """One line of `weekloop doctor`."""

    subject: str
    fix: str | None = None  # None when all is well
    essential: bool = True  # otherwise the bot runs without it
