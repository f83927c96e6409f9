"""Nested lists, where a name stands above its tasks, or the name and the day under their task."""

from collections.abc import Iterable

from agent.language.clauses import Clause
from agent.language.tokens import WHEN, WHO
from agent.perception.grammar.candidates import Candidate
from agent.perception.grammar.message import POSSESSIVES, TICKS, Message
from agent.perception.grammar.outline import Line

OPENERS = ("<bullet>", "<number>", "<role>")
TIME = (WHEN, "<preposition>", "<after_when>")
_BESIDE_A_NAME = (*OPENERS, *TIME, WHO, "<myself>", "<honorific>", "<list_label>")
_NOT_ASSIGNING = frozenset({"attendance", "thanks", "absence", "leisure", "signup"})


def inherited_owner(message: Message, line: Line) -> str | None:
    """Whom the labels under an item name, or else the nearest one above it."""
    if not line.is_item or has_own_subject(line):
        return None
    return _first(_name_in(message, other) for other in (*line.below, *line.above))


def labels_around(line: Line) -> list[Clause]:
    """The clauses of the lines that may give this one its owner or its day."""
    headings = (other for other in line.above if not is_title(other))
    return [clause for other in (*line.below, *headings) if is_label(other) for clause in other.clauses]


def is_nested_task(message: Message, line: Line, entry: Candidate, *, is_headed: bool) -> bool:
    """Whether a line that takes its owner from another is work to do, and not a topic, a remark or finished."""
    clause, notes = message.clauses[entry.at], list(filter(is_label, line.below))
    is_struck = clause.text.endswith("~", 0, clause.start) and clause.text.startswith("~", clause.stop)
    if is_struck or any(map(_is_tick, (each for other in (line, *line.below) for each in other.clauses))):
        return False
    headings = (other.clauses[-1] for other in line.above if other.is_item or other.clauses[-1].closer == ":")
    if any(not _NOT_ASSIGNING.isdisjoint(heading.cues) for heading in headings):
        return False
    first = clause.skip(1, *OPENERS, *TIME, "<list_label>")
    is_order = entry.action.verb == "work" or (clause.after(first + 1, "<determiner>") and not clause.is_chinese)
    has_details = any("due" in each.cues or each.find("<role>") for other in (line, *notes) for each in other.clauses)
    if len(notes) < len(line.below) and len(entry.action.terms) < 2:
        return False  # a project's name, with its tasks under it
    if has_details or (is_order and not _is_remark(clause, first)):
        return True
    is_under_name = bool(line.above) and _name_in(message, line.above[0]) is not None
    return is_headed and is_under_name and not line.below and not clause.find("<finite>", "<past>", "<not>")


def _is_remark(clause: Clause, first: int) -> bool:
    """Tells "test the server" from "test server is down" and "tested the server"."""
    if clause.after(first, "<verb>"):
        return clause.key(first + 2) in ("is", "are", "was", "were")
    return bool(clause.after(first, "<past>", "<finite>", "<doing>"))


def is_title(line: Line) -> bool:
    """Such as "This week's action items", whose week is no deadline."""
    return any("minutes" in clause.cues for clause in line.clauses)


def _is_tick(clause: Clause) -> bool:
    first = clause.skip(1, "<bullet>", "已")
    return bool(clause.find(*TICKS)) or clause.words(first).lower() in ("done", "x", "完成")


def is_label(line: Line) -> bool:
    """Whether the line says only who or when: "Ana:", "Owner: Ana", "due Friday", "Ana (design)"."""
    worded = [clause for clause in line.clauses if clause.skip(1, *_BESIDE_A_NAME) < clause.end]
    return all(line.below and clause.text.endswith(("(", "（"), 0, clause.start) for clause in worded)


def _name_in(message: Message, line: Line) -> str | None:
    """The person whom a label names."""
    if not is_label(line):
        return None
    named = _first(person for clause in line.clauses for person in message.people_in(clause))
    return named or (message.speaker if any(clause.find("<myself>") for clause in line.clauses) else None)


def has_own_subject(line: Line) -> bool:
    """Whether the line names its own subject, as in "Ana to call" or "I'll call"."""
    clause = line.clauses[0]
    first = clause.skip(1, *OPENERS)
    return clause.key(first) in (WHO, "i", "我") and clause.key(first + 1) not in POSSESSIVES


def _first(people: Iterable[str | None]) -> str | None:
    return next(filter(None, people), None)
