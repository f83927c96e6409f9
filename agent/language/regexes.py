"""What the modules that find phrases by regular expression share: pieces of patterns, and a choice among overlaps."""

import re
from collections.abc import Iterable
from typing import Protocol, TypeVar

Match = re.Match[str]

# Not \b, because Chinese runs straight into Latin letters: "明天EOD前".
WORD_START = r"(?<![a-z0-9_])"
WORD_END = r"(?![a-z0-9_])"


class _Span(Protocol):
    @property
    def start(self) -> int: ...

    @property
    def end(self) -> int: ...


_Phrase = TypeVar("_Phrase", bound=_Span)


def one_of(words: Iterable[str]) -> str:
    """A pattern for any of these words, which tries the longer ones first."""
    return f"(?:{'|'.join(sorted(words, key=lambda word: (-len(word), word)))})"


def without_overlaps(phrases: Iterable[_Phrase]) -> list[_Phrase]:
    """The phrases in the order of the text. Of two that overlap, the one that was given first stays."""
    kept, taken = [], set[int]()
    for phrase in phrases:
        if taken.isdisjoint(range(phrase.start, phrase.end)):
            taken.update(range(phrase.start, phrase.end))
            kept.append(phrase)
    return sorted(kept, key=lambda phrase: phrase.start)


def leftmost_longest(phrases: Iterable[_Phrase]) -> list[_Phrase]:
    """The phrases in the order of the text. Of two that overlap, the earlier stays, or else the longer."""
    return without_overlaps(sorted(phrases, key=lambda phrase: (phrase.start, -phrase.end)))
