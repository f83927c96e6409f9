"""Working memory: keeps all that was found for one answer, and selects what fits into the next request."""

from dataclasses import dataclass

from agent.language.terms import approx_word_count, terms_of
from agent.model.tokens import within_budget


@dataclass(frozen=True, slots=True, eq=False)
class Entry:
    text: str
    tokens: int
    terms: frozenset[str]
    weight: float  # its base relevance, counted in words shared with the question


class WorkingMemory:
    def __init__(self, question: str) -> None:
        self._question = terms_of(question)
        self._search_terms: frozenset[str] = frozenset()
        self._entries: list[Entry] = []

    def add(self, text: str, tokens: int, weight: float) -> Entry:
        self._entries.append(Entry(text, tokens, terms_of(text), weight))
        return self._entries[-1]

    def set_search_words(self, words: str) -> None:
        """Counts the model's latest search words beside the question, which may be in another language."""
        self._search_terms = terms_of(words)

    def select(self, budget: int) -> set[Entry]:
        """The most relevant entries that fit the budget, whatever their age. Those left out may return later."""
        ranked = sorted(self._entries, key=self._relevance, reverse=True)
        return set(within_budget(ranked, lambda entry: entry.tokens, budget))

    def _relevance(self, entry: Entry) -> float:
        in_question, in_search = entry.terms & self._question, entry.terms & self._search_terms
        return entry.weight + approx_word_count(in_question) + approx_word_count(in_search) / 2
