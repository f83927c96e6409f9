"""Todos and the evidence they rest on."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from enum import StrEnum
from typing import Any

from domain.events import Event, Modality, event_key
from domain.excerpts import excerpt
from domain.reactions import Reaction
from domain.recurrence import Recurrence

MAX_TITLE = 120
MAX_QUOTE = 240
MAX_BLOCKER = 120
MAX_NOTE = 200
MAX_LINKS = 5
MAX_LINK = 500
TODO_ID = r"(?:t[-‐‑–— ]?|#)([0-9]{1,9})(?![0-9a-z])"  # as people type one, in lower case


class Status(StrEnum):
    OPEN = "open"
    DONE = "done"
    CANCELLED = "cancelled"


@dataclass(frozen=True, slots=True)
class Evidence:
    chat: str
    message: str
    quote: str
    time: datetime
    speaker: str | None = None
    link: str | None = None
    modality: Modality = Modality.TEXT
    part: str = ""
    seconds: float = 0.0  # into a recording
    reaction: Reaction | None = None  # to the quoted words; it is then the news, and `time` is its time

    @classmethod
    def of(cls, event: Event, quote: str | None = None) -> "Evidence":
        """Cite `quote`, which has to stand in the event letter for letter, or else the start of its text."""
        words = (quote or event.text).strip()
        start = event.text.find(words)
        words = excerpt(event.text, start, start + len(words), MAX_QUOTE) if start >= 0 else words[:MAX_QUOTE]
        place = (event.link, event.modality, event.part, event.seconds)
        return cls(event.chat, event.message, words, event.time, event.speaker, *place)

    @property
    def key(self) -> str:
        return event_key(self.chat, self.message, self.part)

    @property
    def actor(self) -> str | None:
        """Whose news this is: whoever reacted, or else the speaker."""
        return self.reaction.account if self.reaction else self.speaker


@dataclass(frozen=True, slots=True)
class IssueRef:
    """What cards and exports show of a todo's issue in a tracker. Until it has been looked up, it may be a bare key."""

    key: str  # "ENG-431" or "acme/launch#26"
    url: str = ""
    state: str = ""  # in the tracker's own words, such as "In Review"
    deleted: bool = False


@dataclass(frozen=True, slots=True)
class Todo:
    title: str
    chat: str  # where it was raised
    raised: datetime
    id: str = ""  # "T-12", given when it is first proposed
    owner: str | None = None  # a Person.id; of several owners, the first
    due: date | None = None
    status: Status = Status.OPEN
    evidence: tuple[Evidence, ...] = ()  # the messages that raise and accept the work come first
    accepted: bool = False
    blocked: bool = False
    blocker: str = ""  # why it is blocked, if anybody said
    co_owners: tuple[str, ...] = ()  # the owners after the first
    by_each: bool = False  # every owner does their own, as in "everyone, fill in the survey"
    done_by: tuple[str, ...] = ()  # those of them who have ticked theirs
    sent_to: tuple[str, ...] = ()  # the chats it was dispatched to, the latest last
    carried: int = 0  # approved digests in a row, midweek ones aside, that had no news of it
    due_time: time | None = None  # on the day `due`, in the team's zone
    repeats: Recurrence | None = None
    urgent: bool = False
    requester: str | None = None  # a Person.id: who asked for it
    links: tuple[str, ...] = ()  # web addresses
    note: str = ""
    successor: str = ""  # the id of the todo that was opened when this recurring one was done
    continues: str = ""  # of a successor: the id of the todo of its series whose dispatch covers it
    issue: IssueRef | None = None
    to_tracker: bool | None = None  # whether the reviewer wants an issue for it; by default the team's setting decides

    @property
    def number(self) -> int:
        return todo_number(self.id)

    @property
    def owners(self) -> tuple[str, ...]:
        """Every owner, in the order in which they were named."""
        return (self.owner, *self.co_owners) if self.owner else ()

    @property
    def waiting_for(self) -> tuple[str, ...]:
        """The owners who have not ticked. Of joint work that is all of them, since nobody ticks it alone."""
        return tuple(owner for owner in self.owners if owner not in self.done_by)

    def with_owners(self, owners: Iterable[str | None], *, by_each: bool | None = None) -> "Todo":
        """The todo under these owners. Those who stay keep their ticks, and `by_each` stays unless it is given."""
        named = tuple(dict.fromkeys(filter(None, owners)))
        by_each = bool(named) and (self.by_each if by_each is None else by_each)
        done_by = tuple(owner for owner in named if by_each and owner in self.done_by)
        return replace(self, owner=next(iter(named), None), co_owners=named[1:], by_each=by_each, done_by=done_by)

    def ticked_by(self, owners: Collection[str]) -> "Todo":
        """The todo with the ticks of these owners too. It is done when nobody's is missing."""
        todo = replace(self, done_by=tuple(owner for owner in self.owners if owner in (*self.done_by, *owners)))
        is_finished = todo.is_open and todo.done_by and not todo.waiting_for
        return replace(todo, status=Status.DONE, **NOT_BLOCKED) if is_finished else todo

    @property
    def is_open(self) -> bool:
        return self.status is Status.OPEN

    @property
    def last_heard(self) -> datetime:
        heard = max((cited.time for cited in self.evidence), default=self.raised)
        return max(heard, self.raised) if self.continues else heard

    @property
    def heard_from(self) -> set[str | None]:
        """Who has raised the work or answered since. An earlier message, cited as context, does not count."""
        return {cited.actor for cited in self.evidence if cited.time >= self.evidence[0].time}

    @property
    def retells_chat(self) -> bool:
        """Whether it holds words of its cited messages, beyond the title and the quotations."""
        return any(getattr(self, name) for name in RETELLING)

    def without_retelling(self) -> "Todo":
        return replace(self, blocker="", links=(), note="")

    def due_on(self, day: date | None) -> "Todo":
        """The todo with another due date. Its time went with the old date, unless it comes round at that time."""
        keeps_time = day is not None and (day == self.due or self.repeats is not None)
        return replace(self, due=day, due_time=self.due_time if keeps_time else None)

    def due_at(self, moment: datetime) -> "Todo":
        """The todo with a time of day. One given in another zone may fall on another day, and so move a weekly rule."""
        rule, shift = self.repeats, (moment.date() - self.due).days if self.due else 0
        if rule and rule.frequency == "WEEKLY":
            rule = replace(rule, weekdays=tuple(sorted((day + shift) % 7 for day in rule.weekdays)))
        return replace(self, due=moment.date(), due_time=moment.time(), repeats=rule)

    def repeating(self, rule: Recurrence | None, today: date) -> "Todo":
        """The todo under another rule. Without a date it is first due on the rule's first day after today."""
        first = rule.first_from(today + timedelta(days=1)) if rule and rule.names_days else None
        return replace(self, repeats=rule, due=self.due or first)

    def is_overdue(self, today: date) -> bool:
        return self.is_open and self.due is not None and self.due < today


