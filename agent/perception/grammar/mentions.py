"""The pieces of work in one message: who is to do what, by when."""

from collections.abc import Iterator
from dataclasses import replace

from agent.language.action_text import points_back
from agent.language.clauses import Clause
from agent.language.contrast import swap_a_noun
from agent.language.terms import terms_of
from agent.perception.grammar.candidates import SUBJECTLESS_FORMS, Candidate
from agent.perception.grammar.constructions import further, implied, stated, unowned
from agent.perception.grammar.due_days import due_day
from agent.perception.grammar.lists import listed
from agent.perception.grammar.message import Message
from agent.perception.grammar.parties import YOU, Party
from agent.perception.grammar.remarks import without_remarks
from domain.frames import Intent, WorkMention

_DOUBTS = frozenset({
    "unreal", "condition", "hedge", "hearsay", "courtesy", "question", "floor", "absence", "listed", "another",
    "progress", "problem",
})  # fmt: skip


def mentions_in(message: Message) -> tuple[WorkMention, ...]:
    found = _merged(message, list(without_remarks(message, _candidates(message))))
    return tuple(_mention(message, found, number) for number in range(len(found)))


def _candidates(message: Message) -> list[Candidate]:
    in_lists, outright = listed(message), list[Candidate]()
    list_lines = {clause.line for entry in in_lists for clause in (message.clauses[entry.at], *entry.related)}
    gives_up = any(cue.startswith(("refuse", "handover", "call.")) for clause in message.clauses for cue in clause.cues)
    for at, clause in enumerate(message.clauses):
        if clause.line in list_lines or (in_lists and clause.line == 0 and not _is_dated_promise(message, at)):
            continue
        entry = further(message, at, outright[-1] if outright else None) or stated(message, at)
        if entry is None or entry.is_ambiguous:
            entry = unowned(message, at) or entry
        is_excuse = entry and entry.intent is not Intent.CALL and "absence" in clause.cues and gives_up
        # In a document, words beside a name have been judged as a line of a list already.
        is_judged = in_lists or (message.is_document and entry and entry.person not in (None, message.speaker))
        if entry and not is_excuse and not (is_judged and entry.is_ambiguous):
            outright.append(entry)
    if _is_sign_up(message):
        return [entry for entry in outright if not entry.is_ambiguous]
    return sorted(in_lists + outright, key=lambda entry: entry.at) or list(filter(None, [implied(message)]))


def _is_dated_promise(message: Message, at: int) -> bool:
    """Whether a clause above a list is work of its own, and not the list's heading."""
    clause, entry = message.clauses[at], stated(message, at)
    is_promise = entry is not None and entry.intent is Intent.PROMISE and not entry.is_ambiguous
    return is_promise and clause.closer != ":" and bool(message.days_in(clause))


def _is_sign_up(message: Message) -> bool:
    """Whether its first line announces an outing or a group order, and further lines follow."""
    heading = (clause for clause in message.clauses if clause.line == 0)
    return any(not {"signup", "leisure"}.isdisjoint(clause.cues) for clause in heading) and message.clauses[-1].line > 0


def _merged(message: Message, candidates: list[Candidate]) -> list[Candidate]:
    """Later clauses mostly go on about the same work: "I'll write the quote, and get it to them by Friday"."""
    kept: list[Candidate] = []
    for entry in candidates:
        if not kept or _is_separate(message, kept[-1], entry):
            kept.append(entry)
            continue
        last = kept[-1]
        is_clearer = entry.clarity > last.clarity
        names_it = bool(entry.action.terms) and not points_back(entry.action.text)
        if (is_clearer and names_it) or (entry.action.text and not last.action.text and (names_it or entry.clarity)):
            last.action, last.at = entry.action, entry.at
        if is_clearer:
            last.intent, last.form, last.person = entry.intent, entry.form, entry.person
    return kept


