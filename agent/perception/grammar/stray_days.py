"""Tells a day that is mentioned in passing ("my daughter's recital is on Thursday") from one that is about work."""

import re

from agent.language.clauses import Clause
from agent.language.terms import terms_of
from agent.language.tokens import WHEN, folded
from agent.perception.grammar.message import Message

_CHANGES_SUBJECT = re.compile(
    r"\b(?:by the way|btw|fyi|unrelated|on another note|off[- ]topic|p\.?s)\b|对了|顺便[说提问]|话说|题外话"
)
_WHEREABOUTS = re.compile(
    r"(?:\b(?:am|are|be|is)|'m|'re) (?:\w+ )?(?:away|on (?:leave|holiday|vacation)|travell?ing|remote)\b"
    r"|\b(?:i|we)(?: am|'m| are|'re|(?:'ll| will| won't) be) (?:\w+ )?(?:off|out|back|in|at|here|around)\b"
    r"|\b(?:going|flying|heading|driving|off) to (?!be\b|have\b|need\b)"
    r"|\b(?:wfh|ooo|pto|day off|from home|see (?:you|ya|u)|enjoy|have a (?:good|great|nice|lovely)|good luck)\b"
    r"|请假|休假|调休|出差|不在|居家|见[啦哈咯]?$"
)
# What follows takes the day up: "I'm back on Monday and will do it then".
_TAKES_IT_UP = re.compile(r"\b(?:then|that day|when i(?:'m| am| get) back)\W*$|^\W*(?:我?(?:到时|回来|那天|那时))")
_ABOUT_TIMING = (
    "works fine doable realistic likely safer safe suits possible feasible deadline date eta target aim aiming plan "
    "promise latest earliest instead push move slip bump postpone extend reschedule delay start late early lunch "
    "lunchtime noon hopefully tight problem worries 来得及 差不多 应该 肯定 争取 尽量 下班 左右 最迟 最晚 时间"
)


def dates_something_else(message: Message, clause: Clause, *, is_reply: bool = True) -> bool:
    """Whether the clause's day belongs to another matter, unless its words show that matter to be the work.

    Beside a request or a fresh promise, an event's day often is the deadline: "Print the posters? The fair is Friday".
    """
    if WHEN not in clause.labels:
        return False
    if all(token.start in message.event_days for token in clause.tokens if token.key == WHEN):
        return True
    at = message.position_of(clause)
    if any(_TAKES_IT_UP.search(folded(later.words())) for later in message.clauses[at + 1 : at + 2]):
        return False
    if _is_private(clause):
        return True
    if _has_no_subject_of_its_own(clause) or _points_at_work(clause):
        return False
    opening = [other for other in message.clauses[max(0, at - 1) : at + 1] if other.sentence == clause.sentence]
    if any(_CHANGES_SUBJECT.search(folded(other.words())) for other in opening):
        return "move" not in clause.cues and "due" not in clause.cues
    accepts = "yes" in message.clauses[0].cues
    return is_reply and not _is_worded_as_deadline(clause) and (accepts or "move" not in clause.cues)


def tells_own_plans(clause: Clause) -> bool:
    """Whether a clause with the shape of a promise has no verb of work: "I'm going to Lisbon", 周六我去爬山."""
    verbs = (at for at in range(clause.end) if clause.after(at, "<verb>", "<light>"))
    return WHEN in clause.labels and all(clause.key(at) in ("go", "去") for at in verbs) and _is_private(clause)


def _is_private(clause: Clause) -> bool:
    """Whether it tells where somebody will be, or of a pastime or a family matter."""
    if _WHEREABOUTS.search(folded(clause.words())) and not _points_at_work(clause):
        return True
    is_about_life = clause.find("<personal>", "<leisure>") and not _has_no_subject_of_its_own(clause)
    return bool(is_about_life) and not _is_worded_as_deadline(clause) and not _points_at_work(clause)


def _is_worded_as_deadline(clause: Clause) -> bool:
    is_needed = clause.find("need", "needs", "needed", "due", "deadline", "截止", "要") is not None
    lasts_until = re.search(r"\b(?:until|till)\b", folded(clause.words())) and not clause.find("have", "give", "<not>")
    return is_needed or (any(map(clause.is_deadline, range(clause.end))) and not lasts_until)


def _has_no_subject_of_its_own(clause: Clause) -> bool:
    """As in "Friday works", "should be ready Thursday", 周四给你."""
    if not clause.is_chinese:
        return clause.terms <= terms_of(_ABOUT_TIMING)
    start = clause.skip(1, "<lead>", "我", "<adverb>")
    verb = clause.skip(start, WHEN, "<after_when>", "<adverb>", "我")
    opens_with_verb = clause.after(verb, "<verb>", "<light>") and not clause.after(verb, "<idle>")
    is_bare = verb > start and opens_with_verb and clause.key(verb - 1) != "去" and len(clause.terms) <= 2
    return bool(is_bare) or clause.terms <= terms_of(_ABOUT_TIMING)


def _points_at_work(clause: Clause) -> bool:
    """As in "the courier collects it on Monday", but not "it's a bank holiday on Monday"."""
    if clause.is_chinese:
        return any(
            clause.key(at) in ("给", "发", "交") and clause.key(at + 1) in ("你", "你们", "我")
            for at in range(clause.end)
        )
    pronoun = clause.find("it", "them", "him", "her", start=clause.skip(1, "<lead>") + 1)
    return pronoun is not None and not clause.after(pronoun + 1, "<finite>")
