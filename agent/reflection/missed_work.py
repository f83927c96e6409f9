"""Finds work that the list has missed: somebody asks after it, or reports it finished, and no todo is about it."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import cache, partial
from itertools import chain

from agent.language.data_files import load_toml
from agent.language.lexicon import lexicon
from agent.language.names import Names
from agent.language.references import share_a_reference
from agent.language.script import has_han, simplified
from agent.language.terms import approx_word_count, terms_of, vague_terms
from agent.language.tokens import folded
from domain.changes import Change, Finding
from domain.events import Event, Modality
from domain.people import Roster
from domain.todos import Evidence, Status, Todo

CONFIDENCE = 0.3  # among the other suggestions, which range from 0.2 to 0.4
MAX_MESSAGE = 300  # characters; a longer one is a report or a paste, and not a word between colleagues
MAX_SUBJECT_WORDS = 6
NEARBY = 500  # messages on either side, in which an answer or an earlier mention is looked for
ANSWERED_WITHIN = timedelta(hours=4)
ASKED_AFTER = Finding("asked_after")
REPORTED_DONE = Finding("reported_done")

_patterns = partial(load_toml, __package__, "missed_work")
_CLAUSE = re.compile(r"(?:(?![,;:.!?](?: |$)| --? |[，；：。！？\n]).)+")

WorkIn = Callable[[Event], str]  # the one thing that a message asks for or promises, in its words; or else empty


@dataclass(frozen=True, slots=True)
class _Sign:
    """A message that asks after work or reports it."""

    event: Event
    kind: str  # the list of phrases that it matched
    subject: str  # empty for a bare "done"
    action: str = ""
    is_own: bool = False  # the speaker did it

    @property
    def is_report(self) -> bool:
        return self.kind.startswith("reports")


def missed_work(said: Sequence[Event], listed: Sequence[Todo], roster: Roster, work_in: WorkIn) -> Iterator[Change]:
    """New todos to suggest, the latest first. `listed` is all work that is known, or was offered or rejected."""
    names, by_message = Names(roster), {(event.chat, event.message): event for event in said if not event.part}
    cited = {each.key for todo in listed for each in todo.evidence}
    about = [*(todo.title for todo in listed), *(each.quote for todo in listed for each in todo.evidence[:1])]
    for at, event in reversed(list(enumerate(said))):
        if (sign := _sign_in(event, names)) is None:
            continue
        nearby = [other for other in said[max(0, at - NEARBY) : at + NEARBY] if other.chat == event.chat]
        parent = by_message.get((event.chat, event.reply_to or ""))
        if event.key in cited or (parent and parent.key in cited) or _is_settled(sign, nearby):
            continue
        todo = _from_subject(sign, nearby, names) if sign.subject else parent and _from_parent(sign, parent, work_in)
        subject = sign.subject or (_without_verb(todo.title) if todo else "")
        if todo and _is_work(subject, names) and not any(_is_about(subject, text) for text in about):
            about.append(subject)
            todo = todo.with_owners(map(roster.id_of, todo.owners))
            yield Change(None, todo, CONFIDENCE, doubt=REPORTED_DONE if sign.is_report else ASKED_AFTER)


def _is_settled(sign: _Sign, nearby: Sequence[Event]) -> bool:
    """Whether a question's answer leaves nothing to track. To "is it done?", any answer but "not yet" does."""
    if sign.is_report:
        return False
    asked = sign.event
    later = [e for e in nearby if e.time > asked.time and e.speaker != asked.speaker]
    replies = (e for e in later if e.reply_to and e.reply_to in (asked.message, asked.reply_to))
    straight = (e for e in later[:1] if not e.reply_to and e.time - asked.time < ANSWERED_WITHIN)
    answer = next(chain(replies, straight), None)
    if answer is None or re.search(_patterns()["not_yet"], folded(answer.text)):
        return False
    return sign.kind == "checks" or bool(re.search(_patterns()["finished"], folded(answer.text)))


