"""Finds the part of each cited message that is about one todo, since a message may hold several."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

from agent.language.links import find_links, is_web_address
from agent.language.terms import terms_of
from domain.changes import Change
from domain.events import Event
from domain.extraction import Extraction, Week
from domain.todos import Evidence

SHORT_MESSAGE = 600  # characters; in a longer one, only the quoted line is about the todo
SHORT_LINES = 4
_CLAUSE = re.compile(r".+?(?:[,;.!?](?= )|[，；。！？]| (?=and )|$)", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class CitedText:
    event: Event
    text: str

    @property
    def is_whole(self) -> bool:
        return self.text == self.event.text

    @property
    def links(self) -> list[str]:
        """The addresses in the text. One behind a label is known only for its whole message."""
        reported = [link for link in self.event.links if self.is_whole or link in self.text]
        others = (link for link in find_links(self.text) if not any(link.startswith(known) for known in reported))
        return list(filter(is_web_address, [*reported, *others]))


class _Quotation(NamedTuple):
    start: int
    words: str
    title: str  # of the todo that cites it


class CitedTexts:
    def __init__(self, changes: Iterable[Change], week: Week) -> None:
        self._events = week.events_by_key()
        self._citing: dict[str, dict[str, str]] = defaultdict(dict)  # each title's quotation, by event key
        for change in changes:
            for cited in change.evidence:
                self._citing[cited.key][change.after.title] = cited.quote
        self._quotations = cache(self._quotations_in)

    def of(self, change: Change) -> list[CitedText]:
        """What each message that the change adds says about its todo, oldest first."""
        cited = (each for each in change.evidence if each.key in self._events and not each.reaction)
        texts = (CitedText(self._events[each.key], self._text(each, change.after.title)) for each in cited)
        return sorted(texts, key=lambda text: text.event.time)

    def is_cited(self, event: Event) -> bool:
        return bool(self._citing.get(event.key))

    def _text(self, cited: Evidence, title: str) -> str:
        text = self._events[cited.key].text
        if self._citing[cited.key].keys() <= {title} and len(text) <= SHORT_MESSAGE and text.count("\n") < SHORT_LINES:
            return text
        if (start := text.find(cited.quote)) < 0:
            return ""
        end = start + len(cited.quote)
        before = text[max(0, start - SHORT_MESSAGE) : start].rpartition("\n")[2]
        line = before + cited.quote + text[end : end + SHORT_MESSAGE].partition("\n")[0]
        quotations = self._quotations(cited.key)
        first, last = (bisect_left(quotations, (at,)) for at in (start - 2 * SHORT_MESSAGE, end + SHORT_MESSAGE))
        near = (each for each in quotations[first:last] if each.title != title)
        rivals = [each.title for each in near if each.words in line or line in each.words]
        return "".join(_clauses_about(title, rivals, line)) if rivals else line

    def _quotations_in(self, key: str) -> list[_Quotation]:
        """In the order of the text, so that a todo need only be compared with its neighbours."""
        text = self._events[key].text
        return sorted(_Quotation(text.find(words), words, title) for title, words in self._citing[key].items())


def _clauses_about(title: str, rivals: list[str], line: str) -> Iterator[str]:
    """A clause goes with the title that it has most in common with, or else with the clause before it."""
    holder: str | None = None
    for clause in _CLAUSE.findall(line):
        shared = {each: len(terms_of(each) & terms_of(clause)) for each in (title, *rivals)}
        if most := max(shared.values()):
            holder = title if shared[title] == most else ""
        if holder != "":  # what opens the line, such as "Urgent!", is about all of it
            yield clause


def with_each_change(
    extraction: Extraction, week: Week, revise: Callable[[Change, CitedTexts], Change | None]
) -> Extraction:
    """Revise every change and suggestion in the light of its messages. One that is revised to None is left out."""
    texts = CitedTexts(extraction.changes, week)
    changes = tuple(filter(None, (revise(change, texts) for change in extraction.changes)))
    suggestions = tuple(filter(None, (revise(change, texts) for change in extraction.suggestions)))
    return replace(extraction, changes=changes, suggestions=suggestions)
