"""Gives each message a frame: what it intends, whom and what it names, and by when."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, groupby

from agent.language.chat_history import ChatHistory
from agent.language.clauses import Clause, clauses_of
from agent.language.deadlines import Deadline, find_deadlines
from agent.language.names import Names
from agent.language.scorer import trained
from agent.language.standup_entries import only_entries, standup_entries
from agent.language.tokens import LINK, QUOTE, WHEN, WHO, Token, folded
from agent.perception.grammar.group_requests import as_group_request, audiences_in
from agent.perception.grammar.mentions import mentions_in
from agent.perception.grammar.message import Message
from agent.perception.grammar.parties import in_the_singular, parties_in
from agent.perception.grammar.standup_lines import standup_lines
from agent.perception.grammar.stray_days import dates_something_else
from domain.events import Event, Modality
from domain.frames import Frame, Statement, WorkMention
from domain.people import EVERYONE, Roster
from domain.teams import Team

_PLAIN_CUES = {"<not>": "not", LINK: "link", QUOTE: "quote", WHEN: "when", "please": "please"}


class Classifier:
    def __init__(self, team: Team, roster: Roster, history: Iterable[Event] = ()) -> None:
        """In `history`, a deadline such as "two days before the launch" may find the day of its event."""
        self._team, self._roster, self._names = team, roster, Names(roster)
        self._history = ChatHistory(history)

    def frame(self, event: Event, stated: Sequence[Deadline] = ()) -> Frame:
        """`stated` are deadlines that the caller has found. Each replaces any other that it overlaps."""
        if standup := self._standup(event):
            return standup
        message = self._parse(event, stated)
        message, mentions = self._to_the_group(event, stated) or (message, mentions_in(message))
        statements = tuple(_statement(message, clause) for clause in message.clauses)
        whole = _frame(event, message, statements, mentions)
        if sum(mention.form == "list" for mention in mentions) < 2:
            return whole
        by_clause = {mention.clause: mention for mention in mentions}
        lines = []
        for _, numbers in groupby(range(len(statements)), key=lambda at: message.clauses[at].line):
            line = list(numbers)
            own = tuple(replace(by_clause[at], clause=at - line[0]) for at in line if at in by_clause)
            lines.append(_frame(event, message, statements[line[0] : line[-1] + 1], own))
        return replace(whole, lines=tuple(lines))

    def salience(self, event: Event) -> float:
        """How likely the message is to raise, take on or change work, from 0 to 1."""
        return trained().salience(salience_features(self.frame(event)))

    def _to_the_group(self, event: Event, stated: Sequence[Deadline]) -> tuple[Message, tuple[WorkMention, ...]] | None:
        """The message with "everyone" read as a name, if it then asks something of them."""
        if not (audiences := list(audiences_in(folded(event.text)))):
            return None
        message = self._parse(event, stated, audiences)
        judged = (as_group_request(message, m) if m.person == EVERYONE else m for m in mentions_in(message))
        mentions = tuple(filter(None, judged))
        return (message, mentions) if any(mention.person == EVERYONE for mention in mentions) else None

    def _standup(self, event: Event) -> Frame | None:
        if not (entries := standup_entries(event.text)):
            return None
        message = self._parse(replace(event, text=only_entries(event.text, entries)))
        lines = []
        for line in standup_lines(message, entries):
            statements = tuple(_statement(line.message, clause) for clause in line.message.clauses)
            lines.append(replace(_frame(event, line.message, statements, line.mentions), section=line.section))
        if not lines:
            return None
        statements = tuple(statement for part in lines for statement in part.statements)
        firsts = accumulate((len(part.statements) for part in lines), initial=0)
        mentions = (
            replace(m, clause=first + m.clause)
            for part, first in zip(lines, firsts, strict=False)
            for m in part.mentions
        )
        return replace(_frame(event, message, statements, tuple(mentions)), lines=tuple(lines))

    def _parse(self, event: Event, stated: Sequence[Deadline] = (), audiences: Sequence[Token] = ()) -> Message:
        people, text = dict(self._people(event)), folded(event.text)
        parties = parties_in(text, people, self._speaker(event))
        people |= dict.fromkeys(audiences, EVERYONE)
        deadlines = find_deadlines(event.text, self._team.said_at(event), self._team, self._history.before(event))
        apart = (found for found in deadlines if all(found.end <= s.start or s.end <= found.start for s in stated))
        deadlines = sorted([*apart, *stated], key=lambda found: found.start)
        known = [*people, *(Token(WHEN, found.start, found.end) for found in deadlines)]
        is_turn = event.modality is Modality.FILE and bool(event.speaker_name or event.seconds)
        return Message(
            self._speaker(event),
            clauses_of(event.text, [*parties, *known, *in_the_singular(text, [*parties, *audiences])]),
            {token.start: person for token, person in reversed(people.items())},
            {found.start: found.day for found in deadlines},
            tuple(sorted((token.start, token.end) for token in known)),
            is_document=event.modality is Modality.FILE and not is_turn,
            event_days=frozenset(found.start for found in deadlines if found.is_event),
            is_spoken=is_turn,
            parties={token.start: party for token, party in parties.items()},
        )

    def _people(self, event: Event) -> Iterator[tuple[Token, str]]:
        """The platform's mentions come first: they are right even when two people share a name."""
        taken: set[int] = set()
        position = 0
        for mention in event.mentions:
            start = event.text.find(mention.text, position)
            if start >= 0 and mention.text and (person := self._roster.get(mention.account)):
                position = start + len(mention.text)
                taken.update(range(start, position))
                yield Token(WHO, start, position), person.id
        for match in self._names.find(event.text):
            if match.start not in taken:
                yield Token(WHO, match.start, match.end), match.person.id

    def _speaker(self, event: Event) -> str | None:
        person = self._roster.get(event.speaker)
        if person is None and event.speaker_name:
            person = self._names.resolve(event.speaker_name)
        return person.id if person else None


def salience_features(frame: Frame) -> set[str]:
    features = {*frame.cues, f"terms:{min(len(frame.terms), 8) // 2}"}
    for mention in frame.mentions:
        features |= {
            f"mention:{mention.intent}",
            f"mention:{mention.intent}.{mention.form}",
            *(f"mention:{mark}" for mark in mention.marks),
        }
    return features | ({"addressed"} if frame.addressee else set())


def _frame(
    event: Event, message: Message, statements: tuple[Statement, ...], mentions: tuple[WorkMention, ...]
) -> Frame:
    return Frame(
        event,
        message.speaker,
        None if message.addressee() == EVERYONE else message.addressee(),
        mentions,
        statements,
        frozenset(("link",) if event.attachments else ()).union(*(statement.cues for statement in statements)),
        frozenset().union(*(statement.terms for statement in statements)),
        tuple(person for statement in statements for person in statement.people),
        tuple(day for statement in statements for day in statement.days),
        message.entities,
    )


def _statement(message: Message, clause: Clause) -> Statement:
    cues = {*clause.cues, *(name.partition(".")[0] for name in clause.cues)}
    cues |= {cue for label, cue in _PLAIN_CUES.items() if label in clause.labels}
    cues |= {"asks"} if clause.closer == "?" else set()
    cues |= {"stray day"} if dates_something_else(message, clause) else set()
    days, people = message.days_in(clause), message.named_in(clause)
    return Statement(clause.start, clause.stop, clause.sentence, frozenset(cues), clause.terms, days, people)
