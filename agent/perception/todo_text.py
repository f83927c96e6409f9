"""Parses a typed todo such as "Priya to send the budget by Friday". An unclear owner is left empty."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from agent.language.deadlines import find_deadlines
from agent.language.names import Names
from agent.language.script import has_han, normalised
from agent.language.tokens import WHO, Token
from agent.perception.grammar.group_requests import audiences_in
from agent.perception.grammar.parties import YOU, parties_in
from domain.events import Event
from domain.excerpts import closed
from domain.people import EVERYONE, Roster
from domain.teams import Team

_MYSELF = re.compile(r"\b(?:i|me|myself)\b|我(?!们)")
# A name is the owner's at the head of the words, or at their end where it is set apart. "Call Priya" names none.
_BEFORE_FIRST = re.compile(r"\W*(?:for |ask |让|请|由|叫|给(?=.{1,20}:))?")
_AFTER_FIRST = re.compile(
    r"(?!'s|的| and | ?[&和跟与、])(?:'ll\b| (?:to|will|should|must|(?:needs?|has|have) to)\b|需要|负责|要|来)?"
)
_BEFORE_LAST = re.compile(
    r"(?:[,;:(]|\s[-–—]|\b(?:owner|assign(?:ed)? to):?|负责人[:是]?|(?:分配|指派)给|\bfor(?= @)"
    r"|(?<!\bto)(?<!\bwith)(?<!\bfrom)(?<![给跟和找]) (?=@)) ?"
)
_AFTER_LAST = re.compile(r"(?:负责)?\W*")
_SETS_APART = ("(", ":", "-", "–", "—")
_OPENS, _CLOSES = tuple("(（[【"), tuple(")）]】")
_EDGES = " ,.:;-–—，。：；、"


@dataclass(frozen=True, slots=True)
class ParsedTodo:
    title: str
    owner: str | None
    due: date | None
    co_owners: tuple[str, ...] = ()


def parse_todo(text: str, event: Event, team: Team, roster: Roster, names: Names) -> ParsedTodo:
    """Parse `text`, which stands in `event`."""
    due = None
    for deadline in find_deadlines(text, event.time, team)[-1:]:
        before = re.sub(r"(?i)(?:\bdue|\bdeadline|截止)[:： ]*$", "", text[: deadline.start])
        text, due = _joined(before, text[deadline.end :]), deadline.day
    words = normalised(text)
    for start, end, owners in _owners(text, event, roster, names):
        if _BEFORE_FIRST.fullmatch(words, 0, start) or words[:start].strip() == "给":
            recipient = words[:start].strip() == "给" and words[end : end + 1] not in ("", ":", ",")
            if not recipient and (after := _AFTER_FIRST.match(words, end)):
                return _owned_todo(text[after.end() :], owners, due)
        elif _AFTER_LAST.fullmatch(words, end):
            for sign in _BEFORE_LAST.finditer(words):
                # One word is a title in "Flyers - Priya", but not in "Call @Priya".
                fewest_words = 2 - has_han(text) - (sign[0].strip() in _SETS_APART)
                if sign.end() == start and len(text[: sign.start()].split()) >= fewest_words:
                    return _owned_todo(text[: sign.start()], owners, due)
    return ParsedTodo(_title(text), None, due)


def _owned_todo(words: str, owners: tuple[str | None, ...], due: date | None) -> ParsedTodo:
    return ParsedTodo(_title(words), owners[0], due, tuple(filter(None, owners[1:])))


def _owners(text: str, event: Event, roster: Roster, names: Names) -> Iterator[tuple[int, int, tuple[str | None, ...]]]:
    """Each stretch of the text that may name the owners: several people, everyone, or one person."""
    people, words = list(_people(text, event, roster, names)), normalised(text)
    named = {
        Token(WHO, start, end): who for start, end, who in people if who and not _MYSELF.fullmatch(words, start, end)
    }
    for token, party in parties_in(words, named, roster.id_of(event.speaker)).items():
        if YOU not in party.people:
            yield token.start, token.end, party.people
    yield from ((token.start, token.end, (EVERYONE,)) for token in audiences_in(words))
    yield from ((start, end, (person,)) for start, end, person in people)


def _people(text: str, event: Event, roster: Roster, names: Names) -> Iterator[tuple[int, int, str | None]]:
    for mention in event.mentions:
        if roster.get(mention.account) and (start := text.find(mention.text)) >= 0:
            yield start, start + len(mention.text), roster.id_of(mention.account)
    yield from ((found.start, found.end, found.person.id) for found in names.find(text))
    yield from ((*found.span(), roster.id_of(event.speaker)) for found in _MYSELF.finditer(normalised(text)))


def _joined(before: str, after: str) -> str:
    before, after = before.rstrip(), after.lstrip()
    if before.endswith(_OPENS) or after.startswith(_CLOSES):  # the deadline stood in brackets, alone or with more
        before, after = before.rstrip(_EDGES), after.lstrip(_EDGES)
        if not (before.endswith(_OPENS) and after.startswith(_CLOSES)):
            return before + after
        before, after = before[:-1].rstrip(), after[1:].lstrip()
    touching = has_han(before[-1:] + after[:1]) or after[:1] in _EDGES
    return (before + after if touching else f"{before} {after}").strip(_EDGES)


def _title(text: str) -> str:
    title = closed(text.strip(_EDGES))
    return title[:1].upper() + title[1:] if title.split(" ")[0].islower() else title
