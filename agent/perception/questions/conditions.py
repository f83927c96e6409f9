"""Reads from a question's words what a todo has to be: its status, its marks and its people."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from agent.perception.questions.words import Word
from domain.todo_filter import Mark
from domain.todos import Status

# What a todo is when it lacks this: "no owner", "not on time", "no news".
_LACKING = {
    "owner": Mark.UNOWNED,
    "date": Mark.UNDATED,
    "due": Mark.UNDATED,
    "accepted": Mark.UNACCEPTED,
    "approved": Mark.WAITING,
    "waiting": Mark.WAITING,
    "on_time": Mark.OVERDUE,
    "news": Mark.QUIET,
    "progress": Mark.QUIET,
    "slipped": Mark.QUIET,
}
_DENIABLE = (*_LACKING, *Mark, "delayed", "done", "cancelled", "do", "started")
# A "not" reaches past words that have only these meanings.
_SKIPPED = frozenset({
    "filler", "asks", "must", "needs", "past", "passive", "work", "stray", "and", "anyone", "order", "by", "from",
    "next",
})  # fmt: skip
_LATE = frozenset({Mark.OVERDUE, Mark.SLIPPED})


@dataclass(slots=True)
class Conditions:
    statuses: set[Status] = field(default_factory=set)
    marks: set[Mark] = field(default_factory=set)
    any_marks: set[Mark] = field(default_factory=set)
    without: set[Mark] = field(default_factory=set)
    owners: list[str] = field(default_factory=list)
    other_than: list[str] = field(default_factory=list)
    requesters: list[str] = field(default_factory=list)
    cues: set[str] = field(default_factory=set)  # the meanings of the words that were not denied
    has_loose_denial: bool = False  # a "not" that negates no word that is understood

    @property
    def has_marks(self) -> bool:
        return bool(self.marks or self.any_marks or self.without)


def read_conditions(words: Sequence[Word], asker: str) -> Conditions:
    found, denied = Conditions(), _denied(words)
    found.has_loose_denial = sum(word.means("not", "unset") for word in words[:-1]) > len(denied)
    for at, word in enumerate(words):
        if at in denied:
            _add_denied(found, word)
        else:
            _add(found, word, words[:at])
    if Status.OPEN in found.statuses and "on_time" in found.cues:  # "not done on time"
        found.marks.add(Mark.OVERDUE)
    if not found.any_marks.isdisjoint(found.marks):
        found.any_marks = set()
    if len(found.marks) > 1 and "or" in found.cues:
        found.any_marks, found.marks = found.any_marks | found.marks, set()
    _add_people(found, words, denied, asker)
    return found


def _denied(words: Sequence[Word]) -> set[int]:
    """The place of each word that a "not" is about. At the end, as in 做完了没, it only asks."""
    places = set()
    for at, word in enumerate(words):
        later = [place for place in range(at + 1, len(words)) if not words[place].meanings <= _SKIPPED]
        if word.means("unset"):
            beside = (*later[:1], *reversed(range(at)))
            places.update([place for place in beside if words[place].means("owner", "date", "due")][:1])
        elif word.means("not", "except") and later:
            deniable = [place for place in later[:2] if words[place].means(*_DENIABLE)]
            is_person = words[later[0]].means("person", "me")
            if is_person and (word.means("except") or not later[1:] or words[later[1]].means("period")):
                places.add(later[0])
            elif deniable and not _is_about_a_period(words, later[0]):
                places.add(deniable[0])
    return places


def _is_about_a_period(words: Sequence[Word], at: int) -> bool:
    """No filter says "not due this week"."""
    return any(word.means("period") for word in words[at : at + 1 + words[at].means("due")])


def _add_denied(found: Conditions, word: Word) -> None:
    if word.means("done", "do", "started", "cancelled", "handed_in"):
        found.statuses.add(Status.OPEN)
    elif lacking := [mark for meaning, mark in _LACKING.items() if word.means(meaning)]:
        found.marks.add(lacking[0])
    else:
        found.without |= _LATE if word.means("delayed") else {mark for mark in Mark if word.means(mark)}


def _add(found: Conditions, word: Word, before: Sequence[Word]) -> None:
    is_needed = any(each.means("must") for each in before[-4:])
    if word.means("done") and (is_needed or Mark.OVERDUE in found.marks or Status.OPEN in found.statuses):
        is_also = before[-1].means("and", "or")  # "open and done", and not "has to be done" or "left to finish"
        found.statuses |= {Status.DONE} if is_also else set()
        found.cues |= {"due"} if is_needed else set()
    elif is_needed and word.means("owner", "date", "due") and any(each.means("needs") for each in before[-2:]):
        _add_denied(found, word)
    else:
        found.cues |= word.meanings
        found.statuses |= {status for status in Status if word.means(status, "any_status")}
        found.marks |= {mark for mark in Mark if word.means(mark)}
        found.any_marks |= _LATE if word.means("delayed") else set()


def _add_people(found: Conditions, words: Sequence[Word], denied: set[int], asker: str) -> None:
    """Whoever stands before "asked", or after "asked by", is the requester. The others are owners."""
    people = {at: word.value or asker for at, word in enumerate(words) if word.means("person", "me")}
    found.other_than = [people.pop(at) for at in sorted(denied & people.keys())]
    for at, word in enumerate(words):
        before = [place for place in people if place < at]
        if word.means("asked", "owner", "new") and at + 2 in people and words[at + 1].means("by"):
            found.requesters += [] if word.means("owns") else [people.pop(at + 2)]
        elif before and _is_request(found, words, before[-1], at):
            found.requesters.append(people.pop(before[-1]))
        elif word.means("waits") and not found.has_marks and len(before) == len(people):
            found.marks.add(Mark.BLOCKED)
    mine = {at for at in people if words[at].means("me")}
    is_listed = any(word.means("and", "or") for at in mine for word in words[max(0, at - 1) : at + 2])
    is_onlooker = not found.marks.isdisjoint({Mark.AT_RISK, Mark.WAITING}) and "work" not in found.cues
    if (len(people) > len(mine) and not is_listed) or is_onlooker:  # "what does Bo owe me", "should I worry"
        people = {at: person for at, person in people.items() if at not in mine}
    found.owners = list(dict.fromkeys(people.values()))


def _is_request(found: Conditions, words: Sequence[Word], person: int, at: int) -> bool:
    """Whether this word makes the person before it the requester: "Tom asked", "I'm waiting", "Tom needs from me"."""
    if words[at].means("asked"):
        return not any(word.means("passive") for word in words[max(0, person - 1) : at])
    if words[at].means("waits"):
        return words[person].means("me") and not found.has_marks
    return words[at].means("from") and any(word.means("me") for word in words[at + 1 : at + 2])
