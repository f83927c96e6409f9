"""Tells the owner from the date in a typed correction's value, such as "Priya, Friday" or "小王 周五前"."""

import re
from collections.abc import Iterator
from functools import cached_property

from agent.language.data_files import load_toml
from agent.language.deadlines import find_deadlines
from agent.language.name_lists import read_owner_list
from agent.language.names import Names
from agent.language.schedules import find_schedules
from agent.language.script import has_han, normalised
from agent.language.times_of_day import find_times, read_time
from agent.language.urgency import find_urgency
from agent.perception.command_phrases import command_pattern, is_word
from domain.corrections import Misreading
from domain.events import Event
from domain.people import Roster
from domain.teams import Team

MAX_LENGTH = 80  # of an owner and a date together

_EDGES = " ,.!:，、。！：~"
_NAME_WITH_NOTE = re.compile(r"[?(\[【|,]| [-–—] ")  # Names would ignore the "(if she agrees)"
_UNREAD = {"owner": "bad_owner", "due": "bad_date"}


def correction_pattern(name: str) -> str:
    """One of the regular expressions under [patterns] in corrections.toml."""
    return str(load_toml(__package__, "corrections")["patterns"][name])


class ValueReader:
    def __init__(self, said: Event, team: Team, roster: Roster) -> None:
        self._said, self._team, self._roster = said, team, roster

    @cached_property
    def _names(self) -> Names:
        return Names(self._roster)

    def read(self, words: str, expected: str) -> dict[str, str] | Misreading:
        """The fields that these words set. Every word has to be accounted for. `expected` names the likelier field."""
        words = _trimmed(words)
        if len(words) > MAX_LENGTH:
            return Misreading("correction_unread", words)
        if whole := self._field(words, expected):
            return whole
        unread = words
        for left, right in _halves(words):
            first, second = self._field(left, expected), self._field(right, "due")
            if first and second and first.keys() != second.keys():
                return first | second
            if bool(first) != bool(second) and len(rest := right if first else left) < len(unread):
                unread = rest
        return Misreading(_UNREAD.get(expected if unread == words else "", "correction_unread_value"), unread)

    def is_complete(self, words: str) -> bool:
        return not isinstance(self.read(words, "either"), Misreading)

    def _field(self, words: str, expected: str) -> dict[str, str] | None:
        """The one field that these words set. A colleague called May wins over the month, unless a date is expected."""
        if detail := _detail(words):
            return detail
        owner, due = self._owner(words), self._due(words)
        if due and (expected == "due" or not owner):
            return {"due": due}
        return {"owner": owner} if owner else None

    def _owner(self, words: str) -> str | None:
        if is_word("nobody", words):
            return "-"
        owners, unknown = read_owner_list(words, self._person)
        return ", ".join(owners) if unknown is None else None

    def _person(self, words: str) -> str | None:
        if is_word("me", words):
            return "me"
        for mention in self._said.mentions:
            if mention.text == words and self._roster.get(mention.account):
                return mention.account
        person = None if _NAME_WITH_NOTE.search(normalised(words)) else self._names.resolve(words)
        return person.id if person else None

    def _due(self, words: str) -> str | None:
        if is_word("no_date", words):
            return "-"
        text = f"by {words}"
        for found in find_deadlines(text, self._said.time, self._team)[:1]:
            if re.fullmatch(r"(?:by|the|on|[ .])*", normalised(text[: found.start] + text[found.end :])):
                return words
        return None


def _detail(words: str) -> dict[str, str] | None:
    """The detail that is all of these words: "urgent", "every Monday", or a time, which leaves the day as it is."""
    whole = (0, len(words))
    for phrase in find_urgency(words):
        if (phrase.start, phrase.end) == whole:
            return {"urgent": "yes" if phrase.urgent else "no"}
    if any((schedule.start, schedule.end) == whole for schedule in find_schedules(words)):
        return {"repeats": words}
    if re.fullmatch(correction_pattern("once"), normalised(words)):
        return {"repeats": "-"}
    return {"due_time": str(time)} if find_times(words) and (time := read_time(words)) else None


def _trimmed(words: str) -> str:
    """The words without the punctuation, courtesies and small words around them."""
    leading = re.compile(rf"(?:{correction_pattern('leading')})(?:(?<![a-z])|(?![a-z]))")
    endings = f"{correction_pattern('trailing')}|{command_pattern('closing')}|{command_pattern('small_talk')}"
    trailing = re.compile(rf"(?:(?<![a-z])|(?![a-z]))(?:{endings})\Z")
    while True:
        words = words.strip(_EDGES)
        plain = normalised(words)
        if (found := leading.match(plain)) and found.end() < len(words):
            words = words[found.end() :]
        elif (found := trailing.search(plain)) and found.start():
            words = words[: found.start()]
        else:
            return words


def _halves(words: str) -> Iterator[tuple[str, str]]:
    """Each way to cut the words in two: at a space or a comma, and beside any Chinese character."""
    for cut in range(1, len(words)):
        if words[cut] in " ,，、" or has_han(words[cut - 1 : cut + 1]):
            yield _trimmed(words[:cut]), _trimmed(words[cut:])
