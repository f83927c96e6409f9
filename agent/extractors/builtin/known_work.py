"""The work that is known at each moment of the week, indexed by its words and by its owner."""

import math
from collections import defaultdict, deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date, datetime
from itertools import chain

from agent.extractors.groups import group_asked_in
from agent.language.terms import terms_of
from domain.changes import Finding
from domain.events import Event
from domain.extraction import Week
from domain.frames import Frame, WorkMention
from domain.people import EVERYONE
from domain.todos import Evidence, Status, Todo

# Only the latest items under each word and owner are looked at, so a long ledger costs no more than a short one.
PER_TERM, PER_OWNER = 16, 10
FINDABLE = 0.12  # the likelihood below which an item is left out of the indexes


@dataclass(slots=True, eq=False)
class Draft:
    """One mention of work, with the title that it would give a todo."""

    mention: WorkMention
    frame: Frame
    title: str
    terms: frozenset[str]  # of the title
    title_chance: float  # that the title names the work
    source: Frame | None  # the earlier message that names its subject
    features: tuple[str, ...]
    likelihood: float = 0.0  # that it is lasting work
    ruled_likelihood: float | None = None  # set where rules judge it, in place of the scorer

    @property
    def is_sendable(self) -> bool:
        return "malformed title" not in self.features

    @property
    def title_merit(self) -> float:
        """An action item is the team's own summary of the work, while "I'll take it" has no words for it."""
        wording = 2 if self.mention.is_action_item else 1 if self.mention.action else 0.4
        return self.likelihood * math.sqrt(self.title_chance) * wording * (1 if self.is_sendable else 0.2)

    @property
    def evidence(self) -> Evidence:
        return Evidence.of(self.frame.event, self.frame.quote(self.frame.statements[self.mention.clause]))


@dataclass(frozen=True, slots=True)
class Closure:
    """A message that may report an item as done or called off."""

    status: Status
    chance: float
    evidence: Evidence


@dataclass(slots=True, eq=False)
class WorkItem:
    """A todo from the ledger, or a possible new one, as the conversation has left it so far."""

    title: str
    chat: str
    raised: datetime
    owner: str | None
    due: date | None
    asker: str | None  # who brought it up
    terms: frozenset[str]  # of the title
    context: frozenset[str]  # the terms of everything said about it
    before: Todo | None = None
    drafts: list[Draft] = field(default_factory=list)  # the mentions of a new item
    status: Status = Status.OPEN
    accepted: bool = False
    blocked: bool = False
    blocker: str = ""
    evidence: list[Evidence] = field(default_factory=list)  # what this week adds
    changed_by: Evidence | None = None  # the latest message that gave it another owner or date
    signs: set[str] = field(default_factory=set)  # what the conversation showed: "accept", "refuse", "listed"
    confidence: float = 1.0  # in the least certain change to it
    likelihood: float = 1.0  # that it is work at all
    closure: Closure | None = None  # the likeliest so far
    refusers: set[str | None] = field(default_factory=set)
    co_owners: tuple[str, ...] = ()
    by_each: bool = False
    done_by: set[str] = field(default_factory=set)
    doubt: Finding | None = None

    @classmethod
    def of(cls, todo: Todo) -> "WorkItem":
        terms = terms_of(todo.title)
        context = terms | terms_of(" ".join(cited.quote for cited in todo.evidence[:3]))
        asker = todo.evidence[0].speaker if todo.evidence else None
        return cls(
            todo.title, todo.chat, todo.raised, todo.owner, todo.due, asker, terms, context,
            before=todo, status=todo.status, accepted=todo.accepted, blocked=todo.blocked, blocker=todo.blocker,
            co_owners=todo.co_owners, by_each=todo.by_each, done_by=set(todo.done_by),
        )  # fmt: skip

    @property
    def owners(self) -> tuple[str, ...]:
        return (self.owner, *self.co_owners) if self.owner else ()

    def is_owned_by(self, person: str | None) -> bool:
        return person in self.owners or (person == EVERYONE and self.by_each)

    def release(self, person: str | None) -> None:
        """Take one owner off it."""
        rest = [owner for owner in self.owners if owner != person]
        self.owner, self.co_owners = next(iter(rest), None), tuple(rest[1:])

    @property
    def is_open(self) -> bool:
        return self.status is Status.OPEN

    @property
    def last_heard(self) -> datetime:
        return self.evidence[-1].time if self.evidence else self.before.last_heard if self.before else self.raised

    @property
    def best_draft(self) -> Draft:
        """The mention that gives a new item its title."""
        return max(self.drafts, key=lambda draft: draft.title_merit)

    def cite(self, evidence: Evidence) -> None:
        if not self.evidence or self.evidence[-1].key != evidence.key:
            self.evidence.append(evidence)


