"""Measures how well a few typed words, such as "the budgte one" or 预算那个, name a title."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from rapidfuzz.distance import OSA

from agent.language.search_words import index_words
from agent.language.terms import terms_of, verb_terms
from agent.language.tokens import LETTER_RUN, folded, is_han

MAX_WORDS = 20
NEARLY = 0.9  # the worth of a mistyped or shortened word, and of a Chinese character that stands apart
VERB_WEIGHT = 0.4  # "send" and "book" say little about which work is meant

_SHORT_FORMS = {"db": "database", "mtg": "meeting", "mgmt": "management", "pwd": "password", "ppt": "slides"}
_NOUN_ENDING = re.compile(r"(?<=[a-z]{4})(?:ation|ion|ment|al|ance|ure)s?$")
_POINTING = re.compile(
    r"\b(?:to-?dos?|to do|tasks?|action items?|items?|jobs?|'s)\b"
    r"|[那这](?:[一几两]?[个件条项份些块]|边)(?:事情?儿?|活儿?)?|待办(?:事项)?|任务|事项|事情|的事儿?|的活儿?|[那这]事儿?"
    r"|关于|有关|相关|的|[那这]$"
)


@dataclass(frozen=True, slots=True)
class TitleMatch:
    share: float  # of the words that the title has, from 0 to 1
    has_all: bool
    is_whole_title: bool


def match_titles(words: str, titles: Sequence[str]) -> list[TitleMatch | None]:
    """For each title, how well the words name it. None when it has none of their nouns, or another number."""
    runs = LETTER_RUN.findall(without_pointing(words))[:MAX_WORDS]
    runs = [run for run in runs if is_han(run) or terms_of(run)] or [run for run in runs if len(run) > 3]
    parsed = list(map(_parsed, titles))
    # A word that stands in some title is no typo: "contract" never finds "contact" then.
    known = {run for run in runs if any(title.has_word(run) for title in parsed)}
    return [title.match(runs, known) for title in parsed]


def without_pointing(words: str) -> str:
    """The words, folded, less those such as "task" and 那个 that only say that a todo is meant."""
    return _POINTING.sub(" ", folded(words))


def gist(words: str) -> str:
    """The "budget" of "the budget one", to show."""
    return re.sub(r"^(?:the|that|this) | (?:one|thing)$", "", " ".join(without_pointing(words).split()))


def names_nothing(words: str) -> bool:
    plain = without_pointing(words)
    return not terms_of(plain) and not any(map(is_han, plain))


def ends_as(title: str, words: str) -> bool:
    """Whether Chinese words end in the title's own or in 那个. If not, their end may be an adverb, as in 预算大致."""
    tail = folded(words)[-2:]
    return not is_han(tail) or without_pointing(words).endswith(" ") or any(each in folded(title) for each in tail)


def has_words(title: str, words: Sequence[str]) -> bool:
    """Whether the title has each of these words, however small. Chinese ones count as often as they are given."""
    parsed, text = _parsed(title), folded(title)
    return all(text.count(word) >= words.count(word) if is_han(word) else parsed.has_word(word) for word in words)


class _Title:
    def __init__(self, title: str) -> None:
        self._text = folded(title)
        self._words = [run for run in LETTER_RUN.findall(self._text) if not is_han(run)]
        self._stems = terms_of(title) | index_words(title)
        self._joined = {one + other for one, other in zip(self._words, self._words[1:], strict=False)}

    def has_word(self, word: str) -> bool:
        return word in self._joined or not self._stems.isdisjoint(terms_of(word) | index_words(word))

    def match(self, runs: Sequence[str], known: set[str]) -> TitleMatch | None:
        found: list[tuple[float, float]] = []  # the weight of each word or character, and how surely it is there
        has_noun = False
        for run in runs:
            if is_han(run):
                found += [(0.5, worth) for worth in self._characters(run)]
                pairs = (run[at : at + 2] for at in range(max(1, len(run) - 1)))
                has_noun |= any(p in self._text and (p not in verb_terms() or len(run) == 2) for p in pairs)
                continue
            worth = 1.0 if self.has_word(run) else NEARLY * (run not in known and self._has_nearly(run))
            if not worth and _has_digit(run) and any(map(_has_digit, self._words)):
                return None
            is_verb = bool(terms_of(run) & verb_terms()) and self._words[:1] == [run] and len(runs) > 1
            found.append((VERB_WEIGHT if is_verb else 1.0, worth))
            has_noun |= bool(worth) and not is_verb
        has_all = bool(found) and all(worth for _, worth in found)
        if not (has_noun or (has_all and len(found) > 1)):
            return None
        share = sum(weight * worth for weight, worth in found) / sum(weight for weight, _ in found)
        return TitleMatch(share, has_all, len(terms := terms_of(self._text)) > 1 and terms == terms_of(" ".join(runs)))

    def _characters(self, run: str) -> list[float]:
        """A character is there for sure if its neighbour is too."""
        is_paired = [False, *(run[at : at + 2] in self._text for at in range(len(run) - 1)), False]
        return [1.0 if any(is_paired[at : at + 2]) else NEARLY * (each in self._text) for at, each in enumerate(run)]

    def _has_nearly(self, word: str) -> bool:
        likenesses = (_is_typo, _is_short_for, _is_noun_of)
        return word.isalpha() and any(is_like(word, other) for other in self._words for is_like in likenesses)


_parsed = lru_cache(maxsize=4096)(_Title)


def _is_typo(typed: str, word: str) -> bool:
    """In a word of four letters or fewer one other letter makes another word, so only a swap or a gap counts."""
    typed, word = typed.removesuffix("s"), word.removesuffix("s")
    if len(word) <= 4 and len(typed) <= 4:
        return len(word) == 4 and sorted(typed) == sorted(word) and OSA.distance(typed, word) == 1
    return typed[:1] == word[:1] and OSA.distance(typed, word) <= 1 + (len(word) >= 9)


def _is_noun_of(typed: str, verb: str) -> bool:
    """As "migration" is of "migrate", and "renewal" of "renew"."""
    root = _NOUN_ENDING.sub("", typed)
    return root != typed and verb in (root, f"{root}e", f"{root}ate")


def _is_short_for(typed: str, word: str) -> bool:
    if _SHORT_FORMS.get(typed) == word:
        return True
    shorter, longer = sorted((typed.removesuffix("s"), word.removesuffix("s")), key=len)
    return len(shorter) >= 3 + (len(typed) > len(word)) and longer.startswith(shorter)


def _has_digit(word: str) -> bool:
    return any(map(str.isdigit, word))