@dataclass(frozen=True, slots=True)
class TodoField:
    """How one field of a Todo is treated. tests/domain/test_todo_fields.py holds the code to this description."""

    name: str
    changeable: bool = False  # a Change can alter it, and the history shows that
    editable: bool = False  # a reviewer can type a new value
    exported: bool = False  # it shows in JSON and CSV
    quotes_chat: bool = False  # it holds Evidence, which erasure removes
    retells_chat: bool = False  # it is text from a cited message: erasure clears it, and the history does not keep it
    is_detail: bool = False  # most todos lack it, and it is shown only where it is set


TODO_FIELDS = (
    TodoField("id", exported=True),
    TodoField("title", changeable=True, editable=True, exported=True),
    TodoField("owner", changeable=True, editable=True, exported=True),
    TodoField("due", changeable=True, editable=True, exported=True),
    TodoField("co_owners", changeable=True, editable=True, exported=True),
    TodoField("by_each", changeable=True, editable=True, exported=True),
    TodoField("done_by", changeable=True),
    TodoField("status", changeable=True, exported=True),
    TodoField("chat", exported=True),
    TodoField("evidence", exported=True, quotes_chat=True),
    TodoField("raised"),
    TodoField("accepted"),
    TodoField("blocked", changeable=True, exported=True),
    TodoField("blocker", changeable=True, editable=True, exported=True, retells_chat=True),
    TodoField("sent_to"),
    TodoField("carried"),
    TodoField("due_time", changeable=True, editable=True, exported=True, is_detail=True),
    TodoField("repeats", changeable=True, editable=True, exported=True, is_detail=True),
    TodoField("urgent", changeable=True, editable=True, exported=True, is_detail=True),
    TodoField("requester", changeable=True, editable=True, exported=True, is_detail=True),
    TodoField("links", changeable=True, editable=True, exported=True, retells_chat=True, is_detail=True),
    TodoField("note", changeable=True, editable=True, exported=True, retells_chat=True, is_detail=True),
    TodoField("successor"),
    TodoField("continues"),
    TodoField("issue", exported=True),
    TodoField("to_tracker"),
)
CHANGEABLE = tuple(field.name for field in TODO_FIELDS if field.changeable)
EDITABLE = tuple(field.name for field in TODO_FIELDS if field.editable)
QUOTING = tuple(field.name for field in TODO_FIELDS if field.quotes_chat)
RETELLING = tuple(field.name for field in TODO_FIELDS if field.retells_chat)
DETAILS = tuple(field.name for field in TODO_FIELDS if field.is_detail)
OWNERSHIP = frozenset({"owner", "co_owners", "by_each"})
NOT_BLOCKED: Mapping[str, Any] = {"blocked": False, "blocker": ""}


def todo_id(number: int) -> str:
    return f"T-{number}"


def todo_number(todo: str) -> int:
    return int(todo.removeprefix("T-"))


def parse_todo_id(text: str) -> str | None:
    """Read "T-12", "t12", "#12" or "12" as "T-12". None when the text is anything else."""
    typed = unicodedata.normalize("NFKC", text).strip().lower()
    found = re.fullmatch(TODO_ID, f"#{typed}" if typed.isdigit() else typed)
    return todo_id(int(found[1])) if found else None


def find_todo_ids(text: str) -> list[str]:
    """The ids in running text. Not "#12", which may be a pull request, nor "t 12", as in "isn't 12 enough"."""
    return [todo_id(int(number)) for number in re.findall(rf"(?<![0-9a-z])(?!#|t ){TODO_ID}", text.lower())]
