"""Meeting notes and task tables, where a name beside some words is an assignment."""

from agent.language.clauses import Clause
from agent.language.tokens import WHEN, WHO
from agent.perception.grammar.actions import VerbPhrase, action_named
from agent.perception.grammar.candidates import Candidate
from agent.perception.grammar.constructions import stated
from agent.perception.grammar.message import POSSESSIVES, Message
from agent.perception.grammar.nested_lists import (
    OPENERS,
    TIME,
    has_own_subject,
    inherited_owner,
    is_label,
    is_nested_task,
    is_title,
    labels_around,
)
from agent.perception.grammar.outline import Line, outline_of
from domain.frames import Intent


def listed(message: Message) -> list[Candidate]:
    lines = outline_of(message)
    if not lines or (len(lines) == 1 and not message.is_document):
        return []
    is_headed = message.is_document or is_title(lines[0])
    by_line: dict[Line, Candidate] = {}
    for line in lines:
        is_detail = any(other in by_line for other in line.above) and not has_own_subject(line)
        if not is_detail and (entry := _entry(message, line, is_headed=is_headed)):
            entry.related = labels_around(line)
            by_line[line] = entry
    entries = list(by_line.values())
    if message.is_document and not _has_action_heading(message, entries):
        entries = [entry for entry in entries if _is_task(message, entry)]
    if is_headed:
        for entry in entries:
            entry.marks.add("headed")
    elif not any(entry.action.verb == "work" or message.days_in(message.clauses[entry.at]) for entry in entries):
        return []  # names beside dishes or sizes
    return [entry for entry in entries if entry.marks or len(entries) > 1]


def _entry(message: Message, line: Line, *, is_headed: bool) -> Candidate | None:
    if person := inherited_owner(message, line):
        entry = _assignment(message, line, person)
        return entry if entry and is_nested_task(message, line, entry, is_headed=is_headed) else None
    person = next(filter(None, (_owner(message, clause) for clause in line.clauses)), None)
    return _assignment(message, line, person) if person else None


def _has_action_heading(message: Message, entries: list[Candidate]) -> bool:
    if message.is_heading(message.clauses[0]) or any(message.clauses[entry.at].line == 0 for entry in entries):
        return False
    return any("minutes" in clause.cues for clause in message.clauses if clause.line == 0)


def _is_task(message: Message, entry: Candidate) -> bool:
    """Tells "Ana: order paper" from what minutes also hold: "Ana (sales)", "Ana: prices are up"."""
    clause = message.clauses[entry.at]
    line = [
        other
        for other in (*message.before(entry.at), *message.clauses[entry.at : entry.at + 4])
        if other.line == clause.line
    ]
    if any("todo" in other.cues or "due" in other.cues for other in line):
        return True
    if (outright := stated(message, entry.at)) and not outright.is_ambiguous:
        return True
    verb = clause.skip(1, *OPENERS, WHO, "<honorific>", "<article>", "<adverb>", WHEN)
    if "narration" in clause.cues or (clause.after(verb, "<past>") and not clause.after(verb, "<verb>")):
        return False
    is_statement = clause.find("<finite>", start=verb + 1) is not None
    opens_with_verb = clause.after(verb, "<verb>") is not None or "把" in clause.labels
    return not is_statement and (opens_with_verb or any(map(message.days_in, line)))


def _assignment(message: Message, line: Line, person: str) -> Candidate | None:
    work = [at for at in line.positions if _names_work(message.clauses[at])]
    if not work or is_label(line) or any("attendance" in clause.cues for clause in line.clauses):
        return None
    first = message.clauses[work[0]]
    if _tells_what_happened(first):
        return None
    outright = stated(message, work[0])
    action = (
        outright.action
        if outright and not outright.is_ambiguous and outright.action.terms
        else action_named(first, after=first.skip(first.skip(1, "<bullet>"), "will", "to", "please"))
    )
    if len(action.terms) < 2 and len(work) > 1 and first.closer == ":":
        more = action_named(message.clauses[work[1]])
        action = VerbPhrase(f"{action.text}: {more.text}", action.terms | more.terms, more.verb)
    marks = {"bulleted"} if line.is_item or line.clauses[0].after(1, "<bullet>", "<number>") else set()
    return Candidate(work[0], Intent.ASSIGN, "list", action, person, marks)


def _owner(message: Message, clause: Clause) -> str | None:
    """A name that opens or closes the clause, and is not part of its story."""
    first = clause.skip(1, *OPENERS)
    if first < clause.end == clause.skip(first, "<myself>"):
        return message.speaker
    if clause.key(first) == WHO and clause.key(first + 1) not in POSSESSIVES:
        is_assigned = any(cue.startswith("assign.") for cue in clause.cues)
        return (
            message.people_in(clause)[0] if is_assigned or not clause.after(first + 1, "<finite>", "<past>") else None
        )
    last = clause.trim(1, clause.end, *TIME, "<role>") - 1
    if clause.key(last) == WHO and not clause.after(last - 1, "<joint>"):
        return message.people_in(clause)[-1]
    return None


def _names_work(clause: Clause) -> bool:
    is_heading = clause.line == 0 and "minutes" in clause.cues and clause.closer == ":"
    return not is_heading and bool(clause.terms_in(clause.skip(1, *OPENERS, *TIME, WHO, "<honorific>"), clause.end))


def _tells_what_happened(clause: Clause) -> bool:
    """Notes also record the meeting itself: "Ana showed the results", 子豪汇报了实验."""
    if clause.is_chinese:
        return clause.find("了", "已", "已经") is not None
    word = clause.skip(1, *OPENERS, WHO)
    return clause.key(word).endswith("ed") and not clause.after(word, "<verb>")
