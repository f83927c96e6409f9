"""The lines of a stand-up, each with whose it is and the work that it plans."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from agent.language.lexicon import lexicon
from agent.language.standup_entries import Entry
from agent.language.terms import terms_of
from agent.language.tokens import WHO, folded
from agent.perception.grammar.actions import action_named
from agent.perception.grammar.constructions import stated
from agent.perception.grammar.due_days import due_day
from agent.perception.grammar.mentions import mentions_in
from agent.perception.grammar.message import POSSESSIVES, TICKS, Message
from domain.frames import Intent, Section, WorkMention

_TITLE_WORDS = "stand-up standup daily update status report check-in submitted posted 站会 日报 晨会 周报 提交"
_BYLINE = re.compile(r"\b(?:from|by|for) |'s |的|posted|submitted")
_MINUTES = re.compile(r"\b(?:minutes|meeting notes|attendees|agenda)\b|纪要|会议记录|出席|参会")
_CONTINUING = re.compile(
    r"^(?:(?:still|continu(?:e|ing)|keep|carry(?:ing)? on|more|start(?:ing)?)(?: to)?(?: work(?:ing)?)?(?: on| with)?"
    r"|work(?:ing)? on) (?=\w)|^(?:继续|繼續|开始|開始|计划|計劃|打算)",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class StandupLine:
    message: Message  # of this line alone, spoken by its author
    section: Section | None  # None for a line that is read like any other message
    mentions: tuple[WorkMention, ...]


def standup_lines(message: Message, entries: Sequence[Entry]) -> list[StandupLine]:
    """None at all for minutes that happen to have the same headings, or a stand-up whose author is unknown."""
    parts = [(entry, part) for entry in entries if (part := _part(message, entry)).clauses]
    bylines = [entry for entry, part in parts if entry.precedes_heading and _is_only_a_name(part)]
    assigned = [entry for entry, part in parts if entry.section and entry not in bylines and _opens_with_name(part)]
    if len(assigned) > 1 or any(_MINUTES.search(_words(part)) for entry, part in parts[:2] if not entry.section):
        return []
    author = None if message.is_document else message.speaker
    lines = []
    for entry, part in parts:
        # A name alone above one stand-up may only address its reader.
        if entry in bylines and (len(bylines) > 1 or not author or _BYLINE.search(_words(part))):
            author = next(person for clause in part.clauses for person in part.people_in(clause))
        else:
            lines.append(_line(replace(part, speaker=author), entry.section if author else None))
    return lines if any(line.section for line in lines) else []


def _part(message: Message, entry: Entry) -> Message:
    first, last = (bisect_left(message.clauses, at, key=lambda clause: clause.start) for at in (entry.start, entry.end))
    return replace(message, clauses=message.clauses[first:last], is_document=False)


def _words(part: Message) -> str:
    return folded(part.clauses[0].text[part.clauses[0].start : part.clauses[-1].stop])


def _is_only_a_name(part: Message) -> bool:
    people = [person for clause in part.clauses for person in part.people_in(clause)]
    return len(people) == 1 and all(clause.terms <= terms_of(_TITLE_WORDS) for clause in part.clauses)


def _opens_with_name(part: Message) -> bool:
    first = part.clauses[0]
    return first.key(1) == WHO and first.key(2) not in POSSESSIVES and part.people_in(first)[0] != part.speaker


def _line(part: Message, section: Section | None) -> StandupLine:
    mentions = mentions_in(part)
    plain = [mention for mention in mentions if "ambiguous" not in mention.marks]
    is_for_others = any(mention.intent in (Intent.REQUEST, Intent.ASSIGN, Intent.CALL) for mention in plain)
    if section is Section.BLOCKERS:
        return StandupLine(part, section, tuple(plain) if is_for_others else ())
    if section is None or is_for_others or _opens_with_name(part):
        return StandupLine(part, None, mentions)
    is_promise = any(mention.form in ("will", "going", "hui") for mention in plain)
    if section is not Section.PLAN and not is_promise:
        return StandupLine(part, section, ())
    if not is_promise and _is_reported(part):
        return StandupLine(part, Section.PAST, ())
    return StandupLine(part, Section.PLAN, tuple(_planned(part))[:1])


def _is_reported(part: Message) -> bool:
    """Today's lines may tell of this morning: "sent the budget", "budget ✅", 已提交报销单."""
    first, lists = part.clauses[0], lexicon().words
    verb = first.key(first.skip(1, "i", "have", "<adverb>"))
    is_ticked = any(clause.find(*TICKS) or clause.words().lower() == "done" for clause in part.clauses)
    is_past = verb in lists["past"] and verb not in lists["verb"]
    return is_ticked or is_past or not {"done.yi", "done.wan"}.isdisjoint(first.cues) or first.find("了") is not None


def _planned(part: Message) -> Iterator[WorkMention]:
    """The work of each clause, the clearest first: a label such as "Billing:" comes last."""
    for at, clause in sorted(enumerate(part.clauses), key=lambda pair: pair[1].closer == ":"):
        said = stated(part, at)
        is_worded = said and said.action.text and (not said.is_ambiguous or said.form in ("clipped", "bare", "plain"))
        action = said.action if said and is_worded else action_named(clause)
        is_label = clause.closer == ":" and len(part.clauses) == 1
        if action.text and not is_label:
            text, has_verb = _without_continuing(action.text)
            marks = {"verb:work" if has_verb or action.verb not in ("none", "unknown") else "verb:none"}
            marks |= {"hedge", "unreal", "condition"} & clause.cues.keys()
            marks |= {"not"} if clause.after(1, "<not>") or clause.find("<not>", end=min(4, clause.end)) else set()
            due = due_day(part, clause, part.clauses[:at], part.clauses[at + 1 :])
            yield WorkMention(Intent.PROMISE, "list", text, action.terms, frozenset(marks), at, part.speaker, due)


def _without_continuing(action: str) -> tuple[str, bool]:
    """Turns "continue writing the guide" into "write the guide", and tells whether it had such an opening."""
    rest = _CONTINUING.sub("", action)
    if rest == action or not action[0].isascii():
        return rest, rest != action
    first, _, others = rest.partition(" ")
    if (
        first.endswith("ing")
        and first in lexicon().base_forms
        and terms_of(others)
        and others.startswith(("the ", "a "))
    ):
        return f"{lexicon().base_forms[first]} {others}", True
    return rest if first in lexicon().words["verb"] and others.startswith(("the ", "a ")) else f"work on {rest}", True
