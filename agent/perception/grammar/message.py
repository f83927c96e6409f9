"""One message, parsed: its clauses, the people and days in them, and who it speaks to."""

from bisect import bisect_left
from dataclasses import dataclass, field
from datetime import date

from agent.language.clauses import Clause
from agent.language.tokens import WHEN, WHO
from agent.perception.grammar.parties import YOU, Party
from domain.people import EVERYONE

MAX_DISTANCE = 12  # clauses; nothing refers further than this, which keeps a long document linear
POSSESSIVES = ("'s", "的")
TICKS = ("✅", "✔", "☑")


@dataclass(slots=True)
class Message:
    speaker: str | None
    clauses: list[Clause]
    people: dict[int, str]  # Person.ids by where their name starts in the text
    days: dict[int, date]  # likewise
    entities: tuple[tuple[int, int], ...]  # the spans of both
    is_document: bool = False
    event_days: frozenset[int] = frozenset()  # those of `days` that a deadline is counted from
    is_spoken: bool = False  # a turn of a meeting or a recording
    parties: dict[int, Party] = field(default_factory=dict)  # by where they start; `people` has the first of each

    def is_heading(self, clause: Clause) -> bool:
        """Whether the clause is in the heading of a document's topic, which can only be a passage's first line."""
        return self.is_document and clause.line == 0 and clause.text.startswith("# ")

    def people_in(self, clause: Clause, start: int = 1, end: int | None = None) -> tuple[str, ...]:
        return tuple(self.people[token.start] for token in clause.tokens[start:end] if token.key == WHO)

    def named_in(self, clause: Clause) -> tuple[str, ...]:
        """Every single person whom the clause names, also within a party."""
        named: list[str] = []
        for token in clause.tokens[1:-1] if WHO in clause.labels or self.parties else ():
            if party := self.parties.get(token.start):
                named += party.people
            elif token.key == WHO:
                named.append(self.people[token.start])
        return tuple(person for person in named if person not in (YOU, EVERYONE))

    def days_in(self, clause: Clause) -> tuple[date, ...]:
        return tuple(self.days[token.start] for token in clause.tokens if token.key == WHEN)

    def position_of(self, clause: Clause) -> int:
        return bisect_left(self.clauses, clause.start, key=lambda each: each.start)

    def before(self, at: int) -> list[Clause]:
        return self.clauses[max(0, at - MAX_DISTANCE) : at]

    def addressee(self, near: int = 0) -> str | None:
        """Who is being spoken to at this clause: the last person addressed before it, or else the first after."""
        if not self.people:
            return None
        for clause in (*reversed(self.before(near + 1)), *self.clauses[near + 1 : near + MAX_DISTANCE]):
            if (person := self.addressed_in(clause)) and person != self.speaker:
                return person
        return None

    def addressed_up_to(self, at: int) -> str | None:
        """Who was addressed in this clause or before it; in English, also by a name that closes the sentence."""
        clause = self.clauses[at]
        closing = (
            []
            if clause.is_chinese
            else [other for other in self.clauses[at + 1 : at + 2] if other.sentence == clause.sentence]
        )
        addressed = (self.addressed_in(other) for other in (*reversed(self.before(at + 1)), *closing) if self.people)
        return next((person for person in addressed if person and person != self.speaker), None)

    def addressed_in(self, clause: Clause) -> str | None:
        """A name that stands apart from the sentence, as in "Ana, can you" or "@Ana the van is here"."""
        if WHO not in clause.labels:
            return None
        if EVERYONE in self.people_in(clause):  # it has been read as a name only where it is addressed
            return EVERYONE
        first, last = clause.skip(1, "<lead>"), clause.trim(1, clause.end, "<polite>") - 1
        position = first if _opens_with_address(clause, first) else last if _closes_with_address(clause, last) else None
        return self.people[clause.tokens[position].start] if position else None


def _opens_with_address(clause: Clause, position: int) -> bool:
    if clause.key(position) != WHO or clause.key(position + 1) in POSSESSIVES:
        return False
    is_subject = clause.after(position + 1, "<finite>") and "request.can" not in clause.cues
    return _is_at_mention(clause, position) or not is_subject


def _closes_with_address(clause: Clause, position: int) -> bool:
    if clause.key(position) != WHO or clause.after(position - 1, "<joint>", "<verb>"):
        return False
    return _is_at_mention(clause, position) or clause.find("you", "你", "please") is not None


def _is_at_mention(clause: Clause, position: int) -> bool:
    return clause.text[clause.tokens[position].start] in "@＠"
