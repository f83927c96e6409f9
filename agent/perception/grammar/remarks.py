"""Words that only arrange the conversation: a heading, "I'll start a thread", "I'll share my screen"."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from agent.language.clauses import Clause
from agent.language.tokens import WHEN
from agent.perception.grammar.actions import action_after
from agent.perception.grammar.candidates import Candidate
from agent.perception.grammar.message import Message


def without_remarks(message: Message, candidates: Iterable[Candidate]) -> Iterator[Candidate]:
    for entry in candidates:
        clause = message.clauses[entry.at]
        if message.is_heading(clause) or (message.is_spoken and _is_done_on_the_spot(message, entry)):
            continue
        if not _is_remark(message, clause):
            yield entry
        elif (joint := _dated_work_after(clause)) and (action := action_after(clause, (joint, joint + 1), entry.form)):
            yield replace(entry, action=action)


def _is_remark(message: Message, clause: Clause) -> bool:
    """With a deadline, "I'll post the figures in this thread" is work. So is starting a thread on a mailing list."""
    if "thread.start" in clause.cues and "elsewhere" not in clause.cues:
        return True
    is_arranging = "thread.gather" in clause.cues or (message.is_spoken and "meeting.run" in clause.cues)
    return is_arranging and "due" not in clause.cues


def _is_done_on_the_spot(message: Message, entry: Candidate) -> bool:
    """Said aloud, "let me find the file" and "let's look at the chart" mean now, unless they say when."""
    clause = message.clauses[entry.at]
    if not entry.action.terms or entry.form not in ("let", "should"):
        return False
    sentence = [other for other in message.clauses[entry.at : entry.at + 3] if other.sentence == clause.sentence]
    return clause.find("let") is not None and not any(
        other.find(WHEN) or "meeting.later" in other.cues for other in sentence
    )


def _dated_work_after(clause: Clause) -> int | None:
    """Where the "and" is in "I'll start a thread and phone the roofer tomorrow"."""
    joint = clause.find("and")
    return joint if joint and clause.after(joint + 1, "<verb>") and clause.find(WHEN, start=joint) else None