def _is_separate(message: Message, last: Candidate, entry: Candidate) -> bool:
    clause, previous = message.clauses[entry.at], message.clauses[entry.at - 1]
    if "list" in (last.form, entry.form) or entry.form == "todo" or "further" in entry.marks:
        return True
    if "further" in previous.cues and entry.at - 1 > last.at and entry.action.text:
        return True
    if last.person and entry.person and last.person != entry.person and entry.form not in SUBJECTLESS_FORMS:
        return True
    if not entry.action.terms or not last.action.terms or Intent.NEED in (last.intent, entry.intent):
        return False
    if "further" in clause.cues or previous.closer in ";\n":
        return True
    if (
        message.days_in(clause)
        and message.days_in(message.clauses[last.at])
        and swap_a_noun(last.action.text, entry.action.text)
    ):
        return True  # each has a day of its own
    is_new = last.action.terms.isdisjoint(entry.action.terms) and not points_back(entry.action.text)
    return is_new and last.clarity > 0 and entry.clarity > 0


def _mention(message: Message, found: list[Candidate], number: int) -> WorkMention:
    entry, clause = found[number], message.clauses[found[number].at]
    before, after = _around(message, found, number)
    marks = {*entry.marks, *_marks(entry, clause, [*before, clause, *after])}
    if any(other.intent is Intent.CALL and other is not entry for other in found[max(0, number - 1) : number + 2]):
        marks.add("beside a call")
    due = None if entry.form == "listed" else due_day(message, clause, before, after)
    action = entry.action
    mention = WorkMention(
        entry.intent, entry.form, action.text, action.terms, frozenset(marks), entry.at, entry.person, due
    )
    if party := _party(message, entry, after):
        return replace(mention, person=party.people[0], others=party.people[1:], by_each=party.by_each)
    return mention


def _party(message: Message, entry: Candidate, after: list[Clause]) -> Party | None:
    """The party that the entry's person stands for, if the nearest word for that person is one."""
    if not (message.parties and entry.person):
        return None
    clause, is_promise = message.clauses[entry.at], entry.intent is Intent.PROMISE
    earlier = [each for each in reversed(message.before(entry.at)) if entry.form != "list" or each.line == clause.line]
    is_further = "further" in entry.marks or not clause.find("i", "我")
    if is_promise:
        near = [clause, *earlier] if is_further else [clause]
    else:
        near = [clause, *earlier, *after, *entry.related]
    for token in (token for each in near for token in each.tokens[1:-1]):
        if party := message.parties.get(token.start):
            people = tuple(dict.fromkeys(entry.person if each == YOU else each for each in party.people))
            if entry.person in people and not (YOU in party.people and is_promise):
                return replace(party, people=people)
        elif message.people.get(token.start) == entry.person or (is_promise and token.key in ("i", "我")):
            return None
    return None


def _around(message: Message, found: list[Candidate], number: int) -> tuple[list[Clause], list[Clause]]:
    """The clauses that belong with one mention: its line in a list, or else those up to the next mention."""
    entry, clauses = found[number], message.clauses
    before = clauses[found[number - 1].at + 1 if number else 0 : entry.at]
    after = clauses[entry.at + 1 : found[number + 1].at if number + 1 < len(found) else None]
    if entry.form == "list":
        line = clauses[entry.at].line
        before, after = ([other for other in each if other.line == line] for each in (before, after))
        is_dated = any(map(message.days_in, (*before, clauses[entry.at], *after)))
        return before, after if is_dated else after + entry.related
    return [] if number else before, after


def _marks(entry: Candidate, clause: Clause, own: list[Clause]) -> Iterator[str]:
    yield f"verb:{entry.action.verb}"
    yield from _DOUBTS.intersection(clause.cues)
    yield from (f"near:{cue}" for other in own if other is not clause for cue in _DOUBTS.intersection(other.cues))
    sentence = [other for other in own if other.sentence == clause.sentence]
    private = [clause.words(at, end) for at in range(clause.end) if (end := clause.after(at, "<personal>"))]
    facts = {
        "ambiguous": entry.is_ambiguous,
        "pointer": points_back(entry.action.text) or entry.action.lacks_object,
        "further": "further" in clause.cues,
        "asks": sentence[-1].closer == "?",
        "due": any("due" in other.cues for other in own),
        "own things": clause.find("my", "myself", "我的", "我家"),
        "personal": any("<personal>" in other.labels for other in sentence),
        "personal object": private
        and len(terms_of(" ".join(private)) & entry.action.terms) * 2 > len(entry.action.terms),
    }
    yield from (fact for fact, holds in facts.items() if holds)
