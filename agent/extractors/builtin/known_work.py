"""The work that is known at each moment of the week, findable by its words and by its owner."""

from collections import defaultdict, deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date, datetime

from agent.language.terms import terms_of
from domain.events import Event
from domain.frames import WorkMention
from domain.todos import Evidence, Status, Todo

# Only the latest items under each word and owner are looked at, so a long ledger costs no more than a short one.
PER_TERM, PER_OWNER = 16, 10
FINDABLE = 0.12


@dataclass(slots=True, eq=False)
class Item:
    """A todo from the ledger, or a draft of a new one, as the conversation has left it so far."""

    title: str
    chat: str
    raised: datetime
    owner: str | None
    due: date | None
    asker: str | None  # who brought it up
    terms: frozenset[str]  # of the title
    context: frozenset[str]  # of everything said about it
    before: Todo | None = None
    act: WorkMention | None = None  # what raised a draft
    status: Status = Status.OPEN
    accepted: bool = False
    blocked: bool = False
    evidence: list[Evidence] = field(default_factory=list)  # what this week adds
    signs: set[str] = field(default_factory=set)  # what the conversation showed: "accept", "refuse", "listed"
    confidence: float = 1.0  # in the least certain thing done to it
    likelihood: float = 1.0  # that it is work at all
    finish: tuple[float, Event] | None = None  # the likeliest report that it is done, with its chance
    refusers: set[str | None] = field(default_factory=set)

    @classmethod
    def of(cls, todo: Todo) -> "Item":
        terms = terms_of(todo.title)
        context = terms | terms_of(" ".join(cited.quote for cited in todo.evidence[:3]))
        asker = todo.evidence[0].speaker if todo.evidence else None
        return cls(
            todo.title, todo.chat, todo.raised, todo.owner, todo.due, asker, terms, context,
            before=todo, status=todo.status, accepted=todo.accepted, blocked=todo.blocked,
        )  # fmt: skip

    @property
    def is_open(self) -> bool:
        return self.status is Status.OPEN

    @property
    def last_heard(self) -> datetime:
        return self.evidence[-1].time if self.evidence else self.before.last_heard if self.before else self.raised

    def cite(self, event: Event, quote: str | None = None) -> None:
        if not self.evidence or self.evidence[-1].key != event.key:
            self.evidence.append(Evidence.of(event, quote))

    def doubt(self, confidence: float) -> None:
        self.confidence = min(self.confidence, confidence)


class KnownWork:
    def __init__(self, todos: Iterable[Todo]) -> None:
        self.items: dict[Item, bool] = {}  # in order of arrival, each with whether it is in the indexes
        self._by_term: dict[str, deque[Item]] = defaultdict(lambda: deque(maxlen=PER_TERM))
        self._by_owner: dict[str, deque[Item]] = defaultdict(lambda: deque(maxlen=PER_OWNER))
        for todo in sorted(todos, key=lambda todo: todo.last_heard):
            self.add(Item.of(todo))

    def add(self, item: Item) -> None:
        """A draft that is almost surely no work is kept for the record, but later messages do not find it."""
        if item.is_open and item.likelihood >= FINDABLE and not self.items.get(item):
            for term in item.context:
                self._by_term[term].append(item)
            self.give(item, item.owner)
            self.items[item] = True
        self.items.setdefault(item, False)

    def give(self, item: Item, owner: str | None) -> None:
        item.owner = owner
        if owner and item not in self._by_owner[owner]:
            self._by_owner[owner].append(item)

    def learn(self, item: Item, terms: frozenset[str]) -> None:
        """People go on to call the work by other words, and the report of its end may use those."""
        for term in terms - item.context if self.items.get(item) else ():
            self._by_term[term].append(item)
        item.context |= terms

    def owned_by(self, owner: str | None) -> list[Item]:
        return [item for item in self._by_owner.get(owner or "", ()) if item.is_open and item.owner == owner]

    def overlaps(self, terms: Iterable[str]) -> dict[Item, float]:
        """How much each open item has in common with these words. A word that several share says less about each."""
        scores: dict[Item, float] = defaultdict(float)
        for term in sorted(terms):
            sharing = [item for item in self._by_term.get(term, ()) if item.status is Status.OPEN]
            weight = 3 / (2 + max(1, sum(item.likelihood for item in sharing)))
            for item in sharing:
                scores[item] += weight if term in item.terms else weight * 0.4
        return scores
