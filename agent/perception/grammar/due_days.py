"""Which of the days in a message is the deadline of a piece of work."""

from datetime import date

from agent.language.clauses import Clause
from agent.language.tokens import WHEN
from agent.perception.grammar.message import POSSESSIVES, Message
from agent.perception.grammar.stray_days import dates_something_else, tells_own_plans


def due_day(message: Message, clause: Clause, before: list[Clause], after: list[Clause]) -> date | None:
    """A day counts when it is worded as a deadline or stands with the work; "he is away today" is neither."""
    best, day = 0.0, None
    for other in (clause, *after, *reversed(before)):
        if _is_stray(message, other, work=clause):
            continue
        nearness = 2 if other is clause else -0.5 if other in before else _nearness_after(clause, other)
        for position, token in enumerate(other.tokens):
            if token.key == WHEN:
                fit = nearness + _wording(other, position, is_own=other is clause)
                if (fit := min(fit, 1) if token.start in message.event_days else fit) > best:
                    best, day = fit, message.days[token.start]
    return day


def _is_stray(message: Message, clause: Clause, work: Clause) -> bool:
    is_reply = "yes" in message.clauses[0].cues or not work.terms
    if clause is work:
        return is_reply and tells_own_plans(clause)
    return clause.terms.isdisjoint(work.terms) and dates_something_else(message, clause, is_reply=is_reply)


def _nearness_after(clause: Clause, later: Clause) -> float:
    goes_on = later.sentence == clause.sentence or any(cue.startswith("promise") for cue in later.cues)
    return 1 if goes_on or len(later.terms) <= 1 else 0


def _wording(clause: Clause, position: int, *, is_own: bool) -> float:
    fit = 3 if clause.is_deadline(position) else 1.5 if "due" in clause.cues else 0
    following = position + 1
    opens_a_name = (
        position == 1
        and clause.is_chinese
        and clause.after(following, "<word>")
        and not clause.after(following, "<verb>", "<adverb>")
    )
    if clause.key(following) in POSSESSIVES or (opens_a_name and is_own):
        fit -= 1.75  # Friday's delivery, 月底讲座的海报
    if clause.find("<not>", end=position + 3 if clause.is_chinese and position + 3 < clause.end else position):
        fit -= 3
    if not is_own and clause.find("<third_person>"):
        fit -= 1.25
    return fit
