"""A team's draft: what has been found in its chats since the last digest, and has not yet been proposed."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from zlib import crc32

from domain.changes import Change
from domain.extraction import Caveat, Extraction, NoteKind
from domain.proposals import combine_changes


@dataclass(frozen=True, slots=True)
class Reading:
    """Some events, and what was found in them. Every new todo among the changes has its id."""

    versions: Mapping[str, int] = field(default_factory=dict)  # of the events, by key
    found: Extraction = field(default_factory=Extraction)

    def then(self, later: "Reading") -> "Reading":
        return Reading({**self.versions, **later.versions}, joined(self.found, later.found))


@dataclass(frozen=True, slots=True)
class IssuedId:
    """The id given to new work, which it gets again whenever its messages are read anew."""

    todo: str
    source: str  # the key of the event that raised it
    title: int  # a checksum, which tells apart the todos of one message and keeps none of its words
    proposed: bool = False  # on an early card, so it has left the draft


@dataclass(frozen=True, slots=True)
class Draft:
    settled: Reading = field(default_factory=Reading)  # not read again, unless what it rests on changes
    provisional: Reading = field(default_factory=Reading)  # follows `settled`, and is replaced by the next reading
    issued: tuple[IssuedId, ...] = ()

    @property
    def whole(self) -> Reading:
        return self.settled.then(self.provisional)

    @property
    def all_settled(self) -> "Draft":
        return Draft(self.whole, issued=self.issued)


def joined(earlier: Extraction, later: Extraction) -> Extraction:
    """The findings of two consecutive readings as one. The trace is the later one's."""
    answered = {cited.key for change in later.changes if change.after.owner for cited in change.after.evidence}
    standing = (n for n in earlier.notes if n.kind is not NoteKind.QUESTION or n.evidence[-1].key not in answered)
    return Extraction(
        combine_changes((*earlier.changes, *later.changes)),
        (*standing, *later.notes),
        earlier.usage + later.usage,
        _summed((*earlier.caveats, *later.caveats)),
        later.steps,
        (*later.suggestions, *earlier.suggestions),
    )


def _summed(caveats: Iterable[Caveat]) -> tuple[Caveat, ...]:
    """One caveat of each kind. Counts add up, and of other values the latest stays."""
    by_kind: dict[tuple[str, str | None], Caveat] = {}
    for caveat in caveats:
        known = by_kind.get((caveat.code, caveat.chat))
        value = caveat.value
        if known and known.value.isdecimal() and value.isdecimal():
            value = str(int(known.value) + int(value))
        by_kind[caveat.code, caveat.chat] = replace(caveat, value=value)
    return tuple(by_kind.values())


class Numbering:
    """Gives ids to new todos. People have seen the ids of a draft in lists, so the same work keeps its id."""

    def __init__(self, draft: Draft, next_id: Callable[[], str]) -> None:
        self.issued = list(draft.issued)
        taken = {change.id for change in draft.settled.found.changes}
        self._free = [each for each in draft.issued if not each.proposed and each.todo not in taken]
        self._next_id = next_id

    def numbered(self, found: Extraction) -> Extraction:
        changes = sorted(found.changes, key=lambda change: change.after.raised)
        # Titles go first, so that an item added to a list does not take its neighbour's id.
        changes = [self._with_former_id(change, same_title=True) for change in changes]
        changes = [self._with_former_id(change, same_title=False) for change in changes]
        return replace(found, changes=tuple(map(self._with_new_id, changes)))

    def _with_former_id(self, change: Change, *, same_title: bool) -> Change:
        if change.id:
            return change
        for each in self._free:
            if each.source in _sources(change) and (not same_title or each.title == _checksum(change)):
                self._free.remove(each)
                return _with_id(change, each.todo)
        return change

    def _with_new_id(self, change: Change) -> Change:
        if change.id:
            return change
        self.issued.append(IssuedId(self._next_id(), next(iter(_sources(change)), ""), _checksum(change)))
        return _with_id(change, self.issued[-1].todo)


def _sources(change: Change) -> Sequence[str]:
    return [cited.key for cited in change.evidence]


def _checksum(change: Change) -> int:
    return crc32(change.after.title.encode(errors="replace"))


def _with_id(change: Change, todo: str) -> Change:
    return replace(change, after=replace(change.after, id=todo))
