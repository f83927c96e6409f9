"""Working memory: all that one answer has come across, and which of it fits into the next request."""

from dataclasses import dataclass

from agent.language.terms import approx_word_count, terms_of
from agent.model.tokens import within_budget


@dataclass(frozen=True, slots=True, eq=False)
class Entry:
    text: str
    tokens: int
    terms: frozenset[str]
    weight: float  # its claim to a place apart from its words, in words


class WorkingMemory:
    def __init__(self, question: str) -> None:
        self._question = terms_of(question)
        self._sought: frozenset[str] = frozenset()
        self._entries: list[Entry] = []

    def keep(self, text: str, tokens: int, weight: float = 0) -> Entry:
        self._entries.append(Entry(text, tokens, terms_of(text), weight))
        return self._entries[-1]

    def attend(self, words: str) -> None:
        """What the model now looks for counts beside the question, which may be in another language."""
        self._sought = terms_of(words)

    def within(self, budget: int) -> set[Entry]:
        """Evicts the least relevant, however new. An entry returns when it matters again."""
        ranked = sorted(self._entries, key=self._relevance, reverse=True)
        return set(within_budget(ranked, lambda entry: entry.tokens, budget))

    def _relevance(self, entry: Entry) -> float:
        in_question, in_search = entry.terms & self._question, entry.terms & self._sought
        return entry.weight + approx_word_count(in_question) + approx_word_count(in_search) / 2
