"""Looks up words in vocabulary.toml, and corrects small typos."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache

from rapidfuzz.distance import OSA

from agent.language.asked_periods import MONTHS, WEEKDAYS
from agent.language.data_files import load_toml
from agent.language.lexicon import lexicon
from agent.language.tokens import HAN

UNIT = re.compile(rf"[{HAN}]|[^\W_{HAN}]+")  # a word, or one Chinese character
APOSTROPHE = re.compile(r"(?<=[A-Za-z])['’](?=[A-Za-z])")  # inside a word, where it does not count
MAX_UNITS = 6  # in one entry

_TIME_WORDS = ("today", "tomorrow", "yesterday", "week", "month", "last", "since", "before", *WEEKDAYS, *MONTHS)


@cache
def meanings() -> dict[tuple[str, ...], frozenset[str]]:
    """Each entry, cut into its units, with all that it means."""
    found = defaultdict(set)
    for meaning, entries in load_toml(__package__, "vocabulary")["meanings"].items():
        for entry in re.split("[,\n]", entries):
            found[tuple(UNIT.findall(entry))].add(meaning)
    return {entry: frozenset(its) for entry, its in found.items() if entry}


def respelled(text: str, is_known: Callable[[str], bool]) -> str:
    """The text with mistyped words of the vocabulary put right. `is_known` keeps names and the words of titles."""

    def correct(found: re.Match[str]) -> str:
        word = found[0].lower()
        if word in _english_words() or is_known(word):
            return found[0]
        return load_toml(__package__, "vocabulary")["spellings"].get(word) or next(_near(word), found[0])

    return re.sub(r"(?<![A-Za-z0-9#@-])[A-Za-z0-9]+", correct, text)


def _near(typed: str) -> Iterator[str]:
    """Words a typo away. In a short word another letter makes another word, so there only a swap or a gap counts."""
    if len(typed) < 4 or not typed.isalpha() or lexicon().base_forms.get(typed, typed) in lexicon().words["verb"]:
        return
    for typos in range(1, 2 + (len(typed) >= 8)):
        for word in _whole_entries():
            if word[0] == typed[0] and len(word) >= 4 and OSA.distance(typed, word, score_cutoff=typos) == typos:
                is_same_letters = sorted(typed) == sorted(word) or set(typed) == set(word)
                if is_same_letters or len(word) > len(typed) or len(typed) > 5:
                    yield word


@cache
def _whole_entries() -> tuple[str, ...]:
    """In the file's order, so that of two near words the one that means something wins."""
    return (*_TIME_WORDS, *(first for first, *others in meanings() if first.isascii() and not others))


@cache
def _english_words() -> frozenset[str]:
    return frozenset((*_TIME_WORDS, *(unit for entry in meanings() for unit in entry if unit.isascii())))
