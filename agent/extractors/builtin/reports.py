"""Reports so plain that no scorer is asked: the owner says that this very work is done, and nothing else.

In real weeks work is seldom finished minutes after it was promised, so a scorer learns to doubt even these.
"""

from agent.extractors.builtin.context import MessageContext
from agent.extractors.builtin.known_work import Item
from agent.language.lexicon import lexicon
from agent.language.terms import verb_terms
from agent.language.tokens import is_han, tokenize

OUTRIGHT = 0.75  # sure, yet later news can still overrule it
_RESERVATIONS = (
    "asks",
    "question",
    "not",
    "condition",
    "progress",
    "unfinished",
    "blocked",
    "hedge",
    "promise",
    "move",
)


def is_outright_report(message: MessageContext, item: Item) -> bool:
    frame = message.frame
    if item not in message.own or not frame.has("done") or frame.has(*_RESERVATIONS):
        return False
    says_finished = frame.has("done.word", "done.wan")
    if any(act.terms for act in frame.acts) or frame.terms - item.context - (verb_terms() if says_finished else set()):
        return False
    nouns = frame.terms - verb_terms()
    # Chinese pairs of characters hold the verb, so there a report with no new pair has the title's own.
    if not (says_finished or any(map(is_han, nouns)) or _repeats_verb(frame.event.text, item.title)):
        return False
    if nouns:
        rivals = [other for other in message.own if other is not item and other.is_open and nouns <= other.context]
        return not rivals and not nouns.isdisjoint(item.terms)
    spoken_of = [other for other in message.recent if other in message.own]
    return spoken_of == [item] and (bool(message.turn.thread) or message.recent[item] == 0)


def _repeats_verb(report: str, title: str) -> bool:
    """The words "sent the budget" finish "Send the budget", and "looked at the budget" do not."""
    base_forms = lexicon().base_forms
    return any(base_forms.get(token.key) == title.partition(" ")[0].lower() for token in tokenize(report))
