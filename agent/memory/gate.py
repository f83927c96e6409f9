"""Decides whether an entry may enter long-term memory: it must be confident, useful and not known already."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from agent.language.names import Names
from agent.language.search_words import index_words
from agent.language.terms import terms_of, vague_terms
from agent.memory.contradictions import Conflict, conflict
from agent.memory.preferences import is_about_answers, styles_in
from agent.memory.subjects import alternatives
from domain.memories import Layer, Memory, Rule
from domain.people import Roster

MIN_CONFIDENCE = 0.7
MAX_TEXT = 300
MAX_ENTRIES = 1000
FEWEST_WORDS = 3  # or Chinese characters

_ARTICLES = {"a", "an", "the", "our"}
_SECRET = re.compile(
    r"\bxox[a-z]-|\bxapp-|\bsk-[\w-]{16}|\d{6,}:[\w-]{30}|\b(password|passcode|api key|token) ?(is\b|[:=])"
    r"|密[码碼]\s*[是为為:：]",
    re.IGNORECASE,
)


class GateOutcome(StrEnum):
    ADMITTED = "admitted"
    CONFIRMED = "confirmed"  # known already; its expiry starts again
    DISPUTED = "disputed"  # it contradicts what somebody else said, so its teacher is asked
    UNCLEAR = "unclear"  # it may contradict an entry, so its teacher is asked
    UNSURE = "unsure"
    VAGUE = "vague"
    LONG = "long"
    SECRET = "secret"
    TAKEN = "taken"  # the alias names somebody already
    OUTRANKED = "outranked"
    FULL = "full"


@dataclass(frozen=True, slots=True)
class GateDecision:
    outcome: GateOutcome
    entry: Memory | None = None  # what to store
    existing: Memory | None = None  # the entry that it displaces or contests, or that outranks it


def decide(
    candidate: Memory, known: Sequence[Memory], roster: Roster, may_show: Callable[[Memory], bool]
) -> GateDecision:
    """A note is compared only with those that its teacher may see, or the outcome would tell of the others."""
    if reason := _reason_to_refuse(candidate):
        return GateDecision(reason)
    existing = next((memory for memory in known if same_subject(memory, candidate)), None)
    if existing is None:
        if candidate.rule is Rule.ALIAS and Names(roster).resolve(candidate.subject):
            return GateDecision(GateOutcome.TAKEN)
        comparable = [memory for memory in known if may_show(memory) or is_about_answers(memory.text)]
        if contradicted := _contradicted_note(candidate, comparable, roster):
            return _against(candidate, *contradicted, roster)
        is_full = len(known) >= MAX_ENTRIES
        return GateDecision(GateOutcome.FULL) if is_full else GateDecision(GateOutcome.ADMITTED, candidate)
    if roster.id_of(existing.person) == roster.id_of(candidate.person):
        stronger = min(candidate, existing, key=precedence)
        return GateDecision(GateOutcome.CONFIRMED, replace(stronger, id=existing.id, confirmed=candidate.confirmed))
    if candidate.rule is Rule.ALIAS:
        return GateDecision(GateOutcome.TAKEN)
    return _against(candidate, existing, Conflict.SURE, roster)


def _contradicted_note(candidate: Memory, known: Sequence[Memory], roster: Roster) -> tuple[Memory, Conflict] | None:
    """The note that the candidate contradicts most surely, and of several the newest."""
    if candidate.rule or candidate.layer is Layer.SUMMARY:
        return None
    notes = (memory for memory in reversed(known) if not memory.rule and memory.layer is not Layer.SUMMARY)
    alike = (memory for memory in notes if roster.id_of(memory.person) == roster.id_of(candidate.person))
    conflicts = ((memory, found) for memory in alike if (found := conflict(candidate.text, memory.text)))
    return max(conflicts, key=lambda pair: pair[1], default=None)


def _against(candidate: Memory, existing: Memory, certainty: Conflict, roster: Roster) -> GateDecision:
    contesting = replace(candidate, contests=existing.id)
    if certainty is Conflict.POSSIBLE:
        return GateDecision(GateOutcome.UNCLEAR, contesting, existing)
    if precedence(existing) < precedence(candidate):
        return GateDecision(GateOutcome.OUTRANKED, existing=existing)
    if existing.teacher and not roster.same(existing.teacher, candidate.teacher):
        return GateDecision(GateOutcome.DISPUTED, contesting, existing)
    return GateDecision(GateOutcome.ADMITTED, candidate, existing)


def precedence(memory: Memory) -> tuple[int, bool]:
    """A sort key, strongest first: a preference before a fact, and what a person said before an inference."""
    return memory.layer.rank, memory.teacher is None


def same_subject(one: Memory, other: Memory) -> bool:
    """Whether two entries are about the same thing. Never fuzzy: "launch on Monday" is not "launch on Friday"."""
    if one.rule is not other.rule:
        return False
    if one.rule is Rule.ALIAS:
        return index_words(one.subject) == index_words(other.subject)
    if one.rule:
        return alternatives(one.subject) == alternatives(other.subject)
    return one.person == other.person and index_words(one.text) - _ARTICLES == index_words(other.text) - _ARTICLES


def _reason_to_refuse(candidate: Memory) -> GateOutcome | None:
    if candidate.confidence < MIN_CONFIDENCE:
        return GateOutcome.UNSURE
    if len(candidate.text) > MAX_TEXT:
        return GateOutcome.LONG
    if _SECRET.search(candidate.text):
        return GateOutcome.SECRET
    return None if _is_specific(candidate) else GateOutcome.VAGUE


def _is_specific(candidate: Memory) -> bool:
    if candidate.rule:
        return bool(terms_of(candidate.subject) - vague_terms())
    if styles_in(candidate.text):
        return True
    return bool(terms_of(candidate.text)) and len(index_words(candidate.text)) >= FEWEST_WORDS