def _from_subject(sign: _Sign, nearby: Sequence[Event], names: Names) -> Todo | None:
    """People finish things all day, so a report counts only if somebody else had spoken of that work."""
    event, subject, is_chinese = sign.event, sign.subject, has_han(sign.event.text)
    if not sign.is_report:
        follow_up = "跟进" if simplified(event.text) == event.text else "跟進"
        title = _capitalised(sign.action) or (follow_up + subject if is_chinese else f"Follow up on {subject}")
        addressed = next((match.person.id for match in names.find(event.text) if match.start <= 1), None)
        return Todo(title, event.chat, event.time, owner=addressed, evidence=(Evidence.of(event),))
    others = (e for e in nearby if e.time < event.time and e.speaker != event.speaker)
    if (wanted := next((e for e in others if _is_short(e) and _terms(subject) <= terms_of(e.text)), None)) is None:
        return None
    title = f"完成{subject}" if is_chinese else f"Finish {subject}"
    owner, evidence = event.speaker if sign.is_own else None, (Evidence.of(wanted), Evidence.of(event))
    return Todo(title, event.chat, wanted.time, owner=owner, status=Status.DONE, evidence=evidence)


def _from_parent(sign: _Sign, parent: Event, work_in: WorkIn) -> Todo | None:
    if not (_is_short(parent) and (action := work_in(parent))):
        return None
    owner, status = (sign.event.speaker, Status.DONE) if sign.is_report else (None, Status.OPEN)
    evidence = (Evidence.of(parent), Evidence.of(sign.event))
    return Todo(_capitalised(action), parent.chat, parent.time, owner=owner, status=status, evidence=evidence)


def _sign_in(event: Event, names: Names) -> _Sign | None:
    if not _is_short(event) or event.forwarded or event.modality not in (Modality.TEXT, Modality.VOICE):
        return None
    if not re.search(_patterns()["hint"], folded(event.text)):  # spares most messages the search for names
        return None
    start = next((match.end for match in names.find(event.text) if match.start <= 1), 0)
    for clause in _CLAUSE.finditer(event.text, start):
        words, is_question = clause[0].strip(" -?"), event.text[clause.end() :].startswith(("?", "？"))
        for kind, pattern in _phrases():
            if not (is_question and kind.startswith("reports")) and (found := pattern.fullmatch(folded(words))):
                parts = {name: words[slice(*found.span(name))] for name, text in found.groupdict().items() if text}
                subject = re.sub(r"^(?:The|[Tt]hat|[Tt]hose|[Mm]y) ", "the ", parts.get("subject", "").strip())
                return _Sign(event, kind, subject, parts.get("action", ""), found.groupdict().get("own") is not None)
    return None


def _is_work(subject: str, names: Names) -> bool:
    """Whether the words name a piece of work, and not a person, a pastime or something that they only point at."""
    plain, lists = folded(subject), lexicon().words
    if not 0 < approx_word_count(_terms(subject)) <= MAX_SUBJECT_WORDS or re.search(_patterns()["no_name"], plain):
        return False
    private = lists["personal"] | lists["leisure"]
    is_private = not private.isdisjoint(plain.split()) or any(word in plain for word in private if has_han(word))
    return not (is_private or names.find(subject))


def _is_about(subject: str, text: str) -> bool:
    """Loose on purpose: a second offer of listed work is worse than none of missed work."""
    wanted = _terms(subject)
    return bool(share_a_reference(subject, text)) or 3 * len(wanted & terms_of(text)) >= len(wanted)


def _terms(subject: str) -> frozenset[str]:
    return terms_of(subject) - vague_terms()


def _is_short(event: Event) -> bool:
    return len(event.text) <= MAX_MESSAGE


def _without_verb(title: str) -> str:
    return title if has_han(title) else title.partition(" ")[2]


def _capitalised(words: str) -> str:
    return words[:1].upper() + words[1:]


@cache
def _phrases() -> list[tuple[str, re.Pattern[str]]]:
    """Each pattern, after the name of its list."""
    patterns = _patterns()

    def compiled(phrase: str) -> re.Pattern[str]:
        phrase = phrase.replace("{subject}", "(?P<subject>.{2,60}?)").replace("{deliverable}", patterns["deliverable"])
        return re.compile(f"(?:{patterns['lead']}){{0,3}}(?:{phrase})(?:{patterns['tail']}){{0,3}}")

    kinds = ("asks_bare", "reports_bare", "asks", "checks", "reports")
    return [(kind, compiled(phrase)) for kind in kinds for phrase in patterns[kind]]
