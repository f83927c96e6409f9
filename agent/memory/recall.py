"""Picks the memory entries that are relevant to a question or to a week's messages, within a size budget."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from agent.language.terms import approx_word_count, terms_of
from agent.memory.preferences import is_about_answers
from agent.memory.subjects import TextTerms
from agent.model.tokens import within_budget
from domain.events import Event
from domain.memories import Layer, Memory

BUDGET = 2400  # bytes of UTF-8, which is some 600 tokens of English or 800 of Chinese
NEAR_BEST = 0.34  # of the best entry's score; what scores less merely shares a common word
MIN_OVERLAP = 0.5  # the share of an entry's words that a week must use to be about it


def for_question(entries: Sequence[Memory], question: str, limit: int) -> list[Memory]:
    """The best matches, where a rare word counts for more. Of those, preferences come first and summaries last."""
    wanted = terms_of(question)
    shared = {memory: terms_of(memory.text) & wanted for memory in entries}
    frequency = Counter(term for terms in shared.values() for term in terms)
    scores = {
        memory: sum(approx_word_count(frozenset([term])) / frequency[term] ** 0.5 for term in terms)
        for memory, terms in shared.items()
    }
    floor = NEAR_BEST * max(scores.values(), default=0)
    best = sorted((m for m in entries if scores[m] > floor), key=lambda m: (scores[m], m.confirmed), reverse=True)
    return _within_budget(sorted(best[:limit], key=lambda memory: memory.layer.rank))


def summaries_for(entries: Sequence[Memory], question: str, limit: int) -> list[Memory]:
    """The summaries of the topics that a question names. A note that has no topic yet has to share two words."""
    asked = terms_of(question)

    def is_named(summary: Memory) -> bool:
        shared = asked & terms_of(summary.subject or summary.text)
        return bool(shared) if summary.subject else approx_word_count(shared) > 1

    return for_question([m for m in entries if m.layer is Layer.SUMMARY and is_named(m)], question, limit)


def for_week(entries: Sequence[Memory], events: Sequence[Event]) -> list[Memory]:
    if not entries:
        return []
    week_terms = TextTerms.of(" ".join({word for event in events for word in event.text.split()}))
    needed = [memory for memory in _with_topics_as_notes(entries) if _is_relevant(memory, week_terms)]
    return _within_budget(sorted(needed, key=lambda memory: (memory.layer.rank, -memory.confirmed.timestamp())))


def _with_topics_as_notes(entries: Sequence[Memory]) -> Iterator[Memory]:
    """The extractor has the todos already, so of a topic it is given only the notes, each with the day it was said."""
    for memory in entries:
        if not memory.points:
            yield memory
        yield from (replace(memory, text=note.words, confirmed=note.time, points=(note,)) for note in memory.notes)


def _is_relevant(memory: Memory, week_terms: TextTerms) -> bool:
    if memory.rule:
        return week_terms.is_about(memory.subject)
    if memory.layer is Layer.PREFERENCE:  # "keep titles short" holds whatever the week is about
        return not is_about_answers(memory.text)
    terms = terms_of(memory.text)
    return approx_word_count(terms & week_terms.terms) >= MIN_OVERLAP * approx_word_count(terms) > 0


def _within_budget(entries: Iterable[Memory]) -> list[Memory]:
    return within_budget(entries, lambda memory: len(memory.text.encode()), BUDGET)
