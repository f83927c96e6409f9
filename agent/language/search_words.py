"""Normalises text for search: without case, accents or English endings, and in one Chinese script.

Chinese has no spaces, so it is indexed as overlapping pairs of characters. Rebuild the index after changing this.
"""

import operator
import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from agent.language.tokens import LETTER_RUN, folded, is_han

MAX_WORD = 40  # letters that count; PostgreSQL refuses very long ones
MAX_QUERY_WORDS = 12

_ASCII_WORDS = bytes(ord(chr(code).lower() if code < 128 and chr(code).isalnum() else " ") for code in range(256))
_ACCENTS = re.compile("[\u0300-\u036f]")
_ENDING = re.compile(r"(?<=[a-z]{3})(?:ings?|ie[sd]|ed|es|(?<!s)s|e|y)$")
_FILLERS = frozenset(("a", "an", "the", "of", "for", "to", "in", "on", "and", "s"))


def index_words(text: str) -> set[str]:
    """The words to index. A Chinese run's last character is one too, so that every character begins a word."""
    if text.isascii():
        return set(map(_stem, _runs(text)))
    words: set[str] = set()
    for run in _runs(text):
        if is_han(run):
            words.update(map(operator.add, run, run[1:]), run[-1])
        else:
            words.add(_stem(run))
    return words


@dataclass(frozen=True, slots=True)
class Query:
    """A search that matches when every word is there, and every run of Chinese is there unbroken."""

    stems: frozenset[str]
    chinese: frozenset[str]

    @classmethod
    def of(cls, text: str) -> "Query":
        runs = _runs(text)
        runs = ([run for run in runs if run not in _FILLERS] or runs)[:MAX_QUERY_WORDS]
        return cls(frozenset(_stem(run) for run in runs if not is_han(run)), frozenset(filter(is_han, runs)))

    def __bool__(self) -> bool:
        return bool(self.stems or self.chinese)

    @property
    def words(self) -> frozenset[str]:
        return self.stems | {run[at : at + 2] for run in self.chinese for at in range(len(run) - 1)}

    @property
    def beginnings(self) -> frozenset[str]:
        return frozenset(run for run in self.chinese if len(run) == 1)

    def matches(self, text: str) -> bool:
        if self.chinese and text.isascii():
            return False
        runs = _runs(text)
        return self.stems.issubset(map(_stem, runs)) and all(run in " ".join(runs) for run in self.chinese)

    def first_in(self, text: str) -> int:
        """Where the first of its words stands in a text, or else 0."""
        plain = folded(text)
        return min((at for word in self.stems | self.chinese if (at := plain.find(word)) >= 0), default=0)


def _runs(text: str) -> list[str]:
    if text.isascii():
        return text.encode().translate(_ASCII_WORDS).decode().split()
    if unicodedata.is_normalized("NFKD", text) and not _ACCENTS.search(text):
        return LETTER_RUN.findall(folded(text))
    unaccented = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text)))
    return LETTER_RUN.findall(folded(unaccented))


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    return _ENDING.sub("", word[:MAX_WORD])
