"""Recall by need: only the entries that bear on a question or on a week's messages, within a budget."""

from collections import Counter
from collections.abc import Iterable, Sequence

from agent.language.terms import approx_word_count, terms_of
from agent.memory.subjects import Wording
from agent.model.tokens import within_budget
from domain.events import Event
from domain.memories import Layer, Memory

BUDGET = 2400  # bytes of UTF-8, which is some 600 tokens of English or 800 of Chinese
NEAR_BEST = 0.34  # of the best entry's score; what scores less merely shares a common word
IN_THE_AIR = 0.5  # of an entry's words, for a week to be about it


def for_question(entries: Sequence[Memory], question: str, limit: int) -> list[Memory]:
    """The best matches, where a rare word counts for more. Of those, preferences come first and summaries last."""
    wanted = terms_of(question)
    shared = {memory: terms_of(memory.text) & wanted for memory in entries}
    spread = Counter(term for terms in shared.values() for term in terms)
    scores = {
        memory: sum(approx_word_count(frozenset([term])) / spread[term] ** 0.5 for term in terms)
        for memory, terms in shared.items()
    }
    floor = NEAR_BEST * max(scores.values(), default=0)
    best = sorted((m for m in entries if scores[m] > floor), key=lambda m: (scores[m], m.confirmed), reverse=True)
    return _within_budget(sorted(best[:limit], key=lambda memory: memory.layer.rank))


def for_week(entries: Sequence[Memory], events: Sequence[Event]) -> list[Memory]:
    if not entries:
        return []
    heard = Wording.of(" ".join({word for event in events for word in event.text.split()}))
    needed = [memory for memory in entries if _bears_on(memory, heard)]
    return _within_budget(sorted(needed, key=lambda memory: (memory.layer.rank, -memory.confirmed.timestamp())))


def _bears_on(memory: Memory, heard: Wording) -> bool:
    if memory.rule:
        return heard.is_about(memory.subject)
    if memory.layer is Layer.PREFERENCE:  # "keep titles short" holds whatever the week is about
        return True
    terms = terms_of(memory.text)
    return approx_word_count(terms & heard.terms) >= IN_THE_AIR * approx_word_count(terms) > 0


def _within_budget(entries: Iterable[Memory]) -> list[Memory]:
    return within_budget(entries, lambda memory: len(memory.text.encode()), BUDGET)