class KnownWork:
    def __init__(self, week: Week) -> None:
        self._week = week
        self.items: dict[WorkItem, bool] = {}  # in order of arrival, each with whether it is in the indexes
        self._by_term: dict[str, deque[WorkItem]] = defaultdict(lambda: deque(maxlen=PER_TERM))
        self._by_owner: dict[str, deque[WorkItem]] = defaultdict(lambda: deque(maxlen=PER_OWNER))
        for todo in sorted(week.todos, key=lambda todo: todo.last_heard):
            self.add(WorkItem.of(todo))

    def add(self, item: WorkItem) -> None:
        """An item that is almost surely no work is kept for the record, but later messages do not find it."""
        if item.is_open and item.likelihood >= FINDABLE and not self.items.get(item):
            for term in item.context:
                self._by_term[term].append(item)
            self._index_owners(item)
            self.items[item] = True
        self.items.setdefault(item, False)

    def assign(self, item: WorkItem, owner: str | None) -> None:
        item.owner, item.co_owners, item.by_each = owner, (), False
        self._index_owners(item)

    def share(self, item: WorkItem, mention: WorkMention, event: Event) -> None:
        """Give an item to the party or the whole group that a mention names."""
        owners = (mention.person or "", *mention.others)
        if mention.person == EVERYONE:
            owners, item.doubt = group_asked_in(event, self._week)
        item.owner, item.co_owners, item.by_each = next(iter(owners), None), owners[1:], mention.by_each
        item.accepted |= self._week.roster.among(event.speaker, owners)
        if self.items.get(item):
            self._index_owners(item)

    def _index_owners(self, item: WorkItem) -> None:
        for owner in item.owners:
            if item not in self._by_owner[owner]:
                self._by_owner[owner].append(item)

    def add_terms(self, item: WorkItem, terms: frozenset[str]) -> None:
        """Index an item under further words, since the report of its end may use those."""
        for term in terms - item.context if self.items.get(item) else ():
            self._by_term[term].append(item)
        item.context |= terms

    def owned_by(self, owner: str | None) -> list[WorkItem]:
        theirs = (item for item in self._by_owner.get(owner or "", ()) if item.is_open and owner in item.owners)
        return [item for item in theirs if owner not in item.done_by]

    def overlaps(self, terms: Iterable[str], limit: int) -> dict[WorkItem, float]:
        """The open items that have most in common with these words. A word that several share says less about each."""
        scores: dict[WorkItem, float] = defaultdict(float)
        for term in sorted(terms):
            sharing = [item for item in self._by_term.get(term, ()) if item.status is Status.OPEN]
            weight = 3 / (2 + max(1, sum(item.likelihood for item in sharing)))
            for item in sharing:
                scores[item] += weight if term in item.terms else weight * 0.4
        return dict(sorted(scores.items(), key=lambda pair: -pair[1])[:limit])


def unique(*groups: Iterable[WorkItem]) -> list[WorkItem]:
    return list(dict.fromkeys(chain(*groups)))
