"""Tests whether a text is about a memory rule's subject, such as "invoices or refunds"."""

import re
from dataclasses import dataclass
from functools import lru_cache

from agent.language.terms import characters_of, terms_of
from agent.language.tokens import folded, is_han

_OR = re.compile(r"\b(?:or|and)\b|[,，、/&]|或者?|以及|(?<=..)[和与與](?=..)", re.IGNORECASE)


@lru_cache(maxsize=2048)
def alternatives(subject: str) -> frozenset[frozenset[str]]:
    return frozenset(terms for part in _OR.split(subject) if (terms := terms_of(part)))


@dataclass(frozen=True, slots=True)
class TextTerms:
    """The terms and characters of a text, computed once to be matched against many subjects."""

    terms: frozenset[str]
    characters: frozenset[str]

    @classmethod
    def of(cls, text: str) -> "TextTerms":
        return cls(terms_of(text), frozenset(folded(text)))

    def is_about(self, subject: str) -> bool:
        return any(map(self._contains, alternatives(subject)))

    def _contains(self, wanted: frozenset[str]) -> bool:
        """Whether every wanted term is there. Chinese may be pulled apart, as 订午饭 is in 订周五的午饭."""
        pairs = frozenset(filter(is_han, wanted))
        if not wanted - pairs <= self.terms:
            return False
        return not pairs or (not pairs.isdisjoint(self.terms) and characters_of(pairs) <= self.characters)
