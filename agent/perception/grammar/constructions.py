"""The ways in which a clause raises work: outright, as a further item, or with no verb of asking at all."""

from functools import cache

from agent.language.action_text import points_back
from agent.language.clauses import Clause
from agent.language.lexicon import lexicon
from agent.language.patterns import Span
from agent.perception.grammar.actions import VerbPhrase, action_after, action_named
from agent.perception.grammar.candidates import AMBIGUOUS_FORMS, FORMS_NEEDING_ADDRESSEE, NO_ACTION, Candidate
from agent.perception.grammar.false_alarms import is_false_alarm
from agent.perception.grammar.message import Message
from domain.frames import Intent


def stated(message: Message, at: int) -> Candidate | None:
    """The clearest construction in the clause, and of equals the earliest."""
    clause, forms = message.clauses[at], _forms()
    cues = [(*forms[name], span) for name, span in clause.cues.items() if name in forms]
    is_idle = False  # after "I'll be late", nothing more ambiguous in the clause is tried
    for intent, form, span in sorted(cues, key=lambda cue: (cue[1] in AMBIGUOUS_FORMS, cue[2][0], -cue[2][1], cue[1])):
        if (is_idle and form in AMBIGUOUS_FORMS) or is_false_alarm(clause, form, span):
            continue
        action = action_after(clause, span, form)
        if action is None:
            is_idle |= form not in AMBIGUOUS_FORMS
            continue
        if intent is Intent.PROMISE and _only_lists(clause, action):
            return Candidate(at, Intent.NEED, "listed", NO_ACTION, None)
        # 周五前交 is an order to whoever was addressed; 周五前给你 is the speaker's own promise.
        if form in ("yao", "bixu", "dateless") and message.addressed_up_to(at) and not clause.find("你", "你们"):
            intent = Intent.REQUEST
        person = message.addressed_up_to(at) if form in FORMS_NEEDING_ADDRESSEE else _person(message, at, intent, span)
        # With nobody speaking, "Planning the fair" is a heading.
        if person or not (intent is Intent.ASSIGN or form in (*FORMS_NEEDING_ADDRESSEE, "clipped")):
            return Candidate(at, intent, form, action, person)
    return None


def further(message: Message, at: int, last: Candidate | None) -> Candidate | None:
    """An item that continues an earlier clause: "I'll do A by Monday, and B", "two things: A; B", "TODO: A"."""
    clause, earlier = message.clauses[at], message.before(at)
    if not earlier or not clause.terms or "several" in clause.cues:
        return None
    if earlier[-1].closer not in ":;\n" and "further" not in clause.cues:
        return None
    own = stated(message, at)
    if own and (not own.is_ambiguous or (own.person and message.people_in(clause))):
        return None
    action, addressed = action_named(clause), message.addressed_in(clause)
    if "todo" in earlier[-1].cues:
        return Candidate(at, Intent.ASSIGN if addressed else Intent.NEED, "todo", action, addressed)
    goes_on = last is not None and "further" in clause.cues and action.verb == "work"
    if not goes_on and not any("several" in other.cues for other in earlier):
        return None
    if last and not addressed and last.intent is not Intent.NEED:
        return Candidate(at, last.intent, last.form, action, last.person, {"further"})
    if person := addressed or message.addressee(at):
        return Candidate(at, Intent.REQUEST, "item", action, person, {"further"})
    is_own = any(other.find("i", "me", "my", "我") for other in earlier)
    return Candidate(at, Intent.PROMISE, "item", action, message.speaker, {"further"}) if is_own else None


def unowned(message: Message, at: int) -> Candidate | None:
    """A line with a deadline and no name, under a document's "Action items". A manual's steps have no deadline."""
    heading, clause = next((each for each in message.clauses[:2] if "minutes" in each.cues), None), message.clauses[at]
    if not message.is_document or not heading or heading.line or not clause.line or message.is_heading(heading):
        return None
    near = [*message.before(at), *message.clauses[at : at + 3]]
    line = [other for other in near if other.line == clause.line]
    is_first = clause is next((other for other in line if other.terms and not other.words().isdigit()), None)
    if not is_first or any(map(message.people_in, line)) or not any("due" in other.cues for other in line):
        return None
    action = action_named(clause)
    is_item = action.verb == "work" and heading.closer in ":\n"
    return Candidate(at, Intent.NEED, "todo", action, None) if is_item else None


def implied(message: Message) -> Candidate | None:
    """Work with no verb of asking or promising: "Ana, the rota by Friday please", "on it", "that's on the list"."""
    clauses, person = message.clauses, message.addressee()
    named = [at for at, clause in enumerate(clauses) if clause.terms and "thanks" not in clause.cues]
    if person and named and any(map(_is_urging, clauses)):
        at = max(named, key=lambda at: (_is_urging(clauses[at]), len(clauses[at].terms)))
        return Candidate(at, Intent.REQUEST, "implied", action_named(clauses[at]), person)
    for at, clause in enumerate(clauses):
        if "listed" in clause.cues:
            return Candidate(at, Intent.NEED, "listed", NO_ACTION, None)
        if "take" in clause.cues:
            return Candidate(at, Intent.PROMISE, "take", NO_ACTION, message.speaker)
    return None


def _is_urging(clause: Clause) -> bool:
    return "due" in clause.cues or "please" in clause.labels


def _only_lists(clause: Clause, action: VerbPhrase) -> bool:
    """Whoever puts work on the team's list has not taken it on."""
    if "listed" not in clause.cues or clause.find("my"):
        return False
    return not action.terms or points_back(action.text) or clause.is_chinese or "who" in clause.labels


def _person(message: Message, at: int, intent: Intent, span: Span) -> str | None:
    clause = message.clauses[at]
    if intent is Intent.PROMISE:
        return message.speaker
    if intent in (Intent.CALL, Intent.NEED):
        return None
    if named := message.people_in(clause, *span):
        return named[0]
    if intent is Intent.REQUEST:
        return message.addressee(at)
    named_before = [*map(message.people_in, message.before(at)), message.people_in(clause, 1, span[0])]
    return next((people[-1] for people in reversed(named_before) if people), None)  # who "he" or 她 is


@cache
def _forms() -> dict[str, tuple[Intent, str]]:
    """The cues that raise work are named after their intent: "promise.will"."""
    split = {name: name.partition(".") for cues in lexicon().cues.values() for name in cues}
    return {
        name: (Intent(intent), form) for name, (intent, dot, form) in split.items() if dot and intent in set(Intent)
    }
