"""Chooses a mention's title: of its likeliest subjects, the one that makes a title fit to send."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass

from agent.extractors.builtin.context import MessageContext
from agent.extractors.builtin.subjects import SubjectOption, need_of
from agent.extractors.builtin.ticket_summaries import summary_of
from agent.extractors.builtin.titles import (
    finished,
    is_sendable,
    title_for,
    with_name,
    with_summary,
    with_ticket,
    with_topic,
)
from agent.extractors.builtin.verb_phrases import verb_phrase
from agent.language.references import references_in
from agent.language.terms import approx_word_count, terms_of
from domain.frames import WorkMention

SHORTLIST = 12
# How much leaving the action as it is counts against adding a subject.
ALONE_WITHOUT = 0.45  # a title with a word too many costs less than one that says nothing
ALONE_WITH_OBJECT = 0.9
UNSENDABLE = 0.15  # how much a title counts that cannot be sent as it is
IN_BRACKETS = 0.8  # and one whose subject has no place in the sentence
SUBJECT_MEANT = 0.25  # the chance that such a subject needs
TICKET_MEANT = 0.12  # the chance at which a ticket's key joins a title that has another subject
NAME_MEANT = 0.14  # and the name of a product, a version or a place
MAX_NAME_WORDS = 4
_NAME_SHAPES = ("capital", "acronym", "digit", "compound")
_BARE_NUMBER = re.compile(
    r"(?:(?:the|pull|[A-Z][A-Za-z]) )?(?<![0-9A-Za-z.#-])(?P<digits>\d{2,6})(?: ticket| issue)?(?![0-9A-Za-z.-])"
)


@dataclass(frozen=True, slots=True)
class Title:
    text: str
    option: SubjectOption
    chance: float  # that it names the work
    is_sendable: bool


def action_of(context: MessageContext, mention: WorkMention) -> str:
    """The action as it would stand in a title. A bare number gets its key back: "test 768" is "test DS-768"."""
    action = verb_phrase(mention)
    if mention.form == "list" or any(references_in(action)) or not (number := _BARE_NUMBER.search(action)):
        return action
    turns = (turn for turn in (context.turn, *context.earlier) if turn.has_reference)
    known = (reference for turn in turns for reference in references_in(turn.frame.event.text))
    key = next((reference.label for reference in known if reference.number == number["digits"]), number[0])
    return action[: number.start()] + key + action[number.end() :]


def best_title(
    context: MessageContext, mention: WorkMention, action: str, chances: Mapping[SubjectOption, float]
) -> Title:
    """Overlapping phrases split their votes, so each option also gets a share of those that resemble it."""
    ranked = sorted(chances, key=lambda option: -chances[option])[:SHORTLIST]
    support = {option: sum(chances[other] * _resemblance(option, other) for other in ranked) for option in ranked}
    best, text = _best_wording(action, support, context.frame.quote(context.frame.statements[mention.clause]))
    chance = support.get(best, 0) + sum(chances[each] for each in ranked if each.phrase is None and each is not best)
    if text and (ticket := _ticket_meant(text, support)) and ticket.phrase:
        text, chance = with_ticket(text, ticket.phrase.text), chance + support[ticket]
    sendable = mention.form in ("list", "todo") or is_sendable(text)  # the author wrote those as titles
    if (explained := _explained(context, text)) != text:
        return Title(finished(explained), best, min(1, chance), sendable)
    for option in _names_meant(support) if text else ():
        if option.phrase and (named := with_name(text, option.phrase.text)):
            return Title(finished(named), best, min(1, chance + support[option]), sendable or is_sendable(named))
    return Title(finished(text), best, min(1, chance), sendable)


def _best_wording(action: str, support: Mapping[SubjectOption, float], sentence: str) -> tuple[SubjectOption, str]:
    alone = ALONE_WITH_OBJECT if need_of(action) in ("fair", "full") else ALONE_WITHOUT
    best, merit = (SubjectOption(None, None, frozenset()), action), 0.0
    for option in sorted(support, key=lambda option: -support[option]):
        preference = support[option] * (1 if option.phrase else alone)
        if preference <= merit:
            continue
        text = title_for(action, option.subject, sentence)
        if text is None and option.phrase and support[option] >= SUBJECT_MEANT:
            text, preference = with_topic(action, option.phrase.text), preference * IN_BRACKETS
        if text and (preference := preference * (1 if is_sendable(text) else UNSENDABLE)) > merit:
            best, merit = (option, text), preference
    return best


def _ticket_meant(title: str, support: Mapping[SubjectOption, float]) -> SubjectOption | None:
    """The ticket that the work is likely about, for a title that names none."""
    if "#" in title or any(references_in(title)):
        return None
    tickets = [option for option in support if "reference" in option.features and support[option] >= TICKET_MEANT]
    return max(tickets, key=support.__getitem__, default=None)


def _names_meant(support: Mapping[SubjectOption, float]) -> list[SubjectOption]:
    """The products, versions and places that the work is likely about, the likeliest first."""
    names = (
        option
        for option in support
        if option.phrase
        and support[option] >= NAME_MEANT
        and len(option.phrase.words) <= MAX_NAME_WORDS
        and not option.phrase.words[0].key.isdigit()  # a count, or another ticket
        and not option.features.isdisjoint(_NAME_SHAPES)
        and option.features.isdisjoint(("reference", "quoted", "latin:holds:preposition"))
    )
    return sorted(names, key=lambda option: -support[option])


def _explained(context: MessageContext, title: str) -> str:
    """With the ticket's summary, if the title says little but its key."""
    key = next((reference.label for reference in references_in(title)), "")
    if not key or approx_word_count(terms_of(title) - terms_of(key)) > 2:
        return title
    frames = [turn.frame for turn in (*reversed(context.earlier), context.turn) if turn.has_reference]
    summary = summary_of(key, frames)
    return with_summary(title, key, summary) if summary else title


def _resemblance(one: SubjectOption, other: SubjectOption) -> float:
    if one.phrase is None or other.phrase is None:
        return one is other
    if one.phrase.is_reference and other.phrase.is_reference:
        return one.phrase.text.split("#")[-1] == other.phrase.text.split("#")[-1]
    shared = len(one.phrase.terms & other.phrase.terms)
    return shared / len(other.phrase.terms) * math.pow(shared / len(one.phrase.terms), 0.25)
